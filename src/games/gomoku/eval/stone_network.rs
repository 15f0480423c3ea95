//! The network seen from each stone, with weights shared along lines: what its genes mean.
//!
//! The input is the 15×15 window centred on a stone, from its owner's side. A position is worth the
//! outputs summed over the mover's stones minus those summed over the waiting side's.

use super::{
    board_network::{INPUTS, SIZE},
    lines::LineEvaluator,
    stone_table::StoneTable,
};
use crate::{
    core::eval::{Model, Network, NetworkLayout, Tensors, layout::vector, model::sanitize_genes},
    games::gomoku::rules::Gomoku,
};

/// Four directions, each way round: the units that share one set of weights.
pub(crate) const UNITS_PER_GROUP: usize = 8;
const GENES_PER_GROUP: usize = 10;
const DIRECTIONS: [(isize, isize); UNITS_PER_GROUP] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, -1),
    (1, -1),
    (-1, 1),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoneNetwork {
    /// Units beyond a multiple of eight are idle.
    pub hidden: usize,
    /// Whether the side to move and the waiting side are told apart.
    pub tempo: bool,
}

/// The weights that eight line units share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    /// For the cells one to four behind the centre, and one to four ahead of it.
    pub behind: [f32; 4],
    pub ahead: [f32; 4],
    pub centre: f32,
    pub bias: f32,
    pub output: f32,
}

/// How the window around one side's stones is fed, and how much its output counts. Empty is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feed {
    pub centre: f32,
    pub own: f32,
    pub opposing: f32,
    pub wall: f32,
    pub factor: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct StoneWeights {
    pub(super) groups: Vec<Group>,
    pub mover: Feed,
    pub waiting: Feed,
}

impl StoneNetwork {
    fn groups(self) -> usize {
        self.hidden / UNITS_PER_GROUP
    }

    pub(crate) fn weights(self, genes: &[f32]) -> StoneWeights {
        let genes = sanitize_genes(genes, self.gene_count());
        let (shared, rest) = genes.split_at(self.groups() * GENES_PER_GROUP);
        let (inputs, tempo) = rest.split_at(2);
        // Without tempo these genes are absent, and zero makes the two sides alike.
        let tempo = |index: usize| tempo.get(index).copied().unwrap_or(0.0);
        let groups = shared
            .as_chunks::<GENES_PER_GROUP>()
            .0
            .iter()
            .enumerate()
            .map(|(index, genes)| Group {
                behind: [genes[3], genes[2], genes[1], genes[0]],
                ahead: [genes[4], genes[5], genes[6], genes[7]],
                centre: tempo(4 + index),
                bias: 2.0 * genes[8],
                output: genes[9],
            });
        let feed = |sign: f32| Feed {
            centre: sign,
            own: 1.0 + sign * tempo(0) / 4.0,
            opposing: inputs[0] - 1.0 + sign * tempo(1),
            wall: inputs[1] - 1.0 + sign * tempo(2),
            factor: libm::expf((sign * tempo(3) / 2.0).clamp(-4.0, 4.0)),
        };
        StoneWeights {
            groups: groups.collect(),
            mover: feed(1.0),
            waiting: feed(-1.0),
        }
    }

    /// The full matrices that the shared weights stand for.
    pub(crate) fn expand(self, weights: &StoneWeights) -> Network {
        let mut network = Network::zeros(INPUTS, self.hidden);
        for (index, group) in weights.groups.iter().enumerate() {
            for (unit, (right, up)) in (index * UNITS_PER_GROUP..).zip(DIRECTIONS) {
                let input = |steps: isize| {
                    (INPUTS / 2).wrapping_add_signed(steps * (up * SIZE as isize + right))
                };
                for distance in 0..4 {
                    network.hidden_weights[(unit, input(-1 - distance as isize))] =
                        group.behind[distance];
                    network.hidden_weights[(unit, input(1 + distance as isize))] =
                        group.ahead[distance];
                }
                network.hidden_weights[(unit, input(0))] = group.centre;
                network.hidden_biases[unit] = group.bias;
                network.output_weights[unit] = group.output;
            }
        }
        network
    }
}

impl NetworkLayout for StoneNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![INPUTS, self.hidden, 1]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let weights = self.weights(genes);
        let feed =
            |feed: Feed| vector(&[feed.own, feed.opposing, feed.wall, feed.centre, feed.factor]);
        let feeds = vec![
            ("mover_feed", feed(weights.mover)),
            ("waiting_feed", feed(weights.waiting)),
        ];
        [self.expand(&weights).tensors(), feeds].concat()
    }
}

impl Model<Gomoku> for StoneNetwork {
    type Evaluator = LineEvaluator<StoneTable>;

    fn gene_count(&self) -> usize {
        self.groups() * GENES_PER_GROUP + 2 + if self.tempo { 4 + self.groups() } else { 0 }
    }

    fn compile(&self, genes: &[f32]) -> Self::Evaluator {
        LineEvaluator::new(StoneTable::new(&self.weights(genes)))
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_GROUP
    }
}
