//! Screenshots from PNG files.

use super::image::Image;
use crate::{Error, ErrorKind, Result, core::text::read_bytes};
use std::{io::Cursor, path::Path};

const LARGEST_FILE: u64 = 256 << 20;
const MOST_PIXELS: u64 = 64_000_000;

impl Image {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let bad = |problem: String| {
            Error::new(ErrorKind::WrongFile, problem)
                .in_file(path)
                .fix("save the screenshot as PNG")
        };
        let unreadable =
            |cause: png::DecodingError| bad(format!("this is no readable PNG: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(read_bytes(path, LARGEST_FILE)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let is_small =
            u64::from(reader.info().width) * u64::from(reader.info().height) <= MOST_PIXELS;
        let size = reader.output_buffer_size().filter(|_| is_small);
        let mut bytes =
            vec![0; size.ok_or_else(|| bad(format!("it has more than {MOST_PIXELS} pixels")))?];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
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
}
