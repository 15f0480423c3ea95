//! The order in which the solver tries moves. It decides the time, and never the result.

use super::board::{Board, count};
use crate::{
    core::{game::squares, simd},
    games::othello::rules::regions::{CORNERS, neighbours, stable_discs},
};

/// An estimate's units to a disc.
const DISC: i32 = 16;
const BEYOND_ESTIMATES: i32 = 1 << 14;

/// How promising a move is that puts the disc `placed` and leads to `next`.
///
/// This is fastest first: the fewer `replies` a move leaves, the better it tends to be, and the
/// smaller its tree is.
#[inline(always)]
pub(super) fn rank(placed: u64, next: Board, replies: u64, odd_quadrants: u64) -> i32 {
    let beside_empty_corners = neighbours(CORNERS & next.empty());
    let square = 16 * count(placed & CORNERS) - 12 * count(placed & beside_empty_corners);
    let parity = 16 * count(placed & odd_quadrants);
    square + parity - 32 * count(replies) - 24 * count(replies & CORNERS)
}

/// What to add to the rank of the move that leads to `next`, after an alpha-beta search of a few
/// plies. Two discs of margin count about as much as a reply and a half.
pub(super) fn look_ahead(next: Board, depth: u32, nodes: &mut u64) -> i32 {
    -3 * alpha_beta(next, depth, -BEYOND_ESTIMATES, BEYOND_ESTIMATES, nodes) / 2
}

fn alpha_beta(board: Board, depth: u32, mut alpha: i32, beta: i32, nodes: &mut u64) -> i32 {
    *nodes += 1;
    simd::dispatch!({
        let moves = board.moves();
        if moves == 0 && board.after_pass().moves() == 0 {
            return DISC * board.final_margin();
        }
        if moves == 0 {
            return -alpha_beta(board.after_pass(), depth, -beta, -alpha, nodes);
        }
        if depth == 0 {
            return estimate(board, moves);
        }
        for square in squares(moves & CORNERS).chain(squares(moves & !CORNERS)) {
            let score = -alpha_beta(board.after(square), depth - 1, -beta, -alpha, nodes);
            alpha = alpha.max(score);
            if alpha >= beta {
                break;
            }
        }
        alpha
    })
}

/// The margin that a position suggests. The weights are a least-squares fit to the exact margins of
/// 2,400 positions with 13 to 15 empty squares, which it misses by about 12 discs.
#[inline(always)]
fn estimate(board: Board, moves: u64) -> i32 {
    let Board { own, other } = board;
    let empty = board.empty();
    let lead = |squares: u64| count(own & squares) - count(other & squares);
    let replies = board.after_pass().moves();

    // Having the turn is worth less than the mover's moves make it seem.
    let turn = 22 * (count(empty) % 2) - 119;
    let mobility = 29 * count(moves) - 14 * count(replies);
    let corner_moves = 152 * count(moves & CORNERS) - 100 * count(replies & CORNERS);
    let stability =
        65 * lead(CORNERS) + 18 * lead(stable_discs(own, empty) | stable_discs(other, empty));
    let frontier = -16 * lead(neighbours(empty));
    turn + mobility + corner_moves + stability + frontier
}
