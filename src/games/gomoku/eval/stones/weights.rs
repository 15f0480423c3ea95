//! What the genes of the `stones` network mean.
//!
//! | genes, in order | meaning |
//! |---|---|
//! | 10 for each group | the weights at -4 to -1 and at 1 to 4; half the bias; the output weight |
//! | 2 | the inputs for an opposing stone and for a wall, each plus 1 |
//! | 4, with tempo | how the mover's [`Feed`] differs from the waiting side's |
//! | 1 for each group, with tempo | the weight of the centre |

use crate::core::eval::{Network, model::sanitize_genes};

/// The side of the square window around a stone.
pub(crate) const WINDOW_SIZE: usize = 15;
pub(crate) const WINDOW_INPUTS: usize = WINDOW_SIZE * WINDOW_SIZE;
/// How many cells a unit sees on either side of the centre.
pub(super) const REACH: isize = 4;

/// Four lines, each read both ways: the units that share one set of weights.
pub(crate) const UNITS_PER_GROUP: usize = 8;
/// The direction of each unit of a group, as steps right and up. Each pair shares a line.
pub(crate) const DIRECTIONS: [(isize, isize); UNITS_PER_GROUP] = [
    (1, 0),
    (-1, 0),
    (0, 1),
    (0, -1),
    (1, 1),
    (-1, -1),
    (1, -1),
    (-1, 1),
];

pub(super) const GENES_PER_GROUP: usize = 10;
const INPUT_GENES: usize = 2;
const TEMPO_GENES: usize = 4;
pub(crate) const FEED_GENES: usize = INPUT_GENES + TEMPO_GENES;
/// The logarithm of a feed's factor is clamped to ± this.
const MAX_LOG_FACTOR: f32 = 4.0;

/// The weights that several units share, each along a line of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    /// For the four cells behind the centre, nearest first.
    pub behind: [f32; 4],
    /// For the four cells ahead of the centre, nearest first.
    pub ahead: [f32; 4],
    pub centre: f32,
    pub bias: f32,
    pub output: f32,
}

impl Group {
    /// The weight of the cell that lies `steps` ahead of the centre, within ±[`REACH`].
    pub(super) fn weight_at(&self, steps: isize) -> f32 {
        match steps {
            ..0 => self.behind[steps.unsigned_abs() - 1],
            0 => self.centre,
            1.. => self.ahead[steps.unsigned_abs() - 1],
        }
    }

    /// Gives these weights to one unit of a network, along the line in a direction.
    pub(crate) fn write_unit(
        &self,
        network: &mut Network,
        unit: usize,
        (right, up): (isize, isize),
    ) {
        let stride = up * WINDOW_SIZE as isize + right;
        for steps in -REACH..=REACH {
            let input = (WINDOW_INPUTS / 2).wrapping_add_signed(steps * stride);
            network.hidden_weights[(unit, input)] = self.weight_at(steps);
        }
        network.hidden_biases[unit] = self.bias;
        network.output_weights[unit] = self.output;
    }
}

/// The input for each kind of cell in the window around one side's stones. An empty cell is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feed {
    pub centre: f32,
    pub own: f32,
    pub opposing: f32,
    /// A cell off the board.
    pub wall: f32,
    /// What the network's output is multiplied by.
    pub factor: f32,
}

impl Feed {
    /// Reads the two genes for the inputs and the four for tempo. `sign` is 1 for the mover and -1
    /// for the waiting side.
    pub(crate) fn from_genes(inputs: &[f32], tempo: &[f32], sign: f32) -> Self {
        Self {
            centre: sign,
            own: 1.0 + sign * tempo[0] / 4.0,
            opposing: inputs[0] - 1.0 + sign * tempo[1],
            wall: inputs[1] - 1.0 + sign * tempo[2],
            factor: libm::expf((sign * tempo[3] / 2.0).clamp(-MAX_LOG_FACTOR, MAX_LOG_FACTOR)),
        }
    }

    /// The values in the order in which they are exported and drawn.
    pub(super) fn values(self) -> [f32; 5] {
        [self.own, self.opposing, self.wall, self.centre, self.factor]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct StoneWeights {
    pub groups: Vec<Group>,
    /// For the stones of the side to move.
    pub mover: Feed,
    /// For the stones of the other side.
    pub waiting: Feed,
}

impl StoneWeights {
    pub(super) fn gene_count(groups: usize, has_tempo: bool) -> usize {
        let tempo_genes = if has_tempo { TEMPO_GENES + groups } else { 0 };
        groups * GENES_PER_GROUP + INPUT_GENES + tempo_genes
    }

    pub(super) fn from_genes(genes: &[f32], groups: usize, has_tempo: bool) -> Self {
        let mut genes = sanitize_genes(genes, Self::gene_count(groups, has_tempo));
        // Without tempo the last genes are absent. Zeros in their place make the two sides alike.
        genes.resize(Self::gene_count(groups, true), 0.0);

        let (shared, rest) = genes.split_at(groups * GENES_PER_GROUP);
        let (inputs, rest) = rest.split_at(INPUT_GENES);
        let (tempo, centres) = rest.split_at(TEMPO_GENES);

        let group = |(genes, &centre): (&[f32], &f32)| Group {
            behind: [genes[3], genes[2], genes[1], genes[0]],
            ahead: [genes[4], genes[5], genes[6], genes[7]],
            centre,
            bias: 2.0 * genes[8],
            output: genes[9],
        };
        Self {
            groups: shared
                .chunks(GENES_PER_GROUP)
                .zip(centres)
                .map(group)
                .collect(),
            mover: Feed::from_genes(inputs, tempo, 1.0),
            waiting: Feed::from_genes(inputs, tempo, -1.0),
        }
    }
}
