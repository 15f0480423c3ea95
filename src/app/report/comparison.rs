//! The files of a comparison: its page, and beside it its figures and its tables as tidy CSV.

use super::{comparison_page as page, html, run::update_spreads_in};
use crate::{
    Error, Result,
    core::{
        experiment::{Collection, Comparison, Kind, Roster, RunGroup, check_not_own_file},
        registry::Registry,
        store::{RunFolder, atomic, plain},
        text::as_text,
    },
};
use serde::Serialize;
use std::{
    fs,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

/// Makes the contents of a file.
type Make = fn(&Comparison) -> String;

/// The files beside the page.
const ATTACHMENTS: [(&str, Make); 5] = [
    ("scores.csv", scores_csv),
    ("differences.csv", differences_csv),
    ("curves.csv", curves_csv),
    ("scores.svg", page::scores_image),
    ("curves.svg", page::curves_image),
];

/// Where a comparison is written.
pub(crate) struct ComparisonFiles {
    pub page: PathBuf,
    pub attachments: [PathBuf; ATTACHMENTS.len()],
    /// A sweep's page lies beside its groups' folders, and can link to their reports.
    is_of_sweep: bool,
}

impl ComparisonFiles {
    /// `NAME.html`, with `NAME-scores.csv` and the rest beside it.
    pub(crate) fn at(page: &Path) -> Self {
        let stem = page.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            page: page.to_owned(),
            attachments: ATTACHMENTS.map(|(name, _)| page.with_file_name(format!("{stem}-{name}"))),
            is_of_sweep: false,
        }
    }

    /// `report.html`, `scores.csv` and the rest in a sweep's folder.
    pub(crate) fn of_sweep(folder: &Path) -> Self {
        Self {
            page: RunFolder::at(folder).report_path(),
            attachments: ATTACHMENTS.map(|(name, _)| folder.join(name)),
            is_of_sweep: true,
        }
    }

    /// The attachments that are there now.
    pub(crate) fn present_attachments(&self) -> impl Iterator<Item = &PathBuf> {
        self.attachments.iter().filter(|path| path.exists())
    }

    /// Fails if writing would replace a file of the user's or of a run. The page is written first,
    /// so other files without it are not ours, unless they lie in a sweep's own folder.
    pub(crate) fn check_replaceable(&self) -> Result<()> {
        let refuse = |path: &Path, problem: &str| {
            let error = Error::argument(problem).in_file(path);
            Err(error.fix("move it away, or name another page with --out"))
        };
        for path in &self.attachments {
            plain::check(path)?;
        }
        if self.is_of_sweep {
            return html::check_replaceable(&self.page);
        }

        check_not_own_file(&self.page)?;
        html::check_replaceable(&self.page)?;
        let present = self.present_attachments().next();
        match (html::own_page(&self.page), present) {
            (Some(old), _) if !page::is_comparison(&old) => {
                refuse(&self.page, "this report is not a comparison")
            }
            (None, Some(path)) => refuse(path, "a comparison would overwrite this file"),
            _ => Ok(()),
        }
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
        if roster.runs().any(|run| run.is_finished) && Comparison::needs_no_play(&roster) {
            let on_progress = &mut |_, _| ControlFlow::Continue(());
            return files.write(&Comparison::of(registry, roster, Some(0), on_progress)?);
        }
        let page = page::unfinished(&collection.path, sweep, &roster);
        atomic::update(&files.page, page.as_bytes())?;
        // They would show an earlier state of the sweep.
        for path in files.present_attachments() {
            fs::remove_file(path).map_err(|cause| Error::writing(path, &cause))?;
        }
        Ok(())
    }

    pub(crate) fn write(&self, comparison: &Comparison) -> Result<()> {
        self.check_replaceable()?;
        let page = page::text(comparison, self.is_of_sweep, &self.attachments);
        atomic::update(&self.page, page.as_bytes())?;
        for (path, (_, make)) in self.attachments.iter().zip(ATTACHMENTS) {
            atomic::update(path, make(comparison).as_bytes())?;
        }
        Ok(())
    }
}

/// A row for each run. One that failed has no score.
fn scores_csv(comparison: &Comparison) -> String {
    let roster = &comparison.roster;
    let mut runs = Vec::new();
    for group in &roster.groups {
        for (run, score) in group.runs.iter().zip(group.scores()) {
            runs.push((group_cells(group), run, Some(format!("{score:.4}")), None));
        }
    }
    for failure in &roster.failures {
        let mut cells = vec![as_text(&failure.group)];
        cells.resize(1 + roster.groups[0].settings.len(), String::new());
        runs.push((cells, &failure.run, None, Some(&failure.reason)));
    }

    let rows = runs.into_iter().map(|(group, run, score, failure)| {
        let counts = (run.config.seed, run.generation, run.tournament_games);
        (group, counts, score, as_text(&run.label), failure)
    });
    let columns = "seed,generations,total_games,score,run,failure";
    to_csv(&group_header(roster, columns), rows)
}

/// A row for each measurement of each run.
fn curves_csv(comparison: &Comparison) -> String {
    let mut rows = Vec::new();
    for group in &comparison.roster.groups {
        for run in &group.runs {
            for (metrics, share) in run.measurements() {
                let counts = (run.config.seed, metrics.generation, metrics.total_games);
                let scores = [share.score, share.low, share.high].map(|one| format!("{one:.4}"));
                rows.push((group_cells(group), counts, scores));
            }
        }
    }
    let columns = "seed,generation,total_games,score,score_low,score_high";
    to_csv(&group_header(&comparison.roster, columns), rows)
}

/// A row for every two groups.
fn differences_csv(comparison: &Comparison) -> String {
    let rows = comparison.differences().into_iter().map(|difference| {
        let test = difference.test.map(|test| {
            let ends = [test.low, test.high].map(|end| format!("{end:.6}"));
            let p_values = [test.p, test.p_uncorrected].map(|p| format!("{p:.4e}"));
            (ends, p_values)
        });
        let names = (as_text(&difference.a), as_text(&difference.b));
        let value = format!("{:.6}", difference.value);
        (names, value, test.unwrap_or_default())
    });
    to_csv("a,b,difference,low,high,p,p_uncorrected", rows)
}

/// The names of the columns: the group's, each differing key, and then `others`. A key that shares
/// its name with one of those is told apart by a prefix.
fn group_header(roster: &Roster, others: &str) -> String {
    let mut header = "group,".to_owned();
    for key in roster.groups[0].settings.keys() {
        let is_taken = others.split(',').any(|other| other == key);
        let prefix = if is_taken { "config." } else { "" };
        header += &format!("{prefix}{key},");
    }
    header + others
}

fn group_cells(group: &RunGroup) -> Vec<String> {
    let texts = [&group.name].into_iter().chain(group.settings.values());
    texts.map(|text| as_text(text)).collect()
}

/// Each row is a tuple, whose inner tuples and lists are spread over columns.
fn to_csv(header: &str, rows: impl IntoIterator<Item = impl Serialize>) -> String {
    let mut writer = csv::Writer::from_writer(format!("{header}\n").into_bytes());
    for row in rows {
        // Writing plain fields to memory has no way to fail.
        let _ = writer.serialize(row);
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}
