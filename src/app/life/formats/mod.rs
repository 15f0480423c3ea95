//! Reads pattern files. The format is told from the text, since `.lif` is used for several.

mod lif;
mod plaintext;
mod rle;
mod rule;
mod syntax;
#[cfg(test)]
mod tests;

use super::pattern::Pattern;
use crate::{Error, Result, core::text::read_text};
use std::path::Path;

const FILE_SIZE_LIMIT: u64 = 16 << 20;
/// Ctrl-Z, with which DOS programs end a text file.
const END_OF_FILE: char = '\x1a';
const GIVE_A_KNOWN_FORMAT: &str = "give an RLE, plaintext (.cells), Life 1.05 or Life 1.06 file";

pub(crate) fn load_pattern(path: &Path) -> Result<Pattern> {
    read_pattern(&read_text(path, FILE_SIZE_LIMIT)?).map_err(|error| error.in_file(path))
}

pub(crate) fn read_pattern(text: &str) -> Result<Pattern> {
    let text = text.split(END_OF_FILE).next().unwrap_or_default();
    let mut lines = text.lines().map(str::trim);
    let Some(first) = lines.find(|line| !line.is_empty() && !syntax::is_comment(line)) else {
        return Err(Error::notation("there is no pattern").fix(GIVE_A_KNOWN_FORMAT));
    };

    if first.starts_with("[M2]") {
        Err(Error::notation("macrocell files cannot be read").fix(GIVE_A_KNOWN_FORMAT))
    } else if first.contains(['=', '$', '!']) {
        rle::read(text)
    } else if lif::is_recognised(text) {
        lif::read(text)
    } else if first.contains(|c: char| c.is_ascii_digit() || c.eq_ignore_ascii_case(&'b')) {
        // These are runs with no header, whose first row goes on past the line.
        rle::read(text)
    } else {
        plaintext::read(text)
    }
}
