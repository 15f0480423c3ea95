//! Reads users' files: with a size limit, and as text in the encodings that editors save.

use crate::{Error, ErrorKind, Result};
use std::{fs::File, io::Read, path::Path};

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause: std::io::Error| {
        Error::new(ErrorKind::Unreadable, format!("cannot read: {cause}"))
            .in_file(path)
            .fix("check that the path names a file that you may read")
    };
    let too_large = || {
        Error::new(
            ErrorKind::WrongFile,
            format!("larger than the limit of {} MiB", limit >> 20),
        )
        .in_file(path)
        .fix("check that this is the file you meant")
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // Pipes and devices state no length, so the read is limited as well.
    let mut bytes = Vec::new();
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Reads a text file of at most `limit` bytes; see [`decode`].
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8, UTF-16 or Latin-1, drops a byte-order mark and ends every line with `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => decode_utf16(bytes, u16::from_be_bytes),
        // Every format's own words are ASCII, so a legacy encoding can only affect comments and names.
        _ => Some(str::from_utf8(bytes).map_or_else(
            |_| bytes.iter().map(|&b| char::from(b)).collect(),
            str::to_owned,
        )),
    };
    match text {
        Some(text) if !text.contains('\0') => Ok(text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .replace('\r', "\n")),
        _ => Err(Error::new(ErrorKind::WrongFile, "not a text file")
            .fix("check that this is the file you meant, and save it as UTF-8")),
    }
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, rest) = bytes.as_chunks();
    if !rest.is_empty() {
        return None;
    }
    char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
        .collect::<Result<_, _>>()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_reads_like_the_clean_one() {
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
            text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
        };
        for bytes in [
            "a = 1 # é\n".into(),
            "\u{feff}a = 1 # é\r\n".into(),
            b"a = 1 # \xe9\r".to_vec(),
            utf16("\u{feff}a = 1 # é\r\n", u16::to_le_bytes),
            utf16("\u{feff}a = 1 # é\r\n", u16::to_be_bytes),
            utf16("a = 1 # é\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "a = 1 # é\n");
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(
            decode(b"EVOKU\0\0\x01").unwrap_err().kind(),
            ErrorKind::WrongFile
        );
    }
}
