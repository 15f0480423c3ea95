//! A line chart as SVG.
//!
//! Positions are percentages, so the chart fills any box while its text keeps its size.

use super::series::{self, Point, Quantity};
use crate::core::error::printable;
use maud::{Markup, html};

// Every colour is a mid tone, which can be read on white and on black.
pub(crate) const TEXT_COLOUR: &str = "#7d8590";
/// One for each curve of a chart. They differ in their dashes too, for eyes that confuse colours.
pub(crate) const PENS: [Pen; 6] = [
    Pen::new("#2f81f7", "none"),
    Pen::new("#e07020", "8 3"),
    Pen::new("#1a9e6f", "2 3"),
    Pen::new("#c060c8", "10 3 2 3"),
    Pen::new("#a89000", "4 4"),
    Pen::new("#e5484d", "16 3"),
];

/// An axis is divided into at most this many steps.
const MAX_STEPS: f64 = 5.0;

/// How a curve is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: &'static str,
    dashes: &'static str,
}

impl Pen {
    pub(crate) const GREY: Self = Self::new(TEXT_COLOUR, "none");

    const fn new(colour: &'static str, dashes: &'static str) -> Self {
        Self { colour, dashes }
    }

    /// A stretch of its line across an `svg` element, for a legend.
    pub(crate) fn sample(self) -> Markup {
        html! {
            line x2="100%" y1="50%" y2="50%" stroke=(self.colour) stroke-width="3"
                stroke-dasharray=(self.dashes) {}
        }
    }
}

/// What runs along the bottom of a chart.
#[derive(Clone, Copy, Default)]
pub(crate) enum Axis {
    #[default]
    Generations,
    Games,
}

impl Axis {
    fn place(self, point: &Point) -> f64 {
        match self {
            Self::Generations => point.generation,
            Self::Games => point.games,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Generations => "generation",
            Self::Games => "tournament games",
        }
    }

    /// Numbers of games are shortened, so that their labels fit side by side on a phone.
    fn label(self, place: f64) -> String {
        match (self, place) {
            (Self::Games, 1e6..) => format!("{}M", place / 1e6),
            (Self::Games, 1e3..) => format!("{}k", place / 1e3),
            _ => place.to_string(),
        }
    }
}

/// Which values the upright axis of a chart covers.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum ValueSpan {
    /// From 0 to 1, with a dashed line at a half.
    #[default]
    Scores,
    /// From 0 to the highest value.
    FromZero,
    /// From the lowest value to the highest.
    Fitted,
}

/// One quantity in the course of training: for one run, several seeds, or groups of them.
#[derive(Default)]
pub(crate) struct Chart {
    /// Each is drawn bold, in a band from its low to its high values.
    pub curves: Vec<(Pen, Vec<Point>)>,
    /// Drawn thin.
    pub others: Vec<Vec<Point>>,
    pub span: ValueSpan,
    pub axis: Axis,
    /// The places along the axis at which settings changed, each of which gets a dashed line.
    pub marks: Vec<f64>,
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
    /// The curve is broken after each of the generations in `cuts`, which are in order.
    pub(crate) fn of_run(quantity: Quantity, points: &[Point], cuts: &[u32]) -> Self {
        let parts = series::parts(points, cuts).into_iter();
        Self {
            curves: parts.map(|part| (PENS[0], part)).collect(),
            span: match quantity {
                Quantity::Score => ValueSpan::Scores,
                _ => ValueSpan::FromZero,
            },
            ..Self::default()
        }
    }

    /// The same chart along this axis, with these marks.
    pub(crate) fn along(self, axis: Axis, marks: Vec<f64>) -> Self {
        Self {
            axis,
            marks,
            ..self
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.points().next().is_none()
    }

    fn points(&self) -> impl Iterator<Item = &Point> {
        let bold = self.curves.iter().flat_map(|(_, points)| points);
        bold.chain(self.others.iter().flatten())
    }

    /// An `svg` element, which the page sizes unless `bounds` are given. The labels of the axes lie
    /// outside its box.
    pub(crate) fn draw(&self, label: &str, bounds: Option<Bounds>) -> Markup {
        let scale = self.scale();

        html! {
            svg x=[bounds.map(|bounds| bounds.x)]
                y=[bounds.map(|bounds| bounds.y)]
                width=[bounds.map(|bounds| bounds.width)]
                height=[bounds.map(|bounds| bounds.height)]
                overflow="visible" role="img" aria-label=(printable(label))
            {
                g class="axes" fill=(TEXT_COLOUR) font-size="12" {
                    (self.value_axis(&scale))
                    (bottom_axis(&scale))
                }
                @for &mark in &self.marks {
                    @let x = format!("{:.2}%", scale.x(mark));
                    line class="change" x1=(x) x2=(x) y2="100%" stroke=(PENS[1].colour) stroke-dasharray="3 3" {}
                }
                // A list of points cannot hold percentages, so this box stretches 100 units.
                svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible" {
                    @for (pen, points) in &self.curves {
                        (self.band(&scale, *pen, points))
                    }
                    g fill="none" stroke-linejoin="round" {
                        @for run in &self.others {
                            (line(&scale, PENS[0], run, "1", "0.4"))
                        }
                        @for (pen, points) in &self.curves {
                            (line(&scale, *pen, points, "2.2", "1"))
                        }
                    }
                }
                // Without this dot, a run with one point would show nothing.
                @for (pen, points) in &self.curves {
                    @if let Some(last) = points.last() {
                        circle cx=(format!("{:.2}%", scale.x(self.axis.place(last))))
                            cy=(format!("{:.1}%", scale.y(last.value)))
                            r="3.5" fill=(pen.colour) {}
                    }
                }
            }
        }
    }

    /// Bands are fainter where several may overlap.
    fn band(&self, scale: &ChartScale, pen: Pen, points: &[Point]) -> Markup {
        let upper_edge = scale.trace(points.iter(), |point| point.high);
        let lower_edge = scale.trace(points.iter().rev(), |point| point.low);
        let opacity = if self.curves.len() > 3 { ".1" } else { ".18" };
        html! { polygon points={ (upper_edge) (lower_edge) } fill=(pen.colour) opacity=(opacity) {} }
    }

    fn scale(&self) -> ChartScale {
        let lows = self.points().map(|point| point.low);
        let lowest = lows
            .reduce(f64::min)
            .filter(|_| self.span == ValueSpan::Fitted);
        let lowest = lowest.unwrap_or(0.0);
        let highest = self.points().map(|point| point.high).fold(lowest, f64::max);
        let (height, value_step) = match self.span {
            ValueSpan::Scores => (1.0, 0.25),
            _ if highest > lowest => (highest - lowest, round_step(highest - lowest)),
            _ => (1.0, round_step(1.0)),
        };

        let places = self.points().map(|point| self.axis.place(point));
        ChartScale {
            axis: self.axis,
            last_place: places.chain(self.marks.iter().copied()).fold(1.0, f64::max),
            bottom_value: (lowest / value_step).floor() * value_step,
            top_value: ((lowest + height) / value_step).ceil() * value_step,
            value_step,
        }
    }

    /// The horizontal grid lines and their labels.
    fn value_axis(&self, scale: &ChartScale) -> Markup {
        let decimals = match self.span {
            ValueSpan::Scores => 2,
            // These are just enough to tell one step from the next.
            _ => (-scale.value_step.log10().floor()).clamp(0.0, 7.0) as usize,
        };

        html! {
            @for height in ticks(scale.top_value - scale.bottom_value, scale.value_step) {
                @let value = scale.bottom_value + height;
                @let y = format!("{:.1}%", scale.y(value));
                @if self.span == ValueSpan::Scores && value == 0.5 {
                    line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) stroke-dasharray="5 4" {}
                } @else {
                    line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) opacity=".25" {}
                }
                text x="-7" y=(y) dy=".35em" text-anchor="end" { (format!("{value:.decimals$}")) }
            }
        }
    }
}

/// Maps places and values to percentages of the chart's box.
struct ChartScale {
    axis: Axis,
    last_place: f64,
    bottom_value: f64,
    top_value: f64,
    /// The distance between two horizontal grid lines.
    value_step: f64,
}

impl ChartScale {
    fn x(&self, place: f64) -> f64 {
        100.0 * place / self.last_place
    }

    fn y(&self, value: f64) -> f64 {
        100.0 - 100.0 * (value - self.bottom_value) / (self.top_value - self.bottom_value)
    }

    /// One field of each point, as the `points` attribute of a line or polygon.
    fn trace<'a>(
        &self,
        points: impl Iterator<Item = &'a Point>,
        field: fn(&Point) -> f64,
    ) -> String {
        let mut trace = String::new();
        for point in points {
            let x = self.x(self.axis.place(point));
            let y = self.y(field(point));
            trace += &format!("{x:.2},{y:.1} ");
        }
        trace
    }
}

fn line(scale: &ChartScale, pen: Pen, points: &[Point], width: &str, opacity: &str) -> Markup {
    html! {
        polyline points=(scale.trace(points.iter(), |point| point.value))
            stroke=(pen.colour) stroke-dasharray=(pen.dashes) stroke-width=(width)
            opacity=(opacity) vector-effect="non-scaling-stroke" {}
    }
}

fn bottom_axis(scale: &ChartScale) -> Markup {
    let step = round_step(scale.last_place).max(1.0);

    html! {
        @for place in ticks(scale.last_place, step) {
            @let x = format!("{:.1}%", scale.x(place));
            text x=(x) y="100%" dy="18" text-anchor="middle" { (scale.axis.label(place)) }
        }
        text x="50%" y="100%" dy="35" text-anchor="middle" { (scale.axis.title()) }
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
