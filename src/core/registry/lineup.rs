//! The players of a match or a run, entered by name.

use super::{engine_options::EngineOptions, game_spec::GameSpec, source::Source};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{
            Batch, Conditions, GameRunner, LocalRunner, Origin, Pairing, Participant, PlayPairing,
        },
        config::Network,
        device::{DeviceChoice, Offload},
        game::{MoveIndex, MoveIndexer, Notation},
        random::Streams,
        search::{DynModel, Settings},
        state::Genome,
    },
};
use std::{sync::Arc, time::Duration};

/// A runner to which players can still be added.
pub(crate) trait Lineup: GameRunner {
    /// Enters a fixed player. They are numbered from zero in the order of entry.
    fn add(&mut self, source: &Source, settings: Settings) -> Result<usize>;

    /// Has results say how long a fixed player took, against `clock` if it has one.
    fn time_moves(&mut self, player: usize, clock: Option<Duration>);

    /// Lets genes play, as this network with this search.
    fn set_network(&mut self, network: &Network, settings: Settings) -> Result<()>;

    /// Lets genes play, as the search settings of this genome.
    fn set_tuned_player(&mut self, player: &Genome, settings: Settings) -> Result<()>;

    /// Has its games played on this device, and not just on the CPU.
    fn set_device(&mut self, device: &DeviceChoice);

    /// If the device must be a GPU, says why these players cannot meet on one, if they cannot.
    fn check_device(&self, players: &[Participant<'_>], conditions: &Conditions) -> Result<()>;

    /// A fixed player's move after these moves from the start, with equal moves drawn at random.
    fn choose(&self, player: usize, moves: &[MoveIndex], seed: u64) -> Result<MoveIndex>;
}

pub(super) struct TypedLineup<G: Notation> {
    spec: Arc<GameSpec<G>>,
    engines: Option<EngineOptions>,
    runner: LocalRunner<G>,
    offload: Offload<G>,
}

impl<G: Notation> TypedLineup<G> {
    pub(super) fn new(spec: Arc<GameSpec<G>>, start: G, engines: Option<EngineOptions>) -> Self {
        let offload = Offload::new(spec.gpu.clone(), start.clone());
        let runner = LocalRunner {
            start,
            network: None,
            fixed_players: Vec::new(),
        };
        Self {
            spec,
            engines,
            runner,
            offload,
        }
    }
}

impl<G: Notation> GameRunner for TypedLineup<G> {
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        self.offload.prepare(batch, self.runner.prepare(batch))
    }

    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<Origin> {
        self.runner.origin(pairing, conditions, streams)
    }
}

impl<G: Notation> Lineup for TypedLineup<G> {
    fn add(&mut self, source: &Source, settings: Settings) -> Result<usize> {
        let LocalRunner {
            start,
            fixed_players,
            ..
        } = &mut self.runner;
        fixed_players.push(
            self.spec
                .contestant(source, start, settings, self.engines.as_ref())?,
        );
        let genome = source.genome(self.spec.info())?;
        let player = genome.map(|genome| (genome, settings));
        self.offload.fixed_players.push(player);
        Ok(fixed_players.len() - 1)
    }

    fn time_moves(&mut self, player: usize, clock: Option<Duration>) {
        if let Some(contestant) = self.runner.fixed_players.get_mut(player) {
            *contestant = contestant.timed(clock);
        }
    }

    fn set_network(&mut self, network: &Network, settings: Settings) -> Result<()> {
        let model = self.spec.build_network(network, &self.runner.start)?.model;
        self.runner.network = Some((model, settings));
        self.offload.network = Some((network.clone(), settings));
        Ok(())
    }

    fn set_tuned_player(&mut self, player: &Genome, settings: Settings) -> Result<()> {
        let network = self.spec.network_of(player, &self.runner.start)?;
        let evaluator = network.model.evaluator(&player.genes);
        let model = DynModel::tuning(evaluator, player.gives_chance());
        self.runner.network = Some((model, settings));
        Ok(())
    }

    fn set_device(&mut self, device: &DeviceChoice) {
        self.offload.choice = device.clone();
    }

    fn check_device(&self, players: &[Participant<'_>], conditions: &Conditions) -> Result<()> {
        self.offload.check(players, conditions)
    }

    fn choose(&self, player: usize, moves: &[MoveIndex], seed: u64) -> Result<MoveIndex> {
        let no_move = || Error::new(ErrorKind::Player, "the player has no legal move");
        let contestant = self.runner.fixed_players.get(player).ok_or_else(no_move)?;
        let mut indexer = MoveIndexer::new();
        let mut position = self.runner.start.clone();
        let moves = indexer.play(&mut position, moves);
        let mv = contestant.choose_once(&position, &moves, seed)?;
        indexer.index_of(&position, mv).ok_or_else(no_move)
    }
}
