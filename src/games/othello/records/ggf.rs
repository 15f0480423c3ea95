//! The Generic Game Format of the game server GGS, which NBoard and Edax also write. A game is
//! `(;`, properties such as `PB[name]` and `B[f5/score/seconds]`, and `;)`.

use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side},
        record::{FoundGame, Record, RecordFormat, pick_game, tagged::is_blank},
        text::decode_keeping_line_ends,
    },
    games::othello::rules::Othello,
};
use std::cmp::Ordering;

pub(crate) const FORMAT: RecordFormat<Othello> = RecordFormat {
    extension: "ggf",
    is_usual: false,
    holds_many_games: true,
    holds_setup: true,
    write: None,
    find,
};

const GAME_START: &str = "(;";
const GAME_END: &str = ";)";

/// A game as far as it has been read.
struct Reader {
    record: Record<Othello>,
    position: Othello,
    has_komi: bool,
}

fn find(bytes: &[u8], number: usize) -> Result<FoundGame<Othello>> {
    let text = decode_keeping_line_ends(bytes)?;
    // The server's archives put a count before the games of each line.
    let game = pick_game(text.split(GAME_START).skip(1), number)?;
    read(game).map_err(|error| error.at(format!("game {number}")))
}

/// Reads the text that follows a game's `(;`.
fn read(mut text: &str) -> Result<FoundGame<Othello>> {
    let mut reader = Reader {
        record: Record {
            start: Othello::default(),
            moves: Vec::new(),
            dealt: 0,
            names: Default::default(),
            result: None,
            forfeit: None,
        },
        position: Othello::default(),
        has_komi: false,
    };
    while !text.trim_start_matches(is_blank).starts_with(GAME_END) {
        let (name, value, rest) = split_property(text)?;
        reader.apply(&name.to_ascii_uppercase(), value.trim())?;
        text = rest;
    }

    reader.record.result = reader.record.result.or(reader.position.outcome());
    let mut found = FoundGame::of(reader.record);
    if reader.has_komi {
        found.note = Some("the game was played with komi, which the scores leave out".to_owned());
    }
    Ok(found)
}

/// Splits `NAME[value] rest` into its three parts.
fn split_property(text: &str) -> Result<(&str, &str, &str)> {
    let text = text.trim_matches(is_blank);
    if text.is_empty() {
        return Err(Error::notation("the game has no end").fix("close it with ;)"));
    }
    if let Some((property, rest)) = text.split_once(']')
        && let Some((name, value)) = property.split_once('[')
        && name.trim_end().chars().all(|c| c.is_ascii_alphanumeric())
        // A value that lacks its `]` would swallow the next property.
        && !value.contains('[')
    {
        return Ok((name.trim_end(), value, rest));
    }
    let problem = format!("`{}` is not a property", excerpt(text));
    Err(Error::notation(problem).fix("write properties as in B[f5], and close the game with ;)"))
}

impl Reader {
    fn apply(&mut self, name: &str, value: &str) -> Result<()> {
        let lowered = value.to_lowercase();
        match name {
            "GM" if !matches!(lowered.as_str(), "othello" | "reversi") => {
                let problem = format!("`{}` is not Othello", excerpt(value));
                return Err(Error::notation(problem).fix("give a game with GM[Othello]"));
            }
            // The type is the board's size among letters, of which `a` stands for anti.
            "TY" if lowered.contains('a') => {
                let problem = "this is anti-Othello, which the side with fewer discs wins";
                return Err(Error::notation(problem).fix("give a game of the usual rules"));
            }
            "KM" => self.has_komi = value.parse().is_ok_and(|komi: f64| komi != 0.0),
            "PB" => value.clone_into(&mut self.record.names[0]),
            "PW" => value.clone_into(&mut self.record.names[1]),
            "RE" => self.record.result = read_result(value),
            "BO" => self.set_up(value).map_err(|error| error.at("BO"))?,
            "B" | "W" => {
                let place = format!("move {}", self.record.moves.len() + 1);
                let side = Side::BOTH[usize::from(name == "W")];
                self.play(side, &lowered).map_err(|error| error.at(place))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads the board's size, its squares and the side to move.
    fn set_up(&mut self, value: &str) -> Result<()> {
        if !self.record.moves.is_empty() {
            return Err(Error::notation("the board follows a move").fix("put it before the moves"));
        }
        let squares = value.trim_start_matches(|c: char| c.is_ascii_digit());
        let size = &value[..value.len() - squares.len()];
        if size != "8" {
            let problem = format!("the board's size is `{}`", excerpt(size));
            return Err(Error::notation(problem).fix("give a game on the board of size 8"));
        }
        self.position = self.position.read_position(squares)?;
        self.record.start = self.position.clone();
        Ok(())
    }

    /// Plays a move such as `f5/1.50/0.01`, after the other side's pass if that was left out.
    fn play(&mut self, side: Side, value: &str) -> Result<()> {
        let written = value.split('/').next().unwrap_or(value).trim();
        if self.position.outcome().is_some() && matches!(written, "pa" | "pass") {
            return Ok(());
        }
        if side != self.position.side_to_move() {
            let out_of_turn =
                || Error::notation("the move is out of turn").fix("let the colours alternate");
            let pass = self.position.implied_move("").ok_or_else(out_of_turn)?;
            self.position.play_unchecked(pass);
            self.record.moves.push(pass);
        }
        let (mv, "") = self.position.read_move(written)? else {
            let problem = format!("`{}` is not one move", excerpt(written));
            return Err(Error::notation(problem).fix("write a square from a1 to h8, or pass"));
        };
        self.position.play_unchecked(mv);
        self.record.moves.push(mv);
        Ok(())
    }
}

/// Reads Black's margin, as in `-12.00:r`, ignoring how the game ended.
fn read_result(value: &str) -> Option<Outcome> {
    let margin: f64 = value.split(':').next()?.trim().parse().ok()?;
    Some(match margin.partial_cmp(&0.0)? {
        Ordering::Greater => Outcome::Win(Side::First),
        Ordering::Less => Outcome::Win(Side::Second),
        Ordering::Equal => Outcome::Draw,
    })
}
