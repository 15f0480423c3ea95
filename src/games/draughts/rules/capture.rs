//! Finds captures by a depth-first search, one jump at a time.
//!
//! A capture must go on while it can. Captured pieces stay on the board until the move is over, so
//! they block the way and cannot be jumped twice. A man that reaches the far row is crowned at
//! once, and goes on as a king.

use super::geometry::{Direction, crowning_row};
use super::{Move, board::Board};
use crate::core::game::bits::squares;

/// The start, and a landing for each of the 18 squares off the edge on which a piece can be taken.
const LONGEST_ROUTE: usize = 19;

impl Board {
    /// Visits every complete capture by the piece on `from`, with its route: the start and each
    /// landing square. A move is visited once for each of its routes.
    pub(super) fn visit_routes(&self, from: u8, visit: impl FnMut(Move, &[u8])) {
        let is_king = self.kings >> from & 1 == 1;
        let mut search = CaptureSearch {
            empty: self.empty() | 1 << from,
            opponents: self.other(),
            crowning_row: if is_king { 0 } else { crowning_row(self.side) },
            route: [from; LONGEST_ROUTE],
            visit,
        };
        let start = Move {
            from,
            to: from,
            crowns: false,
            captured: 0,
        };
        search.continue_capture(start, is_king, 1);
    }

    /// Appends the distinct captures by the piece on `from`.
    pub(super) fn captures(&self, from: u8, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.visit_routes(from, |mv, _| {
            if !moves[first..].contains(&mv) {
                moves.push(mv);
            }
        });
    }

    /// The number of distinct captures by the piece on `from`.
    pub(super) fn capture_count(&self, from: u8) -> usize {
        let mut count = 0;
        self.visit_routes(from, |mv, route| {
            // A move counts on its first route only. Searching again for that route needs no list,
            // and is rare: neither the first capture found nor a single jump can be a repeat.
            let is_new = count == 0 || route.len() == 2 || self.is_first_route(mv, route);
            count += usize::from(is_new);
        });
        count
    }

    /// Whether `route` is the first by which the search finds `mv`.
    fn is_first_route(&self, mv: Move, route: &[u8]) -> bool {
        let mut is_first = None;
        self.visit_routes(mv.from, |found, found_route| {
            if found == mv {
                is_first.get_or_insert(found_route == route);
            }
        });
        is_first == Some(true)
    }
}

/// The state of the search for one piece's captures.
struct CaptureSearch<V> {
    /// The squares that the piece may cross or land on: its own start, but never a captured
    /// piece's.
    empty: u64,
    opponents: u64,
    /// Where the piece is crowned; nowhere if it began as a king.
    crowning_row: u64,
    /// The start and the landing squares so far.
    route: [u8; LONGEST_ROUTE],
    /// Called with each complete capture and its route.
    visit: V,
}

impl<V: FnMut(Move, &[u8])> CaptureSearch<V> {
    /// Visits every way to continue `so_far`, whose route has `length` squares. Returns whether
    /// there was any.
    fn continue_capture(&mut self, so_far: Move, is_king: bool, length: usize) -> bool {
        let here = 1 << so_far.to;
        let mut has_jumped = false;
        for direction in Direction::ALL {
            // A king may cross empty squares both before and after the piece that it jumps.
            let approach = if is_king {
                here | direction.slide(here, self.empty)
            } else {
                here
            };
            let jumped = direction.step(approach) & self.opponents & !so_far.captured;
            let landings = if is_king {
                direction.slide(jumped, self.empty)
            } else {
                direction.step(jumped) & self.empty
            };
            if landings != 0 {
                has_jumped = true;
                let crowns = so_far.crowns || landings & self.crowning_row != 0;
                let taken = Move {
                    crowns,
                    captured: so_far.captured | jumped,
                    ..so_far
                };
                self.land(taken, landings, is_king || crowns, length);
            }
        }
        has_jumped
    }

    /// Tries each landing square of one jump. A king must choose one from which the capture goes
    /// on, if there is any; otherwise each of them ends a move.
    fn land(&mut self, taken: Move, landings: u64, is_king: bool, length: usize) {
        let mut goes_on = false;
        for to in squares(landings) {
            self.route[length] = to;
            goes_on |= self.continue_capture(Move { to, ..taken }, is_king, length + 1);
        }
        if !goes_on {
            for to in squares(landings) {
                self.route[length] = to;
                (self.visit)(Move { to, ..taken }, &self.route[..=length]);
            }
        }
    }
}
