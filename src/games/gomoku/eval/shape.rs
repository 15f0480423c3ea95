//! What a stone on an empty cell would make along one line, and the mixes of four such shapes.
//!
//! Shapes are counted from the rule of five in a row. Their values are left to evolution.

use crate::{core::game::Side, games::gomoku::rules::Rule};
use std::sync::{LazyLock, OnceLock};

pub(crate) const SHAPES: usize = 16;
/// The ways to choose four shapes regardless of order.
pub(super) const MIXES: usize = 3876;

/// For each shape, the most own stones, the new one included, in five cells free of blockers; and
/// the number of open frames: four cells that hold as many, with an empty cell at either end.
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

pub(super) struct Mixes {
    /// The mix of four shapes, given four bits for each.
    pub by_shapes: Box<[u16; 1 << 16]>,
    /// The four shapes of each mix.
    pub members: Vec<[u8; 4]>,
}

pub(super) static MIX_TABLES: LazyLock<Mixes> = LazyLock::new(|| {
    let unpack = |packed: usize| [12, 8, 4, 0].map(|bits| (packed >> bits & 15) as u8);
    let members: Vec<[u8; 4]> = (0..1 << 16)
        .map(unpack)
        .filter(|shapes| shapes.is_sorted())
        .collect();
    let mix = |packed| {
        let mut shapes = unpack(packed);
        shapes.sort_unstable();
        members.partition_point(|member| *member < shapes) as u16
    };
    Mixes {
        by_shapes: boxed(mix),
        members,
    }
});

/// By the codes of the four cells behind and the four ahead: the first side's shape in the low four
/// bits, and the second side's sixteen bits above.
pub(super) fn shapes_under(rule: Rule) -> &'static [u32; 1 << 16] {
    static TABLES: [OnceLock<Box<[u32; 1 << 16]>>; 3] = [const { OnceLock::new() }; 3];
    let of = |codes, side: Side| {
        shape(codes, side.index() + 1, rule.needs_exactly_five(side)) << (16 * side.index())
    };
    TABLES[rule as usize]
        .get_or_init(|| boxed(|codes| of(codes, Side::First) | of(codes, Side::Second)))
}

fn boxed<T: Copy + Default>(entry: impl Fn(usize) -> T) -> Box<[T; 1 << 16]> {
    let mut table = Box::new([T::default(); 1 << 16]);
    table
        .iter_mut()
        .enumerate()
        .for_each(|(index, slot)| *slot = entry(index));
    table
}

fn shape(codes: usize, own_code: usize, exactly_five: bool) -> u32 {
    let nine = codes & 0xff | own_code << 8 | codes >> 8 << 10;
    let cells_with = |code| {
        (0..9).fold(0u32, |cells, cell| {
            cells | u32::from(nine >> (2 * cell) & 3 == code) << cell
        })
    };
    let (own, empty) = (cells_with(own_code), cells_with(0));
    // The own stones in a run of cells, unless a blocker is among them.
    let stones_in = |run: u32| (run & !(own | empty) == 0).then(|| (run & own).count_ones() as u8);
    let is_overline = |run: u32| exactly_five && (run << 1 | run >> 1) & !run & own != 0;
    let windows = (0..5)
        .map(|first| 0b11111 << first)
        .filter(|&window| !is_overline(window));
    let stones = windows.filter_map(stones_in).max().unwrap_or(0);
    let is_frame = |&first: &u32| {
        !empty & 0b100001 << first == 0
            && !is_overline(0b111111 << first)
            && stones_in(0b11110 << first) == Some(stones)
    };
    let frames = (0..4).filter(is_frame).count() as u8;
    STONES_AND_FRAMES
        .iter()
        .position(|&shape| shape == (stones, frames))
        .unwrap_or(0) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first side's shape at the `*` of nine cells.
    fn shape_at(rule: Rule, cells: &str) -> (u8, u8) {
        let codes = cells
            .chars()
            .rev()
            .filter_map(|cell| ".xo#".find(cell))
            .fold(0, |codes, code| codes << 2 | code);
        STONES_AND_FRAMES[shapes_under(rule)[codes] as usize & 15]
    }

    #[test]
    fn shapes_count_stones_and_open_frames() {
        let lines = [
            "....*....",
            "..xx*....",
            ".oxx*....",
            "oxxx*....",
            ".xxx*....",
            "..o.*.o..",
            ".xxx*xx..",
        ];
        assert_eq!(
            lines.map(|cells| shape_at(Rule::Freestyle, cells)),
            [(1, 4), (3, 2), (3, 0), (4, 0), (4, 1), (0, 0), (5, 0)]
        );
        assert_eq!(shape_at(Rule::Standard, "oxxx*xxo."), (0, 0));
    }
}
