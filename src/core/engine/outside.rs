//! Outside programs as engines: what a protocol provides, how they are run, and which may start.

use super::{Backend, Engine, Swap2};
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::Game,
        parallel::lock,
        search::{Limit, Settings, Stopper},
    },
};
use std::{
    collections::HashSet,
    ops::RangeInclusive,
    path::PathBuf,
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::Duration,
};

/// Speaks a protocol with one process of an outside program.
pub(crate) trait Client<G: Game>: Send {
    /// The next position does not follow from the last.
    fn new_game(&mut self);

    /// A legal move within `limit`, in the `position` to which `moves` have led. It heeds `stopper`
    /// if its protocol can. An error of the kind `Player` forfeits the game, and any other ends the
    /// match.
    fn go(
        &mut self,
        position: &G,
        moves: &[G::Move],
        limit: Limit,
        stopper: Option<&Stopper>,
    ) -> Result<G::Move>;

    /// The legal stones that it places at the turn of [`Swap2`] to which `moves` have led.
    fn swap2(&mut self, _position: &G, _moves: &[G::Move], _limit: Limit) -> Result<Vec<G::Move>> {
        Err(Error::argument("this engine's protocol has no Swap2").fix("leave out --opening-rule"))
    }

    /// How long it has thought, which leaves out such things as starting up. A game clock is charged
    /// from this, so it counts a move that came too late as well.
    fn times(&self) -> MoveTimes;
}

impl<G: Game> Engine<G> {
    /// Its answer at this turn of Swap2, if it is an outside program.
    pub(super) fn outside_swap2(&mut self, limits: &Settings) -> Option<Result<Vec<G::Move>>> {
        let Backend::Outside(client) = &mut self.backend else {
            return None;
        };
        let answer = client.swap2(&self.position, &self.moves, limits.limit);
        let before = self.moves.len();
        Some(answer.and_then(|stones| swap2_after(before, stones.len()).map(|_| stones)))
    }
}

/// What follows when a player adds `placed` stones to those on the board. Any number that Swap2
/// does not allow forfeits the game.
pub(crate) fn swap2_after(before: usize, placed: usize) -> Result<Swap2> {
    let next = Swap2::at(before).and_then(|turn| turn.after(placed));
    next.ok_or_else(|| {
        let problem = format!("Swap2 does not let a player add {placed} to {before} stones");
        Error::new(ErrorKind::Player, problem)
    })
}

/// An outside program that has shown that it can start. It gives a client for its command, or for
/// one that differs in the values of parameters. All its clients share its processes.
pub(crate) type Program<G> = dyn Fn(&str) -> Result<Box<dyn Client<G>>> + Send + Sync;

/// A move overruns its clock once it is late by a tenth of it, and by this much. Less than that is
/// the delay of pipes and of the scheduler.
const SHORTEST_OVERRUN: Duration = Duration::from_millis(10);

/// How long a player took over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, bincode::Encode, bincode::Decode)]
pub(crate) struct MoveTimes {
    pub moves: u64,
    pub total: Duration,
    /// The moves that overran the player's clock.
    pub overruns: u64,
}

impl MoveTimes {
    pub(crate) fn add_move(&mut self, time: Duration, clock: Option<Duration>) {
        let overruns = |clock: Duration| time > clock + SHORTEST_OVERRUN.max(clock / 10);
        self.add(Self {
            moves: 1,
            total: time,
            overruns: clock.is_some_and(overruns).into(),
        });
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total = self.total.saturating_add(other.total);
        self.overruns = self.overruns.saturating_add(other.overruns);
    }

    /// The mean time a move in seconds, unless there was no move.
    pub(crate) fn mean_seconds(self) -> Option<f64> {
        (self.moves > 0).then(|| self.total.as_secs_f64() / self.moves as f64)
    }
}

/// What Gomocup allows.
const DEFAULT_MEMORY: u64 = 350 << 20;
const MEMORY_RANGE: RangeInclusive<f64> = (1u64 << 20) as f64..=(1u64 << 40) as f64;

/// What starting an outside engine needs from the program around the library. A registry without
/// these starts none.
#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    /// Installs a signal handler and returns the flag that it sets. No engine starts before that,
    /// since it would outlive a process that a signal ends.
    pub watch_signals: fn() -> &'static AtomicBool,
    /// Tells the user of something that fails no game.
    pub warn: fn(&str),
    /// How long an engine may take to answer `START`.
    pub start_time: Duration,
    /// How far a move may overrun its clock before it forfeits.
    pub time_margin: Duration,
    /// The bytes that an engine is told it may use; 0 means no limit.
    pub memory: u64,
    /// Where each process's lines are saved.
    pub log_folder: Option<PathBuf>,
}

impl EngineOptions {
    /// Engines can be given only a time, so they get this when the match has another kind of limit.
    pub(crate) const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

    /// The usual times, which allow for a busy machine, and no log.
    pub(crate) fn new(watch_signals: fn() -> &'static AtomicBool, warn: fn(&str)) -> Self {
        Self {
            watch_signals,
            warn,
            start_time: Duration::from_secs(5),
            time_margin: Duration::from_secs(2),
            memory: DEFAULT_MEMORY,
            log_folder: None,
        }
    }
}

/// The time for a move that an engine is told of, in whole milliseconds.
pub(crate) fn engine_clock(limit: Limit) -> Duration {
    match limit {
        Limit::Time(time) => {
            let millis = time.as_millis().clamp(1, i32::MAX as u128);
            Duration::from_millis(millis as u64)
        }
        Limit::Clock(clock) => clock.remaining,
        Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_) => EngineOptions::DEFAULT_MOVE_TIME,
    }
}

/// A size in bytes. As at Gomocup, a megabyte is 2^20 of them.
pub(crate) fn parse_memory(text: &str) -> Result<u64> {
    let text = text.to_lowercase().replace(' ', "");
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit: Option<u64> = match &text[number.len()..] {
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let bytes = unit.zip(number.parse::<f64>().ok());
    match bytes.map(|(unit, number)| unit as f64 * number) {
        _ if number == "0" => Ok(0),
        Some(bytes) if MEMORY_RANGE.contains(&bytes) => Ok(bytes as u64),
        _ => Err(Error::argument("this is not a size from 1MB to 1024GB")
            .fix("write a number and its unit, as in 350MB or 2GB, or 0 for no limit")),
    }
}

/// Asks the user whether this command may be started.
type Ask = fn(&str) -> Result<bool>;

/// The commands that the user lets a run start. A run's opponents can come from a stranger's files,
/// so none is allowed at first.
///
/// Clones share their answers, so the user is asked once about each command.
#[derive(Clone, Default)]
pub(crate) struct AllowedCommands(Arc<Mutex<Answers>>);

#[derive(Default)]
struct Answers {
    allows_all: bool,
    allowed: HashSet<String>,
    ask: Option<Ask>,
    was_used: bool,
}

impl AllowedCommands {
    /// Asks about each command that has not been allowed, before refusing it.
    pub(crate) fn asking(ask: Ask) -> Self {
        let commands = Self::default();
        lock(&commands.0).ask = Some(ask);
        commands
    }

    pub(crate) fn allow_all(&self) {
        lock(&self.0).allows_all = true;
    }

    pub(crate) fn allow(&self, command: String) {
        lock(&self.0).allowed.insert(command);
    }

    /// Fails unless the user allows this command.
    pub(crate) fn check(&self, command: &str) -> Result<()> {
        let mut answers = lock(&self.0);
        let is_known = answers.allows_all || answers.allowed.contains(command);
        if !is_known && !answers.ask.map_or(Ok(false), |ask| ask(command))? {
            let problem = format!("a file names `engine:{command}`, which would run that command");
            return Err(Error::argument(problem).fix("if you trust it, add --allow-engines"));
        }
        answers.allowed.insert(command.to_owned());
        answers.was_used = true;
        Ok(())
    }

    /// Whether any command has passed [`Self::check`].
    pub(crate) fn was_used(&self) -> bool {
        lock(&self.0).was_used
    }
}
