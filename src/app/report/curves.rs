//! Strength, diversity and game length in the course of training, for one run or several seeds.

use super::html;
use crate::{
    Error, Result,
    app::draw::{
        chart::{Axis, Bounds, Chart, TEXT_COLOUR},
        series::{MAX_POINTS, Quantity},
    },
    core::{
        config::Config, error::printable, registry::PlayerName, state::Metrics, train::History,
    },
};
use maud::{Markup, html};

const DIVERSITY_NOTE: &str = "How much a gene varies across the population. Near zero, evolution \
                              has little to choose from.";
const GAME_LENGTH_NOTE: &str = "Mean moves after the opening in each generation's tournament. A \
                                collapse shows that defence was lost.";

/// Where the chart lies in the image of [`learning_curve`], below three lines of text.
const CHART_BOUNDS: Bounds = Bounds {
    x: 46,
    y: 76,
    width: 688,
    height: 260,
};

pub(super) fn sections(histories: &[History]) -> Markup {
    html! {
        (strength_section(histories))
        div class="pair" {
            (quantity_section(histories, Quantity::Diversity, DIVERSITY_NOTE))
            (quantity_section(histories, Quantity::GameLength, GAME_LENGTH_NOTE))
        }
    }
}

/// The strength chart as an SVG image of its own, with no background.
pub(crate) fn learning_curve(histories: &[History]) -> Result<String> {
    let Some(strength) = Strength::of(histories) else {
        let error = Error::argument("no score has been measured, so there is no curve");
        return Err(error.fix("leave out --svg, or train with measure.games above 0"));
    };

    let title = printable(&strength.title);
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 380" width="760" height="380"
            font-family="system-ui, sans-serif" fill=(TEXT_COLOUR)
        {
            title { (title) }
            text x="12" y="22" font-size="17" font-weight="600" { (title) }
            text x="12" y="42" font-size="12" { (strength.conditions) "." }
            text x="12" y="58" font-size="12" { (strength.legend) "." }
            (strength.chart.draw(&title, Some(CHART_BOUNDS)))
        }
        "\n"
    };
    Ok(image.into_string())
}

fn strength_section(histories: &[History]) -> Markup {
    let Some(strength) = Strength::of(histories) else {
        let reason = if histories.iter().all(|run| run.config.measure.games == 0) {
            "It was not measured: measure.games is 0."
        } else {
            "It has not been measured yet."
        };
        return html::empty_section("Strength", reason);
    };

    let by_games = chart(histories, Quantity::Score, Axis::Games);
    let note = format!("{}. {}.", strength.conditions, strength.legend);
    let contents = html! {
        div class="chart tall" { (strength.chart.draw(&strength.title, None)) }
        details {
            summary { "By games played" }
            div class="chart tall" { (by_games.draw(&format!("{}, by games", strength.title), None)) }
        }
    };
    html::section(&strength.title, &note, contents)
}

fn quantity_section(histories: &[History], quantity: Quantity, note: &str) -> Markup {
    let title = quantity.label();
    let chart = chart(histories, quantity, Axis::Generations);
    if chart.is_empty() {
        return html::empty_section(title, "No generation is complete yet.");
    }

    let contents = html! { div class="chart" { (chart.draw(title, None)) } };
    html::section(title, note, contents)
}

fn chart(histories: &[History], quantity: Quantity, axis: Axis) -> Chart {
    let runs: Vec<_> = histories
        .iter()
        .map(|run| quantity.series(&run.rows))
        .collect();
    let mut marks: Vec<f64> = histories.iter().flat_map(|run| marks(run, axis)).collect();
    marks.sort_by(f64::total_cmp);
    marks.dedup();
    let mut cuts: Vec<u32> = histories
        .iter()
        .flat_map(|run| quantity.cuts(&run.config))
        .collect();
    cuts.sort_unstable();

    let chart = Chart::of_runs(quantity, &runs, &cuts).along(axis, marks);
    match measures_part_after(histories) {
        Some(generation) if quantity == Quantity::Score => chart.bold_until(generation),
        _ => chart,
    }
}

/// The first generation after which the runs were measured on unlike terms, if there is one.
fn measures_part_after(histories: &[History]) -> Option<u32> {
    let cuts = histories
        .iter()
        .flat_map(|run| Quantity::Score.cuts(&run.config));
    let parts_the_runs = |&cut: &u32| {
        let going_on = histories.iter().filter(|run| run.generation > cut);
        let configs: Vec<Config> = going_on
            .filter_map(|run| run.config.as_of(cut + 1).ok())
            .collect();
        !are_measured_alike(&configs.iter().collect::<Vec<_>>())
    };
    cuts.filter(parts_the_runs).min()
}

/// Whether scores under these configs mean the same.
pub(super) fn are_measured_alike(configs: &[&Config]) -> bool {
    configs.windows(2).all(|pair| {
        let keys = pair[0].differing_keys(pair[1]);
        !keys.iter().any(|key| Config::affects_measure(key))
    })
}

/// Where along the axis a run's settings changed.
fn marks(run: &History, axis: Axis) -> impl Iterator<Item = f64> {
    run.config
        .changes
        .iter()
        .filter_map(move |change| match axis {
            Axis::Generations => Some(change.generation.into()),
            Axis::Games => {
                let row = run
                    .rows
                    .iter()
                    .find(|row| row.generation == change.generation)?;
                Some(row.total_games as f64)
            }
        })
}

/// The chart of the measured score, with the text that explains it.
struct Strength {
    title: String,
    /// How the score was measured.
    conditions: String,
    /// What the lines and the band show.
    legend: String,
    chart: Chart,
}

impl Strength {
    /// Returns `None` if no run has a measured score.
    fn of(histories: &[History]) -> Option<Self> {
        let chart = chart(histories, Quantity::Score, Axis::Generations);
        if chart.is_empty() {
            return None;
        }
        let measured_run = histories.iter().find(|run| run.last_score().is_some());
        let config = &measured_run.or(histories.first())?.config;

        Some(Self {
            title: title(histories),
            conditions: conditions(config, &histories[0].start.title()),
            legend: legend(histories),
            chart,
        })
    }
}

/// Names every opponent that a part of a curve was measured against.
fn title(histories: &[History]) -> String {
    let mut opponents: Vec<String> = Vec::new();
    let stages = histories.iter().flat_map(|run| run.config.stages());
    for stage in stages.flatten() {
        let mut opponent = stage.measure.opponent;
        if histories
            .iter()
            .any(|run| run.was_trained_against(&opponent))
        {
            opponent += " (trained against)";
        }
        if !opponents.contains(&opponent) {
            opponents.push(opponent);
        }
    }
    format!("Score against {}", opponents.join(", then "))
}

fn conditions(config: &Config, game: &str) -> String {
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

fn legend(histories: &[History]) -> String {
    let mut legend = match histories.len() {
        1 => "The band is the 95% interval".to_owned(),
        seeds => format!(
            "Thin lines are the {seeds} seeds, the bold line their mean and the band their range"
        ),
    };

    if let Some(generation) = measures_part_after(histories) {
        legend += &format!(", until their terms part after generation {generation}");
    }

    let measurements = |run: &History| run.rows.iter().filter_map(Metrics::measured_score).count();
    if histories.iter().any(|run| measurements(run) > MAX_POINTS) {
        legend += "; neighbouring generations are averaged";
    }
    legend
}
