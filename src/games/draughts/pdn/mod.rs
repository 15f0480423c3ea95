//! Games of Russian draughts in Portable Draughts Notation.

#[cfg(test)]
mod tests;
mod tokens;

use crate::core::game::{Game, Notation, Outcome, Side, notation::write_moves};
use crate::games::draughts::rules::{Draughts, Move};
use crate::{Error, Result, core::error::excerpt};
use tokens::{Token, Tokens};

/// PDN's number for Russian draughts.
const GAME_TYPE: &str = "25";
const LINE_WIDTH: usize = 79;

/// One game of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    pub start: Draughts,
    pub moves: Vec<Move>,
    /// White's and Black's; empty where the file gives none.
    pub names: [String; 2],
    /// As the file states it, since a game may end by resignation or agreement.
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
    let mut text = [
        ("White", white),
        ("Black", black),
        ("Result", result),
        ("GameType", GAME_TYPE),
    ]
    .map(tag)
    .concat();
    let fen = start.write_position();
    if fen != Draughts::default().write_position() {
        text += &tag(("FEN", &fen));
    }
    let first_ply = start.side_to_move().index();
    let numbered = (first_ply..)
        .zip(write_moves(start, moves))
        .map(|(ply, mv)| match ply % 2 {
            0 => format!("{}. {mv}", ply / 2 + 1),
            _ if ply == first_ply => format!("1... {mv}"),
            _ => mv,
        });
    let mut column = LINE_WIDTH;
    for word in numbered.chain([result.to_owned()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = word.len() + if fits { column + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n\n"
}

fn tag((name, value): (&str, &str)) -> String {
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
        records.push(
            read_game(&mut tokens)
                .map_err(|error| error.at(format!("game {}", records.len() + 1)))?,
        );
    }
    if records.is_empty() {
        return Err(Error::notation("there is no game")
            .fix("give a PDN file with moves such as 1. c3-d4 f6-g5"));
    }
    Ok(records)
}

/// A game ends at its result, or where the tags of the next begin.
fn read_game(tokens: &mut std::iter::Peekable<Tokens<'_>>) -> Result<Record> {
    let mut record = Record::default();
    let mut seen = Vec::new();
    while let Some(Ok(Token::Tag { name, value })) =
        tokens.next_if(|token| matches!(token, Ok(Token::Tag { name, .. }) if !seen.contains(name)))
    {
        if record
            .read_tag(&name, value)
            .map_err(|error| error.at(format!("tag {name}")))?
        {
            seen.push(name);
        }
    }
    let mut position = record.start.clone();
    while let Some(token) = tokens.next_if(|token| !matches!(token, Ok(Token::Tag { .. }))) {
        let number = (record.start.side_to_move().index() + record.moves.len()) / 2 + 1;
        let mover = Draughts::SIDE_NAMES[position.side_to_move().index()];
        let placed = |error: Error| error.at(format!("{mover}'s move {number}"));
        // Before the first move, the fault may as well lie among the tags.
        let token = token.map_err(|error| {
            if record.moves.is_empty() {
                error
            } else {
                placed(error)
            }
        })?;
        let Token::Word(word) = token else { continue };
        if let Some(result) = read_result(word) {
            record.close(result)?;
            break;
        }
        record.play(&mut position, word).map_err(placed)?;
    }
    Ok(record)
}

impl Record {
    /// Returns whether the tag is one that a game has only once.
    fn read_tag(&mut self, name: &str, value: String) -> Result<bool> {
        match name {
            "white" => self.names[0] = value,
            "black" => self.names[1] = value,
            "fen" => self.start = self.start.read_position(&value)?,
            "result" => self.result = read_result(value.trim()).flatten(),
            "gametype" if value.split(',').next().map(str::trim) != Some(GAME_TYPE) => {
                return Err(Error::notation(format!(
                    "game type `{}` is not Russian draughts",
                    excerpt(&value)
                ))
                .fix(format!("give games of type {GAME_TYPE}")));
            }
            _ => return Ok(matches!(name, "gametype" | "event")),
        }
        Ok(true)
    }

    /// Plays the moves in `word`, which may carry move numbers and marks such as `!?`.
    fn play(&mut self, position: &mut Draughts, word: &str) -> Result<()> {
        let lowered = word.to_lowercase();
        let mut rest = skip_ornaments(&lowered);
        while !rest.is_empty() {
            let (mv, after) = position.read_move(rest)?;
            position.play_unchecked(mv);
            self.moves.push(mv);
            rest = skip_ornaments(after);
        }
        Ok(())
    }

    fn close(&mut self, result: Option<Outcome>) -> Result<()> {
        if result
            .zip(self.result)
            .is_some_and(|(written, tagged)| written != tagged)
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

fn skip_ornaments(text: &str) -> &str {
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

/// The outer `None` is a word that is no result; the inner, a game that has none.
fn read_result(word: &str) -> Option<Option<Outcome>> {
    match word {
        "1-0" | "2-0" => Some(Some(Outcome::Win(Side::First))),
        "0-1" | "0-2" => Some(Some(Outcome::Win(Side::Second))),
        "1-1" | "1/2-1/2" | "½-½" => Some(Some(Outcome::Draw)),
        "*" | "0-0" => Some(None),
        _ => None,
    }
}
