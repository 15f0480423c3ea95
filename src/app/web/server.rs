//! Listens on the loopback address, and gives each connection a thread and a deadline.

use super::{
    guard,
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

const USUAL_PORT: u16 = 8715;
const MOST_CONNECTIONS: usize = 128;
const TIME_TO_SEND: Duration = Duration::from_secs(5);
const TIME_TO_DRAIN: Duration = Duration::from_secs(1);

const SCRIPT: &str = "text/javascript";
/// Every file that can be served, apart from a site's own page.
const FILES: [(&str, &str, &str); 6] = [
    ("/board.js", SCRIPT, include_str!("page/board.js")),
    ("/page.js", SCRIPT, include_str!("page/page.js")),
    ("/play.js", SCRIPT, include_str!("page/play.js")),
    ("/watch.js", SCRIPT, include_str!("page/watch.js")),
    (
        "/style.css",
        "text/css",
        concat!(
            include_str!("page/layout.css"),
            include_str!("page/board.css")
        ),
    ),
    ("/icon.svg", "image/svg+xml", include_str!("page/icon.svg")),
];

/// A page and the routes behind it.
pub(crate) trait Site: Send + Sync + 'static {
    fn page(&self) -> &'static str;

    fn answer(&self, request: &Request) -> Answer;
}

pub(crate) struct Server {
    listener: TcpListener,
    address: SocketAddr,
}

impl Server {
    /// Takes the port or, given none, the usual one or else any that is free.
    pub(crate) fn bind(port: Option<u16>) -> Result<Self> {
        let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let bound = port.map_or_else(|| on(USUAL_PORT).or_else(|_| on(0)), on);
        bound
            .and_then(|listener| {
                Ok(Self {
                    address: listener.local_addr()?,
                    listener,
                })
            })
            .map_err(|cause| {
                Error::new(
                    ErrorKind::System,
                    format!(
                        "cannot listen on port {}: {cause}",
                        port.unwrap_or(USUAL_PORT)
                    ),
                )
                .fix("choose another with --port, or --port 0 for any that is free")
            })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves for as long as the process lives.
    pub(crate) fn serve(self, site: Arc<dyn Site>) {
        let connections = Arc::new(());
        for stream in self.listener.incoming() {
            match stream {
                Ok(mut stream) if Arc::strong_count(&connections) > MOST_CONNECTIONS => {
                    let _ = stream.write_all(
                        &Response::refusal(429, "there are too many connections").to_bytes(),
                    );
                }
                Ok(stream) => {
                    let held = (site.clone(), connections.clone());
                    // Without a thread the connection closes, and the page tries again.
                    let _ = thread::Builder::new().spawn(move || {
                        let (site, _connection) = held;
                        converse(&*site, &stream)
                    });
                }
                Err(_) => thread::sleep(Duration::from_millis(50)),
            }
        }
    }
}

fn converse(site: &dyn Site, mut stream: &TcpStream) -> io::Result<u64> {
    stream.set_write_timeout(Some(TIME_TO_SEND))?;
    let response = respond(
        site,
        &mut Hurried {
            stream,
            deadline: Instant::now() + TIME_TO_SEND,
        },
    );
    stream.write_all(&response.to_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    // Closing with bytes unread would reset the connection before the client has read the refusal.
    io::copy(
        &mut Hurried {
            stream,
            deadline: Instant::now() + TIME_TO_DRAIN,
        },
        &mut io::sink(),
    )
}

/// Reads one request and answers it.
pub(crate) fn respond(site: &dyn Site, stream: &mut dyn Read) -> Response {
    let mut answer = || {
        let request = Request::read(stream)?;
        guard::admit(&request)?;
        match FILES
            .into_iter()
            .chain([("/", "text/html", site.page())])
            .find(|(path, ..)| *path == request.path)
        {
            Some((_, kind, text)) => request.needs("GET").map(|()| Response::file(kind, text)),
            None => site.answer(&request),
        }
    };
    answer().unwrap_or_else(|refusal| refusal)
}

/// A stream with one deadline for all its reads, so that a trickle of bytes cannot hold a thread.
struct Hurried<'a> {
    stream: &'a TcpStream,
    deadline: Instant,
}

impl Read for Hurried<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self
            .deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}
