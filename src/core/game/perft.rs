//! Counts the leaves of the move tree: the test and the benchmark of a game's rules.

use super::Game;

/// The number of lines of `depth` plies. A game that ends sooner is one leaf.
pub(crate) fn perft<G: Game>(position: &mut G, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => last_ply(position),
        _ => descend(position, depth, &mut Vec::new()),
    }
}

/// Bulk counting: the last moves are counted without being played.
#[inline(always)]
fn last_ply<G: Game>(position: &G) -> u64 {
    position.move_count().max(1) as u64
}

/// Every ply keeps its moves on one shared stack, so no node allocates.
fn descend<G: Game>(position: &mut G, depth: u32, stack: &mut Vec<G::Move>) -> u64 {
    let first = stack.len();
    position.legal_moves(stack);
    let mut leaves = 0;
    for index in first..stack.len() {
        let mv = stack[index];
        let undo = position.play_unchecked(mv);
        leaves += if depth == 2 {
            last_ply(position)
        } else {
            descend(position, depth - 1, stack)
        };
        position.undo(mv, undo);
    }
    stack.truncate(first);
    leaves.max(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{
        draughts::rules::Draughts, othello::rules::Othello, tictactoe::rules::TicTacToe,
    };

    const OTHELLO: [u64; 12] = [
        1, 4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800,
    ];
    /// From rhalbersma/dctl, with equal captures counted once.
    const DRAUGHTS: [u64; 12] = [
        1, 7, 49, 302, 1469, 7482, 37986, 190146, 929899, 4570586, 22444032, 110917189,
    ];

    fn check<G: Game + Default>(counts: &[u64]) {
        for (depth, &count) in (0..).zip(counts) {
            assert_eq!(perft(&mut G::default(), depth), count, "depth {depth}");
        }
    }

    #[test]
    fn the_first_published_depths_match() {
        check::<Othello>(&OTHELLO[..=9]);
        check::<Draughts>(&DRAUGHTS[..=9]);
    }

    #[test]
    fn a_finished_game_is_one_leaf() {
        assert_eq!(perft(&mut TicTacToe::default(), 9), 255_168);
        assert_eq!(perft(&mut TicTacToe::default(), u32::MAX), 255_168);
    }

    #[test]
    #[ignore = "slow without --release"]
    fn every_published_depth_matches() {
        check::<Othello>(&OTHELLO);
        check::<Draughts>(&DRAUGHTS);
    }
}
