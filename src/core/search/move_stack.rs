//! The moves of every node on the current line, in two shared vectors, so no node allocates.

use crate::core::{
    eval::{Score, kernel::whole},
    inlined, simd,
};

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
        inlined::copy(&mut ranks[count..], &[TAKEN; LANES]);
        let vectors = ranks[..count.next_multiple_of(LANES)].as_chunks().0;
        let index = simd::dispatch!(index_of_highest(vectors))?;

        let rank = std::mem::replace(&mut ranks[index], TAKEN);
        Some((self.moves[first + index], rank))
    }

    /// Like [`Self::clamp_ranks`] and then [`Self::take_best`], for a node that takes only one move.
    #[inline(always)]
    pub(super) fn take_only_best(&mut self, first: usize) -> Option<(M, Score)> {
        match self.take_best(first) {
            Some((mv, rank)) if rank > TAKEN + 1 => Some((mv, rank)),
            // Clamping would make all the ranks equal.
            _ => Some((*self.moves.get(first)?, TAKEN + 1)),
        }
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
/// Each lane keeps its own highest rank and that rank's index. Comparisons become masks of all ones
/// or all zeros, so no branch depends on the ranks and the loop vectorises.
#[inline(always)]
fn index_of_highest(vectors: &[[Score; LANES]]) -> Option<usize> {
    let mut highest = [TAKEN; LANES];
    let mut places = [0; LANES];
    let mut indices: [u32; LANES] = inlined::from_fn(|lane| lane as u32);
    for vector in vectors {
        for lane in 0..LANES {
            let is_higher = u32::from(vector[lane] > highest[lane]).wrapping_neg();
            places[lane] = places[lane].max(indices[lane] & is_higher);
            highest[lane] = highest[lane].max(vector[lane]);
            indices[lane] += LANES as u32;
        }
    }

    // A lane without the top rank gets the index `u32::MAX`, so the minimum passes it over.
    let top = whole(highest).into_iter().fold(TAKEN, Score::max);
    for lane in 0..LANES {
        places[lane] |= u32::from(highest[lane] != top).wrapping_neg();
    }
    let earliest = whole(places).into_iter().fold(u32::MAX, u32::min);
    (top != TAKEN).then_some(earliest as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A stack whose moves are their own indices, above one move of an earlier node.
    fn stack_with(ranks: &[Score]) -> MoveStack<usize> {
        let mut stack = MoveStack::new();
        stack.moves.push(usize::MAX);
        stack.moves.extend(0..ranks.len());
        stack.ranked(1).1.copy_from_slice(ranks);
        stack
    }

    #[test]
    fn the_earliest_of_the_highest_is_taken_with_or_without_clamping() {
        let mut three_vectors = [0; 20];
        three_vectors[11] = 5;
        three_vectors[17] = 5;
        let cases: [(&[Score], _); 5] = [
            (&[], None),
            (&[3, 9, 9], Some((1, 9))),
            (&three_vectors, Some((11, 5))),
            (&[Score::MIN; 2], Some((0, Score::MIN + 1))),
            (&[Score::MIN, Score::MIN + 1], Some((0, Score::MIN + 1))),
        ];
        for (ranks, best) in cases {
            assert_eq!(stack_with(ranks).take_only_best(1), best, "{ranks:?}");

            let mut stack = stack_with(ranks);
            stack.clamp_ranks(1);
            assert_eq!(stack.take_best(1), best, "{ranks:?}");
        }
    }
}
