//! Black's forbidden moves, as the Renju International Federation defines them.

use super::{Cell, Line, board::LineBoard};
use crate::core::{game::Side, inlined};

const BLACK: Side = Side::First;

/// The name of the foul that a black stone on this empty cell would be. A five is never one.
pub(super) fn foul(board: &LineBoard, cell: Cell) -> Option<&'static str> {
    let lines = board.lines_after(cell, BLACK);
    // Every foul needs three stones on each of two lines, or five on one.
    let stones = inlined::map(lines, |(line, place)| {
        line.stones(BLACK).near(place).count()
    });
    let lines_with_three = stones.iter().filter(|&&count| count >= 3).count();
    if lines_with_three < 2 && stones.iter().all(|&count| count < 5) {
        return None;
    }
    if makes_five(board, cell) {
        return None;
    }

    let is_overline = |&(line, place): &(Line, usize)| line.has_overline_through(place, BLACK);
    if lines.iter().any(is_overline) {
        return Some("an overline");
    }

    let four_count: usize = lines.iter().map(|&(line, place)| fours(line, place)).sum();
    if four_count >= 2 {
        return Some("a double four");
    }

    let is_double_three = looks_like_double_three(board, cell) && true_threes(board, cell) >= 2;
    is_double_three.then_some("a double three")
}

/// Whether a black stone here makes two threes, before false ones are ruled out.
pub(super) fn looks_like_double_three(board: &LineBoard, cell: Cell) -> bool {
    let is_three =
        |&(line, place): &(Line, usize)| straight_four_makers(line, place).next().is_some();
    board
        .lines_after(cell, BLACK)
        .into_iter()
        .filter(is_three)
        .count()
        >= 2
}

fn makes_five(board: &LineBoard, cell: Cell) -> bool {
    board
        .lines_after(cell, BLACK)
        .iter()
        .any(|&(line, place)| line.windows(BLACK, true).through(place).has_five())
}

/// The number of fours through `place`. A straight four is one, though two cells complete it.
fn fours(line: Line, place: usize) -> usize {
    let windows = line.windows(BLACK, true).through(place);
    if windows.has_straight_four() {
        1
    } else {
        windows.five_makers().count()
    }
}

/// The places that turn a three through `place` into a straight four.
#[inline]
fn straight_four_makers(line: Line, place: usize) -> impl Iterator<Item = usize> {
    let windows = line.windows(BLACK, true).through(place);
    let makers = if windows.has_four() {
        Default::default()
    } else {
        windows.double_makers()
    };
    makers.filter(move |&maker| {
        line.with(maker, BLACK)
            .windows(BLACK, true)
            .through(place)
            .has_straight_four()
    })
}

/// The number of true threes that a black stone here makes. A three is false when every move that
/// would make it a straight four is itself a foul or a five, so the test is recursive.
fn true_threes(board: &LineBoard, cell: Cell) -> usize {
    let mut after = board.clone();
    after.put(cell, BLACK);
    let is_true = |&(line, place): &(usize, usize)| {
        straight_four_makers(after.line(line), place)
            .map(|maker| Cell::on_line(line, maker))
            .any(|maker| !makes_five(&after, maker) && foul(&after, maker).is_none())
    };
    cell.crossings().into_iter().filter(is_true).count()
}
