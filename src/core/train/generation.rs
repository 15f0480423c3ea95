//! One generation, step by step.
//!
//! The steps only read the trainer's state. What they find is applied at the end, all at once, so
//! a generation that fails or is interrupted leaves no trace.

use super::{
    algorithm::Algorithm,
    tournament::{self, Scheduler, Standings, measure_conditions, selection_conditions},
    trainer::{Trainer, Work},
};
use crate::{
    Error, Result,
    core::{
        arena::{Batch, Conditions, GameRunner, PairResult, Pairing, Participant, Share, Tally},
        config::Candidate,
        evolve::{Update, population},
        game::MoveIndex,
        learn::{LearningState, ReplayBuffer, ReplayGame},
        random::{Purpose, Streams},
        state::{Champion, Descent, EarlyStop, Metrics, TrainingState},
    },
};
use std::sync::{Arc, atomic::AtomicBool};

/// The games of the match that tests for a plateau.
pub(super) const PLATEAU_GAMES: usize = 1000;

/// A player of a tournament.
#[derive(Clone, Copy)]
pub(crate) enum Entrant<'a> {
    /// A genome, by its place in the population.
    Genome(usize),
    /// A past champion, by the generation in which it won.
    Champion(u32),
    /// A fixed opponent, by its name.
    Opponent(&'a str),
}

/// Two games of a tournament, from one opening.
pub(crate) struct Meeting<'a> {
    pub generation: u32,
    /// The first has the first side in the first game, and the second side in the second.
    pub entrants: [Entrant<'a>; 2],
    pub opening: &'a [MoveIndex],
    pub result: &'a PairResult,
}

pub(crate) type OnMeeting<'a> = dyn FnMut(Meeting<'_>) -> Result<()> + 'a;

/// A game of the tournament that is about to begin.
#[derive(Clone, Debug)]
pub(crate) struct Preview {
    pub generation: u32,
    pub names: [String; 2],
    pub moves: Vec<MoveIndex>,
}

impl Trainer {
    /// Plays the next generation under the present settings. Returns its figures and, if the run
    /// logs its lineage, its genomes. The measure shapes nothing, so a replay can leave it out.
    pub(super) fn play_generation(
        &mut self,
        interrupt: &AtomicBool,
        may_measure: bool,
        on_meeting: Option<&mut OnMeeting<'_>>,
    ) -> Result<(Metrics, Vec<Descent>)> {
        let number = self.state.generation + 1;
        let mut generation = self.begin_generation(number, interrupt);
        let state = generation.state;

        let (standings, games) = generation.play_tournament(on_meeting)?;
        let fitness = standings.fitness();
        let mut update = generation.breed(&fitness)?;
        let learning = generation.learn(&mut update, games)?;

        let genes = match state.config.challenge.candidate {
            Candidate::Mean => update.mean,
            Candidate::Winner => {
                state.strategy.population[population::ranking(&fitness)[0]].clone()
            }
        };
        let (challenge_score, is_promoted) = generation.challenge_incumbent(&genes)?;
        let new_champion = is_promoted.then_some(Champion {
            generation: number,
            genes,
        });
        let best = new_champion.as_ref().unwrap_or(&state.incumbent);

        let is_measured = may_measure && state.config.measure.is_due_in(number);
        let measured = is_measured.then(|| generation.measure(&best.genes));
        let measured = measured.transpose()?;
        let gain = generation.test_for_plateau(&best.genes)?;
        let early_stop = generation.reason_to_stop(measured, gain);

        let metrics = Metrics {
            generation: number,
            games: standings.games,
            distinct_games: standings.distinct_games,
            mean_game_length: standings.moves as f64 / standings.games.max(1) as f64,
            diversity: population::diversity(&state.strategy.population),
            top_fitness: standings.top_share(),
            challenge_score,
            best_generation: best.generation,
            score: measured.map(|share| share.score),
            score_low: measured.map(|share| share.low),
            score_high: measured.map(|share| share.high),
            total_games: state.total_games.saturating_add(standings.games),
        };

        // Nothing can fail from here on.
        let state = &mut self.state;
        let mut lineage = Vec::new();
        let mut parents = std::mem::take(&mut state.parents).into_iter();
        if state.config.log.lineage {
            lineage.extend(fitness.into_iter().map(|fitness| Descent {
                fitness,
                parents: parents.next().unwrap_or_default(),
            }));
            state.parents = update.parents;
        }
        state.generation = number;
        state.total_games = metrics.total_games;
        state.strategy = update.state;
        state.learning = learning;
        state.early_stop = early_stop;
        state.closing_score = None;
        if let Some(champion) = new_champion {
            let capacity = state.config.tournament.hall_of_fame;
            state.hall_of_fame.push(champion.clone());
            tournament::trim_hall_of_fame(&mut state.hall_of_fame, capacity);
            state.incumbent = champion;
        }
        if gain.is_some() {
            state.plateau_baseline = state.incumbent.clone();
        }
        Ok((metrics, lineage))
    }

    /// Measures the best genome out of turn. The next generation forgets the result, so a longer
    /// run is the same whether or not it stopped here.
    pub(super) fn measure_closing_score(&mut self, interrupt: &AtomicBool) -> Result<()> {
        let mut generation = self.begin_generation(self.state.generation, interrupt);
        let best = &generation.state.incumbent.genes;
        self.state.closing_score = Some(generation.measure(best)?);
        Ok(())
    }

    /// The fitness that the population gets in the next generation's tournament. A change of
    /// settings that is due is made first, and may replace the population.
    pub(crate) fn population_fitness(&mut self, interrupt: &AtomicBool) -> Result<Vec<f64>> {
        if let Some(changed) = self.after_change()? {
            *self = changed;
        }
        let mut next = self.begin_generation(self.state.generation.saturating_add(1), interrupt);
        let (standings, _) = next.play_tournament(None)?;
        Ok(standings.fitness())
    }

    /// Plays the first game of the next generation's tournament, which changes nothing.
    pub(crate) fn preview(&self) -> Option<Preview> {
        let state = &self.state;
        let generation = state.generation + 1;
        let streams = |purpose| Streams::new(state.config.seed, generation, purpose);
        let mut first = None;
        let _ = Scheduler::play(state, streams(Purpose::Schedule), &mut |pairings| {
            first = pairings.first().copied();
            Err(Error::argument("only the first pairing is wanted"))
        });
        let pairing = first?;
        let participants = tournament::participants(state);
        let mut conditions = tournament::conditions(state, &participants);
        conditions.keeps_games = true;
        let batch = Batch {
            participants: &participants,
            pairings: &[pairing],
            conditions: &conditions,
            streams: streams(Purpose::Tournament),
            interrupt: &AtomicBool::new(false),
        };
        let result = self.runner.prepare(&batch)(0).ok()?;

        let name = |place| match entrant(state, place) {
            Entrant::Genome(index) => format!("genome {}", index + 1),
            Entrant::Champion(_) => "a past champion".to_owned(),
            Entrant::Opponent(name) => name.to_owned(),
        };
        Some(Preview {
            generation,
            names: pairing.players.map(name),
            moves: result.games.into_iter().next()?.moves,
        })
    }

    fn begin_generation<'a>(&'a mut self, number: u32, stop: &'a AtomicBool) -> Generation<'a> {
        Generation {
            number,
            state: &self.state,
            algorithm: &self.algorithm,
            runner: &*self.runner,
            work: &mut self.work,
            interrupt: stop,
        }
    }
}

/// A generation that is being played.
struct Generation<'a> {
    /// From 1.
    number: u32,
    state: &'a TrainingState,
    algorithm: &'a Algorithm,
    runner: &'a dyn GameRunner,
    work: &'a mut Work,
    interrupt: &'a AtomicBool,
}

impl Generation<'_> {
    /// The population plays itself, the hall of fame and any fixed opponents. The games are kept if
    /// they are to be learned from.
    fn play_tournament(
        &mut self,
        mut on_meeting: Option<&mut OnMeeting<'_>>,
    ) -> Result<(Standings, ReplayBuffer)> {
        let state = self.state;
        let players = tournament::participants(state);
        let mut conditions = tournament::conditions(state, &players);
        let is_learned_from = conditions.keeps_games;
        conditions.keeps_games |= on_meeting.is_some();
        let mut kept = ReplayBuffer::default();
        let streams = self.streams(Purpose::Schedule);
        let standings = Scheduler::play(state, streams, &mut |pairings| {
            let mut results = self.play(&players, pairings, &conditions, Purpose::Tournament)?;
            if let Some(on_meeting) = &mut on_meeting {
                for (pairing, result) in pairings.iter().zip(&results) {
                    let first_game = result.games.first();
                    on_meeting(Meeting {
                        generation: self.number,
                        entrants: pairing.players.map(|place| entrant(state, place)),
                        opening: first_game.map_or(&[], |game| &game.moves[..game.opening_plies]),
                        result,
                    })?;
                }
            }
            if is_learned_from {
                let pairs = pairings.iter().zip(&mut results);
                let games = pairs.flat_map(|(pairing, result)| replays(&players, pairing, result));
                kept.extend(games, state.config.learning.buffer);
            }
            Ok(results)
        })?;
        Ok((standings, kept))
    }

    /// The strategy makes the next population.
    fn breed(&self, fitness: &[f64]) -> Result<Update> {
        let present = &self.state.strategy;
        // A lone learner is neither crossed nor mutated.
        if let [genes] = &present.population[..] {
            return Ok(Update::new(present.clone(), genes.clone()));
        }

        let streams = self.streams(Purpose::Breeding);
        let strategy = self.algorithm.strategy(self.number);
        let mut update = strategy.tell(present, fitness, self.state.generation, streams);
        update.check(present)?;
        for genes in update.state.population.iter_mut().chain([&mut update.mean]) {
            self.algorithm.clear_unshared_genes(self.number, genes);
        }
        Ok(update)
    }

    /// In a learning run, each child learns from the latest games.
    fn learn(&self, update: &mut Update, games: ReplayBuffer) -> Result<LearningState> {
        let Some(learner) = self.algorithm.learner(self.number) else {
            return Ok(LearningState::default());
        };
        let (state, streams) = (&self.state.learning, self.streams(Purpose::Learning));
        learner.learn(state, update, games, self.number, streams, self.interrupt)
    }

    /// The candidate's score against the best genome so far, if they play, and whether it takes
    /// that one's place.
    fn challenge_incumbent(&mut self, candidate: &[f32]) -> Result<(Option<f64>, bool)> {
        let state = self.state;
        let challenge = &state.config.challenge;
        // A run from random genes has no best genome to beat in its first generation.
        if state.generation == 0 && state.config.starts_at_random() {
            return Ok((None, true));
        }
        let is_due = challenge.is_due_in(self.number);
        // A challenge of no games is won unplayed.
        if !is_due || challenge.games == 0 {
            return Ok((None, is_due));
        }
        let players = [candidate, &state.incumbent.genes].map(Participant::Genes);
        let conditions = selection_conditions(state, 1);
        let share = self.play_match(players, challenge.games, &conditions, Purpose::Challenge)?;
        Ok((Some(share.score), share.score > 0.5))
    }

    /// The best genome's score against `measure.opponent`. Nothing that selects reads it.
    fn measure(&mut self, best: &[f32]) -> Result<Share> {
        let config = &self.state.config;
        // The runner has it after the tournament's opponents.
        let opponent = Participant::Fixed(self.state.opponents.len());
        let players = [Participant::Genes(best), opponent];
        let conditions = measure_conditions(config);
        self.play_match(players, config.measure.games, &conditions, Purpose::Measure)
    }

    /// The best genome's score against the best of `stop.plateau` generations ago, when it is due.
    fn test_for_plateau(&mut self, best: &[f32]) -> Result<Option<Share>> {
        let period = self.state.config.stop.plateau;
        if period == 0 || !self.number.is_multiple_of(period) {
            return Ok(None);
        }
        let players = [best, &self.state.plateau_baseline.genes].map(Participant::Genes);
        let conditions = selection_conditions(self.state, 0);
        let share = self.play_match(players, PLATEAU_GAMES, &conditions, Purpose::Plateau)?;
        Ok(Some(share))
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

    /// The first player's score against the second, in a match of so many games.
    fn play_match(
        &mut self,
        players: [Participant<'_>; 2],
        games: usize,
        conditions: &Conditions,
        purpose: Purpose,
    ) -> Result<Share> {
        let pairing = |opening| Pairing {
            players: [0, 1],
            opening,
        };
        let pairings: Vec<Pairing> = (0..games.div_ceil(2) as u64).map(pairing).collect();
        let mut tally = Tally::default();
        for result in self.play(&players, &pairings, conditions, purpose)? {
            // An opponent's forfeit says nothing of the genes. A tuned engine's may be their fault.
            if self.state.config.tuning.is_of_engine() || result.any_forfeit().is_none() {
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
        Ok(Share::of(&tally))
    }

    /// Plays a batch, and counts its games.
    fn play(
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
            self.work.games += 2;
            self.work.moves += result.total_moves();
            if let Some(reason) = result.any_forfeit() {
                self.work.forfeits += 1;
                self.work.last_forfeit = Some(reason.clone());
            }
        }
        Ok(results)
    }

    fn streams(&self, purpose: Purpose) -> Streams {
        Streams::new(self.state.config.seed, self.number, purpose)
    }
}

/// Who has this place among [`tournament::participants`].
fn entrant(state: &TrainingState, place: usize) -> Entrant<'_> {
    let Some(index) = place.checked_sub(state.strategy.population.len()) else {
        return Entrant::Genome(place);
    };
    match state.hall_of_fame.get(index) {
        Some(champion) => Entrant::Champion(champion.generation),
        None => Entrant::Opponent(&state.opponents[index - state.hall_of_fame.len()].name),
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
