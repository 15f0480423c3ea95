//! Games of Russian draughts in Portable Draughts Notation.

#[cfg(test)]
mod tests;
mod tokens;

use crate::core::game::{Game, Notation, Outcome, Side, notation::write_moves};
use crate::core::record::{self, FoundGame, RecordFormat, pick_game};
use crate::games::draughts::rules::{Draughts, Move};
use crate::{Error, Result, core::error::excerpt};
use std::iter::Peekable;
use tokens::{Token, Tokens};

/// PDN's number for Russian draughts.
const GAME_TYPE: &str = "25";
/// The longest line of moves that is written.
const LINE_WIDTH: usize = 79;
/// The tags that a game has only once, so that a repeat of one begins the next game.
const UNIQUE_TAGS: [&str; 6] = ["event", "white", "black", "result", "gametype", "fen"];

pub(super) const FORMAT: RecordFormat<Draughts> = RecordFormat {
    extension: "pdn",
    holds_many_games: true,
    holds_setup: true,
    write: write_record,
    find: find_record,
};

fn write_record(record: &record::Record<Draughts>) -> String {
    let names = record.names.each_ref().map(String::as_str);
    write(&record.start, &record.moves, names, record.result)
}

fn find_record(text: &str, number: usize) -> Result<FoundGame<Draughts>> {
    let Record {
        start,
        moves,
        names,
        result,
    } = pick_game(read(text)?, number)?;
    let record = record::Record {
        start,
        moves,
        names,
        result,
        forfeit: None,
    };
    Ok(FoundGame {
        size: None,
        rule: None,
        replay: Box::new(move |_| Ok(record.clone())),
    })
}

/// One game of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub start: Draughts,
    pub moves: Vec<Move>,
    /// White's name and Black's, empty where the file gives none.
    pub names: [String; 2],
    /// The result as the file states it, since a game may end by resignation or agreement.
    pub result: Option<Outcome>,
}

/// Writes one game of legal moves. It ends with a blank line, so games can be joined into a file.
pub(crate) fn write(
    start: &Draughts,
    moves: &[Move],
    [white, black]: [&str; 2],
    result: Option<Outcome>,
) -> String {
    let result = match result {
        Some(Outcome::Win(Side::First)) => "1-0",
        Some(Outcome::Win(Side::Second)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };

    let mut text = write_tag("White", white);
    text += &write_tag("Black", black);
    text += &write_tag("Result", result);
    text += &write_tag("GameType", GAME_TYPE);
    let fen = start.write_position();
    if fen != Draughts::default().write_position() {
        text += &write_tag("FEN", &fen);
    }

    let mut words = numbered_moves(start, moves);
    words.push(result.to_owned());
    format!("{text}\n{}\n\n", wrap(&words))
}

/// Writes each move, with a number before White's moves and before a first move by Black.
fn numbered_moves(start: &Draughts, moves: &[Move]) -> Vec<String> {
    let first_ply = start.side_to_move().index();
    let mut words = Vec::new();
    for (ply, written) in (first_ply..).zip(write_moves(start, moves)) {
        if ply % 2 == 0 {
            words.push(format!("{}. {written}", ply / 2 + 1));
        } else if ply == first_ply {
            words.push(format!("1... {written}"));
        } else {
            words.push(written);
        }
    }
    words
}

/// Joins words into lines of at most [`LINE_WIDTH`] columns.
fn wrap(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in words {
        match lines.last_mut() {
            Some(line) if line.len() + 1 + word.len() <= LINE_WIDTH => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.clone()),
        }
    }
    lines.join("\n")
}

fn write_tag(name: &str, value: &str) -> String {
    let escaped = value
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(char::is_control, " ");
    format!("[{name} \"{escaped}\"]\n")
}

/// Reads the main line of every game. There is at least one.
pub(crate) fn read(text: &str) -> Result<Vec<Record>> {
    let mut tokens = Tokens::new(text).peekable();
    let mut records = Vec::new();
    while tokens.peek().is_some() {
        let place = format!("game {}", records.len() + 1);
        records.push(read_game(&mut tokens).map_err(|error| error.at(place))?);
    }
    if records.is_empty() {
        return Err(Error::notation("there is no game")
            .fix("give a PDN file with moves such as 1. c3-d4 f6-g5"));
    }
    Ok(records)
}

/// Reads one game, which ends at its result or where the tags of the next begin.
fn read_game(tokens: &mut Peekable<Tokens<'_>>) -> Result<Record> {
    let mut record = Record::default();
    record.read_tags(tokens)?;
    record.read_moves(tokens)?;
    Ok(record)
}

impl Record {
    fn read_tags(&mut self, tokens: &mut Peekable<Tokens<'_>>) -> Result<()> {
        let mut seen = Vec::new();
        while let Some(Ok(Token::Tag { name, value })) = tokens.peek() {
            if seen.contains(name) {
                break;
            }
            self.read_tag(name, value)
                .map_err(|error| error.at(format!("tag {name}")))?;
            if UNIQUE_TAGS.contains(&name.as_str()) {
                seen.push(name.clone());
            }
            tokens.next();
        }
        Ok(())
    }

    fn read_tag(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "white" => self.names[0] = value.to_owned(),
            "black" => self.names[1] = value.to_owned(),
            "fen" => self.start = self.start.read_position(value)?,
            "result" => self.result = read_outcome(value.trim()),
            "gametype" => check_game_type(value)?,
            _ => {}
        }
        Ok(())
    }

    fn read_moves(&mut self, tokens: &mut Peekable<Tokens<'_>>) -> Result<()> {
        let mut position = self.start.clone();
        while let Some(token) = tokens.next_if(|token| !matches!(token, Ok(Token::Tag { .. }))) {
            let number = (self.start.side_to_move().index() + self.moves.len()) / 2 + 1;
            let mover = position.side_names()[position.side_to_move().index()];
            let at_move = |error: Error| error.at(format!("{mover}'s move {number}"));

            match token {
                Ok(Token::Word(word)) if is_result(word) => return self.finish(read_outcome(word)),
                Ok(Token::Word(word)) => self.play(&mut position, word).map_err(at_move)?,
                Ok(Token::Tag { .. }) => {}
                // Before the first move, the fault may as well lie among the tags.
                Err(error) if self.moves.is_empty() => return Err(error),
                Err(error) => return Err(at_move(error)),
            }
        }
        Ok(())
    }

    /// Plays the moves in `word`, which may carry move numbers and marks such as `!?`.
    fn play(&mut self, position: &mut Draughts, word: &str) -> Result<()> {
        let lowered = word.to_lowercase();
        let mut rest = skip_annotations(&lowered);
        while !rest.is_empty() {
            let (mv, after) = position.read_move(rest)?;
            position.play_unchecked(mv);
            self.moves.push(mv);
            rest = skip_annotations(after);
        }
        Ok(())
    }

    /// Takes the result that follows the moves, which must agree with the Result tag.
    fn finish(&mut self, result: Option<Outcome>) -> Result<()> {
        if let Some(written) = result
            && let Some(tagged) = self.result
            && written != tagged
        {
            return Err(
                Error::notation("the result after the moves differs from the Result tag")
                    .fix("correct one of them"),
            );
        }
        self.result = result.or(self.result);
        Ok(())
    }
}

/// Checks a GameType tag. The fields after its first comma describe the board, and are not read.
fn check_game_type(value: &str) -> Result<()> {
    let number = value.split(',').next().unwrap_or_default();
    if number.trim() == GAME_TYPE {
        return Ok(());
    }
    let problem = format!("game type `{}` is not Russian draughts", excerpt(value));
    Err(Error::notation(problem).fix(format!("give games of type {GAME_TYPE}")))
}

/// Skips a leading move number, and marks such as `!?` on either side of it.
fn skip_annotations(text: &str) -> &str {
    const MARKS: [char; 7] = ['.', '…', '!', '?', '*', '+', ','];
    let text = text.trim_start_matches(MARKS);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    // Digits that no dot follows belong to a numeric move, which is then quoted whole in the error.
    if after_digits.is_empty() || after_digits.starts_with(['.', '…']) {
        after_digits.trim_start_matches(MARKS)
    } else {
        text
    }
}

/// Whether the word ends a game. `*` and `0-0` do so without an outcome.
fn is_result(word: &str) -> bool {
    matches!(word, "*" | "0-0") || read_outcome(word).is_some()
}

/// A win is worth one point in some files and two in others.
fn read_outcome(word: &str) -> Option<Outcome> {
    match word {
        "1-0" | "2-0" => Some(Outcome::Win(Side::First)),
        "0-1" | "0-2" => Some(Outcome::Win(Side::Second)),
        "1-1" | "1/2-1/2" | "½-½" => Some(Outcome::Draw),
        _ => None,
    }
}
