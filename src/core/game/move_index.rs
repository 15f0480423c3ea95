//! A form of moves that is the same for every game.

use super::{Game, moves_of};
use bincode::{Decode, Encode};

/// A move as its place among the legal moves of its position.
///
/// Front ends, files and messages hold moves so, and need not know the game's own type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) struct MoveIndex(pub u32);

impl MoveIndex {
    /// The move's index, unless it is illegal.
    pub(crate) fn of<G: Game>(position: &G, mv: G::Move) -> Option<Self> {
        let place = moves_of(position).iter().position(|&legal| legal == mv)?;
        Some(Self(place as u32))
    }

    /// The move with this index, if the position has so many.
    pub(crate) fn move_in<G: Game>(self, position: &G) -> Option<G::Move> {
        moves_of(position).get(self.0 as usize).copied()
    }

    /// The indices of a line from `start`, up to any illegal move.
    pub(crate) fn of_line<G: Game>(start: &G, line: &[G::Move]) -> Vec<Self> {
        let mut position = start.clone();
        let mut legal_moves = Vec::new();
        let index_and_play = |&mv: &G::Move| {
            legal_moves.clear();
            position.legal_moves(&mut legal_moves);
            let place = legal_moves.iter().position(|&legal| legal == mv)?;
            position.play_unchecked(mv);
            Some(Self(place as u32))
        };
        line.iter().map_while(index_and_play).collect()
    }

    /// Plays a line of indices, up to any that is out of range, and returns its moves.
    pub(crate) fn play<G: Game>(position: &mut G, line: &[Self]) -> Vec<G::Move> {
        let mut legal_moves = Vec::new();
        let find_and_play = |index: &Self| {
            legal_moves.clear();
            position.legal_moves(&mut legal_moves);
            let &mv = legal_moves.get(index.0 as usize)?;
            position.play_unchecked(mv);
            Some(mv)
        };
        line.iter().map_while(find_and_play).collect()
    }
}
