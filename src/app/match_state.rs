//! The file of `--state`, from which a match that was stopped or killed goes on.
//!
//! It is a journal: a heading, a line of the match's terms, then a line for each pair of games, in
//! the order of play. Nothing is ever rewritten, so a kill can tear only the last line, which is
//! dropped. Each line after the heading is a checksum, a space and a JSON value. The checksum
//! covers every value so far, so a line that is changed, lost or moved is noticed.

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{PairResult, PlayedGame, Swap2Game},
        engine::MoveTimes,
        game::{MoveIndex, Outcome, Side},
    },
};
use crc32fast::Hasher;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    fs::{File, TryLockError},
    io::{BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

const MAGIC: &str = "evoku match state ";
const VERSION: &str = "1";
/// Far more than two of the longest games need.
const MAX_LINE_BYTES: u64 = 4 << 20;
/// A line survives a kill once it is written, but a power cut only once it is synced.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);
/// A message quotes this many characters of a term.
const QUOTED_LENGTH: usize = 200;

/// All that decides a match's games, as names and values in words. The number of games is not
/// among them: a longer match begins with the games of a shorter one.
pub(crate) type MatchTerms = Vec<(String, String)>;

/// A match's state. Its results are read first, and then more can be added. No other process can
/// use it meanwhile.
pub(crate) struct StateFile {
    path: PathBuf,
    reader: StateReader<BufReader<File>>,
    last_sync: Instant,
}

impl StateFile {
    /// Opens the state of the match with these terms, or starts it.
    pub(crate) fn open(path: &Path, terms: &MatchTerms) -> Result<Self> {
        let writing = |cause| Error::writing(path, &cause);
        let in_file = |error: Error| error.in_file(path);
        let mut file = open_locked(path).map_err(in_file)?;
        if file.metadata().map_err(writing)?.len() == 0 {
            let terms = with_checksum(&mut Hasher::new(), &json!(terms).to_string());
            let heading = format!("{MAGIC}{VERSION}\n{terms}");
            file.write_all(heading.as_bytes()).map_err(writing)?;
            file.rewind().map_err(writing)?;
        }
        let (reader, saved) = StateReader::new(BufReader::new(file)).map_err(in_file)?;
        check_same(terms, &saved).map_err(in_file)?;
        Ok(Self {
            path: path.to_owned(),
            reader,
            last_sync: Instant::now(),
        })
    }

    /// The next result. After the last one, a torn line is cut off to make way for more.
    pub(crate) fn next_pair(&mut self) -> Result<Option<PairResult>> {
        let writing = |cause| Error::writing(&self.path, &cause);
        let pair = self.reader.next_pair();
        if matches!(pair, Ok(None)) {
            let file = self.reader.input.get_mut();
            file.set_len(self.reader.length).map_err(writing)?;
            file.seek(SeekFrom::End(0)).map_err(writing)?;
        }
        pair.map_err(|error| error.in_file(&self.path))
    }

    pub(crate) fn add(&mut self, pair: &PairResult) -> Result<()> {
        let writing = |cause| Error::writing(&self.path, &cause);
        let line = with_checksum(&mut self.reader.checksum, &write_pair(pair));
        let file = self.reader.input.get_mut();
        file.write_all(line.as_bytes()).map_err(writing)?;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            file.sync_data().map_err(writing)?;
            self.last_sync = Instant::now();
        }
        Ok(())
    }
}

/// The terms that a file holds, if it holds any. [`StateFile::open`] says what is wrong if not.
pub(crate) fn saved_terms(path: &Path) -> Option<MatchTerms> {
    // Opening a pipe would wait for ever.
    let file = path.is_file().then(|| File::open(path).ok())??;
    let (_, terms) = StateReader::new(BufReader::new(file)).ok()?;
    Some(terms)
}

pub(crate) fn find_term<'a>(terms: &'a MatchTerms, name: &str) -> Option<&'a str> {
    let (_, value) = terms.iter().find(|(known, _)| known == name)?;
    Some(value)
}

/// Fails with the first term in which the `saved` match differs from this one.
fn check_same(terms: &MatchTerms, saved: &MatchTerms) -> Result<()> {
    for (name, _) in terms.iter().chain(saved) {
        let [wanted, found] = [terms, saved].map(|terms| find_term(terms, name));
        if wanted != found {
            let [wanted, found] = [wanted, found].map(|value| value.unwrap_or("none"));
            let problem = format!(
                "this is the state of another match: its {name:.QUOTED_LENGTH$} is \
                 `{found:.QUOTED_LENGTH$}`, not `{wanted:.QUOTED_LENGTH$}`"
            );
            return Err(Error::new(ErrorKind::WrongFile, problem)
                .fix("repeat that match's command, or give --state a new file"));
        }
    }
    Ok(())
}

fn open_locked(path: &Path) -> Result<File> {
    const FIX: &str = "give --state a file in a folder that you may write to";
    // Opening a pipe would wait for ever, and a device has no end to add to.
    if path.exists() && !path.is_file() {
        return Err(Error::argument("this is not a file").fix(FIX));
    }
    // Not in append mode, in which Windows cannot cut a torn line off. `next_pair` leaves the
    // position at the end instead.
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|cause| Error::argument(format!("cannot open: {cause}")).fix(FIX))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(cause)) => Err(Error::writing(path, &cause)),
        Err(TryLockError::WouldBlock) => {
            let problem = "another evoku process is playing this match";
            Err(Error::new(ErrorKind::Locked, problem).fix("wait for it to finish, or stop it"))
        }
    }
}

/// The line for a value, which follows those that `checksum` has seen.
fn with_checksum(checksum: &mut Hasher, json: &str) -> String {
    checksum.update(json.as_bytes());
    format!("{:08x} {json}\n", checksum.clone().finalize())
}

/// Reads a state line by line, so that a file of any length needs little memory.
pub(crate) struct StateReader<R> {
    input: R,
    /// Of the values so far.
    checksum: Hasher,
    line_number: u64,
    /// The bytes of the whole lines so far, which leaves out a torn last one.
    length: u64,
}

impl<R: BufRead> StateReader<R> {
    /// Reads the heading.
    pub(crate) fn new(input: R) -> Result<(Self, MatchTerms)> {
        let mut reader = Self {
            input,
            checksum: Hasher::new(),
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
        let terms = reader.next_value(&|json| serde_json::from_str(json).ok());
        let terms = terms.ok().flatten().ok_or_else(|| {
            Error::new(ErrorKind::Damaged, "the terms of the match are damaged")
                .at("line 2")
                .fix("restore the file from a copy, or remove it to start again")
        })?;
        Ok((reader, terms))
    }

    pub(crate) fn next_pair(&mut self) -> Result<Option<PairResult>> {
        self.next_value(&read_pair)
    }

    fn next_value<T>(&mut self, read: &dyn Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let Some(line) = self.next_line()? else {
            return Ok(None);
        };
        let (_, json) = line.split_once(' ').unwrap_or_default();
        let is_intact = with_checksum(&mut self.checksum, json).trim_end() == line;
        let value = read(json).filter(|_| is_intact);
        value.map(Some).ok_or_else(|| self.damaged())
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
    /// The fields of each game's [`Swap2Game`], in their order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    swap2: Vec<[u64; 5]>,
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

pub(crate) fn write_pair(pair: &PairResult) -> String {
    let time = |times: MoveTimes| [times.moves, times.total.as_nanos() as u64, times.overruns];
    let game = |game: &PlayedGame| SavedGame {
        first_side_begins: game.first_mover == Side::First,
        opening_plies: game.opening_plies,
        moves: game.moves.iter().map(|index| index.0).collect(),
    };
    let reason = |forfeit: &Option<Error>| forfeit.as_ref().map(Error::to_string);
    let swap2 = |game: &Swap2Game| {
        let [key, symmetric_key] = game.keys;
        let opener = game.opener.index() as u64;
        [
            opener,
            game.stones as u64,
            game.has_added_stones.into(),
            key,
            symmetric_key,
        ]
    };
    let saved = SavedPair {
        half_points: pair.half_points,
        moves: pair.moves,
        fingerprints: pair.fingerprints,
        times: pair.times.map(time),
        forfeits: pair.forfeits.each_ref().map(reason),
        swap2: pair.swap2.iter().flatten().map(swap2).collect(),
        games: pair.games.iter().map(game).collect(),
    };
    // These types hold nothing that JSON cannot.
    serde_json::to_string(&saved).unwrap_or_default()
}

/// The result, unless it is one that no games can have.
pub(crate) fn read_pair(json: &str) -> Option<PairResult> {
    let saved: SavedPair = serde_json::from_str(json).ok()?;
    if saved.half_points.iter().any(|&points| points > 2) {
        return None;
    }
    let time = |[moves, nanos, overruns]: [u64; 3]| MoveTimes {
        moves,
        total: Duration::from_nanos(nanos),
        overruns,
    };
    let forfeit = |reason| Error::new(ErrorKind::Player, reason);
    let mut pair = PairResult {
        half_points: saved.half_points,
        moves: saved.moves,
        fingerprints: saved.fingerprints,
        forfeits: saved.forfeits.map(|reason| reason.map(forfeit)),
        times: saved.times.map(time),
        ..PairResult::default()
    };
    for (game, [opener, stones, added, key, symmetric_key]) in
        pair.swap2.iter_mut().zip(saved.swap2)
    {
        *game = Some(Swap2Game {
            opener: *Side::BOTH.get(opener as usize)?,
            stones: stones as usize,
            has_added_stones: added > 0,
            keys: [key, symmetric_key],
        });
    }
    for (number, game) in (0..2).zip(saved.games) {
        let side = pair.side_of_a(number);
        pair.games.push(PlayedGame {
            moves: game.moves.into_iter().map(MoveIndex).collect(),
            first_mover: Side::BOTH[usize::from(!game.first_side_begins)],
            opening_plies: game.opening_plies,
            values: Vec::new(),
            outcome: match pair.half_points[number] {
                0 => Outcome::Win(!side),
                1 => Outcome::Draw,
                _ => Outcome::Win(side),
            },
        });
    }
    Some(pair)
}
