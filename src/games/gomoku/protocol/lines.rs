//! Splits the output of another program into lines, whatever bytes it sends.

use std::io::{BufRead, Bytes};

/// Longer lines are cut, so that a line without an end cannot use up the memory.
pub(super) const MAX_LINE_LENGTH: usize = 64 << 10;

/// One line, without its line ending and the white space around it.
pub(super) struct Line {
    pub text: String,
    /// Whether the line was longer than [`MAX_LINE_LENGTH`].
    pub is_cut: bool,
}

impl Line {
    /// The first word in capitals, and the rest.
    pub(super) fn split(&self) -> (String, &str) {
        let (word, rest) = first_word(&self.text);
        (word.to_ascii_uppercase(), rest)
    }
}

/// Splits `text` into its first word and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    match text.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim_start()),
        None => (text, ""),
    }
}

/// An iterator over lines. Both CR and LF end a line, so CRLF adds an empty one. A failed read
/// ends the input.
pub(super) struct Lines<R> {
    bytes: Bytes<R>,
    /// Whether the rest of a cut line is still to be skipped.
    is_in_cut_line: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            bytes: input.bytes(),
            is_in_cut_line: false,
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let mut line = Vec::new();
        loop {
            match self.bytes.next().and_then(Result::ok) {
                None if line.is_empty() => return None,
                None => break,
                Some(b'\r' | b'\n') if self.is_in_cut_line => self.is_in_cut_line = false,
                Some(b'\r' | b'\n') => break,
                Some(_) if self.is_in_cut_line => {}
                // The line is given at once, as its end may never come.
                Some(_) if line.len() == MAX_LINE_LENGTH => {
                    self.is_in_cut_line = true;
                    break;
                }
                Some(byte) => line.push(byte),
            }
        }

        let text = String::from_utf8_lossy(&line)
            .trim_start_matches('\u{feff}')
            .trim()
            .to_owned();
        Some(Line {
            text,
            is_cut: self.is_in_cut_line,
        })
    }
}
