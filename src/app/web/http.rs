//! As much of HTTP/1.1 as the pages need: one small request on each connection.
//!
//! Any page that the user has open can send requests to this machine, so a request is checked for
//! its origin and its size before its body is read.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::{
    io::{self, Read},
    str::FromStr,
};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;
const MAX_JSON_BYTES: usize = 4 << 10;
const MAX_FILE_BYTES: usize = 32 << 20;
/// The one path whose body is a user's file, and not JSON.
pub(super) const UPLOAD_PATH: &str = "/api/open";

/// The page may load its own files and call its own server, and nothing else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

pub(crate) struct Request {
    method: String,
    pub path: String,
    pub query: String,
    pub body: Vec<u8>,
}

pub(crate) struct Response {
    pub status: u16,
    content_type: &'static str,
    /// The name under which a browser should save it. This goes into a header unescaped, so it must
    /// not come from a request.
    pub file_name: Option<String>,
    pub body: String,
}

/// A result whose error is the response that refuses the request.
pub(crate) type Answer<T = Response> = Result<T, Response>;

pub(super) fn refuse<T>(status: u16, reason: impl ToString) -> Answer<T> {
    Err(Response::refusal(status, reason.to_string()))
}

impl Request {
    /// Reads one request, unless it is malformed, too large or from another site.
    pub(crate) fn read(stream: &mut dyn Read) -> Answer<Self> {
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_HEAD_BYTES {
            read_more(stream, &mut bytes)?;
            let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
            let mut head = httparse::Request::new(&mut headers);
            match head.parse(&bytes) {
                Ok(httparse::Status::Partial) => {}
                Ok(httparse::Status::Complete(length)) => {
                    return Self::read_body(&head, bytes[length..].to_vec(), stream);
                }
                Err(httparse::Error::TooManyHeaders) => {
                    return refuse(431, "there are too many headers");
                }
                Err(cause) => return refuse(400, format!("this is not an HTTP request: {cause}")),
            }
        }
        refuse(431, "the headers are too long")
    }

    /// Checks the head of a request, and reads the rest of a body that has begun to arrive.
    fn read_body(head: &Head<'_>, mut body: Vec<u8>, stream: &mut dyn Read) -> Answer<Self> {
        let method = head.method.unwrap_or_default();
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let (media_type, limit) = match path {
            UPLOAD_PATH => ("application/octet-stream", MAX_FILE_BYTES),
            _ => ("application/json", MAX_JSON_BYTES),
        };
        check_origin(head, path)?;

        // A form can send neither JSON nor raw bytes, even from a browser that leaves out its Origin.
        let content_type = header(head, "content-type")?.unwrap_or_default();
        let sent_type = content_type.split(';').next().unwrap_or_default();
        if method == "POST" && sent_type.trim() != media_type {
            return refuse(415, format!("send {media_type}"));
        }

        let length = body_length(head, limit)?;
        while body.len() < length {
            read_more(stream, &mut body)?;
        }
        body.truncate(length);
        Ok(Self {
            method: method.to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            body,
        })
    }

    /// The value of `name=VALUE` in the query.
    pub(super) fn parameter<T: FromStr>(&self, name: &str) -> Answer<T> {
        let mut pairs = self.query.split('&');
        let text = pairs.find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        match text.map(str::parse) {
            Some(Ok(value)) => Ok(value),
            _ => refuse(400, format!("the query lacks a valid `{name}`")),
        }
    }

    pub(super) fn json<T: DeserializeOwned>(&self) -> Answer<T> {
        serde_json::from_slice(&self.body)
            .or_else(|cause| refuse(400, format!("malformed JSON: {cause}")))
    }

    pub(super) fn require_method(&self, method: &str) -> Answer<()> {
        if self.method != method {
            return refuse(405, format!("use {method} here"));
        }
        Ok(())
    }
}

/// The request line and the headers.
type Head<'a> = httparse::Request<'a, 'a>;

/// A header's value in lower case. One that is given twice could be read two ways, and is refused.
fn header(head: &Head<'_>, name: &str) -> Answer<Option<String>> {
    let is_named = |header: &&httparse::Header<'_>| header.name.eq_ignore_ascii_case(name);
    let mut found = head.headers.iter().filter(is_named);
    let value = found
        .next()
        .map(|first| String::from_utf8_lossy(first.value));
    if found.next().is_some() {
        return refuse(400, format!("the header {name} is given twice"));
    }
    Ok(value.map(|value| value.trim().to_ascii_lowercase()))
}

/// Refuses a request that another site may have caused.
fn check_origin(head: &Head<'_>, path: &str) -> Answer<()> {
    let Some(host) = header(head, "host")? else {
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
    let has_other_origin = header(head, "origin")?.is_some_and(|origin| origin != own_origin);
    let site = header(head, "sec-fetch-site")?;
    let is_from_elsewhere = matches!(site.as_deref(), Some("cross-site" | "same-site"));
    // A link from elsewhere may open the page itself.
    if has_other_origin || (is_from_elsewhere && path != "/") {
        return refuse(403, "requests from other sites are refused");
    }
    Ok(())
}

/// The length of the body, as the headers state it.
fn body_length(head: &Head<'_>, limit: usize) -> Answer<usize> {
    if header(head, "transfer-encoding")?.is_some() {
        return refuse(411, "give the body's Content-Length");
    }
    let Some(digits) = header(head, "content-length")? else {
        return Ok(0);
    };
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return refuse(400, "the Content-Length is not a number");
    }
    match digits.parse() {
        Ok(length) if length <= limit => Ok(length),
        _ => refuse(413, format!("a body may have {limit} bytes")),
    }
}

/// Appends the next bytes that arrive.
fn read_more(stream: &mut dyn Read, bytes: &mut Vec<u8>) -> Answer<()> {
    let mut chunk = [0; 2048];
    match stream.read(&mut chunk) {
        Ok(0) => return refuse(400, "the request ends too soon"),
        Ok(count) => bytes.extend_from_slice(&chunk[..count]),
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
        Err(_) => return refuse(408, "the request took too long"),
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

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let reason = if self.status == 200 { "OK" } else { "Refused" };
        let mut text = format!("HTTP/1.1 {} {reason}\r\n", self.status);

        text += &format!("Content-Type: {}; charset=utf-8\r\n", self.content_type);
        text += &format!("Content-Length: {}\r\n", self.body.len());
        if let Some(name) = &self.file_name {
            text += &format!("Content-Disposition: attachment; filename=\"{name}\"\r\n");
        }
        text += &format!("Content-Security-Policy: {POLICY}\r\n");
        text += "X-Content-Type-Options: nosniff\r\n";
        text += "Cache-Control: no-store\r\n";
        text += "Connection: close\r\n\r\n";

        text += &self.body;
        text.into_bytes()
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
