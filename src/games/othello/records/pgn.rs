//! Othello games with tags, as in the PGN files that are made from the WTHOR database.

use crate::{
    Result,
    core::{
        game::{Game, Notation, Outcome, Side, play_moves, write_moves},
        record::{
            FoundGame, Record, RecordFormat,
            tagged::{self, TaggedGame},
        },
    },
    games::othello::rules::Othello,
};

pub(crate) const FORMAT: RecordFormat<Othello> = RecordFormat {
    extension: tagged::EXTENSION,
    is_usual: false,
    holds_many_games: true,
    holds_setup: true,
    write: Some(write),
    find: |wanted| tagged::find(wanted, is_result, read),
};

fn read(game: &TaggedGame<'_>) -> Result<FoundGame<Othello>> {
    if let Some(fault) = &game.fault {
        return Err(fault.clone());
    }
    let mut start = Othello::default();
    if let Some(text) = game.tag("fen") {
        let position = start.read_position(text);
        start = position.map_err(|error| error.at("tag fen"))?;
    }
    let unmarked = game.words.join(" ").replace(['!', '?'], "");
    let moves = play_moves(&mut start.clone(), &unmarked)?;

    let mut results = game.result.into_iter().chain(game.tag("result"));
    let record = game.record(start, moves, results.find_map(read_outcome));
    Ok(FoundGame::of(record, None))
}

fn is_result(word: &str) -> bool {
    word == "*" || read_outcome(word).is_some()
}

/// Reads Black's discs or points and then White's, as in `34-30` or `0-1`.
fn read_outcome(word: &str) -> Option<Outcome> {
    if matches!(word, "1/2-1/2" | "½-½") {
        return Some(Outcome::Draw);
    }
    let (black, white) = word.trim().split_once('-')?;
    let comparison = black.parse::<u8>().ok()?.cmp(&white.parse().ok()?);
    Some(Outcome::by_count(Side::First, comparison))
}

/// Writes a game. Passes are left out, as other programs expect.
fn write(record: &Record<Othello>) -> String {
    let mut squares = write_moves(&record.start, &record.moves);
    squares.retain(|written| written != "pass");
    let end = record.position_after(record.moves.len());
    let result = if record.result.is_some() && record.result == end.outcome() {
        let [black, white] = Side::BOTH.map(|side| end.discs(side).count_ones());
        format!("{black}-{white}")
    } else {
        tagged::write_result(record.result).to_owned()
    };

    let mut words = Vec::new();
    for (number, pair) in (1..).zip(squares.chunks(2)) {
        words.push(format!("{number}. {}", pair.join(" ")));
    }
    words.push(result.clone());
    let tags = [("Result", result.as_str())];
    tagged::write(record, &tags, Othello::write_position, &words)
}
