//! Gomoku's moves, and what follows from five in a row: wins in one or three plies, threats and
//! defences.
//!
//! A *five maker* is a cell that completes five. A *four maker* leaves a five maker, and so forces
//! a block. A *double maker* leaves two, which wins because only one can be blocked.

use super::{Cell, Gomoku, LINES, LineSet, Undo, board::CellSet, renju};
use crate::{
    Error, Result,
    core::{
        game::{Effort, Force, Game, Notation, Outcome, Side, Solution, Tactics},
        simd,
    },
};
use std::ops::ControlFlow;

/// Random openings stay this close to the centre: a square of 7×7.
const OPENING_REACH: usize = 3;

/// Three stones in a window. A closed three can become a four, and an open one a double four.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Three {
    None,
    Closed,
    Open,
}

impl Game for Gomoku {
    type Move = Cell;
    type Undo = Undo;

    const TACTICS_FORESEE_THE_END: bool = true;
    const HAS_MANY_MOVES: bool = true;

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.side_to_move
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn legal_moves(&self, moves: &mut Vec<Cell>) {
        if self.outcome.is_some() {
            return;
        }
        for row in 0..self.size() {
            for column in self.line(row).empties() {
                let cell = Cell::at(column, row);
                if self.allows(cell, self.side_to_move) {
                    moves.push(cell);
                }
            }
        }
    }

    fn variant(&self) -> u64 {
        (self.size() as u64) << 8 | self.rule as u64
    }

    fn play_unchecked(&mut self, cell: Cell) -> Undo {
        let undo = Undo(self.threat_lines);
        let side = self.side_to_move;
        self.side_to_move = !side;
        self.outcome = if self.put(cell, side) {
            Some(Outcome::Win(side))
        } else {
            self.is_stuck().then_some(Outcome::Draw)
        };
        undo
    }

    #[inline]
    fn undo(&mut self, cell: Cell, undo: Undo) {
        self.side_to_move = !self.side_to_move;
        self.take_back(cell, self.side_to_move, undo);
        self.outcome = None;
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key ^ self.side_to_move.index() as u64
    }

    fn symmetric_key(&self) -> u64 {
        // Renju treats the colours differently.
        self.diagram().symmetric_key(Side::First) ^ self.side_to_move.index() as u64
    }

    fn check(&self, cell: Cell) -> Result<()> {
        if self.outcome.is_some() {
            let problem = format!("{cell} follows the end of the game");
            return Err(Error::notation(problem));
        }
        self.check_vacant(cell)?;

        if let Some(foul) = self.foul(cell) {
            let problem = format!("{cell} makes {foul}, which renju forbids Black");
            return Err(Error::notation(problem).fix("choose another cell"));
        }
        Ok(())
    }

    fn candidates(&self, moves: &mut Vec<Cell>) {
        if self.outcome.is_some() {
            return;
        }
        let first = moves.len();
        simd::dispatch!(self.list_nearby(moves));
        if self.rule.restricts(self.side_to_move) {
            retain_from(moves, first, |cell| self.allows(cell, self.side_to_move));
        }

        // The first stone goes in the centre. Where no nearby cell is allowed, any cell will do.
        if self.stones == 0 {
            moves.push(Cell::at(self.size() / 2, self.size() / 2));
        } else if moves.len() == first {
            self.legal_moves(moves);
        }
    }

    #[inline]
    fn is_candidate(&self, cell: Cell) -> bool {
        cell.row() < self.size()
            && self.nearby(cell.row()) >> cell.column() & 1 != 0
            && self.allows(cell, self.side_to_move)
    }

    fn opening_moves(&self, moves: &mut Vec<Cell>) {
        let first = moves.len();
        let centre = self.size() / 2;
        let central =
            centre.saturating_sub(OPENING_REACH)..(centre + OPENING_REACH + 1).min(self.size());
        for row in central.clone() {
            for column in central.clone() {
                let cell = Cell::at(column, row);
                if self.is_vacant(cell) && self.allows(cell, self.side_to_move) {
                    moves.push(cell);
                }
            }
        }
        if moves.len() == first {
            self.legal_moves(moves);
        }
    }

    #[inline(always)]
    fn move_slot(cell: Cell) -> usize {
        cell.slot()
    }

    /// Complete a five; else block the opponent's; else leave two cells that each complete one.
    fn tactics(&self) -> Tactics<Cell> {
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

    /// Appends the moves that make a four and then, if `force` allows, those that make an open
    /// three.
    fn threats(&self, force: Force, moves: &mut Vec<Cell>) {
        let side = self.side_to_move();
        let mut seen = CellSet::EMPTY;
        let mut add = |line, place| {
            let cell = Cell::on_line(line, place);
            if seen.insert(cell) && self.allows(cell, side) {
                moves.push(cell);
            }
        };
        for line in self.threat_lines.with_three[side.index()] {
            for place in self.windows(line, side).four_makers() {
                add(line, place);
            }
        }
        if force == Force::Threatening {
            for line in 0..LINES {
                for place in self.line(line).open_three_makers(side) {
                    add(line, place);
                }
            }
        }
    }

    /// Appends the fours that also make a three on another line, on the lines through `last` if
    /// there is one. A four-three comes first: it wins, unless the block makes a four.
    #[inline]
    fn combinations(&self, last: Option<Cell>, moves: &mut Vec<Cell>) {
        let side = self.side_to_move();
        let mut lines = self.threat_lines.with_three[side.index()];
        if let Some(last) = last {
            lines = lines.without(lines.without(LineSet::through(last)));
        }

        let first = moves.len();
        for line in lines {
            for place in self.windows(line, side).four_makers() {
                let cell = Cell::on_line(line, place);
                let three = self.three_beside_four(cell, line);
                if three == Three::None || !self.allows(cell, side) {
                    continue;
                }
                moves.push(cell);
                if three == Three::Open {
                    moves[first..].rotate_right(1);
                }
            }
        }
    }

    /// Says whether the opponent has a double maker, and if so appends the defences. A double maker
    /// is stopped only on its own cell or on one of its two five makers, and a block must stop them
    /// all. The only other defence is a four, which forces a reply.
    fn defences(&self, moves: &mut Vec<Cell>) -> bool {
        let defender = self.side_to_move();
        let attacker = !self.side_to_move();
        let first = moves.len();
        let mut is_threatened = false;
        let _ = self.visit_double_makers::<()>(attacker, |cell| {
            // A white stone elsewhere could turn a false three here into a true one, and so forbid
            // the move. Such a threat has defences that are not listed, so it is not counted.
            if self.rule().restricts(attacker) && renju::looks_like_double_three(&self.board, cell)
            {
                return ControlFlow::Continue(());
            }

            let (stops, count) = self.stops(cell, attacker);
            let stops = &stops[..count];
            if is_threatened {
                retain_from(moves, first, |block| stops.contains(&block));
            } else {
                for &stop in stops {
                    if self.allows(stop, defender) {
                        moves.push(stop);
                    }
                }
            }
            is_threatened = true;
            ControlFlow::Continue(())
        });

        if is_threatened {
            // Add the defender's fours, leaving out those already listed as blocks.
            let blocks_end = moves.len();
            self.threats(Force::Forcing, moves);
            for index in first..blocks_end {
                let block = moves[index];
                retain_from(moves, blocks_end, |four| four != block);
            }
        }
        is_threatened
    }

    fn solution(&self, effort: &Effort) -> Option<Solution<Cell>> {
        self.win_by_threats(effort)
    }
}

impl Gomoku {
    #[inline(always)]
    pub(super) fn five_maker(&self, side: Side) -> Option<Cell> {
        let line = self.threat_lines.with_four[side.index()].clone().next()?;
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
        let lines = self.threat_lines.with_three[side.index()];
        if lines.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut four_makers = CellSet::EMPTY;
        for line in lines {
            let windows = self.windows(line, side);
            let doubles = windows.double_makers();
            for place in windows.four_makers() {
                let cell = Cell::on_line(line, place);

                // A cell makes two fours on two different lines, or on this line alone.
                let is_double = !four_makers.insert(cell) || doubles.contains(place);
                if is_double && self.allows(cell, side) {
                    visit(cell)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The best three that a stone on `cell` makes on a line other than that of its four.
    #[inline(always)]
    fn three_beside_four(&self, cell: Cell, line_of_four: usize) -> Three {
        let side = self.side_to_move();
        let mut best = Three::None;
        for (line, place) in cell.crossings() {
            let after = self.line(line).with(place, side);
            if line == line_of_four || !after.stones(side).near(place).has_three() {
                continue;
            }
            let windows = after.windows(side, self.rule().needs_exactly_five(side));
            let windows = windows.through(place);
            if windows.double_makers().next().is_some() {
                return Three::Open;
            }
            if windows.has_three() {
                best = Three::Closed;
            }
        }
        best
    }

    /// The cells on which one stone spoils the attacker's double four at `cell`, and their number.
    fn stops(&self, cell: Cell, attacker: Side) -> ([Cell; 3], usize) {
        let (mut stops, mut count) = ([cell; 3], 1);
        for (line, place) in cell.crossings() {
            let after = self.line(line).with(place, attacker);
            let windows = after.windows(attacker, self.rule().needs_exactly_five(attacker));
            for maker in windows.five_makers() {
                // With three five makers, blocking one still leaves two.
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

/// Like `Vec::retain`, for the moves from `first` on.
#[inline(always)]
fn retain_from(moves: &mut Vec<Cell>, first: usize, keep: impl Fn(Cell) -> bool) {
    let mut end = first;
    for index in first..moves.len() {
        let cell = moves[index];
        moves[end] = cell;
        end += usize::from(keep(cell));
    }
    moves.truncate(end);
}
