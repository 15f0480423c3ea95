//! The players of a match or a run, entered by name.

use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{
            Batch, Conditions, Contestant, GameRunner, Genomes, PairOrigin, Pairing, Participant,
            PlayPairing,
        },
        config::{Network, Tuning},
        device::{DeviceChoice, Offload},
        engine::{AllowedCommands, EngineOptions, Player, Program},
        game::Notation,
        random::Streams,
        search::{self, DynModel, Limit, Settings},
        spec::{GameSpec, PlayerName, Source},
        state::Genome,
    },
};
use std::sync::{Arc, OnceLock};

/// A runner to which players can still be added.
pub(crate) trait Lineup: GameRunner {
    /// Enters a fixed player. They are numbered from zero in the order of entry.
    fn add(&mut self, source: &Source, settings: Settings) -> Result<()>;

    /// Has the outside engines that are entered from now on start at their first game, and only if
    /// the user allows their commands.
    fn start_engines_late(&mut self, allowed: &AllowedCommands);

    /// Lets genes play, as the parameters of an outside engine. It starts late.
    fn set_tuned_engine(&mut self, tuning: &Tuning) -> Result<()>;

    /// Enters the tuned engine with its starting values.
    fn add_tuned_engine(&mut self) -> Result<()>;

    /// Lets genes play, as this network with this search.
    fn set_network(
        &mut self,
        network: &Network,
        settings: Settings,
        tuning: search::Tuning,
    ) -> Result<()>;

    /// Lets genes play, as the search settings of this genome.
    fn set_tuned_player(&mut self, player: &Genome, settings: Settings) -> Result<()>;

    /// Has its games played on this device, and not just on the CPU.
    fn set_device(&mut self, device: &DeviceChoice);

    /// If the device must be a GPU, says why these players cannot meet on one, if they cannot.
    fn check_device(&self, players: &[Participant<'_>], conditions: &Conditions) -> Result<()>;
}

pub(super) struct TypedLineup<G: Notation> {
    spec: Arc<GameSpec<G>>,
    engines: Option<EngineOptions>,
    offload: Offload<G>,
    /// With these, engines start late.
    allowed: Option<AllowedCommands>,
}

/// The command that starts a tuned engine with the values of these genes, and its clock.
pub(crate) fn tuned_command(tuning: &Tuning, genes: &[f32]) -> Result<(String, Limit)> {
    let player = tuning.player_with(genes);
    let PlayerName { name, limit } = PlayerName::parse(&player)?;
    match (name.split_once(':'), limit) {
        (Some((_, command)), Some(clock @ Limit::Time(_))) => Ok((command.to_owned(), clock)),
        _ => Err(Error::argument("an engine is tuned on a clock")
            .fix("end its name with a time, as in @100ms")),
    }
}

impl<G: Notation> TypedLineup<G> {
    pub(super) fn boxed(
        spec: &Arc<GameSpec<G>>,
        start: &G,
        engines: Option<EngineOptions>,
    ) -> Box<dyn Lineup> {
        Box::new(Self {
            spec: spec.clone(),
            engines,
            offload: Offload::new(spec.gpu.clone(), start.clone()),
            allowed: None,
        })
    }

    /// An outside engine that starts at its first game. A tuned one is then tried on its clock.
    fn late_engine(&self, command: String, tuned_at: Option<Settings>) -> Result<Player<G>> {
        let start = self.offload.cpu.start.clone();
        let launch = self.spec.launcher(&start, self.engines.as_ref())?;
        let allowed = self.allowed.clone().unwrap_or_default();
        let first = command.clone();
        let launch = move || -> Result<Arc<Program<G>>> {
            // To allow a tuned command with its starting values is to allow it with any others.
            allowed.check(&first)?;
            let program = launch(&first)?;
            if let Some(clock) = &tuned_at {
                let engine = Player::Outside(program.clone(), first.clone());
                try_starting_values(&engine, &start, clock)?;
            }
            Ok(program)
        };
        let started = OnceLock::new();
        let connect = move |command: &str| started.get_or_init(&launch).clone()?(command);
        Ok(Player::Outside(Arc::new(connect), command))
    }
}

/// Asks a tuned engine for a move. Once it has shown that it can play with its starting values, a
/// fault is blamed on the values of the moment, and only loses a game.
fn try_starting_values<G: Notation>(engine: &Player<G>, start: &G, clock: &Settings) -> Result<()> {
    match engine.engine(start)?.go(clock, |_| {}) {
        Err(error) if error.kind() == ErrorKind::Player => {
            let fix =
                "choose starting values with which it plays; --engine-log DIR saves its words";
            Err(Error::argument(format!("with its starting values, {error}")).fix(fix))
        }
        answer => answer.map(drop),
    }
}

impl<G: Notation> GameRunner for TypedLineup<G> {
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        self.offload.prepare(batch)
    }

    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<PairOrigin> {
        self.offload.cpu.origin(pairing, conditions, streams)
    }
}

impl<G: Notation> Lineup for TypedLineup<G> {
    fn add(&mut self, source: &Source, settings: Settings) -> Result<()> {
        let start = &self.offload.cpu.start;
        let player = match (source, &self.allowed) {
            (Source::Engine(command), Some(_)) => self.late_engine(command.clone(), None)?,
            _ => self.spec.player(source, start, self.engines.as_ref())?,
        };
        let mut contestant = Contestant::of(player, settings);
        contestant.swap2 = self.spec.swap2;
        let genome = self.spec.genome(source, start)?;
        contestant.genome = genome.map(|genome| Arc::new((genome.network, genome.genes)));
        self.offload.cpu.fixed_players.push(contestant);
        Ok(())
    }

    fn start_engines_late(&mut self, allowed: &AllowedCommands) {
        self.allowed = Some(allowed.clone());
    }

    fn set_tuned_engine(&mut self, tuning: &Tuning) -> Result<()> {
        let (command, limit) = tuned_command(tuning, &[])?;
        let clock = Settings::new(limit);
        let engine = self.late_engine(command, Some(clock))?;
        let tuning = tuning.clone();
        let compile = Box::new(move |genes: &[f32]| {
            let mut engine = engine.clone();
            if let Player::Outside(_, command) = &mut engine {
                (*command, _) = tuned_command(&tuning, genes).ok()?;
            }
            Some(Contestant::of(engine, clock))
        });
        self.offload.cpu.genomes = Some(Genomes {
            compile,
            bytes: 0,
            network: None,
        });
        Ok(())
    }

    fn add_tuned_engine(&mut self) -> Result<()> {
        let cpu = &mut self.offload.cpu;
        // With no genes, every parameter keeps its starting value.
        let tuned = cpu.genomes.as_ref().and_then(|it| (it.compile)(&[]));
        let engine = tuned.ok_or_else(|| Error::argument("this run tunes no engine"))?;
        cpu.fixed_players.push(engine);
        Ok(())
    }

    fn set_network(
        &mut self,
        network: &Network,
        settings: Settings,
        tuning: search::Tuning,
    ) -> Result<()> {
        let model = self
            .spec
            .build_network(network, &self.offload.cpu.start)?
            .model;
        let mut genomes = Genomes::of_model(model.with_tuning(tuning), settings);
        genomes.network = Some((network.clone(), settings));
        self.offload.cpu.genomes = Some(genomes);
        Ok(())
    }

    fn set_tuned_player(&mut self, player: &Genome, settings: Settings) -> Result<()> {
        let network = self.spec.network_of(player, &self.offload.cpu.start)?;
        let evaluator = network.model.evaluator(&player.genes);
        let model = DynModel::tuning(evaluator, player.tuning());
        self.offload.cpu.genomes = Some(Genomes::of_model(model, settings));
        Ok(())
    }

    fn set_device(&mut self, device: &DeviceChoice) {
        self.offload.choice = device.clone();
    }

    fn check_device(&self, players: &[Participant<'_>], conditions: &Conditions) -> Result<()> {
        self.offload.check(players, conditions)
    }
}
