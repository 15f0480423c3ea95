//! A position as the numbers that learning keeps: the board's size, and then the stones.

use super::tables::{MOVER, Stone, WAITING};
use crate::{
    core::game::Game,
    games::gomoku::rules::{Cell, Gomoku},
};

/// A stone is its cell's slot, with its role above that.
const ROLE_STEP: usize = Cell::SLOTS;
const SLOTS_PER_ROW: usize = Cell::SLOTS.isqrt();

pub(super) fn encode(position: &Gomoku, features: &mut Vec<u16>) {
    features.push(position.size() as u16);
    for (cell, side) in position.stones() {
        let is_movers = side == position.side_to_move();
        let role = if is_movers { MOVER } else { WAITING };
        features.push((cell.slot() + role * ROLE_STEP) as u16);
    }
}

/// The size and the stones that [`encode`] wrote.
#[inline(always)]
pub(super) fn decode(features: &[u16]) -> Option<(usize, impl Iterator<Item = Stone>)> {
    let (&size, codes) = features.split_first()?;
    let stones = codes.iter().map(|&code| {
        let slot = usize::from(code) % ROLE_STEP;
        let cell = Cell::at(slot % SLOTS_PER_ROW, slot / SLOTS_PER_ROW);
        Stone::new(cell, usize::from(code) / ROLE_STEP)
    });
    Some((size.into(), stones))
}
