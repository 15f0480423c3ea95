//! Games, strategies and operators by name, and the configs that name them.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{
            Board, Choices, Config, ConfigBuilder, Parameters, SearchKeys, Setup, key_error, read,
            unknown_name,
        },
        device::{Device, DeviceChoice},
        engine::{AllowedCommands, EngineOptions, Player},
        error::excerpt,
        evolve::{self, BuildStrategy, Crossover, Mutation, Operators, Selection, Strategy},
        game::{Game, Notation},
        position::{AnyPosition, Position, TypedPosition},
        search::{Settings, Tuning},
        spec::{GameInfo, GameSpec, NetworkInfo, Source},
        state::Genome,
    },
};
use std::{any::Any, path::Path, sync::Arc};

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
        let shared = spec.clone();
        let make_player: MakePlayer<G> = Box::new(move |who, at| shared.player(who, at, None));
        let game = RegisteredGame {
            make_player: Box::new(make_player),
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

    /// A player of the game whose positions have the type `G`, if that is registered.
    pub(crate) fn typed_player<G: Game>(&self, who: &Source, at: &G) -> Option<Result<Player<G>>> {
        let mut makers = self.games.values().map(|game| &game.make_player);
        let make = makers.find_map(|make| make.downcast_ref::<MakePlayer<G>>())?;
        Some(make(who, at))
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
    /// A [`MakePlayer`] of its game.
    make_player: Box<dyn Any + Send + Sync>,
    start: Box<StartOnBoard>,
    earlier_starts: Vec<Box<dyn AnyPosition>>,
}

type MakePlayer<G> = Box<dyn Fn(&Source, &G) -> Result<Player<G>> + Send + Sync>;
type StartOnBoard = dyn Fn(&Board) -> Result<Box<dyn AnyPosition>> + Send + Sync;

// Configs: their games' defaults, the embedded ones, and the names in them.
impl Registry {
    /// Reads TOML text. Keys that it leaves out take their game's defaults.
    ///
    /// ```
    /// let config = evoku::Registry::built_in().parse_config("seed = 3")?;
    /// assert!(config.to_string().contains("[population]\nsize = 48"));
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn parse_config(&self, text: &str) -> Result<Config> {
        self.resolve(&ConfigBuilder::from_text(text, None)?)
    }

    /// Reads a TOML file or, if there is no such file, the embedded config of that name. `default`
    /// is the first game's defaults.
    ///
    /// ```
    /// let registry = evoku::Registry::built_in();
    /// assert_eq!(registry.load_config("default")?, registry.parse_config("")?);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn load_config(&self, path_or_name: impl AsRef<Path>) -> Result<Config> {
        self.resolve(&self.open_config(path_or_name.as_ref())?)
    }

    /// A config with one key changed, written as `population.size=64`. It holds in every stage.
    ///
    /// ```
    /// let registry = evoku::Registry::built_in();
    /// let config = registry.change_config(&registry.parse_config("seed = 1")?, "seed=2")?;
    /// assert_eq!(config, registry.parse_config("seed = 2")?);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn change_config(&self, config: &Config, assignment: &str) -> Result<Config> {
        let mut builder = ConfigBuilder::from_text(&config.to_string(), None)?;
        builder.set(assignment, "the change")?;
        self.resolve(&builder)
    }

    /// The settings of a file or an embedded config, to which more can be added.
    pub(crate) fn open_config(&self, path: &Path) -> Result<ConfigBuilder> {
        // A run folder may well be called `quick` too, so only a file comes first.
        if path.is_file() {
            return ConfigBuilder::from_file(path);
        }
        let typed_name = path.to_string_lossy();
        let lowered = typed_name.to_lowercase();
        let name = lowered
            .trim_start_matches("configs/")
            .trim_end_matches(".toml");
        if name == "default" {
            return Ok(ConfigBuilder::default());
        }
        for (index, game) in self.games().enumerate() {
            if let Some(text) = game.configs.get(name) {
                // A game's first config is its defaults, which give way to what `--from` brings.
                let is_defaults = game.configs.values().next() == Some(text);
                let text = if is_defaults { "" } else { text };
                let mut builder = ConfigBuilder::embedded(text, &typed_name)?;
                if index > 0 && builder.game().is_none() {
                    builder.set(&format!("game='{}'", game.name), "its game")?;
                }
                return Ok(builder);
            }
        }
        if path.exists() {
            return ConfigBuilder::from_file(path);
        }
        let names: Vec<&str> = self.embedded_config_names().collect();
        let fix = format!("name a TOML file or one of: {}", names.join(", "));
        let problem = "there is no such file or embedded config";
        Err(Error::new(ErrorKind::Unreadable, problem)
            .in_file(path)
            .fix(fix))
    }

    pub(crate) fn embedded_config_names(&self) -> impl Iterator<Item = &str> {
        self.games().flat_map(|game| game.configs.names())
    }

    /// Fills in the game's defaults, and checks every name.
    pub(crate) fn resolve(&self, builder: &ConfigBuilder) -> Result<Config> {
        let game = self
            .game(builder.game())
            .map_err(|error| builder.locate(error.at("game")))?;
        let own_defaults = game.configs.values().next().copied().unwrap_or_default();
        let mut config = builder.build(&[&game.implied_config(), own_defaults])?;
        config.game.clone_from(&game.name);
        self.check_names(&config)
            .map_err(|error| builder.locate(error))?;
        Ok(config)
    }

    /// The first position of a game, or of the default one, on the board that its defaults name.
    pub(crate) fn usual_start(&self, game: Option<&str>) -> Result<Position> {
        self.start(&self.usual_config(game)?.setup())
    }

    /// The first position of a run's games, under the edition of the rules that its config names.
    pub(crate) fn start_of_run(&self, config: &Config) -> Result<Position> {
        self.start_by_edition(&config.setup(), config.rules_edition)
    }

    /// The first position of a game under this edition of its rules, counted from 1.
    pub(crate) fn start_by_edition(&self, setup: &Setup, edition: u32) -> Result<Position> {
        let start = self.start(setup)?;
        let game = self.registered_game(Some(&setup.game))?;
        let index = edition.saturating_sub(1) as usize;
        if let Some(rules) = game.earlier_starts.get(index) {
            return Ok(start.with_rules(rules.boxed_clone()));
        }
        // Today's edition is the one after the last of the earlier ones.
        if index > game.earlier_starts.len() {
            let problem = format!("{}'s rules have no edition {edition}", setup.game);
            let fix = "leave it out, or upgrade evoku if a later release wrote it";
            return Err(key_error("rules_edition", problem, fix));
        }
        Ok(start)
    }

    /// The defaults of a game, or of the default one.
    pub(crate) fn usual_config(&self, game: Option<&str>) -> Result<Config> {
        let mut builder = ConfigBuilder::default();
        builder.set(&format!("game='{}'", self.game(game)?.name), "the game")?;
        self.resolve(&builder)
    }

    /// Whether the network suits the game is left to the trainer, so that a config can have its
    /// game and its network changed one after the other.
    fn check_names(&self, config: &Config) -> Result<()> {
        self.start_of_run(config)?;
        let mut kinds: Vec<&str> = Vec::new();
        for kind in self.games().flat_map(|game| &game.network_kinds) {
            if !kinds.contains(&kind.as_str()) {
                kinds.push(kind);
            }
        }
        if !kinds.is_empty() && !kinds.contains(&config.network.kind.as_str()) {
            return Err(unknown_name(&config.network.kind, &kinds).at("network.kind"));
        }
        // An operator's name must be known even if the strategy does not use it.
        let Operators {
            selections,
            crossovers,
            mutations,
        } = &self.operators;
        for stage in config.stages()? {
            if stage.search.genes.len() > Tuning::MOST_GENES {
                let problem = format!("the full search has only {} settings", Tuning::MOST_GENES);
                return Err(key_error("search.genes", problem, "shorten the list"));
            }
            self.strategies
                .choose("strategy.kind", &stage.strategy.kind)?;
            selections.choose("selection.kind", &stage.selection.kind)?;
            crossovers.choose("crossover.kind", &stage.crossover.kind)?;
            mutations.choose("mutation.kind", &stage.mutation.kind)?;
        }
        Ok(())
    }
}

impl SearchKeys {
    pub(crate) fn settings(&self) -> Settings {
        if self.nodes > 0 {
            return Settings::nodes(self.nodes)
                .with_whole_iterations(self.whole_iterations)
                .afresh(self.afresh)
                .with_beam(self.beam)
                .for_training();
        }
        Settings::depth(self.depth)
            .with_beam(self.beam)
            .with_threats(self.threats)
            .for_training()
    }
}

impl Config {
    /// How both sides choose their moves in the games that measure, as in `depth 1, epsilon 0.1`.
    pub(crate) fn describe_play(&self) -> String {
        let search = match self.tuning.move_time() {
            Some(time) => format!("{time} a move"),
            None => self.search.settings().to_string(),
        };
        match self.tournament.epsilon {
            0.0 => search,
            epsilon => format!("{search}, epsilon {epsilon}"),
        }
    }
}
