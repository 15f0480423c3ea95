//! The runs that one command trains, and what it prints of them when it stops.

use super::ranks::{self, Ranks};
use crate::{
    Error, ErrorKind, Result,
    app::cli::output,
    core::{
        arena::Share,
        config::THE_START,
        device::DeviceChoice,
        error::{printable, shell_word},
        experiment::{Collection, Member},
        registry::Registry,
        state::{EarlyStop, Genome},
        store::{RunFolder, RunWriter, SeedList},
        train::{Amendment, Ending, Run, RunHistory, Trainer, Work, players_after},
    },
};
use serde_json::{Value, json};
use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

/// Runs that are ready to go on. Only the first is kept open, so that a hundred seeds need no more
/// memory and files than one.
///
/// If the command fails before it has played a generation, dropping this clears away what it made.
#[derive(Default)]
pub(in crate::app::cli) struct Runs {
    /// The run folder, or the parent of the seeds' folders.
    pub(super) path: PathBuf,
    pub(super) first: Option<Run>,
    pub(super) folders: Vec<RunFolder>,
    /// Seeds that have no checkpoint.
    pub lost: Vec<RunFolder>,
    /// Whether this command has changed any file.
    pub(super) has_written: bool,
    /// Whether this command has made the runs, and none has played yet.
    pub(super) are_new: bool,
    /// The files and folders that did not exist, each after the folder that holds it.
    pub new_paths: Vec<PathBuf>,
    /// Of the runs that have had their turn.
    pub(super) histories: Vec<RunHistory>,
    /// What this command played, not counting the games before a resume.
    pub(super) work: Work,
    pub(super) ending: Ending,
    pub(super) seconds: f64,
    /// The report, if there is one and it is up to date.
    pub(super) report: Option<PathBuf>,
}

impl Runs {
    pub fn in_folder(path: &Path) -> Self {
        let mut runs = Self::default();
        path.clone_into(&mut runs.path);
        runs
    }

    /// For new runs. Call it before anything is made in `path`.
    pub fn in_new_folder(path: &Path) -> Self {
        let mut runs = Self::in_folder(path);
        runs.are_new = true;
        let paths = &mut runs.new_paths;
        paths.extend(path.ancestors().map(Path::to_owned));
        paths.reverse();
        paths.extend([SeedList::path_in(path), RunFolder::at(path).report_path()]);
        paths.retain(|path| !path.exists());
        runs
    }

    /// Notes that a run is about to be made in this folder.
    pub fn expect_new(&mut self, folder: RunFolder) -> RunFolder {
        if !folder.path().exists() {
            self.new_paths.push(folder.path().to_owned());
        }
        folder
    }

    pub fn add(&mut self, run: Run) {
        self.has_written |= run.has_written;
        self.folders.push(run.folder().clone());
        self.first.get_or_insert(run);
    }
}

impl Drop for Runs {
    fn drop(&mut self) {
        if !self.are_new {
            return;
        }
        // An open run holds the lock of its folder.
        self.first = None;
        // The failure that led here is the one to report, so these go unreported.
        for writer in self.folders.drain(..).flat_map(RunWriter::lock) {
            writer.discard();
        }
        // Another process may have begun a run here meanwhile.
        let mut folders = RunFolder::seeds_in(&self.path);
        folders.push(RunFolder::at(&self.path));
        let is_in_use = folders.iter().any(RunFolder::holds_run);
        for path in self.new_paths.iter().rev() {
            if fs::remove_dir(path).is_err() && !is_in_use {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Fails if any runs have lost their checkpoints, and names them.
pub(in crate::app::cli) fn check_none_lost(lost: &[RunFolder]) -> Result<()> {
    if lost.is_empty() {
        return Ok(());
    }
    let names = lost.iter().map(|run| output::shell_path(run.path()));
    let names = Vec::from_iter(names).join(", ");
    let problem = format!("there is no checkpoint to go on from in {names}");
    Err(Error::new(ErrorKind::Unreadable, problem).fix(
        "restore checkpoint.bin; or move the folder away, and `resume` or `train --seeds` \
         begins that seed afresh",
    ))
}

/// Makes sure that the engines which the runs have yet to meet are allowed and can start, before
/// any run is changed.
pub(in crate::app::cli) fn try_engines(
    registry: &Registry,
    collection: &Collection,
    amendment: &Amendment,
) -> Result<()> {
    let mut tried = HashSet::new();
    for member in &collection.members {
        let (config, next) = match member {
            Member::Unbegun(_, config) => ((**config).clone(), 1),
            // A run that cannot go on says why when it is opened.
            Member::Saved(folder) => match Trainer::resume(registry, folder, amendment, None) {
                Ok((trainer, _)) if trainer.has_work() => {
                    let next = trainer.generation().saturating_add(1);
                    (trainer.state().whole_config().clone(), next)
                }
                _ => continue,
            },
            Member::Lost(_) => continue,
        };
        if tried.insert(players_after(&config, next)?) {
            let outcome = registry.try_engines(&config, next);
            outcome.map_err(|error| error.in_file(member.folder().path()))?;
        }
    }
    Ok(())
}

/// What is printed when training stops: the result, and the commands that may come next.
impl Runs {
    pub(super) fn to_json(&self, registry: &Registry, ranks: &Ranks) -> Value {
        let runs = &self.histories;
        let path_of = |folder: &RunFolder| folder.path().to_string_lossy().into_owned();
        let only = runs.first().filter(|_| runs.len() == 1);
        let score = only.and_then(RunHistory::score_of_best);
        let tuned = only.filter(|run| run.config.tuning.is_on());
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
            "device": registry.device.name(),
            "ranks": ranks::count(),
            "traffic": ranks.traffic(),
            "runs": runs.iter().map(|run| path_of(&run.folder)).collect::<Value>(),
            "missing": self.lost.iter().map(path_of).collect::<Value>(),
            "report": self.report.as_deref().map(Path::to_string_lossy),
            "finished": self.ending == Ending::Finished && self.lost.is_empty(),
            "parameters": tuned.map(|run| values_to_json(&run.best)),
            "trained_against": runs.first().map(|run| &run.best.trained_against),
        })
    }

    /// `resume_flags` are added to the command that trains further.
    pub(super) fn to_text(&self, registry: &Registry, resume_flags: &str) -> String {
        let mut lines = vec![self.headline(registry)];
        lines.extend(self.histories.iter().map(describe_best_genome));
        if let Some(report) = &self.report {
            lines.push(format!("Report: {}", output::shell_path(report)));
        }
        if let Some(run) = self.histories.first() {
            let measure = command_to_measure(run);
            let go_on = resume_command(registry, &self.path) + &self.flags_to_continue(run);
            lines.push(format!("\nNext:\n  {measure}\n  {go_on}{resume_flags}"));
        }
        for run in &self.histories {
            if run.config.tuning.is_on() {
                let folder = output::shell_path(run.folder.path());
                lines.push(format!("\nTuned values of {folder}:"));
                let values = run.best.tuned_values().into_iter();
                lines.extend(values.map(|(name, value)| format!("  {name} = {value}")));
            }
        }
        lines.join("\n")
    }

    fn headline(&self, registry: &Registry) -> String {
        let games = self.work.games;
        let mut work = format!("{} games in {:.1}s", output::count(games), self.seconds);
        let device = registry.device.name();
        if device != DeviceChoice::CPU {
            work += &format!(" on {}", printable(&device));
        }
        let files = match self.has_written {
            true => "its files were brought up to date",
            false => "nothing was changed",
        };
        match self.ending {
            Ending::Finished if games == 0 => format!("The run is already finished; {files}."),
            Ending::Finished => format!("Finished: {work}."),
            Ending::OutOfTime => format!("Out of time, and saved: {work}."),
            Ending::Interrupted => "Interrupted, and saved.".to_owned(),
        }
    }

    /// The flags that make a run go further. One that stopped early needs its reason lifted.
    fn flags_to_continue(&self, run: &RunHistory) -> String {
        let mut flags = String::new();
        if self.ending != Ending::Finished {
            return flags;
        }
        flags += match run.early_stop {
            Some(EarlyStop::Plateau) => " --set stop.plateau=0",
            Some(EarlyStop::Target) => " --set stop.target_score=0",
            None => "",
        };
        let config = &run.config;
        match config.stop.games {
            0 if run.generation >= config.generations => {
                flags += &format!(" --generations {}", run.generation.saturating_mul(2));
            }
            budget if (1..=run.tournament_games).contains(&budget) => {
                flags += &format!(" --games {}", budget.saturating_mul(2));
            }
            _ => {}
        }
        flags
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
fn command_to_measure(run: &RunHistory) -> String {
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

fn describe_best_genome(run: &RunHistory) -> String {
    let reason = match run.early_stop {
        Some(_) => format!(", {}", run.status()),
        None => String::new(),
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
