//! Listens on the loopback address, and gives each connection a thread and a deadline.

use super::{
    files, guard,
    http::{Answer, Request, Response},
};
use crate::{Error, ErrorKind, Result};
use std::{
    io::{self, Read, Write},
    net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

const DEFAULT_PORT: u16 = 8715;
const MAX_CONNECTIONS: usize = 128;
const MAX_JSON_BYTES: usize = 4 << 10;
const MAX_FILE_BYTES: usize = 32 << 20;
/// How long a client has to send its request, and to take the response.
const TIME_TO_SEND: Duration = Duration::from_secs(5);
/// How long the rest of a request is read and dropped after the response.
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);
/// The pause after a connection could not be accepted, as when file descriptors have run out.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// A page and the routes behind it.
pub(crate) trait Site: Send + Sync + 'static {
    /// The HTML that is served at `/`.
    fn page(&self) -> &'static str;

    /// Whether the body that is posted to this path is a user's file, and not JSON.
    fn takes_file(&self, _path: &str) -> bool {
        false
    }

    /// Answers a request for anything but a static file.
    fn answer(&self, request: &Request) -> Answer;
}

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Listens on `port`. Given none, it tries the default port and then any that is free.
    pub(crate) fn bind(port: Option<u16>) -> Result<Self> {
        let bound = match port {
            Some(port) => Self::listen(port),
            None => Self::listen(DEFAULT_PORT).or_else(|_| Self::listen(0)),
        };
        bound.map_err(|cause| {
            let port = port.unwrap_or(DEFAULT_PORT);
            let message = format!("cannot listen on port {port}: {cause}");
            Error::new(ErrorKind::System, message)
                .fix("choose another with --port, or --port 0 for any that is free")
        })
    }

    fn listen(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let address = listener.local_addr()?;
        Ok(Self { listener, address })
    }

    pub(crate) fn port(&self) -> u16 {
        self.address.port()
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves for as long as the process lives.
    pub(crate) fn serve(self, site: Arc<dyn Site>) {
        // Each connection holds a clone, so the reference count tells how many are open.
        let connections = Arc::new(());
        for stream in self.listener.incoming() {
            let Ok(mut stream) = stream else {
                thread::sleep(RETRY_DELAY);
                continue;
            };
            if Arc::strong_count(&connections) > MAX_CONNECTIONS {
                let refusal = Response::refusal(429, "there are too many connections");
                let _ = stream.write_all(&refusal.to_bytes());
                continue;
            }

            let site = Arc::clone(&site);
            let connection = Arc::clone(&connections);
            // If no thread can be started, the connection closes and the page tries again.
            let _ = thread::Builder::new().spawn(move || {
                let _ = handle_connection(&*site, &stream);
                drop(connection);
            });
        }
    }
}

fn handle_connection(site: &dyn Site, mut stream: &TcpStream) -> io::Result<()> {
    stream.set_write_timeout(Some(TIME_TO_SEND))?;
    let response = respond(site, &mut DeadlineReader::new(stream, TIME_TO_SEND));
    stream.write_all(&response.to_bytes())?;
    stream.shutdown(Shutdown::Write)?;

    // Closing with bytes unread would reset the connection before the client has read the refusal.
    let mut unread = DeadlineReader::new(stream, TIME_TO_DRAIN);
    io::copy(&mut unread, &mut io::sink())?;
    Ok(())
}

/// Reads one request and answers it.
pub(crate) fn respond(site: &dyn Site, stream: &mut dyn Read) -> Response {
    route(site, stream).unwrap_or_else(|refusal| refusal)
}

fn route(site: &dyn Site, stream: &mut dyn Read) -> Answer {
    let mut request = Request::read_head(stream)?;
    let (media_type, limit) = if site.takes_file(&request.path) {
        ("application/octet-stream", MAX_FILE_BYTES)
    } else {
        ("application/json", MAX_JSON_BYTES)
    };
    guard::admit(&request, media_type)?;
    request.read_body(stream, limit)?;

    let Some(file) = files::find(site.page(), &request.path) else {
        return site.answer(&request);
    };
    request.require_method("GET")?;
    Ok(file)
}

/// A stream with one deadline for all its reads, so that a trickle of bytes cannot hold a thread.
struct DeadlineReader<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl<'a> DeadlineReader<'a> {
    fn new(stream: &'a TcpStream, time_allowed: Duration) -> Self {
        Self {
            stream,
            deadline: Instant::now() + time_allowed,
        }
    }
}

impl Read for DeadlineReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
