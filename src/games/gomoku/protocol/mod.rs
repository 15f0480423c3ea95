//! The Gomocup protocol from both ends: evoku as an engine, and outside engines as players. See
//! `docs/engines.md`.

mod brain;
mod engine;
mod lines;

pub(crate) use brain::Brain;
#[cfg(any(test, fuzzing))]
pub(crate) use engine::moves_in_replies;
pub(crate) use engine::{kill_engines, launch_engine};

use crate::games::gomoku::rules::Rule;

/// The values of `INFO rule`. Renju may come with the bit for exactly five.
const RULE_CODES: [(Rule, i64); 4] = [
    (Rule::Freestyle, 0),
    (Rule::Standard, 1),
    (Rule::Renju, 4),
    (Rule::Renju, 5),
];
