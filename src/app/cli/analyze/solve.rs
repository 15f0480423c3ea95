//! `analyze --solve`: the result of best play, by whichever method finds it.

use crate::{
    Error, ErrorKind, Result,
    core::{
        engine::{Engine, Verdict},
        game::{Game, MoveIndex},
        position::Position,
        search::{Limit, Solution},
    },
};
use std::time::{Duration, Instant};

/// The share of the time in which the solver settles small positions, before anything else runs.
const FIRST_SHARE: f64 = 0.005;
/// The search's share. It is guided by an evaluator, so it finds long wins that the solver cannot.
const SEARCH_SHARE: f64 = 0.75;
/// The search's share in a game with margins, whose endings the solver gets through far faster.
const SEARCH_SHARE_WITH_MARGINS: f64 = 0.02;

/// Tries the solver briefly, then the full search, and then the solver for the time that is left.
pub(super) fn solve(
    engine: &mut Engine<Position>,
    patience: Duration,
) -> Result<Solution<MoveIndex>> {
    let position = engine.position().clone();
    let began = Instant::now();
    if let Some(solution) = position.solve(Limit::Time(patience.mul_f64(FIRST_SHARE))) {
        return Ok(solution);
    }

    let has_margins = position.remaining_plies().is_some();
    let share = if has_margins {
        SEARCH_SHARE_WITH_MARGINS
    } else {
        SEARCH_SHARE
    };
    let limit = Limit::Time(patience.mul_f64(share));
    let settings = position.info().play_defaults.settings(Some(limit));
    let mut found = engine.analyze(&settings, 1, |_| {})?;
    let line = found.lines.swap_remove(0);

    let mut problem = format!("the position was not solved within {patience:?}");
    let verdict = engine.evaluate(&line)?.verdict;
    if let Verdict::Decided {
        margin, is_exact, ..
    } = verdict
    {
        if is_exact || (!has_margins && margin.abs() == 1) {
            return Ok(Solution {
                margin,
                line: line.moves,
                nodes: found.nodes,
            });
        }
        problem += &format!(", but it is a {verdict}");
    }

    let time_left = patience.saturating_sub(began.elapsed());
    position.solve(Limit::Time(time_left)).ok_or_else(|| {
        Error::new(ErrorKind::Player, problem)
            .fix("allow more --patience, or estimate it with --move-time")
    })
}
