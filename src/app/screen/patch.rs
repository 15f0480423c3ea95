//! The colours in the middle of one square, and how far two such patches differ.

use super::{
    grid::Grid,
    image::{Colour, Image, brightness},
};

/// Samples lie this far apart, in squares.
const STEP: f32 = 0.066;
/// Samples lie within this many steps of the centre, which is inside any piece.
const SAMPLE_RADIUS: f32 = 4.5;
/// The square's own colour shows this far along its diagonals.
const BACKGROUND_OFFSET: f32 = 0.41;

#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// The colours of a disc in the middle of the square, row by row.
    samples: Vec<Colour>,
    /// The colour near the square's corners, which no piece covers.
    background: Colour,
}

/// The mean absolute difference of red, green and blue.
fn difference(a: Colour, b: Colour) -> f32 {
    (0..3).map(|part| (a[part] - b[part]).abs()).sum::<f32>() / 3.0
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// The median of red, green and blue, each taken separately.
fn median_colour(colours: impl Iterator<Item = Colour> + Clone) -> Colour {
    std::array::from_fn(|part| median(colours.clone().map(|colour| colour[part])))
}

impl Patch {
    pub(super) fn take(image: &Image, grid: &Grid, cell: usize) -> Self {
        let colour = |offset| image.mean_colour(grid.point(cell, offset), grid.width * STEP / 2.0);

        let mut samples = Vec::new();
        for down in (-4..=4i8).map(f32::from) {
            for right in (-4..=4i8).map(f32::from) {
                if right.hypot(down) <= SAMPLE_RADIUS {
                    samples.push(colour((right * STEP, down * STEP)));
                }
            }
        }

        let corners = [
            (-BACKGROUND_OFFSET, -BACKGROUND_OFFSET),
            (BACKGROUND_OFFSET, -BACKGROUND_OFFSET),
            (-BACKGROUND_OFFSET, BACKGROUND_OFFSET),
            (BACKGROUND_OFFSET, BACKGROUND_OFFSET),
        ]
        .map(colour);
        Self {
            samples,
            background: median_colour(corners.into_iter()),
        }
    }

    /// The median of the patches, sample by sample, or `None` if there are none.
    pub(super) fn typical(patches: &[&Self]) -> Option<Self> {
        let sample = |index: usize| median_colour(patches.iter().map(|patch| patch.samples[index]));
        let samples = (0..patches.first()?.samples.len()).map(sample).collect();
        Some(Self {
            samples,
            background: median_colour(patches.iter().map(|patch| patch.background)),
        })
    }

    /// This patch under the tint that makes its background like `other`'s, as a highlight would.
    pub(super) fn tinted_like(&self, other: &Self) -> Self {
        let tint = |colour: &Colour| {
            std::array::from_fn(|part| {
                colour[part] + other.background[part] - self.background[part]
            })
        };
        Self {
            samples: self.samples.iter().map(tint).collect(),
            background: other.background,
        }
    }

    /// Its square with nothing on it.
    pub(super) fn bare(&self) -> Self {
        Self {
            samples: vec![self.background; self.samples.len()],
            background: self.background,
        }
    }

    pub(super) fn brightness(&self) -> f32 {
        brightness(median_colour(self.samples.iter().copied()))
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
    pub(super) fn median_distance(&self, other: &Self) -> f32 {
        median(self.differences(other))
    }
}
