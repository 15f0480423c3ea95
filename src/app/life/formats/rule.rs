//! The rule that a file names, which must be Conway's.

use crate::{Error, Result, app::life::grid::Grid, core::error::excerpt};

/// Conway's rule by birth and survival counts, by survival and birth counts alone, and by name.
const CONWAY: [&str; 7] = [
    "b3/s23", "s23/b3", "b3s23", "s23b3", "23/3", "life", "conway",
];
/// Golly's endings for a rule whose cells also carry marks, such as where a pattern has been.
const MARKED_VARIANTS: [&str; 2] = ["history", "super"];

#[derive(Clone, Copy, Default)]
pub(super) struct Rule {
    /// Whether cells have numbered states, of which the odd ones are alive.
    pub has_marks: bool,
    pub grid: Grid,
}

impl Rule {
    /// Reads a rule such as `B3/S23`, `23/3` or `LifeHistory:T20,20`.
    pub(super) fn read(text: &str) -> Result<Self> {
        let text: String = text.split_whitespace().collect();
        let (name, grid) = match text.split_once(':') {
            Some((name, grid)) => (name, Some(grid)),
            None => (text.as_str(), None),
        };

        // The counts of a rule may come in any order.
        let lowered = name.to_ascii_lowercase().replace("32", "23");
        let unmarked = MARKED_VARIANTS
            .iter()
            .find_map(|ending| lowered.strip_suffix(ending));
        if !CONWAY.contains(&unmarked.unwrap_or(&lowered)) {
            let problem = format!("the rule `{}` is not Conway's", excerpt(name));
            return Err(
                Error::notation(problem).fix("give a pattern for B3/S23, also written 23/3")
            );
        }

        let grid = match grid {
            Some(grid) => Grid::read(grid)?,
            None => Grid::default(),
        };
        Ok(Self {
            has_marks: unmarked.is_some(),
            grid,
        })
    }
}
