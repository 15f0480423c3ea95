//! Reads the manager's commands on a thread of its own, so that `END` is heard during a search.
//!
//! A script that is piped in has its `END` waiting from the start, and wants its answers first. A
//! manager's `END` comes after a silence, and means now.

use crate::games::gomoku::protocol::lines::{Line, Lines};
use std::{
    cell::Cell,
    io::{self, BufReader, Read},
    sync::mpsc::{Receiver, sync_channel},
    thread,
    time::{Duration, Instant},
};

const SILENCE: Duration = Duration::from_millis(40);
/// How many commands may wait. It is enough for the longest `BOARD`.
const QUEUE_LENGTH: usize = 512;

/// The input's lines. An `END` that follows a silence calls `end_now` as soon as it arrives.
pub(super) fn listen(
    input: impl Read + Send + 'static,
    end_now: fn(),
) -> io::Result<Receiver<Line>> {
    let (sender, receiver) = sync_channel(QUEUE_LENGTH);
    thread::Builder::new().spawn(move || {
        let waited = Cell::new(Duration::ZERO);
        let input = TimedInput {
            input,
            waited: &waited,
        };
        for line in Lines::new(BufReader::new(input)).filter(|line| !line.text.is_empty()) {
            let follows_silence = waited.take() >= SILENCE;
            if follows_silence && line.split().0 == "END" {
                end_now();
            }
            if sender.send(line).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Adds up the time spent waiting for input. Lines that arrive together have none between them,
/// however busy the machine is.
struct TimedInput<'a, R> {
    input: R,
    waited: &'a Cell<Duration>,
}

impl<R: Read> Read for TimedInput<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let began = Instant::now();
        let result = self.input.read(buffer);
        self.waited.set(self.waited.get() + began.elapsed());
        result
    }
}
