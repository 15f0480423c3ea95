//! Numbered jobs on several threads, with their results in order.
//!
//! A thread takes the next job as soon as it is free, so none waits while a job is left. Results
//! that come early are kept until their turn.

use super::PairResult;
use crate::{Result, core::parallel::lock};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

/// Runs `play` for each number below `count`, at most `at_once` at a time, and hands the results to
/// `take` in order. No job is begun after one has failed, or once `take` breaks.
///
/// `take` runs on the calling thread, which is also one of those that play. So no thread is spent
/// on waiting, even if the caller is the only one in its pool.
pub(super) fn play_in_order(
    count: usize,
    at_once: usize,
    play: &(dyn Fn(usize) -> Result<PairResult> + Sync),
    take: &mut dyn FnMut(PairResult) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let results = Mutex::new(vec![None; count]);
    let next = AtomicUsize::new(0);
    let begin_no_more = || next.store(count, Relaxed);
    let play_next = || {
        let number = next.fetch_add(1, Relaxed);
        if number < count {
            let result = play(number).inspect_err(|_| begin_no_more());
            lock(&results)[number] = Some(result);
        }
        number < count
    };

    let mut taken = 0;
    let mut take_ready = || {
        let ready = |number: usize| lock(&results).get_mut(number)?.take();
        while let Some(result) = ready(taken) {
            taken += 1;
            if take(result?).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    };

    let mut ending = Ok(ControlFlow::Continue(()));
    let goes_on = |ending: &_| matches!(ending, Ok(ControlFlow::Continue(())));
    rayon::in_place_scope(|scope| {
        for _ in 1..at_once.min(count) {
            scope.spawn(|_| while play_next() {});
        }
        while goes_on(&ending) && play_next() {
            ending = take_ready();
        }
        begin_no_more();
    });
    if goes_on(&ending) {
        take_ready()
    } else {
        ending
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use std::{thread, time::Duration};

    fn numbered(number: usize) -> Result<PairResult> {
        let fingerprints = [number as u64; 2];
        Ok(PairResult {
            fingerprints,
            ..PairResult::default()
        })
    }

    /// The numbers that are taken of 100 jobs on three of four threads, and whether all went well.
    fn run(last: u64, play: impl Fn(usize) -> Result<PairResult> + Sync) -> (Vec<u64>, bool) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build();
        let mut taken = Vec::new();
        let mut take = |pair: PairResult| {
            taken.push(pair.fingerprints[0]);
            match taken.last() == Some(&last) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let is_ok = pool
            .unwrap()
            .install(|| play_in_order(100, 3, &play, &mut take).is_ok());
        (taken, is_ok)
    }

    #[test]
    fn a_slow_job_holds_up_no_other_and_keeps_its_place() {
        let [done, running] = [0, 0].map(AtomicUsize::new);
        let (taken, is_ok) = run(99, |number| {
            assert!(running.fetch_add(1, Relaxed) < 3);
            // This would never end if the others waited for it.
            while number == 0 && done.load(Relaxed) < 99 {
                thread::sleep(Duration::from_millis(1));
            }
            done.fetch_add(1, Relaxed);
            running.fetch_sub(1, Relaxed);
            numbered(number)
        });
        assert_eq!((taken, is_ok), ((0..100).collect(), true));
    }

    #[test]
    fn nothing_is_taken_after_a_break_or_a_failure() {
        assert_eq!(run(2, numbered), (vec![0, 1, 2], true));
        let failing = |number| match number {
            3 => Err(Error::argument("failed")),
            _ => numbered(number),
        };
        assert_eq!(run(99, failing), (vec![0, 1, 2], false));
    }
}
