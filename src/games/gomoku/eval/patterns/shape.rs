//! What a stone on an empty cell would make along one line, and the mixes of four such shapes.
//!
//! Shapes are counted from the rule of five in a row. Their values are left to evolution.

use crate::{core::game::Side, games::gomoku::rules::Rule};
use std::sync::{LazyLock, OnceLock};

pub(crate) const SHAPES: usize = 16;
/// A mix is four shapes regardless of their order, so there are C(16 + 3, 4) mixes.
pub(super) const MIXES: usize = 3876;

/// The two counts that define each shape.
///
/// - *Stones*: the most own stones, the new one included, in five cells that are free of blockers.
/// - *Frames*: how many runs of four cells hold that many stones and have an empty cell at either
///   end. A shape with a frame is what players call open.
pub(crate) const STONES_AND_FRAMES: [(u8, u8); SHAPES] = [
    (0, 0),
    (1, 0),
    (1, 1),
    (1, 2),
    (1, 3),
    (1, 4),
    (2, 0),
    (2, 1),
    (2, 2),
    (2, 3),
    (3, 0),
    (3, 1),
    (3, 2),
    (4, 0),
    (4, 1),
    (5, 0),
];

/// The four shapes of each mix. Mixes are numbered in the order of their sorted shapes.
pub(super) static MIX_MEMBERS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
    let all = (0..1 << 16).map(unpack);
    all.filter(|shapes| shapes.is_sorted()).collect()
});

/// The mix of any four packed shapes.
pub(super) static MIX_OF: LazyLock<Box<[u16; 1 << 16]>> = LazyLock::new(|| {
    tabulate(|packed| {
        let mut shapes = unpack(packed);
        shapes.sort_unstable();
        MIX_MEMBERS.partition_point(|member| *member < shapes) as u16
    })
});

/// Four shapes, given four bits for each.
fn unpack(packed: usize) -> [u8; 4] {
    [12, 8, 4, 0].map(|bits| (packed >> bits & 15) as u8)
}

/// The shapes under a rule, by the codes of the four cells behind a place and the four ahead of it.
/// An entry has the first side's shape in its low four bits, and the second side's 16 bits above.
pub(super) fn shapes_under(rule: Rule) -> &'static [u32; 1 << 16] {
    static TABLES: [OnceLock<Box<[u32; 1 << 16]>>; 3] = [const { OnceLock::new() }; 3];
    let shape_of = |codes, side: Side| {
        shape(codes, side.index() + 1, rule.needs_exactly_five(side)) << (16 * side.index())
    };
    TABLES[rule as usize].get_or_init(|| {
        tabulate(|codes| shape_of(codes, Side::First) | shape_of(codes, Side::Second))
    })
}

/// The first side's shape at the `*` of nine cells, such as `.OXX*....`.
pub(crate) fn shape_in_text(line: &str, exactly_five: bool) -> usize {
    let from_highest = line.chars().rev().filter_map(|cell| ".XO".find(cell));
    let codes = from_highest.fold(0, |codes, code| codes << 2 | code);
    shape(codes, 1, exactly_five) as usize
}

/// A table with an entry for every 16-bit index.
fn tabulate<T: Copy + Default>(entry: impl Fn(usize) -> T) -> Box<[T; 1 << 16]> {
    let mut table = Box::new([T::default(); 1 << 16]);
    for (index, slot) in table.iter_mut().enumerate() {
        *slot = entry(index);
    }
    table
}

/// The shape that a stone with `own_code` makes between the eight cells of `codes`. Below, a set of
/// cells has one bit for each of the nine.
fn shape(codes: usize, own_code: usize, exactly_five: bool) -> u32 {
    const WINDOW: u32 = 0b11111;
    const FRAME_INSIDE: u32 = 0b011110;
    const FRAME_ENDS: u32 = 0b100001;

    let behind = codes & 0xff;
    let ahead = codes >> 8;
    let nine_codes = behind | (own_code << 8) | (ahead << 10);
    let own = cells_with_code(nine_codes, own_code);
    let empty = cells_with_code(nine_codes, 0);
    let blockers = !(own | empty);

    // The own stones in a run of cells, unless a blocker is among them.
    let stones_in = |run: u32| (run & blockers == 0).then_some((run & own).count_ones() as u8);
    // Filling a run that touches an own stone would make more than five in a row.
    let is_overline = |run: u32| {
        let neighbours = ((run << 1) | (run >> 1)) & !run;
        exactly_five && neighbours & own != 0
    };

    let windows = (0..5)
        .map(|first| WINDOW << first)
        .filter(|&window| !is_overline(window));
    let stones = windows.filter_map(stones_in).max().unwrap_or(0);

    let is_frame = |&first: &u32| {
        let inside = FRAME_INSIDE << first;
        let ends = FRAME_ENDS << first;
        ends & empty == ends && !is_overline(inside | ends) && stones_in(inside) == Some(stones)
    };
    let frames = (0..4).filter(is_frame).count() as u8;

    let is_counted = |&counts: &(u8, u8)| counts == (stones, frames);
    STONES_AND_FRAMES.iter().position(is_counted).unwrap_or(0) as u32
}

/// A bit for each of nine cells that has this two-bit code.
fn cells_with_code(nine_codes: usize, code: usize) -> u32 {
    let has_code = |cell: &usize| (nine_codes >> (2 * cell)) & 3 == code;
    (0..9).filter(has_code).map(|cell| 1u32 << cell).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_count_stones_and_open_frames() {
        let lines = [
            "....*....",
            "..XX*....",
            ".OXX*....",
            "OXXX*....",
            ".XXX*....",
            "..O.*.O..",
            ".XXX*XX..",
        ];
        assert_eq!(
            lines.map(|cells| STONES_AND_FRAMES[shape_in_text(cells, false)]),
            [(1, 4), (3, 2), (3, 0), (4, 0), (4, 1), (0, 0), (5, 0)]
        );
        assert_eq!(STONES_AND_FRAMES[shape_in_text("OXXX*XXO.", true)], (0, 0));
    }
}
