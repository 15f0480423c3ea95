//! The `stones` and `window` networks compiled to tables, so that evaluation is only lookups.
//!
//! A *half* is the four cells on one side of a stone, along one line. It has up to four cells
//! before a wall, each in one of three states, so it can look 1 + 3 + 9 + 27 + 81 = 121 ways. For
//! every pair of halves, a table holds the summed output of the units that read this line.
//!
//! A half is numbered in bijective base three. Its nearest cell is the lowest digit, and a digit is
//! 1 for an empty cell, 2 for the waiting side's stone and 3 for the mover's. A wall ends the
//! number. A stone's entry then lies at
//!
//! ```text
//! (MOVER_ENTRIES if it is the mover's) + ROW × (the half behind) + (the half ahead)
//! ```
//!
//! This index is a sum with one term for each cell. So a new stone moves a neighbour's entry by a
//! fixed step, and the indices for a whole line can be added up as vectors.
//!
//! Entries are worths to the waiting side, which has just moved.

use super::weights::{LinesRead, StoneWeights, UnitGroup};
use crate::{
    core::{
        eval::{
            Score,
            kernel::{TO_EXPONENT, round, scale_to_fit, weighted_sigmoid},
        },
        inlined, simd,
    },
    games::gomoku::{
        eval::line_cache::{GAINS_LENGTH, GAINS_MARGIN, Gains, LineContext, LineScorer},
        rules::{Line, MAX_SIZE},
    },
};
use std::sync::{
    Arc,
    atomic::{Ordering, compiler_fence},
};

/// The number of ways that a half can look.
pub(super) const HALVES: usize = 121;
/// A row of the table is padded to a whole number of SIMD vectors.
const ROW: usize = 128;
/// The entries for the waiting side's stones come first, then those for the mover's.
const MOVER_ENTRIES: usize = ROW * ROW;
const ENTRIES: usize = 2 * MOVER_ENTRIES;
/// The code of a cell off the board, in a [`Line`].
const WALL: usize = 3;
/// What a waiting side's stone at each distance adds to a half's number.
const DIGITS: [usize; 4] = [1, 3, 9, 27];

/// How far past a stone's entry lies the one with another stone four cells behind it.
const MAX_STEP: usize = DIGITS[3] * ROW;

/// Outputs are scaled to this many bits: 400 stones × 8 units × 2¹⁷ stays below the score limit.
const OUTPUT_BITS: i32 = 17;

/// The number of places on a line whose indices are computed at once.
const PLACES: usize = 32;
/// This many places are looked up however short the line is, so that the loop has a fixed length.
const FIXED_PLACES: usize = 16;
/// The index of an entry for each place of a line.
type Indices = [u16; PLACES];

/// What a line's start, its end, and a stone of either side add to the index at each place. The
/// middle of each array stands for the place of that start, end or stone.
static FROM_START: [u16; 2 * PLACES] = from_wall(true);
static FROM_END: [u16; 2 * PLACES] = from_wall(false);
static FROM_STONE: [[u16; 2 * PLACES]; 2] = [from_stone(1), from_stone(2)];

/// The terms for the empty half that lies between each place and one end of the line.
const fn from_wall(is_start: bool) -> [u16; 2 * PLACES] {
    let mut added = [0; 2 * PLACES];
    // The number of a half with `cells` empty cells before the wall.
    let mut empty_half = 0;
    let mut cells = 0;
    while cells < PLACES {
        if is_start {
            added[PLACES + cells] = (empty_half * ROW) as u16;
        } else {
            added[PLACES - 1 - cells] = empty_half as u16;
        }
        if cells < DIGITS.len() {
            empty_half += DIGITS[cells];
        }
        cells += 1;
    }
    added
}

/// The terms for a stone with this cell code: its owner at its own place, and a digit at each of
/// the four places on either side.
const fn from_stone(code: usize) -> [u16; 2 * PLACES] {
    let mut added = [0; 2 * PLACES];
    added[PLACES] = ((code - 1) * MOVER_ENTRIES) as u16;

    let mut distance = 0;
    while distance < DIGITS.len() {
        added[PLACES + 1 + distance] = (code * DIGITS[distance] * ROW) as u16;
        added[PLACES - 1 - distance] = (code * DIGITS[distance]) as u16;
        distance += 1;
    }
    added
}

/// A half's number from its cells' codes, which are nearest first for the half ahead.
pub(super) static AHEAD: [u8; 256] = half_numbers(false);
pub(super) static BEHIND: [u8; 256] = half_numbers(true);

const fn half_numbers(nearest_last: bool) -> [u8; 256] {
    let mut numbers = [0; 256];
    let mut codes = 0;
    while codes < 256 {
        let mut distance = 0;
        while distance < 4 {
            let cell = if nearest_last { 3 - distance } else { distance };
            let code = (codes >> (2 * cell)) & 3;
            if code == WALL {
                break;
            }
            // Bijective base three: halves of every length get distinct, consecutive numbers.
            numbers[codes] += ((code + 1) * DIGITS[distance]) as u8;
            distance += 1;
        }
        codes += 1;
    }
    numbers
}

/// What each half adds to a sigmoid's exponent, given the input for each cell code.
fn half_sums(weights: [f32; 4], inputs: [f32; 4]) -> [f32; ROW] {
    inlined::from_fn(|mut number| {
        let mut sum = 0.0;
        for weight in weights {
            // Takes off the lowest digit. Once none is left, the other cells are walls.
            let code = if number == 0 { WALL } else { (number - 1) % 3 };
            number = number.saturating_sub(1) / 3;
            sum += weight * inputs[code] * TO_EXPONENT;
        }
        sum
    })
}

/// A unit as it reads the halves around the stones of one side.
pub(super) struct UnitTerms {
    pub behind: [f32; ROW],
    pub ahead: [f32; ROW],
    pub bias: f32,
    pub output: f32,
}

impl UnitTerms {
    /// For the waiting side's stones, and for the mover's. `unit` stands for an output of 1.
    pub(super) fn by_role(weights: &StoneWeights, group: &UnitGroup, unit: f32) -> [Self; 2] {
        let [waiting, mover] = weights.feeds;

        // The cell codes are: empty, the waiting side's stone, the mover's stone, wall.
        let waiting_inputs = [0.0, waiting.own, waiting.opposing, waiting.wall];
        let mover_inputs = [0.0, mover.opposing, mover.own, mover.wall];
        let roles = [
            (waiting, waiting_inputs, unit),
            (mover, mover_inputs, -unit),
        ];
        roles.map(|(feed, inputs, scale)| Self {
            behind: half_sums(group.behind, inputs),
            ahead: half_sums(group.ahead, inputs),
            bias: (group.bias + group.centre * feed.centre) * TO_EXPONENT,
            output: group.output * feed.factor * scale,
        })
    }
}

/// It has room past the end, so that looking from any entry needs no range check.
type StoneTable = [Score; ENTRIES + MAX_STEP];

#[derive(Clone, Debug)]
pub(crate) struct StoneTables {
    /// For the rows and columns, and for the diagonals. Without a pair of units, the two are one.
    tables: [Arc<StoneTable>; 2],
    /// The score that stands for an output of 1.
    unit: f32,
}

impl StoneTables {
    pub(super) const BYTES_OF_ONE: usize = ENTRIES * size_of::<Score>();

    pub(super) fn new(weights: &StoneWeights) -> Self {
        let (unit, [for_waiting, for_mover]) = scale(weights);
        let terms = |group| UnitTerms::by_role(weights, group, unit);

        let mut shared = Arc::new([0; ENTRIES + MAX_STEP]);
        let entries = Arc::make_mut(&mut shared);
        entries[..MOVER_ENTRIES].fill(for_waiting);
        entries[MOVER_ENTRIES..ENTRIES].fill(for_mover);
        for group in weights.groups.iter().filter(|group| !group.is_pair()) {
            add_units::<true>(&mut shared, terms(group));
        }

        // The two share their entries until a pair is added to one of them.
        let mut tables = [shared.clone(), shared];
        for pair in weights.groups.iter().filter(|group| group.is_pair()) {
            let is_diagonal = pair.reading == LinesRead::Diagonals;
            add_units::<false>(&mut tables[usize::from(is_diagonal)], terms(pair));
        }
        Self { tables, unit }
    }
}

/// The score that stands for an output of 1, and each side's entries before any unit is added.
pub(super) fn scale(weights: &StoneWeights) -> (f32, [Score; 2]) {
    let [waiting, mover] = weights.feeds;
    let [groups, pairs] = weights.sums(|group| group.output.abs());
    let largest = (groups + pairs) * waiting.factor.max(mover.factor);
    let unit = scale_to_fit(largest, OUTPUT_BITS);

    // A stone has an entry on each of its four lines.
    let share = |feed| round(weights.deduction(feed) * unit / 4.0);
    (unit, [-share(waiting), share(mover)])
}

/// Adds the unit that reads the line forwards and, with `BOTH_WAYS`, its mirror image.
fn add_units<const BOTH_WAYS: bool>(table: &mut Arc<StoneTable>, by_role: [UnitTerms; 2]) {
    for (entries, terms) in Arc::make_mut(table).chunks_mut(MOVER_ENTRIES).zip(by_role) {
        let UnitTerms {
            behind,
            ahead,
            bias,
            output,
        } = terms;
        simd::dispatch!({
            let (rows, _) = entries.as_chunks_mut::<ROW>();
            for (first, row) in rows.iter_mut().enumerate().take(HALVES) {
                for second in 0..ROW {
                    let forwards = bias + (behind[first] + ahead[second]);
                    let mut outputs = weighted_sigmoid(output, forwards);
                    if BOTH_WAYS {
                        let backwards = bias + (behind[second] + ahead[first]);
                        outputs += weighted_sigmoid(output, backwards);
                    }
                    row[second] += round(outputs);
                }
            }
        });
    }
}

/// The index of the entry for the stone at `place`.
#[inline(always)]
fn index_of_stone(line: Line, place: usize) -> usize {
    let (behind, ahead) = line.around(place);
    let around =
        usize::from(BEHIND[usize::from(behind)]) * ROW + usize::from(AHEAD[usize::from(ahead)]);
    around + line.second_at(place) * MOVER_ENTRIES
}

/// The index for every place: that of its stone, or if it is empty, that of a waiting side's stone
/// put there.
#[inline(always)]
fn indices_of_line(line: Line) -> Indices {
    let extent = line.extent();
    let mut indices = [0; PLACES];
    add_around(&mut indices, &FROM_START, extent.start);
    add_around(&mut indices, &FROM_END, extent.end);
    for place in line.occupied() {
        add_around(&mut indices, &FROM_STONE[line.second_at(place)], place);
    }
    indices
}

/// Adds an array of terms to the indices, with its middle at `place`.
#[inline(always)]
fn add_around(indices: &mut Indices, added: &[u16; 2 * PLACES], place: usize) {
    let added = &added[PLACES - place % PLACES..][..PLACES];
    for lane in 0..PLACES {
        indices[lane] = indices[lane].wrapping_add(added[lane]);
    }
}

impl LineScorer for StoneTables {
    #[inline(always)]
    fn worth(&self, line: Line, context: LineContext) -> Score {
        let entries = &*self.tables[usize::from(context.is_diagonal)];
        let mut worth = 0;
        for place in line.occupied() {
            worth += entries[index_of_stone(line, place) % ENTRIES];
        }
        worth
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, context: LineContext, gains: &mut Gains) -> Score {
        let indices = indices_of_line(line);
        let entries = &*self.tables[usize::from(context.is_diagonal)];

        // A new stone gains its own entry. The fence only steers the optimiser.
        compiler_fence(Ordering::SeqCst);
        for place in 0..FIXED_PLACES {
            gains[place + GAINS_MARGIN] = entries[usize::from(indices[place]) % ENTRIES];
        }
        for place in FIXED_PLACES..line.extent().end {
            gains[(place + GAINS_MARGIN) % GAINS_LENGTH] =
                entries[usize::from(indices[place % PLACES]) % ENTRIES];
        }

        // It also changes the entry of every stone within four places. The `min` changes no
        // place, but lets the compiler drop the range checks.
        let mut worth = 0;
        for place in line.occupied().map(|place| place.min(MAX_SIZE.into())) {
            let entries = &entries[usize::from(indices[place]) % ENTRIES..][..=MAX_STEP];
            let now = entries[0];
            let around = &mut gains[place + GAINS_MARGIN - 4..][..9];
            worth += now;
            for (distance, digit) in inlined::zip(1.., DIGITS) {
                around[4 - distance] += entries[digit * ROW] - now;
                around[4 + distance] += entries[digit] - now;
                // The fence keeps these updates scalar. A vector load would have to wait for the
                // earlier stores that it overlaps.
                compiler_fence(Ordering::SeqCst);
            }
        }
        worth
    }

    fn unit(&self) -> f64 {
        self.unit.into()
    }
}
