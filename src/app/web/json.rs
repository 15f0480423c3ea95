//! Boards, moves, lines and reviews as the pages receive them.

use crate::{
    app::{
        play::{LiveGame, Standing},
        review::{Mark, ReviewedMove},
    },
    core::{
        engine::Variation,
        game::{Game, MoveIndex, Notation, Piece, Side, moves_of, notation::write_moves},
        position::Position,
        record::Record,
        search::Scale,
    },
};
use serde_json::{Value, json};
use std::fmt::Debug;

/// One object with the fields of both.
pub(super) fn merge(mut first: Value, second: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut first, second) {
        fields.extend(more);
    }
    first
}

/// The pages know a variant by its name in lower case.
fn variant_name(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// A move as text, and the diagram's cells that it visits. A king's capture may have several paths.
pub(super) fn legal_move(position: &Position, mv: MoveIndex) -> Value {
    json!({"move": position.write_move(mv), "path": position.path(mv), "paths": position.paths(mv)})
}

/// The present position of a game, with its legal moves and heat map.
pub(super) fn position(game: &LiveGame) -> Value {
    let position = game.position();
    let heat = game.heat().into_iter().map(|(mv, value, urgency)| {
        let rank = json!({"value": value, "urgency": urgency.map(variant_name)});
        merge(legal_move(position, mv), rank)
    });
    let legal = moves_of(position)
        .into_iter()
        .map(|mv| legal_move(position, mv));
    json!({
        "board": board(game),
        "legal": Value::from_iter(legal),
        "turn": position.side_to_move().index(),
        "counts": game.piece_counts(),
        "heat": Value::from_iter(heat),
    })
}

pub(super) fn board(game: &LiveGame) -> Value {
    let position = game.position();
    let diagram = position.diagram();
    json!({
        "look": variant_name(diagram.look),
        "size": diagram.size,
        "rows": (0..diagram.size).map(|row| diagram.row_number(row)).collect::<Vec<_>>(),
        "cells": diagram.cells.iter().copied().map(symbol).collect::<String>(),
        "sides": position.side_names(),
        "last": game.last_path(),
        "winning": position.winning_line(),
        "forbidden": position.forbidden_cells(),
    })
}

/// A cell as one character. The first side is `x`, the second is `o`, and kings are in capitals.
fn symbol(cell: Option<Piece>) -> char {
    let letters = [['x', 'X'], ['o', 'O']];
    let letter = |piece: Piece| letters[piece.side.index()][usize::from(piece.is_king)];
    cell.map_or('.', letter)
}

/// The game's clock and opening rule, and how things stand under them. Times are in seconds.
pub(super) fn terms(game: &LiveGame) -> Value {
    let terms = game.terms();
    let clock = terms.clock.zip(game.time_left()).map(|(clock, left)| {
        json!({
            "base": clock.remaining.as_secs_f64(),
            "increment": clock.increment.as_secs_f64(),
            "left": left.map(|time| time.as_secs_f64()),
            "running": game.running_clock().map(Side::index),
        })
    });
    let choices = game.open_choices().into_iter().map(|choice| choice.word());
    json!({
        "clock": clock,
        "opening_rule": variant_name(terms.opening_rule),
        "opening_task": game.opening_task(),
        "choices": Value::from_iter(choices),
        "recent_choice": game.recent_choice(),
        "acting": game.side_to_act().index(),
    })
}

/// A line of an analysis of `position`, with what it is worth to the side to move.
pub(super) fn line(position: &Position, line: &Variation<MoveIndex>, scale: Scale) -> Value {
    let evaluation = scale.evaluate_line(line);
    json!({
        "moves": write_moves(position, &line.moves),
        "path": position.path(line.moves[0]),
        "score": evaluation.number(),
        "verdict": evaluation.verdict.to_string(),
        "win_chance": evaluation.win_chance,
        "proven": evaluation.is_proven(),
        "exact": line.is_exact,
    })
}

pub(super) fn reviewed_move(game: &Record<Position>, reviewed: &ReviewedMove) -> Value {
    let position = game.position_after(reviewed.ply - 1);
    let best = reviewed.best_line.first();
    json!({
        "ply": reviewed.ply,
        "side": reviewed.side.index(),
        "best": best.map(|&mv| legal_move(&position, mv)),
        "has_better": best.is_some_and(|&mv| mv != reviewed.played),
        "loss": reviewed.loss(),
        "explanation": reviewed.explanation(),
        "mark": reviewed.mark().map(Mark::name),
        "standing": Standing::new(reviewed.played_evaluation, reviewed.side),
    })
}
