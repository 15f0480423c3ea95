//! The record formats, told apart by a file's extension.

use super::{Record, cast, move_list};
use crate::games::{
    draughts::pdn,
    gomoku::records::{psq, sgf},
};
use crate::{
    Error, Result,
    core::{config::GameKind, game::Notation},
    games::draughts::rules::Draughts,
};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Psq,
    Sgf,
    Pdn,
    Text,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "psq" => Ok(Self::Psq),
            "sgf" => Ok(Self::Sgf),
            "pdn" => Ok(Self::Pdn),
            "txt" => Ok(Self::Text),
            _ => Err(Error::argument("the extension names no record format")
                .in_file(path)
                .fix("end the name in .sgf or .psq for gomoku, .pdn for draughts, or .txt for any game")),
        }
    }

    /// The format that a file's name asks for, if it can hold this game.
    pub(crate) fn holding(path: &Path, game: GameKind) -> Result<Self> {
        let format = Self::of(path)?;
        if format.game().is_some_and(|only| only != game) {
            let error = Error::argument(format!("this format cannot hold {game}"));
            return Err(error
                .in_file(path)
                .fix("end the name in .txt, which holds any game"));
        }
        Ok(format)
    }

    pub(crate) fn usual_for(game: GameKind) -> Self {
        [Self::Sgf, Self::Pdn]
            .into_iter()
            .find(|format| format.game() == Some(game))
            .unwrap_or(Self::Text)
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Psq => "psq",
            Self::Sgf => "sgf",
            Self::Pdn => "pdn",
            Self::Text => "txt",
        }
    }

    /// The only game that it holds, if it does not hold them all.
    fn game(self) -> Option<GameKind> {
        match self {
            Self::Psq | Self::Sgf => Some(GameKind::Gomoku),
            Self::Pdn => Some(GameKind::Draughts),
            Self::Text => None,
        }
    }

    /// One game's text. A game that the format cannot hold becomes a line of moves.
    pub(crate) fn write<G: Notation>(self, record: &Record<G>) -> String {
        let text = match self {
            Self::Psq => cast(record).map(psq::write),
            Self::Sgf => cast(record).map(sgf::write),
            Self::Pdn => cast(record).map(
                |Record::<Draughts> {
                     start,
                     moves,
                     names: [white, black],
                     result,
                     ..
                 }| { pdn::write(start, moves, [white, black], *result) },
            ),
            Self::Text => None,
        };
        text.unwrap_or_else(|| move_list::write(&record.start, &record.moves) + "\n")
    }
}
