//! Tuning runs, whose genes are numbers that have no gradient: the search settings of a player whose
//! network stays as it is, or the parameters of an outside engine.

use crate::{
    Error, Result,
    core::{
        config::Config,
        evolve::Genes,
        registry::{NetworkInfo, Position, Registry, tuned_command},
        search::Tuning,
        state::{Genome, Method},
    },
};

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
