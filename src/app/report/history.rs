//! A run's history in the words of a report.

use crate::core::{experiment::folder_name, state::EarlyStop, train::History};

impl History {
    pub(crate) fn name(&self) -> String {
        folder_name(self.folder.path())
    }

    pub(super) fn status(&self) -> &'static str {
        match self.early_stop {
            Some(EarlyStop::Plateau) => "stopped at a plateau",
            Some(EarlyStop::Target) => "stopped at the target score",
            None if self.is_finished => "finished",
            None => "not finished",
        }
    }

    /// What follows the number of generations played, as in `of 300`.
    pub(crate) fn out_of(&self) -> String {
        match self.config.stop.games {
            0 => format!("of {}", self.config.generations),
            budget => format!("with {} of {budget} games", self.tournament_games),
        }
    }

    /// One line on the game, the networks and the strategy.
    pub(super) fn outline(&self) -> String {
        let setup = self.start.title();
        let size = self.config.population.size;
        let network = &self.config.network.kind;
        let strategy = &self.config.strategy.kind;
        let genomes = if self.config.tuning.is_of_engine() {
            format!("sets of parameters for {}", self.config.tuning.player)
        } else if self.config.tuning.is_on() {
            format!("search settings for one {network} network")
        } else {
            format!("{network} networks")
        };
        format!("{setup} · {size} {genomes} · {strategy} strategy")
    }
}
