//! `evoku play`: a game against a player, in the terminal or the browser.

mod prompt;
mod terminal;

use super::{
    input, interrupt,
    options::{GameOptions, parse_level, parse_side},
    output,
    training::memory,
};
use crate::{
    Error, Result,
    app::{
        play::{LiveGame, PEOPLE, Seat, Terms, levels, takes_level},
        web::{PERSON, PlayPage, Server},
    },
    core::{
        engine::OpeningRule,
        game::{Notation, Side},
        players::PlayerSpec,
        position::Position,
        record_files::RecordFile,
        registry::Registry,
        search::{Clock, Level, Limit, MAX_THREADS},
        spec::Source,
    },
};
use clap::value_parser;
use std::{
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal},
    path::PathBuf,
    sync::Arc,
    thread,
};

/// Unless `--hash` says otherwise, a table takes at most one part in so many of the memory that the
/// process may use. The page can hold three: one for each side, and one for analysis.
const TABLES_IN_MEMORY: u64 = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku play\n  evoku play RUN --level 5 --side second\n  \
                  evoku play --clock 5m+3s --opening-rule swap2\n  \
                  evoku play --game draughts --web\n  evoku play RUN --web --also RUN:10"
)]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion, classic, random or engine:COMMAND
    /// [default: champion]
    player: Option<String>,
    #[command(flatten)]
    game: GameOptions,
    #[arg(long, value_name = "1..5", value_parser = parse_level)]
    #[arg(help = describe_levels("How well it plays [default: 3, or with --clock its best]"))]
    level: Option<Level>,
    /// Your side: first, second, black, white, x or o; under Swap2, first opens [default: first]
    #[arg(long, visible_alias = "colour", alias = "color")]
    side: Option<String>,
    /// Each side's time for the game, and what each move adds, such as 5m+3s
    #[arg(long, value_name = "T+T", value_parser = Clock::parse)]
    clock: Option<Clock>,
    /// How a game of gomoku opens: free or swap2
    #[arg(long, value_name = "RULE", default_value = "free", value_parser = OpeningRule::parse)]
    opening_rule: OpeningRule,
    /// Threads for a player on a clock or a time, and for the page's analysis [default: every core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
    /// The most megabytes for the table of each such search [default: 256, or less where
    /// memory is short]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    hash: Option<u32>,
    /// Show the player's depth, score, nodes and variation as it thinks
    #[arg(long, conflicts_with = "web")]
    thinking: bool,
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
    start.info().check_opening_rule(args.opening_rule)?;
    let side = choose_side(&args, &start)?;
    let terms = choose_terms(&args, &player)?;
    let level = choose_level(&args, &mut player, terms.clock.is_some())?;

    let mut seats = PEOPLE;
    seats[(!side).index()] = Seat::Machine(player.clone(), level);
    let record = record.map(|file| file.replay(&start)).transpose()?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let game = LiveGame::new(&start, record, seats, seed)?.with_terms(terms)?;
    warn_of_idle_flags(&args, &game, &game.seats[(!side).index()]);
    if !args.web {
        return terminal::play(registry, game, args.thinking);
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
    let has_choice =
        registry.games().count() > 1 && registry.games().all(|game| player.source.plays(game));
    if record.is_none() && is_interactive(args) && !args.game.is_given() && has_choice {
        let names: Vec<&str> = registry.games().map(|game| game.name.as_str()).collect();
        let question = format!("Game: {}", names.join(", "));
        let start_of = |name: &str| registry.usual_start(Some(name));
        return ask(&question, &registry.game(None)?.name, start_of);
    }
    let genome = player.source.saved();
    args.game.start_of_record(registry, genome, record)
}

fn choose_side(args: &Args, start: &Position) -> Result<Side> {
    let [first, second] = start.side_names();
    let read = |name: &str| parse_side(name, [first, second], &start.setup().game);
    match &args.side {
        Some(name) => read(name).map_err(|error| error.at("--side")),
        None if is_interactive(args) && args.opening_rule == OpeningRule::Swap2 => ask(
            "Your turn: first, who places three stones, or second",
            "first",
            read,
        ),
        None if is_interactive(args) => {
            let question = format!("Your side: {first}, who moves first, or {second}");
            ask(&question, first, read)
        }
        None => Ok(Side::First),
    }
}

/// A clock in the player's name is the user's too, unless `--clock` gives the user another.
fn choose_terms(args: &Args, player: &PlayerSpec) -> Result<Terms> {
    let cores = || thread::available_parallelism().map_or(1, usize::from);
    let mut terms = Terms {
        clock: args.clock.or(player.limit.and_then(Limit::clock)),
        opening_rule: args.opening_rule,
        threads: args.threads.map_or_else(cores, usize::from),
        ..Terms::default()
    };
    if let Some(megabytes) = args.hash {
        terms.memory = memory::table_bytes(megabytes).map_err(|error| error.at("--hash"))?;
    } else if let Some((limit, _)) = memory::lowest_limit() {
        terms.memory = (limit / TABLES_IN_MEMORY).min(terms.memory as u64) as usize;
    }
    terms.is_memory_limited = args.hash.is_some() || terms.memory < Terms::default().memory;
    Ok(terms)
}

fn warn_of_idle_flags(args: &Args, game: &LiveGame, opponent: &Seat) {
    if args.opening_rule == OpeningRule::Swap2 && game.opening_task().is_none() {
        output::warn("--opening-rule has no effect on a game that has begun");
    }
    let is_evoku =
        |player: &PlayerSpec| !matches!(player.source, Source::Random | Source::Engine(_));
    let searches = opponent.player().is_some_and(is_evoku);
    let is_timed = opponent
        .limit(game.terms().clock)
        .is_some_and(Limit::is_timed);
    for (flag, is_given) in [
        ("--threads", args.threads.is_some()),
        ("--hash", args.hash.is_some()),
    ] {
        if is_given && !(args.web || searches && is_timed) {
            output::warn(format_args!(
                "{flag} has no effect, as it is for evoku's search on a clock or a time"
            ));
        }
    }
    if args.thinking && !searches {
        output::warn("--thinking has no effect, as it is for evoku's own search");
    }
}

/// The level of the opponent's seat, unless it is to think by the clock. A level in the player's
/// name moves to the seat, so that the page can choose another.
fn choose_level(args: &Args, player: &mut PlayerSpec, has_clock: bool) -> Result<Option<Level>> {
    if args.level.is_some() && !takes_level(player) {
        output::warn(format_args!("--level has no effect on {}", player.label));
    }
    if let Some(Limit::Level(level)) = player.limit {
        player.limit = None;
        return Ok(Some(level));
    }
    if has_clock {
        return Ok(args.level);
    }
    if args.level.is_none() && is_interactive(args) && takes_level(player) {
        output::result(describe_levels("How well your opponent plays:"))?;
        let usual = Level::USUAL.number().to_string();
        return ask("Level: 1 to 5", &usual, parse_level).map(Some);
    }
    Ok(args.level.or(Some(Level::USUAL)))
}

/// Asks until `read` accepts the answer. An empty answer stands for `default`.
fn ask<T>(question: &str, default: &str, read: impl Fn(&str) -> Result<T>) -> Result<T> {
    while let Some(answer) = input::line(&format!("{question} [{default}] "))? {
        match read(if answer.is_empty() { default } else { &answer }) {
            Ok(value) => return Ok(value),
            Err(error) => output::note(error),
        }
    }
    Err(super::interrupt::error())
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
        // Levels and the clock are all that the page can ask for.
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
