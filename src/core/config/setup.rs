//! Which built-in game is played, and on what board.

use crate::games::gomoku::rules::Rule;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GameKind {
    #[default]
    Gomoku,
    Othello,
    Draughts,
    #[serde(alias = "tic-tac-toe")]
    TicTacToe,
}

impl GameKind {
    pub(crate) const ALL: [Self; 4] =
        [Self::Gomoku, Self::Othello, Self::Draughts, Self::TicTacToe];
}

/// Gomoku's board. The other games have no choice of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Board {
    pub size: u8,
    pub rule: Rule,
}

impl Default for Board {
    fn default() -> Self {
        Self {
            size: 15,
            rule: Rule::Freestyle,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Setup {
    pub game: GameKind,
    pub board: Board,
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::name_of(self))
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Board { size, rule } = self.board;
        match self.game {
            GameKind::Gomoku => write!(f, "gomoku ({size}×{size}, {rule})"),
            game => game.fmt(f),
        }
    }
}
