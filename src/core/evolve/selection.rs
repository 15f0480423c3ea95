//! Ways to choose a parent.

use crate::{
    Result,
    core::{
        config::{Build, Choices, Parameters, read},
        random::Stream,
    },
};
use std::sync::Arc;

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

/// The built-in values of `selection.kind`.
pub(super) fn built_in() -> Choices<Build<dyn Selection>> {
    let mut kinds = Choices::<Build<dyn Selection>>::default();
    kinds.add("truncation", Arc::new(Truncation::build));
    kinds.add("tournament", Arc::new(BestOfFew::build));
    kinds.add("roulette", Arc::new(|_| Ok(Box::new(Roulette))));
    kinds.add("random", Arc::new(|_| Ok(Box::new(Unselected))));
    kinds
}

/// Any of the fittest few, with equal chance.
struct Truncation {
    parents: usize,
}

impl Truncation {
    fn build(parameters: &Parameters) -> Result<Box<dyn Selection>> {
        let parents = read!(parameters, selection.parents);
        Ok(Box::new(Self { parents }))
    }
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

impl BestOfFew {
    fn build(parameters: &Parameters) -> Result<Box<dyn Selection>> {
        let size = read!(parameters, selection.tournament_size);
        Ok(Box::new(Self { size }))
    }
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
