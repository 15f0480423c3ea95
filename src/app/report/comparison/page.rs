//! The sections of a comparison's page.

use super::figures::{self, BAND_NOTE, CurveTerms, DOTS_NOTE, ScoreRange};
use crate::{
    app::{
        draw::chart::{PENS, Pen},
        report::{cross_table, html},
    },
    core::{
        error::printable,
        experiment::{Comparison, Difference, Failure, Group, HeadToHead},
        store::RunFolder,
    },
};
use maud::{Markup, html};
use std::path::Path;

/// So many differences are in plain view, and the page holds no more than so many.
const SHOWN_DIFFERENCES: usize = 10;
const MOST_DIFFERENCES: usize = 200;
const MOST_KEYS_IN_TITLE: usize = 3;
/// The title of the section that every comparison has, and no other report.
const FILES_TITLE: &str = "To take away";

pub(super) fn is_comparison(page: &str) -> bool {
    page.contains(&format!("<h2>{FILES_TITLE}</h2>"))
}

pub(super) fn text(comparison: &Comparison, attachments: &[String], has_links: bool) -> String {
    let sections = [
        html! {
            p class="verdict" { (comparison.verdict()) }
            @for caution in &comparison.cautions {
                (html::warning(caution))
            }
        },
        scores(comparison, has_links),
        failures(&comparison.failures),
        curves(comparison),
        differences(comparison),
        head_to_head(comparison),
        settings(comparison),
        files(attachments),
    ];

    let title = match comparison.keys.len() {
        1..=MOST_KEYS_IN_TITLE => comparison.keys.join(", "),
        _ => "Comparison".to_owned(),
    };
    let game = comparison.groups[0].runs[0].start.title();
    let groups = comparison.groups.len();
    let runs = comparison.runs().count();
    html::page(
        &title,
        &format!("{game} · {groups} groups · {runs} runs"),
        &sections,
    )
}

fn scores(comparison: &Comparison, has_links: bool) -> Markup {
    let range = ScoreRange::of(comparison);
    let axis = html! { svg class="axes" aria-hidden="true" { (range.axis()) } };
    let contents = html! {
        div class="scores" {
            (axis)
            @for index in comparison.ranking() {
                @let group = &comparison.groups[index];
                p {
                    @if has_links {
                        (link_to(&group.folder, &group.name))
                    } @else {
                        span { (group.name) }
                    }
                    (score_in_words(group))
                }
                svg aria-hidden="true" { (range.dots(group)) }
            }
            @if comparison.groups.len() > PENS.len() { (axis) }
        }
    };
    let note = format!("{}. {DOTS_NOTE}.", figures::conditions(comparison));
    let title = format!("{} at the end", figures::title(comparison));
    html::section(&title, &note, contents)
}

/// A name that leads to the page in this folder of the sweep, if there is one.
pub(super) fn link_to(folder: &Path, name: &str) -> Markup {
    let name = printable(name);
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    html! {
        @if RunFolder::at(folder).report_path().is_file() {
            a href={ "./" (folder_name) "/report.html" } { (name) }
        } @else {
            span { (name) }
        }
    }
}

pub(super) fn failures(failures: &[Failure]) -> Markup {
    if failures.is_empty() {
        return Markup::default();
    }
    let rows = failures.iter().map(|failure| {
        html! {
            th { (failure.group) }
            td { (failure.seed) }
            td { (failure.in_words()) }
        }
    });
    let table = html::table(&["combination", "seed", "failure"], rows);
    let note = "These runs could not go on, and have no score.";
    html::section(
        "Failed runs",
        note,
        html! { div class="listing" { (table) } },
    )
}

fn score_in_words(group: &Group) -> Markup {
    html! {
        span {
            b { (format!("{:.3}", group.estimate.mean)) }
            @if let Some((low, high)) = group.estimate.interval {
                (format!(" ({low:.3} to {high:.3}), {} seeds", group.runs.len()))
            } @else {
                ", 1 seed"
            }
        }
    }
}

fn curves(comparison: &Comparison) -> Markup {
    const TITLE: &str = "Strength by games played";
    let groups = figures::charted_groups(comparison);
    let chart = figures::curves_chart(&groups);
    if chart.is_empty() {
        return html::empty_section(TITLE, "The runs were not measured as they trained.");
    }

    let terms = CurveTerms::of(comparison);
    let has_more = groups.len() < comparison.groups.len();
    let contents = html! {
        div class="chart tall" { (chart.draw(TITLE, None)) }
        ul class="legend" {
            @for (group, pen) in &groups {
                li { svg aria-hidden="true" { (pen.sample()) } (figures::curve_name(comparison, group)) }
            }
        }
        @if has_more { (each_curve(comparison)) }
    };
    let mut note = format!("{}. {}. {BAND_NOTE}.", terms.title, terms.conditions);
    if has_more {
        note += &format!(" These are the best {} groups.", groups.len());
    }
    html::section(TITLE, &note, contents)
}

/// A small chart for each group, since many curves in one could not be told apart.
fn each_curve(comparison: &Comparison) -> Markup {
    let ranking = comparison.ranking();
    let best = &comparison.groups[ranking[0]];
    html! {
        details {
            summary { "Every group, beside the best in grey" }
            div class="pair" {
                @for &index in &ranking[1..] {
                    @let group = &comparison.groups[index];
                    @let chart = figures::curves_chart(&[(best, Pen::GREY), (group, PENS[0])]);
                    div {
                        p { (figures::curve_name(comparison, group)) }
                        div class="chart" { (chart.draw(&group.name, None)) }
                    }
                }
            }
        }
    }
}

fn differences(comparison: &Comparison) -> Markup {
    let mut differences = comparison.clearest_differences();
    let count = differences.len();
    if count == 0 {
        return Markup::default();
    }
    differences.truncate(MOST_DIFFERENCES);
    let (shown, folded) = differences.split_at(count.min(SHOWN_DIFFERENCES));
    let table = |differences: &[&Difference]| {
        let rows = differences
            .iter()
            .map(|one| difference_row(comparison, one));
        html::table(&["higher, lower", "difference", "p"], rows)
    };

    let contents = html! {
        div class="listing" {
            (table(shown))
            @if !folded.is_empty() {
                details {
                    summary { "The next " (folded.len()) " pairs" }
                    (table(folded))
                }
            }
        }
    };
    let note = format!(
        "Welch's t-test over seeds, clearest first. The intervals and p-values allow for the luck of \
         each seed's games, and for the number of pairs, {count} (Bonferroni): among equal groups, at \
         most about one comparison in twenty shows any difference. Rows in bold are beyond noise."
    );
    html::section("Differences", &note, contents)
}

/// The cells of one pair, turned so that the difference is positive.
fn difference_row(comparison: &Comparison, difference: &Difference) -> Markup {
    let difference = difference.higher_first();
    let class = difference.is_significant().then_some("clear");
    html! {
        th class=[class] {
            (comparison.groups[difference.a].name) br; (comparison.groups[difference.b].name)
        }
        td class=[class] {
            (format!("{:+.3}", difference.value))
            @if let Some(test) = difference.test {
                br; (format!("{:+.3} to {:+.3}", test.low, test.high))
            }
        }
        td class=[class] { (difference.p_in_words()) }
    }
}

fn head_to_head(comparison: &Comparison) -> Markup {
    let Some(HeadToHead { players, table }) = &comparison.head_to_head else {
        return Markup::default();
    };
    let labels: Vec<String> = (1..=players.len()).map(|place| place.to_string()).collect();
    let mut headings = vec!["player"];
    headings.extend(labels.iter().map(String::as_str));
    let rows = labels.iter().enumerate().map(|(player, label)| {
        html! {
            th { (label) }
            @for opponent in 0..players.len() {
                (cross_table::cell(table.share(player, opponent), false))
            }
        }
    });

    let contents = html! {
        div class="cross" { (html::table(&headings, rows)) }
        ol {
            @for &(group, run) in players {
                @let group = &comparison.groups[group];
                li { (group.name) ", seed " (group.runs[run].config.seed) }
            }
        }
    };
    let note = format!(
        "The best seed of each leading group. The row's score against the column: {} games a cell \
         at {}. Coloured cells with an arrow are beyond noise (95%). This compares single genomes, \
         and says less about their settings than the differences do.",
        table.games_per_meeting(),
        comparison.measure.config.describe_play(),
    );
    html::section("Head to head", &note, contents)
}

/// What sets each group apart from the first, and the games that its runs played.
fn settings(comparison: &Comparison) -> Markup {
    let first = &comparison.groups[0];
    let row = |group: &Group| {
        let settings = comparison.keys.iter().zip(&group.values).zip(&first.values);
        let is_first = std::ptr::eq(group, first);
        html! {
            th { (group.name) }
            td class="settings" {
                @for ((key, value), first_value) in settings {
                    @if is_first || value != first_value {
                        div { (printable(key)) " = " (value) }
                    }
                }
            }
            td { (format!("{:.0}", group.mean_games())) }
        }
    };
    let rows = comparison.groups.iter().map(row);
    let table = html::table(&["group", "settings", "games a run"], rows);
    let note = "The first group's value of each key in which the groups differ, and where each other \
                group departs from it. Every other key is the same in all.";
    html::section("Settings", note, html! { div class="listing" { (table) } })
}

fn files(names: &[String]) -> Markup {
    // These three would end or change a relative address.
    let address = |name: &str| {
        name.replace('%', "%25")
            .replace('#', "%23")
            .replace('?', "%3F")
    };
    let contents = html! {
        ul class="legend" {
            @for name in names {
                li { a href={ "./" (address(name)) } { (printable(name)) } }
            }
        }
    };
    html::section(FILES_TITLE, "These files lie beside this page.", contents)
}
