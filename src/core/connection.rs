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
    /// They end, and nothing more is received or sent. In a script the line waits its turn instead.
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
    let mut stoppers = Stoppers::default();
    // All lines between two interrupts share a stopper. An interrupt sets the time of that one, and
    // of the earlier ones whose time has not come.
    let mut pending: Vec<Stopper> = Vec::new();
    let mut interrupt_at = |time, stoppers: &mut Stoppers| {
        pending.push(std::mem::take(&mut stoppers.at_interrupt));
        pending.retain(|earlier| !earlier.is_due());
        pending.drain(..pending.len().saturating_sub(QUEUE_LENGTH));
        pending.iter().for_each(|earlier| earlier.stop_at(time));
    };

    let mut last_line = Instant::now();
    for line in read_lines(input).filter(|line| !line.text.is_empty()) {
        let interrupt = interrupts(&line);
        let quits = matches!(interrupt, Interrupt::Quit) && line.wait >= Some(SILENCE);
        has_quit.fetch_or(quits, SeqCst);
        std::mem::take(&mut stoppers.at_next_line).stop();
        match interrupt {
            Interrupt::Quit if quits => return interrupt_at(Instant::now(), &mut stoppers),
            Interrupt::Stop => interrupt_at(Instant::now(), &mut stoppers),
            Interrupt::StopAt(time) => interrupt_at(time, &mut stoppers),
            Interrupt::None | Interrupt::Quit => {}
        }
        if sender.send((line, stoppers.clone())).is_err() {
            return;
        }
        last_line = Instant::now();
    }

    stoppers.at_next_line.stop();
    // Once a program has closed its end of the pipe, nobody is left to stop a long search.
    if last_line.elapsed() >= SILENCE {
        interrupt_at(Instant::now(), &mut stoppers);
    }
}
