//! evoku as another program's engine: the lines that it reads and writes, whatever the protocol.
//!
//! A protocol takes one line at a time, and searches on the same thread. Another thread reads
//! ahead, so that a line which means "stop" is heard during a search.

use crate::{
    Error, ErrorKind, Result,
    core::{
        search::Stopper,
        text::{TextLine, read_lines},
    },
};
use std::{
    io::{self, Read, Write},
    mem::take,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
    time::{Duration, Instant},
};

/// A script that is piped in has its last line waiting from the start, and wants its answers first.
/// A program that quits after a silence this long means now.
pub(crate) const SILENCE: Duration = Duration::from_millis(40);
/// How many lines may wait. It is enough for two of the longest boards, a stone to a line.
const QUEUE_LENGTH: usize = 1024;

/// Where the lines come from.
pub(crate) type Input = Box<dyn Read + Send>;

/// What a line does to the searches that earlier lines have asked for, begun or not.
pub(crate) enum Interrupt {
    None,
    /// They end, and give their best moves so far.
    Stop,
    /// They end at this time, unless their own limits end them sooner.
    StopAt(Instant),
    /// They end, and nothing more is received or sent. If the line comes with others, as in a
    /// script, it waits its turn instead, and ends only the searches from before the last silence.
    Quit,
}

/// Says what each line does to searches, as soon as it arrives.
pub(crate) type Interrupts = Box<dyn FnMut(&TextLine) -> Interrupt + Send>;

/// What can end the searches that one line asks for.
#[derive(Clone, Default)]
struct Stoppers {
    at_interrupt: Stopper,
    at_next_line: Stopper,
}

/// Both directions of a conversation with the program that started evoku.
pub(crate) struct Connection<'a> {
    lines: Receiver<(TextLine, Stoppers)>,
    output: &'a mut dyn Write,
    /// Those of the line that was received last.
    stoppers: Stoppers,
    /// Whether the other program has quit, or no longer listens.
    is_over: Arc<AtomicBool>,
    write_error: Option<io::Error>,
}

impl<'a> Connection<'a> {
    pub(crate) fn open(
        input: Input,
        output: &'a mut dyn Write,
        interrupts: Interrupts,
    ) -> Result<Self> {
        let (sender, lines) = sync_channel(QUEUE_LENGTH);
        let is_over = Arc::new(AtomicBool::new(false));
        let has_quit = is_over.clone();
        let read = move || read_ahead(input, interrupts, &sender, &has_quit);
        thread::Builder::new().spawn(read).map_err(|cause| {
            Error::new(ErrorKind::System, format!("cannot start a thread: {cause}"))
        })?;
        Ok(Self {
            lines,
            output,
            stoppers: Stoppers::default(),
            is_over,
            write_error: None,
        })
    }

    /// Waits for the next line that is not blank, unless the conversation is over.
    pub(crate) fn receive(&mut self) -> Option<TextLine> {
        if self.is_over.load(SeqCst) {
            return None;
        }
        let (line, stoppers) = self.lines.recv().ok()?;
        self.stoppers = stoppers;
        (!self.is_over.load(SeqCst)).then_some(line)
    }

    /// What must be able to end each search for the line that was received last.
    pub(crate) fn stopper(&self) -> Stopper {
        self.stoppers.at_interrupt.clone()
    }

    /// Like [`Self::stopper`], for a search that runs until any later line or the end of the input.
    pub(crate) fn until_next_line(&self) -> Stopper {
        self.stoppers.at_next_line.clone()
    }

    /// Writes the text and a line ending at once. If that fails, the conversation is over, and so
    /// is any search.
    pub(crate) fn send(&mut self, text: &str) {
        if self.is_over.load(SeqCst) {
            return;
        }
        let written = self.output.write_all(format!("{text}\n").as_bytes());
        if let Err(cause) = written.and_then(|()| self.output.flush()) {
            self.write_error = Some(cause);
            self.is_over.store(true, SeqCst);
            self.stoppers.at_interrupt.stop();
            self.stoppers.at_next_line.stop();
        }
    }

    /// Fails if a line could not be written. A closed pipe is an ordinary end.
    pub(crate) fn close(self) -> Result<()> {
        match self.write_error {
            Some(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::writing("the reply".as_ref(), &cause))
            }
            _ => Ok(()),
        }
    }
}

/// Passes each line on with its stoppers.
fn read_ahead(
    input: Input,
    mut interrupts: Interrupts,
    sender: &SyncSender<(TextLine, Stoppers)>,
    has_quit: &AtomicBool,
) {
    let mut requests = Requests::default();
    let mut last_line = Instant::now();
    // The longest wait since the last line that was not blank.
    let mut wait = None;
    for mut line in read_lines(input) {
        // The LF of a CRLF is a blank line too, but only a user's comes after a silence.
        if line.text.is_empty() && line.wait >= Some(SILENCE) {
            requests.note_line();
        }
        wait = wait.max(line.wait);
        if line.text.is_empty() {
            continue;
        }
        line.wait = wait.take();
        if line.wait >= Some(SILENCE) {
            requests.set_aside();
        }

        let interrupt = interrupts(&line);
        let quits = matches!(interrupt, Interrupt::Quit) && line.wait >= Some(SILENCE);
        has_quit.fetch_or(quits, SeqCst);
        requests.note_line();
        match interrupt {
            Interrupt::None => {}
            Interrupt::Stop => requests.stop_all_at(Instant::now()),
            Interrupt::StopAt(time) => requests.stop_all_at(time),
            Interrupt::Quit => requests.stop_earlier_at(Instant::now()),
        }
        if quits || sender.send((line, requests.latest.clone())).is_err() {
            return;
        }
        last_line = Instant::now();
    }

    // Once a program has closed its end of the pipe, nobody is left to stop a long search.
    if last_line.elapsed() >= SILENCE {
        requests.set_aside();
    }
    requests.note_line();
    requests.stop_earlier_at(Instant::now());
}

/// What can end the searches that the lines so far have asked for.
#[derive(Default)]
struct Requests {
    /// For the lines since the last silence or interrupt.
    latest: Stoppers,
    earlier: Vec<Stopper>,
}

impl Requests {
    /// Ends any search that runs until the next line.
    fn note_line(&mut self) {
        take(&mut self.latest.at_next_line).stop();
    }

    /// Counts all the lines so far as earlier ones.
    fn set_aside(&mut self) {
        self.earlier.push(take(&mut self.latest.at_interrupt));
        self.earlier.retain(|stopper| !stopper.is_due());
        // No more can be waiting than the queue holds, besides the one in progress.
        let answered = self.earlier.len().saturating_sub(QUEUE_LENGTH + 1);
        self.earlier.drain(..answered);
    }

    fn stop_earlier_at(&mut self, time: Instant) {
        self.earlier
            .iter()
            .for_each(|stopper| stopper.stop_at(time));
    }

    fn stop_all_at(&mut self, time: Instant) {
        self.set_aside();
        self.stop_earlier_at(time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives each text in one read, after a silence, and then ends at once.
    struct Bursts(std::vec::IntoIter<&'static str>);

    impl Read for Bursts {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let text = self.0.next().inspect(|_| thread::sleep(SILENCE));
            text.unwrap_or_default().as_bytes().read(buffer)
        }
    }

    /// Whether the input has stopped the first line's search, and whether it has quit.
    fn stops_and_quits(bursts: Vec<&'static str>) -> [bool; 2] {
        let interrupts = |line: &TextLine| match line.text.as_str() {
            "quit" => Interrupt::Quit,
            _ => Interrupt::None,
        };
        let (sender, lines) = sync_channel(QUEUE_LENGTH);
        let has_quit = AtomicBool::new(false);
        let input = Box::new(Bursts(bursts.into_iter()));
        read_ahead(input, Box::new(interrupts), &sender, &has_quit);
        let (_, stoppers) = lines.recv().unwrap();
        [stoppers.at_interrupt.is_due(), has_quit.into_inner()]
    }

    #[test]
    fn the_end_stops_a_search_even_if_it_comes_with_other_lines() {
        assert_eq!(stops_and_quits(vec!["go\r\n", "\r\nquit\r\n"]), [true; 2]);
        assert_eq!(stops_and_quits(vec!["go\n", "name\nquit\n"]), [true, false]);
        assert_eq!(stops_and_quits(vec!["go\n", "name\n"]), [true, false]);
    }
}
