//! What a report reads from a run folder.

use crate::{
    Result,
    core::{
        arena::Share,
        config::{Config, name_of},
        registry::PlayerName,
        store::{EarlyStop, Genome, Metrics, RunFolder},
    },
};
use std::path::Path;

pub(crate) struct History {
    pub folder: RunFolder,
    pub(super) config: Config,
    pub(super) generation: u32,
    pub(super) best: Genome,
    pub(super) rows: Vec<Metrics>,
    early_stop: Option<EarlyStop>,
}

impl History {
    /// Needs no lock: whatever a running trainer adds after the checkpoint is left out.
    pub(crate) fn read(folder: &RunFolder) -> Result<Self> {
        let checkpoint = folder.load()?.checkpoint;
        Ok(Self {
            folder: folder.clone(),
            rows: folder.metrics(checkpoint.generation)?,
            best: checkpoint.best(),
            generation: checkpoint.generation,
            early_stop: checkpoint.early_stop,
            config: checkpoint.config,
        })
    }

    pub(crate) fn name(&self) -> String {
        folder_name(self.folder.path())
    }

    pub(crate) fn tournament_games(&self) -> u64 {
        self.rows
            .iter()
            .fold(0, |games, row| games.saturating_add(row.games))
    }

    /// The latest measurement, and its generation.
    pub(super) fn last_score(&self) -> Option<(u32, Share)> {
        self.rows
            .iter()
            .rev()
            .find_map(|row| Some((row.generation, measured_score(row)?)))
    }

    pub(super) fn status(&self) -> &'static str {
        match self.early_stop {
            Some(EarlyStop::Plateau) => "stopped at a plateau",
            Some(EarlyStop::Target) => "stopped at the target score",
            None if self.generation >= self.config.generations => "finished",
            None => "not finished",
        }
    }

    pub(super) fn outline(&self) -> String {
        let Config {
            population,
            network,
            strategy,
            ..
        } = &self.config;
        let (setup, kind, strategy) = (
            self.config.setup(),
            name_of(&network.kind),
            name_of(&strategy.kind),
        );
        format!(
            "{setup} · {} {kind} networks · {strategy} strategy",
            population.size
        )
    }

    /// Whether the measured opponent, at any depth, took part in selection.
    pub(super) fn trained_against_measured_opponent(&self) -> bool {
        let bare = |text: &str| {
            PlayerName::parse(text)
                .map_or(text, |player| player.name)
                .to_lowercase()
        };
        self.best
            .trained_against
            .iter()
            .any(|opponent| bare(opponent) == bare(&self.config.measure.opponent))
    }
}

pub(super) fn measured_score(row: &Metrics) -> Option<Share> {
    Some(Share {
        score: row.score?,
        low: row.score_low?,
        high: row.score_high?,
    })
}

/// The last part alone, since a report that is passed on should not show where it was made.
pub(super) fn folder_name(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    crate::core::error::printable(&whole.file_name().unwrap_or_default().to_string_lossy())
}
