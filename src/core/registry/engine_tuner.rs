//! Plays the games of a run whose genes are the parameters of an outside engine.

use super::{
    engine_options::EngineOptions, game_spec::GameSpec, player_name::PlayerName, source::Source,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{
            Batch, Conditions, Contestant, GameRunner, LocalRunner, Origin, Pairing, Participant,
            PlayPairing,
        },
        config::Tuning,
        game::Notation,
        random::Streams,
        search::{Limit, Settings},
    },
};

/// A fixed player of such a run. `None` is the engine itself, with its starting values.
pub(crate) type Guest = Option<(Source, Settings)>;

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

pub(super) struct EngineTuner<G: Notation> {
    start: G,
    tuning: Tuning,
    /// With its starting values. All other values share its processes.
    engine: Contestant<G>,
    guests: Vec<Contestant<G>>,
}

impl<G: Notation> EngineTuner<G> {
    /// Starts the engine, and asks it for a move. Once it has shown that it can play with its
    /// starting values, a fault is blamed on the values of the moment, and only loses a game.
    pub(super) fn start(
        spec: &GameSpec<G>,
        start: G,
        options: Option<&EngineOptions>,
        tuning: &Tuning,
        guests: &[Guest],
    ) -> Result<Self> {
        let (command, limit) = tuned_command(tuning, &[])?;
        let settings = Settings {
            limit,
            ..Settings::depth(1)
        };
        let engine = spec.contestant(&Source::Engine(command), &start, settings, options)?;
        engine.choose_once(&start, &[], 0).map_err(|error| {
            if error.kind() != ErrorKind::Player {
                return error;
            }
            Error::argument(format!("with its starting values, {error}"))
                .fix("choose starting values with which it plays; --engine-log DIR saves its words")
        })?;

        let enter = |guest: &Guest| match guest {
            Some((source, settings)) => spec.contestant(source, &start, *settings, options),
            None => Ok(engine.clone()),
        };
        Ok(Self {
            guests: guests.iter().map(enter).collect::<Result<_>>()?,
            tuning: tuning.clone(),
            start,
            engine,
        })
    }

    fn contestant(&self, participant: Participant<'_>) -> Result<Contestant<G>> {
        let contestant = match participant {
            Participant::Genes(genes) => {
                let (command, _) = tuned_command(&self.tuning, genes)?;
                self.engine.with_command(&command).transpose()?
            }
            Participant::Fixed(index) => self.guests.get(index).cloned(),
        };
        contestant.ok_or_else(|| Error::new(ErrorKind::Player, "a pairing names no player"))
    }
}

impl<G: Notation> GameRunner for EngineTuner<G> {
    /// Each pairing is played as a match between two fixed players.
    fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        Box::new(move |index| {
            let Pairing { players, opening } = batch.pairings[index];
            let [a, b] = players.map(|player| self.contestant(batch.participants[player]));
            let runner = LocalRunner {
                start: self.start.clone(),
                network: None,
                fixed_players: vec![a?, b?],
            };
            let pair = Batch {
                participants: &[Participant::Fixed(0), Participant::Fixed(1)],
                pairings: &[Pairing {
                    players: [0, 1],
                    opening,
                }],
                ..*batch
            };
            runner.prepare(&pair)(0)
        })
    }

    /// Only matches ask, to tell repeated games, and an engine's are never known to repeat.
    fn origin(&self, _: Pairing, _: &Conditions, _: Streams) -> Option<Origin> {
        None
    }
}
