//! How commands show the values that a run has tuned.

use crate::core::state::Genome;
use serde_json::{Value, json};

/// An object of each name and its value.
pub(super) fn values_to_json(genome: &Genome) -> Value {
    let values = genome.tuned_values().into_iter();
    values.map(|(name, value)| (name, json!(value))).collect()
}

/// A new, indented line for each, as `name = value`.
pub(super) fn values_in_lines(genome: &Genome) -> String {
    let mut lines = String::new();
    for (name, value) in genome.tuned_values() {
        lines += &format!("\n  {name} = {value}");
    }
    lines
}
