//! The genetic operators by name.

use super::{
    crossover::{self, Crossover},
    mutation::{self, Mutation},
    selection::{self, Selection},
};
use crate::{
    Result,
    core::parameters::{Choices, Parameters},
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
    pub(crate) fn built_in() -> Self {
        let mut selections = Choices::<Build<dyn Selection>>::default();
        selections.add("truncation", Arc::new(selection::truncation::build));
        selections.add("tournament", Arc::new(selection::tournament::build));
        selections.add("roulette", Arc::new(selection::roulette::build));
        selections.add("random", Arc::new(selection::random::build));

        let mut crossovers = Choices::<Build<dyn Crossover>>::default();
        crossovers.add("average", Arc::new(crossover::average::build));
        crossovers.add("uniform", Arc::new(crossover::blocks::build_uniform));
        crossovers.add("per-neuron", Arc::new(crossover::blocks::build_per_neuron));
        crossovers.add("one-point", Arc::new(crossover::one_point::build));
        crossovers.add("two-point", Arc::new(crossover::two_point::build));
        crossovers.add("none", Arc::new(crossover::none::build));

        let mut mutations = Choices::<Build<dyn Mutation>>::default();
        mutations.add("gaussian", Arc::new(mutation::gaussian::build));
        mutations.add("self-adaptive", Arc::new(mutation::self_adaptive::build));

        Self {
            selections,
            crossovers,
            mutations,
        }
    }

    /// The selection that `selection.kind` names.
    pub fn selection(&self, parameters: &Parameters) -> Result<Box<dyn Selection>> {
        build(&self.selections, "selection.kind", parameters)
    }

    /// The crossover that `crossover.kind` names.
    pub fn crossover(&self, parameters: &Parameters) -> Result<Box<dyn Crossover>> {
        build(&self.crossovers, "crossover.kind", parameters)
    }

    /// The mutation that `mutation.kind` names.
    pub fn mutation(&self, parameters: &Parameters) -> Result<Box<dyn Mutation>> {
        build(&self.mutations, "mutation.kind", parameters)
    }
}

fn build<T: ?Sized>(
    choices: &Choices<Build<T>>,
    key: &str,
    parameters: &Parameters,
) -> Result<Box<T>> {
    choices.choose(key, parameters.text(key)?)?(parameters)
}
