//! The page around the sections, and the elements that they share.
//!
//! `maud` escapes all text. Text can come from a run's files, so these helpers also pass it through
//! [`printable`], which replaces control characters.

use crate::{
    Error, Result,
    app::draw::chart::TEXT_COLOUR,
    core::{
        arena::Share,
        error::printable,
        store::{RunFolder, plain},
        text::{align, read_bytes},
    },
};
use maud::{Markup, PreEscaped, html};
use std::{fmt::Display, path::Path};

/// How every report begins, which tells a report from a user's own file.
const SIGNATURE: &str = concat!(
    r#"<!doctype html><html lang="en">"#,
    r#"<meta charset="utf-8"><meta name="generator" content="evoku">"#
);

/// The page may use its own style and script, and load nothing.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// The most bytes that are read of a page that is about to be replaced.
const SIZE_LIMIT: u64 = 64 << 20;

pub(super) const IMAGE_WIDTH: u32 = 760;
/// The x, y, width and height of a chart in an [`image`], below its three lines of text.
pub(super) const CHART_BOUNDS: [u32; 4] = [46, 76, 688, 260];

/// The text of a whole report.
pub(super) fn page(title: &str, subtitle: &str, contents: Markup) -> String {
    let title = printable(title);
    let page = html! {
        meta name="viewport" content="width=device-width, initial-scale=1";
        meta http-equiv="Content-Security-Policy" content=(CONTENT_SECURITY_POLICY);
        title { (title) " · evoku report" }
        style { (PreEscaped(include_str!("page.css"))) }
        main {
            header {
                p class="brand" { "evoku report" }
                h1 { (title) }
                p { (printable(subtitle)) }
            }
            (contents)
        }
        script { (PreEscaped(include_str!("replay.js"))) }
    };
    format!("{SIGNATURE}{}</html>\n", page.into_string())
}

/// The page at this path, if evoku wrote it.
pub(super) fn own_page(path: &Path) -> Option<String> {
    plain::check(path).ok()?;
    let page = String::from_utf8(read_bytes(path, SIZE_LIMIT).ok()?).ok()?;
    page.starts_with(SIGNATURE).then_some(page)
}

/// Outside a run folder, a page's place may be taken by one of the user's own files.
pub(super) fn check_replaceable(path: &Path) -> Result<()> {
    plain::check(path)?;
    if path.exists() && own_page(path).is_none() {
        return Err(Error::argument("evoku did not write this file")
            .in_file(path)
            .fix("move it away"));
    }
    Ok(())
}

/// A whole SVG file with no background.
pub(super) fn image(
    title: &str,
    [conditions, note]: [&str; 2],
    height: u32,
    contents: Markup,
) -> String {
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (IMAGE_WIDTH) " " (height) }
            width=(IMAGE_WIDTH) height=(height) font-family="system-ui, sans-serif" fill=(TEXT_COLOUR)
        {
            title { (title) }
            text x="12" y="22" font-size="17" font-weight="600" { (title) }
            text x="12" y="42" font-size="12" { (conditions) "." }
            text x="12" y="58" font-size="12" { (note) "." }
            (contents)
        }
        "\n"
    };
    image.into_string()
}

pub(super) fn section(title: &str, note: &str, contents: Markup) -> Markup {
    html! {
        section {
            h2 { (printable(title)) }
            p { (printable(note)) }
            (contents)
        }
    }
}

/// A section that only says why it has nothing to show.
pub(super) fn empty_section(title: &str, reason: &str) -> Markup {
    section(title, reason, Markup::default())
}

pub(super) fn join(numbers: &[usize], separator: &str) -> String {
    Vec::from_iter(numbers.iter().map(usize::to_string)).join(separator)
}

pub(super) fn warning(text: &str) -> Markup {
    html! { p class="flag" { (printable(text)) } }
}

/// A name that leads to the report in a folder beside this page, if there is one. The address begins
/// with `prefix`.
pub(super) fn link_to(prefix: &str, folder: &Path, name: &str) -> Markup {
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    html! {
        @if RunFolder::at(folder).report_path().is_file() {
            a href={ (prefix) (folder_name) "/report.html" } { (printable(name)) }
        } @else {
            span { (printable(name)) }
        }
    }
}

pub(super) fn figure(contents: Markup, caption: &str) -> Markup {
    html! {
        figure {
            (contents)
            figcaption { (printable(caption)) }
        }
    }
}

/// A table that scrolls sideways. Each of `rows` is the cells of one row.
pub(super) fn table(headings: &[&str], rows: Vec<Markup>) -> Markup {
    html! {
        div class="scroll" tabindex="0" {
            table {
                thead { tr { @for heading in headings { th { (heading) } } } }
                tbody { @for cells in rows { tr { (cells) } } }
            }
        }
    }
}

/// A table of plain text, which a page or a terminal can show.
pub(crate) struct Listing {
    title: String,
    /// The first so many columns name things and keep left. The rest hold figures.
    name_columns: usize,
    /// The first row holds the headings.
    rows: Vec<Vec<String>>,
}

impl Listing {
    pub(crate) fn new(title: &str, name_columns: usize, headings: &[&str]) -> Self {
        Self {
            title: printable(title),
            name_columns,
            rows: vec![headings.iter().map(|text| printable(text)).collect()],
        }
    }

    pub(crate) fn add(&mut self, cells: &[&dyn Display]) {
        let texts = cells.iter().map(|cell| printable(&cell.to_string()));
        self.rows.push(texts.collect());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }

    pub(super) fn table(&self) -> Markup {
        let headings: Vec<&str> = self.rows[0].iter().map(String::as_str).collect();
        let rows = self.rows[1..].iter().map(|row| {
            let (names, figures) = row.split_at(self.name_columns);
            html! {
                @for name in names { th { (name) } }
                @for figure in figures { td { (figure) } }
            }
        });
        html! { div class="listing" { (table(&headings, rows.collect())) } }
    }

    /// A section of its own, or nothing if it has no rows.
    pub(super) fn section(&self, note: &str) -> Markup {
        html! { @if !self.is_empty() { (section(&self.title, note, self.table())) } }
    }

    /// The title, with the rows indented below it.
    pub(crate) fn to_text(&self) -> String {
        let text = format!("{}\n{}", self.title, align(&self.rows, self.name_columns));
        text.replace('\n', "\n  ")
    }
}

/// A headline figure, for a `dl` of the class `facts`. The remark follows it in small print.
pub(super) fn fact(name: &str, value: &dyn Display, remark: &str) -> Markup {
    html! {
        div {
            dt { (printable(name)) }
            dd { b { (value) } (printable(remark)) }
        }
    }
}

/// The score of each row's player against each column's. If the players are `in_order` of time, a
/// win by the earlier one is marked as a setback.
pub(super) fn cross_table(
    corner: &str,
    labels: &[String],
    share: &dyn Fn(usize, usize) -> Option<Share>,
    in_order: bool,
) -> Markup {
    let cell = |row, column| {
        let Some(share @ Share { score, low, high }) = share(row, column) else {
            return html! { td class="self" {} };
        };
        let class = match (share.is_clear_win(), share.is_clear_loss()) {
            (true, _) if in_order && row < column => "win setback",
            (true, _) => "win",
            (_, true) => "loss",
            _ => "noise",
        };
        // The colour deepens from 15% for an even score to 55% for a clean sweep.
        let style = format!("--tint:{:.0}%", 15.0 + 80.0 * (score - 0.5).abs());
        let interval = format!("95%: {low:.2} to {high:.2}");
        html! { td class=(class) style=(style) title=(interval) { (format!("{score:.2}")) } }
    };
    let rows = labels.iter().enumerate().map(|(row, label)| {
        html! { th { (label) } @for column in 0..labels.len() { (cell(row, column)) } }
    });
    let mut headings = vec![corner];
    headings.extend(labels.iter().map(String::as_str));
    html! { div class="cross" { (table(&headings, rows.collect())) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_begins_with_the_signature_and_escapes_its_text() {
        let page = page("<i>&\u{1b}", "", Markup::default());

        assert!(page.starts_with(SIGNATURE));
        assert!(page.contains("<h1>&lt;i&gt;&amp;\u{fffd}</h1>"));
    }
}
