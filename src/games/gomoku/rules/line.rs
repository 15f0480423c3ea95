//! One line of the board in a word, and the shapes on it, found for all places at once.
//!
//! A *place* is a cell's index along the line. Each cell takes two bits, so a shift by `2 * n`
//! brings the cell `n` places on into line with this one. A *window* is five cells in a row.

use crate::core::{game::Side, inlined};

/// Wall cells before place 0, so that a window around any cell stays inside the word.
const MARGIN: usize = 5;
/// The low bit of every cell.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
// The low bits of a run of cells.
const FIVE_CELLS: u64 = 0x155;
const NINE_CELLS: u64 = 0x1_5555;
const ELEVEN_CELLS: u64 = 0x15_5555;

/// Two bits a cell: 0 empty, 1 the first side, 2 the second side, 3 wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line(u64);

/// A set of places on a line, in the low bit of each cell's pair. It iterates in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Places(u64);

/// The five-cell windows that one side can still fill, by how many of its stones they hold. Each is
/// marked at its first cell.
pub(super) struct Windows {
    empty: u64,
    with_one: u64,
    with_two: u64,
    with_three: u64,
    with_four: u64,
    with_five: u64,
}

/// The position of a place's low bit.
#[inline(always)]
const fn shift(place: usize) -> usize {
    2 * (place + MARGIN) % 64
}

/// Marks the `length` cells that start at each mark.
#[inline(always)]
fn spread(starts: u64, length: usize) -> u64 {
    (0..length).fold(0, |cells, step| cells | starts << (2 * step))
}

impl Line {
    pub(super) const WALLS: Self = Self(u64::MAX);

    /// The line with a stone on an empty place.
    #[inline(always)]
    pub(crate) fn with(self, place: usize, side: Side) -> Self {
        Self(self.0 | (side.index() as u64 + 1) << shift(place))
    }

    #[inline(always)]
    pub(crate) fn cleared(self, place: usize) -> Self {
        Self(self.0 & !(3 << shift(place)))
    }

    /// The line recoloured so that `side` is the first side.
    #[inline(always)]
    pub(crate) fn seen_by(self, side: Side) -> Self {
        match side {
            Side::First => self,
            Side::Second => Self((self.0 & LOW_BITS) << 1 | self.0 >> 1 & LOW_BITS),
        }
    }

    /// The codes of the cells from `back` cells before `place` onwards, lowest bits first.
    #[inline(always)]
    pub(crate) fn codes_from(self, place: usize, back: usize) -> usize {
        (self.0 >> (2 * (place + MARGIN - back) % 64)) as usize
    }

    /// The codes of the four cells before a place and of the four after it.
    #[inline(always)]
    pub(crate) fn around(self, place: usize) -> (u8, u8) {
        let codes = self.codes_from(place, 4);
        (codes as u8, (codes >> 10) as u8)
    }

    /// The codes of the cells from eight before `place` to eight after it, lowest bits first. The
    /// word is rotated, so the walls at its far end stand in for those that the margin lacks.
    #[inline(always)]
    pub(crate) fn eight_each_way(self, place: usize) -> u64 {
        self.0.rotate_right(shift(place) as u32).rotate_left(16)
    }

    /// 1 if the stone at `place` is the second side's, and otherwise 0.
    #[inline(always)]
    pub(crate) fn second_at(self, place: usize) -> usize {
        (self.0 >> shift(place) >> 1 & 1) as usize
    }

    #[inline(always)]
    pub(crate) fn stones(self, side: Side) -> Places {
        Places(self.0 >> side.index() & !(self.0 >> (!side).index()) & LOW_BITS)
    }

    #[inline(always)]
    pub(crate) fn occupied(self) -> Places {
        Places((self.0 ^ self.0 >> 1) & LOW_BITS)
    }

    #[inline(always)]
    pub(crate) fn empties(self) -> Places {
        Places(!(self.0 | self.0 >> 1) & LOW_BITS)
    }

    /// The empty places within four cells of a stone.
    #[inline(always)]
    pub(crate) fn empties_near_stones(self) -> Places {
        Places(spread(self.occupied().0 >> 8, 9) & self.empties().0)
    }

    /// The places that are on the board.
    #[inline(always)]
    pub(crate) fn extent(self) -> std::ops::Range<usize> {
        match !(self.0 & self.0 >> 1) & LOW_BITS {
            0 => 0..0,
            cells => {
                let start = cells.trailing_zeros() as usize / 2 - MARGIN;
                let end = 32 - MARGIN - cells.leading_zeros() as usize / 2;
                start..end
            }
        }
    }

    /// The windows that hold only empty cells and stones of `side`. With `exactly_five`, one beside
    /// a further such stone does not count, as filling it would make an overline.
    #[inline(always)]
    pub(super) fn windows(self, side: Side, exactly_five: bool) -> Windows {
        let own = self.stones(side).0;
        let empty = self.empties().0;
        let mut open = (0..5).fold(LOW_BITS, |open, step| open & (own | empty) >> (2 * step));
        if exactly_five {
            open &= !(own << 2 | own >> 10);
        }

        // Count the stones of every window at once. Two bits count only up to three, so the first
        // three cells and the last two are summed apart. A two-bit adder then gives the ones
        // (`odd`), twos and fours of the total.
        let front = own + (own >> 2) + (own >> 4);
        let back = (own >> 6) + (own >> 8);
        let odd = front ^ back;
        let carry = front & back;
        let twos = odd >> 1 ^ carry;
        let fours = carry >> 1 | odd >> 1 & carry;
        Windows {
            empty,
            with_one: open & odd & !twos & !fours,
            with_two: open & twos & !odd,
            with_three: open & odd & twos,
            with_four: open & fours & !odd,
            with_five: open & fours & odd,
        }
    }

    /// Whether `side` has six or more in a row through `place`.
    #[inline]
    pub(super) fn has_overline_through(self, place: usize, side: Side) -> bool {
        let own = self.stones(side).0;
        let starts = (0..6).fold(own, |run, step| run & own >> (2 * step));
        Places(spread(starts, 6)).contains(place)
    }

    /// The places at which `side` turns two stones into an open three: one that can become a four
    /// with room at both ends.
    #[inline(always)]
    pub(super) fn open_three_makers(self, side: Side) -> Places {
        let own = self.stones(side).0;
        let empty = self.empties().0;

        // A frame is six cells: two empty ends around four that are empty or our own.
        let frames = (1..5).fold(empty & empty >> 10, |open, step| {
            open & (own | empty) >> (2 * step)
        });

        // Exactly two of the inner four are stones: one in each half, or both in one half.
        let [a, b, c, d] = inlined::map([2, 4, 6, 8], |bits| own >> bits);
        let holds_two = (a ^ b) & (c ^ d) | (a & b ^ c & d) & !(a ^ b | c ^ d);
        Places(spread((frames & holds_two) << 2, 4) & empty)
    }
}

impl Windows {
    /// Only the windows that hold `place`.
    #[inline(always)]
    pub(super) fn through(self, place: usize) -> Self {
        let starts = FIVE_CELLS << (shift(place) - 8);
        Self {
            with_one: self.with_one & starts,
            with_two: self.with_two & starts,
            with_three: self.with_three & starts,
            with_four: self.with_four & starts,
            with_five: self.with_five & starts,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn has_five(&self) -> bool {
        self.with_five != 0
    }

    #[inline(always)]
    pub(super) fn has_four(&self) -> bool {
        self.with_four != 0
    }

    #[inline(always)]
    pub(super) fn has_three(&self) -> bool {
        self.with_three != 0
    }

    /// The places that are part of a five.
    pub(super) fn five(&self) -> Places {
        Places(spread(self.with_five, 5))
    }

    /// The places that complete a five.
    #[inline(always)]
    pub(super) fn five_makers(&self) -> Places {
        Places(spread(self.with_four, 5) & self.empty)
    }

    /// The places that leave a place which completes a five.
    #[inline(always)]
    pub(super) fn four_makers(&self) -> Places {
        Places(spread(self.with_three, 5) & self.empty)
    }

    /// The places that put a third stone into a window.
    #[inline(always)]
    pub(super) fn three_makers(&self) -> Places {
        Places(spread(self.with_two, 5) & self.empty)
    }

    /// How many windows hold one stone, two and three.
    #[inline(always)]
    pub(super) fn counts(&self) -> [u32; 3] {
        inlined::map(
            [self.with_one, self.with_two, self.with_three],
            u64::count_ones,
        )
    }

    /// The places that leave two places which each complete a five.
    #[inline(always)]
    pub(super) fn double_makers(&self) -> Places {
        // A window with three stones has two empty places, and a stone on either leaves the other
        // to complete five. So look for places with two partners, by distance and direction.
        let mut once = 0;
        let mut twice = 0;
        for distance in 1..5 {
            let pairs =
                spread(self.with_three, 5 - distance) & self.empty & self.empty >> (2 * distance);
            for ends in [pairs, pairs << (2 * distance)] {
                twice |= once & ends;
                once |= ends;
            }
        }
        Places(twice)
    }

    /// Whether there are four in a row that either end completes.
    pub(super) fn has_straight_four(&self) -> bool {
        self.with_four & self.with_four >> 2 & self.empty != 0
    }
}

impl Places {
    #[inline(always)]
    pub(crate) fn contains(self, place: usize) -> bool {
        self.0 >> shift(place) & 1 != 0
    }

    /// Those within five cells of `place`: in a window with it, or just beyond one.
    #[inline(always)]
    pub(super) fn near_or_beside(self, place: usize) -> Self {
        Self(self.0 & ELEVEN_CELLS << (shift(place) - 10))
    }

    /// Whether there are at least three places.
    #[inline(always)]
    pub(super) fn has_three(self) -> bool {
        let without_first = |places: u64| places & places.wrapping_sub(1);
        without_first(without_first(self.0)) != 0
    }

    /// Those within four cells of `place`.
    #[inline(always)]
    pub(crate) fn near(self, place: usize) -> Self {
        Self(self.0 & NINE_CELLS << (shift(place) - 8))
    }
}

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let rest = self.0 & self.0.checked_sub(1)?;
        let place = self.0.trailing_zeros() as usize / 2 - MARGIN;
        self.0 = rest;
        Some(place % 32)
    }
}
