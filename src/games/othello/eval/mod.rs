//! Othello's hand-written evaluators, and the sets of squares that they and its networks look at.

#[cfg(test)]
mod tests;
mod tuples;

pub(crate) use HandWritten::{Classic, Heuristic};

use crate::{
    core::{
        eval::{Evaluator, Inputs, Score, kernel::count},
        game::{Game, Side, squares},
        simd,
    },
    games::othello::rules::{Othello, mobility},
};

/// a1, h1, a8 and h8.
const CORNERS: u64 = 0x8100_0000_0000_0081;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;
const EDGES: u64 = COLUMN_A | COLUMN_H | ROW_1 | ROW_8;
/// The corners' diagonal neighbours.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// The `board` network has an input for each square, from a1 to h8.
impl Inputs for Othello {
    const INPUTS: usize = 64;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for square in squares(self.discs(owner)) {
                set(square.into(), value);
            }
        }
    }
}

/// One of the four axes along which discs are flipped.
#[derive(Clone, Copy)]
struct FlipAxis {
    /// The distance in bits between neighbours.
    step: u32,
    /// The squares that have no neighbour towards higher bits.
    high_end: u64,
    /// The squares that have no neighbour towards lower bits.
    low_end: u64,
}

const HORIZONTAL: FlipAxis = FlipAxis::new(1, COLUMN_H);
const VERTICAL: FlipAxis = FlipAxis::new(8, ROW_8);
const DIAGONAL: FlipAxis = FlipAxis::new(9, COLUMN_H | ROW_8);
const ANTIDIAGONAL: FlipAxis = FlipAxis::new(7, COLUMN_A | ROW_8);
const AXES: [FlipAxis; 4] = [HORIZONTAL, VERTICAL, DIAGONAL, ANTIDIAGONAL];

impl FlipAxis {
    const fn new(step: u32, high_end: u64) -> Self {
        Self {
            step,
            high_end,
            // Half a turn of the board swaps the two ends.
            low_end: high_end.reverse_bits(),
        }
    }

    /// The squares next to one of `board`'s on this axis.
    #[inline(always)]
    fn beside(self, board: u64) -> u64 {
        ((board & !self.high_end) << self.step) | ((board & !self.low_end) >> self.step)
    }

    /// The squares where no disc can be flipped along this axis: those at the end of their line,
    /// and those whose line is full.
    #[inline(always)]
    fn safe_squares(self, empty: u64) -> u64 {
        // Seven steps spread an empty square over the whole of its line.
        let mut open = empty;
        for _ in 0..7 {
            open |= self.beside(open);
        }
        !open | self.high_end | self.low_end
    }
}

/// The squares that touch one of `board`'s.
#[inline(always)]
fn neighbours(board: u64) -> u64 {
    let sideways = HORIZONTAL.beside(board);
    sideways | (board | sideways) << 8 | (board | sideways) >> 8
}

/// Each side's stable discs: those that can never be flipped.
///
/// A disc is stable if, on each of the four axes, its square is safe or it has a stable neighbour
/// of its own colour. The set grows from nothing until a pass adds no disc. That finds most stable
/// discs, and never an unstable one.
#[inline(always)]
fn stable_discs(discs: [u64; 2]) -> [u64; 2] {
    let empty = !(discs[0] | discs[1]);
    let safe = AXES.map(|axis| axis.safe_squares(empty));
    discs.map(|own| {
        let mut stable = 0;
        loop {
            let mut grown = own;
            for (axis, safe) in AXES.iter().zip(safe) {
                grown &= safe | axis.beside(stable);
            }
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    })
}

/// The discs in an unbroken run along an edge from a corner: the stable discs that are quickest to
/// find.
///
/// The corners spread through `own` by 1, 2 and 4 squares, which covers an edge in three shifts (a
/// Kogge-Stone fill). A path holds the squares that end a run of `own` as long as the next shift.
#[inline(always)]
fn anchored_discs(own: u64) -> u64 {
    let mut anchored = 0;
    for axis in [HORIZONTAL, VERTICAL] {
        let mut up = own & CORNERS & axis.low_end;
        let mut down = own & CORNERS & axis.high_end;
        let mut up_path = own;
        let mut down_path = own;
        for shift in [axis.step, 2 * axis.step, 4 * axis.step] {
            up |= up_path & (up << shift);
            down |= down_path & (down >> shift);
            up_path &= up_path << shift;
            down_path &= down_path >> shift;
        }
        anchored |= up | down;
    }
    anchored
}

/// The weights from here to `C_SQUARE` are for each disc.
const CORNER: Score = 700;
const STABLE_DISC: Score = 100;
/// A disc next to an empty corner, diagonally or along the edge, tends to give that corner away.
const X_SQUARE: Score = -350;
const C_SQUARE: Score = -100;
/// The weight of a lead in legal moves.
const MOBILITY: Score = 1000;
/// The weight of a lead in empty squares beside opposing discs, where later moves come from.
const POTENTIAL_MOBILITY: Score = 600;
/// Discs count for nothing until this many squares are empty, and then for more with each move.
const ENDGAME_EMPTIES: Score = 12;
const DISC_PER_ENDGAME_MOVE: Score = 6;

/// The hand-written players. They are one type, so that one search is compiled for both.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HandWritten {
    /// `classic`: corners and stable discs, mobility and potential mobility.
    Classic,
    /// `heuristic`, the Othello League's standard opponent: a weight for each square.
    Heuristic,
}

impl Evaluator<Othello> for HandWritten {
    #[inline]
    fn score(&mut self, position: &Othello) -> Score {
        let side = position.side_to_move();
        let own = position.discs(side);
        let other = position.discs(!side);
        match self {
            Self::Classic => simd::dispatch(
                #[inline(always)]
                || evaluate(own, other, position.playable()),
            ),
            Self::Heuristic => total(own) - total(other),
        }
    }

    /// A stable disc to `classic`, and a corner to `heuristic`.
    fn unit(&self) -> f64 {
        100.0
    }
}

/// The score for `own`, who is to move and may play on `playable`.
#[inline(always)]
fn evaluate(own: u64, other: u64, playable: u64) -> Score {
    let empty = !(own | other);
    let lead = |squares: u64| count(own & squares) - count(other & squares);
    let risky = neighbours(CORNERS & empty);

    // Before a corner is taken there is seldom a stable disc to find.
    let [own_stable, other_stable] = if CORNERS & !empty == 0 {
        [0, 0]
    } else {
        stable_discs([own, other])
    };
    let stability = CORNER * lead(CORNERS) + STABLE_DISC * lead(own_stable | other_stable);
    let corner_risk = X_SQUARE * lead(risky & X_SQUARES) + C_SQUARE * lead(risky & !X_SQUARES);

    let moves = relative_lead(MOBILITY, playable, mobility(other, own));
    let potential_moves = relative_lead(
        POTENTIAL_MOBILITY,
        neighbours(other) & empty,
        neighbours(own) & empty,
    );

    let endgame_moves = (ENDGAME_EMPTIES - count(empty)).max(0);
    let discs = DISC_PER_ENDGAME_MOVE * endgame_moves * lead(u64::MAX);

    stability + corner_risk + moves + potential_moves + discs
}

/// `weight` × (own − other) / (own + other + 2), counting squares. A lead of one matters more when
/// both sides have few, and the 2 keeps the divisor above zero.
#[inline(always)]
fn relative_lead(weight: Score, own: u64, other: u64) -> Score {
    weight * (count(own) - count(other)) / (count(own) + count(other) + 2)
}

/// The weights of rows 1 to 4, in hundredths. Rows 5 to 8 mirror these.
const WEIGHTS: [[i16; 8]; 4] = [
    [100, -25, 10, 5, 5, 10, -25, 100],
    [-25, -25, 1, 1, 1, 1, -25, -25],
    [10, 1, 5, 2, 2, 5, 1, 10],
    [5, 1, 2, 1, 1, 2, 1, 5],
];

/// The total weight of each set of squares in each row, so that a row costs one lookup.
static ROW_TOTALS: [[i16; 256]; 4] = {
    let mut totals = [[0; 256]; 4];
    let mut index = 0;
    while index < 4 * 256 {
        let row = index / 256;
        let squares: usize = index % 256;
        if squares != 0 {
            // The set without its lowest square is a smaller number, so its total is known.
            let lowest = squares.trailing_zeros() as usize;
            let rest = squares & (squares - 1);
            totals[row][squares] = totals[row][rest] + WEIGHTS[row][lowest];
        }
        index += 1;
    }
    totals
};

/// The sum of the weights of the squares in `discs`.
#[inline(always)]
fn total(discs: u64) -> Score {
    let rows = discs.to_le_bytes();
    (0..8)
        .map(|row| Score::from(ROW_TOTALS[row.min(7 - row)][usize::from(rows[row])]))
        .sum()
}
