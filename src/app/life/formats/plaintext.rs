//! The plaintext format: a row to a line, `O` alive and `.` dead, with comments after `!`.

use super::syntax::{is_comment, read_cell};
use crate::{Error, Result, app::life::pattern::Pattern};

pub(super) fn read(text: &str) -> Result<Pattern> {
    // A blank line is a dead row only between other rows.
    let rows = (1..)
        .zip(text.lines().map(str::trim_end))
        .filter(|(_, line)| !is_comment(line))
        .skip_while(|(_, line)| line.is_empty());

    let mut pattern = Pattern::default();
    for (row, (number, line)) in rows.enumerate() {
        read_row(&mut pattern, row, line).map_err(|error| error.at(format!("line {number}")))?;
    }
    Ok(pattern)
}

fn read_row(pattern: &mut Pattern, row: usize, line: &str) -> Result<()> {
    for (column, symbol) in line.chars().enumerate() {
        let is_alive = read_cell(symbol).ok_or_else(|| {
            Error::notation(format!("`{symbol}` is not a cell"))
                .fix("write O for a live cell and . for a dead one, or give an RLE file")
        })?;
        if is_alive {
            pattern.add_run(column..column + 1, row)?;
        } else {
            pattern.cover(column + 1, row + 1)?;
        }
    }
    Ok(())
}
