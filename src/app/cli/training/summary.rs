//! What is printed when training stops: the result, and the commands that may come next.

use super::{
    ranks::{self, Ranks},
    runs::Runs,
};
use crate::{
    app::cli::output,
    core::{
        arena::Share,
        config::THE_START,
        device::DeviceChoice,
        error::{printable, shell_word},
        registry::Registry,
        state::{EarlyStop, Genome},
        store::RunFolder,
        train::{Ending, History, Work},
    },
};
use serde_json::{Value, json};
use std::path::Path;

/// The outcome of one `train` or `resume` command.
pub(super) struct Summary<'a> {
    pub registry: &'a Registry,
    pub runs: &'a Runs,
    pub histories: &'a [History],
    /// What this command played, not counting the games before a resume.
    pub work: Work,
    pub ending: Ending,
    pub seconds: f64,
    /// The report, if there is one and it is up to date.
    pub report: Option<&'a Path>,
}

impl Summary<'_> {
    pub(super) fn to_json(&self, ranks: &Ranks) -> Value {
        let runs = self.histories;
        let path_of = |folder: &RunFolder| folder.path().to_string_lossy().into_owned();
        let only = runs.first().filter(|_| runs.len() == 1);
        let score = only.and_then(History::score_of_best);
        let tuned = only.filter(|run| run.config.tuning.is_on());
        json!({
            "run": self.runs.path.to_string_lossy(),
            "generation": runs.iter().map(|run| run.generation).min(),
            "total_games": runs.iter().map(|run| run.tournament_games).min(),
            "score": score.map(|share| share.score),
            "score_low": score.map(|share| share.low),
            "score_high": score.map(|share| share.high),
            "games": self.work.games,
            "moves": self.work.moves,
            "seconds": self.seconds,
            "device": self.registry.device.name(),
            "ranks": ranks::count(),
            "traffic": ranks.traffic(),
            "runs": runs.iter().map(|run| path_of(&run.folder)).collect::<Value>(),
            "missing": self.runs.lost.iter().map(path_of).collect::<Value>(),
            "report": self.report.map(Path::to_string_lossy),
            "finished": self.ending == Ending::Finished && self.runs.lost.is_empty(),
            "parameters": tuned.map(|run| values_to_json(&run.best)),
            "trained_against": runs.first().map(|run| &run.best.trained_against),
        })
    }

    /// `resume_flags` are added to the command that trains further.
    pub(super) fn to_text(&self, resume_flags: &str) -> String {
        let mut lines = vec![self.headline()];
        lines.extend(self.histories.iter().map(describe_best_genome));
        if let Some(report) = self.report {
            lines.push(format!("Report: {}", output::shell_path(report)));
        }
        if let Some(run) = self.histories.first() {
            let (measure, go_on) = (command_to_measure(run), self.command_to_continue(run));
            lines.push(format!("\nNext:\n  {measure}\n  {go_on}{resume_flags}"));
        }
        for run in self.histories {
            if run.config.tuning.is_on() {
                let folder = output::shell_path(run.folder.path());
                lines.push(format!("\nTuned values of {folder}:"));
                let values = run.best.tuned_values().into_iter();
                lines.extend(values.map(|(name, value)| format!("  {name} = {value}")));
            }
        }
        lines.join("\n")
    }

    fn headline(&self) -> String {
        let games = self.work.games;
        let mut work = format!("{} games in {:.1}s", output::count(games), self.seconds);
        let device = self.registry.device.name();
        if device != DeviceChoice::CPU {
            work += &format!(" on {}", printable(&device));
        }
        match self.ending {
            Ending::Finished if games == 0 && self.runs.has_written => {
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
        let mut command = resume_command(self.registry, &self.runs.path);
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

/// The values that a run has tuned, as an object of each name and its value.
pub(in crate::app::cli) fn values_to_json(genome: &Genome) -> Value {
    let values = genome.tuned_values().into_iter();
    values.map(|(name, value)| (name, json!(value))).collect()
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

fn describe_best_genome(run: &History) -> String {
    let reason = match run.early_stop {
        Some(EarlyStop::Plateau) => ", stopped at a plateau",
        Some(EarlyStop::Target) => ", stopped at the target score",
        None => "",
    };
    let mut text = format!(
        "Best genome: {}, from generation {} (the run is at generation {} {}{reason})",
        output::shell_path(&run.folder.best_path()),
        run.best.generation,
        run.generation,
        run.out_of(),
    );
    if let Some((generation, Share { score, low, high })) = run.last_score() {
        let whose = match run.score_of_best() {
            Some(_) => "",
            None => "An earlier best genome scored ",
        };
        let opponent = printable(&run.measure_opponent.name);
        let games = run.config.measure.games.next_multiple_of(2);
        let play = run.config.describe_play();
        text += &format!(
            "\n  {whose}{score:.3} (95%: {low:.3} to {high:.3}) against {opponent} \
             at generation {generation}: {games} games, {play}"
        );
    }
    if !run.best.trained_against.is_empty() {
        let opponents = printable(&run.best.trained_against.join(", "));
        text += &format!(
            "\n  Trained against {opponents}; a score against those is no evidence of strength."
        );
    }
    text
}
