//! Plays the `free-window` network.
//!
//! With free weights, a move changes every unit of every stone, so there is little to carry from
//! one position to the next. Each score is worked out afresh from the list of stones.

use super::tables::{MOVER, SIGNS, Scene, Stone, Tables, WAITING};
use crate::{
    core::{
        eval::{
            Evaluator, Score,
            kernel::{round, scale_to_fit},
        },
        game::{Game, Side},
        simd,
    },
    games::gomoku::{
        eval::stones::StoneMatrices,
        rules::{Cell, Gomoku, Undo},
    },
};
use std::sync::Arc;

/// A stone's worth is scaled to this many bits: 400 stones × 2²⁰ stays below the score limit.
const OUTPUT_BITS: i32 = 20;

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
        simd::dispatch_wide(
            #[inline(always)]
            || {
                let biases = self.look(position.size(), !position.side_to_move());
                -(biases + self.tables.worth(&self.scene, None, round))
            },
        )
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
        simd::dispatch_wide(
            #[inline(always)]
            || {
                let biases =
                    self.look(position.size(), position.side_to_move()) + self.per_stone[WAITING];
                for (&cell, rank) in cells.iter().zip(ranks) {
                    let new = Some(Stone::new(cell, WAITING));
                    *rank = biases + self.tables.worth(&self.scene, new, round);
                }
            },
        );
    }

    fn unit(&self) -> f64 {
        self.unit.into()
    }
}
