//! Positions, boards and moves as the page receives them.

use crate::{
    app::play::{GameSession, RankedStep, Step, View},
    core::{
        game::{Look, Notation, Piece, Side, urgency::Urgency},
        registry::Position,
    },
};
use serde_json::{Value, json};

pub(super) fn step(step: &Step) -> Value {
    json!({"move": step.text, "path": step.path, "paths": Vec::from_iter(step.paths())})
}

/// The fields that describe one position of a game.
pub(super) fn position(session: &GameSession, view: &View) -> [(&'static str, Value); 4] {
    [
        ("board", board(view)),
        ("turn", json!(view.side_to_move.index())),
        ("counts", json!(view.counts())),
        ("heat", session.heat().iter().map(ranked_step).collect()),
    ]
}

fn ranked_step(ranked: &RankedStep) -> Value {
    json!({
        "move": ranked.step.text,
        "path": ranked.step.path,
        "value": ranked.value,
        "urgency": ranked.urgency.map(|urgency| match urgency {
            Urgency::Wins => "wins",
            Urgency::Blocks => "blocks",
        }),
    })
}

/// A game that is not on the board, in brief.
pub(super) fn summary(session: &GameSession) -> Value {
    json!({"label": session.start().info().label, "moves": session.view().history.len()})
}

/// A kind of game, for the page's menu.
pub(super) fn menu_entry(start: &Position) -> Value {
    json!({"name": start.info().name, "label": start.info().label, "sides": start.side_names()})
}

pub(super) fn board(view: &View) -> Value {
    let diagram = &view.diagram;
    json!({
        "look": match diagram.look {
            Look::Stones => "stones",
            Look::Discs => "discs",
            Look::Men => "men",
            Look::Marks => "marks",
        },
        "size": diagram.size,
        "rows": (0..diagram.size).map(|row| diagram.row_number(row)).collect::<Vec<_>>(),
        "cells": diagram.cells.iter().copied().map(symbol).collect::<String>(),
        "sides": Side::BOTH.map(|side| view.name(side)),
        "last": view.last_path(),
        "winning": view.winning_line,
        "forbidden": view.forbidden_cells,
    })
}

/// A cell as one character. The first side is `x`, the second is `o`, and kings are in capitals.
fn symbol(cell: Option<Piece>) -> char {
    let Some(piece) = cell else {
        return '.';
    };
    let letter = match piece.side {
        Side::First => 'x',
        Side::Second => 'o',
    };
    if piece.is_king {
        letter.to_ascii_uppercase()
    } else {
        letter
    }
}
