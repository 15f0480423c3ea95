//! `evoku play`: a game against a player, in the terminal or the browser.

use super::{
    board, input, interrupt,
    options::{GameOptions, parse_level, parse_side},
    output,
};
use crate::{
    Error, Result,
    app::{
        play::{LiveGame, PEOPLE, Seat, levels, takes_level},
        web::{PERSON, PlayPage, Server},
    },
    core::{
        error::{excerpt, printable},
        game::{Game, Notation, Side, moves_of},
        players::PlayerSpec,
        position::Position,
        record_files::RecordFile,
        registry::Registry,
        search::{Level, Limit},
        spec::Source,
        store::atomic,
    },
};
use std::{
    hash::{BuildHasher, RandomState},
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::Arc,
};

const COMMANDS: [&str; 8] = [
    "undo", "hint", "moves", "save", "load", "new", "help", "quit",
];
const HELP: &str = "Type a move, or undo, hint, moves, save FILE, load FILE, new, help or quit.";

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
        return play_in_terminal(registry, game, side);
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

/// A game in the terminal: show the board, read a line, do what it says.
struct Terminal<'a> {
    registry: &'a Registry,
    game: LiveGame,
    /// The user's side.
    side: Side,
    /// The files that this game has written, and so may write again.
    saved: Vec<PathBuf>,
}

fn play_in_terminal(registry: &Registry, game: LiveGame, side: Side) -> Result<()> {
    let seat = &game.seats[(!side).index()];
    let mut opponent = printable(&seat.label());
    if let Some(strength) = seat.strength() {
        opponent += &format!(" ({strength})");
    }
    let title = game.position().title();
    let colour = game.position().side_names()[side.index()];
    output::result(format_args!(
        "{title}: you are {colour} against {opponent}.\n{HELP}"
    ))?;

    let mut terminal = Terminal {
        registry,
        game,
        side,
        saved: Vec::new(),
    };
    terminal.play_until_users_turn()?;
    while let Some(line) = input::line(&terminal.prompt())? {
        match line.to_lowercase().as_str() {
            "" => continue,
            "quit" | "exit" | "q" => break,
            _ => {}
        }
        match terminal.execute(&line) {
            Ok(Some(reply)) => output::result(reply)?,
            Ok(None) => terminal.play_until_users_turn()?,
            Err(error) => output::note(error),
        }
    }
    Ok(())
}

/// An error that suggests the command one typing slip away from `word`, if there is one.
fn mistyped(word: &str) -> Option<Error> {
    let is_near = |command: &&str| strsim::damerau_levenshtein(command, word) <= 1;
    let near = COMMANDS.into_iter().find(is_near)?;
    let error = Error::argument(format!("`{}` is not understood here", excerpt(word)));
    Some(error.fix(format!("did you mean {near}?")))
}

impl Terminal<'_> {
    /// Carries out a command or else a move. Returns its reply, or `None` if the position changes.
    fn execute(&mut self, line: &str) -> Result<Option<String>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let command = word.to_lowercase();
        let argument = rest.trim().trim_matches(['"', '\'']);
        let position = self.game.position();
        let write = |mv| position.write_move(mv);
        match (command.as_str(), argument) {
            ("help" | "?", "") => return Ok(Some(HELP.to_owned())),
            ("hint" | "moves", "") if position.outcome().is_some() => {
                return Ok(Some("The game is over.".to_owned()));
            }
            ("hint", "") => {
                let hint = self.game.hint().map_or("none".to_owned(), write);
                return Ok(Some(format!("Hint: {hint}")));
            }
            ("moves", "") => {
                let moves: Vec<String> = moves_of(position).into_iter().map(write).collect();
                return Ok(Some(moves.join(" ")));
            }
            ("save" | "load", "") => {
                return Err(Error::argument("which file?").fix(format!("write {command} FILE")));
            }
            ("save", name) => return self.save(name).map(Some),
            ("load", name) => self.replace(self.load(name)?),
            ("new", "") => {
                let (seats, seed) = (self.game.seats.clone(), self.game.seed.wrapping_add(1));
                self.replace(LiveGame::new(&self.game.usual_start, None, seats, seed)?);
            }
            ("undo" | "u", "") => match self.game.undo_ply() {
                Some(ply) => self.game.go_back_to(ply),
                None => return Err(Error::argument("you have no move to take back")),
            },
            _ => match self.game.read_move(line) {
                Ok(mv) => self.game.play(mv),
                Err(error) => return Err(mistyped(&command).unwrap_or(error)),
            },
        }
        Ok(None)
    }

    fn replace(&mut self, game: LiveGame) {
        self.game = game;
        self.saved.clear();
    }

    /// Plays whatever needs no choice of the user's, and shows where that leaves the game.
    fn play_until_users_turn(&mut self) -> Result<()> {
        while self.game.is_machines_turn() || self.game.forced_pass().is_some() {
            let mv = self.game.automatic_move()?;
            let position = self.game.position();
            let mover = position.side_names()[position.side_to_move().index()];
            output::result(match self.game.forced_pass() {
                Some(_) => format!("{mover} has no move, and passes."),
                None => format!("{mover} plays {}.", position.write_move(mv)),
            })?;
            self.game.play(mv);
        }

        let position = self.game.position();
        let mut lines = board::draw_game(&self.game, self.side);
        if let Some(counts) = self.game.piece_counts() {
            let [first, second] = position.side_names();
            lines.push(format!("{first} {}, {second} {}", counts[0], counts[1]));
        }
        if let Some(mut result) = self.game.result() {
            if let Some(reason) = position.end_reason() {
                result += &format!(": {reason}");
            }
            lines.push(format!("{result}. Type new, undo, save FILE or quit."));
        }
        output::result(format_args!("\n{}\n", lines.join("\n")))
    }

    fn prompt(&self) -> String {
        let position = self.game.position();
        let colour = position.side_names()[self.side.index()];
        let legal = moves_of(position);
        match legal.get(legal.len() / 2) {
            Some(&example) if self.game.record().moves.len() < 2 => {
                format!("{colour}, as in {}> ", position.write_move(example))
            }
            Some(_) => format!("{colour}> "),
            None => "> ".to_owned(),
        }
    }

    /// The path of a record, with the game's usual extension if `name` has none.
    fn path(&self, name: &str) -> PathBuf {
        let path = Path::new(name);
        let usual_extension = self.game.position().usual_record_extension();
        let extension = path.extension().unwrap_or(usual_extension.as_ref());
        path.with_extension(extension)
    }

    fn save(&mut self, name: &str) -> Result<String> {
        let path = self.path(name);
        let start = &self.game.usual_start;
        let extension = self.registry.record_extension_for(&path, start)?;
        if !start.can_record_setup(extension) && !self.game.began_as_usual() {
            let error =
                Error::argument("this format cannot hold the position that this game began from");
            let mut formats = start.info().record_formats.iter();
            let able = formats.find(|format| format.holds_setup);
            let extension = able.map_or(extension, |format| format.extension);
            let fix = format!("end the name in .{extension}");
            return Err(error.in_file(path).fix(fix));
        }
        if path.symlink_metadata().is_ok() && !self.saved.contains(&path) {
            let error = Error::argument("this file exists already");
            return Err(error.in_file(path).fix("choose another name"));
        }
        atomic::write(&path, self.game.write_file(extension).as_bytes())?;
        self.saved.push(path.clone());
        Ok(format!("Saved {}.", output::shell_path(&path)))
    }

    /// The game in a record, on the record's own board and between the present players.
    fn load(&self, name: &str) -> Result<LiveGame> {
        let mut file = RecordFile::open(self.registry, &self.path(name), 1)?;
        // The game that is being played says what a doubtful file holds.
        file.is_game_stated = true;
        let setup = file.setup_over(self.registry, self.game.position().setup().clone())?;
        let start = self.registry.start(&setup)?;
        let seats = self.game.seats.clone();
        let game = LiveGame::new(&start, Some(file.replay(&start)?), seats, self.game.seed)?;
        if let Some(note) = file.note(&start) {
            output::warn(note);
        }
        Ok(game)
    }
}
