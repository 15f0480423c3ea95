//! Openings for a built-in game: from a file, or balanced ones.

use super::{BuiltIn, Source};
use crate::{
    Error, ErrorKind, Result,
    core::{arena::Judge, record::move_list, search::Limit, text::read_text},
};
use std::path::Path;

const LARGEST_FILE: u64 = 64 << 20;

/// Every opening of a file. There is at least one, and each leaves a game to play.
pub(crate) fn read_openings<G: BuiltIn>(path: &Path, start: &G) -> Result<Vec<Vec<G::Move>>> {
    let text = read_text(path, LARGEST_FILE).map_err(|error| match error.kind() {
        ErrorKind::Unreadable => {
            error.fix("give --openings random, balanced, none or a file of openings")
        }
        _ => error,
    })?;
    let read = |(number, line)| {
        let mut position = start.clone();
        let opening =
            move_list::play(&mut position, line).and_then(|moves| match position.outcome() {
                Some(_) => Err(Error::notation("this opening is a finished game")
                    .fix("shorten or remove the line")),
                None => Ok(moves),
            });
        opening.map_err(|error| error.at(format!("line {number}")).in_file(path))
    };
    let openings = move_list::lines(&text)
        .map(read)
        .collect::<Result<Vec<_>>>()?;
    if openings.is_empty() {
        return Err(Error::notation("there is no opening")
            .in_file(path)
            .fix("write one opening on each line"));
    }
    Ok(openings)
}

/// From one to `count` openings that `classic` finds level, whoever is to play them.
pub(crate) fn balanced_openings<G: BuiltIn>(
    start: &G,
    count: usize,
    seed: u64,
    watch: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<Vec<Vec<G::Move>>> {
    let evaluator = Source::HandWritten("classic".to_owned()).evaluator(start)?;
    let judge = Judge {
        evaluator,
        settings: G::PLAY_DEFAULTS.settings(Some(Limit::Depth(2))),
    };
    let usual = G::PLAY_DEFAULTS.opening_plies;
    let openings = judge.openings(
        start,
        usual.saturating_sub(1).max(1)..=usual + 2,
        count,
        seed,
        watch,
    )?;
    if openings.is_empty() {
        return Err(
            Error::argument("no balanced opening was found for this game")
                .fix("use random openings"),
        );
    }
    Ok(openings)
}
