//! The stone network's line units compiled to one table, so that evaluation is lookups.
//!
//! The four cells on one side of a stone can look 121 ways: up to four cells before a wall, each in
//! one of three states. The table holds the two units' output for all 121 × 121 pairs of halves.

use super::{
    lines::{GAINS_MARGIN, Gains, LineScorer},
    stone_network::{Feed, StoneWeights},
};
use crate::{
    eval::{
        Score,
        kernel::{TO_EXPONENT, round, scale_to_fit, weighted_sigmoid},
    },
    game::{Side, gomoku::Line},
    simd,
};
use std::sync::Arc;

const HALVES: usize = 121;
/// A row of the table is padded to a whole number of SIMD vectors.
const ROW: usize = 128;
/// The entries for the waiting side's stones come first, then those for the mover's.
const MOVER_ENTRIES: usize = ROW * ROW;
const ENTRIES: usize = 2 * MOVER_ENTRIES;
const WALL: usize = 3;
/// What a waiting side's stone at each distance adds to a half's number.
const DIGITS: [usize; 4] = [1, 3, 9, 27];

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
    entries: Arc<[Score; ENTRIES]>,
    unit: f32,
}

impl StoneTable {
    pub(super) fn new(weights: &StoneWeights) -> Self {
        let (waiting, mover) = (weights.waiting, weights.mover);
        let outputs: f32 = weights.groups.iter().map(|group| group.output.abs()).sum();
        // 400 stones × 8 units × 2¹⁷ stays below the score limit.
        let unit = scale_to_fit(outputs * waiting.factor.max(mover.factor), 17);
        let mut entries = Arc::new([0; ENTRIES]);
        let (for_waiting, for_mover) = Arc::make_mut(&mut entries).split_at_mut(MOVER_ENTRIES);
        fill(for_waiting, weights, waiting, [0.0, waiting.own, waiting.opposing, waiting.wall], unit);
        fill(for_mover, weights, mover, [0.0, mover.opposing, mover.own, mover.wall], -unit);
        Self { entries, unit }
    }

    #[inline(always)]
    fn entry(&self, index: usize) -> Score {
        self.entries[index % ENTRIES]
    }
}

fn fill(entries: &mut [Score], weights: &StoneWeights, feed: Feed, inputs: [f32; 4], scale: f32) {
    for group in &weights.groups {
        let (behind, ahead) = (half_sums(group.behind, inputs), half_sums(group.ahead, inputs));
        let bias = (group.bias + group.centre * feed.centre) * TO_EXPONENT;
        let output = group.output * feed.factor * scale;
        simd::dispatch(
            #[inline(always)]
            || {
                for (first, row) in entries.as_chunks_mut::<ROW>().0.iter_mut().enumerate().take(HALVES) {
                    for second in 0..ROW {
                        let forwards = weighted_sigmoid(output, bias + (behind[first] + ahead[second]));
                        let backwards = weighted_sigmoid(output, bias + (behind[second] + ahead[first]));
                        row[second] += round(forwards + backwards);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn index_around(line: Line, place: usize) -> usize {
    let (behind, ahead) = line.around(place);
    usize::from(BEHIND[usize::from(behind)]) * ROW + usize::from(AHEAD[usize::from(ahead)])
}

#[inline(always)]
fn index_of_stone(line: Line, place: usize) -> usize {
    index_around(line, place) + usize::from(line.stones(Side::Second).contains(place)) * MOVER_ENTRIES
}

impl LineScorer for StoneTable {
    #[inline(always)]
    fn worth(&self, line: Line, _by_root: bool) -> Score {
        line.occupied().map(|place| self.entry(index_of_stone(line, place))).sum()
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, _by_root: bool, gains: &mut Gains) -> Score {
        for place in line.extent() {
            gains[(place + GAINS_MARGIN) % 32] = self.entry(index_around(line, place));
        }
        let mut worth = 0;
        for place in line.occupied() {
            let index = index_of_stone(line, place);
            let now = self.entry(index);
            worth += now;
            for (distance, digit) in (1..).zip(DIGITS) {
                gains[(place + GAINS_MARGIN - distance) % 32] += self.entry(index + digit * ROW) - now;
                gains[(place + GAINS_MARGIN + distance) % 32] += self.entry(index + digit) - now;
            }
        }
        worth
    }

    fn unit(&self) -> f64 {
        self.unit.into()
    }
}
