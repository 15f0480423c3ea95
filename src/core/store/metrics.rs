//! `metrics.csv`: a row for each generation. It holds no clock time, so equal runs give equal files.

use crate::{Error, ErrorKind, Result, core::text::read_text};
use serde::{Deserialize, Serialize};
use std::path::Path;

const SIZE_LIMIT: u64 = 256 << 20;
pub(super) const HEADER: &str = "generation,games,distinct_games,mean_game_length,diversity,top_fitness,\
                                 challenge_score,best_generation,score,score_low,score_high\n";

/// What one generation did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The generation, from 1.
    pub generation: u32,
    /// The games of its tournament.
    pub games: u64,
    /// How many of them differed.
    pub distinct_games: u64,
    /// Their mean number of moves after the opening.
    pub mean_game_length: f64,
    /// The root mean square of the genes' standard deviations across the population.
    pub diversity: f64,
    /// The fittest genome's share of the points.
    pub top_fitness: f64,
    /// The candidate's score against the incumbent, if there was one.
    pub challenge_score: Option<f64>,
    /// The generation from which the best genome dates.
    pub best_generation: u32,
    /// The best genome's score against the measured opponent, if it was measured.
    pub score: Option<f64>,
    /// The low end of that score's 95% interval.
    pub score_low: Option<f64>,
    /// The high end of that score's 95% interval.
    pub score_high: Option<f64>,
}

impl Metrics {
    pub(super) fn row(&self) -> String {
        let Self {
            generation,
            games,
            distinct_games,
            mean_game_length,
            diversity,
            top_fitness,
            best_generation,
            ..
        } = self;
        let [challenge, score, low, high] = [
            self.challenge_score,
            self.score,
            self.score_low,
            self.score_high,
        ]
        .map(|score| score.map_or(String::new(), |score| format!("{score:.4}")));
        format!(
            "{generation},{games},{distinct_games},{mean_game_length:.2},{diversity:.6},{top_fitness:.4},\
             {challenge},{best_generation},{score},{low},{high}\n"
        )
    }
}

/// Reads the rows up to generation `last`. Any after it, whole or torn, were never checkpointed.
pub(super) fn read(path: &Path, last: u32) -> Result<Vec<Metrics>> {
    if !path.exists() {
        return Ok(Vec::new());
    }
    let mut bytes = crate::core::text::read_bytes(path, SIZE_LIMIT)?;
    // A power cut can leave zeros where the last rows should be.
    let text = if bytes.starts_with(HEADER.as_bytes()) {
        bytes.retain(|&byte| byte != 0);
        String::from_utf8_lossy(&bytes).into_owned()
    } else {
        read_text(path, SIZE_LIMIT)?
    };
    parse(&text, last).map_err(|error| error.in_file(path))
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
        match row {
            Ok(row) if row.generation > last => break,
            Ok(row) => rows.push(row),
            Err(error) => {
                return Err(
                    Error::new(ErrorKind::Damaged, "not a row as evoku writes them")
                        .at(format!(
                            "line {}",
                            error.position().map_or(1, csv::Position::line)
                        ))
                        .fix("restore the file, or move it away to go on without the earlier rows"),
                );
            }
        }
    }
    Ok(rows)
}
