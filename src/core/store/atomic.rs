//! Writes that a crash or a full disk cannot leave half done.
//!
//! The bytes go to a temporary file beside the target, are synced to the disk, and then take the
//! target's name in one step.

use crate::{Error, Result};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

/// Unfinished files begin with this, so that those left by a killed process can be swept away.
pub(super) const TEMPORARY_PREFIX: &str = ".evoku-unfinished-";

/// Replaces a file whole, synced to disk, or leaves it as it was.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, None).map_err(|cause| Error::writing(path, &cause))
}

/// Like [`write`], and moves the old file to `previous` once the new one is safely on disk.
pub(super) fn write_keeping(path: &Path, bytes: &[u8], previous: &Path) -> Result<()> {
    replace(path, bytes, Some(previous)).map_err(|cause| Error::writing(path, &cause))
}

/// Like [`write`], but does not touch a file that already holds these bytes.
pub(crate) fn update(path: &Path, bytes: &[u8]) -> Result<()> {
    if holds(path, bytes) {
        return Ok(());
    }
    write(path, bytes)
}

/// Whether a file has exactly these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_same_length = fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64);
    has_same_length && fs::read(path).is_ok_and(|old| old == bytes)
}

/// The folder in which a file lies.
pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

fn replace(path: &Path, bytes: &[u8], previous: Option<&Path>) -> io::Result<()> {
    // A rename would replace a link or a device, where the user means what is behind it.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }

    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    let folder = folder_of(path);
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;

    if let Some(previous) = previous
        && path.exists()
    {
        fs::rename(path, previous)?;
    }
    file.persist(path)?;
    // The new name is only safe once the folder is synced too.
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}
