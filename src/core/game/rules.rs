//! The `Game` trait: what the player and the trainer need to know of a game.

use super::{Outcome, Side};
use crate::{Error, Result};
use std::fmt::Debug;

/// A position of a two-player game in which the sides alternate; a pass is a move.
///
/// The required methods are the rules. The provided ones are hints that make the search faster or
/// stronger, and their defaults are right for any game.
pub trait Game: Clone + Send + Sync + 'static {
    /// A move.
    type Move: Copy + Eq + Debug + Send + Sync + 'static;
    /// What [`Game::undo`] needs besides the move.
    type Undo: Copy;

    /// A promise that wherever [`Game::tactics`] gives [`Tactics::Open`], every move leads to a
    /// quiet position that nobody has won. The search then scores its last ply without playing the
    /// moves.
    const TACTICS_FORESEE_THE_END: bool = false;

    /// Whether a position has so many moves, as on a large board, that the full search does better
    /// to drop those that the evaluator ranks last.
    const HAS_MANY_MOVES: bool = false;

    /// Whose turn it is. It passes to the other side after every move, the last one included.
    fn side_to_move(&self) -> Side;

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;

    /// Appends every legal move, in an order that depends on the position alone. There is at least
    /// one until the game is over, and none after.
    fn legal_moves(&self, moves: &mut Vec<Self::Move>);

    /// Plays a move without checking it. An illegal move leaves a meaningless position.
    fn play_unchecked(&mut self, mv: Self::Move) -> Self::Undo;

    /// Takes back the last move played.
    fn undo(&mut self, mv: Self::Move, undo: Self::Undo);

    /// A hash of the position, such as a Zobrist key. It differs between positions, barring rare
    /// collisions.
    fn key(&self) -> u64;

    /// Like [`Game::key`], but equal for positions that a symmetry of the rules maps onto each
    /// other. Matches count such openings as repeats. It is not used in a search, so it may be slow.
    fn symmetric_key(&self) -> u64 {
        self.key()
    }

    /// Plays a move after checking that it is legal.
    fn play(&mut self, mv: Self::Move) -> Result<Self::Undo> {
        self.check(mv)?;
        Ok(self.play_unchecked(mv))
    }

    /// Says why a move is illegal, if it is.
    fn check(&self, mv: Self::Move) -> Result<()> {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        if moves.contains(&mv) {
            Ok(())
        } else {
            Err(Error::notation(format!("{mv:?} is not a legal move")))
        }
    }

    /// The number of legal moves, for games that can count them faster than they list them.
    fn move_count(&self) -> usize {
        let mut moves = Vec::new();
        self.legal_moves(&mut moves);
        moves.len()
    }

    /// By how much a won game was won, from 1 to 1,000, such as a difference in pieces. Without
    /// [`Game::remaining_plies`], analysis gives only a lower bound on it.
    fn margin(&self) -> i32 {
        1
    }

    /// In a game that fills its board, the moves left at most, passes aside. The solver then goes
    /// straight to the end instead of deepening, and takes equal keys for equal results.
    fn remaining_plies(&self) -> Option<usize> {
        None
    }

    /// Whether the position can be scored as it stands. The search plays on until it can.
    fn is_quiet(&self) -> bool {
        true
    }

    /// What the rules alone say about an unfinished position.
    fn tactics(&self) -> Tactics<Self::Move> {
        Tactics::Open
    }

    /// Appends the legal moves worth searching: at least one until the game is over.
    fn candidates(&self, moves: &mut Vec<Self::Move>) {
        self.legal_moves(moves);
    }

    /// Whether a move from another position is among the candidates here. `false` is always safe.
    fn is_candidate(&self, _mv: Self::Move) -> bool {
        false
    }

    /// Appends the moves from which a random opening chooses.
    fn opening_moves(&self, moves: &mut Vec<Self::Move>) {
        self.legal_moves(moves);
    }

    /// A number below 1,024 for a move, wherever it is played. The full search tries a move earlier
    /// if its slot did well in other positions. Moves may share a slot.
    fn move_slot(_mv: Self::Move) -> usize {
        0
    }

    /// Appends the legal moves that attack with at least this force, the most forcing first, where
    /// the tactics are open.
    fn threats(&self, _force: Force, _moves: &mut Vec<Self::Move>) {}

    /// Appends the forcing moves that may lead on to others, where the tactics are open. `last` is
    /// this side's previous move, if they are to build on it. Leaving a move out is always safe.
    #[doc(hidden)]
    fn combinations(&self, _last: Option<Self::Move>, moves: &mut Vec<Self::Move>) {
        self.threats(Force::Forcing, moves);
    }

    /// Where the tactics are open, says whether the opponent threatens a [`Tactics::Win`]. If so,
    /// appends every legal move that might avert it; all others must lose.
    fn defences(&self, _moves: &mut Vec<Self::Move>) -> bool {
        false
    }
}

/// Plays a line of moves that are known to be legal.
pub(crate) fn play_line<G: Game>(position: &mut G, moves: &[G::Move]) {
    for &mv in moves {
        position.play_unchecked(mv);
    }
}

/// How little choice an attacking move leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Force {
    /// One reply: four in a row, where five win.
    Forcing,
    /// A few replies: three in a row with both ends open.
    Threatening,
}

/// What the rules alone say about a position, whatever the evaluator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tactics<M> {
    /// Nothing: the search decides.
    Open,
    /// No other move does better than this one.
    Forced(M),
    /// This move wins within this many plies, itself included.
    Win(M, u8),
}
