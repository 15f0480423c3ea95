//! A comparison as tidy CSV: a row for each observation, and a column for each variable.

use crate::core::{
    experiment::{Comparison, Group},
    text::as_text,
};

/// A row for each run. One that failed has no score.
pub(super) fn scores(comparison: &Comparison) -> Vec<u8> {
    let columns = [
        "seed",
        "generations",
        "total_games",
        "score",
        "run",
        "failure",
    ];
    let mut rows = vec![group_header(comparison, &columns)];
    for group in &comparison.groups {
        for (run, score) in group.runs.iter().zip(group.scores()) {
            let mut row = group_cells(group);
            row.extend([
                run.config.seed.to_string(),
                run.generation.to_string(),
                run.tournament_games.to_string(),
                format!("{score:.4}"),
                as_text(&run.label),
                String::new(),
            ]);
            rows.push(row);
        }
    }
    for failure in &comparison.failures {
        let mut row = vec![as_text(&failure.group)];
        row.resize(1 + comparison.keys.len(), String::new());
        row.extend([
            failure.seed.to_string(),
            failure.generation.to_string(),
            failure.games.to_string(),
            String::new(),
            as_text(&failure.label),
            failure.in_words(),
        ]);
        rows.push(row);
    }
    to_csv(rows)
}

/// A row for each measurement of each run.
pub(super) fn curves(comparison: &Comparison) -> Vec<u8> {
    let columns = [
        "seed",
        "generation",
        "total_games",
        "score",
        "score_low",
        "score_high",
    ];
    let mut rows = vec![group_header(comparison, &columns)];
    for group in &comparison.groups {
        for run in &group.runs {
            for (metrics, share) in run.measurements() {
                let mut row = group_cells(group);
                let counts = [
                    run.config.seed,
                    metrics.generation.into(),
                    metrics.total_games,
                ];
                row.extend(counts.map(|count| count.to_string()));
                row.extend([share.score, share.low, share.high].map(|score| format!("{score:.4}")));
                rows.push(row);
            }
        }
    }
    to_csv(rows)
}

/// A row for every two groups.
pub(super) fn differences(comparison: &Comparison) -> Vec<u8> {
    let columns = ["a", "b", "difference", "low", "high", "p", "p_uncorrected"];
    let mut rows = vec![columns.map(str::to_owned).to_vec()];
    for difference in &comparison.differences {
        let names = [difference.a, difference.b].map(|index| &comparison.groups[index].name);
        let mut row = names.map(|name| as_text(name)).to_vec();
        row.push(format!("{:.6}", difference.value));
        if let Some(test) = difference.test {
            row.extend([test.low, test.high].map(|end| format!("{end:.6}")));
            row.extend([test.p, test.p_uncorrected].map(|p| format!("{p:.4e}")));
        }
        row.resize(columns.len(), String::new());
        rows.push(row);
    }
    to_csv(rows)
}

/// The names of the columns: the group's, each differing key, and then `others`. A key that shares
/// its name with one of those is told apart by a prefix.
fn group_header(comparison: &Comparison, others: &[&str]) -> Vec<String> {
    let column = |key: &String| {
        if others.contains(&key.as_str()) {
            format!("config.{key}")
        } else {
            key.clone()
        }
    };
    let mut header = vec!["group".to_owned()];
    header.extend(comparison.keys.iter().map(column));
    header.extend(others.iter().copied().map(str::to_owned));
    header
}

fn group_cells(group: &Group) -> Vec<String> {
    let texts = [&group.name].into_iter().chain(&group.values);
    texts.map(|text| as_text(text)).collect()
}

fn to_csv(rows: Vec<Vec<String>>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        // Writing plain fields to memory has no way to fail.
        let _ = writer.write_record(row);
    }
    writer.into_inner().unwrap_or_default()
}
