//! One generation, step by step.
//!
//! The steps only read the trainer's state. What they find is applied at the end, all at once, so
//! a generation that fails or is interrupted leaves no trace.

use super::{
    algorithm::Algorithm,
    conditions,
    games::Games,
    hall_of_fame,
    tournament::{self, Standings, Tournament},
};
use crate::{
    Result,
    core::{
        arena::{PairResult, Pairing, Participant, Share, Tally},
        config::Candidate,
        evolve::{Genes, State, Update, population},
        learn::{LearningState, Lesson, ReplayBuffer, ReplayGame},
        random::Purpose,
        state::{Champion, Descent, EarlyStop, Metrics, TrainingState},
    },
};
use std::sync::Arc;

/// The games of the match that tests for a plateau.
pub(super) const PLATEAU_GAMES: usize = 1000;

/// Is shown each pair of a tournament's games, with the participants that its pairing refers to.
pub(super) type OnPair<'a> =
    dyn FnMut(&[Participant<'_>], &Pairing, &PairResult) -> Result<()> + 'a;

/// A generation that is being played.
pub(super) struct Generation<'a> {
    pub state: &'a TrainingState,
    pub algorithm: &'a Algorithm,
    pub games: Games<'a>,
}

/// What a generation found.
pub(super) struct Outcome {
    metrics: Metrics,
    fitness: Vec<f64>,
    next_population: State,
    next_parents: Vec<Vec<usize>>,
    next_learning: LearningState,
    /// The candidate, if it is now the best genome.
    new_champion: Option<Champion>,
    was_plateau_tested: bool,
    early_stop: Option<EarlyStop>,
}

impl Generation<'_> {
    pub(super) fn play(self) -> Result<Outcome> {
        let is_measured = self.state.config.measure.is_due_in(self.games.generation);
        self.play_steps(is_measured, None)
    }

    /// Plays a generation of the past again. The measure shaped nothing, and so is left out.
    pub(super) fn replay(self, on_pair: Option<&mut OnPair<'_>>) -> Result<Outcome> {
        self.play_steps(false, on_pair)
    }

    fn play_steps(
        mut self,
        is_measured: bool,
        on_pair: Option<&mut OnPair<'_>>,
    ) -> Result<Outcome> {
        let (standings, games) = self.play_watched_tournament(on_pair)?;
        let fitness = standings.fitness();
        let mut update = self.breed(&fitness)?;
        let learning = self.learn(&mut update, games)?;

        let candidate = self.choose_candidate(&fitness, update.mean);
        let challenge = self.challenge_incumbent(&candidate.genes)?;
        let is_promoted = self.needs_no_challenge()
            || challenge.as_ref().is_some_and(|tally| tally.score() > 0.5);
        let best = if is_promoted {
            &candidate
        } else {
            &self.state.incumbent
        };

        let measured = is_measured.then(|| self.measure(&best.genes)).transpose()?;
        let gain = self.test_for_plateau(&best.genes)?;

        Ok(Outcome {
            metrics: self.metrics(&standings, challenge, best, measured),
            fitness,
            next_population: update.state,
            next_parents: update.parents,
            next_learning: learning,
            was_plateau_tested: gain.is_some(),
            early_stop: self.reason_to_stop(measured, gain),
            new_champion: is_promoted.then_some(candidate),
        })
    }

    /// The population plays itself, the hall of fame and any fixed opponents. The games are kept if
    /// they are to be learned from.
    pub(super) fn play_tournament(&mut self) -> Result<(Standings, ReplayBuffer)> {
        self.play_watched_tournament(None)
    }

    fn play_watched_tournament(
        &mut self,
        mut on_pair: Option<&mut OnPair<'_>>,
    ) -> Result<(Standings, ReplayBuffer)> {
        let participants = tournament::participants(self.state);
        let mut conditions = conditions::of_tournament(self.state, participants.len() - 1);
        let is_learned_from = conditions.keeps_games;
        conditions.keeps_games |= on_pair.is_some();
        let streams = self.games.streams(Purpose::Schedule);
        let mut kept = ReplayBuffer::default();
        let standings = Tournament::play(self.state, streams, &mut |pairings| {
            let mut results =
                self.games
                    .play(&participants, pairings, &conditions, Purpose::Tournament)?;
            if let Some(on_pair) = &mut on_pair {
                for (pairing, result) in pairings.iter().zip(&results) {
                    on_pair(&participants, pairing, result)?;
                }
            }
            if is_learned_from {
                let pairs = pairings.iter().zip(&mut results);
                let games =
                    pairs.flat_map(|(pairing, result)| replays(&participants, pairing, result));
                kept.extend(games, self.state.config.learning.buffer);
            }
            Ok(results)
        })?;
        Ok((standings, kept))
    }

    /// The strategy makes the next population.
    fn breed(&self, fitness: &[f64]) -> Result<Update> {
        let generation = self.games.generation;
        let present = &self.state.strategy;
        // A lone learner is neither crossed nor mutated.
        if let [genes] = &present.population[..] {
            return Ok(Update::new(present.clone(), genes.clone()));
        }

        let streams = self.games.streams(Purpose::Breeding);
        let strategy = self.algorithm.strategy(generation);
        let mut update = strategy.tell(present, fitness, self.state.generation, streams);
        update.check(present)?;
        for genes in update.state.population.iter_mut().chain([&mut update.mean]) {
            self.algorithm.clear_unshared_genes(generation, genes);
        }
        Ok(update)
    }

    /// Each child learns from the latest games, and their running mean becomes the best guess.
    fn learn(&self, update: &mut Update, games: ReplayBuffer) -> Result<LearningState> {
        let Some(learner) = self.algorithm.learner(self.games.generation) else {
            return Ok(LearningState::default());
        };
        let lesson = Lesson {
            games,
            parents: &update.parents,
            age: self.state.generation - self.state.config.learning.start,
            streams: self.games.streams(Purpose::Learning),
            interrupt: self.games.interrupt,
        };
        let learning = learner.teach(&self.state.learning, &mut update.state.population, lesson)?;
        update.mean.clone_from(&learning.average);
        Ok(learning)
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

    /// A run from random genes has no best genome to beat in its first generation, and a challenge
    /// of no games is won unplayed.
    fn needs_no_challenge(&self) -> bool {
        let config = &self.state.config;
        let has_no_incumbent = self.state.generation == 0 && config.starts_at_random();
        let challenge = &config.challenge;
        has_no_incumbent || challenge.games == 0 && challenge.is_due_in(self.games.generation)
    }

    /// The candidate's results against the best genome so far, when a challenge is due.
    fn challenge_incumbent(&mut self, candidate: &[f32]) -> Result<Option<Tally>> {
        let challenge = &self.state.config.challenge;
        if self.needs_no_challenge() || !challenge.is_due_in(self.games.generation) {
            return Ok(None);
        }
        let players = [candidate, &self.state.incumbent.genes].map(Participant::Genes);
        let conditions = conditions::of_selection(self.state, 1);
        let tally =
            self.games
                .play_match(&players, challenge.games, &conditions, Purpose::Challenge)?;
        Ok(Some(tally))
    }

    /// The best genome's score against `measure.opponent`. Nothing that selects reads it.
    pub(super) fn measure(&mut self, best: &[f32]) -> Result<Share> {
        let measure = &self.state.config.measure;
        // The runner has it after the tournament's opponents.
        let opponent = Participant::Fixed(self.state.opponents.len());
        let players = [Participant::Genes(best), opponent];
        let conditions = conditions::of_measure(&self.state.config);
        let tally =
            self.games
                .play_match(&players, measure.games, &conditions, Purpose::Measure)?;
        Ok(Share::of(&tally))
    }

    /// The best genome's score against the best of `stop.plateau` generations ago, when it is due.
    fn test_for_plateau(&mut self, best: &[f32]) -> Result<Option<Share>> {
        let period = self.state.config.stop.plateau;
        if period == 0 || !self.games.generation.is_multiple_of(period) {
            return Ok(None);
        }
        let players = [best, &self.state.plateau_baseline.genes].map(Participant::Genes);
        let conditions = conditions::of_selection(self.state, 0);
        let tally =
            self.games
                .play_match(&players, PLATEAU_GAMES, &conditions, Purpose::Plateau)?;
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
            total_games: self.state.total_games.saturating_add(standings.games),
        }
    }
}

/// Takes a pair's games out of its result, to learn from. A forfeit says nothing about positions.
fn replays(
    participants: &[Participant<'_>],
    pairing: &Pairing,
    result: &mut PairResult,
) -> Vec<Arc<ReplayGame>> {
    let is_genome = pairing
        .players
        .map(|player| matches!(participants[player], Participant::Genes(_)));
    let mut replays = Vec::new();
    for (number, game) in result.games.drain(..).enumerate() {
        if result.forfeits[number % 2].is_none() {
            // The players change sides for the second game.
            let replay = ReplayGame::of(game, |side| is_genome[(side.index() + number) % 2]);
            replays.push(Arc::new(replay));
        }
    }
    replays
}

impl Outcome {
    /// Moves the state on to the next generation, and returns the record of this one.
    pub(super) fn apply(self, state: &mut TrainingState) -> (Metrics, Vec<Descent>) {
        let mut parents = std::mem::take(&mut state.parents).into_iter();
        let descent = |fitness| Descent {
            fitness,
            parents: parents.next().unwrap_or_default(),
        };
        let genomes = self.fitness.into_iter().map(descent).collect();
        if state.config.log.lineage {
            state.parents = self.next_parents;
        }

        state.generation = self.metrics.generation;
        state.total_games = self.metrics.total_games;
        state.closing_score = None;
        state.strategy = self.next_population;
        state.learning = self.next_learning;
        if let Some(champion) = self.new_champion {
            let capacity = state.config.tournament.hall_of_fame;
            hall_of_fame::admit(&mut state.hall_of_fame, champion.clone(), capacity);
            state.incumbent = champion;
        }
        if self.was_plateau_tested {
            state.plateau_baseline = state.incumbent.clone();
        }
        state.early_stop = self.early_stop;
        (self.metrics, genomes)
    }
}
