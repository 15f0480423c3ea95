//! An engine in the arena. Its processes go from game to game until one misbehaves.

use super::{
    process::Fault,
    session::{EngineConfig, START_TIMEOUT, Session},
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

/// How long the trial start waits for `OK`. A slower engine gets the full time in its first game.
const FIRST_START_TIMEOUT: Duration = Duration::from_secs(1);

/// An outside engine, with a pool of its processes. Each game that is under way uses one.
pub(super) struct Engine {
    config: EngineConfig,
    name: String,
    /// The processes that no game is using.
    idle: Mutex<Vec<Session>>,
    /// `RESTART` is optional; an engine without it gets a new process for each game.
    can_restart: AtomicBool,
}

impl Engine {
    /// Starts it once, so that a wrong command or a refused size is an error before any game.
    pub(super) fn launch(config: EngineConfig, name: String) -> Result<Self> {
        let session = match Session::start(&config, FIRST_START_TIMEOUT) {
            Err(fault @ Fault::CannotStart(..)) => {
                let fix = "give the path of a program that you may run, as in engine:./pbrain-pela";
                return Err(Error::argument(fault.to_string()).fix(fix));
            }
            Err(fault @ Fault::Refused(_)) => {
                let error = Error::argument(format!("to START {} it {fault}", config.size));
                return Err(error.fix("choose a --size that the engine supports"));
            }
            // Any other fault will recur in a game, and forfeit it.
            other => other.ok(),
        };
        Ok(Self {
            config,
            name,
            idle: Mutex::new(session.into_iter().collect()),
            can_restart: AtomicBool::new(true),
        })
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A process with an empty board: the `used` one if it can be cleared, or else a new one.
    fn empty_session(&self, used: Option<Session>) -> Result<Session, Fault> {
        if let Some(mut session) = used {
            if session.has_empty_board() {
                return Ok(session);
            }
            let can_restart = self.can_restart.load(Ordering::Relaxed);
            if can_restart && session.restart(&self.config).is_ok() {
                return Ok(session);
            }
            self.can_restart.store(false, Ordering::Relaxed);
            Session::end_all(vec![session]);
        }
        Session::start(&self.config, START_TIMEOUT)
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

/// One side of one game. It returns its process to the engine's pool when it is dropped.
struct EnginePlayer<'a> {
    engine: &'a Engine,
    session: Option<Session>,
    /// The moves of the game so far, with the opening.
    moves: Vec<Cell>,
    /// Whether the engine has moved in this game. Until then its board may hold an earlier game.
    has_moved: bool,
}

impl EnginePlayer<'_> {
    /// Asks for a move. The session is put back only on success, so any fault kills the process.
    fn ask(&mut self, position: &Gomoku) -> Result<Cell, Fault> {
        let mut session = match self.session.take() {
            Some(session) if self.has_moved && session.is_one_behind(&self.moves) => session,
            used => self.engine.empty_session(used)?,
        };
        let cell = session.ask(&self.engine.config, position, &self.moves)?;
        self.session = Some(session);
        self.has_moved = true;
        Ok(cell)
    }
}

impl Player<Gomoku> for EnginePlayer<'_> {
    fn begin(&mut self, _position: &Gomoku, opening: &[Cell], _side: Side) {
        self.moves = opening.to_vec();
        self.has_moved = false;
    }

    fn follow(&mut self, cell: Cell) {
        self.moves.push(cell);
    }

    fn choose(&mut self, position: &Gomoku, _stream: &mut Stream, _is_noisy: bool) -> Result<Cell> {
        self.ask(position).map_err(|fault| {
            // A signal to all processes may reach the engine first, which is no fault of its own.
            let is_interrupted = self.engine.config.interrupt.load(Ordering::Relaxed);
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
