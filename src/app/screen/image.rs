//! A picture, and a part of one.

use crate::{Error, Result};
use std::str::FromStr;

/// Red, green and blue, each from 0 to 255.
pub(super) type Colour = [f32; 3];

/// The luma of a colour, which weighs each part by how bright it looks.
pub(super) fn brightness([red, green, blue]: Colour) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

#[derive(Clone)]
pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// A rectangle of pixels, with `x` and `y` at its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Image {
    /// The mean colour within `radius` of a point; black beyond the picture.
    pub(super) fn mean_colour(&self, (x, y): (f32, f32), radius: f32) -> Colour {
        let span = |middle: f32, end: usize| {
            (middle - radius) as usize..((middle + radius) as usize + 1).min(end)
        };
        let mut sum = [0.0; 3];
        let mut count = 0.0f32;
        for row in span(y, self.height) {
            for column in span(x, self.width) {
                let pixel = self.pixels[row * self.width + column];
                for (total, part) in sum.iter_mut().zip(pixel) {
                    *total += f32::from(part);
                }
                count += 1.0;
            }
        }
        sum.map(|part| part / count.max(1.0))
    }

    pub(crate) fn crop(&self, region: Region) -> Result<Self> {
        let Region {
            x,
            y,
            width,
            height,
        } = region.within(self.width, self.height)?;
        let rows = self.pixels.chunks(self.width).skip(y).take(height);
        Ok(Self {
            width,
            height,
            pixels: rows.flat_map(|row| &row[x..x + width]).copied().collect(),
        })
    }
}

impl Region {
    /// As much of it as lies in a picture of this size.
    pub(super) fn within(self, width: usize, height: usize) -> Result<Self> {
        if self.x >= width || self.y >= height {
            let error = Error::argument(format!("it lies outside the {width}×{height} picture"))
                .at("--region");
            return Err(
                error.fix("count from the top left corner of the window, the screen or the image")
            );
        }
        Ok(Self {
            width: self.width.min(width - self.x),
            height: self.height.min(height - self.y),
            ..self
        })
    }
}

impl FromStr for Region {
    type Err = Error;

    /// Reads X11's `WIDTHxHEIGHT+X+Y`, or `X,Y,WIDTH,HEIGHT`.
    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split([',', 'x', 'X', '+'])
            .map(|number| number.trim().parse::<u16>().ok().map(usize::from));
        let region = match numbers.collect::<Option<Vec<_>>>().as_deref() {
            Some(&[width, height, x, y]) if text.contains('+') => Some(Self {
                x,
                y,
                width,
                height,
            }),
            Some(&[x, y, width, height]) => Some(Self {
                x,
                y,
                width,
                height,
            }),
            _ => None,
        };
        region
            .filter(|region| region.width > 0 && region.height > 0)
            .ok_or_else(|| {
                Error::argument("this is not a region")
                    .fix("write WIDTHxHEIGHT+X+Y or X,Y,WIDTH,HEIGHT, in pixels")
            })
    }
}
