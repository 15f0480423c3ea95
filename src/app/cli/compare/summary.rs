//! A comparison as tables for the terminal, and as JSON.

use crate::{
    app::{cli::output, report::ComparisonFiles},
    core::{
        error::printable,
        experiment::{Comparison, Difference, Failure, Group},
    },
};
use serde_json::{Map, Value, json};
use std::path::Path;

/// The terminal shows the clearest so many; `differences.csv` has them all.
const SHOWN_DIFFERENCES: usize = 10;

pub(super) fn to_json(comparison: &Comparison, files: &ComparisonFiles) -> Value {
    let config = &comparison.measure.config;
    let groups = comparison.groups.iter();
    let differences = comparison.differences.iter();
    json!({
        "groups": groups.map(|group| group_json(comparison, group)).collect::<Value>(),
        "differences": differences.map(|one| difference_json(comparison, one)).collect::<Value>(),
        "failures": comparison.failures.iter().map(failure_json).collect::<Value>(),
        "head_to_head": head_to_head_json(comparison),
        "measure": {
            "opponent": config.measure.opponent,
            "games": config.measure.games.next_multiple_of(2),
            "play": config.describe_play(),
        },
        "cautions": comparison.cautions,
        "report": path_json(files.page()),
        "files": files.attachments().iter().map(|path| path_json(path)).collect::<Value>(),
    })
}

fn path_json(path: &Path) -> Value {
    path.to_string_lossy().into()
}

fn group_json(comparison: &Comparison, group: &Group) -> Value {
    let values = group.values.iter().map(|value| json!(value));
    let settings: Map<String, Value> = comparison.keys.iter().cloned().zip(values).collect();
    let runs = || group.runs.iter();
    json!({
        "name": group.name,
        "settings": settings,
        "runs": runs().map(|run| path_json(run.folder.path())).collect::<Value>(),
        "seeds": runs().map(|run| run.config.seed).collect::<Value>(),
        "scores": group.scores(),
        "total_games": group.mean_games(),
        "score": group.estimate.mean,
        "score_low": group.estimate.interval.map(|(low, _)| low),
        "score_high": group.estimate.interval.map(|(_, high)| high),
    })
}

fn failure_json(failure: &Failure) -> Value {
    json!({
        "group": failure.group,
        "seed": failure.seed,
        "run": path_json(failure.folder.path()),
        "generations": failure.generation,
        "failure": failure.in_words(),
    })
}

fn difference_json(comparison: &Comparison, difference: &Difference) -> Value {
    let test = difference.test;
    json!({
        "a": comparison.groups[difference.a].name,
        "b": comparison.groups[difference.b].name,
        "difference": difference.value,
        "low": test.map(|test| test.low),
        "high": test.map(|test| test.high),
        "p": test.map(|test| test.p),
        "p_uncorrected": test.map(|test| test.p_uncorrected),
    })
}

fn head_to_head_json(comparison: &Comparison) -> Value {
    let mut meetings = Vec::new();
    if let Some(head_to_head) = &comparison.head_to_head {
        for (players, tally) in head_to_head.table.tallies() {
            let [a, b] =
                players.map(|player| &comparison.groups[head_to_head.players[player].0].name);
            meetings.push(output::with_tally(
                json!({"a": a, "b": b, "games": tally.games()}),
                tally,
            ));
        }
    }
    meetings.into()
}

pub(super) fn to_text(comparison: &Comparison, files: &ComparisonFiles) -> String {
    let config = &comparison.measure.config;
    let heading = format!(
        "Final scores against {}: {} games a run at {}",
        printable(&config.measure.opponent),
        config.measure.games.next_multiple_of(2),
        config.describe_play(),
    );
    let mut parts = vec![format!("{heading}\n{}", groups_table(comparison))];
    if !comparison.failures.is_empty() {
        parts.push(failures_table(&comparison.failures));
    }
    if !comparison.differences.is_empty() {
        parts.push(differences_table(comparison));
    }

    let mut lines = vec![comparison.verdict()];
    lines.extend(comparison.cautions.iter().cloned());
    lines.push(format!("Report: {}", output::shell_path(files.page())));
    parts.push(lines.join("\n"));
    parts.join("\n\n")
}

fn groups_table(comparison: &Comparison) -> String {
    let mut rows =
        vec![["group", "seeds", "games a run", "score", "95% over seeds"].map(str::to_owned)];
    for index in comparison.ranking() {
        let group = &comparison.groups[index];
        let interval = group.estimate.interval;
        rows.push([
            group.name.clone(),
            group.runs.len().to_string(),
            output::count(group.mean_games().round() as u64),
            format!("{:.3}", group.estimate.mean),
            interval.map_or("-".to_owned(), |(low, high)| {
                format!("{low:.3} to {high:.3}")
            }),
        ]);
    }
    align(&rows, 1)
}

fn failures_table(failures: &[Failure]) -> String {
    let mut rows = vec![["group", "failure", "seed"].map(str::to_owned)];
    for failure in failures {
        let seed = failure.seed.to_string();
        rows.push([failure.group.clone(), failure.in_words(), seed]);
    }
    format!("Failed runs\n{}", align(&rows, 2))
}

fn differences_table(comparison: &Comparison) -> String {
    let differences = comparison.clearest_differences();
    let mut rows = vec![["higher", "lower", "difference", "95%", "p"].map(str::to_owned)];
    for difference in differences.iter().take(SHOWN_DIFFERENCES) {
        let difference = difference.higher_first();
        let interval = difference
            .test
            .map(|test| format!("{:+.3} to {:+.3}", test.low, test.high));
        rows.push([
            comparison.groups[difference.a].name.clone(),
            comparison.groups[difference.b].name.clone(),
            format!("{:+.3}", difference.value),
            interval.unwrap_or("-".to_owned()),
            difference.p_in_words(),
        ]);
    }
    let heading = match differences.len() {
        1 => "The difference".to_owned(),
        count @ ..=SHOWN_DIFFERENCES => {
            format!("The differences, corrected for their number, {count}")
        }
        count => format!("The clearest differences, corrected for their number, {count}"),
    };
    format!("{heading}\n{}", align(&rows, 2))
}

/// Rows as columns of equal width. The first few hold text and keep left; the rest keep right.
fn align<const N: usize>(rows: &[[String; N]], text_columns: usize) -> String {
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).unwrap_or(0));
    let line = |row: &[String; N]| {
        let mut line = String::new();
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            line += &if column < text_columns {
                format!("  {cell:<width$}")
            } else {
                format!("  {cell:>width$}")
            };
        }
        line
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
