//! The page of `train --watch`: a run's figures and charts, and games of its tournament.
//!
//! The trainer sends its progress here. All that it hears back is whether a page wants a game.

use super::{
    http::{HttpResult, Request, serve_file},
    json::{board, merge},
    server::{Server, Shared},
};
use crate::{
    Result,
    app::{
        draw::{
            chart::Chart,
            series::{ChartPoint, Quantity},
        },
        play::{LiveGame, PEOPLE},
    },
    core::{
        config::Config,
        store::Metrics,
        train::{Plan, Run},
    },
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

/// Shows a run while it trains, until it is dropped.
pub(crate) struct WatchPage {
    pub server: Server,
    began: Instant,
    /// Makes the ids of this server's runs, so that a page can tell them from others on its port.
    hasher: RandomState,
    state: Arc<Shared<WatchState>>,
}

/// What the trainer and the requests share.
#[derive(Default)]
struct WatchState {
    port: u16,
    run: Option<WatchedRun>,
    games_per_second: f64,
    /// The latest game that the trainer has sent, as the page receives it.
    game: Value,
    /// Whether the trainer should send a game of its next tournament.
    wants_game: bool,
    /// Once the run has ended, its result and the commands that may come next.
    summary: Option<String>,
    /// The pages that have yet to hear of the end, and when each last asked. Clients that give no
    /// number share the key `None`.
    open_pages: HashMap<Option<u32>, Instant>,
}

struct WatchedRun {
    /// The fields that the page receives and that no generation changes.
    heading: Value,
    /// With all its changes, past and to come.
    config: Config,
    trained_against: Vec<String>,
    generation: u32,
    /// One series for each of [`Quantity::ALL`], so the score comes first.
    series: [Vec<ChartPoint>; 3],
}

impl WatchPage {
    pub(crate) fn serve(port: Option<u16>) -> Result<Self> {
        let state = Arc::new(Shared::new(WatchState::default()));
        let served = Arc::clone(&state);
        let server = Server::start(port, Arc::new(move |request| answer(&served, request)))?;
        state.change(|state| state.port = server.address.port());
        Ok(Self {
            server,
            began: Instant::now(),
            hasher: RandomState::new(),
            state,
        })
    }

    fn id_of(&self, run: &Run) -> String {
        self.hasher.hash_one(run.folder().path()).to_string()
    }

    /// Shows this run, with every generation that it has stored.
    pub(crate) fn show_run(&self, run: &Run) -> Result<()> {
        let state = run.state();
        let mut watched = WatchedRun {
            heading: json!({
                "run": run.folder().path().to_string_lossy(),
                "run_id": self.id_of(run),
                "title": run.start.title(),
                "generations": Plan::last_generation(state.generation, state.total_games, &state.next_config()?),
                "board": board(&LiveGame::new(&run.start, None, PEOPLE, 0)?),
            }),
            config: state.whole_config().clone(),
            trained_against: state.trained_against.clone(),
            generation: 0,
            series: Default::default(),
        };
        run.history()?.rows.iter().for_each(|row| watched.add(row));
        self.state.change(|state| {
            state.run = Some(watched);
            state.wants_game = true;
        });
        Ok(())
    }

    /// Records a finished generation.
    pub(crate) fn add(&self, row: &Metrics, games_per_second: f64) {
        self.state.change(|state| {
            if let Some(run) = &mut state.run {
                run.add(row);
            }
            state.games_per_second = games_per_second;
        });
    }

    /// If a page wants one, gives it a game of the tournament that is about to begin.
    pub(crate) fn offer_game(&self, run: &Run) {
        let is_wanted = self.state.read().wants_game && !run.state().is_finished();
        if is_wanted
            && let Some(preview) = run.trainer.preview()
            && let Ok(mut game) = LiveGame::new(&run.start, None, PEOPLE, 0)
        {
            let mut boards = vec![board(&game)];
            for mv in preview.moves {
                game.play(mv);
                boards.push(board(&game));
            }
            self.state.change(|state| {
                state.wants_game = false;
                state.game = json!({
                    "run_id": self.id_of(run),
                    "generation": preview.generation,
                    "names": preview.names,
                    "boards": boards,
                    "result": game.result(),
                });
            });
        }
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

fn answer(shared: &Shared<WatchState>, request: &Request) -> HttpResult {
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
            shared.change(|state| state.wants_game = true);
            let has_game = |state: &WatchState| !state.wants_game || state.has_ended();
            Ok(shared.wait(WAIT_FOR_GAME, has_game).game.clone().into())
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
        None => json!({"run": "", "run_id": "", "generation": 0, "board": null}),
    };
    let service = json!({
        "games_per_second": state.games_per_second,
        "ended": state.has_ended(),
        "summary": state.summary,
        "port": state.port,
    });
    merge(run, service)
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
    fn add(&mut self, row: &Metrics) {
        self.generation = row.generation;
        for (quantity, points) in Quantity::ALL.into_iter().zip(&mut self.series) {
            points.extend(quantity.point(row));
            if points.len() > MAX_STORED_POINTS {
                *points = points.iter().step_by(2).copied().collect();
            }
        }
    }

    fn to_json(&self) -> Value {
        let so_far = self.config.as_of(self.generation.max(1));
        let config = so_far.as_ref().unwrap_or(&self.config);

        let changes = config.changes.iter();
        let marks: Vec<f64> = changes.map(|change| change.generation.into()).collect();
        let mut charts = Vec::new();
        for (quantity, points) in Quantity::ALL.into_iter().zip(&self.series) {
            let mut chart = Chart::of_run(quantity, points, &quantity.cuts(config));
            chart.marks.clone_from(&marks);
            charts.push(chart.draw(quantity.label(), None).into_string());
        }

        // Only a measurement on the present terms counts as the score.
        let last_cut = Quantity::Score.cuts(config).pop().unwrap_or(0);
        let latest = self.series[0].last();
        let score = latest.filter(|point| point.generation > last_cut.into());
        // With the digits that the terminal gives it.
        let score_text = score.map(|point| {
            format!(
                "{:.3} (95%: {:.3} to {:.3}) at generation {}",
                point.value, point.low, point.high, point.generation
            )
        });

        let figures = json!({
            "measure": self.describe_measure(config),
            "generation": self.generation,
            "score": score.map(|point| [point.value, point.low, point.high]),
            "score_generation": score.map(|point| point.generation as u32),
            "score_text": score_text,
            "charts": charts,
        });
        merge(self.heading.clone(), figures)
    }

    /// What the score is, how it is measured, and what the dashed lines mark.
    fn describe_measure(&self, config: &Config) -> String {
        let opponent = &config.measure.opponent;
        let caveat = if self.trained_against.contains(opponent) {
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
