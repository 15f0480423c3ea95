//! The genetic operators by name.

use super::{
    crossover::{self, Crossover},
    mutation::{self, Mutation},
    selection::{self, Selection},
};
use crate::{
    Result,
    core::config::{Build, Choices, Parameters, read},
};

/// The selections, crossovers and mutations among which a config chooses.
#[derive(Clone)]
pub struct Operators {
    pub(crate) selections: Choices<Build<dyn Selection>>,
    pub(crate) crossovers: Choices<Build<dyn Crossover>>,
    pub(crate) mutations: Choices<Build<dyn Mutation>>,
}

impl Operators {
    pub(crate) fn built_in() -> Self {
        Self {
            selections: selection::built_in(),
            crossovers: crossover::built_in(),
            mutations: mutation::built_in(),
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
