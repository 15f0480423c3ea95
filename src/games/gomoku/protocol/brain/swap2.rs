//! The Swap2 opening: one player places three stones, and the other chooses a colour or adds two
//! stones and hands the choice back. The brain never adds stones.
//!
//! Playouts judge who stands better, because an evaluator's zero need not mean a level position.

use super::{
    Brain,
    stones::{Owner, Stones},
};
use crate::{
    Error, Result,
    core::{
        arena::{Judge, scattered_opening},
        random::{Purpose, Streams},
        search::{Hurry, Limit, Settings},
    },
    games::gomoku::rules::{Cell, Gomoku, Point},
};
use std::time::Instant;

/// How many random openings are compared. Each has a random stream, and the next stream after
/// theirs serves the playouts.
const PROPOSALS: u64 = 24;
/// How many games are played out to judge one position.
const PLAYOUTS: usize = 64;

impl Brain {
    /// Answers `SWAP2BOARD`, whose `block` lists the stones placed so far.
    pub(super) fn swap2(&mut self, block: &[String], received: Instant) -> Result<String> {
        let empty = self.empty_board()?;
        let playouts = Playouts {
            judge: Judge {
                evaluator: self.searcher.evaluator.clone(),
                settings: Settings::depth(2).with_beam(8),
            },
            streams: Streams::new(0, 0, Purpose::Balance),
            deadline: self.playout_deadline(received),
            is_overdue: self.is_overdue,
        };

        match block.len() {
            0 => {
                let cells = playouts.most_level_opening(&empty);
                self.info.clock.spend(received.elapsed());
                let write = |cell| Point::of(cell, empty.size()).to_string();
                let points: Vec<String> = cells.into_iter().map(write).collect();
                Ok(points.join(" "))
            }
            3 | 5 => {
                let as_white = read_as_white(self.stones()?.size(), block)?;
                let results = playouts.results(&as_white.position(&empty)?);
                let black_score: i32 = results.iter().sum();
                if black_score < 0 {
                    // To keep White, the brain simply makes White's move.
                    return self.reply_to(as_white, received);
                }
                self.stones = Some(as_white.swapped());
                self.info.clock.spend(received.elapsed());
                Ok("SWAP".to_owned())
            }
            count => {
                let error = Error::argument(format!("Swap2 has no turn with {count} stones"));
                Err(error.fix("send 0, 3 or 5"))
            }
        }
    }

    /// When the playouts must stop, or `None` for a player that ignores the clock.
    fn playout_deadline(&self, received: Instant) -> Option<Instant> {
        let follows_clock = matches!(self.limit, None | Some(Limit::Time(_)));
        match self.settings(received).limit {
            // Half of the turn is left for the move that may follow.
            Limit::Time(time) => Some(received + time / 2),
            // The time has run out already.
            _ if follows_clock => Some(received),
            _ => None,
        }
    }
}

/// Reads the opening's stones, which alternate from Black's, with the brain as White.
fn read_as_white(size: u8, points: &[String]) -> Result<Stones> {
    let owners = [Owner::Opponent, Owner::Own].into_iter().cycle();
    let mut stones = Stones::empty(size);
    for (point, owner) in points.iter().zip(owners) {
        stones = stones.with(point, owner)?;
    }
    Ok(stones)
}

/// Judges positions by playing them out until a deadline.
struct Playouts {
    judge: Judge<Gomoku>,
    streams: Streams,
    deadline: Option<Instant>,
    is_overdue: Hurry,
}

impl Playouts {
    fn has_time(&self) -> bool {
        self.deadline
            .is_none_or(|deadline| Instant::now() < deadline && !(self.is_overdue)())
    }

    /// Black's result in each playout that there was time for.
    fn results(&self, position: &Gomoku) -> Vec<i32> {
        self.judge
            .playouts(position, &mut self.streams.get(PROPOSALS))
            .take(PLAYOUTS)
            .take_while(|_| self.has_time())
            .collect()
    }

    /// The random three-stone opening whose playouts come closest to a tie. One whose playouts
    /// were cut short ranks last, because its score says less.
    fn most_level_opening(&self, empty: &Gomoku) -> Vec<Cell> {
        let best = (0..PROPOSALS)
            .take_while(|&number| number == 0 || self.has_time())
            .filter_map(|number| scattered_opening(empty, 3, &mut self.streams.get(number)))
            .min_by_key(|(_, position)| {
                let results = self.results(position);
                let unplayed = PLAYOUTS - results.len();
                let imbalance = results.iter().sum::<i32>().abs();
                (unplayed, imbalance)
            });
        best.map(|(cells, _)| cells).unwrap_or_default()
    }
}
