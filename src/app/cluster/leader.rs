//! Rank 0: it orders each batch, plays its part and puts the results in order.

use super::{
    Link,
    claims::{self, lock},
    message::{self, Entry, Order, Report},
};
use crate::{
    Result,
    core::{
        arena::PairResult,
        random::Streams,
        train::{Batch, GameRunner, PlayPairing, Seat, Trainer},
    },
};
use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

/// The other ranks work until every clone of this is dropped.
#[derive(Clone)]
pub(crate) struct Leader(Arc<Mutex<Team>>);

struct Team {
    link: Box<dyn Link>,
    /// The run and the players that the ranks have now.
    run: Option<Arc<Vec<u8>>>,
    entries: Vec<Entry>,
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

struct ClusterRunner {
    leader: Leader,
    local: Box<dyn GameRunner>,
    run: Arc<Vec<u8>>,
}

impl Leader {
    pub(crate) fn new(link: Box<dyn Link>) -> Self {
        Self(Arc::new(Mutex::new(Team {
            link,
            run: None,
            entries: Vec::new(),
            traffic: Traffic::default(),
        })))
    }

    /// Has all the ranks play this trainer's games.
    pub(crate) fn spread(&self, trainer: Trainer) -> Trainer {
        let run = Arc::new(trainer.checkpoint().to_bytes());
        trainer.replace_runner(|local| {
            Box::new(ClusterRunner {
                leader: self.clone(),
                local,
                run,
            })
        })
    }

    pub(crate) fn traffic(&self) -> Traffic {
        lock(&self.0).traffic
    }
}

impl Team {
    fn order(&mut self, run: &Arc<Vec<u8>>, batch: &Batch<'_>) -> Order {
        let is_new_run = !self
            .run
            .replace(run.clone())
            .is_some_and(|known| Arc::ptr_eq(&known, run));
        let are_known = self
            .entries
            .iter()
            .map(Entry::seat)
            .eq(batch.seats.iter().copied());
        if !are_known {
            self.entries = batch.seats.iter().map(Entry::new).collect();
        }
        Order {
            run: is_new_run.then(|| run.to_vec()),
            entries: (!are_known).then(|| self.entries.clone()),
            pairings: batch
                .pairings
                .iter()
                .map(|pairing| (pairing.seats.map(|seat| seat as u16), pairing.opening))
                .collect(),
            streams: batch.streams.0,
        }
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        // An empty order is the last.
        self.link.broadcast(&mut Vec::new());
    }
}

impl GameRunner for ClusterRunner {
    fn play(&self, batch: &Batch<'_>) -> Result<Vec<PairResult>> {
        let team = &mut *lock(&self.leader.0);
        let (mut bytes, began) = (
            message::write(&team.order(&self.run, batch)),
            Instant::now(),
        );
        team.link.broadcast(&mut bytes);
        let own = claims::grant(&*team.link, batch.pairings.len(), self.seat(batch));
        let reports = team.link.gather(message::write(&own));
        team.traffic.parallel_seconds += began.elapsed().as_secs_f64();
        team.traffic.batches += 1;
        team.traffic.bytes_broadcast += bytes.len() as u64;
        team.traffic.bytes_gathered += reports.iter().map(Vec::len).sum::<usize>() as u64;

        let mut results = Vec::new();
        for (rank, report) in reports.iter().enumerate() {
            results.extend(
                message::read(report)
                    .and_then(Report::open)
                    .map_err(|error| error.at(format!("rank {rank}")))?,
            );
        }
        results.sort_by_key(|&(index, _)| index);
        let is_whole = results
            .iter()
            .map(|&(index, _)| index as usize)
            .eq(0..batch.pairings.len());
        is_whole
            .then(|| results.into_iter().map(|(_, result)| result).collect())
            .ok_or_else(message::mismatch)
    }

    fn seat<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        self.local.seat(batch)
    }

    fn first_game(
        &self,
        seats: [Seat<'_>; 2],
        streams: Streams,
        opening: u64,
    ) -> Result<Vec<usize>> {
        self.local.first_game(seats, streams, opening)
    }
}
