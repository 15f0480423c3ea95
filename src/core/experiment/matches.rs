//! The games of a comparison: final scores on equal terms, and the best genomes head to head.

use super::{inputs::MEASURED_OPPONENT, replicate::Replicate, statistics::Measurement};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Contest, CrossTable, Share},
        config::Config,
        registry::{Registry, Source},
        state::{EarlyStop, Genome, Opponent},
        train::{command_of, measure_conditions},
    },
};
use std::ops::ControlFlow;

/// A run that is measured afresh plays at least this many games.
const LEAST_MEASURE_GAMES: usize = 400;

/// Is called with the number of games played and the number planned. If it breaks, the comparison
/// is given up.
pub(crate) type OnProgress<'a> = dyn FnMut(u64, u64) -> ControlFlow<()> + 'a;

/// The groups' best genomes against each other.
pub(crate) struct HeadToHead {
    /// Each player's group, and its run within the group.
    pub players: Vec<(usize, usize)>,
    pub table: CrossTable,
}

/// How every run's final score was found.
pub(crate) struct Measure {
    /// Its search, openings and random moves are those of every match.
    pub config: Config,
    pub(super) opponent: Opponent,
    /// Whether the runs' own measurements would not compare, so that the games are played now.
    pub is_fresh: bool,
}

impl Measure {
    /// The runs' own measure if they share one, and otherwise that of the first.
    pub(super) fn for_runs(registry: &Registry, runs: &[&Replicate]) -> Self {
        let first = runs[0];
        // A score that ended its run was picked for being high.
        let is_usable = |run: &&Replicate| {
            run.score_of_best().is_some() && run.early_stop != Some(EarlyStop::Target)
        };
        let games = |run: &&Replicate| run.config.measure.games.next_multiple_of(2);
        let most_games = runs.iter().map(games).max().unwrap_or(0);
        let are_alike =
            unequal_terms(runs).is_empty() && runs.iter().all(|run| games(run) == most_games);
        let mut measure = Self {
            config: first.config.clone(),
            opponent: first.measure_opponent.clone(),
            is_fresh: !runs.iter().all(is_usable) || !are_alike,
        };
        if measure.is_fresh {
            measure.config.measure.games = LEAST_MEASURE_GAMES.max(most_games);
            // Looking at runs must not start a command that one of them names.
            if command_of(registry, &measure.opponent.name).is_some() {
                measure.opponent.name = first.start.info().baseline_player().to_owned();
                measure.config.measure.opponent = measure.opponent.name.clone();
            }
        }
        measure
    }

    /// Each run's final score.
    pub(super) fn scores(
        &self,
        registry: &Registry,
        runs: &[&Replicate],
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Vec<Measurement>> {
        let games = self.config.measure.games.next_multiple_of(2) as u64;
        let planned = games * runs.len() as u64;
        let mut scores = Vec::new();
        for run in runs {
            let played = games * scores.len() as u64;
            let share = match run.score_of_best() {
                Some(share) if !self.is_fresh => share,
                _ => self.play(registry, run, &mut |done, _| {
                    on_progress(played + done, planned)
                })?,
            };
            scores.push(Measurement::of(share));
        }
        Ok(scores)
    }

    fn play(
        &self,
        registry: &Registry,
        run: &Replicate,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Share> {
        let settings = self.config.search.settings();
        let mut lineup = run.start.lineup();
        lineup.add(&source_of(&run.best), settings)?;
        let (opponent, settings) = registry.resolve_opponent(&self.opponent, settings)?;
        lineup.add(&opponent, settings)?;

        let games = self.config.measure.games as u64;
        let mut contest = Contest::new(measure_conditions(&self.config), games);
        contest.seed = run.config.seed;
        let tally = contest.play_match(&*lineup, [0, 1], &mut |_, tally| {
            on_progress(tally.games(), games)
        })?;
        check_complete(tally.games(), games)?;
        Ok(Share::of(&tally))
    }

    /// A round-robin among these runs' best genomes, with so many games in each meeting.
    pub(super) fn round_robin(
        &self,
        runs: &[&Replicate],
        games: u64,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<CrossTable> {
        let mut lineup = runs[0].start.lineup();
        for run in runs {
            lineup.add(&source_of(&run.best), self.config.search.settings())?;
        }
        let planned = games * (runs.len() * (runs.len() - 1) / 2) as u64;
        let mut played = 0;
        let contest = Contest::new(measure_conditions(&self.config), games);
        let table = contest.play_round_robin(&*lineup, runs.len(), &mut |_, _| {
            played += 2;
            on_progress(played, planned)
        })?;
        check_complete(played, planned)?;
        Ok(table)
    }
}

/// The keys that make the runs' own scores mean different things.
pub(super) fn unequal_terms(runs: &[&Replicate]) -> Vec<String> {
    let first = runs[0];
    let mut keys = Vec::new();
    for run in runs {
        keys.extend(run.config.differing_keys(&first.config));
    }
    // An opponent is known by its contents, whatever its name.
    keys.retain(|key| Config::affects_measure(key) && key != MEASURED_OPPONENT);
    let has_other_opponent =
        |run: &&Replicate| run.inputs.differs_in(MEASURED_OPPONENT, &first.inputs);
    if runs.iter().any(has_other_opponent) {
        keys.push(MEASURED_OPPONENT.to_owned());
    }
    keys.sort();
    keys.dedup();
    keys
}

fn source_of(genome: &Genome) -> Source {
    Source::Saved(genome.clone().into())
}

fn check_complete(played: u64, planned: u64) -> Result<()> {
    if played < planned {
        return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
    }
    Ok(())
}
