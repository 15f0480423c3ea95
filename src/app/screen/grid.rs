//! Finds a board in a picture: the largest lattice of 7×7 corners.

use super::{
    corners::{self, Corner},
    image::Image,
};
use crate::{Error, ErrorKind, Result};
use std::collections::{BTreeMap, btree_map::Entry};

const SMALLEST_SQUARE: f32 = 12.0;
/// Highlights and large pieces may hide the rest of the 49.
const FEWEST_CORNERS: usize = 30;
/// How many of a corner's neighbours on the right are tried as the next corner.
const NEIGHBOURS: usize = 4;

/// Where the board's top left corner is, and the size of a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

type Lattice = BTreeMap<(i32, i32), usize>;

impl Grid {
    pub(super) fn find(image: &Image) -> Result<Self> {
        let found = [3, 2, 5, 8]
            .into_iter()
            .flat_map(|reach| grids(&corners::find(image, reach)));
        found
            .filter(|grid| grid.fits(image))
            .reduce(|best, grid| if grid.width > 1.1 * best.width { grid } else { best })
            .ok_or_else(|| {
                Error::new(ErrorKind::Player, "there is no 8×8 board to be seen")
                    .fix("show the whole board, flat and uncovered, with a dark square at the bottom left")
            })
    }

    /// The point that lies `right` and `down`, in squares, from the centre of a cell counted from the top left.
    pub(super) fn point(&self, cell: usize, (right, down): (f32, f32)) -> (f32, f32) {
        let (column, row) = ((cell % 8) as f32, (cell / 8) as f32);
        (
            self.left + (column + 0.5 + right) * self.width,
            self.top + (row + 0.5 + down) * self.height,
        )
    }

    fn fits(&self, image: &Image) -> bool {
        let ((left, top), (right, bottom)) =
            (self.point(0, (-0.4, -0.4)), self.point(63, (0.4, 0.4)));
        left >= 0.0 && top >= 0.0 && right < image.width as f32 && bottom < image.height as f32
    }
}

fn grids(corners: &[Corner]) -> Vec<Grid> {
    let (mut is_used, mut grids) = (vec![false; corners.len()], Vec::new());
    for (index, corner) in corners.iter().enumerate() {
        let beside = level_with(corners, corner.y, 2.0).map(|other| corners[other]);
        let steps = beside
            .filter(|other| other.is_light_first != corner.is_light_first)
            .map(|other| other.x - corner.x);
        let mut steps: Vec<f32> = steps.filter(|&step| step >= SMALLEST_SQUARE).collect();
        steps.sort_by(f32::total_cmp);
        for &step in steps.iter().take(NEIGHBOURS) {
            let lattice = if is_used[index] {
                break;
            } else {
                grow(corners, index, step)
            };
            if lattice.len() >= FEWEST_CORNERS {
                lattice.values().for_each(|&member| is_used[member] = true);
                grids.extend(fit(corners, &lattice));
            }
        }
    }
    grids
}

fn level_with(corners: &[Corner], y: f32, slack: f32) -> std::ops::Range<usize> {
    corners.partition_point(|corner| corner.y < y - slack)
        ..corners.partition_point(|corner| corner.y <= y + slack)
}

/// The corners that can be reached from the first in steps of one square.
fn grow(corners: &[Corner], first: usize, step: f32) -> Lattice {
    let (mut lattice, mut open) = (Lattice::from([((0, 0), first)]), vec![(0, 0)]);
    let slack = (step / 12.0).max(2.0);
    while let Some((column, row)) = open.pop() {
        let from = corners[lattice[&(column, row)]];
        for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let (x, y) = (from.x + right as f32 * step, from.y + down as f32 * step);
            let fits = |&other: &usize| {
                (corners[other].x - x).abs() <= slack
                    && corners[other].is_light_first != from.is_light_first
            };
            if let Entry::Vacant(place) = lattice.entry((column + right, row + down))
                && let Some(found) = level_with(corners, y, slack).find(fits)
            {
                open.push(*place.key());
                place.insert(found);
            }
        }
    }
    lattice
}

/// The grid through a lattice by least squares, if that is a draughts board's.
fn fit(corners: &[Corner], lattice: &Lattice) -> Option<Grid> {
    let axis = |index: fn(&(i32, i32)) -> i32, place: fn(&Corner) -> f32| {
        let (first, last) = (
            lattice.keys().map(index).min()?,
            lattice.keys().map(index).max()?,
        );
        let points = || {
            lattice
                .iter()
                .map(|(key, &member)| ((index(key) - first + 1) as f32, place(&corners[member])))
        };
        let mean = |part: &dyn Fn((f32, f32)) -> f32| {
            points().map(part).sum::<f32>() / lattice.len() as f32
        };
        let (mean_line, mean_place) = (mean(&|(line, _)| line), mean(&|(_, place)| place));
        let step = mean(&|(line, place)| (line - mean_line) * (place - mean_place))
            / mean(&|(line, _)| (line - mean_line).powi(2));
        (last - first == 6).then_some((first, mean_place - step * mean_line, step))
    };
    let (first_column, left, width) = axis(|key| key.0, |corner| corner.x)?;
    let (first_row, top, height) = axis(|key| key.1, |corner| corner.y)?;
    let is_top_left_light =
        corners[lattice[&(0, 0)]].is_light_first == ((first_column + first_row) % 2 == 0);
    is_top_left_light.then_some(Grid {
        left,
        top,
        width,
        height,
    })
}
