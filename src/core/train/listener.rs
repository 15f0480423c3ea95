//! [`Run::train_until`] for a listener in place of a closure.

use super::{
    run::{Ending, Run},
    trainer::Work,
};
use crate::{Result, core::state::Metrics};
use std::{sync::atomic::AtomicBool, time::Instant};

#[allow(dead_code)]
pub(crate) enum Event<'a> {
    Generation {
        metrics: &'a Metrics,
        work: &'a Work,
    },
    Symptom {
        symptom: &'a str,
        generation: u32,
    },
    Saved,
    Game(()),
}

#[allow(dead_code)]
pub(crate) trait Listener {
    fn on_event(&mut self, event: Event<'_>);
    fn wants_game(&self) -> bool;
}

impl Run {
    pub(crate) fn train(
        &mut self,
        deadline: Option<Instant>,
        interrupt: &AtomicBool,
        listener: &mut dyn Listener,
    ) -> Result<Ending> {
        self.train_until(deadline, interrupt, &mut |run, metrics| {
            let (work, generation) = (run.work(), metrics.generation);
            listener.on_event(Event::Generation { metrics, work });
            for symptom in run.symptoms(metrics) {
                listener.on_event(Event::Symptom {
                    symptom,
                    generation,
                });
            }
        })
    }
}
