//! `evoku play`: a game against a player, in the terminal or the browser.

mod browser;
mod questions;
mod terminal;

use super::{
    interrupt,
    options::{GameOptions, parse_level},
    players::{ENGINES, ResolvedPlayer},
};
use crate::{
    Result,
    app::{
        play::{self, GameSession, Seat},
        web::PERSON,
    },
    core::{
        config::Setup,
        game::Side,
        registry::RecordFile,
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
    #[arg(default_value = "champion")]
    player: String,
    #[command(flatten)]
    game: GameOptions,
    /// How well it plays, from 1 to 5 [default: 3]
    #[arg(long, value_name = "1..5", value_parser = parse_level)]
    level: Option<Level>,
    /// Your side: first, second, black, white, x or o [default: first]
    #[arg(long, visible_alias = "colour", alias = "color")]
    side: Option<String>,
    /// Go on from a PSQ, SGF, PDN or text record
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
    setup: Setup,
    /// The user's side.
    side: Side,
    opponent: Seat,
    seed: u64,
}

impl GameSettings {
    fn open(&self, record: Option<&RecordFile>) -> Result<Box<dyn GameSession>> {
        let seats = Side::BOTH.map(|side| {
            if side == self.side {
                Seat::Person
            } else {
                self.opponent.clone()
            }
        });
        play::open(self.setup, seats, record, self.seed, &ENGINES)
    }

    /// Opens a record, and takes on its game and board if that works.
    fn load(&mut self, path: &Path) -> Result<Box<dyn GameSession>> {
        let record = RecordFile::open(path, 1)?;
        let settings = Self {
            setup: record.setup_over(self.setup),
            ..self.clone()
        };
        let session = settings.open(Some(&record))?;
        *self = settings;
        Ok(session)
    }
}

/// The page calls a person `human`, so a file of that name goes by its path.
fn find_player(text: &str) -> Result<ResolvedPlayer> {
    ResolvedPlayer::find(if text == PERSON { "./human" } else { text })
}

pub(super) fn run(args: Args) -> Result<()> {
    interrupt::end_at_once();
    let player = find_player(&args.player)?;
    let record = match &args.load {
        Some(path) => Some(RecordFile::open(path, 1)?),
        None => None,
    };

    let Some(setup) = choose_setup(&args, &player, record.as_ref())? else {
        return Ok(());
    };
    let Some(side) = choose_side(&args, setup)? else {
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
        setup,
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

/// The game and board, or `None` if the input ends at the question.
fn choose_setup(
    args: &Args,
    player: &ResolvedPlayer,
    record: Option<&RecordFile>,
) -> Result<Option<Setup>> {
    let mut defaults = player.default_setup();
    if let Some(record) = record {
        defaults = record.setup_over(defaults);
    } else if is_interactive(args) && !args.game.is_given() && player.source.plays_any_game() {
        let Some(game) = questions::ask_game()? else {
            return Ok(None);
        };
        defaults.game = game;
    }
    Ok(Some(args.game.setup_over(defaults)?))
}

/// The user's side, or `None` if the input ends at the question.
fn choose_side(args: &Args, setup: Setup) -> Result<Option<Side>> {
    match &args.side {
        Some(name) => {
            let side = questions::side_named(name, setup).map_err(|error| error.at("--side"))?;
            Ok(Some(side))
        }
        None if is_interactive(args) => questions::ask_side(setup),
        None => Ok(Some(Side::First)),
    }
}

/// The opponent's search limit, or `None` if the input ends at the question.
fn choose_limit(args: &Args, player: &ResolvedPlayer) -> Result<Option<Limit>> {
    match player.limit.or(args.level.map(Limit::Level)) {
        Some(limit) => Ok(Some(limit)),
        None if is_interactive(args) => Ok(questions::ask_level()?.map(Limit::Level)),
        None => Ok(Some(Limit::Level(Level::USUAL))),
    }
}
