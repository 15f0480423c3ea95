//! Sets a trainer up: from a config, from a saved state, or for a game that is not registered.

use super::{ancestors, trainer::Trainer};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Contestant, LocalRunner},
        config::Config,
        eval::Model,
        evolve::{Genes, Origin, Strategy},
        game::Game,
        random::{Purpose, Streams},
        registry::Registry,
        search::DynModel,
        state::{Champion, Opponent, TrainingState},
        store::checkpoint,
    },
};
use std::path::Path;

/// This keeps a checkpoint within the size that can be read back.
const MOST_GENES_IN_ALL: usize = 1 << 24;

impl Trainer {
    /// A trainer for the game, network and strategy that the config names in this registry.
    pub fn with_registry(registry: &Registry, config: &Config) -> Result<Self> {
        config.check()?;
        let start = registry.start(&config.setup())?;
        let network = start.network(&config.network)?;
        let ancestors = ancestors::load(registry, config, &start)
            .map_err(|error| error.under("population.start_from"))?;

        let mut trained_against = config.tournament.opponents.clone();
        trained_against.extend(
            ancestors
                .iter()
                .flat_map(|genome| genome.trained_against.clone()),
        );
        trained_against.sort();
        trained_against.dedup();

        let find = |key: &str, name: &str| {
            registry
                .find_opponent(name, start.info())
                .map_err(|error| error.under(key))
        };
        let opponents = config
            .tournament
            .opponents
            .iter()
            .map(|name| find("tournament.opponents", name));
        let opponents = opponents.collect::<Result<_>>()?;
        let measure_opponent = find("measure.opponent", &config.measure.opponent)?;

        check_size(config, network.gene_count)?;
        let strategy =
            registry.strategy_for_genes(config, network.gene_count, network.genes_per_neuron)?;
        let saved = ancestors.into_iter().map(|genome| genome.genes).collect();
        let first_state = first_state(config, &*strategy, network.gene_count, saved)?;
        let state = TrainingState {
            opponents,
            measure_opponent,
            trained_against,
            ..first_state
        };
        Self::from_state(registry, state)
    }

    /// Goes on from a checkpoint, exactly as the trainer that saved it would have.
    pub fn load(registry: &Registry, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_state(registry, checkpoint::load(path)?).map_err(|error| error.in_file(path))
    }

    /// A trainer for a game and model that are not registered, by self-play, with scores measured
    /// against random play. The config's `game`, `board`, `network` and `measure.opponent` are not
    /// used. To save such a run, register the game with a [`GameSpec`](crate::GameSpec) instead.
    pub fn with_model<G: Game>(config: &Config, start: G, model: impl Model<G>) -> Result<Self> {
        config.check()?;
        if !config.tournament.opponents.is_empty() || !config.population.start_from.is_empty() {
            return Err(Error::new(
                ErrorKind::Config,
                "these name players of the registered games",
            )
            .at("tournament.opponents, population.start_from")
            .fix("leave them empty for a game of your own"));
        }
        let model = DynModel::new(model);
        check_size(config, model.gene_count)?;
        let strategy =
            Registry::new().strategy_for_genes(config, model.gene_count, model.genes_per_neuron)?;
        let state = first_state(config, &*strategy, model.gene_count, Vec::new())?;
        let runner = Box::new(LocalRunner {
            start,
            network: Some((model, config.search.settings())),
            fixed_players: vec![Contestant::random()],
        });
        Ok(Self {
            state,
            strategy,
            runner,
            is_registered: false,
            work: Default::default(),
        })
    }

    pub(crate) fn from_state(registry: &Registry, state: TrainingState) -> Result<Self> {
        let config = &state.config;
        let start = registry.start(&config.setup())?;
        let network = start.network_of(&state.best())?;
        let strategy =
            registry.strategy_for_genes(config, network.gene_count, network.genes_per_neuron)?;
        if !strategy.accepts(&state.strategy) {
            return Err(Error::new(
                ErrorKind::Damaged,
                "the strategy's state does not fit the config",
            )
            .fix("restore the file from a copy"));
        }

        let settings = config.search.settings();
        let mut lineup = start.lineup();
        lineup.set_network(&config.network, settings)?;
        let opponents = state
            .opponents
            .iter()
            .map(|opponent| ("tournament.opponents", opponent));
        for (key, opponent) in opponents.chain([("measure.opponent", &state.measure_opponent)]) {
            registry
                .resolve_opponent(opponent, settings)
                .and_then(|(source, settings)| lineup.add(&source, settings))
                .map_err(|error| error.under(key))?;
        }
        Ok(Self {
            state,
            strategy,
            runner: lineup,
            is_registered: true,
            work: Default::default(),
        })
    }
}

fn check_size(config: &Config, gene_count: usize) -> Result<()> {
    let size = config.population.size;
    let all_genes = gene_count.saturating_mul(size + config.tournament.hall_of_fame);
    if (1..=MOST_GENES_IN_ALL).contains(&all_genes) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Config,
        format!("{size} genomes of {gene_count} genes cannot be trained"),
    )
    .at("population.size")
    .fix(format!("keep the product from 1 to {MOST_GENES_IN_ALL}")))
}

/// The state before the first generation, with no fixed players.
fn first_state(
    config: &Config,
    strategy: &dyn Strategy,
    gene_count: usize,
    saved: Vec<Genes>,
) -> Result<TrainingState> {
    let origin = Origin {
        saved,
        ..Origin::random(
            config.population.size,
            gene_count,
            config.population.initial_sigma,
        )
    };
    let first_population = strategy.start(&origin, Streams::new(config.seed, 0, Purpose::Start));
    first_population.check(origin.population_size, gene_count)?;

    // A random genome only holds the place until the first generation's candidate takes it.
    let genes = origin
        .saved
        .first()
        .unwrap_or(&first_population.population[0])
        .clone();
    let incumbent = Champion {
        generation: 0,
        genes,
    };
    let mut hall_of_fame = Vec::new();
    if config.tournament.hall_of_fame > 0 {
        hall_of_fame.push(incumbent.clone());
    }
    Ok(TrainingState {
        config: config.clone(),
        generation: 0,
        strategy: first_population,
        plateau_baseline: incumbent.clone(),
        incumbent,
        hall_of_fame,
        opponents: Vec::new(),
        measure_opponent: Opponent::default(),
        trained_against: Vec::new(),
        early_stop: None,
    })
}
