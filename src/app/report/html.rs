//! The page around the sections, and the elements that they share.
//!
//! `maud` escapes all text. Text can come from a run's files, so these helpers also pass it through
//! [`printable`], which replaces control characters.

use crate::core::{error::printable, train::History};
use maud::{Markup, PreEscaped, html};
use std::collections::BTreeSet;

/// How every report begins, which tells a report from a user's own file.
pub(super) const SIGNATURE: &str = concat!(
    r#"<!doctype html><html lang="en">"#,
    r#"<meta charset="utf-8"><meta name="generator" content="evoku">"#
);

/// The page may use its own style and script, and load nothing.
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/// A headline figure.
pub(super) struct Fact {
    pub name: String,
    pub value: String,
    /// Shown in small print after the value.
    pub remark: String,
}

/// The text of a whole report.
pub(super) fn page(title: &str, subtitle: &str, sections: &[Markup]) -> String {
    let title = printable(title);
    let page = html! {
        // `maud::DOCTYPE` is in capitals, which would not match the signature.
        (PreEscaped("<!doctype html>"))
        html lang="en" {
            meta charset="utf-8";
            meta name="generator" content="evoku";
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
                @for section in sections {
                    "\n" (section)
                }
            }
            script { (PreEscaped(include_str!("replay.js"))) }
        }
        "\n"
    };
    page.into_string()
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

pub(super) fn warning(text: &str) -> Markup {
    html! { p class="flag" { (printable(text)) } }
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
pub(super) fn table(headings: &[&str], rows: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        div class="scroll" tabindex="0" {
            table {
                thead {
                    tr {
                        @for heading in headings {
                            th { (printable(heading)) }
                        }
                    }
                }
                tbody {
                    @for cells in rows {
                        tr { (cells) }
                    }
                }
            }
        }
    }
}

pub(super) fn facts(facts: &[Fact]) -> Markup {
    html! {
        dl class="facts" {
            @for fact in facts {
                div {
                    dt { (printable(&fact.name)) }
                    dd {
                        b { (printable(&fact.value)) }
                        (printable(&fact.remark))
                    }
                }
            }
        }
    }
}

/// A warning if any of the runs had fixed opponents, and otherwise nothing.
pub(super) fn trained_against(histories: &[History]) -> Markup {
    let opponents: BTreeSet<&str> = histories
        .iter()
        .flat_map(|run| &run.best.trained_against)
        .map(String::as_str)
        .collect();
    if opponents.is_empty() {
        return Markup::default();
    }

    let names = Vec::from_iter(opponents).join(", ");
    warning(&format!(
        "Trained against {names}; a score against those is no evidence of strength."
    ))
}

/// The run's config, folded away.
pub(super) fn config(history: &History) -> Markup {
    let text = history.config.to_string();
    let lines: Vec<String> = text.lines().map(printable).collect();

    html! {
        section {
            details {
                summary { "Config of seed " (history.config.seed) }
                pre { (lines.join("\n")) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_begins_with_the_signature_and_escapes_its_text() {
        let page = page("<i>&\u{1b}", "", &[]);

        assert!(page.starts_with(SIGNATURE));
        assert!(page.contains("<h1>&lt;i&gt;&amp;\u{fffd}</h1>"));
    }
}
