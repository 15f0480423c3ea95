//! Spreads a run's games over the ranks of an MPI job. See `docs/performance.md`.
//!
//! Rank 0 sends an order for each batch, all ranks play parts of it, and rank 0 puts their reports
//! in order. A pair of games depends on nothing but its players and opening, so who plays it
//! changes no byte.

mod claims;
#[cfg(feature = "mpi")]
mod mpi_link;
#[cfg(test)]
mod tests;

#[cfg(feature = "mpi")]
pub(crate) use mpi_link::{MpiLink, start_mpi};

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{
            Batch, Conditions, GameRunner, PairOrigin, PairResult, Pairing, Participant,
            PlayPairing,
        },
        learn::LearningState,
        parallel::lock,
        random::Streams,
        registry::Registry,
        state::TrainingState,
        store::checkpoint,
        train::Trainer,
    },
};
use bincode::{Decode, Encode, config};
use std::{
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::Instant,
};

/// Ranks of different releases might play differently.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What ranks need of MPI. Every rank broadcasts and gathers in the same order.
pub(crate) trait Link: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Replaces every rank's bytes with those of rank 0.
    fn broadcast(&self, bytes: &mut Vec<u8>);

    /// Gives rank 0 every rank's bytes, and the others nothing.
    fn gather(&self, bytes: Vec<u8>) -> Vec<Vec<u8>>;

    fn send(&self, rank: usize, numbers: [u32; 2]);

    /// Numbers that another rank has sent, and which rank, if any have come.
    fn receive(&self) -> Option<(usize, [u32; 2])>;
}

/// Rank 0. The other ranks work until every clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Leader(Arc<Mutex<Workers>>);

struct Workers {
    link: Box<dyn Link>,
    /// The newest of each part of an order that they have been sent.
    known: Order,
    traffic: Traffic,
}

/// The bytes of all orders and reports so far, and the number of batches.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(crate) struct Traffic {
    pub batches: u64,
    pub bytes_broadcast: u64,
    pub bytes_gathered: u64,
    /// Rank 0's time from each order to its last report; the rest of a run is serial.
    pub parallel_seconds: f64,
}

impl Leader {
    pub(crate) fn new(link: Box<dyn Link>) -> Self {
        Self(Arc::new(Mutex::new(Workers {
            link,
            known: Order::default(),
            traffic: Traffic::default(),
        })))
    }

    /// Has all the ranks play this trainer's games.
    pub(crate) fn spread(&self, trainer: Trainer) -> Trainer {
        let leader = self.clone();
        trainer.with_wrapped_runner(Arc::new(move |state, local| {
            Box::new(ClusterRunner {
                leader: leader.clone(),
                local,
                run: Arc::new(describe_run(state)),
            })
        }))
    }

    pub(crate) fn traffic(&self) -> Traffic {
        lock(&self.0).traffic
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // An empty order is the last.
        self.link.broadcast(&mut Vec::new());
    }
}

/// A checkpoint from which another rank plays as this state's runner does.
fn describe_run(state: &TrainingState) -> Vec<u8> {
    let mut state = state.clone();
    // A checkpoint opens with the settings of its last generation, which a change may just have
    // replaced. Without the changes it has only the present ones.
    state.planned = None;
    state.config.changes.clear();
    // Only rank 0 learns.
    state.learning = LearningState::default();
    checkpoint::to_bytes(&state)
}

/// Shares one run's batches among the ranks.
struct ClusterRunner {
    leader: Leader,
    local: Box<dyn GameRunner>,
    run: Arc<Vec<u8>>,
}

impl GameRunner for ClusterRunner {
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        self.local.prepare(batch)
    }

    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<PairOrigin> {
        self.local.origin(pairing, conditions, streams)
    }

    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        let workers = &mut *lock(&self.leader.0);
        let mut order = write_message(&Order::new(&self.run, batch, &mut workers.known));
        let began = Instant::now();
        workers.link.broadcast(&mut order);
        let played = claims::grant(&*workers.link, batch.pairings.len(), self.prepare(batch));
        let reports = workers.link.gather(write_message(&played));

        let traffic = &mut workers.traffic;
        traffic.parallel_seconds += began.elapsed().as_secs_f64();
        traffic.batches += 1;
        traffic.bytes_broadcast += order.len() as u64;
        traffic.bytes_gathered += reports.iter().map(Vec::len).sum::<usize>() as u64;

        read_reports(&reports, batch.pairings.len())
    }
}

/// Every rank but 0: plays its part of each order until the last, and touches no file. A failure
/// goes to rank 0, which alone decides to stop.
pub(crate) fn work(link: &dyn Link, registry: &Registry, interrupt: &AtomicBool) {
    // What earlier orders have said.
    let mut trainer: Result<Trainer> = Err(mismatch());
    let mut participants = Vec::new();
    let mut conditions = Conditions::random_openings(0);

    let mut bytes = Vec::new();
    loop {
        link.broadcast(&mut bytes);
        if bytes.is_empty() {
            return;
        }
        let order: Order = read_message(&bytes).unwrap_or_else(|error| {
            trainer = Err(error);
            Order::default()
        });
        if let Some(run) = order.run {
            trainer =
                checkpoint::from_bytes(&run).and_then(|state| Trainer::from_state(registry, state));
        }
        participants = order.participants.unwrap_or(participants);
        conditions = order.conditions.unwrap_or(conditions);

        let batch = Batch {
            participants: &Vec::from_iter(participants.iter().map(SentParticipant::borrow)),
            pairings: &order.pairings,
            conditions: &conditions,
            streams: Streams(order.streams),
            interrupt,
        };
        let play_pairing = match &trainer {
            Ok(trainer) => Ok(trainer.runner().prepare(&batch)),
            Err(error) => Err(error.clone()),
        };
        let played = claims::claim(link, order.pairings.len(), play_pairing);
        link.gather(write_message(&played));
    }
}

/// A batch to play. Each optional part is left out while it stays the same.
#[derive(Default, Encode, Decode)]
struct Order {
    /// A checkpoint of the run, so that no rank but 0 needs to see its files.
    run: Option<Arc<Vec<u8>>>,
    participants: Option<Vec<SentParticipant>>,
    /// These may hold a long list of openings.
    conditions: Option<Conditions>,
    pairings: Vec<Pairing>,
    streams: [u64; 3],
}

impl Order {
    /// The order for ranks that have been sent the parts in `known`, which it brings up to date.
    fn new(run: &Arc<Vec<u8>>, batch: &Batch<'_>, known: &mut Self) -> Self {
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
enum SentParticipant {
    Genes(Vec<f32>),
    Fixed(usize),
}

impl SentParticipant {
    fn borrow(&self) -> Participant<'_> {
        match self {
            Self::Genes(genes) => Participant::Genes(genes),
            Self::Fixed(index) => Participant::Fixed(*index),
        }
    }
}

/// The pairs of games that a rank has played, each with the index of its pairing.
type RankResults = Vec<(usize, PairResult)>;

/// The results of all the ranks in order. Together they must hold each of `count` pairings once.
fn read_reports(reports: &[Vec<u8>], count: usize) -> Result<Vec<PairResult>> {
    let mut played = Vec::new();
    for (rank, report) in reports.iter().enumerate() {
        let results = read_message::<Result<RankResults>>(report).and_then(|results| results);
        played.extend(results.map_err(|error| error.at(format!("rank {rank}")))?);
    }
    played.sort_unstable_by_key(|&(index, _)| index);
    let (indices, results): (Vec<_>, _) = played.into_iter().unzip();
    let is_whole = indices.into_iter().eq(0..count);
    is_whole.then_some(results).ok_or_else(mismatch)
}

/// Unlike a file, a message writes small numbers in few bytes, which most of a result's are.
fn write_message(message: &impl Encode) -> Vec<u8> {
    bincode::encode_to_vec((RELEASE, message), config::standard()).unwrap_or_default()
}

fn read_message<T: Decode<()>>(bytes: &[u8]) -> Result<T> {
    let encoding = config::standard().with_limit::<{ 256 << 20 }>();
    match bincode::decode_from_slice::<(String, T), _>(bytes, encoding) {
        Ok(((release, message), _)) if release == RELEASE => Ok(message),
        _ => Err(mismatch()),
    }
}

fn mismatch() -> Error {
    Error::new(ErrorKind::System, "the ranks do not understand each other")
        .fix("run the same build on every machine")
}
