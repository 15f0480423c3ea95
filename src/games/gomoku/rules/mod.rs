//! Gomoku: the first to put five stones in a row wins.
//!
//! ```
//! use evoku::game::{Game, Outcome, Side, gomoku::Gomoku, play_moves};
//!
//! let mut position = Gomoku::default();
//! play_moves(&mut position, "h8 a1 i8 a2 j8 a3 k8 a4 l8")?;
//! assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
//! # Ok::<(), evoku::Error>(())
//! ```

mod board;
mod line;
mod moves;
#[cfg(test)]
pub(crate) mod naive;
mod notation;
mod renju;
mod setup;
mod solver;
#[cfg(test)]
mod tests;

use crate::{
    Error, Result,
    core::{
        game::{Outcome, Side},
        inlined,
        random::mix,
    },
};
use board::LineBoard;
use line::Windows;
use serde::{Deserialize, Serialize};
use std::fmt;

pub use board::Cell;
pub(crate) use board::{DIAGONALS, LINES, LineSet, MAX_SIZE, MIN_SIZE};
pub(crate) use line::Line;
pub(crate) use notation::Point;
pub use solver::{Finding, Goal, Win};

/// What counts as a win, and what Black may not play.
///
/// ```
/// use evoku::game::{gomoku::{Gomoku, Rule}, play_moves};
///
/// // Black's last move makes two open threes at once.
/// let moves = "f8 a1 g8 o1 h9 a15 h10 o15 h8";
/// assert!(play_moves(&mut Gomoku::new(15, Rule::Freestyle)?, moves).is_ok());
/// assert!(play_moves(&mut Gomoku::new(15, Rule::Renju)?, moves).is_err());
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five win.
    Standard,
    /// Black needs exactly five and may not play an overline, a double four or a double three.
    Renju,
}

impl Rule {
    /// Whether six or more in a row fail to win for `side`.
    #[inline(always)]
    pub(crate) fn needs_exactly_five(self, side: Side) -> bool {
        self == Self::Standard || self.restricts(side)
    }

    /// Whether `side` has forbidden moves.
    #[inline(always)]
    pub(crate) fn restricts(self, side: Side) -> bool {
        self == Self::Renju && side == Side::First
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
        })
    }
}

/// A gomoku position. The default is the empty 15×15 board under freestyle rules.
///
/// ```
/// use evoku::game::{Game, Side, gomoku::{Cell, Gomoku, Rule}};
///
/// let mut position = Gomoku::new(9, Rule::Standard)?;
/// let centre = Cell::new(4, 4).unwrap();
/// position.play(centre)?;
/// assert_eq!(position.stone(centre), Some(Side::First));
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gomoku {
    board: LineBoard,
    /// A bit for each stone, by row, with two spare rows at either end.
    rows: [u32; MAX_SIZE as usize + 4],
    threat_lines: ThreatLines,
    /// The Zobrist key of the stones: the exclusive or of a hash of each.
    key: u64,
    stones: u16,
    size: u8,
    rule: Rule,
    side_to_move: Side,
    outcome: Option<Outcome>,
}

/// For each side, the lines with a window of five cells that it can still fill and that holds four
/// or three of its stones. Tactics need to look at these lines only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct ThreatLines {
    with_four: [LineSet; 2],
    with_three: [LineSet; 2],
}

/// What taking back a gomoku move needs.
#[derive(Clone, Copy, Debug)]
pub struct Undo(ThreatLines);

impl Default for Gomoku {
    fn default() -> Self {
        Self::empty(15, Rule::Freestyle)
    }
}

impl Gomoku {
    /// An empty board of 5 to 20 cells a side.
    pub fn new(size: u8, rule: Rule) -> Result<Self> {
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            let problem = format!("there is no gomoku board of size {size}");
            let fix = format!("choose a size from {MIN_SIZE} to {MAX_SIZE}");
            return Err(Error::argument(problem).fix(fix));
        }
        Ok(Self::empty(size, rule))
    }

    fn empty(size: u8, rule: Rule) -> Self {
        Self {
            board: LineBoard::empty(size.into()),
            rows: Default::default(),
            threat_lines: ThreatLines::default(),
            key: 0,
            stones: 0,
            size,
            rule,
            side_to_move: Side::First,
            outcome: None,
        }
    }

    /// This position with more stones, in any order and number, and with the given side to move.
    pub(crate) fn with_stones(&self, stones: &[(Cell, Side)], side_to_move: Side) -> Result<Self> {
        let mut position = self.clone();
        for &(cell, side) in stones {
            position.check_vacant(cell)?;
            position.put(cell, side);
        }
        position.side_to_move = side_to_move;
        position.outcome = match position.five() {
            Some((winner, _)) => Some(Outcome::Win(winner)),
            None => position.is_stuck().then_some(Outcome::Draw),
        };
        Ok(position)
    }

    /// The number of cells along a side.
    #[inline(always)]
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// The rules in force.
    #[inline(always)]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Whose stone is on a cell.
    #[inline]
    pub fn stone(&self, cell: Cell) -> Option<Side> {
        Side::BOTH
            .into_iter()
            .find(|&side| self.line(cell.row()).stones(side).contains(cell.column()))
    }

    #[inline(always)]
    pub(crate) fn line(&self, line: usize) -> Line {
        self.board.line(line)
    }

    /// Every cell, row by row from a1.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let size = self.size();
        (0..size).flat_map(move |row| (0..size).map(move |column| Cell::at(column, row)))
    }

    /// Every stone, row by row from a1.
    pub(crate) fn stones(&self) -> impl Iterator<Item = (Cell, Side)> {
        (0..self.size()).flat_map(move |row| {
            let cells = self
                .line(row)
                .occupied()
                .map(move |column| Cell::at(column, row));
            cells.filter_map(|cell| Some((cell, self.stone(cell)?)))
        })
    }

    /// The side that has made five, and the cells of that five.
    fn five(&self) -> Option<(Side, Vec<Cell>)> {
        Side::BOTH.into_iter().find_map(|side| {
            let line = (0..LINES).find(|&line| self.windows(line, side).has_five())?;
            let places = self.windows(line, side).five();
            Some((side, places.map(|at| Cell::on_line(line, at)).collect()))
        })
    }

    #[inline(always)]
    fn empty_count(&self) -> usize {
        self.size() * self.size() - usize::from(self.stones)
    }

    #[inline(always)]
    fn windows(&self, line: usize, side: Side) -> Windows {
        self.line(line)
            .windows(side, self.rule.needs_exactly_five(side))
    }

    /// Whether `side` may play on this empty cell.
    #[inline(always)]
    fn allows(&self, cell: Cell, side: Side) -> bool {
        !self.rule.restricts(side) || renju::foul(&self.board, cell).is_none()
    }

    /// The name of the foul that the side to move would commit by playing here, if any.
    pub(crate) fn foul(&self, cell: Cell) -> Option<&'static str> {
        let may_foul = self.outcome.is_none()
            && self.rule.restricts(self.side_to_move)
            && self.is_vacant(cell);
        may_foul.then(|| renju::foul(&self.board, cell))?
    }

    #[inline(always)]
    fn is_vacant(&self, cell: Cell) -> bool {
        self.line(cell.row()).empties().contains(cell.column())
    }

    /// The empty cells, row by row from a1.
    #[inline(always)]
    fn vacant(&self) -> impl Iterator<Item = Cell> {
        (0..self.size()).flat_map(move |row| {
            let columns = self.line(row).empties();
            columns.map(move |column| Cell::at(column, row))
        })
    }

    /// The cells on which the side to move may play, were the game to go on.
    pub(crate) fn playable(&self) -> impl Iterator<Item = Cell> {
        self.cells()
            .filter(|&cell| self.is_vacant(cell) && self.allows(cell, self.side_to_move))
    }

    /// Whether the side to move has no cell to play on, which is a draw.
    #[inline(always)]
    fn is_stuck(&self) -> bool {
        self.empty_count() == 0
            || self.rule.restricts(self.side_to_move) && self.playable().next().is_none()
    }

    fn check_vacant(&self, cell: Cell) -> Result<()> {
        let problem = match self.stone(cell) {
            Some(_) => format!("{cell} is taken"),
            None if self.is_vacant(cell) => return Ok(()),
            None => format!("{cell} is off the board"),
        };
        Err(Error::notation(problem).fix("choose an empty cell"))
    }

    /// The empty cells of a row that lie within two cells of a stone, as a bit for each column.
    #[inline(always)]
    fn nearby(&self, row: usize) -> u32 {
        let Some(&[a, b, here, c, d]) = self.rows.get(row..row + 5) else {
            return 0;
        };
        let near = a | b | here | c | d;
        (near | near << 1 | near << 2 | near >> 1 | near >> 2) & !here & ((1 << self.size) - 1)
    }

    /// Appends the empty cells within two cells of a stone. They are written eight at a time from a
    /// table and then cut to length, which spares a mispredicted branch on every row.
    #[inline(always)]
    fn list_nearby(&self, moves: &mut Vec<Cell>) {
        // A power of two above the number of cells, so that `% ROOM` spares a bounds check.
        const ROOM: usize = 512;
        let mut nearby = [0; MAX_SIZE as usize];
        for (row, columns) in nearby.iter_mut().enumerate() {
            *columns = self.nearby(row);
        }

        let mut cells = [Cell::at(0, 0); ROOM + 8];
        let mut count = 0;
        for (row, &columns) in nearby.iter().enumerate().take(self.size()) {
            let mut add_eight = |first: usize| {
                let eight = (columns >> first) as u8;
                let marked = Cell::at(first, row).marked_after(eight);
                inlined::copy(&mut cells[count % ROOM..], &marked);
                count += eight.count_ones() as usize;
            };
            add_eight(0);
            add_eight(8);
            if self.size > 16 {
                add_eight(16);
            }
        }
        moves.extend_from_slice(&cells[..count]);
    }

    /// Adds a stone to `rows` and `key`, or removes it from them.
    #[inline(always)]
    fn toggle(&mut self, cell: Cell, side: Side) {
        self.rows[cell.row() + 2] ^= 1 << cell.column();
        self.key ^= mix((cell.slot() * 2 + side.index()) as u64);
    }

    /// Places a stone and says whether it made five.
    #[inline(always)]
    fn put(&mut self, cell: Cell, side: Side) -> bool {
        self.board.put(cell, side);
        self.toggle(cell, side);
        self.stones += 1;

        // A stone can only take the opponent's threats away, so only the opponent's threat lines
        // through it need another look.
        let other = (!side).index();
        let touched = LineSet::through(cell);
        let opponent_lines =
            self.threat_lines.with_three[other].with(self.threat_lines.with_four[other]);
        for line in touched.without(touched.without(opponent_lines)) {
            self.update_threat_lines(line, !side);
        }

        // It changes its own side's threats only on a line with two more of its stones near it.
        // Marking those lines first leaves one hard branch in place of four.
        let crossings = cell.crossings();
        let mut directions: u32 = 0;
        for (direction, &(line, place)) in crossings.iter().enumerate() {
            let near = self.line(line).stones(side).near_or_beside(place);
            directions |= u32::from(near.has_three()) << direction;
        }
        let mut made_five = false;
        while directions != 0 {
            let (line, _) = crossings[directions.trailing_zeros() as usize % crossings.len()];
            made_five |= self.update_threat_lines(line, side);
            directions &= directions - 1;
        }
        made_five
    }

    /// Removes the stone that was put last.
    #[inline(always)]
    fn take_back(&mut self, cell: Cell, side: Side, undo: Undo) {
        self.board.clear(cell);
        self.toggle(cell, side);
        self.stones = self.stones.saturating_sub(1);
        self.threat_lines = undo.0;
    }

    /// Records whether `side` has a three or a four on a line, and says whether it has five.
    #[inline(always)]
    fn update_threat_lines(&mut self, line: usize, side: Side) -> bool {
        let windows = self.windows(line, side);
        self.threat_lines.with_four[side.index()].set(line, windows.has_four());
        self.threat_lines.with_three[side.index()].set(line, windows.has_three());
        windows.has_five()
    }
}
