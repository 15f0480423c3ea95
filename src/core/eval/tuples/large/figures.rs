//! Draws what a large tuple network thinks a piece is worth on each square.
//!
//! A single weight means little, because many tuples overlap on a square. So the worth is measured:
//! the positions of some random games are scored with each own piece and without it.

use super::{LargeTupleBoard, UNIT, View, evaluator::LargeTupleEvaluator};
use crate::core::{
    eval::figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale},
    game::{Diagram, Game, squares},
    random::mix,
};

const SAMPLE_GAMES: u64 = 100;
/// The parts of a game, each a third of its stages.
const PARTS: [&str; 3] = ["opening", "middle game", "ending"];

/// The scores that were lost with the piece at one bit of a [`View`].
#[derive(Clone, Copy, Default)]
struct Losses {
    sum: i64,
    count: u32,
}

pub(super) fn draw<B: LargeTupleBoard>(
    evaluator: &LargeTupleEvaluator<B>,
    board: &Diagram,
) -> Drawing {
    let losses = measure(evaluator);
    let mut maps = Vec::new();
    let kinds: &[bool] = if B::HAS_KINGS {
        &[false, true]
    } else {
        &[false]
    };
    for &is_king in kinds {
        let piece = if is_king { "a king" } else { "a piece" };
        for (part, losses) in PARTS.iter().zip(&losses) {
            let values = mean_losses::<B>(losses, is_king, board);
            maps.push((format!("{piece} in the {part}"), values));
        }
    }

    let all_values = maps.iter().flat_map(|(_, values)| values);
    let scale = colour_scale(all_values.map(|&(_, value)| value));
    let figures = maps
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(caption, values)| {
            Figure::HeatMap(HeatMap {
                caption,
                size: board.size,
                values,
                scale,
                shows_numbers: true,
            })
        });

    let fate = if B::LOST_PIECES_CHANGE_SIDES {
        "were the opponent's"
    } else {
        "were taken off the board"
    };
    Drawing {
        note: format!(
            "What the side to move would lose, in log-odds of winning, if its piece on each square \
             {fate}: the mean over {SAMPLE_GAMES} random games. Blue is positive, orange negative, \
             and the deepest colour is ±{scale:.2}."
        ),
        arrangement: Arrangement::SideBySide,
        figures: figures.collect(),
    }
}

/// The losses for each part of the game and each bit.
fn measure<B: LargeTupleBoard>(evaluator: &LargeTupleEvaluator<B>) -> [[Losses; 64]; PARTS.len()] {
    let mut losses = [[Losses::default(); 64]; PARTS.len()];
    for position in (0..SAMPLE_GAMES).flat_map(random_game::<B::Game>) {
        let view = B::view(&position);
        let stage = B::stage(&position);
        let score = evaluator.sum(view, stage);
        for bit in squares(view.own) {
            let mut without = view;
            without.own ^= 1 << bit;
            if B::LOST_PIECES_CHANGE_SIDES {
                without.other ^= 1 << bit;
            }
            let losses = &mut losses[stage * PARTS.len() / B::STAGES][usize::from(bit)];
            losses.sum += i64::from(score - evaluator.sum(without, stage));
            losses.count += 1;
        }
    }
    losses
}

/// The diagram's cells on which such a piece was seen, each with its mean loss.
fn mean_losses<B: LargeTupleBoard>(
    losses: &[Losses; 64],
    is_king: bool,
    board: &Diagram,
) -> Vec<(usize, f32)> {
    let mut values = Vec::new();
    for square in 0..64 {
        let column = usize::from(square % 8);
        let row = usize::from(square / 8);
        let bit = if is_king {
            View::king_bit(square)
        } else {
            square
        };
        let Losses { sum, count } = losses[usize::from(bit)];
        if B::is_played_on(square) && count > 0 {
            values.push((board.cell(column, row), sum as f32 / count as f32 / UNIT));
        }
    }
    values
}

/// The unfinished positions of a game of random moves.
pub(super) fn random_game<G: Game + Default>(mut seed: u64) -> Vec<G> {
    let mut positions = Vec::new();
    let mut position = G::default();
    let mut moves = Vec::new();
    while position.outcome().is_none() {
        positions.push(position.clone());
        moves.clear();
        position.legal_moves(&mut moves);
        seed = mix(seed);
        position.play_unchecked(moves[(seed % moves.len() as u64) as usize]);
    }
    positions
}
