//! One generation: the tournament, the next population, the challenge and the measurement.

use super::{
    hall_of_fame,
    runner::{Batch, GameRunner, Pairing, Seat, Work},
    tournament::{self, Standings, Tournament},
};
use crate::{
    Result,
    core::{
        arena::{PairResult, Tally},
        config::Candidate,
        evolve::{Strategy, population},
        random::{Purpose, Streams},
        store::{Champion, Checkpoint, EarlyStop, Genome, Metrics},
    },
};
use std::sync::atomic::AtomicBool;

/// The games of the match that tests for a plateau.
pub(super) const PLATEAU_GAMES: usize = 1000;

/// Evolves a population in memory, on all of rayon's threads. The same config gives the same genes
/// on any machine.
pub struct Trainer {
    pub(super) checkpoint: Checkpoint,
    pub(super) strategy: Box<dyn Strategy>,
    pub(super) runner: Box<dyn GameRunner>,
    pub(super) is_built_in: bool,
    pub(super) work: Work,
}

impl Trainer {
    /// Plays the next generation, unless the run is over.
    pub fn step(&mut self) -> Result<Option<Metrics>> {
        if self.checkpoint.is_finished() {
            Ok(None)
        } else {
            self.advance(&AtomicBool::new(false)).map(Some)
        }
    }

    /// The generations completed.
    pub fn generation(&self) -> u32 {
        self.checkpoint.generation
    }

    /// The genes of the best genome so far.
    pub fn best_genes(&self) -> &[f32] {
        &self.checkpoint.incumbent.genes
    }

    /// The best genome so far, in a form that can be saved, if the game is a built-in one.
    pub fn best_genome(&self) -> Option<Genome> {
        self.is_built_in.then(|| self.checkpoint.best())
    }

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// Plays a generation. If that fails or is interrupted, the checkpoint stays as it was.
    pub(super) fn advance(&mut self, interrupt: &AtomicBool) -> Result<Metrics> {
        let (now, config) = (&self.checkpoint, &self.checkpoint.config);
        let generation = now.generation + 1;
        let mut games = Games {
            runner: &*self.runner,
            work: &mut self.work,
            seed: config.seed,
            generation,
            interrupt,
        };

        let standings = games.tournament(now)?;
        let fitness = standings.fitness();
        let (state, mean) = self.strategy.tell(
            &now.state,
            &fitness,
            now.generation,
            games.streams(Purpose::Breeding),
        );
        let candidate = match config.challenge.candidate {
            Candidate::Mean => mean,
            Candidate::Winner => now.state.ask()[population::ranking(&fitness)[0]].clone(),
        };

        // Until then the incumbent of a run from random genes is only a placeholder.
        let has_incumbent = generation > 1 || !config.population.start_from.is_empty();
        let rivals = [Seat::Genes(&candidate), Seat::Genes(&now.incumbent.genes)];
        let challenge = has_incumbent
            .then(|| games.contest(rivals, config.challenge.games, Purpose::Challenge))
            .transpose()?;
        let is_promoted = challenge.as_ref().is_none_or(|tally| tally.score() > 0.5);
        let incumbent = if is_promoted {
            Champion {
                generation,
                genes: candidate,
            }
        } else {
            now.incumbent.clone()
        };

        let best = Seat::Genes(&incumbent.genes);
        let is_measured = config.measure.games > 0
            && (generation == 1 || generation.is_multiple_of(config.measure.every));
        let measured = is_measured
            .then(|| {
                games.contest(
                    [best, Seat::Yardstick],
                    config.measure.games,
                    Purpose::Measure,
                )
            })
            .transpose()?;
        let tests_plateau =
            config.stop.plateau > 0 && generation.is_multiple_of(config.stop.plateau);
        let gain = tests_plateau
            .then(|| {
                games.contest(
                    [best, Seat::Genes(&now.anchor.genes)],
                    PLATEAU_GAMES,
                    Purpose::Plateau,
                )
            })
            .transpose()?;
        let on_target = |tally: &Tally| {
            config.stop.target_score > 0.0 && tally.interval().0 >= config.stop.target_score
        };
        let early_stop = match measured.as_ref().is_some_and(on_target) {
            true => Some(EarlyStop::Target),
            false => gain
                .is_some_and(|tally| tally.interval().0 <= 0.5)
                .then_some(EarlyStop::Plateau),
        };

        let metrics = Metrics {
            generation,
            games: standings.games,
            distinct_games: standings.distinct_games,
            mean_game_length: standings.moves as f64 / standings.games.max(1) as f64,
            diversity: population::diversity(now.state.ask()),
            top_fitness: standings.shares().fold(0.0, f64::max),
            challenge_score: challenge.map(|tally| tally.score()),
            best_generation: incumbent.generation,
            score: measured.as_ref().map(Tally::score),
            score_low: measured.as_ref().map(|tally| tally.interval().0),
            score_high: measured.as_ref().map(|tally| tally.interval().1),
        };
        let next = &mut self.checkpoint;
        if is_promoted {
            hall_of_fame::admit(
                &mut next.hall_of_fame,
                incumbent.clone(),
                next.config.tournament.hall_of_fame,
            );
        }
        if tests_plateau {
            next.anchor = incumbent.clone();
        }
        (next.generation, next.state, next.incumbent, next.early_stop) =
            (generation, state, incumbent, early_stop);
        Ok(metrics)
    }
}

#[cfg(any(test, feature = "mpi"))]
impl Trainer {
    pub(crate) fn runner(&self) -> &dyn GameRunner {
        &*self.runner
    }

    /// Has its games played elsewhere, by a runner that may use the present one.
    pub(crate) fn replace_runner(
        self,
        elsewhere: impl FnOnce(Box<dyn GameRunner>) -> Box<dyn GameRunner>,
    ) -> Self {
        Self {
            runner: elsewhere(self.runner),
            ..self
        }
    }
}

/// Plays and counts one generation's games.
struct Games<'a> {
    runner: &'a dyn GameRunner,
    work: &'a mut Work,
    seed: u64,
    generation: u32,
    interrupt: &'a AtomicBool,
}

impl Games<'_> {
    fn streams(&self, purpose: Purpose) -> Streams {
        Streams::new(self.seed, self.generation, purpose)
    }

    fn play(
        &mut self,
        seats: &[Seat<'_>],
        pairings: &[Pairing],
        purpose: Purpose,
    ) -> Result<Vec<PairResult>> {
        let results = self.runner.play(&Batch {
            seats,
            pairings,
            streams: self.streams(purpose),
            interrupt: self.interrupt,
        })?;
        self.work.add(&results);
        Ok(results)
    }

    fn tournament(&mut self, now: &Checkpoint) -> Result<Standings> {
        let seats = tournament::seats(now);
        let streams = self.streams(Purpose::Schedule);
        let mut play = |seats: &[Seat<'_>], pairings: &[Pairing]| {
            self.play(seats, pairings, Purpose::Tournament)
        };
        Tournament::hold(
            &now.config.tournament,
            &seats,
            now.state.ask().len(),
            streams,
            &mut play,
        )
    }

    fn contest(&mut self, seats: [Seat<'_>; 2], games: usize, purpose: Purpose) -> Result<Tally> {
        let pairings: Vec<Pairing> = (0..games.div_ceil(2) as u64)
            .map(|opening| Pairing {
                seats: [0, 1],
                opening,
            })
            .collect();
        let mut tally = Tally::default();
        self.play(&seats, &pairings, purpose)?
            .iter()
            .for_each(|result| tally.add(result));
        Ok(tally)
    }
}
