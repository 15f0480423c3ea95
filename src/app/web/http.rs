//! As much of HTTP/1.1 as the page needs: one small request on each connection.

use serde_json::{Value, json};
use std::{
    io::{self, Read},
    str::FromStr,
};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 64;

/// The page may load its own files and call its own server, and nothing else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'";

#[derive(Debug)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    /// Names and values, with the names in lower case.
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Response {
    pub status: u16,
    content_type: &'static str,
    /// The name under which a browser should save it.
    download: Option<String>,
    pub body: String,
}

/// A result whose error is the response that refuses the request.
pub(crate) type Answer<T = Response> = Result<T, Response>;

impl Request {
    /// Reads the rest of a body of at most `limit` bytes.
    pub(super) fn read_body(&mut self, stream: &mut dyn Read, limit: usize) -> Answer<()> {
        let length = self.body_length(limit)?;
        while self.body.len() < length {
            read_more(stream, &mut self.body)?;
        }
        self.body.truncate(length);
        Ok(())
    }

    pub(super) fn read_head(stream: &mut dyn Read) -> Answer<Self> {
        let mut bytes = Vec::new();
        while bytes.len() <= MAX_HEAD_BYTES {
            read_more(stream, &mut bytes)?;
            if let Some(request) = Self::parse(&bytes)? {
                return Ok(request);
            }
        }
        Err(Response::refusal(431, "the headers are too long"))
    }

    /// The length of the body, as the headers state it.
    fn body_length(&self, limit: usize) -> Answer<usize> {
        if self.header("transfer-encoding")?.is_some() {
            return Err(Response::refusal(411, "give the body's Content-Length"));
        }
        let digits = self.header("content-length")?.unwrap_or("0");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Response::refusal(400, "the Content-Length is not a number"));
        }

        match digits.parse() {
            Ok(length) if length <= limit => Ok(length),
            _ => Err(Response::refusal(
                413,
                format!("a body may have {limit} bytes"),
            )),
        }
    }

    /// The request with as much of its body as has arrived, or `None` if its head is not yet whole.
    fn parse(bytes: &[u8]) -> Answer<Option<Self>> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        let length = match head.parse(bytes) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) => return Ok(None),
            Err(httparse::Error::TooManyHeaders) => {
                return Err(Response::refusal(431, "there are too many headers"));
            }
            Err(cause) => {
                return Err(Response::refusal(
                    400,
                    format!("this is not an HTTP request: {cause}"),
                ));
            }
        };
        let target = head.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let name_and_value = |header: &httparse::Header<'_>| {
            (
                header.name.to_ascii_lowercase(),
                String::from_utf8_lossy(header.value).trim().to_owned(),
            )
        };
        Ok(Some(Self {
            method: head.method.unwrap_or_default().to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: head.headers.iter().map(name_and_value).collect(),
            body: bytes[length..].to_vec(),
        }))
    }

    /// A header's value. One that is given twice is refused, since it could be read two ways.
    pub(super) fn header(&self, name: &str) -> Answer<Option<&str>> {
        let mut values = self
            .headers
            .iter()
            .filter(|(known, _)| known == name)
            .map(|(_, value)| value.as_str());
        let first = values.next();
        if values.next().is_some() {
            let reason = format!("the header {name} is given twice");
            return Err(Response::refusal(400, reason));
        }
        Ok(first)
    }

    /// The value of `name=VALUE` in the query.
    pub(super) fn parameter<T: FromStr>(&self, name: &str) -> Answer<T> {
        let mut pairs = self
            .query
            .split('&')
            .filter_map(|pair| pair.split_once('='));
        let value = pairs.find(|(known, _)| *known == name);
        let value = value.and_then(|(_, value)| value.parse().ok());
        value.ok_or_else(|| Response::refusal(400, format!("the query lacks a valid `{name}`")))
    }

    pub(super) fn require_method(&self, method: &str) -> Answer<()> {
        if self.method == method {
            Ok(())
        } else {
            Err(Response::refusal(405, format!("use {method} here")))
        }
    }
}

/// Appends the next bytes that arrive.
fn read_more(stream: &mut dyn Read, bytes: &mut Vec<u8>) -> Answer<()> {
    let mut chunk = [0; 2048];
    match stream.read(&mut chunk) {
        Ok(0) => Err(Response::refusal(400, "the request ends too soon")),
        Ok(count) => {
            bytes.extend_from_slice(&chunk[..count]);
            Ok(())
        }
        Err(cause) if cause.kind() == io::ErrorKind::Interrupted => Ok(()),
        Err(_) => Err(Response::refusal(408, "the request took too long")),
    }
}

impl Response {
    pub(super) fn file(content_type: &'static str, body: &str) -> Self {
        Self {
            status: 200,
            content_type,
            download: None,
            body: body.to_owned(),
        }
    }

    pub(super) fn json(value: &Value) -> Self {
        Self::file("application/json", &value.to_string())
    }

    /// A file to save. `name` goes into a header unescaped, so it must not come from a request.
    pub(super) fn download(name: String, body: &str) -> Self {
        Self {
            download: Some(name),
            ..Self::file("text/plain", body)
        }
    }

    pub(super) fn refusal(status: u16, reason: impl ToString) -> Self {
        Self {
            status,
            ..Self::json(&json!({"error": reason.to_string()}))
        }
    }

    pub(super) fn not_found() -> Self {
        Self::refusal(404, "there is nothing at this address")
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let reason = if self.status == 200 { "OK" } else { "Refused" };
        let mut text = format!("HTTP/1.1 {} {reason}\r\n", self.status);

        text += &format!("Content-Type: {}; charset=utf-8\r\n", self.content_type);
        text += &format!("Content-Length: {}\r\n", self.body.len());
        if let Some(name) = &self.download {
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
