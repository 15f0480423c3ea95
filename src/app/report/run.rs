//! The page of one run.

use super::{Effort, History, Watcher, cross_table, curves, html, replay, weights};
use crate::{
    Result,
    core::{
        arena::Share,
        registry::{BuiltIn, with_game},
    },
};

pub(crate) fn run_page(
    history: &History,
    effort: Effort,
    watch: &mut Watcher<'_>,
) -> Result<String> {
    with_game!(history.config.setup(), start => page(history, &start, effort, watch))
}

fn page<G: BuiltIn>(
    history: &History,
    start: &G,
    effort: Effort,
    watch: &mut Watcher<'_>,
) -> Result<String> {
    let (alone, layout) = (std::slice::from_ref(history), history.best.layout()?);
    let sections = [
        html::trained_against(alone),
        facts(history, &layout.layers()),
        curves::sections(alone),
        cross_table::section(history, start, effort, watch)?,
        weights::section(
            history.config.network.kind,
            &layout.tensors(&history.best.genes),
            &start.diagram(),
        ),
        replay::section(history, start, effort)?,
        html::config(history),
    ];
    Ok(html::page(
        &history.name(),
        &format!("{} · seed {}", history.outline(), history.config.seed),
        &sections,
    ))
}

fn facts(history: &History, layers: &[usize]) -> String {
    let History {
        config,
        best,
        generation,
        ..
    } = history;
    let score = history
        .last_score()
        .map(|(generation, Share { score, low, high })| {
            let remark = format!("95%: {low:.3} to {high:.3}, at generation {generation}");
            [
                format!("Against {}", config.measure.opponent),
                format!("{score:.3}"),
                remark,
            ]
        });
    let layers: Vec<String> = layers.iter().map(usize::to_string).collect();
    let play = if best.trained_against.is_empty() {
        "self-play alone"
    } else {
        "with fixed opponents"
    };
    html::facts(score.into_iter().chain([
        [
            "Generation".to_owned(),
            generation.to_string(),
            format!("of {}, {}", config.generations, history.status()),
        ],
        [
            "Best genome".to_owned(),
            layers.join("-"),
            format!(
                "{} genes, from generation {}",
                best.genes.len(),
                best.generation
            ),
        ],
        [
            "Tournament games".to_owned(),
            history.tournament_games().to_string(),
            play.to_owned(),
        ],
    ]))
}
