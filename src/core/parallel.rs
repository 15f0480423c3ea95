//! Spreads work over the threads.

use rayon::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

type BoxedWork<'a> = Box<dyn FnOnce() + Send + 'a>;

/// What `work` makes of each item, in the items' order. Each is a job of its own, so it should take
/// a microsecond or more.
pub(crate) fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let items: Vec<I> = items.into_iter().collect();
    let mut results: Vec<Option<T>> = items.iter().map(|_| None).collect();
    let work = &work;
    let mut jobs: Vec<BoxedWork<'_>> = Vec::new();
    for (item, result) in items.into_iter().zip(&mut results) {
        jobs.push(Box::new(move || *result = Some(work(item))));
    }
    run(jobs);
    results.into_iter().flatten().collect()
}

/// This is not generic, so rayon's code is compiled once for all callers.
fn run(jobs: Vec<BoxedWork<'_>>) {
    jobs.into_par_iter().with_max_len(1).for_each(|job| job());
}

/// Locks something that is sound even after a panic in another thread.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
