//! The pieces, and their moves. Bit 0 is a1, bit 7 is h1 and bit 63 is h8; only dark squares are used.
//!
//! A capture must go on while it can. Captured pieces stay on the board until the move is over, so
//! they block the way and cannot be jumped twice. A man that reaches the far row is crowned at
//! once, and goes on as a king.

use crate::core::game::{Side, squares};

/// The 32 squares on which the game is played.
pub(crate) const DARK: u64 = 0xaa55_aa55_aa55_aa55;
/// The diagonal from a1 to h8.
pub(crate) const LONG_DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// The start, and a landing for each of the 18 squares off the edge on which a piece can be taken.
const LONGEST_ROUTE: usize = 19;

/// A step or a whole capture. Routes with the same start, end and captured pieces are one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub(super) from: u8,
    pub(super) to: u8,
    /// Whether a man becomes a king, at the end or on the way.
    pub(super) crowns: bool,
    /// The squares of the captured pieces; none for a step.
    pub(super) captured: u64,
}

impl Move {
    /// The squares on which it starts and ends.
    #[inline(always)]
    pub(crate) fn ends(self) -> [u8; 2] {
        [self.from, self.to]
    }

    /// How many pieces it takes.
    #[inline(always)]
    pub(crate) fn captures(self) -> u32 {
        self.captured.count_ones()
    }
}

/// A step along a diagonal, as a distance in bits.
#[derive(Clone, Copy)]
pub(crate) struct Direction(i8);

impl Direction {
    /// Up and left, up and right, down and left, down and right. This order fixes that of the
    /// moves.
    pub(crate) const ALL: [Self; 4] = [Self(7), Self(9), Self(-9), Self(-7)];

    /// The two directions in which a side's men step.
    #[inline(always)]
    pub(super) fn forward(side: Side) -> [Self; 2] {
        match side {
            Side::First => [Self(7), Self(9)],
            Side::Second => [Self(-9), Self(-7)],
        }
    }

    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        Self(-self.0)
    }

    /// Moves every square one step. A step over the side lands on a light square and is dropped.
    #[inline(always)]
    pub(crate) fn step(self, squares: u64) -> u64 {
        let shifted = if self.0 > 0 {
            squares << self.0
        } else {
            squares >> -self.0
        };
        shifted & DARK
    }

    /// The empty squares that can be reached from `squares` without passing a piece.
    #[inline(always)]
    pub(crate) fn slide(self, squares: u64, empty: u64) -> u64 {
        let mut reached = 0;
        let mut front = self.step(squares) & empty;
        while front != 0 {
            reached |= front;
            front = self.step(front) & empty;
        }
        reached
    }
}

/// The row on which a side's men become kings.
#[inline(always)]
pub(super) fn crowning_row(side: Side) -> u64 {
    match side {
        Side::First => 0xff << 56,
        Side::Second => 0xff,
    }
}

/// A position without its history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bitboards {
    /// Each side's men and kings together.
    pub pieces: [u64; 2],
    /// The kings of both sides.
    pub kings: u64,
    pub side: Side,
}

impl Bitboards {
    /// Each side fills the dark squares of its nearest three rows.
    pub(super) const START: Self = Self {
        pieces: [DARK & 0xff_ffff, DARK & (0xff_ffff << 40)],
        kings: 0,
        side: Side::First,
    };

    /// The pieces of the side to move.
    #[inline(always)]
    pub(super) fn own(&self) -> u64 {
        self.pieces[self.side.index()]
    }

    /// The opponent's pieces.
    #[inline(always)]
    pub(super) fn other(&self) -> u64 {
        self.pieces[(!self.side).index()]
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        DARK & !(self.pieces[0] | self.pieces[1])
    }

    /// The pieces of the side to move that can capture.
    ///
    /// It works backwards from all landing squares at once. An opposing piece one step back from an
    /// empty square is exposed. Any piece one step further back can take it, and so can a king
    /// further back still, across empty squares.
    #[inline]
    pub(super) fn capturers(&self) -> u64 {
        let empty = self.empty();
        let kings = self.own() & self.kings;
        let mut capturers = 0;
        for back in Direction::ALL {
            let exposed = back.step(empty) & self.other();
            capturers |= back.step(exposed) & self.own();
            if kings != 0 {
                capturers |= back.step(back.slide(exposed, empty)) & kings;
            }
        }
        capturers
    }

    /// Whether the side to move has a move that captures nothing.
    #[inline]
    pub(super) fn can_step(&self) -> bool {
        let kings = self.own() & self.kings;
        let reach = |ahead: Direction| ahead.step(self.own()) | ahead.reversed().step(kings);
        Direction::forward(self.side)
            .into_iter()
            .any(|ahead| reach(ahead) & self.empty() != 0)
    }

    /// The number of moves that capture nothing.
    #[inline]
    pub(super) fn step_count(&self) -> usize {
        let empty = self.empty();
        let men = self.own() & !self.kings;
        let kings = self.own() & self.kings;

        let mut count = 0;
        for ahead in Direction::forward(self.side) {
            count += (ahead.step(men) & empty).count_ones();
        }
        if kings != 0 {
            // Kings block one another, so no two reach a square from the same direction.
            for direction in Direction::ALL {
                count += direction.slide(kings, empty).count_ones();
            }
        }
        count as usize
    }

    /// Appends the men's moves that capture nothing.
    #[inline]
    pub(super) fn men_steps(&self, moves: &mut Vec<Move>) {
        let empty = self.empty();
        for ahead in Direction::forward(self.side) {
            let movers = ahead.reversed().step(empty) & self.own() & !self.kings;
            for from in squares(movers) {
                let target = ahead.step(1 << from);
                let crowns = target & crowning_row(self.side) != 0;
                moves.push(Move {
                    from,
                    to: target.trailing_zeros() as u8,
                    crowns,
                    captured: 0,
                });
            }
        }
    }

    /// Appends the moves that capture nothing: the men's, then the kings'.
    #[inline]
    pub(super) fn steps(&self, moves: &mut Vec<Move>) {
        self.men_steps(moves);
        let empty = self.empty();
        for from in squares(self.own() & self.kings) {
            let mut targets = 0;
            for direction in Direction::ALL {
                targets |= direction.slide(1 << from, empty);
            }
            for to in squares(targets) {
                moves.push(Move {
                    from,
                    to,
                    crowns: false,
                    captured: 0,
                });
            }
        }
    }

    /// Appends the legal moves, given the [`Bitboards::capturers`].
    #[inline]
    pub(super) fn moves(&self, capturers: u64, moves: &mut Vec<Move>) {
        if capturers == 0 {
            self.steps(moves);
        } else {
            for from in squares(capturers) {
                self.captures(from, moves);
            }
        }
    }

    /// Plays a move, which must be legal.
    #[inline]
    pub(super) fn play(&mut self, mv: Move) {
        let from = 1 << mv.from;
        let to = 1 << mv.to;
        let ends_as_king = mv.crowns || self.kings & from != 0;
        let placed_king = if ends_as_king { to } else { 0 };

        // A capture may end where it began, so the piece is lifted before it is put down.
        self.pieces[self.side.index()] = (self.own() & !from) | to;
        self.pieces[(!self.side).index()] &= !mv.captured;
        self.kings = (self.kings & !(from | mv.captured)) | placed_king;
        self.side = !self.side;
    }

    /// Visits every complete capture by the piece on `from`, with its route: the start and each
    /// landing square. A move is visited once for each of its routes.
    pub(super) fn visit_routes(&self, from: u8, visit: impl FnMut(Move, &[u8])) {
        let is_king = self.kings >> from & 1 == 1;
        let mut search = CaptureSearch {
            empty: self.empty() | 1 << from,
            opponents: self.other(),
            crowning_row: if is_king { 0 } else { crowning_row(self.side) },
            route: [from; LONGEST_ROUTE],
            visit,
        };
        let start = Move {
            from,
            to: from,
            crowns: false,
            captured: 0,
        };
        search.continue_capture(start, is_king, 1);
    }

    /// Appends the distinct captures by the piece on `from`.
    pub(super) fn captures(&self, from: u8, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.visit_routes(from, |mv, _| {
            if !moves[first..].contains(&mv) {
                moves.push(mv);
            }
        });
    }

    /// The number of distinct captures by the piece on `from`. A single jump has one route only, so
    /// the usual capture is counted without a list.
    pub(super) fn capture_count(&self, from: u8) -> usize {
        let mut single_jumps = 0;
        let mut longer = Vec::new();
        self.visit_routes(from, |mv, route| match route {
            [_, _] => single_jumps += 1,
            _ if longer.contains(&mv) => {}
            _ => longer.push(mv),
        });
        single_jumps + longer.len()
    }
}

/// A depth-first search for one piece's captures, one jump at a time.
struct CaptureSearch<V> {
    /// The squares that the piece may cross or land on: its own start, but never a captured
    /// piece's.
    empty: u64,
    opponents: u64,
    /// Where the piece is crowned; nowhere if it began as a king.
    crowning_row: u64,
    /// The start and the landing squares so far.
    route: [u8; LONGEST_ROUTE],
    /// Called with each complete capture and its route.
    visit: V,
}

impl<V: FnMut(Move, &[u8])> CaptureSearch<V> {
    /// Visits every way to continue `so_far`, whose route has `length` squares. Returns whether
    /// there was any.
    fn continue_capture(&mut self, so_far: Move, is_king: bool, length: usize) -> bool {
        let here = 1 << so_far.to;
        let mut has_jumped = false;
        for direction in Direction::ALL {
            // A king may cross empty squares both before and after the piece that it jumps.
            let approach = if is_king {
                here | direction.slide(here, self.empty)
            } else {
                here
            };
            let jumped = direction.step(approach) & self.opponents & !so_far.captured;
            let landings = if is_king {
                direction.slide(jumped, self.empty)
            } else {
                direction.step(jumped) & self.empty
            };
            if landings != 0 {
                has_jumped = true;
                let crowns = so_far.crowns || landings & self.crowning_row != 0;
                let taken = Move {
                    crowns,
                    captured: so_far.captured | jumped,
                    ..so_far
                };
                self.land(taken, landings, is_king || crowns, length);
            }
        }
        has_jumped
    }

    /// Tries each landing square of one jump. A king must choose one from which the capture goes
    /// on, if there is any; otherwise each of them ends a move.
    fn land(&mut self, taken: Move, landings: u64, is_king: bool, length: usize) {
        let mut goes_on = false;
        for to in squares(landings) {
            self.route[length] = to;
            goes_on |= self.continue_capture(Move { to, ..taken }, is_king, length + 1);
        }
        if !goes_on {
            for to in squares(landings) {
                self.route[length] = to;
                (self.visit)(Move { to, ..taken }, &self.route[..=length]);
            }
        }
    }
}
