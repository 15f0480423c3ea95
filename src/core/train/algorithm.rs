//! What makes each population from the last: a strategy and, in a learning run, a learner.

use crate::{
    Result,
    core::{
        config::{Config, Learning, LearningKind, Parameters, key_error},
        evolve::{
            Genes, Origin, State, Strategy,
            shared_genes::{self, SharedGenes, SharingStage},
        },
        learn::Learner,
        position::Position,
        random::{Purpose, Streams},
        registry::Registry,
        search::Tuning,
        spec::NetworkInfo,
        store,
    },
};

/// This keeps a checkpoint within the size that can be read back.
const MOST_GENES_IN_ALL: usize = 1 << 24;

pub(super) struct Algorithm {
    schedule: Learning,
    network: NetworkInfo,
    strategy: Box<dyn Strategy>,
    /// The learner, and the same strategy with its mutation scaled down. The steps that suit a
    /// search among a few genes would wipe out what was learned.
    learning: Option<(Learner, Box<dyn Strategy>)>,
}

impl Algorithm {
    pub(super) fn new(registry: &Registry, config: &Config, network: NetworkInfo) -> Result<Self> {
        check_size(config, network.gene_count)?;
        let build = |config: &Config, genes| {
            let parameters = Parameters::for_strategy(config, genes, network.genes_per_neuron);
            registry.build_strategy(&parameters)
        };
        let mut learning = None;
        if config.learning.kind != LearningKind::None {
            let mut scaled = config.clone();
            scaled.mutation.sigma *= config.learning.mutation_scale;
            scaled.mutation.final_sigma *= config.learning.mutation_scale;
            scaled.mutation.weight_decay *= config.learning.mutation_scale;
            let strategy = build(&scaled, network.gene_count)?;
            learning = Some((learner_for(config, &network)?, strategy));
        }
        let strategy = if config.sharing.is_on() {
            Box::new(build_stages(config, &network, build)?)
        } else {
            build(config, network.gene_count)?
        };
        Ok(Self {
            schedule: config.learning.clone(),
            network,
            strategy,
            learning,
        })
    }

    /// The strategy that breeds at the end of a generation.
    pub(super) fn strategy(&self, generation: u32) -> &dyn Strategy {
        match &self.learning {
            Some((_, strategy)) if self.schedule.is_on_in(generation) => &**strategy,
            _ => &*self.strategy,
        }
    }

    /// The learner, if the children of this generation learn.
    pub(super) fn learner(&self, generation: u32) -> Option<&Learner> {
        let (learner, _) = self.learning.as_ref()?;
        self.schedule.is_on_in(generation).then_some(learner)
    }

    /// Until a learning run begins to learn, evolution works on the shared genes alone.
    pub(super) fn clear_unshared_genes(&self, generation: u32, genes: &mut [f32]) {
        if self.schedule.is_awaited_in(generation) {
            let unshared = genes.get_mut(self.network.shared_genes..);
            unshared.unwrap_or_default().fill(0.0);
        }
    }

    /// The population before the first generation, from saved genomes or at random.
    pub(super) fn first_population(&self, config: &Config, saved: Vec<Genes>) -> Result<State> {
        let is_random = saved.is_empty();
        let mut state = self.start(config, 0, saved)?;
        for genes in state.population.iter_mut().filter(|_| is_random) {
            self.clear_unshared_genes(1, genes);
        }
        Ok(state)
    }

    /// The strategy's state begun afresh after `generation`, from the genomes that it has now.
    pub(super) fn restart(&self, config: &Config, generation: u32, old: State) -> Result<State> {
        let genotypes = config.sharing.is_on().then(|| shared_genes::unpack(&old));
        let saved = genotypes.flatten().unwrap_or(old).population;
        let mut state = self.start(config, generation, saved)?;
        for genes in &mut state.population {
            self.clear_unshared_genes(generation.saturating_add(1), genes);
        }
        Ok(state)
    }

    fn start(&self, config: &Config, generation: u32, saved: Vec<Genes>) -> Result<State> {
        let (size, gene_count) = (config.population.size, self.network.gene_count);
        let next = generation.saturating_add(1);
        let streams = Streams::new(config.seed, generation, Purpose::Start);
        let mut origin = Origin::random(size, gene_count, config.population.initial_sigma);
        origin.saved = saved;

        // Learners descend from one random network. In unrelated ones the same weight would come to
        // mean different things, and their children would be neither.
        if let Some(gradient) = &self.network.gradient
            && origin.saved.is_empty()
            && config.learning.is_on_in(next)
        {
            // The low indices belong to the genomes.
            let mut genes = origin.random_genes(&mut streams.get(u64::MAX));
            gradient.initialise(&mut genes);
            origin.saved.push(genes);
        }

        let state = self.strategy(next).start(&origin, streams);
        state.check(size, gene_count)?;
        Ok(state)
    }
}

fn learner_for(config: &Config, network: &NetworkInfo) -> Result<Learner> {
    let Some(gradient) = network.gradient.clone() else {
        let problem = format!("the `{}` network has no gradient", config.network.kind);
        let fix = "write \"none\", or choose a network.kind that docs/training.md lists";
        return Err(key_error("learning.kind", problem, fix));
    };
    store::check_learning_size(config, network.gene_count)?;
    Ok(Learner::of(config, gradient, network.gene_count))
}

/// `build` makes a config's strategy for so many genes.
fn build_stages(
    config: &Config,
    network: &NetworkInfo,
    build: impl Fn(&Config, usize) -> Result<Box<dyn Strategy>>,
) -> Result<SharedGenes> {
    let kind = &config.network.kind;
    let key = "sharing.free_after";
    let Some(sharing) = network.layout.sharing() else {
        let problem = format!("the `{kind}` network has no stages in which to free its genes");
        let fix = "write [], so that every gene is free";
        return Err(key_error(key, problem, fix));
    };
    let later_stages = sharing.added_genes.len() - 1;
    if config.sharing.free_after.len() != later_stages {
        let problem = format!("the `{kind}` network has {later_stages} stages after its first");
        let fix = format!("write {later_stages} generations");
        return Err(key_error(key, problem, fix));
    }

    let starts = [&0].into_iter().chain(&config.sharing.free_after);
    let scales = [&1.0].into_iter().chain(&config.sharing.scales);
    let mut stages = Vec::new();
    let mut genes = 0;
    for ((&start, &scale), added) in starts.zip(scales).zip(&sharing.added_genes) {
        genes += added;
        stages.push(SharingStage {
            start,
            genes,
            scale: scale as f32,
            strategy: build(config, genes)?,
        });
    }

    // A checkpoint also holds each genotype, in doubles.
    let most = MOST_GENES_IN_ALL / (network.gene_count + 2 * genes);
    if config.population.size + config.tournament.hall_of_fame > most {
        let problem = "so many genomes with shared genes cannot be trained";
        let fix = format!("keep it to {most} with the hall of fame, and raise tournament.rounds");
        return Err(key_error("population.size", problem, fix));
    }
    Ok(SharedGenes { sharing, stages })
}

fn check_size(config: &Config, gene_count: usize) -> Result<()> {
    let size = config.population.size;
    let all_genes = gene_count.saturating_mul(size + config.tournament.hall_of_fame);
    if (1..=MOST_GENES_IN_ALL).contains(&all_genes) {
        return Ok(());
    }
    let problem = format!("{size} genomes of {gene_count} genes cannot be trained");
    let fix = format!("keep the product from 1 to {MOST_GENES_IN_ALL}");
    Err(key_error("population.size", problem, fix))
}

/// What the genes of a run with this config stand for. A tuning run has no network.
pub(super) fn genes_of_run(start: &Position, config: &Config) -> Result<NetworkInfo> {
    if config.tuning.is_of_engine() {
        Ok(NetworkInfo::of_list(config.tuning.parameters.len()))
    } else if config.tuning.is_on() {
        Ok(NetworkInfo::of_list(Tuning::GENES))
    } else {
        start.network(&config.network)
    }
}
