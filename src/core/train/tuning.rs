//! Tuning runs, whose genes are the search settings of one player. Its network stays as it is.

use crate::{
    Error, Result,
    core::{
        config::Config,
        evolve::Genes,
        registry::{NetworkInfo, Position, Registry},
        search::Tuning,
        state::Genome,
    },
};

/// The genome that `tuning.player` names, if this is a tuning run.
pub(super) fn load_player(
    registry: &Registry,
    config: &Config,
    start: &Position,
) -> Result<Option<Genome>> {
    if !config.tuning.is_on() {
        return Ok(None);
    }
    let name = &config.tuning.player;
    let Some(genome) = registry.find_player(name)?.genome(start.info())? else {
        return Err(
            Error::argument("this player has no genome to keep its settings in")
                .in_file(name)
                .fix("name a genome file, a run or champion"),
        );
    };
    start
        .network_of(&genome)
        .map_err(|error| error.in_file(name))?;
    Ok(Some(genome))
}

/// The genes from which a player's settings evolve: those that it has, or the starting ones.
pub(super) fn first_genes(player: &Genome) -> Genes {
    let mut genes = player.search_genes.clone();
    genes.resize(Tuning::GENES, 0.0);
    genes
}

/// What the genes of a run with this config stand for.
pub(super) fn genes_of_run(start: &Position, config: &Config) -> Result<NetworkInfo> {
    if config.tuning.is_on() {
        Ok(NetworkInfo::of_list(Tuning::GENES))
    } else {
        start.network(&config.network)
    }
}
