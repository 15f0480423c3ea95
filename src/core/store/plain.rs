//! Keeps reading and writing inside a folder of runs, which may come from a stranger.
//!
//! A symbolic link could lead anywhere, and a pipe or a device could keep a reader waiting for ever.

use crate::{Error, ErrorKind, Result};
use std::{
    fs::{self, FileType},
    path::Path,
};

/// Fails if there is anything at this path but a plain file or folder.
pub(crate) fn check(path: &Path) -> Result<()> {
    // If it cannot be looked at, whoever opens it next has the better message.
    fs::symlink_metadata(path).map_or(Ok(()), |metadata| check_type(path, metadata.file_type()))
}

/// Like [`check`], for a file that a config names. It may lie anywhere, so a link is followed.
pub(crate) fn check_target(path: &Path) -> Result<()> {
    fs::metadata(path).map_or(Ok(()), |metadata| check_type(path, metadata.file_type()))
}

/// Like [`check`], for a folder and everything directly in it.
pub(super) fn check_with_entries(folder: &Path) -> Result<()> {
    check(folder)?;
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if let Ok(file_type) = entry.file_type() {
            check_type(&entry.path(), file_type)?;
        }
    }
    Ok(())
}

fn check_type(path: &Path, file_type: FileType) -> Result<()> {
    if file_type.is_file() || file_type.is_dir() {
        return Ok(());
    }
    let problem = if file_type.is_symlink() {
        "this is a symbolic link, which could lead out of the folder"
    } else {
        "this is a pipe, a socket or a device, and not a file"
    };
    Err(Error::new(ErrorKind::WrongFile, problem)
        .in_file(path)
        .fix("remove it, or put a copy of the real thing in its place"))
}
