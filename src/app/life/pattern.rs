//! A starting pattern, and how it is placed on a board.

use super::board::LifeBoard;
use super::grid::{BoundedGrid, Edges, Size};
use crate::{Error, Result};
use std::ops::Range;

/// The free cells on each side of a pattern that outgrows the default board.
const MARGIN: usize = 16;

/// Live cells within a rectangle that is no larger than a board may be.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Pattern {
    width: usize,
    height: usize,
    /// Columns and a row. Runs take memory in proportion to the file, whatever counts it holds.
    runs: Vec<(Range<u32>, u32)>,
    /// The board that the file asks for.
    pub(super) grid: BoundedGrid,
    /// Where the file puts the top left corner, counted from the middle of its grid.
    pub(super) corner: Option<(i64, i64)>,
}

impl Pattern {
    /// A board that holds the pattern. `size` and `edges` replace those of the file's grid.
    pub(crate) fn to_board(&self, size: Option<Size>, edges: Option<Edges>) -> Result<LifeBoard> {
        let edges = edges.unwrap_or(self.grid.edges);
        let grid = size.map_or(self.grid, |_| BoundedGrid::default());
        let size = size.map_or_else(|| self.own_size(), Ok)?;
        let board_size = format!("{}x{}", size.width, size.height);

        let (x, y) = self.corner.unzip();
        let left = offset(self.width, size.width, grid.width.is_some(), x);
        let top = offset(self.height, size.height, grid.height.is_some(), y);
        let Some((left, top)) = left.zip(top) else {
            let Self { width, height, .. } = self;
            let problem =
                format!("the pattern is {width}x{height} and does not fit on {board_size}");
            let fix = "give a larger --size, or correct the file's grid or position";
            return Err(Error::argument(problem).fix(fix));
        };
        if edges == Edges::Sphere && size.width != size.height {
            let problem = format!("the pattern is on a sphere, and {board_size} is not square");
            return Err(Error::argument(problem).fix("give a square --size, or none"));
        }

        let mut board = LifeBoard::empty(size, edges);
        for (column, row) in self.cells() {
            board.set_alive(left + column, top + row);
        }
        Ok(board)
    }

    /// The size of the file's grid. An infinite side is that of the default board, enlarged to
    /// leave a margin where the size limit allows.
    fn own_size(&self) -> Result<Size> {
        let grid = self.grid;
        let size_or =
            |width, height| Size::new(grid.width.unwrap_or(width), grid.height.unwrap_or(height));
        let width = (self.width + 2 * MARGIN).max(Size::DEFAULT.width);
        let height = (self.height + 2 * MARGIN).max(Size::DEFAULT.height);
        size_or(width, height).or_else(|_| size_or(self.width.max(1), self.height.max(1)))
    }

    /// The column and row of each live cell.
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let runs = self.runs.iter().cloned();
        runs.flat_map(|(columns, row)| columns.map(move |column| (column as usize, row as usize)))
    }

    /// Makes the rectangle at least this large. If that is over the limit, nothing changes.
    pub(super) fn cover(&mut self, width: usize, height: usize) -> Result<()> {
        let width = self.width.max(width);
        let height = self.height.max(height);
        Size::new(width.max(1), height.max(1))?;
        self.width = width;
        self.height = height;
        Ok(())
    }

    /// Makes these cells of a row alive.
    pub(super) fn add_run(&mut self, columns: Range<usize>, row: usize) -> Result<()> {
        self.cover(columns.end, row.saturating_add(1))?;
        self.runs
            .push((columns.start as u32..columns.end as u32, row as u32));
        Ok(())
    }
}

/// Where a pattern of some `length` starts along one `side` of the board, or `None` if it would
/// cross an edge.
///
/// A side that the file bounds is measured as Golly measures it, from the cell `side / 2`, because
/// a single cell's distance from an edge can change what happens.
fn offset(length: usize, side: usize, is_bounded: bool, corner: Option<i64>) -> Option<usize> {
    let spare = side.checked_sub(length)?;
    if !is_bounded {
        return Some(spare / 2);
    }
    let corner = corner.unwrap_or(-(length as i64 / 2));
    let start = usize::try_from(side as i64 / 2 + corner).ok()?;
    (start <= spare).then_some(start)
}
