//! Evoku as an engine: reads a manager's commands and answers them.

mod clock;
mod info;
mod mover;
mod stones;
mod swap2;
#[cfg(test)]
mod tests;

use super::lines::{Line, Lines};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::Game,
        registry::{BuiltIn, GameNetwork, Source},
        search::{Limit, Settings},
        store::Genome,
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Point},
};
use info::Info;
use mover::Mover;
use std::{
    io::{self, BufRead, Write},
    time::Instant,
};
use stones::{Owner, Stones};

const ABOUT: &str = concat!(
    r#"name="evoku", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="the evoku authors""#
);

pub(crate) struct Brain {
    genome: Option<Genome>,
    /// The player's own limit. Only a time yields to the manager's clock.
    limit: Option<Limit>,
    info: Info,
    mover: Mover,
    /// `None` until `START`.
    stones: Option<Stones>,
}

impl Brain {
    pub(crate) fn new(source: Source, limit: Option<Limit>) -> Result<Self> {
        let genome = source.genome(&Gomoku::default())?;
        let evaluator = source.evaluator(&Gomoku::start(
            genome
                .as_ref()
                .map(|genome| genome.setup.board)
                .unwrap_or_default(),
        )?)?;
        Ok(Self {
            genome,
            limit,
            info: Info::default(),
            mover: Mover::new(evaluator),
            stones: None,
        })
    }

    /// Answers commands until `END`, the end of the input, or a manager that no longer listens.
    pub(crate) fn serve(mut self, input: impl BufRead, mut output: impl Write) -> Result<()> {
        let mut lines = Lines::new(input).filter(|line| !line.text.is_empty());
        while let Some(line) = lines.next() {
            let (command, argument) = line.split();
            let reply = match command.as_str() {
                "END" => break,
                "INFO" => {
                    self.info.take_in(argument);
                    continue;
                }
                "BOARD" | "SWAP2BOARD" => match read_block(&mut lines) {
                    Some(block) => self.answer(&command, argument, &block),
                    None => break,
                },
                _ if line.is_cut => Err(Error::argument("the line is too long")),
                _ => self.answer(&command, argument, &[]),
            };
            let reply = reply.unwrap_or_else(|error| {
                format!("ERROR {}", error.to_string().replace("\n  fix:", ";"))
            });
            match output
                .write_all((reply + "\n").as_bytes())
                .and_then(|()| output.flush())
            {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                written => written.map_err(|cause| Error::writing("the reply".as_ref(), &cause))?,
            }
        }
        Ok(())
    }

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
            "TURN" => self.reply_to(self.stones()?.with(argument, Owner::Opponent)?, received),
            "BOARD" => self.reply_to(Stones::read(self.stones()?.size(), block)?, received),
            "SWAP2BOARD" => self.swap2(block, received),
            _ => Ok(format!(
                "UNKNOWN command {}",
                crate::core::error::printable(&excerpt(command))
            )),
        }
    }

    /// A copy, so that a command which fails changes nothing.
    fn stones(&self) -> Result<Stones> {
        self.stones
            .clone()
            .ok_or_else(|| Error::argument("there is no board yet").fix("send START first"))
    }

    fn start(&mut self, size: &str) -> Result<String> {
        self.stones = None;
        let size = size.parse().map_err(|_| {
            Error::argument(format!("`{}` is not a board size", excerpt(size)))
                .fix(format!("choose a size from {MIN_SIZE} to {MAX_SIZE}"))
        })?;
        let empty = self.playable(Gomoku::new(size, self.info.rule().unwrap_or_default())?)?;
        self.stones = Some(Stones::none(size));
        self.info.clock.begin_game();
        self.mover.warm_up(&empty, self.settings(Instant::now()));
        self.info.report().map(|()| "OK".to_owned())
    }

    fn playable(&self, empty: Gomoku) -> Result<Gomoku> {
        self.genome
            .as_ref()
            .map(|genome| GameNetwork::of(genome, &empty))
            .transpose()?;
        Ok(empty)
    }

    /// The empty board under the present rule, unless an `INFO` stands in the way of a move.
    fn empty_board(&mut self) -> Result<Gomoku> {
        self.info.report()?;
        self.playable(Gomoku::new(self.stones()?.size(), self.info.rule()?)?)
    }

    fn reply_to(&mut self, mut stones: Stones, received: Instant) -> Result<String> {
        let position = stones.position(&self.empty_board()?)?;
        let cell = self.choose(&position, stones.last(), received)?;
        stones.push(cell, Owner::Own);
        self.stones = Some(stones);
        Ok(Point::of(cell, position.size()).to_string())
    }

    fn choose(&mut self, position: &Gomoku, last: Option<Cell>, received: Instant) -> Result<Cell> {
        self.mover.catch_up(position, last);
        let searched = position
            .outcome()
            .is_none()
            .then(|| self.mover.play(&self.settings(received)))
            .flatten();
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

    /// The search for the rest of a turn that began at `received`.
    fn settings(&self, received: Instant) -> Settings {
        let timed = |own| {
            let time = self
                .info
                .clock
                .budget(own)
                .saturating_sub(received.elapsed());
            (!time.is_zero()).then_some(Limit::Time(time))
        };
        let settings = Gomoku::PLAY_DEFAULTS.settings(match self.limit {
            Some(Limit::Time(own)) => timed(Some(own)),
            None => timed(None),
            fixed => fixed,
        });
        Settings {
            memory: settings.memory.min(self.info.table_memory()),
            ..settings
        }
    }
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
