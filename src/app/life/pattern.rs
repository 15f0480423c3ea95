//! A starting pattern, from either of the usual file formats.

use super::{Size, plaintext, rle};
use crate::{Error, Result, core::text::read_text};
use std::{ops::Range, path::Path};

const FILE_SIZE_LIMIT: u64 = 16 << 20;
/// The free cells on each side of a pattern that outgrows the default board.
const MARGIN: usize = 16;

/// Live cells within a rectangle that is no larger than a board may be.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    width: usize,
    height: usize,
    /// Columns and a row. Runs take memory in proportion to the file, whatever counts it holds.
    runs: Vec<(Range<u32>, u32)>,
}

impl Pattern {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        Self::read(&read_text(path, FILE_SIZE_LIMIT)?).map_err(|error| error.in_file(path))
    }

    /// Tells RLE from plaintext by the first line that is no comment.
    pub(crate) fn read(text: &str) -> Result<Self> {
        let first = text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with(['#', '!']));
        match first {
            None => Err(Error::notation("there is no pattern")
                .fix("give an RLE or plaintext (.cells) file")),
            Some(line) if line.contains(['=', '$', '!']) => rle::read(text),
            Some(_) => plaintext::read(text),
        }
    }

    /// The width and height.
    pub(super) fn extent(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// The default board, enlarged to leave a margin where the size limit allows.
    pub(crate) fn size_with_margin(&self) -> Result<Size> {
        let width = (self.width + 2 * MARGIN).max(Size::DEFAULT.width());
        let height = (self.height + 2 * MARGIN).max(Size::DEFAULT.height());
        Size::new(width, height).or_else(|_| Size::new(self.width, self.height))
    }

    /// The column and row of each live cell.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.runs.iter().flat_map(|(columns, row)| {
            columns
                .clone()
                .map(|column| (column as usize, *row as usize))
        })
    }

    /// Makes the rectangle at least this large.
    pub(super) fn cover(&mut self, width: usize, height: usize) -> Result<()> {
        self.width = self.width.max(width);
        self.height = self.height.max(height);
        Size::new(self.width.max(1), self.height.max(1))?;
        Ok(())
    }

    pub(super) fn add_run(&mut self, columns: Range<usize>, row: usize) -> Result<()> {
        self.cover(columns.end, row.saturating_add(1))?;
        self.runs
            .push((columns.start as u32..columns.end as u32, row as u32));
        Ok(())
    }
}
