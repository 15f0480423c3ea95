//! Splits the output of another program into lines, whatever bytes it sends.

use std::{
    io::{BufReader, Read},
    time::{Duration, Instant},
};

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
        let text = text.trim_start_matches('\u{feff}').trim().to_owned();
        let wait = began.map(|began| began.elapsed());
        Some(TextLine { text, is_cut, wait })
    })
}
