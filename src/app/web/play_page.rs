//! The page of `evoku play --web`: a method for each route.
//!
//! Every search runs on a copy of the game, without the lock, so that requests are still answered.

mod machines;
mod records;

use super::{
    hosted_game::{HostedGames, MovesFrom},
    http::{HttpResult, Request, Response, UPLOAD_PATH, refuse, serve_file},
    json,
    live_analysis::LiveAnalysis,
    server::Shared,
};
use crate::{
    Result,
    app::{
        play::{LiveGame, PEOPLE, STANDING_NODES, Seat, Terms, levels, takes_level},
        review::{REVIEW_NODES, review},
    },
    core::{
        config::same_name,
        engine::OpeningRule,
        error::excerpt,
        game::{Notation, notation::write_moves},
        players::PlayerSpec,
        position::Position,
        registry::Registry,
        search::{Clock, Level, Limit},
    },
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

/// How long a request waits for the game to change before it is answered anyway.
const LONGEST_POLL: Duration = Duration::from_secs(10);
/// The name of a person's seat.
pub(crate) const PERSON: &str = "human";

pub(crate) struct PlayPage {
    registry: Registry,
    /// The page can name only these players, and so never a file or a command.
    players: Vec<PlayerSpec>,
    /// The first position of each game on offer.
    starts: Vec<Position>,
    games: Shared<HostedGames>,
    analysis: Arc<LiveAnalysis>,
    /// Each is held during a search, so that requests cannot pile up work.
    hint_lock: Mutex<()>,
    standing_lock: Mutex<()>,
    review_lock: Mutex<()>,
    /// How many moves the latest review has judged so far.
    reviewed: AtomicUsize,
}

/// Who the page wants on one side of a game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SeatChoice {
    player: String,
    /// With none, the player thinks as long as the clock allows.
    level: Option<u8>,
}

/// A request with a JSON body. Each variant is named after its path.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum PageAction {
    New {
        game: String,
        seats: [SeatChoice; 2],
        clock: Option<String>,
        opening_rule: Option<String>,
    },
    /// Replaces the game with its first `ply` moves, from which other seats play on.
    Continue {
        ply: usize,
        seats: [SeatChoice; 2],
        clock: Option<String>,
    },
    Restore {},
    /// Given a revision, the move is refused if the game has changed since.
    Move {
        r#move: String,
        revision: Option<u64>,
        /// How many moves it follows, if not all.
        ply: Option<usize>,
    },
    /// Makes one of Swap2's choices.
    Choose {
        choice: String,
        revision: Option<u64>,
    },
    Undo {},
    Pause {
        paused: bool,
    },
    Analyze {
        on: bool,
    },
    /// Starts the analysis of the position after `ply` moves.
    Search {
        ply: usize,
        revision: u64,
        lines: usize,
    },
    /// Asks why no legal move visits these cells in their order.
    Explain {
        path: Vec<usize>,
        ply: Option<usize>,
    },
    Hint {},
    Review {},
}

impl PlayPage {
    /// Shows `game`, and offers every game of the registry.
    pub(crate) fn new(
        registry: &Registry,
        players: Vec<PlayerSpec>,
        game: LiveGame,
    ) -> Result<Self> {
        // The board that was asked for holds for every new game of its kind.
        let mut starts = vec![game.usual_start.clone()];
        for other in registry.games() {
            if other.name != game.position().info().name {
                starts.push(registry.usual_start(Some(&other.name))?);
            }
        }
        Ok(Self {
            registry: registry.clone(),
            players,
            starts,
            games: Shared::new(HostedGames::new(game)),
            analysis: LiveAnalysis::new(),
            hint_lock: Mutex::default(),
            standing_lock: Mutex::default(),
            review_lock: Mutex::default(),
            reviewed: AtomicUsize::default(),
        })
    }

    pub(crate) fn answer(&self, request: &Request) -> HttpResult {
        type Route = fn(&PlayPage, &Request) -> HttpResult<Value>;
        let (method, route): (&str, Route) = match request.path.as_str() {
            "/api/game" => ("GET", Self::poll),
            "/api/position" => ("GET", Self::position),
            "/api/standing" => ("GET", Self::standing),
            "/api/review/progress" => ("GET", |page, _| {
                Ok(json!({"reviewed": page.reviewed.load(Ordering::Relaxed)}))
            }),
            "/api/lines" => ("GET", |page, request| {
                page.analysis
                    .poll(request.parameter("id")?, request.parameter("after")?)
            }),
            UPLOAD_PATH => ("POST", Self::open_record),
            "/api/new" | "/api/continue" | "/api/restore" | "/api/move" | "/api/choose"
            | "/api/undo" | "/api/pause" | "/api/analyze" | "/api/search" | "/api/explain"
            | "/api/hint" | "/api/review" => ("POST", Self::act),
            "/api/record" => return self.download_record(request),
            _ => return serve_file(request, include_str!("page/play.html")),
        };
        request.require_method(method)?;
        route(self, request).map(Response::from)
    }

    /// Carries out an action. One that changes the game is answered with the new state.
    fn act(&self, request: &Request) -> HttpResult<Value> {
        let name = request.path.rsplit('/').next().unwrap_or_default();
        let action = serde_json::from_slice(&request.body)
            .and_then(|fields: Value| PageAction::deserialize(json!({name: fields})))
            .or_else(|cause| refuse(400, format!("malformed JSON: {cause}")))?;
        match action {
            PageAction::New {
                game,
                seats,
                clock,
                opening_rule,
            } => {
                let start = self.start_of(&game)?;
                let terms = self.terms(clock, opening_rule)?;
                let seats = self.seats(start, seats, terms)?;
                let game = LiveGame::new(start, None, seats, self.next_seed())?;
                self.replace(game.with_terms(terms)?, MovesFrom::Board)
            }
            PageAction::Continue { ply, seats, clock } => {
                let game = self.games.read().at_ply(ply)?;
                let terms = self.terms(clock, None)?;
                let seats = self.seats(game.position(), seats, terms)?;
                self.replace(
                    game.with_seats(seats)?.with_terms(terms)?,
                    MovesFrom::OtherGame,
                )
            }
            PageAction::Restore {} => self.change(HostedGames::restore),
            PageAction::Move {
                r#move,
                revision,
                ply,
            } => self.change(|games| {
                games.require_revision(revision.unwrap_or(games.revision))?;
                games.play(&r#move, ply)
            }),
            PageAction::Choose { choice, revision } => self.change(|games| {
                games.require_revision(revision.unwrap_or(games.revision))?;
                let choice = games.at_persons_turn()?.read_choice(&choice)?;
                games.for_turn().choose(choice);
                Ok(())
            }),
            PageAction::Undo {} => self.change(HostedGames::take_back),
            PageAction::Pause { paused } => self.change(|games| {
                games.shown.is_paused = paused;
                Ok(())
            }),
            PageAction::Analyze { on } => self.change(|games| {
                games.is_analysing = on;
                self.analysis.stop();
                Ok(())
            }),
            PageAction::Search {
                ply,
                revision,
                lines,
            } => {
                let games = self.games.read();
                games.require_analysis()?;
                games.require_revision(revision)?;
                self.analysis.start(games.at_ply(ply)?, revision, lines)
            }
            PageAction::Explain { path, ply } => {
                let games = self.games.read();
                let reason = match ply {
                    Some(ply) => games.at_ply(ply)?.why_illegal(&path),
                    None => games.at_persons_turn()?.why_illegal(&path),
                };
                Ok(json!({"reason": reason.map(|error| error.to_string())}))
            }
            PageAction::Hint {} => self.hint(),
            PageAction::Review {} => self.review(),
        }
    }

    /// The game as the page receives it, with all that the page may choose from.
    fn state(&self) -> Value {
        let games = self.games.read();
        let game = games.shown.game.clone();
        let (record, position) = (game.record(), game.position());
        let previous = games.kept.front().map(|kept| {
            let record = kept.game.record();
            json!({"label": record.start.info().label, "moves": record.moves.len()})
        });
        let seats = game.seats.iter().zip(game.labels()).map(|(seat, label)| {
            let (player, level) = match seat {
                Seat::Machine(player, level) => match player.limit {
                    Some(Limit::Level(own)) => (player.name.as_str(), Some(own)),
                    _ => (player.name.as_str(), *level),
                },
                Seat::Person => (PERSON, Some(Level::USUAL)),
            };
            json!({"player": player, "level": level.map(Level::number), "label": label})
        });
        let mut state = json!({
            "revision": games.revision,
            "number": games.number,
            "previous": previous,
            "kept": games.kept.len(),
            "review": games.shown.review,
            "paused": games.shown.is_paused,
            "analysing": games.is_analysing,
            "trouble": games.error,
            "game": position.setup().game,
            "title": position.title(),
            "seats": Value::from_iter(seats),
            "result": game.result(),
            "reason": game.end_reason(),
            "recorded_result": game.recorded_result(),
            "moves": write_moves(&record.start, &record.moves),
            "dealt": record.dealt,
            "can_undo": games.undo_ply().is_some(),
            "levels": levels().map(Level::description).collect::<Value>(),
            "fixed_strengths": {},
        });
        drop(games);

        let mut games_on_offer = Vec::new();
        for start in &self.starts {
            let (info, sides) = (start.info(), start.side_names());
            let has_swap2 = info.check_opening_rule(OpeningRule::Swap2).is_ok();
            games_on_offer.push(json!({"name": info.name, "label": info.label, "sides": sides, "has_swap2": has_swap2}));
            let names = self.players_of(start).map(|player| player.name.as_str());
            state["players"][&info.name] = names.collect();
        }
        state["games"] = games_on_offer.into();
        for player in self.players.iter().filter(|player| !takes_level(player)) {
            let seat = Seat::Machine(player.clone(), None);
            state["fixed_strengths"][&player.name] = seat.strength(game.terms().clock).into();
        }
        json::merge(
            json::merge(state, json::position(&game)),
            json::terms(&game),
        )
    }

    /// Applies a change, and answers with the new state. If the change succeeds, the game gets a
    /// new revision and its error is cleared.
    fn change(&self, change: impl FnOnce(&mut HostedGames) -> HttpResult<()>) -> HttpResult<Value> {
        self.games.change(|games| -> HttpResult<()> {
            change(games)?;
            games.begin_revision();
            games.error = None;
            Ok(())
        })?;
        Ok(self.state())
    }

    fn replace(&self, game: LiveGame, moves_from: MovesFrom) -> HttpResult<Value> {
        self.change(|games| {
            games.replace(game, moves_from);
            Ok(())
        })
    }

    fn start_of(&self, game: &str) -> HttpResult<&Position> {
        let is_named = |start: &&Position| same_name(&start.info().name, game);
        match self.starts.iter().find(is_named) {
            Some(start) => Ok(start),
            None => refuse(400, format!("`{}` is no game", excerpt(game))),
        }
    }

    /// The players on offer that can play the game of `position`.
    fn players_of(&self, position: &Position) -> impl Iterator<Item = &PlayerSpec> {
        let plays = |player: &&PlayerSpec| player.source.plays(position.info());
        self.players.iter().filter(plays)
    }

    fn seats(
        &self,
        position: &Position,
        choices: [SeatChoice; 2],
        terms: Terms,
    ) -> HttpResult<[Seat; 2]> {
        let mut seats = PEOPLE;
        for (seat, SeatChoice { player, level }) in seats.iter_mut().zip(choices) {
            let level = match level.map(Level::new) {
                None if terms.clock.is_some() => None,
                Some(Some(level)) => Some(level),
                _ => return refuse(422, "the levels are 1 to 5"),
            };
            if let Some(known) = self.players_of(position).find(|known| known.name == player) {
                *seat = Seat::Machine(known.clone(), level);
            } else if player != PERSON {
                let (player, game) = (excerpt(&player), &position.info().name);
                return refuse(422, format!("`{player}` is no player of {game}"));
            }
        }
        Ok(seats)
    }

    /// The threads and table of the command line, with no clock and a free opening.
    fn plain_terms(&self) -> Terms {
        Terms {
            clock: None,
            opening_rule: OpeningRule::Free,
            ..self.games.read().shown.game.terms()
        }
    }

    /// The terms that the page asks for, in the words of the command line.
    fn terms(&self, clock: Option<String>, opening_rule: Option<String>) -> Result<Terms> {
        Ok(Terms {
            clock: clock.as_deref().map(Clock::parse).transpose()?,
            opening_rule: OpeningRule::parse(opening_rule.as_deref().unwrap_or("free"))?,
            ..self.plain_terms()
        })
    }

    fn next_seed(&self) -> u64 {
        self.games.read().shown.game.seed.wrapping_add(1)
    }

    /// The state. Given `after=REVISION`, it first waits for a later revision.
    fn poll(&self, request: &Request) -> HttpResult<Value> {
        if !request.query.is_empty() {
            let known: u64 = request.parameter("after")?;
            let is_news = |games: &HostedGames| games.revision != known;
            drop(self.games.wait(LONGEST_POLL, is_news));
        }
        Ok(self.state())
    }

    /// The position after so many moves, for stepping through the game.
    fn position(&self, request: &Request) -> HttpResult<Value> {
        let game = self.games.read().at_ply(request.parameter("ply")?)?;
        Ok(json::position(&game))
    }

    fn hint(&self) -> HttpResult<Value> {
        let Ok(_guard) = self.hint_lock.try_lock() else {
            return refuse(429, "another hint is being worked out");
        };
        let games = self.games.read();
        let (game, revision) = (games.at_persons_turn()?.clone(), games.revision);
        drop(games);

        let hint = game.hint().map(|mv| json::legal_move(game.position(), mv));
        Ok(json!({"revision": revision, "hint": hint}))
    }

    /// Who is ahead after so many moves of the game at some revision.
    fn standing(&self, request: &Request) -> HttpResult<Value> {
        let (ply, revision) = (request.parameter("ply")?, request.parameter("revision")?);
        let _guard = self.standing_lock.lock();
        let games = self.games.read();
        games.require_revision(revision)?;
        let game = games.at_ply(ply)?;
        drop(games);

        let mut judge = game.judge()?;
        let standing = game.standing(&mut judge.engine);
        Ok(json!({"judge": judge.name, "nodes": STANDING_NODES, "standing": standing}))
    }

    /// Judges every move as `analyze --review` does, unless the game changes first. The review
    /// stays with the game.
    fn review(&self) -> HttpResult<Value> {
        let Ok(_guard) = self.review_lock.try_lock() else {
            return refuse(429, "another review is being worked out");
        };
        let games = self.games.read();
        let (game, revision) = (games.shown.game.clone(), games.revision);
        drop(games);
        let judge = game.judge()?;

        self.reviewed.store(0, Ordering::Relaxed);
        let settings = game.settings(Limit::Nodes(REVIEW_NODES));
        let moves = review(game.record(), &judge.source, &settings, &mut |_| {
            self.reviewed.fetch_add(1, Ordering::Relaxed);
            if self.games.read().revision == revision {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;

        let describe = |mv| json::reviewed_move(game.record(), mv);
        let moves: Value = moves.iter().map(describe).collect();
        let review = json!({"judge": judge.name, "nodes": REVIEW_NODES, "review": moves});
        self.change(|games| {
            games.require_revision(revision)?;
            games.shown.review = Some(review.clone());
            Ok(())
        })?;
        Ok(review)
    }
}
