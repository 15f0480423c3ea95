//! Ranks claim a batch's pairings as they go, so a fast rank plays more and all end together.
//!
//! A claim is a range of numbers. Each rank's main thread plays like its other threads, and sees to
//! the messages between its games, so no core is spent on waiting for them.

use super::{Link, message::Report};
use crate::{Result, core::train::PlayPairing};
use std::{
    collections::VecDeque,
    ops::Range,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

/// A claim is at most this fraction of an equal share of what is left.
const PARTS_OF_SHARE: usize = 4;
/// A rank keeps this many pairings in hand for each thread, to last until its next claim is answered.
const IN_HAND: usize = 2;

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What a rank holds before it has asked, so that it can start at once.
fn first_claim(link: &dyn Link, count: usize, rank: usize) -> Range<usize> {
    let length = count / (PARTS_OF_SHARE * link.ranks());
    (rank - 1) * length..rank * length
}

/// Plays what `next` gives, on all threads, until it gives nothing. Only this thread passes `true`.
fn play_all(
    play: Result<PlayPairing<'_>>,
    next: &(dyn Fn(bool) -> Option<usize> + Sync),
) -> Report {
    let report = Mutex::new(
        play.as_ref()
            .map_or_else(Report::failure, |_| Report::Played(Vec::new())),
    );
    let work = |is_main: bool| {
        while let Some(index) = next(is_main) {
            // After a failure the rest are claimed and dropped, which ends the batch soon.
            let is_going = matches!(*lock(&report), Report::Played(_));
            if let (true, Ok(play)) = (is_going, &play) {
                let result = play(index);
                lock(&report).add(index, result);
            }
        }
    };
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| work(false)));
        work(true);
    });
    report.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Rank 0's part: plays single pairings, and grants claims until every rank has had an empty one.
pub(super) fn grant(link: &dyn Link, count: usize, play: PlayPairing<'_>) -> Report {
    let (taken, unfinished) = (
        AtomicUsize::new(first_claim(link, count, link.ranks()).start),
        AtomicUsize::new(link.ranks() - 1),
    );
    let take = |wanted: usize| -> Range<usize> {
        let first = taken.fetch_add(wanted, SeqCst).min(count);
        first..(first + wanted).min(count)
    };
    let answer = || {
        while let Some((rank, [least, _])) = link.receive() {
            let left = count.saturating_sub(taken.load(SeqCst));
            let claim = take((left / (PARTS_OF_SHARE * link.ranks())).max(least as usize));
            unfinished.fetch_sub(claim.is_empty().into(), SeqCst);
            link.send(rank, [claim.start as u32, claim.end as u32]);
        }
    };
    let next = |is_main: bool| {
        if is_main {
            answer();
        }
        take(1).next()
    };
    let report = play_all(Ok(play), &next);
    while unfinished.load(SeqCst) > 0 {
        answer();
        thread::yield_now();
    }
    report
}

/// Any other rank's part: claims and plays until a claim comes back empty.
pub(super) fn claim(link: &dyn Link, count: usize, play: Result<PlayPairing<'_>>) -> Report {
    let (in_hand, enough) = (
        Mutex::new(VecDeque::from_iter(first_claim(link, count, link.rank()))),
        IN_HAND * rayon::current_num_threads(),
    );
    let (has_asked, is_last) = (AtomicBool::new(false), AtomicBool::new(false));
    let top_up = || {
        if let Some((_, [first, end])) = link.receive() {
            lock(&in_hand).extend(first as usize..end as usize);
            is_last.store(first == end, SeqCst);
            has_asked.store(false, SeqCst);
        }
        if lock(&in_hand).len() <= enough && !is_last.load(SeqCst) && !has_asked.swap(true, SeqCst)
        {
            link.send(0, [enough as u32, 0]);
        }
    };
    let next = |is_main: bool| loop {
        if is_main {
            top_up();
        }
        let (was_last, index) = (is_last.load(SeqCst), lock(&in_hand).pop_front());
        if was_last || index.is_some() {
            return index;
        }
        thread::yield_now();
    };
    play_all(play, &next)
}
