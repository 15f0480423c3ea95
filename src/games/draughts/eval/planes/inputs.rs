//! What the `planes` network reads of a position and of a move. All of it follows from the rules.

use super::super::{DARK_SQUARES, stage_of};
use crate::{
    core::{
        eval::tuples::Pieces,
        game::{Side, squares},
        inlined,
    },
    games::draughts::rules::{DARK, Direction, Move},
};

/// The number of planes. A *plane* is a set of squares, and has an input for each dark square.
pub(super) const PLANES: usize = 15;

/// A man's step is known by its target and direction, and a king's by its target alone.
pub(super) const STEP_KINDS: usize = 3 * DARK_SQUARES;

/// The number of [buckets](View::bucket) in the large network.
pub(super) const BUCKETS: usize = 8;

const WORDS: usize = PLANES.div_ceil(2);
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// The inputs that are set. Each word holds two planes, on its even bits and on its odd ones.
#[derive(Clone, Copy, Default)]
pub(super) struct InputSet([u64; WORDS]);

impl InputSet {
    /// Visits each input in which it differs from `before`: its number, and 1 if it has been set
    /// or -1 if it has been cleared. A sign can be multiplied by, where a `bool` would need a branch.
    #[inline(always)]
    pub(super) fn visit_changes(self, before: Self, mut visit: impl FnMut(usize, i16)) {
        for word in 0..WORDS {
            for bit in squares(self.0[word] ^ before.0[word]) {
                let plane = 2 * word + usize::from(bit % 2);
                let input = plane * DARK_SQUARES + usize::from(bit / 2);
                visit(input, 2 * (self.0[word] >> bit & 1) as i16 - 1);
            }
        }
    }
}

/// The board as the side to move sees it, with its own back row as row 1.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct View {
    /// Each side's men and kings together.
    own: u64,
    other: u64,
    /// The kings of both sides.
    kings: u64,
}

/// The targets of some men's steps, by whether a neighbour could then take the man.
struct Steps {
    safe: u64,
    exposed: u64,
}

impl View {
    #[inline(always)]
    pub(super) fn of(pieces: Pieces) -> Self {
        let own_kings = pieces.own.swap_bytes() & DARK;
        let other_kings = pieces.other.swap_bytes() & DARK;
        Self {
            own: (pieces.own & DARK) | own_kings,
            other: (pieces.other & DARK) | other_kings,
            kings: own_kings | other_kings,
        }
    }

    #[inline(always)]
    pub(super) fn stage(self) -> usize {
        stage_of(self.own | self.other)
    }

    /// Its bucket, in a network that has one or [`BUCKETS`]. Kings and a lead in men each change
    /// what a pattern is worth, and so does the stage of a level game.
    #[inline(always)]
    pub(super) fn bucket(self, buckets: usize) -> usize {
        if buckets == 1 {
            return 0;
        }
        let has_king = |pieces| self.kings & pieces != 0;
        let (own, other) = (self.own.count_ones(), self.other.count_ones());
        match (has_king(self.own), has_king(self.other)) {
            (true, false) => 0,
            (false, true) => 1,
            (true, true) => 2,
            _ if own > other => 3,
            _ if own < other => 4,
            _ if own <= 6 => 5,
            _ if own <= 8 => 6,
            _ => 7,
        }
    }

    #[inline(always)]
    pub(super) fn inputs(self) -> InputSet {
        let mut words = [0; WORDS];
        for (plane, squares) in self.planes().into_iter().enumerate() {
            // One of every two neighbouring bits is a dark square, which moves to the even one.
            let even_bits = (squares | squares >> 1) & EVEN_BITS;
            words[plane / 2] |= even_bits << (plane % 2);
        }
        InputSet(words)
    }

    #[inline(always)]
    pub(super) fn planes(self) -> [u64; PLANES] {
        let Self { own, other, kings } = self;
        let [up_left, up_right, down_left, down_right] = Direction::ALL;
        let own_left = self.steps(own, other, up_left, up_right);
        let own_right = self.steps(own, other, up_right, up_left);
        let other_left = self.steps(other, own, down_left, down_right);
        let other_right = self.steps(other, own, down_right, down_left);
        let attacked = own & (self.exposed(other, up_left) | self.exposed(other, up_right));
        [
            own & !kings,
            other & !kings,
            own & kings,
            other & kings,
            own_left.safe,
            own_right.safe,
            other_left.safe,
            other_right.safe,
            attacked,
            self.reach(own & kings),
            self.reach(other & kings),
            own_left.exposed,
            own_right.exposed,
            other_left.exposed,
            other_right.exposed,
        ]
    }

    #[inline(always)]
    fn empty(self) -> u64 {
        DARK & !(self.own | self.other)
    }

    /// The squares that a neighbour among `opponents` could jump, either way along a diagonal.
    #[inline(always)]
    fn exposed(self, opponents: u64, along: Direction) -> u64 {
        let back = along.reversed();
        let one_way = along.step(opponents) & back.step(self.empty());
        let other_way = back.step(opponents) & along.step(self.empty());
        one_way | other_way
    }

    /// Where the men among `pieces` can step in the direction `ahead`. `across` is the other diagonal.
    #[inline(always)]
    fn steps(self, pieces: u64, opponents: u64, ahead: Direction, across: Direction) -> Steps {
        let targets = ahead.step(pieces & !self.kings) & self.empty();
        // An opponent straight ahead can always land on the square that the man has left.
        let exposed = ahead.reversed().step(opponents) | self.exposed(opponents, across);
        Steps {
            safe: targets & !exposed,
            exposed: targets & exposed,
        }
    }

    /// The squares to which these kings can move.
    #[inline(always)]
    fn reach(self, kings: u64) -> u64 {
        let mut reach = 0;
        if kings != 0 {
            for direction in Direction::ALL {
                reach |= direction.slide(kings, self.empty());
            }
        }
        reach
    }

    /// The kind of a move that captures nothing.
    #[inline(always)]
    pub(super) fn step_kind(self, mover: Side, mv: Move) -> usize {
        let [from, to] = inlined::map(mv.ends(), |square| match mover {
            Side::First => square,
            Side::Second => 63 - square,
        });
        let group = if self.kings >> from & 1 == 1 {
            2
        } else {
            usize::from(to % 8 > from % 8)
        };
        group * DARK_SQUARES + usize::from(to / 2)
    }
}
