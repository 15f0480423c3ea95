//! Tuning runs, whose genes are numbers that have no gradient: the search settings of a player whose
//! network stays as it is, or the parameters of an outside engine.

use crate::{
    Error, Result,
    core::{
        arena::{Batch, Conditions, GameRunner, Origin, Pairing, PlayPairing},
        config::{Config, THE_START},
        device::Device,
        evolve::Genes,
        random::Streams,
        registry::{Guest, NetworkInfo, Position, Registry, Source, tuned_command},
        search::Tuning,
        state::{Genome, Method, Opponent, TrainingState},
    },
};
use std::sync::OnceLock;

/// The genome that `tuning.player` stands for, if this is a tuning run.
pub(super) fn load_player(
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
        return Err(
            Error::argument("this player has no genome to keep its settings in")
                .in_file(name)
                .fix("name a genome file, a run, champion or engine:COMMAND"),
        );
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
pub(super) fn first_genes(player: &Genome) -> Genes {
    if player.engine.is_some() {
        return player.genes.clone();
    }
    let mut genes = player.search_genes.clone();
    genes.resize(Tuning::GENES, 0.0);
    genes
}

/// What the genes of a run with this config stand for.
pub(super) fn genes_of_run(start: &Position, config: &Config) -> Result<NetworkInfo> {
    if config.tuning.is_of_engine() {
        Ok(NetworkInfo::of_list(config.tuning.parameters.len()))
    } else if config.tuning.is_on() {
        Ok(NetworkInfo::of_list(Tuning::GENES))
    } else {
        start.network(&config.network)
    }
}

/// What plays the games of a run that tunes an outside engine. Its fixed players are the opponents,
/// and then the measured one.
pub(super) fn engine_runner(
    registry: &Registry,
    state: &TrainingState,
) -> Result<Box<dyn GameRunner>> {
    if registry.device.wanted() == Device::Gpu {
        return Err(Error::argument("an outside engine cannot play on a GPU")
            .at("--device gpu")
            .fix("use --device cpu"));
    }
    let settings = state.config.search.settings();
    let resolve = |player: &Opponent| match player.name.as_str() {
        THE_START => Ok(None),
        _ => registry.resolve_opponent(player, settings).map(Some),
    };
    let guests = state.opponents.iter().chain([&state.measure_opponent]);
    Ok(Box::new(LateTuner {
        registry: registry.clone(),
        config: state.config.clone(),
        guests: guests.map(resolve).collect::<Result<_>>()?,
        started: OnceLock::new(),
    }))
}

/// Starts the engines for its first batch, if the user allows their commands.
struct LateTuner {
    registry: Registry,
    config: Config,
    guests: Vec<Guest>,
    started: OnceLock<Result<Box<dyn GameRunner>>>,
}

impl LateTuner {
    fn start(&self) -> Result<Box<dyn GameRunner>> {
        // To allow the command with its starting values is to allow it with any other numbers.
        let (command, _) = tuned_command(&self.config.tuning, &[])?;
        self.registry.commands.check(&command)?;
        for (source, _) in self.guests.iter().flatten() {
            if let Source::Engine(command) = source {
                self.registry.commands.check(command)?;
            }
        }
        let start = self.registry.start_of_run(&self.config)?;
        start.engine_tuner(&self.config.tuning, &self.guests)
    }
}

impl GameRunner for LateTuner {
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        match self.started.get_or_init(|| self.start()) {
            Ok(runner) => runner.prepare(batch),
            Err(error) => Box::new(move |_| Err(error.clone())),
        }
    }

    fn origin(&self, _: Pairing, _: &Conditions, _: Streams) -> Option<Origin> {
        None
    }
}
