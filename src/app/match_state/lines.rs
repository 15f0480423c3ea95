//! The lines of a match's state. After the first, each is a checksum, a space and a JSON value.
//! The checksum covers every value so far, so a line that is changed, lost or moved is noticed.

use super::terms::Terms;
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{MoveTimes, PairResult, PlayedGame},
        game::{MoveIndex, Outcome, Side},
    },
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    io::{BufRead, Read},
    time::Duration,
};

const MAGIC: &str = "evoku match state ";
const VERSION: &str = "1";
/// Far more than two of the longest games need.
const MAX_LINE_BYTES: u64 = 4 << 20;

/// A [`PairResult`] as it is stored.
#[derive(Serialize, Deserialize)]
struct SavedPair {
    half_points: [u8; 2],
    moves: [u32; 2],
    fingerprints: [u64; 2],
    /// Each player's moves, their nanoseconds and its overruns.
    times: [[u64; 3]; 2],
    #[serde(default, skip_serializing_if = "has_no_forfeit")]
    forfeits: [Option<String>; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    games: Vec<SavedGame>,
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    first_side_begins: bool,
    opening_plies: usize,
    moves: Vec<u32>,
}

fn has_no_forfeit(forfeits: &[Option<String>; 2]) -> bool {
    forfeits.iter().all(Option::is_none)
}

impl SavedPair {
    fn new(pair: &PairResult) -> Self {
        let time = |times: MoveTimes| [times.moves, times.total.as_nanos() as u64, times.overruns];
        let game = |game: &PlayedGame| SavedGame {
            first_side_begins: game.first_mover == Side::First,
            opening_plies: game.opening_plies,
            moves: game.moves.iter().map(|index| index.0).collect(),
        };
        let reason = |forfeit: &Option<Error>| forfeit.as_ref().map(Error::to_string);
        Self {
            half_points: pair.half_points,
            moves: pair.moves,
            fingerprints: pair.fingerprints,
            times: pair.times.map(time),
            forfeits: pair.forfeits.each_ref().map(reason),
            games: pair.games.iter().map(game).collect(),
        }
    }

    /// The result, unless it is one that no games can have.
    fn open(self) -> Option<PairResult> {
        let mut games = Vec::new();
        // A has the first side in the first game, and the second side in the second.
        let sides = Side::BOTH.into_iter().zip(self.half_points);
        for (game, (side, half_points)) in self.games.into_iter().zip(sides) {
            games.push(PlayedGame {
                moves: game.moves.into_iter().map(MoveIndex).collect(),
                first_mover: Side::BOTH[usize::from(!game.first_side_begins)],
                opening_plies: game.opening_plies,
                values: Vec::new(),
                outcome: match half_points {
                    0 => Outcome::Win(!side),
                    1 => Outcome::Draw,
                    _ => Outcome::Win(side),
                },
            });
        }
        let time = |[moves, nanos, overruns]: [u64; 3]| MoveTimes {
            moves,
            total: Duration::from_nanos(nanos),
            overruns,
        };
        let forfeit = |reason| Error::new(ErrorKind::Player, reason);
        let is_possible = self.half_points.iter().all(|&points| points <= 2);
        is_possible.then(|| PairResult {
            half_points: self.half_points,
            moves: self.moves,
            fingerprints: self.fingerprints,
            forfeits: self.forfeits.map(|reason| reason.map(forfeit)),
            times: self.times.map(time),
            games,
        })
    }
}

/// Makes the lines of one state, in order.
#[derive(Default)]
pub(crate) struct LineWriter {
    checksum: crc32fast::Hasher,
}

impl LineWriter {
    /// The first two lines.
    pub(crate) fn heading(&mut self, terms: &Terms) -> String {
        format!("{MAGIC}{VERSION}\n{}", self.value(terms))
    }

    pub(crate) fn pair(&mut self, pair: &PairResult) -> String {
        self.value(&SavedPair::new(pair))
    }

    fn value(&mut self, value: &impl Serialize) -> String {
        // These types hold nothing that JSON cannot.
        self.line(&serde_json::to_string(value).unwrap_or_default())
    }

    pub(crate) fn line(&mut self, json: &str) -> String {
        self.checksum.update(json.as_bytes());
        format!("{:08x} {json}\n", self.checksum.clone().finalize())
    }
}

/// Reads a state line by line, so that a file of any length needs little memory.
pub(crate) struct StateReader<R> {
    input: R,
    /// Follows the file, and so knows what each checksum must be.
    writer: LineWriter,
    line_number: u64,
    /// The bytes of the whole lines so far.
    length: u64,
}

impl<R: BufRead> StateReader<R> {
    /// Reads the heading.
    pub(crate) fn new(input: R) -> Result<(Self, Terms)> {
        let mut reader = Self {
            input,
            writer: LineWriter::default(),
            line_number: 0,
            length: 0,
        };
        let first_line = reader.next_line().ok().flatten().unwrap_or_default();
        match first_line.strip_prefix(MAGIC) {
            Some(VERSION) => {}
            Some(_) => {
                let problem = "this match was begun by a later release";
                return Err(Error::new(ErrorKind::Newer, problem).fix("upgrade evoku"));
            }
            None => {
                let problem = "this is not the state of a match";
                return Err(Error::new(ErrorKind::WrongFile, problem)
                    .fix("give --state a new file, or one that it made"));
            }
        }
        let terms = reader.next_value().ok().flatten().ok_or_else(|| {
            Error::new(ErrorKind::Damaged, "the terms of the match are damaged")
                .at("line 2")
                .fix("restore the file from a copy, or remove it to start again")
        })?;
        Ok((reader, terms))
    }

    pub(crate) fn next_pair(&mut self) -> Result<Option<PairResult>> {
        match self.next_value::<SavedPair>()? {
            Some(saved) => saved.open().map(Some).ok_or_else(|| self.damaged()),
            None => Ok(None),
        }
    }

    /// The length of the file without a torn last line, and what writes its next lines.
    pub(super) fn finish(self) -> (u64, LineWriter) {
        (self.length, self.writer)
    }

    fn next_value<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let Some(line) = self.next_line()? else {
            return Ok(None);
        };
        let (_, json) = line.split_once(' ').ok_or_else(|| self.damaged())?;
        if self.writer.line(json).trim_end() != line {
            return Err(self.damaged());
        }
        serde_json::from_str(json).map_err(|_| self.damaged())
    }

    /// The next whole line that is not blank.
    fn next_line(&mut self) -> Result<Option<String>> {
        loop {
            let mut bytes = Vec::new();
            self.line_number += 1;
            let mut input = (&mut self.input).take(MAX_LINE_BYTES);
            input.read_until(b'\n', &mut bytes).map_err(|cause| {
                Error::new(ErrorKind::Unreadable, format!("cannot read: {cause}"))
            })?;
            if bytes.len() as u64 == MAX_LINE_BYTES {
                return Err(self.damaged());
            }
            if !bytes.ends_with(b"\n") {
                return Ok(None);
            }
            self.length += bytes.len() as u64;
            let text = String::from_utf8_lossy(&bytes);
            let text = text.trim_start_matches('\u{feff}').trim();
            if !text.is_empty() {
                return Ok(Some(text.to_owned()));
            }
        }
    }

    fn damaged(&self) -> Error {
        Error::new(ErrorKind::Damaged, "this line is damaged or out of place")
            .at(format!("line {}", self.line_number))
            .fix("delete it and the lines after it, and their games are played again")
    }
}
