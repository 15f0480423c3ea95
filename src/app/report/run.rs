//! The page of one run.

use super::{
    champions::{self, Effort},
    curves, html, replay, weights,
};
use crate::{
    Result,
    app::draw::{
        chart::{Chart, PENS, ValueSpan},
        series::Point,
    },
    core::{
        arena::Share,
        config::Number,
        error::printable,
        experiment::folder_name,
        game::Notation,
        state::{EarlyStop, Genome},
        train::History,
    },
};
use maud::{Markup, PreEscaped, html};
use std::ops::ControlFlow;

/// The charts of tuned values are drawn from about this many of the run's best genomes.
const MOST_GENOMES: usize = 60;

/// The text of a run's report. It plays the games that `effort` allows.
pub(crate) fn run_page(
    history: &History,
    effort: Effort,
    on_progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>,
) -> Result<String> {
    let histories = std::slice::from_ref(history);
    // Any lesser effort makes a page in passing, and not the last word on the run.
    let mut is_complete = matches!(effort, Effort::Games(_) | Effort::Budget(_));
    let mut sections = vec![
        html::trained_against(histories),
        facts(history)?,
        parameters(history),
        curves::sections(histories),
        changes(history),
    ];
    // A report starts no outside engine, and a run that tunes one has no network to show.
    if history.best.engine.is_none() {
        let start = &history.start;
        let layout = start.network_of(&history.best)?.layout;
        sections.extend([
            champions::section(history, effort, &mut |done, total| {
                let flow = on_progress(done, total);
                is_complete &= flow.is_continue();
                flow
            })?,
            weights::section(&*layout, &history.best.genes, &start.diagram()),
            replay::section(history, effort)?,
        ]);
    }
    sections.extend([
        html::config(history),
        html! { @if is_complete { (PreEscaped(completion_mark(history))) } },
    ]);

    let subtitle = format!("{} · seed {}", history.outline(), history.config.seed);
    Ok(html::page(&history.name(), &subtitle, &sections))
}

/// A comment that ends a complete report, and says which state of the run it shows.
fn completion_mark(history: &History) -> String {
    let config = crc32fast::hash(history.config.to_string().as_bytes());
    let measured = history.last_score().map_or(0, |(generation, _)| generation);
    let generation = history.generation;
    format!("<!-- complete: generation {generation}, measured {measured}, config {config:08x} -->")
}

/// The settings that changed in the course of the run, if any did.
fn changes(history: &History) -> Markup {
    let changes = history.config.describe_changes();
    if changes.is_empty() {
        return Markup::default();
    }
    let rows = changes.iter().map(|(generation, change)| {
        html! { th { (printable(change)) } td { (generation) } }
    });
    let table = html::listing(&["change", "after generation"], rows);
    let note = "The dashed upright lines in the charts mark them.";
    html::section("Changes of settings", note, table)
}

fn facts(history: &History) -> Result<Markup> {
    let best = &history.best;
    let progress = format!("{}, {}", history.out_of(), history.status());
    let shape = if best.engine.is_some() {
        "engine".to_owned()
    } else {
        let layers = history.start.network_of(best)?.layout.layers();
        let sizes: Vec<String> = layers.iter().map(usize::to_string).collect();
        sizes.join("-")
    };
    let origin = format!(
        "{} genes, from generation {}",
        best.genes.len(),
        best.generation
    );
    let method = best.method.name().replace('+', " + ");
    let opponents = if best.trained_against.is_empty() {
        "self-play alone"
    } else {
        "with fixed opponents"
    };

    Ok(html! {
        dl class="facts" {
            (last_score(history).unwrap_or_default())
            (html::fact("Generation", &history.generation.to_string(), &progress))
            (html::fact("Best genome", &shape, &origin))
            (html::fact("Method", &method, best.method.description()))
            (html::fact("Tournament games", &history.tournament_games.to_string(), opponents))
        }
    })
}

fn last_score(history: &History) -> Option<Markup> {
    let (generation, Share { score, low, high }) = history.last_score()?;
    let name = format!("Against {}", history.config.measure.opponent);
    let mut remark = format!("95%: {low:.3} to {high:.3}, at generation {generation}");
    if history.score_of_best().is_none() {
        remark += ", by an earlier best genome";
    }
    Some(html::fact(&name, &format!("{score:.3}"), &remark))
}

/// A table of the tuned values and a chart of each, or nothing if the run is no tuning run.
fn parameters(history: &History) -> Markup {
    if !history.config.tuning.is_on() {
        return Markup::default();
    }
    let genomes = past_genomes(history);
    let courses: Vec<_> = genomes.iter().map(|genome| genome.tuned_values()).collect();
    let has_start = genomes.first().is_some_and(|first| first.generation == 0);

    let mut rows = Vec::new();
    let mut charts = Vec::new();
    for (index, (name, value)) in history.best.tuned_values().into_iter().enumerate() {
        let value_in = |values: &Vec<(String, Number)>| Some(values.get(index)?.1);
        let start = courses.first().filter(|_| has_start).and_then(value_in);
        rows.push(html! {
            th { (printable(&name)) }
            td { @if let Some(start) = start { (start) } }
            td { (value) }
        });

        let dated = genomes.iter().zip(&courses);
        let points = dated.filter_map(|(genome, values)| {
            Some(Point::exact(genome.generation, value_in(values)?.get()))
        });
        let chart = Chart {
            curves: vec![(PENS[0], points.collect())],
            span: ValueSpan::Fitted,
            ..Chart::default()
        };
        let chart = html! { div class="chart" { (chart.draw(&name, None)) } };
        charts.push(html::figure(chart, &name));
    }

    let contents = html! {
        (html::listing(&["parameter", "start", "tuned"], rows))
        div class="pair" { @for chart in &charts { (chart) } }
    };
    let note = "The best genome's values, by generation. A value that settles has found its place; \
                one that keeps wandering matters little, or needs more games.";
    html::section("Parameters", note, contents)
}

/// The run's best genomes at even intervals, from the start to the present.
fn past_genomes(history: &History) -> Vec<Genome> {
    let best = &history.best;
    let mut generations = history.folder.champion_generations();
    generations.retain(|&generation| generation < best.generation);
    let interval = generations.len().div_ceil(MOST_GENOMES).max(1);

    // The run does not depend on these files, so users may have deleted or replaced some.
    let chosen = generations.into_iter().step_by(interval);
    let genomes = chosen.filter_map(|generation| history.folder.champion(generation).ok());
    let own = genomes.filter(|genome| genome.engine == best.engine);
    own.chain([best.clone()]).collect()
}

/// A run's history in the words of a report.
impl History {
    pub(crate) fn name(&self) -> String {
        folder_name(self.folder.path())
    }

    pub(super) fn status(&self) -> &'static str {
        match self.early_stop {
            Some(EarlyStop::Plateau) => "stopped at a plateau",
            Some(EarlyStop::Target) => "stopped at the target score",
            None if self.is_finished => "finished",
            None => "not finished",
        }
    }

    /// What follows the number of generations played, as in `of 300`.
    pub(crate) fn out_of(&self) -> String {
        match self.config.stop.games {
            0 => format!("of {}", self.config.generations),
            budget => format!("with {} of {budget} games", self.tournament_games),
        }
    }

    /// One line on the game, the networks and the strategy.
    pub(super) fn outline(&self) -> String {
        let setup = self.start.title();
        let size = self.config.population.size;
        let network = &self.config.network.kind;
        let strategy = &self.config.strategy.kind;
        let genomes = if self.config.tuning.is_of_engine() {
            format!("sets of parameters for {}", self.config.tuning.player)
        } else if self.config.tuning.is_on() {
            format!("search settings for one {network} network")
        } else {
            format!("{network} networks")
        };
        format!("{setup} · {size} {genomes} · {strategy} strategy")
    }
}
