//! The page of a `train --seeds` folder: how much a result depends on the seed.

use super::{History, curves, history::folder_name, html};
use crate::{
    Error, Result,
    app::draw::escape,
    core::{
        arena::Share,
        config::Config,
        store::{RunFolder, atomic},
        text::read_bytes,
    },
};
use std::path::Path;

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
    let is_like_first = |run: &History| {
        Config {
            seed: first.config.seed,
            generations: first.config.generations,
            ..run.config.clone()
        } == first.config
    };
    let mixed = (!histories.iter().all(is_like_first))
        .then(|| html::flag("These runs differ in more than their seeds; the settings stated are those of the first."));
    let seeds = html::table(
        &["seed", "generation", "status", "last score", "95% interval"],
        histories.iter().map(row),
    );
    let sections = [
        html::trained_against(histories),
        mixed.unwrap_or_default(),
        facts(histories),
        curves::sections(histories),
        html::section(
            "Seeds",
            "Each has a report of its own, with its champions, weights and games.",
            &seeds,
        ),
        html::config(first),
    ];
    atomic::write(
        &path,
        html::page(&folder_name(parent), &first.outline(), &sections).as_bytes(),
    )
}

fn facts(histories: &[History]) -> String {
    let mut scores: Vec<f64> = histories
        .iter()
        .filter_map(|run| Some(run.last_score()?.1.score))
        .collect();
    scores.sort_by(f64::total_cmp);
    let mean = scores.first().zip(scores.last()).map(|(lowest, highest)| {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let remark = format!(
            "{} measured, from {lowest:.3} to {highest:.3}",
            scores.len()
        );
        ["Mean last score".to_owned(), format!("{mean:.3}"), remark]
    });
    let games = histories
        .iter()
        .map(History::tournament_games)
        .fold(0, u64::saturating_add);
    let begun = histories.iter().filter(|run| run.generation > 0).count();
    html::facts(mean.into_iter().chain([
        [
            "Seeds".to_owned(),
            histories.len().to_string(),
            format!("{begun} begun"),
        ],
        [
            "Tournament games".to_owned(),
            games.to_string(),
            "over all seeds".to_owned(),
        ],
    ]))
}

fn row(run: &History) -> String {
    let folder = escape(
        &run.folder
            .path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy(),
    );
    let seed = match run.folder.report_path().exists() {
        true => format!(r#"<a href="{folder}/report.html">{folder}</a>"#),
        false => folder,
    };
    let score = run.last_score().map_or(
        "<td></td><td></td>".to_owned(),
        |(_, Share { score, low, high })| {
            format!("<td>{score:.3}</td><td>{low:.3} to {high:.3}</td>")
        },
    );
    format!(
        "<th>{seed}</th><td>{} of {}</td><td>{}</td>{score}",
        run.generation,
        run.config.generations,
        run.status()
    )
}
