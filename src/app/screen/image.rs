//! A picture, and a part of one.

use crate::{Error, Result};
use std::str::FromStr;

/// Red, green and blue, each from 0 to 255.
pub(super) type Colour = [f32; 3];

/// The luma of a colour, which weighs each part by how bright it looks.
pub(super) fn brightness([red, green, blue]: Colour) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

pub(crate) struct Image {
    pub width: usize,
    pub height: usize,
    /// Red, green and blue, row by row from the top.
    pub pixels: Vec<[u8; 3]>,
}

/// A rectangle of pixels, with `x` and `y` at its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PixelArea {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Image {
    /// Reads a screenshot from a PNG file.
    #[cfg(feature = "screen")]
    pub(crate) fn load(path: &std::path::Path) -> Result<Self> {
        const MAX_FILE_SIZE: u64 = 256 << 20;
        /// A small file can claim a huge picture, so its size is checked before memory is taken.
        const MAX_PIXELS: u64 = 64_000_000;

        let bad = |problem: String| {
            Error::new(crate::ErrorKind::WrongFile, problem)
                .in_file(path)
                .fix("save the screenshot as PNG")
        };
        let unreadable =
            |cause: png::DecodingError| bad(format!("this is no readable PNG: {cause}"));
        let file = crate::core::text::read_bytes(path, MAX_FILE_SIZE)?;
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unreadable)?;

        let pixel_count = u64::from(reader.info().width) * u64::from(reader.info().height);
        let mut bytes = match reader.output_buffer_size() {
            Some(size) if pixel_count <= MAX_PIXELS => vec![0; size],
            _ => return Err(bad(format!("it has more than {MAX_PIXELS} pixels"))),
        };
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;

        // A pixel with fewer than three samples is grey. Any alpha is ignored.
        let colour = |pixel: &[u8]| pixel.first_chunk().copied().unwrap_or([pixel[0]; 3]);
        let pixels = bytes[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .map(colour)
            .collect();
        Ok(Self {
            width: frame.width as usize,
            height: frame.height as usize,
            pixels,
        })
    }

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

    pub(crate) fn crop(&self, region: PixelArea) -> Result<Self> {
        let part = region.within(self.width, self.height)?;
        let rows = self.pixels.chunks(self.width).skip(part.y);
        let pixels = rows
            .take(part.height)
            .flat_map(|row| &row[part.x..][..part.width]);
        Ok(Self {
            width: part.width,
            height: part.height,
            pixels: pixels.copied().collect(),
        })
    }
}

impl PixelArea {
    /// As much of it as lies in a picture of this size.
    pub(super) fn within(self, width: usize, height: usize) -> Result<Self> {
        if self.x >= width || self.y >= height {
            let problem = format!("it lies outside the {width}×{height} picture");
            let fix = "count from the top left corner of the window, the screen or the image";
            return Err(Error::argument(problem).at("--region").fix(fix));
        }
        Ok(Self {
            width: self.width.min(width - self.x),
            height: self.height.min(height - self.y),
            ..self
        })
    }
}

impl FromStr for PixelArea {
    type Err = Error;

    /// Reads X11's `WIDTHxHEIGHT+X+Y`, or `X,Y,WIDTH,HEIGHT`.
    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split([',', 'x', 'X', '+'])
            .map(|number| number.trim().parse::<u16>().ok().map(usize::from));
        let mut numbers: Vec<usize> = numbers.collect::<Option<_>>().unwrap_or_default();
        // X11's form gives the size first.
        if text.contains('+') && numbers.len() == 4 {
            numbers.rotate_left(2);
        }
        let [x, y, width @ (1..), height @ (1..)] = numbers[..] else {
            let fix = "write WIDTHxHEIGHT+X+Y or X,Y,WIDTH,HEIGHT, in pixels";
            return Err(Error::argument("this is not a region").fix(fix));
        };
        Ok(Self {
            x,
            y,
            width,
            height,
        })
    }
}
