//! The moves of a new node in the search by threats, and a first guess at how hard each is to prove.
//!
//! Whether an attacking move is a threat is found out only when the search plays it. The constants
//! were fitted to the steps that public renju problems take.

use super::{
    Breadth, Cell, CellSet, LineSet, NO_HORIZON, Side, Solver,
    table::{NO_WIN, Node, WON},
    threats::{Choices, Edge, UNIT},
};

// The first proof numbers of a four, an open three, any other attack, and a reply.
const FOUR_PROOF: u32 = 440;
const THREE_PROOF: u32 = 300;
const QUIET_PROOF: u32 = 1850;
const REPLY_PROOF: u32 = 16;

// What each line through a cell adds to the merit of attacking there.
const FOUR_MERIT: u32 = 6;
const OPEN_THREE_MERIT: u32 = 21;
const CLOSED_THREE_MERIT: u32 = 12;
/// For each window, up to four, that gets a second stone.
const TWO_MERIT: u32 = 13;
/// For each window with two stones that the defender loses, or for all with three.
const BLOCK_MERIT: u32 = 5;

/// A move with this merit has the least weight, which grows with the square of any shortfall.
const FULL_MERIT: u32 = 66;
const LEAST_WEIGHT: u32 = 19;
const SQUARES_PER_WEIGHT: u32 = 27;

impl Solver<'_> {
    /// A new node, solved or with its moves. Unless it `is_wide`, unlikely attacks are left out.
    pub(super) fn expand(&mut self, side: Side, choices: Choices, is_wide: bool) -> Node {
        let first = self.edges.len() as u32;
        let mut node = match side == self.attacker {
            true => self.list_attacks(choices[0], is_wide),
            false => self.list_defences(),
        };
        node.edges = first..self.edges.len() as u32;
        node
    }

    fn list_attacks(&mut self, last: Option<Cell>, is_wide: bool) -> Node {
        let attacker = self.attacker;
        if let Some(plies) = self.win_by_fours(attacker, self.breadth, self.horizon) {
            return won(plies);
        }
        // A threat and its reply come before the three plies of the shortest win by fours.
        if self.position.stones + 5 > self.horizon {
            return no_win();
        }
        if let Some(block) = self.position.five_maker(!attacker) {
            self.add_edge(block, attacker, UNIT as u16, 2 * REPLY_PROOF);
            return no_win();
        }

        let cells = match is_wide {
            true => self.position.vacant().collect(),
            false => self.likely_attacks(),
        };
        for cell in cells.iter() {
            let (weight, proof) = self.prospects(cell, last);
            self.add_edge(cell, attacker, weight, proof);
            self.steps += 1;
        }
        Node {
            is_partial: !is_wide,
            ..no_win()
        }
    }

    /// The cells that make a four or a three, at once or together with a four.
    fn likely_attacks(&self) -> CellSet {
        let attacker = self.attacker;
        let exactly_five = self.position.rule.needs_exactly_five(attacker);
        let fours = self.four_makers(attacker);
        let mut cells = fours.clone();
        for line in LineSet::on_board(self.position.size()) {
            cells.insert_places(line, self.position.windows(line, attacker).three_makers());
        }
        for (line, place) in fours.iter().flat_map(Cell::crossings) {
            let after = self.position.line(line).with(place, attacker);
            let windows = after.windows(attacker, exactly_five).through(place);
            cells.insert_places(line, windows.three_makers());
        }
        cells
    }

    /// The weight and the first proof number of an attack on `cell`, after the one on `last`.
    fn prospects(&self, cell: Cell, last: Option<Cell>) -> (u16, u32) {
        let mut merit = 0;
        let (mut is_four, mut is_three) = (false, false);
        for (line, place) in cell.crossings() {
            let counts = |side| self.position.windows(line, side).through(place).counts();
            let [ones, twos, threes] = counts(self.attacker);
            is_four |= threes > 0;
            is_three |= twos > 1;
            merit += match (threes, twos) {
                (1.., _) => FOUR_MERIT,
                (0, 2..) => OPEN_THREE_MERIT,
                (0, 1) => CLOSED_THREE_MERIT,
                (0, 0) => ones.min(4) * TWO_MERIT,
            };
            merit += match counts(!self.attacker) {
                [_, twos, 0] => twos * BLOCK_MERIT,
                _ => BLOCK_MERIT,
            };
        }

        let mut weight =
            LEAST_WEIGHT + FULL_MERIT.saturating_sub(merit).pow(2) / SQUARES_PER_WEIGHT;
        // An attack usually builds on the one before.
        if last.is_some_and(|last| !share_a_window(last, cell)) {
            weight *= 2;
        }
        let proof = match (is_four, is_three) {
            (true, _) => FOUR_PROOF,
            (false, true) => THREE_PROOF,
            (false, false) => QUIET_PROOF,
        };
        (weight as u16, proof)
    }

    fn list_defences(&mut self) -> Node {
        let (attacker, defender) = (self.attacker, !self.attacker);
        if self.position.five_maker(defender).is_some() || self.any_move(defender).is_none() {
            return no_win();
        }
        if let Some(block) = self.position.five_maker(attacker) {
            self.add_edge(block, defender, 1, REPLY_PROOF);
            return won(2);
        }

        // The threat is what the attacker would do if the defender passed.
        let Some(plies) = self.win_by_fours(attacker, self.breadth, self.horizon - 1) else {
            return no_win();
        };
        let zone = self.defence_zone();
        if self
            .win_by_fours(defender, Breadth::QUICK, NO_HORIZON)
            .is_some()
        {
            return no_win();
        }

        // Most counter-fours only put the threat off, so they wait until the other defences lose.
        let fours = self.four_makers(defender);
        for cell in zone.iter() {
            self.add_edge(cell, defender, (!fours.contains(cell)).into(), REPLY_PROOF);
        }
        won(plies + 1)
    }

    fn add_edge(&mut self, cell: Cell, side: Side, weight: u16, proof: u32) {
        if self.position.allows(cell, side) {
            self.edges.push(Edge {
                cell,
                weight,
                proof,
                work: 0,
            });
        }
    }
}

fn share_a_window(a: Cell, b: Cell) -> bool {
    let across = a.column().abs_diff(b.column());
    let up = a.row().abs_diff(b.row());
    (across == 0 || up == 0 || across == up) && across.max(up) < 5
}

/// A node that is won in so many plies, unless one of its moves says otherwise.
fn won(plies: u16) -> Node {
    Node {
        proof: WON,
        plies,
        ..Node::default()
    }
}

/// A node with no win, unless one of its moves says otherwise.
fn no_win() -> Node {
    Node {
        proof: NO_WIN,
        ..Node::default()
    }
}
