//! As much of HTTP/1.1 as the page needs: one small request on each connection.

use serde_json::{Value, json};
use std::io::{self, Read};

const LONGEST_HEAD: usize = 16 << 10;
const LONGEST_BODY: usize = 4 << 10;
const MOST_HEADERS: usize = 64;

/// The page may load its own files and call its own server, and nothing else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(Debug)]
pub(crate) struct Request {
    pub method: String,
    pub path: String,
    pub query: String,
    /// With their names in lower case.
    headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Response {
    pub status: u16,
    kind: &'static str,
    /// The name under which a browser should save it.
    download: Option<String>,
    pub body: String,
}

/// A refusal is a response too.
pub(crate) type Answer<T = Response> = Result<T, Response>;

impl Request {
    pub(super) fn read(stream: &mut dyn Read) -> Answer<Self> {
        let mut bytes = Vec::new();
        let mut request = loop {
            read_more(stream, &mut bytes)?;
            match Self::parse(&bytes)? {
                Some(request) => break request,
                None if bytes.len() > LONGEST_HEAD => {
                    return Err(Response::refusal(431, "the headers are too long"));
                }
                None => {}
            }
        };
        if request.header("transfer-encoding")?.is_some() {
            return Err(Response::refusal(411, "give the body's Content-Length"));
        }
        let digits = request.header("content-length")?.unwrap_or("0");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Response::refusal(400, "the Content-Length is not a number"));
        }
        let length = digits.parse().ok().filter(|&length| length <= LONGEST_BODY);
        let length = length.ok_or_else(|| {
            Response::refusal(413, format!("a body may have {LONGEST_BODY} bytes"))
        })?;
        while request.body.len() < length {
            read_more(stream, &mut request.body)?;
        }
        request.body.truncate(length);
        Ok(request)
    }

    /// The request, once its head is whole, with as much of its body as has come.
    fn parse(bytes: &[u8]) -> Answer<Option<Self>> {
        let mut headers = [httparse::EMPTY_HEADER; MOST_HEADERS];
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
        let owned = |header: &httparse::Header<'_>| {
            (
                header.name.to_ascii_lowercase(),
                String::from_utf8_lossy(header.value).trim().to_owned(),
            )
        };
        Ok(Some(Self {
            method: head.method.unwrap_or_default().to_owned(),
            path: path.to_owned(),
            query: query.to_owned(),
            headers: head.headers.iter().map(owned).collect(),
            body: bytes[length..].to_vec(),
        }))
    }

    /// A header's value. Given twice, it could be read two ways.
    pub(super) fn header(&self, name: &str) -> Answer<Option<&str>> {
        let mut values = self
            .headers
            .iter()
            .filter(|(known, _)| known == name)
            .map(|(_, value)| value.as_str());
        match (values.next(), values.next()) {
            (value, None) => Ok(value),
            _ => Err(Response::refusal(
                400,
                format!("the header {name} is given twice"),
            )),
        }
    }

    pub(super) fn needs(&self, method: &str) -> Answer<()> {
        if self.method == method {
            Ok(())
        } else {
            Err(Response::refusal(405, format!("use {method} here")))
        }
    }
}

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
    pub(super) fn file(kind: &'static str, body: &str) -> Self {
        Self {
            status: 200,
            kind,
            download: None,
            body: body.to_owned(),
        }
    }

    pub(super) fn json(value: &Value) -> Self {
        Self::file("application/json", &value.to_string())
    }

    /// `name` must be of our own making.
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
        let Self {
            status,
            kind,
            download,
            body,
        } = self;
        let reason = if *status == 200 { "OK" } else { "Refused" };
        let download = download
            .iter()
            .map(|name| format!("Content-Disposition: attachment; filename=\"{name}\"\r\n"));
        format!(
            "HTTP/1.1 {status} {reason}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n{}\
             Content-Security-Policy: {POLICY}\r\nX-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\n\
             Connection: close\r\n\r\n{body}",
            body.len(),
            download.collect::<String>(),
        )
        .into_bytes()
    }
}
