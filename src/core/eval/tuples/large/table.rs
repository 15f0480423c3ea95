//! One shape's table: the tuples that read it, and the gene behind each of its entries.
//!
//! An entry's number is the shape's contents, read as digits from the first square upwards. A
//! digit is the piece on the square, shifted so that the lowest piece is 0.

use super::{LargeTupleBoard, Shape};

/// What every phase of one shape has in common.
#[derive(Debug)]
pub(super) struct Table {
    pub shape: Shape,
    /// The shape's squares under each symmetry that puts it somewhere new.
    pub tuples: Vec<Vec<u8>>,
    /// The gene of each entry, counted from the first gene of the phase.
    pub genes: Vec<u16>,
    /// The number of genes in one phase.
    pub gene_count: usize,
}

impl Table {
    pub(super) fn new<B: LargeTupleBoard>(shape: Shape) -> Self {
        let mut tuples: Vec<Vec<u8>> = Vec::new();
        let mut reorderings = Vec::new();
        for image in images::<B>(&shape.squares) {
            reorderings.extend(places_in(&shape.squares, &image));
            let is_known = |tuple: &Vec<u8>| places_in(tuple, &image).is_some();
            if !tuples.iter().any(is_known) {
                tuples.push(image);
            }
        }

        let mut table = Self {
            shape,
            tuples,
            genes: Vec::new(),
            gene_count: 0,
        };
        table.number_genes::<B>(&reorderings);
        table
    }

    /// A symmetry may map the shape onto itself, as a mirror does a row. Contents that such a
    /// reordering maps together share the gene of the lowest of them.
    fn number_genes<B: LargeTupleBoard>(&mut self, reorderings: &[Vec<usize>]) {
        let states = self.shape.states();
        let empty = (states / 2) as i32;
        let mut digits = vec![0; self.shape.squares.len()];
        for entry in 0..self.shape.contents() {
            let reordered = |places: &Vec<usize>| {
                let from_highest = places.iter().rev();
                from_highest.fold(0, |number, &place| number * states + digits[place])
            };
            let lowest = reorderings.iter().map(reordered).min().unwrap_or(entry);
            let mut pieces = self.shape.squares.iter().zip(&digits);
            let can_occur =
                pieces.all(|(&square, &digit)| B::can_hold(square, digit as i32 - empty));

            let gene = if !can_occur {
                // No position reads this entry, so it needs no gene of its own.
                0
            } else if lowest < entry {
                self.genes[lowest]
            } else {
                self.gene_count += 1;
                (self.gene_count - 1) as u16
            };
            self.genes.push(gene);
            count_up(&mut digits, states);
        }
    }
}

/// Adds one to a number whose lowest digit comes first.
fn count_up(digits: &mut [usize], base: usize) {
    for digit in digits {
        *digit += 1;
        if *digit < base {
            return;
        }
        *digit = 0;
    }
}

/// The squares under each symmetry, in their own order.
fn images<B: LargeTupleBoard>(squares: &[u8]) -> Vec<Vec<u8>> {
    let mut images = vec![Vec::new(); B::symmetries(0).count()];
    for &square in squares {
        for (image, bit) in images.iter_mut().zip(B::symmetries(1 << square)) {
            image.push(bit.trailing_zeros() as u8);
        }
    }
    images
}

/// Where each square of `image` lies in `squares`, if all of them do.
fn places_in(squares: &[u8], image: &[u8]) -> Option<Vec<usize>> {
    image
        .iter()
        .map(|square| squares.iter().position(|known| known == square))
        .collect()
}
