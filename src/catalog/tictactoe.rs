//! Tic-tac-toe's registration.

use super::{BuiltIn, Customs, Family, built_in::no_such_network};
use crate::{
    Result,
    config::{self, Board, GameKind, NetworkKind},
    eval::{SigmoidNetwork, tictactoe::Classic},
    game::tictactoe::TicTacToe,
    search::Mind,
};

impl BuiltIn for TicTacToe {
    const KIND: GameKind = GameKind::TicTacToe;
    const CUSTOMS: Customs = Customs {
        depth: 9,
        beam: 0,
        opening_plies: 2,
        // Good play repeats a few short games, so neither is a sign of trouble.
        healthy_length: 0.0..=9.0,
        healthy_distinct_share: 0.0,
    };
    const CHAMPION: &'static [u8] = include_bytes!("../../checkpoints/tictactoe-champion.genome");

    fn start(_board: Board) -> Result<Self> {
        Ok(Self::default())
    }

    fn family(&self, network: &config::Network) -> Result<Family<Self>> {
        let &config::Network { kind, hidden, .. } = network;
        match kind {
            NetworkKind::Board => Ok(Family::new(SigmoidNetwork::new(hidden))),

            _ => Err(no_such_network(network, Self::KIND, "board")),
        }
    }

    fn hand_written(name: &str) -> Option<Mind<Self>> {
        (name == "classic").then(|| Mind::new(Classic))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        catalog::Source,
        game::{Game, Outcome, Side, properties::moves_of},
    };

    /// Plays `side` against every sequence of replies.
    fn can_lose(mind: &Mind<TicTacToe>, side: Side, position: &TicTacToe) -> bool {
        if let Some(outcome) = position.outcome() {
            return outcome == Outcome::Win(!side);
        }
        let chosen = || mind.thinker(position, side).think(&TicTacToe::CUSTOMS.settings(None), None).unwrap().best;
        let moves = if position.side_to_move() == side { vec![chosen()] } else { moves_of(position) };
        moves.into_iter().any(|mv| {
            let mut next = position.clone();
            next.play_unchecked(mv);
            can_lose(mind, side, &next)
        })
    }

    #[test]
    fn the_champion_loses_to_no_sequence_of_replies() {
        let start = TicTacToe::default();
        let champion = Source::Champion.mind(&start).unwrap();
        assert!(Side::BOTH.into_iter().all(|side| !can_lose(&champion, side, &start)));
    }
}
