//! An engine in the arena. Its processes go from game to game until one misbehaves.
//!
//! Only a fault in the middle of play forfeits a game. An engine that cannot start, or has never
//! made a move, is an error: a score against it would measure nothing.

use super::{
    advice,
    command::EngineCommand,
    process::Fault,
    session::{EngineConfig, Session},
};
use crate::{
    Error, ErrorKind, Result,
    core::engine::{Client, MoveTimes},
    games::gomoku::rules::{Cell, Gomoku},
};
use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
    time::Duration,
};

/// How long an engine may take to exit after `END`, as when it saves what it has learned.
const END_TIMEOUT: Duration = Duration::from_secs(5);
/// What is left of that for an engine that has overstayed it once, and may be ended at every game.
const SHORT_END_TIMEOUT: Duration = Duration::from_millis(500);
/// An engine that is late or illegal with its first move in this many games is given up.
const MAX_FORFEITS_WITHOUT_A_MOVE: u32 = 10;

/// An outside engine under one command.
pub(super) struct Engine {
    config: EngineConfig,
    pool: Arc<Pool>,
}

/// An engine's processes, under all its commands. Each game that is under way uses one.
struct Pool {
    /// With the command that it was launched with.
    config: EngineConfig,
    /// The processes that no game is using.
    idle: Mutex<Vec<Session>>,
    /// `RESTART` is optional; an engine without it gets a new process for each game.
    can_restart: AtomicBool,
    /// Whether any process has made a legal move.
    has_played: AtomicBool,
    forfeits: AtomicU32,
    /// Whether any process had to be killed after `END`.
    has_overstayed: AtomicBool,
}

impl Engine {
    /// Starts it once, so that an engine that cannot start is an error before any game.
    pub(super) fn launch(config: EngineConfig) -> Result<Self> {
        let session = Session::start(&config)?;
        let pool = Arc::new(Pool {
            config: config.clone(),
            idle: Mutex::new(vec![session]),
            can_restart: AtomicBool::new(true),
            has_played: AtomicBool::new(false),
            forfeits: AtomicU32::new(0),
            has_overstayed: AtomicBool::new(false),
        });
        Ok(Self { config, pool })
    }

    /// An idle process of its command. If there is none, another is ended to make room for one.
    fn idle_session(&self) -> Option<Session> {
        let mut idle = self.pool.idle();
        let suits = |session: &Session| session.command.starts_like(&self.config.command);
        if let Some(index) = idle.iter().rposition(suits) {
            return Some(idle.remove(index));
        }
        let oldest = (!idle.is_empty()).then(|| idle.remove(0));
        drop(idle);
        self.pool.end(Vec::from_iter(oldest));
        None
    }

    /// A process with an empty board: the `used` one if it can be cleared, or else a new one.
    fn empty_session(&self, used: Option<Session>) -> Result<Session> {
        if let Some(mut session) = used {
            if session.has_empty_board() {
                return Ok(session);
            }
            let can_restart = self.pool.can_restart.load(Ordering::Relaxed);
            if can_restart && session.restart(&self.config).is_ok() {
                return Ok(session);
            }
            self.pool.can_restart.store(false, Ordering::Relaxed);
            self.pool.end(vec![session]);
        }
        Session::start(&self.config).map_err(|error| self.judge_failed_start(error))
    }

    /// If the command that launched the engine still starts it, the fault lies in this one's values,
    /// and forfeits the game.
    fn judge_failed_start(&self, error: Error) -> Error {
        let first = &self.pool.config;
        if !error.kind().is_bad_input() || self.config.command.starts_like(&first.command) {
            return error;
        }
        match Session::start(first) {
            Ok(session) => {
                self.pool.idle().push(session);
                error.of_kind(ErrorKind::Player)
            }
            Err(error) => error,
        }
    }

    /// What follows from a fault in answer to a request for a move: a forfeit, which is an error
    /// of the kind `Player`, or else an error that ends the match.
    fn judge(&self, session: &Session, fault: &Fault) -> Error {
        let account = session.account_of(fault);
        let name = &self.config.name;
        if let Err(interruption) = self.config.check_interrupt() {
            return interruption;
        }

        let forfeits = self.pool.forfeits.fetch_add(1, Ordering::Relaxed) + 1;
        let is_broken = matches!(
            fault,
            Fault::Died(..) | Fault::OutputClosed | Fault::Refused(_)
        );
        let is_hopeless = is_broken || forfeits >= MAX_FORFEITS_WITHOUT_A_MOVE;
        if is_hopeless && !self.pool.has_played.load(Ordering::Relaxed) {
            return Error::argument(format!("it has never made a move: it {account}"))
                .in_file(name)
                .fix(advice::for_no_move(&self.config.command, fault));
        }
        Error::new(ErrorKind::Player, format!("{name} {account}"))
    }
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Session>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends processes, and warns the first time that one has to be killed.
    fn end(&self, sessions: Vec<Session>) {
        let timeout = if self.has_overstayed.load(Ordering::Relaxed) {
            SHORT_END_TIMEOUT
        } else {
            END_TIMEOUT
        };
        let was_killed = Session::end_all(sessions, timeout);
        if was_killed && !self.has_overstayed.swap(true, Ordering::Relaxed) {
            (self.config.options.warn)(&format!(
                "{} was still running {timeout:?} after END, and was killed",
                self.config.name
            ));
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let sessions = std::mem::take(&mut *self.idle());
        self.end(sessions);
    }
}

impl Engine {
    pub(super) fn client(&self, text: &str) -> Result<Box<dyn Client<Gomoku>>> {
        let engine = Self {
            config: EngineConfig {
                name: format!("engine:{text}"),
                command: EngineCommand::parse(text)?,
                ..self.config.clone()
            },
            pool: self.pool.clone(),
        };
        Ok(Box::new(EnginePlayer {
            session: engine.idle_session(),
            engine,
            moves: Vec::new(),
            has_moved: false,
            times: MoveTimes::default(),
        }))
    }
}

/// One side of one game. It returns its process to the engine's pool when it is dropped.
struct EnginePlayer {
    engine: Engine,
    session: Option<Session>,
    /// The moves of the game so far, with the opening.
    moves: Vec<Cell>,
    /// Whether the engine has moved in this game. Until then its board may hold an earlier game.
    has_moved: bool,
    times: MoveTimes,
}

impl EnginePlayer {
    /// Asks for a move. The session is put back only on success, so any fault kills the process.
    fn ask(&mut self, position: &Gomoku) -> Result<Cell> {
        let engine = &self.engine;
        let mut session = match self.session.take() {
            Some(session) if self.has_moved && session.is_one_behind(&self.moves) => session,
            used => engine.empty_session(used)?,
        };
        let follows_own_move = !session.has_empty_board();
        let answer = session.ask(&engine.config, position, &self.moves, &mut self.times);
        session.check_log()?;

        match answer {
            Ok(cell) => {
                self.session = Some(session);
                self.has_moved = true;
                engine.pool.has_played.store(true, Ordering::Relaxed);
                Ok(cell)
            }
            // An engine that was still busy with its last move may have lost part of the request,
            // and refused the rest. A new process gets the whole board, and no further chance.
            Err(Fault::Refused(_)) if follows_own_move => {
                engine.config.pause.note_lost_request();
                drop(session);
                self.ask(position)
            }
            Err(fault) => Err(engine.judge(&session, &fault)),
        }
    }
}

impl Client<Gomoku> for EnginePlayer {
    fn new_game(&mut self) {
        self.has_moved = false;
    }

    fn go(&mut self, position: &Gomoku, moves: &[Cell], _time: Duration) -> Result<Cell> {
        self.moves = moves.to_vec();
        self.ask(position)
    }

    fn times(&self) -> MoveTimes {
        self.times
    }
}

impl Drop for EnginePlayer {
    fn drop(&mut self) {
        self.engine.pool.idle().extend(self.session.take());
    }
}
