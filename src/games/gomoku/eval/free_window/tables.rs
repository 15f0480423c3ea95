//! The weights laid out so that one vector holds a value for every hidden unit, and the evaluator
//! that plays from them.
//!
//! A window is mostly empty, so a stone's hidden sums are built from the other stones alone: one
//! row of a table for each. The walls always fill the window outside a rectangle, whose weights are
//! summed in four lookups from a summed-area table.
//!
//! Sums are kept as the exponents that [`weighted_sigmoid`] takes. Worths are to the waiting side,
//! which has just moved.

use crate::{
    core::{
        eval::{
            Evaluator, Score,
            kernel::{ROUNDER, TO_EXPONENT, add, round, scale_to_fit, weighted_sigmoid},
        },
        game::{Game, Side},
        inlined, simd,
    },
    games::gomoku::{
        eval::stones::{Feed, StoneMatrices, WINDOW_INPUTS, WINDOW_SIZE},
        rules::{Cell, Gomoku, MAX_SIZE, Undo},
    },
};
use std::{ops::Add, sync::Arc};

/// The most hidden units that a network can have.
pub(super) const LANES: usize = 16;
/// A value for each hidden unit, and zeros after them.
pub(super) type Units = [f32; LANES];

/// The roles of a stone: it is the waiting side's, or that of the side to move.
pub(super) const WAITING: usize = 0;
pub(super) const MOVER: usize = 1;
/// The sign of each role's outputs.
pub(super) const SIGNS: [f32; 2] = [1.0, -1.0];

const REACH: usize = WINDOW_SIZE / 2;
pub(super) const CENTRE: usize = WINDOW_INPUTS / 2;
/// A table has a row for every byte. Those past the last input are zero, as is the centre's.
const ROWS: usize = 256;
/// The side of a summed-area table.
pub(super) const CORNERS: usize = WINDOW_SIZE + 1;

/// Rows of the board lie this far apart among places, so that each difference is one displacement.
const STRIDE: usize = 64;
const DISPLACEMENTS: usize = 4096;
const NO_DISPLACEMENT: usize = MAX_SIZE as usize * (STRIDE + 1);

/// The input that lies at each displacement from the centre, or a row of zeros.
static INPUT_AT: [u8; DISPLACEMENTS] = {
    let mut inputs = [u8::MAX; DISPLACEMENTS];
    let corner = NO_DISPLACEMENT - REACH * (STRIDE + 1);
    let mut input = 0;
    while input < WINDOW_INPUTS {
        inputs[corner + input / WINDOW_SIZE * STRIDE + input % WINDOW_SIZE] = input as u8;
        input += 1;
    }
    inputs
};

/// Hidden sums are scaled to fit in this many bits, when they are rounded.
const SUM_BITS: i32 = 22;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stone {
    place: usize,
    role: usize,
}

impl Stone {
    #[inline(always)]
    pub(super) fn new(cell: Cell, role: usize) -> Self {
        let place = cell.row() * STRIDE + cell.column();
        Self { place, role }
    }

    /// The remainder changes no role, but lets the compiler drop range checks.
    #[inline(always)]
    pub(super) fn role(self) -> usize {
        self.role % 2
    }

    /// The row of a table for another stone, in this one's window.
    #[inline(always)]
    pub(super) fn input_of(self, other: Self) -> usize {
        INPUT_AT[(NO_DISPLACEMENT + other.place - self.place) % DISPLACEMENTS].into()
    }

    /// The rows, and the columns, at which the board begins and ends in this stone's window.
    #[inline(always)]
    pub(super) fn board_in_window(self, size: usize) -> [[usize; 2]; 2] {
        let ends = |at: usize| {
            let end = (REACH + size).saturating_sub(at).min(WINDOW_SIZE);
            [REACH.saturating_sub(at), end]
        };
        [ends(self.place / STRIDE), ends(self.place % STRIDE)]
    }
}

/// The input for a stone in the window around another.
pub(super) fn input_value(feed: Feed, role: usize, other_role: usize) -> f32 {
    if role == other_role {
        feed.own
    } else {
        feed.opposing
    }
}

/// A row for each input, by the roles of the stone at the centre and of the stone that it sees.
#[derive(Debug)]
#[repr(align(64))]
pub(super) struct Rows(pub [[[Units; ROWS]; 2]; 2]);

impl Default for Rows {
    fn default() -> Self {
        Self([[[[0.0; LANES]; ROWS]; 2]; 2])
    }
}

#[derive(Debug)]
pub(super) struct Tables {
    pub rows: Box<Rows>,
    /// The sum of the weights in the window's rows and columns before each corner.
    summed_areas: [[Units; CORNERS]; CORNERS],
    /// For each role, the feed, the exponents with nothing around, and the signed output weights.
    pub feeds: [Feed; 2],
    biases: [Units; 2],
    pub outputs: [Units; 2],
    /// Adding this and taking it away again rounds a term of a hidden sum. Zero rounds nothing.
    rounder: f32,
}

impl Tables {
    /// Without a `unit` these are the network's weights as they are, for learning. With one, the
    /// outputs are multiplied by it, and the hidden sums are rounded so as to be exact in any order.
    pub(super) fn new(matrices: &StoneMatrices, unit: Option<f32>) -> Self {
        let network = &matrices.network;
        let feeds = matrices.feeds;

        let inputs = feeds.map(|feed| [feed.own, feed.opposing, feed.wall, feed.centre]);
        let sizes = inputs.into_iter().flatten().map(f32::abs);
        let largest_input = sizes.fold(0.0, f32::max);
        let (unit, rounder) = unit.map_or((1.0, 0.0), |unit| {
            let largest_exponent = network.largest_sum(largest_input) * TO_EXPONENT.abs();
            (unit, ROUNDER / scale_to_fit(largest_exponent, SUM_BITS))
        });

        let mut by_input = [[0.0; LANES]; WINDOW_INPUTS];
        for (lane, hidden) in network.units.iter().enumerate() {
            for (units, weight) in by_input.iter_mut().zip(&hidden.weights) {
                units[lane] = weight * TO_EXPONENT;
            }
        }
        let centres = std::mem::take(&mut by_input[CENTRE]);

        let mut rows = Box::<Rows>::default();
        let mut biases = [[0.0; LANES]; 2];
        let mut outputs = [[0.0; LANES]; 2];
        for (role, feed) in feeds.into_iter().enumerate() {
            for (other_role, table) in rows.0[role].iter_mut().enumerate() {
                let input = input_value(feed, role, other_role);
                for (row, units) in table.iter_mut().zip(&by_input) {
                    *row = inlined::from_fn(|lane| units[lane] * input + rounder - rounder);
                }
            }
            for (lane, hidden) in network.units.iter().enumerate() {
                biases[role][lane] = hidden.bias * TO_EXPONENT + centres[lane] * feed.centre;
                outputs[role][lane] = hidden.output * SIGNS[role] * feed.factor * unit;
            }
        }
        Self {
            rows,
            summed_areas: summed_areas(&by_input),
            feeds,
            biases,
            outputs,
            rounder,
        }
    }

    /// What `other` adds to the exponents of `stone`.
    #[inline(always)]
    fn row(&self, stone: Stone, other: Stone) -> &Units {
        &self.rows.0[stone.role()][other.role()][stone.input_of(other)]
    }

    /// The exponents of a stone among others, on a board of this size. It may be one of them.
    #[inline(always)]
    pub(super) fn exponents(&self, stone: Stone, stones: &[Stone], size: usize) -> Units {
        let [[bottom, top], [left, right]] = stone.board_in_window(size);
        let area = |row: usize, column: usize| &self.summed_areas[row % CORNERS][column % CORNERS];
        let whole = area(WINDOW_SIZE, WINDOW_SIZE);
        let added = [area(top, right), area(bottom, left)];
        let removed = [area(top, left), area(bottom, right)];
        let wall = self.feeds[stone.role()].wall;
        let biases = &self.biases[stone.role()];

        let mut exponents = [0.0; LANES];
        for lane in 0..LANES {
            let board = (added[0][lane] + added[1][lane]) - (removed[0][lane] + removed[1][lane]);
            let exponent = biases[lane] + wall * (whole[lane] - board);
            exponents[lane] = exponent + self.rounder - self.rounder;
        }
        for &other in stones {
            add(&mut exponents, self.row(stone, other));
        }
        exponents
    }

    /// The hidden units' weighted outputs, summed over the stones. Each is passed through
    /// `convert`. With a `new` stone, which must be the waiting side's, it is the sum after that
    /// has joined the others.
    #[inline(always)]
    pub(super) fn worth<T: Copy + Default + Add<Output = T>>(
        &self,
        scene: &Scene,
        new: Option<Stone>,
        convert: impl Fn(f32) -> T,
    ) -> T {
        let mut totals = [T::default(); LANES];
        for (&stone, exponents) in inlined::zip(&scene.stones, &scene.exponents) {
            let mut exponents = *exponents;
            // A stone adds nothing to its own window.
            add(&mut exponents, self.row(stone, new.unwrap_or(stone)));
            self.add_outputs(&mut totals, stone, &exponents, &convert);
        }
        if let Some(new) = new {
            let exponents = self.exponents(new, &scene.stones, scene.size);
            self.add_outputs(&mut totals, new, &exponents, &convert);
        }
        totals.into_iter().fold(T::default(), T::add)
    }

    #[inline(always)]
    fn add_outputs<T: Copy + Add<Output = T>>(
        &self,
        totals: &mut [T; LANES],
        stone: Stone,
        exponents: &Units,
        convert: &impl Fn(f32) -> T,
    ) {
        let outputs = &self.outputs[stone.role()];
        for lane in 0..LANES {
            let output = weighted_sigmoid(outputs[lane], exponents[lane]);
            totals[lane] = totals[lane] + convert(output);
        }
    }
}

/// The stones of a position, each with its exponents.
#[derive(Clone, Debug, Default)]
pub(super) struct Scene {
    pub size: usize,
    pub stones: Vec<Stone>,
    pub exponents: Vec<Units>,
}

impl Scene {
    #[inline(always)]
    pub(super) fn set(
        &mut self,
        tables: &Tables,
        size: usize,
        stones: impl Iterator<Item = Stone>,
    ) {
        self.size = size;
        self.stones.clear();
        self.stones.extend(stones);
        self.exponents.clear();
        for &stone in &self.stones {
            self.exponents
                .push(tables.exponents(stone, &self.stones, size));
        }
    }

    /// How many stones there are of each role.
    #[inline(always)]
    pub(super) fn counts(&self) -> [usize; 2] {
        let movers: usize = self.stones.iter().map(|stone| stone.role()).sum();
        [self.stones.len() - movers, movers]
    }
}

fn summed_areas(by_input: &[Units; WINDOW_INPUTS]) -> [[Units; CORNERS]; CORNERS] {
    let mut areas = [[[0.0; LANES]; CORNERS]; CORNERS];
    for (row, weights) in by_input.chunks(WINDOW_SIZE).enumerate() {
        let mut along_row = [0.0; LANES];
        for (column, units) in weights.iter().enumerate() {
            add(&mut along_row, units);
            areas[row + 1][column + 1] = areas[row][column + 1];
            add(&mut areas[row + 1][column + 1], &along_row);
        }
    }
    areas
}

/// A stone's worth is scaled to this many bits: 400 stones × 2²⁰ stays below the score limit.
const OUTPUT_BITS: i32 = 20;

/// With free weights, a move changes every unit of every stone, so there is little to carry from
/// one position to the next. Each score is worked out afresh from the list of stones.
#[derive(Clone, Debug)]
pub(crate) struct FreeEvaluator {
    pub(super) tables: Arc<Tables>,
    /// What the output bias and the score's biases add for a stone of each role.
    pub(super) per_stone: [Score; 2],
    /// What the score's biases add once.
    pub(super) constant: Score,
    /// The score that stands for an output of 1.
    unit: f32,
    stones: Vec<(Cell, Side)>,
    scene: Scene,
}

impl FreeEvaluator {
    pub(super) fn new(matrices: &StoneMatrices) -> Self {
        let network = &matrices.network;
        let [waiting, mover] = matrices.feeds;
        let [once, per_mover, per_waiting] = matrices.score_biases;

        let largest = network.largest_output() * mover.factor.max(waiting.factor);
        let biases = once.abs() + per_mover.abs().max(per_waiting.abs());
        let unit = scale_to_fit(largest + biases, OUTPUT_BITS);

        let tables = Tables::new(matrices, Some(unit));
        let per_stone = [(WAITING, per_waiting), (MOVER, per_mover)].map(|(role, score_bias)| {
            let bias = network.output_bias * SIGNS[role] * tables.feeds[role].factor;
            round((bias - score_bias) * unit)
        });
        Self {
            tables: Arc::new(tables),
            per_stone,
            constant: round(-once * unit),
            unit,
            stones: Vec::new(),
            scene: Scene::default(),
        }
    }

    /// Sets the scene with `waiting` as the waiting side, and returns what the biases add to it.
    #[inline(always)]
    fn look(&mut self, size: usize, waiting: Side) -> Score {
        let stone = |&(cell, side): &(Cell, Side)| {
            Stone::new(cell, if side == waiting { WAITING } else { MOVER })
        };
        self.scene
            .set(&self.tables, size, self.stones.iter().map(stone));
        let counts = self.scene.counts();
        let bias = |role: usize| counts[role] as Score * self.per_stone[role];
        self.constant + bias(WAITING) + bias(MOVER)
    }
}

impl Evaluator<Gomoku> for FreeEvaluator {
    fn score(&mut self, position: &Gomoku) -> Score {
        simd::dispatch_wide!({
            let biases = self.look(position.size(), !position.side_to_move());
            -(biases + self.tables.worth(&self.scene, None, round))
        })
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        self.stones.clear();
        self.stones.extend(position.stones());
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.stones.push((cell, position.side_to_move()));
        position.play_unchecked(cell)
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        self.stones.pop();
        position.undo(cell, undo);
    }

    fn rank(&mut self, position: &mut Gomoku, cells: &[Cell], ranks: &mut [Score]) {
        simd::dispatch_wide!({
            let biases =
                self.look(position.size(), position.side_to_move()) + self.per_stone[WAITING];
            for (&cell, rank) in inlined::zip(cells, ranks) {
                let new = Some(Stone::new(cell, WAITING));
                *rank = biases + self.tables.worth(&self.scene, new, round);
            }
        });
    }

    fn unit(&self) -> f64 {
        self.unit.into()
    }
}
