//! A game in the terminal: the commands, and what is printed between them.

use super::prompt;
use crate::{
    Error, Result,
    app::{
        cli::{board, output},
        play::{LiveGame, Seat, Turn},
    },
    core::{
        engine::{OpeningRule, Stopper},
        error::{excerpt, printable},
        game::{Game, Notation, Side, moves_of, notation::write_moves},
        record_files::RecordFile,
        registry::Registry,
        store::atomic,
    },
};
use crossterm::terminal::{Clear, ClearType};
use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

const COMMANDS: [&str; 9] = [
    "undo", "hint", "moves", "thinking", "save", "load", "new", "help", "quit",
];
const HELP: &str =
    "Type a move, or undo, hint, moves, thinking, save FILE, load FILE, new, help or quit.";

/// A game in the terminal: show the board, read a line, do what it says.
struct Terminal<'a> {
    registry: &'a Registry,
    game: LiveGame,
    /// Where each sits when a game begins.
    seats: [Seat; 2],
    shows_thinking: bool,
    /// The files that this game has written, and so may write again.
    saved: Vec<PathBuf>,
}

pub(super) fn play(registry: &Registry, game: LiveGame, shows_thinking: bool) -> Result<()> {
    let mut terminal = Terminal {
        registry,
        seats: game.seats.clone(),
        game,
        shows_thinking,
        saved: Vec::new(),
    };
    output::result(format_args!("{}\n{HELP}", terminal.introduction()))?;
    terminal.play_until_users_turn()?;
    while let Some(line) = prompt::read_line(&terminal.game, terminal.side())? {
        if terminal.game.check_flag() {
            terminal.show_position()?;
        }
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
    /// The user's side, which a choice under Swap2 may change.
    fn side(&self) -> Side {
        if self.game.seats[0].is_person() {
            Side::First
        } else {
            Side::Second
        }
    }

    fn introduction(&self) -> String {
        let (game, side) = (&self.game, self.side());
        let seat = &game.seats[(!side).index()];
        let mut opponent = printable(&seat.label());
        if let Some(strength) = seat.strength(game.terms().clock) {
            opponent += &format!(" ({strength})");
        }
        let roles = match game.opening_task() {
            Some(_) => ["the opener under Swap2", "the first to choose under Swap2"],
            None => game.position().side_names(),
        };
        let title = game.position().title();
        format!(
            "{title}: you are {} against {opponent}.",
            roles[side.index()]
        )
    }

    /// Carries out a command or else a move. Returns its reply, or `None` if the position changes.
    fn execute(&mut self, line: &str) -> Result<Option<String>> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let command = word.to_lowercase();
        let argument = rest.trim().trim_matches(['"', '\'']);
        let position = self.game.position();
        let write = |mv| position.write_move(mv);
        match (command.as_str(), argument) {
            ("help" | "?", "") => return Ok(Some(HELP.to_owned())),
            ("hint" | "moves", "") if self.game.outcome().is_some() => {
                return Ok(Some("The game is over.".to_owned()));
            }
            ("hint", "") if self.game.opening_task().is_some() => {
                return Ok(Some(
                    "There is no hint until the colours are settled.".to_owned(),
                ));
            }
            ("thinking", "") => {
                self.shows_thinking = !self.shows_thinking;
                let state = if self.shows_thinking {
                    "shown"
                } else {
                    "hidden"
                };
                return Ok(Some(format!("Your opponent's thinking is now {state}.")));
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
                let (seats, seed) = (self.seats.clone(), self.game.seed.wrapping_add(1));
                let game = LiveGame::new(&self.game.usual_start, None, seats, seed)?;
                self.replace(game.with_terms(self.game.terms())?);
            }
            ("undo" | "u", "") => match self.game.undo_ply() {
                Some(ply) => self.game.go_back_to(ply),
                None => return Err(Error::argument("you have no move to take back")),
            },
            _ if !self.game.open_choices().is_empty() => match self.game.read_choice(line) {
                Ok(choice) => {
                    self.game.choose(choice);
                    self.tell_choice()?;
                }
                Err(error) => return Err(mistyped(&command).unwrap_or(error)),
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
            self.take_automatic_turn()?;
        }
        self.show_position()?;
        self.game.run_clock(true);
        Ok(())
    }

    fn take_automatic_turn(&mut self) -> Result<()> {
        let before = self.game.position().clone();
        let is_pass = self.game.forced_pass().is_some();
        let turn = self.think()?;
        let ply = self.game.record().moves.len();
        self.game.take_turn(&turn);
        if turn.choice.is_some() && self.game.outcome().is_none() {
            self.tell_choice()?;
        }

        let mover = before.side_names()[before.side_to_move().index()];
        match write_moves(&before, &self.game.record().moves[ply..]).as_slice() {
            [] => Ok(()),
            _ if is_pass => output::result(format_args!("{mover} has no move, and passes.")),
            [mv] => output::result(format_args!("{mover} plays {mv}.")),
            stones => output::result(format_args!("Your opponent places {}.", stones.join(" "))),
        }
    }

    /// Works out the opponent's turn. A score or a variation would give away what it has seen, so
    /// unless the user asks for those, only the depth and the nodes show, and only while it thinks.
    fn think(&self) -> Result<Turn> {
        let mut is_line_open = false;
        let turn = self
            .game
            .automatic_turn(Stopper::default(), &mut |found, evaluation| {
                let (depth, nodes) = (found.depth, output::count(found.nodes));
                let effort = format!("depth {depth:2}  {nodes:>11} nodes");
                if self.shows_thinking {
                    let score = evaluation.verdict.to_string();
                    let line = write_moves(self.game.position(), &found.lines[0].moves).join(" ");
                    output::note(format_args!("{effort}  {score:>8}  {line}"));
                } else if prompt::can_redraw() {
                    is_line_open = true;
                    prompt::redraw(format_args!("\r{effort}"));
                }
            });
        if is_line_open {
            prompt::redraw(format_args!("\r{}", Clear(ClearType::CurrentLine)));
        }
        turn
    }

    /// Says what has just been chosen under Swap2, and which colour that leaves the user.
    fn tell_choice(&self) -> Result<()> {
        let mut news = printable(&self.game.recent_choice().unwrap_or_default());
        if self.game.opening_task().is_none() {
            let colour = self.game.position().side_names()[self.side().index()];
            news += &format!(" You are {colour}.");
        }
        output::result(news)
    }

    fn show_position(&self) -> Result<()> {
        let position = self.game.position();
        let mut lines = board::draw_game(&self.game, self.side());
        if let Some(counts) = self.game.piece_counts() {
            let [first, second] = position.side_names();
            lines.push(format!("{first} {}, {second} {}", counts[0], counts[1]));
        }
        // Someone at a keyboard has the clocks in the prompt.
        if !io::stdin().is_terminal() {
            lines.extend(prompt::clocks(&self.game, self.side()));
        }
        lines.extend(self.game.opening_task().map(str::to_owned));
        if let Some(mut result) = self.game.result() {
            if let Some(reason) = self.game.end_reason() {
                result += &format!(": {reason}");
            }
            lines.push(format!("{result}. Type new, undo, save FILE or quit."));
        }
        output::result(format_args!("\n{}\n", lines.join("\n")))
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
        let mut terms = self.game.terms();
        if start.info().check_opening_rule(terms.opening_rule).is_err() {
            terms.opening_rule = OpeningRule::Free;
        }
        if let Some(note) = file.note(&start) {
            output::warn(note);
        }
        game.with_terms(terms)
    }
}
