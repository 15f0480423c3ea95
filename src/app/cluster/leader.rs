//! Rank 0: it orders each batch, plays its part and puts the results in order.

use super::{
    Link,
    claims::{self, lock},
    message::{self, Order, Report, SentParticipant},
};
use crate::{
    Result,
    core::{
        arena::{Batch, Conditions, GameRunner, Origin, PairResult, Pairing, PlayPairing},
        learn::LearningState,
        random::Streams,
        state::TrainingState,
        store::checkpoint,
        train::Trainer,
    },
};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

/// The other ranks work until every clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Leader(Arc<Mutex<Workers>>);

/// The link to the other ranks, and what they have been sent.
struct Workers {
    link: Box<dyn Link>,
    run: Option<Arc<Vec<u8>>>,
    participants: Vec<SentParticipant>,
    conditions: Option<Conditions>,
    traffic: Traffic,
}

/// The bytes of all orders and reports so far, and the number of batches.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub(crate) struct Traffic {
    pub batches: u64,
    pub bytes_broadcast: u64,
    pub bytes_gathered: u64,
    /// Rank 0's time from each order to its last report; the rest of a run is serial.
    pub parallel_seconds: f64,
}

/// Shares one run's batches among the ranks.
struct ClusterRunner {
    leader: Leader,
    local: Box<dyn GameRunner>,
    /// A checkpoint of the run, from which the others set up its game and players.
    run: Arc<Vec<u8>>,
}

impl Leader {
    pub(crate) fn new(link: Box<dyn Link>) -> Self {
        Self(Arc::new(Mutex::new(Workers {
            link,
            run: None,
            participants: Vec::new(),
            conditions: None,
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

impl Workers {
    /// The order for a batch, without what the ranks have already.
    fn order(&mut self, run: &Arc<Vec<u8>>, batch: &Batch<'_>) -> Order {
        let pairings = batch.pairings.iter();
        let mut order = Order {
            pairings: pairings
                .map(|pairing| (pairing.players.map(|player| player as u16), pairing.opening))
                .collect(),
            streams: batch.streams.0,
            ..Order::default()
        };
        if !self
            .run
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, run))
        {
            self.run = Some(run.clone());
            order.run = Some(run.to_vec());
        }
        let known = self.participants.iter().map(SentParticipant::borrow);
        if !known.eq(batch.participants.iter().copied()) {
            self.participants = batch
                .participants
                .iter()
                .map(SentParticipant::new)
                .collect();
            order.participants = Some(self.participants.clone());
        }
        if self.conditions.as_ref() != Some(batch.conditions) {
            self.conditions = Some(batch.conditions.clone());
            order.conditions.clone_from(&self.conditions);
        }
        order
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // An empty order is the last.
        self.link.broadcast(&mut Vec::new());
    }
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
    ) -> Option<Origin> {
        self.local.origin(pairing, conditions, streams)
    }

    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        let workers = &mut *lock(&self.leader.0);
        let mut order = message::write(&workers.order(&self.run, batch));
        let began = Instant::now();
        workers.link.broadcast(&mut order);
        let own_report = claims::grant(&*workers.link, batch.pairings.len(), self.prepare(batch));
        let reports = workers.link.gather(message::write(&own_report));

        let traffic = &mut workers.traffic;
        traffic.parallel_seconds += began.elapsed().as_secs_f64();
        traffic.batches += 1;
        traffic.bytes_broadcast += order.len() as u64;
        traffic.bytes_gathered += reports.iter().map(Vec::len).sum::<usize>() as u64;

        in_order(&reports, batch.pairings.len())
    }
}

/// The results of all the ranks' reports, which must hold each of `count` pairings once.
fn in_order(reports: &[Vec<u8>], count: usize) -> Result<Vec<PairResult>> {
    let mut results = Vec::new();
    for (rank, report) in reports.iter().enumerate() {
        let played = message::read(report).and_then(Report::open);
        results.extend(played.map_err(|error| error.at(format!("rank {rank}")))?);
    }
    results.sort_by_key(|&(index, _)| index);
    if !results
        .iter()
        .map(|&(index, _)| index as usize)
        .eq(0..count)
    {
        return Err(message::mismatch());
    }
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
