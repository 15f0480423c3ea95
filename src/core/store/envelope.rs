//! The wrapping of every binary file: magic, version, length, a bincode payload and a checksum.
//! No other module calls bincode's functions.

use crate::{Error, ErrorKind, Result, core::text::read_bytes};
use bincode::{Decode, Encode};
use std::path::Path;

pub(crate) const FORMAT_VERSION: u32 = 2;
pub(super) const SIZE_LIMIT: usize = 256 << 20;

const MAGIC_END: usize = 8;
const VERSION_END: usize = MAGIC_END + 4;
const HEADER_END: usize = VERSION_END + 8;
const CHECKSUM_LENGTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Genome,
    Checkpoint,
}

/// What a file's first bytes say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Header {
    pub kind: FileKind,
    pub version: u32,
    payload_length: u64,
}

impl FileKind {
    fn magic(self) -> &'static [u8; MAGIC_END] {
        match self {
            Self::Genome => b"EVOKUGEN",
            Self::Checkpoint => b"EVOKUCKP",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Genome => "genome",
            Self::Checkpoint => "checkpoint",
        }
    }
}

impl Header {
    fn of(bytes: &[u8]) -> Result<Self> {
        let start = &bytes[..bytes.len().min(MAGIC_END)];
        let kinds = [FileKind::Genome, FileKind::Checkpoint];
        let Some(kind) = kinds
            .into_iter()
            .find(|kind| kind.magic().starts_with(start))
        else {
            return Err(
                Error::new(ErrorKind::WrongFile, "not an evoku genome or checkpoint")
                    .at("byte 0")
                    .fix("name a run folder, or a file such as best.genome or checkpoint.bin"),
            );
        };
        let version = bytes.get(MAGIC_END..).and_then(<[u8]>::first_chunk);
        let length = bytes.get(VERSION_END..).and_then(<[u8]>::first_chunk);
        let (&version, &length) = version.zip(length).ok_or_else(|| truncated(bytes))?;
        Ok(Self {
            kind,
            version: u32::from_le_bytes(version),
            payload_length: u64::from_le_bytes(length),
        })
    }
}

pub(crate) fn read_header(path: &Path) -> Result<Header> {
    // The caller goes on to read the file again, which a pipe does not allow.
    super::plain::check_target(path)?;
    Header::of(&read(path)?).map_err(|error| error.in_file(path))
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path, SIZE_LIMIT as u64)
}

/// A payload without its wrapping.
pub(crate) fn pack(contents: &impl Encode) -> Vec<u8> {
    // Encoding to memory has no way to fail.
    bincode::encode_to_vec(contents, settings()).unwrap_or_default()
}

pub(crate) fn unpack<T: Decode<()>>(payload: &[u8]) -> Option<T> {
    let (contents, used) = bincode::decode_from_slice(payload, settings()).ok()?;
    (used == payload.len()).then_some(contents)
}

/// A whole file of the present version.
pub(super) fn write(kind: FileKind, contents: &impl Encode) -> Vec<u8> {
    wrap(kind, FORMAT_VERSION, &pack(contents))
}

pub(crate) fn wrap(kind: FileKind, version: u32, payload: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(HEADER_END + payload.len() + CHECKSUM_LENGTH);
    bytes.extend(kind.magic());
    bytes.extend(version.to_le_bytes());
    bytes.extend((payload.len() as u64).to_le_bytes());
    bytes.extend(payload);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// A file's payload as version 2, to which one of version 1 is migrated.
pub(super) fn open<V1, V2>(kind: FileKind, bytes: &[u8]) -> Result<V2>
where
    V1: Decode<()> + Into<V2>,
    V2: Decode<()>,
{
    let header = Header::of(bytes)?;
    if header.kind != kind {
        return Err(wrong_kind(header.kind, kind));
    }
    let payload = checked_payload(header, bytes)?;
    let contents = match header.version {
        1 => unpack::<V1>(payload).map(Into::into),
        _ => unpack(payload),
    };
    contents
        .ok_or_else(|| damaged("the contents are malformed").at(format!("after byte {HEADER_END}")))
}

fn checked_payload(header: Header, bytes: &[u8]) -> Result<&[u8]> {
    let Some((covered, _checksum)) = bytes.split_last_chunk::<CHECKSUM_LENGTH>() else {
        return Err(truncated(bytes));
    };
    let payload = covered.get(HEADER_END..).ok_or_else(|| truncated(bytes))?;
    let version = header.version;
    if version > FORMAT_VERSION {
        let problem =
            format!("format version {version} is newer than this release reads ({FORMAT_VERSION})");
        let fix = if matches_checksum(bytes) {
            "upgrade evoku"
        } else {
            "upgrade evoku, or restore the file from a copy: its checksum does not match either"
        };
        return Err(Error::new(ErrorKind::Newer, problem).at("byte 8").fix(fix));
    }
    if (payload.len() as u64) < header.payload_length {
        return Err(truncated(bytes));
    }
    let is_intact =
        version > 0 && payload.len() as u64 == header.payload_length && matches_checksum(bytes);
    if !is_intact {
        let place = format!("byte {}", covered.len());
        return Err(damaged("the checksum does not match: the file was altered").at(place));
    }
    Ok(payload)
}

/// Whether a file is as it was written. Every version ends with this checksum.
pub(super) fn matches_checksum(bytes: &[u8]) -> bool {
    let parts = bytes.split_last_chunk::<CHECKSUM_LENGTH>();
    parts.is_some_and(|(covered, sum)| crc32fast::hash(covered) == u32::from_le_bytes(*sum))
}

fn settings() -> impl bincode::config::Config {
    bincode::config::standard()
        .with_fixed_int_encoding()
        .with_limit::<SIZE_LIMIT>()
}

pub(super) fn damaged(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem)
        .fix("restore the file from a copy, or copy it again in binary mode")
}

/// The error for an intact file with a part that this release does not know.
pub(super) fn unknown_part(part: &str) -> Error {
    let problem = format!(
        "`{}` is not known to this release",
        crate::core::error::excerpt(part)
    );
    Error::new(ErrorKind::Newer, problem).fix("upgrade evoku")
}

fn truncated(bytes: &[u8]) -> Error {
    damaged("the file is truncated").at(format!("byte {}", bytes.len()))
}

fn wrong_kind(found: FileKind, wanted: FileKind) -> Error {
    let fix = match wanted {
        FileKind::Genome => "name the run folder or its best.genome",
        FileKind::Checkpoint => {
            "name the run folder or its checkpoint.bin; `evoku train --from` starts from a genome"
        }
    };
    let problem = format!("this is a {}, not a {}", found.name(), wanted.name());
    Error::new(ErrorKind::WrongFile, problem).fix(fix)
}
