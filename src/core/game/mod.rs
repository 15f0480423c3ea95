//! The [`Game`] trait: the rules of a two-player game, as the search and the trainer see them.

mod diagram;
mod exact;
mod move_index;
pub(crate) mod notation;
pub(crate) mod perft;
#[cfg(test)]
pub(crate) mod properties;
pub(crate) mod urgency;

use crate::{Error, Result};
use std::{cmp::Ordering, fmt::Debug, ops::Not};

pub(crate) use diagram::Piece;
pub use diagram::{Diagram, Look};
#[doc(hidden)]
pub use exact::{Effort, Exact, Solution};
pub(crate) use move_index::MoveIndex;
pub use notation::{Notation, play_moves, write_moves};

/// A position of a two-player game in which the sides alternate; a pass is a move.
///
/// The required methods are the rules. The provided ones are right for any game as they stand: they
/// either work the answer out from the rules, or claim nothing. Override them to make the search
/// faster or stronger.
///
/// ```
/// use evoku::game::{Game, moves_of, othello::Othello};
///
/// // A search plays a move, looks at the position, and takes the move back.
/// let mut position = Othello::default();
/// let mv = moves_of(&position)[0];
/// let undo = position.play_unchecked(mv);
/// assert_ne!(position.key(), Othello::default().key());
/// position.undo(mv, undo);
/// assert_eq!(position, Othello::default());
/// ```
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
    ///
    /// ```
    /// # use evoku::game::{Game, Notation, tictactoe::TicTacToe};
    /// let left = TicTacToe::default().read_position("X-------- O")?;
    /// let right = TicTacToe::default().read_position("--X------ O")?;
    /// assert_eq!(left.symmetric_key(), right.symmetric_key());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    fn symmetric_key(&self) -> u64 {
        self.key()
    }

    /// Plays a move after checking that it is legal.
    fn play(&mut self, mv: Self::Move) -> Result<Self::Undo> {
        self.check(mv)?;
        Ok(self.play_unchecked(mv))
    }

    /// The board and the rules, for a game whose [`Self::key`] leaves them out.
    fn variant(&self) -> u64 {
        0
    }

    /// Says why a move is illegal, if it is.
    fn check(&self, mv: Self::Move) -> Result<()> {
        if moves_of(self).contains(&mv) {
            Ok(())
        } else {
            Err(Error::notation(format!("{mv:?} is not a legal move")))
        }
    }

    /// The number of legal moves, for games that can count them faster than they list them.
    fn move_count(&self) -> usize {
        moves_of(self).len()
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
    #[inline]
    fn candidates(&self, moves: &mut Vec<Self::Move>) {
        self.legal_moves(moves);
    }

    /// A promise that a move from another position is among the candidates here, so that the search
    /// may try it before it lists them. `false` promises nothing.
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
    /// the tactics are open. Leaving a move out is always safe.
    fn threats(&self, _force: Force, _moves: &mut Vec<Self::Move>) {}

    /// Appends the forcing moves that may lead on to others, where the tactics are open. `last` is
    /// this side's previous move, if they are to build on it. Leaving a move out is always safe.
    #[doc(hidden)]
    fn combinations(&self, _last: Option<Self::Move>, moves: &mut Vec<Self::Move>) {
        self.threats(Force::Forcing, moves);
    }

    /// Where the tactics are open, says whether the opponent threatens a [`Tactics::Win`]. If so,
    /// appends every legal move that might avert it; all others must lose. `false` claims nothing.
    fn defences(&self, _moves: &mut Vec<Self::Move>) -> bool {
        false
    }

    /// What the game's own solver proves of an unfinished position. The full search asks at its
    /// root and after some of the moves there, so a hopeless attempt should end at once. One that
    /// spends nodes takes the place of threat search.
    #[doc(hidden)]
    fn solution(&self, _effort: &Effort) -> Option<Solution<Self::Move>> {
        None
    }

    /// Gets tables ready for a full search from here, which expects `effort.nodes`. It returns the
    /// most pieces for which [`Game::probe`] may answer in that search, or 0 for no probes.
    #[doc(hidden)]
    fn prepare_probes(&self, _effort: &Effort) -> usize {
        0
    }

    /// Looks an unfinished position up in the tables of at most so many pieces. The full search
    /// asks at every node.
    #[doc(hidden)]
    fn probe(&self, _pieces: usize) -> Option<Exact> {
        None
    }
}

/// The legal moves in a list of their own. A search reuses one list, through [`Game::legal_moves`].
///
/// ```
/// use evoku::game::{draughts::Draughts, moves_of};
///
/// assert_eq!(moves_of(&Draughts::default()).len(), 7);
/// ```
pub fn moves_of<G: Game>(position: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    moves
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
///
/// ```
/// use evoku::game::{Game, Tactics, gomoku::Gomoku, play_moves};
///
/// // Black has four in a row from the edge, so White must block.
/// let mut position = Gomoku::default();
/// play_moves(&mut position, "a1 h8 b1 h9 c1 j8 d1")?;
/// assert!(matches!(position.tactics(), Tactics::Forced(cell) if cell.to_string() == "e1"));
/// # Ok::<(), evoku::Error>(())
/// ```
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

/// One of the two players; `!side` is the other.
///
/// ```
/// use evoku::game::Side;
///
/// let scores = [3, 5];
/// assert_eq!(scores[(!Side::First).index()], 5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bincode::Encode, bincode::Decode)]
pub enum Side {
    /// Moves first, whatever colour the game gives it.
    #[default]
    First,
    /// Moves second.
    Second,
}

impl Side {
    /// Both sides, in the order of [`Side::index`].
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 for the first side and 1 for the second.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// The result of a finished game.
///
/// ```
/// use evoku::game::{Outcome, Side};
///
/// let outcome = Outcome::Win(Side::Second);
/// assert_eq!(Side::BOTH.map(|side| outcome.sign(side)), [-1, 1]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bincode::Encode, bincode::Decode)]
pub enum Outcome {
    /// This side has won.
    Win(Side),
    /// Nobody has won.
    Draw,
}

impl Outcome {
    /// The result of a game in which `side` ends with more, as much, or less than the other.
    #[inline]
    pub(crate) fn by_count(side: Side, comparison: Ordering) -> Self {
        match comparison {
            Ordering::Greater => Self::Win(side),
            Ordering::Less => Self::Win(!side),
            Ordering::Equal => Self::Draw,
        }
    }

    /// 1 if `side` has won, -1 if it has lost and 0 for a draw.
    #[inline]
    pub fn sign(self, side: Side) -> i32 {
        match self {
            Self::Win(winner) if winner == side => 1,
            Self::Win(_) => -1,
            Self::Draw => 0,
        }
    }
}

/// The squares of a bitboard, as the indices of its set bits, lowest first.
#[inline(always)]
pub(crate) fn squares(mut board: u64) -> impl Iterator<Item = u8> {
    // A range has a known length, so `Vec::extend` checks its capacity once.
    (0..board.count_ones()).map(move |_| {
        let square = board.trailing_zeros() as u8;
        board &= board - 1;
        square
    })
}
