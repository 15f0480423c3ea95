//! Sets a trainer up: from a config, from a saved state, or for a game that is not registered.

use super::{algorithm::Algorithm, ancestors, engines, inputs, trainer::Trainer, tuning};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Contestant, LocalRunner, OpeningLines},
        config::{Config, OpeningSource},
        eval::Model,
        evolve::Genes,
        game::Game,
        learn::LearningState,
        registry::{GameNetwork, Registry},
        state::{Champion, Method, Opponent, TrainingState},
        store::checkpoint,
    },
};
use std::path::Path;

impl Trainer {
    /// A trainer for the game, network and strategy that the config names in this registry.
    pub fn with_registry(registry: &Registry, config: &Config) -> Result<Self> {
        config.check()?;
        config.check_changes()?;
        let whole_config = config;
        let config = &whole_config.as_of(0)?;
        let start = registry.start_of_run(config)?;
        let network = tuning::genes_of_run(&start, config)?;
        let ancestors = ancestors::load(registry, config, &start)
            .map_err(|error| error.under("population.start_from"))?;

        let tuned_player = tuning::load_player(registry, config, &start)
            .map_err(|error| error.under("tuning.player"))?;

        let trained_against = ancestors
            .iter()
            .chain(&tuned_player)
            .flat_map(|genome| genome.trained_against.clone())
            .collect();

        let algorithm = Algorithm::new(registry, config, network)?;
        let methods = ancestors.iter().map(|genome| genome.method);
        let ancestors_method = methods.reduce(Method::and);
        let search_genes = ancestors.first().map(|genome| genome.search_genes.clone());
        let saved = match &tuned_player {
            Some(player) => vec![tuning::first_genes(player)],
            None => ancestors.into_iter().map(|genome| genome.genes).collect(),
        };
        let first_state = first_state(config, &algorithm, saved)?;
        let mut state = TrainingState {
            trained_against,
            ancestors_method,
            search_genes: search_genes.unwrap_or_default(),
            tuned_player,
            openings: inputs::load_openings(config, &start)?,
            ..first_state
        };
        inputs::find_players(registry, &start, &mut state)?;
        state.set_whole_config(whole_config.clone())?;

        let trainer = Self::from_state(registry, state)?;
        trainer.check_planned_changes()?;
        Ok(trainer)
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
        if !config.tournament.opponents.is_empty() || !config.starts_at_random() {
            return Err(Error::new(
                ErrorKind::Config,
                "these name players of the registered games",
            )
            .at("tournament.opponents, population.start_from, tuning.player")
            .fix("leave them empty for a game of your own"));
        }
        if let OpeningSource::File(_) = config.tournament.opening_source() {
            return Err(Error::new(
                ErrorKind::Config,
                "only a registered game can read openings",
            )
            .at("tournament.openings")
            .fix("write \"random\" or \"self-balanced\""));
        }
        if !config.changes.is_empty() {
            return Err(Error::new(
                ErrorKind::Config,
                "only a registered game can change its settings",
            )
            .at("changes")
            .fix("leave them out"));
        }
        let network = GameNetwork::new(model);
        let algorithm = Algorithm::new(&Registry::new(), config, network.info(&start))?;
        let state = first_state(config, &algorithm, Vec::new())?;
        let runner = Box::new(LocalRunner {
            start,
            network: Some((network.model, config.search.settings())),
            fixed_players: vec![Contestant::random()],
        });
        Ok(Self {
            state,
            algorithm,
            runner,
            registry: None,
            wrap: None,
            work: Default::default(),
        })
    }

    pub(crate) fn from_state(registry: &Registry, state: TrainingState) -> Result<Self> {
        let config = &state.config;
        let start = registry.start_of_run(config)?;
        if !config.tuning.is_of_engine() {
            start.network_of(&state.best())?;
        }
        let network = tuning::genes_of_run(&start, config)?;
        let algorithm = Algorithm::new(registry, config, network)?;
        let strategy = algorithm.strategy(state.generation.saturating_add(1));
        if !strategy.accepts(&state.strategy) {
            return Err(Error::new(
                ErrorKind::Damaged,
                "the strategy's state does not fit the config",
            )
            .fix("restore the file from a copy"));
        }

        let runner = if config.tuning.is_of_engine() {
            tuning::engine_runner(registry, &state)?
        } else {
            engines::runner(registry, &state)?
        };
        Ok(Self {
            state,
            algorithm,
            runner,
            registry: Some(registry.clone()),
            wrap: None,
            work: Default::default(),
        })
    }
}

/// The state before the first generation, with no fixed players.
fn first_state(config: &Config, algorithm: &Algorithm, saved: Vec<Genes>) -> Result<TrainingState> {
    let first_saved = saved.first().cloned();
    let first_population = algorithm.first_population(config, saved)?;

    // A random genome only holds the place until the first generation's candidate takes it.
    let genes = first_saved.unwrap_or_else(|| first_population.population[0].clone());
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
        planned: None,
        generation: 0,
        total_games: 0,
        strategy: first_population,
        parents: Vec::new(),
        learning: LearningState::default(),
        plateau_baseline: incumbent.clone(),
        incumbent,
        hall_of_fame,
        opponents: Vec::new(),
        measure_opponent: Opponent::default(),
        trained_against: Vec::new(),
        ancestors_method: None,
        search_genes: Vec::new(),
        tuned_player: None,
        openings: OpeningLines::default(),
        early_stop: None,
        closing_score: None,
    })
}
