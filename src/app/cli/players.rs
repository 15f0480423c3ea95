//! The players that a command names.

use crate::{
    Result,
    core::{
        error::printable,
        registry::{PlayerName, Registry, Source},
        search::Limit,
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
}
