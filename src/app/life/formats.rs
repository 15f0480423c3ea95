//! Starting patterns: how their files are read, and how they are placed on a board. The format is
//! told from the text, since `.lif` is used for several.

use super::{
    board::LifeBoard,
    grid::{BoundedGrid, Edges, Size},
};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        text::{END_OF_FILE, read_text},
    },
};
use std::{ops::Range, path::Path};

const FILE_SIZE_LIMIT: u64 = 16 << 20;
const GIVE_A_KNOWN_FORMAT: &str = "give an RLE, plaintext (.cells), Life 1.05 or Life 1.06 file";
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
    grid: BoundedGrid,
    /// Where the file puts the top left corner, counted from the middle of its grid.
    corner: Option<(i64, i64)>,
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
    fn cover(&mut self, width: usize, height: usize) -> Result<()> {
        let width = self.width.max(width);
        let height = self.height.max(height);
        Size::new(width.max(1), height.max(1))?;
        self.width = width;
        self.height = height;
        Ok(())
    }

    /// Makes these cells of a row alive.
    fn add_run(&mut self, columns: Range<usize>, row: usize) -> Result<()> {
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
        read_rle(text)
    } else if ["#Life", "#P", "#R"].into_iter().any(has_tag) {
        read_lif(text)
    } else if first.contains(|c: char| c.is_ascii_digit() || c.eq_ignore_ascii_case(&'b')) {
        // These are runs with no header, whose first row goes on past the line.
        read_rle(text)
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
            (grid, _) = read_rule(rule)?;
        } else if let Some(position) = after_tag(line, "#P").filter(|rest| !rest.is_empty()) {
            let fix = "write two whole numbers, as in #P -1 4";
            (x, y) = read_coordinates(position).ok_or_else(|| refuse("is not a position", fix))?;
        } else if line.is_empty() || is_comment(line) {
            // A dead row is drawn with a dot, so a blank line means nothing.
        } else if let Some((x, y)) = read_coordinates(line.trim_start()) {
            visit(x, y, "*")?;
        } else if line.chars().all(|symbol| "Oo*. ".contains(symbol)) {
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

/// Reads a rule such as `B3/S23`, `23/3` or `LifeHistory:T20,20`, which must be Conway's. Returns
/// its grid, and whether cells have marks: numbered states, of which the odd ones are alive.
fn read_rule(text: &str) -> Result<(BoundedGrid, bool)> {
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
    Ok((BoundedGrid::read(grid)?, unmarked.is_some()))
}

/// The run-length format: a header such as `x = 3, y = 3`, then runs such as `bo$2bo$3o!`. This
/// follows "Extended RLE format" in Golly's help.
fn read_rle(text: &str) -> Result<Pattern> {
    let mut reader = RleReader::default();
    visit_lines(text, |line| reader.read_line(line.trim_start()))?;
    if reader.previous != Some('!') && reader.count.is_some() {
        return Err(Error::notation("the file ends in the middle of a run")
            .fix("check that the file is complete"));
    }

    let (grid, _) = reader.rule.unwrap_or_default();
    let mut pattern = reader.pattern;
    pattern.grid = grid;
    // The stated size need not be accurate, so one that no board could hold is ignored.
    if let Some((width, height)) = reader.stated_size
        && grid.width.is_none_or(|side| width <= side)
        && grid.height.is_none_or(|side| height <= side)
    {
        let _ = pattern.cover(width, height);
    }
    Ok(pattern)
}

#[derive(Default)]
struct RleReader {
    pattern: Pattern,
    /// The grid, and whether cells have marks.
    rule: Option<(BoundedGrid, bool)>,
    /// The width and height that the header states.
    stated_size: Option<(usize, usize)>,
    column: usize,
    row: usize,
    /// The digits read so far, which a line break may split.
    count: Option<usize>,
    /// The last symbol of the runs, once they have begun.
    previous: Option<char>,
}

impl RleReader {
    fn read_line(&mut self, line: &str) -> Result<()> {
        // Until there is a pattern for it to end, `!` begins a comment, as it does in plaintext.
        let has_begun = self.previous.is_some();
        let is_in_preamble = !has_begun && self.stated_size.is_none();
        if self.previous == Some('!') {
            // Anything may follow the end of the pattern.
            Ok(())
        } else if line.is_empty()
            || line.starts_with('#')
            || (is_in_preamble && line.starts_with('!'))
        {
            self.read_comment(line)
        } else if !has_begun && line.starts_with(['x', 'X']) && line.contains('=') {
            self.read_header(line)
        } else {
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
            self.rule = Some(read_rule(rule)?);
        }
        let fields = after_tag(line, "#CXRLE").unwrap_or("").split_whitespace();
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
            self.rule = Some(read_rule(&compact[compact.len() - rule.len()..])?);
        }

        if let Some(sides) = sides.strip_prefix("x=")
            && let Some((width, height)) = sides.split_once(",y=")
            && let (Ok(width), Ok(height)) = (width.parse(), height.parse())
        {
            self.stated_size = Some((width, height));
            return Ok(());
        }
        let problem = format!("`{}` is not a header", excerpt(line));
        Err(Error::notation(problem).fix("write it as x = 3, y = 3, rule = B3/S23"))
    }

    /// Counts saturate, so that an absurd one meets the size limit instead of overflowing.
    fn read_runs(&mut self, line: &str) -> Result<()> {
        let (_, has_marks) = self.rule.unwrap_or_default();
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace()) {
            let has_prefix = matches!(self.previous.replace(symbol), Some('p'..='y'));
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
                '!' => break,
                // Marked states are lettered from `A`, which is 1, and the odd ones are alive. A
                // prefix adds a multiple of 24, so it changes no cell from alive to dead.
                'p'..='y' if has_marks => {}
                'F' if has_marks && !has_prefix => {
                    let problem = "`F` is a boundary cell, which Conway's rule does not have";
                    return Err(Error::notation(problem).fix("remove the cells of state 6"));
                }
                'A'..='X' if has_marks => {
                    self.add_cells((symbol as u8 - b'A').is_multiple_of(2))?;
                }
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
}
