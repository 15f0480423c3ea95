//! The course of each value that a run tunes.

use super::html;
use crate::{
    app::draw::{chart::Chart, series::Point},
    core::{config::Number, error::printable, state::Genome, train::History},
};
use maud::{Markup, html};

/// The charts are drawn from about this many of the run's best genomes.
const MOST_GENOMES: usize = 60;

/// A table of the values and a chart of each, or nothing if the run is no tuning run.
pub(super) fn section(history: &History) -> Markup {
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
        let points = dated
            .filter_map(|(genome, values)| Some(point(genome.generation, value_in(values)?.get())));
        let chart = Chart::of_parameter(points.collect());
        charts.push(html::figure(
            html! { div class="chart" { (chart.draw(&name, None)) } },
            &name,
        ));
    }

    let contents = html! {
        div class="listing" { (html::table(&["parameter", "start", "tuned"], rows)) }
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

fn point(generation: u32, value: f64) -> Point {
    Point {
        generation: generation.into(),
        games: 0.0,
        value,
        low: value,
        high: value,
    }
}
