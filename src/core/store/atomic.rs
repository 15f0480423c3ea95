//! Writes that a crash or a full disk cannot leave half done.
//!
//! The bytes go to a temporary file beside the target, are synced to the disk, and then take the
//! target's name in one step.

use super::{plain, saving::Saving};
use crate::{Error, Result};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

/// Unfinished files begin with this, so that those left by a killed process can be swept away.
pub(super) const TEMPORARY_PREFIX: &str = ".evoku-unfinished-";

/// Replaces a file that the user has named: whole and synced to disk, or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_from(path, bytes)
}

/// Like [`write`], for contents that may be larger than memory.
pub(crate) fn write_from(path: &Path, mut contents: impl Read) -> Result<()> {
    // A rename would replace a link or a device, where the user means what is behind it.
    let target = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = if fs::metadata(target).is_ok_and(|metadata| !metadata.is_file()) {
        File::create(target).and_then(|mut file| io::copy(&mut contents, &mut file).map(drop))
    } else {
        replace(target, contents, None)
    };
    written.map_err(|cause| Error::writing(path, &cause))
}

/// Like [`write`], for a file whose name evoku chose. It never follows a link, and does not touch a
/// file that already holds these bytes.
pub(crate) fn update(path: &Path, bytes: &[u8]) -> Result<()> {
    plain::check(path)?;
    if holds(path, bytes) {
        return Ok(());
    }
    replace(path, bytes, None).map_err(|cause| Error::writing(path, &cause))
}

/// Writes a file of a run, and moves the old one to `previous` once the new one is safely on disk.
pub(super) fn write_keeping(path: &Path, bytes: &[u8], previous: &Path) -> Result<()> {
    replace(path, bytes, Some(previous)).map_err(|cause| Error::writing(path, &cause))
}

/// Copies a file of a run. The copy has the usual permissions, even if the original is read-only.
pub(super) fn copy(original: &Path, copy: &Path) -> Result<()> {
    plain::check(original)?;
    let source = File::open(original).map_err(|cause| Error::reading(original, &cause))?;
    replace(copy, source, None).map_err(|cause| Error::writing(copy, &cause))
}

/// Whether a file has exactly these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_same_length = fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64);
    has_same_length && fs::read(path).is_ok_and(|old| old == bytes)
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path, &cause))
}

/// The folder in which a file lies.
pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

fn replace(path: &Path, mut contents: impl Read, previous: Option<&Path>) -> io::Result<()> {
    let _saving = Saving::begin();
    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    let folder = folder_of(path);
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    io::copy(&mut contents, file.as_file_mut())?;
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
