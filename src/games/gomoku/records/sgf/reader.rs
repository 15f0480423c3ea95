//! What the properties of a main line mean.

use super::{GAME_TYPE, syntax::Property};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Outcome, Side},
    },
    games::gomoku::{
        records::{rule_name, transcript::Transcript},
        rules::{Cell, Point},
    },
};

/// The side of the board when a game has no `SZ` property.
const DEFAULT_SIZE: &str = "15";
/// Renju programs also write the numbers of Go, whose editors they borrow, and of five in a row.
const BORROWED_GAME_TYPES: [&str; 2] = ["1", "5"];
const RULES_OF_GO: [&str; 7] = ["japanese", "chinese", "korean", "aga", "goe", "nz", "ing"];

struct Reader {
    game: Transcript,
    /// Whether a side has passed since the last stone was played.
    has_passed: bool,
}

pub(super) fn read(properties: &[Property]) -> Result<Transcript> {
    // The size is read first, because it may follow stones whose rows depend on it.
    let mut game = match find(properties, "SZ") {
        Some(size) => {
            let (width, height) = split_pair(&size.value);
            Transcript::on_board(width, height).map_err(|error| error.at(size.place()))?
        }
        None => Transcript::on_board(DEFAULT_SIZE, DEFAULT_SIZE)?,
    };
    game.doubt = check_game_type(properties)?;

    let mut reader = Reader {
        game,
        has_passed: false,
    };
    for property in properties {
        let outcome = reader.apply(property);
        outcome.map_err(|error| error.at(property.place()))?;
    }
    Ok(reader.game)
}

fn find<'a>(properties: &'a [Property], name: &str) -> Option<&'a Property> {
    properties.iter().find(|property| property.name == name)
}

/// Refuses another game. If only the user can tell, returns the error for when they have not.
fn check_game_type(properties: &[Property]) -> Result<Option<Error>> {
    let value_of = |name| {
        let value = find(properties, name).map_or("", |property| property.value.trim());
        value.to_lowercase()
    };
    let Some(game_type) = find(properties, "GM") else {
        return Ok(None);
    };
    let number = game_type.value.trim();
    if number == GAME_TYPE {
        return Ok(None);
    }
    let refusal = Error::notation(format!("game type `{}` is not gomoku", excerpt(number)))
        .at(game_type.place())
        .fix(format!("give a game of type {GAME_TYPE}"));
    if !BORROWED_GAME_TYPES.contains(&number) {
        return Err(refusal);
    }

    let rule = value_of("RU");
    if rule.contains("gomoku") || matches!(rule_name::read(&rule), Ok(Some(_))) {
        return Ok(None);
    }
    // A Go editor writes its usual rules and komi into any file, but Go is not played on 15×15.
    let has_komi = value_of("KM").parse().is_ok_and(|komi: f64| komi != 0.0);
    if (has_komi || RULES_OF_GO.contains(&rule.as_str())) && value_of("SZ") != DEFAULT_SIZE {
        return Err(refusal.fix("give a game of gomoku or renju; this is one of Go"));
    }
    Ok(Some(refusal.fix(
        "if it is gomoku all the same, give --game gomoku or --rule renju",
    )))
}

/// Splits a value of the form `a:b`. A single value stands for both halves.
fn split_pair(value: &str) -> (&str, &str) {
    value.split_once(':').unwrap_or((value, value))
}

impl Reader {
    fn apply(&mut self, property: &Property) -> Result<()> {
        let value = property.value.trim();
        // A property that belongs to one side ends with that side's letter.
        let side = if property.name.ends_with('B') {
            Side::First
        } else {
            Side::Second
        };

        match property.name {
            "RU" => self.game.rule = rule_name::read(value)?,
            "RE" => self.game.result = read_result(value),
            "PB" | "PW" => self.game.names[side.index()] = value.to_owned(),
            "PL" if self.game.moves.is_empty() => {
                let is_white = value.eq_ignore_ascii_case("w") || value == "2";
                self.game.first_to_move = Side::BOTH[usize::from(is_white)];
            }
            "AB" | "AW" => self.set_up(Some(side), value, property.line)?,
            "AE" => self.set_up(None, value, property.line)?,
            "B" | "W" if self.is_pass(value) => self.has_passed = true,
            "B" | "W" => self.add_move(side, value, property.line)?,
            // The only comment that is kept marks a dealt move. An opening has no gaps.
            "C" if self.game.dealt + 1 == self.game.moves.len() => self.game.dealt += 1,
            _ => {}
        }
        Ok(())
    }

    /// A pass is empty, or on boards too small to have that cell `tt`.
    fn is_pass(&self, value: &str) -> bool {
        value.is_empty() || (value.eq_ignore_ascii_case("tt") && self.game.size < 20)
    }

    /// Fills or clears one cell, or a rectangle that is given by two corners, as in `aa:cc`.
    fn set_up(&mut self, owner: Option<Side>, value: &str, line: usize) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        let size = usize::from(self.game.size);
        let (from, to) = split_pair(value);
        let from = read_cell(from, size)?;
        let to = read_cell(to, size)?;
        let span = |a: usize, b: usize| a.min(b)..=a.max(b);
        let rows = span(from.row(), to.row());
        let columns = span(from.column(), to.column());

        self.game.begin_again(line);
        let placed = &mut self.game.placed;
        placed
            .retain(|(cell, _)| !(rows.contains(&cell.row()) && columns.contains(&cell.column())));
        if let Some(side) = owner {
            for row in rows {
                placed.extend(columns.clone().map(|column| (Cell::at(column, row), side)));
            }
        }
        Ok(())
    }

    /// Either side may make the first move, and the sides must alternate after it unless one passes.
    fn add_move(&mut self, side: Side, value: &str, line: usize) -> Result<()> {
        let game = &mut self.game;
        if self.has_passed && side != game.side_to_move() {
            game.begin_again(line);
        }
        self.has_passed = false;

        if game.moves.is_empty() {
            game.first_to_move = side;
        } else if side != game.side_to_move() {
            let problem = format!("move {} is out of turn", game.moves.len() + 1);
            return Err(Error::notation(problem).fix("let the colours alternate"));
        }
        let cell = read_cell(value, game.size.into())?;
        game.moves.push((cell, line));
        Ok(())
    }
}

fn read_cell(text: &str, size: usize) -> Result<Cell> {
    if let &[x, y] = text.to_ascii_lowercase().as_bytes() {
        let letters = Point {
            x: x.into(),
            y: y.into(),
        };
        if let Ok(cell) = letters.shifted_cell(-i64::from(b'a'), size) {
            return Ok(cell);
        }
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
