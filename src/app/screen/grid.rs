//! Finds a board in a picture: the largest lattice of 7×7 corners.

use super::{
    corners::{self, Corner},
    image::Image,
};
use crate::{Error, ErrorKind, Result};
use std::collections::{BTreeMap, btree_map::Entry};

/// The side of the smallest square that can be read, in pixels.
const MIN_SQUARE_SIZE: f32 = 12.0;
/// A board must show this many of its 49 inner corners. Highlights and pieces may hide the rest.
const MIN_CORNERS: usize = 30;
/// How many of a corner's neighbours on the right are tried as the next corner.
const NEIGHBOURS: usize = 4;
/// The radii at which corners are looked for, in pixels. Blurred or outlined squares need more.
const RADII: [usize; 4] = [3, 2, 5, 8];
/// A grid replaces an earlier one only if it is larger by this factor, and so is another board.
const LARGER_FACTOR: f32 = 1.1;
/// How far a corner may lie from where it is expected, in pixels. Large squares allow more.
const MIN_TOLERANCE: f32 = 2.0;

/// Where the board's top left corner is, and the size of a square.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub left: f32,
    pub top: f32,
    pub width: f32,
    pub height: f32,
}

/// Indices of corners by column and row, which count from the corner where the lattice began.
type Lattice = BTreeMap<(i32, i32), usize>;

impl Grid {
    /// The largest board that lies within the picture.
    pub(super) fn find(image: &Image) -> Result<Self> {
        let mut best: Option<Self> = None;
        for radius in RADII {
            for grid in grids(&corners::find(image, radius)) {
                let is_larger = best.is_none_or(|best| grid.width > LARGER_FACTOR * best.width);
                if is_larger && grid.fits(image) {
                    best = Some(grid);
                }
            }
        }

        best.ok_or_else(|| {
            let fix = "show the whole board, flat and uncovered, \
                       with a dark square at the bottom left";
            Error::new(ErrorKind::Player, "there is no 8×8 board to be seen").fix(fix)
        })
    }

    /// The point that lies `right` and `down`, in squares, from the centre of `cell`. Cells count
    /// from the top left.
    pub(super) fn point(&self, cell: usize, (right, down): (f32, f32)) -> (f32, f32) {
        let column = (cell % 8) as f32;
        let row = (cell / 8) as f32;
        (
            self.left + (column + 0.5 + right) * self.width,
            self.top + (row + 0.5 + down) * self.height,
        )
    }

    /// Whether the picture holds the board, but for a tenth of a square at its edges.
    fn fits(&self, image: &Image) -> bool {
        let (left, top) = self.point(0, (-0.4, -0.4));
        let (right, bottom) = self.point(63, (0.4, 0.4));
        left >= 0.0 && top >= 0.0 && right < image.width as f32 && bottom < image.height as f32
    }
}

/// Every board among the corners. A lattice is grown from each corner that is not yet in one.
fn grids(corners: &[Corner]) -> Vec<Grid> {
    let mut is_used = vec![false; corners.len()];
    let mut grids = Vec::new();
    for (index, corner) in corners.iter().enumerate() {
        for step in candidate_steps(corners, corner) {
            if is_used[index] {
                break;
            }
            let lattice = grow(corners, index, step);
            if lattice.len() >= MIN_CORNERS {
                for &member in lattice.values() {
                    is_used[member] = true;
                }
                grids.extend(fit(corners, &lattice));
            }
        }
    }
    grids
}

/// The likely sizes of a square: the distances to the nearest corners on the right whose colours
/// are the other way round.
fn candidate_steps(corners: &[Corner], from: &Corner) -> Vec<f32> {
    let mut steps: Vec<f32> = corners[level_with(corners, from.y, MIN_TOLERANCE)]
        .iter()
        .filter(|other| other.is_light_first != from.is_light_first)
        .map(|other| other.x - from.x)
        .filter(|&step| step >= MIN_SQUARE_SIZE)
        .collect();
    steps.sort_by(f32::total_cmp);
    steps.truncate(NEIGHBOURS);
    steps
}

/// The indices of the corners within `tolerance` of the height `y`. They are sorted by height.
fn level_with(corners: &[Corner], y: f32, tolerance: f32) -> std::ops::Range<usize> {
    let start = corners.partition_point(|corner| corner.y < y - tolerance);
    let end = corners.partition_point(|corner| corner.y <= y + tolerance);
    start..end
}

/// The corners that can be reached from the first in steps of one square, by depth-first search.
fn grow(corners: &[Corner], first: usize, step: f32) -> Lattice {
    let tolerance = (step / 12.0).max(MIN_TOLERANCE);
    let mut lattice = Lattice::from([((0, 0), first)]);
    let mut unexplored = vec![(0, 0)];
    while let Some((column, row)) = unexplored.pop() {
        let from = corners[lattice[&(column, row)]];
        for (right, down) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
            let x = from.x + right as f32 * step;
            let y = from.y + down as f32 * step;
            let fits = |&other: &usize| {
                (corners[other].x - x).abs() <= tolerance
                    && corners[other].is_light_first != from.is_light_first
            };
            if let Entry::Vacant(place) = lattice.entry((column + right, row + down))
                && let Some(found) = level_with(corners, y, tolerance).find(fits)
            {
                unexplored.push(*place.key());
                place.insert(found);
            }
        }
    }
    lattice
}

/// The grid through a lattice, if that is a draughts board's: 7×7, with a light top left square.
fn fit(corners: &[Corner], lattice: &Lattice) -> Option<Grid> {
    let mut columns = Vec::new();
    let mut rows = Vec::new();
    for (&(column, row), &member) in lattice {
        columns.push((column, corners[member].x));
        rows.push((row, corners[member].y));
    }
    let across = Axis::fit(&columns)?;
    let down = Axis::fit(&rows)?;

    // The colours swap with each step from the lattice's first corner to the top left one.
    let is_even_steps_away = (across.first_line + down.first_line) % 2 == 0;
    let is_top_left_light = corners[lattice[&(0, 0)]].is_light_first == is_even_steps_away;
    is_top_left_light.then_some(Grid {
        left: across.edge,
        top: down.edge,
        width: across.step,
        height: down.step,
    })
}

/// The board's lines in one direction.
struct Axis {
    /// The lattice's number for the first inner line.
    first_line: i32,
    /// The pixel at which the board begins.
    edge: f32,
    /// The pixels from one line to the next.
    step: f32,
}

impl Axis {
    /// Fits `pixel = edge + step * line` by least squares to pairs of a lattice line and a pixel.
    /// They must span exactly the seven inner lines, which are then numbered from 1.
    fn fit(points: &[(i32, f32)]) -> Option<Self> {
        let first_line = points.iter().map(|&(line, _)| line).min()?;
        let last_line = points.iter().map(|&(line, _)| line).max()?;
        if last_line - first_line != 6 {
            return None;
        }

        let mean = |term: &dyn Fn(f32, f32) -> f32| {
            let terms = points
                .iter()
                .map(|&(line, pixel)| term((line - first_line + 1) as f32, pixel));
            terms.sum::<f32>() / points.len() as f32
        };
        let mean_line = mean(&|line, _| line);
        let mean_pixel = mean(&|_, pixel| pixel);
        let covariance = mean(&|line, pixel| (line - mean_line) * (pixel - mean_pixel));
        let variance = mean(&|line, _| (line - mean_line).powi(2));

        let step = covariance / variance;
        Some(Self {
            first_line,
            edge: mean_pixel - step * mean_line,
            step,
        })
    }
}
