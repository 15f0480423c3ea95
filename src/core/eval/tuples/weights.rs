//! Decides which weight belongs to each of a tuple's contents.
//!
//! Contents that a symmetry of the board maps onto each other share one weight, which Lucas calls
//! symmetric sampling. That leaves fewer genes to evolve, and symmetric positions score alike.

use super::TupleBoard;
use crate::core::game::Side;
use std::collections::HashMap;

/// A place in a list of signed weights: 0 holds zero, 2n + 1 weight n, and 2n + 2 its negation.
pub(crate) type Slot = u32;

/// The slot that always holds zero.
const ZERO_SLOT: Slot = 0;

/// The number of the weight in a slot and its sign, unless the slot holds zero.
pub(crate) fn weight_in(slot: Slot) -> Option<(usize, i32)> {
    let place = slot.checked_sub(1)? as usize;
    let sign = if place.is_multiple_of(2) { 1 } else { -1 };
    Some((place / 2, sign))
}

/// A tuple's contents as one side sees them, in bitboards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Pattern {
    // Patterns compare field by field, and that decides the signs of genes: keep this order.
    squares: u64,
    own: u64,
    other: u64,
}

impl Pattern {
    /// The pattern that the first side sees when `squares` have these `contents`.
    fn new(squares: &[u8], contents: usize) -> Self {
        let mut pattern = Self {
            squares: 0,
            own: 0,
            other: 0,
        };
        for (place, square) in squares.iter().enumerate() {
            let bit = 1 << square;
            pattern.squares |= bit;
            match contents / power_of_three(place) % 3 {
                1 => pattern.own |= bit,
                2 => pattern.other |= bit,
                _ => {}
            }
        }
        pattern
    }

    /// The same pieces as the opponent sees them.
    fn for_opponent<T: TupleBoard>(self) -> Self {
        Self {
            squares: T::from_other_side(self.squares),
            own: T::from_other_side(self.other),
            other: T::from_other_side(self.own),
        }
    }

    /// The least of the pattern's symmetric images, which stands for them all.
    fn canonical<T: TupleBoard>(self) -> Self {
        T::symmetries(self.squares)
            .zip(T::symmetries(self.own))
            .zip(T::symmetries(self.other))
            .map(|((squares, own), other)| Self {
                squares,
                own,
                other,
            })
            .min()
            .unwrap_or(self)
    }
}

/// Numbers weights in the order in which they are first asked for.
pub(crate) struct Numbering {
    /// Whether having the move may matter. If not, a pattern is worth to one side exactly what it
    /// costs the other.
    tempo: bool,
    /// The number of each canonical pattern's weight.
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
        for (pattern, &number) in &self.numbers {
            gains[number as usize] = T::gain(pattern.squares);
        }
        gains
    }

    /// A slot for each of the tuple's contents, as `viewer` sees them. Contents count in base 3
    /// from the first square: 0 is empty, 1 the first side's piece and 2 the second's.
    pub(crate) fn slots<T: TupleBoard>(&mut self, squares: &[u8], viewer: Side) -> Vec<Slot> {
        let mut slots = Vec::new();
        for contents in 0..power_of_three(squares.len()) {
            let mut pattern = Pattern::new(squares, contents);
            if viewer == Side::Second {
                pattern = pattern.for_opponent::<T>();
            }
            slots.push(self.slot::<T>(pattern));
        }
        slots
    }

    /// The slot of one pattern. A pattern not seen before takes the next weight.
    fn slot<T: TupleBoard>(&mut self, pattern: Pattern) -> Slot {
        let own = pattern.canonical::<T>();
        let opposite = pattern.for_opponent::<T>().canonical::<T>();

        // Without tempo, these two views share a weight with opposite signs. If they are the same
        // pattern, that weight can only be zero.
        if !self.tempo && own == opposite {
            return ZERO_SLOT;
        }
        let is_negated = !self.tempo && opposite < own;
        let key = if is_negated { opposite } else { own };

        let next_number = self.numbers.len() as Slot;
        let number = *self.numbers.entry(key).or_insert(next_number);
        2 * number + 1 + Slot::from(is_negated)
    }
}

/// The number of contents that `exponent` squares can have, and so the value of that base-3 place.
pub(crate) fn power_of_three(exponent: usize) -> usize {
    3usize.pow(exponent as u32)
}
