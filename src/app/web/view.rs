//! A board as the page receives it.

use crate::{
    app::play::{Step, View},
    core::game::{Look, Piece, Side},
};
use serde_json::{Value, json};

pub(super) fn step(step: &Step) -> Value {
    json!({"move": step.text, "path": step.path})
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
