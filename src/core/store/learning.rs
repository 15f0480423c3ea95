//! The section of a checkpoint that holds what learning needs in order to go on.

use super::{
    envelope::{SIZE_LIMIT, damaged},
    genome::check_genes,
    version_2::{InheritanceV2, LearningV2, ReplayGameV2},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        game::MoveIndex,
        learn::{Adam, Inheritance, LearningState, ReplayBuffer, ReplayGame, SettingGenes},
    },
};
use std::sync::Arc;

/// The most that a position of the buffer takes in a file: 9 bytes, and 20 if it is a whole game.
const BYTES_PER_POSITION: usize = 29;
/// Room for the config, the fixed opponents and a file of openings.
const RESERVE: usize = 64 << 20;

/// Refuses a learning run whose checkpoint could grow too large to be read back.
pub(crate) fn check_size(config: &Config, gene_count: usize) -> Result<()> {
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
    Err(Error::new(ErrorKind::Config, problem)
        .at("population.size")
        .fix("lower population.size or learning.buffer, or choose a smaller network"))
}

pub(super) fn to_stored(state: &LearningState) -> LearningV2 {
    let store_genome = |genome: &Inheritance| InheritanceV2 {
        steps: genome.optimiser.steps,
        means: genome.optimiser.means.clone(),
        mean_squares: genome.optimiser.mean_squares.clone(),
        rate_gene: genome.settings.rate,
        lambda_gene: genome.settings.lambda,
    };
    let store_game = |game: &Arc<ReplayGame>| ReplayGameV2 {
        moves: game.moves.iter().map(|index| index.0).collect(),
        chances: game.chances.clone(),
        result: game.result,
    };
    LearningV2 {
        genomes: state.genomes.iter().map(store_genome).collect(),
        average: state.average.clone(),
        games: state.buffer.games.iter().map(store_game).collect(),
    }
}

/// The state of a population of this size, whose genomes have so many genes.
pub(super) fn from_stored(
    stored: LearningV2,
    population_size: usize,
    gene_count: usize,
) -> Result<LearningState> {
    let read_genome = |genome: InheritanceV2| Inheritance {
        optimiser: Adam {
            steps: genome.steps,
            means: genome.means,
            mean_squares: genome.mean_squares,
        },
        settings: SettingGenes {
            rate: genome.rate_gene,
            lambda: genome.lambda_gene,
        },
    };
    let read_game = |game: ReplayGameV2| {
        let moves = game.moves.into_iter().map(MoveIndex).collect();
        Arc::new(ReplayGame::new(moves, game.chances, game.result))
    };
    let state = LearningState {
        genomes: stored.genomes.into_iter().map(read_genome).collect(),
        average: stored.average,
        buffer: ReplayBuffer {
            games: stored.games.into_iter().map(read_game).collect(),
        },
    };

    check_genes(&state.average)?;
    let mut genomes = state.genomes.iter();
    let is_sound = state.genomes.len() == population_size
        && state.average.len() == gene_count
        && genomes.all(|genome| is_sound_genome(genome, gene_count))
        && state.buffer.games.iter().all(|game| is_sound_game(game));
    if !is_sound {
        return Err(damaged("its learning state does not fit the rest"));
    }
    Ok(state)
}

fn is_sound_genome(genome: &Inheritance, gene_count: usize) -> bool {
    let Adam {
        means,
        mean_squares,
        ..
    } = &genome.optimiser;
    let is_square = |value: &f32| (0.0..=f32::MAX).contains(value);
    genome.settings.is_within_limits()
        && means.len() == gene_count
        && means.iter().all(|mean| mean.is_finite())
        && mean_squares.len() == gene_count
        && mean_squares.iter().all(is_square)
}

fn is_sound_game(game: &ReplayGame) -> bool {
    let mut chances = game.chances.iter().flatten().chain([&game.result]);
    game.chances.len() == game.moves.len() && chances.all(|chance| (0.0..=1.0).contains(chance))
}
