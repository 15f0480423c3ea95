//! Writes that a crash or a full disk cannot leave half done.
//!
//! The bytes go to a temporary file beside the target, are synced to the disk, and then take the
//! target's name in one step.

use super::plain;
use crate::{Error, Result, core::parallel::lock};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
    sync::{Condvar, Mutex},
};

/// Unfinished files begin with this, so that those left by a killed process can be swept away.
const TEMPORARY_PREFIX: &str = ".evoku-unfinished-";

/// The count of saves in progress, so that a program that must exit can let them finish.
static IN_PROGRESS: Mutex<usize> = Mutex::new(0);
static ONE_ENDED: Condvar = Condvar::new();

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
        replace(target, &mut contents, None)
    };
    written.map_err(|cause| Error::writing(path, &cause))
}

/// Like [`write`], for a file whose name evoku chose. It never follows a link, and does not touch a
/// file that already holds these bytes.
pub(crate) fn update(path: &Path, mut bytes: &[u8]) -> Result<()> {
    plain::check(path)?;
    if holds(path, bytes) {
        return Ok(());
    }
    replace(path, &mut bytes, None).map_err(|cause| Error::writing(path, &cause))
}

/// Writes a file of a run, and moves the old one to `previous` once the new one is safely on disk.
pub(super) fn write_keeping(path: &Path, mut bytes: &[u8], previous: &Path) -> Result<()> {
    replace(path, &mut bytes, Some(previous)).map_err(|cause| Error::writing(path, &cause))
}

/// Copies a file of a run. The copy has the usual permissions, even if the original is read-only.
pub(super) fn copy(original: &Path, copy: &Path) -> Result<()> {
    plain::check(original)?;
    let mut source = File::open(original).map_err(|cause| Error::reading(original, &cause))?;
    replace(copy, &mut source, None).map_err(|cause| Error::writing(copy, &cause))
}

/// Whether a file has exactly these bytes.
pub(crate) fn holds(path: &Path, bytes: &[u8]) -> bool {
    let has_same_length = fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64);
    has_same_length && fs::read(path).is_ok_and(|old| old == bytes)
}

pub(super) fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path, &cause))
}

pub(super) fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(|cause| Error::writing(path, &cause))
}

/// Removes the temporary files that a killed process has left in this folder.
pub(super) fn remove_unfinished(folder: &Path) -> Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        if name.to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            remove(&entry.path())?;
        }
    }
    Ok(())
}

/// The folder in which a file lies.
pub(crate) fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|&parent| parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

fn replace(path: &Path, contents: &mut dyn Read, previous: Option<&Path>) -> io::Result<()> {
    let _saving = Saving::begin();
    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    let folder = folder_of(path);
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    io::copy(contents, file.as_file_mut())?;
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

/// A save is in progress for as long as this lives. One save may be a part of another.
pub(super) struct Saving(());

impl Saving {
    pub(super) fn begin() -> Self {
        *lock(&IN_PROGRESS) += 1;
        Self(())
    }
}

impl Drop for Saving {
    fn drop(&mut self) {
        *lock(&IN_PROGRESS) -= 1;
        ONE_ENDED.notify_all();
    }
}

/// Waits until no save is in progress, and lets none begin while `action` runs.
#[cfg(feature = "cli")]
pub(crate) fn between_saves(action: impl FnOnce()) {
    let _none = ONE_ENDED.wait_while(lock(&IN_PROGRESS), |count| *count > 0);
    action();
}
