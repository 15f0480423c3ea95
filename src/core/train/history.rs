//! What a run has done so far, for summaries, reports and comparisons.

use crate::{
    Result,
    core::{
        arena::Share,
        config::Config,
        registry::{PlayerName, Position, Registry},
        state::{EarlyStop, Genome, Metrics, Opponent, TrainingState},
        store::RunFolder,
    },
};

/// A run as of its latest checkpoint.
#[derive(Clone)]
pub(crate) struct History {
    pub folder: RunFolder,
    /// As of its last generation, with the changes made until then.
    pub config: Config,
    /// The first position of its game.
    pub start: Position,
    /// How many generations are complete.
    pub generation: u32,
    pub tournament_games: u64,
    pub best: Genome,
    pub measure_opponent: Opponent,
    /// The metrics of each generation up to `generation`. The last has the closing score, if there
    /// is one, which `metrics.csv` lacks.
    pub rows: Vec<Metrics>,
    pub early_stop: Option<EarlyStop>,
    pub is_finished: bool,
}

impl History {
    /// This needs no lock, since whatever a running trainer adds after the checkpoint is left out.
    pub(crate) fn read(registry: &Registry, folder: &RunFolder) -> Result<Self> {
        let state = folder.load()?.state;
        let history = Self::of(registry, folder, &state)?;
        folder.check_rows(&history.rows, &state)?;
        Ok(history)
    }

    /// The history of a run whose saved state is at hand.
    pub(crate) fn of(
        registry: &Registry,
        folder: &RunFolder,
        state: &TrainingState,
    ) -> Result<Self> {
        let mut rows = folder.metrics(state.generation)?;
        if let (Some(share), Some(row)) = (state.closing_score, rows.last_mut())
            && row.generation == state.generation
        {
            row.set_score(share);
        }
        let counted_games = rows.last().map_or(0, |row| row.total_games);

        let start = registry.start(&state.config.setup());
        Ok(Self {
            folder: folder.clone(),
            config: state.config.clone(),
            start: start.map_err(|error| error.in_file(folder.path()))?,
            generation: state.generation,
            tournament_games: state.total_games.max(counted_games),
            best: state.best(),
            measure_opponent: state.measure_opponent.clone(),
            rows,
            early_stop: state.early_stop.filter(|_| state.has_stopped()),
            is_finished: state.is_finished(),
        })
    }

    /// The latest measurement under the present settings, and its generation.
    pub(crate) fn last_score(&self) -> Option<(u32, Share)> {
        let changes = self.config.changes.iter();
        let of_measure = changes.filter(|change| Config::affects_measure(&change.key));
        let last_change = of_measure.map(|change| change.generation).max();

        let rows = self.rows.iter().rev();
        rows.take_while(|row| Some(row.generation) > last_change)
            .find_map(|row| Some((row.generation, row.measured_score()?)))
    }

    /// The latest measurement, if it was of the genome that is now the best.
    pub(crate) fn score_of_best(&self) -> Option<Share> {
        let (generation, share) = self.last_score()?;
        (generation >= self.best.generation).then_some(share)
    }

    /// Whether this opponent, at any depth, took part in selection.
    pub(crate) fn was_trained_against(&self, opponent: &str) -> bool {
        let mut opponents = self.best.trained_against.iter();
        opponents.any(|known| without_limit(known) == without_limit(opponent))
    }
}

/// A player's name in lower case, without its search limit.
fn without_limit(player: &str) -> String {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    name.to_lowercase()
}
