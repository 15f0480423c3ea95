//! The best genome's weights, each network drawn in the way that suits it.

mod board;
mod heat;
mod patterns;
mod stones;

use super::html;
use crate::core::{config::NetworkKind, eval::Tensors, game::Diagram};
use ndarray::{ArrayD, ArrayView, Dimension};

/// A note on how to read a drawing, and its HTML.
type Drawing = (String, String);

pub(super) fn section(kind: NetworkKind, tensors: &Tensors, diagram: &Diagram) -> maud::Markup {
    let drawing = match kind {
        NetworkKind::Stones => stones::draw(tensors),
        NetworkKind::Board => board::draw(tensors, diagram),
        NetworkKind::Patterns => patterns::draw(tensors),
        NetworkKind::Tuples => None,
    };
    let (note, drawing) = drawing.unwrap_or_else(|| summary(tensors));
    html::section(
        "What the best genome learned",
        &note,
        maud::PreEscaped(drawing),
    )
}

fn tensor<'a, D: Dimension>(tensors: &'a Tensors, name: &str) -> Option<ArrayView<'a, f32, D>> {
    tensors
        .iter()
        .find(|(known, _)| *known == name)?
        .1
        .view()
        .into_dimensionality()
        .ok()
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values
        .into_iter()
        .map(f32::abs)
        .fold(f32::MIN_POSITIVE, f32::max)
}

fn summary(tensors: &Tensors) -> Drawing {
    let row = |(name, tensor): &(&str, ArrayD<f32>)| {
        let shape: Vec<String> = tensor.shape().iter().map(usize::to_string).collect();
        let (lowest, highest) = (
            tensor.fold(f32::INFINITY, |a, &b| a.min(b)),
            tensor.fold(-f32::INFINITY, |a, &b| a.max(b)),
        );
        format!(
            "<th>{name}</th><td>{}</td><td>{lowest:+.2}</td><td>{highest:+.2}</td>",
            shape.join(" × ")
        )
    };
    let note = "This network has no weight for a single cell to draw; “evoku export” writes its tensors in full.";
    (
        note.to_owned(),
        html::table(
            &["tensor", "shape", "lowest", "highest"],
            tensors.iter().take(32).map(row).map(maud::PreEscaped),
        )
        .into_string(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{core::game::Notation, games::othello::rules::Othello};

    #[test]
    fn tensors_that_cannot_be_drawn_are_listed() {
        let tensors = vec![("tables", ArrayD::zeros(vec![2, 9]))];
        for kind in [
            NetworkKind::Stones,
            NetworkKind::Board,
            NetworkKind::Patterns,
            NetworkKind::Tuples,
        ] {
            assert!(
                section(kind, &tensors, &Othello::default().diagram())
                    .into_string()
                    .contains("<th>tables</th><td>2 × 9</td>")
            );
        }
    }
}
