//! One generation, step by step.
//!
//! The steps only read the trainer's state. What they find is applied at the end, all at once, so
//! a generation that fails or is interrupted leaves no trace.

use super::{
    games::Games,
    hall_of_fame,
    tournament::{self, Standings, Tournament},
};
use crate::{
    Result,
    core::{
        arena::{Conditions, Participant, Share, Tally},
        config::{Candidate, Config},
        evolve::{Genes, State, Strategy, Update, population},
        random::Purpose,
        state::{Champion, EarlyStop, Metrics, TrainingState},
    },
};

/// The games of the match that tests for a plateau.
pub(super) const PLATEAU_GAMES: usize = 1000;

/// A generation that is being played.
pub(super) struct Generation<'a> {
    pub state: &'a TrainingState,
    pub strategy: &'a dyn Strategy,
    pub games: Games<'a>,
}

/// What a generation found.
pub(super) struct Outcome {
    metrics: Metrics,
    next_population: State,
    /// The candidate, if it is now the best genome.
    new_champion: Option<Champion>,
    was_plateau_tested: bool,
    early_stop: Option<EarlyStop>,
}

/// How a run's games begin, and how often a move is random.
pub(super) fn conditions(config: &Config) -> Conditions {
    Conditions {
        epsilon: config.tournament.epsilon,
        ..Conditions::random_openings(config.tournament.opening_plies)
    }
}

impl Generation<'_> {
    pub(super) fn play(mut self) -> Result<Outcome> {
        let standings = self.play_tournament()?;
        let fitness = standings.fitness();
        let update = self.breed(&fitness)?;

        let candidate = self.choose_candidate(&fitness, update.mean);
        let challenge = self.challenge_incumbent(&candidate.genes)?;
        let is_promoted = challenge.as_ref().is_none_or(|tally| tally.score() > 0.5);
        let best = if is_promoted {
            &candidate
        } else {
            &self.state.incumbent
        };

        let measured = self.measure(&best.genes)?;
        let gain = self.test_for_plateau(&best.genes)?;

        Ok(Outcome {
            metrics: self.metrics(&standings, challenge, best, measured),
            next_population: update.state,
            was_plateau_tested: gain.is_some(),
            early_stop: self.reason_to_stop(measured, gain),
            new_champion: is_promoted.then_some(candidate),
        })
    }

    /// The population plays itself, the hall of fame and any fixed opponents.
    fn play_tournament(&mut self) -> Result<Standings> {
        let participants = tournament::participants(self.state);
        let conditions = conditions(&self.state.config);
        let streams = self.games.streams(Purpose::Schedule);
        Tournament::play(self.state, streams, &mut |pairings| {
            self.games
                .play(&participants, pairings, &conditions, Purpose::Tournament)
        })
    }

    /// The strategy makes the next population.
    fn breed(&self, fitness: &[f64]) -> Result<Update> {
        let streams = self.games.streams(Purpose::Breeding);
        let present = &self.state.strategy;
        let update = self
            .strategy
            .tell(present, fitness, self.state.generation, streams);
        update.check(present)?;
        Ok(update)
    }

    fn choose_candidate(&self, fitness: &[f64], mean: Genes) -> Champion {
        let genes = match self.state.config.challenge.candidate {
            Candidate::Mean => mean,
            Candidate::Winner => {
                self.state.strategy.population[population::ranking(fitness)[0]].clone()
            }
        };
        Champion {
            generation: self.games.generation,
            genes,
        }
    }

    /// The candidate's results against the best genome so far. A run from random genes has none
    /// to beat in its first generation.
    fn challenge_incumbent(&mut self, candidate: &[f32]) -> Result<Option<Tally>> {
        let TrainingState {
            config,
            incumbent,
            generation,
            ..
        } = self.state;
        if *generation == 0 && config.population.start_from.is_empty() {
            return Ok(None);
        }
        let opponent = Participant::Genes(&incumbent.genes);
        self.play_match(
            candidate,
            opponent,
            config.challenge.games,
            Purpose::Challenge,
        )
        .map(Some)
    }

    /// The best genome's score against `measure.opponent`, when it is due. Nothing that selects
    /// reads it.
    fn measure(&mut self, best: &[f32]) -> Result<Option<Share>> {
        let measure = &self.state.config.measure;
        let generation = self.games.generation;
        let is_due = generation == 1 || generation.is_multiple_of(measure.every);
        if measure.games == 0 || !is_due {
            return Ok(None);
        }
        // The runner has it after the tournament's opponents.
        let opponent = Participant::Fixed(self.state.opponents.len());
        let tally = self.play_match(best, opponent, measure.games, Purpose::Measure)?;
        Ok(Some(Share::of(&tally)))
    }

    /// The best genome's score against the best of `stop.plateau` generations ago, when it is due.
    fn test_for_plateau(&mut self, best: &[f32]) -> Result<Option<Share>> {
        let period = self.state.config.stop.plateau;
        if period == 0 || !self.games.generation.is_multiple_of(period) {
            return Ok(None);
        }
        let opponent = Participant::Genes(&self.state.plateau_baseline.genes);
        let tally = self.play_match(best, opponent, PLATEAU_GAMES, Purpose::Plateau)?;
        Ok(Some(Share::of(&tally)))
    }

    /// Both tests use the low end of the interval, so that luck seldom ends a run on target.
    fn reason_to_stop(&self, measured: Option<Share>, gain: Option<Share>) -> Option<EarlyStop> {
        let target = self.state.config.stop.target_score;
        if target > 0.0 && measured.is_some_and(|share| share.low >= target) {
            Some(EarlyStop::Target)
        } else if gain.is_some_and(|share| !share.is_clear_win()) {
            Some(EarlyStop::Plateau)
        } else {
            None
        }
    }

    fn play_match(
        &mut self,
        genes: &[f32],
        opponent: Participant<'_>,
        games: usize,
        purpose: Purpose,
    ) -> Result<Tally> {
        let players = [Participant::Genes(genes), opponent];
        self.games
            .play_match(players, games, &conditions(&self.state.config), purpose)
    }

    fn metrics(
        &self,
        standings: &Standings,
        challenge: Option<Tally>,
        best: &Champion,
        measured: Option<Share>,
    ) -> Metrics {
        Metrics {
            generation: self.games.generation,
            games: standings.games,
            distinct_games: standings.distinct_games,
            mean_game_length: standings.moves as f64 / standings.games.max(1) as f64,
            diversity: population::diversity(&self.state.strategy.population),
            top_fitness: standings.top_share(),
            challenge_score: challenge.map(|tally| tally.score()),
            best_generation: best.generation,
            score: measured.map(|share| share.score),
            score_low: measured.map(|share| share.low),
            score_high: measured.map(|share| share.high),
        }
    }
}

impl Outcome {
    /// Moves the state on to the next generation.
    pub(super) fn apply(self, state: &mut TrainingState) -> Metrics {
        state.generation = self.metrics.generation;
        state.strategy = self.next_population;
        if let Some(champion) = self.new_champion {
            let capacity = state.config.tournament.hall_of_fame;
            hall_of_fame::admit(&mut state.hall_of_fame, champion.clone(), capacity);
            state.incumbent = champion;
        }
        if self.was_plateau_tested {
            state.plateau_baseline = state.incumbent.clone();
        }
        state.early_stop = self.early_stop;
        self.metrics
    }
}
