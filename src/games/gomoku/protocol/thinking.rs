//! A search's progress as `MESSAGE` lines, which managers show or log.

use super::info::ManagerInfo;
use crate::{
    core::{
        connection::Connection,
        search::{Evaluation, Scale, Variation, Variations, Verdict},
    },
    games::gomoku::rules::{Cell, Point},
};
use std::time::Instant;

/// So many lines are written out for each depth, and so many moves of each. Yixin-Board has little
/// room for a message.
const MOST_LINES: usize = 32;
const MOST_MOVES: usize = 60;
/// Scores are whole numbers, in hundredths of the evaluator's output. A forced win is worth `WON`.
const POINTS_PER_OUTPUT: f64 = 100.0;
const WON: i32 = 30_000;

/// Shows one search.
pub(super) struct Thinking {
    scale: Scale,
    size: usize,
    is_yixin: bool,
    shows_marks: bool,
    began: Instant,
}

impl Thinking {
    pub(super) fn new(scale: Scale, size: usize, info: &ManagerInfo) -> Self {
        Self {
            scale,
            size,
            is_yixin: info.options.is_yixin,
            shows_marks: info.shows_marks,
            began: Instant::now(),
        }
    }

    /// Sends what one depth has found.
    pub(super) fn show(&self, found: &Variations<Cell>, connection: &mut Connection<'_>) {
        let Variations { depth, nodes, .. } = *found;
        let millis = self.began.elapsed().as_millis();
        let speed = u128::from(nodes) / millis.max(1);
        for (rank, line) in (1..).zip(found.lines.iter().take(MOST_LINES)) {
            let rank = match found.lines.len() {
                1 => String::new(),
                _ => format!(" multipv {rank}"),
            };
            let score = self.score(line);
            let moves = self.moves(line);
            connection.send(&format!(
                "MESSAGE depth {depth}{rank} ev {score} n {nodes} n/ms {speed} tm {millis} pv {moves}"
            ));
        }
        if self.shows_marks {
            self.mark(&found.lines, connection);
        }
    }

    /// Has Yixin-Board mark the best move, the others that were scored, and those that lose.
    fn mark(&self, lines: &[Variation<Cell>], connection: &mut Connection<'_>) {
        let Some(best) = lines.first() else {
            return;
        };
        let mut send = |text: String| connection.send(&format!("MESSAGE REALTIME {text}"));
        let point = |cell| Point::of(cell, self.size).to_string();
        send("REFRESH".to_owned());
        for line in &lines[1..] {
            let point = point(line.moves[0]);
            if self.scale.evaluate_line(line).forced_result() < 0 {
                send(format!("LOSE {point}"));
            } else {
                send(format!("POS {point}"));
            }
        }
        send(format!("VAL {}", points(self.scale.evaluate_line(best))));
        send(format!("PV {}", self.moves(best)));
        send(format!("BEST {}", point(best.moves[0])));
    }

    /// A number of points, or `+M7` and `-M6` for a win and a loss within so many plies.
    fn score(&self, line: &Variation<Cell>) -> String {
        let evaluation = self.scale.evaluate_line(line);
        match (evaluation.verdict, evaluation.win_chance) {
            (Verdict::Decided { margin, plies, .. }, _) if margin > 0 => format!("+M{plies}"),
            (Verdict::Decided { plies, .. }, _) => format!("-M{plies}"),
            // Yixin-Board's log is read by people, and other managers' by programs.
            (_, Some(chance)) if self.is_yixin => {
                format!("{} ({:.0}%)", points(evaluation), 100.0 * chance)
            }
            _ => points(evaluation).to_string(),
        }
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

fn points(evaluation: Evaluation) -> i32 {
    match evaluation.verdict {
        Verdict::Estimate(output) => (output * POINTS_PER_OUTPUT).round() as i32,
        _ => WON * evaluation.forced_result(),
    }
}
