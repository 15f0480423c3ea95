//! The levels in words, for the help and the question that ask for one.

use crate::app::play::levels;

/// The heading, and under it a line for each level that says how it is weakened.
pub(in crate::app::cli) fn describe_levels(heading: &str) -> String {
    let mut lines = vec![heading.to_owned()];
    for level in levels() {
        lines.push(format!("  {}: {}", level.number(), level.description()));
    }
    lines.join("\n")
}
