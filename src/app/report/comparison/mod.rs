//! The page of a comparison, and the tables and figures that are written beside it.

mod figures;
mod page;
mod tables;
mod unfinished;

use super::{previous, spread::update_spreads_in};
use crate::{
    Error, Result,
    core::{
        experiment::{Collection, Comparison, Kind, Roster, check_not_own_file},
        registry::Registry,
        store::{RunFolder, atomic, plain},
        text::read_bytes,
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The most bytes that are read of a page that is to be replaced.
const PAGE_SIZE_LIMIT: u64 = 64 << 20;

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

    /// Fails if writing would replace a file of the user's or of a run. The page is written first,
    /// so other files without it are not ours, unless they lie in a sweep's own folder.
    pub(crate) fn check_replaceable(&self) -> Result<()> {
        let refuse = |path: &Path, problem: &str| {
            let error = Error::argument(problem).in_file(path);
            Err(error.fix("move it away, or name another page with --out"))
        };
        let attachments = self.attachments();
        attachments.iter().try_for_each(|path| plain::check(path))?;
        if self.is_of_sweep {
            return previous::check_replaceable(&self.page);
        }

        check_not_own_file(&self.page)?;
        previous::check_replaceable(&self.page)?;
        if self.page.exists() {
            let old_page = read_bytes(&self.page, PAGE_SIZE_LIMIT)?;
            if !page::is_comparison(&String::from_utf8_lossy(&old_page)) {
                return refuse(&self.page, "this report is not a comparison");
            }
        } else if let Some(path) = attachments.iter().find(|path| path.exists()) {
            return refuse(path, "a comparison would overwrite this file");
        }
        Ok(())
    }

    /// Makes a sweep's pages show what has finished so far. This plays no games, so it is quick.
    pub(crate) fn update_unfinished(registry: &Registry, collection: &Collection) -> Result<()> {
        let Kind::Sweep(sweep) = &collection.kind else {
            return Ok(());
        };
        let files = Self::of_sweep(&collection.path);
        files.check_replaceable()?;
        update_spreads_in(registry, collection)?;

        let roster = Roster::of(registry, std::slice::from_ref(collection))?;
        let plain_page = unfinished::text(&collection.path, sweep, &roster);
        if let Some(comparison) = Comparison::without_play(registry, roster)? {
            return files.write(&comparison);
        }
        atomic::update(&files.page, plain_page.as_bytes())?;
        // They would show an earlier state of the sweep.
        for path in files.attachments().iter().filter(|path| path.exists()) {
            fs::remove_file(path).map_err(|cause| Error::writing(path, &cause))?;
        }
        Ok(())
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
