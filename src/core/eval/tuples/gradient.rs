//! The gradient of a tuple network.
//!
//! The output is linear in the genes. A weight is its gene plus that gene's mean over the phases,
//! and a position blends two phases. So one tuple or feature reads its gene in every phase, each
//! with a share that depends on the stage alone.

use super::{
    TupleBoard, TupleNetwork,
    weights::{Slot, power_of_three, weight_in},
};
use crate::core::{
    eval::{Example, Gradient, GradientSums, cross_entropy},
    game::{Game, Side},
};

impl<T: TupleBoard> TupleNetwork<T> {
    /// How much each phase's genes count at this stage.
    fn phase_shares(&self, stage: usize) -> Vec<f32> {
        let mut shares = vec![1.0 / self.phases as f32; self.phases];
        let progress = stage * (self.phases - 1);
        let early = progress / T::STAGES;
        let late = (early + 1).min(self.phases - 1);
        let late_share = (progress % T::STAGES) as f32 / T::STAGES as f32;
        shares[early] += 1.0 - late_share;
        shares[late] += late_share;
        shares
    }

    /// The weights that encoded slots and features read, each with what it is multiplied by.
    fn terms(&self, encoded: &[u16]) -> impl Iterator<Item = (usize, f32)> {
        let gains = &self.layout.gains;
        let (slots, features) = encoded.split_at(self.layout.tuples.len());
        let tuples = slots
            .iter()
            .filter_map(|&slot| weight_in(Slot::from(slot)))
            .map(|(weight, sign)| (weight, (sign * gains[weight]) as f32));
        let features = features.iter().map(|&value| f32::from(value as i16));
        tuples.chain((gains.len()..).zip(features))
    }
}

impl<T: TupleBoard> Gradient<T::Game> for TupleNetwork<T> {
    /// The stage, each tuple's slot, and the features. A position that is not quiet gives nothing
    /// and is not learned, because no search scores it.
    fn encode(&self, position: &T::Game, _best: <T::Game as Game>::Move, features: &mut Vec<u16>) {
        if !position.is_quiet() {
            return;
        }
        features.push(T::stage(position) as u16);

        let [first, second] = Side::BOTH.map(|side| T::pieces(position, side));
        let last_mover = !position.side_to_move();
        for tuple in &self.layout.tuples {
            let mut contents = 0;
            for (place, &square) in tuple.squares.iter().enumerate() {
                let digit = (first >> square & 1) + 2 * (second >> square & 1);
                contents += digit as usize * power_of_three(place);
            }
            features.push(tuple.slots[last_mover.index()][contents] as u16);
        }

        let values = T::features(position);
        features.extend(values[..T::FEATURES].iter().map(|&value| value as u16));
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let genes_per_phase = self.genes_per_phase();
        let mut total_loss = 0.0;
        let mut derivatives = Vec::new();
        for example in examples {
            let Some((&stage, encoded)) = example.features.split_first() else {
                continue;
            };

            // The weights are for the side that has just moved, and the output is for the other.
            derivatives.clear();
            for (phase, share) in self.phase_shares(stage.into()).into_iter().enumerate() {
                for (weight, factor) in self.terms(encoded) {
                    derivatives.push((phase * genes_per_phase + weight, -share * factor));
                }
            }

            let mut output = 0.0;
            for &(gene, derivative) in &derivatives {
                output += genes[gene] * derivative;
            }
            let (loss, slope) = cross_entropy(output, example.target);
            total_loss += loss;
            for &(gene, derivative) in &derivatives {
                sums.add(gene, slope * derivative);
            }
        }
        total_loss
    }
}
