//! The strategies by name.

use super::{
    antithetic, cma, genetic, operators::Operators, random_search, spsa, strategy::Strategy,
};
use crate::{
    Result,
    core::config::{Choices, Config, Parameters, read},
};
use std::sync::Arc;

/// Makes a strategy from the config's values, with whatever operators it needs.
type Build = Arc<dyn Fn(&Parameters, &Operators) -> Result<Box<dyn Strategy>> + Send + Sync>;

/// The strategies among which a config chooses, and their operators.
#[derive(Clone)]
pub(crate) struct Strategies {
    pub kinds: Choices<Build>,
    pub operators: Operators,
}

impl Strategies {
    pub(crate) fn built_in() -> Self {
        let mut kinds = Choices::<Build>::default();
        kinds.add("genetic", Arc::new(genetic::build));
        kinds.add("antithetic", Arc::new(antithetic::build));
        kinds.add("spsa", Arc::new(spsa::build));
        kinds.add("cma", Arc::new(cma::build_full));
        kinds.add("separable-cma", Arc::new(cma::build_separable));
        kinds.add("random-search", Arc::new(random_search::build));
        Self {
            kinds,
            operators: Operators::built_in(),
        }
    }

    /// The strategy that `strategy.kind` names.
    pub(crate) fn build(&self, parameters: &Parameters) -> Result<Box<dyn Strategy>> {
        let name = &read!(parameters, strategy.kind);
        self.kinds.choose("strategy.kind", name)?(parameters, &self.operators)
    }

    /// Checks every name, whether or not the strategy uses that operator.
    pub(crate) fn check_names(&self, config: &Config) -> Result<()> {
        let operators = &self.operators;
        self.kinds.choose("strategy.kind", &config.strategy.kind)?;
        operators
            .selections
            .choose("selection.kind", &config.selection.kind)?;
        operators
            .crossovers
            .choose("crossover.kind", &config.crossover.kind)?;
        operators
            .mutations
            .choose("mutation.kind", &config.mutation.kind)?;
        Ok(())
    }
}
