//! The page of `evoku play --web`: a method for each route, and the loop that moves for machines.
//!
//! Every search runs on a copy of the game, without the lock, so that requests are still answered.

use super::{
    hosted_game::{HostedGames, MovesFrom},
    http::{HttpResult, Request, Response, UPLOAD_PATH, refuse, serve_file},
    json,
    server::Shared,
};
use crate::{
    Result,
    app::{
        play::{LiveGame, PEOPLE, STANDING_NODES, Seat, levels, takes_level},
        review::{REVIEW_NODES, review},
    },
    core::{
        config::same_name,
        error::excerpt,
        game::{Notation, moves_of, notation::write_moves},
        players::PlayerSpec,
        position::Position,
        record_files::RecordFile,
        registry::Registry,
        search::{Level, Limit},
    },
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    ops::ControlFlow,
    path::PathBuf,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

/// A machine's move takes at least this long, so that a person can follow the game.
const MIN_MOVE_TIME: Duration = Duration::from_millis(250);
/// A pass leaves the board as it was, so it takes longer to notice.
const PASS_TIME: Duration = Duration::from_secs(1);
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
    level: u8,
}

/// A request with a JSON body. Each variant is named after its path.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum PageAction {
    New {
        game: String,
        seats: [SeatChoice; 2],
    },
    /// Replaces the game with its first `ply` moves, from which other seats play on.
    Continue {
        ply: usize,
        seats: [SeatChoice; 2],
    },
    Restore {},
    /// Given a revision, the move is refused if the game has changed since.
    Move {
        r#move: String,
        revision: Option<u64>,
    },
    Undo {},
    Pause {
        paused: bool,
    },
    /// Asks why no legal move visits these cells in their order.
    Explain {
        path: Vec<usize>,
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
            hint_lock: Mutex::default(),
            standing_lock: Mutex::default(),
            review_lock: Mutex::default(),
            reviewed: AtomicUsize::default(),
        })
    }

    /// Moves for the machines, for as long as the process lives.
    pub(crate) fn run_machines(&self) -> ! {
        loop {
            let games = self.games.wait(LONGEST_POLL, HostedGames::moves_by_itself);
            if !games.moves_by_itself() {
                continue;
            }
            let (game, revision) = (games.shown.game.clone(), games.revision);
            drop(games);

            let least_time = game.forced_pass().map_or(MIN_MOVE_TIME, |_| PASS_TIME);
            let began = Instant::now();
            let choice = game.automatic_move();
            let delay = least_time.saturating_sub(began.elapsed());
            drop(self.games.wait(delay, |games| games.revision != revision));

            self.games.change(|games| {
                if games.revision == revision {
                    // An error pauses the game, and the page shows it.
                    let played = choice.map(|mv| games.play(mv));
                    games.error = played.err().map(|error| error.to_string());
                    games.shown.is_paused |= games.error.is_some();
                    games.revision += 1;
                }
            });
        }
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
            UPLOAD_PATH => ("POST", Self::open_record),
            "/api/new" | "/api/continue" | "/api/restore" | "/api/move" | "/api/undo"
            | "/api/pause" | "/api/explain" | "/api/hint" | "/api/review" => ("POST", Self::act),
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
            PageAction::New { game, seats } => {
                let start = self.start_of(&game)?;
                let game = LiveGame::new(start, None, self.seats(start, seats)?, self.next_seed())?;
                self.replace(game, MovesFrom::Board)
            }
            PageAction::Continue { ply, seats } => {
                let game = self.games.read().at_ply(ply)?;
                let seats = self.seats(game.position(), seats)?;
                self.replace(game.with_seats(seats)?, MovesFrom::OtherGame)
            }
            PageAction::Restore {} => self.change(HostedGames::restore),
            PageAction::Move { r#move, revision } => self.change(|games| {
                games.require_revision(revision.unwrap_or(games.revision))?;
                games.play(games.at_persons_turn()?.read_move(&r#move)?);
                Ok(())
            }),
            PageAction::Undo {} => self.change(HostedGames::take_back),
            PageAction::Pause { paused } => self.change(|games| {
                games.shown.is_paused = paused;
                Ok(())
            }),
            PageAction::Explain { path } => {
                let reason = self.games.read().at_persons_turn()?.why_illegal(&path);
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
            let (player, level) = match seat.machine() {
                Some((player, Limit::Level(level))) => (player.name.as_str(), level),
                _ => (PERSON, Level::USUAL),
            };
            json!({"player": player, "level": level.number(), "label": label})
        });
        let legal = moves_of(position).into_iter();
        let mut state = json!({
            "revision": games.revision,
            "number": games.number,
            "previous": previous,
            "kept": games.kept.len(),
            "review": games.shown.review,
            "paused": games.shown.is_paused,
            "trouble": games.error,
            "game": position.setup().game,
            "title": position.title(),
            "seats": Value::from_iter(seats),
            "result": game.result(),
            "reason": position.end_reason(),
            "recorded_result": game.recorded_result(),
            "moves": write_moves(&record.start, &record.moves),
            "dealt": record.dealt,
            "legal": legal.map(|mv| json::legal_move(position, mv)).collect::<Value>(),
            "can_undo": game.undo_ply().is_some(),
            "levels": levels().map(Level::description).collect::<Value>(),
            "fixed_strengths": {},
        });
        drop(games);

        let mut games_on_offer = Vec::new();
        for start in &self.starts {
            let (info, sides) = (start.info(), start.side_names());
            games_on_offer.push(json!({"name": info.name, "label": info.label, "sides": sides}));
            let names = self.players_of(start).map(|player| player.name.as_str());
            state["players"][&info.name] = names.collect();
        }
        state["games"] = games_on_offer.into();
        for player in self.players.iter().filter(|player| !takes_level(player)) {
            let seat = Seat::Machine(player.clone(), Level::USUAL);
            state["fixed_strengths"][&player.name] = seat.strength().into();
        }
        json::merge(state, json::position(&game))
    }

    /// Applies a change, and answers with the new state. If the change succeeds, the game gets a
    /// new revision and its error is cleared.
    fn change(&self, change: impl FnOnce(&mut HostedGames) -> HttpResult<()>) -> HttpResult<Value> {
        self.games.change(|games| -> HttpResult<()> {
            change(games)?;
            games.revision += 1;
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

    fn seats(&self, position: &Position, choices: [SeatChoice; 2]) -> HttpResult<[Seat; 2]> {
        let mut seats = PEOPLE;
        for (seat, SeatChoice { player, level }) in seats.iter_mut().zip(choices) {
            let Some(level) = Level::new(level) else {
                return refuse(422, "the levels are 1 to 5");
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

    /// Replaces the game with one from a record file, and adds a note on how that was read. A file
    /// that names no game is of the one in the query.
    fn open_record(&self, request: &Request) -> HttpResult<Value> {
        let assumed = self.start_of(&request.parameter::<String>("game")?)?;
        let name = PathBuf::from(format!("record.{}", request.parameter::<String>("format")?));
        let number = request.parameter("number")?;
        let file = RecordFile::from_bytes(&self.registry, &name, &request.body, number)?;
        let setup = file.setup_over(&self.registry, assumed.setup().clone())?;
        let start = self.registry.start(&setup)?;
        let game = self.seat_record(&file, &start)?;

        let mut state = self.replace(game, MovesFrom::File)?;
        state["note"] = if file.names_game() {
            file.note(&start).into()
        } else {
            let title = start.title();
            format!("the file names no game, so {title} is assumed; the Game menu chooses another")
                .into()
        };
        Ok(state)
    }

    /// A record's game, with the players that it names. If it names none and is unfinished, the
    /// present players go on with it.
    fn seat_record(&self, file: &RecordFile, start: &Position) -> Result<LiveGame> {
        let mut record = file.replay(start)?;
        let is_nameless = record.names.iter().all(String::is_empty);
        let seats = if is_nameless && record.result.is_none() {
            self.games.read().shown.game.seats.clone()
        } else {
            for name in record.names.iter_mut().filter(|name| name.is_empty()) {
                "unnamed".clone_into(name);
            }
            // The seat that the page would have recorded under a name, or else a person's.
            record.names.each_ref().map(|name| {
                self.players_of(start)
                    .flat_map(|player| levels().map(|level| Seat::Machine(player.clone(), level)))
                    .find(|seat| seat.label() == *name)
                    .unwrap_or(Seat::Person)
            })
        };

        // A player may not fit the record's game or board. The game can still be looked at.
        let game_of = |seats| LiveGame::new(start, Some(record.clone()), seats, self.next_seed());
        game_of(seats).or_else(|_| game_of(PEOPLE))
    }

    /// The game so far, as a file to save. Plain text has no room for the players' names or for
    /// another first position, so those take a format of the game's own.
    fn download_record(&self, request: &Request) -> HttpResult {
        request.require_method("GET")?;
        let game = &self.games.read().shown.game;
        let info = game.position().info();
        let extension = match info.record_formats.first() {
            Some(format) if request.query == "names" || !game.began_as_usual() => format.extension,
            _ => game.position().usual_record_extension(),
        };
        let mut response = Response::new("text/plain", game.write_file(extension));
        response.file_name = Some(format!("{}.{extension}", info.name));
        Ok(response)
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
