//! The best genome's weights. The network describes its figures, and this module renders them.

mod heat;
mod piece_line;

use super::html;
use crate::core::{
    eval::{
        NetworkLayout, Tensors,
        figure::{Arrangement, Drawing, Figure, Table, TableCell},
    },
    game::Diagram,
};
use maud::{Markup, html};

const MAX_TENSORS_LISTED: usize = 32;

pub(super) fn section(layout: &dyn NetworkLayout, genes: &[f32], board: &Diagram) -> Markup {
    let drawing = layout
        .figures(genes, board)
        .unwrap_or_else(|| list_tensors(&layout.tensors(genes)));

    let figures = html! { @for item in &drawing.figures { (figure(item, board)) } };
    let contents = match drawing.arrangement {
        Arrangement::Stacked => figures,
        Arrangement::SideBySide => html! { div class="pair stars" { (figures) } },
        Arrangement::Thumbnails => html! { div class="units" { (figures) } },
    };
    let contents = html! { (legend(&drawing.figures)) (contents) };
    html::section("What the best genome learned", &drawing.note, contents)
}

/// The legend of a drawing's heat maps, which all have one scale.
fn legend(figures: &[Figure]) -> Markup {
    let first_map = figures.iter().find_map(|figure| match figure {
        Figure::HeatMap(map) | Figure::BoardMap(map) => Some(map),
        Figure::Table(_) => None,
    });
    first_map.map(heat::legend).unwrap_or_default()
}

fn figure(figure: &Figure, board: &Diagram) -> Markup {
    match figure {
        Figure::HeatMap(map) => html::figure(heat::map(map), &map.caption),
        Figure::BoardMap(map) => html::figure(heat::board_map(map, board), &map.caption),
        Figure::Table(table) => {
            let rows = table.rows.iter().map(|row| table_row(row));
            html::table(&table.headings, rows)
        }
    }
}

fn table_row(cells: &[TableCell]) -> Markup {
    html! {
        @for cell in cells {
            @match cell {
                TableCell::Heading(text) => { th { (text) } }
                TableCell::Text(text) => { td { (text) } }
                TableCell::Number(value) => { td { (format!("{value:+.2}")) } }
                TableCell::Heat { value, scale } => { (heat::table_cell(*value, *scale)) }
                TableCell::Line(line) => { td { (piece_line::draw(line)) } }
            }
        }
    }
}

/// For a network with no figures of its own: the shape and the range of each tensor.
fn list_tensors(tensors: &Tensors) -> Drawing {
    let mut rows = Vec::new();
    for (name, tensor) in tensors.iter().take(MAX_TENSORS_LISTED) {
        let shape: Vec<String> = tensor.shape().iter().map(usize::to_string).collect();
        let lowest = tensor.iter().copied().fold(f32::INFINITY, f32::min);
        let highest = tensor.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        rows.push(vec![
            TableCell::Heading(name.to_string()),
            TableCell::Text(shape.join(" × ")),
            TableCell::Number(lowest),
            TableCell::Number(highest),
        ]);
    }

    let headings = vec!["tensor", "shape", "lowest", "highest"];
    let note = "This network has no weight for a single cell to draw; “evoku export” writes its \
                tensors in full.";
    Drawing {
        note: note.to_owned(),
        arrangement: Arrangement::Stacked,
        figures: vec![Figure::Table(Table { headings, rows })],
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        core::game::Notation,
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
        let stones = rendered(&StoneNetwork {
            hidden: 16,
            tempo: true,
        });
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
