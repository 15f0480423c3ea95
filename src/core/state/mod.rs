//! What training works on, as plain data. The trainer changes it, and `store` turns it into files.

mod genome;
mod metrics;

pub use genome::Genome;
pub(crate) use genome::Method;
pub(crate) use metrics::Descent;
pub use metrics::Metrics;

use crate::{
    Result,
    core::{
        arena::{OpeningLines, Share},
        config::{Config, MAX_GENERATIONS},
        evolve::{Genes, State},
        learn::LearningState,
    },
};
use bincode::{Decode, Encode};

/// A run's best genome at some time.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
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
    /// The config under which the last generation was played.
    pub config: Config,
    /// The config of the whole run, if it has changes that are still to come.
    pub planned: Option<Config>,
    /// The generations completed.
    pub generation: u32,
    /// The games of their tournaments; 0 in a checkpoint of format version 1.
    pub total_games: u64,
    /// The population that plays next, and the strategy's memory.
    pub strategy: State,
    /// For each of those genomes its parents, if the run logs its lineage.
    pub parents: Vec<Vec<usize>>,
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
    /// The search settings of the first of those genomes, which the run's genomes keep.
    pub search_genes: Vec<f32>,
    /// In a tuning run, the player whose search settings or parameters are the genes.
    pub tuned_player: Option<Genome>,
    /// The lines of a file of openings, copied in so that the run does not depend on the file.
    pub openings: OpeningLines,
    pub early_stop: Option<EarlyStop>,
    /// The incumbent's score, if the run ended at a generation in which no measure was due.
    pub closing_score: Option<Share>,
}

impl TrainingState {
    /// The state before the first generation, with no fixed players. Without an ancestor's genes, a
    /// random genome holds the incumbent's place until the first candidate takes it.
    pub(crate) fn new(config: &Config, strategy: State, ancestor: Option<Genes>) -> Self {
        let incumbent = Champion {
            generation: 0,
            genes: ancestor.unwrap_or_else(|| strategy.population[0].clone()),
        };
        Self {
            config: config.clone(),
            strategy,
            hall_of_fame: vec![incumbent.clone(); config.tournament.hall_of_fame.min(1)],
            plateau_baseline: incumbent.clone(),
            incumbent,
            planned: None,
            generation: 0,
            total_games: 0,
            parents: Vec::new(),
            learning: LearningState::default(),
            opponents: Vec::new(),
            measure_opponent: Opponent::default(),
            trained_against: Vec::new(),
            ancestors_method: None,
            search_genes: Vec::new(),
            tuned_player: None,
            openings: OpeningLines::default(),
            early_stop: None,
            closing_score: None,
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        let is_long_enough = match self.config.stop.games {
            0 => self.generation >= self.config.generations,
            budget => self.total_games >= budget || self.generation >= MAX_GENERATIONS,
        };
        is_long_enough || self.has_stopped()
    }

    /// Whether the run ended early. A change of settings lets it go on.
    pub(crate) fn has_stopped(&self) -> bool {
        self.early_stop.is_some() && !self.has_change_due()
    }

    /// Whether the next generation has other settings than the last.
    pub(crate) fn has_change_due(&self) -> bool {
        let mut changes = self.planned.iter().flat_map(|config| &config.changes);
        changes.any(|change| change.generation == self.generation)
    }

    /// The config with all its changes, past and to come, as the run's files hold it.
    pub(crate) fn whole_config(&self) -> &Config {
        self.planned.as_ref().unwrap_or(&self.config)
    }

    pub(crate) fn set_whole_config(&mut self, whole: Config) -> Result<()> {
        self.config = whole.as_of(self.generation)?;
        self.planned = (whole != self.config).then_some(whole);
        Ok(())
    }

    /// The config under which the next generation is played.
    pub(crate) fn next_config(&self) -> Result<Config> {
        self.whole_config().as_of(self.generation.saturating_add(1))
    }

    /// The tournament's opponents, and then the measured one.
    pub(crate) fn fixed_players(&self) -> impl Iterator<Item = &Opponent> {
        self.opponents.iter().chain([&self.measure_opponent])
    }

    /// The incumbent, in a form that can be saved.
    pub(crate) fn best(&self) -> Genome {
        self.genome_with(self.incumbent.genes.clone())
    }

    /// The incumbent with other genes of this run.
    pub(crate) fn genome_with(&self, genes: Genes) -> Genome {
        let genome = Genome {
            setup: self.config.setup(),
            network: self.method().resulting_network(&self.config.network),
            seed: self.config.seed,
            generation: self.incumbent.generation,
            trained_against: self.trained_against.clone(),
            method: self.method(),
            genes,
            search_genes: self.search_genes.clone(),
            engine: None,
        };
        match &self.tuned_player {
            Some(player) if player.engine.is_some() => Genome {
                engine: player.engine.clone(),
                ..genome
            },
            Some(player) => Genome {
                network: player.network.clone(),
                method: player.method,
                genes: player.genes.clone(),
                search_genes: genome.genes,
                ..genome
            },
            None => genome,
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
