//! The wrapping of every binary file: magic, version, length, a bincode payload and a checksum.
//! No other module calls bincode's functions.

use crate::{
    Error, ErrorKind, Result,
    core::{error::excerpt, text::read_bytes},
};
use bincode::{Decode, Encode};
use std::{cmp::Ordering, path::Path};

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
        let mut kinds = [FileKind::Genome, FileKind::Checkpoint].into_iter();
        let Some(kind) = kinds.find(|kind| kind.magic().starts_with(start)) else {
            let error = Error::new(ErrorKind::WrongFile, "not an evoku genome or checkpoint");
            let fix = "name a run folder, or a file such as best.genome or checkpoint.bin";
            return Err(error.at("byte 0").fix(fix));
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
pub(super) fn pack(contents: &impl Encode) -> Vec<u8> {
    // Encoding to memory has no way to fail.
    bincode::encode_to_vec(contents, settings()).unwrap_or_default()
}

pub(super) fn unpack<T: Decode<()>>(payload: &[u8]) -> Option<T> {
    let (contents, used) = bincode::decode_from_slice(payload, settings()).ok()?;
    (used == payload.len()).then_some(contents)
}

/// A whole file.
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
    let (version, payload) = checked_payload(kind, bytes)?;
    let contents = match version {
        1 => unpack::<V1>(payload).map(Into::into),
        _ => unpack(payload),
    };
    contents
        .ok_or_else(|| damaged("the contents are malformed").at(format!("after byte {HEADER_END}")))
}

/// The version and the payload of an intact file of this kind.
fn checked_payload(kind: FileKind, bytes: &[u8]) -> Result<(u32, &[u8])> {
    let header = Header::of(bytes)?;
    if header.kind != kind {
        let problem = format!("this is a {}, not a {}", header.kind.name(), kind.name());
        return Err(Error::new(ErrorKind::WrongFile, problem).fix(match kind {
            FileKind::Genome => "name the run folder or its best.genome",
            FileKind::Checkpoint => {
                "name the run folder or its checkpoint.bin; `evoku train --from` starts from a genome"
            }
        }));
    }
    // The header alone is longer than a checksum.
    let end = bytes.len() - CHECKSUM_LENGTH;
    let payload = bytes.get(HEADER_END..end).ok_or_else(|| truncated(bytes))?;
    let version = header.version;
    if version > FORMAT_VERSION {
        let problem =
            format!("format version {version} is newer than this release reads ({FORMAT_VERSION})");
        let mut fix = "upgrade evoku".to_owned();
        if !matches_checksum(bytes) {
            fix += ", or restore the file from a copy: its checksum does not match either";
        }
        return Err(Error::new(ErrorKind::Newer, problem).at("byte 8").fix(fix));
    }
    match (payload.len() as u64).cmp(&header.payload_length) {
        Ordering::Less => Err(truncated(bytes)),
        Ordering::Equal if version > 0 && matches_checksum(bytes) => Ok((version, payload)),
        _ => {
            Err(damaged("the checksum does not match: the file was altered")
                .at(format!("byte {end}")))
        }
    }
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
    let problem = format!("`{}` is not known to this release", excerpt(part));
    Error::new(ErrorKind::Newer, problem).fix("upgrade evoku")
}

fn truncated(bytes: &[u8]) -> Error {
    damaged("the file is truncated").at(format!("byte {}", bytes.len()))
}
