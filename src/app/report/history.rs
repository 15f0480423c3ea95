//! What a report reads from a run folder.

use crate::{
    Result,
    core::{
        arena::Share,
        config::Config,
        error::printable,
        registry::{PlayerName, Position, Registry},
        state::EarlyStop,
        store::{Genome, Metrics, RunFolder},
    },
};
use std::path::Path;

/// A run as of its latest checkpoint.
pub(crate) struct History {
    pub folder: RunFolder,
    pub(super) config: Config,
    /// The first position of its game.
    pub(super) start: Position,
    /// How many generations are complete.
    pub(super) generation: u32,
    pub(super) best: Genome,
    /// The metrics of each generation up to `generation`.
    pub(super) rows: Vec<Metrics>,
    early_stop: Option<EarlyStop>,
}

impl History {
    /// This needs no lock, since whatever a running trainer adds after the checkpoint is left out.
    pub(crate) fn read(registry: &Registry, folder: &RunFolder) -> Result<Self> {
        let state = folder.load()?.state;
        let start = registry.start(&state.config.setup());
        Ok(Self {
            start: start.map_err(|error| error.in_file(folder.path()))?,
            folder: folder.clone(),
            rows: folder.metrics(state.generation)?,
            best: state.best(),
            generation: state.generation,
            early_stop: state.early_stop,
            config: state.config,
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

    /// One line on the game, the networks and the strategy.
    pub(super) fn outline(&self) -> String {
        let setup = self.start.title();
        let size = self.config.population.size;
        let network = &self.config.network.kind;
        let strategy = &self.config.strategy.kind;
        format!("{setup} · {size} {network} networks · {strategy} strategy")
    }

    /// Whether the measured opponent, at any depth, took part in selection.
    pub(super) fn trained_against_measured_opponent(&self) -> bool {
        let measured = without_limit(&self.config.measure.opponent);
        self.best
            .trained_against
            .iter()
            .any(|opponent| without_limit(opponent) == measured)
    }
}

/// A player's name in lower case, without its search limit.
fn without_limit(player: &str) -> String {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    name.to_lowercase()
}

/// The row's score against the measured opponent, if it has one.
pub(super) fn measured_score(row: &Metrics) -> Option<Share> {
    Some(Share {
        score: row.score?,
        low: row.score_low?,
        high: row.score_high?,
    })
}

/// The last part of a path. A report may be passed on, so it should not show where it was made.
pub(super) fn folder_name(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    printable(&whole.file_name().unwrap_or_default().to_string_lossy())
}
