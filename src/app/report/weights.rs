//! The best genome's weights. The network describes its figures, and this module renders them.

use super::html::{self, Listing};
use crate::{
    app::draw::board::{self, CELL, centre, coordinates, square},
    core::{
        eval::{
            NetworkLayout,
            figure::{Arrangement, Figure, HeatMap, TableCell},
        },
        game::{Diagram, Look, Piece, Side},
    },
};
use maud::{Markup, html};

const TITLE: &str = "What the best genome learned";
const MAX_TENSORS_LISTED: usize = 32;

/// The number of shades on either side of zero.
const SHADES: i8 = 12;
/// The deepest shade is this opaque under a number, so that the number stays legible.
const OPACITY_UNDER_NUMBERS: f32 = 0.7;
/// The deepest tint of a table cell, in per cent.
const DEEPEST_TINT: f32 = 55.0;
/// The width of the coordinates beside a board, as a share of the board's.
const MARGIN_SHARE: f64 = 0.09;

const BOARD_COLOUR: &str = "#e3bf7f";
const GRID_COLOUR: &str = "#7a5c2b";
const MARK_COLOUR: &str = "#dc2626";

pub(super) fn section(layout: &dyn NetworkLayout, genes: &[f32], board: &Diagram) -> Markup {
    let Some(drawing) = layout.figures(genes, board) else {
        return list_tensors(layout, genes);
    };
    let class = match drawing.arrangement {
        Arrangement::Stacked => None,
        Arrangement::SideBySide => Some("pair stars"),
        Arrangement::Thumbnails => Some("units"),
    };
    let contents = html! {
        (legend(&drawing.figures).unwrap_or_default())
        div class=[class] { @for item in &drawing.figures { (figure(item, board)) } }
    };
    html::section(TITLE, &drawing.note, contents)
}

/// The colours of a drawing's heat maps, which all have one scale.
fn legend(figures: &[Figure]) -> Option<Markup> {
    let map = figures.iter().find_map(|figure| match figure {
        Figure::HeatMap(map) | Figure::BoardMap(map) => Some(map),
        Figure::Table { .. } => None,
    })?;
    let end = format!("{:.2}", map.scale);
    Some(html! {
        p class="legend" {
            span { "−" (end) }
            i style=(format!("opacity:{}", deepest_opacity(map))) {}
            span { "+" (end) }
            span { "Orange is negative, and blue positive." }
        }
    })
}

fn figure(figure: &Figure, board: &Diagram) -> Markup {
    match figure {
        Figure::HeatMap(map) => heat_map(map, None),
        Figure::BoardMap(map) => heat_map(map, Some(board)),
        Figure::Table { headings, rows } => {
            let row = |cells: &Vec<_>| html! { @for cell in cells { (table_cell(cell)) } };
            html::table(headings, rows.iter().map(row).collect())
        }
    }
}

fn table_cell(cell: &TableCell) -> Markup {
    match cell {
        TableCell::Heading(text) => html! { th { (text) } },
        TableCell::Number(value) => html! { td { (format!("{value:+.2}")) } },
        TableCell::Heat { value, scale } => heat_cell(*value, *scale),
        TableCell::Line(line) => html! { td { (piece_line(line)) } },
    }
}

/// For a network with no figures of its own: the shape and the range of each tensor.
fn list_tensors(layout: &dyn NetworkLayout, genes: &[f32]) -> Markup {
    let mut table = Listing::new(TITLE, 1, &["tensor", "shape", "lowest", "highest"]);
    for (name, tensor) in layout.tensors(genes).iter().take(MAX_TENSORS_LISTED) {
        let lowest = tensor.iter().copied().fold(f32::INFINITY, f32::min);
        let highest = tensor.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let [lowest, highest] = [lowest, highest].map(|end| format!("{end:+.2}"));
        table.add(&[name, &html::join(tensor.shape(), " × "), &lowest, &highest]);
    }
    table.section(
        "This network has no weight for a single cell to draw; “evoku export” writes its \
         tensors in full.",
    )
}

/// Signed values as colours, on a square grid. A map of the `board` has its coordinates, and the
/// cells that have no value are greyed out.
fn heat_map(map: &HeatMap, board: Option<&Diagram>) -> Markup {
    let side = (map.size * CELL) as f64;
    let margin = board.map_or(0.0, |_| (side * MARGIN_SHARE).round());
    let font_size = (margin * 0.7).min(0.9 * CELL as f64);
    let is_unused = |cell: &usize| map.values.iter().all(|(used, _)| used != cell);
    let unused = (0..map.size * map.size).filter(is_unused);
    let ruling = (1..map.size).map(|line| format!("M0 {0}H{side}M{0} 0V{side}", line * CELL));
    // Two or three digits fit in a cell.
    let decimals = match map.scale {
        ..1.0 => 2,
        ..10.0 => 1,
        _ => 0,
    };

    let picture = html! {
        svg.heat.on-board[board.is_some()] viewBox=(format!("-{margin} 0 {0} {0}", side + margin))
            text-anchor="middle" role="img" aria-label="Weights by cell" {
            @if let Some(board) = board {
                rect class="ground" width=(side) height=(side) {}
                path class="unused" d={ @for cell in unused { (square(map.size, cell)) } } {}
                g class="axes" font-size=(format!("{font_size:.1}")) { (coordinates(board, margin)) }
            }
            @for shade in (-SHADES..=SHADES).filter(|&shade| shade != 0) { (cells_of_shade(map, shade)) }
            path class="ruling" d=(ruling.collect::<String>()) {}
            @if map.shows_numbers {
                @for &(cell, value) in &map.values {
                    @let (x, y) = centre(map.size, cell);
                    text x=(x) y=(y) dy=".35em" font-size="7" { (format!("{value:.decimals$}")) }
                }
            }
        }
    };
    html::figure(picture, &map.caption)
}

fn deepest_opacity(map: &HeatMap) -> f32 {
    if map.shows_numbers {
        OPACITY_UNDER_NUMBERS
    } else {
        1.0
    }
}

/// All the cells of one shade share a path, which keeps a page of heat maps small.
fn cells_of_shade(map: &HeatMap, shade: i8) -> Markup {
    let shade_of = |value: f32| ((value / map.scale).clamp(-1.0, 1.0) * f32::from(SHADES)).round();
    let cells = map
        .values
        .iter()
        .filter(|&&(_, value)| shade_of(value) as i8 == shade);
    let outline: String = cells.map(|&(cell, _)| square(map.size, cell)).collect();
    let opacity = deepest_opacity(map) * f32::from(shade.abs()) / f32::from(SHADES);
    html! {
        @if !outline.is_empty() {
            path class=(sign_class(shade.into())) opacity=(format!("{opacity:.2}")) d=(outline) {}
        }
    }
}

fn heat_cell(value: f32, scale: f32) -> Markup {
    // Values may span many powers of ten, and a square root keeps the small ones visible.
    let tint = DEEPEST_TINT * (value.abs() / scale).sqrt();
    let decimals = if value.abs() < 100.0 { 2 } else { 0 };
    html! {
        td class=(sign_class(value)) style=(format!("--tint:{tint:.0}%")) {
            (format!("{value:.decimals$}"))
        }
    }
}

/// The style sheet's class for the colour of a value.
fn sign_class(value: f32) -> &'static str {
    if value > 0.0 { "plus" } else { "minus" }
}

/// A short line of pieces, as a picture that heads a table's row.
fn piece_line(line: &str) -> Markup {
    let grid_line =
        |outline: String| html! { path d=(outline) stroke=(GRID_COLOUR) stroke-width=".6" {} };
    let stone = |cell| Piece::plain(Side::BOTH[usize::from(cell == 'O')]);
    let length = line.len();
    let width = length * CELL;
    html! {
        svg viewBox=(format!("0 0 {width} {CELL}")) role="img" aria-label=(line) {
            rect width=(width) height=(CELL) rx="3" fill=(BOARD_COLOUR) {}
            (grid_line(format!("M0 {}H{width}", CELL / 2)))
            @for (index, cell) in line.chars().enumerate() {
                @let (x, y) = centre(length, index);
                @match cell {
                    '.' => { (grid_line(format!("M{x} 0v{CELL}"))) }
                    '*' => { circle cx=(x) cy=(y) r="4.5" fill=(MARK_COLOUR) {} }
                    _ => { (board::piece(Look::Stones, (x, y), stone(cell))) }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        core::{eval::Tensors, game::Notation},
        games::gomoku::{
            eval::{BoardNetwork, PatternNetwork, StoneNetwork},
            rules::Gomoku,
        },
    };
    use ndarray::ArrayD;

    struct WithoutFigures;

    impl NetworkLayout for WithoutFigures {
        fn layers(&self) -> Vec<usize> {
            vec![9, 1]
        }

        fn tensors(&self, _genes: &[f32]) -> Tensors {
            vec![("tables", ArrayD::zeros(vec![2, 9]))]
        }
    }

    fn rendered(layout: &dyn NetworkLayout) -> String {
        section(layout, &[0.5; 100], &Gomoku::default().diagram()).into_string()
    }

    #[test]
    fn tensors_that_cannot_be_drawn_are_listed() {
        assert!(rendered(&WithoutFigures).contains("<th>tables</th><td>2 × 9</td>"));
    }

    #[test]
    fn each_network_gets_its_own_figures() {
        let stones = rendered(&StoneNetwork::stones(16, true));
        assert_eq!(stones.matches("<svg").count(), 2);
        assert!(stones.contains("units 9 to 16: bias +1.00, output +0.50"));
        assert!(stones.contains("<th>the centre</th><td>+1.00</td><td>-1.00</td>"));

        let board = rendered(&BoardNetwork { hidden: 12 });
        assert_eq!(board.matches("<svg").count(), 10);
        assert!(board.contains("first 10 of 12 units"));

        let patterns = rendered(&PatternNetwork { hidden: 2 });
        assert_eq!(patterns.matches("<svg").count(), 16);
        assert_eq!(patterns.matches("--tint").count(), 4 * 16);
    }
}
