//! What follows from the rules of five in a row: wins in one or three plies, threats and defences.

use super::{Cell, Gomoku, LINES, renju};
use crate::core::game::{Force, Game, Side, Tactics};
use std::ops::ControlFlow;

/// A small set of cells.
#[derive(Default)]
struct CellSet([u32; 32]);

impl CellSet {
    /// Adds a cell and says whether it is new.
    #[inline(always)]
    fn insert(&mut self, cell: Cell) -> bool {
        let before = self.0[cell.row()];
        self.0[cell.row()] |= 1 << cell.column();
        self.0[cell.row()] != before
    }
}

impl Gomoku {
    /// Complete a five; else block the opponent's; else leave two cells that each complete one.
    #[inline(always)]
    pub(super) fn find_tactics(&self) -> Tactics<Cell> {
        let side = self.side_to_move();
        if let Some(cell) = self.five_maker(side) {
            return Tactics::Win(cell, 1);
        }
        let block = self.five_maker(!side);
        if block.is_some() || self.empty_count() == 1 {
            // When renju forbids the block, all moves lose alike.
            let only = block
                .filter(|&cell| self.allows(cell, side))
                .or_else(|| self.playable().next());
            return only.map_or(Tactics::Open, Tactics::Forced);
        }
        match self.visit_double_makers(side, ControlFlow::Break) {
            ControlFlow::Break(cell) => Tactics::Win(cell, 3),
            ControlFlow::Continue(()) => Tactics::Open,
        }
    }

    #[inline(always)]
    fn five_maker(&self, side: Side) -> Option<Cell> {
        let line = self.hot.with_four[side.index()].clone().next()?;
        self.windows(line, side)
            .five_makers()
            .next()
            .map(|place| Cell::on_line(line, place))
    }

    /// Visits the cells on which `side` may leave two cells that each complete a five.
    #[inline(always)]
    fn visit_double_makers<T>(
        &self,
        side: Side,
        mut visit: impl FnMut(Cell) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let lines = self.hot.with_three[side.index()];
        if lines.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut four_makers = CellSet::default();
        for line in lines {
            let windows = self.windows(line, side);
            let doubles = windows.double_makers();
            for place in windows.four_makers() {
                let cell = Cell::on_line(line, place);
                if (!four_makers.insert(cell) || doubles.contains(place)) && self.allows(cell, side)
                {
                    visit(cell)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub(super) fn find_threats(&self, force: Force, moves: &mut Vec<Cell>) {
        let side = self.side_to_move();
        let mut seen = CellSet::default();
        let mut add = |line, place| {
            let cell = Cell::on_line(line, place);
            if seen.insert(cell) && self.allows(cell, side) {
                moves.push(cell);
            }
        };
        for line in self.hot.with_three[side.index()] {
            self.windows(line, side)
                .four_makers()
                .for_each(|place| add(line, place));
        }
        if force == Force::Threatening {
            for line in 0..LINES {
                self.line(line)
                    .open_three_makers(side)
                    .for_each(|place| add(line, place));
            }
        }
    }

    /// A move that would leave two fives to make is stopped only on its own cell, on one of those
    /// two, or by a four that forces a reply.
    pub(super) fn find_defences(&self, moves: &mut Vec<Cell>) -> bool {
        let (defender, attacker, first) = (self.side_to_move(), !self.side_to_move(), moves.len());
        let mut is_threatened = false;
        let _ = self.visit_double_makers::<()>(attacker, |cell| {
            // A white stone elsewhere could turn a false three here into a true one.
            if !(self.rule().restricts(attacker)
                && renju::looks_like_double_three(&self.board, cell))
            {
                let (stops, count) = self.stops(cell, attacker);
                if is_threatened {
                    moves
                        .extract_if(first.., |cell| !stops[..count].contains(cell))
                        .for_each(drop);
                } else {
                    moves.extend(
                        stops[..count]
                            .iter()
                            .filter(|&&stop| self.allows(stop, defender)),
                    );
                }
                is_threatened = true;
            }
            ControlFlow::Continue(())
        });
        if is_threatened {
            let blocks = first..moves.len();
            self.find_threats(Force::Forcing, moves);
            for block in blocks.clone() {
                let block = moves[block];
                moves
                    .extract_if(blocks.end.., |&mut four| four == block)
                    .for_each(drop);
            }
        }
        is_threatened
    }

    /// The cells on which one stone spoils the attacker's double four at `cell`, and their number.
    fn stops(&self, cell: Cell, attacker: Side) -> ([Cell; 3], usize) {
        let (mut stops, mut count) = ([cell; 3], 1);
        for (line, place) in cell.crossings() {
            let after = self.line(line).with(place, attacker);
            for maker in after
                .windows(attacker, self.rule().needs_exactly_five(attacker))
                .five_makers()
            {
                if count == stops.len() {
                    return (stops, 1);
                }
                stops[count] = Cell::on_line(line, maker);
                count += 1;
            }
        }
        (stops, count)
    }
}
