//! The moves of every node on the current line, in two shared vectors, so no node allocates.

use crate::core::{eval::Score, simd};

/// Marks a move as taken. Evaluators' ranks are raised above it.
const TAKEN: Score = Score::MIN;

/// Ranks are scanned in whole vectors of this many.
const LANES: usize = 8;

#[derive(Debug)]
pub(super) struct MoveStack<M> {
    pub moves: Vec<M>,
    /// A vector longer than `moves` once ranked; it never shrinks, so it is seldom filled.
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
        Some((
            self.moves[first + index],
            std::mem::replace(&mut ranks[index], TAKEN),
        ))
    }

    /// Makes the ranks from `first` on safe for [`MoveStack::take_best`].
    #[inline(always)]
    pub(super) fn admit(&mut self, first: usize) {
        self.ranked(first)
            .1
            .iter_mut()
            .for_each(|rank| *rank = (*rank).max(TAKEN + 1));
    }
}

/// Each lane keeps its own highest rank and where it stood, so no branch depends on the ranks.
#[inline(always)]
fn index_of_highest(vectors: &[[Score; LANES]]) -> Option<usize> {
    let (mut highest, mut places) = ([TAKEN; LANES], [0; LANES]);
    for (vector, number) in vectors.iter().zip(0u32..) {
        for lane in 0..LANES {
            let is_higher = u32::from(vector[lane] > highest[lane]).wrapping_neg();
            places[lane] = places[lane].max(number & is_higher);
            highest[lane] = highest[lane].max(vector[lane]);
        }
    }
    let top = highest.into_iter().fold(TAKEN, Score::max);
    let index = |lane: usize| {
        (places[lane] * LANES as u32 + lane as u32) | u32::from(highest[lane] != top).wrapping_neg()
    };
    (top != TAKEN).then_some(
        std::array::from_fn::<_, LANES, _>(index)
            .into_iter()
            .fold(u32::MAX, u32::min) as usize,
    )
}
