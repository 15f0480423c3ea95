//! The routes of `train --watch`.
//!
//! The trainer sends its progress here. All that it hears back is whether a page wants a game.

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
            series::{Point, Quantity},
        },
        play::{GameSession, Seat},
    },
    core::{registry::Position, store::Metrics, train::Preview},
};
use serde_json::{Value, json};
use std::time::Duration;

/// When a series grows past this many points, every other one is dropped.
const MAX_STORED_POINTS: usize = 20_000;
/// How long a request waits for the trainer to send a fresh game.
const WAIT_FOR_GAME: Duration = Duration::from_secs(1);
/// How long a run that has ended waits for an open page to ask once more.
const WAIT_FOR_LAST_POLL: Duration = Duration::from_secs(2);
/// How long the answer to that request is given to reach the page.
const WAIT_FOR_LAST_RESPONSE: Duration = Duration::from_millis(100);

/// What the page says about the run as a whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunStatus {
    pub name: String,
    /// The first position of its game, once there is a run.
    pub start: Option<Position>,
    pub generations: u32,
    /// What the score is, and how it is measured.
    pub measure: String,
}

#[derive(Default)]
struct State {
    run: RunStatus,
    generation: u32,
    games_per_second: u64,
    /// One series for each of [`Quantity::ALL`], so the score comes first.
    series: [Vec<Point>; 3],
    game: Option<Preview>,
    /// Whether the trainer should send a game of its next tournament.
    wants_game: bool,
    has_ended: bool,
    /// Whether a page has asked, and has yet to hear of the end.
    has_open_page: bool,
}

/// The site that shows a run while it trains.
#[derive(Default)]
pub(crate) struct Watching(Shared<State>);

impl Watching {
    /// Starts to show a run. A resumed run brings the rows of its `earlier` generations.
    pub(crate) fn begin(&self, run: RunStatus, earlier: &[Metrics]) {
        self.0.change(|state| {
            *state = State {
                run,
                wants_game: true,
                has_open_page: state.has_open_page,
                ..State::default()
            };
            for row in earlier {
                state.add(row);
            }
        });
    }

    /// Records a finished generation.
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
        self.0.change(|state| {
            state.game = Some(game);
            state.wants_game = false;
        });
    }

    /// Gives an open page a moment to fetch the last figures.
    pub(crate) fn end(&self) {
        self.0.change(|state| state.has_ended = true);

        let page_was_told = !self
            .0
            .wait(WAIT_FOR_LAST_POLL, |state| !state.has_open_page)
            .has_open_page;
        if page_was_told {
            std::thread::sleep(WAIT_FOR_LAST_RESPONSE);
        }
    }

    /// The run's figures and charts.
    fn training(&self) -> Value {
        self.0.change(|state| {
            state.has_open_page = !state.has_ended;
            state.to_json()
        })
    }

    /// A game of the tournament now being played, with the board after each move.
    fn game(&self) -> Option<Value> {
        self.0.change(|state| state.wants_game = true);
        let state = self
            .0
            .wait(WAIT_FOR_GAME, |state| !state.wants_game || state.has_ended);
        let start = state.run.start.clone()?;
        let preview = state.game.clone()?;
        drop(state);

        let seats = [Seat::Person, Seat::Person];
        let mut session = GameSession::open(&start, seats, None, 0).ok()?;
        let mut position = session.view();
        let mut boards = vec![view::board(&position)];
        for mv in preview.moves {
            let step = position.legal.get(mv.0 as usize)?;
            session.play(&step.text).ok()?;
            position = session.view();
            boards.push(view::board(&position));
        }

        Some(json!({
            "generation": preview.generation,
            "names": preview.names,
            "boards": boards,
            "result": position.result(),
        }))
    }
}

impl State {
    fn add(&mut self, row: &Metrics) {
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

    fn to_json(&self) -> Value {
        let mut charts = Vec::new();
        for (quantity, points) in Quantity::ALL.into_iter().zip(&self.series) {
            let chart = Chart::of_run(quantity, points);
            charts.push(chart.draw(quantity.label(), None).into_string());
        }
        let last_score = self.series[0].last();

        json!({
            "run": self.run.name,
            "title": self.run.start.as_ref().map(Position::title).unwrap_or_default(),
            "measure": self.run.measure,
            "generation": self.generation,
            "generations": self.run.generations,
            "games_per_second": self.games_per_second,
            "score": last_score.map(|point| [point.value, point.low, point.high]),
            "charts": charts,
            "ended": self.has_ended,
        })
    }
}

impl Site for Watching {
    fn page(&self) -> &'static str {
        include_str!("page/watch.html")
    }

    fn answer(&self, request: &Request) -> Answer {
        match request.path.as_str() {
            "/api/training" => {
                request.require_method("GET")?;
                Ok(Response::json(&self.training()))
            }
            "/api/training/game" => {
                request.require_method("GET")?;
                Ok(Response::json(&json!(self.game())))
            }
            _ => Err(Response::not_found()),
        }
    }
}
