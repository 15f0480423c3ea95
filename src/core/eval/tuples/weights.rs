//! Which weight each tuple's contents have. Contents that a symmetry maps together share one.

use super::TupleBoard;
use crate::core::game::Side;
use std::collections::HashMap;

/// A place in a list of signed weights: 0 holds zero, 2n + 1 weight n, and 2n + 2 its negation.
pub(crate) type Slot = u32;

/// A tuple's squares, then those that the viewer holds, then those that the opponent holds.
type Pattern = [u64; 3];

/// Numbers weights in the order in which they are first asked for.
pub(crate) struct Numbering {
    /// Without it, a pattern is worth to one side exactly what it costs the other.
    tempo: bool,
    numbers: HashMap<Pattern, Slot>,
}

impl Numbering {
    pub(crate) fn new(tempo: bool) -> Self {
        Self {
            tempo,
            numbers: HashMap::new(),
        }
    }

    /// The gain of each weight.
    pub(crate) fn gains<T: TupleBoard>(&self) -> Vec<i32> {
        let mut gains = vec![0; self.numbers.len()];
        self.numbers
            .iter()
            .for_each(|(&[squares, ..], &number)| gains[number as usize] = T::gain(squares));
        gains
    }

    /// A slot for each of the tuple's contents, as `viewer` sees them. Contents count in base 3 from
    /// the first square: 0 is empty, 1 the first side's piece and 2 the second's.
    pub(crate) fn slots<T: TupleBoard>(&mut self, squares: &[u8], viewer: Side) -> Vec<Slot> {
        let slot = |contents: usize| {
            let mut held = [0u64; 3];
            for (place, square) in squares.iter().enumerate() {
                held[contents / power(place) % 3] |= 1 << square;
            }
            let pattern = [held[0] | held[1] | held[2], held[1], held[2]];
            self.slot::<T>(if viewer == Side::First {
                pattern
            } else {
                for_opponent::<T>(pattern)
            })
        };
        (0..power(squares.len())).map(slot).collect()
    }

    fn slot<T: TupleBoard>(&mut self, pattern: Pattern) -> Slot {
        let (own, opposite) = (
            least_image::<T>(pattern),
            least_image::<T>(for_opponent::<T>(pattern)),
        );
        if !self.tempo && own == opposite {
            return 0;
        }
        let (is_negated, next) = (!self.tempo && opposite < own, self.numbers.len() as Slot);
        2 * *self
            .numbers
            .entry(if is_negated { opposite } else { own })
            .or_insert(next)
            + 1
            + Slot::from(is_negated)
    }
}

/// The number of contents that so many squares can have.
pub(crate) fn power(squares: usize) -> usize {
    3usize.pow(squares as u32)
}

fn for_opponent<T: TupleBoard>([squares, own, other]: Pattern) -> Pattern {
    [squares, other, own].map(T::turned)
}

fn least_image<T: TupleBoard>(pattern: Pattern) -> Pattern {
    let [squares, own, other] = pattern.map(T::images);
    squares
        .zip(own)
        .zip(other)
        .map(|((squares, own), other)| [squares, own, other])
        .min()
        .unwrap_or(pattern)
}
