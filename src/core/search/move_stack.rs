//! The moves of every node on the current line, in two shared vectors, so no node allocates.

use crate::core::{eval::Score, simd};

/// Marks a move as taken. Evaluators' ranks are raised above it.
const TAKEN: Score = Score::MIN;

/// Ranks are scanned in whole vectors of this many.
const LANES: usize = 8;

/// A node pushes its moves, refers to them by the index `first` at which they begin, and truncates
/// the stack to `first` before it returns.
pub(super) struct MoveStack<M> {
    pub moves: Vec<M>,
    /// Once ranked, at least `LANES` longer than `moves`. It never shrinks, so it is seldom filled.
    ranks: Vec<Score>,
}

impl<M: Copy> MoveStack<M> {
    pub(super) fn new() -> Self {
        Self {
            moves: Vec::with_capacity(512),
            ranks: Vec::new(),
        }
    }

    /// The moves from `first` on, and their ranks.
    #[inline(always)]
    pub(super) fn ranked(&mut self, first: usize) -> (&[M], &mut [Score]) {
        if self.ranks.len() < self.moves.len() + LANES {
            self.ranks.resize(self.moves.capacity() + LANES, 0);
        }
        (
            &self.moves[first..],
            &mut self.ranks[first..self.moves.len()],
        )
    }

    /// Takes the highest-ranked move from `first` on, the earliest among equals. A cut-off usually
    /// comes long before a sort would have paid.
    #[inline]
    pub(super) fn take_best(&mut self, first: usize) -> Option<(M, Score)> {
        let count = self.ranked(first).0.len();
        let ranks = &mut self.ranks[first..];
        ranks[count..count + LANES].fill(TAKEN);
        let vectors = ranks[..count.next_multiple_of(LANES)].as_chunks().0;
        let index = simd::dispatch(
            #[inline(always)]
            || index_of_highest(vectors),
        )?;

        let rank = std::mem::replace(&mut ranks[index], TAKEN);
        Some((self.moves[first + index], rank))
    }

    /// Takes the moves that are left from `first` on, by falling rank.
    pub(super) fn take_all(&mut self, first: usize) -> Vec<(M, Score)> {
        std::iter::from_fn(|| self.take_best(first)).collect()
    }

    /// The next move to try: the best one left if the moves are ranked, else the one at `index`.
    #[inline(always)]
    pub(super) fn next_move(&mut self, first: usize, index: usize, is_ranked: bool) -> M {
        if is_ranked && let Some((mv, _)) = self.take_best(first) {
            mv
        } else {
            self.moves[index]
        }
    }

    /// Raises the ranks from `first` on above `TAKEN`, so that no move is mistaken for a taken one.
    #[inline(always)]
    pub(super) fn clamp_ranks(&mut self, first: usize) {
        let (_, ranks) = self.ranked(first);
        for rank in ranks {
            *rank = (*rank).max(TAKEN + 1);
        }
    }
}

/// The index of the first highest rank, unless all are taken.
///
/// Each lane keeps its own highest rank and the vector in which it stood. Comparisons become masks
/// of all ones or all zeros, so no branch depends on the ranks and the loop vectorises.
#[inline(always)]
fn index_of_highest(vectors: &[[Score; LANES]]) -> Option<usize> {
    let mut highest = [TAKEN; LANES];
    let mut places = [0; LANES];
    for (vector, number) in vectors.iter().zip(0u32..) {
        for lane in 0..LANES {
            let is_higher = u32::from(vector[lane] > highest[lane]).wrapping_neg();
            places[lane] = places[lane].max(number & is_higher);
            highest[lane] = highest[lane].max(vector[lane]);
        }
    }

    // A lane without the top rank gets the index `u32::MAX`, so the minimum passes it over.
    let top = highest.into_iter().fold(TAKEN, Score::max);
    let index_in_lane = |lane: usize| {
        let index = places[lane] * LANES as u32 + lane as u32;
        let is_lower = u32::from(highest[lane] != top).wrapping_neg();
        index | is_lower
    };
    let indices: [u32; LANES] = std::array::from_fn(index_in_lane);
    let earliest = indices.into_iter().fold(u32::MAX, u32::min);
    (top != TAKEN).then_some(earliest as usize)
}
