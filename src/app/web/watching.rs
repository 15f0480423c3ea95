//! The routes of `train --watch`.
//!
//! The trainer sends its progress here. All that it hears back is whether a page wants a game.

use super::{
    http::{Answer, Request, Response},
    server::Site,
    shared::Shared,
    view,
    watched_run::{RunStatus, WatchedRun},
};
use crate::{
    app::play::{GameSession, Seat},
    core::{registry::Position, store::Metrics, train::Preview},
};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    time::{Duration, Instant},
};

/// How long a request waits for the trainer to send a fresh game.
const WAIT_FOR_GAME: Duration = Duration::from_secs(1);
/// How long a page's request for the figures is held, unless the run ends. The server sets the pace
/// because a browser slows the timers of a tab in the background.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// A page that has not asked for this long counts as closed.
const PAGE_TIMEOUT: Duration = Duration::from_secs(3);
/// A run that is over sooner is served for this long, so that waiting pages can reconnect.
const SHORTEST_SERVICE: Duration = Duration::from_secs(2);
/// How long the last answer to a client that does not confirm the end is given to reach it.
const WAIT_FOR_LAST_RESPONSE: Duration = Duration::from_millis(100);

#[derive(Default)]
struct State {
    run: Option<WatchedRun>,
    /// Drawn anew for each run, so that a page can tell it from the last one on this port.
    run_id: String,
    /// What the page shows until it has a game.
    first_board: Option<Value>,
    games_per_second: u64,
    game: Option<Preview>,
    /// Whether the trainer should send a game of its next tournament.
    wants_game: bool,
    /// Once the run has ended, its result and the commands that may come next.
    summary: Option<String>,
    /// The pages that have yet to hear of the end, and when each last asked. Clients that give no
    /// number share the key `None`.
    open_pages: HashMap<Option<u32>, Instant>,
}

/// The site that shows a run while it trains.
pub(crate) struct Watching {
    port: u16,
    began: Instant,
    state: Shared<State>,
}

impl Watching {
    pub(crate) fn new(port: u16) -> Self {
        Self {
            port,
            began: Instant::now(),
            state: Shared::default(),
        }
    }

    pub(crate) fn port(&self) -> u16 {
        self.port
    }

    /// Starts to show a run. A resumed run brings the rows of its `earlier` generations.
    pub(crate) fn begin(&self, run: RunStatus, earlier: &[Metrics]) {
        self.state.change(|state| {
            *state = State {
                first_board: first_board(&run.start),
                run: Some(WatchedRun::new(run, earlier)),
                run_id: RandomState::new().hash_one(()).to_string(),
                wants_game: true,
                open_pages: std::mem::take(&mut state.open_pages),
                ..State::default()
            };
        });
    }

    /// Replaces the figures of the run that is shown.
    pub(crate) fn update(&self, run: RunStatus, rows: &[Metrics]) {
        self.state
            .change(|state| state.run = Some(WatchedRun::new(run, rows)));
    }

    /// Records a finished generation.
    pub(crate) fn add(&self, row: &Metrics, games_per_second: u64) {
        self.state.change(|state| {
            if let Some(run) = &mut state.run {
                run.add(row);
            }
            state.games_per_second = games_per_second;
        });
    }

    pub(crate) fn wants_game(&self) -> bool {
        self.state.read().wants_game
    }

    pub(crate) fn show(&self, game: Preview) {
        self.state.change(|state| {
            state.game = Some(game);
            state.wants_game = false;
        });
    }

    /// Publishes the result, and waits until every open page has it.
    pub(crate) fn end(&self, summary: String) {
        let has_open_page = self.state.change(|state| {
            state.summary = Some(summary);
            state.forget_closed_pages();
            !state.open_pages.is_empty()
        });
        std::thread::sleep(SHORTEST_SERVICE.saturating_sub(self.began.elapsed()));
        if has_open_page {
            drop(
                self.state
                    .wait(PAGE_TIMEOUT, |state| state.open_pages.is_empty()),
            );
            std::thread::sleep(WAIT_FOR_LAST_RESPONSE);
        }
    }

    /// The run's figures and charts. A page that gives its number is answered at the server's pace,
    /// and then awaited until it confirms the end.
    fn training(&self, page: Option<u32>) -> Value {
        let is_known = self.state.change(|state| {
            state.forget_closed_pages();
            if state.has_ended() {
                state.open_pages.remove(&None);
                return false;
            }
            state.open_pages.insert(page, Instant::now()).is_some()
        });
        let delay = if is_known && page.is_some() {
            POLL_INTERVAL
        } else {
            Duration::ZERO
        };
        self.state.wait(delay, State::has_ended).to_json(self.port)
    }

    /// A game of the tournament now being played, with the board after each move.
    fn game(&self) -> Option<Value> {
        self.state.change(|state| state.wants_game = true);
        let state = self.state.wait(WAIT_FOR_GAME, |state| {
            !state.wants_game || state.has_ended()
        });
        let start = state.run.as_ref()?.status.start.clone();
        let run_id = state.run_id.clone();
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
            "run_id": run_id,
            "generation": preview.generation,
            "names": preview.names,
            "boards": boards,
            "result": position.result(),
        }))
    }
}

impl State {
    fn has_ended(&self) -> bool {
        self.summary.is_some()
    }

    fn forget_closed_pages(&mut self) {
        self.open_pages
            .retain(|_, last_asked| last_asked.elapsed() < PAGE_TIMEOUT);
    }

    fn to_json(&self, port: u16) -> Value {
        let mut answer = match &self.run {
            Some(run) => run.to_json(),
            None => json!({"run": "", "generation": 0}),
        };
        answer["run_id"] = json!(self.run_id);
        answer["games_per_second"] = json!(self.games_per_second);
        answer["ended"] = json!(self.has_ended());
        answer["summary"] = json!(self.summary);
        answer["port"] = json!(port);
        answer["board"] = json!(self.first_board);
        answer
    }
}

fn first_board(start: &Position) -> Option<Value> {
    let session = GameSession::open(start, [Seat::Person, Seat::Person], None, 0).ok()?;
    Some(view::board(&session.view()))
}

impl Site for Watching {
    fn page(&self) -> &'static str {
        include_str!("page/watch.html")
    }

    fn answer(&self, request: &Request) -> Answer {
        match request.path.as_str() {
            "/api/training" => {
                request.require_method("GET")?;
                let page = request.parameter("page").ok();
                Ok(Response::json(&self.training(page)))
            }
            "/api/training/seen" => {
                request.require_method("POST")?;
                let page = Some(request.parameter("page")?);
                self.state.change(|state| state.open_pages.remove(&page));
                Ok(Response::json(&json!({})))
            }
            "/api/training/game" => {
                request.require_method("GET")?;
                Ok(Response::json(&json!(self.game())))
            }
            _ => Err(Response::not_found()),
        }
    }
}
