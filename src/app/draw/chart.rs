//! A line chart as SVG. Places are percentages, so it fills any box while its text keeps its size.

use super::{escape, series::Point};

/// Mid tones, which read on white and on black.
pub(crate) const INK: &str = "#7d8590";
const LINE: &str = "#2f81f7";

pub(crate) struct Chart {
    /// Drawn bold, in a band from its low to its high values.
    pub main: Vec<Point>,
    /// Drawn thin.
    pub others: Vec<Vec<Point>>,
    /// Scores run from 0 to 1, with a line at a half.
    pub is_score: bool,
}

impl Chart {
    /// An `svg` element with these attributes. The axes' labels lie outside its box.
    pub(crate) fn draw(&self, label: &str, attributes: &str) -> String {
        let largest = |part: fn(&Point) -> f64| self.main.iter().map(part).fold(0.0, f64::max);
        let right = largest(|point| point.generation).max(1.0);
        let highest = Some(largest(|point| point.high))
            .filter(|&high| high > 0.0 && !self.is_score)
            .unwrap_or(1.0);
        let rise = if self.is_score {
            0.25
        } else {
            round_step(highest)
        };
        let top = (highest / rise).ceil() * rise;
        let place = |point: &Point, value: f64| {
            (
                100.0 * point.generation / right,
                100.0 - 100.0 * value / top,
            )
        };
        let trace = |points: &mut dyn Iterator<Item = &Point>, part: fn(&Point) -> f64| -> String {
            points
                .map(|point| place(point, part(point)))
                .map(|(x, y)| format!("{x:.2},{y:.1} "))
                .collect()
        };
        let line = |points: &[Point], width: f64, opacity: f64| {
            let points = trace(&mut points.iter(), |point| point.value);
            format!(
                r#"<polyline points="{points}" stroke-width="{width}" opacity="{opacity}" vector-effect="non-scaling-stroke"/>"#
            )
        };
        let band = trace(&mut self.main.iter(), |point| point.high)
            + &trace(&mut self.main.iter().rev(), |point| point.low);
        let lines: String = self
            .others
            .iter()
            .map(|run| line(run, 1.0, 0.4))
            .chain([line(&self.main, 2.2, 1.0)])
            .collect();
        // The dot is all there is to see of a run with one point.
        let end = self.main.last().map_or(String::new(), |last| {
            let (x, y) = place(last, last.value);
            format!(r#"<circle cx="{x:.2}%" cy="{y:.1}%" r="3.5" fill="{LINE}"/>"#)
        });
        format!(
            r#"<svg {attributes} overflow="visible" role="img" aria-label="{}"><g class="axes" fill="{INK}" font-size="12">{}</g><svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible"><polygon points="{band}" fill="{LINE}" opacity=".18"/><g fill="none" stroke="{LINE}" stroke-linejoin="round">{lines}</g></svg>{end}</svg>"#,
            escape(label),
            self.axes(right, top, rise),
        )
    }

    fn axes(&self, right: f64, top: f64, rise: f64) -> String {
        let ticks = |end: f64, step: f64| {
            (0..=6)
                .map(move |tick| f64::from(tick) * step)
                .take_while(move |&at| at <= end * (1.0 + 1e-9))
        };
        let decimals = if self.is_score {
            2
        } else {
            (-rise.log10().floor()).clamp(0.0, 7.0) as usize
        };
        let rows = ticks(top, rise).map(|value| {
            let y = 100.0 - 100.0 * value / top;
            let style = if self.is_score && value == 0.5 { r#"stroke-dasharray="5 4""# } else { r#"opacity=".25""# };
            format!(
                r#"<line x2="100%" y1="{y:.1}%" y2="{y:.1}%" stroke="{INK}" {style}/><text x="-7" y="{y:.1}%" dy=".35em" text-anchor="end">{value:.decimals$}</text>"#
            )
        });
        let columns = ticks(right, round_step(right).max(1.0)).map(|generation| {
            format!(
                r#"<text x="{:.1}%" y="100%" dy="18" text-anchor="middle">{generation}</text>"#,
                100.0 * generation / right
            )
        });
        let title =
            r#"<text x="50%" y="100%" dy="35" text-anchor="middle">generation</text>"#.to_owned();
        rows.chain(columns).chain([title]).collect()
    }
}

/// The least of 1, 2 or 5 times a power of ten that crosses `span` in five steps.
fn round_step(span: f64) -> f64 {
    let power = 10f64.powf((span / 5.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * power)
        .find(|step| step * 5.0 >= span)
        .unwrap_or(10.0 * power)
}
