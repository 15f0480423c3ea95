//! `evoku play`: a game against a player, in the terminal or the browser.

mod browser;
mod set_up;
mod terminal;

use super::{
    interrupt,
    options::{GameOptions, parse_level},
    players::{ENGINES, Named},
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
struct Terms {
    setup: Setup,
    side: Side,
    rival: Seat,
    seed: u64,
}

impl Terms {
    fn open(&self, record: Option<&RecordFile>) -> Result<Box<dyn GameSession>> {
        let seats = Side::BOTH.map(|side| {
            if side == self.side {
                Seat::Person
            } else {
                self.rival.clone()
            }
        });
        play::open(self.setup, seats, record, self.seed, &ENGINES)
    }

    /// Opens a record, and takes on its game and board if that works.
    fn load(&mut self, path: &Path) -> Result<Box<dyn GameSession>> {
        let record = RecordFile::open(path, 1)?;
        let terms = Self {
            setup: record.setup_over(self.setup),
            ..self.clone()
        };
        terms.open(Some(&record)).inspect(|_| *self = terms)
    }
}

/// The page calls a person `human`, so a file of that name goes by its path.
fn find_player(text: &str) -> Result<Named> {
    Named::find(if text == PERSON { "./human" } else { text })
}

pub(super) fn run(args: Args) -> Result<()> {
    interrupt::end_at_once();
    let player = find_player(&args.player)?;
    let record = args
        .load
        .as_deref()
        .map(|path| RecordFile::open(path, 1))
        .transpose()?;
    let asks = !args.web && io::stdin().is_terminal();
    let mut usual = player
        .source
        .saved()
        .map(|genome| genome.setup)
        .unwrap_or_default();
    if let Some(record) = &record {
        usual = record.setup_over(usual);
    } else if asks && !args.game.is_given() && player.source.plays_any_game() {
        let Some(game) = set_up::ask_game()? else {
            return Ok(());
        };
        usual.game = game;
    }
    let setup = args.game.setup_over(usual)?;
    let side = match &args.side {
        Some(name) => Some(set_up::side_named(name, setup).map_err(|error| error.at("--side"))?),
        None if asks => set_up::ask_side(setup)?,
        None => Some(Side::First),
    };
    let Some(side) = side else { return Ok(()) };
    let limit = match player.limit.or(args.level.map(Limit::Level)) {
        None if asks => set_up::ask_level()?.map(Limit::Level),
        given => given.or(Some(Limit::Level(Level::USUAL))),
    };
    let Some(limit) = limit else { return Ok(()) };
    let rival = Seat::Machine {
        name: player.name.clone(),
        source: player.source.clone(),
        limit,
    };
    let terms = Terms {
        setup,
        side,
        rival,
        seed: args.seed.unwrap_or_else(|| RandomState::new().hash_one(())),
    };
    let session = terms.open(record.as_ref())?;
    if args.web {
        browser::serve(&args, player, &terms, session)
    } else {
        terminal::play(terms, session)
    }
}
