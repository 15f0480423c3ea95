//! A network's gradient with the type of its game hidden, so that the learner needs none.

use crate::core::{
    eval::{Example, Gradient, GradientSums},
    game::{Game, MoveIndex, MoveIndexer},
};
use std::sync::Arc;

/// The positions of one game, as a network reads them.
#[derive(Debug, Default)]
pub(crate) struct GameFeatures {
    /// All the positions' features, one after another.
    values: Vec<u16>,
    /// Each position's ply, and where its features end.
    positions: Vec<(usize, usize)>,
}

impl GameFeatures {
    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    /// The memory that the features themselves take.
    pub(crate) fn value_bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// The ply and the features of one of its positions.
    pub(super) fn get(&self, index: usize) -> (usize, &[u16]) {
        let start = index
            .checked_sub(1)
            .map_or(0, |last| self.positions[last].1);
        let (ply, end) = self.positions[index];
        (ply, &self.values[start..end])
    }
}

/// A [`Gradient`], which explains the methods that they share.
pub(crate) trait DynGradient: Send + Sync {
    /// Replays a game, and encodes the position before each move that a search chose.
    fn encode(&self, moves: &[MoveIndex], was_searched: &dyn Fn(usize) -> bool) -> GameFeatures;

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32;
    fn initialise(&self, genes: &mut [f32]);
    fn rate_factor(&self, gene: usize) -> f32;
    fn constrain(&self, genes: &mut [f32]);
}

/// The gradient for games that begin at `start`.
pub(crate) fn erase_game<G: Game>(
    gradient: Arc<dyn Gradient<G>>,
    start: G,
) -> Arc<dyn DynGradient> {
    Arc::new(TypedGradient { gradient, start })
}

struct TypedGradient<G: Game> {
    gradient: Arc<dyn Gradient<G>>,
    start: G,
}

impl<G: Game> DynGradient for TypedGradient<G> {
    fn encode(&self, moves: &[MoveIndex], was_searched: &dyn Fn(usize) -> bool) -> GameFeatures {
        let mut features = GameFeatures::default();
        let mut own = Vec::new();
        let mut indexer = MoveIndexer::new();
        let mut position = self.start.clone();
        for (ply, &index) in moves.iter().enumerate() {
            // Only an altered checkpoint can hold an illegal move.
            let Some(mv) = indexer.move_at(&position, index) else {
                break;
            };
            if was_searched(ply) {
                self.gradient.encode(&position, mv, &mut own);
                features.values.append(&mut own);
                features.positions.push((ply, features.values.len()));
            }
            position.play_unchecked(mv);
        }
        features.values.shrink_to_fit();
        features
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        self.gradient.accumulate(genes, examples, sums)
    }

    fn initialise(&self, genes: &mut [f32]) {
        self.gradient.initialise(genes);
    }

    fn rate_factor(&self, gene: usize) -> f32 {
        self.gradient.rate_factor(gene)
    }

    fn constrain(&self, genes: &mut [f32]) {
        self.gradient.constrain(genes);
    }
}
