//! From genes to a tuple network's weights, which are exported, drawn and learned.

use super::{
    Pieces, TupleBoard,
    evaluator::{Phase, TupleEvaluator, UNIT},
    figures::{PARTS, draw_pieces},
    layout::{TupleLayout, WeightSlot, power_of_three, weight_in},
    padded_squares,
};
use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{
            Example, Gradient, GradientSums, Model, NetworkLayout, Tensors, cross_entropy,
            figure::{Drawing, Figure, TableCell},
            kernel::round,
            sanitize_genes, tensor,
        },
        game::Diagram,
    },
};
use std::{marker::PhantomData, sync::Arc};

/// The shape of an n-tuple network. A genome lists each phase in turn: its tuple genes, then its
/// feature genes.
#[derive(Clone, Debug)]
pub(crate) struct TupleNetwork<G> {
    layout: Arc<TupleLayout>,
    /// The number of sets of weights. They are spread evenly over a game's stages, and blended in
    /// between.
    phases: usize,
    /// The game's hand-written features, or none.
    features: &'static [(&'static str, i32)],
    game: PhantomData<G>,
}

impl<G: TupleBoard> TupleNetwork<G> {
    pub(crate) fn new(tuple_length: usize, phases: usize, tempo: bool) -> Self {
        Self {
            layout: Arc::new(TupleLayout::new::<G>(tuple_length, tempo)),
            phases: phases.max(1),
            features: G::FEATURES,
            game: PhantomData,
        }
    }

    /// The network that the `network.*` keys describe.
    pub(crate) fn from_parameters(parameters: &Parameters) -> Result<Self> {
        Ok(Self::new(
            parameters.count("network.tuple_length")?,
            parameters.count("network.phases")?,
            parameters.flag("network.tempo")?,
        ))
    }

    /// The same network with the tuples alone.
    pub(crate) fn without_features(self) -> Self {
        Self {
            features: &[],
            ..self
        }
    }

    fn genes_per_phase(&self) -> usize {
        self.layout.gains.len() + self.features.len()
    }

    /// The weights of every phase. A weight is its gene plus that gene's mean over the phases, so
    /// what one phase learns helps them all.
    fn phases(&self, genes: &[f32]) -> Vec<Phase> {
        let genes = sanitize_genes(genes, self.gene_count());
        let mut sums = vec![0.0; self.genes_per_phase()];
        for phase_genes in genes.chunks_exact(self.genes_per_phase()) {
            for (sum, gene) in sums.iter_mut().zip(phase_genes) {
                *sum += gene;
            }
        }

        let mut phases = Vec::new();
        for genes in genes.chunks_exact(self.genes_per_phase()) {
            let weight =
                |(gene, sum): (&f32, &f32)| round((gene + sum / self.phases as f32) * UNIT);
            let mut weights: Vec<i32> = genes.iter().zip(&sums).map(weight).collect();
            let features = weights.split_off(self.layout.gains.len());

            // The slots hold zero, and then each weight followed by its negation.
            let mut tuples = Vec::with_capacity(1 + 2 * weights.len());
            tuples.push(0);
            for (weight, gain) in weights.iter().zip(&self.layout.gains) {
                tuples.extend([weight * gain, -weight * gain]);
            }
            phases.push(Phase { tuples, features });
        }
        phases
    }

    /// How much each phase's genes count at this stage.
    fn phase_shares(&self, stage: usize) -> Vec<f32> {
        let mut shares = vec![1.0 / self.phases as f32; self.phases];
        let progress = stage * (self.phases - 1);
        let early = progress / G::STAGES;
        let late = (early + 1).min(self.phases - 1);
        let late_share = (progress % G::STAGES) as f32 / G::STAGES as f32;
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
            .filter_map(|&slot| weight_in(WeightSlot::from(slot)))
            .map(|(weight, sign)| (weight, (sign * gains[weight]) as f32));
        let features = features.iter().map(|&value| f32::from(value as i16));
        tuples.chain((gains.len()..).zip(features))
    }
}

impl<G: TupleBoard> Model<G> for TupleNetwork<G> {
    type Evaluator = TupleEvaluator;

    fn gene_count(&self) -> usize {
        self.phases * self.genes_per_phase()
    }

    fn evaluator_bytes(&self) -> usize {
        // Between each two phases lies a table of pairs of weights for each side.
        let spans = self.phases.max(2) - 1;
        spans * 2 * self.layout.padded_entries() * size_of::<i64>()
    }

    fn compile(&self, genes: &[f32]) -> TupleEvaluator {
        TupleEvaluator::new(self.layout.clone(), &self.phases(genes))
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        Some(Box::new(self.clone()))
    }
}

impl<G: TupleBoard> NetworkLayout for TupleNetwork<G> {
    fn layers(&self) -> Vec<usize> {
        vec![self.layout.tuples.len() + self.features.len(), 1]
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        let phases = self.phases(genes);
        let worth = |view: Pieces, stage: usize| {
            let weights = &phases[stage * phases.len() / G::STAGES].tuples;
            let tuples = self.layout.tuples.iter();
            let slots = tuples.map(|tuple| tuple.slots[0][tuple.contents([view.own, view.other])]);
            slots.map(|slot| weights[slot as usize]).sum()
        };
        let mut drawing = draw_pieces::<G>(board, false, &worth, UNIT);
        if !self.features.is_empty() {
            drawing.figures.push(feature_table(self.features, &phases));
            drawing.note += " That leaves out the hand-written features, which are in the table.";
        }
        Some(drawing)
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let phases = self.phases(genes);
        let tuples = &self.layout.tuples;
        let squares: Vec<&[u8]> = tuples.iter().map(|tuple| &tuple.squares[..]).collect();
        let squares = padded_squares(&squares);

        // The weights of shorter tuples are padded with 0.
        let most_contents = power_of_three(squares.shape()[1]);
        let shape = [phases.len(), 2, tuples.len(), most_contents];
        let weights = tensor(shape, &|[phase, side, tuple, contents]| {
            let slot = tuples[tuple].slots[side].get(contents);
            slot.map_or(0.0, |&slot| phases[phase].tuples[slot as usize] as f32) / UNIT
        });
        let mut tensors = vec![("tuple_squares", squares), ("tuple_weights", weights)];
        if !self.features.is_empty() {
            let weight =
                |[phase, feature]: [usize; 2]| phases[phase].features[feature] as f32 / UNIT;
            let shape = [phases.len(), self.features.len()];
            tensors.push(("feature_weights", tensor(shape, &weight)));
        }
        tensors
    }
}

/// The output is linear in the genes. A weight is its gene plus that gene's mean over the phases,
/// and a position blends two phases. So one tuple or feature reads its gene in every phase, each
/// with a share that depends on the stage alone.
impl<G: TupleBoard> Gradient<G> for TupleNetwork<G> {
    /// The stage, each tuple's slot, and the features. A position that is not quiet gives nothing
    /// and is not learned, because no search scores it.
    fn encode(&self, position: &G, _best: G::Move, features: &mut Vec<u16>) {
        if !position.is_quiet() {
            return;
        }
        features.push(G::stage(position) as u16);

        let pieces = position.both_sides();
        let last_mover = !position.side_to_move();
        for tuple in &self.layout.tuples {
            features.push(tuple.slots[last_mover.index()][tuple.contents(pieces)] as u16);
        }
        let values = &position.features()[..self.features.len()];
        features.extend(values.iter().map(|&value| value as u16));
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

/// The features' weights in the first, the middle and the last phase.
fn feature_table(features: &[(&str, i32)], phases: &[Phase]) -> Figure {
    let mut rows = Vec::new();
    for (index, &(name, step)) in features.iter().enumerate() {
        let mut row = vec![TableCell::Heading(name.to_owned())];
        for phase in [0, phases.len() / 2, phases.len() - 1] {
            let weight = phases[phase].features[index] as f32 * step as f32 / UNIT;
            row.push(TableCell::Number(weight));
        }
        rows.push(row);
    }
    let headings = [&["feature"], &PARTS[..]].concat();
    Figure::Table { headings, rows }
}
