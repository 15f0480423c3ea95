//! Where games start.

use crate::core::{
    game::{Game, play_line},
    random::Stream,
};
use rand::seq::IndexedRandom;

#[derive(Clone, Debug)]
pub(crate) enum Openings<M> {
    /// This many random moves; 0 starts from the initial position.
    Random { plies: usize },
    /// Legal lines, taken in turn.
    Listed(Vec<Vec<M>>),
}

impl<M: Copy> Openings<M> {
    /// The opening with this number, and the position that it reaches.
    pub(crate) fn draw<G: Game<Move = M>>(
        &self,
        start: &G,
        number: u64,
        stream: &mut Stream,
    ) -> (Vec<M>, G) {
        let mut position = start.clone();
        let mut moves = Vec::new();
        match self {
            Self::Listed(lines) => {
                moves.extend(
                    lines
                        .get(number as usize % lines.len().max(1))
                        .into_iter()
                        .flatten(),
                );
                play_line(&mut position, &moves);
            }
            Self::Random { plies } => {
                let mut choices = Vec::new();
                while moves.len() < *plies {
                    choices.clear();
                    position.opening_moves(&mut choices);
                    let Some(&mv) = choices.choose(stream) else {
                        break;
                    };
                    let undo = position.play_unchecked(mv);
                    // An opening that ends the game would leave the players nothing to play.
                    if position.outcome().is_some() {
                        position.undo(mv, undo);
                        break;
                    }
                    moves.push(mv);
                }
            }
        }
        (moves, position)
    }
}
