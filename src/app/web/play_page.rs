//! The page of `evoku play --web`: a method for each route, and the loop that moves for machines.
//!
//! Every search runs on a copy of the game, without the lock, so that requests are still answered.

use super::{
    files,
    hosted_game::{HostedGames, MovesFrom},
    http::{Answer, Request, Response, UPLOAD_PATH, refuse},
    json,
    shared::Shared,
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
        game::{Notation, notation::write_moves},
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
const NO_JUDGE: &str = "no player of this game has an evaluator";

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

/// The body of a request that needs none.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoFields {}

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
                    games.play_automatic_move(choice);
                }
            });
        }
    }

    pub(crate) fn answer(&self, request: &Request) -> Answer {
        type Route = fn(&PlayPage, &Request) -> Answer<Value>;
        let (method, route): (&str, Route) = match request.path.as_str() {
            "/api/game" => ("GET", Self::poll),
            "/api/position" => ("GET", Self::position),
            "/api/new" => ("POST", Self::new_game),
            "/api/continue" => ("POST", Self::play_on),
            UPLOAD_PATH => ("POST", Self::open_record),
            "/api/restore" => ("POST", Self::restore),
            "/api/move" => ("POST", Self::play),
            "/api/undo" => ("POST", Self::undo),
            "/api/pause" => ("POST", Self::pause),
            "/api/explain" => ("POST", Self::explain),
            "/api/hint" => ("POST", Self::hint),
            "/api/standing" => ("GET", Self::standing),
            "/api/review" => ("POST", Self::review),
            "/api/review/progress" => ("GET", Self::review_progress),
            "/api/record" => return self.download_record(request),
            _ => return files::serve(request, include_str!("page/play.html")),
        };
        request.require_method(method)?;
        route(self, request).map(Response::from)
    }

    /// The game as the page receives it, with all that the page may choose from.
    fn state(&self) -> Value {
        let games = self.games.read();
        let game = games.shown.game.clone();
        let previous = games.kept.front().map(|kept| {
            let record = kept.game.record();
            json!({"label": record.start.info().label, "moves": record.moves.len()})
        });
        let hosting = json!({
            "revision": games.revision,
            "number": games.number,
            "previous": previous,
            "kept": games.kept.len(),
            "review": games.shown.review,
            "paused": games.shown.is_paused,
            "trouble": games.error,
        });
        drop(games);

        let (record, position) = (game.record(), game.position());
        let seats = game.seats.iter().zip(game.labels()).map(|(seat, label)| {
            let (player, level) = match seat.machine() {
                Some((player, Limit::Level(level))) => (player.name.as_str(), level),
                _ => (PERSON, Level::USUAL),
            };
            json!({"player": player, "level": level.number(), "label": label})
        });
        let legal = game.legal_moves().into_iter();
        let play = json!({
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
        });
        let parts = [hosting, play, json::position(&game)];
        parts.into_iter().fold(self.menus(), json::merge)
    }

    /// The games on offer, the players of each, and how they play.
    fn menus(&self) -> Value {
        let mut games = Vec::new();
        let mut players = json!({});
        for start in &self.starts {
            let game = start.info();
            games
                .push(json!({"name": game.name, "label": game.label, "sides": start.side_names()}));
            let names = self.players_of(start).map(|player| player.name.as_str());
            players[&game.name] = names.collect();
        }
        let mut fixed_strengths = json!({});
        for player in self.players.iter().filter(|player| !takes_level(player)) {
            let seat = Seat::Machine(player.clone(), Level::USUAL);
            fixed_strengths[&player.name] = seat.strength().into();
        }
        json!({
            "games": games,
            "players": players,
            "levels": levels().map(Level::description).collect::<Value>(),
            "fixed_strengths": fixed_strengths,
        })
    }

    /// Applies a change, and answers with the new state. If the change succeeds, the game gets a
    /// new revision and its error is cleared.
    fn change(&self, change: impl FnOnce(&mut HostedGames) -> Answer<()>) -> Answer<Value> {
        self.games.change(|games| -> Answer<()> {
            change(games)?;
            games.revision += 1;
            games.error = None;
            Ok(())
        })?;
        Ok(self.state())
    }

    fn start_of(&self, game: &str) -> Answer<&Position> {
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

    fn seat(&self, position: &Position, choice: SeatChoice) -> Answer<Seat> {
        let Some(level) = Level::new(choice.level) else {
            return refuse(422, "the levels are 1 to 5");
        };
        let mut players = self.players_of(position);
        match players.find(|known| known.name == choice.player) {
            Some(player) => Ok(Seat::Machine(player.clone(), level)),
            None if choice.player == PERSON => Ok(Seat::Person),
            None => {
                let (player, game) = (excerpt(&choice.player), &position.info().name);
                refuse(422, format!("`{player}` is no player of {game}"))
            }
        }
    }

    /// The seat that the page would have recorded under this name, or else a person's.
    fn seat_recorded_as(&self, position: &Position, name: &str) -> Seat {
        self.players_of(position)
            .flat_map(|player| levels().map(|level| Seat::Machine(player.clone(), level)))
            .find(|seat| seat.label() == name)
            .unwrap_or(Seat::Person)
    }

    fn next_seed(&self) -> u64 {
        self.games.read().shown.game.seed.wrapping_add(1)
    }

    /// The state. Given `after=REVISION`, it first waits for a later revision.
    fn poll(&self, request: &Request) -> Answer<Value> {
        if !request.query.is_empty() {
            let Some(Ok(known)) = request.query.strip_prefix("after=").map(str::parse::<u64>)
            else {
                return refuse(400, "the only query is after=REVISION");
            };
            let is_news = |games: &HostedGames| games.revision != known;
            drop(self.games.wait(LONGEST_POLL, is_news));
        }
        Ok(self.state())
    }

    /// The position after so many moves, for stepping through the game.
    fn position(&self, request: &Request) -> Answer<Value> {
        let game = self.games.read().at_ply(request.parameter("ply")?)?;
        Ok(json::position(&game))
    }

    fn new_game(&self, request: &Request) -> Answer<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct NewGame {
            game: String,
            seats: [SeatChoice; 2],
        }
        let NewGame { game, seats } = request.json()?;
        let start = self.start_of(&game)?;
        let [first, second] = seats.map(|choice| self.seat(start, choice));
        let game = LiveGame::new(start, None, [first?, second?], self.next_seed())?;
        self.change(|games| games.replace(game, MovesFrom::Board))
    }

    /// Replaces the game with its first `ply` moves, from which other seats play on.
    fn play_on(&self, request: &Request) -> Answer<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct PlayOn {
            ply: usize,
            seats: [SeatChoice; 2],
        }
        let PlayOn { ply, seats } = request.json()?;
        let game = self.games.read().at_ply(ply)?;
        let [first, second] = seats.map(|choice| self.seat(game.position(), choice));
        let game = game.with_seats([first?, second?])?;
        self.change(|games| games.replace(game, MovesFrom::OtherGame))
    }

    /// Replaces the game with one from a record file, and adds a note on how that was read. A file
    /// that names no game is of the one in the query.
    fn open_record(&self, request: &Request) -> Answer<Value> {
        let assumed = self.start_of(&request.parameter::<String>("game")?)?;
        let name = PathBuf::from(format!("record.{}", request.parameter::<String>("format")?));
        let number = request.parameter("number")?;
        let file = RecordFile::from_bytes(&self.registry, &name, &request.body, number)?;
        let file = file.with_game_stated(true);
        let setup = file.setup_over(&self.registry, assumed.setup().clone())?;
        let start = self.registry.start(&setup)?;
        let game = self.seat_record(&file, &start)?;

        let mut state = self.change(|games| games.replace(game, MovesFrom::File))?;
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
            let seat = |name: &String| self.seat_recorded_as(start, name);
            record.names.each_ref().map(seat)
        };

        // A player may not fit the record's game or board. The game can still be looked at.
        let game_of = |seats| LiveGame::new(start, Some(record.clone()), seats, self.next_seed());
        game_of(seats).or_else(|_| game_of(PEOPLE))
    }

    /// The game so far, as a file to save. Plain text has no room for the players' names or for
    /// another first position, so those take a format of the game's own.
    fn download_record(&self, request: &Request) -> Answer {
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

    fn restore(&self, request: &Request) -> Answer<Value> {
        let NoFields {} = request.json()?;
        self.change(HostedGames::restore)
    }

    fn play(&self, request: &Request) -> Answer<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Move {
            r#move: String,
            /// If this is given, the move is refused when the game has changed since.
            revision: Option<u64>,
        }
        let Move { r#move, revision } = request.json()?;
        self.change(|games| {
            games.require_revision(revision)?;
            games.play(games.at_persons_turn()?.read_move(&r#move)?);
            Ok(())
        })
    }

    fn undo(&self, request: &Request) -> Answer<Value> {
        let NoFields {} = request.json()?;
        self.change(HostedGames::take_back)
    }

    fn pause(&self, request: &Request) -> Answer<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Pause {
            paused: bool,
        }
        let Pause { paused } = request.json()?;
        self.change(|games| {
            games.shown.is_paused = paused;
            Ok(())
        })
    }

    /// Why no legal move visits some cells in their order.
    fn explain(&self, request: &Request) -> Answer<Value> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Cells {
            path: Vec<usize>,
        }
        let Cells { path } = request.json()?;
        let reason = self.games.read().at_persons_turn()?.why_illegal(&path);
        Ok(json!({"reason": reason.map(|error| error.to_string())}))
    }

    fn hint(&self, request: &Request) -> Answer<Value> {
        let NoFields {} = request.json()?;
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
    fn standing(&self, request: &Request) -> Answer<Value> {
        let (ply, revision) = (request.parameter("ply")?, request.parameter("revision")?);
        let _guard = self.standing_lock.lock();
        let games = self.games.read();
        games.require_revision(Some(revision))?;
        let game = games.at_ply(ply)?;
        drop(games);

        let Some((judge, engine)) = game.judge() else {
            return refuse(422, NO_JUDGE);
        };
        let standing = game.standing(engine);
        Ok(json!({"judge": judge.name, "nodes": STANDING_NODES, "standing": standing}))
    }

    /// Judges every move as `analyze --review` does, unless the game changes first. The review
    /// stays with the game.
    fn review(&self, request: &Request) -> Answer<Value> {
        let NoFields {} = request.json()?;
        let Ok(_guard) = self.review_lock.try_lock() else {
            return refuse(429, "another review is being worked out");
        };
        let games = self.games.read();
        let (game, revision) = (games.shown.game.clone(), games.revision);
        drop(games);
        let Some((judge, _)) = game.judge() else {
            return refuse(422, NO_JUDGE);
        };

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

        let moves = moves
            .iter()
            .map(|mv| json::reviewed_move(game.record(), mv));
        let moves = Value::from_iter(moves);
        let review = json!({"judge": judge.name, "nodes": REVIEW_NODES, "review": moves});
        self.change(|games| {
            games.require_revision(Some(revision))?;
            games.shown.review = Some(review.clone());
            Ok(())
        })?;
        Ok(review)
    }

    fn review_progress(&self, _request: &Request) -> Answer<Value> {
        Ok(json!({"reviewed": self.reviewed.load(Ordering::Relaxed)}))
    }
}
