//! Why a move is illegal, in words.

use super::Draughts;
use super::geometry::{DARK, Direction, crowning_row, square_name};
use crate::core::game::{Game, Notation, bits::squares};

impl Draughts {
    /// Why no legal move begins on this square, if none does.
    pub(super) fn why_immovable(&self, from: u8) -> Option<String> {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        if moves.iter().any(|mv| mv.from == from) {
            return None;
        }
        let square = square_name(from);
        Some(match self.missing_piece(from) {
            Some(reason) => reason,
            None if self.capturers == 0 => format!("the piece on {square} is blocked"),
            None => format!("a capture is compulsory, and the piece on {square} has none"),
        })
    }

    /// Why no legal move follows `route`, which has two or more squares.
    pub(super) fn why_illegal(&self, route: &[u8]) -> String {
        let from = route[0];
        if let Some(reason) = self.missing_piece(from) {
            return reason;
        }
        if self.capturers == 0 {
            return format!("the piece on {} cannot move there", square_name(from));
        }
        if self.capturers >> from & 1 == 0 {
            return NO_CAPTURE.to_owned();
        }

        // The fault lies in the first jump that no legal capture shares.
        for length in 1..route.len() {
            let (so_far, to) = (&route[..length], route[length]);
            let landings = self.landings_after(so_far);
            if landings == 0 {
                return format!("the capture ends on {}", square_name(so_far[length - 1]));
            }
            if landings >> to & 1 == 0 {
                let reason = self.why_no_jump(so_far, to, landings);
                return reason.unwrap_or_else(|| no_such_jump(route, length));
            }
        }
        "the capture must go on".to_owned()
    }

    /// Says so if the side to move has no piece on this square.
    fn missing_piece(&self, square: u8) -> Option<String> {
        let side = self.side_names()[self.board.side.index()];
        let is_missing = self.board.own() >> square & 1 == 0;
        is_missing.then(|| format!("{side} has no piece on {}", square_name(square)))
    }

    /// The squares on which a legal capture that begins with `so_far` can land next.
    fn landings_after(&self, so_far: &[u8]) -> u64 {
        let mut landings = 0;
        self.board.visit_routes(so_far[0], |_, route| {
            if let Some([next, ..]) = route.strip_prefix(so_far) {
                landings |= 1 << next;
            }
        });
        landings
    }

    /// The rule that forbids going on to `to` along a diagonal, instead of to one of `landings`.
    fn why_no_jump(&self, so_far: &[u8], to: u8, landings: u64) -> Option<String> {
        let (start, here, target) = (1 << so_far[0], 1 << so_far.last()?, 1 << to);
        let leads_to_target = |direction: &Direction| direction.slide(here, DARK) & target != 0;
        let direction = Direction::ALL.into_iter().find(leads_to_target)?;
        let empty = self.board.empty() | start;
        if so_far.len() == 1 && direction.slide(here, empty) & target != 0 {
            return Some(NO_CAPTURE.to_owned());
        }

        let ahead = direction.slide(here, DARK);
        let landings = landings & ahead;
        let jumped = direction.step(here | direction.slide(here, empty)) & !empty;
        if landings == 0 || direction.slide(jumped, empty) & target == 0 {
            return None;
        }
        let row = crowning_row(self.board.side);
        let is_crowned = so_far.iter().any(|square| row >> square & 1 == 1);
        if self.board.kings & start == 0 && !is_crowned {
            return Some("a man lands just behind the piece it takes".to_owned());
        }
        let names: Vec<String> = squares(landings).map(square_name).collect();
        Some(format!(
            "a king must land where its capture goes on, which is on {}",
            names.join(" or ")
        ))
    }
}

const NO_CAPTURE: &str = "a capture is compulsory, and this is not one";

/// For a route whose first `length` squares are legal, and whose next is not.
fn no_such_jump(route: &[u8], length: usize) -> String {
    let [from, to] = [route[length - 1], route[length]].map(square_name);
    // Two squares may be meant as the ends of a longer capture.
    if route.len() == 2 {
        format!("a capture is compulsory, and none from {from} ends on {to}")
    } else {
        format!("the piece cannot jump from {from} to {to}")
    }
}
