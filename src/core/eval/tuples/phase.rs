//! The integer weights of one phase of a game, which a network makes and an evaluator reads.

/// The score of a weight of 1. Gains and features that add up to 1,040 then stay below the score
/// limit.
pub(super) const UNIT: f32 = 256.0;

/// One phase's weights, scaled by [`UNIT`].
pub(super) struct Phase {
    /// The signed tuple weights, indexed by [`Slot`](super::weights::Slot).
    pub tuples: Vec<i32>,
    /// A weight for each hand-written feature.
    pub features: Vec<i32>,
}
