//! Everything that a run needs in order to go on.

use super::{
    FileKind, Genome,
    envelope::{self, damaged},
    genome::check_genes,
    stored::{ChampionV1, CheckpointV1, OpponentV1},
};
use crate::{
    Result,
    core::{
        config::Config,
        evolve::{Genes, State},
    },
};
use std::path::Path;

/// A run's best genome at some time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Champion {
    /// The generation in which it became the best.
    pub generation: u32,
    pub genes: Genes,
}

/// A fixed player. A genome is copied in, so that the run does not depend on its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Opponent {
    pub name: String,
    pub genome: Option<Genome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EarlyStop {
    Plateau = 1,
    Target = 2,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Checkpoint {
    pub config: Config,
    /// The generations completed.
    pub generation: u32,
    pub state: State,
    pub incumbent: Champion,
    /// The incumbent at the last plateau test.
    pub anchor: Champion,
    pub hall_of_fame: Vec<Champion>,
    pub opponents: Vec<Opponent>,
    /// Whom the score is measured against.
    pub yardstick: Opponent,
    pub trained_against: Vec<String>,
    pub early_stop: Option<EarlyStop>,
}

impl Checkpoint {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&envelope::read(path)?).map_err(|error| error.in_file(path))
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.early_stop.is_some() || self.generation >= self.config.generations
    }

    pub(crate) fn best(&self) -> Genome {
        self.genome(&self.incumbent)
    }

    pub(crate) fn genome(&self, champion: &Champion) -> Genome {
        Genome {
            setup: self.config.setup(),
            network: self.config.network.clone(),
            seed: self.config.seed,
            generation: champion.generation,
            trained_against: self.trained_against.clone(),
            genes: champion.genes.clone(),
        }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let champion = |champion: &Champion| (champion.generation, champion.genes.clone());
        let opponent = |opponent: &Opponent| {
            (
                opponent.name.clone(),
                opponent.genome.as_ref().map(Genome::to_stored),
            )
        };
        let stored = CheckpointV1 {
            config: self.config.to_string(),
            generation: self.generation,
            population: self.state.population.clone(),
            memory: self.state.memory.clone(),
            incumbent: champion(&self.incumbent),
            anchor: champion(&self.anchor),
            hall_of_fame: self.hall_of_fame.iter().map(champion).collect(),
            opponents: self.opponents.iter().map(opponent).collect(),
            yardstick: opponent(&self.yardstick),
            trained_against: self.trained_against.clone(),
            early_stop: self.early_stop.map_or(0, |stop| stop as u8),
        };
        envelope::seal(FileKind::Checkpoint, &stored)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let stored: CheckpointV1 = envelope::open(FileKind::Checkpoint, bytes)?;
        let config = Config::parse(&stored.config).map_err(|error| error.at("its config"))?;
        let (gene_count, completed) = (stored.incumbent.1.len(), stored.generation);
        let inconsistent = || damaged("its parts do not agree with each other");
        let genes = |genes: Genes| match genes.len() == gene_count {
            true => check_genes(&genes).map(|()| genes),
            false => Err(inconsistent()),
        };
        let champion = |(generation, stored): ChampionV1| match generation <= completed {
            true => Ok(Champion {
                generation,
                genes: genes(stored)?,
            }),
            false => Err(inconsistent()),
        };
        let opponent = |(name, genome): OpponentV1| {
            Ok(Opponent {
                name,
                genome: genome.map(Genome::from_stored).transpose()?,
            })
        };
        if stored.population.len() != config.population.size
            || !stored.memory.iter().all(|value| value.is_finite())
        {
            return Err(inconsistent());
        }
        Ok(Self {
            config,
            generation: completed,
            state: State {
                population: stored
                    .population
                    .into_iter()
                    .map(genes)
                    .collect::<Result<_>>()?,
                memory: stored.memory,
            },
            incumbent: champion(stored.incumbent)?,
            anchor: champion(stored.anchor)?,
            hall_of_fame: stored
                .hall_of_fame
                .into_iter()
                .map(champion)
                .collect::<Result<_>>()?,
            opponents: stored
                .opponents
                .into_iter()
                .map(opponent)
                .collect::<Result<_>>()?,
            yardstick: opponent(stored.yardstick)?,
            trained_against: stored.trained_against,
            early_stop: [EarlyStop::Plateau, EarlyStop::Target]
                .into_iter()
                .find(|&stop| stop as u8 == stored.early_stop),
        })
    }
}
