//! Finds captures, jump by jump.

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
        let mut walk = Walk {
            empty: self.empty() | 1 << from,
            prey: self.other(),
            crowning_row: if is_king { 0 } else { crowning_row(self.side) },
            route: [from; LONGEST_ROUTE],
            visit,
        };
        walk.jump_on(
            Move {
                from,
                to: from,
                crowns: false,
                captured: 0,
            },
            is_king,
            1,
        );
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
        // Walking again needs no list, and is rare: only a later, multiple capture can be a repeat.
        self.visit_routes(from, |mv, route| {
            count += usize::from(count == 0 || route.len() == 2 || self.is_first_route(mv, route));
        });
        count
    }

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

struct Walk<V> {
    /// Never gains the captured pieces, which stand in the way until the move is over.
    empty: u64,
    prey: u64,
    /// Empty for a piece that began as a king.
    crowning_row: u64,
    route: [u8; LONGEST_ROUTE],
    visit: V,
}

impl<V: FnMut(Move, &[u8])> Walk<V> {
    /// Visits every way to continue `so_far`, whose route has `length` squares; false if none.
    fn jump_on(&mut self, so_far: Move, flies: bool, length: usize) -> bool {
        let here = 1 << so_far.to;
        let mut has_jumped = false;
        for direction in Direction::ALL {
            let approach = if flies {
                here | direction.slide(here, self.empty)
            } else {
                here
            };
            let victim = direction.step(approach) & self.prey & !so_far.captured;
            let landings = if flies {
                direction.slide(victim, self.empty)
            } else {
                direction.step(victim) & self.empty
            };
            if landings != 0 {
                has_jumped = true;
                let crowns = so_far.crowns || landings & self.crowning_row != 0;
                let taken = Move {
                    crowns,
                    captured: so_far.captured | victim,
                    ..so_far
                };
                self.land(taken, landings, flies || crowns, length);
            }
        }
        has_jumped
    }

    /// A king may stop on any of its landings only if the capture goes on from none of them.
    fn land(&mut self, taken: Move, landings: u64, flies: bool, length: usize) {
        let mut goes_on = false;
        for to in squares(landings) {
            self.route[length] = to;
            goes_on |= self.jump_on(Move { to, ..taken }, flies, length + 1);
        }
        if !goes_on {
            for to in squares(landings) {
                self.route[length] = to;
                (self.visit)(Move { to, ..taken }, &self.route[..=length]);
            }
        }
    }
}
