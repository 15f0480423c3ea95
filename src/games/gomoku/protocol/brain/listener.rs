//! Reads the manager's commands on a thread of its own, so that `END` and a shorter time for
//! the turn are heard during a search.
//!
//! A script that is piped in has its `END` waiting from the start, and wants its answers first. A
//! manager's `END` comes after a silence, and means now. Likewise an `INFO` that arrives together
//! with the request for a move is meant for the moves after it.

use super::{info::turn_time, turn::Turn};
use crate::games::gomoku::protocol::lines::{Line, Lines};
use std::{
    cell::Cell,
    io::{self, BufReader, Read},
    sync::mpsc::sync_channel,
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
    turn: &'static Turn,
) -> io::Result<impl Iterator<Item = Line>> {
    let (sender, receiver) = sync_channel(QUEUE_LENGTH);
    thread::Builder::new().spawn(move || {
        let waited = Cell::new(None);
        let input = TimedInput {
            input,
            waited: &waited,
        };
        let mut commands = 0;
        let mut came_after_command = false;
        for line in Lines::new(BufReader::new(input)).filter(|line| !line.text.is_empty()) {
            let wait = waited.take();
            came_after_command |= wait.is_some();
            let (command, argument) = line.split();
            if command == "END" && wait >= Some(SILENCE) {
                end_now();
            }
            if command != "INFO" {
                commands += 1;
                came_after_command = false;
            } else if came_after_command && let Some(time) = turn_time(argument) {
                turn.set_limit(commands, time);
            }
            if sender.send(line).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver.into_iter().inspect(|line| {
        if line.split().0 != "INFO" {
            turn.begin();
        }
    }))
}

/// Adds up the time spent waiting for input. Lines that arrive together have none between them,
/// however busy the machine is.
struct TimedInput<'a, R> {
    input: R,
    waited: &'a Cell<Option<Duration>>,
}

impl<R: Read> Read for TimedInput<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let began = Instant::now();
        let result = self.input.read(buffer);
        let earlier = self.waited.get().unwrap_or_default();
        self.waited.set(Some(earlier + began.elapsed()));
        result
    }
}
