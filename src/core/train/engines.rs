//! A run's runner, and the outside engines among its fixed players.
//!
//! Setting a trainer up starts no engine. One starts when it is to play, and only if the user allows
//! its command.

use super::{
    conditions,
    inputs::{command_of, players_after},
};
use crate::{
    Result,
    core::{
        arena::{Batch, Conditions, GameRunner, Origin, Pairing, Participant, PlayPairing},
        config::{Config, ConfigBuilder, LearningKind},
        random::Streams,
        registry::{Lineup, Registry, Source},
        search::Settings,
        state::{Genome, Opponent, TrainingState},
    },
};
use std::sync::OnceLock;

const OPPONENTS: &str = "tournament.opponents";
const TUNED: &str = "tuning.player";
const MEASURED: &str = "measure.opponent";

impl Registry {
    /// Allows the commands that the user has typed among the flags that made this config.
    pub(crate) fn allow_typed_engines(&self, builder: &ConfigBuilder, config: &Config) {
        let tuned = config
            .tuning
            .is_of_engine()
            .then(|| config.tuning.player_with(&[]));
        let tuned = tuned.iter().map(|name| (TUNED, name));
        for (key, name) in players_of(config).chain(tuned) {
            if let Some(command) = command_of(self, name).filter(|_| builder.has_flag_for(key)) {
                self.commands.allow(command);
            }
        }
    }

    /// Fails unless the user allows every engine that a run meets in `generation` or later.
    pub(crate) fn check_engines_allowed(&self, config: &Config, generation: u32) -> Result<()> {
        for name in players_after(config, generation)? {
            if let Some(command) = command_of(self, &name) {
                let allowed = self.commands.check(&command);
                allowed.map_err(|error| error.under(key_of(config, &name)))?;
            }
        }
        Ok(())
    }

    /// Like [`Self::check_engines_allowed`], and starts each once, so that one which cannot start
    /// shows before any file is written.
    pub(crate) fn try_engines(&self, config: &Config, generation: u32) -> Result<()> {
        self.check_engines_allowed(config, generation)?;
        for name in players_after(config, generation)? {
            if command_of(self, &name).is_some() {
                let key = key_of(config, &name);
                let engine = Opponent { name, genome: None };
                let (source, settings) =
                    self.resolve_opponent(&engine, config.search.settings())?;
                let mut lineup = self.start(&config.setup())?.lineup();
                lineup
                    .add(&source, settings)
                    .map_err(|error| error.under(key))?;
            }
        }
        Ok(())
    }
}

fn players_of(config: &Config) -> impl Iterator<Item = (&'static str, &String)> {
    let opponents = config.tournament.opponents.iter();
    let opponents = opponents.map(|name| (OPPONENTS, name));
    opponents.chain([(MEASURED, &config.measure.opponent)])
}

/// The key that names this player.
fn key_of(config: &Config, player: &str) -> &'static str {
    if config.tuning.is_of_engine() && player == config.tuning.player_with(&[]) {
        return TUNED;
    }
    let found = players_of(config).find(|(_, name)| *name == player);
    found.map_or("changes", |(key, _)| key)
}

/// What plays a state's games. Its fixed players are the opponents, and then the measured one.
pub(super) fn runner(registry: &Registry, state: &TrainingState) -> Result<Box<dyn GameRunner>> {
    let config = &state.config;
    let opponents = state.opponents.iter().map(|player| (OPPONENTS, player));
    let mut players = Vec::new();
    for (key, player) in opponents.chain([(MEASURED, &state.measure_opponent)]) {
        let resolved = registry.resolve_opponent(player, config.search.settings());
        let (source, settings) = resolved.map_err(|error| error.under(key))?;
        players.push((key, source, settings));
    }

    let entrants = Entrants {
        registry: registry.clone(),
        config: config.clone(),
        tuned_player: state.tuned_player.clone(),
        players,
    };
    let without_engines = entrants.lineup(false)?;
    // A GPU that was asked for must be able to play the genomes' games, in every generation.
    let conditions = Conditions {
        keeps_games: config.learning.kind != LearningKind::None,
        ..conditions::of_measure(config)
    };
    without_engines.check_device(&[Participant::Genes(&[])], &conditions)?;
    Ok(Box::new(LateStarter {
        without_engines,
        with_engines: OnceLock::new(),
        entrants,
    }))
}

/// All that a run's lineup is made from.
struct Entrants {
    registry: Registry,
    config: Config,
    tuned_player: Option<Genome>,
    /// Each fixed player, after the key that names it.
    players: Vec<(&'static str, Source, Settings)>,
}

impl Entrants {
    fn lineup(&self, starts_engines: bool) -> Result<Box<dyn Lineup>> {
        let start = self.registry.start_of_run(&self.config)?;
        let settings = self.config.search.settings();
        let mut lineup = start.lineup();
        lineup.set_device(&self.registry.device);
        match &self.tuned_player {
            Some(player) => lineup.set_tuned_player(player, settings)?,
            None => lineup.set_network(&self.config.network, settings)?,
        }

        let can_start_engines = start.info().plays_engines && self.registry.engines.is_some();
        for (key, source, settings) in &self.players {
            let added = match source {
                // The lineup itself says why an engine cannot play.
                Source::Engine(_) if !can_start_engines => lineup.add(source, *settings),
                // This only keeps the engine's number free, and never plays.
                Source::Engine(_) if !starts_engines => lineup.add(&Source::Random, *settings),
                Source::Engine(command) => {
                    let allowed = self.registry.commands.check(command);
                    allowed.and_then(|()| lineup.add(source, *settings))
                }
                _ => lineup.add(source, *settings),
            };
            added.map_err(|error| error.under(key))?;
        }
        Ok(lineup)
    }

    fn is_engine(&self, participant: &Participant<'_>) -> bool {
        let Participant::Fixed(index) = participant else {
            return false;
        };
        matches!(self.players.get(*index), Some((_, Source::Engine(_), _)))
    }
}

/// Starts the engines for the first batch that has one.
struct LateStarter {
    entrants: Entrants,
    without_engines: Box<dyn Lineup>,
    with_engines: OnceLock<Result<Box<dyn Lineup>>>,
}

impl GameRunner for LateStarter {
    fn origin(
        &self,
        pairing: Pairing,
        conditions: &Conditions,
        streams: Streams,
    ) -> Option<Origin> {
        self.without_engines.origin(pairing, conditions, streams)
    }

    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        let mut participants = batch.participants.iter();
        if !participants.any(|participant| self.entrants.is_engine(participant)) {
            return self.without_engines.prepare(batch);
        }
        match self.with_engines.get_or_init(|| self.entrants.lineup(true)) {
            Ok(lineup) => lineup.prepare(batch),
            Err(error) => Box::new(move |_| Err(error.clone())),
        }
    }
}
