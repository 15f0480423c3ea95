//! `evoku play`: a game against a player, in the terminal or the browser.

mod terminal;

use super::{
    input, interrupt,
    options::{GameOptions, default_setup, parse_level, parse_side},
    output,
};
use crate::{
    Error, Result,
    app::{
        play::{LiveGame, PEOPLE, Seat, levels, takes_level},
        web::{PERSON, PlayPage, Server},
    },
    core::{
        game::{Notation, Side},
        players::PlayerSpec,
        position::Position,
        record_files::RecordFile,
        registry::Registry,
        search::{Level, Limit},
        spec::Source,
    },
};
use std::{
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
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

/// The heading, and under it a line for each level that says how it is weakened.
pub(super) fn describe_levels(heading: &str) -> String {
    let mut lines = vec![heading.to_owned()];
    for level in levels() {
        lines.push(format!("  {}: {}", level.number(), level.description()));
    }
    lines.join("\n")
}

/// The page calls a person `human`, so a file of that name goes by its path.
fn find_player(registry: &Registry, text: Option<&str>) -> Result<PlayerSpec> {
    let text = text.map(|text| if text == PERSON { "./human" } else { text });
    registry.player_or_strongest(text)
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    interrupt::end_at_once();
    let mut player = find_player(registry, args.player.as_deref())?;
    let open = |path| args.game.open_record(registry, path, 1);
    let record = args.load.as_deref().map(open).transpose()?;

    let start = choose_game(registry, &args, &player, record.as_ref())?;
    let side = choose_side(&args, &start)?;
    let level = choose_level(&args, &mut player)?;

    let mut seats = PEOPLE;
    seats[(!side).index()] = Seat::Machine(player.clone(), level);
    let record = record.map(|file| file.replay(&start)).transpose()?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let game = LiveGame::new(&start, record, seats, seed)?;
    if !args.web {
        return terminal::play(registry, game, side);
    }

    let players = players_on_offer(registry, player, &args.also)?;
    let page = Arc::new(PlayPage::new(registry, players, game)?);
    let served = Arc::clone(&page);
    let server = Server::start(args.port, Arc::new(move |request| served.answer(request)))?;
    let url = server.url();
    output::result(format!("Open {url} in a browser; Ctrl-C stops the server."))?;
    page.run_machines()
}

/// Whether to ask for what the flags leave open.
fn is_interactive(args: &Args) -> bool {
    !args.web && io::stdin().is_terminal()
}

/// The game's first position.
fn choose_game(
    registry: &Registry,
    args: &Args,
    player: &PlayerSpec,
    record: Option<&RecordFile>,
) -> Result<Position> {
    let defaults = default_setup(registry, player.source.saved())?;
    let has_choice =
        registry.games().count() > 1 && registry.games().all(|game| player.source.plays(game));
    if record.is_none() && is_interactive(args) && !args.game.is_given() && has_choice {
        let names: Vec<&str> = registry.games().map(|game| game.name.as_str()).collect();
        let question = format!("Game: {}", names.join(", "));
        let start_of = |name: &str| registry.usual_start(Some(name));
        return ask(&question, &registry.game(None)?.name, start_of);
    }
    args.game.start_of_record(registry, defaults, record)
}

fn choose_side(args: &Args, start: &Position) -> Result<Side> {
    let [first, second] = start.side_names();
    let read = |name: &str| parse_side(name, [first, second], &start.setup().game);
    match &args.side {
        Some(name) => read(name).map_err(|error| error.at("--side")),
        None if is_interactive(args) => {
            let question = format!("Your side: {first}, who moves first, or {second}");
            ask(&question, first, read)
        }
        None => Ok(Side::First),
    }
}

/// The level of the opponent's seat. A level in the player's name moves to the seat, so that the
/// page can choose another.
fn choose_level(args: &Args, player: &mut PlayerSpec) -> Result<Level> {
    if args.level.is_some() && !takes_level(player) {
        output::warn(format_args!("--level has no effect on {}", player.label));
    }
    if let Some(Limit::Level(level)) = player.limit {
        player.limit = None;
        return Ok(level);
    }
    if args.level.is_none() && is_interactive(args) && takes_level(player) {
        output::result(describe_levels("How well your opponent plays:"))?;
        let usual = Level::USUAL.number().to_string();
        return ask("Level: 1 to 5", &usual, parse_level);
    }
    Ok(args.level.unwrap_or(Level::USUAL))
}

/// Asks until `read` accepts the answer. An empty answer stands for `default`.
fn ask<T>(question: &str, default: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    while let Some(answer) = input::line(&format!("{question} [{default}] "))? {
        match read(if answer.is_empty() { default } else { &answer }) {
            Ok(value) => return Ok(value),
            Err(error) => output::note(error),
        }
    }
    Err(Error::argument("the input ended before the game began"))
}

/// The players that the page offers: `first`, those of `--also`, and the built-in ones.
fn players_on_offer(
    registry: &Registry,
    first: PlayerSpec,
    also: &[String],
) -> Result<Vec<PlayerSpec>> {
    let mut names: Vec<&str> = also.iter().map(String::as_str).collect();
    for game in registry.games() {
        names.extend(game.champions.names());
        names.extend(game.hand_written.iter().map(String::as_str));
    }
    names.push("random");

    let others = names.iter().map(|name| find_player(registry, Some(name)));
    let mut players: Vec<PlayerSpec> = Vec::new();
    for player in [Ok(first)].into_iter().chain(others) {
        let mut player = player?;
        // Levels are all that the page can ask for, and they bound its thinking time.
        if let Some(Limit::Level(level)) = player.limit {
            player.name += &format!("@level{}", level.number());
        } else if player.limit.is_some() {
            let error =
                Error::argument("on the page a player has a level, and no search of its own");
            let fix = "leave out the @ and what follows it";
            return Err(error.in_file(player.label).fix(fix));
        }

        // Two names for one built-in player are listed once, but every genome file is listed.
        let is_file = matches!(player.source, Source::Saved(_));
        let is_listed = players.iter().any(|listed| {
            let plays_alike = listed.source == player.source && listed.limit == player.limit;
            listed.name == player.name || (plays_alike && !is_file)
        });
        if !is_listed {
            players.push(player);
        }
    }
    Ok(players)
}
