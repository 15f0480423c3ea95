//! A game in the terminal: show the board, read a line, do what it says.

use super::GameSettings;
use crate::{
    Error, Result,
    app::{
        cli::{board, input, output},
        play::{GameSession, View},
    },
    core::{
        error::{excerpt, printable},
        game::{Look, Side},
        store::atomic,
    },
};
use std::path::{Path, PathBuf};

const COMMANDS: [&str; 8] = [
    "undo", "hint", "moves", "save", "load", "new", "help", "quit",
];
const HELP: &str = "Type a move, or undo, hint, moves, save FILE, load FILE, new, help or quit.";

/// What the loop does after a line of input.
enum Next {
    /// The position is as it was, so ask again.
    Prompt,
    /// The position has changed, so let the opponent answer and show the board.
    PlayOn,
    Quit,
}

struct Terminal {
    settings: GameSettings,
    session: GameSession,
    /// The files that this game has written, and so may write again.
    saved: Vec<PathBuf>,
}

pub(super) fn play(settings: GameSettings, session: GameSession) -> Result<()> {
    let view = session.view();
    let mut opponent = printable(&settings.opponent.label());
    if let Some(strength) = settings.opponent.strength() {
        opponent += &format!(" ({strength})");
    }
    output::result(format_args!(
        "{}: you are {} against {opponent}.\n{HELP}",
        settings.start.title(),
        view.name(settings.side)
    ))?;
    let mut terminal = Terminal {
        settings,
        session,
        saved: Vec::new(),
    };
    terminal.play_until_users_turn()?;
    while let Some(line) = input::line(&terminal.prompt())? {
        match terminal.execute(&line) {
            Ok(Next::Prompt) => {}
            Ok(Next::PlayOn) => terminal.play_until_users_turn()?,
            Ok(Next::Quit) => break,
            Err(error) => output::note(error),
        }
    }
    Ok(())
}

/// An error that suggests the command one typing slip away from `word`, if there is one.
fn mistyped(word: &str) -> Option<Error> {
    let near = COMMANDS
        .into_iter()
        .find(|command| strsim::damerau_levenshtein(command, word) <= 1)?;
    Some(
        Error::argument(format!("`{}` is not understood here", excerpt(word)))
            .fix(format!("did you mean {near}?")),
    )
}

impl Terminal {
    /// Carries out a line of input, which is a command or else a move.
    fn execute(&mut self, line: &str) -> Result<Next> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let command = word.to_lowercase();
        let argument = rest.trim().trim_matches(['"', '\'']);
        match (command.as_str(), argument) {
            ("", _) => Ok(Next::Prompt),
            ("quit" | "exit" | "q", "") => Ok(Next::Quit),
            ("help" | "?", "") => output::result(HELP).and(Ok(Next::Prompt)),
            ("undo" | "u", "") => self.undo().and(Ok(Next::PlayOn)),
            ("hint", "") => self.hint().and(Ok(Next::Prompt)),
            ("moves", "") => self.list_moves().and(Ok(Next::Prompt)),
            ("new", "") => self.start_again().and(Ok(Next::PlayOn)),
            ("save" | "load", "") => {
                Err(Error::argument("which file?").fix(format!("write {command} FILE")))
            }
            ("save", name) => self.save(name).and(Ok(Next::Prompt)),
            ("load", name) => self.load(name).and(Ok(Next::PlayOn)),
            _ => match self.session.play(line) {
                Ok(()) => Ok(Next::PlayOn),
                Err(error) => Err(mistyped(&command).unwrap_or(error)),
            },
        }
    }

    /// Plays whatever needs no choice of the user's, and shows where that leaves the game.
    fn play_until_users_turn(&mut self) -> Result<()> {
        loop {
            let view = self.session.view();
            let step = match view.forced_pass() {
                Some(pass) => pass.clone(),
                None if view.outcome.is_none() && view.side_to_move != self.settings.side => {
                    self.session.choose()?
                }
                None => return self.show(&view),
            };
            let action = if step.is_pass() {
                "has no move, and passes".to_owned()
            } else {
                format!("plays {}", step.text)
            };
            output::result(format_args!("{} {action}.", view.name(view.side_to_move)))?;
            self.session.play(&step.text)?;
        }
    }

    fn show(&self, view: &View) -> Result<()> {
        let is_flipped = view.diagram.look == Look::Men && self.settings.side == Side::Second;
        let mut lines = board::draw_game(view, is_flipped);
        if let Some([first, second]) = view.counts() {
            lines.push(format!(
                "{} {first}, {} {second}",
                view.side_names[0], view.side_names[1]
            ));
        }
        if let Some(mut result) = view.result() {
            if let Some(reason) = &view.end_reason {
                result += &format!(": {reason}");
            }
            lines.push(format!("{result}. Type new, undo, save FILE or quit."));
        }
        output::result(format_args!("\n{}\n", lines.join("\n")))
    }

    fn prompt(&self) -> String {
        let view = self.session.view();
        match view.legal.get(view.legal.len() / 2) {
            Some(example) if view.history.len() < 2 => {
                format!(
                    "{}, as in {}> ",
                    view.name(self.settings.side),
                    example.text
                )
            }
            Some(_) => format!("{}> ", view.name(self.settings.side)),
            None => "> ".to_owned(),
        }
    }

    fn undo(&mut self) -> Result<()> {
        if self.session.take_back() {
            Ok(())
        } else {
            Err(Error::argument("you have no move to take back"))
        }
    }

    fn hint(&self) -> Result<()> {
        let step = self
            .session
            .hint()
            .ok_or_else(|| Error::argument("the game is over"))?;
        output::result(format_args!("Hint: {}", step.text))
    }

    fn list_moves(&self) -> Result<()> {
        let moves: Vec<String> = self
            .session
            .view()
            .legal
            .into_iter()
            .map(|step| step.text)
            .collect();
        output::result(if moves.is_empty() {
            "The game is over.".to_owned()
        } else {
            moves.join(" ")
        })
    }

    fn start_again(&mut self) -> Result<()> {
        self.settings.seed = self.settings.seed.wrapping_add(1);
        self.session = self.settings.open(None)?;
        self.saved.clear();
        Ok(())
    }

    /// The path of a record, with the game's usual extension if `name` has none.
    fn path(&self, name: &str) -> PathBuf {
        let path = Path::new(name);
        let start = &self.settings.start;
        let usual_extension = start.usual_record_extension();
        let extension = path.extension().unwrap_or(usual_extension.as_ref());
        path.with_extension(extension)
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let path = self.path(name);
        let start = &self.settings.start;
        let extension = self.settings.registry.record_extension_for(&path, start)?;
        if !start.can_record_setup(extension) && !self.session.began_as_usual() {
            let error =
                Error::argument("this format cannot hold the position that this game began from");
            let mut formats = start.info().record_formats.iter();
            let able = formats.find(|format| format.holds_setup);
            let extension = able.map_or(extension, |format| format.extension);
            return Err(error
                .in_file(path)
                .fix(format!("end the name in .{extension}")));
        }
        if path.symlink_metadata().is_ok() && !self.saved.contains(&path) {
            return Err(Error::argument("this file exists already")
                .in_file(path)
                .fix("choose another name"));
        }
        atomic::write(&path, self.session.record(extension).as_bytes())?;
        output::result(format_args!("Saved {}.", output::shell_path(&path)))?;
        self.saved.push(path);
        Ok(())
    }

    fn load(&mut self, name: &str) -> Result<()> {
        self.session = self.settings.load(&self.path(name))?;
        self.saved.clear();
        Ok(())
    }
}
