//! The genetic operators by name.

use super::{
    crossover::{Average, Blocks, Crossover, NoCrossover, OnePoint, TwoPoint},
    mutation::{Gaussian, Mutation, SelfAdaptive},
    selection::{BestOfFew, Roulette, Selection, Truncation, Unselected},
};
use crate::{
    Result,
    core::config::{Choices, Parameters, read},
};
use std::sync::Arc;

/// Makes an operator from the config's values.
type Build<T> = Arc<dyn Fn(&Parameters) -> Result<Box<T>> + Send + Sync>;

/// The selections, crossovers and mutations among which a config chooses.
#[derive(Clone)]
pub struct Operators {
    pub(crate) selections: Choices<Build<dyn Selection>>,
    pub(crate) crossovers: Choices<Build<dyn Crossover>>,
    pub(crate) mutations: Choices<Build<dyn Mutation>>,
}

impl Operators {
    pub(super) fn built_in() -> Self {
        let mut selections = Choices::<Build<dyn Selection>>::default();
        selections.add("truncation", Arc::new(Truncation::build));
        selections.add("tournament", Arc::new(BestOfFew::build));
        selections.add("roulette", Arc::new(|_| Ok(Box::new(Roulette))));
        selections.add("random", Arc::new(|_| Ok(Box::new(Unselected))));

        let mut crossovers = Choices::<Build<dyn Crossover>>::default();
        crossovers.add("average", Arc::new(|_| Ok(Box::new(Average))));
        crossovers.add("uniform", Arc::new(|_| Ok(Box::new(Blocks { length: 1 }))));
        crossovers.add("per-neuron", Arc::new(Blocks::of_neurons));
        crossovers.add("one-point", Arc::new(|_| Ok(Box::new(OnePoint))));
        crossovers.add("two-point", Arc::new(|_| Ok(Box::new(TwoPoint))));
        crossovers.add("none", Arc::new(|_| Ok(Box::new(NoCrossover))));

        let mut mutations = Choices::<Build<dyn Mutation>>::default();
        mutations.add("gaussian", Arc::new(Gaussian::build));
        mutations.add("self-adaptive", Arc::new(SelfAdaptive::build));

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
