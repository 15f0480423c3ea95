//! The page around the sections, and the elements that they share. Parameters are plain text unless
//! they are called `html`.

use super::History;
use crate::app::draw::escape;
use std::collections::BTreeSet;

/// How every report begins, and so how one is told from a user's own file.
pub(super) const SIGNATURE: &str = r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="evoku">"#;

pub(super) fn page(title: &str, subtitle: &str, html: &[String]) -> String {
    let (title, subtitle, body) = (escape(title), escape(subtitle), html.join("\n"));
    let (style, script) = (include_str!("page.css"), include_str!("replay.js"));
    format!(
        r#"{SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title} · evoku report</title>
<style>{style}</style>
<main><header><p class="brand">evoku report</p><h1>{title}</h1><p>{subtitle}</p></header>
{body}
</main>
<script>{script}</script></html>
"#
    )
}

pub(super) fn section(title: &str, note: &str, html: &str) -> String {
    format!(
        "<section><h2>{}</h2><p>{}</p>{html}</section>",
        escape(title),
        escape(note)
    )
}

pub(super) fn flag(text: &str) -> String {
    format!(r#"<p class="flag">{}</p>"#, escape(text))
}

pub(super) fn figure(html: &str, caption: &str) -> String {
    format!(
        "<figure>{html}<figcaption>{}</figcaption></figure>",
        escape(caption)
    )
}

pub(super) fn table(headings: &[&str], rows_html: impl IntoIterator<Item = String>) -> String {
    let head: String = headings
        .iter()
        .map(|heading| format!("<th>{}</th>", escape(heading)))
        .collect();
    let body: String = rows_html
        .into_iter()
        .map(|row| format!("<tr>{row}</tr>"))
        .collect();
    format!(
        r#"<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"#
    )
}

/// Headline figures: each a name, a value and a remark.
pub(super) fn facts(facts: impl IntoIterator<Item = [String; 3]>) -> String {
    let fact = |fact: [String; 3]| {
        let [name, value, remark] = fact.map(|text| escape(&text));
        format!("<div><dt>{name}</dt><dd><b>{value}</b>{remark}</dd></div>")
    };
    format!(
        r#"<dl class="facts">{}</dl>"#,
        facts.into_iter().map(fact).collect::<String>()
    )
}

/// A flag if any of the runs had fixed opponents.
pub(super) fn trained_against(histories: &[History]) -> String {
    let opponents: BTreeSet<&str> = histories
        .iter()
        .flat_map(|run| &run.best.trained_against)
        .map(String::as_str)
        .collect();
    if opponents.is_empty() {
        return String::new();
    }
    flag(&format!(
        "Trained against {}; a score against those is no evidence of strength.",
        Vec::from_iter(opponents).join(", ")
    ))
}

pub(super) fn config(history: &History) -> String {
    let lines: Vec<String> = history.config.to_string().lines().map(escape).collect();
    let seed = history.config.seed;
    format!(
        "<section><details><summary>Config of seed {seed}</summary><pre>{}</pre></details></section>",
        lines.join("\n")
    )
}
