//! The colours in the middle of one square, and how far two such patches differ.

use super::{
    grid::Grid,
    image::{Colour, Image, brightness},
};

/// Samples lie this far apart, in squares, and within 4.5 steps of the centre: inside any piece.
const STEP: f32 = 0.066;
/// The square's own colour shows this far along its diagonals.
const GROUND: f32 = 0.41;

#[derive(Clone, Debug)]
pub(super) struct Patch {
    samples: Vec<Colour>,
    ground: Colour,
}

fn difference(a: Colour, b: Colour) -> f32 {
    (0..3).map(|part| (a[part] - b[part]).abs()).sum::<f32>() / 3.0
}

fn middle(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

fn median(colours: impl Iterator<Item = Colour> + Clone) -> Colour {
    std::array::from_fn(|part| middle(colours.clone().map(|colour| colour[part])))
}

impl Patch {
    pub(super) fn take(image: &Image, grid: &Grid, cell: usize) -> Self {
        let colour = |offset| image.around(grid.point(cell, offset), grid.width * STEP / 2.0);
        let offsets = (-4..=4i8)
            .flat_map(|down| (-4..=4i8).map(move |right| (f32::from(right), f32::from(down))));
        let inside = offsets.filter(|(right, down)| right.hypot(*down) <= 4.5);
        let corners = [
            (-GROUND, -GROUND),
            (GROUND, -GROUND),
            (-GROUND, GROUND),
            (GROUND, GROUND),
        ]
        .map(colour);
        Self {
            samples: inside
                .map(|(right, down)| colour((right * STEP, down * STEP)))
                .collect(),
            ground: median(corners.into_iter()),
        }
    }

    /// What most of them look like, if there are any.
    pub(super) fn typical(patches: &[&Self]) -> Option<Self> {
        let sample = |index: usize| median(patches.iter().map(|patch| patch.samples[index]));
        let samples = (0..patches.first()?.samples.len()).map(sample).collect();
        Some(Self {
            samples,
            ground: median(patches.iter().map(|patch| patch.ground)),
        })
    }

    /// This patch under the tint that makes its ground like `other`'s, as a highlight would.
    pub(super) fn tinted_like(&self, other: &Self) -> Self {
        let tint = |colour: &Colour| {
            std::array::from_fn(|part| colour[part] + other.ground[part] - self.ground[part])
        };
        Self {
            samples: self.samples.iter().map(tint).collect(),
            ground: other.ground,
        }
    }

    /// Its square with nothing on it.
    pub(super) fn bare(&self) -> Self {
        Self {
            samples: vec![self.ground; self.samples.len()],
            ground: self.ground,
        }
    }

    pub(super) fn brightness(&self) -> f32 {
        brightness(median(self.samples.iter().copied()))
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = f32> {
        self.samples
            .iter()
            .zip(&other.samples)
            .map(|(&a, &b)| difference(a, b))
    }

    /// The mean difference, from 0 to 255.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        self.differences(other).sum::<f32>() / self.samples.len() as f32
    }

    /// The median difference, which overlooks a crown or a marker.
    pub(super) fn rough_distance(&self, other: &Self) -> f32 {
        middle(self.differences(other))
    }
}
