//! What ranks say to each other: an order from rank 0 for each batch, and a report from every rank.

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Batch, Conditions, PairResult, Pairing, Participant},
        store,
    },
};
use bincode::{Decode, Encode};
use std::sync::Arc;

/// Ranks of different releases might play differently.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// A batch to play. Each optional part is left out while it stays the same.
#[derive(Default, Encode, Decode)]
pub(super) struct Order {
    /// A checkpoint of the run, so that no rank but 0 needs to see its files.
    pub run: Option<Arc<Vec<u8>>>,
    pub participants: Option<Vec<SentParticipant>>,
    /// These may hold a long list of openings.
    pub conditions: Option<Conditions>,
    pub pairings: Vec<Pairing>,
    pub streams: [u64; 3],
}

impl Order {
    /// The order for ranks that have been sent the parts in `known`, which it brings up to date.
    pub(super) fn new(run: &Arc<Vec<u8>>, batch: &Batch<'_>, known: &mut Self) -> Self {
        let participants = batch.participants.iter().map(|player| match *player {
            Participant::Genes(genes) => SentParticipant::Genes(genes.to_vec()),
            Participant::Fixed(index) => SentParticipant::Fixed(index),
        });
        Self {
            run: if_new(run, &mut known.run),
            participants: if_new(&participants.collect(), &mut known.participants),
            conditions: if_new(batch.conditions, &mut known.conditions),
            pairings: batch.pairings.to_vec(),
            streams: batch.streams.0,
        }
    }
}

fn if_new<T: Clone + PartialEq>(value: &T, known: &mut Option<T>) -> Option<T> {
    (known.as_ref() != Some(value)).then(|| known.insert(value.clone()).clone())
}

/// A [`Participant`] that owns its genes.
#[derive(Clone, PartialEq, Encode, Decode)]
pub(super) enum SentParticipant {
    Genes(Vec<f32>),
    Fixed(usize),
}

impl SentParticipant {
    pub(super) fn borrow(&self) -> Participant<'_> {
        match self {
            Self::Genes(genes) => Participant::Genes(genes),
            Self::Fixed(index) => Participant::Fixed(*index),
        }
    }
}

/// The pairs of games that a rank has played, each with the index of its pairing.
pub(super) type RankResults = Vec<(usize, PairResult)>;

/// The results of all the ranks in order. Together they must hold each of `count` pairings once.
pub(super) fn read_reports(reports: &[Vec<u8>], count: usize) -> Result<Vec<PairResult>> {
    let mut played = Vec::new();
    for (rank, report) in reports.iter().enumerate() {
        let results = read::<Result<RankResults>>(report).and_then(|results| results);
        played.extend(results.map_err(|error| error.at(format!("rank {rank}")))?);
    }
    played.sort_unstable_by_key(|&(index, _)| index);
    let (indices, results): (Vec<_>, _) = played.into_iter().unzip();
    let is_whole = indices.into_iter().eq(0..count);
    is_whole.then_some(results).ok_or_else(mismatch)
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
