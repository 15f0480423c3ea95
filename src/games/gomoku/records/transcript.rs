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

#[derive(Clone, Debug)]
pub(crate) struct Transcript {
    pub size: u8,
    pub rule: Option<Rule>,
    /// The stones that stand before the first move.
    pub placed: Vec<(Cell, Side)>,
    pub first_to_move: Side,
    /// Each with its line in the file.
    pub moves: Vec<(Cell, usize)>,
    pub names: [String; 2],
    pub result: Option<Outcome>,
}

impl Transcript {
    /// No moves yet, on a board whose sides are written as `width` and `height`.
    pub(crate) fn on_board(width: &str, height: &str) -> Result<Self> {
        let side = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .filter(|size| (MIN_SIZE..=MAX_SIZE).contains(size))
        };
        let size = side(width)
            .filter(|&size| side(height) == Some(size))
            .ok_or_else(|| {
                Error::notation(format!(
                    "there is no board of {}x{}",
                    excerpt(width.trim()),
                    excerpt(height.trim())
                ))
                .fix(format!(
                    "give a game on a square board of size {MIN_SIZE} to {MAX_SIZE}"
                ))
            })?;
        let (placed, moves, names) = Default::default();
        Ok(Self {
            size,
            rule: None,
            placed,
            first_to_move: Side::First,
            moves,
            names,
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
