//! The evaluators of Russian draughts: the inputs of its networks, and the hand-written `classic`,
//! which weighs material, kings, advancement, the back row and the centre.

pub(crate) mod planes;
#[cfg(test)]
mod tests;

use crate::{
    core::{
        eval::{
            Evaluator, Inputs, Score,
            kernel::count,
            tuples::{MOST_FEATURES, TupleBoard, large::Shape, line, rectangle},
        },
        game::{Game, Side, squares},
        inlined, simd,
    },
    games::draughts::rules::{DARK, Draughts, LONG_DIAGONAL},
};

const DARK_SQUARES: usize = 32;

/// The `board` network has an input for a man on each dark square, and then one for a king.
impl Inputs for Draughts {
    const INPUTS: usize = 2 * DARK_SQUARES;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for (pieces, first) in [(self.men(owner), 0), (self.kings(owner), DARK_SQUARES)] {
                for square in squares(facing(side, pieces)) {
                    // Every second square is dark, so halving numbers them from 0 to 31.
                    set(first + usize::from(square / 2), value);
                }
            }
        }
    }
}

/// A bitboard as `side` sees it, with its own back row as row 1.
#[inline(always)]
fn facing(side: Side, board: u64) -> u64 {
    if side == Side::First {
        board
    } else {
        board.reverse_bits()
    }
}

/// The men and kings of both sides.
#[inline(always)]
fn occupied(position: &Draughts) -> u64 {
    let mut occupied = 0;
    for side in Side::BOTH {
        occupied |= position.men(side) | position.kings(side);
    }
    occupied
}

/// How many pieces have been captured, if these squares hold the rest.
#[inline(always)]
fn stage_of(occupied: u64) -> usize {
    let pieces = occupied.count_ones().max(1);
    Draughts::STAGES.saturating_sub(pieces as usize)
}

const MAN: Score = 100;
const KING: Score = 250;
/// A first king is worth more than later ones: it can hold a draw, or stop men from crowning.
const FIRST_KING: Score = 50;
const KING_ON_LONG_DIAGONAL: Score = 20;
/// A man's bonus on each row, from its own back row.
const ADVANCEMENT: [Score; 7] = [0, 0, 1, 3, 6, 14, 28];
/// c1, e1 and g1, while the opponent has no king. The man on a1 guards nothing.
const BACK_ROW: u64 = 0x54;
const ON_BACK_ROW: Score = 10;
/// c3, e3, d4, f4, c5, e5, d6 and f6.
const CENTRE: u64 = 0x0000_2814_2814_0000;
const IN_CENTRE: Score = 6;
/// Columns a and h, where a man has only one step.
const SIDES: u64 = 0x8181_8181_8181_8181;
const ON_SIDE: Score = -4;
/// Columns a to d.
const LEFT_WING: u64 = 0x0f0f_0f0f_0f0f_0f0f;
/// For each man, beyond the first, by which one wing outnumbers the other.
const LOPSIDED: Score = -3;
/// For each step that a man has.
const STEP: Score = 2;
/// A lead in material grows by one part in this many for each piece that has left the board, so the
/// side that is ahead likes to trade.
const TRADING: Score = 48;
const STARTING_PIECES: Score = 24;

/// The player named `classic`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Classic;

impl Evaluator<Draughts> for Classic {
    fn score(&mut self, position: &Draughts) -> Score {
        simd::dispatch!({
            let side = position.side_to_move();
            let all = occupied(position);
            let lead = material(position, side) - material(position, !side);
            let trading_bonus = lead * (STARTING_PIECES - count(all)) / TRADING;
            let placement_lead = placement(position, side, all) - placement(position, !side, all);
            lead + trading_bonus + placement_lead
        })
    }

    fn unit(&self) -> f64 {
        MAN.into()
    }
}

/// The value of a side's pieces, wherever they stand.
#[inline(always)]
fn material(position: &Draughts, side: Side) -> Score {
    let kings = count(position.kings(side));
    MAN * count(position.men(side)) + KING * kings + FIRST_KING * kings.min(1)
}

/// The score for where a side's pieces stand. `all` holds the pieces of both sides.
#[inline(always)]
fn placement(position: &Draughts, side: Side, all: u64) -> Score {
    let men = facing(side, position.men(side));
    let empty = facing(side, DARK & !all);

    let mut advancement = 0;
    for (row, bonus) in ADVANCEMENT.into_iter().enumerate() {
        let squares = 0xff << (8 * row);
        advancement += bonus * count(men & squares);
    }
    let guards = count(men & BACK_ROW) * Score::from(position.kings(!side) == 0);
    let imbalance = (count(men & LEFT_WING) - count(men & !LEFT_WING)).abs();
    // Shifts of 7 and 9 bits are the two steps forwards.
    let steps = count((men << 7) & empty) + count((men << 9) & empty);
    let holds_long_diagonal = position.kings(side) & LONG_DIAGONAL != 0;

    advancement
        + ON_BACK_ROW * guards
        + IN_CENTRE * count(men & CENTRE)
        + ON_SIDE * count(men & SIDES)
        + LOPSIDED * (imbalance - 1).max(0)
        + STEP * steps
        + KING_ON_LONG_DIAGONAL * Score::from(holds_long_diagonal)
}

/// The `tuples` network sees men along rows, columns and diagonals. Kings fly, so where they stand
/// says little: its tuples leave them out, and its features count them. The large network sees
/// overlapping blocks of squares.
impl TupleBoard for Draughts {
    /// A stage is the number of pieces captured, from 0 to 23.
    const STAGES: usize = 24;
    const SQUARES: u64 = DARK;
    /// On the far row a man is crowned.
    const REACHABLE: u64 = u64::MAX >> 8;
    const HAS_KINGS: bool = true;
    const PIECES_CHANGE_SIDES: bool = false;
    const WINDOWS: usize = 32;
    const FEATURES: &[(&str, i32)] = &[
        ("a piece more than the opponent", 16),
        ("what a king adds to that", 16),
        ("having a king at all", 16),
        ("a king on the long diagonal", 8),
        ("having just moved", 2),
    ];

    /// The dark squares of each row and column, and the diagonals of at least two squares.
    fn lines() -> Vec<Vec<u8>> {
        let straight =
            (0..8).flat_map(|at| [line((at % 2, at), (2, 0)), line((at, at % 2), (0, 2))]);
        let rising = [(0, 0), (2, 0), (4, 0), (6, 0), (0, 2), (0, 4), (0, 6)]
            .map(|start| line(start, (1, 1)));
        let falling =
            [(2, 0), (4, 0), (6, 0), (7, 1), (7, 3), (7, 5)].map(|start| line(start, (-1, 1)));
        straight.chain(rising).chain(falling).collect()
    }

    /// Large blocks see how the men stand together. Kings are too rare to fill tables of that size,
    /// so only the small blocks see them.
    fn shapes() -> Vec<Shape> {
        blocks(4, false).chain(blocks(2, true)).collect()
    }

    /// There is only the identity, because a mirror would move the pieces onto the light squares.
    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        std::iter::once(board)
    }

    #[inline(always)]
    fn from_other_side(board: u64) -> u64 {
        board.reverse_bits()
    }

    #[inline(always)]
    fn pieces(&self, side: Side) -> u64 {
        self.men(side)
    }

    #[inline(always)]
    fn kings(&self, side: Side) -> u64 {
        Draughts::kings(self, side)
    }

    #[inline(always)]
    fn stage(&self) -> usize {
        stage_of(occupied(self))
    }

    /// The factors let these few genes grow as fast as the many that the tuples add up.
    #[inline(always)]
    fn features(&self) -> [i32; MOST_FEATURES] {
        let other = self.side_to_move();
        let own_kings = self.kings(!other);
        let other_kings = self.kings(other);
        let king_presence = |squares: u64| {
            i32::from(own_kings & squares != 0) - i32::from(other_kings & squares != 0)
        };
        let men = count(self.men(!other)) - count(self.men(other));
        let kings = count(own_kings) - count(other_kings);

        let used = [
            // The lead in pieces, and what a king adds to it.
            16 * (men + kings),
            16 * kings,
            // Having a king at all, and having one on the long diagonal.
            16 * king_presence(u64::MAX),
            8 * king_presence(LONG_DIAGONAL),
            // A constant, whose weight is the value of having just moved.
            2,
        ];
        let mut features = [0; MOST_FEATURES];
        inlined::copy(&mut features, &used);
        features
    }
}

/// The dark squares of every square block of this width that lies an even number of steps from a1.
fn blocks(width: u8, sees_kings: bool) -> impl Iterator<Item = Shape> {
    let offsets = move || (0..=8 - width).step_by(2);
    let corners = offsets().flat_map(move |row| offsets().map(move |column| (column, row)));
    corners.map(move |corner| {
        let mut squares = rectangle(corner, width, width);
        squares.retain(|&square| DARK >> square & 1 == 1);
        Shape {
            squares,
            sees_kings,
        }
    })
}
