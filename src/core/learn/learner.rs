//! One generation's learning: each child inherits its parents' optimiser, and takes its steps.

use super::{
    adam::Adam,
    network::DynGradient,
    rate_factors::RateFactors,
    replay::{Examples, ReplayBuffer},
    settings::SettingGenes,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::{GENE_LIMIT, GradientSums},
        evolve::{Genes, population},
        parameters::Parameters,
        random::{Stream, Streams},
    },
};
use rayon::prelude::*;
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A mean loss above this is divergence. A network that knows nothing has about 1.
const LARGEST_LOSS: f64 = 100.0;

/// What a genome passes on besides its weights.
#[derive(Clone, Debug, PartialEq)]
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

/// What one generation has to learn from.
pub(crate) struct Lesson<'a> {
    /// The tournament's games, or as many of the last as a buffer holds.
    pub games: ReplayBuffer,
    /// For each genome, its parents among the last generation. With none, it is its own.
    pub parents: &'a [Vec<usize>],
    /// The generations that have learned before this one.
    pub age: u32,
    pub streams: Streams,
    pub interrupt: &'a AtomicBool,
}

/// The config's `[learning]` table, and the network that it trains.
pub(crate) struct Learner {
    gradient: Arc<dyn DynGradient>,
    rate_factors: RateFactors,
    capacity: usize,
    reuse: f64,
    batch_size: usize,
    first_rate: f64,
    final_rate: f64,
    decay_generations: usize,
    lambda: f64,
    averaging: f32,
    sigma: f64,
    /// The generations of evolution alone that came first.
    start: usize,
    /// The generations from one selection to the next.
    selects_every: usize,
}

/// What every child of a generation does.
struct Course<'a> {
    examples: Examples<'a>,
    steps: usize,
    rate: f64,
    interrupt: &'a AtomicBool,
}

impl Learner {
    pub(crate) fn new(
        parameters: &Parameters,
        gradient: Arc<dyn DynGradient>,
        gene_count: usize,
    ) -> Result<Self> {
        let first_rate = parameters.number("learning.rate")?;
        let decay_generations = parameters.count("learning.decay_generations")?;
        let final_rate = match decay_generations {
            0 => first_rate,
            _ => parameters.number("learning.final_rate")?,
        };
        Ok(Self {
            rate_factors: RateFactors::new(gene_count, |gene| gradient.rate_factor(gene)),
            gradient,
            capacity: parameters.count("learning.buffer")?,
            reuse: parameters.number("learning.reuse")?,
            batch_size: parameters.count("learning.batch")?,
            first_rate,
            final_rate,
            decay_generations,
            lambda: parameters.number("learning.lambda")?,
            averaging: parameters.number("learning.averaging")? as f32,
            sigma: parameters.number("learning.sigma")?,
            start: parameters.count("learning.start")?,
            selects_every: match parameters.count("population.size")? {
                1 => 1,
                _ => parameters.count("selection.every")?,
            },
        })
    }

    /// Lets every genome of a new population learn, and returns the next state.
    ///
    /// Each genome is one thread's work and has its own random stream, so the result does not
    /// depend on the number of threads.
    pub(crate) fn teach(
        &self,
        state: &LearningState,
        population: &mut [Genes],
        lesson: Lesson<'_>,
    ) -> Result<LearningState> {
        let steps = self.steps_for(lesson.games.positions(), population.len());
        let mut buffer = state.buffer.clone();
        buffer.extend(lesson.games.games.into_iter(), self.capacity);
        let course = Course {
            examples: buffer.examples(&*self.gradient),
            steps,
            rate: self.rate_at(lesson.age),
            interrupt: lesson.interrupt,
        };

        // Without a rival, nothing could select a change of settings. Between two selections a
        // genome keeps its settings, so that it is judged on them.
        let generation = self.start + lesson.age as usize + 1;
        let is_bred = lesson.age == 0 || generation.is_multiple_of(self.selects_every);
        let sigma = if population.len() > 1 && is_bred {
            self.sigma
        } else {
            0.0
        };
        let raise = |(index, genes): (usize, &mut Genes)| {
            let mut stream = lesson.streams.get(index as u64);
            let parents = lesson.parents.get(index).filter(|known| !known.is_empty());
            let mut child = inherit(state, parents.unwrap_or(&vec![index]), genes.len());
            child.settings = child.settings.mutated(sigma, &mut stream);
            self.take_steps(genes, &mut child, &course, &mut stream)?;
            Ok(child)
        };
        let children = population.par_iter_mut().with_max_len(1).enumerate();
        let genomes = children.map(raise).collect::<Result<_>>()?;

        Ok(LearningState {
            genomes,
            average: self.running_mean(&state.average, population),
            buffer,
        })
    }

    /// Enough steps for each genome that together they draw `reuse` examples for each new position.
    fn steps_for(&self, new_positions: usize, population_size: usize) -> usize {
        let examples_per_step = self.batch_size * population_size;
        (new_positions as f64 * self.reuse / examples_per_step as f64).ceil() as usize
    }

    /// The rate falls in a straight line and then stays. It depends on the generation alone, so
    /// extending a run does not change its past.
    fn rate_at(&self, age: u32) -> f64 {
        if self.decay_generations == 0 {
            return self.first_rate;
        }
        let progress = (f64::from(age) / self.decay_generations as f64).min(1.0);
        self.first_rate + progress * (self.final_rate - self.first_rate)
    }

    fn take_steps(
        &self,
        genes: &mut [f32],
        child: &mut Inheritance,
        course: &Course<'_>,
        stream: &mut Stream,
    ) -> Result<()> {
        if course.examples.len() == 0 {
            return Ok(());
        }
        let rate = course.rate * child.settings.rate_factor();
        let factors = &self.rate_factors;
        let lambda = child.settings.lambda(self.lambda) as f32;
        let mut sums = GradientSums::new(genes.len());
        let mut batch = Vec::with_capacity(self.batch_size);
        let mut loss = 0.0;

        for _ in 0..course.steps {
            if course.interrupt.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            batch.clear();
            batch.extend((0..self.batch_size).map(|_| course.examples.draw(lambda, stream)));
            loss += f64::from(self.gradient.accumulate(genes, &batch, &mut sums));
            child
                .optimiser
                .step(genes, &mut sums, batch.len(), rate, factors);
            self.gradient.constrain(genes);
        }
        let mean_loss = loss / (course.steps * self.batch_size).max(1) as f64;
        check_for_divergence(mean_loss, genes, &child.optimiser)
    }

    fn running_mean(&self, old: &[f32], population: &[Genes]) -> Genes {
        let mut mean = population::mean(population.iter());
        for (gene, old) in mean.iter_mut().zip(old) {
            *gene += self.averaging * (old - *gene);
        }
        mean
    }
}

/// The mean of what the parents pass on, or a fresh start if learning has not begun.
fn inherit(state: &LearningState, parents: &[usize], gene_count: usize) -> Inheritance {
    let known = parents.iter().filter_map(|&index| state.genomes.get(index));
    let parents: Vec<&Inheritance> = known.collect();
    let optimisers: Vec<&Adam> = parents.iter().map(|parent| &parent.optimiser).collect();
    Inheritance {
        optimiser: Adam::inherit(&optimisers).unwrap_or_else(|| Adam::new(gene_count)),
        settings: SettingGenes::mean(parents.iter().map(|parent| parent.settings)),
    }
}

fn check_for_divergence(mean_loss: f64, genes: &[f32], optimiser: &Adam) -> Result<()> {
    // Each test fails for NaN too.
    let is_sound = mean_loss <= LARGEST_LOSS
        && is_within(genes, GENE_LIMIT)
        && is_within(&optimiser.mean_squares, f32::MAX);
    if is_sound {
        return Ok(());
    }
    let problem = "learning has diverged: the loss or the weights have grown without bound";
    Err(Error::new(ErrorKind::Diverged, problem)
        .fix("train again with a lower learning.rate; the run keeps its last good generation"))
}

fn is_within(values: &[f32], limit: f32) -> bool {
    // No early exit, so that the loop vectorises.
    values
        .iter()
        .fold(true, |all, value| all & (value.abs() <= limit))
}
