//! The clock of the players that have no limit of their own.

use crate::{
    app::cli::{output, players::ResolvedPlayer},
    core::{
        registry::{EngineOptions, Source, engine_clock},
        search::Limit,
    },
};
use std::time::Duration;

/// Gives each player without a limit the clock of the others, if any has one. A depth against a
/// clock would measure the limits, and not the players. `flag` is the limit that the flags give.
pub(super) fn share(players: &mut [ResolvedPlayer], flag: Option<Limit>) {
    let mut clocks: Vec<Duration> = players.iter().filter_map(own_clock).collect();
    if clocks.is_empty() && players.iter().any(is_engine) {
        clocks.push(EngineOptions::DEFAULT_MOVE_TIME);
    }
    let Some(&longest) = clocks.iter().max() else {
        return;
    };

    for player in players {
        // An engine can use no limit but a clock.
        let follows_flag = match flag {
            Some(Limit::Time(_)) => true,
            Some(_) => !is_engine(player),
            None => false,
        };
        if player.limit.is_some() || follows_flag || player.source == Source::Random {
            continue;
        }
        player.limit = Some(Limit::Time(longest));
        if clocks.iter().any(|&clock| clock != longest) {
            output::note(format_args!(
                "The clocks differ, and {} gets the longest, {longest:?}.",
                player.label
            ));
        }
    }
}

fn is_engine(player: &ResolvedPlayer) -> bool {
    matches!(player.source, Source::Engine(_))
}

fn own_clock(player: &ResolvedPlayer) -> Option<Duration> {
    match player.limit? {
        limit @ Limit::Time(_) if is_engine(player) => Some(engine_clock(limit)),
        Limit::Time(time) if player.source != Source::Random => Some(time),
        _ => None,
    }
}
