//! The Swap2 opening: one player places three stones, and the other chooses a colour or adds two
//! stones and hands the choice back. The brain never adds stones.
//!
//! Playouts judge who stands better, because an evaluator's zero need not mean a level position.

use crate::{
    core::{
        arena::{OpeningJudge, scattered_opening},
        random::{Purpose, Stream, Streams},
        search::{DynEvaluator, Settings},
    },
    games::gomoku::rules::{Cell, Gomoku},
};

/// How many random openings are compared. Each has a random stream, and the next stream after
/// theirs serves the playouts.
const PROPOSALS: u64 = 24;
/// How many games are played out to judge one position.
const PLAYOUTS: usize = 64;

/// Judges positions by playing them out, for as long as there is time.
pub(super) struct Swap2<'a> {
    pub evaluator: &'a DynEvaluator<Gomoku>,
    pub has_time: &'a dyn Fn() -> bool,
}

impl Swap2<'_> {
    pub(super) fn prefers_white(&self, position: &Gomoku) -> bool {
        self.playouts(position).iter().sum::<i32>() < 0
    }

    /// The random three-stone opening whose playouts come closest to a tie. One whose playouts
    /// were cut short ranks last, because its score says less.
    pub(super) fn most_level_opening(&self, empty: &Gomoku) -> Vec<Cell> {
        let best = (0..PROPOSALS)
            .take_while(|&number| number == 0 || (self.has_time)())
            .filter_map(|number| scattered_opening(empty, 3, &mut stream(number)))
            .min_by_key(|(_, position)| {
                let results = self.playouts(position);
                let unplayed = PLAYOUTS - results.len();
                let imbalance = results.iter().sum::<i32>().abs();
                (unplayed, imbalance)
            });
        best.map(|(cells, _)| cells).unwrap_or_default()
    }

    /// Black's result in each playout that there was time for.
    fn playouts(&self, position: &Gomoku) -> Vec<i32> {
        let judge = OpeningJudge {
            evaluator: self.evaluator.clone(),
            settings: Settings::depth(2).with_beam(8),
        };
        let stream = &mut stream(PROPOSALS);
        let results = judge.playouts(position, stream).take(PLAYOUTS);
        results.take_while(|_| (self.has_time)()).collect()
    }
}

fn stream(number: u64) -> Stream {
    Streams::new(0, 0, Purpose::Balance).get(number)
}
