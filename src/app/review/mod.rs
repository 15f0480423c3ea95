//! Judges every move of a game that somebody chose.
//!
//! The game is reviewed from its end. A forced result found in one position is then known in the
//! one before, so the blame goes to the move that lost the game, even if its refutation lies beyond
//! the search's depth.

mod comparison;
mod finding;
#[cfg(test)]
mod tests;

pub(crate) use finding::{Mark, ReviewedMove};

use crate::{
    Result,
    core::{
        game::{Game, play_line},
        position::Position,
        record::Record,
        search::Settings,
        spec::Source,
    },
};
use comparison::{Comparer, Hindsight};
use std::ops::ControlFlow;

/// The full search's usual budget for each move of a review.
pub(crate) const REVIEW_NODES: u64 = 200_000;

/// Reviews a game's moves, all but those that were dealt, with a player's evaluator, and returns
/// them in the order of play. `on_move` sees each as it is first judged, the last move first. If it
/// breaks, the earlier moves are left out.
pub(crate) fn review(
    game: &Record<Position>,
    source: &Source,
    settings: &Settings,
    on_move: &mut dyn FnMut(&ReviewedMove) -> ControlFlow<()>,
) -> Result<Vec<ReviewedMove>> {
    let mut position = game.start.clone();
    play_line(&mut position, &game.moves);
    let comparer = Comparer::new(&position, source, settings)?;
    // A game that was resigned may end in a position with a forced result.
    let mut hindsight = Hindsight {
        proven: comparer.proven_value(&position, settings)?,
        hopeless_side: None,
    };

    let mut reviewed: Vec<ReviewedMove> = Vec::new();
    for (index, &played) in game.moves.iter().enumerate().skip(game.dealt).rev() {
        position.undo(played, ());
        let judged = comparer.judge(&position, index + 1, played, &mut hindsight)?;

        // After a move that wins by force every reply loses, whatever its own search thought.
        if judged.played_evaluation.forced_result() > 0
            && let Some(reply) = reviewed.last_mut()
        {
            reply.excuse();
        }
        let flow = on_move(&judged);
        reviewed.push(judged);
        if flow.is_break() {
            break;
        }
    }
    reviewed.reverse();
    Ok(reviewed)
}
