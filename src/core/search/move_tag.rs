//! The number by which the transposition table remembers a position's best move.
//!
//! A move's [slot](Game::move_slot) is only a hint: two captures may share one, and in a game that
//! defines none all moves do. So a tag also counts the moves with the same slot that are listed
//! earlier, which makes it name one move of its position.

use crate::core::game::Game;

/// A move's slot is below this.
pub(super) const SLOTS: usize = 1024;

/// The tag of `mv` among the `moves` of its position.
#[inline]
pub(super) fn tag_of<G: Game>(moves: &[G::Move], mv: G::Move) -> usize {
    let slot = G::move_slot(mv) % SLOTS;
    let earlier = with_slot::<G>(moves, slot).take_while(|&other| other != mv);
    slot + SLOTS * earlier.count()
}

/// The move with this tag, among `moves` that are listed as they were for [`tag_of`].
#[inline]
pub(super) fn tagged<G: Game>(moves: &[G::Move], tag: usize) -> Option<G::Move> {
    with_slot::<G>(moves, tag % SLOTS).nth(tag / SLOTS)
}

#[inline(always)]
fn with_slot<G: Game>(moves: &[G::Move], slot: usize) -> impl Iterator<Item = G::Move> {
    let moves = moves.iter().copied();
    moves.filter(move |&mv| G::move_slot(mv) % SLOTS == slot)
}
