//! Tic-tac-toe: its rules and evaluators.

pub(crate) mod eval;
pub mod rules;

use crate::core::spec::GameSpec;
use eval::Classic;
use rules::TicTacToe;

const CHAMPION: &[u8] = include_bytes!("../../../checkpoints/tictactoe-board.genome");

/// Good play repeats a few short games, so no length or repetition is a sign of trouble here.
pub(crate) fn spec() -> GameSpec<TicTacToe> {
    GameSpec::new("tictactoe", TicTacToe::default())
        .label("Tic-tac-toe")
        .sigmoid_network("board")
        .hand_written("classic", || Classic)
        .champion("champion", CHAMPION)
        .champion("champion-2", CHAMPION)
        .champion("champion-1", CHAMPION)
        .config("tictactoe", include_str!("../../../configs/tictactoe.toml"))
        .search(9, 0)
        .opening_plies(2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        engine::Engine,
        game::{Game, Outcome, Side, moves_of},
        search::{DynEvaluator, Settings},
        spec::Source,
    };

    /// Plays `side` against every sequence of replies.
    fn can_lose(evaluator: &DynEvaluator<TicTacToe>, side: Side, position: &TicTacToe) -> bool {
        if let Some(outcome) = position.outcome() {
            return outcome == Outcome::Win(!side);
        }
        let moves = if position.side_to_move() == side {
            let mut engine = Engine::searching(evaluator.clone(), position);
            vec![engine.go(&Settings::depth(9), |_| {}).unwrap()]
        } else {
            moves_of(position)
        };
        moves.into_iter().any(|mv| {
            let mut next = position.clone();
            next.play_unchecked(mv);
            can_lose(evaluator, side, &next)
        })
    }

    #[test]
    fn the_champion_loses_to_no_sequence_of_replies() {
        let start = TicTacToe::default();
        let champion = spec().evaluator(&Source::champion(), &start).unwrap();
        for side in Side::BOTH {
            assert!(!can_lose(&champion, side, &start));
        }
    }
}
