//! The players that a command names.

use crate::{
    Error, Result,
    core::{
        error::printable,
        registry::{PlayerName, Registry, Source, tuned_command},
        search::Limit,
        state::Genome,
    },
};

/// A player as the user named it, looked up.
pub(super) struct ResolvedPlayer {
    /// As typed, with any `@` suffix.
    pub label: String,
    /// Without the `@` suffix.
    pub name: String,
    pub source: Source,
    /// The search limit that the `@` suffix gives.
    pub limit: Option<Limit>,
}

impl ResolvedPlayer {
    /// The player that the user named, or else the strongest that comes with the default game.
    pub(super) fn find_or_strongest(registry: &Registry, text: Option<&str>) -> Result<Self> {
        Self::find(
            registry,
            text.unwrap_or(registry.game(None)?.strongest_player()),
        )
    }

    pub(super) fn find(registry: &Registry, text: &str) -> Result<Self> {
        let PlayerName { name, limit } = PlayerName::parse(text)?;
        Ok(Self {
            label: printable(text),
            name: name.to_owned(),
            source: registry.find_player(name)?,
            limit,
        })
    }

    /// Like [`Self::find`], and a run that tuned an outside engine stands for that engine with its
    /// values. Any genome that the name has is returned too.
    pub(super) fn find_for_match(
        registry: &Registry,
        text: &str,
    ) -> Result<(Self, Option<Genome>)> {
        let PlayerName { name, limit } = PlayerName::parse(text)?;
        let tuned = registry.find_tuned_engine(name);
        let Some(Genome {
            engine: Some(engine),
            genes,
            ..
        }) = &tuned
        else {
            let player = Self::find(registry, text)?;
            let genome = player.source.saved().cloned();
            return Ok((player, genome));
        };

        let in_file = |error: Error| error.in_file(name);
        let (command, _) = tuned_command(engine, genes).map_err(in_file)?;
        registry.commands.check(&command).map_err(in_file)?;
        let player = Self {
            label: printable(text),
            name: format!("engine:{command}"),
            source: Source::Engine(command),
            limit,
        };
        Ok((player, tuned))
    }
}
