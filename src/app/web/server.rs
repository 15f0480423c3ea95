//! Listens on the loopback address, and gives each connection a thread and a deadline.

use super::http::{Answer, Request, Response};
use crate::{Error, ErrorKind, Result};
use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

const DEFAULT_PORT: u16 = 8715;
const MAX_CONNECTIONS: usize = 128;
/// How long a client has to send its request, and to take the response.
const TIME_TO_SEND: Duration = Duration::from_secs(5);
/// How long the rest of a request is read and dropped after the response.
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);
/// The pause after a connection could not be accepted, as when file descriptors have run out.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// A page: it answers every request that passes the checks.
type Page = dyn Fn(&Request) -> Answer + Send + Sync;

/// Serves a page from threads of its own, until it is dropped.
pub(crate) struct Server {
    pub address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
    listening: Option<JoinHandle<()>>,
}

impl Server {
    /// Listens on `port`. Given none, it tries the default port and then any that is free.
    pub(crate) fn start(port: Option<u16>, page: Arc<Page>) -> Result<Self> {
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

fn listen(listener: &TcpListener, page: &Arc<Page>, is_stopped: &AtomicBool) {
    while !is_stopped.load(Ordering::SeqCst) {
        let Ok((mut stream, _)) = listener.accept() else {
            thread::sleep(RETRY_DELAY);
            continue;
        };
        // Each connection holds a clone of the page, so its count tells how many are open.
        if Arc::strong_count(page) > MAX_CONNECTIONS {
            let refusal = Response::refusal(429, "there are too many connections".to_owned());
            let _ = stream.write_all(&refusal.to_bytes());
            continue;
        }
        let page = Arc::clone(page);
        // If no thread can be started, the connection closes and the page tries again.
        let _ = thread::Builder::new().spawn(move || answer_connection(&*page, &stream));
    }
}

fn answer_connection(page: &Page, stream: &TcpStream) -> io::Result<()> {
    let reader_for = |time_allowed| DeadlineReader {
        stream,
        deadline: Instant::now() + time_allowed,
    };
    let request = Request::read(&mut reader_for(TIME_TO_SEND));
    let (Ok(response) | Err(response)) = request.and_then(|request| page(&request));

    let mut writer = stream;
    writer.set_write_timeout(Some(TIME_TO_SEND))?;
    writer.write_all(&response.to_bytes())?;
    writer.shutdown(Shutdown::Write)?;

    // Closing with bytes unread would reset the connection before the client has read the refusal.
    io::copy(&mut reader_for(TIME_TO_DRAIN), &mut io::sink())?;
    Ok(())
}

/// A stream with one deadline for all its reads, so that a trickle of bytes cannot hold a thread.
struct DeadlineReader<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // No time left is an error too, since a timeout cannot be zero.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
