//! `analyze --review`: every move of a game, judged.

use super::ScoredLine;
use crate::{
    Error, Result,
    app::{
        cli::{output, progress::Progress},
        review::{Mark, ReviewedMove, review},
    },
    core::{
        game::{Game, Side},
        position::Position,
        record::Record,
        search::Settings,
        spec::Source,
    },
};
use serde_json::Value;
use std::ops::ControlFlow;

const NO_CHANCE_NOTE: &str =
    "This player gives no chance of winning, so only moves that change a forced result are marked.";

/// Reviews a game, showing progress. Returns the review as JSON and as text.
pub(super) fn review_game(
    game: &Record<Position>,
    source: &Source,
    settings: &Settings,
) -> Result<(Value, String)> {
    let (length, dealt) = (game.moves.len(), game.dealt);
    if length <= dealt {
        return Err(Error::argument("there is no move to review")
            .at("--review")
            .fix("give a game with --record FILE or --moves"));
    }
    let mut progress = Progress::new("move", 0, (length - dealt) as u64);
    let reviewed = review(game, source, settings, &mut |judged| {
        progress.update((length - judged.ply + 1) as u64, || settings.to_string());
        ControlFlow::Continue(())
    })?;

    let mut position = game.position_after(dealt);
    let headings = ["ply", "side", "move", "score", "better", "its score"];
    let mut rows = vec![headings.map(str::to_owned).to_vec()];
    let mut objects = Vec::new();
    for judged in &reviewed {
        let (object, cells) = describe(judged, &position);
        objects.push(object);
        rows.push(cells);
        position.play_unchecked(judged.played);
    }

    let mut text = vec![output::table(&rows), String::new()];
    match dealt {
        0 => {}
        1 => text.push("The first move was dealt, and is not judged.".to_owned()),
        _ => text.push(format!(
            "The first {dealt} moves were dealt, and are not judged."
        )),
    }
    for (side, name) in Side::BOTH.into_iter().zip(position.side_names()) {
        text.push(format!("{name}: {}", marked_moves(&reviewed, side)));
    }
    let has_chance = |judged: &ReviewedMove| judged.best_evaluation.win_chance.is_some();
    if !reviewed.iter().any(has_chance) {
        text.push(NO_CHANCE_NOTE.to_owned());
    }
    Ok((objects.into(), text.join("\n")))
}

/// A move that was played in `position`, as JSON and as a row of the table.
fn describe(judged: &ReviewedMove, position: &Position) -> (Value, Vec<String>) {
    let side = position.side_names()[judged.side.index()];
    let played = ScoredLine::new(position, &[judged.played], judged.played_evaluation);
    let best = ScoredLine::new(position, &judged.best_line, judged.best_evaluation);

    let (mut object, mut best_fields) = (played.to_json(), best.to_json());
    object["ply"] = judged.ply.into();
    object["side"] = side.into();
    object["best"] = best_fields["move"].take();
    object["pv"] = best_fields["pv"].take();
    for field in ["score", "verdict", "margin", "exact"] {
        object[format!("best_{field}")] = best_fields[field].take();
    }
    object["loss"] = judged.loss().into();
    object["mark"] = judged.mark().map(Mark::name).into();
    object["explanation"] = judged.explanation().into();

    let mut cells = vec![judged.ply.to_string(), side.to_owned()];
    cells.extend([played.moves[0].clone(), played.score_text()]);
    let explanation = judged.explanation().unwrap_or_default();
    // Only a marked move has a better one.
    cells.extend(match judged.mark() {
        Some(mark) => {
            let comment = format!("{}: {explanation}", mark.name());
            [best.moves[0].clone(), best.score_text(), comment]
        }
        None => [String::new(), String::new(), explanation],
    });
    (object, cells)
}

/// One side's marked moves, by their plies.
fn marked_moves(reviewed: &[ReviewedMove], side: Side) -> String {
    let mut parts = Vec::new();
    for mark in [Mark::Blunder, Mark::Mistake] {
        let own = reviewed.iter().filter(|judged| judged.side == side);
        let marked = own.filter(|judged| judged.mark() == Some(mark));
        let plies: Vec<String> = marked.map(|judged| judged.ply.to_string()).collect();
        match plies.as_slice() {
            [] => {}
            [ply] => parts.push(format!("a {} at ply {ply}", mark.name())),
            _ => parts.push(format!("{}s at plies {}", mark.name(), plies.join(", "))),
        }
    }
    if parts.is_empty() {
        return "no move is marked".to_owned();
    }
    parts.join("; ")
}
