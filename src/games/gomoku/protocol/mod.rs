//! The Gomocup protocol from both ends: evoku as an engine, also under Yixin-Board, and outside
//! engines as players. See `docs/engines.md`.

mod brain;
mod client;
mod info;
mod memory;
mod reply;
mod stones;
#[cfg(test)]
mod tests;
mod thinking;
mod yixin;

pub(crate) use brain::serve;
pub(crate) use client::launch_engine;
pub(crate) use info::BrainOptions;
#[cfg(any(test, fuzzing))]
pub(crate) use reply::moves_in_replies;

use crate::games::gomoku::rules::Rule;

/// The values of `INFO rule`. Renju may come with the bit for exactly five.
const RULE_CODES: [(Rule, i64); 4] = [
    (Rule::Freestyle, 0),
    (Rule::Standard, 1),
    (Rule::Renju, 4),
    (Rule::Renju, 5),
];

/// A line's first word in capitals, and the rest.
fn split_command(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim_start())
}
