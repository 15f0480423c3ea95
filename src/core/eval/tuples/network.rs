//! From genes to a tuple network's weights, which are exported, drawn and learned.

use super::{
    TupleBoard,
    evaluator::{Phase, TupleEvaluator, UNIT},
    layout::{Tuple, TupleLayout, WeightSlot, power_of_three, weight_in},
    padded_squares,
};
use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{
            Example, Gradient, GradientSums, Model, NetworkLayout, Tensors, cross_entropy,
            figure::{Arrangement, Drawing, Figure, HeatMap, Table, TableCell, colour_scale},
            kernel::round,
            sanitize_genes,
        },
        game::{Diagram, Side},
    },
};
use ndarray::{Array2, Array4};
use std::{collections::BTreeMap, marker::PhantomData, sync::Arc};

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

        genes
            .chunks_exact(self.genes_per_phase())
            .map(|phase_genes| self.phase(phase_genes, &sums))
            .collect()
    }

    /// The weights of one phase, from its genes and each gene's sum over all phases.
    fn phase(&self, genes: &[f32], sums: &[f32]) -> Phase {
        let mut weights = Vec::with_capacity(genes.len());
        for (gene, sum) in genes.iter().zip(sums) {
            let mean = sum / self.phases as f32;
            weights.push(round((gene + mean) * UNIT));
        }
        let features = weights.split_off(self.layout.gains.len());

        // The slots hold zero, and then each weight followed by its negation.
        let mut tuples = Vec::with_capacity(1 + 2 * weights.len());
        tuples.push(0);
        for (weight, gain) in weights.iter().zip(&self.layout.gains) {
            tuples.extend([weight * gain, -weight * gain]);
        }
        Phase { tuples, features }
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
    type Evaluator = TupleEvaluator<G>;

    fn gene_count(&self) -> usize {
        self.phases * self.genes_per_phase()
    }

    fn evaluator_bytes(&self) -> usize {
        // Between each two phases lies a table of pairs of weights for each side.
        let spans = self.phases.max(2) - 1;
        spans * 2 * self.layout.padded_entries() * size_of::<i64>()
    }

    fn compile(&self, genes: &[f32]) -> TupleEvaluator<G> {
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
        Some(draw::<G>(
            &self.layout.tuples,
            self.features,
            &self.phases(genes),
            board,
        ))
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let phases = self.phases(genes);
        let tuples = &self.layout.tuples;
        let squares: Vec<&[u8]> = tuples.iter().map(|tuple| &tuple.squares[..]).collect();
        let squares = padded_squares(&squares);
        let longest = squares.ncols();

        // The weights of shorter tuples are padded with 0.
        let shape = (phases.len(), 2, tuples.len(), power_of_three(longest));
        let weights = Array4::from_shape_fn(shape, |(phase, side, tuple, contents)| {
            tuples[tuple].slots[side]
                .get(contents)
                .map_or(0.0, |&slot| {
                    phases[phase].tuples[slot as usize] as f32 / UNIT
                })
        });

        let mut tensors = vec![
            ("tuple_squares", squares.into_dyn()),
            ("tuple_weights", weights.into_dyn()),
        ];
        if !self.features.is_empty() {
            let weight =
                |(phase, feature): (usize, usize)| phases[phase].features[feature] as f32 / UNIT;
            let weights = Array2::from_shape_fn((phases.len(), self.features.len()), weight);
            tensors.push(("feature_weights", weights.into_dyn()));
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

        let [first, second] = Side::BOTH.map(|side| G::pieces(position, side));
        let last_mover = !position.side_to_move();
        for tuple in &self.layout.tuples {
            let mut contents = 0;
            for (place, &square) in tuple.squares.iter().enumerate() {
                let digit = (first >> square & 1) + 2 * (second >> square & 1);
                contents += digit as usize * power_of_three(place);
            }
            features.push(tuple.slots[last_mover.index()][contents] as u16);
        }

        let values = G::features(position);
        features.extend(
            values[..self.features.len()]
                .iter()
                .map(|&value| value as u16),
        );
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

// The base-3 digits of a tuple's contents, as the first side sees them.
const EMPTY: usize = 0;
const OWN: usize = 1;
const OTHER: usize = 2;

/// Draws what a tuple network thinks a piece is worth on each square, and its features' weights.
///
/// A single weight means little, because many tuples overlap on a square. So each tuple's weights
/// are averaged over the contents of its other squares, and these means are added up.
fn draw<G: TupleBoard>(
    tuples: &[Tuple],
    features: &[(&str, i32)],
    phases: &[Phase],
    board: &Diagram,
) -> Drawing {
    let shown = shown_phases(phases);
    let worths: Vec<_> = shown
        .iter()
        .map(|(_, phase)| worth_by_cell::<G>(tuples, phase, board))
        .collect();
    let scale = colour_scale(worths.iter().flatten().map(|&(_, worth)| worth));

    let mut figures = Vec::new();
    for ((name, _), values) in shown.iter().zip(worths) {
        figures.push(Figure::BoardMap(HeatMap {
            caption: format!("a piece in the {name}"),
            size: board.size,
            values,
            scale,
            shows_numbers: true,
        }));
    }

    let instead = if G::PIECES_CHANGE_SIDES {
        "the opponent's piece"
    } else {
        "an empty square"
    };
    let mut note = format!(
        "What the tuples add to the first side's score for its piece on each square, in place of \
         {instead}: the mean over all that could stand nearby."
    );
    if !features.is_empty() {
        figures.push(Figure::Table(feature_table(features, &shown)));
        note += " The table has the weights of the hand-written features, in the same units.";
    }
    Drawing {
        note,
        arrangement: Arrangement::SideBySide,
        figures,
    }
}

/// The first, the middle and the last phase, with their names.
fn shown_phases(phases: &[Phase]) -> Vec<(&'static str, &Phase)> {
    match phases {
        [] => Vec::new(),
        [only] => vec![("whole game", only)],
        [first, last] => vec![("opening", first), ("ending", last)],
        [first, .., last] => {
            let middle = &phases[phases.len() / 2];
            vec![
                ("opening", first),
                ("middle game", middle),
                ("ending", last),
            ]
        }
    }
}

fn worth_by_cell<G: TupleBoard>(
    tuples: &[Tuple],
    phase: &Phase,
    board: &Diagram,
) -> Vec<(usize, f32)> {
    let instead = if G::PIECES_CHANGE_SIDES { OTHER } else { EMPTY };
    let mut worths = BTreeMap::new();
    for tuple in tuples {
        for (place, &square) in tuple.squares.iter().enumerate() {
            if G::REACHABLE >> square & 1 == 1 {
                let mean = |digit| mean_weight(tuple, phase, place, digit);
                let cell = board.cell(usize::from(square % 8), usize::from(square / 8));
                *worths.entry(cell).or_default() += mean(OWN) - mean(instead);
            }
        }
    }
    Vec::from_iter(worths)
}

/// The mean weight of those contents of a tuple that have this digit in this place.
fn mean_weight(tuple: &Tuple, phase: &Phase, place: usize, digit: usize) -> f32 {
    let [slots, _] = &tuple.slots;
    let mut sum = 0.0;
    for (contents, &slot) in slots.iter().enumerate() {
        if contents / power_of_three(place) % 3 == digit {
            sum += phase.tuples[slot as usize] as f32;
        }
    }
    sum / (slots.len() / 3) as f32 / UNIT
}

fn feature_table(features: &[(&str, i32)], shown: &[(&'static str, &Phase)]) -> Table {
    let mut headings = vec!["feature"];
    headings.extend(shown.iter().map(|&(name, _)| name));

    let mut rows = Vec::new();
    for (index, &(name, step)) in features.iter().enumerate() {
        let mut row = vec![TableCell::Heading(name.to_owned())];
        for (_, phase) in shown {
            let weight = phase.features[index] as f32 * step as f32 / UNIT;
            row.push(TableCell::Number(weight));
        }
        rows.push(row);
    }
    Table { headings, rows }
}
