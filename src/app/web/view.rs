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
    let symbol = |cell: &Option<Piece>| match *cell {
        None => '.',
        Some(Piece { side, is_king }) => {
            [['x', 'X'], ['o', 'O']][side.index()][usize::from(is_king)]
        }
    };
    json!({
        "look": match diagram.look {
            Look::Stones => "stones",
            Look::Discs => "discs",
            Look::Men => "men",
            Look::Marks => "marks",
        },
        "size": diagram.size,
        "rows": (0..diagram.size).map(|row| diagram.row_number(row)).collect::<Vec<_>>(),
        "cells": diagram.cells.iter().map(symbol).collect::<String>(),
        "sides": Side::BOTH.map(|side| view.name(side)),
        "last": view.last_path(),
        "winning": view.winning_line,
    })
}
