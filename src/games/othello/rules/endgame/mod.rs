//! The exact endgame solver: the final margin under best play, from the rules alone.
//!
//! A search answers only whether the margin is above a target. The solver asks that again with
//! other targets until its lower and upper bounds meet, which is known as MTD(f). The table carries
//! what each search has learned over to the next.

mod board;
mod last_moves;
mod order;
mod search;
mod table;
#[cfg(test)]
mod tests;

use crate::core::game::{Effort, Exact, Solution};
use board::{ALL_DISCS, Board, PASS};
use search::{Bound, NODES_PER_EFFORT, Search, Shared};
use std::{sync::atomic::Ordering::Relaxed, thread};

/// A position from a game usually takes `NODES_AT_0` × `GROWTH`^empties nodes, which is ten million
/// with 20 empty squares. One in five takes twice as many or more.
const NODES_AT_0: f64 = 0.25;
const GROWTH: f64 = 2.4;
/// Telling a win from a loss often takes only a third of them.
const WIN_SHARE: u64 = 3;
/// Most nodes are too near the end to be stored, so a larger table would stay empty.
const NODES_PER_BYTE: u64 = 2;
/// Below this many nodes, starting threads costs more than it gains.
const THREADED_FROM: u64 = 200_000;

/// Best play for `own`, with squares for moves and 64 for a pass. If the effort ends first, a win
/// is still given with the margin that is sure so far. If it is unlikely to do, none is spent.
pub(super) fn solve(own: u64, other: u64, effort: &Effort) -> Option<Solution<u8>> {
    let board = Board { own, other };
    let expected = expected_nodes(board.empties());
    let allowed = effort.nodes.saturating_mul(NODES_PER_EFFORT);
    if expected / WIN_SHARE > allowed {
        return None;
    }

    let table_bytes = usize::try_from(expected / NODES_PER_BYTE).unwrap_or(usize::MAX);
    let shared = Shared::new(effort, table_bytes.min(effort.memory));
    let helpers = if expected < THREADED_FROM {
        0
    } else {
        effort.threads.saturating_sub(1)
    };
    thread::scope(|scope| {
        for _ in 0..helpers {
            // A thread that cannot be started is not missed.
            let help = || narrow(&mut Search::new(&shared), board);
            _ = thread::Builder::new().spawn_scoped(scope, help);
        }
        let mut search = Search::new(&shared);
        let (lower, upper) = narrow(&mut search, board);
        let solution = solution(&mut search, board, lower, upper);
        shared.is_over.store(true, Relaxed);
        search.charge();
        solution
    })
}

fn expected_nodes(empties: u32) -> u64 {
    (0..empties).fold(NODES_AT_0, |nodes, _| nodes * GROWTH) as u64
}

/// The lower and upper bound on the margin. They are equal unless the effort has ended.
fn narrow(search: &mut Search, board: Board) -> (Bound, i32) {
    let mut lower = Bound {
        margin: -ALL_DISCS - 2,
        square: PASS,
    };
    let mut upper = ALL_DISCS;
    // The first question is whether it wins.
    let mut target = 1;
    while lower.margin < upper
        && let Some(bound) = search.test(board, target)
    {
        if bound.margin > target {
            lower = bound;
            target = bound.margin + 1;
        } else {
            upper = bound.margin;
            target = bound.margin - 1;
        }
    }
    (lower, upper)
}

/// What the bounds prove, with as much of the line of best play as the effort allows.
fn solution(
    search: &mut Search,
    mut board: Board,
    lower: Bound,
    upper: i32,
) -> Option<Solution<u8>> {
    let is_best = lower.margin == upper;
    if !is_best && lower.margin <= 0 {
        return None;
    }

    let mut line = Vec::new();
    // No move is followed by more than one pass.
    let mut plies = 2 * board.empties() as usize;
    let mut next = Some(lower);
    while let Some(Bound { margin, square }) = next {
        line.push(square);
        board = match square {
            PASS => board.after_pass(),
            _ => board.after(square),
        };
        if board.moves() | board.after_pass().moves() == 0 {
            plies = line.len();
            break;
        }
        // With the margin known, a target just below it finds a move that keeps it.
        next = is_best.then(|| search.test(board, -margin - 1)).flatten();
    }
    let margin = lower.margin;
    Some(Solution {
        result: Exact { margin, plies },
        is_best,
        line,
    })
}
