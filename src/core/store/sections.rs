//! The parts that only some genomes and checkpoints have, each under a name.

use super::{
    envelope::{damaged, pack, unknown_part, unpack},
    version_2::Section,
};
use crate::{Result, core::state::Method};
use bincode::{Decode, Encode};

/// The name of a [`Method`]: a genome's own, or in a checkpoint that of the run's ancestors.
const METHOD: &str = "method";

/// Sections that are being written, or that have not been read yet.
#[derive(Default)]
pub(super) struct Sections(pub Vec<Section>);

impl Sections {
    pub(super) fn put(&mut self, name: &str, contents: &impl Encode) {
        self.0.push(Section {
            name: name.to_owned(),
            bytes: pack(contents),
        });
    }

    /// Reads and removes the section of this name, if there is one.
    pub(super) fn take<T: Decode<()>>(&mut self, name: &str) -> Result<Option<T>> {
        let Some(index) = self.0.iter().position(|section| section.name == name) else {
            return Ok(None);
        };
        let contents = unpack(&self.0.remove(index).bytes);
        contents
            .map(Some)
            .ok_or_else(|| damaged(format!("its part `{name}` is malformed")))
    }

    pub(super) fn put_method(&mut self, method: Method) {
        self.put(METHOD, &method.name());
    }

    pub(super) fn take_method(&mut self) -> Result<Option<Method>> {
        let find = |name: String| {
            let known = Method::ALL.into_iter().find(|known| known.name() == name);
            known.ok_or_else(|| unknown_part(&name))
        };
        self.take(METHOD)?.map(find).transpose()
    }

    /// Refuses any section that was not read, since it could change what the rest means.
    pub(super) fn finish(self) -> Result<()> {
        match self.0.first() {
            Some(section) => Err(unknown_part(&section.name)),
            None => Ok(()),
        }
    }
}
