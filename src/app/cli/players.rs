//! To be deleted.

use crate::{
    Result,
    core::{registry::Registry, state::Genome},
};

pub(super) use crate::core::registry::PlayerSpec as ResolvedPlayer;

impl ResolvedPlayer {
    pub(super) fn find_or_strongest(registry: &Registry, text: Option<&str>) -> Result<Self> {
        registry.player_or_strongest(text)
    }

    pub(super) fn find(registry: &Registry, text: &str) -> Result<Self> {
        registry.player(text)
    }

    pub(super) fn find_for_match(
        registry: &Registry,
        text: &str,
    ) -> Result<(Self, Option<Genome>)> {
        registry.match_player(text)
    }
}
