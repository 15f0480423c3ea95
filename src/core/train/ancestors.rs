//! The saved genomes from which a run starts.

use crate::{
    Error, Result,
    core::{
        config::Config,
        registry::{Position, Registry},
        state::Genome,
        store::RunFolder,
    },
};
use std::path::Path;

/// Every genome that `population.start_from` names.
pub(super) fn load(registry: &Registry, config: &Config, start: &Position) -> Result<Vec<Genome>> {
    let mut ancestors = Vec::new();
    for name in &config.population.start_from {
        let genomes = genomes_of(registry, name, start)?;
        let Some(first) = genomes.first() else {
            return Err(Error::argument(format!("`{name}` has no genes"))
                .fix("name a genome file, a run folder or champion"));
        };
        check_network(first, config, start).map_err(|error| error.in_file(name))?;
        ancestors.extend(genomes);
    }
    Ok(ancestors)
}

/// A run's best genome and then its population, or the one genome that any other name stands for.
fn genomes_of(registry: &Registry, name: &str, start: &Position) -> Result<Vec<Genome>> {
    let Ok(folder) = RunFolder::find(Path::new(name)) else {
        return Ok(Vec::from_iter(
            registry.find_player(name)?.genome(start.info())?,
        ));
    };
    let state = folder.load()?.state;
    let best = state.best();
    let mut genomes = vec![best.clone()];
    for genes in state.strategy.population {
        genomes.push(Genome {
            genes,
            ..best.clone()
        });
    }
    Ok(genomes)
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
