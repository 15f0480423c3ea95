//! Strength, diversity and game length in the course of training, for one run or several seeds.

use super::html::{self, CHART_BOUNDS};
use crate::{
    Error, Result,
    app::draw::{
        chart::{Chart, ChartAxis},
        series::{self, ChartPoint, MAX_POINTS, Quantity},
    },
    core::{config::Config, error::printable, spec::PlayerName, state::Metrics, train::RunHistory},
};
use maud::{Markup, html};
use std::collections::BTreeSet;

const DIVERSITY_NOTE: &str = "How much a gene varies across the population. Near zero, evolution \
                              has little to choose from.";
const GAME_LENGTH_NOTE: &str = "Mean moves after the opening in each generation's tournament. A \
                                collapse shows that defence was lost.";

pub(super) fn sections(histories: &[RunHistory]) -> Markup {
    html! {
        (strength_section(histories))
        div class="pair" {
            (quantity_section(histories, Quantity::Diversity, DIVERSITY_NOTE))
            (quantity_section(histories, Quantity::GameLength, GAME_LENGTH_NOTE))
        }
    }
}

/// The strength chart as an SVG image of its own, with no background.
pub(crate) fn learning_curve(histories: &[RunHistory]) -> Result<String> {
    let chart = chart(histories, Quantity::Score, ChartAxis::Generations);
    if chart.is_empty() {
        let error = Error::argument("no score has been measured, so there is no curve");
        return Err(error.fix("leave out --svg, or train with measure.games above 0"));
    }
    let title = printable(&title(histories));
    let (conditions, legend) = (conditions(histories), legend(histories));
    let contents = chart.draw(&title, Some(CHART_BOUNDS));
    Ok(html::image(&title, [&conditions, &legend], 380, contents))
}

fn strength_section(histories: &[RunHistory]) -> Markup {
    let [by_generations, by_games] = [ChartAxis::Generations, ChartAxis::Games]
        .map(|axis| chart(histories, Quantity::Score, axis));
    if by_generations.is_empty() {
        let reason = if histories.iter().all(|run| run.config.measure.games == 0) {
            "It was not measured: measure.games is 0."
        } else {
            "It has not been measured yet."
        };
        return html::empty_section("Strength", reason);
    }

    let title = title(histories);
    let note = format!("{}. {}.", conditions(histories), legend(histories));
    let contents = html! {
        div class="chart tall" { (by_generations.draw(&title, None)) }
        details {
            summary { "By games played" }
            div class="chart tall" { (by_games.draw(&format!("{title}, by games"), None)) }
        }
    };
    html::section(&title, &note, contents)
}

fn quantity_section(histories: &[RunHistory], quantity: Quantity, note: &str) -> Markup {
    let title = quantity.label();
    let chart = chart(histories, quantity, ChartAxis::Generations);
    if chart.is_empty() {
        return html::empty_section(title, "No generation is complete yet.");
    }

    let contents = html! { div class="chart" { (chart.draw(title, None)) } };
    html::section(title, note, contents)
}

/// Several runs are drawn thin, with their mean in bold and their range as the band.
fn chart(histories: &[RunHistory], quantity: Quantity, axis: ChartAxis) -> Chart {
    let series = |rows: &[Metrics]| rows.iter().filter_map(|row| quantity.point(row)).collect();
    let runs: Vec<Vec<_>> = histories.iter().map(|run| series(&run.rows)).collect();
    let cuts = cuts(histories, quantity);
    let (bold, thin) = match &runs[..] {
        [only] => (only.clone(), &[][..]),
        all => (series::mean_and_range(all), all),
    };
    let mut chart = Chart {
        others: Vec::from_iter(thin.iter().flat_map(|run| series::parts(run, &cuts))),
        axis,
        marks: marks(histories, axis),
        ..Chart::of_run(quantity, &bold, &cuts)
    };
    // A mean of scores on unlike terms would say nothing.
    if let (Quantity::Score, Some(last)) = (quantity, measures_part_after(histories)) {
        let is_before = |part: &[ChartPoint]| part[0].generation <= last.into();
        chart.curves.retain(|(_, part)| is_before(part));
    }
    chart
}

/// The generations, in order, after which any run measured this quantity on other terms.
fn cuts(histories: &[RunHistory], quantity: Quantity) -> Vec<u32> {
    let cuts = histories.iter().flat_map(|run| quantity.cuts(&run.config));
    Vec::from_iter(cuts.collect::<BTreeSet<_>>())
}

/// The first generation after which the runs were measured on unlike terms, if there is one.
fn measures_part_after(histories: &[RunHistory]) -> Option<u32> {
    cuts(histories, Quantity::Score).into_iter().find(|&cut| {
        let going_on = histories.iter().filter(|run| run.generation > cut);
        let mut configs = going_on.filter_map(|run| run.config.as_of(cut + 1).ok());
        let first = configs.next();
        first.is_some_and(|first| configs.any(|own| !are_measured_alike(&own, &first)))
    })
}

/// Whether scores under these configs mean the same.
pub(super) fn are_measured_alike(a: &Config, b: &Config) -> bool {
    let keys = a.differing_keys(b);
    !keys.iter().any(|key| Config::affects_measure(key))
}

/// Where along the axis the runs' settings changed.
fn marks(histories: &[RunHistory], axis: ChartAxis) -> Vec<f64> {
    let mut places = BTreeSet::new();
    for run in histories {
        for change in &run.config.changes {
            let mut rows = run.rows.iter();
            let last_before = rows.find(|row| row.generation == change.generation);
            places.extend(match axis {
                ChartAxis::Generations => Some(change.generation.into()),
                ChartAxis::Games => last_before.map(|row| row.total_games),
            });
        }
    }
    places.into_iter().map(|place: u64| place as f64).collect()
}

/// Names every opponent that a part of a curve was measured against.
fn title(histories: &[RunHistory]) -> String {
    let mut opponents: Vec<String> = Vec::new();
    let stages = histories.iter().flat_map(|run| run.config.stages());
    for stage in stages.flatten() {
        let mut opponent = stage.measure.opponent;
        let has_met = |run: &RunHistory| run.was_trained_against(&opponent);
        if histories.iter().any(has_met) {
            opponent += " (trained against)";
        }
        if !opponents.contains(&opponent) {
            opponents.push(opponent);
        }
    }
    format!("Score against {}", opponents.join(", then "))
}

/// How the score was measured.
fn conditions(histories: &[RunHistory]) -> String {
    let measured_run = histories.iter().find(|run| run.last_score().is_some());
    let config = &measured_run.unwrap_or(&histories[0]).config;
    let game = histories[0].start.title();
    let mut conditions = format!(
        "{game}; the best genome plays {} games a measurement at {}",
        config.measure.games.next_multiple_of(2),
        config.describe_play(),
    );

    let opponent = PlayerName::parse(&config.measure.opponent);
    if opponent.is_ok_and(|player| player.limit.is_some()) {
        conditions += ", its opponent as named";
    }
    if let Some(generation) = Quantity::Score.cuts(config).last() {
        conditions += &format!("; other terms until generation {generation}");
    }
    conditions
}

/// What the lines and the band show.
fn legend(histories: &[RunHistory]) -> String {
    let mut legend = match histories.len() {
        1 => "The band is the 95% interval".to_owned(),
        seeds => format!(
            "Thin lines are the {seeds} seeds, the bold line their mean and the band their range"
        ),
    };

    if let Some(generation) = measures_part_after(histories) {
        legend += &format!(", until their terms part after generation {generation}");
    }

    let measurements =
        |run: &RunHistory| run.rows.iter().filter_map(Metrics::measured_score).count();
    if histories.iter().any(|run| measurements(run) > MAX_POINTS) {
        legend += "; neighbouring generations are averaged";
    }
    legend
}
