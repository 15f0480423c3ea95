//! Life 1.05 and Life 1.06, which both use the extension `.lif`.
//!
//! Life 1.05 draws blocks of cells with `*` and `.`, each after a line `#P x y` that places its top
//! left corner. Life 1.06 lists each live cell as `x y`. Coordinates may be negative.

use super::{
    rule::Rule,
    syntax::{after_tag, is_comment, read_cell, read_coordinates},
};
use crate::{Error, Result, app::life::pattern::Pattern, core::error::excerpt};

/// Whether the text has the header of these formats, or a block's position or a rule in its place.
pub(super) fn is_recognised(text: &str) -> bool {
    text.lines().any(|line| {
        ["#Life", "#P", "#R"]
            .iter()
            .any(|tag| after_tag(line, tag).is_some())
    })
}

pub(super) fn read(text: &str) -> Result<Pattern> {
    // The first pass finds the top left corner, from which the second counts.
    let mut left = i64::MAX;
    let mut top = i64::MAX;
    visit_cells(text, |cell| {
        left = left.min(cell.x);
        top = top.min(cell.y);
        Ok(())
    })?;

    let mut pattern = Pattern::default();
    let rule = visit_cells(text, |cell| {
        let column = (cell.x - left) as usize;
        let row = (cell.y - top) as usize;
        if cell.is_alive {
            pattern.add_run(column..column + 1, row)
        } else {
            pattern.cover(column + 1, row + 1)
        }
    })?;
    pattern.grid = rule.grid;
    pattern.corner = Some((left, top));
    Ok(pattern)
}

struct Cell {
    x: i64,
    y: i64,
    is_alive: bool,
}

/// Calls `visit` for each cell that the text draws or lists, and returns the text's rule.
fn visit_cells(text: &str, mut visit: impl FnMut(Cell) -> Result<()>) -> Result<Rule> {
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(text.lines()) {
        reader
            .read_line(line.trim_end(), &mut visit)
            .map_err(|error| error.at(format!("line {number}")))?;
    }
    Ok(reader.rule)
}

#[derive(Default)]
struct Reader {
    rule: Rule,
    /// Where the next drawn row begins.
    x: i64,
    y: i64,
}

impl Reader {
    fn read_line(&mut self, line: &str, visit: &mut impl FnMut(Cell) -> Result<()>) -> Result<()> {
        // A dead row is drawn with a dot, so a blank line means nothing.
        if line.is_empty() || is_comment(line) {
            return self.read_tag(line);
        }
        if let Some((x, y)) = read_coordinates(line.trim_start()) {
            return visit(Cell {
                x,
                y,
                is_alive: true,
            });
        }

        for (x, symbol) in (self.x..).zip(line.chars()) {
            let is_alive = read_cell(symbol).ok_or_else(|| {
                Error::notation(format!("`{}` is neither a row nor a cell", excerpt(line)))
                    .fix("draw a row with * and . or give a live cell as two numbers, x y")
            })?;
            visit(Cell {
                x,
                y: self.y,
                is_alive,
            })?;
        }
        self.y += 1;
        Ok(())
    }

    fn read_tag(&mut self, line: &str) -> Result<()> {
        if let Some(rule) = after_tag(line, "#R") {
            self.rule = Rule::read(rule)?;
        } else if let Some(position) = after_tag(line, "#P")
            && !position.is_empty()
        {
            (self.x, self.y) = read_coordinates(position).ok_or_else(|| {
                Error::notation(format!("`{}` is not a position", excerpt(line)))
                    .fix("write two whole numbers, as in #P -1 4")
            })?;
        }
        Ok(())
    }
}
