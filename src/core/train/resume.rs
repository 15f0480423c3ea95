//! Settles how a saved run goes on: from which checkpoint, under what config, and for how long.
//!
//! `config.toml` has the last word on the future, and must agree with the checkpoint on the past.
//! So whatever a resumed run does, or starts, stands in a file that its user can read.

use super::{
    advice::advise,
    inputs::{command_of, load_openings, players_after},
    replay::RunReplay,
    trainer::Trainer,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Config, ConfigBuilder, value_in_words},
        error::{excerpt, shell_path},
        registry::Registry,
        state::TrainingState,
        store::{CHECKPOINT, METRICS, RunFolder},
    },
};
use std::sync::atomic::AtomicBool;

/// What the user wants to be different from now on.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Amendment {
    /// The total of generations to reach.
    pub generations: Option<u32>,
    /// The total of tournament games to reach.
    pub games: Option<u64>,
    /// Each is `KEY=VALUE`.
    pub settings: Vec<String>,
}

impl Amendment {
    /// Makes a run as long as one with this config.
    pub(crate) fn to_length_of(config: &Config) -> Self {
        Self {
            generations: Some(config.generations),
            games: Some(config.stop.games),
            settings: Vec::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The config with these values and without its changes, and the settings that it is made of.
    pub(crate) fn apply(
        &self,
        registry: &Registry,
        config: &Config,
    ) -> Result<(Config, ConfigBuilder)> {
        let mut unchanging = config.clone();
        unchanging.changes.clear();
        let mut builder = ConfigBuilder::from_text(&unchanging.to_string(), None)?;
        for assignment in &self.settings {
            builder.set(assignment, "--set")?;
        }
        if let Some(generations) = self.generations {
            builder.set(&format!("generations={generations}"), "--generations")?;
        }
        if let Some(games) = self.games {
            builder.set(&format!("stop.games={games}"), "--games")?;
        }
        builder.prefer_given_generations()?;
        let amended = registry.resolve(&builder)?;
        registry.allow_typed_engines(&builder, &amended);
        Ok((amended, builder))
    }
}

/// The earlier generation from which a branch is to go on.
pub(crate) struct Rewind<'a> {
    pub generation: u32,
    pub interrupt: &'a AtomicBool,
    /// Is called with the generations that have been played again, and the number planned.
    pub on_progress: &'a mut dyn FnMut(u32, u32),
}

impl Trainer {
    /// Checks that a saved run can go on, from an earlier generation if one is given. Returns its
    /// trainer, and what the user should be warned of. Nothing is written.
    ///
    /// From an earlier generation the run makes its later changes again, and so goes the way it
    /// went. New settings take the place of those changes.
    pub(crate) fn resume(
        registry: &Registry,
        folder: &RunFolder,
        amendment: &Amendment,
        rewind: Option<Rewind<'_>>,
    ) -> Result<(Self, Vec<String>)> {
        let loaded = folder.load()?;
        let mut warnings = Vec::from_iter(loaded.warning);
        let mut state = loaded.state;
        let in_checkpoint = |error: Error| error.in_file(folder.file(CHECKPOINT));
        check_opponents(&state).map_err(in_checkpoint)?;

        let rows = folder.metrics_to_rewrite(state.generation)?;
        folder.check_tables(&rows, &state)?;
        let missing_rows = (state.generation as usize).saturating_sub(rows.len());
        if missing_rows > 0 {
            warnings.push(format!(
                "{} lacks {missing_rows} of the run's {} rows, and the curves will lack them too",
                folder.file(METRICS).display(),
                state.generation
            ));
        }
        let is_uncounted = state.total_games == 0 && state.generation > 0;
        if is_uncounted {
            state.total_games = rows.last().map_or(0, |row| row.total_games);
        }

        let planned = written_config(registry, folder, &state)?;
        let generation = rewind.as_ref().map_or(state.generation, |to| to.generation);
        let mut written = planned.clone();
        if rewind.is_some() && !amendment.settings.is_empty() {
            written = planned.as_of(generation)?;
            let later = planned.describe_changes().split_off(written.changes.len());
            warnings.extend(later.iter().map(|(after, change)| {
                format!("the branch leaves out the change of {change} after generation {after}")
            }));
        }
        let (wanted, builder) = amendment.apply(registry, &written)?;
        let amended = written.changed_after(generation, wanted.clone())?;
        if !amendment.settings.is_empty() {
            let (mut advice, _) = advise(registry, &builder, &wanted)?;
            advice.retain(|warning| warning.place().unwrap_or_default().starts_with("--set"));
            warnings.extend(advice.iter().map(Error::to_string));
            if amended == planned {
                warnings.push("--set changes nothing: the run has these settings already".into());
            }
        }

        // This can take long, so it comes after the checks of what the user has typed.
        let is_latest = generation == state.generation;
        if let Some(rewind) = rewind.filter(|_| !is_latest) {
            if generation < state.generation {
                check_length(&amended, generation)?;
            }
            let mut replay = RunReplay {
                registry,
                folder,
                latest: &state,
                interrupt: rewind.interrupt,
                on_progress: rewind.on_progress,
            };
            let (mut earlier, warning) = replay.state_after(generation)?;
            warnings.extend(warning);
            check_opponents(&earlier).map_err(|error| error.in_file(folder.path()))?;
            if amendment.settings.is_empty() {
                warnings.extend(changed_files(registry, &earlier, &state)?);
            }
            earlier.set_whole_config(written.clone())?;
            state = earlier;
        }
        adopt(&mut state, &written, amended).map_err(|error| error.in_file(folder.path()))?;
        if state.is_finished() && state.has_change_due() {
            warnings.push(
                "the run is at its end, so the new settings wait for --generations or --games"
                    .to_owned(),
            );
        }

        let mut trainer = Self::from_state(registry, state).map_err(in_checkpoint)?;
        trainer.check_planned_changes(registry)?;
        trainer.may_measure_end = !(is_uncounted && is_latest && trainer.state().is_finished());
        Ok((trainer, warnings))
    }

    /// A trainer that is to play without going on. Its opponents are checked as for a resume.
    pub(crate) fn as_saved(
        registry: &Registry,
        folder: &RunFolder,
        mut state: TrainingState,
    ) -> Result<Self> {
        let in_checkpoint = |error: Error| error.in_file(folder.file(CHECKPOINT));
        check_opponents(&state).map_err(in_checkpoint)?;
        state.set_whole_config(written_config(registry, folder, &state)?)?;
        Self::from_state(registry, state).map_err(in_checkpoint)
    }
}

/// A warning for each file that a branch will read at a later change, and that no longer holds what
/// the run read.
fn changed_files(
    registry: &Registry,
    earlier: &TrainingState,
    latest: &TrainingState,
) -> Result<Vec<String>> {
    let start = registry.start_of_run(&latest.config)?;
    let mut names = Vec::new();
    for player in latest.fixed_players() {
        let is_at_hand = earlier.fixed_players().any(|known| known == player);
        let found = || registry.find_opponent(&latest.config, &player.name, &start);
        if !is_at_hand && found().is_ok_and(|found| found != *player) {
            names.push(&player.name);
        }
    }
    let found = || load_openings(&latest.config, &start);
    if earlier.openings != latest.openings && found().is_ok_and(|found| found != latest.openings) {
        names.push(&latest.config.tournament.openings);
    }
    names.dedup();
    let warning = |name| {
        format!("{name} has changed since the run read it, so the branch will go another way")
    };
    Ok(names.into_iter().map(warning).collect())
}

/// Fails if a run with this config would end before a generation that it has played.
fn check_length(config: &Config, generation: u32) -> Result<()> {
    if config.stop.games > 0 || config.generations >= generation {
        return Ok(());
    }
    let problem = format!(
        "the run is already at generation {generation}, past {}",
        config.generations
    );
    Err(Error::argument(problem).fix("give the total number of generations, not the number to add"))
}

/// Makes `amended` the run's config, if its length makes sense.
fn adopt(state: &mut TrainingState, written: &Config, amended: Config) -> Result<()> {
    let saved = state.whole_config().clone();
    let was_finished = state.is_finished();
    state.set_whole_config(amended.clone())?;

    if let Err(error) = check_length(&amended, state.generation) {
        if !was_finished {
            return Err(error);
        }
        state.set_whole_config(amended.with_length_of(&saved))?;
    } else if state.has_stopped() {
        // A new length does not make a stopped run go on, so it is not written down either.
        state.set_whole_config(amended.with_length_of(written))?;
    }
    Ok(())
}

/// The players of a checkpoint are stored apart from its config, and must be those that it names.
fn check_opponents(state: &TrainingState) -> Result<()> {
    let config = &state.config;
    let named = config.tournament.opponents.iter();
    let named: Vec<_> = named.chain([&config.measure.opponent]).collect();
    let stored: Vec<_> = state.fixed_players().map(|player| &player.name).collect();
    if stored == named {
        return Ok(());
    }
    let problem = match stored.iter().find(|name| !named.contains(name)) {
        Some(name) => format!("it has the opponent `{name}`, which its config does not name"),
        None => "its opponents are not those that its config names".to_owned(),
    };
    Err(Error::new(ErrorKind::Damaged, problem)
        .fix("restore the file from a copy; `evoku inspect` shows the commands that it holds"))
}

/// What `config.toml` says. An edit of the past is refused, since it would be silently unused.
fn written_config(
    registry: &Registry,
    folder: &RunFolder,
    state: &TrainingState,
) -> Result<Config> {
    let path = folder.config_path();
    let refuse = |problem: String, fix: String| {
        let error = Error::new(ErrorKind::Config, problem);
        Err(error.in_file(&path).fix(fix))
    };
    if !path.exists() {
        let players = players_after(state.whole_config(), state.generation)?;
        let Some(command) = players.iter().find_map(|name| command_of(registry, name)) else {
            return Ok(state.whole_config().clone());
        };
        let problem = format!("this file is missing, and the checkpoint would start `{command}`");
        let fix = "if you trust that command, restore the file; report.html ends with a copy of it";
        return refuse(problem, fix.to_owned());
    }
    let written = registry.load_config(&path)?;
    let past = written.as_of(state.generation)?;
    let past = past.with_length_of(&state.config);
    if past == state.config {
        return Ok(written);
    }

    let mut problem = "its [[stages]] are not those that the run made".to_owned();
    let mut fix = "change it back".to_owned();
    if let Some(key) = past.differing_keys(&state.config).first() {
        let [new, old] = [&past, &state.config].map(|config| {
            let value = config.settings().get(key).map(value_in_words);
            excerpt(value.as_deref().unwrap_or("unset"))
        });
        problem = format!("`{key} = {new}` was `{key} = {old}` when the run last played");
        let run = shell_path(folder.path());
        fix += &format!(
            ", and then use `evoku resume {run} --set {key}=VALUE` or `evoku train CONFIG --from {run}`"
        );
    }
    refuse(problem, fix)
}
