//! A line chart as SVG.
//!
//! Positions are percentages, so the chart fills any box while its text keeps its size.

use super::series::{self, Point, Quantity};
use crate::core::error::printable;
use maud::{Markup, html};

// Both colours are mid tones, which can be read on white and on black.
pub(crate) const TEXT_COLOUR: &str = "#7d8590";
const LINE_COLOUR: &str = "#2f81f7";

/// An axis is divided into at most this many steps.
const MAX_STEPS: f64 = 5.0;

/// One quantity by generation, for one run or several.
pub(crate) struct Chart {
    /// Drawn bold, in a band from its low to its high values.
    main: Vec<Point>,
    /// Drawn thin.
    others: Vec<Vec<Point>>,
    /// Scores run from 0 to 1, with a dashed line at a half.
    is_score: bool,
}

/// Where a chart lies within a larger SVG image.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Chart {
    pub(crate) fn of_run(quantity: Quantity, points: &[Point]) -> Self {
        Self {
            main: series::downsample(points),
            others: Vec::new(),
            is_score: quantity == Quantity::Score,
        }
    }

    /// Several runs are drawn thin, with their mean in bold and their range as the band.
    pub(crate) fn of_runs(quantity: Quantity, runs: &[Vec<Point>]) -> Self {
        if let [run] = runs {
            return Self::of_run(quantity, run);
        }
        Self {
            others: runs.iter().map(|run| series::downsample(run)).collect(),
            ..Self::of_run(quantity, &series::mean_and_range(runs))
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.main.is_empty()
    }

    /// An `svg` element, which the page sizes unless `bounds` are given. The labels of the axes lie
    /// outside its box.
    pub(crate) fn draw(&self, label: &str, bounds: Option<Bounds>) -> Markup {
        let scale = self.scale();
        let upper_edge = scale.trace(self.main.iter(), |point| point.high);
        let lower_edge = scale.trace(self.main.iter().rev(), |point| point.low);

        html! {
            svg x=[bounds.map(|bounds| bounds.x)]
                y=[bounds.map(|bounds| bounds.y)]
                width=[bounds.map(|bounds| bounds.width)]
                height=[bounds.map(|bounds| bounds.height)]
                overflow="visible" role="img" aria-label=(printable(label))
            {
                g class="axes" fill=(TEXT_COLOUR) font-size="12" {
                    (self.value_axis(&scale))
                    (generation_axis(&scale))
                }
                // A list of points cannot hold percentages, so this box stretches 100 units.
                svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible" {
                    polygon points={ (upper_edge) (lower_edge) } fill=(LINE_COLOUR) opacity=".18" {}
                    g fill="none" stroke=(LINE_COLOUR) stroke-linejoin="round" {
                        @for run in &self.others {
                            (line(&scale, run, "1", "0.4"))
                        }
                        (line(&scale, &self.main, "2.2", "1"))
                    }
                }
                // Without this dot, a run with one point would show nothing.
                @if let Some(last) = self.main.last() {
                    circle cx=(format!("{:.2}%", scale.x(last.generation)))
                        cy=(format!("{:.1}%", scale.y(last.value)))
                        r="3.5" fill=(LINE_COLOUR) {}
                }
            }
        }
    }

    fn scale(&self) -> Scale {
        let largest = |field: fn(&Point) -> f64| self.main.iter().map(field).fold(0.0, f64::max);
        let last_generation = largest(|point| point.generation).max(1.0);
        if self.is_score {
            return Scale {
                last_generation,
                top_value: 1.0,
                value_step: 0.25,
            };
        }

        let highest = largest(|point| point.high);
        let span = if highest > 0.0 { highest } else { 1.0 };
        let value_step = round_step(span);
        Scale {
            last_generation,
            top_value: (span / value_step).ceil() * value_step,
            value_step,
        }
    }

    /// The horizontal grid lines and their labels.
    fn value_axis(&self, scale: &Scale) -> Markup {
        let decimals = if self.is_score {
            2
        } else {
            // These are just enough to tell one step from the next.
            (-scale.value_step.log10().floor()).clamp(0.0, 7.0) as usize
        };

        html! {
            @for value in ticks(scale.top_value, scale.value_step) {
                @let y = format!("{:.1}%", scale.y(value));
                @if self.is_score && value == 0.5 {
                    line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) stroke-dasharray="5 4" {}
                } @else {
                    line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) opacity=".25" {}
                }
                text x="-7" y=(y) dy=".35em" text-anchor="end" { (format!("{value:.decimals$}")) }
            }
        }
    }
}

/// Maps generations and values to percentages of the chart's box. Both axes start at zero.
struct Scale {
    last_generation: f64,
    top_value: f64,
    /// The distance between two horizontal grid lines.
    value_step: f64,
}

impl Scale {
    fn x(&self, generation: f64) -> f64 {
        100.0 * generation / self.last_generation
    }

    fn y(&self, value: f64) -> f64 {
        100.0 - 100.0 * value / self.top_value
    }

    /// One field of each point, as the `points` attribute of a line or polygon.
    fn trace<'a>(
        &self,
        points: impl Iterator<Item = &'a Point>,
        field: fn(&Point) -> f64,
    ) -> String {
        let mut trace = String::new();
        for point in points {
            let x = self.x(point.generation);
            let y = self.y(field(point));
            trace += &format!("{x:.2},{y:.1} ");
        }
        trace
    }
}

fn line(scale: &Scale, points: &[Point], width: &str, opacity: &str) -> Markup {
    html! {
        polyline points=(scale.trace(points.iter(), |point| point.value))
            stroke-width=(width) opacity=(opacity) vector-effect="non-scaling-stroke" {}
    }
}

fn generation_axis(scale: &Scale) -> Markup {
    let step = round_step(scale.last_generation).max(1.0);

    html! {
        @for generation in ticks(scale.last_generation, step) {
            @let x = format!("{:.1}%", scale.x(generation));
            text x=(x) y="100%" dy="18" text-anchor="middle" { (generation.to_string()) }
        }
        text x="50%" y="100%" dy="35" text-anchor="middle" { "generation" }
    }
}

/// The multiples of `step` from zero to `end`.
fn ticks(end: f64, step: f64) -> impl Iterator<Item = f64> {
    // Rounding can add a step to the axis, and can put the last tick just past its end.
    let last_index = MAX_STEPS as u32 + 1;
    let limit = end * (1.0 + 1e-9);
    (0..=last_index)
        .map(move |index| f64::from(index) * step)
        .take_while(move |&tick| tick <= limit)
}

/// The least of 1, 2 or 5 times a power of ten that crosses `span` in [`MAX_STEPS`] steps.
fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / MAX_STEPS).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|step| step * MAX_STEPS >= span)
        .unwrap_or(10.0 * power)
}
