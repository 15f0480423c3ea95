//! `snapshots/`: a few earlier checkpoints, from which a run's past can be played again.
//!
//! Most are spread evenly over the run, and only save time. The others hold what the run has just
//! copied in from files, which may change or vanish; those are never thinned out.

use super::{atomic, checkpoint, run_folder::RunFolder, thinning::Spacing};
use crate::{
    Error, Result,
    core::{config::Config, state::TrainingState},
};
use std::fs;

/// The most that are spread over a run.
const MOST: u32 = 8;
/// To play fewer generations than this again is never a long wait.
const LEAST_SPACING: u32 = 8;
/// The keys that can change in a run and name a file.
const FILE_KEYS: [&str; 3] = [
    "tournament.opponents",
    "tournament.openings",
    "measure.opponent",
];

/// Whether [`keep`] has anything to do for this state.
pub(super) fn is_due(state: &TrainingState) -> bool {
    let generation = state.generation;
    let is_regular = generation > 0 && generation.is_multiple_of(spacing(MOST, generation));
    state.config.log.snapshot_megabytes > 0 && (is_regular || has_new_copies(state))
}

/// Makes room for the state, and saves it, if it is due and `log.snapshot_megabytes` allows.
pub(super) fn keep(folder: &RunFolder, state: &TrainingState) -> Result<()> {
    if !is_due(state) {
        return Ok(());
    }
    let bytes = checkpoint::to_bytes(&as_if_ended(state));
    let size = bytes.len() as u64;
    let size_of = |&generation: &u32| {
        fs::metadata(folder.snapshot_path(generation)).map_or(0, |file| file.len())
    };
    let (lasting, regular): (Vec<u32>, Vec<u32>) = folder
        .snapshot_generations()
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
    let places = (room / largest).min(MOST.into()) as u32;
    let has_place = |generation: u32| {
        places > 0 && generation.is_multiple_of(spacing(places, state.generation))
    };

    for generation in regular.into_iter().filter(|&old| !has_place(old)) {
        let path = folder.snapshot_path(generation);
        fs::remove_file(&path).map_err(|cause| Error::writing(&path, &cause))?;
    }
    if is_lasting || has_place(state.generation) {
        atomic::create_folder(&folder.snapshots_path())?;
        atomic::update(&folder.snapshot_path(state.generation), &bytes)?;
    }
    Ok(())
}

fn spacing(places: u32, generation: u32) -> u32 {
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
    let mut players = state.opponents.iter().chain([&state.measure_opponent]);
    let has_copies = players.any(|player| player.genome.is_some())
        || !state.openings.is_empty()
        || state.generation == 0 && !state.config.starts_at_random();
    has_copies && reads_files_in(&state.config, state.generation)
}

/// The state without what tells of the run's future or of a stop, which equal runs need not share.
fn as_if_ended(state: &TrainingState) -> TrainingState {
    let mut ended = state.clone();
    ended.planned = None;
    ended.closing_score = None;
    ended.config.generations = state.generation.max(1);
    ended.config.stop.games = 0;
    ended
}
