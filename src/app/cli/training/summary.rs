//! What is printed when training stops: the result, and the commands that may come next.

use super::ranks::{self, Ranks};
use crate::{
    app::cli::{
        output,
        tuned_values::{values_in_lines, values_to_json},
    },
    core::{
        arena::Share,
        config::THE_START,
        device::DeviceChoice,
        error::{printable, shell_word},
        registry::Registry,
        state::EarlyStop,
        store::RunFolder,
        train::{Ending, History, Work},
    },
};
use serde_json::{Value, json};
use std::path::Path;

/// The outcome of one `train` or `resume` command.
pub(super) struct Summary<'a> {
    /// The run folder, or the parent of the seeds' folders.
    pub path: &'a Path,
    /// The command that goes on with it as it is.
    pub resume_command: String,
    pub runs: &'a [History],
    /// Seeds that have no checkpoint.
    pub lost: &'a [RunFolder],
    /// What this command played, not counting the games before a resume.
    pub work: &'a Work,
    /// Whether this command changed any file.
    pub has_written: bool,
    pub ending: Ending,
    /// `cpu`, or the name of the adapter that played.
    pub device: String,
    pub seconds: f64,
    /// The report, if there is one and it is up to date.
    pub report: Option<&'a Path>,
}

impl Summary<'_> {
    pub(super) fn to_json(&self, ranks: &Ranks) -> Value {
        let runs = self.runs;
        let path_of = |folder: &RunFolder| folder.path().to_string_lossy().into_owned();
        let score = match runs {
            [only] => only.score_of_best(),
            _ => None,
        };
        json!({
                    "run": self.path.to_string_lossy(),
                    "generation": runs.iter().map(|run| run.generation).min(),
                    "total_games": runs.iter().map(|run| run.tournament_games).min(),
                    "score": score.map(|share| share.score),
                    "score_low": score.map(|share| share.low),
                    "score_high": score.map(|share| share.high),
                    "games": self.work.games,
                    "moves": self.work.moves,
                    "seconds": self.seconds,
                    "device": self.device,
                    "ranks": ranks::count(),
                    "traffic": ranks.traffic(),
                    "runs": runs.iter().map(|run| path_of(&run.folder)).collect::<Value>(),
                    "missing": self.lost.iter().map(path_of).collect::<Value>(),
                    "report": self.report.map(Path::to_string_lossy),
                    "finished": self.ending == Ending::Finished && self.lost.is_empty(),
                    "parameters": match runs {
         [only] if only.config.tuning.is_on() => values_to_json(&only.best),
         _ => Value::Null,
        },
                    "trained_against": runs.first().map(|run| &run.best.trained_against),
                })
    }

    pub(super) fn to_text(&self) -> String {
        let mut lines = vec![self.headline()];
        for run in self.runs {
            lines.extend(describe_best_genome(run));
        }
        if let Some(report) = self.report {
            lines.push(format!("Report: {}", output::shell_path(report)));
        }
        if let Some(first) = self.runs.first() {
            lines.push("\nNext:".to_owned());
            lines.push(format!("  {}", command_to_measure(first)));
            lines.push(format!("  {}", self.command_to_continue(first)));
        }
        for run in self.runs.iter().filter(|run| run.config.tuning.is_on()) {
            let folder = output::shell_path(run.folder.path());
            lines.push(format!(
                "\nTuned values of {folder}:{}",
                values_in_lines(&run.best)
            ));
        }
        lines.join("\n")
    }

    fn headline(&self) -> String {
        let games = self.work.games;
        let mut work = format!("{} games in {:.1}s", output::count(games), self.seconds);
        if self.device != DeviceChoice::CPU {
            work += &format!(" on {}", printable(&self.device));
        }
        match self.ending {
            Ending::Finished if games == 0 && self.has_written => {
                "The run is already finished; its files were brought up to date.".to_owned()
            }
            Ending::Finished if games == 0 => {
                "The run is already finished; nothing was changed.".to_owned()
            }
            Ending::Finished => format!("Finished: {work}."),
            Ending::OutOfTime => format!("Out of time, and saved: {work}."),
            Ending::Interrupted => "Interrupted, and saved.".to_owned(),
        }
    }

    /// The command that trains further. A run that stopped early needs its reason lifted.
    fn command_to_continue(&self, run: &History) -> String {
        let mut command = self.resume_command.clone();
        if self.ending != Ending::Finished {
            return command;
        }
        command += match run.early_stop {
            Some(EarlyStop::Plateau) => " --set stop.plateau=0",
            Some(EarlyStop::Target) => " --set stop.target_score=0",
            None => "",
        };
        let config = &run.config;
        match config.stop.games {
            0 if run.generation >= config.generations => {
                command += &format!(" --generations {}", run.generation.saturating_mul(2));
            }
            budget if (1..=run.tournament_games).contains(&budget) => {
                command += &format!(" --games {}", budget.saturating_mul(2));
            }
            _ => {}
        }
        command
    }
}

/// The command that resumes the runs at `path`, with the engines that the user has allowed.
pub(in crate::app::cli) fn resume_command(registry: &Registry, path: &Path) -> String {
    let command = format!("evoku resume {}", output::shell_path(path));
    if registry.commands.was_used() {
        return command + " --allow-engines";
    }
    command
}

/// The match that repeats the run's measure, with more games and on other openings.
fn command_to_measure(run: &History) -> String {
    let config = &run.config;
    let usual = &run.start.info().play_defaults;
    let best = output::shell_path(&run.folder.best_path());
    let opponent = match config.measure.opponent.as_str() {
        THE_START => format!("{}:0", output::shell_path(run.folder.path())),
        name => output::shell_path(Path::new(name)),
    };
    let limit = match (config.tuning.move_time(), config.search.nodes) {
        (Some(time), _) => format!("--move-time {} --allow-engines", shell_word(time)),
        (None, 0) => format!("--depth {}", config.search.depth),
        (None, nodes) => format!("--nodes {nodes}"),
    };

    let mut command = format!("evoku pit {best} {opponent} --games 2000 {limit}");
    if config.search.beam != usual.beam {
        command += &format!(" --beam {}", config.search.beam);
    }
    if config.search.threats {
        command += " --threats";
    }
    if config.tournament.epsilon > 0.0 {
        command += &format!(" --epsilon {}", config.tournament.epsilon);
    }
    if config.tournament.opening_plies != usual.opening_plies {
        command += &format!(" --opening-plies {}", config.tournament.opening_plies);
    }
    command
}

fn describe_best_genome(run: &History) -> Vec<String> {
    let reason = match run.early_stop {
        Some(EarlyStop::Plateau) => ", stopped at a plateau",
        Some(EarlyStop::Target) => ", stopped at the target score",
        None => "",
    };
    let mut lines = vec![format!(
        "Best genome: {}, from generation {} (the run is at generation {} {}{reason})",
        output::shell_path(&run.folder.best_path()),
        run.best.generation,
        run.generation,
        run.out_of(),
    )];
    lines.extend(describe_latest_score(run));
    if !run.best.trained_against.is_empty() {
        let opponents = printable(&run.best.trained_against.join(", "));
        lines.push(format!(
            "  Trained against {opponents}; a score against those is no evidence of strength."
        ));
    }
    lines
}

/// The score of the last generation that was measured, if any was.
fn describe_latest_score(run: &History) -> Option<String> {
    let (generation, Share { score, low, high }) = run.last_score()?;
    let whose = match run.score_of_best() {
        Some(_) => "",
        None => "An earlier best genome scored ",
    };
    let opponent = printable(&run.measure_opponent.name);
    let games = run.config.measure.games.next_multiple_of(2);
    let play = run.config.describe_play();
    Some(format!(
        "  {whose}{score:.3} (95%: {low:.3} to {high:.3}) against {opponent} \
         at generation {generation}: {games} games, {play}"
    ))
}
