//! The saved genomes from which a run starts, and the settings that it takes over from them.
//!
//! A run goes on learning from a genome that has learned, because the mutations that suit evolution
//! alone would wipe out what such a genome knows.

use super::algorithm::{Algorithm, genes_of_run};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, Learning, LearningKind, same_name},
        evolve::Genes,
        position::{Position, tuned_command},
        registry::Registry,
        search::Tuning,
        state::{Genome, Method, TrainingState},
        store::RunFolder,
    },
};
use std::path::Path;

/// The beginnings of the keys that make up a way of learning.
const LEARNING_KEYS: [&str; 8] = [
    "learning.",
    "strategy.",
    "selection.",
    "crossover.",
    "mutation.",
    "population.size",
    "tournament.rounds",
    "challenge.every",
];
/// The strategy whose children inherit what their parents learned.
const INHERITING_STRATEGY: &str = "genetic";

/// Gives a config the game, board, network and way of learning of the first genome that it starts
/// from, wherever it states none of its own.
pub(crate) fn adopt_from_ancestor(registry: &Registry, builder: &mut ConfigBuilder) -> Result<()> {
    // A name that leads nowhere is reported when the run is set up.
    let Some(name) = builder.first_ancestor().map(str::to_owned) else {
        return Ok(());
    };
    let Ok(source) = registry.find_player(&name) else {
        return Ok(());
    };
    if let Some(genome) = source.saved() {
        builder.adopt("game", genome.setup.game.as_str().into());
    }
    let Ok(game) = registry.game(builder.game()) else {
        return Ok(());
    };
    let genome = source.genome(game)?;
    let Some(genome) = genome.filter(|genome| genome.setup.game == game.name) else {
        return Ok(());
    };

    let keys_read = registry.network_of(&genome)?.keys;
    let theirs = Config {
        board: genome.setup.board.clone(),
        network: genome.network.clone(),
        ..Config::default()
    };
    for (key, value) in theirs.settings() {
        if key.starts_with("board.") || key == "network.kind" || keys_read.was_read(&key) {
            builder.adopt(&key, value);
        }
    }

    if goes_on_learning(builder, &genome) {
        adopt_learning(registry, builder, &genome, run_named(registry, &name)?)?;
    }
    Ok(())
}

/// Whether this ancestor has learned, and the settings choose no other way to go on. A resolved
/// config has chosen everything, and must give the genes that it gave.
fn goes_on_learning(builder: &ConfigBuilder, ancestor: &Genome) -> bool {
    let text = |key| builder.value(key).and_then(|value| value.as_str());
    !ancestor.method.is_evolution()
        && !builder.is_resolved()
        && text("tuning.player").is_none_or(str::is_empty)
        && text("learning.kind").is_none_or(|kind| !same_name(kind, "none"))
        && text("strategy.kind").is_none_or(|kind| same_name(kind, INHERITING_STRATEGY))
}

/// Fills the keys that are left open with the ancestor's way of learning. `run` is the state of its
/// run, if that is what was named.
fn adopt_learning(
    registry: &Registry,
    builder: &mut ConfigBuilder,
    ancestor: &Genome,
    run: Option<TrainingState>,
) -> Result<()> {
    let run = run.filter(|run| run.config.learning.is_on_in(run.generation));
    let (age, config) = match run {
        Some(run) => (run.generation - run.config.learning.start, Some(run.config)),
        // A genome's file does not say how far its schedule got, so take the gentlest rate.
        None => (u32::MAX, usual_way(registry, ancestor)?),
    };
    let Some(mut config) = config else {
        return Ok(());
    };
    skip_ahead(&mut config.learning, age);
    // To wait for learning would clear the genes that only learning sets.
    config.learning.start = 0;

    // With no generations left to fall in, a last rate of the user's own would never be reached.
    if config.learning.decay_generations == 0 && builder.value("learning.final_rate").is_some() {
        config.learning.decay_generations = Learning::default().decay_generations;
    }

    for (key, value) in config.settings() {
        if LEARNING_KEYS.iter().any(|start| key.starts_with(start)) {
            builder.adopt(&key, value);
        }
    }
    Ok(())
}

/// The first of the game's embedded configs in which this genome's kind of network learns, or else
/// the game's defaults with learning turned on. A network with no gradient has none.
fn usual_way(registry: &Registry, genome: &Genome) -> Result<Option<Config>> {
    if registry.network_of(genome)?.gradient.is_none() {
        return Ok(None);
    }
    let game = registry.game(Some(&genome.setup.game))?;
    for text in game.configs.values() {
        let mut builder = ConfigBuilder::from_text(text, None)?;
        builder.adopt("game", game.name.as_str().into());
        let config = registry.resolve(&builder)?;
        if config.learning.kind != LearningKind::None && config.network.kind == genome.network.kind
        {
            return Ok(Some(config));
        }
    }
    let mut config = registry.usual_config(Some(&game.name))?;
    config.learning.kind = LearningKind::Td;
    INHERITING_STRATEGY.clone_into(&mut config.strategy.kind);
    Ok(Some(config))
}

/// Leaves of the rate's schedule what remains after so many generations of learning.
fn skip_ahead(learning: &mut Learning, age: u32) {
    let length = learning.decay_generations;
    if age < length {
        let progress = f64::from(age) / f64::from(length);
        learning.rate += progress * (learning.final_rate - learning.rate);
    } else if length > 0 {
        learning.rate = learning.final_rate;
    }
    learning.decay_generations = length.saturating_sub(age);
}

/// The state before the first generation, as yet without fixed players or openings.
pub(super) fn first_state(
    registry: &Registry,
    config: &Config,
    start: &Position,
) -> Result<TrainingState> {
    let network = genes_of_run(start, config)?;
    let ancestors = load(registry, config, start);
    let ancestors = ancestors.map_err(|error| error.under("population.start_from"))?;
    let tuned_player = load_tuned_player(registry, config, start);
    let tuned_player = tuned_player.map_err(|error| error.under("tuning.player"))?;

    let saved = match &tuned_player {
        Some(player) => vec![tuned_genes(player)],
        None => Vec::from_iter(ancestors.iter().map(|genome| genome.genes.clone())),
    };
    let first = saved.first().cloned();
    let population = Algorithm::new(registry, config, network)?.first_population(config, saved)?;
    let mut state = TrainingState::new(config, population, first);
    for genome in ancestors.iter().chain(&tuned_player) {
        state.trained_against.extend(genome.trained_against.clone());
    }
    let methods = ancestors.iter().map(|genome| genome.method);
    state.ancestors_method = methods.reduce(Method::and);
    if let Some(first) = ancestors.into_iter().next() {
        state.search_genes = first.search_genes;
    }
    state.tuned_player = tuned_player;
    Ok(state)
}

/// Every genome that `population.start_from` names.
fn load(registry: &Registry, config: &Config, start: &Position) -> Result<Vec<Genome>> {
    let mut ancestors = Vec::new();
    for name in &config.population.start_from {
        let genomes = genomes_of(registry, name, start)?;
        let Some(first) = genomes.first() else {
            return Err(Error::argument(format!("`{name}` has no genes"))
                .fix("name a genome file, a run folder or champion"));
        };
        check_network(first, config, start).map_err(|error| error.in_file(name))?;
        ancestors.extend(genomes.into_iter().enumerate());
    }
    // A population takes the first ones, so each name gives its first before any gives its second.
    if config.population.interleave {
        ancestors.sort_by_key(|&(place, _)| place);
    }
    Ok(ancestors.into_iter().map(|(_, genome)| genome).collect())
}

/// A run's best genome and then its population, or the one genome that any other name stands for.
fn genomes_of(registry: &Registry, name: &str, start: &Position) -> Result<Vec<Genome>> {
    let Some(run) = run_named(registry, name)? else {
        let genome = registry.find_player(name)?.genome(start.info())?;
        return Ok(Vec::from_iter(genome));
    };
    let all_genes = [&run.incumbent.genes]
        .into_iter()
        .chain(&run.strategy.population);
    Ok(all_genes
        .map(|genes| run.genome_with(genes.clone()))
        .collect())
}

/// The state of the run that has this name, if it is a run's.
fn run_named(registry: &Registry, name: &str) -> Result<Option<TrainingState>> {
    match RunFolder::find(Path::new(name)) {
        Ok(folder) if registry.built_in_player(name).is_none() => Ok(Some(folder.load()?.state)),
        _ => Ok(None),
    }
}

fn check_network(genome: &Genome, config: &Config, start: &Position) -> Result<()> {
    let theirs = start.network_of(genome)?;
    let ours = start.network(&config.network)?;
    let is_same = genome.network.kind == config.network.kind
        && theirs.gene_count == ours.gene_count
        && theirs.layout.layers() == ours.layout.layers();
    if is_same {
        return Ok(());
    }
    let keys = toml::to_string(&genome.network).unwrap_or_default();
    let fix = format!("set [network] to {}", keys.trim().replace('\n', ", "));
    Err(Error::argument("its network differs from the config's").fix(fix))
}

/// The genome that `tuning.player` stands for, if this is a tuning run. Its search settings, or an
/// outside engine's parameters, are then the genes.
fn load_tuned_player(
    registry: &Registry,
    config: &Config,
    start: &Position,
) -> Result<Option<Genome>> {
    if !config.tuning.is_on() {
        return Ok(None);
    }
    if config.tuning.is_of_engine() {
        return starting_engine(config).map(Some);
    }
    let name = &config.tuning.player;
    let Some(genome) = registry.find_player(name)?.genome(start.info())? else {
        let problem = "this player has no genome to keep its settings in";
        let fix = "name a genome file, a run, champion or engine:COMMAND";
        return Err(Error::argument(problem).in_file(name).fix(fix));
    };
    start
        .network_of(&genome)
        .map_err(|error| error.in_file(name))?;
    Ok(Some(genome))
}

/// The genome of an outside engine with its starting values.
fn starting_engine(config: &Config) -> Result<Genome> {
    tuned_command(&config.tuning, &[])?;
    Ok(Genome {
        setup: config.setup(),
        network: config.network.clone(),
        seed: config.seed,
        generation: 0,
        trained_against: Vec::new(),
        method: Method::Evolution,
        genes: vec![0.0; config.tuning.parameters.len()],
        search_genes: Vec::new(),
        engine: Some(config.tuning.clone()),
    })
}

/// The genes from which a player's settings evolve: those that it has, or the starting ones.
fn tuned_genes(player: &Genome) -> Genes {
    if player.engine.is_some() {
        return player.genes.clone();
    }
    let mut genes = player.search_genes.clone();
    genes.resize(Tuning::GENES, 0.0);
    genes
}
