//! What a run will cost: how many games it plays, and how much memory it needs at its peak.
//!
//! A run always holds its state. On top of that, a generation plays, breeds and saves in turn, and
//! the peak comes in whichever of them needs most. `docs/performance.md` compares the estimate with
//! measurements.

use super::{
    algorithm::genes_of_run,
    generation::PLATEAU_GAMES,
    tournament::{BATCH_SIZE, tournament_games},
    trainer::Trainer,
};
use crate::{
    Result,
    core::{
        arena::{Batch, Conditions, PairResult, Pairing, Participant, compiled},
        config::{Config, Format, MAX_GENERATIONS},
        learn::{DynGradient, whitening_bytes},
        position::Position,
        random::{Purpose, Streams},
        registry::Registry,
        search::{Settings, Tuning},
        spec::NetworkInfo,
    },
};
use std::sync::atomic::AtomicBool;

/// The program itself, with its report and its games' fixed tables.
const PROGRAM_BYTES: f64 = (11 << 20) as f64;
/// What the allocator holds for each byte that is in use.
const ALLOCATOR_FACTOR: f64 = 1.25;
/// Evaluators cost more still: each thread has its own heap, and one may free what another made.
const EVALUATOR_FACTOR: f64 = 1.5;
/// A thread's stack, searches and spare heap.
const THREAD_BYTES: f64 = (256 << 10) as f64;
/// A pairing, its result before and after the threads' results are joined, and its fingerprints.
const PAIRING_BYTES: usize = size_of::<Pairing>() + 2 * size_of::<PairResult>() + 32;
/// A move with its search value, as a finished game or a checkpoint holds it.
const MOVE_BYTES: f64 = 12.0;
/// Where the replay buffer finds a position's features.
const INDEX_BYTES: f64 = 24.0;
/// A checkpoint is made as stored types, then as their encoding, and then as a file.
const COPIES_TO_SAVE: f64 = 3.0;
/// The pairs of games that show how long games are, and how large their features.
const SAMPLE_PAIRS: u64 = 8;

/// The games of a whole run. An early stop, or a hall of fame that is not yet full, makes it fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub generations: u32,
    pub tournament_games_per_generation: u64,
    pub games: u128,
}

impl Plan {
    pub(crate) fn of(config: &Config) -> Self {
        let tournament_games = tournament_games(config);
        let generations = Self::last_generation(0, 0, config);

        // A run from random genes has no challenge in its first generation, which is always measured.
        let every = config.challenge.every;
        let due = generations.min(every) + (generations / every).saturating_sub(1);
        let challenges = due - u32::from(config.starts_at_random());
        let period = config.measure.every;
        let has_baseline = period > 1 && generations > 1 && config.measure.is_due_in(1);
        let measurements = generations.div_ceil(period) + u32::from(has_baseline);
        let plateau_tests = generations.checked_div(config.stop.plateau).unwrap_or(0);
        let matches =
            |count: u32, games: usize| u128::from(count) * games.next_multiple_of(2) as u128;

        let games = u128::from(tournament_games) * u128::from(generations)
            + matches(challenges, config.challenge.games)
            + matches(measurements, config.measure.games)
            + matches(plateau_tests, PLATEAU_GAMES);
        Self {
            generations,
            tournament_games_per_generation: tournament_games,
            games,
        }
    }

    /// The generation with which a run is expected to end, if it goes on under `config`.
    pub(crate) fn last_generation(generation: u32, games_played: u64, config: &Config) -> u32 {
        if config.stop.games == 0 {
            return config.generations;
        }
        let games_left = config.stop.games.saturating_sub(games_played);
        let generations_left = games_left.div_ceil(tournament_games(config).max(1));
        (generations_left + u64::from(generation)).min(MAX_GENERATIONS.into()) as u32
    }

    /// The games of all its tournaments.
    pub(crate) fn tournament_games(&self) -> u64 {
        self.tournament_games_per_generation
            .saturating_mul(self.generations.into())
    }
}

impl Trainer {
    /// The most bytes that the rest of the run needs on rayon's present number of threads.
    pub(crate) fn estimate_memory(&self, registry: &Registry) -> Result<u64> {
        if let Some(changed) = self.after_change()? {
            return changed.estimate_memory(registry);
        }
        let config = &self.state.config;
        let plan = Plan::of(config);
        let start = registry.start(&config.setup())?;
        let network = genes_of_run(&start, config)?;
        let threads = rayon::current_num_threads() as f64;
        let size = config.population.size as f64;
        let genome = (network.gene_count * size_of::<f32>()) as f64;

        // A learner has two numbers of its optimiser for each gene.
        let mut population = size * genome;
        let (mut plies, mut feature_bytes) = (0.0, 0.0);
        let mut whitening = 0;
        if let Some(gradient) = &network.gradient
            && config.learning.is_on_in(plan.generations)
        {
            population *= 3.0;
            (plies, feature_bytes) = self.sample_games(&start, &**gradient)?;
            if config.learning.whiten {
                whitening = whitening_bytes(&gradient.input_layers());
            }
        }
        population += if config.sharing.is_on() {
            // In the last stage the memory holds a double for each gene of each genome, and each
            // generation unpacks those as floats.
            3.0 * size * genome
        } else {
            size_of_val(&self.state.strategy.memory[..]) as f64
        };
        // Besides the hall of fame there are the best genome, the plateau's baseline and the mean.
        let hall_of_fame = config.tournament.hall_of_fame;
        let champions = hall_of_fame.min(plan.generations as usize) + 3;

        let games = plan.tournament_games_per_generation as f64;
        let learning_generations = plan.generations.saturating_sub(config.learning.start);
        let capacity = config.learning.buffer as f64;
        let new_positions = capacity.min(games * plies);
        let positions = capacity.min(new_positions * f64::from(learning_generations));
        let position_bytes = MOVE_BYTES + INDEX_BYTES + feature_bytes;

        let saved = population + champions as f64 * genome + positions * MOVE_BYTES;
        let held = saved + positions * (position_bytes - MOVE_BYTES);

        let largest_match = config.challenge.games.max(config.measure.games) as f64;
        let batch = (games / 2.0).min(BATCH_SIZE as f64);
        let evaluators = evaluators_in_hand(config, &network) * network.evaluator_bytes;
        let playing = EVALUATOR_FACTOR * evaluators as f64
            + batch.max(largest_match / 2.0) * PAIRING_BYTES as f64
            + 2.0 * batch * plies * MOVE_BYTES;
        // The old generation stays whole until the new one is complete.
        let learner = 2.0 * config.learning.shards as f64 * genome + whitening as f64;
        let gradients = threads.min(size) * learner;
        let breeding = population + new_positions * position_bytes + gradients;
        let saving = COPIES_TO_SAVE * saved;

        let passing = playing.max(breeding).max(saving);
        Ok((PROGRAM_BYTES + threads * THREAD_BYTES + ALLOCATOR_FACTOR * (held + passing)) as u64)
    }

    /// Has the best genome play itself a few times. The search is shallow, so this takes no time.
    /// Returns the mean plies of a game, and the mean bytes of a ply's features.
    fn sample_games(&self, start: &Position, gradient: &dyn DynGradient) -> Result<(f64, f64)> {
        let config = &self.state.config;
        let settings = Settings::depth(1).with_beam(config.search.beam);
        let mut lineup = start.lineup();
        lineup.set_network(&config.network, settings, Tuning::default())?;
        let pairing = |opening| Pairing {
            players: [0, 0],
            opening,
        };
        let results = lineup.play(&Batch {
            participants: &[Participant::Genes(&self.state.incumbent.genes)],
            pairings: &(0..SAMPLE_PAIRS).map(pairing).collect::<Vec<_>>(),
            conditions: &Conditions {
                epsilon: config.learning.epsilon,
                keeps_games: true,
                ..Conditions::random_openings(config.tournament.opening_plies)
            },
            streams: Streams::new(config.seed, 0, Purpose::Tournament),
            interrupt: &AtomicBool::new(false),
        })?;

        let mut plies = 0;
        let mut feature_bytes = 0;
        for game in results.iter().flat_map(|result| &result.games) {
            plies += game.moves.len();
            let was_searched = |ply| ply >= game.opening_plies;
            feature_bytes += gradient.encode(&game.moves, &was_searched).value_bytes();
        }
        let mean_plies = plies as f64 / (2 * SAMPLE_PAIRS) as f64;
        Ok((mean_plies, feature_bytes as f64 / plies.max(1) as f64))
    }
}

/// The most genomes that are compiled at once during a tournament.
fn evaluators_in_hand(config: &Config, network: &NetworkInfo) -> usize {
    let tournament = &config.tournament;
    let threads = rayon::current_num_threads();
    let size = config.population.size;
    let among_themselves = match tournament.format {
        Format::RoundRobin => size.min(threads * size.div_ceil(config.islands.count)),
        Format::Groups => size.min(threads * tournament.group_size),
        // Each thread holds the neighbours at both ends of its stretch of the ring.
        Format::Sampled => size.min(threads * (tournament.sample + 1)),
        Format::Mirrored | Format::KnockOut | Format::None => size.min(2 * threads),
    };
    let against_opponents = tournament.hall_of_fame + threads.min(size);
    let needed = among_themselves.max(against_opponents) + 1;
    needed.min(compiled::capacity(network.evaluator_bytes))
}

#[cfg(test)]
mod tests {
    use crate::{
        core::{
            config::Network,
            random::{Purpose, Streams},
            spec::GameSpec,
        },
        game::Notation,
        games::{draughts, gomoku, othello, tictactoe},
    };

    /// The kinds of network whose evaluators hold far more or less than they say.
    fn misstated<G: Notation>(spec: GameSpec<G>) -> Vec<String> {
        const SLACK: i64 = 16 << 10;
        let start = spec.start(&Default::default()).unwrap();
        let mut wrong = Vec::new();
        for kind in &spec.info.network_kinds {
            let network = Network {
                kind: kind.clone(),
                hidden: 16,
                phases: 3,
                ..Network::default()
            };
            let model = spec.build_network(&network, &start).unwrap().model;
            let mut stream = Streams::new(1, 0, Purpose::Start).get(0);
            let genes: Vec<f32> = (0..model.gene_count)
                .map(|_| stream.normal() as f32)
                .collect();
            // The first also makes the tables that all share.
            let mut evaluators = vec![model.evaluator(&genes); 3];
            // A network may have another form while only its shared genes are in use.
            let mut largest = 0;
            for (place, count) in [(1, model.gene_count), (2, model.shared_genes)] {
                let compile = || evaluators[place] = model.evaluator(&genes[..count]);
                largest = largest.max(allocation_counter::measure(compile).bytes_current);
            }

            let stated = model.evaluator_bytes as i64;
            if (largest - stated).abs() > SLACK + stated / 5 {
                wrong.push(format!("{kind}: {largest}, not {stated}"));
            }
        }
        wrong
    }

    #[test]
    fn every_network_knows_the_size_of_its_evaluators() {
        let wrong = [
            misstated(gomoku::spec()),
            misstated(othello::spec()),
            misstated(draughts::spec()),
            misstated(tictactoe::spec()),
        ];
        assert!(wrong.iter().all(Vec::is_empty), "{wrong:?}");
    }
}
