//! The page of a comparison, and that of a sweep that has none yet.

use super::{
    ComparisonFiles,
    figures::{self, BAND_NOTE, DOTS_NOTE, ScoreRange},
};
use crate::{
    app::{
        draw::chart::{PENS, Pen},
        report::html,
    },
    core::{
        error::printable,
        experiment::{Comparison, Difference, Roster, RunGroup},
        store::{RunFolder, Sweep},
    },
};
use maud::{Markup, html};
use std::path::{Path, PathBuf};

/// So many differences are in plain view, and the page holds no more than so many.
const SHOWN_DIFFERENCES: usize = 10;
const MOST_DIFFERENCES: usize = 200;
const MOST_KEYS_IN_TITLE: usize = 3;
/// The title of the section that every comparison has, and no other report.
const FILES_TITLE: &str = "To take away";

pub(super) fn is_comparison(page: &str) -> bool {
    page.contains(&format!("<h2>{FILES_TITLE}</h2>"))
}

pub(super) fn text(comparison: &Comparison, files: &ComparisonFiles) -> String {
    let roster = &comparison.roster;
    let sections = [
        verdict(html! { (comparison.verdict()) }, roster),
        scores(comparison, files.is_of_sweep),
        failures(roster),
        curves(comparison),
        differences(comparison),
        head_to_head(comparison),
        settings(roster),
        attachments(&files.attachments),
    ];

    let title = match roster.keys.len() {
        1..=MOST_KEYS_IN_TITLE => roster.keys.join(", "),
        _ => "Comparison".to_owned(),
    };
    let game = roster.groups[0].runs[0].start.title();
    let (groups, runs) = (roster.groups.len(), roster.runs().count());
    let subtitle = format!("{game} · {groups} groups · {runs} runs");
    html::page(&title, &subtitle, &sections)
}

pub(super) fn unfinished(folder: &Path, sweep: &Sweep, roster: &Roster) -> String {
    let finished = || roster.runs().filter(|run| run.is_finished);
    let rows = sweep.variants.iter().map(|variant| {
        let folder = folder.join(&variant.folder);
        let own = finished().filter(|run| run.folder.path().parent() == Some(&folder));
        html! {
            th { (link_to(&folder, &variant.name)) }
            td { (own.count()) " of " (sweep.seeds.len()) }
        }
    });
    let table = html::listing(&["combination", "finished seeds"], rows);
    let note = "Each combination that has begun has a page with the scores of its seeds.";
    let advice = html! {
        "There is no comparison yet. " code { "evoku resume" } " goes on with this sweep."
    };

    let sections = [
        verdict(advice, roster),
        html::section("Runs so far", note, table),
        failures(roster),
    ];
    let planned = sweep.variants.len() * sweep.seeds.len();
    let subtitle = format!("{} of {planned} runs finished", finished().count());
    html::page("Unfinished sweep", &subtitle, &sections)
}

fn verdict(sentence: Markup, roster: &Roster) -> Markup {
    html! {
        p class="verdict" { (sentence) }
        @for caution in &roster.cautions { (html::warning(caution)) }
    }
}

fn scores(comparison: &Comparison, has_links: bool) -> Markup {
    let range = ScoreRange::of(comparison);
    let axis = html! { svg class="axes" aria-hidden="true" { (range.axis()) } };
    let contents = html! {
        div class="scores" {
            (axis)
            @for group in comparison.ranking() {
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
            @if comparison.roster.groups.len() > PENS.len() { (axis) }
        }
    };
    let (title, conditions) = figures::final_terms(comparison);
    let note = format!("{conditions}. {DOTS_NOTE}.");
    html::section(&format!("{title} at the end"), &note, contents)
}

/// A name that leads to the page in this folder of the sweep, if there is one.
fn link_to(folder: &Path, name: &str) -> Markup {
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

fn failures(roster: &Roster) -> Markup {
    if roster.failures.is_empty() {
        return Markup::default();
    }
    let rows = roster.failures.iter().map(|failure| {
        html! {
            th { (failure.group) }
            td { (failure.run.config.seed) }
            td { (failure.in_words()) }
        }
    });
    let table = html::listing(&["combination", "seed", "failure"], rows);
    let note = "These runs could not go on, and have no score.";
    html::section("Failed runs", note, table)
}

fn score_in_words(group: &RunGroup) -> Markup {
    let estimate = group.estimate();
    html! {
        span {
            b { (format!("{:.3}", estimate.mean)) }
            @if let Some((low, high)) = estimate.interval {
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

    let (title, conditions) = figures::curve_terms(comparison);
    let has_more = groups.len() < comparison.roster.groups.len();
    let contents = html! {
        div class="chart tall" { (chart.draw(TITLE, None)) }
        ul class="legend" {
            @for (group, pen) in &groups {
                li { svg aria-hidden="true" { (pen.sample()) } (figures::curve_name(comparison, group)) }
            }
        }
        @if has_more { (each_curve(comparison)) }
    };
    let mut note = format!("{title}. {conditions}. {BAND_NOTE}.");
    if has_more {
        note += &format!(" These are the best {} groups.", groups.len());
    }
    html::section(TITLE, &note, contents)
}

/// A small chart for each group, since many curves in one could not be told apart.
fn each_curve(comparison: &Comparison) -> Markup {
    let ranking = comparison.ranking();
    html! {
        details {
            summary { "Every group, beside the best in grey" }
            div class="pair" {
                @for &group in &ranking[1..] {
                    @let chart = figures::curves_chart(&[(ranking[0], Pen::GREY), (group, PENS[0])]);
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
    let table = |differences: &[Difference]| {
        let rows = differences.iter().map(difference_row);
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

fn difference_row(difference: &Difference) -> Markup {
    let class = difference.is_significant().then_some("clear");
    html! {
        th class=[class] { (difference.a) br; (difference.b) }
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
    let Some(table) = &comparison.head_to_head else {
        return Markup::default();
    };
    let leaders = comparison.leaders();
    let labels: Vec<String> = (1..=leaders.len()).map(|place| place.to_string()).collect();
    let cell = |player, opponent| html::score_cell(table.share(player, opponent), false);
    let contents = html! {
        (html::cross_table("player", &labels, &cell))
        ol {
            @for group in leaders {
                li { (group.name) ", seed " (group.best_run().config.seed) }
            }
        }
    };
    let note = format!(
        "The best seed of each leading group. The row's score against the column: {} games a cell \
         at {}. Coloured cells with an arrow are beyond noise (95%). This compares single genomes, \
         and says less about their settings than the differences do.",
        table.games_per_meeting(),
        comparison.terms.describe_play(),
    );
    html::section("Head to head", &note, contents)
}

/// What sets each group apart from the first, and the games that its runs played.
fn settings(roster: &Roster) -> Markup {
    let first = &roster.groups[0];
    let row = |group: &RunGroup| {
        let settings = roster.keys.iter().zip(&group.values).zip(&first.values);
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
    let rows = roster.groups.iter().map(row);
    let table = html::listing(&["group", "settings", "games a run"], rows);
    let note = "The first group's value of each key in which the groups differ, and where each other \
                group departs from it. Every other key is the same in all.";
    html::section("Settings", note, table)
}

fn attachments(paths: &[PathBuf]) -> Markup {
    // These three would end or change a relative address.
    let address = |name: &str| {
        name.replace('%', "%25")
            .replace('#', "%23")
            .replace('?', "%3F")
    };
    let contents = html! {
        ul class="legend" {
            @for path in paths {
                @let name = path.file_name().unwrap_or_default().to_string_lossy();
                li { a href={ "./" (address(&name)) } { (printable(&name)) } }
            }
        }
    };
    html::section(FILES_TITLE, "These files lie beside this page.", contents)
}
