//! `evoku play --web`.

use super::{Args, GameSettings, find_player};
use crate::{
    Error, Result,
    app::{
        cli::{output, players::ResolvedPlayer},
        play::{GameSession, level_in_name},
        web::{GameHost, Opponent, Playing, Server},
    },
    core::{
        registry::{Registry, Source},
        search::Limit,
    },
};
use std::{sync::Arc, thread};

/// Serves the page until a signal ends the process.
pub(super) fn serve(
    args: &Args,
    player: ResolvedPlayer,
    settings: &GameSettings,
    session: GameSession,
) -> Result<()> {
    let registry = &settings.registry;
    let opponents = list_opponents(registry, player, &args.also)?;
    let host = GameHost::new(registry, &settings.start, opponents, session)?;
    let server = Server::bind(args.port)?;
    let site = Arc::new(Playing::new(host));
    output::result(format_args!(
        "Open {} in a browser; Ctrl-C stops the server.",
        server.url()
    ))?;
    let served = site.clone();
    thread::spawn(move || server.serve(served));
    site.host.run_machines();
    Ok(())
}

/// The opponents to choose from: `player`, those of `--also`, and the built-in ones.
fn list_opponents(
    registry: &Registry,
    player: ResolvedPlayer,
    also: &[String],
) -> Result<Vec<Opponent>> {
    let mut names: Vec<&str> = also.iter().map(String::as_str).collect();
    for game in registry.games() {
        names.extend(game.champions.names());
        names.extend(game.hand_written.iter().map(String::as_str));
    }
    names.push("random");

    let others = names
        .into_iter()
        .map(|name| find_player(registry, Some(name)));
    let mut opponents: Vec<Opponent> = Vec::new();
    for (index, player) in [Ok(player)].into_iter().chain(others).enumerate() {
        let ResolvedPlayer {
            label,
            name,
            source,
            limit,
        } = player?;
        // Levels are all that the page can ask for, and they bound its thinking time.
        if !matches!(limit, None | Some(Limit::Level(_))) {
            let error =
                Error::argument("on the page a player has a level, and no search of its own");
            return Err(error
                .in_file(label)
                .fix("leave out the @ and what follows it"));
        }

        // The first player's level is that of its seat. Any other is offered at its own level.
        let name = match limit {
            Some(Limit::Level(level)) if index > 0 => format!("{name}@level{}", level.number()),
            _ => name,
        };

        // Two names for one built-in player are listed once, but every genome file is listed.
        let is_file = matches!(source, Source::Saved(_));
        let is_listed = opponents.iter().any(|listed| {
            let has_same_level = level_in_name(&listed.name) == level_in_name(&name);
            listed.name == name || (listed.source == source && has_same_level && !is_file)
        });
        if !is_listed {
            opponents.push(Opponent { name, source });
        }
    }
    Ok(opponents)
}
