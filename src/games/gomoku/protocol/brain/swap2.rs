//! The Swap2 opening. Playouts judge who stands better, since an evaluator's zero need not be level.

use super::{
    Brain,
    stones::{Owner, Stones},
};
use crate::{
    Error, Result,
    core::{
        arena::{Judge, scattered_opening},
        random::{Purpose, Streams},
        registry::BuiltIn,
        search::Limit,
    },
    games::gomoku::rules::{Gomoku, Point},
};
use std::time::Instant;

const PROPOSALS: u64 = 24;
const PLAYOUTS: usize = 64;

impl Brain {
    pub(super) fn swap2(&mut self, block: &[String], received: Instant) -> Result<String> {
        let (empty, size) = (self.empty_board()?, self.stones()?.size());
        let judge = Judge {
            evaluator: self.mover.evaluator.clone(),
            settings: Gomoku::PLAY_DEFAULTS.settings(None),
        };
        let streams = Streams::new(0, 0, Purpose::Balance);
        // Half of the turn is left for the move that may follow.
        let deadline = match self.settings(received).limit {
            Limit::Time(time) => Some(received + time / 2),
            _ if matches!(self.limit, None | Some(Limit::Time(_))) => Some(received),
            _ => None,
        };
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        let blacks_results = |position: &Gomoku| -> Vec<i32> {
            judge
                .playouts(position, &mut streams.get(PROPOSALS))
                .take(PLAYOUTS)
                .take_while(|_| has_time())
                .collect()
        };
        match block.len() {
            0 => {
                let proposals = (0..PROPOSALS).take_while(|&number| number == 0 || has_time());
                let most_level = proposals
                    .filter_map(|number| scattered_opening(&empty, 3, &mut streams.get(number)))
                    .min_by_key(|(_, position)| {
                        let results = blacks_results(position);
                        (PLAYOUTS - results.len(), results.iter().sum::<i32>().abs())
                    });
                let cells = most_level.into_iter().flat_map(|(cells, _)| cells);
                self.info.clock.spend(received.elapsed());
                Ok(cells
                    .map(|cell| Point::of(cell, empty.size()).to_string())
                    .collect::<Vec<_>>()
                    .join(" "))
            }
            3 | 5 => {
                let mut owned = block
                    .iter()
                    .zip([Owner::Opponent, Owner::Own].into_iter().cycle());
                let as_white = owned.try_fold(Stones::none(size), |stones, (point, owner)| {
                    stones.with(point, owner)
                })?;
                if blacks_results(&as_white.position(&empty)?)
                    .iter()
                    .sum::<i32>()
                    < 0
                {
                    return self.reply_to(as_white, received);
                }
                self.stones = Some(as_white.swapped());
                self.info.clock.spend(received.elapsed());
                Ok("SWAP".to_owned())
            }
            count => Err(
                Error::argument(format!("Swap2 has no turn with {count} stones"))
                    .fix("send 0, 3 or 5"),
            ),
        }
    }
}
