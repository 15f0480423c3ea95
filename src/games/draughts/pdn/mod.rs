//! Games of Russian draughts in Portable Draughts Notation 3.0.

#[cfg(test)]
mod tests;

use super::rules::{Draughts, Move, Numbering, SEPARATORS};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side},
        record::{
            FoundGame, MOST_PLIES, Record, RecordFormat,
            tagged::{self, TaggedGame},
        },
    },
};

/// PDN's number for Russian draughts.
const GAME_TYPE: &str = "25";

pub(crate) const FORMAT: RecordFormat<Draughts> = RecordFormat {
    extension: "pdn",
    is_usual: true,
    holds_many_games: true,
    holds_setup: true,
    write: Some(write),
    find: |wanted| tagged::find(wanted, is_result, read),
};

fn write(record: &Record<Draughts>) -> String {
    let result = tagged::write_result(record.result);
    let tags = [("Result", result), ("GameType", GAME_TYPE)];

    // A number stands before White's moves, and before a first move by Black.
    let first_ply = record.start.side_to_move().index();
    let mut words = Vec::new();
    let mut position = record.start.clone();
    for (ply, &mv) in (first_ply..).zip(&record.moves) {
        let written = position.write_move_briefly(mv);
        position.play_unchecked(mv);
        words.push(match ply % 2 {
            0 => format!("{}. {written}", ply / 2 + 1),
            _ if ply == first_ply => format!("1... {written}"),
            _ => written,
        });
    }
    // PDN 3.0 ends every game so, and leaves the result to its tag.
    words.push("*".to_owned());
    tagged::write(record, &tags, Draughts::write_position, &words)
}

/// A game's moves as far as they have been read.
#[derive(Default)]
struct PdnReader {
    numbering: Numbering,
    start: Draughts,
    position: Draughts,
    moves: Vec<Move>,
    /// How many moves were read before the latest set-up.
    dropped_moves: usize,
}

fn read(game: &TaggedGame<'_>) -> Result<FoundGame<Draughts>> {
    let mut reader = PdnReader::default();
    if let Some(value) = game.tag("gametype") {
        reader.numbering = read_game_type(value).map_err(|error| error.at("tag gametype"))?;
    }
    if let Some(fen) = game.tag("fen").filter(|fen| !fen.trim().is_empty()) {
        reader.set_up(fen).map_err(|error| error.at("tag fen"))?;
    }
    for word in join_spaced_moves(&game.words) {
        let played = reader.read_word(&word);
        played.map_err(|error| error.at(reader.place()))?;
    }
    match game.fault.clone() {
        // Before the first move, the fault may as well lie among the tags.
        Some(fault) if reader.moves.is_empty() => return Err(fault),
        Some(fault) => return Err(fault.at(reader.place())),
        None => {}
    }

    let dropped = reader.dropped_moves;
    let mut record = game.record(reader.start, reader.moves, read_result(game)?);
    record.dealt = record.dealt.saturating_sub(dropped);
    let note = (dropped > 0).then(|| {
        format!("a position is set up after {dropped} moves, so the game is read from there")
    });
    Ok(FoundGame::of(record, note))
}

impl PdnReader {
    /// Names the move that comes next.
    fn place(&self) -> String {
        let number = (self.start.side_to_move().index() + self.moves.len()) / 2 + 1;
        let mover = self.position.side_names()[self.position.side_to_move().index()];
        format!("{mover}'s move {number}")
    }

    fn set_up(&mut self, fen: &str) -> Result<()> {
        self.start = Draughts::from_fen(fen, self.numbering)?;
        self.position = self.start.clone();
        self.dropped_moves += self.moves.len();
        self.moves.clear();
        Ok(())
    }

    /// Reads a set-up, or else moves that may carry numbers and marks such as `!?`.
    fn read_word(&mut self, word: &str) -> Result<()> {
        let lowered = word.to_lowercase();
        if let Some(setup) = lowered.strip_prefix('/') {
            let fen = setup.trim_start().trim_start_matches("fen");
            return self.set_up(&fen.replace(['"', '/'], ""));
        }
        let mut rest = skip_annotations(&lowered);
        while !rest.is_empty() {
            rest = skip_annotations(self.play(rest)?);
        }
        Ok(())
    }

    /// Plays the move with which `text` begins, and returns the rest.
    fn play<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        if self.moves.len() == MOST_PLIES {
            return Err(tagged::too_long());
        }
        // Between people a draw must be claimed, and here nobody did.
        if self.position.outcome() == Some(Outcome::Draw) {
            self.position.postpone_draws(1);
            self.start.postpone_draws(self.moves.len() as u16 + 1);
        }
        let (mv, rest) = self.position.read_numbered_move(text, self.numbering)?;
        self.position.play_unchecked(mv);
        self.moves.push(mv);
        Ok(rest)
    }
}

/// Closes the gaps in moves such as `22 - 18` and `11x 2`.
fn join_spaced_moves(words: &[&str]) -> Vec<String> {
    let ends_in_square = |word: &str| word.ends_with(|c: char| c.is_ascii_digit());
    let mut joined: Vec<String> = Vec::new();
    for &word in words {
        match joined.last_mut() {
            Some(last)
                if last.strip_suffix(SEPARATORS).is_some_and(ends_in_square)
                    || (ends_in_square(last) && word.starts_with(SEPARATORS)) =>
            {
                last.push_str(word);
            }
            _ => joined.push(word.to_owned()),
        }
    }
    joined
}

/// Checks a tag such as `25,W,8,8,N2,0`, whose fifth field says how the squares are numbered.
fn read_game_type(value: &str) -> Result<Numbering> {
    let fields: Vec<&str> = value.split(',').map(str::trim).collect();
    if fields[0] != GAME_TYPE {
        let problem = format!("game type `{}` is not Russian draughts", excerpt(value));
        return Err(Error::notation(problem).fix(format!("give games of type {GAME_TYPE}")));
    }
    let notation = fields.get(4).map(|field| field.to_ascii_lowercase());
    Ok(match notation.as_deref() {
        Some("n0") => Numbering::BottomLeft,
        Some("n1") => Numbering::BottomRight,
        Some("n3") => Numbering::TopRight,
        _ => Numbering::TopLeft,
    })
}

/// Skips a leading move number, and marks such as `!?` on either side of it.
fn skip_annotations(text: &str) -> &str {
    const MARKS: [char; 7] = ['.', '…', '!', '?', '*', '+', ','];
    let text = text.trim_start_matches(MARKS);
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    // Digits that no dot follows belong to a numeric move.
    if after_digits.is_empty() || after_digits.starts_with(['.', '…']) {
        after_digits.trim_start_matches(MARKS)
    } else {
        text
    }
}

/// The result as the file states it, since a game may end by resignation or agreement.
fn read_result(game: &TaggedGame<'_>) -> Result<Option<Outcome>> {
    let tagged = game.tag("result").map(str::trim).and_then(read_outcome);
    let written = game.result.and_then(read_outcome);
    if tagged.is_some() && written.is_some() && tagged != written {
        let problem = "the result after the moves differs from the Result tag";
        return Err(Error::notation(problem).fix("correct one of them"));
    }
    Ok(written.or(tagged))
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
