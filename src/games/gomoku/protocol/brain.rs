//! Evoku as an engine: reads a manager's commands, and answers them with an [`Engine`].

use super::{
    RULE_CODES, split_command,
    stones::{Owner, Stones},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{OpeningJudge, scattered_opening},
        engine::{Engine, Stopper},
        error::{excerpt, printable},
        random::{Purpose, Streams},
        search::{DynEvaluator, Limit, Settings},
        spec::{GameSpec, Source},
        store::Genome,
        text::{TextLine, read_lines},
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Point, Rule},
};
use std::{
    io::{self, Read, Write},
    sync::mpsc::{SyncSender, sync_channel},
    thread,
    time::{Duration, Instant},
};

pub(super) const ABOUT: &str = concat!(
    r#"name="evoku", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="the evoku authors""#
);
/// An `END` that follows a silence this long is a manager's, and not a script's.
const SILENCE: Duration = Duration::from_millis(40);
/// How many commands may wait. It is enough for the longest `BOARD`.
const QUEUE_LENGTH: usize = 512;
const WARM_UP_NODES: u64 = 200;
/// What the process needs besides its transposition table.
const BASE_MEMORY: usize = 12 << 20;
/// The time for a move when neither the manager nor the player sets one.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(1);
/// The game's remaining time is shared out as if this many moves were still to play.
const MOVES_TO_GO: u32 = 16;
/// The safety margin for the pipes and the scheduler is
/// `min(FIXED_MARGIN + time / MARGIN_DIVISOR, MAX_MARGIN)`.
const FIXED_MARGIN: Duration = Duration::from_millis(4);
const MARGIN_DIVISOR: u32 = 40;
const MAX_MARGIN: Duration = Duration::from_millis(200);
/// How many random openings are compared for Swap2. Each has a random stream, and the next stream
/// after theirs serves the playouts.
const PROPOSALS: u64 = 24;
/// How many games are played out to judge one position.
const PLAYOUTS: usize = 64;

/// The engine side of the protocol, which calls an engine a "brain" and the program that runs the
/// games a "manager".
pub(crate) struct Brain {
    spec: GameSpec<Gomoku>,
    genome: Option<Genome>,
    evaluator: DynEvaluator<Gomoku>,
    engine: Engine<Gomoku>,
    /// The player's own limit. The manager's clock can shorten a time, but no other kind of limit.
    limit: Option<Limit>,
    info: ManagerInfo,
    /// `None` until `START`.
    stones: Option<Stones>,
    /// When the present command was taken up.
    received: Instant,
    /// What cuts its time short.
    stopper: Stopper,
}

impl Brain {
    pub(crate) fn new(
        spec: GameSpec<Gomoku>,
        source: Source,
        limit: Option<Limit>,
    ) -> Result<Self> {
        let genome = source.genome(&spec.info)?;
        let board = genome.as_ref().map(|genome| genome.setup.board.clone());
        let start = spec.start(&board.unwrap_or_default())?;
        let evaluator = spec.evaluator(&source, &start)?;
        Ok(Self {
            spec,
            genome,
            engine: Engine::searching(evaluator.clone(), &start),
            evaluator,
            limit,
            info: ManagerInfo::default(),
            stones: None,
            received: Instant::now(),
            stopper: Stopper::default(),
        })
    }

    /// Answers commands until `END`, the end of the input, or a manager that no longer listens. If
    /// its `END` comes during a search, `end_now` must end the process.
    pub(crate) fn serve_live(
        mut self,
        input: impl Read + Send + 'static,
        output: &mut dyn Write,
        end_now: fn(),
    ) -> Result<()> {
        let (sender, lines) = sync_channel(QUEUE_LENGTH);
        let listener = thread::Builder::new().spawn(move || listen(input, &sender, end_now));
        listener.map_err(|cause| {
            Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"))
        })?;

        // A command that ends with `DONE`, and its lines so far.
        let mut block: Option<(String, Vec<String>)> = None;
        for (line, stopper) in lines {
            self.received = Instant::now();
            self.stopper = stopper;
            let (command, argument) = split_command(&line.text);
            let reply = match (command.as_str(), block.take()) {
                ("END", _) => break,
                ("DONE", Some((command, lines))) if command == "BOARD" => self.board(&lines),
                ("DONE", Some((_, lines))) => self.swap2(&lines),
                (_, Some((command, mut lines))) => {
                    lines.push(excerpt(&line.text));
                    // One line more than there are cells is enough to be refused.
                    lines.truncate(usize::from(MAX_SIZE).pow(2) + 1);
                    block = Some((command, lines));
                    continue;
                }
                ("BOARD" | "SWAP2BOARD", None) => {
                    block = Some((command, Vec::new()));
                    continue;
                }
                ("INFO", None) => {
                    self.info.apply(argument);
                    continue;
                }
                _ if line.is_cut => Err(Error::argument("the line is too long")),
                _ => self.answer(&command, argument),
            };

            // A reply is one line, so the error's fix joins its message.
            let refusal = |error| format!("ERROR {error}").replace("\n  fix:", ";");
            let reply = reply.unwrap_or_else(refusal) + "\n";
            let written = output.write_all(reply.as_bytes());
            match written.and_then(|()| output.flush()) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                written => written.map_err(|cause| Error::writing("the reply".as_ref(), &cause))?,
            }
        }
        Ok(())
    }

    /// Answers commands that are all there already.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn serve(self, input: &[u8], output: &mut dyn Write) -> Result<()> {
        self.serve_live(io::Cursor::new(input.to_vec()), output, || {})
    }

    /// The reply to a command of one line.
    fn answer(&mut self, command: &str, argument: &str) -> Result<String> {
        match command {
            "ABOUT" => Ok(ABOUT.to_owned()),
            "START" => self.start(argument),
            "RECTSTART" => match Point::parse(argument) {
                Some(Point { x, y }) if x == y => self.start(&x.to_string()),
                _ => Err(Error::argument("only square boards are supported")),
            },
            "RESTART" => self.start(&self.stones()?.size.to_string()),
            "TAKEBACK" => {
                self.stones = Some(self.stones()?.without(argument)?);
                Ok("OK".to_owned())
            }
            "PLAY" => {
                self.stones = Some(self.stones()?.with(argument, Owner::Own)?);
                Ok(argument.replace(char::is_whitespace, ""))
            }
            "BEGIN" => self.reply_to(self.stones()?),
            "TURN" => self.reply_to(self.stones()?.with(argument, Owner::Opponent)?),
            _ => Ok(format!("UNKNOWN command {}", printable(&excerpt(command)))),
        }
    }

    fn board(&mut self, lines: &[String]) -> Result<String> {
        self.reply_to(Stones::read(self.stones()?.size, lines)?)
    }

    /// A copy of the stones, so that a command which fails changes nothing.
    fn stones(&self) -> Result<Stones> {
        let missing = || Error::argument("there is no board yet").fix("send START first");
        self.stones.clone().ok_or_else(missing)
    }

    /// Begins a game. If that fails, there is no board until the next `START`.
    fn start(&mut self, size: &str) -> Result<String> {
        self.stones = None;
        let size = size.parse().map_err(|_| {
            Error::argument(format!("`{}` is not a board size", excerpt(size)))
                .fix(format!("choose a size from {MIN_SIZE} to {MAX_SIZE}"))
        })?;
        let rule = self.info.rule().unwrap_or_default();
        let empty = self.empty_board(size, rule)?;

        self.stones = Some(Stones::empty(size));
        self.info.begin_game();

        // A short search builds the tables while no clock runs. It needs a stone on the board, or
        // there would be one candidate and nothing to search.
        let settings = self.settings();
        if !matches!(settings.limit, Limit::Depth(_)) {
            let limit = Limit::Nodes(WARM_UP_NODES);
            self.engine.new_game();
            self.engine.set_position(&empty, &[Cell::at(2, 2)])?;
            self.engine.go(&Settings { limit, ..settings }, |_| {})?;
        }
        self.engine.new_game();

        self.info.report()?;
        Ok("OK".to_owned())
    }

    /// An empty board, if the network can play on it.
    fn empty_board(&self, size: u8, rule: Rule) -> Result<Gomoku> {
        let empty = Gomoku::new(size, rule)?;
        if let Some(genome) = &self.genome {
            self.spec.network_of(genome, &empty)?;
        }
        Ok(empty)
    }

    /// Chooses a move, and keeps `stones` with that move as the new board.
    fn reply_to(&mut self, mut stones: Stones) -> Result<String> {
        self.info.report()?;
        let position = stones.position(&self.empty_board(stones.size, self.info.rule()?)?)?;
        // If the newest stone carries on the engine's game, the engine keeps its table.
        let newest = stones.placed.last();
        let was_played = newest.is_some_and(|&(cell, _)| self.engine.play(cell).is_ok());
        if !was_played || *self.engine.position() != position {
            self.engine.new_game();
            self.engine.set_position(&position, &[])?;
        }
        if self.follows_clock() {
            self.engine.stopper = Some(self.stopper.clone());
        }
        let searched = self.engine.go(&self.settings(), |_| {});
        self.info.spend(self.received.elapsed());

        // A manager may play on after five, or when renju forbids every cell.
        let is_empty = |cell: &Cell| position.stone(*cell).is_none();
        let empty_cells = position.cells().filter(is_empty);
        let cell = searched
            .and_then(|cell| self.engine.play(cell).map(|()| cell))
            .ok()
            .or_else(|| position.playable().chain(empty_cells).next())
            .ok_or_else(|| Error::argument("the board is full"))?;
        stones.placed.push((cell, Owner::Own));
        self.stones = Some(stones);
        Ok(Point::of(cell, position.size()).to_string())
    }

    /// Answers `SWAP2BOARD`, whose lines are the stones placed so far. In the Swap2 opening one
    /// player places three stones, and the other chooses a colour or adds two stones and hands the
    /// choice back. The brain never adds stones.
    fn swap2(&mut self, points: &[String]) -> Result<String> {
        self.info.report()?;
        let size = self.stones()?.size;
        let empty = self.empty_board(size, self.info.rule()?)?;
        // Half of the turn is left for the move that may follow.
        let deadline = self.received + self.time_left() / 2;

        let reply = match points.len() {
            0 => {
                let cells = self.most_level_opening(&empty, deadline).into_iter();
                let points = cells.map(|cell| Point::of(cell, empty.size()).to_string());
                Vec::from_iter(points).join(" ")
            }
            3 | 5 => {
                let read = |owners| Stones::read_opening(size, points, owners);
                let as_white = read([Owner::Opponent, Owner::Own])?;
                let results = self.playouts(&as_white.position(&empty)?, deadline);
                if results.iter().sum::<i32>() < 0 {
                    // To keep White, the brain simply makes White's move.
                    return self.reply_to(as_white);
                }
                self.stones = Some(read([Owner::Own, Owner::Opponent])?);
                "SWAP".to_owned()
            }
            count => {
                let error = Error::argument(format!("Swap2 has no turn with {count} stones"));
                return Err(error.fix("send 0, 3 or 5"));
            }
        };
        self.info.spend(self.received.elapsed());
        Ok(reply)
    }

    /// The random three-stone opening whose playouts come closest to a tie. One whose playouts
    /// were cut short ranks last, because its score says less.
    fn most_level_opening(&self, empty: &Gomoku, deadline: Instant) -> Vec<Cell> {
        let streams = Streams::new(0, 0, Purpose::Balance);
        let best = (0..PROPOSALS)
            .take_while(|&number| number == 0 || self.has_time(deadline))
            .filter_map(|number| scattered_opening(empty, 3, &mut streams.get(number)))
            .min_by_key(|(_, position)| {
                let results = self.playouts(position, deadline);
                let unplayed = PLAYOUTS - results.len();
                let imbalance = results.iter().sum::<i32>().abs();
                (unplayed, imbalance)
            });
        best.map(|(cells, _)| cells).unwrap_or_default()
    }

    /// Black's result in each playout that there was time for. Playouts judge who stands better,
    /// because an evaluator's zero need not mean a level position.
    fn playouts(&self, position: &Gomoku, deadline: Instant) -> Vec<i32> {
        let judge = OpeningJudge {
            evaluator: self.evaluator.clone(),
            settings: Settings::depth(2).with_beam(8),
        };
        let stream = &mut Streams::new(0, 0, Purpose::Balance).get(PROPOSALS);
        let results = judge.playouts(position, stream).take(PLAYOUTS);
        results.take_while(|_| self.has_time(deadline)).collect()
    }

    fn has_time(&self, deadline: Instant) -> bool {
        !self.follows_clock() || (Instant::now() < deadline && !self.stopper.is_due())
    }

    fn follows_clock(&self) -> bool {
        matches!(self.limit, None | Some(Limit::Time(_)))
    }

    /// What remains of this turn's time.
    fn time_left(&self) -> Duration {
        let own_time = match self.limit {
            Some(Limit::Time(time)) => Some(time),
            _ => None,
        };
        let budget = self.info.budget(own_time);
        budget.saturating_sub(self.received.elapsed())
    }

    /// The search settings for the rest of this turn. With no time left, the search is a plain one.
    fn settings(&self) -> Settings {
        let limit = match self.time_left() {
            _ if !self.follows_clock() => self.limit,
            Duration::ZERO => None,
            time => Some(Limit::Time(time)),
        };
        let mut settings = self.spec.info.play_defaults.settings(limit);
        let allowed = self.info.table_memory.unwrap_or(usize::MAX);
        settings.memory = settings.memory.min(allowed);
        settings
    }
}

/// Passes on the manager's lines, each with what cuts its time short. It has a thread of its own,
/// so that `END` and a shorter time for the turn are heard during a search.
///
/// A script that is piped in has its `END` waiting from the start, and wants its answers first. A
/// manager's `END` comes after a silence, and means now. Likewise an `INFO` that arrives together
/// with the request for a move is meant for the moves after it.
fn listen(input: impl Read, sender: &SyncSender<(TextLine, Stopper)>, end_now: fn()) {
    // The last command that was no `INFO`, and whether anything has arrived later than it.
    let mut stopper = Stopper::default();
    let mut arrived = Instant::now();
    let mut is_later = false;
    for line in read_lines(input).filter(|line| !line.text.is_empty()) {
        is_later |= line.wait.is_some();
        let (command, argument) = split_command(&line.text);
        let (key, value) = split_command(argument);
        if command == "END" && line.wait >= Some(SILENCE) {
            end_now();
        }
        if command != "INFO" {
            stopper = Stopper::default();
            arrived = Instant::now();
            is_later = false;
        } else if is_later
            && key == "TIMEOUT_TURN"
            && let Ok(time) = parse_millis(value)
        {
            stopper.stop_at(arrived + without_margin(time));
        }
        if sender.send((line, stopper.clone())).is_err() {
            break;
        }
    }
}

/// What the manager has said with `INFO`. Each limit is `None` until it is known.
#[derive(Default)]
pub(super) struct ManagerInfo {
    turn_time: Option<Duration>,
    /// The time for a whole game. Zero means no limit.
    game_time: Option<Duration>,
    /// What remains of the game's time, if that is limited.
    time_left: Option<Duration>,
    /// The most bytes for the transposition table.
    table_memory: Option<usize>,
    /// The last value of `INFO rule`, which need not be a supported one.
    rule_code: i64,
    /// The errors of `INFO` commands, by key. The manager does not listen while it sends `INFO`,
    /// so they wait for the next command that has a reply.
    unreported: Vec<(String, Error)>,
}

impl ManagerInfo {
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
                self.time_left = (!is_unlimited).then_some(time);
            }
            "rule" => {
                self.rule_code = parse_number(value)?.try_into().unwrap_or(i64::MAX);
                self.rule()?;
            }
            "max_memory" => {
                // Zero means no limit.
                let bytes = usize::try_from(parse_number(value)?).ok();
                let bytes = bytes.filter(|&bytes| bytes > 0);
                self.table_memory = bytes.map(|bytes| bytes.saturating_sub(BASE_MEMORY));
                if bytes.is_some_and(|bytes| bytes < BASE_MEMORY) {
                    return Err(Error::argument("this is too little")
                        .fix(format!("allow {BASE_MEMORY} bytes")));
                }
            }
            // The protocol lets an engine ignore the keys that it has no use for.
            _ => {}
        }
        Ok(())
    }

    /// Fails with the first of the waiting errors, if there are any, and forgets them all.
    fn report(&mut self) -> Result<()> {
        let first = self.unreported.drain(..).next();
        first.map_or(Ok(()), |(_, error)| Err(error))
    }

    fn rule(&self) -> Result<Rule> {
        let code = self.rule_code;
        let rule = RULE_CODES.iter().find(|known| known.1 == code);
        rule.map(|&(rule, _)| rule).ok_or_else(|| {
            Error::argument(format!("rule {code} is not supported"))
                .fix("choose 0 (freestyle), 1 (exactly five) or 4 (renju)")
        })
    }

    pub(super) fn begin_game(&mut self) {
        self.time_left = self.game_time.filter(|time| !time.is_zero());
    }

    /// Keeps count for a manager that sends no `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        if let Some(left) = &mut self.time_left {
            *left = left.saturating_sub(time + FIXED_MARGIN);
        }
    }

    /// The time to think about the next move, which is never more than the player's `own_time`.
    pub(super) fn budget(&self, own_time: Option<Duration>) -> Duration {
        let limits = self.turn_time.map(without_margin).into_iter();
        let turn = limits.chain(own_time).min().unwrap_or(DEFAULT_TURN_TIME);
        let share = |left| without_margin(left / MOVES_TO_GO);
        self.time_left.map_or(turn, |left| turn.min(share(left)))
    }
}

fn without_margin(time: Duration) -> Duration {
    let margin = MAX_MARGIN.min(FIXED_MARGIN + time / MARGIN_DIVISOR);
    time.saturating_sub(margin)
}

fn parse_number(text: &str) -> Result<i128> {
    text.parse()
        .map_err(|_| Error::argument(format!("`{}` is not a whole number", excerpt(text))))
}

/// Reads a time in milliseconds, clamped to the protocol's range.
fn parse_millis(text: &str) -> Result<Duration> {
    let millis = parse_number(text)?.clamp(0, i32::MAX.into());
    Ok(Duration::from_millis(millis as u64))
}
