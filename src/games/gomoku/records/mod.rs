//! Gomoku's record formats, and what they share. See `docs/records.md`.

mod offsets;
mod psq;
mod sgf;
mod sgf_syntax;
#[cfg(test)]
mod tests;

use super::rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Rule};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side},
        record::{FoundGame, Record, RecordFormat},
        spec::OpeningNotation,
    },
};

pub(super) const SGF: RecordFormat<Gomoku> = RecordFormat {
    extension: "sgf",
    is_usual: true,
    holds_many_games: true,
    holds_setup: true,
    write: Some(sgf::write),
    find: sgf::find,
};

pub(super) const PSQ: RecordFormat<Gomoku> = RecordFormat {
    extension: "psq",
    is_usual: false,
    holds_many_games: false,
    holds_setup: false,
    write: Some(psq::write),
    find: psq::find,
};

pub(super) const OFFSETS: OpeningNotation<Gomoku> = OpeningNotation {
    translate: offsets::translate,
    write: offsets::write,
};

/// A game as its file states it. Its moves are on the board, but may be illegal until
/// [`Self::replay`] checks them.
#[derive(Debug, Default)]
struct Transcript {
    size: u8,
    /// The rule, if the file names one.
    rule: Option<Rule>,
    /// The stones that stand before the first move.
    placed: Vec<(Cell, Side)>,
    first_to_move: Side,
    /// Each move with the number of its line in the file.
    moves: Vec<(Cell, usize)>,
    /// How many of the first moves were dealt as an opening.
    dealt: usize,
    /// Black's name and White's, empty where the file gives none.
    names: [String; 2],
    result: Option<Outcome>,
    /// The winner's name, where the file gives that and not the colours that the names played.
    winner: Option<String>,
    /// Whether a side has passed since the last move.
    has_passed: bool,
    /// The line from which the game is read, if a side passes or stones are set up in mid-game.
    restart_line: Option<usize>,
}

impl Transcript {
    /// A game with no moves yet, on a board whose sides are written as `width` and `height`.
    fn on_board((width, height): (&str, &str)) -> Result<Self> {
        let (width, height) = (width.trim(), height.trim());
        if let Ok(size) = width.parse()
            && (MIN_SIZE..=MAX_SIZE).contains(&size)
            && height.parse() == Ok(size)
        {
            return Ok(Self {
                size,
                ..Self::default()
            });
        }
        let (width, height) = (excerpt(width), excerpt(height));
        let problem = format!("there is no board of {width}x{height}");
        let fix = format!("give a game on a square board of size {MIN_SIZE} to {MAX_SIZE}");
        Err(Error::notation(problem).fix(fix))
    }

    /// The game, to be checked once its rule is known. `locate` says where in its file it is.
    fn found(self, locate: impl Fn(Error) -> Error + 'static) -> FoundGame<Gomoku> {
        let reason = "a side passes or stones are set up";
        let note = |line| format!("{reason} by line {line}, so the game is read from there");
        FoundGame {
            note: self.restart_line.map(note),
            size: Some(self.size),
            rule: self.rule.map(|rule| rule.to_string()),
            ..FoundGame::new(move |empty| self.replay(empty).map_err(&locate))
        }
    }

    /// Checks the moves under the rule of the `empty` board.
    fn replay(&self, empty: &Gomoku) -> Result<Record<Gomoku>> {
        if empty.size() != usize::from(self.size) {
            let problem = format!("this game is on size {}, not {}", self.size, empty.size());
            return Err(Error::argument(problem).fix("leave out --size"));
        }

        let start = empty
            .with_stones(&self.placed, self.first_to_move)
            .map_err(|error| error.at("set-up stones"))?;
        let mut position = start.clone();
        let mut record = Record::new(start, Vec::new());
        for (number, &(cell, line)) in (1..).zip(&self.moves) {
            if number == self.moves.len()
                && let Some(reason) = self.loss_by_last_move(&position, cell)
            {
                record.forfeit = Some(reason);
                record.result = Some(Outcome::Win(!position.side_to_move()));
                break;
            }
            position.play(cell).map_err(|error| {
                let rule = empty.rule();
                let fix = format!("correct the move, or give --rule if the game was not {rule}");
                error.at(format!("line {line}, move {number}")).fix(fix)
            })?;
            record.moves.push(cell);
        }

        record.dealt = self.dealt;
        record.result = record.result.or(self.result).or(position.outcome());
        record.names = self.names.clone();
        if let Some(Outcome::Win(side)) = record.result
            && self.winner.as_ref() == Some(&self.names[(!side).index()])
        {
            record.names.reverse();
        }
        Ok(record)
    }

    /// Why the last move lost the game, if it is illegal and the file allows for that.
    fn loss_by_last_move(&self, position: &Gomoku, cell: Cell) -> Option<String> {
        if let Some(foul) = position.foul(cell) {
            let has_black_won = self.result == Some(Outcome::Win(Side::First));
            return (!has_black_won)
                .then(|| format!("Black lost by a foul, since {cell} makes {foul}"));
        }
        // A tournament's referee writes down even the move with which an engine forfeits.
        let is_forfeit =
            self.winner.is_some() && position.outcome().is_none() && position.stone(cell).is_some();
        let loser = position.side_names()[position.side_to_move().index()];
        is_forfeit.then(|| format!("{loser} lost by an illegal move, since {cell} is taken"))
    }
}

/// Renju, and the opening rules under which only renju is played.
const RENJU_NAMES: [&str; 7] = [
    "renju",
    "yamaguchi",
    "soosyrv",
    "soosorv",
    "taraguchi",
    "tarannikov",
    "sakata",
];

/// Reads a rule's name or its Gomocup number. Other text may name an opening rule, and so gives
/// `None` and no error.
fn read_rule(text: &str) -> Result<Option<Rule>> {
    let mut word = text.to_lowercase();
    word.retain(char::is_alphanumeric);

    let is_renju = RENJU_NAMES.iter().any(|name| word.contains(name));
    if is_renju || matches!(word.as_str(), "4" | "5" | "rif") {
        Ok(Some(Rule::Renju))
    } else if word.contains("freestyle") || word.contains("fastgame") || word == "0" {
        Ok(Some(Rule::Freestyle))
    } else if word.contains("standard") || word == "1" {
        Ok(Some(Rule::Standard))
    } else if word.contains("caro") || word.parse::<u32>().is_ok() {
        let problem = format!("rule `{}` is not supported", excerpt(text));
        Err(Error::notation(problem).fix("give a game of freestyle, standard or renju"))
    } else {
        Ok(None)
    }
}
