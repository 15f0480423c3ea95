//! The last few empty squares, where most of the nodes are. Searching a move here is cheaper than
//! ranking or remembering it, so moves are tried by parity alone.
//!
//! Each number of empty squares has its own code, all of it inlined into one function. That saves
//! the calls, and lets the processor learn the branches of each level apart.

use super::board::{ALL_DISCS, Board, count, quadrant};

/// The number of empty squares that [`solve`] takes.
pub(super) const EMPTIES: u32 = 6;

/// A question for the search: is the margin of `board` above `target`, or below?
#[derive(Clone, Copy)]
struct Node {
    board: Board,
    target: i32,
    odd_quadrants: u64,
}

/// A bound on the margin, on the same side of the odd number `target` as the margin itself.
/// `moves` are the legal ones.
#[inline(always)]
pub(super) fn solve(board: Board, moves: u64, target: i32, nodes: &mut u64) -> i32 {
    if let Some(bound) = board.bound_below(target) {
        return bound;
    }
    let node = Node {
        board,
        target,
        odd_quadrants: board.odd_quadrants(),
    };
    by_parity(node, moves, nodes, five)
}

#[inline(always)]
fn five(node: Node, nodes: &mut u64) -> i32 {
    if let Some(bound) = node.board.bound_below(node.target) {
        return bound;
    }
    by_parity(node, node.board.moves(), nodes, four)
}

#[inline(always)]
fn four(node: Node, nodes: &mut u64) -> i32 {
    if let Some(bound) = node.board.bound_below(node.target) {
        return bound;
    }
    by_parity(node, node.board.moves(), nodes, three)
}

#[inline(always)]
fn three(node: Node, nodes: &mut u64) -> i32 {
    by_parity(node, node.board.moves(), nodes, two)
}

/// Tries the moves in odd quadrants first, and has `solve_next` solve what follows each.
#[inline(always)]
fn by_parity(
    node: Node,
    mut moves: u64,
    nodes: &mut u64,
    solve_next: fn(Node, &mut u64) -> i32,
) -> i32 {
    // After a pass the same code goes on for the opponent, with the signs turned.
    let mut board = node.board;
    let mut sign = 1;
    if moves == 0 {
        board = board.after_pass();
        moves = board.moves();
        sign = -1;
        if moves == 0 {
            return node.board.final_margin();
        }
    }

    let target = sign * node.target;
    let mut best = -ALL_DISCS;
    while moves != 0 && best < target {
        let odd = moves & node.odd_quadrants;
        let square = (if odd != 0 { odd } else { moves }).trailing_zeros() as u8;
        moves ^= 1 << square;
        *nodes += 1;
        let next = Node {
            board: board.after(square),
            target: -target,
            odd_quadrants: node.odd_quadrants ^ quadrant(square),
        };
        best = best.max(-solve_next(next, nodes));
    }
    sign * best
}

#[inline(always)]
fn two(node: Node, nodes: &mut u64) -> i32 {
    let mut board = node.board;
    let first = board.empty().trailing_zeros() as u8;
    let second = 63 - board.empty().leading_zeros() as u8;
    for sign in [1, -1] {
        let mut best = i32::MIN;
        for (square, last) in [(first, second), (second, first)] {
            let flipped = board.flips(square);
            if flipped != 0 {
                *nodes += 1;
                best = best.max(-one(board.with(square, flipped), last));
                if best > sign * node.target {
                    break;
                }
            }
        }
        if best > i32::MIN {
            return sign * best;
        }
        board = board.after_pass();
    }
    board.final_margin()
}

/// The margin when only `square` is empty.
#[inline(always)]
fn one(board: Board, square: u8) -> i32 {
    let lead = 2 * count(board.own) - (ALL_DISCS - 1);
    match count(board.flips(square)) {
        0 => match count(board.after_pass().flips(square)) {
            0 => lead + lead.signum(),
            lost => lead - 1 - 2 * lost,
        },
        won => lead + 1 + 2 * won,
    }
}
