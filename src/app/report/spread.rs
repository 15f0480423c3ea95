//! The page of a `train --seeds` folder: how much a result depends on the seed.

use super::{
    curves,
    history::{History, folder_name},
    html::{self, Fact},
};
use crate::{
    Error, Result,
    core::{
        arena::Share,
        config::Config,
        error::printable,
        store::{RunFolder, atomic},
        text::read_bytes,
    },
};
use maud::{Markup, html};
use std::path::Path;

/// The most bytes that are read of a file that a report is about to replace.
const SIZE_LIMIT: u64 = 64 << 20;

/// Writes the report of the folder that holds these runs.
pub(crate) fn write_spread(parent: &Path, histories: &[History]) -> Result<()> {
    let Some(first) = histories.first() else {
        return Ok(());
    };
    let path = RunFolder::at(parent).report_path();

    // Unlike a run folder, this one may hold the user's own files.
    if path.exists() && !read_bytes(&path, SIZE_LIMIT)?.starts_with(html::SIGNATURE.as_bytes()) {
        return Err(Error::argument("evoku did not write this file")
            .in_file(path)
            .fix("move it away"));
    }

    let seeds = html::table(
        &["seed", "generation", "status", "last score", "95% interval"],
        histories.iter().map(row),
    );
    let sections = [
        html::trained_against(histories),
        mixed_settings_warning(&first.config, histories),
        facts(histories),
        curves::sections(histories),
        html::section(
            "Seeds",
            "Each has a report of its own, with its champions, weights and games.",
            seeds,
        ),
        html::config(first),
    ];

    let page = html::page(&folder_name(parent), &first.outline(), &sections);
    atomic::write(&path, page.as_bytes())
}

/// A warning if any run differs from `first` in more than its seed and its length.
fn mixed_settings_warning(first: &Config, histories: &[History]) -> Markup {
    let is_like_first = |run: &History| {
        let comparable = Config {
            seed: first.seed,
            generations: first.generations,
            ..run.config.clone()
        };
        comparable == *first
    };
    if histories.iter().all(is_like_first) {
        return Markup::default();
    }

    html::warning(
        "These runs differ in more than their seeds; the settings stated are those of the first.",
    )
}

fn facts(histories: &[History]) -> Markup {
    let mut facts = Vec::new();

    let mut scores: Vec<f64> = histories
        .iter()
        .filter_map(History::last_score)
        .map(|(_, share)| share.score)
        .collect();
    scores.sort_by(f64::total_cmp);
    if let (Some(lowest), Some(highest)) = (scores.first(), scores.last()) {
        let count = scores.len();
        let mean = scores.iter().sum::<f64>() / count as f64;
        facts.push(Fact {
            name: "Mean last score".to_owned(),
            value: format!("{mean:.3}"),
            remark: format!("{count} measured, from {lowest:.3} to {highest:.3}"),
        });
    }

    let begun = histories.iter().filter(|run| run.generation > 0).count();
    facts.push(Fact {
        name: "Seeds".to_owned(),
        value: histories.len().to_string(),
        remark: format!("{begun} begun"),
    });

    let games = histories
        .iter()
        .map(History::tournament_games)
        .fold(0, u64::saturating_add);
    facts.push(Fact {
        name: "Tournament games".to_owned(),
        value: games.to_string(),
        remark: "over all seeds".to_owned(),
    });

    html::facts(&facts)
}

/// The cells of one run in the table of seeds.
fn row(run: &History) -> Markup {
    let file_name = run.folder.path().file_name().unwrap_or_default();
    let folder = printable(&file_name.to_string_lossy());

    html! {
        th {
            @if run.folder.report_path().exists() {
                a href={ (folder) "/report.html" } { (folder) }
            } @else {
                (folder)
            }
        }
        td { (run.generation) " of " (run.config.generations) }
        td { (run.status()) }
        @if let Some((_, Share { score, low, high })) = run.last_score() {
            td { (format!("{score:.3}")) }
            td { (format!("{low:.3} to {high:.3}")) }
        } @else {
            td {}
            td {}
        }
    }
}
