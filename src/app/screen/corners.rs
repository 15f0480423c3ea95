//! Finds the points where two light and two dark squares meet. Round pieces leave them bare.

use super::image::{Image, brightness};

const LEAST_CONTRAST: i16 = 12;

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub x: f32,
    pub y: f32,
    /// Whether the square above it on the left is a light one.
    pub is_light_first: bool,
}

/// The corners that show from `reach` pixels away, by rising `y`.
pub(super) fn find(image: &Image, reach: usize) -> Vec<Corner> {
    let (width, height) = (image.width, image.height);
    let light: Vec<i16> = image
        .pixels
        .iter()
        .map(|pixel| brightness(pixel.map(f32::from)) as i16)
        .collect();
    let mut signs = vec![0i8; light.len()];
    for y in reach..height.saturating_sub(reach) {
        for x in reach..width.saturating_sub(reach) {
            let at = |x: usize, y: usize| light[y * width + x];
            let falling = [at(x - reach, y - reach), at(x + reach, y + reach)];
            let rising = [at(x + reach, y - reach), at(x - reach, y + reach)];
            let outshines = |a: [i16; 2], b: [i16; 2]| {
                let gap = a[0].min(a[1]) - b[0].max(b[1]);
                i8::from(
                    gap >= LEAST_CONTRAST && gap > (a[0] - a[1]).abs().max((b[0] - b[1]).abs()),
                )
            };
            signs[y * width + x] = outshines(falling, rising) - outshines(rising, falling);
        }
    }
    let mut corners: Vec<_> = (0..signs.len())
        .filter_map(|index| take_blob(&mut signs, index, width, reach))
        .collect();
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    corners
}

/// Clears the patch of one sign around `first`, and gives its centre if it is as compact as a corner's.
fn take_blob(signs: &mut [i8], first: usize, width: usize, reach: usize) -> Option<Corner> {
    let sign = Some(std::mem::take(&mut signs[first])).filter(|&sign| sign != 0)?;
    let (mut blob, mut next) = (vec![first], 0);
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
    let mean = |part: &dyn Fn(usize) -> usize| {
        blob.iter().map(|&index| part(index)).sum::<usize>() as f32 / blob.len() as f32
    };
    let (x, y) = (mean(&|index| index % width), mean(&|index| index / width));
    let is_near = |&index: &usize| {
        ((index % width) as f32 - x)
            .abs()
            .max(((index / width) as f32 - y).abs())
            <= 1.5 * reach as f32
    };
    (blob.len() >= reach * reach && blob.iter().all(is_near)).then_some(Corner {
        x: x + 0.5,
        y: y + 0.5,
        is_light_first: sign > 0,
    })
}
