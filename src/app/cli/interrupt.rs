//! Ctrl-C, SIGTERM and SIGHUP: the first asks the command to save and stop, and the second stops it
//! as soon as no save is in progress.

use super::{host::Host, output};
use crate::{
    Error,
    core::{process::kill_engines, store::atomic},
};
use std::{
    ops::ControlFlow,
    sync::{
        Once, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// What shells report for a process that Ctrl-C ended: 128 plus the number of SIGINT.
pub(super) const EXIT_CODE: u8 = 130;

/// How long training has, after the first signal, to begin its save before a second one ends it.
const TIME_TO_BEGIN_SAVING: Duration = Duration::from_secs(1);

static FIRST_SIGNAL: OnceLock<Instant> = OnceLock::new();
static REQUESTED: AtomicBool = AtomicBool::new(false);
static ENDS_AT_ONCE: AtomicBool = AtomicBool::new(false);
static IS_ANNOUNCED: AtomicBool = AtomicBool::new(false);

/// For a command with nothing to save: the first signal ends it.
pub(super) fn end_at_once() {
    ENDS_AT_ONCE.store(true, Ordering::Relaxed);
    watch();
}

/// Waits for the user, who may answer with Ctrl-C.
pub(super) fn ending_at_once<T>(wait: impl FnOnce() -> T) -> T {
    let before = ENDS_AT_ONCE.swap(true, Ordering::Relaxed);
    let answer = wait();
    ENDS_AT_ONCE.store(before, Ordering::Relaxed);
    answer
}

/// For a command that may take a moment to stop: the first signal gets an answer at once.
pub(super) fn announce() {
    IS_ANNOUNCED.store(true, Ordering::Relaxed);
}

/// Starts listening, and returns the flag that a signal sets. A host does its own listening.
pub(super) fn watch() -> &'static AtomicBool {
    if let Some(host) = Host::current() {
        return host.stop;
    }
    static LISTENING: Once = Once::new();
    LISTENING.call_once(|| {
        // Without a handler a signal ends the process, which every file is written to survive.
        // SIGINT is heard even if it was ignored: a script's background jobs all start that way,
        // and `kill -INT` must still stop them.
        let _ = ctrlc::set_handler(on_signal);
        #[cfg(unix)]
        watch_termination();
    });
    &REQUESTED
}

fn on_signal() {
    let is_announced = IS_ANNOUNCED.load(Ordering::Relaxed);
    let first_signal = *FIRST_SIGNAL.get_or_init(Instant::now);
    if !ENDS_AT_ONCE.swap(true, Ordering::Relaxed) {
        if is_announced {
            output::note("\nStopping and saving. Press Ctrl-C again to wait only for the save.");
        }
        REQUESTED.store(true, Ordering::Relaxed);
        return;
    }

    if is_announced {
        thread::sleep(TIME_TO_BEGIN_SAVING.saturating_sub(first_signal.elapsed()));
    }
    atomic::between_saves(|| {
        // Exiting runs no destructor, so nothing else would end the engines.
        kill_engines();
        std::process::exit(EXIT_CODE.into());
    });
}

/// Listens for SIGTERM and SIGHUP, unless the process was started with them ignored, as by `nohup`.
#[cfg(unix)]
fn watch_termination() {
    use signal_hook::{
        consts::{SIGHUP, SIGTERM},
        iterator::Signals,
    };

    // Linux gives a mask with a bit for each signal that this process ignores.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());

    // Where the system does not say, SIGHUP is left as it is, which suits `nohup` too.
    let bit = |signal: i32| 1 << (signal - 1);
    let ignored = mask.unwrap_or(bit(SIGHUP));
    let heard = [SIGTERM, SIGHUP]
        .into_iter()
        .filter(|&signal| ignored & bit(signal) == 0);
    if let Ok(mut signals) = Signals::new(heard) {
        let listen = move || signals.forever().for_each(|_| on_signal());
        let _ = thread::Builder::new().spawn(listen);
    }
}

pub(super) fn is_requested() -> bool {
    let flag = Host::current().map_or(&REQUESTED, |host| host.stop);
    flag.load(Ordering::Relaxed)
}

/// Fails if a signal has arrived.
pub(super) fn check() -> crate::Result<()> {
    if is_requested() { Err(error()) } else { Ok(()) }
}

/// Tells a loop to stop if a signal has arrived.
pub(super) fn control_flow() -> ControlFlow<()> {
    if is_requested() {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// The error that ends a command quietly, with [`EXIT_CODE`].
pub(super) fn error() -> Error {
    Error::interrupted()
}
