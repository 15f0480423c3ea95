//! A form of moves that is the same for every game.

use super::Game;
use bincode::{Decode, Encode};

/// A move as its place among the legal moves of its position.
///
/// Front ends, files and messages hold moves so, and need not know the game's own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) struct MoveIndex(pub u32);

/// Converts moves to and from their indices. It keeps its list, so that a long line of moves does
/// not allocate for each.
pub(crate) struct MoveIndexer<G: Game>(Vec<G::Move>);

impl<G: Game> MoveIndexer<G> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    fn legal_moves(&mut self, position: &G) -> &[G::Move] {
        self.0.clear();
        position.legal_moves(&mut self.0);
        &self.0
    }

    /// The move's index, unless it is illegal.
    pub(crate) fn index_of(&mut self, position: &G, mv: G::Move) -> Option<MoveIndex> {
        let place = self
            .legal_moves(position)
            .iter()
            .position(|&legal| legal == mv)?;
        Some(MoveIndex(place as u32))
    }

    /// The move with this index, if the position has so many.
    pub(crate) fn move_at(&mut self, position: &G, index: MoveIndex) -> Option<G::Move> {
        self.legal_moves(position).get(index.0 as usize).copied()
    }

    /// The indices of a line from `start`, up to any illegal move.
    pub(crate) fn indices_of(&mut self, start: &G, line: &[G::Move]) -> Vec<MoveIndex> {
        let mut position = start.clone();
        let index_and_play = |&mv: &G::Move| {
            let index = self.index_of(&position, mv)?;
            position.play_unchecked(mv);
            Some(index)
        };
        line.iter().map_while(index_and_play).collect()
    }

    /// Plays a line of indices, up to any that is out of range, and returns its moves.
    pub(crate) fn play(&mut self, position: &mut G, line: &[MoveIndex]) -> Vec<G::Move> {
        let find_and_play = |&index: &MoveIndex| {
            let mv = self.move_at(position, index)?;
            position.play_unchecked(mv);
            Some(mv)
        };
        line.iter().map_while(find_and_play).collect()
    }
}
