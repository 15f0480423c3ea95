//! The second layer: a folder for each built-in game. No game imports another.

pub(crate) mod draughts;
pub(crate) mod gomoku;
pub(crate) mod othello;
pub(crate) mod tictactoe;

pub(crate) mod built_in;
