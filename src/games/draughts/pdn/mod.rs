//! Games of Russian draughts in Portable Draughts Notation 3.0.

mod reader;
#[cfg(test)]
mod tests;

use crate::{
    Result,
    core::{
        game::{Game, Notation, Outcome, Side, notation::square_of_cell},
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
    write: Some(write),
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
    // PDN 3.0 ends every game so, and leaves the result to its tag.
    words.push("*".to_owned());
    tagged::write(&tags, record.dealt, &words)
}

/// Writes each move, with a number before White's moves and before a first move by Black.
fn numbered_moves(start: &Draughts, moves: &[Move]) -> Vec<String> {
    let first_ply = start.side_to_move().index();
    let mut words = Vec::new();
    let mut position = start.clone();
    for (ply, &mv) in (first_ply..).zip(moves) {
        let written = write_move(&position, mv);
        position.play_unchecked(mv);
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

/// Writes a move with its first and last square alone, unless another move has the same two.
fn write_move(position: &Draughts, mv: Move) -> String {
    let ends = |mv| {
        let path = position.path(mv);
        [path.first().copied(), path.last().copied()]
    };
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let is_ambiguous = moves
        .iter()
        .any(|&other| other != mv && ends(other) == ends(mv));

    let diagram = position.diagram();
    let cells: Vec<usize> = if is_ambiguous {
        // A king that goes straight on must be said to land just behind the piece that it took,
        // which is the path with the shortest hops first.
        let row = |cell: usize| cell / diagram.size;
        let hops = |path: &Vec<usize>| -> Vec<usize> {
            path.windows(2)
                .map(|hop| row(hop[0]).abs_diff(row(hop[1])))
                .collect()
        };
        position
            .paths(mv)
            .into_iter()
            .min_by_key(hops)
            .unwrap_or_default()
    } else {
        ends(mv).into_iter().flatten().collect()
    };
    let squares: Vec<String> = cells
        .iter()
        .filter_map(|&cell| square_of_cell(&diagram, cell))
        .collect();
    let is_capture = position.write_move(mv).contains(':');
    squares.join(if is_capture { ":" } else { "-" })
}
