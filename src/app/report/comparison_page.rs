//! The page of a comparison, with its figures and the tables that the terminal shows too. Also the
//! page of a sweep that has no comparison yet.

use super::html::{self, CHART_BOUNDS, IMAGE_WIDTH, Listing};
use crate::{
    app::draw::{
        chart::{Chart, ChartAxis, PENS, Pen, TEXT_COLOUR},
        series::ChartPoint,
    },
    core::{
        config::Config,
        error::printable,
        experiment::{Comparison, Roster, RunGroup},
        store::Sweep,
    },
};
use maud::{Markup, html};
use std::{
    collections::BTreeSet,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

const MOST_DIFFERENCES: usize = 200;
const MOST_KEYS_IN_TITLE: usize = 3;
const LEGEND_ROW_HEIGHT: u32 = 20;
const SCORE_ROW_HEIGHT: u32 = 40;

/// The title of the section that every comparison has, and no other report.
const FILES_TITLE: &str = "To take away";
const FAILURES_NOTE: &str = "These runs could not go on, and have no score.";
const DIFFERENCES_NOTE: &str = "Welch's t-test over seeds, clearest first. The intervals and \
    p-values allow for the luck of each seed's games, and for the number of pairs (Bonferroni). Two \
    groups differ beyond noise if their interval leaves out zero.";
const BAND_NOTE: &str = "A line is the mean over seeds, and its band the 95% interval of that mean";
const DOTS_NOTE: &str =
    "Small dots are seeds; the large dot is their mean, and the bar its 95% interval";

pub(super) fn is_comparison(page: &str) -> bool {
    page.contains(&format!("<h2>{FILES_TITLE}</h2>"))
}

pub(super) fn text(comparison: &Comparison, has_links: bool, files: &[PathBuf]) -> String {
    let roster = &comparison.roster;
    let contents = html! {
        p class="verdict" { (comparison.verdict()) }
        @for caution in &roster.cautions { (html::warning(caution)) }
        (scores(comparison, has_links))
        (failures(roster).section(FAILURES_NOTE))
        (curves(comparison))
        (head_to_head(comparison).unwrap_or_default())
        (differences(comparison, MOST_DIFFERENCES).section(DIFFERENCES_NOTE))
        (settings(roster))
        (attachments(files))
    };

    let keys: Vec<String> = roster.groups[0].settings.keys().cloned().collect();
    let title = match keys.len() {
        1..=MOST_KEYS_IN_TITLE => keys.join(", "),
        _ => "Comparison".to_owned(),
    };
    let game = roster.groups[0].runs[0].start.title();
    let (groups, runs) = (roster.groups.len(), roster.runs().count());
    let subtitle = format!("{game} · {groups} groups · {runs} runs");
    html::page(&title, &subtitle, contents)
}

pub(super) fn unfinished(folder: &Path, sweep: &Sweep, roster: &Roster) -> String {
    let finished = || roster.runs().filter(|run| run.is_finished);
    let rows = sweep.variants.iter().map(|variant| {
        let folder = folder.join(&variant.folder);
        let own = finished().filter(|run| run.folder.path().parent() == Some(&folder));
        html! {
            th { (html::link_to("./", &folder, &variant.name)) }
            td { (own.count()) " of " (sweep.seeds.len()) }
        }
    });
    let table = html::table(&["combination", "finished seeds"], rows.collect());
    let note = "Each combination that has begun has a page with the scores of its seeds.";
    let contents = html! {
        p class="verdict" {
            "There is no comparison yet. " code { "evoku resume" } " goes on with this sweep."
        }
        @for caution in &roster.cautions { (html::warning(caution)) }
        (html::section("Runs so far", note, html! { div class="listing" { (table) } }))
        (failures(roster).section(FAILURES_NOTE))
    };
    let planned = sweep.variants.len() * sweep.seeds.len();
    let subtitle = format!("{} of {planned} runs finished", finished().count());
    html::page("Unfinished sweep", &subtitle, contents)
}

fn scores(comparison: &Comparison, has_links: bool) -> Markup {
    let scale = ScoreScale::of(comparison);
    let axis = html! { svg class="axes" aria-hidden="true" { (scale.axis()) } };
    let contents = html! {
        div class="scores" {
            (axis)
            @for group in comparison.ranking() {
                @let estimate = group.estimate();
                p {
                    @if has_links {
                        (html::link_to("./", &group.folder, &group.name))
                    } @else {
                        span { (group.name) }
                    }
                    span {
                        b { (format!("{:.3}", estimate.mean)) }
                        @if let Some((low, high)) = estimate.interval {
                            (format!(" ({low:.3} to {high:.3}), {} seeds", group.runs.len()))
                        } @else {
                            ", 1 seed"
                        }
                    }
                }
                svg aria-hidden="true" { (scale.dots(group)) }
            }
            @if comparison.roster.groups.len() > PENS.len() { (axis) }
        }
    };
    let (title, conditions) = terms(&comparison.terms, &[comparison.terms.measure.games]);
    let note = format!("{conditions}. {DOTS_NOTE}.");
    html::section(&format!("{title} at the end"), &note, contents)
}

pub(super) fn scores_image(comparison: &Comparison) -> String {
    let scale = ScoreScale::of(comparison);
    let width = IMAGE_WIDTH - 48;
    let [_, top, ..] = CHART_BOUNDS;
    let row = |index: usize| top + SCORE_ROW_HEIGHT * index as u32;
    let bottom = row(comparison.roster.groups.len());
    let contents = html! {
        @for (place, group) in comparison.ranking().into_iter().enumerate() {
            text x="24" y=(row(place) + 12) font-size="13" { (group.name) }
            svg x="24" y=(row(place) + 17) width=(width) height="18" overflow="visible" {
                (scale.dots(group))
            }
        }
        svg x="24" y=(bottom) width=(width) height="16" overflow="visible" { (scale.axis()) }
    };
    let (title, conditions) = terms(&comparison.terms, &[comparison.terms.measure.games]);
    html::image(&title, [&conditions, DOTS_NOTE], bottom + 24, contents)
}

/// The tenths of the scale of scores between which all the seeds and intervals lie.
struct ScoreScale(RangeInclusive<u32>);

impl ScoreScale {
    fn of(comparison: &Comparison) -> Self {
        let (mut first, mut last) = (9, 0);
        for group in &comparison.roster.groups {
            let interval = group.estimate().interval.map(<[f64; 2]>::from);
            for score in interval.into_iter().flatten().chain(group.scores()) {
                first = first.min((score * 10.0).floor() as u32);
                last = last.max((score * 10.0).ceil() as u32);
            }
        }
        Self(first..=last.max(first + 1))
    }

    fn tenths(&self) -> impl Iterator<Item = f64> {
        self.0.clone().map(|tenth| f64::from(tenth) / 10.0)
    }

    fn x(&self, score: f64) -> String {
        let (first, last) = (f64::from(*self.0.start()), f64::from(*self.0.end()));
        format!("{:.2}%", 100.0 * (score * 10.0 - first) / (last - first))
    }

    /// The labels of the scale, for the inside of an `svg` element.
    fn axis(&self) -> Markup {
        html! {
            @for score in self.tenths() {
                text x=(self.x(score)) y="12" font-size="12" text-anchor="middle" { (format!("{score:.1}")) }
            }
        }
    }

    /// A group's seeds, mean and interval, for the inside of an `svg` element.
    fn dots(&self, group: &RunGroup) -> Markup {
        let colour = PENS[0].colour;
        let estimate = group.estimate();
        html! {
            @for score in self.tenths() {
                line x1=(self.x(score)) x2=(self.x(score)) y2="100%" stroke=(TEXT_COLOUR) opacity=".3" {}
            }
            @if let Some((low, high)) = estimate.interval {
                line x1=(self.x(low)) x2=(self.x(high)) y1="50%" y2="50%"
                    stroke=(colour) stroke-width="8" opacity=".35" {}
            }
            @for score in group.scores() {
                circle cx=(self.x(score)) cy="50%" r="2.5" fill=(TEXT_COLOUR) {}
            }
            circle cx=(self.x(estimate.mean)) cy="50%" r="5" fill=(colour) {}
        }
    }
}

/// A title for scores, and how they were measured. The runs played these numbers of games.
fn terms(config: &Config, games: &[usize]) -> (String, String) {
    let title = printable(&format!("Score against {}", config.measure.opponent));
    let play = config.describe_play();
    let conditions = match games {
        [] => "The runs were not measured as they trained".to_owned(),
        _ => format!(
            "Each run's best genome plays {} games at {play}",
            html::join(games, " or ")
        ),
    };
    (title, conditions)
}

/// A title for the curves, how they were measured, and how to read them. They are the runs' own
/// measurements, even if the final scores are not.
fn describe_curves(comparison: &Comparison) -> [String; 3] {
    let roster = &comparison.roster;
    let mut note = BAND_NOTE.to_owned();
    if roster.groups.len() > PENS.len() {
        note += &format!("; these are the best {} groups", PENS.len());
    }
    if !comparison.unequal_terms.is_empty() {
        let conditions = "The groups were measured on different terms, so these curves do not \
                          compare with each other";
        return [
            "Score on each group's own terms".into(),
            conditions.into(),
            note,
        ];
    }
    let counts = roster.runs().map(|run| run.config.measure.games);
    let counts: BTreeSet<usize> = counts.map(|games| games.next_multiple_of(2)).collect();
    let counts: Vec<usize> = counts.range(1..).copied().collect();
    let (title, conditions) = terms(&roster.groups[0].runs[0].config, &counts);
    [title, conditions, note]
}

/// A group's name, with any terms of its measurements that are its own.
fn curve_name(comparison: &Comparison, group: &RunGroup) -> String {
    let mut name = group.name.clone();
    for (key, value) in &group.settings {
        let term = format!("{key}={value}");
        if comparison.unequal_terms.contains(key) && !name.contains(&term) {
            name += &format!(", measured with {term}");
        }
    }
    name
}

/// The groups that share a chart, each with its pen: all of them, or the best if pens run out.
fn charted_groups(comparison: &Comparison) -> Vec<(&RunGroup, Pen)> {
    let mut best = comparison.ranking();
    best.truncate(PENS.len());
    let is_among_best = |group: &&RunGroup| best.iter().any(|one| one.name == group.name);
    let groups = comparison.roster.groups.iter().filter(is_among_best);
    groups.zip(PENS).collect()
}

fn curves_chart(groups: &[(&RunGroup, Pen)]) -> Chart {
    let mut curves = Vec::new();
    for &(group, pen) in groups {
        let points = group.curve().into_iter().map(|(games, estimate)| {
            let (low, high) = estimate.interval.unwrap_or((estimate.mean, estimate.mean));
            ChartPoint {
                games,
                low,
                high,
                ..ChartPoint::exact(0, estimate.mean)
            }
        });
        curves.push((pen, points.collect()));
    }
    Chart {
        curves,
        axis: ChartAxis::Games,
        ..Chart::default()
    }
}

fn curves(comparison: &Comparison) -> Markup {
    const TITLE: &str = "Strength by games played";
    let groups = charted_groups(comparison);
    let chart = curves_chart(&groups);
    if chart.is_empty() {
        return html::empty_section(TITLE, "The runs were not measured as they trained.");
    }

    let ranking = comparison.ranking();
    let contents = html! {
        div class="chart tall" { (chart.draw(TITLE, None)) }
        ul class="legend" {
            @for (group, pen) in &groups {
                li { svg aria-hidden="true" { (pen.sample()) } (curve_name(comparison, group)) }
            }
        }
        // More curves in one chart could not be told apart.
        @if groups.len() < ranking.len() {
            details {
                summary { "Every group, beside the best in grey" }
                div class="pair" {
                    @for &group in &ranking[1..] {
                        @let chart = curves_chart(&[(ranking[0], Pen::GREY), (group, PENS[0])]);
                        @let chart = html! { div class="chart" { (chart.draw(&group.name, None)) } };
                        (html::figure(chart, &curve_name(comparison, group)))
                    }
                }
            }
        }
    };
    let note = describe_curves(comparison).join(". ") + ".";
    html::section(TITLE, &note, contents)
}

pub(super) fn curves_image(comparison: &Comparison) -> String {
    let groups = charted_groups(comparison);
    let [title, conditions, note] = describe_curves(comparison);
    let [left, top, _, chart_height] = CHART_BOUNDS;
    let legend_top = top + chart_height + 48;
    let legend_row = |index: usize| legend_top + LEGEND_ROW_HEIGHT * index as u32;
    let contents = html! {
        (curves_chart(&groups).draw(&title, Some(CHART_BOUNDS)))
        @for (index, (group, pen)) in groups.iter().enumerate() {
            svg x=(left) y=(legend_row(index)) width="28" height="14" { (pen.sample()) }
            text x=(left + 36) y=(legend_row(index) + 11) font-size="13" { (curve_name(comparison, group)) }
        }
    };
    let height = legend_row(groups.len()) + 8;
    html::image(&title, [&conditions, &note], height, contents)
}

pub(crate) fn failures(roster: &Roster) -> Listing {
    let mut table = Listing::new("Failed runs", 2, &["group", "failure", "seed"]);
    for failure in &roster.failures {
        table.add(&[&failure.group, &failure.reason, &failure.run.config.seed]);
    }
    table
}

/// The clearest differences, and at `most` so many.
pub(crate) fn differences(comparison: &Comparison, most: usize) -> Listing {
    let differences = comparison.clearest_differences();
    let title = match differences.len() {
        1 => "The difference".to_owned(),
        count => format!("The clearest differences, corrected for their number, {count}"),
    };
    let mut table = Listing::new(&title, 2, &["higher", "lower", "difference", "95%", "p"]);
    for one in differences.iter().take(most) {
        let [mut interval, mut p] = ["-", "-"].map(str::to_owned);
        if let Some(test) = one.test {
            interval = format!("{:+.3} to {:+.3}", test.low, test.high);
            p = match test.p {
                ..0.001 => "<0.001".to_owned(),
                p => format!("{p:.3}"),
            };
        }
        table.add(&[&one.a, &one.b, &format!("{:+.3}", one.value), &interval, &p]);
    }
    table
}

fn head_to_head(comparison: &Comparison) -> Option<Markup> {
    let table = comparison.head_to_head.as_ref()?;
    let leaders = comparison.leaders();
    let labels: Vec<String> = (1..=leaders.len()).map(|place| place.to_string()).collect();
    let contents = html! {
        (html::cross_table("player", &labels, &|row, column| table.share(row, column), false))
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
    Some(html::section("Head to head", &note, contents))
}

fn settings(roster: &Roster) -> Markup {
    let mut table = Listing::new("Settings", 2, &["group", "settings", "games a run"]);
    for group in &roster.groups {
        let settings = group
            .settings
            .iter()
            .map(|(key, value)| format!("{key} = {value}"));
        let settings = Vec::from_iter(settings).join(", ");
        table.add(&[&group.name, &settings, &group.mean_games().round()]);
    }
    table.section("The keys in which the groups differ. Every other key is the same in all.")
}

fn attachments(files: &[PathBuf]) -> Markup {
    // These three would end or change a relative address.
    let address = |name: &str| {
        name.replace('%', "%25")
            .replace('#', "%23")
            .replace('?', "%3F")
    };
    let contents = html! {
        ul class="legend" {
            @for path in files {
                @let name = path.file_name().unwrap_or_default().to_string_lossy();
                li { a href={ "./" (address(&name)) } { (printable(&name)) } }
            }
        }
    };
    html::section(FILES_TITLE, "These files lie beside this page.", contents)
}
