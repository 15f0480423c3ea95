//! What a manager says with `INFO`: the rule, the clocks and other limits.

use super::{RULE_CODES, memory::Memory, split_command};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        search::{Clock, Limit, Settings},
    },
    games::gomoku::rules::Rule,
};
use std::time::Duration;

/// The time for a move when neither the manager nor the player sets any limit.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(1);
/// The protocol's longest time, which stands for no limit.
const ENDLESS: Duration = Duration::from_millis(i32::MAX as u64);
/// The safety margin for the pipes and the scheduler is
/// `min(FIXED_MARGIN + time / MARGIN_DIVISOR, MAX_MARGIN)`.
const FIXED_MARGIN: Duration = Duration::from_millis(4);
const MARGIN_DIVISOR: u32 = 40;
const MAX_MARGIN: Duration = Duration::from_millis(200);
/// No machine is taken to search more than this many times the nodes that a time expects.
const FASTEST_MACHINE: u64 = 4;
/// Yixin-Board's value of `INFO rule` for renju. At Gomocup it means a continuous game.
const YIXIN_RENJU: i64 = 2;

/// What the user chose before any manager spoke.
#[derive(Clone, Copy)]
pub(crate) struct BrainOptions {
    /// The player's own limit. A manager can shorten a time, but no other kind of limit.
    pub limit: Option<Limit>,
    pub threads: usize,
    /// The most bytes that a manager can have it take for a table.
    pub most_memory: usize,
    /// What the openings of Swap2 are drawn from.
    pub seed: u64,
    /// Whether the manager is Yixin-Board. If not, it may still say so.
    pub is_yixin: bool,
}

impl BrainOptions {
    pub(crate) fn new(limit: Option<Limit>) -> Self {
        Self {
            limit,
            threads: 1,
            most_memory: 1 << 30,
            seed: 0,
            is_yixin: false,
        }
    }
}

/// What the manager has said so far. Each limit is `None` until it is known.
pub(super) struct ManagerInfo {
    pub options: BrainOptions,
    /// The game's plain search, with the threads that are wanted.
    usual: Settings,
    memory: Memory,
    turn_time: Option<Duration>,
    /// The time for a whole game. Zero means no limit.
    game_time: Option<Duration>,
    /// What remains of the game's time, if that is limited.
    time_left: Option<Duration>,
    /// What each move adds to that.
    increment: Duration,
    most_nodes: Option<u64>,
    most_depth: Option<u8>,
    /// Whether to think on the opponent's time.
    pub ponders: bool,
    /// Whether to mark moves on Yixin-Board's board during a search.
    pub shows_marks: bool,
    /// The last value of `INFO rule`, which need not be a supported one.
    rule_code: i64,
    /// The errors of `INFO` commands, by key. The manager does not listen while it sends `INFO`,
    /// so they wait for the next command that has a reply.
    unreported: Vec<(String, Error)>,
}

impl ManagerInfo {
    /// For a player whose network has so many genes.
    pub(super) fn new(options: BrainOptions, usual: Settings, genes: usize) -> Self {
        // A player's own game clock serves until the manager gives one.
        let clock = options.limit.and_then(Limit::clock);
        let game_time = clock.map(|clock| clock.remaining);
        Self {
            options,
            usual: usual.with_threads(options.threads),
            memory: Memory::new(genes, options.most_memory),
            turn_time: None,
            game_time,
            time_left: game_time,
            increment: clock.map_or(Duration::ZERO, |clock| clock.increment),
            most_nodes: None,
            most_depth: None,
            ponders: false,
            shows_marks: false,
            rule_code: 0,
            unreported: Vec::new(),
        }
    }

    /// Applies the text after `INFO`. A good value cancels an earlier error of the same key.
    pub(super) fn apply(&mut self, text: &str) {
        let (key, value) = split_command(text);
        let key = key.to_ascii_lowercase();
        self.unreported.retain(|(earlier, _)| *earlier != key);
        if let Err(error) = self.set(&key, value) {
            let error = error.at(format!("INFO {key}"));
            self.unreported.push((key, error));
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "timeout_turn" => self.turn_time = Some(parse_millis(value)?),
            "timeout_match" => {
                self.game_time = Some(parse_millis(value)?);
                self.begin_game();
            }
            "time_left" => {
                // Some managers send zero throughout a game that has no limit.
                let time = parse_millis(value)?;
                let is_unlimited = time.is_zero() && self.game_time == Some(Duration::ZERO);
                self.time_left = (!is_unlimited && time != ENDLESS).then_some(time);
            }
            "rule" => {
                self.rule_code = parse_number(value)?.try_into().unwrap_or(i64::MAX);
                self.rule()?;
            }
            "max_memory" => self
                .memory
                .set_limit(parse_limit(value)?.unwrap_or(usize::MAX))?,

            // The rest are Yixin's, and other managers send some of them too.
            "time_increment" => self.increment = parse_millis(value)?,
            "max_node" => self.most_nodes = parse_limit(value)?.map(|nodes| nodes as u64),
            "max_depth" => {
                self.most_depth = parse_limit(value)?.and_then(|depth| depth.try_into().ok());
            }
            "thread_num" => self.usual = self.usual.with_threads(parse_limit(value)?.unwrap_or(1)),
            "hash_size" => {
                let kilobytes = parse_number(value)?.max(0).try_into().unwrap_or(usize::MAX);
                self.memory.wanted_table = Some(kilobytes.saturating_mul(1 << 10));
            }
            "pondering" => self.ponders = parse_number(value)? != 0,
            "show_detail" => self.shows_marks = parse_number(value)? & 1 != 0,
            // The protocol lets an engine ignore the keys that it has no use for.
            _ => {}
        }
        Ok(())
    }

    /// Fails with the first of the waiting errors, if there are any, and forgets them all.
    pub(super) fn report(&mut self) -> Result<()> {
        let first = self.unreported.drain(..).next();
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    pub(super) fn rule(&self) -> Result<Rule> {
        let code = self.rule_code;
        if code == YIXIN_RENJU && self.options.is_yixin {
            return Ok(Rule::Renju);
        }
        let rule = RULE_CODES.iter().find(|known| known.1 == code);
        rule.map(|&(rule, _)| rule).ok_or_else(|| {
            Error::argument(format!("rule {code} is not supported"))
                .fix("choose 0 (freestyle), 1 (exactly five) or 4 (renju)")
        })
    }

    pub(super) fn begin_game(&mut self) {
        self.time_left = self
            .game_time
            .filter(|&time| !time.is_zero() && time != ENDLESS);
    }

    /// Keeps count for a manager that sends no `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        if let Some(left) = &mut self.time_left {
            *left = left.saturating_sub(time + FIXED_MARGIN) + self.increment;
        }
    }

    /// Whether the manager's limits count. A player's own depth or nodes override them.
    pub(super) fn follows_clock(&self) -> bool {
        self.options.limit.is_none_or(Limit::is_timed)
    }

    /// The search for a move on which `spent` has passed already.
    pub(super) fn settings(&self, spent: Duration) -> Settings {
        let usual = self.memory.fit(self.usual);
        let with_limit = |limit| Settings { limit, ..usual };
        let own_time = match self.options.limit {
            Some(Limit::Time(time)) => Some(time),
            Some(limit) if !limit.is_timed() => return with_limit(limit),
            _ => None,
        };
        let turn_times = self
            .turn_time
            .map(without_margin)
            .into_iter()
            .chain(own_time);
        let turn = turn_times.min().map(|time| time.saturating_sub(spent));
        let clock = self.time_left.map(|left| Clock {
            remaining: left.saturating_sub(spent + FIXED_MARGIN),
            increment: self.increment,
        });
        let clock = clock.map(Limit::Clock);
        let share = clock.and_then(Limit::usual_time);
        let shortest = turn.into_iter().chain(share).min();

        // Yixin-Board always sends a number of nodes, though it may be far out of reach.
        let reach = shortest.map_or(u64::MAX, |time| Limit::Time(time).expected_nodes());
        let reach = reach.saturating_mul(FASTEST_MACHINE * usual.threads as u64);
        let nodes = self.most_nodes.filter(|&nodes| nodes < reach);

        let (limit, cap) = match (nodes, clock, shortest) {
            // With no time at all, the search is a plain one.
            _ if turn == Some(Duration::ZERO) => return usual,
            (Some(nodes), ..) => (Limit::Nodes(nodes), shortest),
            // Where the game's time is what is scarce, the search shares it out.
            (None, Some(clock), _) if shortest != turn => (clock, turn),
            (None, _, Some(time)) => (Limit::Time(time), None),
            _ if self.most_depth.is_some() => (Settings::infinite().limit, None),
            _ => (Limit::Time(DEFAULT_TURN_TIME), None),
        };
        let mut settings = with_limit(limit);
        if let Some(time) = cap {
            settings = settings.with_move_cap(time);
        }
        if let Some(depth) = self.most_depth {
            settings = settings.with_depth_cap(depth);
        }
        settings
    }
}

pub(super) fn without_margin(time: Duration) -> Duration {
    let margin = MAX_MARGIN.min(FIXED_MARGIN + time / MARGIN_DIVISOR);
    time.saturating_sub(margin)
}

pub(super) fn parse_number(text: &str) -> Result<i128> {
    text.parse()
        .map_err(|_| Error::argument(format!("`{}` is not a whole number", excerpt(text))))
}

/// Reads a number of things. Zero, a negative number and a vast one set no limit.
fn parse_limit(text: &str) -> Result<Option<usize>> {
    let count = isize::try_from(parse_number(text)?).ok();
    Ok(count.filter(|&count| count > 0).map(isize::unsigned_abs))
}

/// Reads a time in milliseconds, clamped to the protocol's range.
pub(super) fn parse_millis(text: &str) -> Result<Duration> {
    let millis = parse_number(text)?.clamp(0, i32::MAX.into());
    Ok(Duration::from_millis(millis as u64))
}
