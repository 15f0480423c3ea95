//! Which search a player uses, and its limits.

use super::clock::{Allotment, Clock};
use std::{fmt, time::Duration};

pub(crate) const MAX_DEPTH: u8 = 32;
pub(crate) const MAX_THREADS: usize = 256;
/// The depths of the full search's iterations.
pub(super) const FIRST_ITERATION: u8 = 2;
const LAST_ITERATION: u8 = 80;
/// The full search's beam in a game with many moves.
const USUAL_BEAM: usize = 8;
/// A search that finishes its last iteration takes at most this many times its nodes.
const MOST_OVERRUN: u64 = 20;
const DEFAULT_TABLE_BYTES: usize = 16 << 20;
/// A cautious speed, from which a clock's table and its share for threat search are sized.
const NODES_PER_SECOND: f64 = 2e6;

/// What ends a search. A depth selects the plain search, and the others the full search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Depth(u8),
    Time(Duration),
    /// What is on the player's game clock now, and what it gains after each move.
    Clock(Clock),
    Nodes(u64),
    Level(Level),
}

impl Limit {
    /// About how many nodes the full search will visit.
    pub(crate) fn expected_nodes(self) -> u64 {
        match self {
            Self::Nodes(nodes) => nodes,
            Self::Level(level) => level.nodes(),
            _ => self.usual_time().map_or(0, nodes_in),
        }
    }

    /// Whether it is a time or a clock, under which moves depend on the machine.
    pub(crate) fn is_timed(self) -> bool {
        matches!(self, Self::Time(_) | Self::Clock(_))
    }

    /// Its game clock, if it is one.
    pub(crate) fn clock(self) -> Option<Clock> {
        match self {
            Self::Clock(clock) => Some(clock),
            _ => None,
        }
    }

    /// The time of an ordinary move.
    pub(crate) fn usual_time(self) -> Option<Duration> {
        self.allotment().map(|allotment| allotment.usual)
    }

    #[inline]
    pub(super) fn allotment(self) -> Option<Allotment> {
        match self {
            Self::Time(time) => Some(Allotment {
                usual: time,
                most: time,
            }),
            Self::Clock(clock) => Some(Allotment::new(clock.remaining, clock.increment)),
            Self::Depth(_) | Self::Nodes(_) | Self::Level(_) => None,
        }
    }
}

/// About how long one thread takes over so many nodes.
pub(super) fn time_for(nodes: f32) -> Duration {
    Duration::from_secs_f64(f64::from(nodes) / NODES_PER_SECOND)
}

fn nodes_in(time: Duration) -> u64 {
    (time.as_secs_f64() * NODES_PER_SECOND) as u64
}

/// Which search a player uses, and its limits.
///
/// ```
/// use evoku::search::Settings;
/// use std::time::Duration;
///
/// let guarded = Settings::depth(4).with_beam(8).with_threats(true);
/// assert_eq!(guarded.to_string(), "depth 4, beam 8, threats");
/// let clocked = Settings::move_time(Duration::from_millis(100));
/// assert_eq!(clocked.to_string(), "100ms a move");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) limit: Limit,
    /// How many of the best-ranked moves are tried at a node; 0 means all.
    pub(crate) beam: usize,
    /// Whether the beam was asked for. If not, the full search takes the one that suits the game.
    pub(crate) is_beam_set: bool,
    /// Whether the plain search has threat search around it.
    pub(crate) threats: bool,
    /// The most bytes for the transposition table.
    pub(crate) memory: usize,
    /// The most bytes for a game's endgame tables.
    pub(crate) tables_memory: usize,
    /// From 1 to [`MAX_THREADS`], for the full search.
    pub(crate) threads: usize,
    /// The longest that a full search may take, whatever its limit.
    pub(crate) move_cap: Option<Duration>,
    /// The deepest iteration of a full search, whatever its limit.
    pub(crate) depth_cap: u8,
    /// Whether a search for a number of nodes ends with the iteration that reaches it.
    pub(crate) ends_with_iteration: bool,
    /// Whether each search begins with an empty table and no history of moves.
    pub(crate) begins_afresh: bool,
    /// Whether the search is one of training's, whose moves stored runs depend on. Its table then
    /// replaces entries blindly, and it asks nothing of a game's solver or tables.
    pub(crate) is_training: bool,
}

impl Settings {
    pub(crate) fn new(limit: Limit) -> Self {
        Self {
            limit,
            beam: 0,
            is_beam_set: false,
            threats: false,
            memory: DEFAULT_TABLE_BYTES,
            tables_memory: usize::MAX,
            threads: 1,
            move_cap: None,
            depth_cap: LAST_ITERATION,
            ends_with_iteration: false,
            begins_afresh: false,
            is_training: false,
        }
    }

    /// The plain search that training uses, to a depth held within 1 to 32 plies.
    pub fn depth(plies: u8) -> Self {
        Self::new(Limit::Depth(plies.clamp(1, MAX_DEPTH)))
    }

    /// The full search, for this long a move. Its moves depend on the machine.
    pub fn move_time(time: Duration) -> Self {
        Self::new(Limit::Time(time))
    }

    /// The full search on a game clock, which shows `remaining` now and gains `increment` after the
    /// move. The search takes what the position needs, and keeps a reserve.
    ///
    /// ```
    /// use evoku::{catalog, game::othello::Othello, search::Settings};
    /// use std::time::{Duration, Instant};
    ///
    /// let (mut remaining, increment) = (Duration::from_secs(1), Duration::from_millis(10));
    /// let mut engine = catalog::engine("classic", &Othello::default())?;
    /// let began = Instant::now();
    /// let best = engine.go(&Settings::clock(remaining, increment), |_| {})?;
    /// engine.play(best)?;
    /// remaining = remaining.saturating_sub(began.elapsed()) + increment;
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn clock(remaining: Duration, increment: Duration) -> Self {
        Self::new(Limit::Clock(Clock {
            remaining,
            increment,
        }))
    }

    /// The full search, for about this many positions a move. On one thread its moves are
    /// reproducible.
    pub fn nodes(nodes: u64) -> Self {
        Self::new(Limit::Nodes(nodes))
    }

    /// The full search, until it is [stopped](super::Stopper) or the result is certain.
    pub fn infinite() -> Self {
        Self::move_time(Duration::MAX)
    }

    /// Has the plain search try only this many of the best-ranked moves at a node; 0 means all.
    ///
    /// The full search needs no beam. If it is given one, 0 turns its late move pruning off and any
    /// other turns it on.
    pub fn with_beam(self, beam: usize) -> Self {
        Self {
            beam,
            is_beam_set: true,
            ..self
        }
    }

    /// Gives the full search from 1 to 256 threads. With more than one, its moves depend on the
    /// machine, and a number of nodes is for all of them together.
    ///
    /// ```
    /// use evoku::{catalog, game::othello::Othello, search::Settings};
    ///
    /// let limits = Settings::nodes(20_000).with_threads(2).with_memory(64 << 20);
    /// let mut engine = catalog::engine("classic", &Othello::default())?;
    /// assert_eq!(engine.analyze(&limits, 2, |_| {})?.lines.len(), 2);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn with_threads(self, threads: usize) -> Self {
        let threads = threads.clamp(1, MAX_THREADS);
        Self { threads, ..self }
    }

    /// Lets the full search's table take this many bytes in place of 16 MiB, as in the example of
    /// [`Self::with_threads`]. It takes only what the search can fill, and the machine must have that.
    ///
    /// A game's solver or endgame tables may take a quarter as much again.
    pub fn with_memory(self, bytes: usize) -> Self {
        Self {
            memory: bytes,
            tables_memory: bytes / 4,
            ..self
        }
    }

    /// Ends a full search after this long, unless its limit ends it sooner.
    pub(crate) fn with_move_cap(self, most: Duration) -> Self {
        Self {
            move_cap: Some(most),
            ..self
        }
    }

    /// Ends a full search at this depth, unless its limit ends it sooner.
    pub(crate) fn with_depth_cap(self, plies: u8) -> Self {
        Self {
            depth_cap: plies,
            ..self
        }
    }

    /// Has a search for a number of nodes finish its last iteration. The score of one that is cut off
    /// can be far too low: the old best move has just failed, and no other has been tried yet.
    pub(crate) fn with_whole_iterations(self, ends_with_iteration: bool) -> Self {
        Self {
            ends_with_iteration,
            ..self
        }
    }

    /// Has each search forget the earlier ones, so that its result does not depend on them.
    pub(crate) fn afresh(self, begins_afresh: bool) -> Self {
        Self {
            begins_afresh,
            ..self
        }
    }

    /// The limit at which the search stops even within an iteration.
    #[inline]
    pub(super) fn hard_limit(&self) -> Limit {
        match self.limit {
            Limit::Nodes(nodes) if self.ends_with_iteration => {
                Limit::Nodes(nodes.saturating_mul(MOST_OVERRUN))
            }
            limit => limit,
        }
    }

    /// Keeps an unoptimised test to the smallest endgame tables, as it would take a minute over more.
    #[cfg(test)]
    pub(crate) fn with_quick_tables(mut self) -> Self {
        if cfg!(debug_assertions) {
            self.tables_memory = 0;
        }
        self
    }

    /// The same search as training makes it.
    pub(crate) fn for_training(self) -> Self {
        Self {
            is_training: true,
            ..self
        }
    }

    /// About how many nodes the full search will visit: on a time, with each of its threads.
    pub(super) fn expected_nodes(&self) -> u64 {
        let nodes = self.limit.expected_nodes();
        match self.move_cap {
            Some(most) if self.limit.is_timed() => nodes.min(nodes_in(most)),
            _ => nodes,
        }
    }

    /// Whether only a stop or a certain result ends the search.
    pub(super) fn is_infinite(&self) -> bool {
        self.limit.is_timed() && self.expected_nodes() == u64::MAX
    }

    /// The factor by which threads add to the expected nodes. They share a number of nodes.
    pub(super) fn threads_on_a_time(&self) -> u64 {
        if self.limit.is_timed() {
            self.threads as u64
        } else {
            1
        }
    }

    pub(super) fn last_iteration(&self) -> u8 {
        self.depth_cap.clamp(FIRST_ITERATION, LAST_ITERATION)
    }

    /// These settings, with any beam that they leave to the game.
    #[inline]
    pub(super) fn for_game(self, has_many_moves: bool) -> Self {
        let is_plain = matches!(self.limit, Limit::Depth(_));
        if self.is_beam_set || is_plain || !has_many_moves {
            return self;
        }
        self.with_beam(USUAL_BEAM)
    }

    /// How many of a node's `count` candidates are in the beam.
    #[inline(always)]
    pub(super) fn width(&self, count: usize) -> usize {
        match self.beam {
            0 => count,
            beam => beam.min(count),
        }
    }

    /// The same search with ten times the nodes or time. Two more plies take about as much longer.
    pub(crate) fn ten_times_as_long(self) -> Self {
        let limit = match self.limit {
            Limit::Depth(depth) => Limit::Depth((depth + 2).min(MAX_DEPTH)),
            Limit::Time(time) => Limit::Time(time.saturating_mul(10)),
            limit => Limit::Nodes(limit.expected_nodes().saturating_mul(10)),
        };
        Self { limit, ..self }
    }

    /// Adds threat search to the plain search. The full search always has it.
    pub fn with_threats(self, threats: bool) -> Self {
        Self { threats, ..self }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Limit::Time(time) => write!(f, "{time:?} a move"),
            Limit::Clock(clock) => write!(f, "{clock} a game"),
            Limit::Nodes(nodes) if self.ends_with_iteration => {
                write!(f, "at least {nodes} nodes a move")
            }
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Limit::Level(level) => level.fmt(f),
            Limit::Depth(depth) => {
                write!(f, "depth {depth}")?;
                if self.beam > 0 {
                    write!(f, ", beam {}", self.beam)?;
                }
                if self.threats {
                    f.write_str(", threats")?;
                }
                Ok(())
            }
        }
    }
}

/// For each level, the nodes searched for a move and the chance of playing a random one instead.
const LEVEL_NODES: [u64; 5] = [50, 300, 3_000, 25_000, 400_000];
const SLIP_CHANCES: [f64; LEVEL_NODES.len()] = [0.4, 0.12, 0.03, 0.0, 0.0];

/// A node budget for the full search, with some random moves at the lower levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u8);

impl Level {
    pub(crate) const USUAL: Self = Self(3);
    pub(crate) const HIGHEST: Self = Self(LEVEL_NODES.len() as u8);

    /// The level with this number, counted from 1.
    pub(crate) fn new(number: u8) -> Option<Self> {
        (1..=Self::HIGHEST.0)
            .contains(&number)
            .then_some(Self(number))
    }

    pub(crate) fn number(self) -> u8 {
        self.0
    }

    pub(super) fn nodes(self) -> u64 {
        LEVEL_NODES[usize::from(self.0) - 1]
    }

    /// The chance that a move is random instead of searched.
    pub(crate) fn slip_chance(self) -> f64 {
        SLIP_CHANCES[usize::from(self.0) - 1]
    }

    /// How the level is weakened, in words.
    pub(crate) fn description(self) -> String {
        let search = format!("{} nodes a move", self.nodes());
        match self.slip_chance() {
            0.0 => format!("{search}, and no random moves"),
            chance => format!("{search}, and {:.0}% of moves at random", 100.0 * chance),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", self.0)
    }
}
