//! Screenshots from PNG files.

use super::image::Image;
use crate::{Error, ErrorKind, Result, core::text::read_bytes};
use std::{io::Cursor, path::Path};

const MAX_FILE_SIZE: u64 = 256 << 20;
/// A small file can claim a huge picture, so the size is checked before memory is taken for it.
const MAX_PIXELS: u64 = 64_000_000;

impl Image {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let bad = |problem: String| {
            Error::new(ErrorKind::WrongFile, problem)
                .in_file(path)
                .fix("save the screenshot as PNG")
        };
        let unreadable =
            |cause: png::DecodingError| bad(format!("this is no readable PNG: {cause}"));
        let mut decoder = png::Decoder::new(Cursor::new(read_bytes(path, MAX_FILE_SIZE)?));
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
}
