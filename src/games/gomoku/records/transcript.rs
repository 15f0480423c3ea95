//! A gomoku game as its file states it, before any rule is applied.

use super::Record;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Outcome, Side},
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
    /// Black's name and White's, empty where the file gives none.
    pub names: [String; 2],
    pub result: Option<Outcome>,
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
            names: Default::default(),
            result: None,
        })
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
        for (number, &(cell, line)) in (1..).zip(&self.moves) {
            position.play(cell).map_err(|error| {
                let fix = format!(
                    "correct the move, or give --rule if the game was not {}",
                    empty.rule()
                );
                error.at(format!("line {line}, move {number}")).fix(fix)
            })?;
        }

        let moves = self.moves.iter().map(|&(cell, _)| cell).collect();
        Ok(Record {
            start,
            moves,
            names: self.names.clone(),
            result: self.result.or(position.outcome()),
            forfeit: None,
        })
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
