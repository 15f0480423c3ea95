//! The state of the one game that a server holds.

use super::http::{Answer, Response};
use crate::{
    Result,
    app::play::{GameSession, Seat, Step, View},
};
use serde_json::Value;
use std::{collections::VecDeque, sync::Arc};

/// The server keeps this many of the games that others have replaced.
const MOST_KEPT_GAMES: usize = 100;

/// Where else the moves of a game are to be had.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// Nowhere.
    Board,
    File,
    /// In the game of which they are the beginning.
    OtherGame,
}

/// A game that another has replaced, to which the page can go back.
#[derive(Clone)]
pub(super) struct KeptGame {
    pub session: GameSession,
    review: Option<Value>,
    is_paused: bool,
}

#[derive(Clone)]
pub(super) struct HostedGame {
    pub session: GameSession,
    origin: Origin,
    /// The review of these moves as the page receives it, once there is one.
    pub review: Option<Value>,
    /// The next game to go back to comes first. They are shared, since the whole is often cloned.
    pub kept: VecDeque<Arc<KeptGame>>,
    /// Whether the machines wait. People move regardless.
    pub is_paused: bool,
    /// Why a machine could not move.
    pub error: Option<String>,
    /// Grows with every change, so that a move meant for an earlier position can be refused.
    pub revision: u64,
    /// Grows whenever another game is put on the board.
    pub number: u64,
}

impl HostedGame {
    pub(super) fn new(session: GameSession) -> Self {
        let mut game = Self {
            session,
            origin: Origin::Board,
            review: None,
            kept: VecDeque::new(),
            is_paused: false,
            error: None,
            revision: 0,
            number: 0,
        };

        // Other people's game is not added to before the user has seen it.
        let line = game.session.line();
        if line.result.is_some() || line.names.iter().any(|name| !name.is_empty()) {
            game.is_paused = game.is_machines_turn();
        }
        game
    }

    fn is_machines_turn(&self) -> bool {
        let view = self.session.view();
        view.outcome.is_none() && !self.is_persons_turn(&view)
    }

    fn is_persons_turn(&self, view: &View) -> bool {
        self.session.seats()[view.side_to_move.index()].is_person()
    }

    /// Whether the next move needs no person: it is a machine's, or a forced pass.
    pub(super) fn moves_by_itself(&self) -> bool {
        let view = self.session.view();
        if self.is_persons_turn(&view) {
            view.forced_pass().is_some()
        } else {
            !self.is_paused && view.outcome.is_none()
        }
    }

    /// Refuses unless the game is still at `revision`, if one is given.
    pub(super) fn require_revision(&self, revision: Option<u64>) -> Answer<()> {
        if revision.is_some_and(|revision| revision != self.revision) {
            return Err(Response::refusal(409, "the game has moved on"));
        }
        Ok(())
    }

    pub(super) fn require_persons_turn(&self) -> Answer<()> {
        let view = self.session.view();
        if view.outcome.is_some() {
            return Err(Response::refusal(409, "the game is over"));
        }
        if !self.is_persons_turn(&view) {
            return Err(Response::refusal(409, "it is not your turn"));
        }
        Ok(())
    }

    pub(super) fn play(&mut self, text: &str) -> Result<()> {
        self.session.play(text)?;
        self.origin = Origin::Board;
        self.review = None;
        Ok(())
    }

    /// Plays a move that no person made. If there is an error, it pauses the game to show it.
    pub(super) fn play_automatic_move(&mut self, choice: Result<Step>) {
        let played = choice.and_then(|step| self.play(&step.text));
        self.error = played.err().map(|error| error.to_string());
        self.is_paused |= self.error.is_some();
        self.revision += 1;
    }

    pub(super) fn take_back(&mut self) -> Answer<()> {
        if !self.session.take_back() {
            return Err(Response::refusal(409, "there is no move to take back"));
        }
        self.review = None;
        // Otherwise two machines would play the move again at once.
        self.is_paused |= !self.session.seats().iter().any(Seat::is_person);
        Ok(())
    }

    /// Puts another game on the board, and keeps this one. No machine adds to a file's game before
    /// the user has seen it.
    pub(super) fn replace(&mut self, session: GameSession, origin: Origin) {
        if let Some(replaced) = self.swap(session, origin) {
            self.kept.push_front(replaced);
            self.kept.truncate(MOST_KEPT_GAMES);
        }
        self.is_paused = origin == Origin::File && self.is_machines_turn();
    }

    /// Goes back to the game that this one replaced. This one goes behind all that are kept, so
    /// that going back again and again reaches each of them.
    pub(super) fn restore(&mut self) -> Answer<()> {
        let Some(previous) = self.kept.pop_front() else {
            return Err(Response::refusal(409, "there is no game to go back to"));
        };
        let replaced = self.swap(previous.session.clone(), Origin::Board);
        self.kept.extend(replaced);
        self.review.clone_from(&previous.review);
        self.is_paused = previous.is_paused;
        Ok(())
    }

    /// Puts a game on the board, and returns the one that was there if it is worth keeping.
    fn swap(&mut self, session: GameSession, origin: Origin) -> Option<Arc<KeptGame>> {
        let is_elsewhere = match self.origin {
            Origin::Board => false,
            // Otherwise leafing through a file would keep every one of its games.
            Origin::File => origin == Origin::File && !self.kept.is_empty(),
            Origin::OtherGame => true,
        };
        let has_choices = self.session.clone().take_back();
        let is_worth_keeping = self.review.is_some() || (has_choices && !is_elsewhere);

        let replaced = KeptGame {
            session: std::mem::replace(&mut self.session, session),
            review: self.review.take(),
            is_paused: self.is_paused,
        };
        self.origin = origin;
        self.number += 1;
        is_worth_keeping.then(|| Arc::new(replaced))
    }
}
