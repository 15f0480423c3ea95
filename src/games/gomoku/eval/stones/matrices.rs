//! Any network that is seen from each stone, with its weights written out in full.

use super::weights::{DIRECTIONS, Feed, StoneWeights, UNITS_PER_GROUP, WINDOW_INPUTS};
use crate::core::eval::{Network, Tensors, layout::vector};

/// A network over the window around a stone, and how that window is fed.
#[derive(Clone, Debug)]
pub(crate) struct StoneMatrices {
    pub network: Network,
    /// For the stones of the side to move, and for those of the waiting side.
    pub feeds: [Feed; 2],
    /// What is added to the score: once, for each of the mover's stones, and for each of the others.
    pub score_biases: Option<[f32; 3]>,
}

impl StoneMatrices {
    pub(crate) fn tensors(self) -> Tensors {
        let [mover, waiting] = self.feeds;
        let mut tensors = self.network.tensors();
        tensors.push(("mover_feed", vector(&mover.values())));
        tensors.push(("waiting_feed", vector(&waiting.values())));
        tensors.extend(
            self.score_biases
                .map(|biases| ("score_biases", vector(&biases))),
        );
        tensors
    }

    pub(crate) fn live_units(mut self) -> usize {
        // The centre always holds the stone itself, so it says nothing about the board.
        let mut centres = self.network.hidden_weights.column_mut(WINDOW_INPUTS / 2);
        centres.fill(0.0);
        self.network.live_units()
    }
}

impl StoneWeights {
    /// The full matrices, with `hidden` units, that the shared weights stand for.
    pub(crate) fn matrices(&self, hidden: usize) -> StoneMatrices {
        let mut network = Network::zeros(WINDOW_INPUTS, hidden);
        for (index, group) in self.groups.iter().enumerate() {
            for (unit, direction) in (index * UNITS_PER_GROUP..).zip(DIRECTIONS) {
                group.write_unit(&mut network, unit, direction);
            }
        }
        StoneMatrices {
            network,
            feeds: [self.mover, self.waiting],
            score_biases: None,
        }
    }
}
