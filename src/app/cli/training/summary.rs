//! What is printed when training stops: the result, and the commands that may come next.

use super::ranks::{self, Ranks};
use crate::{
    Result,
    app::cli::output,
    core::{
        error::printable,
        state::EarlyStop,
        train::{Ending, Run},
    },
};
use serde_json::{Value, json};
use std::path::Path;

/// The outcome of one `train` or `resume` command.
pub(super) struct Summary<'a> {
    /// The run folder, or the parent of the seeds' folders.
    pub path: &'a Path,
    pub runs: &'a [Run],
    pub ending: Ending,
    pub seconds: f64,
    /// The report, if there is one and it is up to date.
    pub report: Option<&'a Path>,
}

impl Summary<'_> {
    pub(super) fn to_json(&self, ranks: &Ranks) -> Value {
        let runs = self.runs;
        let generation = runs.iter().map(|run| run.state().generation).min();
        let moves: u64 = runs.iter().map(|run| run.work().moves).sum();
        let folders: Vec<_> = runs
            .iter()
            .map(|run| run.folder().path().to_string_lossy())
            .collect();
        json!({
            "run": self.path.to_string_lossy(),
            "generation": generation,
            "games": self.games(),
            "moves": moves,
            "seconds": self.seconds,
            "ranks": ranks::count(),
            "traffic": ranks.traffic(),
            "runs": folders,
            "report": self.report.map(Path::to_string_lossy),
            "finished": self.ending == Ending::Finished,
            "trained_against": runs.first().map(|run| &run.state().trained_against),
        })
    }

    pub(super) fn to_text(&self) -> Result<String> {
        let mut lines = vec![self.headline()];
        for run in self.runs {
            lines.extend(describe_best_genome(run)?);
        }
        if let Some(report) = self.report {
            lines.push(format!("Report: {}", output::shell_path(report)));
        }
        if let Some(first) = self.runs.first() {
            let best = output::shell_path(&first.folder().best_path());
            lines.push("\nNext:".to_owned());
            let baseline = first.start().info().baseline_player();
            lines.push(format!("  evoku pit {best} {baseline} --games 2000"));
            lines.push(format!("  {}", self.command_to_continue(first)));
        }
        Ok(lines.join("\n"))
    }

    /// The games that this command played, not counting those before a resume.
    fn games(&self) -> u64 {
        self.runs.iter().map(|run| run.work().games).sum()
    }

    fn headline(&self) -> String {
        let work = format!(
            "{} games in {:.1}s",
            output::count(self.games()),
            self.seconds
        );
        match self.ending {
            Ending::Finished if self.games() == 0 => {
                "The run is already finished; nothing was changed.".to_owned()
            }
            Ending::Finished => format!("Finished: {work}."),
            Ending::OutOfTime => format!("Out of time, and saved: {work}."),
            Ending::Interrupted => "Interrupted, and saved.".to_owned(),
        }
    }

    /// The command that trains further. A run that stopped early can only seed a new one.
    fn command_to_continue(&self, run: &Run) -> String {
        let path = output::shell_path(self.path);
        let state = run.state();
        if self.ending != Ending::Finished {
            format!("evoku resume {path}")
        } else if state.early_stop.is_some() {
            let folder = output::shell_path(run.folder().path());
            format!("evoku train CONFIG --from {folder}")
        } else {
            let generations = state.generation.saturating_mul(2);
            format!("evoku resume {path} --generations {generations}")
        }
    }
}

fn describe_best_genome(run: &Run) -> Result<Vec<String>> {
    let state = run.state();
    let best = output::shell_path(&run.folder().best_path());
    let generation = state.generation;
    let total = state.config.generations;
    let reason = match state.early_stop {
        Some(EarlyStop::Plateau) => ", stopped at a plateau",
        Some(EarlyStop::Target) => ", stopped at the target score",
        None => "",
    };

    let mut lines = vec![format!(
        "Best genome: {best} (generation {generation} of {total}{reason})"
    )];
    lines.extend(describe_latest_score(run)?);
    if !state.trained_against.is_empty() {
        let opponents = printable(&state.trained_against.join(", "));
        lines.push(format!(
            "  Trained against {opponents}; a score against those is no evidence of strength."
        ));
    }
    Ok(lines)
}

/// The score of the last generation that was measured, if any was.
fn describe_latest_score(run: &Run) -> Result<Option<String>> {
    let state = run.state();
    let rows = run.folder().metrics(state.generation)?;
    for row in rows.iter().rev() {
        let (Some(score), Some(low), Some(high)) = (row.score, row.score_low, row.score_high)
        else {
            continue;
        };
        let opponent = printable(&state.measure_opponent.name);
        let generation = row.generation;
        let games = state.config.measure.games.next_multiple_of(2);
        let search = state.config.search.settings();
        return Ok(Some(format!(
            "  {score:.3} (95%: {low:.3} to {high:.3}) against {opponent} \
             at generation {generation}: {games} games, {search}"
        )));
    }
    Ok(None)
}
