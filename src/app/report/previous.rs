//! What is read from a page that is about to be replaced.

use super::html::SIGNATURE;
use crate::{
    Error, Result,
    core::{store::plain, text::read_bytes, train::History},
};
use std::path::Path;

/// The most bytes that are read of it.
const SIZE_LIMIT: u64 = 64 << 20;

/// The page at this path, if evoku wrote it.
fn own_page(path: &Path) -> Option<String> {
    plain::check(path).ok()?;
    let page = String::from_utf8(read_bytes(path, SIZE_LIMIT).ok()?).ok()?;
    page.starts_with(SIGNATURE).then_some(page)
}

pub(super) fn is_own_page(path: &Path) -> bool {
    own_page(path).is_some()
}

/// Outside a run folder, a page's place may be taken by one of the user's own files.
pub(super) fn check_replaceable(path: &Path) -> Result<()> {
    plain::check(path)?;
    if path.exists() && !is_own_page(path) {
        return Err(Error::argument("evoku did not write this file")
            .in_file(path)
            .fix("move it away"));
    }
    Ok(())
}

/// The numbers in an attribute of a run's present report. The page may be a stranger's, so nothing
/// but numbers is ever taken from it.
pub(super) fn numbers(history: &History, attribute: &str) -> Option<Vec<f64>> {
    let page = own_page(&history.folder.report_path())?;
    let (_, rest) = page.split_once(&format!(" {attribute}=\""))?;
    let (value, _) = rest.split_once('"')?;
    value.split(' ').map(|word| word.parse().ok()).collect()
}

/// A comment that ends a complete report, and says which state of the run it shows.
pub(super) fn completion_mark(history: &History) -> String {
    let config = crc32fast::hash(history.config.to_string().as_bytes());
    let measured = history.last_score().map_or(0, |(generation, _)| generation);
    let generation = history.generation;
    format!("<!-- complete: generation {generation}, measured {measured}, config {config:08x} -->")
}

/// Whether the run's report shows it as it is, and was not cut short or written in passing.
pub(crate) fn is_complete(history: &History) -> bool {
    let page = own_page(&history.folder.report_path());
    page.is_some_and(|page| page.contains(&completion_mark(history)))
}
