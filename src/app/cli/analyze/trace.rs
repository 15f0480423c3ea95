//! Turns a search's steps into an indented tree.

use crate::{
    Result,
    app::cli::board,
    core::{
        engine::{Engine, Variations, Verdict},
        eval::Score,
        game::{Game, MoveIndex, Notation},
        position::Position,
        search::{Settings, Step, score},
    },
};

/// A deep search has more steps than anyone reads or memory holds.
const MAX_LINES: usize = 200_000;

const LEGEND: &str = "Each value is for the side that plays the move. \
                      [alpha, beta] is the range that still matters to it.";

/// A move that the search has entered and not yet left.
struct OpenMove {
    mv: MoveIndex,
    name: String,
    /// The alpha and beta of the side that plays it.
    window: (Score, Score),
    /// The number of lines just after the move's own was added.
    line_count: usize,
}

/// The lines of the tree so far, and the position that the search has reached.
struct Tree {
    position: Position,
    /// The moves that lead to the current node.
    path: Vec<OpenMove>,
    /// The score that stands for an evaluator output of 1.
    unit: f64,
    lines: Vec<String>,
    steps: usize,
}

/// Runs the plain search, and returns what it found with the lines of its tree.
pub(super) fn trace(
    engine: &mut Engine<Position>,
    settings: &Settings,
) -> Result<(Variations<MoveIndex>, Vec<String>)> {
    let mut tree = Tree {
        position: engine.position().clone(),
        path: Vec::new(),
        unit: engine.scale()?.unit,
        lines: vec![LEGEND.to_owned()],
        steps: 0,
    };
    let found = engine.trace(settings, &mut |step| tree.add(step))?;
    if tree.lines.len() >= MAX_LINES {
        tree.lines.push(format!(
            "The trace stops here; the search took {} steps. Use a smaller --depth.",
            tree.steps
        ));
    }
    Ok((found, tree.lines))
}

impl Tree {
    fn add(&mut self, step: Step) {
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
                self.position.play_unchecked(mv);
                let board = board::in_one_line(&self.position.diagram())
                    .map_or(String::new(), |board| format!("  {board}"));
                self.push(format!(
                    "{name}{board}  depth {depth}  [{}, {}]",
                    verdict(-beta),
                    verdict(-alpha)
                ));
                self.path.push(OpenMove {
                    mv,
                    name,
                    window: (-beta, -alpha),
                    line_count: self.lines.len(),
                });
            }
            Step::Leave { score } => {
                let Some(open) = self.path.pop() else {
                    return;
                };
                let (name, (alpha, beta)) = (open.name, open.window);
                self.position.undo(open.mv, ());
                // A leaf gets its value on its own line. Outside the window a score is only a bound,
                // so a win or a loss there is not proven.
                if self.lines.len() == open.line_count {
                    self.lines[open.line_count - 1] += &format!("  = {}", verdict(score));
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
}
