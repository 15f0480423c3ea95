//! Evoku as an engine: reads a manager's commands and answers them.

mod clock;
mod info;
mod listener;
mod searcher;
mod stones;
mod swap2;
#[cfg(test)]
mod tests;
mod turn;

use super::lines::Line;
use crate::{
    Error, ErrorKind, Result,
    core::{
        error::{excerpt, printable},
        game::Game,
        registry::{GameSpec, Source},
        search::{Hurry, Limit, Settings},
        store::Genome,
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Point},
};
use info::Info;
use searcher::GameSearcher;
use std::{
    io::{self, Read, Write},
    time::{Duration, Instant},
};
use stones::{Owner, Stones};
use turn::Turn;

const ABOUT: &str = concat!(
    r#"name="evoku", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="the evoku authors""#
);

/// The engine side of the protocol, which calls an engine a "brain" and the program that runs the
/// games a "manager".
pub(crate) struct Brain {
    spec: GameSpec<Gomoku>,
    genome: Option<Genome>,
    /// The player's own limit. The manager's clock can shorten a time, but no other kind of limit.
    limit: Option<Limit>,
    info: Info,
    searcher: GameSearcher,
    /// Whether the manager has cut the time of this turn, and it has run out.
    is_overdue: Hurry,
    /// `None` until `START`.
    stones: Option<Stones>,
}

impl Brain {
    pub(crate) fn new(
        spec: GameSpec<Gomoku>,
        source: Source,
        limit: Option<Limit>,
    ) -> Result<Self> {
        let genome = source.genome(spec.info())?;
        let board = genome.as_ref().map(|genome| genome.setup.board.clone());
        let evaluator = spec.evaluator(&source, &spec.start(&board.unwrap_or_default())?)?;
        Ok(Self {
            spec,
            genome,
            limit,
            info: Info::default(),
            searcher: GameSearcher::new(evaluator),
            is_overdue: &|| false,
            stones: None,
        })
    }

    /// Answers a manager. If its `END` comes during a search, `end_now` must end the process.
    pub(crate) fn serve_live(
        mut self,
        input: impl Read + Send + 'static,
        output: impl Write,
        end_now: fn(),
    ) -> Result<()> {
        // The listener's thread uses these until the process ends.
        let turn: &Turn = Box::leak(Box::default());
        self.is_overdue = Box::leak(Box::new(move || turn.is_overdue()));
        self.searcher.heed(self.is_overdue);

        let lines = listener::listen(input, end_now, turn).map_err(|cause| {
            Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"))
        })?;
        self.answer_all(lines, output)
    }

    /// Answers commands that are all there already.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn serve(self, input: &[u8], output: impl Write) -> Result<()> {
        let lines = super::lines::Lines::new(input).filter(|line| !line.text.is_empty());
        self.answer_all(lines, output)
    }

    /// Answers commands until `END`, the end of the input, or a manager that no longer listens.
    fn answer_all(
        mut self,
        mut lines: impl Iterator<Item = Line>,
        mut output: impl Write,
    ) -> Result<()> {
        while let Some(line) = lines.next() {
            let (command, argument) = line.split();
            let reply = match command.as_str() {
                "END" => break,
                "INFO" => {
                    self.info.apply(argument);
                    continue;
                }
                "BOARD" | "SWAP2BOARD" => match read_block(&mut lines) {
                    Some(block) => self.answer(&command, argument, &block),
                    None => break,
                },
                _ if line.is_cut => Err(Error::argument("the line is too long")),
                _ => self.answer(&command, argument, &[]),
            };

            // A reply is one line, so the error's fix joins its message.
            let reply = reply.unwrap_or_else(|error| {
                format!("ERROR {}", error.to_string().replace("\n  fix:", ";"))
            });
            match write_line(&mut output, reply) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                written => written.map_err(|cause| Error::writing("the reply".as_ref(), &cause))?,
            }
        }
        Ok(())
    }

    /// The reply to one command. `block` holds the lines of a command that ends with `DONE`.
    fn answer(&mut self, command: &str, argument: &str, block: &[String]) -> Result<String> {
        let received = Instant::now();
        match command {
            "ABOUT" => Ok(ABOUT.to_owned()),
            "START" => self.start(argument),
            "RECTSTART" => match Point::parse(argument) {
                Some(Point { x, y }) if x == y => self.start(&x.to_string()),
                _ => Err(Error::argument("only square boards are supported")),
            },
            "RESTART" => self.start(&self.stones()?.size().to_string()),
            "TAKEBACK" => {
                self.stones = Some(self.stones()?.without(argument)?);
                Ok("OK".to_owned())
            }
            "PLAY" => {
                self.stones = Some(self.stones()?.with(argument, Owner::Own)?);
                Ok(argument.replace(char::is_whitespace, ""))
            }
            "BEGIN" => self.reply_to(self.stones()?, received),
            "TURN" => {
                let stones = self.stones()?.with(argument, Owner::Opponent)?;
                self.reply_to(stones, received)
            }
            "BOARD" => {
                let stones = Stones::read(self.stones()?.size(), block)?;
                self.reply_to(stones, received)
            }
            "SWAP2BOARD" => self.swap2(block, received),
            _ => Ok(format!("UNKNOWN command {}", printable(&excerpt(command)))),
        }
    }

    /// A copy of the stones, so that a command which fails changes nothing.
    fn stones(&self) -> Result<Stones> {
        self.stones
            .clone()
            .ok_or_else(|| Error::argument("there is no board yet").fix("send START first"))
    }

    /// Begins a game. If that fails, there is no board until the next `START`.
    fn start(&mut self, size: &str) -> Result<String> {
        self.stones = None;
        let size = size.parse().map_err(|_| {
            Error::argument(format!("`{}` is not a board size", excerpt(size)))
                .fix(format!("choose a size from {MIN_SIZE} to {MAX_SIZE}"))
        })?;
        let rule = self.info.rule().unwrap_or_default();
        let empty = self.playable(Gomoku::new(size, rule)?)?;

        self.stones = Some(Stones::empty(size));
        self.info.clock.begin_game();
        self.searcher.warm_up(&empty, self.settings(Instant::now()));

        self.info.report()?;
        Ok("OK".to_owned())
    }

    /// Hands the board back if the network can play on it.
    fn playable(&self, empty: Gomoku) -> Result<Gomoku> {
        if let Some(genome) = &self.genome {
            self.spec.network_of(genome, &empty)?;
        }
        Ok(empty)
    }

    /// The empty board under the present rule, unless an `INFO` stands in the way of a move.
    fn empty_board(&mut self) -> Result<Gomoku> {
        self.info.report()?;
        self.playable(Gomoku::new(self.stones()?.size(), self.info.rule()?)?)
    }

    /// Chooses a move, and keeps `stones` with that move as the new board.
    fn reply_to(&mut self, mut stones: Stones, received: Instant) -> Result<String> {
        let position = stones.position(&self.empty_board()?)?;
        let cell = self.choose(&position, stones.last(), received)?;
        stones.push(cell, Owner::Own);
        self.stones = Some(stones);
        Ok(Point::of(cell, position.size()).to_string())
    }

    /// Searches for a move. `last` is the newest stone of the position.
    fn choose(&mut self, position: &Gomoku, last: Option<Cell>, received: Instant) -> Result<Cell> {
        self.searcher.set_position(position, last);
        let searched = if position.outcome().is_none() {
            self.searcher.play(&self.settings(received))
        } else {
            None
        };
        self.info.clock.spend(received.elapsed());

        // A manager may play on after five, or when renju forbids every cell.
        searched
            .or_else(|| position.playable().next())
            .or_else(|| {
                position
                    .cells()
                    .find(|&cell| position.stone(cell).is_none())
            })
            .ok_or_else(|| Error::argument("the board is full"))
    }

    /// The search settings for the rest of a turn that began at `received`.
    fn settings(&self, received: Instant) -> Settings {
        let limit = match self.limit {
            Some(Limit::Time(time)) => self.time_limit(Some(time), received),
            None => self.time_limit(None, received),
            fixed => fixed,
        };
        let settings = self.spec.info().play_defaults.settings(limit);
        Settings {
            memory: settings.memory.min(self.info.table_memory()),
            ..settings
        }
    }

    /// What remains of the turn's time, or `None` if it has run out.
    fn time_limit(&self, player_limit: Option<Duration>, received: Instant) -> Option<Limit> {
        let budget = self.info.clock.budget(player_limit);
        let time = budget.saturating_sub(received.elapsed());
        (!time.is_zero()).then_some(Limit::Time(time))
    }
}

fn write_line(output: &mut impl Write, line: String) -> io::Result<()> {
    output.write_all((line + "\n").as_bytes())?;
    output.flush()
}

/// The lines before `DONE`, or `None` if the conversation ends first.
fn read_block(lines: &mut impl Iterator<Item = Line>) -> Option<Vec<String>> {
    let mut block = Vec::new();
    loop {
        let line = lines.next()?;
        match line.split().0.as_str() {
            "DONE" => return Some(block),
            "END" => return None,
            // One line more than there are cells is enough to be refused.
            _ if block.len() > usize::from(MAX_SIZE).pow(2) => {}
            _ => block.push(excerpt(&line.text)),
        }
    }
}
