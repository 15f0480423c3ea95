//! Plays a config's games for genes that come from elsewhere, such as another library's optimiser.

use super::{tournament::measure_conditions, trainer::Trainer};
use crate::{
    Error, Result,
    core::{
        arena::{Contest, Tally},
        config::{Config, Format, LearningKind, MAX_POPULATION},
        eval::GENE_LIMIT,
        evolve::Genes,
        registry::Registry,
        spec::Source,
        state::Genome,
    },
};
use std::{ops::ControlFlow, sync::atomic::AtomicBool};

/// The game, network, search and tournament of a config, with no population of their own.
pub(crate) struct FitnessFunction {
    registry: Registry,
    /// Before its first generation. Each tournament is played by a copy with other genomes.
    trainer: Trainer,
}

impl FitnessFunction {
    pub(crate) fn new(registry: &Registry, config: &Config) -> Result<Self> {
        // There is no past to meet, and nothing breeds or learns.
        let mut config = config.clone();
        config.changes.clear();
        config.tournament.hall_of_fame = 0;
        config.learning.kind = LearningKind::None;
        config.strategy.kind = "random-search".to_owned();
        config.population.size = 2;
        config.population.start_from.clear();
        Ok(Self {
            registry: registry.clone(),
            trainer: Trainer::with_registry(registry, &config)?,
        })
    }

    pub(crate) fn gene_count(&self) -> usize {
        self.trainer.best_genes().len()
    }

    /// Each genome's fitness, as the first generation of a run with this seed would find it. The
    /// first genome judges self-balanced openings.
    pub(crate) fn tournament(
        &self,
        genomes: Vec<Genes>,
        seed: u64,
        interrupt: &AtomicBool,
    ) -> Result<Vec<f64>> {
        let mut state = self.trainer.state().clone();
        let fewest = match state.config.tournament.format {
            Format::None => 1,
            _ => 2,
        };
        if !(fewest..=MAX_POPULATION).contains(&genomes.len()) {
            let problem = format!("a tournament cannot have {} genomes", genomes.len());
            return Err(Error::argument(problem).fix(format!("give {fewest} to {MAX_POPULATION}")));
        }
        for (index, genes) in genomes.iter().enumerate() {
            self.check(genes)
                .map_err(|error| error.at(format!("genome {index}")))?;
        }

        state.config.seed = seed;
        state.incumbent.genes.clone_from(&genomes[0]);
        state.strategy.population = genomes;
        Trainer::from_state(&self.registry, state)?.population_fitness(interrupt)
    }

    /// The genes' share of the points against a named player, on the openings of `evoku pit`.
    /// Against a player on a clock they get the same clock.
    pub(crate) fn score(
        &self,
        genes: Genes,
        opponent: &str,
        games: u64,
        seed: u64,
        interrupt: &AtomicBool,
    ) -> Result<f64> {
        let config = &self.trainer.state().config;
        let start = self.registry.start_of_run(config)?;
        let settings = config.search.settings();
        let genome = Source::Saved(self.genome(genes)?.into());
        let opponent = self.registry.player(opponent)?;
        let its_settings = opponent.settings(settings);
        let opponent = opponent.source;
        let has_clock = its_settings.limit.is_timed() && opponent != Source::Random;
        let mut lineup = start.lineup();
        lineup.add(&genome, if has_clock { its_settings } else { settings })?;
        lineup.add(&opponent, its_settings)?;

        let mut contest = Contest::new(measure_conditions(config), games);
        contest.seed = seed;
        let mut tally = Tally::default();
        contest.play_in_order(&*lineup, &[[0, 1]], 0, interrupt, &mut |result| {
            tally.add(&result);
            ControlFlow::Continue(())
        })?;
        Ok(tally.score())
    }

    /// The genes in a form that can be saved, with no seed or generation of a run.
    pub(crate) fn genome(&self, genes: Genes) -> Result<Genome> {
        self.check(&genes)?;
        Ok(Genome {
            seed: 0,
            ..self.trainer.state().genome_with(genes)
        })
    }

    fn check(&self, genes: &[f32]) -> Result<()> {
        let count = self.gene_count();
        if genes.len() != count {
            let problem = format!(
                "there are {} genes, and the network has {count}",
                genes.len()
            );
            return Err(Error::argument(problem).fix(format!("give {count} for each genome")));
        }
        let is_out_of_range = |gene: &f32| !(-GENE_LIMIT..=GENE_LIMIT).contains(gene);
        match genes.iter().position(is_out_of_range) {
            Some(index) => Err(Error::argument(format!("gene {index} is {}", genes[index]))
                .fix(format!("give finite numbers within ±{GENE_LIMIT}"))),
            None => Ok(()),
        }
    }
}
