//! The plaintext format: a row a line, `O` alive and `.` dead, with comments after `!`.

use super::Pattern;
use crate::{Error, Result};

pub(super) fn read(text: &str) -> Result<Pattern> {
    let mut pattern = Pattern::default();
    let lines = (1..)
        .zip(text.lines().map(str::trim_end))
        .filter(|(_, line)| !line.starts_with(['!', '#']));
    // A blank line is a dead row only between other rows.
    for (row, (number, line)) in lines.skip_while(|(_, line)| line.is_empty()).enumerate() {
        read_row(&mut pattern, row, line).map_err(|error| error.at(format!("line {number}")))?;
    }
    Ok(pattern)
}

fn read_row(pattern: &mut Pattern, row: usize, line: &str) -> Result<()> {
    for (column, symbol) in line.chars().enumerate() {
        match symbol {
            'O' | 'o' | '*' => pattern.add_run(column..column + 1, row)?,
            '.' | ' ' => pattern.cover(column + 1, row + 1)?,
            _ => {
                return Err(Error::notation(format!("`{symbol}` is not a cell"))
                    .fix("write O for a live cell and . for a dead one, or give an RLE file"));
            }
        }
    }
    Ok(())
}
