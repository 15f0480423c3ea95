//! What is read from a page that is about to be replaced.

use super::html::SIGNATURE;
use crate::{
    Error, Result,
    core::{text::read_bytes, train::History},
};
use maud::{Markup, PreEscaped};
use std::path::Path;

/// The most bytes that are read of it.
const SIZE_LIMIT: u64 = 64 << 20;

/// The page at this path, if evoku wrote it.
fn own_page(path: &Path) -> Option<String> {
    let page = String::from_utf8(read_bytes(path, SIZE_LIMIT).ok()?).ok()?;
    page.starts_with(SIGNATURE).then_some(page)
}

pub(super) fn is_own_page(path: &Path) -> bool {
    own_page(path).is_some()
}

/// Outside a run folder, a page's place may be taken by one of the user's own files.
pub(super) fn check_replaceable(path: &Path) -> Result<()> {
    if path.exists() && !is_own_page(path) {
        return Err(Error::argument("evoku did not write this file")
            .in_file(path)
            .fix("move it away"));
    }
    Ok(())
}

/// The section of a run's present report that has this title and holds this element.
pub(super) fn section(history: &History, title: &str, element: &str) -> Option<Markup> {
    let page = own_page(&history.folder.report_path())?;
    let start = page.find(&format!("<section><h2>{title}</h2>"))?;
    let section = page[start..].split_inclusive("</section>").next()?;
    section
        .contains(element)
        .then(|| PreEscaped(section.to_owned()))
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
