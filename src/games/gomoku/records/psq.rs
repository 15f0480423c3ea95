//! Piskvork's format: a header, a move on each line, and then the players' names and a code.

use super::{Record, Transcript};
use crate::{
    Error, Result,
    core::error::{excerpt, printable},
    games::gomoku::rules::{Gomoku, Point},
};

/// Writes a game that began on the empty board.
pub(crate) fn write(record: &Record<Gomoku>) -> String {
    let size = record.start.size();
    let mut lines = vec![format!("Piskvorky {size}x{size}, 11:11, 0")];
    lines.extend(
        record
            .moves
            .iter()
            .map(|&cell| format!("{},0", Point::of(cell, size).shifted(1))),
    );
    // Readers would take a name that begins like a number for a move.
    let safe = |name: &String| {
        if name.is_empty() || is_numeric(name) {
            format!("_{name}")
        } else {
            name.clone()
        }
    };
    lines.extend(record.names.iter().map(|name| printable(&safe(name))));
    lines.join("\n") + "\n0\n"
}

pub(crate) fn read(text: &str) -> Result<Transcript> {
    let mut lines = (1..)
        .zip(text.lines().map(str::trim))
        .filter(|(_, line)| !line.is_empty());
    let (number, header) = lines.next().unwrap_or((1, ""));
    let mut transcript = read_header(header).map_err(|error| error.at(format!("line {number}")))?;
    let mut trailer = Vec::new();
    for (number, line) in lines {
        let not_a_move = |number, line| {
            Error::notation(format!("`{}` is not a move", excerpt(line)))
                .at(format!("line {number}"))
                .fix("write x,y,milliseconds, and keep one game in a file")
        };
        match (read_move(line), trailer.first()) {
            (Some(point), None) => {
                let cell = point.shifted_cell(-1, transcript.size.into());
                transcript.moves.push((
                    cell.map_err(|error| error.at(format!("line {number}")))?,
                    number,
                ));
            }
            (Some(_), Some(&(number, line))) => return Err(not_a_move(number, line)),
            (None, None) if is_broken_move(line) => return Err(not_a_move(number, line)),
            (None, _) => trailer.push((number, line)),
        }
    }
    if let [(_, first), (_, second), ..] = trailer[..]
        && first.parse::<i64>().is_err()
    {
        // The header's last number says which of the two began.
        let names = if header.ends_with('1') {
            [second, first]
        } else {
            [first, second]
        };
        transcript.names = names.map(str::to_owned);
    }
    Ok(transcript)
}

fn read_header(line: &str) -> Result<Transcript> {
    let lowered = line.to_lowercase();
    let board = lowered
        .strip_prefix("piskvorky")
        .and_then(|rest| rest.split(',').next()?.split_once(['x', '×']));
    let (width, height) = board.ok_or_else(|| {
        Error::notation("this is not a PSQ header")
            .fix("begin the file with a line such as Piskvorky 15x15, 11:11, 0")
    })?;
    Transcript::on_board(width, height)
}

fn read_move(line: &str) -> Option<Point> {
    let numbers: Option<Vec<i64>> = line
        .trim_end_matches(',')
        .split(',')
        .map(|field| field.trim().parse().ok())
        .collect();
    match numbers?[..] {
        [x, y] | [x, y, _] => Some(Point { x, y }),
        _ => None,
    }
}

fn is_numeric(line: &str) -> bool {
    line.trim_start()
        .starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
}

/// Tells a damaged move from a name such as `5row.exe` and from the closing code.
fn is_broken_move(line: &str) -> bool {
    let has_digits_only =
        !line.contains(char::is_alphabetic) && line.contains(|c: char| c.is_ascii_digit());
    line.parse::<i64>().is_err() && (has_digits_only || is_numeric(line) && line.contains(','))
}
