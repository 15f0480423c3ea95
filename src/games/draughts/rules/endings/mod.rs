//! Endgame tables for up to five pieces, built in memory when a search first needs them.
//!
//! [`index`] numbers the positions and [`build`] solves them. [`builders`] keeps the unfinished tables,
//! and [`tables`] the finished ones. [`proof`] holds an entry against the counts and repetitions of a
//! real game. This file decides which tables a search gets, and turns their answers into moves.

mod build;
mod builders;
mod entry;
mod index;
mod proof;
mod tables;
#[cfg(test)]
mod tests;

use super::{Counting, Draughts, Move};
use crate::core::game::{Effort, Exact, Game, Side, Solution, moves_of};
use entry::{DRAWN, is_win};
use index::{Army, MOST_PIECES};
use proof::{Lookup, Proof};

/// A search from a position with more pieces than this seldom reaches a table, and does without.
const MOST_PIECES_AT_ROOT: usize = 7;
/// From more pieces than any table has, only a search of this many nodes gets tables.
const LONG_SEARCH: u64 = 400_000;
/// A search of fewer nodes than this gets the fewest entries, which hold three kings against one.
const SHORT_SEARCH: u64 = 20_000;
const FEWEST_ENTRIES: u64 = 3_000_000;
/// Any other gets at least this many, which hold all endings of four pieces and take a few seconds.
const USUAL_ENTRIES: u64 = 25_000_000;
/// Building so many entries takes about twice as long as searching one node.
const ENTRIES_PER_NODE: u64 = 4;
/// Nobody waits for a search on a time, so it may begin what takes several moves to finish.
const ENTRIES_PER_TIMED_NODE: u64 = 32;
/// The positions that the search for a doubtful win may visit, in about a tenth of a second.
const PROOF_NODES: usize = 1 << 20;

/// Builds the tables that a search from `root` deserves, for as long as it may. Returns the most pieces
/// for which it may then use tables.
///
/// Without a clock that number depends only on the root, the nodes and the memory, and all the tables
/// that it promises are finished. So the search is the same whatever others have built.
pub(super) fn prepare(root: &Draughts, effort: &Effort) -> usize {
    // The tables know only the published counts.
    if piece_count(root) > MOST_PIECES_AT_ROOT || root.clocks.counting != Counting::Published {
        return 0;
    }
    let armies = Side::BOTH.map(|side| Army::of(&root.board, side));
    let mut pieces = affordable_pieces(armies, effort);
    let mut wanted = tables::reachable(armies).take_while(|material| material.pieces() <= pieces);
    if let Some(unfinished) =
        wanted.find(|&material| !builders::build(material, &|| effort.is_due()))
    {
        pieces = unfinished.pieces() - 1;
    }
    if effort.is_timed { MOST_PIECES } else { pieces }
}

/// The most pieces for which this effort is worth the tables, and has room for them.
fn affordable_pieces(armies: [Army; 2], effort: &Effort) -> usize {
    let most_pieces = match effort.nodes {
        _ if armies[0].pieces + armies[1].pieces <= MOST_PIECES => MOST_PIECES,
        // From farther away, most of the tables would go unused.
        LONG_SEARCH.. => MOST_PIECES - 1,
        _ => return 0,
    };
    let per_node = if effort.is_timed {
        ENTRIES_PER_TIMED_NODE
    } else {
        ENTRIES_PER_NODE
    };
    let most_entries = match effort.nodes {
        ..SHORT_SEARCH => FEWEST_ENTRIES,
        nodes => nodes.saturating_mul(per_node).max(USUAL_ENTRIES),
    };

    let mut entries = 0;
    for material in tables::reachable(armies) {
        entries += material.size() as u64;
        if entries > most_entries || !tables::fits(material, effort.tables_memory) {
            return most_pieces.min(material.pieces() - 1);
        }
    }
    most_pieces
}

/// The result of an unfinished position, if the tables of so many pieces settle it without a search.
#[inline]
pub(super) fn probe(position: &Draughts, pieces: usize) -> Option<Exact> {
    match lookup(position, pieces)? {
        Lookup::Certain(plies) if plies == DRAWN || position.history.key(position.clocks) == 0 => {
            Some(exact(plies))
        }
        _ => None,
    }
}

/// The result of an unfinished position, with the quickest win against the longest defence.
pub(super) fn solution(root: &Draughts, effort: &Effort) -> Option<Solution<Move>> {
    let hoped = lookup(root, effort.pieces)?.plies();
    let is_due = || effort.is_due();
    let repeated = root.history.repeated(root.clocks, &root.board);
    let mut proof = Proof::new(repeated, PROOF_NODES, &is_due);
    let solved = |plies, line| {
        Some(Solution {
            result: exact(plies),
            is_best: true,
            line,
        })
    };

    if hoped == DRAWN
        && let Some(mv) = most_testing_move(root)
    {
        return solved(DRAWN, vec![mv]);
    }
    // If every move of a drawn position seems to lose, one of those losses comes too late.
    let most = if hoped == DRAWN { 2 } else { hoped };
    let (plies, first) = proof.best_move(&root.board, root.clocks, most)?;
    if plies == DRAWN {
        // The defender must play the move that was found, while the attacker may still try its luck.
        let mv = if is_win(hoped) {
            most_testing_move(root)?
        } else {
            first
        };
        return solved(DRAWN, vec![mv]);
    }

    let mut line = vec![first];
    let mut position = root.clone();
    position.play_unchecked(first);
    let mut plies_left = plies - 1;
    while position.outcome.is_none()
        && let Some((plies, mv)) = proof.best_move(&position.board, position.clocks, plies_left)
    {
        line.push(mv);
        position.play_unchecked(mv);
        plies_left = plies - 1;
    }
    solved(plies, line)
}

/// In a drawn position, the safe move after which the opponent can most easily go wrong. A reply that
/// loses slowly counts for more, as it is harder to see.
fn most_testing_move(root: &Draughts) -> Option<Move> {
    let mut best = None;
    for mv in moves_of(root) {
        let mut position = root.clone();
        position.play_unchecked(mv);
        if position.outcome.is_none() && is_win(lookup(&position, MOST_PIECES)?.plies()) {
            continue;
        }

        let replies = moves_of(&position);
        let mut danger = 0;
        for &reply in &replies {
            let undo = position.play_unchecked(reply);
            if position.outcome.is_none() {
                let plies = lookup(&position, MOST_PIECES)?.plies();
                danger += if is_win(plies) { usize::from(plies) } else { 0 };
            }
            position.undo(reply, undo);
        }
        // Among equals, it gives no piece away.
        let rank = (256 * danger / replies.len().max(1), position.is_quiet());
        if best.is_none_or(|(best_rank, _)| rank > best_rank) {
            best = Some((rank, mv));
        }
    }
    best.map(|(_, mv)| mv)
}

#[inline]
fn lookup(position: &Draughts, pieces: usize) -> Option<Lookup> {
    // The counts of a recorded game that went on past a draw mean nothing yet.
    if piece_count(position) > pieces || position.clocks.postponement > 0 {
        return None;
    }
    Lookup::of(&position.board, position.clocks)
}

#[inline]
fn piece_count(position: &Draughts) -> usize {
    (position.board.own() | position.board.other()).count_ones() as usize
}

fn exact(plies: u8) -> Exact {
    let (margin, plies) = match plies {
        DRAWN => (0, 0),
        _ if is_win(plies) => (1, plies),
        _ => (-1, plies),
    };
    Exact {
        margin,
        plies: plies.into(),
    }
}
