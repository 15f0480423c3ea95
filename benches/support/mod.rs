//! What the benchmarks of strength share: running commands, and summing up seeds.

use serde_json::Value;
use statrs::{
    distribution::{ContinuousCDF, StudentsT},
    statistics::Statistics,
};
use std::{error::Error, fmt, path::Path, process::Command};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs a command in this folder, and returns the object that it prints.
pub fn evoku(folder: &Path, arguments: &str) -> Result<Value> {
    let output = Command::new(env!("CARGO_BIN_EXE_evoku"))
        .args(arguments.split_whitespace())
        .arg("--json")
        .current_dir(folder)
        .output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("evoku {arguments}: {message}").into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

/// The mean score of some seeds, and half the width of its 95% interval by Student's t.
pub struct Mean {
    pub value: f64,
    pub margin: f64,
}

impl Mean {
    pub fn of(scores: &[f64]) -> Result<Self> {
        let count = scores.len() as f64;
        let t = StudentsT::new(0.0, 1.0, count - 1.0)?.inverse_cdf(0.975);
        Ok(Self {
            value: scores.mean(),
            margin: t * scores.std_dev() / count.sqrt(),
        })
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let low = (self.value - self.margin).max(0.0);
        let high = (self.value + self.margin).min(1.0);
        write!(f, "{:.3} (95%: {low:.3} to {high:.3})", self.value)
    }
}
