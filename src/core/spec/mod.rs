//! All that evoku needs to know of a game besides its rules, in the game's own types.

mod info;
mod network;
mod player;

pub(crate) use info::{GameInfo, PlayDefaults, RecordFormatInfo};
pub use network::GameNetwork;
pub(crate) use network::NetworkInfo;
pub(crate) use player::{PlayerName, Source};

use player::no_such_player;

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::AnswerSwap2,
        config::{Board, Choices, MAX_BEAM, Network, Parameters, key_error, normal_name},
        device::Gpu,
        engine::{Engine, EngineOptions, Player, Program, no_evaluator},
        error::excerpt,
        eval::{Evaluator, Inputs},
        game::Notation,
        record::RecordFormat,
        search::DynEvaluator,
        state::Genome,
    },
};
use std::sync::Arc;

type Start<G> = Box<dyn Fn(&Board) -> Result<G> + Send + Sync>;
type BuildNetwork<G> = Box<dyn Fn(&G, &Parameters) -> Result<GameNetwork<G>> + Send + Sync>;
type MakeEvaluator<G> = Box<dyn Fn() -> DynEvaluator<G> + Send + Sync>;
/// Starts the engine of a command, to play from this first position.
type LaunchEngine<G> = fn(&str, &G, &EngineOptions) -> Result<Arc<Program<G>>>;

/// A game's name, first position, networks, players and defaults. Added to a
/// [`Registry`](crate::Registry), it gives the game every command.
///
/// ```
/// use evoku::{GameSpec, Registry, game::tictactoe::TicTacToe};
///
/// let spec = GameSpec::new("noughts", TicTacToe::default())
///     .sigmoid_network("board")
///     .config("default", "generations = 3\npopulation.size = 8");
/// let mut registry = Registry::new();
/// registry.add_game(spec);
/// assert!(registry.load_config("default")?.to_string().contains(r#"game = "noughts""#));
/// # Ok::<(), evoku::Error>(())
/// ```
pub struct GameSpec<G: Notation> {
    pub(crate) info: GameInfo,
    start: Start<G>,
    /// The first position under each earlier edition of the rules, the oldest first.
    pub(crate) earlier_starts: Vec<G>,
    networks: Choices<BuildNetwork<G>>,
    hand_written: Choices<MakeEvaluator<G>>,
    specialists: Vec<Specialist<G>>,
    pub(crate) record_formats: Vec<RecordFormat<G>>,
    pub(crate) opening_notation: Option<OpeningNotation<G>>,
    launch_engine: Option<LaunchEngine<G>>,
    pub(crate) swap2: Option<AnswerSwap2<G>>,
    pub(crate) gpu: Option<Arc<dyn Gpu<G>>>,
}

/// The genome with which `champion` plays on some boards, in place of its usual one.
struct Specialist<G> {
    suits: fn(&G) -> bool,
    genome: &'static [u8],
}

/// The forms in which other programs write a game's openings.
pub(crate) struct OpeningNotation<G: Notation> {
    /// A line in the game's own notation, from one in any of those forms.
    pub translate: fn(&G, &str) -> Result<String>,
    /// An opening as offsets from the centre, or else as moves run together.
    pub write: fn(&G, &[G::Move], bool) -> String,
}

impl<G: Notation> GameSpec<G> {
    /// A game that always begins at `start`. Its files carry this name, so keep it for good.
    pub fn new(name: &str, start: G) -> Self {
        let mut spec = Self::with_boards(name, move |_| Ok(start.clone()));
        spec.info.has_board_choice = false;
        spec
    }

    /// A game whose first position depends on `[board]`, or on `--size` and `--rule`.
    pub fn with_boards(
        name: &str,
        start: impl Fn(&Board) -> Result<G> + Send + Sync + 'static,
    ) -> Self {
        Self {
            info: GameInfo {
                name: normal_name(name),
                label: name.to_owned(),
                has_board_choice: true,
                ..GameInfo::default()
            },
            start: Box::new(start),
            earlier_starts: Vec::new(),
            networks: Choices::default(),
            hand_written: Choices::default(),
            specialists: Vec::new(),
            record_formats: Vec::new(),
            opening_notation: None,
            launch_engine: None,
            swap2: None,
            gpu: None,
        }
    }

    /// Keeps an edition of the rules that has been corrected, for the configs whose `rules_edition`
    /// names it. Add the oldest first, and give the game's defaults the number that follows.
    pub(crate) fn earlier_rules(mut self, start: G) -> Self {
        self.earlier_starts.push(start);
        self
    }

    /// Sets the name that the page's menu shows, such as `Connect Four`.
    pub fn label(mut self, label: &str) -> Self {
        label.clone_into(&mut self.info.label);
        self
    }

    /// Adds a value of `network.kind`; the first is the default. `build` gets the first position
    /// and the `network.*` keys.
    pub fn network(
        mut self,
        kind: &str,
        build: impl Fn(&G, &Parameters) -> Result<GameNetwork<G>> + Send + Sync + 'static,
    ) -> Self {
        self.networks.add(kind, Box::new(build));
        self.info.network_kinds = self.networks.names().map(str::to_owned).collect();
        self
    }

    /// Adds a [`SigmoidNetwork`](crate::eval::SigmoidNetwork) of `network.hidden` units.
    pub fn sigmoid_network(self, kind: &str) -> Self
    where
        G: Inputs,
    {
        self.network(kind, |_, parameters| {
            Ok(GameNetwork::sigmoid(parameters.count("network.hidden")?))
        })
    }

    /// Adds a player with a hand-written evaluator, which `make` builds when it is needed. Runs
    /// are measured against the first, which is by custom called `classic`.
    pub fn hand_written<E: Evaluator<G>>(
        mut self,
        name: &str,
        make: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self {
        self.hand_written
            .add(name, Box::new(move || DynEvaluator::new(make())));
        self.info.hand_written = self.hand_written.names().map(str::to_owned).collect();
        self
    }

    /// Adds a player from the bytes of a genome file. Add the strongest first, as `champion`.
    pub fn champion(mut self, name: &str, genome: &'static [u8]) -> Self {
        self.info.champions.add(name, genome);
        self
    }

    /// Has `champion` play with this genome from any first position that it `suits`.
    pub(crate) fn specialist(mut self, suits: fn(&G) -> bool, genome: &'static [u8]) -> Self {
        self.specialists.push(Specialist { suits, genome });
        self
    }

    /// Adds an embedded config. The first one holds the game's defaults.
    pub fn config(mut self, name: &str, toml: &'static str) -> Self {
        self.info.configs.add(name, toml);
        self
    }

    /// Sets the usual search: its depth (2 unless set), and how many moves it tries at each node
    /// (0, for all, unless set).
    pub fn search(mut self, depth: u8, beam: usize) -> Self {
        self.info.play_defaults.depth = depth.clamp(1, 12);
        self.info.play_defaults.beam = beam.min(MAX_BEAM);
        self
    }

    /// Sets how many random moves usually open a game (4 unless set).
    pub fn opening_plies(mut self, plies: usize) -> Self {
        self.info.play_defaults.opening_plies = plies.min(40);
        self
    }

    /// Has training warn when the mean length of its games leaves this range, or when a smaller
    /// share of them than this are distinct.
    pub fn healthy_games(
        mut self,
        length: std::ops::RangeInclusive<f64>,
        distinct_share: f64,
    ) -> Self {
        self.info.play_defaults.healthy_length = length;
        self.info.play_defaults.healthy_distinct_share = distinct_share;
        self
    }

    /// Adds a record format.
    pub(crate) fn record_format(mut self, format: RecordFormat<G>) -> Self {
        self.info.record_formats.push(RecordFormatInfo {
            extension: format.extension,
            is_usual: format.is_usual,
            is_written: format.write.is_some(),
            holds_many_games: format.holds_many_games,
            holds_setup: format.holds_setup,
        });
        self.record_formats.push(format);
        self
    }

    pub(crate) fn opening_notation(mut self, notation: OpeningNotation<G>) -> Self {
        self.opening_notation = Some(notation);
        self
    }

    /// Lets genomes play on a GPU.
    #[cfg(feature = "gpu")]
    pub(crate) fn gpu(mut self, gpu: impl Gpu<G> + 'static) -> Self {
        self.gpu = Some(Arc::new(gpu));
        self
    }

    /// Lets its games open by Swap2. No game of it may end within six moves.
    pub(crate) fn swap2(mut self) -> Self {
        self.swap2 = Some(Engine::swap2);
        self.info.has_swap2 = true;
        self
    }

    /// Lets `engine:COMMAND` play.
    pub(crate) fn engines(mut self, launch: LaunchEngine<G>) -> Self {
        self.launch_engine = Some(launch);
        self.info.plays_engines = true;
        self
    }
}

/// Looking things up in the game's own types.
impl<G: Notation> GameSpec<G> {
    pub(crate) fn start(&self, board: &Board) -> Result<G> {
        (self.start)(board)
    }

    /// The network of this description, if it can play on the board of `start`.
    pub(crate) fn build_network(&self, network: &Network, start: &G) -> Result<GameNetwork<G>> {
        let kind = &network.kind;
        let Some(build) = self.networks.get(kind) else {
            let problem = format!("{} has no `{}` network", self.info.name, excerpt(kind));
            let fix = format!("write {}", self.info.network_kinds.join(" or "));
            return Err(key_error("network.kind", problem, fix));
        };
        let parameters = network.parameters();
        let mut built = build(start, &parameters)?;
        built.keys = parameters.key_use();
        Ok(built)
    }

    /// The network that a genome's genes are for, if it can play on the board of `start`.
    pub(crate) fn network_of(&self, genome: &Genome, start: &G) -> Result<GameNetwork<G>> {
        self.info.check_plays(genome)?;
        let network = self.build_network(&genome.network, start)?;
        let found = genome.genes.len();
        let needed = network.model.gene_count;
        if found != needed {
            let problem = format!("there are {found} genes where its network has {needed}");
            return Err(Error::new(ErrorKind::Damaged, problem).fix("restore the file from a copy"));
        }
        Ok(network)
    }

    /// The genome with which a player plays on the board of `start`, if it has one.
    pub(crate) fn genome(&self, source: &Source, start: &G) -> Result<Option<Genome>> {
        let is_suited = |specialist: &&Specialist<G>| (specialist.suits)(start);
        match self.specialists.iter().find(is_suited) {
            Some(specialist) if *source == Source::champion() => {
                Genome::from_bytes(specialist.genome).map(Some)
            }
            _ => source.usual_genome(&self.info),
        }
    }

    /// A player's evaluator, if it has one.
    pub(crate) fn evaluator(&self, source: &Source, start: &G) -> Result<DynEvaluator<G>> {
        if let Some(genome) = self.genome(source, start)? {
            let model = self.network_of(&genome, start)?.model;
            return Ok(model.evaluator(&genome.genes).with_tuning(genome.tuning()));
        }
        let Source::HandWritten(name) = source else {
            return Err(no_evaluator());
        };
        let make = self
            .hand_written
            .get(name)
            .ok_or_else(|| no_such_player(&self.info, name))?;
        Ok(make())
    }

    /// A player, ready to make engines. An outside program is started.
    pub(crate) fn player(
        &self,
        source: &Source,
        start: &G,
        engines: Option<&EngineOptions>,
    ) -> Result<Player<G>> {
        Ok(match source {
            Source::Random => Player::Random,
            Source::Engine(command) => {
                let launch = self.launcher(start, engines)?;
                Player::Outside(launch(command)?, command.clone())
            }
            _ => Player::Search(self.evaluator(source, start)?),
        })
    }

    /// What starts the outside program of a command. Without `engines`, that is refused.
    pub(crate) fn launcher(
        &self,
        start: &G,
        engines: Option<&EngineOptions>,
    ) -> Result<impl Fn(&str) -> Result<Arc<Program<G>>> + use<G>> {
        let Some(launch) = self.launch_engine else {
            let problem = format!("outside engines cannot play {}", self.info.name);
            return Err(Error::argument(problem).fix("choose another player"));
        };
        let Some(options) = engines.cloned() else {
            return Err(Error::argument("an outside engine cannot play here")
                .fix("name a genome, a run, champion or classic"));
        };
        let start = start.clone();
        Ok(move |command: &str| launch(command, &start, &options))
    }
}
