//! The `patterns` network compiled to a table, with an entry for each mix of four shapes.
//!
//! A cell's shapes are packed in a `u32`: four bits for each direction, with the first side's in
//! the low half and the second side's in the high half. Each half leads to a mix, and so an entry.

use super::{
    shape::{MIX_TABLES, MIXES, shapes_under},
    weights::PatternWeights,
};
use crate::{
    core::{
        eval::{
            Score,
            kernel::{clamp_magnitude, round},
        },
        game::Side,
    },
    games::gomoku::rules::{Cell, Gomoku, Line, Rule},
};
use std::sync::Arc;

/// The score that stands for an output of 1.
pub(super) const UNIT: f32 = 64.0;
/// 400 cells of this worth stay below the score limit.
const ENTRY_LIMIT: f32 = (1 << 20) as f32;
/// A power of two, so that a cheap mask can stand in for the range check.
const ENTRIES: usize = MIXES.next_power_of_two();

const SHAPE_BITS: usize = 4;
/// The bits that one side's four shapes take.
pub(super) const SIDE_BITS: u32 = 16;
/// The bits of both sides' shapes in the first direction.
const FIRST_DIRECTION: u32 = 0x000f_000f;

/// The four heads' outputs for one mix of shapes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct Entry {
    to_mover: Score,
    to_waiting: Score,
    attack: Score,
    defence: Score,
}

#[derive(Clone)]
pub(super) struct PatternTable {
    entries: Arc<[Entry; ENTRIES]>,
    /// Both sides' shapes on a line, by the eight cells around a place.
    shapes: &'static [u32; 1 << 16],
    /// The mix, by one side's packed shapes.
    mixes: &'static [u16; 1 << 16],
}

/// What the network makes of one empty cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CellState {
    /// Both sides' packed shapes.
    pub shapes: u32,
    /// The cell's share of the position's worth to each side, were that side to move.
    pub worths: [Score; 2],
    /// The cell's rank as each side's move.
    pub ranks: [Score; 2],
}

impl PatternTable {
    pub(super) const BYTES: usize = ENTRIES * size_of::<Entry>();

    pub(super) fn new(weights: &PatternWeights) -> Self {
        let to_score = |output: f32| round(clamp_magnitude(output * UNIT, ENTRY_LIMIT));
        let mut entries = Arc::new([Entry::default(); ENTRIES]);
        for (entry, &shapes) in Arc::make_mut(&mut entries)
            .iter_mut()
            .zip(&MIX_TABLES.members)
        {
            let [to_mover, to_waiting, attack, defence] = weights.outputs(shapes).map(to_score);
            *entry = Entry {
                to_mover,
                to_waiting,
                attack,
                defence,
            };
        }

        Self {
            entries,
            shapes: shapes_under(Rule::Freestyle),
            mixes: &MIX_TABLES.by_shapes,
        }
    }

    /// The rule decides whether six in a row counts, and so which shape a line has.
    pub(super) fn set_rule(&mut self, rule: Rule) {
        self.shapes = shapes_under(rule);
    }

    /// The packed shapes at an empty cell.
    #[inline(always)]
    pub(super) fn shapes_at(&self, position: &Gomoku, cell: Cell) -> u32 {
        let mut shapes = 0;
        for (direction, (line, place)) in cell.crossings().into_iter().enumerate() {
            shapes += self.shapes_on(position.line(line), place, direction);
        }
        shapes
    }

    /// Both sides' shapes at one place of a line, in the bits for its direction.
    #[inline(always)]
    fn shapes_on(&self, line: Line, place: usize, direction: usize) -> u32 {
        let (behind, ahead) = line.around(place);
        self.shapes[usize::from(u16::from_le_bytes([behind, ahead]))] << (SHAPE_BITS * direction)
    }

    /// Looks up a cell with these packed shapes.
    #[inline(always)]
    pub(super) fn state(&self, shapes: u32) -> CellState {
        let [first, second] = [shapes as u16, (shapes >> SIDE_BITS) as u16]
            .map(|packed| &self.entries[usize::from(self.mixes[usize::from(packed)]) % ENTRIES]);
        CellState {
            shapes,
            worths: [
                first.to_mover - second.to_waiting,
                second.to_mover - first.to_waiting,
            ],
            ranks: [first.attack + second.defence, second.attack + first.defence],
        }
    }

    /// Visits the empty cells whose shapes a move may change, each with its slot, the mask of the
    /// shapes that stay, and the shapes that replace the rest.
    #[inline(always)]
    pub(super) fn visit_neighbours(
        &self,
        position: &Gomoku,
        cell: Cell,
        side: Side,
        mut visit: impl FnMut(usize, u32, u32),
    ) {
        for (direction, (line, place)) in cell.crossings().into_iter().enumerate() {
            let line = position.line(line).with(place, side);
            for other in line.empties().near(place) {
                let offset = (other as isize - place as isize) * Cell::STEPS[direction];
                let slot = cell.slot().wrapping_add_signed(offset) % Cell::SLOTS;
                visit(
                    slot,
                    !(FIRST_DIRECTION << (SHAPE_BITS * direction)),
                    self.shapes_on(line, other, direction),
                );
            }
        }
    }
}
