//! Piskvork's format: a header, a move on each line, and then the players' names and a code.
//! Gomocup's files end with one more line, such as `2,Renju`: which name won, and the league.

use super::{Transcript, read_rule};
use crate::{
    Error, Result,
    core::{
        error::{excerpt, printable},
        game::Outcome,
        record::{
            FoundGame, Record, WantedGame,
            move_list::{read_dealt, write_dealt},
        },
        text::decode,
    },
    games::gomoku::rules::{Gomoku, Point},
};

/// Piskvork's names for people. It takes a name that begins otherwise for an engine's file.
const PEOPLE: [&str; 2] = ["homo-1", "homo-2"];
/// Piskvork reads at most 255 bytes of a line, and would take the rest for the next name.
const LONGEST_NAME: usize = 240;

/// Writes a game that began on the empty board, as one between people.
pub(super) fn write(record: &Record<Gomoku>) -> String {
    let size = record.start.size();
    // `0:0` are the two players' levels, of which any but zero stands for an engine.
    let mut lines = vec![format!("Piskvorky {size}x{size}, 0:0, 0")];
    for &cell in &record.moves {
        // A move is its column and row, counted from 1, and its time in milliseconds.
        lines.push(format!("{},0", Point::of(cell, size).shifted(1)));
    }
    for (person, name) in PEOPLE.iter().zip(&record.names) {
        let mut name = printable(name);
        while name.len() > LONGEST_NAME {
            name.pop();
        }
        lines.push(format!("{person} {name}").trim_end().to_owned());
    }
    lines.push("0".to_owned());

    // Piskvork reads nothing after the names.
    lines.extend(write_dealt(record.dealt));
    let winner = match record.result {
        Some(Outcome::Win(side)) => side.index() + 1,
        _ => 0,
    };
    lines.push(format!("{winner},{:?}", record.start.rule()));
    lines.join("\n") + "\n"
}

pub(super) fn find(wanted: WantedGame<'_>) -> Result<FoundGame<Gomoku>> {
    let game = wanted.pick([read(&decode(wanted.bytes)?)?])?;
    Ok(game.found(|error| error))
}

/// Reads the file's one game.
fn read(text: &str) -> Result<Transcript> {
    let at_line = |number: usize| move |error: Error| error.at(format!("line {number}"));
    let numbered = (1..).zip(text.lines().map(str::trim));
    let mut lines = numbered.filter(|(_, line)| !line.is_empty());
    let (number, header) = lines.next().unwrap_or((1, ""));
    let mut game = read_header(header).map_err(at_line(number))?;

    // The trailer is every line from the first that is not a move.
    let mut trailer = Vec::new();
    for (number, line) in lines {
        match (read_move(line), trailer.first()) {
            (Some(point), None) => {
                let cell = point.shifted_cell(-1, game.size.into());
                game.moves.push((cell.map_err(at_line(number))?, number));
            }
            // Moves go on, so what looked like the start of the trailer was a damaged move.
            (Some(_), Some(&(number, line))) => return Err(not_a_move(number, line)),
            (None, None) if is_damaged_move(line) => return Err(not_a_move(number, line)),
            (None, _) => trailer.push((number, line)),
        }
    }

    let mut notes = trailer.iter().skip(2);
    game.dealt = notes.find_map(|(_, line)| read_dealt(line)).unwrap_or(0);

    let mut winner = None;
    if let Some(&(number, line)) = trailer.last()
        && let Some((code, league)) = read_league(line)
    {
        game.rule = read_rule(league).map_err(at_line(number))?;
        winner = code.checked_sub(1);
        trailer.pop();
    }
    if let [(_, first), (_, second), ..] = trailer[..]
        && !is_integer(first)
    {
        game.names = [first, second].map(read_name);
        // Gomocup lists first whoever moved first after the opening, which may be White.
        game.winner = winner.map(|index| game.names[index].clone());
        // The header's last number says which of the two players began.
        if header.ends_with('1') {
            game.names.reverse();
        }
    }
    Ok(game)
}

/// A player's name, without the word that marks a person.
fn read_name(line: &str) -> String {
    let (first_word, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_person = PEOPLE.contains(&first_word.to_ascii_lowercase().as_str());
    if is_person { rest.trim_start() } else { line }.to_owned()
}

fn not_a_move(line_number: usize, line: &str) -> Error {
    Error::notation(format!("`{}` is not a move", excerpt(line)))
        .at(format!("line {line_number}"))
        .fix("write x,y,milliseconds, and keep one game in a file")
}

fn read_header(line: &str) -> Result<Transcript> {
    let lowered = line.to_lowercase();
    let first_field = lowered.split(',').next().unwrap_or_default();
    if let Some(board) = first_field.strip_prefix("piskvorky")
        && let Some(sides) = board.split_once(['x', '×'])
    {
        return Transcript::on_board(sides);
    }
    Err(Error::notation("this is not a PSQ header")
        .fix("begin the file with a line such as Piskvorky 15x15, 11:11, 0"))
}

/// Reads `x,y` or `x,y,milliseconds`.
fn read_move(line: &str) -> Option<Point> {
    let fields = line.trim_end_matches(',').split(',');
    let numbers: Option<Vec<i64>> = fields.map(|field| field.trim().parse().ok()).collect();
    match numbers?[..] {
        [x, y] | [x, y, _] => Some(Point { x, y }),
        _ => None,
    }
}

/// Splits a line such as `2,Renju` into the winner, with 0 for none, and the league.
fn read_league(line: &str) -> Option<(usize, &str)> {
    let (winner, league) = line.split_once(',')?;
    let winner = winner.trim().parse().ok().filter(|&winner| winner <= 2)?;
    let letters = league.trim().chars().take_while(char::is_ascii_alphabetic);
    (letters.count() >= "Caro".len()).then_some((winner, league))
}

fn is_integer(line: &str) -> bool {
    line.parse::<i64>().is_ok()
}

/// Tells a damaged move from a name such as `5row.exe`, from the closing code and from the league.
fn is_damaged_move(line: &str) -> bool {
    let has_letters = line.contains(char::is_alphabetic);
    let has_digits = line.contains(|c: char| c.is_ascii_digit());
    let begins_like_number = line.starts_with(|c: char| c.is_ascii_digit() || "-+".contains(c));
    let looks_like_move =
        (has_digits && !has_letters) || (begins_like_number && line.contains(','));
    looks_like_move && !is_integer(line) && read_league(line).is_none()
}
