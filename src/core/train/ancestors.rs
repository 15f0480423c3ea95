//! The saved genomes from which a run starts.

use super::schooling;
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder},
        registry::{Position, Registry},
        state::Genome,
        store::RunFolder,
    },
};
use std::path::Path;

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

    if schooling::is_wanted(builder, &genome) {
        let run = run_named(registry, &name).map(|folder| folder.load());
        let state = run.transpose()?.map(|loaded| loaded.state);
        schooling::adopt(registry, builder, &genome, state.as_ref())?;
    }
    Ok(())
}

/// Every genome that `population.start_from` names.
pub(super) fn load(registry: &Registry, config: &Config, start: &Position) -> Result<Vec<Genome>> {
    let mut families = Vec::new();
    for name in &config.population.start_from {
        let genomes = genomes_of(registry, name, start)?;
        let Some(first) = genomes.first() else {
            return Err(Error::argument(format!("`{name}` has no genes"))
                .fix("name a genome file, a run folder or champion"));
        };
        check_network(first, config, start).map_err(|error| error.in_file(name))?;
        families.push(genomes);
    }

    let numbered = |genomes: Vec<Genome>| genomes.into_iter().enumerate();
    let mut ancestors: Vec<_> = families.into_iter().flat_map(numbered).collect();
    // A population takes the first ones, so each name gives its first before any gives its second.
    if config.population.interleave {
        ancestors.sort_by_key(|&(place, _)| place);
    }
    Ok(ancestors.into_iter().map(|(_, genome)| genome).collect())
}

/// A run's best genome and then its population, or the one genome that any other name stands for.
fn genomes_of(registry: &Registry, name: &str, start: &Position) -> Result<Vec<Genome>> {
    let Some(folder) = run_named(registry, name) else {
        return Ok(Vec::from_iter(
            registry.find_player(name)?.genome(start.info())?,
        ));
    };
    let state = folder.load()?.state;
    let mut genomes = vec![state.best()];
    for genes in &state.strategy.population {
        genomes.push(state.genome_with(genes.clone()));
    }
    Ok(genomes)
}

fn run_named(registry: &Registry, name: &str) -> Option<RunFolder> {
    let is_built_in = registry.built_in_player(name).is_some();
    let folder = RunFolder::find(Path::new(name)).ok();
    folder.filter(|_| !is_built_in)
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
    Err(
        Error::argument("its network differs from the config's").fix(format!(
            "set [network] to {}",
            keys.trim().replace('\n', ", ")
        )),
    )
}
