//! The page of a `train --seeds` folder: how much a result depends on the seed.

use super::{curves, html};
use crate::{
    Result,
    core::{
        arena::Share,
        error::printable,
        experiment::{Collection, Kind, folder_name, has_settings_of},
        registry::Registry,
        store::{RunFolder, atomic},
        train::History,
    },
};
use maud::{Markup, html};
use std::path::{Path, PathBuf};

const MIXED_SETTINGS: &str =
    "These runs differ in more than their seeds; the settings stated are those of the first.";

/// Brings the report of a folder of seeds up to date, and says whether that changed it.
pub(crate) fn update_spread(registry: &Registry, parent: &Path) -> Result<bool> {
    let mut seeds = RunFolder::seeds_in(parent);
    seeds.retain(RunFolder::holds_run);
    let histories = seeds.iter().map(|seed| History::read(registry, seed));
    let Some(page) = page(parent, &histories.collect::<Result<Vec<_>>>()?) else {
        return Ok(false);
    };

    let path = RunFolder::at(parent).report_path();
    if atomic::holds(&path, page.as_bytes()) {
        return Ok(false);
    }
    html::check_replaceable(&path)?;
    atomic::write(&path, page.as_bytes())?;
    Ok(true)
}

/// Brings the report of each folder of seeds in a collection up to date.
pub(crate) fn update_spreads_in(registry: &Registry, collection: &Collection) -> Result<()> {
    match &collection.kind {
        Kind::Run => {}
        Kind::Seeds => _ = update_spread(registry, &collection.path)?,
        Kind::Sweep(sweep) => {
            for variant in &sweep.variants {
                update_spread(registry, &collection.path.join(&variant.folder))?;
            }
        }
    }
    Ok(())
}

/// The folder of seeds of which this run is one, if that has a report.
pub(crate) fn seed_folder_around(run: &Path) -> Option<PathBuf> {
    let run = run.canonicalize().ok()?;
    let parent = RunFolder::at(run.parent()?);
    let is_seed = RunFolder::at(&run).seed().is_some() && !parent.holds_run();
    let has_report = || html::own_page(&parent.report_path()).is_some();
    (is_seed && has_report()).then(|| parent.path().to_owned())
}

fn page(parent: &Path, histories: &[History]) -> Option<String> {
    let first = histories.first()?;
    let is_like_first = |run: &History| has_settings_of(&run.config, &first.config);
    let headings = ["seed", "generation", "status", "last score", "95% interval"];
    let note = "Each has a report of its own, with its champions, weights and games.";
    let sections = [
        html::trained_against(histories),
        html! { @if !histories.iter().all(is_like_first) { (html::warning(MIXED_SETTINGS)) } },
        facts(histories),
        curves::sections(histories),
        html::section(
            "Seeds",
            note,
            html::table(&headings, histories.iter().map(row)),
        ),
        html::config(first),
    ];
    let title = folder_name(parent);
    Some(html::page(&title, &first.outline(), &sections))
}

fn facts(histories: &[History]) -> Markup {
    let begun = histories.iter().filter(|run| run.generation > 0).count();
    let games = histories.iter().map(|run| run.tournament_games);
    let games = games.fold(0, u64::saturating_add);
    html! {
        dl class="facts" {
            (mean_score(histories).unwrap_or_default())
            (html::fact("Seeds", &histories.len().to_string(), &format!("{begun} begun")))
            (html::fact("Tournament games", &games.to_string(), "over all seeds"))
        }
    }
}

fn mean_score(histories: &[History]) -> Option<Markup> {
    let last_scores = histories.iter().filter_map(History::last_score);
    let mut scores: Vec<f64> = last_scores.map(|(_, share)| share.score).collect();
    scores.sort_by(f64::total_cmp);
    let (lowest, highest, count) = (scores.first()?, scores.last()?, scores.len());
    let mean = scores.iter().sum::<f64>() / count as f64;
    let remark = format!("{count} measured, from {lowest:.3} to {highest:.3}");
    let are_alike = histories.iter().all(|run| share_a_mean(run, &histories[0]));
    are_alike.then(|| html::fact("Mean last score", &format!("{mean:.3}"), &remark))
}

/// Whether two seeds' last scores belong in one mean: they have had one budget, and one measure.
fn share_a_mean(run: &History, other: &History) -> bool {
    let has_same_length = run.config.clone().with_length_of(&other.config) == run.config;
    let have_finished_alike = run.is_finished && other.is_finished && has_same_length;
    (run.generation == other.generation || have_finished_alike)
        && run.measure_opponent == other.measure_opponent
        && curves::are_measured_alike(&run.config, &other.config)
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
        td { (run.generation) " " (run.out_of()) }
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
