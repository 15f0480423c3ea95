//! Reads users' files, with a size limit and in the encodings that editors save, and the lines of
//! other programs, whatever bytes they send. Also lays out text for a spreadsheet or a terminal.

use crate::{Error, ErrorKind, Result};
use std::{
    borrow::Cow,
    fs::File,
    io::{BufReader, Read},
    path::Path,
    time::{Duration, Instant},
};

/// The Ctrl-Z with which DOS programs and Windows' `copy` end a file.
pub(crate) const END_OF_FILE: char = '\u{1a}';

/// White space, and the marks that are left inside a file when several are joined.
pub(crate) fn is_blank(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '\u{feff}' || symbol == END_OF_FILE
}

/// Reads a whole file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let unreadable = |cause| Error::reading(path, &cause);
    let too_large = || {
        let problem = format!("larger than the limit of {} MiB", limit >> 20);
        Error::new(ErrorKind::WrongFile, problem)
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

/// A user's text as a cell of a CSV file. A spreadsheet would run text that begins like a formula,
/// unless an apostrophe comes first.
pub(crate) fn as_text(text: &str) -> String {
    if text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err() {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// Rows of cells as lines, with each column as wide as its widest cell. The first `left_columns`
/// keep left, and the rest right. An empty column takes no room.
pub(crate) fn align(rows: &[Vec<String>], left_columns: usize) -> String {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let cell = |row: &Vec<String>| row.get(column).cloned().unwrap_or_default();
        let widths = rows.iter().map(|row| cell(row).chars().count());
        let Some(width @ 1..) = widths.max() else {
            continue;
        };
        for (line, cell) in lines.iter_mut().zip(rows.iter().map(cell)) {
            let padding = " ".repeat(width - cell.chars().count());
            *line += &if column < left_columns {
                format!("{cell}{padding}  ")
            } else {
                format!("{padding}{cell}  ")
            };
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Reads a text file of at most `limit` bytes; see [`decode`].
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark. Drops the mark and ends every line with `\n`.
///
/// Bytes that are not valid become U+FFFD. The keywords of every format are ASCII, so a legacy
/// encoding can only affect comments and names.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    let text = decode_keeping_line_ends(bytes)?;
    // A tool that adds a mark to a file that has one leaves a second mark.
    let text = text.trim_start_matches('\u{feff}');
    let text = text.trim_end_matches(END_OF_FILE);

    let mut pieces = text.split('\r');
    let mut decoded = String::with_capacity(text.len());
    decoded.extend(pieces.next());
    for piece in pieces {
        if !piece.starts_with('\n') {
            decoded.push('\n');
        }
        decoded.push_str(piece);
    }
    Ok(decoded)
}

/// Like [`decode`], for a reader that knows every line end. It makes no copy of valid UTF-8.
pub(crate) fn decode_keeping_line_ends(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(bytes);
    check_text(text.as_bytes())?;
    Ok(text)
}

/// Refuses zero bytes, which binary data has, and so has UTF-16 without a mark.
pub(crate) fn check_text(bytes: &[u8]) -> Result<()> {
    if bytes.contains(&0) {
        return Err(Error::new(ErrorKind::WrongFile, "not a text file")
            .fix("check that this is the file you meant, and save it as UTF-8"));
    }
    Ok(())
}

/// Longer lines are cut, so that a line without an end cannot use up the memory.
pub(crate) const MAX_LINE_LENGTH: usize = 64 << 10;

/// One line, without its line ending and the white space around it.
pub(crate) struct TextLine {
    pub text: String,
    /// Whether the line was longer than [`MAX_LINE_LENGTH`].
    pub is_cut: bool,
    /// How long it took to come. A line that arrived together with the one before it has no wait,
    /// however busy the machine is.
    pub wait: Option<Duration>,
}

/// The lines of `input`. Both CR and LF end a line, so CRLF adds an empty one. A failed read ends
/// the input.
pub(crate) fn read_lines(input: impl Read) -> impl Iterator<Item = TextLine> {
    let mut input = BufReader::new(input);
    let mut is_cut = false;
    std::iter::from_fn(move || {
        let began = input.buffer().is_empty().then(Instant::now);
        let mut bytes = input.by_ref().bytes().map_while(Result::ok).peekable();
        let is_text = |byte: &u8| !b"\r\n".contains(byte);
        // A line that is too long is given at once, as its end may never come. Its rest is skipped.
        if is_cut {
            bytes.find(|byte| !is_text(byte));
        }
        bytes.peek()?;
        let text = bytes.take_while(is_text);
        let line: Vec<u8> = text.take(MAX_LINE_LENGTH + 1).collect();
        is_cut = line.len() > MAX_LINE_LENGTH;

        let text = String::from_utf8_lossy(&line);
        let text = text.trim_matches(is_blank).to_owned();
        let wait = began.map(|began| began.elapsed());
        Some(TextLine { text, is_cut, wait })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_saved_form_reads_like_the_clean_one() {
        for bytes in [
            "a = 1 # é\n".into(),
            "a = 1 # é\r".into(),
            "a = 1 # é\r\n\u{1a}".into(),
            "\u{feff}a = 1 # é\r\n".into(),
            "\u{feff}\u{feff}a = 1 # é\n".into(),
            utf16("\u{feff}a = 1 # é\r\n", u16::to_le_bytes),
            utf16("\u{feff}a = 1 # é\r\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "a = 1 # é\n");
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_replaced() {
        assert_eq!(decode(b"a = 1 # \xe9\r").unwrap(), "a = 1 # \u{fffd}\n");
    }

    #[test]
    fn utf16_without_a_mark_must_be_saved_as_utf8() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let error = decode(&utf16("a = 1 # é\n", to_bytes)).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::WrongFile);
            assert!(error.to_string().contains("save it as UTF-8"), "{error}");
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        let error = decode(b"EVOKU\0\0\x01").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::WrongFile);
    }
}
