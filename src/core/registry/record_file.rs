//! One game from a record file of any format.

use super::BuiltIn;
use crate::{
    Error, Result,
    core::{
        config::{Board, GameKind, Setup},
        record::{Format, Record, cast, move_list},
        text::read_text,
    },
    games::{
        draughts::pdn,
        gomoku::records::{Transcript, psq, sgf},
    },
};
use std::path::{Path, PathBuf};

const LARGEST_FILE: u64 = 256 << 20;

/// A game that has been found in its file, but not yet held against the rules.
pub(crate) struct RecordFile {
    path: PathBuf,
    place: Option<String>,
    content: Content,
}

enum Content {
    Gomoku(Transcript),
    Draughts(Box<pdn::Record>),
    Moves(String),
}

impl RecordFile {
    /// Finds the game with this number, counted from one.
    pub(crate) fn open(path: &Path, number: usize) -> Result<Self> {
        let (format, text) = (Format::of(path)?, read_text(path, LARGEST_FILE)?);
        let find = || match format {
            Format::Psq => Ok((None, Content::Gomoku(pick([psq::read(&text)?], number)?))),
            Format::Pdn => Ok((
                None,
                Content::Draughts(pick(pdn::read(&text)?, number)?.into()),
            )),
            Format::Sgf => {
                let place = format!("game {number}");
                let transcript = sgf::read(&pick(sgf::main_lines(&text)?, number)?)
                    .map_err(|error| error.at(&place))?;
                Ok((Some(place), Content::Gomoku(transcript)))
            }
            Format::Text => {
                let (line, moves) = pick(move_list::lines(&text), number)?;
                Ok((
                    Some(format!("line {line}")),
                    Content::Moves(moves.to_owned()),
                ))
            }
        };
        let (place, content) = find().map_err(|error: Error| error.in_file(path))?;
        Ok(Self {
            path: path.to_owned(),
            place,
            content,
        })
    }

    /// What the file says of the game, size and rule, with the rest taken from `usual`.
    pub(crate) fn setup_over(&self, usual: Setup) -> Setup {
        match &self.content {
            Content::Gomoku(Transcript { size, rule, .. }) => Setup {
                game: GameKind::Gomoku,
                board: Board {
                    size: *size,
                    rule: rule.unwrap_or(usual.board.rule),
                },
            },
            Content::Draughts(_) => Setup {
                game: GameKind::Draughts,
                ..usual
            },
            Content::Moves(_) => usual,
        }
    }

    /// The game's first position and its legal moves, under the rules of `start`.
    pub(crate) fn replay<G: BuiltIn>(&self, start: &G) -> Result<Record<G>> {
        self.replay_unplaced(start).map_err(|error| {
            self.place
                .iter()
                .fold(error, |error, place| error.at(place))
                .in_file(&self.path)
        })
    }

    fn replay_unplaced<G: BuiltIn>(&self, start: &G) -> Result<Record<G>> {
        let other_game = || {
            Error::argument(format!("this is no record of {}", G::KIND))
                .fix("leave out --game, or choose another file")
        };
        match &self.content {
            Content::Gomoku(transcript) => {
                cast(&transcript.replay(cast(start).ok_or_else(other_game)?)?)
                    .cloned()
                    .ok_or_else(other_game)
            }
            Content::Draughts(record) => {
                let pdn::Record {
                    start,
                    moves,
                    names,
                    result,
                } = pdn::Record::clone(record);
                cast(&Record {
                    start,
                    moves,
                    names,
                    result,
                    forfeit: None,
                })
                .cloned()
                .ok_or_else(other_game)
            }
            Content::Moves(text) => {
                let mut end = start.clone();
                let moves = move_list::play(&mut end, text)?;
                Ok(Record {
                    start: start.clone(),
                    moves,
                    names: Default::default(),
                    result: end.outcome(),
                    forfeit: None,
                })
            }
        }
    }
}

fn pick<T>(games: impl IntoIterator<Item = T>, number: usize) -> Result<T> {
    let mut count = 0;
    let found = games.into_iter().find(|_| {
        count += 1;
        count == number
    });
    found.ok_or_else(|| match count {
        0 => Error::notation("there is no game").fix("check that this is the file you meant"),
        _ => Error::argument(format!("there is no game {number}"))
            .fix(format!("choose a game from 1 to {count}")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::gomoku::rules::{Gomoku, Rule};

    #[test]
    fn a_numbered_game_gives_its_setup_and_moves() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.SGF");
        std::fs::write(&path, "(;SZ[15];B[])\r\n(;SZ[9]RU[renju];B[ee];W[aa])").unwrap();
        let file = RecordFile::open(&path, 2).unwrap();
        let board = file.setup_over(Setup::default()).board;
        assert_eq!(
            board,
            Board {
                size: 9,
                rule: Rule::Renju
            }
        );
        assert_eq!(
            format!(
                "{:?}",
                file.replay(&Gomoku::start(board).unwrap()).unwrap().moves
            ),
            "[e5, a9]"
        );
        assert!(file.replay(&Gomoku::default()).is_err());
        assert!(
            [0, 1, 3]
                .into_iter()
                .all(|number| RecordFile::open(&path, number).is_err())
        );
    }
}
