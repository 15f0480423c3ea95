//! The cells and the rule, worked 64 cells at a time.

use super::{Pattern, Size};
use crate::core::random::{Purpose, Streams, mix};
use crate::{Error, Result};
use rand::Rng;

/// What lies beyond the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    /// Cells that are always dead.
    Bounded,
    /// The opposite edge.
    Wrapping,
}

/// Cells by column and row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    size: Size,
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
    fn of(a: u64, b: u64, c: u64) -> Self {
        Self {
            ones: a ^ b ^ c,
            twos: a & b | c & (a ^ b),
        }
    }
}

impl Board {
    fn empty(size: Size, edges: Edges) -> Self {
        Self {
            size,
            edges,
            words: vec![0; size.words()],
        }
    }

    /// A board on which each cell is alive with the chance `density`.
    pub(crate) fn random(size: Size, edges: Edges, density: f64, seed: u64) -> Self {
        let mut board = Self::empty(size, edges);
        let mut stream = Streams::new(seed, 0, Purpose::Start).get(0);
        let threshold = density * (f64::from(u32::MAX) + 1.0);
        for row in 0..size.height() {
            for column in 0..size.width() {
                if f64::from(stream.next_u32()) < threshold {
                    board.revive(column, row);
                }
            }
        }
        board
    }

    /// A board with `pattern` in its centre.
    pub(crate) fn centred(size: Size, edges: Edges, pattern: &Pattern) -> Result<Self> {
        let (width, height) = pattern.extent();
        let (Some(spare_columns), Some(spare_rows)) = (
            size.width().checked_sub(width),
            size.height().checked_sub(height),
        ) else {
            return Err(Error::argument(format!(
                "the pattern is {width}x{height} and does not fit on {size}"
            ))
            .fix("give a larger --size, or none"));
        };
        let mut board = Self::empty(size, edges);
        pattern.cells().for_each(|(column, row)| {
            board.revive(spare_columns / 2 + column, spare_rows / 2 + row)
        });
        Ok(board)
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// Cells off the board are dead.
    pub(crate) fn is_alive(&self, column: usize, row: usize) -> bool {
        column < self.size.width()
            && row < self.size.height()
            && self.row(row)[column / 64] >> (column % 64) & 1 == 1
    }

    pub(super) fn population(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Two 64-bit hashes: enough that different boards never match in practice.
    pub(super) fn fingerprint(&self) -> [u64; 2] {
        let occupied = (0..).zip(&self.words).filter(|(_, word)| **word != 0);
        occupied.fold([0; 2], |[first, second], (index, &word)| {
            let place = mix(index);
            [
                mix(first ^ word).wrapping_add(place),
                mix(second ^ place).wrapping_add(mix(word)),
            ]
        })
    }

    /// Writes the next generation into `next`, a board of the same size.
    pub(super) fn step_into(&self, next: &mut Self) {
        let (height, length) = (self.size.height(), self.size.words_per_row());
        let wraps = self.edges == Edges::Wrapping;
        let [mut above, mut level, mut below] = [(); 3].map(|()| vec![Counts::default(); length]);
        self.count_triples(wraps.then_some(height - 1), &mut above);
        self.count_triples(Some(0), &mut level);
        for (row, words) in next.words.chunks_exact_mut(length).enumerate() {
            self.count_triples(
                (wraps || row + 1 < height).then_some((row + 1) % height),
                &mut below,
            );
            for (index, (word, &alive)) in words.iter_mut().zip(self.row(row)).enumerate() {
                *word = rule(alive, above[index], level[index], below[index]);
            }
            words[length - 1] &= u64::MAX >> (length * 64 - self.size.width());
            (above, level, below) = (level, below, above);
        }
    }

    /// Counts each cell of a row with its left and right neighbours; `None` is a row of dead cells.
    fn count_triples(&self, row: Option<usize>, counts: &mut [Counts]) {
        let Some(row) = row else {
            return counts.fill(Counts::default());
        };
        let (words, last_column) = (self.row(row), self.size.width() - 1);
        let wrapped =
            |column| u64::from(self.edges == Edges::Wrapping && self.is_alive(column, row));
        let (mut from_left, past_the_end) =
            (wrapped(last_column), wrapped(0) << (last_column % 64));
        for (index, (count, &word)) in counts.iter_mut().zip(words).enumerate() {
            let from_right = words.get(index + 1).map_or(past_the_end, |next| next << 63);
            *count = Counts::of(word << 1 | from_left, word, word >> 1 | from_right);
            from_left = word >> 63;
        }
    }

    fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.size.words_per_row()..][..self.size.words_per_row()]
    }

    fn revive(&mut self, column: usize, row: usize) {
        self.words[row * self.size.words_per_row() + column / 64] |= 1 << (column % 64);
    }
}

/// A cell lives on if the nine around and including it hold three, or four and it is one of them.
fn rule(alive: u64, above: Counts, level: Counts, below: Counts) -> u64 {
    let low = Counts::of(above.ones, level.ones, below.ones);
    let high = Counts::of(above.twos, level.twos, below.twos);
    // The total modulo eight will do: eight and nine are as deadly as none and one.
    let (ones, twos, fours) = (
        low.ones,
        low.twos ^ high.ones,
        high.twos ^ (low.twos & high.ones),
    );
    ones & twos & !fours | alive & fours & !ones & !twos
}
