//! A game in the terminal: show the board, read a line, do what it says.

use super::Terms;
use crate::{
    Error, Result,
    app::{
        cli::{board, input, output},
        play::{GameSession, View},
    },
    core::{
        error::{excerpt, printable},
        game::{Look, Side},
        record::Format,
        store::atomic,
    },
};
use std::path::{Path, PathBuf};

const COMMANDS: [&str; 8] = [
    "undo", "hint", "moves", "save", "load", "new", "help", "quit",
];
const HELP: &str = "Type a move, or undo, hint, moves, save FILE, load FILE, new, help or quit.";

struct Terminal {
    terms: Terms,
    session: Box<dyn GameSession>,
    /// The files that this game has written, and so may write again.
    saved: Vec<PathBuf>,
}

pub(super) fn play(terms: Terms, session: Box<dyn GameSession>) -> Result<()> {
    let (view, rival) = (session.view(), printable(&terms.rival.label()));
    output::result(format_args!(
        "{}: you are {} against {rival}.\n{HELP}",
        terms.setup,
        view.name(terms.side)
    ))?;
    let mut terminal = Terminal {
        terms,
        session,
        saved: Vec::new(),
    };
    terminal.go_on()?;
    while let Some(line) = input::line(&terminal.prompt())? {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
        let outcome = match (
            word.to_lowercase().as_str(),
            rest.trim().trim_matches(['"', '\'']),
        ) {
            ("", _) => Ok(false),
            ("quit" | "exit" | "q", "") => break,
            ("help" | "?", "") => output::result(HELP).map(|()| false),
            ("undo" | "u", "") => terminal.undo(),
            ("hint", "") => terminal.hint().map(|()| false),
            ("moves", "") => terminal.list_moves().map(|()| false),
            ("new", "") => terminal.start_again().map(|()| true),
            (command @ ("save" | "load"), "") => {
                Err(Error::argument("which file?").fix(format!("write {command} FILE")))
            }
            ("save", name) => terminal.save(name).map(|()| false),
            ("load", name) => terminal.load(name).map(|()| true),
            (word, _) => terminal
                .session
                .play(&line)
                .map(|()| true)
                .map_err(|error| mistyped(word).unwrap_or(error)),
        };
        match outcome {
            Ok(true) => terminal.go_on()?,
            Ok(false) => {}
            Err(error) => output::note(error),
        }
    }
    Ok(())
}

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
    /// Plays whatever needs no choice of the user's, and shows where that leaves the game.
    fn go_on(&mut self) -> Result<()> {
        loop {
            let view = self.session.view();
            let step = match view.forced_pass() {
                Some(pass) => pass.clone(),
                None if view.outcome.is_none() && view.side_to_move != self.terms.side => {
                    self.session.choose()?
                }
                None => return self.show(&view),
            };
            let deed = if step.is_pass() {
                "has no move, and passes".to_owned()
            } else {
                format!("plays {}", step.text)
            };
            output::result(format_args!("{} {deed}.", view.name(view.side_to_move)))?;
            self.session.play(&step.text)?;
        }
    }

    fn show(&self, view: &View) -> Result<()> {
        let is_flipped = view.diagram.look == Look::Men && self.terms.side == Side::Second;
        let mut lines = board::draw_game(view, is_flipped);
        if let Some([first, second]) = view.counts() {
            lines.push(format!(
                "{} {first}, {} {second}",
                view.side_names[0], view.side_names[1]
            ));
        }
        lines.extend(
            view.result()
                .map(|result| format!("{result}. Type new, undo, save FILE or quit.")),
        );
        output::result(format_args!("\n{}\n", lines.join("\n")))
    }

    fn prompt(&self) -> String {
        let view = self.session.view();
        match view.legal.get(view.legal.len() / 2) {
            Some(example) if view.history.len() < 2 => {
                format!("{}, as in {}> ", view.name(self.terms.side), example.text)
            }
            Some(_) => format!("{}> ", view.name(self.terms.side)),
            None => "> ".to_owned(),
        }
    }

    fn undo(&mut self) -> Result<bool> {
        self.session
            .take_back()
            .then_some(true)
            .ok_or_else(|| Error::argument("you have no move to take back"))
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
        self.terms.seed = self.terms.seed.wrapping_add(1);
        self.session = self.terms.open(None)?;
        self.saved.clear();
        Ok(())
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = Path::new(name);
        path.with_extension(
            path.extension().unwrap_or(
                Format::usual_for(self.terms.setup.game)
                    .extension()
                    .as_ref(),
            ),
        )
    }

    fn save(&mut self, name: &str) -> Result<()> {
        let path = self.path(name);
        let format = Format::holding(&path, self.terms.setup.game)?;
        if matches!(format, Format::Text | Format::Psq) && !self.session.began_as_usual() {
            let error =
                Error::argument("this format cannot hold the position that this game began from");
            return Err(error.in_file(path).fix("leave out the extension"));
        }
        if path.symlink_metadata().is_ok() && !self.saved.contains(&path) {
            return Err(Error::argument("this file exists already")
                .in_file(path)
                .fix("choose another name"));
        }
        atomic::write(&path, self.session.record(format).as_bytes())?;
        output::result(format_args!("Saved {}.", output::word(&path)))?;
        self.saved.push(path);
        Ok(())
    }

    fn load(&mut self, name: &str) -> Result<()> {
        self.session = self.terms.load(&self.path(name))?;
        self.saved.clear();
        Ok(())
    }
}
