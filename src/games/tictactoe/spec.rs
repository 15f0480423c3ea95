//! Tic-tac-toe's registration.

use crate::core::registry::{BuiltIn, GameNetwork, PlayDefaults, built_in::no_such_network};
use crate::{
    Result,
    core::{
        config::{self, Board, GameKind, NetworkKind},
        eval::SigmoidNetwork,
        search::DynEvaluator,
    },
    games::tictactoe::{eval::Classic, rules::TicTacToe},
};

impl BuiltIn for TicTacToe {
    const KIND: GameKind = GameKind::TicTacToe;
    const PLAY_DEFAULTS: PlayDefaults = PlayDefaults {
        depth: 9,
        beam: 0,
        opening_plies: 2,
        // Good play repeats a few short games, so neither is a sign of trouble.
        healthy_length: 0.0..=9.0,
        healthy_distinct_share: 0.0,
    };
    const CHAMPION: &'static [u8] =
        include_bytes!("../../../checkpoints/tictactoe-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<GameNetwork<Self>> {
        let &config::Network { kind, hidden, .. } = network;
        match kind {
            NetworkKind::Board => Ok(GameNetwork::new(SigmoidNetwork::new(hidden))),

            _ => Err(no_such_network(network, Self::KIND, "board")),
        }
    }

    fn hand_written(name: &str) -> Option<DynEvaluator<Self>> {
        (name == "classic").then(|| DynEvaluator::new(Classic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{
        game::{Game, Outcome, Side, properties::moves_of},
        registry::Source,
    };

    /// Plays `side` against every sequence of replies.
    fn can_lose(evaluator: &DynEvaluator<TicTacToe>, side: Side, position: &TicTacToe) -> bool {
        if let Some(outcome) = position.outcome() {
            return outcome == Outcome::Win(!side);
        }
        let chosen = || {
            evaluator
                .searcher(position, side)
                .search(&TicTacToe::PLAY_DEFAULTS.settings(None), None)
                .unwrap()
                .best
        };
        let moves = if position.side_to_move() == side {
            vec![chosen()]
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
        let champion = Source::Champion.evaluator(&start).unwrap();
        assert!(
            Side::BOTH
                .into_iter()
                .all(|side| !can_lose(&champion, side, &start))
        );
    }
}
