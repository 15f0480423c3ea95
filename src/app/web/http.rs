//! Requests, responses and static files, as the pages see them. `hyper` reads and writes the bytes.
//!
//! Any page that the user has open can send requests to this machine, so a request is checked for
//! its origin and its size before its body is read.

use hyper::{
    HeaderMap,
    body::{Body, Incoming},
};
use serde_json::{Value, json};
use std::{error::Error as _, future::poll_fn, io, pin::Pin, str::FromStr};

const MAX_JSON_BYTES: u64 = 4 << 10;
const MAX_FILE_BYTES: u64 = 32 << 20;
/// The one path whose body is a user's file, and not JSON.
pub(super) const UPLOAD_PATH: &str = "/api/open";

/// The page may load its own files and call its own server, and nothing else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

const STYLE: &str = concat!(
    include_str!("page/layout.css"),
    include_str!("page/controls.css"),
    include_str!("page/board.css")
);

/// Pairs the address of each script with its text.
macro_rules! scripts {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("page", $path)))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = scripts![
    "/board.js",
    "/page.js",
    "/play.js",
    "/watch.js",
    "/play/actions.js",
    "/play/analysis.js",
    "/play/chances.js",
    "/play/clocks.js",
    "/play/heat.js",
    "/play/keys.js",
    "/play/moves.js",
    "/play/picking.js",
    "/play/records.js",
    "/play/review.js",
    "/play/server.js",
    "/play/setup.js",
    "/play/state.js",
    "/play/status.js",
];

pub(crate) struct Request {
    method: hyper::Method,
    pub path: String,
    pub query: String,
    pub body: Vec<u8>,
}

pub(crate) struct Response {
    status: u16,
    content_type: &'static str,
    /// The name under which a browser should save it. This goes into a header unescaped, so it must
    /// not come from a request.
    pub file_name: Option<String>,
    body: String,
}

/// A result whose error is the response that refuses the request.
pub(crate) type HttpResult<T = Response> = Result<T, Response>;

pub(super) fn refuse<T>(status: u16, reason: impl ToString) -> HttpResult<T> {
    Err(Response::refusal(status, reason.to_string()))
}

/// The file that is asked for, where the HTML at `/` is `page`. All are compiled in, so no path
/// reaches the disk.
pub(super) fn serve_file(request: &Request, page: &'static str) -> HttpResult {
    let (content_type, text) = match request.path.as_str() {
        "/" => ("text/html", page),
        "/style.css" => ("text/css", STYLE),
        "/icon.svg" => ("image/svg+xml", include_str!("page/icon.svg")),
        path => match SCRIPTS.iter().find(|(known, _)| *known == path) {
            Some(&(_, script)) => ("text/javascript", script),
            None => return refuse(404, "there is nothing at this address"),
        },
    };
    request.require_method("GET")?;
    Ok(Response::new(content_type, text.to_owned()))
}

/// Refuses a request that comes from another site, or whose body is too large or of the wrong type.
pub(super) fn admit(request: &hyper::Request<Incoming>) -> HttpResult<()> {
    let (media_type, limit) = match request.uri().path() {
        UPLOAD_PATH => ("application/octet-stream", MAX_FILE_BYTES),
        _ => ("application/json", MAX_JSON_BYTES),
    };
    check_origin(request.headers(), request.uri().path())?;

    // A form can send neither JSON nor raw bytes, even from a browser that leaves out its Origin.
    let content_type = header(request.headers(), "content-type")?.unwrap_or_default();
    let sent_type = content_type.split(';').next().unwrap_or_default();
    if request.method() == "POST" && sent_type.trim() != media_type {
        return refuse(415, format!("send {media_type}"));
    }
    match request.body().size_hint().exact() {
        None => refuse(411, "give the body's Content-Length"),
        Some(length) if length > limit => refuse(413, format!("a body may have {limit} bytes")),
        Some(_) => Ok(()),
    }
}

impl Request {
    /// Reads the body of a request that has been admitted.
    pub(super) async fn read(request: hyper::Request<Incoming>) -> HttpResult<Self> {
        let (head, mut incoming) = request.into_parts();
        let mut body = Vec::new();
        while let Some(frame) = poll_fn(|context| Pin::new(&mut incoming).poll_frame(context)).await
        {
            body.extend_from_slice(&frame?.into_data().unwrap_or_default());
        }
        Ok(Self {
            method: head.method,
            path: head.uri.path().to_owned(),
            query: head.uri.query().unwrap_or_default().to_owned(),
            body,
        })
    }

    /// The value of `name=VALUE` in the query.
    pub(super) fn parameter<T: FromStr>(&self, name: &str) -> HttpResult<T> {
        let mut pairs = self.query.split('&');
        let text = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        match text.map(str::parse) {
            Some(Ok(value)) => Ok(value),
            _ => refuse(400, format!("the query lacks a valid `{name}`")),
        }
    }

    pub(super) fn require_method(&self, method: &str) -> HttpResult<()> {
        if self.method != method {
            return refuse(405, format!("use {method} here"));
        }
        Ok(())
    }
}

/// A header's value in lower case. One that is given twice could be read two ways, and is refused.
fn header(headers: &HeaderMap, name: &str) -> HttpResult<Option<String>> {
    let mut found = headers.get_all(name).iter();
    let value = found.next();
    if found.next().is_some() {
        return refuse(400, format!("the header {name} is given twice"));
    }
    Ok(value.map(|value| String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase()))
}

/// Refuses a request that another site may have caused.
fn check_origin(headers: &HeaderMap, path: &str) -> HttpResult<()> {
    let Some(host) = header(headers, "host")? else {
        return refuse(400, "the Host header is missing");
    };
    // Any port will do, since an SSH tunnel may have changed it.
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => &host,
    };
    // Another site can point its own name at this machine, which is called DNS rebinding.
    if !["127.0.0.1", "localhost", "[::1]"].contains(&name) {
        return refuse(403, "open the page as 127.0.0.1 or localhost");
    }

    let own_origin = format!("http://{host}");
    let has_other_origin = header(headers, "origin")?.is_some_and(|origin| origin != own_origin);
    let site = header(headers, "sec-fetch-site")?;
    let is_from_elsewhere = matches!(site.as_deref(), Some("cross-site" | "same-site"));
    // A link from elsewhere may open the page itself.
    if has_other_origin || (is_from_elsewhere && path != "/") {
        return refuse(403, "requests from other sites are refused");
    }
    Ok(())
}

impl Response {
    pub(super) fn new(content_type: &'static str, body: String) -> Self {
        Self {
            status: 200,
            content_type,
            file_name: None,
            body,
        }
    }

    pub(super) fn refusal(status: u16, reason: String) -> Self {
        Self {
            status,
            ..json!({"error": reason}).into()
        }
    }

    pub(super) fn into_http(self) -> hyper::http::Result<hyper::Response<String>> {
        let content_type = format!("{}; charset=utf-8", self.content_type);
        let mut response = hyper::Response::builder()
            .status(self.status)
            .header("Content-Type", content_type)
            .header("Content-Security-Policy", POLICY)
            .header("X-Content-Type-Options", "nosniff")
            .header("Cache-Control", "no-store");
        if let Some(name) = self.file_name {
            let disposition = format!("attachment; filename=\"{name}\"");
            response = response.header("Content-Disposition", disposition);
        }
        response.body(self.body)
    }

    /// The bytes of a refusal, for a connection on which hyper has no request to answer.
    pub(super) fn into_bytes(self) -> Vec<u8> {
        let Self { status, body, .. } = self;
        let headers = "Content-Type: application/json\r\nConnection: close";
        format!("HTTP/1.1 {status} Refused\r\n{headers}\r\n\r\n{body}").into_bytes()
    }
}

/// Why a request could not be read.
impl From<hyper::Error> for Response {
    fn from(error: hyper::Error) -> Self {
        let cause = error.source().and_then(|cause| cause.downcast_ref());
        let (status, reason) = match cause.map(io::Error::kind) {
            _ if error.is_parse_too_large() => (431, "the headers are too long".to_owned()),
            _ if error.is_parse() => (400, format!("this is not an HTTP request: {error}")),
            None | Some(io::ErrorKind::UnexpectedEof) => {
                (400, "the request ends too soon".to_owned())
            }
            Some(_) => (408, "the request took too long".to_owned()),
        };
        Self::refusal(status, reason)
    }
}

impl From<Value> for Response {
    fn from(value: Value) -> Self {
        Self::new("application/json", value.to_string())
    }
}

/// What the library refuses, such as an illegal move, has the status 422, Unprocessable Content.
impl From<crate::Error> for Response {
    fn from(error: crate::Error) -> Self {
        Self::refusal(422, error.to_string())
    }
}
