//! Plays and counts one generation's games.

use crate::{
    Error, Result,
    core::{
        arena::{Batch, Conditions, GameRunner, PairResult, Pairing, Participant, Tally},
        random::{Purpose, Streams},
    },
};
use std::sync::atomic::AtomicBool;

/// A count of the games played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub games: u64,
    pub moves: u64,
    /// The pairs in which an outside engine forfeited, and the latest reason.
    pub forfeits: u64,
    pub last_forfeit: Option<Error>,
}

impl Work {
    /// Counts another's games too.
    pub(crate) fn include(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.forfeits += other.forfeits;
    }

    fn add(&mut self, result: &PairResult) {
        self.games += 2;
        self.moves += result.total_moves();
        if let Some(reason) = result.any_forfeit() {
            self.forfeits += 1;
            self.last_forfeit = Some(reason.clone());
        }
    }
}

/// What the games of one generation share.
pub(super) struct Games<'a> {
    pub runner: &'a dyn GameRunner,
    pub work: &'a mut Work,
    pub seed: u64,
    /// The generation being played, from 1.
    pub generation: u32,
    pub interrupt: &'a AtomicBool,
    /// Whether a match counts a forfeit as a loss. In a tuned engine, it may be the genes' fault.
    pub counts_forfeits: bool,
}

impl Games<'_> {
    pub(super) fn streams(&self, purpose: Purpose) -> Streams {
        Streams::new(self.seed, self.generation, purpose)
    }

    pub(super) fn play(
        &mut self,
        participants: &[Participant<'_>],
        pairings: &[Pairing],
        conditions: &Conditions,
        purpose: Purpose,
    ) -> Result<Vec<PairResult>> {
        let results = self.runner.play(&Batch {
            participants,
            pairings,
            conditions,
            streams: self.streams(purpose),
            interrupt: self.interrupt,
        })?;
        for result in &results {
            self.work.add(result);
        }
        Ok(results)
    }

    /// The first participant's results against the second, in a match of so many games. An opponent's
    /// forfeit says nothing of the genes, so its pair is left out.
    pub(super) fn play_match(
        &mut self,
        participants: &[Participant<'_>],
        games: usize,
        conditions: &Conditions,
        purpose: Purpose,
    ) -> Result<Tally> {
        let openings = 0..games.div_ceil(2) as u64;
        let pairings: Vec<Pairing> = openings
            .map(|opening| Pairing {
                players: [0, 1],
                opening,
            })
            .collect();
        let mut tally = Tally::default();
        for result in self.play(participants, &pairings, conditions, purpose)? {
            if self.counts_forfeits || result.any_forfeit().is_none() {
                tally.add(&result);
            }
        }
        if let Some(reason) = &self.work.last_forfeit
            && tally.games() == 0
            && games > 0
        {
            let problem = format!("every pair of games had a forfeit; the last: {reason}");
            return Err(Error::new(reason.kind(), problem)
                .fix("try the engine with `evoku pit`, then resume the run"));
        }
        Ok(tally)
    }
}
