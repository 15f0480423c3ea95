//! Wins by continuous fours, and the moves that might stop one.
//!
//! Each four leaves one reply, so this is a plain depth-first search that remembers its failures.

use super::{Breadth, Cell, CellSet, Side, Solver, renju};
use crate::core::random::mix;

/// A quick search remembers this many failures, which stay in the processor's cache.
pub(super) const QUICK_FAILURES: usize = 1 << 10;
/// The gain of a four that cannot be blocked.
const WINNING_GAIN: u32 = u32::MAX;

/// A move that makes a four.
#[derive(Clone, Copy)]
pub(super) struct Four {
    cell: Cell,
    /// A cell that then completes five.
    block: Cell,
    /// How many windows it leaves with three stones, in which a later four can be made.
    gain: u32,
}

/// What holds throughout one search by fours.
#[derive(Clone, Copy)]
struct Attack {
    side: Side,
    breadth: Breadth,
    /// The most stones that the board may hold once the five is made.
    horizon: u16,
    /// The step at which it gives up.
    last_step: u64,
}

impl Solver<'_> {
    /// The plies of a win by fours for `side`, were it to move, by the time that the board holds
    /// `horizon` stones. The line is left in `self.line`, up to the four that cannot be blocked.
    pub(super) fn win_by_fours(
        &mut self,
        side: Side,
        breadth: Breadth,
        horizon: u16,
    ) -> Option<u16> {
        self.line.clear();
        if let Some(five) = self.position.five_maker(side) {
            self.line.push(five);
            return (self.position.stones < horizon).then_some(1);
        }
        let attack = Attack {
            side,
            breadth,
            horizon,
            last_step: self.steps.saturating_add(breadth.most_steps),
        };
        let is_won = self.attack_by_fours(&attack, breadth.idle_fours);
        self.line.reverse();
        is_won.then_some(self.line.len() as u16 + 2)
    }

    /// Whether fours win from here, of which at most `idle` gain nothing. The line is written
    /// backwards.
    fn attack_by_fours(&mut self, attack: &Attack, idle: u8) -> bool {
        let threat_lines = &self.position.threat_lines;
        if threat_lines.with_three[attack.side.index()].is_empty()
            || self.position.stones + 3 > attack.horizon
        {
            return false;
        }

        // A failure holds only for a search with the same limits.
        let limits = u64::from(attack.horizon) << 16 | u64::from(idle) << 8;
        let key = self.position.key ^ mix(!(limits | attack.side.index() as u64));
        let slots = match attack.breadth.is_complete() {
            true => self.failures.len(),
            false => QUICK_FAILURES,
        };
        let slot = key as usize & (slots - 1);
        if self.failures[slot] == key {
            return false;
        }

        let first = self.fours.len();
        self.list_fours(attack.side);
        let mut is_won = false;
        for index in first..self.fours.len() {
            if is_won || self.steps >= attack.last_step || self.is_stopped() {
                break;
            }
            is_won = self.try_four(self.fours[index], attack, idle);
        }
        self.fours.truncate(first);

        if !is_won && self.steps < attack.last_step && !self.is_stopped() {
            self.failures[slot] = key;
        }
        is_won
    }

    fn try_four(&mut self, four: Four, attack: &Attack, idle: u8) -> bool {
        let (attacker, defender) = (attack.side, !attack.side);
        let is_idle = four.gain == 0 && !attack.breadth.is_complete();
        let idle_left = idle.checked_sub(is_idle.into());
        // A four that gains nothing may still win, if renju forbids the block.
        let is_hopeless = idle_left.is_none() && !self.position.rule.restricts(defender);
        if is_hopeless || !self.position.allows(four.cell, attacker) {
            return false;
        }

        let undo = self.put(four.cell, attacker);
        let is_won = if self.position.five_maker(defender).is_some() {
            false
        } else if four.gain == WINNING_GAIN || !self.position.allows(four.block, defender) {
            self.any_move(defender).is_some()
        } else if let Some(idle) = idle_left {
            let undo = self.put(four.block, defender);
            let is_won = self.attack_by_fours(attack, idle);
            self.position.take_back(four.block, defender, undo);
            self.line.extend(is_won.then_some(four.block));
            is_won
        } else {
            false
        };
        self.position.take_back(four.cell, attacker, undo);
        self.line.extend(is_won.then_some(four.cell));
        is_won
    }

    /// Appends the fours of `side` by falling gain. Against a four, only its block can be one.
    fn list_fours(&mut self, side: Side) {
        let first = self.fours.len();
        let forced = self.position.five_maker(!side);
        let mut seen = CellSet::EMPTY;
        for line in self.position.threat_lines.with_three[side.index()] {
            for place in self.position.windows(line, side).four_makers() {
                let cell = Cell::on_line(line, place);
                if forced.is_some_and(|block| block != cell) || !seen.insert(cell) {
                    continue;
                }
                let four = self.four_at(cell, side);
                let better = self.fours[first..].partition_point(|it| it.gain >= four.gain);
                self.fours.insert(first + better, four);
            }
        }
    }

    #[inline(always)]
    fn four_at(&self, cell: Cell, side: Side) -> Four {
        let exactly_five = self.position.rule.needs_exactly_five(side);
        let (mut block, mut five_makers, mut gain) = (cell, 0, 0);
        for (line, place) in cell.crossings() {
            let after = self.position.line(line).with(place, side);
            if !after.stones(side).near(place).has_three() {
                continue;
            }
            let mut windows = after.windows(side, exactly_five);
            for maker in windows.five_makers() {
                block = Cell::on_line(line, maker);
                five_makers += 1;
                windows = after.with(maker, !side).windows(side, exactly_five);
            }
            gain += windows.through(place).counts()[2];
        }
        let gain = if five_makers > 1 { WINNING_GAIN } else { gain };
        Four { cell, block, gain }
    }

    /// The cells on which a defender's stone might stop the attacker's fours in `self.line`. After
    /// a stone on any other cell, the same fours still win.
    ///
    /// A stone can stop them in three ways. It takes a cell of the line. It gives the defender a
    /// four, at once or together with the blocks. Or, in renju, it changes what Black may play.
    pub(super) fn defence_zone(&mut self) -> CellSet {
        let mut zone = CellSet::EMPTY;
        self.add_defences(0, &mut zone);
        zone
    }

    /// Adds the defences against the line from this ply on.
    fn add_defences(&mut self, ply: usize, zone: &mut CellSet) {
        let (attacker, defender) = (self.attacker, !self.attacker);
        let cell = self.line[ply];
        let side = [attacker, defender][ply % 2];
        zone.insert(cell);
        if self.position.rule.restricts(side)
            && side == attacker
            && renju::looks_like_double_three(&self.position.board, cell)
        {
            self.add_foul_changers(cell, defender, zone);
        }

        let undo = self.put(cell, side);
        // A four of the defender's matters only if the attacker's next stone does not block it.
        if side == attacker {
            self.add_four_makers(defender, zone);
        }
        if ply + 1 < self.line.len() {
            self.add_defences(ply + 1, zone);
        } else {
            self.add_last_defences(zone);
        }
        self.position.take_back(cell, side, undo);
    }

    /// Adds the defences against the four that ends the line.
    fn add_last_defences(&mut self, zone: &mut CellSet) {
        let (attacker, defender) = (self.attacker, !self.attacker);
        let mut five_makers = CellSet::EMPTY;
        for line in self.position.threat_lines.with_four[attacker.index()] {
            let places = self.position.windows(line, attacker).five_makers();
            five_makers.insert_places(line, places);
            zone.insert_places(line, places);
        }
        if !self.position.rule.restricts(defender) {
            return;
        }

        let mut five_makers = five_makers.iter();
        if let (Some(block), None) = (five_makers.next(), five_makers.next()) {
            self.add_foul_changers(block, defender, zone);
        }
        // Black draws by having no move at all. That is ruled out by two cells which one more stone
        // cannot make fouls, since a foul needs four black stones within reach.
        let is_safe = |cell: &Cell| {
            let near = |(line, place)| self.position.line(line).stones(defender).near(place);
            cell.crossings().into_iter().flat_map(near).count() < 3
        };
        if self.position.vacant().filter(is_safe).nth(1).is_none() {
            self.position.vacant().for_each(|it| _ = zone.insert(it));
        }
    }

    /// The cells on which `side` would make a four, fouls included.
    pub(super) fn four_makers(&self, side: Side) -> CellSet {
        let mut cells = CellSet::EMPTY;
        self.add_four_makers(side, &mut cells);
        cells
    }

    fn add_four_makers(&self, side: Side, cells: &mut CellSet) {
        for line in self.position.threat_lines.with_three[side.index()] {
            cells.insert_places(line, self.position.windows(line, side).four_makers());
        }
    }

    /// Adds the cells on which a stone of `side` changes whether Black may play on `target`. Whether
    /// a three is true can depend on stones far away, so every cell is tried.
    fn add_foul_changers(&mut self, target: Cell, side: Side, zone: &mut CellSet) {
        let mut board = self.position.board.clone();
        let is_foul = renju::foul(&board, target).is_some();
        for cell in self.position.vacant().filter(|&cell| cell != target) {
            board.put(cell, side);
            if renju::foul(&board, target).is_some() != is_foul {
                zone.insert(cell);
            }
            board.clear(cell);
        }
        self.steps += self.position.empty_count() as u64;
    }
}
