//! An engine in the arena. Its processes go from game to game until one misbehaves.

use super::{
    process::Fault,
    session::{START_TIME, Session, Terms},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Player, PlayerFactory},
        game::Side,
        random::Stream,
    },
    games::gomoku::rules::{Cell, Gomoku},
};
use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

const TRIAL_TIME: Duration = Duration::from_secs(1);

pub(super) struct Engine {
    terms: Terms,
    name: String,
    idle: Mutex<Vec<Session>>,
    /// `RESTART` is optional; an engine without it gets a new process for each game.
    can_restart: AtomicBool,
}

impl Engine {
    /// Starts it once, so that a wrong command or a refused size is an error before any game.
    pub(super) fn try_out(terms: Terms, name: String) -> Result<Self> {
        let session = match Session::start(&terms, TRIAL_TIME) {
            Err(fault @ Fault::Unstartable(..)) => {
                let fix = "give the path of a program that you may run, as in engine:./pbrain-pela";
                return Err(Error::argument(fault.to_string()).fix(fix));
            }
            Err(fault @ Fault::Refused(_)) => {
                return Err(
                    Error::argument(format!("to START {} it {fault}", terms.size))
                        .fix("choose a --size that the engine supports"),
                );
            }
            // Any other fault will recur in a game, and forfeit it.
            other => other.ok(),
        };
        Ok(Self {
            terms,
            name,
            idle: Mutex::new(session.into_iter().collect()),
            can_restart: AtomicBool::new(true),
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A process with an empty board: the `used` one if it can be cleared, or else a new one.
    fn blank(&self, used: Option<Session>) -> Result<Session, Fault> {
        match used {
            Some(session) if session.is_blank() => return Ok(session),
            Some(mut session) => {
                if self.can_restart.load(Ordering::Relaxed) && session.restart(&self.terms).is_ok()
                {
                    return Ok(session);
                }
                self.can_restart.store(false, Ordering::Relaxed);
                Session::end_all(vec![session]);
            }
            None => {}
        }
        Session::start(&self.terms, START_TIME)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        Session::end_all(std::mem::take(&mut self.idle()));
    }
}

impl PlayerFactory<Gomoku> for Engine {
    fn player(&self) -> Result<Box<dyn Player<Gomoku> + '_>> {
        Ok(Box::new(EnginePlayer {
            engine: self,
            session: self.idle().pop(),
            moves: Vec::new(),
            has_moved: false,
        }))
    }
}

struct EnginePlayer<'a> {
    engine: &'a Engine,
    session: Option<Session>,
    moves: Vec<Cell>,
    /// In this game.
    has_moved: bool,
}

impl EnginePlayer<'_> {
    /// The process is taken out for the move, and so is killed by any fault.
    fn ask(&mut self, position: &Gomoku) -> Result<Cell, Fault> {
        let mut session = match self.session.take() {
            Some(session) if self.has_moved && session.is_one_behind(&self.moves) => session,
            used => self.engine.blank(used)?,
        };
        let cell = session.ask(&self.engine.terms, position, &self.moves)?;
        (self.session, self.has_moved) = (Some(session), true);
        Ok(cell)
    }
}

impl Player<Gomoku> for EnginePlayer<'_> {
    fn begin(&mut self, _position: &Gomoku, opening: &[Cell], _side: Side) {
        (self.moves, self.has_moved) = (opening.to_vec(), false);
    }

    fn follow(&mut self, cell: Cell) {
        self.moves.push(cell);
    }

    fn choose(&mut self, position: &Gomoku, _stream: &mut Stream, _is_noisy: bool) -> Result<Cell> {
        self.ask(position).map_err(|fault| {
            // A signal to all processes may reach the engine first, which is no fault of its own.
            let is_interrupted = self.engine.terms.interrupt.load(Ordering::Relaxed);
            let kind = if is_interrupted {
                ErrorKind::Interrupted
            } else {
                ErrorKind::Player
            };
            Error::new(kind, format!("{} {fault}", self.engine.name))
        })
    }
}

impl Drop for EnginePlayer<'_> {
    fn drop(&mut self) {
        self.engine.idle().extend(self.session.take());
    }
}
