//! `analyze --review`: every move of a game, judged.

use super::evaluation_text;
use crate::{
    Error, Result,
    app::{
        cli::progress::Progress,
        review::{Mark, ReviewedMove, review},
    },
    core::{
        game::{Game, Notation, Side, notation::write_moves, play_line},
        position::Position,
        record::Record,
        search::Settings,
        spec::Source,
    },
};
use serde_json::{Value, json};
use std::ops::ControlFlow;

const NO_CHANCE_NOTE: &str =
    "This player gives no chance of winning, so only moves that change a forced result are marked.";

/// A reviewed move, with its moves written out.
struct Row {
    judged: ReviewedMove,
    played: String,
    best_line: Vec<String>,
}

pub(super) struct Review {
    side_names: [&'static str; 2],
    /// How many moves came before the first that somebody chose.
    dealt: usize,
    rows: Vec<Row>,
}

impl Review {
    /// Reviews a game, showing progress.
    pub(super) fn of(
        game: &Record<Position>,
        source: &Source,
        settings: &Settings,
    ) -> Result<Self> {
        let Record {
            start,
            moves,
            dealt,
            ..
        } = game;
        if moves.len() <= *dealt {
            return Err(Error::argument("there is no move to review")
                .at("--review")
                .fix("give a game with --record FILE or --moves"));
        }
        let mut progress = Progress::new("move", 0, (moves.len() - dealt) as u64);
        let reviewed = review(game, source, settings, &mut |judged| {
            let done = moves.len() - judged.ply + 1;
            progress.update(done as u64, || settings.to_string());
            ControlFlow::Continue(())
        })?;

        let mut position = start.clone();
        play_line(&mut position, &moves[..*dealt]);
        let mut rows = Vec::new();
        for judged in reviewed {
            let played = position.write_move(judged.played);
            let best_line = write_moves(&position, &judged.best_line);
            position.play_unchecked(judged.played);
            rows.push(Row {
                judged,
                played,
                best_line,
            });
        }
        Ok(Self {
            side_names: start.side_names(),
            dealt: *dealt,
            rows,
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let row_json = |row: &Row| {
            let judged = &row.judged;
            let (margin, is_exact) = judged.played_evaluation.margin().unzip();
            let (best_margin, is_best_exact) = judged.best_evaluation.margin().unzip();
            json!({
                "ply": judged.ply,
                "side": self.side_names[judged.side.index()],
                "move": row.played,
                "score": judged.played_evaluation.number(),
                "verdict": judged.played_evaluation.verdict.to_string(),
                "margin": margin,
                "exact": is_exact,
                "win_chance": judged.played_evaluation.win_chance,
                "best": row.best_line.first(),
                "best_score": judged.best_evaluation.number(),
                "best_verdict": judged.best_evaluation.verdict.to_string(),
                "best_margin": best_margin,
                "best_exact": is_best_exact,
                "pv": row.best_line,
                "loss": judged.loss(),
                "mark": judged.mark().map(Mark::name),
                "explanation": judged.explanation(),
            })
        };
        self.rows.iter().map(row_json).collect()
    }

    pub(super) fn to_text(&self) -> String {
        let headings = ["ply", "side", "move", "score", "better", "its score", ""];
        let mut table = vec![headings.map(str::to_owned)];
        table.extend(self.rows.iter().map(|row| self.cells(row)));

        let mut lines = aligned(&table);
        lines.push(String::new());
        match self.dealt {
            0 => {}
            1 => lines.push("The first move was dealt, and is not judged.".to_owned()),
            dealt => lines.push(format!(
                "The first {dealt} moves were dealt, and are not judged."
            )),
        }
        lines.extend(Side::BOTH.map(|side| self.summary_of(side)));
        let has_chance = |row: &Row| row.judged.best_evaluation.win_chance.is_some();
        if !self.rows.iter().any(has_chance) {
            lines.push(NO_CHANCE_NOTE.to_owned());
        }
        lines.join("\n")
    }

    fn cells(&self, row: &Row) -> [String; 7] {
        let judged = &row.judged;
        let better = row.best_line.first().filter(|&best| *best != row.played);
        let explanation = judged.explanation().unwrap_or_default();
        let comment = match judged.mark() {
            Some(mark) => format!("{}: {explanation}", mark.name()),
            None => explanation,
        };
        [
            judged.ply.to_string(),
            self.side_names[judged.side.index()].to_owned(),
            row.played.clone(),
            evaluation_text(judged.played_evaluation),
            better.cloned().unwrap_or_default(),
            better.map_or(String::new(), |_| evaluation_text(judged.best_evaluation)),
            comment,
        ]
    }

    /// One side's marked moves, by their plies.
    fn summary_of(&self, side: Side) -> String {
        let mut parts = Vec::new();
        for mark in [Mark::Blunder, Mark::Mistake] {
            let all = self.rows.iter().map(|row| &row.judged);
            let marked = all.filter(|judged| judged.side == side && judged.mark() == Some(mark));
            let plies: Vec<String> = marked.map(|judged| judged.ply.to_string()).collect();
            match plies.as_slice() {
                [] => {}
                [ply] => parts.push(format!("a {} at ply {ply}", mark.name())),
                _ => parts.push(format!("{}s at plies {}", mark.name(), plies.join(", "))),
            }
        }
        if parts.is_empty() {
            parts.push("no move is marked".to_owned());
        }
        format!("{}: {}", self.side_names[side.index()], parts.join("; "))
    }
}

/// A table's rows, with each column as wide as its widest cell.
fn aligned<const COLUMNS: usize>(table: &[[String; COLUMNS]]) -> Vec<String> {
    let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
        let lengths = table.iter().map(|cells| cells[column].chars().count());
        lengths.max().unwrap_or(0)
    });
    let line = |cells: &[String; COLUMNS]| {
        let padded = cells.iter().zip(widths);
        let padded: String = padded
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        padded.trim_end().to_owned()
    };
    table.iter().map(line).collect()
}
