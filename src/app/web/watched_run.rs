//! The figures and charts of the run that `train --watch` shows.

use crate::{
    app::draw::{
        chart::{Axis, Chart},
        series::{Point, Quantity},
    },
    core::{config::Config, registry::Position, store::Metrics},
};
use serde_json::{Value, json};

/// When a series grows past this many points, every other one is dropped.
const MAX_STORED_POINTS: usize = 20_000;

/// What the page says about the run as a whole.
pub(crate) struct RunStatus {
    pub name: String,
    /// The first position of its game.
    pub start: Position,
    pub generations: u32,
    /// With all its changes, past and to come.
    pub config: Config,
    pub trained_against: Vec<String>,
}

pub(super) struct WatchedRun {
    pub status: RunStatus,
    generation: u32,
    /// One series for each of [`Quantity::ALL`], so the score comes first.
    series: [Vec<Point>; 3],
}

impl WatchedRun {
    pub(super) fn new(status: RunStatus, rows: &[Metrics]) -> Self {
        let mut run = Self {
            status,
            generation: 0,
            series: Default::default(),
        };
        rows.iter().for_each(|row| run.add(row));
        run
    }

    pub(super) fn add(&mut self, row: &Metrics) {
        self.generation = row.generation;
        for (quantity, points) in Quantity::ALL.into_iter().zip(&mut self.series) {
            if let Some(point) = quantity.point(row) {
                points.push(point);
            }
            if points.len() > MAX_STORED_POINTS {
                *points = points.iter().step_by(2).copied().collect();
            }
        }
    }

    pub(super) fn to_json(&self) -> Value {
        let whole_config = &self.status.config;
        let so_far = whole_config.as_of(self.generation.max(1));
        let config = so_far.as_ref().unwrap_or(whole_config);
        let score = self.last_score(config);

        json!({
            "run": self.status.name,
            "title": self.status.start.title(),
            "measure": self.describe_measure(config),
            "generation": self.generation,
            "generations": self.status.generations,
            "score": score.map(|point| [point.value, point.low, point.high]),
            "score_generation": score.map(|point| point.generation as u32),
            "score_text": score.map(describe_score),
            "charts": self.charts(config),
        })
    }

    /// The latest measurement on the present terms.
    fn last_score(&self, config: &Config) -> Option<&Point> {
        let last_cut = Quantity::Score.cuts(config).pop().unwrap_or(0);
        let last = self.series[0].last();
        last.filter(|point| point.generation > last_cut.into())
    }

    fn charts(&self, config: &Config) -> Vec<String> {
        let changes = config.changes.iter();
        let marks: Vec<f64> = changes.map(|change| change.generation.into()).collect();
        let draw = |(quantity, points): (Quantity, &Vec<Point>)| {
            let chart = Chart::of_run(quantity, points, &quantity.cuts(config));
            let chart = chart.along(Axis::Generations, marks.clone());
            chart.draw(quantity.label(), None).into_string()
        };
        Quantity::ALL
            .into_iter()
            .zip(&self.series)
            .map(draw)
            .collect()
    }

    /// What the score is, how it is measured, and what the dashed lines mark.
    fn describe_measure(&self, config: &Config) -> String {
        let opponent = &config.measure.opponent;
        let caveat = if self.status.trained_against.contains(opponent) {
            ", which it is trained against"
        } else {
            ""
        };
        let mut text = match config.measure.games.next_multiple_of(2) {
            0 => "It is not measured: measure.games is 0.".to_owned(),
            games => format!(
                "The best genome against {opponent}{caveat}: {games} games at {}.",
                config.describe_play()
            ),
        };
        for (generation, change) in config.describe_changes() {
            text += &format!(" Changed after generation {generation}: {change}.");
        }
        text
    }
}

/// With the digits that the terminal gives it.
fn describe_score(point: &Point) -> String {
    format!(
        "{:.3} (95%: {:.3} to {:.3}) at generation {}",
        point.value, point.low, point.high, point.generation
    )
}
