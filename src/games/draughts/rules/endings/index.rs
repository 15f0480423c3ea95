//! Which table holds a position, and where in it.
//!
//! A table is for one pair of [`Army`]s, with either side to move. It is a row of *slices*, one for
//! each placement of the men, and a slice has an entry for each placement of the kings. A placement
//! is numbered by the combinatorial number system: squares `a < b < c` give C(a,1) + C(b,2) + C(c,3).
//!
//! Where three pieces face a lone king, the best play depends on how long that king has held the long
//! diagonal (article 7.2.7). Those slices have a *layer* for each count.

use crate::{
    core::game::{Side, squares},
    games::draughts::rules::{
        board::{Bitboards, DARK},
        draw::LONG_DIAGONAL_PLIES,
    },
};
use std::ops::Range;

/// The most pieces in any table.
pub(super) const MOST_PIECES: usize = 5;
/// The rows on which a man can stand.
const ROWS: usize = 7;
/// The number of armies of up to four pieces, which White may have, and of up to two for Black.
const WHITE_ARMIES: usize = armies_within(MOST_PIECES - 1);
const BLACK_ARMIES: usize = armies_within(MOST_PIECES / 2);

/// `CHOOSE[k][n]` is the number of ways to put `k` pieces on `n` squares.
const CHOOSE: [[u32; 33]; MOST_PIECES] = {
    let mut choose = [[0; 33]; MOST_PIECES];
    choose[0] = [1; 33];
    let mut k = 1;
    while k < MOST_PIECES {
        let mut n = 1;
        while n <= 32 {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    choose
};

/// What one side has. A step or a crowning leads to an army that is no later in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Army {
    pub pieces: usize,
    pub men: usize,
    /// The steps that the rearmost man needs to be crowned; 0 without men.
    pub rows: usize,
}

impl Army {
    /// Every army of up to this many pieces, in order.
    fn all(most_pieces: usize) -> Vec<Self> {
        let mut armies = Vec::new();
        for pieces in 1..=most_pieces {
            for men in 0..=pieces {
                for rows in men.min(1)..=men.min(1) * ROWS {
                    armies.push(Self { pieces, men, rows });
                }
            }
        }
        armies
    }

    #[inline]
    pub(super) fn of(board: &Bitboards, side: Side) -> Self {
        let pieces = board.pieces[side.index()];
        let men = pieces & !board.kings;
        let behind_rearmost = match side {
            Side::First => men.trailing_zeros(),
            Side::Second => men.leading_zeros(),
        };
        Self {
            pieces: count(pieces),
            men: count(men),
            rows: ROWS.saturating_sub(behind_rearmost as usize / 8),
        }
    }

    /// Its place in [`Army::all`].
    #[inline]
    fn number(self) -> usize {
        armies_within(self.pieces - 1) + ROWS * self.men.saturating_sub(1) + self.rows
    }

    /// The numbers of its men's placements. Their squares are counted from the far end, so a step
    /// lowers the number, and the placements with the same rearmost row lie together.
    #[inline]
    fn men_numbers(self) -> Range<usize> {
        let within = |rows: usize| CHOOSE[self.men][4 * rows] as usize;
        self.rows.checked_sub(1).map_or(0, within)..within(self.rows)
    }
}

/// The number of armies of up to so many pieces. Of each size, one has no men, and each number of men
/// has one for each row.
#[inline]
const fn armies_within(pieces: usize) -> usize {
    pieces + ROWS * pieces * (pieces + 1) / 2
}

/// The number of pieces. They are so few that this beats `count_ones` without its instruction.
#[inline(always)]
fn count(mut pieces: u64) -> usize {
    let mut count = 0;
    while pieces != 0 {
        pieces &= pieces - 1;
        count += 1;
    }
    count
}

/// The number of a placement. `number_of` numbers a square, and rises with it.
#[inline(always)]
fn placement_number(mut pieces: u64, number_of: impl Fn(usize) -> usize) -> usize {
    let mut number = 0;
    let mut k = 0;
    while pieces != 0 {
        k += 1;
        number += CHOOSE[k][number_of(pieces.trailing_zeros() as usize)] as usize;
        pieces &= pieces - 1;
    }
    number
}

/// The placement of Black's men that has this number. White's are turned round.
fn men_placement(men: usize, mut number: usize) -> u64 {
    let mut placement = 0;
    for k in (1..=men).rev() {
        let highest = CHOOSE[k].partition_point(|&ways| ways as usize <= number) - 1;
        number -= CHOOSE[k][highest] as usize;
        // Of two neighbouring squares one is dark. Black's men begin after its crowning row.
        placement |= DARK & 0b11 << (2 * (highest + 4));
    }
    placement
}

/// Three kings need the lone king to stand on the long diagonal for at most three plies. So the
/// count of 7.2.7 makes no difference to them until it is past this.
pub(super) const THREE_KINGS_FIRST_LAYER: u8 = LONG_DIAGONAL_PLIES - 4;

/// The positions of one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material {
    /// White has the later army.
    pub armies: [Army; 2],
    /// Whether it has a layer for each count of 7.2.7.
    pub is_layered: bool,
}

impl Material {
    /// More than any [`Material::number`].
    pub(super) const NUMBERS: usize = WHITE_ARMIES * BLACK_ARMIES * 2;

    /// Every table, each after all those to which its moves lead.
    pub(super) fn all() -> Vec<Self> {
        let armies = Army::all(MOST_PIECES - 1);
        let mut all = Vec::new();
        for pieces in 2..=MOST_PIECES {
            for men in 0..=pieces {
                for (place, &white) in armies.iter().enumerate() {
                    for &black in &armies[..=place] {
                        if white.pieces + black.pieces == pieces && white.men + black.men == men {
                            let counts = [0, LONG_DIAGONAL_PLIES];
                            all.extend(counts.map(|count| Self::new([white, black], count)));
                        }
                    }
                }
            }
        }
        all.dedup();
        all
    }

    /// The table for these armies, with the count of 7.2.7 at `diagonal`.
    #[inline]
    fn new(armies: [Army; 2], diagonal: u8) -> Self {
        let [white, black] = armies;
        let faces_lone_king = white.pieces == 3 && black.pieces == 1 && black.men == 0;
        let is_layered = match white.men {
            0 => faces_lone_king && diagonal >= THREE_KINGS_FIRST_LAYER,
            1 | 2 => faces_lone_king,
            _ => false,
        };
        Self { armies, is_layered }
    }

    /// A position's table, and its place there. Both sides must have a piece.
    #[inline]
    pub(super) fn locate(board: &Bitboards, diagonal: u8) -> (Self, usize) {
        let mut armies = [Army::of(board, Side::First), Army::of(board, Side::Second)];
        let mut board = *board;
        if armies[0] < armies[1] {
            // Turning the board round and swapping the colours changes nothing.
            armies.swap(0, 1);
            board = Bitboards {
                pieces: [
                    board.pieces[1].reverse_bits(),
                    board.pieces[0].reverse_bits(),
                ],
                kings: board.kings.reverse_bits(),
                side: !board.side,
            };
        }
        let material = Self::new(armies, diagonal);
        (material, material.index(&board, diagonal))
    }

    /// A small number that no other table has.
    #[inline]
    pub(super) fn number(self) -> usize {
        (self.armies[0].number() * BLACK_ARMIES + self.armies[1].number()) * 2
            + usize::from(self.is_layered)
    }

    pub(super) fn pieces(self) -> usize {
        self.armies[0].pieces + self.armies[1].pieces
    }

    /// Whether a game with these armies may come to this table, with either colour as its White.
    pub(super) fn can_follow(self, [first, second]: [Army; 2]) -> bool {
        let can_become = |[own, other]: [Army; 2], [own_later, other_later]: [Army; 2]| {
            // A man goes back only in a capture, by two rows for each piece that it takes.
            let taken = other.pieces.saturating_sub(other_later.pieces);
            own_later.pieces <= own.pieces
                && own_later.men <= own.men
                && own_later.rows <= own.rows + 2 * taken
        };
        let [white, black] = self.armies;
        [[white, black], [black, white]].into_iter().any(|[a, b]| {
            can_become([first, second], [a, b]) && can_become([second, first], [b, a])
        })
    }

    /// Whether it is one of the two tables of three kings against one.
    #[inline]
    pub(super) fn is_three_kings(self) -> bool {
        let [white, black] = self.armies;
        white.pieces == 3 && black.pieces == 1 && white.men + black.men == 0
    }

    /// The number of entries. Some have two pieces on one square, and stay unused.
    pub(super) fn size(self) -> usize {
        let [white, black] = self.armies;
        white.men_numbers().len() * black.men_numbers().len() * self.slice_size()
    }

    pub(super) fn slice_size(self) -> usize {
        let [white, black] = self.king_placements();
        self.layers().len() * 2 * white * black
    }

    /// The counts of 7.2.7 for which it has a layer. The last is the limit, at which a lone king that
    /// is blocked has still lost.
    #[inline]
    pub(super) fn layers(self) -> Range<u8> {
        match self.is_layered {
            false => 0..1,
            true if self.is_three_kings() => THREE_KINGS_FIRST_LAYER..LONG_DIAGONAL_PLIES + 1,
            true => 0..LONG_DIAGONAL_PLIES + 1,
        }
    }

    /// In how many ways each side's kings can stand among the men.
    #[inline]
    fn king_placements(self) -> [usize; 2] {
        let [white, black] = self.armies;
        let free = 32 - white.men - black.men;
        let placements = |army: Army| CHOOSE[army.pieces - army.men][free] as usize;
        [placements(white), placements(black)]
    }

    #[inline]
    fn index(self, board: &Bitboards, diagonal: u8) -> usize {
        let [white, black] = board.pieces;
        let men = (white | black) & !board.kings;
        let men_number = |men| placement_number(men, |square| square / 2 - 4);
        let kings_number = |kings| {
            placement_number(kings, |square| {
                square / 2 - count(men & ((1 << square) - 1))
            })
        };
        let white_numbers = self.armies[0].men_numbers();
        let black_numbers = self.armies[1].men_numbers();
        let [white_placements, black_placements] = self.king_placements();
        let layers = self.layers();

        let mut index = men_number((white & men).reverse_bits()) - white_numbers.start;
        index = index * black_numbers.len() + men_number(black & men) - black_numbers.start;
        index = index * layers.len() + usize::from(diagonal.min(layers.end - 1) - layers.start);
        index = index * 2 + board.side.index();
        index = index * white_placements + kings_number(white & !men);
        index * black_placements + kings_number(black & !men)
    }
}

/// The positions of one slice, by their places in it. Only kings' steps lead from one to another.
pub(super) struct Slice {
    men: [u64; 2],
    /// Each side's placements of its kings, in the order of their numbers.
    kings: [Vec<u64>; 2],
    /// Each square's number among those that the men leave free.
    numbers: [u8; 64],
}

impl Slice {
    /// The slice with this number, unless two of its men share a square.
    pub(super) fn new(material: Material, number: usize) -> Option<Self> {
        let [white, black] = material.armies;
        let width = black.men_numbers().len();
        let men_of =
            |army: Army, offset| men_placement(army.men, army.men_numbers().start + offset);
        let men = [
            men_of(white, number / width).reverse_bits(),
            men_of(black, number % width),
        ];
        if men[0] & men[1] != 0 {
            return None;
        }

        let free = DARK & !(men[0] | men[1]);
        let mut numbers = [0; 64];
        for (square, number) in squares(free).zip(0..) {
            numbers[usize::from(square)] = number;
        }
        let kings = material.armies.map(|army| {
            let mut placements = Vec::new();
            list_placements(army.pieces - army.men, free, 0, &mut placements);
            placements
        });
        Some(Self {
            men,
            kings,
            numbers,
        })
    }

    #[inline(always)]
    pub(super) fn layer_size(&self) -> usize {
        2 * self.kings[0].len() * self.kings[1].len()
    }

    /// The position at this place and its layer's number, unless two of its kings share a square.
    #[inline]
    pub(super) fn board(&self, place: u32) -> Option<(Bitboards, u8)> {
        let [whites, blacks] = &self.kings;
        let (height, width) = (whites.len() as u32, blacks.len() as u32);
        let row = place / width;
        let white = whites[(row % height) as usize];
        let black = blacks[(place % width) as usize];
        let board = Bitboards {
            pieces: [self.men[0] | white, self.men[1] | black],
            kings: white | black,
            side: Side::BOTH[(row / height % 2) as usize],
        };
        (white & black == 0).then_some((board, (row / height / 2) as u8))
    }

    /// What a side's kings add to a position's place.
    #[inline(always)]
    pub(super) fn kings_offset(&self, side: Side, kings: u64) -> usize {
        let stride = [self.kings[1].len(), 1][side.index()];
        stride * placement_number(kings, |square| self.numbers[square].into())
    }

    /// What the layer and the side to move add to a position's place.
    #[inline(always)]
    pub(super) fn offset(&self, layer: u8, side: Side) -> usize {
        (2 * usize::from(layer) + side.index()) * self.kings[0].len() * self.kings[1].len()
    }
}

/// Appends every way to add `count` pieces on `free` to `placed`, in the order of their numbers.
fn list_placements(count: usize, free: u64, placed: u64, placements: &mut Vec<u64>) {
    if count == 0 {
        return placements.push(placed);
    }
    for square in squares(free) {
        let highest = 1 << square;
        list_placements(
            count - 1,
            free & (highest - 1),
            placed | highest,
            placements,
        );
    }
}
