//! A line chart as SVG.
//!
//! Positions are percentages, so the chart fills any box while its text keeps its size.

use super::series::{self, ChartPoint, Quantity};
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
pub(crate) enum ChartAxis {
    #[default]
    Generations,
    Games,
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
    pub curves: Vec<(Pen, Vec<ChartPoint>)>,
    /// Drawn thin.
    pub others: Vec<Vec<ChartPoint>>,
    pub span: ValueSpan,
    pub axis: ChartAxis,
    /// The places along the axis at which settings changed, each of which gets a dashed line.
    pub marks: Vec<f64>,
}

impl Chart {
    /// The curve is broken after each of the generations in `cuts`, which are in order.
    pub(crate) fn of_run(quantity: Quantity, points: &[ChartPoint], cuts: &[u32]) -> Self {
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

    pub(crate) fn is_empty(&self) -> bool {
        self.points().next().is_none()
    }

    fn points(&self) -> impl Iterator<Item = &ChartPoint> {
        let bold = self.curves.iter().flat_map(|(_, points)| points);
        bold.chain(self.others.iter().flatten())
    }

    fn place(&self, point: &ChartPoint) -> f64 {
        match self.axis {
            ChartAxis::Generations => point.generation,
            ChartAxis::Games => point.games,
        }
    }

    /// An `svg` element, which the page sizes unless `bounds` give its x, y, width and height within
    /// a larger image. The labels of the axes lie outside its box.
    pub(crate) fn draw(&self, label: &str, bounds: Option<[u32; 4]>) -> Markup {
        let [left, upper, width, height] = bounds.map_or([None; 4], |bounds| bounds.map(Some));
        let places = self.points().map(|point| self.place(point));
        let last_place = places.chain(self.marks.iter().copied()).fold(1.0, f64::max);
        let (bottom, top, step) = self.value_range();
        // Places and values as percentages of the box.
        let x = |place: f64| 100.0 * place / last_place;
        let y = |value: f64| 100.0 - 100.0 * (value - bottom) / (top - bottom);
        let corner = |point, value| format!("{:.2},{:.1} ", x(self.place(point)), y(value));

        let thin = self.others.iter().map(|run| (PENS[0], run, "1", "0.4"));
        let bold = self.curves.iter().map(|(pen, run)| (*pen, run, "2.2", "1"));
        // Bands are fainter where several may overlap.
        let band_opacity = if self.curves.len() > 3 { ".1" } else { ".18" };

        html! {
            svg x=[left] y=[upper] width=[width] height=[height]
                overflow="visible" role="img" aria-label=(printable(label))
            {
                g class="axes" fill=(TEXT_COLOUR) font-size="12" {
                    @for value in ticks(top - bottom, step).map(|height| bottom + height) {
                        (self.grid_line(value, y(value), step))
                    }
                    (self.bottom_axis(last_place))
                }
                @for &mark in &self.marks {
                    @let x = format!("{:.2}%", x(mark));
                    line class="change" x1=(x) x2=(x) y2="100%" stroke=(PENS[1].colour) stroke-dasharray="3 3" {}
                }
                // A list of points cannot hold percentages, so this box stretches 100 units.
                svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible" {
                    @for (pen, points) in &self.curves {
                        polygon points={
                            @for point in points { (corner(point, point.high)) }
                            @for point in points.iter().rev() { (corner(point, point.low)) }
                        } fill=(pen.colour) opacity=(band_opacity) {}
                    }
                    g fill="none" stroke-linejoin="round" {
                        @for (pen, points, width, opacity) in thin.chain(bold) {
                            polyline points={ @for point in points { (corner(point, point.value)) } }
                                stroke=(pen.colour) stroke-dasharray=(pen.dashes) stroke-width=(width)
                                opacity=(opacity) vector-effect="non-scaling-stroke" {}
                        }
                    }
                }
                // Without this dot, a run with one point would show nothing.
                @for (pen, points) in &self.curves {
                    @if let Some(last) = points.last() {
                        circle cx=(format!("{:.2}%", x(self.place(last))))
                            cy=(format!("{:.1}%", y(last.value))) r="3.5" fill=(pen.colour) {}
                    }
                }
            }
        }
    }

    /// The values at the bottom and the top of the box, and the step between two grid lines.
    fn value_range(&self) -> (f64, f64, f64) {
        let lowest = match self.span {
            ValueSpan::Scores => return (0.0, 1.0, 0.25),
            ValueSpan::FromZero => None,
            ValueSpan::Fitted => self.points().map(|point| point.low).reduce(f64::min),
        };
        let lowest = lowest.unwrap_or(0.0);
        let highest = self.points().map(|point| point.high).fold(lowest, f64::max);
        let height = if highest > lowest {
            highest - lowest
        } else {
            1.0
        };
        let step = round_step(height);
        let top = ((lowest + height) / step).ceil() * step;
        ((lowest / step).floor() * step, top, step)
    }

    /// A horizontal line with its label, `per_cent` of the way down.
    fn grid_line(&self, value: f64, per_cent: f64, step: f64) -> Markup {
        let y = format!("{per_cent:.1}%");
        let decimals = match self.span {
            ValueSpan::Scores => 2,
            // These are just enough to tell one step from the next.
            _ => (-step.log10().floor()).clamp(0.0, 7.0) as usize,
        };
        html! {
            @if self.span == ValueSpan::Scores && value == 0.5 {
                line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) stroke-dasharray="5 4" {}
            } @else {
                line x2="100%" y1=(y) y2=(y) stroke=(TEXT_COLOUR) opacity=".25" {}
            }
            text x="-7" y=(y) dy=".35em" text-anchor="end" { (format!("{value:.decimals$}")) }
        }
    }

    fn bottom_axis(&self, last_place: f64) -> Markup {
        let title = match self.axis {
            ChartAxis::Generations => "generation",
            ChartAxis::Games => "tournament games",
        };
        // Numbers of games are shortened, so that their labels fit side by side on a phone.
        let label = |place: f64| match (self.axis, place) {
            (ChartAxis::Games, 1e6..) => format!("{}M", place / 1e6),
            (ChartAxis::Games, 1e3..) => format!("{}k", place / 1e3),
            _ => place.to_string(),
        };
        html! {
            @for place in ticks(last_place, round_step(last_place).max(1.0)) {
                @let x = format!("{:.1}%", 100.0 * place / last_place);
                text x=(x) y="100%" dy="18" text-anchor="middle" { (label(place)) }
            }
            text x="50%" y="100%" dy="35" text-anchor="middle" { (title) }
        }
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
