//! The best moves with their scores and variations, as text and as JSON.

use crate::{
    app::cli::output,
    core::{
        game::{MoveIndex, notation::write_moves},
        registry::{Evaluation, Position, Scale},
        search::{Variation, Variations},
    },
};
use serde_json::{Value, json};

/// The lines of one position.
pub(super) struct LineWriter<'a> {
    pub position: &'a Position,
    pub scale: Scale,
}

impl LineWriter<'_> {
    pub(super) fn to_json(&self, line: &Variation<MoveIndex>) -> Value {
        let evaluation = self.scale.evaluate_line(line);
        let pv = write_moves(self.position, &line.moves);
        let (margin, is_exact) = evaluation.margin().unzip();
        json!({
            "move": pv.first(),
            "score": evaluation.number(),
            "verdict": evaluation.verdict.to_string(),
            "margin": margin,
            "exact": is_exact,
            "win_chance": evaluation.win_chance,
            "pv": pv,
        })
    }

    /// A numbered row for each line, with the scores in one column.
    pub(super) fn to_rows(&self, lines: &[Variation<MoveIndex>]) -> Vec<String> {
        let score_of = |line: &Variation<_>| evaluation_text(self.scale.evaluate_line(line));
        let scores: Vec<String> = lines.iter().map(score_of).collect();
        let width = scores.iter().map(String::len).max().unwrap_or(0);

        let mut rows = Vec::new();
        for ((line, score), place) in lines.iter().zip(scores).zip(1..) {
            let moves = write_moves(self.position, &line.moves).join(" ");
            rows.push(format!("{place:2}. {score:>width$}  {moves}"));
        }
        rows
    }

    /// Shows an iteration's lines on stderr while the search goes on.
    pub(super) fn show_progress(&self, found: &Variations<MoveIndex>) {
        let nodes = output::count(found.nodes);
        let mut head = format!("depth {:2}  {nodes:>11} nodes", found.depth);
        for row in self.to_rows(&found.lines) {
            output::note(format_args!("{head}  {row}"));
            head = " ".repeat(head.len());
        }
    }
}

/// A verdict, with the chance of winning if there is one.
pub(super) fn evaluation_text(evaluation: Evaluation) -> String {
    match evaluation.win_chance {
        Some(chance) => format!("{} ({})", evaluation.verdict, percentage(chance)),
        None => evaluation.verdict.to_string(),
    }
}

pub(super) fn percentage(chance: f64) -> String {
    format!("{:.0}%", 100.0 * chance)
}
