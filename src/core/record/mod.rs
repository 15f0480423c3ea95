//! Game records: what every format has in common, and the plain text that suits any game. A game's
//! own formats are in its folder. See `docs/records.md`.

pub(crate) mod move_list;
pub(crate) mod tagged;

use crate::{
    Error, ErrorKind, Result,
    core::game::{Game, Outcome, play_line},
};
use std::path::Path;

/// The longest game that is read.
pub(crate) const MOST_PLIES: usize = 10_000;
pub(crate) const LARGEST_FILE: u64 = 256 << 20;

/// One game of legal moves, in whatever format.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record<G: Game> {
    pub start: G,
    pub moves: Vec<G::Move>,
    /// How many of the first moves were dealt as an opening, which nobody chose.
    pub dealt: usize,
    /// The first and second side's; empty where the file gives none.
    pub names: [String; 2],
    pub result: Option<Outcome>,
    /// Why the loser forfeited, or the reason of a [`Termination`]. A foul is told here, since it is
    /// not among the moves.
    pub forfeit: Option<String>,
}

/// A loss that does not come on the board, and yet is part of the game. It is passed on as a
/// forfeit's reason is, but unlike a forfeit it says something of the loser's strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Termination {
    Time,
    Resignation,
}

impl Termination {
    /// Match states hold these words, so they never change.
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Time => "lost on time",
            Self::Resignation => "resigned",
        }
    }

    /// The one that has this reason, if any.
    pub(crate) fn of(reason: &str) -> Option<Self> {
        let mut all = [Self::Time, Self::Resignation].into_iter();
        all.find(|termination| termination.reason() == reason)
    }

    /// What a player gives in place of a move.
    pub(crate) fn error(self) -> Error {
        Error::new(ErrorKind::Player, self.reason())
    }
}

impl<G: Game> Record<G> {
    /// A game of which only the moves are known.
    pub(crate) fn new(start: G, moves: Vec<G::Move>) -> Self {
        Self {
            start,
            moves,
            dealt: 0,
            names: Default::default(),
            result: None,
            forfeit: None,
        }
    }

    /// Whether it was lost on time or by resignation.
    pub(crate) fn termination(&self) -> Option<Termination> {
        Termination::of(self.forfeit.as_deref()?)
    }

    /// The position after the first `ply` moves.
    pub(crate) fn position_after(&self, ply: usize) -> G {
        let mut position = self.start.clone();
        play_line(&mut position, &self.moves[..ply]);
        position
    }

    /// The same game, with its start and moves in another game's types.
    pub(crate) fn with_line<H: Game>(&self, start: H, moves: Vec<H::Move>) -> Record<H> {
        Record {
            start,
            moves,
            dealt: self.dealt,
            names: self.names.clone(),
            result: self.result,
            forfeit: self.forfeit.clone(),
        }
    }
}

/// A file format that holds games of `G`.
pub(crate) struct RecordFormat<G: Game> {
    /// In lower case, without the dot.
    pub extension: &'static str,
    /// Whether a game is saved in this format when the user names none.
    pub is_usual: bool,
    pub holds_many_games: bool,
    /// Whether a game may begin at any position.
    pub holds_setup: bool,
    /// None for a format that is only read.
    pub write: Option<fn(&Record<G>) -> String>,
    pub find: fn(WantedGame<'_>) -> Result<FoundGame<G>>,
}

#[cfg(test)]
impl<G: Game + Default> RecordFormat<G> {
    /// A game of a file, under the usual rules.
    pub(crate) fn read(&self, bytes: impl AsRef<[u8]>, number: usize) -> Result<Record<G>> {
        ((self.find)(WantedGame::in_memory(bytes.as_ref(), number))?.replay)(&G::default())
    }
}

/// Which game of which file is to be read.
#[derive(Clone, Copy)]
pub(crate) struct WantedGame<'a> {
    pub bytes: &'a [u8],
    /// Counted from one.
    pub number: usize,
    /// The file's folder, unless it is only in memory. A format may keep its players' names there.
    pub folder: Option<&'a Path>,
}

impl<'a> WantedGame<'a> {
    pub(crate) fn in_memory(bytes: &'a [u8], number: usize) -> Self {
        Self {
            bytes,
            number,
            folder: None,
        }
    }

    /// This game among all of the file's.
    pub(crate) fn pick<T>(self, games: impl IntoIterator<Item = T>) -> Result<T> {
        let mut count = 0;
        for game in games {
            count += 1;
            if count == self.number {
                return Ok(game);
            }
        }
        if count == 0 {
            let fix = "check that this is the file you meant";
            return Err(Error::notation("there is no game").fix(fix));
        }
        Err(Error::argument(format!("there is no game {}", self.number))
            .fix(format!("choose a game from 1 to {count}")))
    }

    /// Says that an error lies in this game.
    pub(crate) fn locate(self) -> impl Fn(Error) -> Error + Copy + use<> {
        let number = self.number;
        move |error| error.at(format!("game {number}"))
    }
}

/// A game that has been found in its file, but not yet checked against the rules. Those may depend
/// on flags as well as on the file.
pub(crate) struct FoundGame<G: Game> {
    /// The board, as far as the file states it.
    pub size: Option<u8>,
    pub rule: Option<String>,
    /// The error to give unless the user says that the file holds this game.
    pub doubt: Option<Error>,
    /// What the user should know of how it was read.
    pub note: Option<String>,
    pub replay: Box<Replay<G>>,
}

impl<G: Game> FoundGame<G> {
    /// A game that states nothing of its board.
    pub(crate) fn new(replay: impl Fn(&G) -> Result<Record<G>> + 'static) -> Self {
        Self {
            size: None,
            rule: None,
            doubt: None,
            note: None,
            replay: Box::new(replay),
        }
    }

    /// A game whose rules depend on no flag, and which has been checked already.
    pub(crate) fn of(record: Record<G>, note: Option<String>) -> Self {
        Self {
            note,
            ..Self::new(move |_| Ok(record.clone()))
        }
    }
}

/// Plays a found game under the rules of a first position.
type Replay<G> = dyn Fn(&G) -> Result<Record<G>>;
