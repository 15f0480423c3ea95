//! Turns a search's steps into an indented tree.

use crate::app::cli::board;
use crate::core::{
    eval::Score,
    game::Notation,
    search::{Step, score, score::Verdict},
};

/// A deep search has more steps than anyone reads or memory holds.
const MAX_LINES: usize = 200_000;

const LEGEND: &str = "Each value is for the side that plays the move. \
                      [alpha, beta] is the range that still matters to it.";

/// A move that the search has entered and not yet left.
struct OpenMove<G: Notation> {
    mv: G::Move,
    undo: G::Undo,
    name: String,
    /// The alpha and beta of the side that plays it.
    window: (Score, Score),
    /// The number of lines just after the move's own was added.
    line_count: usize,
}

/// The lines of the tree so far, and the position that the search has reached.
pub(super) struct Tree<G: Notation> {
    position: G,
    /// The moves that lead to the current node.
    path: Vec<OpenMove<G>>,
    /// The score that stands for an evaluator output of 1.
    unit: f64,
    lines: Vec<String>,
    steps: usize,
}

impl<G: Notation> Tree<G> {
    pub(super) fn new(position: G, unit: f64) -> Self {
        Self {
            position,
            path: Vec::new(),
            unit,
            lines: vec![LEGEND.to_owned()],
            steps: 0,
        }
    }

    pub(super) fn add(&mut self, step: Step<G::Move>) {
        self.steps += 1;
        if self.lines.len() >= MAX_LINES {
            return;
        }
        let unit = self.unit;
        let verdict = |score| Verdict::new(score, unit);
        let mover = self.position.side_names()[self.position.side_to_move().index()];
        match step {
            Step::Enter {
                mv,
                depth,
                alpha,
                beta,
            } => {
                let name = format!("{mover} {}", self.position.write_move(mv));
                let undo = self.position.play_unchecked(mv);
                let board = board::in_one_line(&self.position.diagram())
                    .map_or(String::new(), |board| format!("  {board}"));
                self.push(format!(
                    "{name}{board}  depth {depth}  [{}, {}]",
                    verdict(-beta),
                    verdict(-alpha)
                ));
                self.path.push(OpenMove {
                    mv,
                    undo,
                    name,
                    window: (-beta, -alpha),
                    line_count: self.lines.len(),
                });
            }
            Step::Leave { score } => {
                let Some(OpenMove {
                    mv,
                    undo,
                    name,
                    window: (alpha, beta),
                    line_count,
                }) = self.path.pop()
                else {
                    return;
                };
                self.position.undo(mv, undo);
                // A leaf gets its value on its own line. Outside the window a score is only a bound,
                // so a win or a loss there is not proven.
                if self.lines.len() == line_count {
                    self.lines[line_count - 1] += &format!("  = {}", verdict(score));
                } else if score::is_win(score) && score <= alpha {
                    self.push(format!("{name} backs up no more than alpha"));
                } else if score::is_loss(score) && score >= beta {
                    self.push(format!("{name} backs up no less than beta"));
                } else {
                    self.push(format!("{name} backs up {}", verdict(score)));
                }
            }
            Step::KnownWin { mv } => self.push(format!(
                "{mover} {} wins by force",
                self.position.write_move(mv)
            )),
            Step::CutOff { skipped: 0 } => {}
            Step::CutOff { skipped } => self.push(format!(
                "cut-off: {mover}'s other moves ({skipped}) cannot matter"
            )),
        }
    }

    fn push(&mut self, text: String) {
        self.lines
            .push(format!("{}{text}", "| ".repeat(self.path.len())));
    }

    pub(super) fn into_lines(mut self) -> Vec<String> {
        if self.lines.len() >= MAX_LINES {
            self.lines.push(format!(
                "The trace stops here; the search took {} steps. Use a smaller --depth.",
                self.steps
            ));
        }
        self.lines
    }
}
