//! Where games start.

use super::{player::Contestant, self_balance::level_opening};
use crate::{
    Error, Result,
    core::{
        game::{Game, MoveIndex, MoveIndexer},
        random::Stream,
    },
};
use bincode::{Decode, Encode};
use rand::seq::IndexedRandom;
use std::sync::Arc;

/// Legal lines of moves, which are cheap to hand around.
pub(crate) type OpeningLines = Arc<Vec<Vec<MoveIndex>>>;

/// The moves that are made for the players before a game begins.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) enum Openings {
    /// This many random moves; 0 starts from the initial position.
    Random { plies: usize },
    /// Legal lines, taken in turn.
    Listed(Vec<Vec<MoveIndex>>),
    /// Legal lines, drawn at random.
    Sampled(OpeningLines),
    /// About this many random moves, after which the participant `judge` thinks the game level.
    SelfBalanced { plies: usize, judge: usize },
}

/// A line of moves, and the position that it reaches.
pub(super) struct Opening<G: Game> {
    pub moves: Vec<G::Move>,
    pub position: G,
}

impl Openings {
    /// How many there are, if they are taken in turn.
    pub(crate) fn count(&self) -> Option<u64> {
        match self {
            Self::Random { plies: 0 } => Some(1),
            Self::Listed(lines) => Some(lines.len() as u64),
            _ => None,
        }
    }

    /// The opening with this number. `participant` finds a player of the batch by its index.
    pub(super) fn draw<G: Game>(
        &self,
        start: &G,
        number: u64,
        participant: impl FnOnce(usize) -> Result<Contestant<G>>,
        stream: &mut Stream,
    ) -> Result<Opening<G>> {
        let mut position = start.clone();
        let mut play_line = |line: Option<&Vec<MoveIndex>>| {
            MoveIndexer::new().play(&mut position, line.map_or(&[], Vec::as_slice))
        };
        let moves = match self {
            Self::Random { plies } => play_random_moves(&mut position, *plies, stream),
            Self::Listed(lines) => {
                play_line(lines.get((number % lines.len().max(1) as u64) as usize))
            }
            Self::Sampled(lines) => play_line(lines.choose(stream)),
            Self::SelfBalanced { plies, judge } => {
                let moves = level_opening(start, *plies, &participant(*judge)?, stream)?;
                for &mv in &moves {
                    position.play_unchecked(mv);
                }
                moves
            }
        };
        Ok(Opening { moves, position })
    }

    /// The moves of the opening with this number, unless it needs a judge or ends the game.
    pub(crate) fn playable_line<G: Game>(
        &self,
        start: &G,
        number: u64,
        stream: &mut Stream,
    ) -> Option<Vec<G::Move>> {
        let no_judge = |_| Err(Error::argument("there is no judge"));
        let opening = self.draw(start, number, no_judge, stream).ok()?;
        opening
            .position
            .outcome()
            .is_none()
            .then_some(opening.moves)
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
