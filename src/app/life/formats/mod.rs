//! Reads pattern files. The format is told from the text, since `.lif` is used for several.

mod rle;
#[cfg(test)]
mod tests;

use super::{grid::BoundedGrid, pattern::Pattern};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        text::{END_OF_FILE, read_text},
    },
};
use std::path::Path;

const FILE_SIZE_LIMIT: u64 = 16 << 20;
const GIVE_A_KNOWN_FORMAT: &str = "give an RLE, plaintext (.cells), Life 1.05 or Life 1.06 file";
// The characters of a drawn row.
const LIVE_CELLS: &str = "Oo*";
const DEAD_CELLS: &str = ". ";

pub(crate) fn load_pattern(path: &Path) -> Result<Pattern> {
    read_pattern(&read_text(path, FILE_SIZE_LIMIT)?).map_err(|error| error.in_file(path))
}

pub(crate) fn read_pattern(text: &str) -> Result<Pattern> {
    let text = text.split(END_OF_FILE).next().unwrap_or_default();
    let mut lines = text.lines().map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !is_comment(line)) else {
        return Err(Error::notation("there is no pattern").fix(GIVE_A_KNOWN_FORMAT));
    };

    // A Life 1.05 file may have a block's position or a rule in place of its header.
    let has_tag = |tag| text.lines().any(|line| after_tag(line, tag).is_some());
    if first.starts_with("[M2]") {
        Err(Error::notation("macrocell files cannot be read").fix(GIVE_A_KNOWN_FORMAT))
    } else if first.contains(['=', '$', '!']) {
        rle::read(text)
    } else if ["#Life", "#P", "#R"].into_iter().any(has_tag) {
        read_lif(text)
    } else if first.contains(|c: char| c.is_ascii_digit() || c.eq_ignore_ascii_case(&'b')) {
        // These are runs with no header, whose first row goes on past the line.
        rle::read(text)
    } else {
        read_plaintext(text)
    }
}

/// The plaintext format: a row to a line, `O` alive and `.` dead, with comments after `!`.
fn read_plaintext(text: &str) -> Result<Pattern> {
    let mut pattern = Pattern::default();
    let mut row = 0;
    visit_lines(text, |line| {
        // A blank line is a dead row only between other rows.
        if is_comment(line) || (line.is_empty() && row == 0) {
            return Ok(());
        }
        if let Some(symbol) = line.chars().find(|&symbol| !is_cell(symbol)) {
            return Err(Error::notation(format!("`{symbol}` is not a cell"))
                .fix("write O for a live cell and . for a dead one, or give an RLE file"));
        }
        row += 1;
        draw_row(&mut pattern, 0, row - 1, line)
    })?;
    Ok(pattern)
}

/// Life 1.05 draws blocks of cells with `*` and `.`, each after a line `#P x y` that places its top
/// left corner. Life 1.06 lists each live cell as `x y`. Coordinates may be negative.
fn read_lif(text: &str) -> Result<Pattern> {
    // The first pass finds the top left corner, from which the second counts.
    let (mut left, mut top) = (i64::MAX, i64::MAX);
    visit_lif_rows(text, &mut |x, y, _| {
        (left, top) = (left.min(x), top.min(y));
        Ok(())
    })?;

    let mut pattern = Pattern::default();
    pattern.grid = visit_lif_rows(text, &mut |x, y, cells| {
        draw_row(&mut pattern, (x - left) as usize, (y - top) as usize, cells)
    })?;
    pattern.corner = Some((left, top));
    Ok(pattern)
}

/// Calls `visit` with the place and the cells of each row, and returns the grid that the text names.
/// A listed cell is a row of one.
fn visit_lif_rows(
    text: &str,
    visit: &mut dyn FnMut(i64, i64, &str) -> Result<()>,
) -> Result<BoundedGrid> {
    let mut grid = BoundedGrid::default();
    // Where the next drawn row begins.
    let (mut x, mut y) = (0, 0);
    visit_lines(text, |line| {
        let refuse =
            |problem, fix| Error::notation(format!("`{}` {problem}", excerpt(line))).fix(fix);
        if let Some(rule) = after_tag(line, "#R") {
            grid = LifeRule::read(rule)?.grid;
        } else if let Some(position) = after_tag(line, "#P").filter(|rest| !rest.is_empty()) {
            let fix = "write two whole numbers, as in #P -1 4";
            (x, y) = read_coordinates(position).ok_or_else(|| refuse("is not a position", fix))?;
        } else if line.is_empty() || is_comment(line) {
            // A dead row is drawn with a dot, so a blank line means nothing.
        } else if let Some((x, y)) = read_coordinates(line.trim_start()) {
            visit(x, y, "*")?;
        } else if line.chars().all(is_cell) {
            visit(x, y, line)?;
            y += 1;
        } else {
            let fix = "draw a row with * and . or give a live cell as two numbers, x y";
            return Err(refuse("is neither a row nor a cell", fix));
        }
        Ok(())
    })?;
    Ok(grid)
}

/// Adds a drawn row, whose first cell is in the column `left`.
fn draw_row(pattern: &mut Pattern, left: usize, row: usize, cells: &str) -> Result<()> {
    for (column, symbol) in (left..).zip(cells.chars()) {
        if LIVE_CELLS.contains(symbol) {
            pattern.add_run(column..column + 1, row)?;
        } else {
            pattern.cover(column + 1, row + 1)?;
        }
    }
    Ok(())
}

fn is_cell(symbol: char) -> bool {
    LIVE_CELLS.contains(symbol) || DEAD_CELLS.contains(symbol)
}

/// Calls `visit` for each line without its final spaces, and names the line in an error.
fn visit_lines(text: &str, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
    for (number, line) in (1..).zip(text.lines()) {
        visit(line.trim_end()).map_err(|error| error.at(format!("line {number}")))?;
    }
    Ok(())
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '!'])
}

/// The text after a tag, if the line begins with it. For the tag `#P`, `#p 1 2` gives `1 2`, and
/// `#Pulsar` gives nothing.
fn after_tag<'a>(line: &'a str, tag: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start().split_at_checked(tag.len())?;
    let is_tag = start.eq_ignore_ascii_case(tag) && !rest.starts_with(char::is_alphabetic);
    is_tag.then_some(rest.trim())
}

/// Reads `x y` or `x,y`. Each must fit in 32 bits, so that no sum of them overflows.
fn read_coordinates(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text
        .split_once(',')
        .or_else(|| text.split_once(char::is_whitespace))?;
    let x: i32 = x.trim().parse().ok()?;
    let y: i32 = y.trim().parse().ok()?;
    Some((x.into(), y.into()))
}

/// Conway's rule by birth and survival counts, by survival and birth counts alone, and by name.
const CONWAY: [&str; 7] = [
    "b3/s23", "s23/b3", "b3s23", "s23b3", "23/3", "life", "conway",
];
/// Golly's endings for a rule whose cells also carry marks, such as where a pattern has been.
const MARKED_VARIANTS: [&str; 2] = ["history", "super"];
/// The grid of a rule that names none: a plane whose sides are infinite.
const UNBOUNDED: &str = "P0";

/// The rule that a file names, which must be Conway's.
#[derive(Clone, Copy, Default)]
struct LifeRule {
    /// Whether cells have numbered states, of which the odd ones are alive.
    has_marks: bool,
    grid: BoundedGrid,
}

impl LifeRule {
    /// Reads a rule such as `B3/S23`, `23/3` or `LifeHistory:T20,20`.
    fn read(text: &str) -> Result<Self> {
        let text: String = text.split_whitespace().collect();
        let (name, grid) = text.split_once(':').unwrap_or((&text, UNBOUNDED));

        // The counts of a rule may come in any order.
        let lowered = name.to_ascii_lowercase().replace("32", "23");
        let unmarked = MARKED_VARIANTS
            .iter()
            .find_map(|ending| lowered.strip_suffix(ending));
        if !CONWAY.contains(&unmarked.unwrap_or(&lowered)) {
            let problem = format!("the rule `{}` is not Conway's", excerpt(name));
            let fix = "give a pattern for B3/S23, also written 23/3";
            return Err(Error::notation(problem).fix(fix));
        }
        Ok(Self {
            has_marks: unmarked.is_some(),
            grid: BoundedGrid::read(grid)?,
        })
    }
}
