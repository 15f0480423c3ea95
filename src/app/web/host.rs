//! The one game that a server holds, and the thread that moves for its machines.

use super::{
    http::{Answer, Response},
    shared::Shared,
    view,
};
use crate::{
    Result,
    app::play::{GameSession, Seat, Step, View},
    core::{
        error::excerpt,
        game::Notation,
        parameters::same_name,
        registry::{Position, Source},
        search::{Level, Limit},
    },
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

/// The name of a person's seat.
pub(crate) const PERSON: &str = "human";
/// A machine's move takes at least this long, so that a person can follow the game.
const MIN_MOVE_TIME: Duration = Duration::from_millis(250);
/// How long a request waits for the game to change before it is answered anyway.
const LONGEST_POLL: Duration = Duration::from_secs(10);

/// A player that the page may choose. The page can name only these, and so never a file or a
/// command.
pub(crate) struct Opponent {
    pub name: String,
    pub source: Source,
}

/// Who the page wants on one side of a new game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatChoice {
    player: String,
    level: u8,
}

/// Holds the game, carries out the page's requests and moves for the machines.
pub(crate) struct GameHost {
    opponents: Vec<Opponent>,
    /// The first positions of new games. Where a game has several, the first counts.
    starts: Vec<Position>,
    game: Shared<Game>,
    /// Held while a hint is computed, so that requests cannot pile up work.
    hint_lock: Mutex<()>,
}

struct Game {
    seed: u64,
    session: GameSession,
    is_paused: bool,
    /// Why a machine could not move.
    error: Option<String>,
    /// Grows with every change, so that a move meant for an earlier position can be refused.
    revision: u64,
}

impl Game {
    fn is_persons_turn(&self, view: &View) -> bool {
        self.session.seats()[view.side_to_move.index()].is_person()
    }

    /// Whether the next move needs no person: it is a machine's, or a forced pass.
    fn moves_by_itself(&self) -> bool {
        let view = self.session.view();
        if self.is_paused || view.outcome.is_some() {
            return false;
        }
        !self.is_persons_turn(&view) || view.forced_pass().is_some()
    }

    /// Refuses unless a person is to move, and the game is still at `revision` if one is given.
    fn require_persons_turn(&self, revision: Option<u64>) -> Answer<()> {
        if revision.is_some_and(|revision| revision != self.revision) {
            return Err(Response::refusal(409, "the game has moved on"));
        }
        let view = self.session.view();
        if view.outcome.is_some() {
            return Err(Response::refusal(409, "the game is over"));
        }
        if !self.is_persons_turn(&view) {
            return Err(Response::refusal(409, "it is not your turn"));
        }
        Ok(())
    }

    /// Plays a move that no person made. If there is an error, it pauses the game to show it.
    fn play_automatic_move(&mut self, choice: Result<Step>) {
        let played = choice.and_then(|step| self.session.play(&step.text));
        self.error = played.err().map(|error| error.to_string());
        self.is_paused = self.error.is_some();
        self.revision += 1;
    }
}

impl GameHost {
    /// Hosts `session`, and later any game from one of `starts`.
    pub(crate) fn new(
        starts: Vec<Position>,
        opponents: Vec<Opponent>,
        session: GameSession,
        seed: u64,
    ) -> Self {
        let game = Game {
            seed,
            session,
            is_paused: false,
            error: None,
            revision: 0,
        };
        Self {
            opponents,
            starts,
            game: Shared::new(game),
            hint_lock: Mutex::new(()),
        }
    }

    /// Moves for the machines, for as long as the process lives.
    pub(crate) fn run_machines(&self) {
        loop {
            let game = self.game.wait(LONGEST_POLL, Game::moves_by_itself);
            if !game.moves_by_itself() {
                continue;
            }
            // The search runs on a copy without the lock, so that requests are still answered.
            let session = game.session.clone();
            let revision = game.revision;
            drop(game);

            let began = Instant::now();
            let choice = match session.view().forced_pass() {
                Some(pass) => Ok(pass.clone()),
                None => session.choose(),
            };
            let delay = MIN_MOVE_TIME.saturating_sub(began.elapsed());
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
        let game = self
            .game
            .wait(LONGEST_POLL, |game| Some(game.revision) != revision);
        let view = game.session.view();

        json!({
            "revision": game.revision,
            "game": game.session.start().setup().game,
            "title": game.session.start().title(),
            "players": self.opponents_by_game(),
            "games": self.games(),
            "seats": game.session.seats().each_ref().map(seat_json),
            "board": view::board(&view),
            "turn": view.side_to_move.index(),
            "result": view.result(),
            "counts": view.counts(),
            "moves": view.history.iter().map(|step| step.text.as_str()).collect::<Value>(),
            "legal": view.legal.iter().map(view::step).collect::<Value>(),
            "heat": game.session.heat().into_iter().map(move_value_json).collect::<Value>(),
            "can_undo": game.session.clone().take_back(),
            "paused": game.is_paused,
            "trouble": game.error,
        })
    }

    /// The names of the opponents that can play each game.
    fn opponents_by_game(&self) -> serde_json::Map<String, Value> {
        let mut by_game = serde_json::Map::new();
        for game in self.starts.iter().map(|start| start.info()) {
            let able = self
                .opponents
                .iter()
                .filter(|opponent| opponent.source.plays(game));
            let names = able.map(|opponent| opponent.name.as_str());
            by_game.insert(game.name.clone(), names.collect());
        }
        by_game
    }

    /// Each game's name, its label in the menu, and the names of its sides.
    fn games(&self) -> Vec<Value> {
        let mut games = Vec::new();
        for start in &self.starts {
            let game = json!({
                "name": start.info().name,
                "label": start.info().label,
                "sides": start.side_names(),
            });
            if !games.contains(&game) {
                games.push(game);
            }
        }
        games
    }

    /// Applies a change. If it succeeds, the game gets a new revision and its error is cleared.
    fn change(&self, change: impl FnOnce(&mut Game) -> Answer<()>) -> Answer<()> {
        self.game.change(|game| {
            change(game)?;
            game.revision += 1;
            game.error = None;
            Ok(())
        })
    }

    fn seat(&self, start: &Position, choice: &SeatChoice) -> Answer<Seat> {
        let Some(level) = Level::new(choice.level) else {
            return Err(Response::refusal(422, "the levels are 1 to 5"));
        };

        let opponent = self
            .opponents
            .iter()
            .find(|opponent| opponent.name == choice.player && opponent.source.plays(start.info()));
        match opponent {
            Some(opponent) => Ok(Seat::Machine {
                name: opponent.name.clone(),
                source: opponent.source.clone(),
                limit: Limit::Level(level),
            }),
            None if choice.player == PERSON => Ok(Seat::Person),
            None => {
                let reason = format!(
                    "`{}` is no player of {}",
                    excerpt(&choice.player),
                    start.info().name
                );
                Err(Response::refusal(422, reason))
            }
        }
    }

    /// Replaces the game with a new one.
    pub(super) fn start(&self, game: &str, [first, second]: &[SeatChoice; 2]) -> Answer<()> {
        let is_named = |start: &&Position| same_name(&start.info().name, game);
        let Some(start) = self.starts.iter().find(is_named) else {
            return Err(Response::refusal(
                400,
                format!("`{}` is no game", excerpt(game)),
            ));
        };
        let seats = [self.seat(start, first)?, self.seat(start, second)?];
        let seed = self.game.read().seed.wrapping_add(1);
        let session = unprocessable(GameSession::open(start, seats, None, seed))?;

        self.change(|game| {
            *game = Game {
                seed,
                session,
                is_paused: false,
                error: None,
                revision: game.revision,
            };
            Ok(())
        })
    }

    pub(super) fn play(&self, text: &str, revision: Option<u64>) -> Answer<()> {
        self.change(|game| {
            game.require_persons_turn(revision)?;
            unprocessable(game.session.play(text))
        })
    }

    pub(super) fn undo(&self) -> Answer<()> {
        self.change(|game| {
            if !game.session.take_back() {
                return Err(Response::refusal(409, "there is no move to take back"));
            }
            // Otherwise two machines would play the move again at once.
            game.is_paused |= !game.session.seats().iter().any(Seat::is_person);
            Ok(())
        })
    }

    pub(super) fn pause(&self, is_paused: bool) -> Answer<()> {
        self.change(|game| {
            game.is_paused = is_paused;
            Ok(())
        })
    }

    pub(super) fn hint(&self) -> Answer<Value> {
        let _guard = self
            .hint_lock
            .try_lock()
            .map_err(|_| Response::refusal(429, "another hint is being worked out"))?;

        let game = self.game.read();
        game.require_persons_turn(None)?;
        let session = game.session.clone();
        let revision = game.revision;
        drop(game);

        let hint = session.hint();
        Ok(json!({"revision": revision, "hint": hint.as_ref().map(view::step)}))
    }

    /// The game so far, as a file to download.
    pub(super) fn record(&self) -> Response {
        let game = self.game.read();
        let start = game.session.start();
        let extension = start.usual_record_extension();
        let file_name = format!("{}.{extension}", start.info().name);
        Response::download(file_name, &game.session.record(extension))
    }
}

fn seat_json(seat: &Seat) -> Value {
    let (player, level) = match seat {
        Seat::Machine {
            name,
            limit: Limit::Level(level),
            ..
        } => (name.as_str(), *level),
        _ => (PERSON, Level::USUAL),
    };
    json!({"player": player, "level": level.number(), "label": seat.label()})
}

/// A move with its value, for the page's heat map.
fn move_value_json((step, value): (Step, f64)) -> Value {
    json!({"move": step.text, "path": step.path, "value": value})
}

/// Turns an error into a refusal with the status 422, Unprocessable Content.
fn unprocessable<T>(result: Result<T>) -> Answer<T> {
    result.map_err(|error| Response::refusal(422, error))
}
