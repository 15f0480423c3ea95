//! A comparison's figures, both for its page and as images of their own.

use crate::{
    app::draw::{
        chart::{Bounds, Chart, PENS, Pen, TEXT_COLOUR},
        series::Point,
    },
    core::{
        error::printable,
        experiment::{Comparison, Group},
    },
};
use maud::{Markup, html};
use std::collections::BTreeSet;

const IMAGE_WIDTH: u32 = 760;
/// The room for an image's title and note.
const HEAD_HEIGHT: u32 = 76;
const LEGEND_ROW_HEIGHT: u32 = 20;
const SCORE_ROW_HEIGHT: u32 = 40;

pub(super) const BAND_NOTE: &str =
    "A line is the mean over seeds, and its band the 95% interval of that mean";
pub(super) const DOTS_NOTE: &str =
    "Small dots are seeds; the large dot is their mean, and the bar its 95% interval";

pub(super) fn title(comparison: &Comparison) -> String {
    let opponent = &comparison.measure.config.measure.opponent;
    printable(&format!("Score against {opponent}"))
}

/// How the final scores were measured.
pub(super) fn conditions(comparison: &Comparison) -> String {
    let config = &comparison.measure.config;
    let games = config.measure.games.next_multiple_of(2);
    format!(
        "Each run's best genome plays {games} games at {}",
        config.describe_play()
    )
}

/// What the curves show. They are the runs' own measurements, even if the final scores are not.
pub(super) struct CurveTerms {
    pub title: String,
    pub conditions: String,
}

impl CurveTerms {
    pub(super) fn of(comparison: &Comparison) -> Self {
        if !comparison.unequal_terms.is_empty() {
            return Self {
                title: "Score on each group's own terms".to_owned(),
                conditions: "The groups were measured on different terms, so these curves do not \
                             compare with each other"
                    .to_owned(),
            };
        }
        let config = &comparison.groups[0].runs[0].config;
        let counts = comparison.runs().map(|run| run.config.measure.games);
        let counts: BTreeSet<usize> = counts.map(|games| games.next_multiple_of(2)).collect();
        let counts = counts.iter().filter(|&&games| games > 0);
        let counts: Vec<String> = counts.map(usize::to_string).collect();
        let conditions = match counts.join(" or ").as_str() {
            "" => "The runs were not measured as they trained".to_owned(),
            games => format!(
                "Each run's best genome plays {games} games at {}",
                config.describe_play()
            ),
        };
        Self {
            title: printable(&format!("Score against {}", config.measure.opponent)),
            conditions,
        }
    }
}

/// A group's name, with any terms of its measurements that are its own.
pub(super) fn curve_name(comparison: &Comparison, group: &Group) -> String {
    let settings = comparison.keys.iter().zip(&group.values);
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
pub(super) fn charted_groups(comparison: &Comparison) -> Vec<(&Group, Pen)> {
    let mut indices = comparison.ranking();
    indices.truncate(PENS.len());
    indices.sort_unstable();
    let groups = indices.into_iter().map(|index| &comparison.groups[index]);
    groups.zip(PENS).collect()
}

pub(super) fn curves_chart(groups: &[(&Group, Pen)]) -> Chart {
    let curves = groups.iter().map(|&(group, pen)| (pen, points(group)));
    Chart::of_groups(curves)
}

fn points(group: &Group) -> Vec<Point> {
    let points = group.curve.iter().map(|point| {
        let mean = point.estimate.mean;
        let (low, high) = point.estimate.interval.unwrap_or((mean, mean));
        Point {
            generation: 0.0,
            games: point.games,
            value: mean,
            low,
            high,
        }
    });
    points.collect()
}

/// The part of the scale of scores in which all the seeds and intervals lie, in whole tenths.
#[derive(Clone, Copy)]
pub(super) struct ScoreRange {
    pub low: f64,
    pub high: f64,
}

impl ScoreRange {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let mut values = Vec::new();
        for group in &comparison.groups {
            values.extend(group.scores());
            values.extend(
                group
                    .estimate
                    .interval
                    .iter()
                    .flat_map(|&(low, high)| [low, high]),
            );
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
        format!(
            "{:.2}%",
            100.0 * (score - self.low) / (self.high - self.low)
        )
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
    pub(super) fn dots(self, group: &Group) -> Markup {
        let colour = PENS[0].colour;
        html! {
            @for score in self.tenths() {
                line x1=(self.x(score)) x2=(self.x(score)) y2="100%" stroke=(TEXT_COLOUR) opacity=".3" {}
            }
            @if let Some((low, high)) = group.estimate.interval {
                line x1=(self.x(low)) x2=(self.x(high)) y1="50%" y2="50%"
                    stroke=(colour) stroke-width="8" opacity=".35" {}
            }
            @for score in group.scores() {
                circle cx=(self.x(score)) cy="50%" r="2.5" fill=(TEXT_COLOUR) {}
            }
            circle cx=(self.x(group.estimate.mean)) cy="50%" r="5" fill=(colour) {}
        }
    }
}

pub(super) fn curves_image(comparison: &Comparison) -> Vec<u8> {
    let groups = charted_groups(comparison);
    let CurveTerms { title, conditions } = CurveTerms::of(comparison);
    let bounds = Bounds {
        x: 46,
        y: HEAD_HEIGHT,
        width: IMAGE_WIDTH - 72,
        height: 260,
    };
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
    if groups.len() < comparison.groups.len() {
        note += &format!("; these are the best {} groups", groups.len());
    }
    let height = legend_row(groups.len()) + 8;
    image(&title, [&conditions, &note], height, contents)
}

pub(super) fn scores_image(comparison: &Comparison) -> Vec<u8> {
    let range = ScoreRange::of(comparison);
    let width = IMAGE_WIDTH - 48;
    let row = |index: usize| HEAD_HEIGHT + SCORE_ROW_HEIGHT * index as u32;
    let bottom = row(comparison.groups.len());
    let contents = html! {
        @for (place, index) in comparison.ranking().into_iter().enumerate() {
            @let group = &comparison.groups[index];
            text x="24" y=(row(place) + 12) font-size="13" { (group.name) }
            svg x="24" y=(row(place) + 17) width=(width) height="18" overflow="visible" {
                (range.dots(group))
            }
        }
        svg x="24" y=(bottom) width=(width) height="16" overflow="visible" { (range.axis()) }
    };
    let conditions = conditions(comparison);
    image(
        &title(comparison),
        [&conditions, DOTS_NOTE],
        bottom + 24,
        contents,
    )
}

/// A whole SVG file with no background.
fn image(title: &str, [conditions, note]: [&str; 2], height: u32, contents: Markup) -> Vec<u8> {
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
    image.into_string().into_bytes()
}
