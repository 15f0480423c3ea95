//! The run-length format: a header such as `x = 3, y = 3`, then runs such as `bo$2bo$3o!`.
//!
//! This follows "Extended RLE format" in Golly's help.

use super::{LifeRule, after_tag, read_coordinates, visit_lines};
use crate::{Error, Result, app::life::pattern::Pattern, core::error::excerpt};

/// States are lettered `A` to `X`, and each prefix from `p` to `y` adds this many more.
const STATES_PER_PREFIX: u8 = 24;
/// The one marked state that changes how a pattern evolves: a cell that can never be born.
const BOUNDARY_STATE: u32 = 6;

pub(super) fn read(text: &str) -> Result<Pattern> {
    let mut reader = RleReader::default();
    visit_lines(text, |line| reader.read_line(line.trim_start()))?;
    reader.finish()
}

#[derive(Default)]
struct RleReader {
    pattern: Pattern,
    rule: Option<LifeRule>,
    /// The width and height that the header states.
    stated_size: Option<(usize, usize)>,
    column: usize,
    row: usize,
    /// The digits read so far, which a line break may split.
    count: Option<usize>,
    /// What a prefix letter adds to the state that follows it.
    state_offset: u32,
    /// Whether any runs have been read.
    has_begun: bool,
    has_ended: bool,
}

impl RleReader {
    fn read_line(&mut self, line: &str) -> Result<()> {
        // Until there is a pattern for it to end, `!` begins a comment, as it does in plaintext.
        let is_in_preamble = !self.has_begun && self.stated_size.is_none();
        if self.has_ended {
            Ok(())
        } else if line.is_empty()
            || line.starts_with('#')
            || (is_in_preamble && line.starts_with('!'))
        {
            self.read_comment(line)
        } else if !self.has_begun && line.starts_with(['x', 'X']) && line.contains('=') {
            self.read_header(line)
        } else {
            self.has_begun = true;
            self.read_runs(line)
        }
    }

    /// Two kinds of comment matter: `#r` names the rule, and `#CXRLE` gives the position.
    fn read_comment(&mut self, line: &str) -> Result<()> {
        // A rule is one word, which tells it from the position that `#R x y` gives.
        if let Some(rule) = after_tag(line, "#r")
            && rule.split_whitespace().count() == 1
            && self.rule.is_none()
        {
            self.rule = Some(LifeRule::read(rule)?);
        }
        let fields = after_tag(line, "#CXRLE")
            .unwrap_or_default()
            .split_whitespace();
        for position in fields.filter_map(|field| after_tag(field, "Pos=")) {
            self.pattern.corner = read_coordinates(position);
        }
        Ok(())
    }

    fn read_header(&mut self, line: &str) -> Result<()> {
        let compact: String = line.split_whitespace().collect();
        let compact = compact.trim_end_matches(',');
        let lowered = compact.to_ascii_lowercase();

        let mut sides = lowered.as_str();
        if let Some((before, rule)) = lowered.split_once("rule=") {
            sides = before.trim_end_matches(',');
            // An error should quote the rule in its own letter case.
            self.rule = Some(LifeRule::read(&compact[compact.len() - rule.len()..])?);
        }

        self.stated_size = read_sides(sides);
        if self.stated_size.is_none() {
            let problem = format!("`{}` is not a header", excerpt(line));
            return Err(Error::notation(problem).fix("write it as x = 3, y = 3, rule = B3/S23"));
        }
        Ok(())
    }

    /// Counts saturate, so that an absurd one meets the size limit instead of overflowing.
    fn read_runs(&mut self, line: &str) -> Result<()> {
        let has_marks = self.rule.is_some_and(|rule| rule.has_marks);
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            match symbol {
                '0'..='9' => {
                    let digit = usize::from(symbol as u8 - b'0');
                    let tens = self.count.unwrap_or(0).saturating_mul(10);
                    self.count = Some(tens.saturating_add(digit));
                }
                '$' => {
                    self.row = self.row.saturating_add(self.take_count());
                    self.column = 0;
                }
                '!' => {
                    self.has_ended = true;
                    break;
                }
                'p'..='y' if has_marks => {
                    self.state_offset = u32::from((symbol as u8 - b'o') * STATES_PER_PREFIX);
                }
                'A'..='X' if has_marks => self.add_marked_cells(symbol)?,
                'b' | 'B' | '.' => self.add_cells(false)?,
                'o' | 'O' | 'A' => self.add_cells(true)?,
                // Without a header, other letters more likely mean that this is no pattern at all.
                'a'..='z' | 'A'..='Z' if self.stated_size.is_some() => self.add_cells(true)?,
                _ => {
                    return Err(Error::notation(format!("`{symbol}` is not a run"))
                        .fix("write b for dead cells, o for live ones and $ for a new row"));
                }
            }
        }
        Ok(())
    }

    fn take_count(&mut self) -> usize {
        self.count.take().unwrap_or(1).max(1)
    }

    fn add_cells(&mut self, are_alive: bool) -> Result<()> {
        let start = self.column;
        self.column = start.saturating_add(self.take_count());
        if are_alive {
            self.pattern.add_run(start..self.column, self.row)?;
        }
        Ok(())
    }

    /// Adds a run of LifeHistory or LifeSuper, in which the odd states are alive.
    fn add_marked_cells(&mut self, letter: char) -> Result<()> {
        let state = std::mem::take(&mut self.state_offset) + u32::from(letter as u8 - b'A') + 1;
        if state == BOUNDARY_STATE {
            let problem = "`F` is a boundary cell, which Conway's rule does not have";
            return Err(Error::notation(problem).fix("remove the cells of state 6"));
        }
        self.add_cells(state % 2 == 1)
    }

    fn finish(mut self) -> Result<Pattern> {
        if !self.has_ended && self.count.is_some() {
            return Err(Error::notation("the file ends in the middle of a run")
                .fix("check that the file is complete"));
        }

        let grid = self.rule.unwrap_or_default().grid;
        self.pattern.grid = grid;
        // The stated size need not be accurate, so one that no board could hold is ignored.
        if let Some((width, height)) = self.stated_size
            && grid.width.is_none_or(|side| width <= side)
            && grid.height.is_none_or(|side| height <= side)
        {
            let _ = self.pattern.cover(width, height);
        }
        Ok(self.pattern)
    }
}

/// Reads `x=3,y=3`.
fn read_sides(text: &str) -> Option<(usize, usize)> {
    let (width, height) = text.strip_prefix("x=")?.split_once(",y=")?;
    Some((width.parse().ok()?, height.parse().ok()?))
}
