//! The moves of every node on the current line, in two shared vectors, so no node allocates.

use crate::{eval::Score, simd};

/// Marks a move as taken. Evaluators' ranks are raised above it.
const TAKEN: Score = Score::MIN;

#[derive(Debug)]
pub(super) struct MoveStack<M> {
    pub moves: Vec<M>,
    /// At least as long as `moves` once ranked; it never shrinks, so it is seldom filled.
    ranks: Vec<Score>,
}

impl<M: Copy> MoveStack<M> {
    pub(super) fn new() -> Self {
        Self { moves: Vec::with_capacity(512), ranks: Vec::new() }
    }

    /// The moves from `first` on, and their ranks.
    #[inline(always)]
    pub(super) fn ranked(&mut self, first: usize) -> (&[M], &mut [Score]) {
        if self.ranks.len() < self.moves.len() {
            self.ranks.resize(self.moves.capacity(), 0);
        }
        (&self.moves[first..], &mut self.ranks[first..self.moves.len()])
    }

    /// Takes the highest-ranked move from `first` on, the earliest among equals. A cut-off usually
    /// comes long before a sort would have paid.
    #[inline]
    pub(super) fn take_best(&mut self, first: usize) -> Option<(M, Score)> {
        let (moves, ranks) = self.ranked(first);
        let index = simd::dispatch(
            #[inline(always)]
            || index_of_highest(ranks),
        )?;
        Some((moves[index], std::mem::replace(&mut ranks[index], TAKEN)))
    }

    /// Makes the ranks from `first` on safe for [`MoveStack::take_best`].
    #[inline(always)]
    pub(super) fn admit(&mut self, first: usize) {
        self.ranked(first).1.iter_mut().for_each(|rank| *rank = (*rank).max(TAKEN + 1));
    }
}

#[inline(always)]
fn index_of_highest(ranks: &[Score]) -> Option<usize> {
    let highest = ranks.iter().fold(TAKEN, |highest, &rank| highest.max(rank));
    // A second reduction, unlike a search, has no branch to mispredict.
    let indices = ranks.iter().zip(0..).map(|(&rank, index)| if rank == highest { index } else { u32::MAX });
    (highest != TAKEN).then_some(indices.fold(u32::MAX, u32::min) as usize)
}
