//! The trainer: a run's state, with the algorithm and the runner that move it on.

use super::{
    algorithm::{Algorithm, genes_of_run},
    inputs,
    tournament::trim_hall_of_fame,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{Contestant, GameRunner, Genomes, LocalRunner},
        config::{Config, OpeningSource, key_error},
        eval::Model,
        game::Game,
        registry::Registry,
        spec::GameNetwork,
        state::{Descent, Genome, Method, Metrics, TrainingState},
        store::{atomic, checkpoint},
    },
};
use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

/// Puts a runner of its own around the one that plays a state's games in this process.
type Wrap = Arc<dyn Fn(&TrainingState, Box<dyn GameRunner>) -> Box<dyn GameRunner> + Send + Sync>;

/// A count of the games played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Work {
    pub games: u64,
    pub moves: u64,
    /// The pairs in which an outside engine forfeited, and the latest reason.
    pub forfeits: u64,
    pub last_forfeit: Option<Error>,
}

impl Work {
    /// Counts another's games too.
    pub(crate) fn include(&mut self, other: &Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.forfeits += other.forfeits;
    }
}

/// Evolves a population in memory, on all of rayon's threads. The same config gives the same genes
/// on any machine.
///
/// ```
/// # use evoku::{config::Config, train::Trainer};
/// let config = Config::load("tictactoe")?.with("population.size=8")?;
/// let [mut one, mut other] = [Trainer::new(&config)?, Trainer::new(&config)?];
/// assert_eq!(one.step()?, other.step()?);
/// assert_eq!(one.best_genes(), other.best_genes());
/// # Ok::<(), evoku::Error>(())
/// ```
pub struct Trainer {
    pub(super) state: TrainingState,
    pub(super) algorithm: Algorithm,
    /// Its fixed players are the tournament's opponents, and then the measured one.
    pub(super) runner: Box<dyn GameRunner>,
    /// Where the config's game and network are known by name, if they are, so that files can name
    /// them too.
    registry: Option<Registry>,
    /// Kept for the new runner that a change of settings needs.
    wrap: Option<Wrap>,
    pub(crate) work: Work,
    /// A run that ended under the first release is left as it is, without a closing score.
    pub(super) may_measure_end: bool,
}

impl Trainer {
    /// A trainer for the game, network and strategy that the config names in this registry.
    ///
    /// ```
    /// # use evoku::{Registry, config::Config, train::Trainer};
    /// let config = Config::load("tictactoe")?;
    /// assert!(Trainer::with_registry(&Registry::built_in(), &config).is_ok());
    /// // A new registry has no games until you add them.
    /// assert!(Trainer::with_registry(&Registry::new(), &config).is_err());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn with_registry(registry: &Registry, config: &Config) -> Result<Self> {
        config.check()?;
        config.check_changes()?;
        let first_stage = &config.as_of(0)?;
        let start = registry.start_of_run(first_stage)?;
        let mut state = inputs::first_state(registry, first_stage, &start)?;
        state.openings = inputs::load_openings(first_stage, &start)?;
        inputs::find_players(registry, &start, &mut state)?;
        state.set_whole_config(config.clone())?;

        let trainer = Self::from_state(registry, state)?;
        trainer.check_planned_changes(registry)?;
        Ok(trainer)
    }

    /// A trainer for a game and model that are not registered, by self-play, with scores measured
    /// against random play. The config's `game`, `board`, `network` and `measure.opponent` are not
    /// used. To save such a run, register the game with a [`GameSpec`](crate::GameSpec) instead.
    ///
    /// ```
    /// # use evoku::{config::Config, eval::SigmoidNetwork, game::tictactoe::TicTacToe, train::Trainer};
    /// let config = Config::load("tictactoe")?.with("population.size=8")?;
    /// let model = SigmoidNetwork::<TicTacToe>::new(2);
    /// let mut trainer = Trainer::with_model(&config, TicTacToe::default(), model)?;
    /// trainer.step()?;
    /// assert_eq!(trainer.best_genes().len(), 23);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn with_model<G: Game>(config: &Config, start: G, model: impl Model<G>) -> Result<Self> {
        check_needs_no_registry(config)?;
        let network = GameNetwork::new(model);
        let algorithm = Algorithm::new(&Registry::new(), config, network.info(&start))?;
        let population = algorithm.first_population(config, Vec::new())?;
        let state = TrainingState::new(config, population, None);
        let runner = Box::new(LocalRunner {
            start,
            genomes: Some(Genomes::of_model(network.model, config.search.settings())),
            fixed_players: vec![Contestant::random()],
        });
        Ok(Self::of_parts(state, algorithm, runner))
    }

    /// Goes on from a checkpoint, exactly as the trainer that saved it would have.
    ///
    /// ```
    /// # use evoku::{Registry, config::Config, train::Trainer};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("checkpoint.bin");
    /// let mut trainer = Trainer::new(&Config::load("tictactoe")?.with("population.size=8")?)?;
    /// trainer.step()?;
    /// trainer.save(&path)?;
    /// let mut resumed = Trainer::load(&Registry::built_in(), &path)?;
    /// assert_eq!(resumed.step()?, trainer.step()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(registry: &Registry, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_state(registry, checkpoint::load(path)?).map_err(|error| error.in_file(path))
    }

    /// Plays the next generation, unless the run is over.
    ///
    /// ```
    /// # use evoku::{config::Config, train::Trainer};
    /// let config = Config::load("tictactoe")?.with("population.size=8")?;
    /// let mut trainer = Trainer::new(&config.with("generations=1")?)?;
    /// // Each of the 28 pairs of genomes plays one game with each colour.
    /// assert_eq!(trainer.step()?.map(|metrics| metrics.games), Some(56));
    /// assert_eq!(trainer.step()?, None);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn step(&mut self) -> Result<Option<Metrics>> {
        if self.state.is_finished() {
            return Ok(None);
        }
        let (metrics, _) = self.advance(&AtomicBool::new(false))?;
        Ok(Some(metrics))
    }

    /// The generations completed.
    pub fn generation(&self) -> u32 {
        self.state.generation
    }

    /// The genes of the best genome so far. A [`Model`] makes an evaluator of them.
    ///
    /// ```
    /// # use evoku::{config::Config, eval::{Model, SigmoidNetwork}, game::tictactoe::TicTacToe, train::Trainer};
    /// let trainer = Trainer::new(&Config::load("tictactoe")?.with("network.hidden=4")?)?;
    /// let model = SigmoidNetwork::<TicTacToe>::new(4);
    /// assert_eq!(trainer.best_genes().len(), model.gene_count());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn best_genes(&self) -> &[f32] {
        &self.state.incumbent.genes
    }

    /// The best genome so far, in a form that can be saved, if the game is a registered one. It
    /// changes only when a candidate beats it.
    ///
    /// ```
    /// # use evoku::{config::Config, train::Trainer};
    /// let mut trainer = Trainer::new(&Config::load("tictactoe")?.with("population.size=8")?)?;
    /// trainer.step()?;
    /// let metrics = trainer.step()?.unwrap();
    /// assert_eq!(trainer.best_genome().unwrap().generation(), metrics.best_generation);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn best_genome(&self) -> Option<Genome> {
        self.registry.is_some().then(|| self.state.best())
    }

    /// Writes a checkpoint, atomically, from which [`Trainer::load`] goes on.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if self.registry.is_none() {
            return Err(Error::argument("only a registered game can be saved")
                .fix("add it to a `Registry`, and use `Trainer::with_registry`"));
        }
        atomic::write(path.as_ref(), &checkpoint::to_bytes(&self.state))
    }

    pub(crate) fn from_state(registry: &Registry, state: TrainingState) -> Result<Self> {
        let config = &state.config;
        let start = registry.start_of_run(config)?;
        if !config.tuning.is_of_engine() {
            start.network_of(&state.best())?;
        }
        let algorithm = Algorithm::new(registry, config, genes_of_run(&start, config)?)?;
        let strategy = algorithm.strategy(state.generation.saturating_add(1));
        if !strategy.accepts(&state.strategy) {
            let problem = "the strategy's state does not fit the config";
            return Err(Error::new(ErrorKind::Damaged, problem).fix("restore the file from a copy"));
        }
        let runner = inputs::runner(registry, &start, &state)?;
        let mut trainer = Self::of_parts(state, algorithm, runner);
        trainer.registry = Some(registry.clone());
        Ok(trainer)
    }

    fn of_parts(state: TrainingState, algorithm: Algorithm, runner: Box<dyn GameRunner>) -> Self {
        Self {
            state,
            algorithm,
            runner,
            registry: None,
            wrap: None,
            work: Work::default(),
            may_measure_end: true,
        }
    }

    pub(crate) fn state(&self) -> &TrainingState {
        &self.state
    }

    /// Plays a generation. If that fails or is interrupted, the state stays as it was.
    pub(super) fn advance(&mut self, interrupt: &AtomicBool) -> Result<(Metrics, Vec<Descent>)> {
        let Some(mut changed) = self.after_change()? else {
            return self.play_generation(interrupt, true, None);
        };
        let record = changed.play_generation(interrupt, true, None)?;
        *self = changed;
        Ok(record)
    }

    /// A trainer with the settings of the next generation, if they are new.
    pub(super) fn after_change(&self) -> Result<Option<Self>> {
        let (Some(registry), true) = (&self.registry, self.state.has_change_due()) else {
            return Ok(None);
        };
        let mut changed = Self::in_next_stage(registry, &self.state)?;
        changed.work = self.work.clone();
        Ok(Some(match &self.wrap {
            Some(wrap) => changed.with_wrapped_runner(wrap.clone()),
            None => changed,
        }))
    }

    /// A trainer for the next generation of `state`, under the settings that take effect then.
    pub(super) fn in_next_stage(registry: &Registry, state: &TrainingState) -> Result<Self> {
        let old = &state.config;
        let new = &state.next_config()?;
        let start = registry.start_of_run(new)?;
        let mut next = state.clone();
        next.early_stop = None;
        next.config = new.clone();
        next.planned = state.planned.clone().filter(|planned| planned != new);

        // The new config cannot tell that the genomes once learned, or were once selected.
        if state.generation > 0 {
            let so_far = Method::of_run(old, state.generation);
            next.ancestors_method =
                Some(state.ancestors_method.map_or(so_far, |own| own.and(so_far)));
        }

        inputs::find_players(registry, &start, &mut next)?;
        if new.tournament.openings != old.tournament.openings {
            next.openings = inputs::load_openings(new, &start)?;
        }

        if next.hall_of_fame.is_empty() {
            next.hall_of_fame.push(state.incumbent.clone());
        }
        trim_hall_of_fame(&mut next.hall_of_fame, new.tournament.hall_of_fame);

        if needs_restart(old, new) {
            let algorithm = Algorithm::new(registry, new, genes_of_run(&start, new)?)?;
            next.strategy = algorithm.restart(new, state.generation, next.strategy)?;
            next.parents.clear();
            let learners = state.learning.genomes.iter().cycle();
            next.learning.genomes = learners.take(new.population.size).cloned().collect();
        }
        Self::from_state(registry, next)
    }

    /// Tries each change that is still to come, so that a fault in one shows before any training.
    pub(super) fn check_planned_changes(&self, registry: &Registry) -> Result<()> {
        let Some(planned) = &self.state.planned else {
            return Ok(());
        };
        let mut generations: Vec<u32> = planned.changes.iter().map(|one| one.generation).collect();
        generations.retain(|&generation| generation >= self.state.generation);
        generations.dedup();

        let mut state = self.state.clone();
        for generation in generations {
            state.generation = generation;
            state = Self::in_next_stage(registry, &state)?.state;
        }
        Ok(())
    }

    /// Whether the run would end here with a best genome that has not been measured.
    pub(super) fn lacks_closing_score(&self) -> bool {
        let state = &self.state;
        let measure = &state.config.measure;
        let is_measured = measure.is_due_in(state.generation) || state.closing_score.is_some();
        self.may_measure_end && state.generation > 0 && measure.games > 0 && !is_measured
    }

    /// Whether it has games left to play.
    pub(crate) fn has_work(&self) -> bool {
        !self.state.is_finished() || self.lacks_closing_score()
    }

    /// Has its games played by another runner, which may use the present one.
    pub(crate) fn with_wrapped_runner(self, wrap: Wrap) -> Self {
        Self {
            runner: wrap(&self.state, self.runner),
            wrap: Some(wrap),
            ..self
        }
    }

    #[cfg(any(test, feature = "mpi"))]
    pub(crate) fn runner(&self) -> &dyn GameRunner {
        &*self.runner
    }
}

/// Fails if the config has a setting that only a registered game can have.
fn check_needs_no_registry(config: &Config) -> Result<()> {
    config.check()?;
    let key = if !config.tournament.opponents.is_empty() {
        "tournament.opponents"
    } else if !config.starts_at_random() {
        "population.start_from, tuning.player"
    } else if let OpeningSource::File(_) = config.tournament.opening_source() {
        "tournament.openings"
    } else if !config.changes.is_empty() {
        "stages"
    } else {
        return Ok(());
    };
    let problem = "only a registered game can name players, read openings or change its settings";
    let fix = "leave it out for a game of your own";
    Err(key_error(key, problem, fix))
}

/// Whether the strategy must start again from the present genomes, because its memory no longer
/// fits, or holds a step size that the user now wants to replace.
fn needs_restart(old: &Config, new: &Config) -> bool {
    let adapts_its_step = match new.strategy.kind.as_str() {
        "genetic" => new.mutation.kind == "self-adaptive",
        kind => matches!(kind, "cma" | "separable-cma"),
    };
    new.population.size != old.population.size
        || new.strategy.kind != old.strategy.kind
        || adapts_its_step && new.mutation.sigma != old.mutation.sigma
}
