//! The one game that a server has on its board, and the earlier ones that it keeps.

use super::http::{HttpResult, refuse};
use crate::{
    app::play::{LiveGame, Seat},
    core::engine::Stopper,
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
    /// Whether the machines and the clocks wait. People move regardless.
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
    /// Whether the game waits as in a pause, while people move for both sides.
    pub is_analysing: bool,
    /// Ends the search for a machine's move at this revision.
    pub search: Stopper,
}

impl HostedGames {
    pub(super) fn new(game: LiveGame) -> Self {
        let record = game.record();
        let has_names = record.names.iter().any(|name| !name.is_empty());
        let is_of_others = has_names || record.result.is_some();
        let mut games = Self {
            shown: HostedGame::new(game, is_of_others),
            moves_from: MovesFrom::Board,
            kept: VecDeque::new(),
            error: None,
            revision: 0,
            number: 0,
            is_analysing: false,
            search: Stopper::default(),
        };
        games.shown.game.run_clock(games.is_in_play());
        games
    }

    /// Whether the machines move and the clocks run.
    fn is_in_play(&self) -> bool {
        !self.shown.is_paused && !self.is_analysing
    }

    /// Follows every change.
    pub(super) fn begin_revision(&mut self) {
        self.revision += 1;
        self.search.stop();
        self.shown.game.run_clock(self.is_in_play());
    }

    /// Whether the next move needs no person: it is a machine's, or a forced pass.
    pub(super) fn moves_by_itself(&self) -> bool {
        if self.shown.game.is_machines_turn() {
            self.is_in_play()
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

    /// The game, if a person may move in it.
    pub(super) fn at_persons_turn(&self) -> HttpResult<&LiveGame> {
        let game = &self.shown.game;
        if game.outcome().is_some() {
            return refuse(409, "the game is over");
        }
        if game.is_machines_turn() && !self.is_analysing {
            return refuse(409, "it is not your turn");
        }
        Ok(game)
    }

    /// A copy of the game as it stood after so many moves.
    pub(super) fn at_ply(&self, ply: usize) -> HttpResult<LiveGame> {
        if ply > self.shown.game.record().moves.len() {
            return refuse(422, format!("the game has no move {ply}"));
        }
        Ok(self.shown.game.branch_at(ply))
    }

    /// The game, for a turn that is about to be taken in it.
    pub(super) fn for_turn(&mut self) -> &mut LiveGame {
        self.shown.review = None;
        self.moves_from = MovesFrom::Board;
        &mut self.shown.game
    }

    /// Plays a person's move. During analysis it may follow an earlier `ply`, or a loss on time.
    /// It then begins another game, and this one is kept.
    pub(super) fn play(&mut self, text: &str, ply: Option<usize>) -> HttpResult<()> {
        let game = &self.shown.game;
        let last = game.record().moves.len();
        let ply = ply.unwrap_or(last);
        if ply == last && (game.outcome().is_none() || !self.is_analysing) {
            let mv = self.at_persons_turn()?.read_move(text)?;
            self.for_turn().play(mv);
            return Ok(());
        }

        self.require_analysis()?;
        let mut branch = self.at_ply(ply)?;
        branch.play(branch.read_move(text)?);
        // The later moves are in no other game now.
        self.moves_from = MovesFrom::Board;
        self.replace(branch, MovesFrom::Board);
        Ok(())
    }

    pub(super) fn require_analysis(&self) -> HttpResult<()> {
        if !self.is_analysing {
            return refuse(409, "analysis is switched off");
        }
        Ok(())
    }

    /// The ply to which an undo goes back. During analysis, that is one move of either side.
    pub(super) fn undo_ply(&self) -> Option<usize> {
        if self.is_analysing {
            self.shown.game.ply_before_last_move()
        } else {
            self.shown.game.undo_ply()
        }
    }

    pub(super) fn take_back(&mut self) -> HttpResult<()> {
        let Some(ply) = self.undo_ply() else {
            return refuse(409, "there is no move to take back");
        };
        let shown = &mut self.shown;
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
        replaced.game.run_clock(false);
        self.moves_from = moves_from;
        self.number += 1;

        let has_moves = !replaced.game.record().moves.is_empty();
        let has_choices = replaced.game.undo_ply().is_some() || (has_moves && self.is_analysing);
        let is_worth_keeping = replaced.review.is_some() || (has_choices && !is_elsewhere);
        is_worth_keeping.then_some(replaced)
    }
}
