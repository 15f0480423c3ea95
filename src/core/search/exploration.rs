//! Noise at the root, for training games.
//!
//! A network learns its ranking from the moves that the search chose, but the search tries only the
//! best-ranked moves. A good move with a poor rank would thus never be found. Adding Gumbel noise to
//! the ranks and keeping the highest draws the beam from their softmax without replacement (Kool,
//! van Hoof and Welling, 2019), so that every move is tried now and then. The full search tries every
//! move of its root, so there the same noise changes their order, and how far each is reduced.
//!
//! A player may also keep a random bonus for pieces through a whole game. The bonus stays in the
//! values that are learned. Players with a high one gather pieces and think well of that, and the
//! others do the reverse, so the network comes to value pieces a little more than self-play alone
//! would teach. That costs some strength, but guards against opponents that grab every piece.

use super::state::Searcher;
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    random::Stream,
};
use rand::{Rng, seq::SliceRandom};
use std::sync::LazyLock;

const QUANTILES: usize = 1024;

/// Evenly spaced quantiles of the Gumbel distribution, which spare each draw two logarithms.
static GUMBEL: LazyLock<[f32; QUANTILES]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let share = (index as f32 + 0.5) / QUANTILES as f32;
        -libm::logf(-libm::logf(share))
    })
});

#[inline]
pub(crate) fn gumbel(stream: &mut Stream) -> f32 {
    GUMBEL[stream.next_u32() as usize % QUANTILES]
}

/// What a search leaves to chance.
#[derive(Clone, Copy, Default)]
pub(crate) struct Noise {
    /// The scale of the noise on the ranks, in the evaluator's outputs. With 0, chance only decides
    /// among equal moves.
    pub rank_scale: f32,
    /// What this player adds to the output for each piece that it gains.
    pub piece_bonus: f32,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Lists the moves to try at the root.
    pub(super) fn list_root_moves(&mut self, rank_scale: f32, stream: &mut Stream) {
        // A ranking that is just the score after each move is not learned from the search's choices.
        let is_ranking_learned = rank_scale > 0.0 && !E::RANK_IS_SCORE;
        if is_ranking_learned && self.settings.beam > 0 && self.position.tactics() == Tactics::Open
        {
            self.draw_beam(rank_scale, stream);
        } else {
            // The first of equal moves is kept, so a shuffled list breaks ties at random.
            self.position.candidates(&mut self.root_moves);
            self.root_moves.shuffle(stream);
        }
    }

    fn draw_beam(&mut self, scale: f32, stream: &mut Stream) {
        let beam = self.settings.beam;
        self.position.candidates(&mut self.stack.moves);
        self.rank(0);

        let scale = scale * self.evaluator.unit() as f32;
        for rank in self.stack.ranked(0).1 {
            let noise = scale * gumbel(stream);
            *rank = rank.saturating_add(noise as Score);
        }
        self.stack.clamp_ranks(0);

        let highest = std::iter::from_fn(|| self.stack.take_best(0));

        self.root_moves.extend(highest.take(beam).map(|(mv, _)| mv));
        self.stack.moves.clear();
    }
}
