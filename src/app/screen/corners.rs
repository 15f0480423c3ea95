//! Finds the points where two light and two dark squares meet. Round pieces leave them bare.
//!
//! Around such a point, the two pixels on one diagonal are both brighter than the two on the other.
//! Every pixel gets a sign that says which diagonal is the brighter, if either is. A corner shows
//! as a small blob of one sign, and lies at the blob's centre.

use super::image::{Image, brightness};

/// Light and dark squares must differ in brightness by this much, out of 255.
const MIN_CONTRAST: i16 = 12;
/// A corner's blob extends at most this many radii from its centre.
const MAX_BLOB_EXTENT: f32 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub x: f32,
    pub y: f32,
    /// Whether the square above it on the left is a light one.
    pub is_light_first: bool,
}

/// The corners that show from `radius` pixels away, by rising `y`.
pub(super) fn find(image: &Image, radius: usize) -> Vec<Corner> {
    let mut signs = diagonal_signs(image, radius);
    let mut corners = Vec::new();
    for index in 0..signs.len() {
        let sign = signs[index];
        if sign != 0 {
            let blob = take_blob(&mut signs, index, image.width);
            corners.extend(corner_of(&blob, sign, image.width, radius));
        }
    }
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    corners
}

/// For each pixel: 1 if the diagonal from the top left is the brighter, -1 if the other is, or 0.
fn diagonal_signs(image: &Image, radius: usize) -> Vec<i8> {
    let levels: Vec<i16> = image
        .pixels
        .iter()
        .map(|pixel| brightness(pixel.map(f32::from)) as i16)
        .collect();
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
/// and returns their indices.
fn take_blob(signs: &mut [i8], first: usize, width: usize) -> Vec<usize> {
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
    blob
}

/// The corner at the centre of a blob, if the blob is as large and as compact as a corner's.
fn corner_of(blob: &[usize], sign: i8, width: usize, radius: usize) -> Option<Corner> {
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
