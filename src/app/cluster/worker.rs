//! Every rank but 0: it plays its part of each order, and touches no file.

use super::{
    Link, claims,
    message::{self, Order, SentParticipant},
};
use crate::{
    Result,
    core::{
        arena::{Batch, Conditions, Pairing},
        random::Streams,
        registry::Registry,
        store::checkpoint,
        train::Trainer,
    },
};
use std::sync::atomic::AtomicBool;

/// Serves until the last order. A failure goes to rank 0, which alone decides to stop.
pub(crate) fn work(link: &dyn Link, registry: &Registry, interrupt: &AtomicBool) {
    // What earlier orders have said.
    let mut trainer: Result<Trainer> = Err(message::mismatch());
    let mut sent_participants = Vec::new();
    let mut conditions = Conditions::random_openings(0);

    let mut bytes = Vec::new();
    loop {
        link.broadcast(&mut bytes);
        if bytes.is_empty() {
            return;
        }
        let order: Order = message::read(&bytes).unwrap_or_else(|error| {
            trainer = Err(error);
            Order::default()
        });
        if let Some(run) = order.run {
            trainer =
                checkpoint::from_bytes(&run).and_then(|state| Trainer::from_state(registry, state));
        }
        sent_participants = order.participants.unwrap_or(sent_participants);
        conditions = order.conditions.unwrap_or(conditions);

        let participants: Vec<_> = sent_participants
            .iter()
            .map(SentParticipant::borrow)
            .collect();
        let pairing = |(players, opening): ([u16; 2], u64)| Pairing {
            players: players.map(usize::from),
            opening,
        };
        let pairings: Vec<_> = order.pairings.into_iter().map(pairing).collect();
        let batch = Batch {
            participants: &participants,
            pairings: &pairings,
            conditions: &conditions,
            streams: Streams(order.streams),
            interrupt,
        };
        let play_pairing = match &trainer {
            Ok(trainer) => Ok(trainer.runner().prepare(&batch)),
            Err(error) => Err(error.clone()),
        };
        link.gather(message::write(&claims::claim(
            link,
            pairings.len(),
            play_pairing,
        )));
    }
}
