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
use std::path::Path;

const SIZE_LIMIT: u64 = 256 << 20;

pub(super) const HEADER: &str = "generation,games,distinct_games,mean_game_length,diversity,\
    top_fitness,challenge_score,best_generation,score,score_low,score_high,total_games\n";

/// The line of one generation, with its fractions rounded.
pub(super) fn line(row: &Metrics) -> String {
    let share = |share: Option<f64>| share.map_or(String::new(), |share| format!("{share:.4}"));
    let cells = [
        row.generation.to_string(),
        row.games.to_string(),
        row.distinct_games.to_string(),
        format!("{:.2}", row.mean_game_length),
        format!("{:.6}", row.diversity),
        share(Some(row.top_fitness)),
        share(row.challenge_score),
        row.best_generation.to_string(),
        share(row.score),
        share(row.score_low),
        share(row.score_high),
        row.total_games.to_string(),
    ];
    cells.join(",") + "\n"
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
                    let error = Error::new(ErrorKind::Damaged, "not a row as evoku writes them");
                    let fix = "restore the file, or move it away to go on without the earlier rows";
                    return Err(error.at(format!("line {line}")).fix(fix));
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
    // The files of version 1 lack `total_games`.
    let mut total: u64 = 0;
    for row in &mut rows {
        if row.total_games == 0 {
            row.total_games = total.saturating_add(row.games);
        }
        total = row.total_games;
    }
    Ok(Contents { rows, edit })
}

/// Says how these columns differ from ours, if they do. Version 1 lacked only the last.
fn edited_columns(columns: &csv::StringRecord) -> Option<String> {
    let mut own = HEADER.trim_end().split(',');
    let foreign = columns.iter().find(|&column| own.next() != Some(column))?;
    let foreign = excerpt(foreign);
    Some(format!("its column `{foreign}` was added or moved"))
}
