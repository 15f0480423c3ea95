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

use super::StoneNetwork;
use crate::core::eval::{GeneReader, Model, SigmoidWeights, Tensors, sanitize_genes, vector};
use std::iter::repeat_n;

/// The side of the square window around a stone.
pub(crate) const WINDOW_SIZE: usize = 15;
pub(crate) const WINDOW_INPUTS: usize = WINDOW_SIZE * WINDOW_SIZE;
/// How many cells a unit sees on either side of the centre.
pub(super) const REACH: isize = 4;

/// The units of a full group: four lines, each read both ways.
pub(crate) const UNITS_PER_GROUP: usize = 8;
pub(super) const UNITS_PER_PAIR: usize = 2;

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

/// The lines that a group's units read. The shader takes the numbers as flags: the lowest bit is
/// for straight lines, the next for diagonals, and the highest for reading both ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LinesRead {
    /// A full group reads all four lines, both ways.
    AllLines = 0b111,
    /// A pair reads the row and the column, with weights that are the same both ways.
    Straight = 0b001,
    /// A pair reads the two diagonals likewise.
    Diagonals = 0b010,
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
    fn from_genes(inputs: [f32; 2], tempo: [f32; 4], sign: f32) -> Self {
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
    /// For the stones of the waiting side, and for those of the side to move.
    pub feeds: [Feed; 2],
    /// Whether a lone stone's worth is taken away for every stone.
    ///
    /// That changes no choice among positions with equally many stones. It keeps the score near zero
    /// when neither side has anything, so that openings can be judged level and searches of
    /// different depths compared.
    deducts_lone_stones: bool,
}

impl StoneNetwork {
    pub(crate) fn weights(self, genes: &[f32]) -> StoneWeights {
        let genes = sanitize_genes(genes, self.gene_count());
        let mut genes = GeneReader(genes.iter());
        // Without tempo, the genes that tell the two sides apart count as zero.
        let tempo = f32::from(self.tempo);

        let full_groups = repeat_n(LinesRead::AllLines, self.groups());
        let pairs = [LinesRead::Diagonals, LinesRead::Straight]
            .into_iter()
            .cycle();
        let readings = full_groups.chain(pairs.take(self.pairs()));
        let mut groups: Vec<_> = readings
            .map(|reading| self.read_group(reading, &mut genes))
            .collect();
        let inputs = genes.take();
        let differences = genes.take().map(|gene| tempo * gene);
        if !self.is_window {
            for group in &mut groups {
                group.centre = genes.next();
            }
        }
        StoneWeights {
            groups,
            feeds: [-1.0, 1.0].map(|sign| Feed::from_genes(inputs, differences, sign)),
            deducts_lone_stones: self.is_window,
        }
    }

    fn read_group(self, reading: LinesRead, genes: &mut GeneReader<'_>) -> UnitGroup {
        let mut behind = genes.take();
        let (ahead, output_scale) = if reading == LinesRead::AllLines {
            behind.reverse();
            (genes.take(), 1.0)
        } else {
            (behind, PAIR_OUTPUT_SCALE)
        };
        let [centre, bias, output] = if self.is_window {
            let [centre, bias, output] = genes.take();
            let log_output = (LOG_OUTPUT_SCALE * output).clamp(-MAX_LOG_OUTPUT, MAX_LOG_OUTPUT);
            [
                f32::from(self.tempo) * centre,
                bias,
                output_scale * libm::expf(log_output),
            ]
        } else {
            [0.0, genes.next(), genes.next()]
        };
        UnitGroup {
            reading,
            behind,
            ahead,
            centre,
            bias: BIAS_SCALE * bias,
            output,
        }
    }

    /// The full matrices that the shared weights stand for.
    pub(crate) fn matrices(self, genes: &[f32]) -> StoneMatrices {
        let weights = self.weights(genes);
        let mut network = SigmoidWeights::from_genes(&[], WINDOW_INPUTS, self.hidden);
        let mut units = network.units.iter_mut();
        for group in &weights.groups {
            for ((right, up), unit) in group.directions().iter().zip(&mut units) {
                let stride = up * WINDOW_SIZE as isize + right;
                for steps in -REACH..=REACH {
                    let input = (WINDOW_INPUTS / 2).wrapping_add_signed(steps * stride);
                    unit.weights[input] = group.weight_at(steps);
                }
                unit.bias = group.bias;
                unit.output = group.output;
            }
        }
        let [from_waiting, from_mover] = weights.feeds.map(|feed| weights.deduction(feed));
        StoneMatrices {
            network,
            feeds: weights.feeds,
            score_biases: [0.0, -from_mover, from_waiting],
        }
    }
}

impl StoneWeights {
    /// The sum of some value over the full groups, and over the pairs.
    pub(super) fn sums(&self, value: impl Fn(&UnitGroup) -> f32) -> [f32; 2] {
        [false, true].map(|is_pair| {
            let is_chosen = |group: &&UnitGroup| group.is_pair() == is_pair;
            self.groups.iter().filter(is_chosen).map(&value).sum()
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
}

/// A network over the window around a stone with its weights written out in full, and how that
/// window is fed.
#[derive(Clone, Debug)]
pub(crate) struct StoneMatrices {
    pub network: SigmoidWeights,
    /// For the stones of the waiting side, and for those of the side to move.
    pub feeds: [Feed; 2],
    /// What is added to the score: once, for each of the mover's stones, and for each of the others.
    pub score_biases: [f32; 3],
}

impl StoneMatrices {
    /// `stones` has no score biases, and exports none.
    pub(crate) fn tensors(self, has_score_biases: bool) -> Tensors {
        let [waiting, mover] = self.feeds;
        let mut tensors = self.network.tensors();
        tensors.push(("mover_feed", vector(&mover.values())));
        tensors.push(("waiting_feed", vector(&waiting.values())));
        if has_score_biases {
            tensors.push(("score_biases", vector(&self.score_biases)));
        }
        tensors
    }

    pub(crate) fn live_units(mut self) -> usize {
        // The centre always holds the stone itself, so it says nothing about the board.
        for unit in &mut self.network.units {
            unit.weights[WINDOW_INPUTS / 2] = 0.0;
        }
        self.network.live_units()
    }
}
