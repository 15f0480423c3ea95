//! The commands that Yixin-Board adds to the Gomocup protocol. They all begin with `yx`.
//!
//! Kai Sun's "Yixin Protocol" describes a few of them. The others follow what his Yixin-Board sends
//! and reads. That window takes any line that it does not know for a move.

use super::{
    brain::{Brain, Reply},
    info::parse_number,
    stones::{Owner, Stones},
};
use crate::{
    Error, Result,
    core::error::{excerpt, printable},
    games::gomoku::rules::{MAX_SIZE, Point},
};
use std::thread::available_parallelism;

/// No board has more moves than this.
const ALL_MOVES: usize = (MAX_SIZE as usize).pow(2);

impl Brain<'_> {
    pub(super) fn answer_yixin(&mut self, command: &str, argument: &str) -> Reply {
        match command {
            "YXSHOWINFO" => return Ok(self.greet()),
            "YXSHOWFORBID" => return self.forbidden_points(),
            "YXNBEST" => {
                let count = parse_number(argument)?.clamp(1, ALL_MOVES as i128);
                return self.best_moves(count as usize);
            }
            "YXSEARCHDEFEND" => return self.best_moves(ALL_MOVES),
            "YXBALANCEONE" => return self.balance(1, argument),
            "YXBALANCETWO" => return self.balance(2, argument),
            "YXSWAP2STEP1" | "YXSWAP2STEP2" | "YXSWAP2STEP3" => return self.swap2_step(command),

            // These have no reply.
            "YXBOARD" => self.stones = Some(self.read_board()?),
            // A search has heard it already.
            "YXSTOP" => self.engine.stop_pondering(),
            "YXHASHCLEAR" => self.engine.new_game(),
            "YXBLOCK" | "YXBLOCKUNDO" => {
                let points = self.read_points()?;
                self.blocked.retain(|point| !points.contains(point));
                if command == "YXBLOCK" {
                    self.blocked.extend(points);
                }
            }
            "YXBLOCKRESET" => self.blocked.clear(),
            "YXBLOCKPATHRESET" => {}
            // The window asks its engine's database about every position, and evoku has none.
            _ if command.starts_with("YXQUERYDATABASE") => self.is_skipping = true,

            _ => {
                self.is_skipping = true;
                let command = printable(&excerpt(command)).to_lowercase();
                return Ok(format!("UNKNOWN command {command}"));
            }
        }
        Ok(String::new())
    }

    /// Only Yixin-Board asks this, as it starts. The answer sets the range of its sliders.
    fn greet(&mut self) -> String {
        self.info.options.is_yixin = true;
        let version = env!("CARGO_PKG_VERSION");
        let cores = available_parallelism().map_or(1, usize::from);
        // The window counts in powers of two of kilobytes, in a 32-bit number.
        let kilobytes = self.info.options.most_memory >> 10;
        let hash_size = kilobytes.clamp(1, 1 << 30).ilog2();
        format!(
            "MESSAGE evoku {version}\n\
             MESSAGE INFO MAX_THREAD_NUM {cores}\n\
             MESSAGE INFO MAX_HASH_SIZE {hash_size}"
        )
    }

    /// Reads cells of the board up to `DONE`, each written `x,y`.
    fn read_points(&mut self) -> Result<Vec<Point>> {
        let lines = self.read_block()?;
        let size = self.stones()?.size;
        let stones = Stones::read_opening(size, &lines)?.placed.into_iter();
        Ok(stones
            .map(|(cell, _)| Point::of(cell, size.into()))
            .collect())
    }

    /// The cells that renju forbids Black, if it is Black's move. Each takes four digits.
    fn forbidden_points(&self) -> Reply {
        let stones = self.stones()?.ending_with(Owner::Opponent);
        let position = stones.position(&self.empty_board(stones.size, self.info.rule()?)?)?;
        let mut reply = "FORBID ".to_owned();
        for cell in position.cells() {
            if position.foul(cell).is_some() {
                let Point { x, y } = Point::of(cell, position.size());
                reply += &format!("{x:02}{y:02}");
            }
        }
        Ok(reply + ".")
    }

    /// Shows so many of the best moves, and makes the first.
    fn best_moves(&mut self, count: usize) -> Reply {
        self.reply_to(self.stones_after(Owner::Opponent)?, Some(count))
    }

    /// Makes so many moves that leave the game level. The window reads one from each line.
    fn balance(&mut self, count: usize, score: &str) -> Reply {
        if !score.is_empty() && parse_number(score)? != 0 {
            return Err(Error::argument("evoku aims only at a level game").fix("give the score 0"));
        }
        let stones = self.stones_after(Owner::Opponent)?;
        self.set_up(&stones)?;
        let settings = self.settings();
        let cells = self
            .engine
            .level_moves(count, &settings, &mut self.stream)?;

        let size = stones.size.into();
        self.stones = Some(stones.followed_by(&cells));
        let points = cells.iter().map(|&cell| Point::of(cell, size).to_string());
        Ok(Vec::from_iter(points).join("\n"))
    }

    /// The three turns of Swap2. If the brain takes White, the window asks for its move afresh.
    fn swap2_step(&mut self, command: &str) -> Reply {
        let mut stones = self.stones()?.ending_with(Owner::Opponent);
        let (count, choice) = match command {
            "YXSWAP2STEP1" => (0, ""),
            "YXSWAP2STEP2" => (3, "SWAP1"),
            _ => (5, "SWAP2"),
        };
        // The first turn comes with no board of its own.
        if count == 0 {
            stones.placed.clear();
        }
        if stones.placed.len() != count {
            let problem = format!("this turn of Swap2 follows {count} stones");
            return Err(Error::argument(problem).fix("send them with yxboard"));
        }

        Ok(match self.swap2(stones.clone())?.as_slice() {
            [] => format!("MESSAGE SWAP2 {choice} YES"),
            [_] => {
                self.stones = Some(stones);
                format!("MESSAGE SWAP2 {choice} NO")
            }
            points => {
                let place = |(number, Point { x, y }): (usize, &Point)| {
                    format!("MESSAGE SWAP2 MOVE{number} {x} {y}")
                };
                Vec::from_iter((count + 1..).zip(points).map(place)).join("\n")
            }
        })
    }
}
