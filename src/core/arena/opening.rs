//! Where games start.

use crate::core::{
    game::{Game, MoveIndex, MoveIndexer},
    random::Stream,
};
use bincode::{Decode, Encode};
use rand::seq::IndexedRandom;

/// The moves that are made for the players before a game begins.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) enum Openings {
    /// This many random moves; 0 starts from the initial position.
    Random { plies: usize },
    /// Legal lines, taken in turn.
    Listed(Vec<Vec<MoveIndex>>),
}

/// A line of moves, and the position that it reaches.
pub(super) struct Opening<G: Game> {
    pub moves: Vec<G::Move>,
    pub position: G,
}

impl Openings {
    /// The opening with this number.
    pub(super) fn draw<G: Game>(&self, start: &G, number: u64, stream: &mut Stream) -> Opening<G> {
        let mut position = start.clone();
        let moves = match self {
            Self::Random { plies } => play_random_moves(&mut position, *plies, stream),
            Self::Listed(lines) => match lines.get((number % lines.len().max(1) as u64) as usize) {
                Some(line) => MoveIndexer::new().play(&mut position, line),
                None => Vec::new(),
            },
        };
        Opening { moves, position }
    }
}

fn play_random_moves<G: Game>(position: &mut G, plies: usize, stream: &mut Stream) -> Vec<G::Move> {
    let mut moves = Vec::new();
    let mut choices = Vec::new();
    while moves.len() < plies {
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
    moves
}
