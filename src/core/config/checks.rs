//! What a config must satisfy in any game: the limits of its keys, and their agreement.

use super::{
    schema::{Config, Format, LearningKind, MAX_POPULATION, OpeningSource},
    table::{refuse, within},
};
use crate::Result;

const MOST_OPPONENTS: usize = 64;

impl Config {
    /// Checks the latest stage.
    pub(crate) fn check(&self) -> Result<()> {
        if !self.learning.is_on_in(1) {
            within("population.size", self.population.size, 2..=MAX_POPULATION)?;
        }
        self.check_limits()?;
        for (name, value) in &self.custom {
            within(&format!("custom.{name}"), *value, -1e12..=1e12)?;
        }
        self.check_islands()?;
        self.check_sharing()?;
        self.check_tournament()?;
        self.check_tuning()?;
        if self.learning.skip_forced && self.search.nodes == 0 {
            let problem = "the plain search scores forced positions, so they must be learned";
            return refuse(
                "learning.skip_forced",
                problem,
                "write false, or set search.nodes",
            );
        }
        if self.stop.target_score > 0.0 && self.measure.games == 0 {
            let fix = "set measure.games above 0";
            return refuse("stop.target_score", "no score is measured", fix);
        }
        Ok(())
    }

    fn check_islands(&self) -> Result<()> {
        let count = self.islands.count;
        if count == 1 {
            return Ok(());
        }
        if self.strategy.kind != "genetic" {
            let problem = "only the genetic strategy has islands";
            return refuse("islands.count", problem, "write 1");
        }
        if self.learning.kind != LearningKind::None {
            let problem = "learners share one buffer and one mean, so they cannot be kept apart";
            return refuse("islands.count", problem, "write 1");
        }
        if self.population.size < 2 * count {
            let fix = "write at most half of population.size";
            return refuse("islands.count", "an island needs two genomes", fix);
        }
        Ok(())
    }

    fn check_sharing(&self) -> Result<()> {
        let sharing = &self.sharing;
        if !sharing.is_on() {
            return Ok(());
        }
        let key = "sharing.free_after";
        if !self.starts_at_random() || self.learning.kind != LearningKind::None {
            let problem = "only a run from random genes that does not learn can share them";
            return refuse(key, problem, "write [], so that every gene is free");
        }
        if !sharing.free_after.is_sorted() {
            let fix = "write the generations from the earliest to the latest";
            return refuse(key, "the stages are out of order", fix);
        }
        if sharing.scales.len() != sharing.free_after.len() {
            let fix = "write one for each generation of sharing.free_after";
            return refuse("sharing.scales", "each later stage needs a scale", fix);
        }
        let check = |&scale: &f64| within("sharing.scales", scale, 0.0..=100.0);
        sharing.scales.iter().try_for_each(check)
    }

    fn check_tuning(&self) -> Result<()> {
        self.tuning.check_parameters()?;
        let has_nodes = self.search.nodes > 0;
        if !self.tuning.is_on() {
            if has_nodes && self.learning.kind == LearningKind::None {
                let problem = "networks that do not learn train on the plain search";
                let fix = "write 0, set learning.kind, or use `evoku tune`";
                return refuse("search.nodes", problem, fix);
            }
            let check = |&gene: &f64| within("search.genes", gene, -1000.0..=1000.0);
            return self.search.genes.iter().try_for_each(check);
        }
        if !self.search.genes.is_empty() {
            let problem = "a tuning run starts from the settings of tuning.player";
            return refuse("search.genes", problem, "leave it out");
        }
        if self.tuning.is_of_engine() {
            if has_nodes {
                let problem = "an engine can be given only a clock";
                return refuse("search.nodes", problem, "leave it out, and use --move-time");
            }
            if self.tournament.opening_source() == OpeningSource::SelfBalanced {
                let problem = "an engine does not say which openings it thinks level";
                return refuse("tournament.openings", problem, "write \"random\" or a file");
            }
        } else if !has_nodes {
            let problem = "only the full search has settings to tune";
            return refuse("search.nodes", problem, "write a number such as 2000");
        }
        if self.learning.kind != LearningKind::None {
            let problem = "search settings have no gradient";
            return refuse("learning.kind", problem, "write \"none\"");
        }
        if !self.population.start_from.is_empty() {
            let problem = "a tuning run starts from tuning.player";
            return refuse("population.start_from", problem, "leave it out");
        }
        Ok(())
    }

    fn check_tournament(&self) -> Result<()> {
        let tournament = &self.tournament;
        let opponents = tournament.opponents.len();
        within("tournament.opponents", opponents, 0..=MOST_OPPONENTS)?;
        if tournament.format == Format::Sampled && tournament.sample % 2 == 1 {
            let problem = "each genome meets as many on either side of it";
            return refuse("tournament.sample", problem, "write an even number");
        }
        let is_in_pairs = self.population.size.is_multiple_of(2 * self.islands.count);
        if tournament.format == Format::Mirrored && self.population.size > 1 && !is_in_pairs {
            let problem = "a mirrored tournament plays in pairs";
            let fix = "write an even number for each island";
            return refuse("population.size", problem, fix);
        }
        if tournament.format == Format::None && !tournament.has_outsiders() {
            let fix =
                "set tournament.opponents or tournament.hall_of_fame, or choose another format";
            return refuse("tournament.format", "nobody would play", fix);
        }
        Ok(())
    }
}
