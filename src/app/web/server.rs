//! Listens on the loopback address, and gives each connection a thread, a deadline and one request.

use super::http::{HttpResult, Request, Response, admit};
use crate::{Error, ErrorKind, Result, core::parallel::lock};
use hyper::{rt, server::conn::http1, service::service_fn};
use std::{
    cell::Cell,
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    pin::Pin,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const DEFAULT_PORT: u16 = 8715;
const MAX_CONNECTIONS: usize = 128;
const MAX_HEAD_BYTES: usize = 16 << 10;
/// How long a client has to send its request, and to take the response.
const TIME_TO_SEND: Duration = Duration::from_secs(5);
/// How long the rest of a request is read and dropped after the response.
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);
/// The pause after a connection could not be accepted, as when file descriptors have run out.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// A page: it answers every request that passes the checks.
type Page<'a> = dyn Fn(&Request) -> HttpResult + Send + Sync + 'a;

/// Serves a page from threads of its own, until it is dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    /// Listens on `port`. Given none, it tries the default port and then any that is free.
    pub(crate) fn start(port: Option<u16>, page: Arc<Page<'static>>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let bound = match port {
            Some(port) => bind(port),
            None => bind(DEFAULT_PORT).or_else(|_| bind(0)),
        };
        let failure = |cause: io::Error| {
            let port = port.unwrap_or(DEFAULT_PORT);
            let message = format!("cannot listen on port {port}: {cause}");
            Error::new(ErrorKind::System, message)
                .fix("choose another with --port, or --port 0 for any that is free")
        };
        let listener = bound.map_err(failure)?;
        let is_stopped = Arc::new(AtomicBool::new(false));
        Ok(Self {
            address: listener.local_addr().map_err(failure)?,
            is_stopped: is_stopped.clone(),
            listening: Some(thread::spawn(move || listen(&listener, &page, &is_stopped))),
        })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for Server {
    /// Frees the port. The listening thread sees the flag only when a connection wakes it.
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        if TcpStream::connect_timeout(&self.address, TIME_TO_SEND).is_ok() {
            let _ = self.listening.take().map(JoinHandle::join);
        }
    }
}

fn listen(listener: &TcpListener, page: &Arc<Page<'static>>, is_stopped: &AtomicBool) {
    while !is_stopped.load(Ordering::SeqCst) {
        let Ok((mut stream, _)) = listener.accept() else {
            thread::sleep(RETRY_DELAY);
            continue;
        };
        // Each connection holds a clone of the page, so its count tells how many are open.
        if Arc::strong_count(page) > MAX_CONNECTIONS {
            let refusal = Response::refusal(429, "there are too many connections".to_owned());
            let _ = stream.write_all(&refusal.into_bytes());
            continue;
        }
        let page = Arc::clone(page);
        // If no thread can be started, the connection closes and the page tries again.
        let _ = thread::Builder::new().spawn(move || answer_connection(&*page, &stream));
    }
}

fn answer_connection(page: &Page<'_>, stream: &TcpStream) -> io::Result<()> {
    let reader_for = |time_allowed| DeadlineReader {
        stream,
        deadline: Instant::now() + time_allowed,
    };
    let response = respond(page, &mut reader_for(TIME_TO_SEND));

    let mut writer = stream;
    writer.set_write_timeout(Some(TIME_TO_SEND))?;
    writer.write_all(&response)?;
    writer.shutdown(Shutdown::Write)?;

    // Closing with bytes unread would reset the connection before the client has read the refusal.
    io::copy(&mut reader_for(TIME_TO_DRAIN), &mut io::sink())?;
    Ok(())
}

/// Reads one request, and returns the bytes of the response.
pub(crate) fn respond(page: &Page<'_>, input: &mut dyn Read) -> Vec<u8> {
    let is_refused = &Cell::new(false);
    let service = service_fn(|request| {
        let admission = admit(&request);
        is_refused.set(admission.is_err());
        let answer = async move {
            admission?;
            page(&Request::read(request).await?)
        };
        async { answer.await.unwrap_or_else(|refusal| refusal).into_http() }
    });
    let mut io = BlockingIo {
        input,
        is_refused,
        output: Vec::new(),
    };
    let connection = http1::Builder::new()
        .keep_alive(false)
        // Otherwise hyper reads on to see whether the client has left, which would block.
        .half_close(true)
        .max_header_size(MAX_HEAD_BYTES)
        .serve_connection(&mut io, service);
    match pollster::block_on(connection) {
        Ok(()) => io.output,
        // hyper's own refusals give no reason.
        Err(error) => Response::from(error).into_bytes(),
    }
}

/// What hyper reads and writes. Reads block the connection's thread, so no runtime is needed.
struct BlockingIo<'a> {
    input: &'a mut dyn Read,
    /// A refusal ends the input, so that it need not wait for a body that may never come.
    is_refused: &'a Cell<bool>,
    output: Vec<u8>,
}

impl rt::Read for BlockingIo<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        mut buffer: rt::ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        if !self.is_refused.get() {
            let mut chunk = vec![0; buffer.remaining().min(MAX_HEAD_BYTES)];
            let count = self.input.read(&mut chunk)?;
            buffer.put_slice(&chunk[..count]);
        }
        Poll::Ready(Ok(()))
    }
}

impl rt::Write for BlockingIo<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(self.output.write(bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

/// A stream with one deadline for all its reads, so that a trickle of bytes cannot hold a thread.
struct DeadlineReader<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            // No time left is an error too, since a timeout cannot be zero.
            let left = self.deadline.saturating_duration_since(Instant::now());
            self.stream.set_read_timeout(Some(left))?;
            match self.stream.read(buffer) {
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                read => return read,
            }
        }
    }
}

/// A value behind a lock, with a signal for changes. A poisoned lock is used anyway, so that one
/// failed request cannot stop the server.
pub(super) struct Shared<T> {
    state: Mutex<T>,
    changed: Condvar,
}

impl<T> Shared<T> {
    pub(super) fn new(state: T) -> Self {
        Self {
            state: Mutex::new(state),
            changed: Condvar::new(),
        }
    }

    pub(super) fn read(&self) -> MutexGuard<'_, T> {
        lock(&self.state)
    }

    /// Changes the state and wakes every thread that waits on it.
    pub(super) fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.read());
        self.changed.notify_all();
        result
    }

    /// The state, once it is ready or the time is up.
    pub(super) fn wait(
        &self,
        longest: Duration,
        is_ready: impl Fn(&T) -> bool,
    ) -> MutexGuard<'_, T> {
        let waited = self
            .changed
            .wait_timeout_while(self.read(), longest, |state| !is_ready(state));
        let (state, _timed_out) = waited.unwrap_or_else(PoisonError::into_inner);
        state
    }
}
