//! The one game that a server holds, and the thread that moves for its machines.

use super::{
    http::{Answer, Response},
    shared::Shared,
    view,
};
use crate::{
    Result,
    app::play::{self, GameSession, Seat, Step},
    core::{
        config::{Board, GameKind, Setup},
        error::excerpt,
        game::Side,
        record::Format,
        registry::{Engines, Source},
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
/// A machine takes at least this long, so that its moves can be followed.
const PACE: Duration = Duration::from_millis(250);
const LONGEST_POLL: Duration = Duration::from_secs(10);

/// A player that the page may choose. It can name no other, and so no file or command.
pub(crate) struct Offer {
    pub name: String,
    pub source: Source,
}

impl Offer {
    fn plays(&self, game: GameKind) -> bool {
        match &self.source {
            Source::Saved(genome) => genome.setup.game == game,
            Source::Engine(_) => game == GameKind::Gomoku,
            Source::HandWritten(name) if name == "heuristic" => game == GameKind::Othello,
            _ => true,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Choice {
    player: String,
    level: u8,
}

pub(crate) struct Table {
    offers: Vec<Offer>,
    board: Board,
    engines: &'static dyn Engines,
    game: Shared<Game>,
    /// Held while a hint is thought about, so that requests cannot pile up work.
    adviser: Mutex<()>,
}

struct Game {
    kind: GameKind,
    seed: u64,
    session: Box<dyn GameSession>,
    is_paused: bool,
    /// Why a machine could not move.
    trouble: Option<String>,
    /// Grows with every change.
    revision: u64,
}

impl Game {
    /// Whether the next move needs nobody: it is a machine's, or a forced pass.
    fn moves_by_itself(&self) -> bool {
        let view = self.session.view();
        let is_machines = !self.session.seats()[view.side_to_move.index()].is_person();
        !self.is_paused && view.outcome.is_none() && (is_machines || view.forced_pass().is_some())
    }

    fn check_persons_turn(&self, revision: Option<u64>) -> Answer<()> {
        let view = self.session.view();
        let problem = match () {
            () if revision.is_some_and(|revision| revision != self.revision) => {
                "the game has moved on"
            }
            () if view.outcome.is_some() => "the game is over",
            () if !self.session.seats()[view.side_to_move.index()].is_person() => {
                "it is not your turn"
            }
            () => return Ok(()),
        };
        Err(Response::refusal(409, problem))
    }
}

impl Table {
    /// A table at which `session`, a game of `setup`, is under way.
    pub(crate) fn new(
        offers: Vec<Offer>,
        setup: Setup,
        session: Box<dyn GameSession>,
        seed: u64,
        engines: &'static dyn Engines,
    ) -> Self {
        let game = Game {
            kind: setup.game,
            seed,
            session,
            is_paused: false,
            trouble: None,
            revision: 0,
        };
        Self {
            offers,
            board: setup.board,
            engines,
            game: Shared::new(game),
            adviser: Mutex::new(()),
        }
    }

    /// Moves for the machines, for as long as the process lives. It thinks without the lock.
    pub(crate) fn run_machines(&self) {
        loop {
            let (session, revision) = match self.game.wait(LONGEST_POLL, Game::moves_by_itself) {
                game if game.moves_by_itself() => (game.session.copy(), game.revision),
                _ => continue,
            };
            let began = Instant::now();
            let choice = session
                .view()
                .forced_pass()
                .cloned()
                .map_or_else(|| session.choose(), Ok);
            drop(
                self.game
                    .wait(PACE.saturating_sub(began.elapsed()), |game| {
                        game.revision != revision
                    }),
            );
            self.game.change(|game| {
                if game.revision == revision {
                    game.trouble = choice
                        .and_then(|step| game.session.play(&step.text))
                        .err()
                        .map(|e| e.to_string());
                    (game.is_paused, game.revision) = (game.trouble.is_some(), revision + 1);
                }
            });
        }
    }

    /// The game, at once or when it has changed since `revision`.
    pub(super) fn state(&self, revision: Option<u64>) -> Value {
        let game = self
            .game
            .wait(LONGEST_POLL, |game| Some(game.revision) != revision);
        let view = game.session.view();
        let seat = |seat: &Seat| match seat {
            Seat::Machine {
                name,
                limit: Limit::Level(level),
                ..
            } => {
                json!({"player": name, "level": level.number(), "label": seat.label()})
            }
            _ => json!({"player": PERSON, "level": Level::USUAL.number(), "label": seat.label()}),
        };
        let heat = |(step, value): (Step, f64)| json!({"move": step.text, "path": step.path, "value": value});
        let offered = |game: GameKind| {
            let names = self
                .offers
                .iter()
                .filter(|offer| offer.plays(game))
                .map(|offer| offer.name.as_str());
            (game.to_string(), names.collect::<Value>())
        };
        json!({
            "revision": game.revision,
            "game": game.kind,
            "title": self.setup(game.kind).to_string(),
            "players": GameKind::ALL.into_iter().map(offered).collect::<serde_json::Map<_, _>>(),
            "seats": game.session.seats().each_ref().map(seat),
            "board": view::board(&view),
            "turn": view.side_to_move.index(),
            "result": view.result(),
            "counts": view.counts(),
            "moves": view.history.iter().map(|step| step.text.as_str()).collect::<Value>(),
            "legal": view.legal.iter().map(view::step).collect::<Value>(),
            "heat": game.session.heat().into_iter().map(heat).collect::<Value>(),
            "can_undo": game.session.copy().take_back(),
            "paused": game.is_paused,
            "trouble": game.trouble,
        })
    }

    fn setup(&self, game: GameKind) -> Setup {
        Setup {
            game,
            board: self.board,
        }
    }

    fn change(&self, change: impl FnOnce(&mut Game) -> Answer<()>) -> Answer<()> {
        self.game.change(|game| {
            change(game).map(|()| (game.revision, game.trouble) = (game.revision + 1, None))
        })
    }

    pub(super) fn start(&self, kind: GameKind, choices: &[Choice; 2]) -> Answer<()> {
        let seat = |side: Side| {
            let Choice { player, level } = &choices[side.index()];
            let level = Level::new(*level)
                .ok_or_else(|| Response::refusal(422, "the levels are 1 to 5"))?;
            match self
                .offers
                .iter()
                .find(|offer| offer.name == *player && offer.plays(kind))
            {
                Some(Offer { name, source }) => Ok(Seat::Machine {
                    name: name.clone(),
                    source: source.clone(),
                    limit: Limit::Level(level),
                }),
                None if player == PERSON => Ok(Seat::Person),
                None => Err(Response::refusal(
                    422,
                    format!("`{}` is no player of {kind}", excerpt(player)),
                )),
            }
        };
        let (seats, seed) = (
            [seat(Side::First)?, seat(Side::Second)?],
            self.game.read().seed.wrapping_add(1),
        );
        let session = unprocessable(play::open(
            self.setup(kind),
            seats,
            None,
            seed,
            self.engines,
        ))?;
        self.change(|game| {
            *game = Game {
                kind,
                seed,
                session,
                is_paused: false,
                trouble: None,
                revision: game.revision,
            };
            Ok(())
        })
    }

    pub(super) fn play(&self, text: &str, revision: Option<u64>) -> Answer<()> {
        self.change(|game| {
            game.check_persons_turn(revision)?;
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
        let _turn = self
            .adviser
            .try_lock()
            .map_err(|_| Response::refusal(429, "another hint is being worked out"))?;
        let (session, revision) = {
            let game = self.game.read();
            game.check_persons_turn(None)?;
            (game.session.copy(), game.revision)
        };
        Ok(json!({"revision": revision, "hint": session.hint().as_ref().map(view::step)}))
    }

    pub(super) fn record(&self) -> Response {
        let game = self.game.read();
        let format = Format::usual_for(game.kind);
        Response::download(
            format!("{}.{}", game.kind, format.extension()),
            &game.session.record(format),
        )
    }
}

fn unprocessable<T>(result: Result<T>) -> Answer<T> {
    result.map_err(|error| Response::refusal(422, error))
}
