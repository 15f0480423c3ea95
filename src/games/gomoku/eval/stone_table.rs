//! The stone network's line units compiled to one table, so that evaluation is lookups.
//!
//! The four cells on one side of a stone can look 121 ways: up to four cells before a wall, each in
//! one of three states. The table holds the two units' output for all 121 × 121 pairs of halves.

use super::{
    lines::{GAINS_MARGIN, Gains, LineScorer},
    stone_network::{Feed, StoneWeights},
};
use crate::{
    core::{
        eval::{
            Score,
            kernel::{TO_EXPONENT, round, scale_to_fit, weighted_sigmoid},
        },
        simd,
    },
    games::gomoku::rules::{Line, MAX_SIZE},
};
use std::sync::{
    Arc,
    atomic::{Ordering, compiler_fence},
};

const HALVES: usize = 121;
/// A row of the table is padded to a whole number of SIMD vectors.
const ROW: usize = 128;
/// The entries for the waiting side's stones come first, then those for the mover's.
const MOVER_ENTRIES: usize = ROW * ROW;
const ENTRIES: usize = 2 * MOVER_ENTRIES;
const WALL: usize = 3;
/// What a waiting side's stone at each distance adds to a half's number.
const DIGITS: [usize; 4] = [1, 3, 9, 27];

/// How far past a stone's entry lies the one with another stone four cells behind it.
const REACH: usize = DIGITS[3] * ROW;

/// The places of a line whose entries are numbered at once, a vector at a time.
const PLACES: usize = 32;
const VECTOR: usize = 16;
type Numbers = [u16; PLACES];

/// What a line's first place, its end, and a stone of either side add to the number of each place's
/// entry. The middle of each array is the place of that wall or stone.
static FROM_START: [u16; 2 * PLACES] = from_wall(true);
static FROM_END: [u16; 2 * PLACES] = from_wall(false);
static FROM_STONE: [[u16; 2 * PLACES]; 2] = [from_stone(1), from_stone(2)];

const fn from_wall(is_start: bool) -> [u16; 2 * PLACES] {
    let (mut added, mut cells, mut empty_half) = ([0; 2 * PLACES], 0, 0);
    while cells < PLACES {
        if is_start {
            added[PLACES + cells] = (empty_half * ROW) as u16;
        } else {
            added[PLACES - 1 - cells] = empty_half as u16;
        }
        empty_half += if cells < 4 { DIGITS[cells] } else { 0 };
        cells += 1;
    }
    added
}

const fn from_stone(code: usize) -> [u16; 2 * PLACES] {
    let (mut added, mut distance) = ([0; 2 * PLACES], 0);
    added[PLACES] = ((code - 1) * MOVER_ENTRIES) as u16;
    while distance < 4 {
        added[PLACES + 1 + distance] = (code * DIGITS[distance] * ROW) as u16;
        added[PLACES - 1 - distance] = (code * DIGITS[distance]) as u16;
        distance += 1;
    }
    added
}

/// A half's number from its cells' codes, which are nearest first for the half ahead.
static AHEAD: [u8; 256] = half_numbers(false);
static BEHIND: [u8; 256] = half_numbers(true);

const fn half_numbers(nearest_last: bool) -> [u8; 256] {
    let mut numbers = [0; 256];
    let mut codes = 0;
    while codes < 256 {
        let mut distance = 0;
        while distance < 4 {
            let code = codes >> (2 * if nearest_last { 3 - distance } else { distance }) & 3;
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

/// Each half's weighted sum, given the input for each cell code.
fn half_sums(weights: [f32; 4], inputs: [f32; 4]) -> [f32; ROW] {
    std::array::from_fn(|mut number| {
        weights.iter().fold(0.0, |sum, weight| {
            let code = number.checked_sub(1).map_or(WALL, |rest| rest % 3);
            number = number.saturating_sub(1) / 3;
            sum + weight * inputs[code] * TO_EXPONENT
        })
    })
}

#[derive(Clone, Debug)]
pub(crate) struct StoneTable {
    /// With room past the end, so that looking from any entry needs no range check.
    entries: Arc<[Score; ENTRIES + REACH]>,
    unit: f32,
}

impl StoneTable {
    pub(super) fn new(weights: &StoneWeights) -> Self {
        let (waiting, mover) = (weights.waiting, weights.mover);
        let outputs: f32 = weights.groups.iter().map(|group| group.output.abs()).sum();
        // 400 stones × 8 units × 2¹⁷ stays below the score limit.
        let unit = scale_to_fit(outputs * waiting.factor.max(mover.factor), 17);
        let mut entries = Arc::new([0; ENTRIES + REACH]);
        let (for_waiting, for_mover) = Arc::make_mut(&mut entries).split_at_mut(MOVER_ENTRIES);
        fill(
            for_waiting,
            weights,
            waiting,
            [0.0, waiting.own, waiting.opposing, waiting.wall],
            unit,
        );
        fill(
            for_mover,
            weights,
            mover,
            [0.0, mover.opposing, mover.own, mover.wall],
            -unit,
        );
        Self { entries, unit }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> Score {
        self.entries[index % ENTRIES]
    }
}

fn fill(entries: &mut [Score], weights: &StoneWeights, feed: Feed, inputs: [f32; 4], scale: f32) {
    for group in &weights.groups {
        let (behind, ahead) = (
            half_sums(group.behind, inputs),
            half_sums(group.ahead, inputs),
        );
        let bias = (group.bias + group.centre * feed.centre) * TO_EXPONENT;
        let output = group.output * feed.factor * scale;
        simd::dispatch(
            #[inline(always)]
            || {
                for (first, row) in entries
                    .as_chunks_mut::<ROW>()
                    .0
                    .iter_mut()
                    .enumerate()
                    .take(HALVES)
                {
                    for second in 0..ROW {
                        let forwards =
                            weighted_sigmoid(output, bias + (behind[first] + ahead[second]));
                        let backwards =
                            weighted_sigmoid(output, bias + (behind[second] + ahead[first]));
                        row[second] += round(forwards + backwards);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn index_of_stone(line: Line, place: usize) -> usize {
    let (behind, ahead) = line.around(place);
    let around =
        usize::from(BEHIND[usize::from(behind)]) * ROW + usize::from(AHEAD[usize::from(ahead)]);
    around + line.second_at(place) * MOVER_ENTRIES
}

/// Every place's entry: its stone's, or if it is empty, that of a waiting side's stone put there.
#[inline(always)]
fn numbers(line: Line) -> Numbers {
    let (mut numbers, extent) = ([0; PLACES], line.extent());
    add_around(&mut numbers, &FROM_START, extent.start);
    add_around(&mut numbers, &FROM_END, extent.end);
    for place in line.occupied() {
        add_around(&mut numbers, &FROM_STONE[line.second_at(place)], place);
    }
    numbers
}

#[inline(always)]
fn add_around(numbers: &mut Numbers, added: &[u16; 2 * PLACES], place: usize) {
    let added = &added[PLACES - place % PLACES..][..PLACES];
    for lane in 0..PLACES {
        numbers[lane] = numbers[lane].wrapping_add(added[lane]);
    }
}

impl LineScorer for StoneTable {
    #[inline(always)]
    fn worth(&self, line: Line, _by_root: bool) -> Score {
        line.occupied()
            .map(|place| self.entry(index_of_stone(line, place)))
            .sum()
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, _by_root: bool, gains: &mut Gains) -> Score {
        let numbers = numbers(line);
        let entries = &*self.entries;
        compiler_fence(Ordering::SeqCst);
        for place in 0..VECTOR {
            gains[place + GAINS_MARGIN] = entries[usize::from(numbers[place]) % ENTRIES];
        }
        for place in VECTOR..line.extent().end {
            gains[(place + GAINS_MARGIN) % 32] = self.entry(numbers[place % PLACES].into());
        }
        let mut worth = 0;
        for place in line.occupied().map(|place| place.min(MAX_SIZE.into())) {
            let entries = &entries[usize::from(numbers[place]) % ENTRIES..][..=REACH];
            let (now, around) = (entries[0], &mut gains[place + GAINS_MARGIN - 4..][..9]);
            worth += now;
            for (distance, digit) in (1..).zip(DIGITS) {
                around[4 - distance] += entries[digit * ROW] - now;
                around[4 + distance] += entries[digit] - now;
                // Keeps these single: a vector load would wait for the stores that it overlaps.
                compiler_fence(Ordering::SeqCst);
            }
        }
        worth
    }

    fn unit(&self) -> f64 {
        self.unit.into()
    }
}
