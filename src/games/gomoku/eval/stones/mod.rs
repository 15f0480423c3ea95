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
mod weights;

pub(crate) use weights::{Feed, StoneMatrices, WINDOW_INPUTS, WINDOW_SIZE};

use super::line_cache::LineEvaluator;
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Parameters,
        eval::{
            Model, NetworkLayout, Tensors,
            figure::{Arrangement, Drawing, Figure, HeatMap, TableCell, colour_scale},
        },
        game::Diagram,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};
use table::StoneTables;
use weights::{REACH, StoneWeights, UNITS_PER_GROUP, UNITS_PER_PAIR, UnitGroup};

const GENES_PER_GROUP: usize = 10;
const GENES_PER_PAIR: usize = 7;
const INPUT_GENES: usize = 2;
const TEMPO_GENES: usize = 4;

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
    StoneNetwork::read(parameters, false).map(GameNetwork::with_layout)
}

/// The `window` network that a config's keys describe.
pub(crate) fn window_network(
    _start: &Gomoku,
    parameters: &Parameters,
) -> Result<GameNetwork<Gomoku>> {
    StoneNetwork::read(parameters, true).map(GameNetwork::with_layout)
}

impl StoneNetwork {
    #[cfg(any(test, feature = "gpu"))]
    pub(crate) fn stones(hidden: usize, tempo: bool) -> Self {
        Self {
            is_window: false,
            ..Self::window(hidden, tempo)
        }
    }

    pub(crate) fn window(hidden: usize, tempo: bool) -> Self {
        Self {
            is_window: true,
            hidden,
            tempo,
        }
    }

    /// The network that a config's keys describe.
    pub(super) fn read(parameters: &Parameters, is_window: bool) -> Result<Self> {
        let hidden = parameters.count("network.hidden")?;
        if hidden < UNITS_PER_GROUP {
            let kind = if is_window { "window" } else { "stones" };
            let problem = format!("the {kind} network needs eight units for its lines");
            return Err(Error::new(ErrorKind::Config, problem)
                .at("network.hidden")
                .fix("write 8 or more"));
        }
        let network = Self {
            is_window,
            ..Self::window(hidden, parameters.flag("network.tempo")?)
        };
        let used = network.groups() * UNITS_PER_GROUP + network.pairs() * UNITS_PER_PAIR;
        parameters.note_rounding("network.hidden", used);
        Ok(network)
    }

    /// The number of full groups.
    fn groups(self) -> usize {
        self.hidden / UNITS_PER_GROUP
    }

    fn pairs(self) -> usize {
        usize::from(self.is_window) * (self.hidden % UNITS_PER_GROUP / UNITS_PER_PAIR)
    }
}

impl Model<Gomoku> for StoneNetwork {
    type Evaluator = LineEvaluator<StoneTables>;

    /// The tables in `weights` list them.
    fn gene_count(&self) -> usize {
        let for_tempo = match (self.is_window, self.tempo) {
            (true, _) => TEMPO_GENES,
            (false, true) => TEMPO_GENES + self.groups(),
            (false, false) => 0,
        };
        let for_units = self.groups() * self.genes_per_neuron() + self.pairs() * GENES_PER_PAIR;
        for_units + INPUT_GENES + for_tempo
    }

    fn evaluator_bytes(&self) -> usize {
        (1 + usize::from(self.pairs() > 0)) * StoneTables::BYTES_OF_ONE
    }

    fn compile(&self, genes: &[f32]) -> LineEvaluator<StoneTables> {
        LineEvaluator::new(StoneTables::new(&self.weights(genes)))
    }

    fn genes_per_neuron(&self) -> usize {
        // Only `window` keeps the weight of the centre with its group.
        GENES_PER_GROUP + usize::from(self.is_window)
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
        self.matrices(genes).tensors(self.is_window)
    }

    /// The weights around a stone, and how each side's window is fed.
    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        let weights = self.weights(genes);
        let full_groups = weights.groups.partition_point(|group| !group.is_pair());

        // The figures share one legend, and so one scale.
        let along_line =
            |&group: &UnitGroup| (-REACH..=REACH).map(move |steps| group.weight_at(steps));
        let scale = colour_scale(weights.groups.iter().flat_map(along_line));

        let mut figures = Vec::new();
        let mut first_unit = 0;
        for (index, group) in weights.groups.iter().enumerate() {
            if group.is_pair() || index < MAX_GROUPS_DRAWN {
                figures.push(line_map(group, first_unit, scale));
            }
            first_unit += group.directions().len();
        }
        figures.push(feed_table(&weights));

        let mut note = String::from(
            "The network looks along the four lines through each stone, here at the centre. Eight \
             units share these weights: the four drawn, and their mirror images. Blue is positive \
             and orange negative.",
        );
        if full_groups > MAX_GROUPS_DRAWN {
            note += &format!(" These are {MAX_GROUPS_DRAWN} of {full_groups} groups.");
        }
        if weights.groups.len() > full_groups {
            note += " The other units come in pairs, and each reads one of the two lines drawn.";
        }

        Some(Drawing {
            note,
            arrangement: Arrangement::SideBySide,
            figures,
        })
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

fn feed_table(weights: &StoneWeights) -> Figure {
    let [waiting, mover] = weights.feeds.map(Feed::values);
    let mut rows = Vec::new();
    for (index, name) in FEED_NAMES.into_iter().enumerate() {
        rows.push(vec![
            TableCell::Heading(name.to_owned()),
            TableCell::Number(mover[index]),
            TableCell::Number(waiting[index]),
        ]);
    }
    Figure::Table {
        headings: vec!["input", "around the mover's stones", "around the other's"],
        rows,
    }
}
