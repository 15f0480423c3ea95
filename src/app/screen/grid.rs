//! Finds a board in a picture: the largest lattice of 7×7 corners.
//!
//! A corner is a point where two light and two dark squares meet, which round pieces leave bare.
//! Around it, the two pixels on one diagonal are both brighter than the two on the other. Every
//! pixel gets a sign that says which diagonal is the brighter, if either is. A corner shows as a
//! small blob of one sign, and lies at the blob's centre.

use super::{
    image::{Image, brightness},
    stop,
};
use crate::Result;
use std::collections::{BTreeMap, btree_map::Entry};

/// Light and dark squares must differ in brightness by this much, out of 255.
const MIN_CONTRAST: i16 = 12;
/// A corner's blob extends at most this many radii from its centre.
const MAX_BLOB_EXTENT: f32 = 1.5;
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
#[derive(Clone, Copy)]
pub(super) struct BoardGrid {
    left: f32,
    top: f32,
    pub width: f32,
    height: f32,
}

#[derive(Clone, Copy)]
struct Corner {
    x: f32,
    y: f32,
    /// Whether the square above it on the left is a light one.
    is_light_first: bool,
}

/// Indices of corners by column and row, which count from the corner where the lattice began.
type Lattice = BTreeMap<(i32, i32), usize>;

impl BoardGrid {
    /// The largest board that lies within the picture.
    pub(super) fn find(image: &Image) -> Result<Self> {
        let mut best: Option<Self> = None;
        for radius in RADII {
            for grid in grids(&find_corners(image, radius)) {
                let is_larger = best.is_none_or(|best| grid.width > LARGER_FACTOR * best.width);
                if is_larger && grid.fits(image) {
                    best = Some(grid);
                }
            }
        }

        let fix = "show the whole board, flat and uncovered, with a dark square at the bottom left";
        best.ok_or_else(|| stop("there is no 8×8 board to be seen").fix(fix))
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

/// The corners that show from `radius` pixels away, by rising `y`.
fn find_corners(image: &Image, radius: usize) -> Vec<Corner> {
    let mut signs = diagonal_signs(image, radius);
    let mut corners = Vec::new();
    for index in 0..signs.len() {
        if signs[index] != 0 {
            corners.extend(take_corner(&mut signs, index, image.width, radius));
        }
    }
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    corners
}

/// For each pixel: 1 if the diagonal from the top left is the brighter, -1 if the other is, or 0.
fn diagonal_signs(image: &Image, radius: usize) -> Vec<i8> {
    let level = |pixel: &[u8; 3]| brightness(pixel.map(f32::from)) as i16;
    let levels: Vec<i16> = image.pixels.iter().map(level).collect();
    let at = |x: usize, y: usize| levels[y * image.width + x];

    let mut signs = vec![0; levels.len()];
    for y in radius..image.height.saturating_sub(radius) {
        for x in radius..image.width.saturating_sub(radius) {
            let falling = [at(x - radius, y - radius), at(x + radius, y + radius)];
            let rising = [at(x + radius, y - radius), at(x - radius, y + radius)];
            signs[y * image.width + x] =
                i8::from(is_brighter(falling, rising)) - i8::from(is_brighter(rising, falling));
        }
    }
    signs
}

/// Whether both of `light` are brighter than both of `dark`, by more than either pair differs
/// within itself.
fn is_brighter(light: [i16; 2], dark: [i16; 2]) -> bool {
    let gap = light[0].min(light[1]) - dark[0].max(dark[1]);
    let spread = (light[0] - light[1]).abs().max((dark[0] - dark[1]).abs());
    gap >= MIN_CONTRAST && gap > spread
}

/// Flood-fills the pixels that are connected to `first` and share its sign. Clears their signs,
/// and returns the corner at their centre, if the blob is as large and as compact as a corner's.
fn take_corner(signs: &mut [i8], first: usize, width: usize, radius: usize) -> Option<Corner> {
    let sign = std::mem::take(&mut signs[first]);
    let mut blob = vec![first];
    let mut next = 0;
    while let Some(&index) = blob.get(next) {
        // The picture's rim has no sign, so every neighbour exists.
        for neighbour in [index - 1, index + 1, index - width, index + width] {
            if signs[neighbour] == sign {
                signs[neighbour] = 0;
                blob.push(neighbour);
            }
        }
        next += 1;
    }

    let column_sum: usize = blob.iter().map(|index| index % width).sum();
    let row_sum: usize = blob.iter().map(|index| index / width).sum();
    let x = column_sum as f32 / blob.len() as f32;
    let y = row_sum as f32 / blob.len() as f32;

    let is_large = blob.len() >= radius * radius;
    let is_compact = blob.iter().all(|index| {
        let across = ((index % width) as f32 - x).abs();
        let down = ((index / width) as f32 - y).abs();
        across.max(down) <= MAX_BLOB_EXTENT * radius as f32
    });

    // A pixel's centre lies half a pixel beyond its coordinates.
    (is_large && is_compact).then_some(Corner {
        x: x + 0.5,
        y: y + 0.5,
        is_light_first: sign > 0,
    })
}

/// Every board among the corners. A lattice is grown from each corner that is not yet in one.
fn grids(corners: &[Corner]) -> Vec<BoardGrid> {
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
fn fit(corners: &[Corner], lattice: &Lattice) -> Option<BoardGrid> {
    let mut columns = Vec::new();
    let mut rows = Vec::new();
    for (&(column, row), &member) in lattice {
        columns.push((column, corners[member].x));
        rows.push((row, corners[member].y));
    }
    let (first_column, left, width) = fit_lines(&columns)?;
    let (first_row, top, height) = fit_lines(&rows)?;

    // The colours swap with each step from the lattice's first corner to the top left one.
    let is_even_steps_away = (first_column + first_row) % 2 == 0;
    let is_top_left_light = corners[lattice[&(0, 0)]].is_light_first == is_even_steps_away;
    is_top_left_light.then_some(BoardGrid {
        left,
        top,
        width,
        height,
    })
}

/// Fits `pixel = edge + step * line` by least squares to pairs of a lattice line and a pixel. They
/// must span exactly the seven inner lines, which are then numbered from 1. Returns the lattice's
/// number for the first of them, the edge and the step.
fn fit_lines(points: &[(i32, f32)]) -> Option<(i32, f32, f32)> {
    let first_line = points.iter().map(|&(line, _)| line).min()?;
    let last_line = points.iter().map(|&(line, _)| line).max()?;
    let mean = |term: &dyn Fn(f32, f32) -> f32| {
        let value = |&(line, pixel): &(i32, f32)| term((line - first_line + 1) as f32, pixel);
        points.iter().map(value).sum::<f32>() / points.len() as f32
    };
    let mean_line = mean(&|line, _| line);
    let mean_pixel = mean(&|_, pixel| pixel);
    let covariance = mean(&|line, pixel| (line - mean_line) * (pixel - mean_pixel));
    let variance = mean(&|line, _| (line - mean_line).powi(2));

    let step = covariance / variance;
    (last_line - first_line == 6).then_some((first_line, mean_pixel - step * mean_line, step))
}
