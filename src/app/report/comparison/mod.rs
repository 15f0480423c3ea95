//! The page of a comparison, and the tables and figures that are written beside it.

mod figures;
mod page;
mod tables;

use super::previous;
use crate::{
    Error, Result,
    core::{
        experiment::Comparison,
        store::{RunFolder, atomic},
    },
};
use std::path::{Path, PathBuf};

/// Makes the contents of a file.
type Make = fn(&Comparison) -> Vec<u8>;

/// The files beside the page.
const ATTACHMENTS: [(&str, Make); 5] = [
    ("scores.csv", tables::scores),
    ("differences.csv", tables::differences),
    ("curves.csv", tables::curves),
    ("scores.svg", figures::scores_image),
    ("curves.svg", figures::curves_image),
];

/// Where a comparison is written.
pub(crate) struct ComparisonFiles {
    page: PathBuf,
    /// What the names of the other files begin with.
    prefix: String,
    /// A sweep's page lies beside its groups' folders, and can link to their reports.
    is_of_sweep: bool,
}

impl ComparisonFiles {
    /// `NAME.html`, with `NAME-scores.csv` and the rest beside it.
    pub(crate) fn at(page: &Path) -> Self {
        let stem = page.file_stem().unwrap_or_default();
        Self {
            page: page.to_owned(),
            prefix: format!("{}-", stem.to_string_lossy()),
            is_of_sweep: false,
        }
    }

    /// `report.html`, `scores.csv` and the rest in a sweep's folder.
    pub(crate) fn of_sweep(folder: &Path) -> Self {
        Self {
            page: RunFolder::at(folder).report_path(),
            prefix: String::new(),
            is_of_sweep: true,
        }
    }

    pub(crate) fn page(&self) -> &Path {
        &self.page
    }

    pub(crate) fn attachments(&self) -> Vec<PathBuf> {
        let names = self.attachment_names();
        names.map(|name| self.page.with_file_name(name)).collect()
    }

    fn attachment_names(&self) -> impl Iterator<Item = String> {
        let names = ATTACHMENTS.into_iter();
        names.map(|(name, _)| format!("{}{name}", self.prefix))
    }

    /// Fails if writing would replace a file of the user's. The page is written first, so other
    /// files without it are not ours, unless they lie in a sweep's own folder.
    pub(crate) fn check_replaceable(&self) -> Result<()> {
        previous::check_replaceable(&self.page)?;
        if self.is_of_sweep || self.page.exists() {
            return Ok(());
        }
        match self.attachments().iter().find(|path| path.exists()) {
            Some(path) => Err(Error::argument("a comparison would overwrite this file")
                .in_file(path)
                .fix("move it away, or name another page with --out")),
            None => Ok(()),
        }
    }

    pub(crate) fn write(&self, comparison: &Comparison) -> Result<()> {
        self.check_replaceable()?;
        let names: Vec<String> = self.attachment_names().collect();
        let page = page::text(comparison, &names, self.is_of_sweep);
        atomic::update(&self.page, page.as_bytes())?;
        for (path, (_, make)) in self.attachments().iter().zip(ATTACHMENTS) {
            atomic::update(path, &make(comparison))?;
        }
        Ok(())
    }
}
