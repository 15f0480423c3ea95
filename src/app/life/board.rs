//! The cells and the rule.
//!
//! A word holds 64 cells, and a count for each of them is spread over several words, one for each
//! binary digit. Bitwise operations then act as 64 adders at once.

use super::grid::{CELLS_PER_WORD, Edges, Size};
use crate::core::random::{Purpose, Streams, mix};
use rand::Rng;

/// About how many words can be stepped in the time that one cell takes on its own.
const SINGLE_CELL_COST: usize = 16;

/// A 128-bit hash of a board, which is long enough that different boards never match in practice.
pub(super) type Fingerprint = [u64; 2];

/// Cells by column and row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LifeBoard {
    pub size: Size,
    edges: Edges,
    /// Row after row, the leftmost cell in the lowest bit. Bits past the width stay clear.
    words: Vec<u64>,
}

/// For each of 64 cells, a count from 0 to 3.
#[derive(Clone, Copy, Default)]
struct Counts {
    ones: u64,
    twos: u64,
}

impl Counts {
    /// A full adder: the low digit is the parity of the inputs, and the high one their majority.
    fn sum(a: u64, b: u64, c: u64) -> Self {
        Self {
            ones: a ^ b ^ c,
            twos: (a & b) | (c & (a ^ b)),
        }
    }
}

impl LifeBoard {
    pub(super) fn empty(size: Size, edges: Edges) -> Self {
        Self {
            size,
            edges,
            words: vec![0; size.words_per_row() * size.height],
        }
    }

    /// A board on which each cell is alive with the chance `density`.
    pub(crate) fn random(size: Size, edges: Edges, density: f64, seed: u64) -> Self {
        let mut board = Self::empty(size, edges);
        let mut stream = Streams::new(seed, 0, Purpose::Start).get(0);
        let threshold = density * (f64::from(u32::MAX) + 1.0);
        for row in 0..size.height {
            for column in 0..size.width {
                if f64::from(stream.next_u32()) < threshold {
                    board.set_alive(column, row);
                }
            }
        }
        board
    }

    /// Cells off the board are dead.
    pub(crate) fn is_alive(&self, column: usize, row: usize) -> bool {
        if column >= self.size.width || row >= self.size.height {
            return false;
        }
        let (index, bit) = self.locate(column, row);
        self.words[index] & bit != 0
    }

    pub(super) fn population(&self) -> u64 {
        let live_cells = |word: &u64| u64::from(word.count_ones());
        self.words.iter().map(live_cells).sum()
    }

    /// Hashes the words that hold live cells, with their places, in two different ways.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let mut first = 0;
        let mut second = 0;
        for (index, &word) in (0..).zip(&self.words) {
            if word != 0 {
                let place = mix(index);
                first = mix(first ^ word).wrapping_add(place);
                second = mix(second ^ place).wrapping_add(mix(word));
            }
        }
        [first, second]
    }

    /// Roughly how long a generation takes, in units of the time for one word.
    pub(crate) fn step_cost(&self) -> usize {
        let mut cost = self.words.len();
        if self.has_special_edges() {
            cost += 2 * (self.size.width + self.size.height) * SINGLE_CELL_COST;
        }
        cost
    }

    /// Whether the edges are joined in a way that stepping whole words does not handle.
    fn has_special_edges(&self) -> bool {
        ![Edges::BOUNDED, Edges::WRAPPING].contains(&self.edges)
    }

    /// Writes the next generation into `next`, a board of the same size.
    pub(super) fn step_into(&self, next: &mut Self) {
        self.step_words(next);
        if !self.has_special_edges() {
            return;
        }

        // Only the outermost cells can see past an edge, so only they are worked out again.
        for column in 0..self.size.width {
            self.step_cell(column, 0, next);
            self.step_cell(column, self.size.height - 1, next);
        }
        for row in 0..self.size.height {
            self.step_cell(0, row, next);
            self.step_cell(self.size.width - 1, row, next);
        }
    }

    /// Steps one cell by counting the live cells of its 3 × 3 square.
    fn step_cell(&self, column: usize, row: usize, next: &mut Self) {
        let mut total = 0;
        for y in row as i64 - 1..=row as i64 + 1 {
            for x in column as i64 - 1..=column as i64 + 1 {
                if let Some((seen_column, seen_row)) = self.edges.cell_at(self.size, x, y) {
                    total += u8::from(self.is_alive(seen_column, seen_row));
                }
            }
        }

        let (index, bit) = self.locate(column, row);
        if total == 3 || (total == 4 && self.is_alive(column, row)) {
            next.words[index] |= bit;
        } else {
            next.words[index] &= !bit;
        }
    }

    /// Steps every cell as if the board were a torus, or else were bounded.
    ///
    /// Each row is summed across once, and its sums serve three rows of the result.
    fn step_words(&self, next: &mut Self) {
        let height = self.size.height;
        let row_length = self.size.words_per_row();
        let last_word_mask = u64::MAX >> (row_length * CELLS_PER_WORD - self.size.width);
        let wraps = self.edges == Edges::WRAPPING;

        let mut above = vec![Counts::default(); row_length];
        let mut middle = above.clone();
        let mut below = above.clone();
        if wraps {
            self.count_triples(height - 1, &mut above);
        }
        self.count_triples(0, &mut middle);

        for (row, words) in next.words.chunks_exact_mut(row_length).enumerate() {
            if wraps || row + 1 < height {
                self.count_triples((row + 1) % height, &mut below);
            } else {
                below.fill(Counts::default());
            }
            for (index, (word, &alive)) in words.iter_mut().zip(self.row(row)).enumerate() {
                *word = next_cells(alive, above[index], middle[index], below[index]);
            }
            words[row_length - 1] &= last_word_mask;

            // Move down a row, and reuse the oldest buffer.
            std::mem::swap(&mut above, &mut middle);
            std::mem::swap(&mut middle, &mut below);
        }
    }

    /// For each cell of a row, counts the live ones among it and its left and right neighbours.
    fn count_triples(&self, row: usize, counts: &mut [Counts]) {
        const LAST_BIT: usize = CELLS_PER_WORD - 1;
        let words = self.row(row);
        let last_column = self.size.width - 1;
        let wraps = self.edges == Edges::WRAPPING;
        let wrapped = |column| u64::from(wraps && self.is_alive(column, row));
        let past_the_end = wrapped(0) << (last_column % CELLS_PER_WORD);

        // A shift lines each cell up with a neighbour, and the adjoining word fills the gap.
        let mut from_left = wrapped(last_column);
        for (index, (count, &word)) in counts.iter_mut().zip(words).enumerate() {
            let from_right = words
                .get(index + 1)
                .map_or(past_the_end, |next| next << LAST_BIT);
            *count = Counts::sum((word << 1) | from_left, word, (word >> 1) | from_right);
            from_left = word >> LAST_BIT;
        }
    }

    fn row(&self, row: usize) -> &[u64] {
        let length = self.size.words_per_row();
        &self.words[row * length..][..length]
    }

    pub(super) fn set_alive(&mut self, column: usize, row: usize) {
        let (index, bit) = self.locate(column, row);
        self.words[index] |= bit;
    }

    /// The index of a cell's word, and the mask of its bit.
    fn locate(&self, column: usize, row: usize) -> (usize, u64) {
        let index = row * self.size.words_per_row() + column / CELLS_PER_WORD;
        (index, 1 << (column % CELLS_PER_WORD))
    }
}

/// Conway's rule for 64 cells. A cell is alive next if its 3 × 3 square holds three live cells, or
/// holds four and the cell is one of them.
fn next_cells(alive: u64, above: Counts, middle: Counts, below: Counts) -> u64 {
    let low = Counts::sum(above.ones, middle.ones, below.ones);
    let high = Counts::sum(above.twos, middle.twos, below.twos);

    // Three binary digits of the total are enough: a cell dies with eight or nine, as it does with
    // none or one.
    let ones = low.ones;
    let twos = low.twos ^ high.ones;
    let fours = high.twos ^ (low.twos & high.ones);

    let is_three = ones & twos & !fours;
    let is_four = fours & !ones & !twos;
    is_three | (alive & is_four)
}
