//! The genetic operators: ways to choose a parent, to make one child from two, and to vary a child.

use super::population::to_gene;
use crate::{
    Result,
    core::{
        config::{Choices, Parameters, read},
        eval::GENE_LIMIT,
        random::Stream,
    },
};
use rand::RngExt;
use std::sync::Arc;

/// Makes an operator from the config's values.
type BuildOperator<T> = Arc<dyn Fn(&Parameters) -> Result<Box<T>> + Send + Sync>;

/// The selections, crossovers and mutations among which a config chooses.
#[derive(Clone)]
pub struct Operators {
    pub(crate) selections: Choices<BuildOperator<dyn Selection>>,
    pub(crate) crossovers: Choices<BuildOperator<dyn Crossover>>,
    pub(crate) mutations: Choices<BuildOperator<dyn Mutation>>,
}

impl Operators {
    pub(crate) fn built_in() -> Self {
        let mut selections = Choices::<BuildOperator<dyn Selection>>::default();
        selections.add("truncation", Arc::new(truncation));
        selections.add("tournament", Arc::new(tournament));
        selections.add("roulette", Arc::new(|_| Ok(Box::new(Roulette))));
        selections.add("random", Arc::new(|_| Ok(Box::new(Unselected))));

        let mut crossovers = Choices::<BuildOperator<dyn Crossover>>::default();
        crossovers.add("average", Arc::new(|_| Ok(Box::new(Average))));
        crossovers.add("uniform", Arc::new(|_| Ok(Box::new(Blocks { length: 1 }))));
        crossovers.add("per-neuron", Arc::new(per_neuron));
        crossovers.add("one-point", Arc::new(|_| Ok(Box::new(OnePoint))));
        crossovers.add("two-point", Arc::new(|_| Ok(Box::new(TwoPoint))));
        crossovers.add("none", Arc::new(|_| Ok(Box::new(NoCrossover))));

        let mut mutations = Choices::<BuildOperator<dyn Mutation>>::default();
        mutations.add("gaussian", Arc::new(gaussian));
        mutations.add("self-adaptive", Arc::new(self_adaptive));
        Self {
            selections,
            crossovers,
            mutations,
        }
    }

    /// The selection that `selection.kind` names.
    pub fn selection(&self, parameters: &Parameters) -> Result<Box<dyn Selection>> {
        let name = &read!(parameters, selection.kind);
        self.selections.choose("selection.kind", name)?(parameters)
    }

    /// The crossover that `crossover.kind` names.
    pub fn crossover(&self, parameters: &Parameters) -> Result<Box<dyn Crossover>> {
        let name = &read!(parameters, crossover.kind);
        self.crossovers.choose("crossover.kind", name)?(parameters)
    }

    /// The mutation that `mutation.kind` names.
    pub fn mutation(&self, parameters: &Parameters) -> Result<Box<dyn Mutation>> {
        let name = &read!(parameters, mutation.kind);
        self.mutations.choose("mutation.kind", name)?(parameters)
    }
}

/// Chooses a parent by its rank, or by its fitness.
///
/// ```
/// # use evoku::{Registry, evolve::*};
/// struct Fittest;
///
/// impl Selection for Fittest {
///     fn select(&self, _count: usize, _stream: &mut Stream) -> usize {
///         0
///     }
/// }
///
/// let mut registry = Registry::built_in();
/// registry.add_selection("fittest", |_parameters| Ok(Box::new(Fittest)));
/// assert!(registry.strategy(&registry.parse_config("selection.kind = 'fittest'")?).is_ok());
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Selection: Send + Sync {
    /// A rank below `count`, where 0 is the fittest.
    fn select(&self, count: usize, stream: &mut Stream) -> usize;

    /// The same, for a selection that needs more than the order. `fitness` has a value for each
    /// rank, the highest first.
    fn select_by_fitness(&self, fitness: &[f64], stream: &mut Stream) -> usize {
        self.select(fitness.len(), stream)
    }

    /// Whether fitness has a say. If not, it chooses neither the elites nor the mean either.
    fn uses_fitness(&self) -> bool {
        true
    }
}

/// Any of the fittest few, with equal chance.
struct Truncation {
    parents: usize,
}

fn truncation(parameters: &Parameters) -> Result<Box<dyn Selection>> {
    let parents = read!(parameters, selection.parents);
    Ok(Box::new(Truncation { parents }))
}

impl Selection for Truncation {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        // At most the better half, or a small population would not be selected at all.
        stream.below(self.parents.min(count / 2))
    }
}

/// Tournament selection: the fittest of a few genomes drawn at random.
struct BestOfFew {
    size: usize,
}

fn tournament(parameters: &Parameters) -> Result<Box<dyn Selection>> {
    let size = read!(parameters, selection.tournament_size);
    Ok(Box::new(BestOfFew { size }))
}

impl Selection for BestOfFew {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        let ranks = (0..self.size).map(|_| stream.below(count));
        ranks.min().unwrap_or(0)
    }
}

/// A genome's chance of being a parent is in proportion to its fitness.
pub(super) struct Roulette;

impl Selection for Roulette {
    /// With no fitness to go by, the wheel's slices are equal.
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.below(count)
    }

    fn select_by_fitness(&self, fitness: &[f64], stream: &mut Stream) -> usize {
        // A slice cannot be negative, so fitness that is counts from the least.
        let floor = fitness.iter().copied().fold(0.0, f64::min);
        let mut slices = fitness.iter().map(|value| value - floor);
        let total: f64 = slices.clone().sum();
        if !total.is_normal() {
            return self.select(fitness.len(), stream);
        }
        let mut rest = total * stream.uniform();
        let holds_the_ball = |slice: f64| {
            rest -= slice;
            rest < 0.0
        };
        slices.position(holds_the_ball).unwrap_or(0)
    }
}

/// No selection at all: a control, which shows what selection adds.
struct Unselected;

impl Selection for Unselected {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.below(count)
    }

    fn uses_fitness(&self) -> bool {
        false
    }
}

/// Makes one child from two parents.
///
/// ```
/// # use evoku::{Registry, evolve::*};
/// /// The child lies at a random point of the line between its parents.
/// struct Line;
///
/// impl Crossover for Line {
///     fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
///         let share = stream.uniform() as f32;
///         for (gene, other) in child.iter_mut().zip(other) {
///             *gene += share * (other - *gene);
///         }
///     }
/// }
///
/// let mut registry = Registry::built_in();
/// registry.add_crossover("line", |_parameters| Ok(Box::new(Line)));
/// assert!(registry.strategy(&registry.parse_config("crossover.kind = 'line'")?).is_ok());
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Crossover: Send + Sync {
    /// Mixes `other` into `child`, which starts as a copy of the first parent. Both have the same
    /// length.
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream);

    /// Whether `other` has a say. If not, a child has one parent, and inherits from it alone.
    fn uses_other_parent(&self) -> bool {
        true
    }
}

/// Intermediate recombination: each gene is the mean of the parents'.
pub(super) struct Average;

impl Crossover for Average {
    fn cross(&self, child: &mut [f32], other: &[f32], _stream: &mut Stream) {
        for (gene, other) in child.iter_mut().zip(other) {
            *gene = (*gene + other) / 2.0;
        }
    }
}

/// Each block of genes comes whole from either parent. With blocks of one, it is uniform crossover.
pub(super) struct Blocks {
    pub length: usize,
}

fn per_neuron(parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    let length = parameters.count("network.genes_per_neuron")?.max(1);
    Ok(Box::new(Blocks { length }))
}

impl Crossover for Blocks {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        for (block, other) in child.chunks_mut(self.length).zip(other.chunks(self.length)) {
            if stream.random() {
                for (gene, other) in block.iter_mut().zip(other) {
                    *gene = *other;
                }
            }
        }
    }
}

/// The genes after a random cut come from the second parent.
pub(super) struct OnePoint;

impl Crossover for OnePoint {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        // The cut lies between two genes, so each parent gives at least one.
        let cut = 1 + stream.below(child.len().saturating_sub(1));
        for (gene, other) in child.iter_mut().zip(other).skip(cut) {
            *gene = *other;
        }
    }
}

/// The genes between two random cuts come from the second parent.
pub(super) struct TwoPoint;

impl Crossover for TwoPoint {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        let length = child.len().min(other.len());
        let first_cut = stream.random_range(0..=length);
        let second_cut = stream.random_range(0..=length);
        let between = first_cut.min(second_cut)..first_cut.max(second_cut);
        child[between.clone()].copy_from_slice(&other[between]);
    }
}

/// A control, in which each child is a mutated copy of one parent.
struct NoCrossover;

impl Crossover for NoCrossover {
    fn cross(&self, _child: &mut [f32], _other: &[f32], _stream: &mut Stream) {}

    fn uses_other_parent(&self) -> bool {
        false
    }
}

/// Varies a child. Each genome carries a step size, which a mutation may use and change.
///
/// ```
/// # use evoku::{Registry, evolve::*};
/// /// Draws one gene afresh.
/// struct Redraw;
///
/// impl Mutation for Redraw {
///     fn mutate(&self, genes: &mut [f32], sigma: f64, _: u32, stream: &mut Stream) -> f64 {
///         genes[stream.below(genes.len())] = stream.normal() as f32;
///         sigma
///     }
/// }
///
/// let mut registry = Registry::built_in();
/// registry.add_mutation("redraw", |_parameters| Ok(Box::new(Redraw)));
/// assert!(registry.strategy(&registry.parse_config("mutation.kind = 'redraw'")?).is_ok());
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Mutation: Send + Sync {
    /// Mutates a child whose parents' mean step size was `sigma`, and returns the child's own.
    fn mutate(&self, genes: &mut [f32], sigma: f64, generation: u32, stream: &mut Stream) -> f64;

    /// The step size with which every genome starts.
    fn first_sigma(&self) -> f64 {
        1.0
    }
}

/// Gaussian noise whose size follows a schedule.
struct Gaussian {
    /// The chance that a gene changes.
    rate: f64,
    sigma: Decay,
}

pub(super) fn gaussian(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
    Ok(Box::new(Gaussian {
        rate: read!(parameters, mutation.rate),
        sigma: Decay::of_sigma(parameters),
    }))
}

impl Mutation for Gaussian {
    fn mutate(&self, genes: &mut [f32], _sigma: f64, generation: u32, stream: &mut Stream) -> f64 {
        let sigma = self.sigma.at(generation);
        add_noise(genes, self.rate, sigma, stream);
        sigma
    }

    fn first_sigma(&self) -> f64 {
        self.sigma.first
    }
}

/// Gaussian noise whose size is inherited and mutated too, by Schwefel's log-normal rule:
/// σ' = σ × exp(τ × N(0, 1)), with τ = 1 / √(2n) for n genes.
struct SelfAdaptive {
    /// The chance that a gene changes.
    rate: f64,
    first_sigma: f64,
    /// Noisy fitness lets step sizes drift, so they are held above this.
    least_sigma: f64,
}

fn self_adaptive(parameters: &Parameters) -> Result<Box<dyn Mutation>> {
    Ok(Box::new(SelfAdaptive {
        rate: read!(parameters, mutation.rate),
        first_sigma: read!(parameters, mutation.sigma),
        least_sigma: read!(parameters, mutation.final_sigma),
    }))
}

impl Mutation for SelfAdaptive {
    fn mutate(&self, genes: &mut [f32], sigma: f64, _generation: u32, stream: &mut Stream) -> f64 {
        let tau = 1.0 / (2.0 * genes.len() as f64).sqrt();
        let mutated_sigma = sigma * libm::exp(tau * stream.normal());
        let own_sigma = mutated_sigma.max(self.least_sigma).min(GENE_LIMIT.into());
        add_noise(genes, self.rate, own_sigma, stream);
        own_sigma
    }

    fn first_sigma(&self) -> f64 {
        self.first_sigma
    }
}

/// Adds normal noise of deviation `sigma` to each gene, with the chance `rate`.
fn add_noise(genes: &mut [f32], rate: f64, sigma: f64, stream: &mut Stream) {
    for gene in genes {
        if rate >= 1.0 || stream.uniform() < rate {
            *gene = to_gene(f64::from(*gene) + sigma * stream.normal());
        }
    }
}

/// A value that moves geometrically from `first` to `last` and then stays. It depends on the
/// generation alone, so extending a run does not change its past.
#[derive(Clone, Copy)]
pub(super) struct Decay {
    pub first: f64,
    pub last: f64,
    /// 0 keeps `first` for ever.
    pub generations: u32,
}

impl Decay {
    /// The schedule of `mutation.sigma`.
    pub(super) fn of_sigma(parameters: &Parameters) -> Self {
        let first = read!(parameters, mutation.sigma);
        let generations = read!(parameters, mutation.decay_generations);
        let last = match generations {
            0 => first,
            _ => read!(parameters, mutation.final_sigma),
        };
        Self {
            first,
            last,
            generations,
        }
    }

    pub(super) fn at(self, generation: u32) -> f64 {
        if self.generations == 0 {
            return self.first;
        }
        let progress = f64::from(generation.min(self.generations)) / f64::from(self.generations);
        // A geometric fall never reaches zero, so that one is a straight line.
        if self.last == 0.0 {
            return self.first * (1.0 - progress);
        }
        libm::pow(self.first, 1.0 - progress) * libm::pow(self.last, progress)
    }
}
