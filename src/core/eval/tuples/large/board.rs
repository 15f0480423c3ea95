//! The board as a large tuple network sees it: the nibbles and the shapes that it is read in.

use crate::core::eval::tuples::TupleBoard;

/// A nibble is four bits of a bitboard.
pub(super) const NIBBLES: usize = 16;
pub(super) const NIBBLE_VALUES: usize = 16;

/// The value of one of a bitboard's nibbles.
#[inline(always)]
pub(super) fn nibble_of(board: u64, nibble: usize) -> usize {
    (board >> (4 * nibble)) as usize % NIBBLE_VALUES
}

/// The values of a bit's nibble in which that bit is set.
pub(super) fn values_with(bit: usize) -> impl Iterator<Item = usize> {
    (0..NIBBLE_VALUES).filter(move |value| value >> (bit % 4) & 1 == 1)
}

/// Whether a square can ever hold this piece, which is numbered as in [`Shape`].
fn can_hold<G: TupleBoard>(square: u8, piece: i32) -> bool {
    let squares = match piece {
        1 => G::REACHABLE,
        -1 => G::from_other_side(G::REACHABLE),
        _ => u64::MAX,
    };
    squares >> square & 1 == 1
}

/// Squares whose contents select one weight. They may have at most 65,536 contents.
///
/// A square holds 0 if it is empty, 1 for an own piece and 2 for an own king. The opponent's are
/// -1 and -2.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub squares: Vec<u8>,
    /// If not, it reads a king's square as empty.
    pub sees_kings: bool,
}

impl Shape {
    /// The number of things that it can see on one square.
    pub(super) fn states(&self) -> usize {
        if self.sees_kings { 5 } else { 3 }
    }

    /// What a piece on the square at this place counts for in the number of the contents.
    pub(super) fn place_value(&self, place: usize) -> usize {
        self.states().pow(place as u32)
    }

    /// The number of different contents.
    pub(super) fn contents(&self) -> usize {
        self.place_value(self.squares.len())
    }
}

/// What every phase of one shape has in common: the tuples that read its table, and the gene behind
/// each entry.
///
/// An entry's number is the shape's contents, read as digits from the first square upwards. A
/// digit is the piece on the square, shifted so that the lowest piece is 0.
#[derive(Debug)]
pub(super) struct ShapeTable {
    pub shape: Shape,
    /// The shape's squares under each symmetry that puts it somewhere new.
    pub tuples: Vec<Vec<u8>>,
    /// The gene of each entry, counted from the first gene of the phase.
    pub genes: Vec<u16>,
    /// The number of genes in one phase.
    pub gene_count: usize,
}

impl ShapeTable {
    pub(super) fn new<G: TupleBoard>(shape: Shape) -> Self {
        let mut tuples: Vec<Vec<u8>> = Vec::new();
        let mut reorderings = Vec::new();
        for symmetry in 0..G::symmetries(0).count() {
            let mapped = |square: &u8| G::symmetries(1 << square).nth(symmetry);
            let bits = shape.squares.iter().filter_map(mapped);
            let image: Vec<u8> = bits.map(|bit| bit.trailing_zeros() as u8).collect();
            reorderings.extend(places_in(&shape.squares, &image));
            let is_known = |tuple: &Vec<u8>| places_in(tuple, &image).is_some();
            if !tuples.iter().any(is_known) {
                tuples.push(image);
            }
        }

        // A symmetry may map the shape onto itself, as a mirror does a row. Contents that such a
        // reordering maps together share the gene of the lowest of them.
        let mut genes = Vec::new();
        let mut gene_count = 0;
        let states = shape.states();
        let empty = (states / 2) as i32;
        let mut digits = vec![0; shape.squares.len()];
        for entry in 0..shape.contents() {
            let mut rest = entry;
            for digit in &mut digits {
                (rest, *digit) = (rest / states, rest % states);
            }
            let reordered = |places: &Vec<usize>| {
                let from_highest = places.iter().rev();
                from_highest.fold(0, |number, &place| number * states + digits[place])
            };
            let lowest = reorderings.iter().map(reordered).min().unwrap_or(entry);
            let mut pieces = shape.squares.iter().zip(&digits);
            let can_occur =
                pieces.all(|(&square, &digit)| can_hold::<G>(square, digit as i32 - empty));

            let gene = if !can_occur {
                // No position reads this entry, so it needs no gene of its own.
                0
            } else if lowest < entry {
                genes[lowest]
            } else {
                gene_count += 1;
                (gene_count - 1) as u16
            };
            genes.push(gene);
        }
        Self {
            shape,
            tuples,
            genes,
            gene_count,
        }
    }
}

/// Where each square of `image` lies in `squares`, if all of them do.
fn places_in(squares: &[u8], image: &[u8]) -> Option<Vec<usize>> {
    image
        .iter()
        .map(|square| squares.iter().position(|known| known == square))
        .collect()
}
