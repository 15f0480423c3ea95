//! `metrics.csv`: a row for each generation. It holds no clock time, so equal runs give equal
//! files.

use crate::{
    Error, ErrorKind, Result,
    core::{
        error::excerpt,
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
    total_games: u64,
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
            total_games: metrics.total_games,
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

/// The file's rows, in order of generation.
#[derive(Default)]
pub(crate) struct Contents {
    pub rows: Vec<Metrics>,
    /// What the user has done to the file that writing the rows back would undo.
    pub edit: Option<String>,
}

/// Reads the rows up to generation `last`. Any after it, whole or torn, were never checkpointed.
pub(super) fn read(path: &Path, last: u32) -> Result<Contents> {
    if !path.exists() {
        return Ok(Contents::default());
    }
    let mut bytes = read_bytes(path, SIZE_LIMIT)?;
    // A power cut can leave zeros where the last rows should be.
    if bytes.starts_with(b"generation,")
        && let Some(first_zero) = bytes.iter().position(|&byte| byte == 0)
    {
        bytes.truncate(first_zero);
    }
    decode(&bytes)
        .and_then(|text| parse(&text, last))
        .map_err(|error| error.in_file(path))
}

pub(crate) fn parse(text: &str, last: u32) -> Result<Contents> {
    let mut reader = csv::ReaderBuilder::new()
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let mut edit = reader.headers().ok().and_then(edited_columns);
    let mut rows: Vec<Metrics> = Vec::new();
    let mut latest = 0;

    let mut records = reader.deserialize::<Metrics>().peekable();
    while let Some(record) = records.next() {
        match record {
            Ok(row) => {
                if row.generation <= latest {
                    edit.get_or_insert("its rows are not in order of generation".to_owned());
                }
                latest = latest.max(row.generation);
                rows.push(row);
            }
            Err(cause) => {
                let line = cause.position().map_or(1, csv::Position::line);
                if latest < last {
                    return Err(foreign_row(line));
                }
                let is_torn = records.peek().is_none() && !text.ends_with('\n');
                if !is_torn {
                    edit.get_or_insert(format!("line {line} is not a row as evoku writes them"));
                }
            }
        }
    }

    rows.retain(|row| row.generation <= last);
    rows.sort_by_key(|row| row.generation);
    count_games(&mut rows);
    Ok(Contents { rows, edit })
}

/// Says how these columns differ from ours, if they do. Version 1 lacked only the last.
fn edited_columns(columns: &csv::StringRecord) -> Option<String> {
    let header = header();
    let own_columns = header.trim_ascii_end().split(|&byte| byte == b',');
    let own_columns = own_columns.map(Some).chain([None]);
    let (column, _) = columns
        .iter()
        .zip(own_columns)
        .find(|(column, own)| Some(column.as_bytes()) != *own)?;
    Some(format!(
        "its column `{}` was added or moved",
        excerpt(column)
    ))
}

fn foreign_row(line: u64) -> Error {
    Error::new(ErrorKind::Damaged, "not a row as evoku writes them")
        .at(format!("line {line}"))
        .fix("restore the file, or move it away to go on without the earlier rows")
}

/// Fills in `total_games`, which the files of version 1 lack.
fn count_games(rows: &mut [Metrics]) {
    let mut total: u64 = 0;
    for row in rows {
        if row.total_games == 0 {
            row.total_games = total.saturating_add(row.games);
        }
        total = row.total_games;
    }
}
