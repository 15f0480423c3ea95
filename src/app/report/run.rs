//! The page of one run.

use super::{
    champions::Effort,
    cross_table::{self, OnProgress},
    curves,
    html::{self, Fact},
    parameters, previous, replay, weights,
};
use crate::{
    Result,
    core::{arena::Share, error::printable, game::Notation, train::History},
};
use maud::{Markup, PreEscaped, html};

/// The text of a run's report. It plays the games that `effort` allows.
pub(crate) fn run_page(
    history: &History,
    effort: Effort,
    on_progress: &mut OnProgress<'_>,
) -> Result<String> {
    let histories = std::slice::from_ref(history);
    let mut is_complete = effort.is_closing();
    let mut sections = vec![
        html::trained_against(histories),
        facts(history)?,
        parameters::section(history),
        curves::sections(histories),
        changes(history),
    ];
    // A report starts no outside engine, and a run that tunes one has no network to show.
    if history.best.engine.is_none() {
        let start = &history.start;
        let layout = start.network_of(&history.best)?.layout;
        sections.extend([
            cross_table::section(history, effort, &mut |done, total| {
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
        html! { @if is_complete { (PreEscaped(previous::completion_mark(history))) } },
    ]);

    let subtitle = format!("{} · seed {}", history.outline(), history.config.seed);
    Ok(html::page(&history.name(), &subtitle, &sections))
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
    let table = html::table(&["change", "after generation"], rows);
    let note = "The dashed upright lines in the charts mark them.";
    html::section(
        "Changes of settings",
        note,
        html! { div class="listing" { (table) } },
    )
}

fn facts(history: &History) -> Result<Markup> {
    let config = &history.config;
    let best = &history.best;
    let mut facts = Vec::new();

    if let Some((generation, Share { score, low, high })) = history.last_score() {
        let whose = match history.score_of_best() {
            Some(_) => "",
            None => ", by an earlier best genome",
        };
        facts.push(Fact {
            name: format!("Against {}", config.measure.opponent),
            value: format!("{score:.3}"),
            remark: format!("95%: {low:.3} to {high:.3}, at generation {generation}{whose}"),
        });
    }

    facts.push(Fact {
        name: "Generation".to_owned(),
        value: history.generation.to_string(),
        remark: format!("{}, {}", history.out_of(), history.status()),
    });

    let shape = if best.engine.is_some() {
        "engine".to_owned()
    } else {
        let layers = history.start.network_of(best)?.layout.layers();
        let sizes: Vec<String> = layers.iter().map(usize::to_string).collect();
        sizes.join("-")
    };
    let gene_count = best.genes.len();
    facts.push(Fact {
        name: "Best genome".to_owned(),
        value: shape,
        remark: format!("{gene_count} genes, from generation {}", best.generation),
    });

    facts.push(Fact {
        name: "Method".to_owned(),
        value: best.method.name().replace('+', " + "),
        remark: best.method.description().to_owned(),
    });

    let opponents = if best.trained_against.is_empty() {
        "self-play alone"
    } else {
        "with fixed opponents"
    };
    facts.push(Fact {
        name: "Tournament games".to_owned(),
        value: history.tournament_games.to_string(),
        remark: opponents.to_owned(),
    });

    Ok(html::facts(&facts))
}
