//! Gomoku games in the Smart Game Format, version 4: what its properties mean.

use super::sgf_syntax::{DEALT_COMMENT, Property, main_line};
use super::{Transcript, read_rule};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Outcome, Side},
        record::{FoundGame, Record, Termination, WantedGame},
    },
    games::gomoku::rules::{Cell, Gomoku, Point},
};
use std::mem::take;

/// SGF's number for gomoku and renju.
const GAME_TYPE: &str = "4";
/// SGF's letters for the sides, by [`Side::index`].
const COLOURS: [&str; 2] = ["B", "W"];
const MOVES_PER_LINE: usize = 12;
/// The side of the board when a game has no `SZ` property.
const DEFAULT_SIZE: &str = "15";
/// Renju programs also write the numbers of Go, whose editors they borrow, and of five in a row.
const BORROWED_GAME_TYPES: [&str; 2] = ["1", "5"];
const RULES_OF_GO: [&str; 7] = ["japanese", "chinese", "korean", "aga", "goe", "nz", "ing"];

pub(super) fn find(wanted: WantedGame<'_>) -> Result<FoundGame<Gomoku>> {
    let properties = main_line(wanted)?;
    let locate = wanted.locate();
    let at = |property: &Property, error: Error| locate(error.at(property.place()));

    // The size is read first, because it may follow stones whose rows depend on it.
    let mut game = match first(&properties, "SZ") {
        Some(size) => {
            Transcript::on_board(split_pair(&size.value)).map_err(|error| at(size, error))?
        }
        None => Transcript::on_board((DEFAULT_SIZE, DEFAULT_SIZE))?,
    };
    let doubt = check_game_type(&properties).map_err(locate)?.map(locate);
    for property in &properties {
        game.apply(property).map_err(|error| at(property, error))?;
    }
    Ok(FoundGame {
        doubt,
        ..game.found(locate)
    })
}

fn first<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| property.name == name)
}

/// Refuses another game. If only the user can tell, returns the error for when they have not.
fn check_game_type(properties: &[Property]) -> Result<Option<Error>> {
    let value_of = |name| first(properties, name).map_or("", |property| &property.value);
    let Some(game_type) = first(properties, "GM").filter(|found| found.value != GAME_TYPE) else {
        return Ok(None);
    };
    let number = game_type.value.as_str();
    let refusal = Error::notation(format!("game type `{}` is not gomoku", excerpt(number)))
        .at(game_type.place())
        .fix(format!("give a game of type {GAME_TYPE}"));
    if !BORROWED_GAME_TYPES.contains(&number) {
        return Err(refusal);
    }

    let rule = value_of("RU").to_lowercase();
    if rule.contains("gomoku") || matches!(read_rule(&rule), Ok(Some(_))) {
        return Ok(None);
    }
    // A Go editor writes its usual rules and komi into any file, but Go is not played on 15×15.
    let has_komi = value_of("KM").parse().is_ok_and(|komi: f64| komi != 0.0);
    if (has_komi || RULES_OF_GO.contains(&rule.as_str())) && value_of("SZ") != DEFAULT_SIZE {
        return Err(refusal.fix("give a game of gomoku or renju; this is one of Go"));
    }
    let fix = "if it is gomoku all the same, give --game gomoku or --rule renju";
    Ok(Some(refusal.fix(fix)))
}

/// Splits a value of the form `a:b`. A single value stands for both halves.
fn split_pair(value: &str) -> (&str, &str) {
    value.split_once(':').unwrap_or((value, value))
}

impl Transcript {
    fn apply(&mut self, property: &Property) -> Result<()> {
        let value = property.value.as_str();
        // A property that belongs to one side ends with that side's letter.
        let side = Side::BOTH[usize::from(property.name.ends_with('W'))];

        match property.name {
            "RU" => self.rule = read_rule(value)?,
            "RE" => self.result = read_result(value),
            "PB" | "PW" => self.names[side.index()] = value.to_owned(),
            "PL" if self.moves.is_empty() => {
                let is_white = value.eq_ignore_ascii_case("w") || value == "2";
                self.first_to_move = Side::BOTH[usize::from(is_white)];
            }
            "AB" | "AW" => self.set_up(Some(side), value, property.line)?,
            "AE" => self.set_up(None, value, property.line)?,
            "B" | "W" if self.is_pass(value) => self.has_passed = true,
            "B" | "W" => self.add_move(side, value, property.line)?,
            // The only comment that is kept marks a dealt move. An opening has no gaps.
            "C" if self.dealt + 1 == self.moves.len() => self.dealt += 1,
            _ => {}
        }
        Ok(())
    }

    /// A pass is empty, or on boards too small to have that cell `tt`.
    fn is_pass(&self, value: &str) -> bool {
        value.is_empty() || (value.eq_ignore_ascii_case("tt") && self.size < 20)
    }

    /// Fills or clears one cell, or a rectangle that is given by two corners, as in `aa:cc`.
    fn set_up(&mut self, owner: Option<Side>, value: &str, line: usize) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        let size = usize::from(self.size);
        let (from, to) = split_pair(value);
        let from = read_cell(from, size)?;
        let to = read_cell(to, size)?;
        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        let rows = span(from.row(), to.row());
        let columns = span(from.column(), to.column());

        self.begin_again(line);
        let is_inside =
            |cell: &Cell| rows.contains(&cell.row()) && columns.contains(&cell.column());
        self.placed.retain(|(cell, _)| !is_inside(cell));
        if let Some(side) = owner {
            for row in rows {
                let stones = columns.clone().map(|column| (Cell::at(column, row), side));
                self.placed.extend(stones);
            }
        }
        Ok(())
    }

    /// Either side may make the first move, and the sides must alternate after it unless one passes.
    fn add_move(&mut self, side: Side, value: &str, line: usize) -> Result<()> {
        let is_in_turn = side.index() == (self.first_to_move.index() + self.moves.len()) % 2;
        if take(&mut self.has_passed) && !is_in_turn {
            self.begin_again(line);
        }

        if self.moves.is_empty() {
            self.first_to_move = side;
        } else if !is_in_turn {
            let problem = format!("move {} is out of turn", self.moves.len() + 1);
            return Err(Error::notation(problem).fix("let the colours alternate"));
        }
        let cell = read_cell(value, self.size.into())?;
        self.moves.push((cell, line));
        Ok(())
    }

    /// Turns the moves so far into placed stones, since what follows at this line is not a move
    /// that a game can hold.
    fn begin_again(&mut self, line: usize) {
        self.dealt = 0;
        for (cell, _) in self.moves.drain(..) {
            self.placed.push((cell, self.first_to_move));
            self.first_to_move = !self.first_to_move;
            self.restart_line = Some(line);
        }
    }
}

fn read_cell(text: &str, size: usize) -> Result<Cell> {
    if let &[x, y] = text.to_ascii_lowercase().as_bytes()
        && let [x, y] = [x, y].map(|letter| i64::from(letter) - i64::from(b'a'))
        && let Ok(cell) = (Point { x, y }).cell(size)
    {
        return Ok(cell);
    }
    let last = char::from(b'a' + size as u8 - 1);
    let problem = format!("`{}` is not a cell of this board", excerpt(text));
    Err(Error::notation(problem).fix(format!("write two letters from a to {last}")))
}

/// Reads a result such as `B+R`, ignoring how the game was won.
fn read_result(text: &str) -> Option<Outcome> {
    match text.to_lowercase().split('+').next()? {
        "b" => Some(Outcome::Win(Side::First)),
        "w" => Some(Outcome::Win(Side::Second)),
        "0" | "draw" => Some(Outcome::Draw),
        _ => None,
    }
}

/// Writes one game. Games can be joined into a collection.
pub(super) fn write(record: &Record<Gomoku>) -> String {
    let start = &record.start;
    let mut text = format!("(;{}{}", write_game_info(record), write_setup(start));
    for (ply, &cell) in record.moves.iter().enumerate() {
        if ply % MOVES_PER_LINE == 0 {
            text.push('\n');
        }
        let colour = COLOURS[(start.side_to_move().index() + ply) % 2];
        text += &format!(";{colour}{}", write_cell(cell, start));
        if ply < record.dealt {
            text += &format!("C[{DEALT_COMMENT}]");
        }
    }
    text + ")\n"
}

/// Writes the board, the rule, the players and the result.
fn write_game_info(record: &Record<Gomoku>) -> String {
    let size = record.start.size();
    let rule = record.start.rule();
    let [black, white] = &record.names;
    let mut text = format!("FF[4]GM[{GAME_TYPE}]CA[UTF-8]SZ[{size}]RU[{rule}]");
    text += &format!("PB[{}]PW[{}]", escape(black), escape(white));

    match record.result {
        Some(Outcome::Win(side)) => {
            let winner = COLOURS[side.index()];
            let manner = match record.termination() {
                Some(Termination::Time) => "T",
                Some(Termination::Resignation) => "R",
                None if record.forfeit.is_some() => "F",
                None => "",
            };
            text += &format!("RE[{winner}+{manner}]");
        }
        Some(Outcome::Draw) => text += "RE[0]",
        None => {}
    }
    if let Some(reason) = &record.forfeit {
        text += &format!("GC[{}]", escape(reason));
    }
    text
}

/// Writes the stones that stand before the first move, and the side to move if it is White.
fn write_setup(start: &Gomoku) -> String {
    let mut text = String::new();
    for (side, colour) in Side::BOTH.into_iter().zip(COLOURS) {
        let stones = start.stones().filter(|&(_, owner)| owner == side);
        let cells: String = stones.map(|(cell, _)| write_cell(cell, start)).collect();
        if !cells.is_empty() {
            text += &format!("A{colour}{cells}");
        }
    }
    if start.side_to_move() == Side::Second {
        text += "PL[W]";
    }
    text
}

/// Writes a cell as a value of two letters, with `[aa]` at the top left.
fn write_cell(cell: Cell, board: &Gomoku) -> String {
    let point = Point::of(cell, board.size());
    let column = char::from(b'a' + point.x as u8);
    let row = char::from(b'a' + point.y as u8);
    format!("[{column}{row}]")
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace(']', "\\]")
        // A text that ends like `;B[hh` would be taken for a value that lost its bracket.
        .replace('[', "\\[")
        .replace(char::is_control, " ")
}
