//! Othello games with tags, as in the PGN files that are made from the WTHOR database.

use crate::{
    Result,
    core::{
        game::{
            Game, Notation, Outcome, Side,
            notation::{play_moves, write_moves},
        },
        record::{
            FoundGame, Record, RecordFormat, pick_game,
            tagged::{self, TaggedGame},
        },
        text::decode_keeping_line_ends,
    },
    games::othello::rules::Othello,
};
use std::cmp::Ordering;

pub(crate) const FORMAT: RecordFormat<Othello> = RecordFormat {
    extension: tagged::EXTENSION,
    is_usual: false,
    holds_many_games: true,
    holds_setup: true,
    write: Some(write),
    find,
};

fn find(bytes: &[u8], number: usize) -> Result<FoundGame<Othello>> {
    let text = decode_keeping_line_ends(bytes)?;
    let is_result = |word: &str| word == "*" || read_outcome(word).is_some();
    let game = pick_game(tagged::games(&text, is_result), number)?;
    let record = read(&game).map_err(|error| error.at(format!("game {number}")))?;
    Ok(FoundGame::of(record))
}

fn read(game: &TaggedGame<'_>) -> Result<Record<Othello>> {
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

    let name = |tag| game.tag(tag).unwrap_or_default().to_owned();
    let mut results = game.result.into_iter().chain(game.tag("result"));
    Ok(Record {
        start,
        dealt: game.dealt().min(moves.len()),
        moves,
        names: ["black", "white"].map(name),
        result: results.find_map(read_outcome),
        forfeit: None,
    })
}

/// Reads Black's discs or points and then White's, as in `34-30` or `0-1`.
fn read_outcome(word: &str) -> Option<Outcome> {
    if matches!(word, "1/2-1/2" | "½-½") {
        return Some(Outcome::Draw);
    }
    let (black, white) = word.trim().split_once('-')?;
    let black: u8 = black.parse().ok()?;
    Some(match black.cmp(&white.parse().ok()?) {
        Ordering::Greater => Outcome::Win(Side::First),
        Ordering::Less => Outcome::Win(Side::Second),
        Ordering::Equal => Outcome::Draw,
    })
}

/// Writes a game. Passes are left out, as other programs expect.
fn write(record: &Record<Othello>) -> String {
    let written = write_moves(&record.start, &record.moves);
    let mut squares = Vec::new();
    let mut end = record.start.clone();
    for (&mv, text) in record.moves.iter().zip(written) {
        end.play_unchecked(mv);
        if mv.square().is_some() {
            squares.push(text);
        }
    }
    let result = match record.result {
        None => "*".to_owned(),
        Some(_) if record.result == end.outcome() => {
            let [black, white] = Side::BOTH.map(|side| end.discs(side).count_ones());
            format!("{black}-{white}")
        }
        Some(Outcome::Win(Side::First)) => "1-0".to_owned(),
        Some(Outcome::Win(Side::Second)) => "0-1".to_owned(),
        Some(Outcome::Draw) => "1/2-1/2".to_owned(),
    };

    let mut words = Vec::new();
    for (number, pair) in (1..).zip(squares.chunks(2)) {
        words.push(format!("{number}. {}", pair.join(" ")));
    }
    words.push(result.clone());
    let [black, white] = &record.names;
    let mut tags = vec![
        ("Black", black.as_str()),
        ("White", white),
        ("Result", &result),
    ];
    let position = record.start.write_position();
    if record.start != Othello::default() {
        tags.push(("FEN", &position));
    }
    tagged::write(&tags, record.dealt, &words)
}
