//! Draws what a tuple network thinks a piece is worth on each square.
//!
//! A single weight means little, because many tuples overlap on a square. So the worth is measured:
//! the positions of some random games are scored with each own piece and without it.

use super::{Pieces, TupleBoard};
use crate::core::{
    eval::{
        Score,
        figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale},
    },
    game::{Diagram, Game, squares},
    random::mix,
};

const SAMPLE_GAMES: u64 = 100;
/// The parts of a game, each a third of its stages.
pub(super) const PARTS: [&str; 3] = ["opening", "middle game", "ending"];

/// A map for each part of the game, and with `sees_kings` as many for kings. `worth` scores some
/// pieces at a stage, with `unit` for an output of 1.
pub(crate) fn draw_pieces<G: TupleBoard>(
    board: &Diagram,
    sees_kings: bool,
    worth: &dyn Fn(Pieces, usize) -> Score,
    unit: f32,
) -> Drawing {
    // For each part and each bit, the sum of the losses and their number.
    let mut losses = [[(0, 0); 64]; PARTS.len()];
    for position in (0..SAMPLE_GAMES).flat_map(random_game::<G>) {
        let view = Pieces::of(&position);
        let stage = position.stage();
        let score = worth(view, stage);
        for bit in squares(view.own) {
            let mut without = view;
            without.own ^= 1 << bit;
            without.other ^= u64::from(G::PIECES_CHANGE_SIDES) << bit;
            let (sum, count) = &mut losses[stage * PARTS.len() / G::STAGES][usize::from(bit)];
            *sum += i64::from(score - worth(without, stage));
            *count += 1;
        }
    }

    let mut maps = Vec::new();
    let kinds = [("a piece", 0), ("a king", Pieces::KING_MIRROR)];
    for (piece, mirror) in &kinds[..=usize::from(sees_kings)] {
        for (part, losses) in PARTS.iter().zip(&losses) {
            let mean_loss = |square: u8| {
                let (sum, count) = losses[usize::from(square ^ mirror)];
                let cell = board.cell((square % 8).into(), (square / 8).into());
                (count > 0).then(|| (cell, sum as f32 / count as f32 / unit))
            };
            let values: Vec<_> = squares(G::SQUARES).filter_map(mean_loss).collect();
            if !values.is_empty() {
                maps.push((format!("{piece} in the {part}"), values));
            }
        }
    }

    let all_values = maps.iter().flat_map(|(_, values)| values);
    let scale = colour_scale(all_values.map(|&(_, value)| value));
    let figure = |(caption, values)| {
        Figure::BoardMap(HeatMap {
            caption,
            size: board.size,
            values,
            scale,
            shows_numbers: true,
        })
    };
    let fate = if G::PIECES_CHANGE_SIDES {
        "were the opponent's"
    } else {
        "were taken off the board"
    };
    Drawing {
        note: format!(
            "How much of the network's output a side would lose if its piece on each square \
             {fate}: the mean over {SAMPLE_GAMES} random games."
        ),
        arrangement: Arrangement::SideBySide,
        figures: maps.into_iter().map(figure).collect(),
    }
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
