//! The routes of `train --watch`. The trainer tells it things and never hears back, except that
//! someone would like to see a game.

use super::{
    http::{Answer, Request, Response},
    server::Site,
    shared::Shared,
    view,
};
use crate::{
    app::{
        draw::{
            chart::Chart,
            series::{self, Point},
        },
        play::{self, Seat},
    },
    core::{config::Setup, registry::NoEngines, store::Metrics, train::Preview},
};
use serde_json::{Value, json};
use std::time::Duration;

/// Past this many, every other point is forgotten.
const MOST_POINTS: usize = 20_000;
const WAIT_FOR_GAME: Duration = Duration::from_secs(1);
const WAIT_FOR_FAREWELL: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, Default)]
pub(crate) struct RunStatus {
    pub name: String,
    pub setup: Setup,
    pub generations: u32,
    /// What the score is, and how it is measured.
    pub measure: String,
}

#[derive(Default)]
struct State {
    run: RunStatus,
    generation: u32,
    games_per_second: u64,
    /// The score, the diversity and the game length.
    curves: [Vec<Point>; 3],
    game: Option<Preview>,
    wants_game: bool,
    has_ended: bool,
    /// Whether a page has asked, and has yet to hear of the end.
    has_audience: bool,
}

#[derive(Default)]
pub(crate) struct Watching(Shared<State>);

impl Watching {
    pub(crate) fn begin(&self, run: RunStatus, earlier: &[Metrics]) {
        self.0.change(|state| {
            *state = State {
                run,
                wants_game: true,
                has_audience: state.has_audience,
                ..State::default()
            };
            earlier.iter().for_each(|row| state.add(row));
        });
    }

    pub(crate) fn add(&self, row: &Metrics, games_per_second: u64) {
        self.0.change(|state| {
            state.add(row);
            state.games_per_second = games_per_second;
        });
    }

    pub(crate) fn wants_game(&self) -> bool {
        self.0.read().wants_game
    }

    pub(crate) fn show(&self, game: Preview) {
        self.0
            .change(|state| (state.game, state.wants_game) = (Some(game), false));
    }

    /// Gives an open page a moment to fetch the last figures.
    pub(crate) fn end(&self) {
        self.0.change(|state| state.has_ended = true);
        if !self
            .0
            .wait(WAIT_FOR_FAREWELL, |state| !state.has_audience)
            .has_audience
        {
            // Its answer is still being written.
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    fn training(&self) -> Value {
        self.0.change(|state| {
            state.has_audience = !state.has_ended;
            let chart = |(points, label): (&Vec<Point>, &str)| {
                let chart = Chart { main: series::bucketed(points), others: Vec::new(), is_score: label == "Score" };
                chart.draw(label, "")
            };
            json!({
                "run": state.run.name,
                "title": state.run.setup.to_string(),
                "measure": state.run.measure,
                "generation": state.generation,
                "generations": state.run.generations,
                "games_per_second": state.games_per_second,
                "score": state.curves[0].last().map(|point| [point.value, point.low, point.high]),
                "charts": state.curves.iter().zip(["Score", "Diversity", "Game length"]).map(chart).collect::<Value>(),
                "ended": state.has_ended,
            })
        })
    }

    /// A game of the tournament now being played, with the board after each move.
    fn game(&self) -> Option<Value> {
        self.0.change(|state| state.wants_game = true);
        let state = self
            .0
            .wait(WAIT_FOR_GAME, |state| !state.wants_game || state.has_ended);
        let (
            setup,
            Preview {
                generation,
                names,
                choices,
            },
        ) = (state.run.setup, state.game.clone()?);
        drop(state);
        let mut session =
            play::open(setup, [Seat::Person, Seat::Person], None, 0, &NoEngines).ok()?;
        let mut now = session.view();
        let mut boards = vec![view::board(&now)];
        for choice in choices {
            session.play(&now.legal.get(choice)?.text).ok()?;
            now = session.view();
            boards.push(view::board(&now));
        }
        Some(
            json!({"generation": generation, "names": names, "boards": boards, "result": now.result()}),
        )
    }
}

impl State {
    fn add(&mut self, row: &Metrics) {
        self.generation = row.generation;
        let score = row
            .score
            .zip(row.score_low.zip(row.score_high))
            .map(|(score, (low, high))| [score, low, high]);
        for (curve, values) in self.curves.iter_mut().zip([
            score,
            Some([row.diversity; 3]),
            Some([row.mean_game_length; 3]),
        ]) {
            // Earlier rows come from a text file that anything may have edited.
            let sane =
                values.filter(|values| values.iter().all(|value| (0.0..=1e9).contains(value)));
            curve.extend(sane.map(|[value, low, high]| Point {
                generation: row.generation.into(),
                value,
                low,
                high,
            }));
            if curve.len() > MOST_POINTS {
                *curve = curve.iter().step_by(2).copied().collect();
            }
        }
    }
}

impl Site for Watching {
    fn page(&self) -> &'static str {
        include_str!("page/watch.html")
    }

    fn answer(&self, request: &Request) -> Answer {
        match request.path.as_str() {
            "/api/training" => request
                .needs("GET")
                .map(|()| Response::json(&self.training())),
            "/api/training/game" => request
                .needs("GET")
                .map(|()| Response::json(&json!(self.game()))),
            _ => Err(Response::not_found()),
        }
    }
}
