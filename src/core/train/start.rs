//! Sets a trainer up: from a config, from a checkpoint, or for a user's own game.

use super::{Trainer, runner::LocalRunner, strategy};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Conditions, Contestant, Openings},
        config::{Config, StrategyKind},
        eval::Model,
        evolve::{Genes, Origin},
        game::Game,
        random::{Purpose, Streams},
        registry::{BuiltIn, Engines, GameNetwork, NoEngines, Source, with_game},
        search::DynModel,
        store::{Champion, Checkpoint, Genome, Opponent, RunFolder},
    },
};
use std::path::Path;

/// These keep a checkpoint within the size that can be read back.
const MOST_GENES_IN_ALL: usize = 1 << 24;
const MOST_GENES_FOR_FULL_CMA: usize = 2500;

impl Trainer {
    /// A trainer for the built-in game and network that the config names.
    pub fn new(config: &Config) -> Result<Self> {
        Self::start(config, &NoEngines)
    }

    /// A trainer for your own game and model, by self-play, with scores measured against random
    /// play. The config's `game`, `board`, `network` and `measure.opponent` are not used.
    pub fn with_model<G: Game>(config: &Config, start: G, model: impl Model<G>) -> Result<Self> {
        if !config.tournament.opponents.is_empty() || !config.population.start_from.is_empty() {
            return Err(refusal(
                "tournament.opponents, population.start_from",
                "these name players of the built-in games",
            )
            .fix("leave them empty for a game of your own"));
        }
        let model = DynModel::new(model);
        let checkpoint = first_checkpoint(config, &model, Vec::new())?;
        Ok(Self::assemble(
            checkpoint,
            start,
            model,
            Vec::new(),
            Contestant::random(),
            false,
        ))
    }

    pub(crate) fn start(config: &Config, engines: &dyn Engines) -> Result<Self> {
        config.check_limits()?;
        with_game!(config.setup(), start => Self::from_checkpoint(first_built_in_checkpoint(config, &start)?, engines))
    }

    pub(crate) fn from_checkpoint(checkpoint: Checkpoint, engines: &dyn Engines) -> Result<Self> {
        with_game!(checkpoint.config.setup(), start => Self::built_in(checkpoint, start, engines))
    }

    fn built_in<G: BuiltIn>(
        checkpoint: Checkpoint,
        start: G,
        engines: &dyn Engines,
    ) -> Result<Self> {
        let (config, model) = (
            &checkpoint.config,
            GameNetwork::of(&checkpoint.best(), &start)?.model,
        );
        if first_checkpoint(config, &model, Vec::new())?
            .state
            .memory
            .len()
            != checkpoint.state.memory.len()
        {
            return Err(Error::new(
                ErrorKind::Damaged,
                "the strategy's state does not fit the config",
            )
            .fix("restore the file from a copy"));
        }
        let seat = |key: &str, opponent: &Opponent| {
            opponent
                .contestant(&start, config.search.settings(), engines)
                .map_err(|error| error.under(key))
        };
        let opponents = checkpoint
            .opponents
            .iter()
            .map(|opponent| seat("tournament.opponents", opponent));
        let (opponents, yardstick) = (
            opponents.collect::<Result<_>>()?,
            seat("measure.opponent", &checkpoint.yardstick)?,
        );
        Ok(Self::assemble(
            checkpoint, start, model, opponents, yardstick, true,
        ))
    }

    fn assemble<G: Game>(
        checkpoint: Checkpoint,
        start: G,
        model: DynModel<G>,
        opponents: Vec<Contestant<G>>,
        yardstick: Contestant<G>,
        is_built_in: bool,
    ) -> Self {
        let (config, rules) = (&checkpoint.config, &checkpoint.config.tournament);
        let conditions = Conditions {
            start,
            openings: Openings::Random {
                plies: rules.opening_plies,
            },
            epsilon: rules.epsilon,
        };
        let strategy = strategy::build(config, model.genes_per_neuron);
        let runner = Box::new(LocalRunner {
            conditions,
            model,
            settings: config.search.settings(),
            opponents,
            yardstick,
        });
        Self {
            checkpoint,
            strategy,
            runner,
            is_built_in,
            work: Default::default(),
        }
    }
}

fn refusal(key: &str, problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Config, problem).at(key)
}

fn first_checkpoint<G: Game>(
    config: &Config,
    model: &DynModel<G>,
    saved: Vec<Genes>,
) -> Result<Checkpoint> {
    config.check_limits()?;
    let (gene_count, population_size) = (model.gene_count, config.population.size);
    if gene_count == 0
        || gene_count.saturating_mul(population_size + config.tournament.hall_of_fame)
            > MOST_GENES_IN_ALL
    {
        return Err(refusal(
            "population.size",
            format!("{population_size} genomes of {gene_count} genes cannot be trained"),
        )
        .fix(format!("keep the product from 1 to {MOST_GENES_IN_ALL}")));
    }
    if config.strategy.kind == StrategyKind::Cma && gene_count > MOST_GENES_FOR_FULL_CMA {
        return Err(refusal(
            "strategy.kind",
            format!("cma takes up to {MOST_GENES_FOR_FULL_CMA} genes, not {gene_count}"),
        )
        .fix("write separable-cma"));
    }
    let given = saved.first().cloned();
    let origin = Origin {
        population_size,
        gene_count,
        sigma: config.population.initial_sigma,
        saved,
    };
    let state = strategy::build(config, model.genes_per_neuron)
        .start(&origin, Streams::new(config.seed, 0, Purpose::Start));
    let incumbent = Champion {
        generation: 0,
        genes: given.unwrap_or_else(|| state.population[0].clone()),
    };
    Ok(Checkpoint {
        config: config.clone(),
        generation: 0,
        state,
        anchor: incumbent.clone(),
        hall_of_fame: std::iter::repeat_n(incumbent.clone(), config.tournament.hall_of_fame.min(1))
            .collect(),
        incumbent,
        opponents: Vec::new(),
        yardstick: Opponent::default(),
        trained_against: Vec::new(),
        early_stop: None,
    })
}

fn first_built_in_checkpoint<G: BuiltIn>(config: &Config, start: &G) -> Result<Checkpoint> {
    let model = start.family(&config.network)?.model;
    let mut ancestors = Vec::new();
    for name in &config.population.start_from {
        ancestors.extend(
            saved_genomes(name, config, start)
                .map_err(|error| error.under("population.start_from"))?,
        );
    }
    let mut trained_against: Vec<String> = ancestors
        .iter()
        .flat_map(|genome| genome.trained_against.clone())
        .collect();
    trained_against.extend(config.tournament.opponents.iter().cloned());
    trained_against.sort();
    trained_against.dedup();
    let find =
        |key: &str, name: &str| Opponent::find(name, start).map_err(|error| error.under(key));
    Ok(Checkpoint {
        opponents: config
            .tournament
            .opponents
            .iter()
            .map(|name| find("tournament.opponents", name))
            .collect::<Result<_>>()?,
        yardstick: find("measure.opponent", &config.measure.opponent)?,
        trained_against,
        ..first_checkpoint(
            config,
            &model,
            ancestors.into_iter().map(|genome| genome.genes).collect(),
        )?
    })
}

/// A run's best genome and then its population, or the one genome that any other name stands for.
fn saved_genomes<G: BuiltIn>(name: &str, config: &Config, start: &G) -> Result<Vec<Genome>> {
    let genomes = match RunFolder::find(Path::new(name)) {
        Ok(folder) => {
            let checkpoint = folder.load()?.checkpoint;
            let member = |genes: &Genes| Genome {
                genes: genes.clone(),
                ..checkpoint.best()
            };
            [checkpoint.best()]
                .into_iter()
                .chain(checkpoint.state.population.iter().map(member))
                .collect()
        }
        Err(_) => Vec::from_iter(Source::find(name)?.genome(start)?),
    };
    let Some(first) = genomes.first() else {
        return Err(Error::argument(format!("`{name}` has no genes"))
            .fix("name a genome file, a run folder or champion"));
    };
    let (theirs, ours) = (
        GameNetwork::of(first, start).map_err(|error| error.in_file(name))?,
        start.family(&config.network)?,
    );
    let shape = |family: &GameNetwork<G>| (family.layout.layers(), family.model.gene_count);
    if first.network.kind != config.network.kind || shape(&theirs) != shape(&ours) {
        let network = toml::to_string(&first.network)
            .unwrap_or_default()
            .trim()
            .replace('\n', ", ");
        return Err(Error::argument("its network differs from the config's")
            .in_file(name)
            .fix(format!("set [network] to {network}")));
    }
    Ok(genomes)
}
