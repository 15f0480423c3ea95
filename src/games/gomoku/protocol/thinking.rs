//! A search's progress as `MESSAGE` lines, which managers show or log.

use super::info::ManagerInfo;
use crate::{
    core::search::{Evaluation, Scale, Variation, Variations, Verdict},
    games::gomoku::rules::{Cell, Point},
};
use std::time::Instant;

/// So many lines are written out for each depth, and so many moves of each. Yixin-Board has little
/// room for a message.
const MOST_LINES: usize = 20;
const MOST_MOVES: usize = 60;
/// Scores are whole numbers, in hundredths of the evaluator's output. A forced win is worth `WON`.
const POINTS_PER_OUTPUT: f64 = 100.0;
const WON: i32 = 30_000;

/// Describes one search.
pub(super) struct Thinking {
    scale: Scale,
    size: usize,
    is_yixin: bool,
    shows_marks: bool,
    began: Instant,
    /// The moves that Yixin-Board has marked as the best ones, and as losing. It redraws its whole
    /// board for each mark, so only changes are sent.
    marked: Vec<Cell>,
    marked_lost: Vec<Cell>,
}

impl Thinking {
    pub(super) fn new(scale: Scale, size: usize, info: &ManagerInfo) -> Self {
        Self {
            scale,
            size,
            is_yixin: info.options.is_yixin,
            shows_marks: info.shows_marks,
            began: Instant::now(),
            marked: Vec::new(),
            marked_lost: Vec::new(),
        }
    }

    /// The messages for what one depth has found, which is at least one line.
    pub(super) fn messages(&mut self, found: &Variations<Cell>) -> String {
        let Variations { depth, nodes, .. } = *found;
        let millis = self.began.elapsed().as_millis();
        let mut texts = Vec::new();
        if self.is_yixin {
            texts.push(format!("depth {depth}, {nodes} nodes, {millis} ms"));
        }
        for line in found.lines.iter().take(MOST_LINES) {
            let evaluation = self.scale.evaluate_line(line);
            let (score, moves) = (score(evaluation), self.moves(line));
            // Yixin-Board's log is narrow, and is read by people. Other managers look for keywords.
            texts.push(match (self.is_yixin, evaluation.win_chance) {
                (true, Some(chance)) => format!("  {score} ({:.0}%)  {moves}", 100.0 * chance),
                (true, None) => format!("  {score}  {moves}"),
                (false, _) => {
                    let speed = u128::from(nodes) / millis.max(1);
                    format!(
                        "depth {depth} ev {score} n {nodes} n/ms {speed} tm {millis} pv {moves}"
                    )
                }
            });
        }
        if self.shows_marks {
            self.add_marks(&found.lines, &mut texts);
        }
        format!("MESSAGE {}", texts.join("\nMESSAGE "))
    }

    /// Has Yixin-Board mark the best move, the others that were scored, and those that lose.
    fn add_marks(&mut self, lines: &[Variation<Cell>], texts: &mut Vec<String>) {
        let size = self.size;
        let mark = |kind, cell| format!("REALTIME {kind} {}", Point::of(cell, size));
        let best = &lines[0];
        let mut standing = vec![best.moves[0]];
        for line in &lines[1..] {
            let cell = line.moves[0];
            if self.scale.evaluate_line(line).forced_result() >= 0 {
                standing.push(cell);
            } else if !self.marked_lost.contains(&cell) {
                self.marked_lost.push(cell);
                texts.push(mark("LOSE", cell));
            }
        }

        standing.truncate(MOST_LINES);
        if standing != self.marked {
            texts.push("REALTIME REFRESH".to_owned());
            texts.extend(standing[1..].iter().map(|&cell| mark("POS", cell)));
            texts.push(mark("BEST", standing[0]));
            self.marked = standing;
        }
        let points = points(self.scale.evaluate_line(best));
        texts.push(format!("REALTIME VAL {points}"));
        texts.push(format!("REALTIME PV {}", self.moves(best)));
    }

    fn moves(&self, line: &Variation<Cell>) -> String {
        let cells = line.moves.iter().take(MOST_MOVES);
        Vec::from_iter(cells.map(|&cell| self.name(cell))).join(" ")
    }

    /// A cell as the manager's user knows it.
    fn name(&self, cell: Cell) -> String {
        let point = Point::of(cell, self.size);
        if !self.is_yixin {
            return point.to_string();
        }
        // Yixin-Board sends the row before the column, and labels its board with letters.
        Cell::at(point.y as usize, self.size - 1 - point.x as usize).to_string()
    }
}

/// A number of points, or `+M7` and `-M6` for a win and a loss within so many plies.
fn score(evaluation: Evaluation) -> String {
    match evaluation.verdict {
        Verdict::Decided { margin, plies, .. } if margin > 0 => format!("+M{plies}"),
        Verdict::Decided { plies, .. } => format!("-M{plies}"),
        _ => points(evaluation).to_string(),
    }
}

fn points(evaluation: Evaluation) -> i32 {
    match evaluation.verdict {
        Verdict::Estimate(output) => (output * POINTS_PER_OUTPUT).round() as i32,
        _ => WON * evaluation.forced_result(),
    }
}
