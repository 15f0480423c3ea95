//! The `stones` and `window` networks: a sigmoid layer seen from each stone, with weights shared
//! along lines.
//!
//! The input is the 15×15 window centred on a stone, from its owner's side. A position is worth the
//! outputs summed over the mover's stones, minus those summed over the waiting side's. Each hidden
//! unit sees only one line through the stone, so the score is also a sum over the board's lines,
//! and can be read from a table.
//!
//! Units form *groups* of eight, which share their weights and read the four lines both ways. In
//! `stones` the units left over are idle. In `window` they form *pairs*. A pair reads the two
//! diagonals, or the row and the column, with weights that are the same both ways. So ten units give
//! the diagonals, on which stones lie further apart, a judge of their own.
//!
//! All weights are shared by the board's symmetries, which leaves few enough genes for a genetic
//! algorithm.

#[cfg(feature = "gpu")]
mod gpu;
mod table;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use weights::{Feed, StoneMatrices, UnitGroup, WINDOW_INPUTS, WINDOW_SIZE};

use super::line_cache::LineEvaluator;
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Parameters,
        eval::{
            Model, NetworkLayout, Tensors,
            figure::{Arrangement, Drawing, Figure, HeatMap, Table, TableCell, colour_scale},
        },
        game::Diagram,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};
use table::StoneTables;
use weights::{
    GENES_PER_STONES_GROUP, GENES_PER_WINDOW_GROUP, REACH, StoneWeights, UNITS_PER_GROUP,
    UNITS_PER_PAIR,
};

pub(crate) type StoneEvaluator = LineEvaluator<StoneTables>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct StoneNetwork {
    /// Whether it is `window`, and not `stones`.
    is_window: bool,
    /// The number of hidden units, the idle ones included.
    pub hidden: usize,
    /// Whether the side to move and the waiting side are told apart.
    tempo: bool,
}

/// The `stones` network that a config's keys describe.
pub(crate) fn network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let (hidden, tempo) = read_keys(parameters, "stones", UNITS_PER_GROUP)?;
    let network = StoneNetwork::stones(hidden, tempo);
    Ok(GameNetwork::with_layout(network))
}

/// The `window` network that a config's keys describe.
pub(crate) fn window_network(
    _start: &Gomoku,
    parameters: &Parameters,
) -> Result<GameNetwork<Gomoku>> {
    StoneNetwork::read_window(parameters).map(GameNetwork::with_layout)
}

/// The hidden units, which are of use in multiples of `step`, and the tempo.
fn read_keys(parameters: &Parameters, kind: &str, step: usize) -> Result<(usize, bool)> {
    let hidden = parameters.count("network.hidden")?;
    if hidden < UNITS_PER_GROUP {
        let problem = format!("the {kind} network needs eight units for its lines");
        return Err(Error::new(ErrorKind::Config, problem)
            .at("network.hidden")
            .fix("write 8 or more"));
    }
    parameters.note_rounding("network.hidden", hidden - hidden % step);
    Ok((hidden, parameters.flag("network.tempo")?))
}

impl StoneNetwork {
    pub(crate) fn stones(hidden: usize, tempo: bool) -> Self {
        Self {
            is_window: false,
            hidden,
            tempo,
        }
    }

    pub(crate) fn window(hidden: usize, tempo: bool) -> Self {
        Self {
            is_window: true,
            hidden,
            tempo,
        }
    }

    pub(crate) fn read_window(parameters: &Parameters) -> Result<Self> {
        let (hidden, tempo) = read_keys(parameters, "window", UNITS_PER_PAIR)?;
        Ok(Self::window(hidden, tempo))
    }

    pub(crate) fn weights(self, genes: &[f32]) -> StoneWeights {
        if self.is_window {
            StoneWeights::of_window(genes, self.hidden, self.tempo)
        } else {
            StoneWeights::of_stones(genes, self.hidden, self.tempo)
        }
    }

    pub(crate) fn matrices(self, genes: &[f32]) -> StoneMatrices {
        self.weights(genes).matrices(self.hidden)
    }
}

impl Model<Gomoku> for StoneNetwork {
    type Evaluator = StoneEvaluator;

    fn gene_count(&self) -> usize {
        if self.is_window {
            StoneWeights::window_gene_count(self.hidden)
        } else {
            StoneWeights::stones_gene_count(self.hidden, self.tempo)
        }
    }

    fn evaluator_bytes(&self) -> usize {
        let has_pair = self.is_window && self.hidden % UNITS_PER_GROUP >= UNITS_PER_PAIR;
        (1 + usize::from(has_pair)) * StoneTables::BYTES_OF_ONE
    }

    fn compile(&self, genes: &[f32]) -> StoneEvaluator {
        LineEvaluator::new(StoneTables::new(&self.weights(genes)))
    }

    fn genes_per_neuron(&self) -> usize {
        if self.is_window {
            GENES_PER_WINDOW_GROUP
        } else {
            GENES_PER_STONES_GROUP
        }
    }
}

impl NetworkLayout for StoneNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![WINDOW_INPUTS, self.hidden, 1]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.matrices(genes).live_units())
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.matrices(genes).tensors()
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(draw(&self.weights(genes)))
    }
}

const MAX_GROUPS_DRAWN: usize = 4;
/// The side of the square that a group's lines fit in.
const MAP_SIZE: usize = 2 * REACH as usize + 1;
const MAP_CENTRE: usize = MAP_SIZE * MAP_SIZE / 2;
/// A name for each of a feed's values.
const FEED_NAMES: [&str; 5] = [
    "own stone",
    "opposing stone",
    "off the board",
    "the centre",
    "factor on the output",
];

/// Draws the `stones` and `window` networks: the weights around a stone, and how each side's window
/// is fed.
fn draw(weights: &StoneWeights) -> Drawing {
    let full_groups = weights.groups.partition_point(|group| !group.is_pair());
    let (groups, pairs) = weights.groups.split_at(full_groups);

    let mut figures = Vec::new();
    let mut first_unit = 0;
    for (index, group) in weights.groups.iter().enumerate() {
        if group.is_pair() {
            figures.push(line_map(group, first_unit, scale_of(&[*group])));
        } else if index < MAX_GROUPS_DRAWN {
            figures.push(line_map(group, first_unit, scale_of(groups)));
        }
        first_unit += group.directions().len();
    }
    figures.push(Figure::Table(feed_table(weights)));

    let mut note = String::from(
        "The network looks along the four lines through each stone, here at the centre. Eight \
         units share these weights: the four drawn, and their mirror images. Blue is positive and \
         orange negative.",
    );
    if groups.len() > MAX_GROUPS_DRAWN {
        note += &format!(" These are {MAX_GROUPS_DRAWN} of {} groups.", groups.len());
    }
    if !pairs.is_empty() {
        note += " The other units come in pairs, and each reads one of the two lines drawn.";
    }

    Drawing {
        note,
        arrangement: Arrangement::SideBySide,
        figures,
    }
}

/// A colour scale that fits the weights of these groups.
fn scale_of(groups: &[UnitGroup]) -> f32 {
    let along_line = |&group: &UnitGroup| (-REACH..=REACH).map(move |steps| group.weight_at(steps));
    colour_scale(groups.iter().flat_map(along_line))
}

/// A group's weights, along each line that it reads.
fn line_map(group: &UnitGroup, first_unit: usize, scale: f32) -> Figure {
    let directions = group.directions();
    // A line that is read both ways is drawn as it is read one way.
    let ways = if group.is_pair() { 1 } else { 2 };
    let mut values = Vec::new();
    for (line, (right, up)) in directions.iter().step_by(ways).enumerate() {
        // The rows of a heat map run downwards.
        let stride = right - up * MAP_SIZE as isize;
        for steps in -REACH..=REACH {
            // The lines share the centre, so only the first one draws it.
            if steps != 0 || line == 0 {
                let cell = MAP_CENTRE.wrapping_add_signed(steps * stride);
                values.push((cell, group.weight_at(steps)));
            }
        }
    }

    let first = first_unit + 1;
    let last = first_unit + directions.len();
    Figure::HeatMap(HeatMap {
        caption: format!(
            "units {first} to {last}: bias {:+.2}, output {:+.2}",
            group.bias, group.output
        ),
        size: MAP_SIZE,
        values,
        scale,
        shows_numbers: true,
    })
}

fn feed_table(weights: &StoneWeights) -> Table {
    let mover = weights.mover.values();
    let waiting = weights.waiting.values();

    let mut rows = Vec::new();
    for (index, name) in FEED_NAMES.into_iter().enumerate() {
        rows.push(vec![
            TableCell::Heading(name.to_owned()),
            TableCell::Number(mover[index]),
            TableCell::Number(waiting[index]),
        ]);
    }
    Table {
        headings: vec!["input", "around the mover's stones", "around the other's"],
        rows,
    }
}
