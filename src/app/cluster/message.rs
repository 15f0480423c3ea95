//! What ranks say to each other: an order from rank 0 for each batch, and a report from every rank.

use crate::{
    Error, ErrorKind, Result,
    core::{arena::PairResult, store, train::Seat},
};
use bincode::{Decode, Encode};

/// Ranks of different releases might play differently.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(super) enum Entry {
    Genes(Vec<f32>),
    Opponent(usize),
    Yardstick,
}

#[derive(Default, Encode, Decode)]
pub(super) struct Order {
    /// A checkpoint of the run, with its first batch. No rank but 0 needs to see its files.
    pub run: Option<Vec<u8>>,
    /// The players, unless they are those of the last batch.
    pub entries: Option<Vec<Entry>>,
    pub pairings: Vec<([u16; 2], u64)>,
    pub streams: [u64; 3],
}

/// A pairing's number, then the fields of its result.
type Pair = (u32, [u8; 2], [u32; 2], [u64; 2], Option<String>);

#[derive(Encode, Decode)]
pub(super) enum Report {
    Played(Vec<Pair>),
    Interrupted,
    Failed(String),
}

pub(super) fn write(message: &impl Encode) -> Vec<u8> {
    store::pack(&(RELEASE, message))
}

pub(super) fn read<T: Decode<()>>(bytes: &[u8]) -> Result<T> {
    store::unpack::<(String, T)>(bytes)
        .filter(|(release, _)| release == RELEASE)
        .map(|(_, message)| message)
        .ok_or_else(mismatch)
}

pub(super) fn mismatch() -> Error {
    Error::new(ErrorKind::System, "the ranks do not understand each other")
        .fix("run the same build on every machine")
}

impl Entry {
    pub(super) fn new(seat: &Seat<'_>) -> Self {
        match *seat {
            Seat::Genes(genes) => Self::Genes(genes.to_vec()),
            Seat::Opponent(index) => Self::Opponent(index),
            Seat::Yardstick => Self::Yardstick,
        }
    }

    pub(super) fn seat(&self) -> Seat<'_> {
        match self {
            Self::Genes(genes) => Seat::Genes(genes),
            Self::Opponent(index) => Seat::Opponent(*index),
            Self::Yardstick => Seat::Yardstick,
        }
    }
}

impl Report {
    pub(super) fn failure(error: &Error) -> Self {
        if error.kind() == ErrorKind::Interrupted {
            Self::Interrupted
        } else {
            Self::Failed(one_line(error))
        }
    }

    pub(super) fn add(&mut self, index: usize, result: Result<PairResult>) {
        match (self, result) {
            (
                Self::Played(pairs),
                Ok(PairResult {
                    half_points,
                    moves,
                    fingerprints,
                    forfeit,
                }),
            ) => {
                pairs.push((
                    index as u32,
                    half_points,
                    moves,
                    fingerprints,
                    forfeit.as_ref().map(one_line),
                ));
            }
            (report, Err(error)) => *report = Self::failure(&error),
            _ => {}
        }
    }

    /// The rank's results, each with its pairing's number.
    pub(super) fn open(self) -> Result<Vec<(u32, PairResult)>> {
        let as_result = |(index, half_points, moves, fingerprints, forfeit): Pair| {
            let forfeit = forfeit.map(|reason| Error::new(ErrorKind::Player, reason));
            (
                index,
                PairResult {
                    half_points,
                    moves,
                    fingerprints,
                    forfeit,
                },
            )
        };
        match self {
            Self::Played(pairs) => Ok(pairs.into_iter().map(as_result).collect()),
            Self::Interrupted => Err(Error::new(ErrorKind::Interrupted, "interrupted")),
            Self::Failed(reason) => Err(Error::new(ErrorKind::System, reason)),
        }
    }
}

fn one_line(error: &Error) -> String {
    error.to_string().replace("\n  ", "; ")
}
