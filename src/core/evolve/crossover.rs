//! Ways to make one child from two parents.

use crate::{
    Result,
    core::{
        config::{Build, Choices, Parameters},
        random::Stream,
    },
};
use rand::RngExt;
use std::sync::Arc;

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

/// The built-in values of `crossover.kind`.
pub(super) fn built_in() -> Choices<Build<dyn Crossover>> {
    let mut kinds = Choices::<Build<dyn Crossover>>::default();
    kinds.add("average", Arc::new(|_| Ok(Box::new(Average))));
    kinds.add("uniform", Arc::new(|_| Ok(Box::new(Blocks { length: 1 }))));
    kinds.add("per-neuron", Arc::new(Blocks::of_neurons));
    kinds.add("one-point", Arc::new(|_| Ok(Box::new(OnePoint))));
    kinds.add("two-point", Arc::new(|_| Ok(Box::new(TwoPoint))));
    kinds.add("none", Arc::new(|_| Ok(Box::new(NoCrossover))));
    kinds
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

impl Blocks {
    fn of_neurons(parameters: &Parameters) -> Result<Box<dyn Crossover>> {
        let length = parameters.count("network.genes_per_neuron")?.max(1);
        Ok(Box::new(Self { length }))
    }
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
