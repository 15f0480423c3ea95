//! One generation's learning: each child inherits its parents' optimiser, and takes its steps.

use super::{
    adam::{Adam, RateFactors},
    replay::{DynGradient, ReplayBuffer},
    whitening::{Covariances, Whitening},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, Learning},
        eval::{Example, GENE_LIMIT, GradientSums},
        evolve::{
            Genes, Update,
            population::{self, split_evenly},
        },
        parallel,
        random::{Stream, Streams},
    },
};
use bincode::{Decode, Encode};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A mean loss above this is divergence. A network that knows nothing has about 1.
const LARGEST_LOSS: f64 = 100.0;
/// No gene of the settings goes further from zero than this, a factor of 55 either way.
const SETTING_LIMIT: f64 = 4.0;
/// Weight decay takes a smaller gene to zero.
const NEGLIGIBLE_GENE: f32 = 1e-9;
/// The batches from which each generation measures its whitening.
const WHITENING_BATCHES: usize = 6;

/// How far one genome's learning settings lie from the config's. Zeros are the config's own. These
/// genes have no gradient, so only selection can tune them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct SettingGenes {
    /// The logarithm of a factor on the learning rate.
    pub rate: f64,
    /// The logarithm of a factor on the odds of λ, which thus stays between 0 and 1.
    pub lambda: f64,
}

impl SettingGenes {
    /// The mean of each gene, or zeros if there are no genomes.
    pub(crate) fn mean(genomes: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = genomes.len() as f64;
        let mut mean = Self::default();
        for genes in genomes {
            mean.rate += genes.rate / count;
            mean.lambda += genes.lambda / count;
        }
        mean
    }

    fn mutate(&mut self, sigma: f64, stream: &mut Stream) {
        for gene in [&mut self.rate, &mut self.lambda] {
            *gene = (*gene + sigma * stream.normal()).clamp(-SETTING_LIMIT, SETTING_LIMIT);
        }
    }

    /// What this genome multiplies the scheduled learning rate by.
    pub(crate) fn rate_factor(self) -> f64 {
        libm::exp(self.rate)
    }

    /// This genome's λ, where the config has `usual`.
    pub(crate) fn lambda(self, usual: f64) -> f64 {
        let scaled = usual * libm::exp(self.lambda);
        scaled / (1.0 - usual + scaled)
    }
}

/// What a genome passes on besides its weights.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Inheritance {
    pub optimiser: Adam,
    pub settings: SettingGenes,
}

/// All that learning carries from one generation to the next. It is empty until learning begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LearningState {
    /// One for each genome of the population.
    pub genomes: Vec<Inheritance>,
    /// The running mean of the population's weights. It plays better than any one genome, because
    /// the noise of their steps cancels out.
    pub average: Genes,
    pub buffer: ReplayBuffer,
}

impl LearningState {
    /// Whether a state that was read from a file could be that of such a population.
    pub(crate) fn is_sound(&self, population_size: usize, gene_count: usize) -> bool {
        let is_sound = |genome: &Inheritance| {
            let SettingGenes { rate, lambda } = genome.settings;
            rate.abs() <= SETTING_LIMIT
                && lambda.abs() <= SETTING_LIMIT
                && genome.optimiser.is_sound(gene_count)
        };
        self.genomes.len() == population_size
            && self.average.len() == gene_count
            && self.genomes.iter().all(is_sound)
            && self.buffer.games.iter().all(|game| game.is_sound())
    }

    /// The mean of what the parents pass on, or a fresh start if learning has not begun.
    fn inherit(&self, parents: &[usize], gene_count: usize) -> Inheritance {
        let known = parents.iter().filter_map(|&index| self.genomes.get(index));
        let parents: Vec<&Inheritance> = known.collect();
        let optimisers: Vec<&Adam> = parents.iter().map(|parent| &parent.optimiser).collect();
        Inheritance {
            optimiser: Adam::inherit(&optimisers).unwrap_or_else(|| Adam::new(gene_count)),
            settings: SettingGenes::mean(parents.iter().map(|parent| parent.settings)),
        }
    }
}

/// The config's `[learning]` table, and the network that it trains.
pub(crate) struct Learner {
    config: Learning,
    /// The generations from one selection to the next.
    selects_every: u32,
    gradient: Arc<dyn DynGradient>,
    rate_factors: RateFactors,
}

impl Learner {
    pub(crate) fn of(config: &Config, gradient: Arc<dyn DynGradient>, gene_count: usize) -> Self {
        Self {
            config: config.learning.clone(),
            selects_every: config.selection.every,
            rate_factors: RateFactors::new(gene_count, |gene| gradient.rate_factor(gene)),
            gradient,
        }
    }

    /// Lets the children that a generation has bred learn from its `games` and from earlier ones.
    /// Their running mean becomes the update's best guess. Returns the next state.
    ///
    /// Each genome has its own random stream, so the result does not depend on the number of threads.
    pub(crate) fn learn(
        &self,
        state: &LearningState,
        update: &mut Update,
        games: ReplayBuffer,
        generation: u32,
        streams: Streams,
        interrupt: &AtomicBool,
    ) -> Result<LearningState> {
        let config = &self.config;
        let population = &mut update.state.population;
        // Together the genomes draw `reuse` examples for each new position.
        let draws = games.positions() as f64 * config.reuse;
        let steps = (draws / (config.batch * population.len()) as f64).ceil() as usize;
        let mut buffer = state.buffer.clone();
        buffer.extend(games.games.into_iter(), config.buffer);
        let examples = buffer.examples(&*self.gradient, config.skip_forced);

        // Without a rival, nothing could select a change of settings. Between two selections a
        // genome keeps its settings, so that it is judged on them.
        let age = generation - 1 - config.start;
        let is_bred = age == 0 || generation.is_multiple_of(self.selects_every);
        let is_mutated = population.len() > 1 && is_bred;
        let sigma = if is_mutated { config.sigma } else { 0.0 };

        let train_child = |(index, genes): (usize, &mut Genes)| {
            let mut stream = streams.get(index as u64);
            // A genome with no parents goes on from itself.
            let parents = update.parents.get(index).filter(|known| !known.is_empty());
            let mut child = state.inherit(parents.unwrap_or(&vec![index]), genes.len());
            child.settings.mutate(sigma, &mut stream);
            if examples.len() == 0 {
                return Ok(child);
            }

            let rate = self.rate_at(age) * child.settings.rate_factor();
            let lambda = child.settings.lambda(config.lambda) as f32;
            let optimiser = &mut child.optimiser;
            let shards = 0..config.shards.min(config.batch);
            let mut sums = Vec::from_iter(shards.map(|_| GradientSums::new(genes.len())));
            let mut draw_batch = || examples.draw(config.batch, lambda, &mut stream);
            let whitening = self.whitening(genes, &mut draw_batch, &mut sums);
            let kept = (1.0 - rate * config.weight_decay).max(0.0) as f32;
            let mut loss = 0.0;
            for _ in 0..steps {
                if interrupt.load(Ordering::Relaxed) {
                    return Err(Error::interrupted());
                }
                loss += self.accumulate(genes, &draw_batch(), &mut sums);
                whitening.apply(&mut sums[0]);
                optimiser.step(genes, &mut sums[0], config.batch, rate, &self.rate_factors);
                if kept < 1.0 {
                    decay(genes, kept);
                }
                self.gradient.constrain(genes);
            }
            let mean_loss = loss / (steps * config.batch).max(1) as f64;
            // Each test fails for NaN too.
            let is_sound = mean_loss <= LARGEST_LOSS
                && population::is_within(genes, GENE_LIMIT)
                && population::is_within(&optimiser.mean_squares, f32::MAX);
            is_sound.then_some(child).ok_or_else(divergence)
        };
        let children = parallel::map(population.iter_mut().enumerate(), train_child);
        let genomes = children.into_iter().collect::<Result<_>>()?;

        update.mean = population::mean(population.iter());
        for (gene, old) in update.mean.iter_mut().zip(&state.average) {
            *gene += config.averaging as f32 * (old - *gene);
        }
        Ok(LearningState {
            genomes,
            average: update.mean.clone(),
            buffer,
        })
    }

    /// Measures a genome's whitening on a few batches, unless the config wants none.
    fn whitening<'a>(
        &self,
        genes: &[f32],
        draw_batch: &mut impl FnMut() -> Vec<Example<'a>>,
        sums: &mut [GradientSums],
    ) -> Whitening {
        let layers = self.gradient.input_layers();
        if !self.config.whiten || layers.is_empty() {
            return Whitening::default();
        }
        let mut covariances = Covariances::new(&layers);
        for _ in 0..WHITENING_BATCHES {
            self.accumulate(genes, &draw_batch(), sums);
            covariances.add(&sums[0]);
            sums[0].all().fill(0.0);
        }
        covariances.whitening()
    }

    /// Leaves a batch's gradient in the first of `sums`, and returns its loss.
    ///
    /// The batch is cut into a *shard* for each of the sums, and any thread may take a shard. Their
    /// gradients are added in order, so the result is the same on any number of threads.
    fn accumulate(&self, genes: &[f32], batch: &[Example<'_>], sums: &mut [GradientSums]) -> f64 {
        if let [only] = sums {
            return self.gradient.accumulate(genes, batch, only).into();
        }
        let shards = split_evenly(0..batch.len(), sums.len()).zip(&mut *sums);
        let losses = parallel::map(shards, |(shard, sums)| {
            self.gradient.accumulate(genes, &batch[shard], sums)
        });
        if let [total, others @ ..] = sums {
            others.iter_mut().for_each(|other| total.take_from(other));
        }
        losses.into_iter().map(f64::from).sum()
    }

    /// The rate after so many generations of learning. It falls in a straight line and then stays.
    /// It depends on the generation alone, so extending a run does not change its past.
    fn rate_at(&self, age: u32) -> f64 {
        let config = &self.config;
        if config.decay_generations == 0 {
            return config.rate;
        }
        let progress = (f64::from(age) / f64::from(config.decay_generations)).min(1.0);
        config.rate + progress * (config.final_rate - config.rate)
    }
}

/// Weight decay, apart from the optimiser's step (Loshchilov and Hutter, 2019). Without it the noise
/// of the steps makes the weights grow, until most units are stuck at a limit and learn no more.
fn decay(genes: &mut [f32], kept: f32) {
    for gene in genes {
        // An unused gene would fade into the subnormal floats, which are slow.
        *gene = if gene.abs() < NEGLIGIBLE_GENE {
            0.0
        } else {
            *gene * kept
        };
    }
}

fn divergence() -> Error {
    let problem = "learning has diverged: the loss or the weights have grown without bound";
    Error::new(ErrorKind::Diverged, problem)
        .fix("train again with a lower learning.rate; the run keeps its last good generation")
}
