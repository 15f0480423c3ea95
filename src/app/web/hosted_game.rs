//! The state of the one game that a server holds.

use super::http::{Answer, Response};
use crate::{
    Result,
    app::play::{GameSession, Seat, Step, View},
};

#[derive(Clone)]
pub(super) struct HostedGame {
    pub session: GameSession,
    /// The game that this one replaced, to which the page can go back.
    pub previous: Option<GameSession>,
    /// Whether the game is as a file has it, and so can be opened again.
    is_from_file: bool,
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
        Self {
            session,
            previous: None,
            is_from_file: false,
            is_paused: false,
            error: None,
            revision: 0,
            number: 0,
        }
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
        self.is_from_file = false;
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
        // Otherwise two machines would play the move again at once.
        self.is_paused |= !self.session.seats().iter().any(Seat::is_person);
        Ok(())
    }

    /// Puts another game on the board, and keeps this one.
    pub(super) fn replace(&mut self, session: GameSession) {
        let replaced = std::mem::replace(&mut self.session, session);

        // A game that nobody has played in must not push out one that would be lost.
        let has_choices = replaced.clone().take_back();
        if has_choices && (!self.is_from_file || self.previous.is_none()) {
            self.previous = Some(replaced);
        }
        self.number += 1;
        self.is_from_file = false;
        self.is_paused = false;
    }

    /// Puts a file's game on the board. No machine adds to it before the user has seen it.
    pub(super) fn replace_from_file(&mut self, session: GameSession) {
        self.replace(session);
        let view = self.session.view();
        self.is_from_file = true;
        self.is_paused = view.outcome.is_none() && !self.is_persons_turn(&view);
    }

    /// Goes back to the game that this one replaced.
    pub(super) fn restore(&mut self) -> Answer<()> {
        let Some(previous) = self.previous.take() else {
            return Err(Response::refusal(409, "there is no game to go back to"));
        };
        self.replace(previous);
        Ok(())
    }
}
