//! `evoku play`: a game against a player, in the terminal or the browser.

mod browser;
mod levels;
mod questions;
mod terminal;

pub(super) use levels::describe_levels;

use super::{
    interrupt,
    options::{GameOptions, default_setup, parse_level},
    output,
    players::ResolvedPlayer,
};
use crate::{
    Result,
    app::{
        play::{GameSession, Seat},
        web::PERSON,
    },
    core::{
        game::Side,
        registry::{Position, RecordFile, Registry, Source},
        search::{Level, Limit},
    },
};
use std::{
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku play\n  evoku play RUN --level 5 --side second\n  \
                  evoku play --game draughts --web\n  evoku play RUN --web --also RUN:10"
)]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND
    /// [default: champion]
    player: Option<String>,
    #[command(flatten)]
    game: GameOptions,
    #[arg(long, value_name = "1..5", value_parser = parse_level)]
    #[arg(help = describe_levels("How well it plays [default: 3]"))]
    level: Option<Level>,
    /// Your side: first, second, black, white, x or o [default: first]
    #[arg(long, visible_alias = "colour", alias = "color")]
    side: Option<String>,
    /// Go on from an SGF, PSQ, PDN, PGN, GGF, WTHOR or text record
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// The seed of the player's random choices [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play in the browser
    #[arg(long)]
    web: bool,
    /// The page's port; 0 is any that is free [default: 8715 if it is free]
    #[arg(long, value_name = "N", requires = "web")]
    port: Option<u16>,
    /// Another player for the page to offer; may be repeated
    #[arg(long, value_name = "PLAYER", requires = "web")]
    also: Vec<String>,
}

/// What it takes to start a game, or another like it.
#[derive(Clone)]
struct GameSettings {
    registry: Registry,
    start: Position,
    /// The user's side.
    side: Side,
    opponent: Seat,
    seed: u64,
}

impl GameSettings {
    fn open(&self, record: Option<&RecordFile>) -> Result<GameSession> {
        let seats = Side::BOTH.map(|side| {
            if side == self.side {
                Seat::Person
            } else {
                self.opponent.clone()
            }
        });
        GameSession::open(&self.start, seats, record, self.seed)
    }

    /// Opens a record, and takes on its game and board if that works.
    fn load(&mut self, path: &Path) -> Result<GameSession> {
        // The game that is being played says what a doubtful file holds.
        let record = RecordFile::open(&self.registry, path, 1)?.with_game_stated(true);
        let setup = record.setup_over(&self.registry, self.start.setup().clone())?;
        let settings = Self {
            start: self.registry.start(&setup)?,
            ..self.clone()
        };
        let session = settings.open(Some(&record))?;
        if let Some(note) = record.note(&settings.start) {
            output::warn(note);
        }
        *self = settings;
        Ok(session)
    }
}

/// The page calls a person `human`, so a file of that name goes by its path.
fn find_player(registry: &Registry, text: Option<&str>) -> Result<ResolvedPlayer> {
    let text = text.map(|text| if text == PERSON { "./human" } else { text });
    ResolvedPlayer::find_or_strongest(registry, text)
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    interrupt::end_at_once();
    let player = find_player(registry, args.player.as_deref())?;
    let record = match &args.load {
        Some(path) => Some(args.game.open_record(registry, path, 1)?),
        None => None,
    };

    let Some(start) = choose_game(registry, &args, &player, record.as_ref())? else {
        return Ok(());
    };
    let Some(side) = choose_side(&args, &start)? else {
        return Ok(());
    };
    let Some(limit) = choose_limit(&args, &player)? else {
        return Ok(());
    };

    let opponent = Seat::Machine {
        name: player.name.clone(),
        source: player.source.clone(),
        limit,
    };
    let settings = GameSettings {
        registry: registry.clone(),
        start,
        side,
        opponent,
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
    };
    let session = settings.open(record.as_ref())?;
    if args.web {
        browser::serve(&args, player, &settings, session)
    } else {
        terminal::play(settings, session)
    }
}

/// Whether to ask for what the flags leave open.
fn is_interactive(args: &Args) -> bool {
    !args.web && io::stdin().is_terminal()
}

/// The game's first position, or `None` if the input ends at the question.
fn choose_game(
    registry: &Registry,
    args: &Args,
    player: &ResolvedPlayer,
    record: Option<&RecordFile>,
) -> Result<Option<Position>> {
    let defaults = default_setup(registry, player.source.saved())?;
    let has_choice =
        registry.games().count() > 1 && registry.games().all(|game| player.source.plays(game));
    if record.is_none() && is_interactive(args) && !args.game.is_given() && has_choice {
        return questions::ask_game(registry);
    }
    args.game
        .start_of_record(registry, defaults, record)
        .map(Some)
}

/// The user's side, or `None` if the input ends at the question.
fn choose_side(args: &Args, start: &Position) -> Result<Option<Side>> {
    match &args.side {
        Some(name) => {
            let side = questions::side_named(name, start).map_err(|error| error.at("--side"))?;
            Ok(Some(side))
        }
        None if is_interactive(args) => questions::ask_side(start),
        None => Ok(Some(Side::First)),
    }
}

/// The opponent's search limit, or `None` if the input ends at the question.
fn choose_limit(args: &Args, player: &ResolvedPlayer) -> Result<Option<Limit>> {
    let has_levels = !matches!(player.source, Source::Random | Source::Engine(_));
    if args.level.is_some() && (player.limit.is_some() || !has_levels) {
        output::warn(format_args!("--level has no effect on {}", player.label));
    }
    match player.limit.or(args.level.map(Limit::Level)) {
        Some(limit) => Ok(Some(limit)),
        None if is_interactive(args) && has_levels => Ok(questions::ask_level()?.map(Limit::Level)),
        None => Ok(Some(Limit::Level(Level::USUAL))),
    }
}
