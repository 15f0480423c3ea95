//! Carries out the page's requests on the game, and moves for its machines.

use super::{
    hosted_game::{HostedGame, Origin},
    http::{Answer, Response},
    seating::{Opponent, Opponents, SeatChoice, seat_json},
    shared::Shared,
    view,
};
use crate::{
    Result,
    app::play::{GameSession, Seat, levels},
    core::{
        error::excerpt,
        parameters::same_name,
        registry::{Position, RecordFile, Registry},
        search::Level,
    },
};
use serde_json::{Value, json};
use std::{
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

/// A machine's move takes at least this long, so that a person can follow the game.
const MIN_MOVE_TIME: Duration = Duration::from_millis(250);
/// A pass leaves the board as it was, so it takes longer to notice.
const PASS_TIME: Duration = Duration::from_secs(1);
/// How long a request waits for the game to change before it is answered anyway.
const LONGEST_POLL: Duration = Duration::from_secs(10);

pub(crate) struct GameHost {
    registry: Registry,
    opponents: Opponents,
    /// The first positions of new games. Where a game has several, the first counts.
    starts: Vec<Position>,
    game: Shared<HostedGame>,
    /// Held while a hint is computed, so that requests cannot pile up work.
    hint_lock: Mutex<()>,
}

impl GameHost {
    /// Hosts `session`, and later any game of the registry.
    pub(crate) fn new(
        registry: &Registry,
        start: &Position,
        opponents: Vec<Opponent>,
        session: GameSession,
    ) -> Result<Self> {
        // The board that was asked for comes first, and so holds for every new game of its kind.
        let mut starts = vec![start.clone()];
        for game in registry.games() {
            starts.push(registry.usual_start(Some(&game.name))?);
        }
        Ok(Self {
            registry: registry.clone(),
            opponents: Opponents(opponents),
            starts,
            game: Shared::new(HostedGame::new(session)),
            hint_lock: Mutex::new(()),
        })
    }

    /// Moves for the machines, for as long as the process lives.
    pub(crate) fn run_machines(&self) {
        loop {
            let game = self.game.wait(LONGEST_POLL, HostedGame::moves_by_itself);
            if !game.moves_by_itself() {
                continue;
            }
            // The search runs on a copy without the lock, so that requests are still answered.
            let session = game.session.clone();
            let revision = game.revision;
            drop(game);

            let began = Instant::now();
            let (choice, least_time) = match session.view().forced_pass() {
                Some(pass) => (Ok(pass.clone()), PASS_TIME),
                None => (session.choose(), MIN_MOVE_TIME),
            };
            let delay = least_time.saturating_sub(began.elapsed());
            drop(self.game.wait(delay, |game| game.revision != revision));

            self.game.change(|game| {
                if game.revision == revision {
                    game.play_automatic_move(choice);
                }
            });
        }
    }

    /// The game as the page receives it. Given a `revision`, it first waits for a later one.
    pub(super) fn state(&self, revision: Option<u64>) -> Value {
        let is_news = |game: &HostedGame| Some(game.revision) != revision;
        let game = self.game.wait(LONGEST_POLL, is_news).clone();
        let session = &game.session;
        let view = session.view();
        let seats = session.seats().iter().zip(session.labels());

        let mut state = json!({
            "revision": game.revision,
            "game": session.start().setup().game,
            "title": session.start().title(),
            "players": self.opponents_by_game(),
            "levels": levels().map(Level::description).collect::<Value>(),
            "fixed_strengths": self.opponents.fixed_strengths(),
            "games": self.games(),
            "seats": seats.map(|(seat, label)| seat_json(seat, &label)).collect::<Value>(),
            "result": view.result(),
            "reason": view.end_reason,
            "recorded_result": session.recorded_result(),
            "moves": view.history.iter().map(|step| step.text.as_str()).collect::<Value>(),
            "dealt": session.line().dealt,
            "legal": view.legal.iter().map(view::step).collect::<Value>(),
            "number": game.number,
            "can_undo": session.clone().take_back(),
            "previous": game.kept.front().map(|kept| view::summary(&kept.session)),
            "kept": game.kept.len(),
            "review": game.review,
            "paused": game.is_paused,
            "trouble": game.error,
        });
        for (name, value) in view::position(session, &view) {
            state[name] = value;
        }
        state
    }

    /// A copy of the game, to work on without holding up other requests.
    pub(super) fn snapshot(&self) -> HostedGame {
        self.game.read().clone()
    }

    pub(super) fn revision(&self) -> u64 {
        self.game.read().revision
    }

    /// The game as it stood after so many moves.
    pub(super) fn session_at(&self, ply: usize, revision: Option<u64>) -> Answer<GameSession> {
        let game = self.game.read();
        game.require_revision(revision)?;
        let session = game.session.at_ply(ply);
        session.ok_or_else(|| Response::refusal(422, format!("the game has no move {ply}")))
    }

    /// The position after so many moves, for stepping through the game.
    pub(super) fn position(&self, ply: usize) -> Answer<Value> {
        let session = self.session_at(ply, None)?;
        Ok(Value::from_iter(view::position(&session, &session.view())))
    }

    /// The names of the opponents that can play each game.
    fn opponents_by_game(&self) -> serde_json::Map<String, Value> {
        let mut by_game = serde_json::Map::new();
        for game in self.registry.games() {
            let names = self.opponents.of(game).map(|known| known.name.as_str());
            by_game.insert(game.name.clone(), names.collect());
        }
        by_game
    }

    /// Each game's name, its label in the menu, and the names of its sides.
    fn games(&self) -> Vec<Value> {
        let mut games = Vec::new();
        for game in self.starts.iter().map(view::menu_entry) {
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }

    /// Applies a change. If it succeeds, the game gets a new revision and its error is cleared.
    pub(super) fn change(&self, change: impl FnOnce(&mut HostedGame) -> Answer<()>) -> Answer<()> {
        self.game.change(|game| {
            change(game)?;
            game.revision += 1;
            game.error = None;
            Ok(())
        })
    }

    fn start_of(&self, game: &str) -> Answer<&Position> {
        let is_named = |start: &&Position| same_name(&start.info().name, game);
        let start = self.starts.iter().find(is_named);
        start.ok_or_else(|| Response::refusal(400, format!("`{}` is no game", excerpt(game))))
    }

    fn next_seed(&self) -> u64 {
        self.game.read().session.seed().wrapping_add(1)
    }

    fn replace(&self, session: GameSession, origin: Origin) -> Answer<()> {
        self.change(|game| {
            game.replace(session, origin);
            Ok(())
        })
    }

    /// Replaces the game with a new one.
    pub(super) fn start(&self, game: &str, seats: &[SeatChoice; 2]) -> Answer<()> {
        let start = self.start_of(game)?;
        let seats = self.opponents.seats(start.info(), seats)?;
        let session = GameSession::open(start, seats, None, self.next_seed());
        self.replace(unprocessable(session)?, Origin::Board)
    }

    /// Replaces the game with its first `ply` moves, from which these seats play on.
    pub(super) fn play_on(&self, ply: usize, seats: &[SeatChoice; 2]) -> Answer<()> {
        let session = self.session_at(ply, None)?;
        let seats = self.opponents.seats(session.start().info(), seats)?;
        self.replace(unprocessable(session.with_seats(seats))?, Origin::OtherGame)
    }

    /// Replaces the game with one from a record file, and returns what the user should know of how
    /// it was read. A file that names no game is of `game`.
    pub(super) fn open(
        &self,
        game: &str,
        name: &Path,
        bytes: &[u8],
        number: usize,
    ) -> Answer<Option<String>> {
        let assumed = self.start_of(game)?.setup().clone();
        let file = unprocessable(RecordFile::from_bytes(&self.registry, name, bytes, number))?;
        let file = file.with_game_stated(true);
        let setup = unprocessable(file.setup_over(&self.registry, assumed))?;
        let start = unprocessable(self.registry.start(&setup))?;
        let session = unprocessable(self.seat_record(&file, &start))?;
        self.replace(session, Origin::File)?;

        if file.names_game() {
            return Ok(file.note(&start));
        }
        let title = start.title();
        Ok(Some(format!(
            "the file names no game, so {title} is assumed; the Game menu chooses another"
        )))
    }

    /// A record's game, with the players that it names. If it names none and is unfinished, the
    /// present players go on with it.
    fn seat_record(&self, file: &RecordFile, start: &Position) -> Result<GameSession> {
        let mut record = file.replay(start)?;
        let is_nameless = record.names.iter().all(String::is_empty);
        let seats = if is_nameless && record.result.is_none() {
            self.game.read().session.seats().clone()
        } else {
            for name in record.names.iter_mut().filter(|name| name.is_empty()) {
                "unnamed".clone_into(name);
            }
            let seat = |name: &String| self.opponents.recorded_as(start.info(), name);
            record.names.each_ref().map(seat)
        };

        // A player may not fit the record's game or board. The game can still be looked at.
        let seed = self.next_seed();
        GameSession::of_record(start, seats, &record, seed)
            .or_else(|_| GameSession::of_record(start, [Seat::Person, Seat::Person], &record, seed))
    }

    pub(super) fn play(&self, text: &str, revision: Option<u64>) -> Answer<()> {
        self.change(|game| {
            game.require_revision(revision)?;
            game.require_persons_turn()?;
            unprocessable(game.play(text))
        })
    }

    /// Why no legal move visits these cells in this order.
    pub(super) fn explain(&self, cells: &[usize]) -> Answer<Value> {
        let game = self.game.read();
        game.require_persons_turn()?;
        let reason = game.session.why_illegal(cells);
        Ok(json!({"reason": reason.map(|error| error.to_string())}))
    }

    pub(super) fn hint(&self) -> Answer<Value> {
        let _guard = self
            .hint_lock
            .try_lock()
            .map_err(|_| Response::refusal(429, "another hint is being worked out"))?;

        let game = self.snapshot();
        game.require_persons_turn()?;
        let hint = game.session.hint();
        Ok(json!({"revision": game.revision, "hint": hint.as_ref().map(view::step)}))
    }

    /// The game so far, as a file to download. Plain text has no room for the players' names or
    /// for another first position, so those take a format of the game's own.
    pub(super) fn record(&self, with_names: bool) -> Response {
        let game = self.game.read();
        let start = game.session.start();
        let extension = match start.info().record_formats.first() {
            Some(format) if with_names || !game.session.began_as_usual() => format.extension,
            _ => start.usual_record_extension(),
        };
        let file_name = format!("{}.{extension}", start.info().name);
        Response::download(file_name, &game.session.record(extension))
    }
}

/// Turns an error into a refusal with the status 422, Unprocessable Content.
fn unprocessable<T>(result: Result<T>) -> Answer<T> {
    result.map_err(|error| Response::refusal(422, error))
}
