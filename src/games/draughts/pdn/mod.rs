//! Games of Russian draughts in Portable Draughts Notation 3.0.

mod reader;
#[cfg(test)]
mod tests;

use crate::{
    Result,
    core::{
        game::{Game, Outcome, Side, notation::write_moves},
        record::{FoundGame, Record, RecordFormat, pick_game, tagged},
        text::decode_keeping_line_ends,
    },
    games::draughts::rules::{Draughts, Move},
};

/// PDN's number for Russian draughts.
const GAME_TYPE: &str = "25";

pub(crate) const FORMAT: RecordFormat<Draughts> = RecordFormat {
    extension: "pdn",
    is_usual: true,
    holds_many_games: true,
    holds_setup: true,
    write,
    find,
};

fn find(bytes: &[u8], number: usize) -> Result<FoundGame<Draughts>> {
    let text = decode_keeping_line_ends(bytes)?;
    let game = pick_game(tagged::games(&text, reader::is_result), number)?;
    reader::read(&game).map_err(|error| error.at(format!("game {number}")))
}

fn write(record: &Record<Draughts>) -> String {
    let result = match record.result {
        Some(Outcome::Win(Side::First)) => "1-0",
        Some(Outcome::Win(Side::Second)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let [white, black] = &record.names;
    let mut tags = vec![
        ("White", white.as_str()),
        ("Black", black),
        ("Result", result),
        ("GameType", GAME_TYPE),
    ];
    let fen = record.start.write_position();
    if fen != Draughts::default().write_position() {
        tags.push(("FEN", &fen));
    }

    let mut words = numbered_moves(&record.start, &record.moves);
    words.push(result.to_owned());
    tagged::write(&tags, record.dealt, &words)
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
