//! What a network has learned, described as data. A network chooses its figures, and a front end
//! renders them without knowing the network or the game.

/// Figures, with a note on how to read them.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    pub note: String,
    pub arrangement: Arrangement,
    pub figures: Vec<Figure>,
}

/// How the figures of a drawing share the page.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Arrangement {
    /// Each figure takes the full width.
    Stacked,
    /// A few large figures lie beside each other.
    SideBySide,
    /// Many small figures fill a grid.
    Thumbnails,
}

#[derive(Clone, Debug)]
pub(crate) enum Figure {
    HeatMap(HeatMap),
    /// A heat map whose cells are those of the game's board.
    BoardMap(HeatMap),
    Table {
        headings: Vec<&'static str>,
        rows: Vec<Vec<TableCell>>,
    },
}

/// Signed values shown as colours on a square grid.
#[derive(Clone, Debug)]
pub(crate) struct HeatMap {
    pub caption: String,
    /// The number of cells along one side.
    pub size: usize,
    /// The cells that have a value, numbered row by row from the top left, each with its value.
    pub values: Vec<(usize, f32)>,
    /// The magnitude that gets the deepest colour.
    pub scale: f32,
    /// Whether each value is also written in its cell.
    pub shows_numbers: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum TableCell {
    /// The name of a row.
    Heading(String),
    Number(f32),
    /// A number on a colour, which is deepest at a magnitude of `scale`.
    Heat {
        value: f32,
        scale: f32,
    },
    /// A picture of a short line of stones, as the name of a row. `X` is the first side's stone, `O`
    /// the second's, `.` an empty cell, and `*` the empty cell that the row is about.
    Line(String),
}

/// A colour scale that fits these values: their largest magnitude, but never zero.
pub(crate) fn colour_scale(values: impl IntoIterator<Item = f32>) -> f32 {
    let magnitudes = values.into_iter().map(f32::abs);
    magnitudes.fold(f32::MIN_POSITIVE, f32::max)
}

/// The indices of these values, that of the highest first.
pub(crate) fn highest_first(values: &[f32]) -> impl Iterator<Item = usize> + use<> {
    let mut indices: Vec<usize> = (0..values.len()).collect();
    indices.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    indices.into_iter()
}
