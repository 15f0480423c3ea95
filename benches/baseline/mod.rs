//! Gomoku's sigmoid networks with no shortcut: one whole forward pass for each stone, or for each
//! board, from the tensors that `evoku export` writes.

use evoku::{
    eval::{Evaluator, Score},
    game::{
        Game, Side,
        gomoku::{Cell, Gomoku},
    },
};
use serde::Deserialize;
use std::process::Command;

/// The side of the board, and of the window around a stone.
const SIZE: usize = 15;
/// The walls around the board are this thick, so that a window fits around every cell.
const MARGIN: usize = SIZE / 2;
const PADDED_SIZE: usize = SIZE + 2 * MARGIN;
/// The score that stands for an output of 1.
const UNIT: f32 = 65_536.0;

/// The inputs for an own stone, an opposing stone, a wall and the centre, and a factor on the output.
type Feed = [f32; 5];

#[derive(Deserialize)]
struct Export {
    tensors: Tensors,
}

#[derive(Clone, Deserialize)]
struct Tensors {
    hidden_weights: Vec<Vec<f32>>,
    hidden_biases: Vec<f32>,
    output_weights: Vec<f32>,
    output_bias: [f32; 1],
    /// The feeds are absent when the board is read as it lies.
    mover_feed: Option<Feed>,
    waiting_feed: Option<Feed>,
    #[serde(default)]
    score_biases: [f32; 3],
}

#[derive(Clone)]
pub struct Baseline {
    tensors: Tensors,
    root: Side,
    stones: Vec<(Cell, Side)>,
}

impl Baseline {
    /// The network of a genome's file.
    pub fn load(genome: &str) -> Self {
        let export = format!("{genome}.json");
        let mut command = Command::new(env!("CARGO_BIN_EXE_evoku"));
        let ended = command.args(["export", genome, &export]).output();
        assert!(ended.expect("evoku starts").status.success());
        let text = std::fs::read_to_string(export).expect("the export was written");
        let Export { tensors } = serde_json::from_str(&text).expect("a sigmoid network");
        Self {
            tensors,
            root: Side::First,
            stones: Vec::new(),
        }
    }

    fn forward(&self, inputs: &[f32; SIZE * SIZE]) -> f32 {
        let tensors = &self.tensors;
        let mut output = tensors.output_bias[0];
        for (unit, weights) in tensors.hidden_weights.iter().enumerate() {
            let sum = dot(weights, inputs) + tensors.hidden_biases[unit];
            output += tensors.output_weights[unit] / (1.0 + (-sum).exp());
        }
        output
    }

    /// The `board` network's output, which is the worth to the root player.
    fn board_output(&self) -> f32 {
        let mut inputs = [0.0; SIZE * SIZE];
        for &(cell, side) in &self.stones {
            inputs[cell.row() * SIZE + cell.column()] = if side == self.root { 1.0 } else { -1.0 };
        }
        self.forward(&inputs)
    }

    /// The network's outputs, summed over one side's stones, and a bias for each of them.
    fn stones_output(&self, owner: Side, feed: Feed, bias: f32) -> f32 {
        let [own, opposing, wall, centre, factor] = feed;
        let mut padded = [[wall; PADDED_SIZE]; PADDED_SIZE];
        for row in &mut padded[MARGIN..][..SIZE] {
            row[MARGIN..][..SIZE].fill(0.0);
        }
        for &(cell, side) in &self.stones {
            let input = if side == owner { own } else { opposing };
            padded[MARGIN + cell.row()][MARGIN + cell.column()] = input;
        }

        let mut total = 0.0;
        for (cell, _) in self.stones.iter().filter(|&&(_, side)| side == owner) {
            let mut inputs = [0.0; SIZE * SIZE];
            for row in 0..SIZE {
                let source = &padded[cell.row() + row][cell.column()..][..SIZE];
                inputs[row * SIZE..][..SIZE].copy_from_slice(source);
            }
            inputs[SIZE * SIZE / 2] = centre;
            total += factor * self.forward(&inputs) + bias;
        }
        total
    }
}

/// A dot product in eight partial sums, so that it is vectorised as a numerical library's would be.
fn dot(weights: &[f32], inputs: &[f32; SIZE * SIZE]) -> f32 {
    const LANES: usize = 8;
    let (weights, last_weights) = weights[..inputs.len()].as_chunks::<LANES>();
    let (inputs, last_inputs) = inputs.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for chunk in 0..inputs.len() {
        for lane in 0..LANES {
            sums[lane] += weights[chunk][lane] * inputs[chunk][lane];
        }
    }
    for lane in 0..last_inputs.len() {
        sums[lane] += last_weights[lane] * last_inputs[lane];
    }
    std::hint::black_box(sums).into_iter().sum()
}

impl Evaluator<Gomoku> for Baseline {
    fn score(&mut self, position: &Gomoku) -> Score {
        let mover = position.side_to_move();
        let output = match self.tensors.mover_feed.zip(self.tensors.waiting_feed) {
            None if mover == self.root => self.board_output(),
            None => -self.board_output(),
            Some((for_mover, for_waiting)) => {
                let [once, per_mover, per_waiting] = self.tensors.score_biases;
                once + self.stones_output(mover, for_mover, per_mover)
                    - self.stones_output(!mover, for_waiting, -per_waiting)
            }
        };
        (output * UNIT) as Score
    }

    fn reset(&mut self, position: &Gomoku, root: Side) {
        self.root = root;
        let stone = |cell| Some((cell, position.stone(cell)?));
        let cells =
            (0..SIZE * SIZE).filter_map(|at| Cell::new((at % SIZE) as u8, (at / SIZE) as u8));
        self.stones = cells.filter_map(stone).collect();
    }

    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> <Gomoku as Game>::Undo {
        self.stones.push((cell, position.side_to_move()));
        position.play_unchecked(cell)
    }

    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: <Gomoku as Game>::Undo) {
        self.stones.pop();
        position.undo(cell, undo);
    }
}
