//! The page of `train --watch`: a run's figures and charts, and games of its tournament.
//!
//! The trainer sends its progress here. All that it hears back is whether a page wants a game.

use super::{
    http::{HttpResult as Answer, Request, serve_file},
    json::{board, merge},
    server::Server,
    server::Shared,
};
use crate::{
    Result,
    app::{
        draw::{
            chart::{Axis, Chart},
            series::{Point, Quantity},
        },
        play::{LiveGame, PEOPLE},
    },
    core::{config::Config, position::Position, store::Metrics, train::Preview},
};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    sync::Arc,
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

struct WatchedRun {
    status: RunStatus,
    generation: u32,
    /// One series for each of [`Quantity::ALL`], so the score comes first.
    series: [Vec<Point>; 3],
}

/// What the trainer and the requests share.
#[derive(Default)]
struct WatchState {
    port: u16,
    run: Option<WatchedRun>,
    /// Drawn anew for each run, so that a page can tell it from the last one on this port.
    run_id: String,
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

/// Shows a run while it trains, until it is dropped.
pub(crate) struct Watching {
    server: Server,
    began: Instant,
    state: Arc<Shared<WatchState>>,
}

impl Watching {
    pub(crate) fn serve(port: Option<u16>) -> Result<Self> {
        let state = Arc::<Shared<WatchState>>::default();
        let served = Arc::clone(&state);
        let server = Server::start(port, Arc::new(move |request| answer(&served, request)))?;
        state.change(|state| state.port = server.address.port());
        Ok(Self {
            server,
            began: Instant::now(),
            state,
        })
    }

    pub(crate) fn port(&self) -> u16 {
        self.server.address.port()
    }

    pub(crate) fn url(&self) -> String {
        self.server.url()
    }

    /// Starts to show a run. A resumed run brings the rows of its `earlier` generations.
    pub(crate) fn begin(&self, run: RunStatus, earlier: &[Metrics]) {
        self.state.change(|state| {
            *state = WatchState {
                port: state.port,
                run: Some(WatchedRun::new(run, earlier)),
                run_id: RandomState::new().hash_one(()).to_string(),
                wants_game: true,
                open_pages: std::mem::take(&mut state.open_pages),
                ..WatchState::default()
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
            let have_all_heard = |state: &WatchState| state.open_pages.is_empty();
            drop(self.state.wait(PAGE_TIMEOUT, have_all_heard));
            std::thread::sleep(WAIT_FOR_LAST_RESPONSE);
        }
    }
}

fn answer(shared: &Shared<WatchState>, request: &Request) -> Answer {
    match request.path.as_str() {
        "/api/training" => {
            request.require_method("GET")?;
            Ok(figures(shared, request.parameter("page").ok()).into())
        }
        "/api/training/seen" => {
            request.require_method("POST")?;
            let page = Some(request.parameter("page")?);
            shared.change(|state| state.open_pages.remove(&page));
            Ok(json!({}).into())
        }
        "/api/training/game" => {
            request.require_method("GET")?;
            Ok(tournament_game(shared).unwrap_or_default().into())
        }
        _ => serve_file(request, include_str!("page/watch.html")),
    }
}

/// The run's figures and charts. A page that gives its number is answered at the server's pace, and
/// then awaited until it confirms the end.
fn figures(shared: &Shared<WatchState>, page: Option<u32>) -> Value {
    let is_known = shared.change(|state| {
        state.forget_closed_pages();
        if state.has_ended() {
            state.open_pages.remove(&None);
            return false;
        }
        state.open_pages.insert(page, Instant::now()).is_some()
    });
    if is_known && page.is_some() {
        drop(shared.wait(POLL_INTERVAL, WatchState::has_ended));
    }

    let state = shared.read();
    let run = match &state.run {
        Some(run) => run.to_json(),
        None => json!({"run": "", "generation": 0, "board": null}),
    };
    let service = json!({
        "run_id": state.run_id,
        "games_per_second": state.games_per_second,
        "ended": state.has_ended(),
        "summary": state.summary,
        "port": state.port,
    });
    merge(run, service)
}

/// A game of the tournament now being played, with the board after each move.
fn tournament_game(shared: &Shared<WatchState>) -> Option<Value> {
    shared.change(|state| state.wants_game = true);
    let state = shared.wait(WAIT_FOR_GAME, |state| {
        !state.wants_game || state.has_ended()
    });
    let mut game = state.run.as_ref()?.new_game()?;
    let run_id = state.run_id.clone();
    let preview = state.game.clone()?;
    drop(state);

    let mut boards = vec![board(&game)];
    for mv in preview.moves {
        game.play(mv);
        boards.push(board(&game));
    }
    Some(json!({
        "run_id": run_id,
        "generation": preview.generation,
        "names": preview.names,
        "boards": boards,
        "result": game.result(),
    }))
}

impl WatchState {
    fn has_ended(&self) -> bool {
        self.summary.is_some()
    }

    fn forget_closed_pages(&mut self) {
        self.open_pages
            .retain(|_, last_asked| last_asked.elapsed() < PAGE_TIMEOUT);
    }
}

impl WatchedRun {
    fn new(status: RunStatus, rows: &[Metrics]) -> Self {
        let mut run = Self {
            status,
            generation: 0,
            series: Default::default(),
        };
        rows.iter().for_each(|row| run.add(row));
        run
    }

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

    fn new_game(&self) -> Option<LiveGame> {
        LiveGame::new(&self.status.start, None, PEOPLE, 0).ok()
    }

    fn to_json(&self) -> Value {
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
            "board": self.new_game().as_ref().map(board),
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
