//! The one game that a server has on its board, and the earlier ones that it keeps.

use super::http::{HttpResult, refuse};
use crate::{
    app::play::{LiveGame, Seat},
    core::game::{Game, MoveIndex},
};
use serde_json::Value;
use std::collections::VecDeque;

/// The server keeps this many of the games that others have replaced.
const MOST_KEPT_GAMES: usize = 100;

/// Where else the moves of a game are to be had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MovesFrom {
    /// Nowhere.
    Board,
    File,
    /// In the game of which they are the beginning.
    OtherGame,
}

/// A game, with all that the page shows again when it goes back to it.
pub(super) struct HostedGame {
    pub game: LiveGame,
    /// The review of these moves as the page receives it, once there is one.
    pub review: Option<Value>,
    /// Whether the machines wait. People move regardless.
    pub is_paused: bool,
}

impl HostedGame {
    /// No machine adds to other people's game before the user has seen it.
    fn new(game: LiveGame, is_of_others: bool) -> Self {
        Self {
            is_paused: is_of_others && game.is_machines_turn(),
            review: None,
            game,
        }
    }
}

/// All that the requests of the page change.
pub(super) struct HostedGames {
    pub shown: HostedGame,
    moves_from: MovesFrom,
    /// The next game to go back to comes first.
    pub kept: VecDeque<HostedGame>,
    /// Why a machine could not move.
    pub error: Option<String>,
    /// Grows with every change, so that a move meant for an earlier position can be refused.
    pub revision: u64,
    /// Grows whenever another game is put on the board.
    pub number: u64,
}

impl HostedGames {
    pub(super) fn new(game: LiveGame) -> Self {
        let record = game.record();
        let has_names = record.names.iter().any(|name| !name.is_empty());
        let is_of_others = has_names || record.result.is_some();
        Self {
            shown: HostedGame::new(game, is_of_others),
            moves_from: MovesFrom::Board,
            kept: VecDeque::new(),
            error: None,
            revision: 0,
            number: 0,
        }
    }

    /// Whether the next move needs no person: it is a machine's, or a forced pass.
    pub(super) fn moves_by_itself(&self) -> bool {
        if self.shown.game.is_machines_turn() {
            !self.shown.is_paused
        } else {
            self.shown.game.forced_pass().is_some()
        }
    }

    /// Refuses unless the game is still at `revision`.
    pub(super) fn require_revision(&self, revision: u64) -> HttpResult<()> {
        if revision != self.revision {
            return refuse(409, "the game has moved on");
        }
        Ok(())
    }

    /// The game, if it is a person's turn in it.
    pub(super) fn at_persons_turn(&self) -> HttpResult<&LiveGame> {
        let game = &self.shown.game;
        if game.position().outcome().is_some() {
            return refuse(409, "the game is over");
        }
        if game.is_machines_turn() {
            return refuse(409, "it is not your turn");
        }
        Ok(game)
    }

    /// A copy of the game as it stood after so many moves.
    pub(super) fn at_ply(&self, ply: usize) -> HttpResult<LiveGame> {
        let mut game = self.shown.game.clone();
        if ply > game.record().moves.len() {
            return refuse(422, format!("the game has no move {ply}"));
        }
        game.go_back_to(ply);
        Ok(game)
    }

    pub(super) fn play(&mut self, mv: MoveIndex) {
        self.shown.game.play(mv);
        self.shown.review = None;
        self.moves_from = MovesFrom::Board;
    }

    pub(super) fn take_back(&mut self) -> HttpResult<()> {
        let shown = &mut self.shown;
        let Some(ply) = shown.game.undo_ply() else {
            return refuse(409, "there is no move to take back");
        };
        shown.game.go_back_to(ply);
        shown.review = None;
        // Otherwise two machines would play the move again at once.
        shown.is_paused |= !shown.game.seats.iter().any(Seat::is_person);
        Ok(())
    }

    /// Puts another game on the board, and keeps this one.
    pub(super) fn replace(&mut self, game: LiveGame, moves_from: MovesFrom) {
        let hosted = HostedGame::new(game, moves_from == MovesFrom::File);
        if let Some(replaced) = self.swap(hosted, moves_from) {
            self.kept.push_front(replaced);
            self.kept.truncate(MOST_KEPT_GAMES);
        }
    }

    /// Goes back to the game that this one replaced. This one goes behind all that are kept, so
    /// that going back again and again reaches each of them.
    pub(super) fn restore(&mut self) -> HttpResult<()> {
        let Some(previous) = self.kept.pop_front() else {
            return refuse(409, "there is no game to go back to");
        };
        let replaced = self.swap(previous, MovesFrom::Board);
        self.kept.extend(replaced);
        Ok(())
    }

    /// Puts a game on the board, and returns the one that was there if it is worth keeping.
    fn swap(&mut self, hosted: HostedGame, moves_from: MovesFrom) -> Option<HostedGame> {
        let is_elsewhere = match self.moves_from {
            MovesFrom::Board => false,
            // Otherwise leafing through a file would keep every one of its games.
            MovesFrom::File => moves_from == MovesFrom::File && !self.kept.is_empty(),
            MovesFrom::OtherGame => true,
        };
        let mut replaced = std::mem::replace(&mut self.shown, hosted);
        replaced.game.drop_engines();
        self.moves_from = moves_from;
        self.number += 1;

        let has_choices = replaced.game.undo_ply().is_some();
        let is_worth_keeping = replaced.review.is_some() || (has_choices && !is_elsewhere);
        is_worth_keeping.then_some(replaced)
    }
}
