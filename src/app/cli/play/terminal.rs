//! A game in the terminal: show the board, read a line, do what it says.

use crate::{
    Error, Result,
    app::{
        cli::{board, input, output},
        play::LiveGame,
    },
    core::{
        error::{excerpt, printable},
        game::{Game, Notation, Side, moves_of},
        record_files::RecordFile,
        registry::Registry,
        store::atomic,
    },
};
use std::path::{Path, PathBuf};

const COMMANDS: [&str; 8] = [
    "undo", "hint", "moves", "save", "load", "new", "help", "quit",
];
const HELP: &str = "Type a move, or undo, hint, moves, save FILE, load FILE, new, help or quit.";

struct Terminal<'a> {
    registry: &'a Registry,
    game: LiveGame,
    /// The user's side.
    side: Side,
    /// The files that this game has written, and so may write again.
    saved: Vec<PathBuf>,
}

pub(super) fn play(registry: &Registry, game: LiveGame, side: Side) -> Result<()> {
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
            ("new", "") => self.replace(self.game.rematch()?),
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
