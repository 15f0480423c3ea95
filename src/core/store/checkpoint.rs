//! Checkpoints: a trainer's state as a file.

use super::{
    envelope::{self, FileKind, damaged},
    genome::{self, check_genes},
    learning,
    sections::Sections,
    version_1::CheckpointV1,
    version_2::{ChampionV2, CheckpointV2, OpponentV2},
};
use crate::{
    Result,
    core::{
        arena::Share,
        config::ConfigBuilder,
        evolve::State,
        learn::LearningState,
        search::Tuning,
        state::{Champion, EarlyStop, Opponent, TrainingState},
    },
};
use std::path::Path;

/// Each reason to stop, at its number in a file.
const EARLY_STOPS: [Option<EarlyStop>; 3] =
    [None, Some(EarlyStop::Plateau), Some(EarlyStop::Target)];

/// The names of its own sections.
const LEARNING: &str = "learning";
const OPENINGS: &str = "openings";
const TOTAL_GAMES: &str = "total_games";
const PARENTS: &str = "parents";
const CLOSING_SCORE: &str = "closing_score";
const SEARCH_GENES: &str = "search_genes";
const TUNED_PLAYER: &str = "tuned_player";

pub(crate) fn load(path: &Path) -> Result<TrainingState> {
    from_bytes(&envelope::read(path)?).map_err(|error| error.in_file(path))
}

pub(crate) fn to_bytes(state: &TrainingState) -> Vec<u8> {
    let early_stop = EARLY_STOPS
        .iter()
        .position(|&stop| stop == state.early_stop);
    let stored = CheckpointV2 {
        config: state.whole_config().to_string(),
        generation: state.generation,
        population: state.strategy.population.clone(),
        memory: state.strategy.memory.clone(),
        incumbent: store_champion(&state.incumbent),
        plateau_baseline: store_champion(&state.plateau_baseline),
        hall_of_fame: state.hall_of_fame.iter().map(store_champion).collect(),
        opponents: state.opponents.iter().map(store_opponent).collect(),
        measure_opponent: store_opponent(&state.measure_opponent),
        trained_against: state.trained_against.clone(),
        early_stop: early_stop.unwrap_or(0) as u8,
        sections: sections_of(state).0,
    };
    envelope::write(FileKind::Checkpoint, &stored)
}

fn sections_of(state: &TrainingState) -> Sections {
    let mut sections = Sections::default();
    if let Some(method) = state.ancestors_method {
        sections.put_method(method);
    }
    if !state.openings.is_empty() {
        sections.put(OPENINGS, &state.openings);
    }
    if !state.learning.genomes.is_empty() {
        sections.put(LEARNING, &learning::to_stored(&state.learning));
    }
    sections.put(TOTAL_GAMES, &state.total_games);
    if !state.parents.is_empty() {
        sections.put(PARENTS, &state.parents);
    }
    if let Some(Share { score, low, high }) = state.closing_score {
        sections.put(CLOSING_SCORE, &[score, low, high]);
    }
    if !state.search_genes.is_empty() {
        sections.put(SEARCH_GENES, &state.search_genes);
    }
    if let Some(player) = &state.tuned_player {
        sections.put(TUNED_PLAYER, &genome::to_stored(player));
    }
    sections
}

/// Reads a checkpoint of any format version.
pub(crate) fn from_bytes(bytes: &[u8]) -> Result<TrainingState> {
    let stored = envelope::open::<CheckpointV1, CheckpointV2>(FileKind::Checkpoint, bytes)?;
    let config = ConfigBuilder::from_text(&stored.config, None)
        .and_then(|text| text.build(&[]))
        .map_err(|error| error.at("its config"))?;

    let mut sections = Sections(stored.sections);
    let ancestors_method = sections.take_method()?;
    let openings = sections.take(OPENINGS)?.unwrap_or_default();
    let learning = match sections.take(LEARNING)? {
        Some(section) => learning::from_stored(
            section,
            stored.population.len(),
            stored.incumbent.genes.len(),
        )?,
        None => LearningState::default(),
    };
    let total_games = sections.take(TOTAL_GAMES)?.unwrap_or_default();
    let parents = sections.take(PARENTS)?.unwrap_or_default();
    let closing_score: Option<[f64; 3]> = sections.take(CLOSING_SCORE)?;
    let search_genes: Vec<f32> = sections.take(SEARCH_GENES)?.unwrap_or_default();
    genome::check_search_genes(&search_genes)?;
    let tuned_player = sections.take(TUNED_PLAYER)?;
    sections.finish()?;

    let played = config.as_of(stored.generation)?;
    let state = TrainingState {
        planned: (config != played).then_some(config),
        config: played,
        generation: stored.generation,
        total_games,
        parents,
        closing_score: closing_score.map(|[score, low, high]| Share { score, low, high }),
        strategy: State::new(stored.population, stored.memory),
        learning,
        incumbent: read_champion(stored.incumbent),
        plateau_baseline: read_champion(stored.plateau_baseline),
        hall_of_fame: stored.hall_of_fame.into_iter().map(read_champion).collect(),
        opponents: stored
            .opponents
            .into_iter()
            .map(read_opponent)
            .collect::<Result<_>>()?,
        measure_opponent: read_opponent(stored.measure_opponent)?,
        trained_against: stored.trained_against,
        ancestors_method,
        search_genes,
        tuned_player: tuned_player.map(genome::from_stored).transpose()?,
        openings,
        early_stop: EARLY_STOPS
            .get(usize::from(stored.early_stop))
            .copied()
            .flatten(),
    };
    check(&state)?;
    Ok(state)
}

/// A checksum shows that a file is intact, but not that evoku wrote it.
fn check(state: &TrainingState) -> Result<()> {
    let State { population, memory } = &state.strategy;
    let champions = || {
        [&state.incumbent, &state.plateau_baseline]
            .into_iter()
            .chain(&state.hall_of_fame)
    };
    let genomes = || {
        population
            .iter()
            .chain(champions().map(|champion| &champion.genes))
    };

    let mut scores = state
        .closing_score
        .iter()
        .flat_map(|share| [share.score, share.low, share.high]);

    let is_consistent = population.len() == state.config.population.size
        && has_tuned_player_of_config(state)
        && scores.all(|score| (0.0..=1.0).contains(&score))
        && memory.iter().all(|value| value.is_finite())
        && champions().all(|champion| champion.generation <= state.generation)
        && genomes().all(|genes| genes.len() == state.incumbent.genes.len());
    if !is_consistent {
        return Err(damaged("its parts do not agree with each other"));
    }
    genomes().try_for_each(|genes| check_genes(genes))
}

fn has_tuned_player_of_config(state: &TrainingState) -> bool {
    let tuning = &state.config.tuning;
    let gene_count = state.incumbent.genes.len();
    match state.tuned_player.as_ref().map(|player| &player.engine) {
        None => !tuning.is_on(),
        Some(Some(engine)) => engine == tuning && gene_count == tuning.parameters.len(),
        // A tuning run that began before a setting was added goes on without a gene for it.
        Some(None) => tuning.is_on() && !tuning.is_of_engine() && gene_count <= Tuning::GENES,
    }
}

fn store_champion(champion: &Champion) -> ChampionV2 {
    ChampionV2 {
        generation: champion.generation,
        genes: champion.genes.clone(),
    }
}

fn read_champion(stored: ChampionV2) -> Champion {
    Champion {
        generation: stored.generation,
        genes: stored.genes,
    }
}

fn store_opponent(opponent: &Opponent) -> OpponentV2 {
    OpponentV2 {
        name: opponent.name.clone(),
        genome: opponent.genome.as_ref().map(genome::to_stored),
    }
}

fn read_opponent(stored: OpponentV2) -> Result<Opponent> {
    let genome = stored.genome.map(genome::from_stored).transpose()?;
    Ok(Opponent {
        name: stored.name,
        genome,
    })
}
