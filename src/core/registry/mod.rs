//! Games, strategies and operators by name.

mod configs;

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{Board, Choices, Config, Parameters, Setup, key_error, read},
        device::{Device, DeviceChoice},
        engine::{AllowedCommands, EngineOptions},
        error::excerpt,
        evolve::{self, BuildStrategy, Crossover, Mutation, Operators, Selection, Strategy},
        game::Notation,
        position::{AnyPosition, Position, TypedPosition},
        spec::{GameInfo, GameSpec, NetworkInfo},
        state::Genome,
    },
};
use std::sync::Arc;

/// The games, strategies and operators that configs and files can name.
///
/// Add your own, and pass the registry to
/// [`Trainer::with_registry`](crate::train::Trainer::with_registry), or to `evoku::cli::run` for
/// the whole command line. Something added under a name that is taken replaces what was there.
///
/// ```
/// use evoku::{Registry, evolve::{Crossover, Stream}, train::Trainer};
///
/// /// Each gene is the larger of the parents'.
/// struct Largest;
///
/// impl Crossover for Largest {
///     fn cross(&self, child: &mut [f32], other: &[f32], _stream: &mut Stream) {
///         for (gene, other) in child.iter_mut().zip(other) {
///             *gene = gene.max(*other);
///         }
///     }
/// }
///
/// let mut registry = Registry::built_in();
/// registry.add_crossover("largest", |_parameters| Ok(Box::new(Largest)));
/// let config = registry.parse_config("population.size = 4\ncrossover.kind = 'largest'")?;
/// assert!(Trainer::with_registry(&registry, &config)?.step()?.is_some());
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Registry {
    games: Choices<Arc<RegisteredGame>>,
    strategies: Choices<BuildStrategy>,
    operators: Operators,
    /// Set by a program that lets outside engines play.
    pub(crate) engines: Option<EngineOptions>,
    /// Which of the engines that a run names may be started.
    pub(crate) commands: AllowedCommands,
    /// Where runs play their games.
    pub(crate) device: DeviceChoice,
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    /// The built-in strategies and operators, and no game.
    pub fn new() -> Self {
        Self {
            games: Choices::default(),
            strategies: evolve::strategies(),
            operators: Operators::built_in(),
            engines: None,
            commands: Default::default(),
            device: DeviceChoice::default(),
        }
    }

    /// Adds a game. The first is played unless another is named.
    pub fn add_game<G: Notation>(&mut self, spec: GameSpec<G>) -> &mut Self {
        let name = spec.info.name.clone();
        let spec = Arc::new(spec);
        let hide = |start: &G| TypedPosition::boxed(&spec, start.clone());
        let game = RegisteredGame {
            info: spec.info.clone(),
            earlier_starts: spec.earlier_starts.iter().map(hide).collect(),
            start: Box::new(move |board| Ok(TypedPosition::boxed(&spec, spec.start(board)?))),
        };
        self.games.add(&name, Arc::new(game));
        self
    }

    /// Sets where the trainers that are made from now on play their games: on the CPU, unless this
    /// is called. A GPU needs the feature `gpu`.
    pub fn set_device(&mut self, device: Device) -> &mut Self {
        self.device = DeviceChoice::default();
        self.device.choose(device);
        self
    }

    /// The name of the adapter on which those trainers have played any game, or else `cpu`.
    pub fn device_name(&self) -> String {
        self.device.name()
    }

    /// Adds a value of `strategy.kind`. `build` gets the config's keys, and may use the operators
    /// that the config names. Besides the keys it can read `network.genes` and
    /// `network.genes_per_neuron`.
    pub fn add_strategy(
        &mut self,
        name: &str,
        build: impl Fn(&Parameters, &Operators) -> Result<Box<dyn Strategy>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.strategies.add(name, Arc::new(build));
        self
    }

    /// Adds a value of `selection.kind`.
    pub fn add_selection(
        &mut self,
        name: &str,
        build: impl Fn(&Parameters) -> Result<Box<dyn Selection>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.operators.selections.add(name, Arc::new(build));
        self
    }

    /// Adds a value of `crossover.kind`.
    pub fn add_crossover(
        &mut self,
        name: &str,
        build: impl Fn(&Parameters) -> Result<Box<dyn Crossover>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.operators.crossovers.add(name, Arc::new(build));
        self
    }

    /// Adds a value of `mutation.kind`.
    pub fn add_mutation(
        &mut self,
        name: &str,
        build: impl Fn(&Parameters) -> Result<Box<dyn Mutation>> + Send + Sync + 'static,
    ) -> &mut Self {
        self.operators.mutations.add(name, Arc::new(build));
        self
    }

    /// The strategy that a config names, for an [`Optimizer`](crate::evolve::Optimizer). No network
    /// is involved, so per-neuron crossover treats every gene as a neuron.
    pub fn strategy(&self, config: &Config) -> Result<Box<dyn Strategy>> {
        self.build_strategy(&Parameters::for_strategy(config, 1, 1))
    }

    pub(crate) fn build_strategy(&self, parameters: &Parameters) -> Result<Box<dyn Strategy>> {
        let name = &read!(parameters, strategy.kind);
        self.strategies.choose("strategy.kind", name)?(parameters, &self.operators)
    }

    /// Every game, the default one first.
    pub(crate) fn games(&self) -> impl Iterator<Item = &GameInfo> {
        self.games.values().map(|game| &game.info)
    }

    /// The game of this name, or without a name the default one.
    pub(crate) fn game(&self, name: Option<&str>) -> Result<&GameInfo> {
        Ok(&self.registered_game(name)?.info)
    }

    /// The first position of a game.
    pub(crate) fn start(&self, setup: &Setup) -> Result<Position> {
        let game = self.registered_game(Some(&setup.game))?;
        let info = &game.info;
        let usual = Board::default();
        if !info.has_board_choice && setup.board != usual {
            let key = if setup.board.size == usual.size {
                "board.rule"
            } else {
                "board.size"
            };
            let problem = format!("{} has no choice of board", info.name);
            return Err(key_error(key, problem, "remove the key"));
        }
        let setup = Setup {
            game: info.name.clone(),
            board: setup.board.clone(),
        };
        let rules = (game.start)(&setup.board)?;
        Ok(Position::new(rules, setup, self.engines.clone()))
    }

    /// The network of a genome, which is checked against its genes.
    pub(crate) fn network_of(&self, genome: &Genome) -> Result<NetworkInfo> {
        self.start(&genome.setup)?.network_of(genome)
    }

    fn registered_game(&self, name: Option<&str>) -> Result<&Arc<RegisteredGame>> {
        let game = name.map_or(self.games.values().next(), |name| self.games.get(name));
        game.ok_or_else(|| {
            let name = excerpt(name.unwrap_or_default());
            let problem = format!("the game `{name}` is not registered");
            let names = self.games.names().collect::<Vec<_>>().join("`, `");
            let fix = match names.as_str() {
                "" => "add a game to the registry",
                _ => &format!("this program plays `{names}`; use one that registers that game"),
            };
            Error::new(ErrorKind::Config, problem).fix(fix)
        })
    }
}

/// A [`GameSpec`] whose game's type is hidden. Its positions reach the rest of the spec.
struct RegisteredGame {
    info: GameInfo,
    start: Box<StartOnBoard>,
    earlier_starts: Vec<Box<dyn AnyPosition>>,
}

type StartOnBoard = dyn Fn(&Board) -> Result<Box<dyn AnyPosition>> + Send + Sync;
