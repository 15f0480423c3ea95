//! The Generic Game Format of the game server GGS, which NBoard and Edax also write. A game is
//! `(;`, properties such as `PB[name]` and `B[f5/score/seconds]`, and `;)`.

use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side},
        record::{FoundGame, Record, RecordFormat, WantedGame},
        text::{decode_keeping_line_ends, is_blank},
    },
    games::othello::rules::{Move, Othello},
};

pub(crate) const FORMAT: RecordFormat<Othello> = RecordFormat {
    extension: "ggf",
    is_usual: false,
    holds_many_games: true,
    holds_setup: true,
    write: None,
    find,
};

pub(crate) const GAME_START: &str = "(;";
const GAME_END: &str = ";)";

fn find(wanted: WantedGame<'_>) -> Result<FoundGame<Othello>> {
    let text = decode_keeping_line_ends(wanted.bytes)?;
    // The server's archives put a count before the games of each line.
    let game = wanted.pick(text.split(GAME_START).skip(1))?;
    let (record, note) = read(game).map_err(wanted.locate())?;
    Ok(FoundGame::of(record, note))
}

/// Reads the text that follows a game's `(;`. With the game may come a note for the user.
pub(crate) fn read(mut text: &str) -> Result<(Record<Othello>, Option<String>)> {
    let mut record = Record::new(Othello::default(), Vec::new());
    let mut position = Othello::default();
    let mut has_komi = false;
    while !text.trim_start_matches(is_blank).starts_with(GAME_END) {
        let (name, value, rest) = split_property(text)?;
        let lowered = value.to_lowercase();
        match name.to_ascii_uppercase().as_str() {
            "GM" if !matches!(lowered.as_str(), "othello" | "reversi") => {
                let problem = format!("`{}` is not Othello", excerpt(value));
                return Err(Error::notation(problem).fix("give a game with GM[Othello]"));
            }
            // The type is the board's size among letters, of which `a` stands for anti.
            "TY" if lowered.contains('a') => {
                let problem = "this is anti-Othello, which the side with fewer discs wins";
                return Err(Error::notation(problem).fix("give a game of the usual rules"));
            }
            "KM" => has_komi = value.parse().is_ok_and(|komi: f64| komi != 0.0),
            "PB" => value.clone_into(&mut record.names[0]),
            "PW" => value.clone_into(&mut record.names[1]),
            "RE" => record.result = read_result(value),
            "BO" if !record.moves.is_empty() => {
                let error = Error::notation("the board follows a move").at("BO");
                return Err(error.fix("put it before the moves"));
            }
            "BO" => {
                position = read_board(value).map_err(|error| error.at("BO"))?;
                record.start = position.clone();
            }
            colour @ ("B" | "W") => {
                let place = format!("move {}", record.moves.len() + 1);
                let side = Side::BOTH[usize::from(colour == "W")];
                play(&mut position, side, &lowered, &mut record.moves)
                    .map_err(|error| error.at(place))?;
            }
            _ => {}
        }
        text = rest;
    }

    record.result = record.result.or(position.outcome());
    let note = has_komi.then(|| "the game was played with komi, which the scores leave out".into());
    Ok((record, note))
}

/// Splits `NAME[value] rest` into its three parts.
pub(crate) fn split_property(text: &str) -> Result<(&str, &str, &str)> {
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
        return Ok((name.trim_end(), value.trim(), rest));
    }
    let problem = format!("`{}` is not a property", excerpt(text));
    Err(Error::notation(problem).fix("write properties as in B[f5], and close the game with ;)"))
}

/// Reads the board's size, its squares and the side to move.
fn read_board(value: &str) -> Result<Othello> {
    let squares = value.trim_start_matches(|c: char| c.is_ascii_digit());
    let size = &value[..value.len() - squares.len()];
    if size != "8" {
        let problem = format!("the board's size is `{}`", excerpt(size));
        return Err(Error::notation(problem).fix("give a game on the board of size 8"));
    }
    Othello::default().read_position(squares)
}

/// Adds a move such as `f5/1.50/0.01`, after the other side's pass if that was left out.
fn play(position: &mut Othello, side: Side, value: &str, moves: &mut Vec<Move>) -> Result<()> {
    let written = value.split('/').next().unwrap_or(value).trim();
    if position.outcome().is_some() && matches!(written, "pa" | "pass") {
        return Ok(());
    }
    if side != position.side_to_move() {
        let out_of_turn =
            Error::notation("the move is out of turn").fix("let the colours alternate");
        let pass = position.implied_move("").ok_or(out_of_turn)?;
        position.play_unchecked(pass);
        moves.push(pass);
    }
    let (mv, "") = position.read_move(written)? else {
        let problem = format!("`{}` is not one move", excerpt(written));
        return Err(Error::notation(problem).fix("write a square from a1 to h8, or pass"));
    };
    position.play_unchecked(mv);
    moves.push(mv);
    Ok(())
}

/// Reads Black's margin, as in `-12.00:r`, ignoring how the game ended.
fn read_result(value: &str) -> Option<Outcome> {
    let margin: f64 = value.split(':').next()?.trim().parse().ok()?;
    Some(Outcome::by_count(Side::First, margin.partial_cmp(&0.0)?))
}
