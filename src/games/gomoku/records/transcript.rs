//! A gomoku game as its file states it, before any rule is applied.

use super::Record;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE, MIN_SIZE, Rule},
};

/// A game whose moves are on the board, but may be illegal until [`Self::replay`] checks them.
#[derive(Clone, Debug)]
pub(crate) struct Transcript {
    pub size: u8,
    /// The rule, if the file names one.
    pub rule: Option<Rule>,
    /// The stones that stand before the first move.
    pub placed: Vec<(Cell, Side)>,
    pub first_to_move: Side,
    /// Each move with the number of its line in the file.
    pub moves: Vec<(Cell, usize)>,
    /// How many of the first moves were dealt as an opening.
    pub dealt: usize,
    /// Black's name and White's, empty where the file gives none.
    pub names: [String; 2],
    pub result: Option<Outcome>,
    /// The winner's name, where the file gives that and not the colours that the names played.
    pub winner: Option<String>,
    /// The error to give unless the user says that this is gomoku.
    pub doubt: Option<Error>,
    /// The line of the latest [`Self::begin_again`].
    pub restart_line: Option<usize>,
}

impl Transcript {
    /// A game with no moves yet, on a board whose sides are written as `width` and `height`.
    pub(crate) fn on_board(width: &str, height: &str) -> Result<Self> {
        Ok(Self {
            size: read_size(width.trim(), height.trim())?,
            rule: None,
            placed: Vec::new(),
            first_to_move: Side::First,
            moves: Vec::new(),
            dealt: 0,
            names: Default::default(),
            result: None,
            winner: None,
            doubt: None,
            restart_line: None,
        })
    }

    pub(crate) fn side_to_move(&self) -> Side {
        Side::BOTH[(self.first_to_move.index() + self.moves.len()) % 2]
    }

    /// Turns the moves so far into placed stones, since what follows at this line is not a move
    /// that a game can hold.
    pub(crate) fn begin_again(&mut self, line: usize) {
        self.dealt = 0;
        for (cell, _) in std::mem::take(&mut self.moves) {
            self.placed.push((cell, self.first_to_move));
            self.first_to_move = !self.first_to_move;
            self.restart_line = Some(line);
        }
    }

    /// Checks the moves under the rule of the `empty` board.
    pub(crate) fn replay(&self, empty: &Gomoku) -> Result<Record<Gomoku>> {
        if empty.size() != usize::from(self.size) {
            return Err(Error::argument(format!(
                "this game is on size {}, not {}",
                self.size,
                empty.size()
            ))
            .fix("leave out --size"));
        }

        let start = empty
            .with_stones(&self.placed, self.first_to_move)
            .map_err(|error| error.at("set-up stones"))?;
        let mut position = start.clone();
        let mut moves = Vec::new();
        let mut forfeit = None;
        for (number, &(cell, line)) in (1..).zip(&self.moves) {
            if number == self.moves.len() {
                forfeit = self.loss_by_last_move(&position, cell);
                if forfeit.is_some() {
                    break;
                }
            }
            moves.push(cell);
            position.play(cell).map_err(|error| {
                let fix = format!(
                    "correct the move, or give --rule if the game was not {}",
                    empty.rule()
                );
                error.at(format!("line {line}, move {number}")).fix(fix)
            })?;
        }

        let result = match forfeit {
            Some(_) => Some(Outcome::Win(!position.side_to_move())),
            None => self.result.or(position.outcome()),
        };
        let mut names = self.names.clone();
        if let Some(Outcome::Win(side)) = result
            && self.winner.as_ref() == Some(&names[(!side).index()])
        {
            names.reverse();
        }
        Ok(Record {
            start,
            dealt: self.dealt.min(moves.len()),
            moves,
            names,
            result,
            forfeit,
        })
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

fn read_size(width: &str, height: &str) -> Result<u8> {
    if let Ok(size) = width.parse()
        && (MIN_SIZE..=MAX_SIZE).contains(&size)
        && height.parse() == Ok(size)
    {
        return Ok(size);
    }
    let problem = format!(
        "there is no board of {}x{}",
        excerpt(width),
        excerpt(height)
    );
    let fix = format!("give a game on a square board of size {MIN_SIZE} to {MAX_SIZE}");
    Err(Error::notation(problem).fix(fix))
}
