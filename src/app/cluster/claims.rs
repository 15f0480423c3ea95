//! Ranks claim a batch's pairings as they go, so a fast rank plays more and all end together.
//!
//! A claim is a range of indices, and claims shrink as the batch runs out (guided
//! self-scheduling). Each rank's main thread plays like its other threads, and sees to the
//! messages between its games, so no core is spent on waiting for them.

use super::{Link, RankResults};
use crate::{
    Result,
    core::{arena::PlayPairing, parallel::lock},
};
use std::{
    collections::VecDeque,
    ops::Range,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

/// A claim is at most this fraction of an equal share of what is left.
const PARTS_OF_SHARE: usize = 4;
/// A rank keeps this many pairings in reserve for each thread, to last until its next claim is
/// answered.
const RESERVE_PER_THREAD: usize = 2;

/// Rank 0's part: plays single pairings, and grants claims until every rank has had an empty one.
pub(super) fn grant(link: &dyn Link, count: usize, play: PlayPairing<'_>) -> Result<RankResults> {
    let taken = AtomicUsize::new(first_claim(link, count, link.ranks()).start);
    let busy_ranks = AtomicUsize::new(link.ranks() - 1);
    let take = |wanted: usize| -> Range<usize> {
        let first = taken.fetch_add(wanted, SeqCst).min(count);
        first..(first + wanted).min(count)
    };
    let answer_requests = || {
        while let Some((rank, [least, _])) = link.receive() {
            let left = count.saturating_sub(taken.load(SeqCst));
            let claim = take((left / (PARTS_OF_SHARE * link.ranks())).max(least as usize));
            if claim.is_empty() {
                busy_ranks.fetch_sub(1, SeqCst);
            }
            link.send(rank, [claim.start as u32, claim.end as u32]);
        }
    };
    let next_pairing = |is_main_thread: bool| {
        if is_main_thread {
            answer_requests();
        }
        take(1).next()
    };

    let played = play_all(Ok(play), &next_pairing);
    while busy_ranks.load(SeqCst) > 0 {
        answer_requests();
        thread::yield_now();
    }
    played
}

/// Any other rank's part: claims and plays until a claim comes back empty.
pub(super) fn claim(
    link: &dyn Link,
    count: usize,
    play: Result<PlayPairing<'_>>,
) -> Result<RankResults> {
    let claimed = Mutex::new(VecDeque::from_iter(first_claim(link, count, link.rank())));
    let reserve = RESERVE_PER_THREAD * rayon::current_num_threads();
    let is_waiting = AtomicBool::new(false);
    let is_batch_taken = AtomicBool::new(false);

    let top_up = || {
        if let Some((_, [first, end])) = link.receive() {
            lock(&claimed).extend(first as usize..end as usize);
            is_batch_taken.store(first == end, SeqCst);
            is_waiting.store(false, SeqCst);
        }
        let needs_more = lock(&claimed).len() <= reserve && !is_batch_taken.load(SeqCst);
        if needs_more && !is_waiting.swap(true, SeqCst) {
            link.send(0, [reserve as u32, 0]);
        }
    };
    let next_pairing = |is_main_thread: bool| loop {
        if is_main_thread {
            top_up();
        }
        // Read first: once it is set, nothing more can join the queue.
        let was_batch_taken = is_batch_taken.load(SeqCst);
        let index = lock(&claimed).pop_front();
        if was_batch_taken || index.is_some() {
            return index;
        }
        thread::yield_now();
    };
    play_all(play, &next_pairing)
}

/// What a rank holds before it has asked, so that it can start at once.
fn first_claim(link: &dyn Link, count: usize, rank: usize) -> Range<usize> {
    let length = count / (PARTS_OF_SHARE * link.ranks());
    (rank - 1) * length..rank * length
}

/// Plays what `next_pairing` gives, on all threads, until it gives nothing. Only the calling thread
/// passes it `true`, since only that one may use the link.
fn play_all(
    play: Result<PlayPairing<'_>>,
    next_pairing: &(dyn Fn(bool) -> Option<usize> + Sync),
) -> Result<RankResults> {
    let played = Mutex::new(play.as_ref().map(|_| Vec::new()).map_err(Clone::clone));
    let work = |is_main_thread: bool| {
        while let Some(index) = next_pairing(is_main_thread) {
            // After a failure the rest are claimed and dropped, which ends the batch soon.
            let has_failed = lock(&played).is_err();
            if !has_failed && let Ok(play) = &play {
                match (play(index), &mut *lock(&played)) {
                    (Ok(result), Ok(results)) => results.push((index, result)),
                    (Err(error), played) => *played = Err(error),
                    (Ok(_), Err(_)) => {}
                }
            }
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads() {
            scope.spawn(|_| work(false));
        }
        work(true);
    });
    played.into_inner().unwrap_or_else(PoisonError::into_inner)
}
