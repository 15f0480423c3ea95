//! The run-length format: a header such as `x = 3, y = 3`, then runs such as `bo$2bo$3o!`.

use super::Pattern;
use crate::{Error, Result, core::error::excerpt};

pub(super) fn read(text: &str) -> Result<Pattern> {
    let mut reader = Reader::default();
    for (number, line) in (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.starts_with('#'))
    {
        let read = if line.starts_with(['x', 'X']) {
            reader.read_header(line)
        } else {
            reader.read_runs(line)
        };
        read.map_err(|error| error.at(format!("line {number}")))?;
        if reader.has_ended {
            return Ok(reader.pattern);
        }
    }
    Err(Error::notation("the pattern has no closing `!`")
        .fix("check that the file is complete, and end it with !"))
}

#[derive(Default)]
struct Reader {
    pattern: Pattern,
    column: usize,
    row: usize,
    /// The digits read so far, which a line break may split.
    count: Option<usize>,
    has_ended: bool,
}

impl Reader {
    fn read_header(&mut self, line: &str) -> Result<()> {
        let compact = line
            .split_whitespace()
            .collect::<String>()
            .to_ascii_lowercase();
        let (sides, rule) = compact.split_once(",rule=").unwrap_or((&compact, "b3/s23"));
        if !["b3/s23", "s23/b3", "b3s23", "23/3", "life"].contains(&rule) {
            return Err(
                Error::notation(format!("the rule `{}` is not Conway's", excerpt(rule)))
                    .fix("give a pattern for B3/S23, and choose the board with --size and --wrap"),
            );
        }
        let sides = sides
            .strip_prefix("x=")
            .and_then(|sides| sides.split_once(",y="));
        match sides.map(|(width, height)| (width.parse(), height.parse())) {
            Some((Ok(width), Ok(height))) => self.pattern.cover(width, height),
            _ => Err(
                Error::notation(format!("`{}` is not a header", excerpt(line)))
                    .fix("write it as x = 3, y = 3, rule = B3/S23"),
            ),
        }
    }

    /// Counts saturate, so that an absurd one meets the size limit instead of overflowing.
    fn read_runs(&mut self, line: &str) -> Result<()> {
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            if let Some(digit) = symbol.to_digit(10) {
                self.count = Some(
                    self.count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add(digit as usize),
                );
                continue;
            }
            let count = self.count.take().unwrap_or(1).max(1);
            let end = self.column.saturating_add(count);
            match symbol {
                'b' | 'B' | '.' => self.column = end,
                'o' | 'O' | 'A' => self
                    .pattern
                    .add_run(std::mem::replace(&mut self.column, end)..end, self.row)?,
                '$' => (self.column, self.row) = (0, self.row.saturating_add(count)),
                '!' => {
                    self.has_ended = true;
                    break;
                }
                _ => {
                    return Err(Error::notation(format!("`{symbol}` is not a run"))
                        .fix("write b for dead cells, o for live ones and $ for a new row"));
                }
            }
        }
        Ok(())
    }
}
