//! Russian draughts on bitboards.
//!
//! Men step diagonally forwards, and capture both forwards and backwards. Kings fly: they move and
//! capture over any distance. Capturing is compulsory, but any capture may be chosen. A side that
//! cannot move has lost, and repetitions and slow endings are drawn.
//!
//! ```
//! use evoku::game::{Game, draughts::Draughts, play_moves};
//!
//! let mut position = Draughts::default();
//! play_moves(&mut position, "c3-d4 f6-e5")?;
//! assert_eq!(position.move_count(), 1, "White must capture");
//! # Ok::<(), evoku::Error>(())
//! ```

mod board;
mod draw;
mod endings;
mod fen;
mod notation;
#[cfg(test)]
mod tests;

use crate::core::{
    game::{Effort, Exact, Game, Outcome, Side, Solution, squares},
    random::mix,
};
use board::Bitboards;
use draw::{Clocks, Repetitions};

pub use board::Move;
pub(crate) use board::{DARK, Direction, LONG_DIAGONAL};
pub(crate) use draw::Counting;
pub(crate) use fen::Numbering;
pub(crate) use notation::SEPARATORS;

/// A position of Russian draughts; the default is the start, White to move.
///
/// A step is written as `c3-d4` and a capture as `c3:e5:g7`, and a position as PDN's FEN.
///
/// ```
/// use evoku::game::{Notation, draughts::Draughts, moves_of};
///
/// // White's man on c3 must take both of Black's.
/// let position = Draughts::default().read_position("W:Wc3:Bd4,f6")?;
/// assert_eq!(position.write_move(moves_of(&position)[0]), "c3:e5:g7");
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draughts {
    board: Bitboards,
    clocks: Clocks,
    history: Repetitions,
    /// The pieces that can capture. Like the outcome, it is found once for each position.
    capturers: u64,
    outcome: Option<Outcome>,
}

/// What a move overwrites.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    board: Bitboards,
    clocks: Clocks,
    history_entry: u64,
    capturers: u64,
}

impl Default for Draughts {
    fn default() -> Self {
        Self::new(Bitboards::START)
    }
}

impl Draughts {
    /// A position with no history, and so with no progress towards a draw.
    fn new(board: Bitboards) -> Self {
        let clocks = Clocks::default();
        let mut position = Self {
            board,
            clocks,
            history: Repetitions::default(),
            capturers: 0,
            outcome: None,
        };
        position.history.record(clocks, &board);
        position.update_status();
        position
    }

    /// This position, in a game whose endings are counted so.
    pub(crate) fn counted_by(mut self, counting: Counting) -> Self {
        self.clocks.counting = counting;
        self
    }

    /// Suspends the draw rules until so many moves have been played.
    pub(crate) fn postpone_draws(&mut self, plies: u16) {
        self.clocks.postponement = plies;
        self.update_status();
    }

    /// A side's men: bit 0 is a1, bit 7 is h1 and bit 63 is h8. Light squares stay clear.
    #[inline(always)]
    pub(crate) fn men(&self, side: Side) -> u64 {
        self.board.pieces[side.index()] & !self.board.kings
    }

    /// A side's kings, laid out as in [`Draughts::men`].
    #[inline(always)]
    pub(crate) fn kings(&self, side: Side) -> u64 {
        self.board.pieces[side.index()] & self.board.kings
    }

    /// Finds the capturers and the outcome. A side that cannot move loses even if a draw is due.
    #[inline]
    fn update_status(&mut self) {
        self.capturers = self.board.capturers();
        self.outcome = if self.capturers == 0 && !self.board.can_step() {
            Some(Outcome::Win(!self.board.side))
        } else if self.clocks.reached_limit(&self.board).is_some()
            || self.history.is_threefold(self.clocks)
        {
            (self.clocks.postponement == 0).then_some(Outcome::Draw)
        } else {
            None
        };
    }
}

impl Game for Draughts {
    type Move = Move;
    type Undo = Undo;

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.board.side
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.outcome.is_none() {
            self.board.moves(self.capturers, moves);
        }
    }

    fn play_unchecked(&mut self, mv: Move) -> Undo {
        let clocks = self.clocks;
        let board = self.board;
        self.board.play(mv);
        self.clocks = clocks.advanced(&board, mv, &self.board);
        let undo = Undo {
            board,
            clocks,
            history_entry: self.history.record(self.clocks, &self.board),
            capturers: self.capturers,
        };
        self.update_status();
        undo
    }

    #[inline]
    fn undo(&mut self, _mv: Move, undo: Undo) {
        self.history.restore(self.clocks, undo.history_entry);
        self.board = undo.board;
        self.clocks = undo.clocks;
        self.capturers = undo.capturers;
        // A move was played from this position, so the game was not over.
        self.outcome = None;
    }

    /// Covers the pieces, the side to move and the progress towards a draw.
    #[inline]
    fn key(&self) -> u64 {
        let Bitboards { kings, side, .. } = self.board;
        let [white, black] = self.board.pieces;
        // Mirroring the rows moves a bitboard onto the light squares, where it overlaps nothing.
        let pieces = mix(mix(white | black.swap_bytes()) ^ kings);
        // Stored matches know their games by the keys that the first edition gave.
        if self.clocks.counting == Counting::FirstEdition {
            return pieces ^ mix(side.index() as u64);
        }
        let counts = self.clocks.key(&self.board) << 1 | side.index() as u64;
        pieces ^ mix(counts) ^ self.history.key(self.clocks)
    }

    /// The one symmetry turns the board round and swaps the colours, so this hashes the board as
    /// the side to move sees it.
    fn symmetric_key(&self) -> u64 {
        let board = &self.board;
        let seen = |bits: u64| match board.side {
            Side::First => bits,
            Side::Second => bits.reverse_bits(),
        };
        mix(mix(mix(seen(board.own())) ^ seen(board.other())) ^ seen(board.kings))
    }

    #[inline]
    fn move_count(&self) -> usize {
        if self.outcome.is_some() {
            0
        } else if self.capturers == 0 {
            self.board.step_count()
        } else {
            squares(self.capturers)
                .map(|from| self.board.capture_count(from))
                .sum()
        }
    }

    #[inline(always)]
    fn is_quiet(&self) -> bool {
        self.capturers == 0
    }

    /// Numbers a move by its start and end. Halving a square's number counts the 32 dark squares.
    #[inline(always)]
    fn move_slot(mv: Move) -> usize {
        usize::from(mv.from / 2) * 32 + usize::from(mv.to / 2)
    }

    fn solution(&self, effort: &Effort) -> Option<Solution<Move>> {
        endings::solution(self, effort)
    }

    fn prepare_probes(&self, effort: &Effort) -> usize {
        endings::prepare(self, effort)
    }

    #[inline]
    fn probe(&self, pieces: usize) -> Option<Exact> {
        endings::probe(self, pieces)
    }
}
