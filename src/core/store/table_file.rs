//! The tables of a run that grow by whole lines, each of which begins with its generation.

use super::plain;
use crate::{Error, Result, core::state::Descent};
use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
};

pub(super) const LINEAGE_HEADER: &str = "generation,genome,fitness,first_parent,second_parent\n";

/// One generation's lines of `lineage.csv`, which has a row for each genome.
pub(super) fn lineage_lines(generation: u32, genomes: &[Descent]) -> String {
    let mut lines = String::new();
    for (index, Descent { fitness, parents }) in genomes.iter().enumerate() {
        let parent = |place: usize| parents.get(place).map_or(String::new(), usize::to_string);
        let [first, second] = [0, 1].map(parent);
        lines += &format!("{generation},{index},{fitness:.4},{first},{second}\n");
    }
    lines
}

/// Adds lines to a table, and begins it with its header if it is new.
pub(super) fn append(path: &Path, header: &str, lines: &str) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    make_own(path)?;
    let write = || {
        let mut file = File::options().create(true).append(true).open(path)?;
        if file.metadata()?.len() == 0 {
            file.write_all(header.as_bytes())?;
        }
        file.write_all(lines.as_bytes())?;
        file.sync_data()
    };
    write().map_err(|cause| Error::writing(path, &cause))
}

/// Cuts off the rows after generation `last`, which a killed process leaves at the file's end.
pub(super) fn cut_back(path: &Path, last: u32) -> Result<()> {
    let mut length = 0;
    let mut length_to_keep = 0;
    for_each_line(path, |line| {
        length += line.len() as u64;
        let is_later = generation_of(line).is_some_and(|generation| generation > last);
        if line.ends_with(b"\n") && !is_later {
            length_to_keep = length;
        }
    })?;
    if length_to_keep == length {
        return Ok(());
    }
    make_own(path)?;
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_len(length_to_keep))
        .map_err(|cause| Error::writing(path, &cause))
}

/// Removes the rows of the generations that are not to be kept, if there are any.
pub(super) fn retain(path: &Path, keeps: impl Fn(u32) -> bool) -> Result<()> {
    let mut kept = Vec::new();
    let mut has_surplus = false;
    for_each_line(path, |line| {
        if generation_of(line).is_none_or(&keeps) {
            kept.extend(line);
        } else {
            has_surplus = true;
        }
    })?;
    if has_surplus {
        super::atomic::update(path, &kept)?;
    }
    Ok(())
}

/// Hands over each line with its line end. A table can be far larger than memory, and one that is
/// missing has no lines.
pub(super) fn for_each_line(path: &Path, mut on_line: impl FnMut(&[u8])) -> Result<()> {
    const LONGEST_LINE: u64 = 1 << 16;
    let mut read = || {
        let mut reader = BufReader::new(File::open(path)?);
        let mut line = Vec::new();
        while (&mut reader)
            .take(LONGEST_LINE)
            .read_until(b'\n', &mut line)?
            > 0
        {
            on_line(&line);
            line.clear();
        }
        io::Result::Ok(())
    };
    match read() {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::reading(path, &cause)),
        _ => Ok(()),
    }
}

pub(super) fn generation_of(line: &[u8]) -> Option<u32> {
    let (generation, _) = str::from_utf8(line).ok()?.split_once(',')?;
    generation.parse().ok()
}

/// Makes sure that a change in place reaches no other file. A hard link, as `cp -al` makes, is
/// replaced by a copy.
fn make_own(path: &Path) -> Result<()> {
    plain::check(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        if path.metadata().is_ok_and(|file| file.nlink() > 1) {
            super::atomic::copy(path, path)?;
        }
    }
    Ok(())
}
