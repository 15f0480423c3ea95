//! Everything that a run needs in order to go on.

use super::{genome::Genome, method::Method};
use crate::core::{
    arena::OpeningLines,
    config::Config,
    evolve::{Genes, State},
    learn::LearningState,
};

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

/// Why a run ended before its last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EarlyStop {
    Plateau,
    Target,
}

/// A run between two generations.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TrainingState {
    pub config: Config,
    /// The generations completed.
    pub generation: u32,
    /// The population that plays next, and the strategy's memory.
    pub strategy: State,
    pub learning: LearningState,
    /// The best genome so far.
    pub incumbent: Champion,
    /// The incumbent at the last test for a plateau.
    pub plateau_baseline: Champion,
    pub hall_of_fame: Vec<Champion>,
    pub opponents: Vec<Opponent>,
    /// Whom the score is measured against.
    pub measure_opponent: Opponent,
    pub trained_against: Vec<String>,
    /// The method of the genomes from which the run began, unless they were random.
    pub ancestors_method: Option<Method>,
    /// The lines of a file of openings, copied in so that the run does not depend on the file.
    pub openings: OpeningLines,
    pub early_stop: Option<EarlyStop>,
}

impl TrainingState {
    pub(crate) fn is_finished(&self) -> bool {
        self.early_stop.is_some() || self.generation >= self.config.generations
    }

    /// The incumbent, in a form that can be saved.
    pub(crate) fn best(&self) -> Genome {
        Genome {
            setup: self.config.setup(),
            network: self.config.network.clone(),
            seed: self.config.seed,
            generation: self.incumbent.generation,
            trained_against: self.trained_against.clone(),
            method: self.method(),
            genes: self.incumbent.genes.clone(),
        }
    }

    /// How the incumbent came by its genes.
    fn method(&self) -> Method {
        let own = Method::of_run(&self.config, self.incumbent.generation);
        match self.ancestors_method {
            Some(inherited) if self.incumbent.generation == 0 => inherited,
            Some(inherited) => inherited.and(own),
            None => own,
        }
    }
}
