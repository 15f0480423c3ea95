//! What a long run keeps of its past: champions, lineage and snapshots.
//!
//! It keeps every generation at first, then every second, every fourth, and so on. Each spacing is
//! a multiple of the last, so nothing that has been dropped is ever wanted again, and the files of
//! a run do not depend on when it was saved or stopped.
//!
//! A snapshot is an earlier checkpoint, from which the past can be played again. Most are spread
//! evenly over the run, and only save time. The others hold what the run has just copied in from
//! files, which may change or vanish; those are never thinned out.

use super::{atomic, checkpoint, run_folder::RunFolder};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        error::shell_path,
        state::{Genome, TrainingState},
    },
};
use std::fs;

/// The most snapshots that are spread over a run.
const MOST_SNAPSHOTS: u32 = 8;
/// To play fewer generations than this again is never a long wait.
const LEAST_SPACING: u32 = 8;
/// The keys that can change in a run and name a file.
const FILE_KEYS: [&str; 3] = [
    "tournament.opponents",
    "tournament.openings",
    "measure.opponent",
];

/// The distance between two generations that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spacing(pub u32);

impl Spacing {
    pub(super) const KEEPS_ALL: Self = Self(1);

    /// The least power of two of which at most `most` multiples lie in `1..=generation`.
    pub(super) fn for_at_most(most: u32, generation: u32) -> Self {
        let least = generation.div_ceil(most.max(1));
        Self(least.checked_next_power_of_two().unwrap_or(u32::MAX))
    }

    /// The spacing of a run's champions and lineage.
    pub(super) fn of(state: &TrainingState) -> Self {
        match state.config.log.kept_generations {
            0 => Self::KEEPS_ALL,
            most => Self::for_at_most(most, state.generation),
        }
    }

    /// The first generation is always kept, as the one with which progress is compared.
    pub(super) fn keeps(self, generation: u32) -> bool {
        generation == 1 || generation.is_multiple_of(self.0)
    }

    /// Those of the `champions`, in order of generation, that were not the best in any generation
    /// that is kept. The last is still the best, and so is never among them.
    pub(super) fn surplus(self, champions: &[u32]) -> Vec<u32> {
        let reigns = champions.windows(2).map(|pair| pair[0]..pair[1]);
        reigns
            .filter(|reign| !reign.clone().any(|generation| self.keeps(generation)))
            .map(|reign| reign.start)
            .collect()
    }
}

impl RunFolder {
    /// The run's best genome as it stood after `generation`.
    pub(crate) fn best_at(&self, generation: u32) -> Result<Genome> {
        let state = self.load()?.state;
        self.check_reached(generation, &state)?;
        if generation >= state.incumbent.generation {
            return Ok(state.best());
        }
        // The metrics know which file is due, so a missing one is an error and not an older genome.
        let rows = self.metrics(generation).unwrap_or_default();
        let spacing = Spacing::of(&state);
        let champions = self.champions();
        let due = match rows.last() {
            Some(row) if row.generation == generation => Some(row.best_generation),
            _ if spacing.keeps(generation) => {
                let mut saved = champions.generations().into_iter();
                saved.rfind(|&saved| saved <= generation).or(Some(0))
            }
            _ => None,
        };
        let due = due.map(|due| champions.path(due));
        if let Some(path) = due.as_ref().filter(|path| path.exists()) {
            return Genome::load(path);
        }

        let mut fix = format!(
            "get it back with `evoku resume {} --from-generation {generation} --generations {} --out NEW`",
            shell_path(self.path()),
            generation.max(1)
        );
        if !spacing.keeps(generation) {
            fix = format!("name a multiple of {}, or {fix}", spacing.0);
        }
        let problem = format!("the run no longer has its best genome of generation {generation}");
        Err(Error::new(ErrorKind::Unreadable, problem)
            .in_file(due.unwrap_or(champions.folder))
            .fix(fix))
    }
}

/// Whether [`keep_snapshot`] has anything to do for this state.
pub(crate) fn is_snapshot_due(state: &TrainingState) -> bool {
    let generation = state.generation;
    let spacing = snapshot_spacing(MOST_SNAPSHOTS, generation);
    let is_regular = generation > 0 && generation.is_multiple_of(spacing);
    state.config.log.snapshot_megabytes > 0 && (is_regular || has_new_copies(state))
}

/// Makes room for the state, and saves it, if it is due and `log.snapshot_megabytes` allows.
pub(super) fn keep_snapshot(folder: &RunFolder, state: &TrainingState) -> Result<()> {
    if !is_snapshot_due(state) {
        return Ok(());
    }
    let snapshots = folder.snapshots();
    // Equal runs need not share what tells of their future, or of a stop.
    let mut ended = state.clone();
    ended.planned = None;
    ended.closing_score = None;
    ended.config.generations = state.generation.max(1);
    ended.config.stop.games = 0;
    let bytes = checkpoint::to_bytes(&ended);
    let size = bytes.len() as u64;
    let size_of = |&old: &u32| fs::metadata(snapshots.path(old)).map_or(0, |file| file.len());
    let (lasting, regular): (Vec<u32>, Vec<u32>) = snapshots
        .generations()
        .into_iter()
        .filter(|&generation| generation < state.generation)
        .partition(|&generation| reads_files_in(&state.config, generation));

    let mut room = state.config.log.snapshot_megabytes * 1_000_000;
    room = room.saturating_sub(lasting.iter().map(size_of).sum());
    let is_lasting = has_new_copies(state) && size <= room;
    if is_lasting {
        room -= size;
    }
    let largest = regular.iter().map(size_of).fold(size, u64::max);
    let places = (room / largest).min(MOST_SNAPSHOTS.into()) as u32;
    let spacing = snapshot_spacing(places, state.generation);
    let has_place = |generation: u32| places > 0 && generation.is_multiple_of(spacing);

    for generation in regular.into_iter().filter(|&old| !has_place(old)) {
        atomic::remove(&snapshots.path(generation))?;
    }
    if is_lasting || has_place(state.generation) {
        atomic::create_folder(&snapshots.folder)?;
        atomic::update(&snapshots.path(state.generation), &bytes)?;
    }
    Ok(())
}

fn snapshot_spacing(places: u32, generation: u32) -> u32 {
    let Spacing(spacing) = Spacing::for_at_most(places, generation);
    spacing.max(LEAST_SPACING)
}

/// Whether the run may have read files for this generation: at its start, or after a change.
fn reads_files_in(config: &Config, generation: u32) -> bool {
    let Some(before) = generation.checked_sub(1) else {
        return true;
    };
    let mut changes = config.changes.iter();
    changes.any(|change| change.generation == before && FILE_KEYS.contains(&change.key.as_str()))
}

fn has_new_copies(state: &TrainingState) -> bool {
    let has_copies = state.fixed_players().any(|player| player.genome.is_some())
        || !state.openings.is_empty()
        || state.generation == 0 && !state.config.starts_at_random();
    has_copies && reads_files_in(&state.config, state.generation)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The champions that are left after 10,000 generations, when a save comes once in so many.
    fn champions_left(save_every: u32) -> Vec<u32> {
        let mut champions = vec![0];
        for generation in 1..=10_000u32 {
            if generation % 7 == 1 || generation % 11 == 3 {
                champions.push(generation);
            }
            if generation.is_multiple_of(save_every) {
                let surplus = Spacing::for_at_most(100, generation).surplus(&champions);
                champions.retain(|champion| !surplus.contains(champion));
            }
        }
        champions
    }

    #[test]
    fn champions_are_few_and_evenly_spread_whenever_the_saves_came() {
        let champions = champions_left(1);
        assert_eq!(champions, champions_left(625));
        assert_eq!(champions, champions_left(10_000));

        // Generations 0 and 1, the 78 multiples of 128, and the last.
        assert_eq!(champions.len(), 81);
        assert!(champions.windows(2).all(|two| two[1] - two[0] < 128 + 7));
    }
}
