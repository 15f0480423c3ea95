//! Checkpoints: a trainer's state as a file.

use super::{
    envelope::{self, FORMAT_VERSION, FileKind, SIZE_LIMIT, damaged},
    genome::{self, check_genes, check_search_genes},
    payloads::{
        Checkpoint, CheckpointV2, GenomeV1, GenomeV2, LearningV2, METHOD, SEARCH_GENES, Sections,
    },
};
use crate::{
    Result,
    core::{
        arena::Share,
        config::{Config, ConfigBuilder, key_error},
        evolve::State,
        learn::{LearningState, ReplayBuffer, ReplayGame},
        search::Tuning,
        state::{Champion, EarlyStop, Opponent, TrainingState},
    },
};
use std::{path::Path, sync::Arc};

/// Each reason to stop, at its number in a file.
const EARLY_STOPS: [Option<EarlyStop>; 3] =
    [None, Some(EarlyStop::Plateau), Some(EarlyStop::Target)];

/// The names of its own sections.
const LEARNING: &str = "learning";
const OPENINGS: &str = "openings";
const TOTAL_GAMES: &str = "total_games";
const PARENTS: &str = "parents";
const CLOSING_SCORE: &str = "closing_score";
const TUNED_PLAYER: &str = "tuned_player";

/// The most that a position of the buffer takes in a file: 9 bytes, and 20 if it is a whole game.
const BYTES_PER_POSITION: usize = 29;
/// Room for the config, the fixed opponents and a file of openings.
const RESERVE: usize = 64 << 20;

pub(crate) fn load(path: &Path) -> Result<TrainingState> {
    from_bytes(&envelope::read(path)?).map_err(|error| error.in_file(path))
}

pub(crate) fn to_bytes(state: &TrainingState) -> Vec<u8> {
    let store_opponent = |opponent: &Opponent| {
        let genome = opponent.genome.as_ref().map(genome::to_stored);
        (opponent.name.clone(), genome)
    };
    let mut early_stops = EARLY_STOPS.into_iter();
    let early_stop = early_stops.position(|stop| stop == state.early_stop);
    let checkpoint = Checkpoint {
        config: state.whole_config().to_string(),
        generation: state.generation,
        population: state.strategy.population.clone(),
        memory: state.strategy.memory.clone(),
        incumbent: state.incumbent.clone(),
        plateau_baseline: state.plateau_baseline.clone(),
        hall_of_fame: state.hall_of_fame.clone(),
        opponents: state.opponents.iter().map(store_opponent).collect(),
        measure_opponent: store_opponent(&state.measure_opponent),
        trained_against: state.trained_against.clone(),
        early_stop: early_stop.unwrap_or(0) as u8,
    };

    let store_share = |Share { score, low, high }| [score, low, high];
    let tuned_player = state.tuned_player.as_ref();
    let mut sections = Sections::default();
    sections.put(METHOD, state.ancestors_method.map(|method| method.name()));
    sections.put_list(OPENINGS, &state.openings);
    sections.put(LEARNING, store_learning(&state.learning));
    sections.put(TOTAL_GAMES, Some(state.total_games));
    sections.put_list(PARENTS, &state.parents);
    sections.put(CLOSING_SCORE, state.closing_score.map(store_share));
    sections.put_list(SEARCH_GENES, &state.search_genes);
    sections.put(TUNED_PLAYER, tuned_player.map(genome::to_stored));
    let payload = envelope::pack(&CheckpointV2(checkpoint, sections));
    envelope::wrap(FileKind::Checkpoint, FORMAT_VERSION, &payload)
}

/// Reads a checkpoint of any format version.
pub(crate) fn from_bytes(bytes: &[u8]) -> Result<TrainingState> {
    let CheckpointV2(stored, mut sections) =
        envelope::open::<Checkpoint<GenomeV1>, _>(FileKind::Checkpoint, bytes)?;
    let config = read_config(&stored.config)?;
    let played = config.as_of(stored.generation)?;
    let learning = sections.take(LEARNING)?.map(read_learning);
    let has_learning = learning.is_some();
    let read_share = |[score, low, high]: [f64; 3]| Share { score, low, high };
    let read_opponent = |(name, genome): (String, Option<GenomeV2>)| -> Result<Opponent> {
        let genome = genome.map(genome::from_stored).transpose()?;
        Ok(Opponent { name, genome })
    };
    let opponents = stored.opponents.into_iter().map(read_opponent);
    let tuned_player = sections.take(TUNED_PLAYER)?.map(genome::from_stored);
    let early_stop = EARLY_STOPS.get(usize::from(stored.early_stop));

    let state = TrainingState {
        planned: (config != played).then_some(config),
        config: played,
        generation: stored.generation,
        total_games: sections.take(TOTAL_GAMES)?.unwrap_or_default(),
        strategy: State::new(stored.population, stored.memory),
        parents: sections.take(PARENTS)?.unwrap_or_default(),
        learning: learning.unwrap_or_default(),
        incumbent: stored.incumbent,
        plateau_baseline: stored.plateau_baseline,
        hall_of_fame: stored.hall_of_fame,
        opponents: opponents.collect::<Result<_>>()?,
        measure_opponent: read_opponent(stored.measure_opponent)?,
        trained_against: stored.trained_against,
        ancestors_method: sections.take_method()?,
        search_genes: sections.take(SEARCH_GENES)?.unwrap_or_default(),
        tuned_player: tuned_player.transpose()?,
        openings: sections.take(OPENINGS)?.unwrap_or_default(),
        early_stop: early_stop.copied().flatten(),
        closing_score: sections.take(CLOSING_SCORE)?.map(read_share),
    };
    sections.finish()?;
    check(&state, has_learning)?;
    Ok(state)
}

/// A resolved config that is stored inside another file.
pub(super) fn read_config(text: &str) -> Result<Config> {
    ConfigBuilder::from_text(text, None)
        .and_then(|text| text.build(&[]))
        .map_err(|error| error.at("its config"))
}

/// A checksum shows that a file is intact, but not that evoku wrote it.
fn check(state: &TrainingState, has_learning: bool) -> Result<()> {
    check_search_genes(&state.search_genes)?;
    check_genes(&state.learning.average)?;
    let State { population, memory } = &state.strategy;
    let mut champions = vec![&state.incumbent, &state.plateau_baseline];
    champions.extend(&state.hall_of_fame);
    let mut genomes = Vec::from_iter(population);
    genomes.extend(champions.iter().map(|champion| &champion.genes));
    let gene_count = state.incumbent.genes.len();
    let is_past = |champion: &&Champion| champion.generation <= state.generation;
    let is_score = |score: &f64| (0.0..=1.0).contains(score);
    let is_share = |Share { score, low, high }| [score, low, high].iter().all(is_score);
    let tuning = &state.config.tuning;
    let has_tuned_player_of_config = match state.tuned_player.as_ref().map(|one| &one.engine) {
        None => !tuning.is_on(),
        Some(Some(engine)) => engine == tuning && gene_count == tuning.parameters.len(),
        // A tuning run that began before a setting was added goes on without a gene for it.
        Some(None) => tuning.is_on() && !tuning.is_of_engine() && gene_count <= Tuning::GENES,
    };

    let is_consistent = population.len() == state.config.population.size
        && has_tuned_player_of_config
        && (!has_learning || state.learning.is_sound(population.len(), gene_count))
        && state.closing_score.is_none_or(is_share)
        && memory.iter().all(|value| value.is_finite())
        && champions.iter().all(is_past)
        && genomes.iter().all(|genes| genes.len() == gene_count);
    if !is_consistent {
        return Err(damaged("its parts do not agree with each other"));
    }
    genomes.iter().try_for_each(|genes| check_genes(genes))
}

/// There is nothing to store until learning has begun.
fn store_learning(state: &LearningState) -> Option<LearningV2> {
    let store = |game: &Arc<ReplayGame>| (game.moves.clone(), game.chances.clone(), game.result);
    let games = state.buffer.games.iter().map(store).collect();
    (!state.genomes.is_empty()).then(|| (state.genomes.clone(), state.average.clone(), games))
}

fn read_learning((genomes, average, games): LearningV2) -> LearningState {
    let read = |(moves, chances, result)| Arc::new(ReplayGame::new(moves, chances, result));
    let games = games.into_iter().map(read).collect();
    LearningState {
        genomes,
        average,
        buffer: ReplayBuffer { games },
    }
}

/// Refuses a learning run whose checkpoint could grow too large to be read back.
pub(crate) fn check_learning_size(config: &Config, gene_count: usize) -> Result<()> {
    // A genome has two numbers of its optimiser for each gene. Beside the population are the hall
    // of fame, the best genome, the plateau's baseline and the running mean.
    let vectors = 3 * config.population.size + config.tournament.hall_of_fame + 3;
    let gene_bytes = gene_count.saturating_mul(vectors * size_of::<f32>());
    let bytes = gene_bytes.saturating_add(config.learning.buffer * BYTES_PER_POSITION);
    let limit = SIZE_LIMIT - RESERVE;
    if bytes <= limit {
        return Ok(());
    }
    let problem = format!(
        "this run is too large to save: it needs {} MiB, and a checkpoint holds {} MiB",
        bytes.div_ceil(1 << 20),
        limit >> 20
    );
    let fix = "lower population.size or learning.buffer, or choose a smaller network";
    Err(key_error("population.size", problem, fix))
}
