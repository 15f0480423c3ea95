//! Every rank but 0: it plays its part of each order, and touches no file.

use super::{
    Link, claims,
    message::{self, Entry, Order},
};
use crate::{
    Result,
    core::{
        random::Streams,
        registry::Engines,
        store::Checkpoint,
        train::{Batch, Pairing, Trainer},
    },
};
use std::sync::atomic::AtomicBool;

/// Serves until the last order. A failure goes to rank 0, which alone decides to stop.
pub(crate) fn work(link: &dyn Link, engines: &dyn Engines, interrupt: &AtomicBool) {
    let (mut trainer, mut entries, mut bytes) = (Err(message::mismatch()), Vec::new(), Vec::new());
    loop {
        link.broadcast(&mut bytes);
        if bytes.is_empty() {
            return;
        }
        let order: Result<Order> = message::read(&bytes);
        let Order {
            run,
            entries: newer,
            pairings,
            streams,
        } = order.unwrap_or_else(|error| {
            trainer = Err(error);
            Order::default()
        });
        if let Some(run) = run {
            trainer =
                Checkpoint::from_bytes(&run).and_then(|run| Trainer::from_checkpoint(run, engines));
        }
        entries = newer.unwrap_or(entries);
        let seats: Vec<_> = entries.iter().map(Entry::seat).collect();
        let pairings: Vec<_> = pairings
            .into_iter()
            .map(|(seats, opening)| Pairing {
                seats: seats.map(usize::from),
                opening,
            })
            .collect();
        let batch = Batch {
            seats: &seats,
            pairings: &pairings,
            streams: Streams(streams),
            interrupt,
        };
        let play = trainer
            .as_ref()
            .map(|trainer| trainer.runner().seat(&batch))
            .map_err(Clone::clone);
        link.gather(message::write(&claims::claim(link, pairings.len(), play)));
    }
}
