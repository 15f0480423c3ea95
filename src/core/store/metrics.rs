//! `metrics.csv`: a row for each generation. It holds no clock time, so equal runs give equal
//! files.

use crate::{
    Error, ErrorKind, Result,
    core::{
        state::Metrics,
        text::{decode, read_bytes},
    },
};
use serde::Serialize;
use std::path::Path;

const SIZE_LIMIT: u64 = 256 << 20;

/// A row as it is written, with its fractions rounded.
#[derive(Default, Serialize)]
struct Row {
    generation: u32,
    games: u64,
    distinct_games: u64,
    mean_game_length: String,
    diversity: String,
    top_fitness: String,
    challenge_score: Option<String>,
    best_generation: u32,
    score: Option<String>,
    score_low: Option<String>,
    score_high: Option<String>,
}

impl Row {
    fn new(metrics: &Metrics) -> Self {
        let share = |share: f64| format!("{share:.4}");
        Self {
            generation: metrics.generation,
            games: metrics.games,
            distinct_games: metrics.distinct_games,
            mean_game_length: format!("{:.2}", metrics.mean_game_length),
            diversity: format!("{:.6}", metrics.diversity),
            top_fitness: share(metrics.top_fitness),
            challenge_score: metrics.challenge_score.map(share),
            best_generation: metrics.best_generation,
            score: metrics.score.map(share),
            score_low: metrics.score_low.map(share),
            score_high: metrics.score_high.map(share),
        }
    }
}

/// The line of column names.
pub(super) fn header() -> Vec<u8> {
    // The writer takes the names from the first row that it is given.
    let mut text = to_csv([Row::default()], true);
    let line_end = text.iter().position(|&byte| byte == b'\n');
    text.truncate(line_end.map_or(0, |end| end + 1));
    text
}

/// The lines of these generations.
pub(super) fn lines(rows: &[Metrics]) -> Vec<u8> {
    to_csv(rows.iter().map(Row::new), false)
}

fn to_csv(rows: impl IntoIterator<Item = Row>, has_header: bool) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(has_header)
        .from_writer(Vec::new());
    for row in rows {
        // Writing plain fields to memory has no way to fail.
        let _ = writer.serialize(row);
    }
    writer.into_inner().unwrap_or_default()
}

/// Reads the rows up to generation `last`. Any after it, whole or torn, were never checkpointed.
pub(super) fn read(path: &Path, last: u32) -> Result<Vec<Metrics>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut bytes = read_bytes(path, SIZE_LIMIT)?;
    // A power cut can leave zeros where the last rows should be.
    if bytes.starts_with(b"generation,") {
        bytes.retain(|&byte| byte != 0);
    }
    decode(&bytes)
        .and_then(|text| parse(&text, last))
        .map_err(|error| error.in_file(path))
}

pub(crate) fn parse(text: &str, last: u32) -> Result<Vec<Metrics>> {
    let mut reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut rows: Vec<Metrics> = Vec::new();
    for row in reader.deserialize::<Metrics>() {
        if rows.last().map_or(0, |row| row.generation) >= last {
            break;
        }
        let row = row.map_err(|cause| {
            Error::new(ErrorKind::Damaged, "not a row as evoku writes them")
                .at(format!(
                    "line {}",
                    cause.position().map_or(1, csv::Position::line)
                ))
                .fix("restore the file, or move it away to go on without the earlier rows")
        })?;
        if row.generation > last {
            break;
        }
        rows.push(row);
    }
    Ok(rows)
}
