//! Writes that a crash or a full disk cannot leave half done.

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
    write_keeping(path, bytes, None)
}

/// Like [`write`], and moves the old file to `previous` once the new one is safely on disk.
pub(super) fn write_keeping(path: &Path, bytes: &[u8], previous: Option<&Path>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        // A rename would replace a link or a device, where the user means what is behind it.
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fs::write(path, bytes);
        }
        let folder = path
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // `File::create_new` gives the usual permissions, where a temporary file's would be private.
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| File::create_new(path))?;
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        if let Some(previous) = previous.filter(|_| path.exists()) {
            fs::rename(path, previous)?;
        }
        file.persist(path)?;
        if cfg!(unix) {
            File::open(folder)?.sync_all()
        } else {
            Ok(())
        }
    };
    attempt().map_err(|cause| Error::writing(path, &cause))
}

/// Like [`write`], but does not touch a file that already holds these bytes.
pub(crate) fn update(path: &Path, bytes: &[u8]) -> Result<()> {
    let same_length = fs::metadata(path).is_ok_and(|metadata| metadata.len() == bytes.len() as u64);
    if same_length && fs::read(path).is_ok_and(|old| old == bytes) {
        Ok(())
    } else {
        write(path, bytes)
    }
}
