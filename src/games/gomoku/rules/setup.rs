//! A position as text, with no order of moves: a picture of the board, or a list of its stones.
//!
//! A picture has `X` (Black), `O` (White) or `-` for each cell as the board is shown, from the top
//! left, and then the side to move. A list is written like a draughts FEN: `W:Bh8,i9:Wh9`.

use super::{Cell, Gomoku, LINES, MAX_SIZE, MIN_SIZE, Rule};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Side,
            notation::{read_square, side_of},
        },
        text::is_blank,
    },
};

const COLOURS: [&str; 2] = ["Black", "White"];

/// The stones, and the side to move if the text says so.
type Setup = (Vec<(Cell, Side)>, Option<Side>);

/// Reads either form. Composed problems need not have as many stones of each colour, so the counts
/// matter only where they must tell who is to move.
pub(super) fn read(text: &str, size: u8, rule: Rule) -> Result<Gomoku> {
    let mut text = text.to_ascii_lowercase();
    text.retain(|symbol| !is_blank(symbol));
    let text = text.trim_end_matches(';');
    let (stones, side) = if text.contains(':') {
        read_list(text, size)?
    } else {
        read_picture(text, size.into())?
    };
    let side = side.map_or_else(|| side_by_count(&stones), Ok)?;
    let position = Gomoku::new(size, rule)?.with_stones(&stones, side)?;
    check_possible(&position)?;
    Ok(position)
}

fn side_of_colour(letter: char) -> Option<Side> {
    match letter {
        'b' => Some(Side::First),
        'w' => Some(Side::Second),
        _ => None,
    }
}

fn read_list(text: &str, size: u8) -> Result<Setup> {
    let (mut stones, mut side_to_move) = (Vec::new(), None);
    for (index, field) in text.split_terminator(':').enumerate() {
        let Some(side) = field.chars().next().and_then(side_of_colour) else {
            let problem = format!("`{}` does not begin with B or W", excerpt(field));
            let fix = "write the side to move and each side's stones, as in W:Bh8,i9:Wh9";
            return Err(Error::notation(problem).fix(fix));
        };
        let mut rest = field[1..].trim_start_matches(',');
        if index == 0 && rest.is_empty() {
            side_to_move = Some(side);
        }
        while !rest.is_empty() {
            let ((column, row), after) = read_square(rest, size)?;
            let cell = Cell::at(column.into(), row.into());
            if stones.iter().any(|&(taken, _)| taken == cell) {
                let problem = format!("{cell} is listed twice");
                return Err(Error::notation(problem).fix("give each cell one stone"));
            }
            stones.push((cell, side));
            rest = after.trim_start_matches(',');
        }
    }
    Ok((stones, side_to_move))
}

fn read_picture(text: &str, size: usize) -> Result<Setup> {
    let cells = size * size;
    let usage = format!(
        "write {cells} of X, O or - from the top left and then X or O to move, \
         or list the stones, as in W:Bh8,i9:Wh9"
    );
    let symbols: Vec<char> = text.chars().filter(|&symbol| symbol != '/').collect();
    let count = symbols.len();
    let fits = |size: usize| (size * size..=size * size + 1).contains(&count);
    if !fits(size) {
        let problem = format!("the position has {count} symbols, but the board has {cells} cells");
        let fix = match (MIN_SIZE..=MAX_SIZE).find(|&size| fits(size.into())) {
            Some(size) => format!("give --size {size}"),
            None => usage,
        };
        return Err(Error::notation(problem).fix(fix));
    }

    let mut stones = Vec::new();
    for (index, &symbol) in symbols[..cells].iter().enumerate() {
        let cell = Cell::at(index % size, size - 1 - index / size);
        match side_of(symbol) {
            Some(side) => stones.push((cell, side)),
            None if matches!(symbol, '-' | '.') => {}
            None => {
                let problem = format!("`{}` is not a stone", symbol.escape_debug());
                return Err(Error::notation(problem).at(cell).fix(usage));
            }
        }
    }
    let read_side = |&symbol: &char| {
        let problem = format!("`{}` is not a side to move", symbol.escape_debug());
        let side = side_of(symbol).or(side_of_colour(symbol));
        side.ok_or_else(|| Error::notation(problem).fix(usage))
    };
    Ok((stones, symbols.get(cells).map(read_side).transpose()?))
}

fn side_by_count(stones: &[(Cell, Side)]) -> Result<Side> {
    let black = stones.iter().filter(|stone| stone.1 == Side::First).count();
    let white = stones.len() - black;
    match black.checked_sub(white) {
        Some(0) => Ok(Side::First),
        Some(1) => Ok(Side::Second),
        _ => {
            let problem =
                format!("with {black} black and {white} white stones, it is nobody's turn");
            let fix = "name the side to move: X or O after a board, or B: or W: before a list";
            Err(Error::notation(problem).fix(fix))
        }
    }
}

/// Refuses a board on which play must have gone on after the end of the game.
fn check_possible(position: &Gomoku) -> Result<()> {
    let has_five = |side| (0..LINES).any(|line| position.windows(line, side).has_five());
    let mover = position.side_to_move;
    let colour = COLOURS[mover.index()];
    match (has_five(mover), has_five(!mover)) {
        (true, true) => {
            return Err(Error::notation("both sides have five in a row").fix("remove a stone"));
        }
        (true, false) => {
            let problem = format!("{colour} is to move, but already has five in a row");
            return Err(Error::notation(problem).fix("remove a stone, or let the other side move"));
        }
        _ => {}
    }

    // A stone that makes five may make an overline too.
    if position.rule.restricts(Side::First) && !has_five(Side::First) {
        for cell in position.cells() {
            let is_overline = |(line, place)| {
                let line = position.line(line);
                line.has_overline_through(place, Side::First)
            };
            if cell.crossings().into_iter().any(is_overline) {
                let error = Error::notation("Black has an overline, which renju forbids");
                return Err(error.at(cell).fix("remove a stone, or choose another rule"));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::game::{Game, Outcome, play_moves};

    #[test]
    fn every_form_gives_the_position_of_the_moves() {
        let mut played = Gomoku::new(5, Rule::Renju).unwrap();
        play_moves(&mut played, "a5 c3 b1").unwrap();
        for text in [
            "X-----------O--------X--- O",
            "x..../...../..o../...../.x...",
            "\u{feff}X . . . .\r\n. . . . .\r\n\r\n. . O . .\r\n. . . . .\r\n. X . . .\r\nW\r\n",
            "W:Ba5,b1:Wc3",
            "wC3 : bB1 A5;",
        ] {
            assert_eq!(read(text, 5, Rule::Renju).as_ref(), Ok(&played), "{text}");
        }

        let uneven = read("B:Ba1,b2,c3:W", 5, Rule::Renju).unwrap();
        assert_eq!(uneven.side_to_move(), Side::First);
        let won = read("W:Ba1b1c1d1e1:Wa2", 5, Rule::Renju).unwrap();
        assert_eq!(won.outcome(), Some(Outcome::Win(Side::First)));
    }

    #[test]
    fn an_impossible_board_is_refused_with_the_reason() {
        for (text, reason) in [
            ("", "0 symbols"),
            (&"-".repeat(82), "--size 9"),
            (&format!("-?{}", "-".repeat(34)), "b6"),
            (&format!("{} z", "-".repeat(36)), "not a side"),
            ("B:Ba1:Wa1", "a1 is listed twice"),
            ("B:Bg1", "off the board"),
            ("B:a1", "B or W"),
            ("Ba1,a2:W", "nobody's turn"),
            ("B:Ba1b1c1d1e1", "already has five"),
            ("B:Ba1b1c1d1e1:Wa2b2c2d2e2", "both sides"),
            ("W:Ba1b1c1d1e1f1", "overline"),
        ] {
            let error = read(text, 6, Rule::Renju).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}
