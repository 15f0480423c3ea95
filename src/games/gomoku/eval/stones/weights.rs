//! What the genes of the `stones` and `window` networks mean.
//!
//! | genes of `stones`, in order | meaning |
//! |---|---|
//! | 10 for each group | the weights at -4 to -1 and at 1 to 4; half the bias; the output weight |
//! | 2 | the inputs for an opposing stone and for a wall, each plus 1 |
//! | 4, with tempo | how the mover's [`Feed`] differs from the waiting side's |
//! | 1 for each group, with tempo | the weight of the centre |
//!
//! | genes of `window`, in order | meaning |
//! |---|---|
//! | 11 for each group | the weights at -4 to -1 and at 1 to 4; then the centre, bias and output |
//! | 7 for each pair | the weights at ±1 to ±4; then the same three |
//! | 6 | the [`Feed`]s, as in `stones` |
//!
//! In `window`, biases and outputs have scales of their own, so that one size of mutation suits every
//! gene.
//!
//! Its output weights are positive. That loses nothing, as sigmoid(-x) = 1 - sigmoid(x), and it
//! spares crossover from mixing two forms of one unit that have opposite signs.

use crate::core::eval::{Tensors, sanitize_genes, sigmoid::SigmoidWeights, vector};

/// The side of the square window around a stone.
pub(crate) const WINDOW_SIZE: usize = 15;
pub(crate) const WINDOW_INPUTS: usize = WINDOW_SIZE * WINDOW_SIZE;
/// How many cells a unit sees on either side of the centre.
pub(super) const REACH: isize = 4;

/// The units of a full group: four lines, each read both ways.
pub(crate) const UNITS_PER_GROUP: usize = 8;
pub(super) const UNITS_PER_PAIR: usize = 2;

pub(super) const GENES_PER_STONES_GROUP: usize = 10;
pub(super) const GENES_PER_WINDOW_GROUP: usize = 11;
const GENES_PER_PAIR: usize = 7;
const INPUT_GENES: usize = 2;
const TEMPO_GENES: usize = 4;
const FEED_GENES: usize = INPUT_GENES + TEMPO_GENES;
/// The logarithm of a feed's factor is clamped to ± this.
const MAX_LOG_FACTOR: f32 = 4.0;

/// What a gene is multiplied by to give a bias.
const BIAS_SCALE: f32 = 2.0;
/// What a gene is multiplied by to give the logarithm of an output weight.
const LOG_OUTPUT_SCALE: f32 = 0.25;
/// A pair's output weight starts this much smaller than a group's. A pair sees only half of the
/// lines, so it should correct the groups and not outweigh them.
const PAIR_OUTPUT_SCALE: f32 = 0.25;
/// The logarithm of an output weight is clamped to ± this.
const MAX_LOG_OUTPUT: f32 = 4.0;

/// The lines that a group's units read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinesRead {
    /// A full group reads all four lines, both ways.
    AllLines,
    /// A pair reads the row and the column, with weights that are the same both ways.
    Straight,
    /// A pair reads the two diagonals likewise.
    Diagonals,
}

/// The weights that several units share, each along a line of its own.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitGroup {
    pub reading: LinesRead,
    /// For the four cells behind the centre, nearest first.
    pub behind: [f32; 4],
    /// For the four cells ahead of the centre, nearest first.
    pub ahead: [f32; 4],
    pub centre: f32,
    pub bias: f32,
    pub output: f32,
}

impl UnitGroup {
    pub(crate) fn is_pair(&self) -> bool {
        self.reading != LinesRead::AllLines
    }

    /// The direction of each unit, as steps right and up.
    pub(crate) fn directions(&self) -> &'static [(isize, isize)] {
        match self.reading {
            LinesRead::AllLines => &[
                (1, 0),
                (-1, 0),
                (0, 1),
                (0, -1),
                (1, 1),
                (-1, -1),
                (1, -1),
                (-1, 1),
            ],
            LinesRead::Straight => &[(1, 0), (0, 1)],
            LinesRead::Diagonals => &[(1, 1), (1, -1)],
        }
    }

    /// The weight of the cell that lies `steps` ahead of the centre, within ±[`REACH`].
    pub(super) fn weight_at(&self, steps: isize) -> f32 {
        match steps {
            ..0 => self.behind[steps.unsigned_abs() - 1],
            0 => self.centre,
            1.. => self.ahead[steps.unsigned_abs() - 1],
        }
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
    fn from_genes(inputs: &[f32], tempo: &[f32], sign: f32) -> Self {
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
    /// The full groups, and then the pairs.
    pub groups: Vec<UnitGroup>,
    /// For the stones of the side to move.
    pub mover: Feed,
    /// For the stones of the other side.
    pub waiting: Feed,
    /// Whether a lone stone's worth is taken away for every stone.
    ///
    /// That changes no choice among positions with equally many stones. It keeps the score near zero
    /// when neither side has anything, so that openings can be judged level and searches of
    /// different depths compared.
    deducts_lone_stones: bool,
}

impl StoneWeights {
    pub(super) fn stones_gene_count(hidden: usize, has_tempo: bool) -> usize {
        let groups = hidden / UNITS_PER_GROUP;
        let tempo_genes = if has_tempo { TEMPO_GENES + groups } else { 0 };
        groups * GENES_PER_STONES_GROUP + INPUT_GENES + tempo_genes
    }

    pub(super) fn of_stones(genes: &[f32], hidden: usize, has_tempo: bool) -> Self {
        let mut genes = sanitize_genes(genes, Self::stones_gene_count(hidden, has_tempo));
        // Without tempo the last genes are absent. Zeros in their place make the two sides alike.
        genes.resize(Self::stones_gene_count(hidden, true), 0.0);

        let (shared, rest) = genes.split_at(hidden / UNITS_PER_GROUP * GENES_PER_STONES_GROUP);
        let (inputs, rest) = rest.split_at(INPUT_GENES);
        let (tempo, centres) = rest.split_at(TEMPO_GENES);

        let group = |(genes, &centre): (&[f32], &f32)| UnitGroup {
            reading: LinesRead::AllLines,
            behind: [genes[3], genes[2], genes[1], genes[0]],
            ahead: [genes[4], genes[5], genes[6], genes[7]],
            centre,
            bias: BIAS_SCALE * genes[8],
            output: genes[9],
        };
        Self {
            groups: shared
                .chunks(GENES_PER_STONES_GROUP)
                .zip(centres)
                .map(group)
                .collect(),
            mover: Feed::from_genes(inputs, tempo, 1.0),
            waiting: Feed::from_genes(inputs, tempo, -1.0),
            deducts_lone_stones: false,
        }
    }

    pub(super) fn window_gene_count(hidden: usize) -> usize {
        let groups = hidden / UNITS_PER_GROUP;
        let pairs = hidden % UNITS_PER_GROUP / UNITS_PER_PAIR;
        groups * GENES_PER_WINDOW_GROUP + pairs * GENES_PER_PAIR + FEED_GENES
    }

    /// Without tempo, the genes that tell the two sides apart count as zero.
    pub(super) fn of_window(genes: &[f32], hidden: usize, has_tempo: bool) -> Self {
        let genes = sanitize_genes(genes, Self::window_gene_count(hidden));
        let (units, feeds) = genes.split_at(genes.len() - FEED_GENES);
        let (groups, pairs) = units.split_at(hidden / UNITS_PER_GROUP * GENES_PER_WINDOW_GROUP);
        let tempo = if has_tempo { 1.0 } else { 0.0 };

        let group = |genes: &[f32]| UnitGroup {
            reading: LinesRead::AllLines,
            behind: [genes[3], genes[2], genes[1], genes[0]],
            ahead: [genes[4], genes[5], genes[6], genes[7]],
            centre: tempo * genes[8],
            bias: BIAS_SCALE * genes[9],
            output: output_weight(genes[10]),
        };
        let pair = |(index, genes): (usize, &[f32])| {
            let weights = [genes[0], genes[1], genes[2], genes[3]];
            UnitGroup {
                reading: [LinesRead::Diagonals, LinesRead::Straight][index % 2],
                behind: weights,
                ahead: weights,
                centre: tempo * genes[4],
                bias: BIAS_SCALE * genes[5],
                output: PAIR_OUTPUT_SCALE * output_weight(genes[6]),
            }
        };

        let (inputs, differences) = feeds.split_at(INPUT_GENES);
        let differences: Vec<f32> = differences.iter().map(|gene| tempo * gene).collect();
        let groups = groups.chunks(GENES_PER_WINDOW_GROUP).map(group);
        let pairs = pairs.chunks(GENES_PER_PAIR).enumerate().map(pair);
        Self {
            groups: groups.chain(pairs).collect(),
            mover: Feed::from_genes(inputs, &differences, 1.0),
            waiting: Feed::from_genes(inputs, &differences, -1.0),
            deducts_lone_stones: true,
        }
    }

    /// The sum of some value over the full groups, and over the pairs.
    pub(super) fn sums(&self, value: impl Fn(&UnitGroup) -> f32) -> [f32; 2] {
        [false, true].map(|is_pair| {
            let groups = self.groups.iter();
            groups
                .filter(|group| group.is_pair() == is_pair)
                .map(&value)
                .sum()
        })
    }

    /// What is taken away from the worth of each stone to its owner, under one side's feed.
    pub(super) fn deduction(&self, feed: Feed) -> f32 {
        if !self.deducts_lone_stones {
            return 0.0;
        }
        let [groups, pairs] = self.sums(|group| {
            let sum = group.bias + group.centre * feed.centre;
            group.output / (1.0 + libm::expf(-sum))
        });
        feed.factor * (UNITS_PER_GROUP as f32 * groups + UNITS_PER_PAIR as f32 * pairs)
    }

    /// The full matrices, with `hidden` units, that the shared weights stand for.
    pub(super) fn matrices(&self, hidden: usize) -> StoneMatrices {
        let mut network = SigmoidWeights::zeros(WINDOW_INPUTS, hidden);
        let mut unit = 0;
        for group in &self.groups {
            for (right, up) in group.directions() {
                let stride = up * WINDOW_SIZE as isize + right;
                for steps in -REACH..=REACH {
                    let input = (WINDOW_INPUTS / 2).wrapping_add_signed(steps * stride);
                    network.hidden_weights[(unit, input)] = group.weight_at(steps);
                }
                network.hidden_biases[unit] = group.bias;
                network.output_weights[unit] = group.output;
                unit += 1;
            }
        }
        let biases = [
            0.0,
            -self.deduction(self.mover),
            self.deduction(self.waiting),
        ];
        StoneMatrices {
            network,
            feeds: [self.mover, self.waiting],
            score_biases: self.deducts_lone_stones.then_some(biases),
        }
    }
}

fn output_weight(gene: f32) -> f32 {
    libm::expf((LOG_OUTPUT_SCALE * gene).clamp(-MAX_LOG_OUTPUT, MAX_LOG_OUTPUT))
}

/// A network over the window around a stone with its weights written out in full, and how that
/// window is fed.
#[derive(Clone, Debug)]
pub(crate) struct StoneMatrices {
    pub network: SigmoidWeights,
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
