//! The wrapping of every binary file: magic, version, length, a bincode payload and a checksum.
//! No other module uses bincode's functions.

use crate::{Error, ErrorKind, Result, core::text::read_bytes};
use std::path::Path;

pub(crate) const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: usize = 256 << 20;
const HEADER: usize = 8 + 4 + 8;
const CHECKSUM: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Genome,
    Checkpoint,
}

impl FileKind {
    fn magic(self) -> &'static [u8; 8] {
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

    fn of(bytes: &[u8]) -> Result<Self> {
        let start = &bytes[..bytes.len().min(8)];
        match [Self::Genome, Self::Checkpoint]
            .into_iter()
            .find(|kind| kind.magic().starts_with(start))
        {
            Some(kind) if start.len() == 8 => Ok(kind),
            Some(_) => Err(truncated(bytes)),
            None => Err(
                Error::new(ErrorKind::WrongFile, "not an evoku genome or checkpoint")
                    .at("byte 0")
                    .fix("name a run folder, or a file such as best.genome or checkpoint.bin"),
            ),
        }
    }
}

/// Which kind of file this is, by its first bytes.
pub(crate) fn kind_of(path: &Path) -> Result<FileKind> {
    FileKind::of(&read(path)?).map_err(|error| error.in_file(path))
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path, SIZE_LIMIT as u64)
}

pub(super) fn damaged(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem)
        .fix("restore the file from a copy, or copy it again in binary mode")
}

fn truncated(bytes: &[u8]) -> Error {
    damaged("the file is truncated").at(format!("byte {}", bytes.len()))
}

fn settings() -> impl bincode::config::Config {
    bincode::config::standard()
        .with_fixed_int_encoding()
        .with_limit::<SIZE_LIMIT>()
}

/// A payload without its wrapping.
pub(crate) fn pack(contents: &impl bincode::Encode) -> Vec<u8> {
    // Encoding to memory has no way to fail.
    bincode::encode_to_vec(contents, settings()).unwrap_or_default()
}

pub(crate) fn unpack<T: bincode::Decode<()>>(payload: &[u8]) -> Option<T> {
    let (contents, used) = bincode::decode_from_slice(payload, settings()).ok()?;
    (used == payload.len()).then_some(contents)
}

pub(super) fn seal(kind: FileKind, contents: &impl bincode::Encode) -> Vec<u8> {
    wrap(kind, &pack(contents))
}

pub(crate) fn wrap(kind: FileKind, payload: &[u8]) -> Vec<u8> {
    let length = (payload.len() as u64).to_le_bytes();
    let mut bytes = [
        kind.magic().as_slice(),
        &FORMAT_VERSION.to_le_bytes(),
        &length,
        payload,
    ]
    .concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(super) fn open<T: bincode::Decode<()>>(kind: FileKind, bytes: &[u8]) -> Result<T> {
    let found = FileKind::of(bytes)?;
    if found != kind {
        let fix = match kind {
            FileKind::Genome => "name the run folder or its best.genome",
            FileKind::Checkpoint => {
                "name the run folder or its checkpoint.bin; `evoku train --from` starts from a genome"
            }
        };
        return Err(Error::new(
            ErrorKind::WrongFile,
            format!("this is a {}, not a {}", found.name(), kind.name()),
        )
        .fix(fix));
    }
    let Some((sealed, checksum)) = bytes
        .split_last_chunk::<CHECKSUM>()
        .filter(|(sealed, _)| sealed.len() >= HEADER)
    else {
        return Err(truncated(bytes));
    };
    let number = |bytes: &[u8]| {
        bytes
            .iter()
            .rev()
            .fold(0u64, |number, &byte| number << 8 | u64::from(byte))
    };
    let (version, length, payload) = (
        number(&sealed[8..12]),
        number(&sealed[12..HEADER]),
        &sealed[HEADER..],
    );
    if version > FORMAT_VERSION.into() {
        let problem =
            format!("format version {version} is newer than this release reads ({FORMAT_VERSION})");
        return Err(Error::new(ErrorKind::Newer, problem)
            .at("byte 8")
            .fix("upgrade evoku"));
    }
    if (payload.len() as u64) < length {
        return Err(truncated(bytes));
    }
    if version == 0
        || payload.len() as u64 != length
        || crc32fast::hash(sealed) != u32::from_le_bytes(*checksum)
    {
        return Err(damaged("the checksum does not match: the file was altered")
            .at(format!("byte {}", sealed.len())));
    }
    unpack(payload)
        .ok_or_else(|| damaged("the contents are malformed").at(format!("after byte {HEADER}")))
}
