//! What ranks say to each other: an order from rank 0 for each batch, and a report from every rank.

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Conditions, PairResult, Participant, PlayedGame},
        store,
    },
};
use bincode::{Decode, Encode};

/// Ranks of different releases might play differently.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A [`Participant`] that owns its genes.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(super) enum SentParticipant {
    Genes(Vec<f32>),
    Fixed(usize),
}

/// A batch to play. What the ranks already know is left out.
#[derive(Default, Encode, Decode)]
pub(super) struct Order {
    /// A checkpoint of the run, with its first batch. No rank but 0 needs to see its files.
    pub run: Option<Vec<u8>>,
    /// The players, unless they are those of the last batch.
    pub participants: Option<Vec<SentParticipant>>,
    /// Likewise the conditions, which may hold a long list of openings.
    pub conditions: Option<Conditions>,
    /// Each pairing's players and opening.
    pub pairings: Vec<([u16; 2], u64)>,
    pub streams: [u64; 3],
}

/// A [`PairResult`] with the index of its pairing.
#[derive(Encode, Decode)]
pub(super) struct SentResult {
    index: u32,
    half_points: [u8; 2],
    moves: [u32; 2],
    fingerprints: [u64; 2],
    forfeits: [Option<String>; 2],
    games: Vec<PlayedGame>,
}

/// What became of a rank's part of a batch.
#[derive(Encode, Decode)]
pub(super) enum Report {
    Played(Vec<SentResult>),
    Interrupted,
    Failed(String),
}

pub(super) fn write(message: &impl Encode) -> Vec<u8> {
    store::pack(&(RELEASE, message))
}

pub(super) fn read<T: Decode<()>>(bytes: &[u8]) -> Result<T> {
    match store::unpack::<(String, T)>(bytes) {
        Some((release, message)) if release == RELEASE => Ok(message),
        _ => Err(mismatch()),
    }
}

pub(super) fn mismatch() -> Error {
    Error::new(ErrorKind::System, "the ranks do not understand each other")
        .fix("run the same build on every machine")
}

impl SentParticipant {
    pub(super) fn new(participant: &Participant<'_>) -> Self {
        match *participant {
            Participant::Genes(genes) => Self::Genes(genes.to_vec()),
            Participant::Fixed(index) => Self::Fixed(index),
        }
    }

    pub(super) fn borrow(&self) -> Participant<'_> {
        match self {
            Self::Genes(genes) => Participant::Genes(genes),
            Self::Fixed(index) => Participant::Fixed(*index),
        }
    }
}

impl SentResult {
    fn new(index: usize, result: PairResult) -> Self {
        Self {
            index: index as u32,
            half_points: result.half_points,
            moves: result.moves,
            fingerprints: result.fingerprints,
            forfeits: result.forfeits.map(|reason| reason.as_ref().map(one_line)),
            games: result.games,
        }
    }

    fn open(self) -> (u32, PairResult) {
        let forfeit = |reason| Error::new(ErrorKind::Player, reason);
        let result = PairResult {
            half_points: self.half_points,
            moves: self.moves,
            fingerprints: self.fingerprints,
            forfeits: self.forfeits.map(|reason| reason.map(forfeit)),
            times: Default::default(),
            games: self.games,
        };
        (self.index, result)
    }
}

impl Report {
    pub(super) fn failure(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Interrupted => Self::Interrupted,
            _ => Self::Failed(one_line(error)),
        }
    }

    /// Adds a pairing's result. A failure replaces all that was played.
    pub(super) fn add(&mut self, index: usize, result: Result<PairResult>) {
        match (self, result) {
            (Self::Played(results), Ok(result)) => results.push(SentResult::new(index, result)),
            (report, Err(error)) => *report = Self::failure(&error),
            _ => {}
        }
    }

    /// The rank's results, each with its pairing's index.
    pub(super) fn open(self) -> Result<Vec<(u32, PairResult)>> {
        match self {
            Self::Played(results) => Ok(results.into_iter().map(SentResult::open).collect()),
            Self::Interrupted => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            Self::Failed(reason) => Err(Error::new(ErrorKind::System, reason)),
        }
    }
}

fn one_line(error: &Error) -> String {
    error.to_string().replace("\n  ", "; ")
}
