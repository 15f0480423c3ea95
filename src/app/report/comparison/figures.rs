//! A comparison's figures, both for its page and as images of their own.

use crate::{
    app::{
        draw::{
            chart::{Axis, Chart, PENS, Pen, TEXT_COLOUR},
            series::Point,
        },
        report::html::{CHART_BOUNDS, IMAGE_WIDTH, image},
    },
    core::{
        config::Config,
        error::printable,
        experiment::{Comparison, RunGroup},
    },
};
use maud::{Markup, html};
use std::collections::BTreeSet;

const LEGEND_ROW_HEIGHT: u32 = 20;
const SCORE_ROW_HEIGHT: u32 = 40;

pub(super) const BAND_NOTE: &str =
    "A line is the mean over seeds, and its band the 95% interval of that mean";
pub(super) const DOTS_NOTE: &str =
    "Small dots are seeds; the large dot is their mean, and the bar its 95% interval";

/// A title for the final scores, and how they were measured.
pub(super) fn final_terms(comparison: &Comparison) -> (String, String) {
    let config = &comparison.terms;
    terms(config, &config.measure.games.to_string())
}

/// The same for the curves. They are the runs' own measurements, even if the final scores are not.
pub(super) fn curve_terms(comparison: &Comparison) -> (String, String) {
    if !comparison.unequal_terms.is_empty() {
        let conditions = "The groups were measured on different terms, so these curves do not \
                          compare with each other";
        return ("Score on each group's own terms".into(), conditions.into());
    }
    let roster = &comparison.roster;
    let counts = roster.runs().map(|run| run.config.measure.games);
    let counts: BTreeSet<usize> = counts.map(|games| games.next_multiple_of(2)).collect();
    let counts: Vec<String> = counts.range(1..).map(usize::to_string).collect();
    terms(&roster.groups[0].runs[0].config, &counts.join(" or "))
}

fn terms(config: &Config, games: &str) -> (String, String) {
    let title = printable(&format!("Score against {}", config.measure.opponent));
    let play = config.describe_play();
    let conditions = match games {
        "" => "The runs were not measured as they trained".to_owned(),
        _ => format!("Each run's best genome plays {games} games at {play}"),
    };
    (title, conditions)
}

/// A group's name, with any terms of its measurements that are its own.
pub(super) fn curve_name(comparison: &Comparison, group: &RunGroup) -> String {
    let settings = comparison.roster.keys.iter().zip(&group.values);
    let terms: Vec<String> = settings
        .filter(|(key, _)| comparison.unequal_terms.contains(key))
        .map(|(key, value)| format!("{key}={value}"))
        .filter(|term| !group.name.contains(term))
        .collect();
    if terms.is_empty() {
        return group.name.clone();
    }
    format!("{}, measured with {}", group.name, terms.join(", "))
}

/// The groups that share a chart, each with its pen: all of them, or the best if pens run out.
pub(super) fn charted_groups(comparison: &Comparison) -> Vec<(&RunGroup, Pen)> {
    let mut best = comparison.ranking();
    best.truncate(PENS.len());
    let is_among_best = |group: &&RunGroup| best.iter().any(|one| one.name == group.name);
    let groups = comparison.roster.groups.iter().filter(is_among_best);
    groups.zip(PENS).collect()
}

pub(super) fn curves_chart(groups: &[(&RunGroup, Pen)]) -> Chart {
    let curves = groups.iter().map(|&(group, pen)| (pen, points(group)));
    Chart {
        curves: curves.collect(),
        axis: Axis::Games,
        ..Chart::default()
    }
}

fn points(group: &RunGroup) -> Vec<Point> {
    let points = group.curve().into_iter().map(|(games, estimate)| {
        let (low, high) = estimate.interval.unwrap_or((estimate.mean, estimate.mean));
        Point {
            generation: 0.0,
            games,
            value: estimate.mean,
            low,
            high,
        }
    });
    points.collect()
}

/// The part of the scale of scores in which all the seeds and intervals lie, in whole tenths.
#[derive(Clone, Copy)]
pub(super) struct ScoreRange {
    low: f64,
    high: f64,
}

impl ScoreRange {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let mut values = Vec::new();
        for group in &comparison.roster.groups {
            values.extend(group.scores());
            if let Some((low, high)) = group.estimate().interval {
                values.extend([low, high]);
            }
        }
        let lowest = values.iter().copied().fold(0.9, f64::min);
        let highest = values.iter().copied().fold(0.0, f64::max);
        let low = (lowest * 10.0).floor() / 10.0;
        let high = ((highest * 10.0).ceil() / 10.0).max(low + 0.1);
        Self { low, high }
    }

    fn tenths(self) -> impl Iterator<Item = f64> {
        let [first, last] = [self.low, self.high].map(|end| (end * 10.0).round() as u32);
        (first..=last).map(|tenth| f64::from(tenth) / 10.0)
    }

    fn x(self, score: f64) -> String {
        let per_cent = 100.0 * (score - self.low) / (self.high - self.low);
        format!("{per_cent:.2}%")
    }

    /// The labels of the scale, for the inside of an `svg` element.
    pub(super) fn axis(self) -> Markup {
        html! {
            @for score in self.tenths() {
                text x=(self.x(score)) y="12" font-size="12" text-anchor="middle" { (format!("{score:.1}")) }
            }
        }
    }

    /// A group's seeds, mean and interval, for the inside of an `svg` element.
    pub(super) fn dots(self, group: &RunGroup) -> Markup {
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

pub(super) fn curves_image(comparison: &Comparison) -> String {
    let groups = charted_groups(comparison);
    let (title, conditions) = curve_terms(comparison);
    let bounds = CHART_BOUNDS;
    let legend_top = bounds.y + bounds.height + 48;
    let legend_row = |index: usize| legend_top + LEGEND_ROW_HEIGHT * index as u32;
    let contents = html! {
        (curves_chart(&groups).draw(&title, Some(bounds)))
        @for (index, (group, pen)) in groups.iter().enumerate() {
            svg x=(bounds.x) y=(legend_row(index)) width="28" height="14" { (pen.sample()) }
            text x=(bounds.x + 36) y=(legend_row(index) + 11) font-size="13" { (curve_name(comparison, group)) }
        }
    };
    let mut note = BAND_NOTE.to_owned();
    if groups.len() < comparison.roster.groups.len() {
        note += &format!("; these are the best {} groups", groups.len());
    }
    let height = legend_row(groups.len()) + 8;
    image(&title, [&conditions, &note], height, contents)
}

pub(super) fn scores_image(comparison: &Comparison) -> String {
    let range = ScoreRange::of(comparison);
    let width = IMAGE_WIDTH - 48;
    let row = |index: usize| CHART_BOUNDS.y + SCORE_ROW_HEIGHT * index as u32;
    let bottom = row(comparison.roster.groups.len());
    let contents = html! {
        @for (place, group) in comparison.ranking().into_iter().enumerate() {
            text x="24" y=(row(place) + 12) font-size="13" { (group.name) }
            svg x="24" y=(row(place) + 17) width=(width) height="18" overflow="visible" {
                (range.dots(group))
            }
        }
        svg x="24" y=(bottom) width=(width) height="16" overflow="visible" { (range.axis()) }
    };
    let (title, conditions) = final_terms(comparison);
    image(&title, [&conditions, DOTS_NOTE], bottom + 24, contents)
}
