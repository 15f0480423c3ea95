//! `evoku play --web`.

use super::{Args, GameSettings, find_player};
use crate::{
    Error, Result,
    app::{
        cli::{
            output,
            players::{ENGINES, ResolvedPlayer},
        },
        play::GameSession,
        web::{GameHost, Opponent, Playing, Server},
    },
    core::{registry::Source, search::Limit},
};
use std::{sync::Arc, thread};

/// Serves the page until a signal ends the process.
pub(super) fn serve(
    args: &Args,
    player: ResolvedPlayer,
    settings: &GameSettings,
    session: Box<dyn GameSession>,
) -> Result<()> {
    let offers = list_opponents(player, &args.also)?;
    let server = Server::bind(args.port)?;
    let site = Arc::new(Playing(GameHost::new(
        offers,
        settings.setup,
        session,
        settings.seed,
        &ENGINES,
    )));
    output::result(format_args!(
        "Open {} in a browser; Ctrl-C stops the server.",
        server.url()
    ))?;
    let served = site.clone();
    thread::spawn(move || server.serve(served));
    site.0.run_machines();
    Ok(())
}

/// The opponents to choose from: `player`, those of `--also`, and the built-in ones.
fn list_opponents(player: ResolvedPlayer, also: &[String]) -> Result<Vec<Opponent>> {
    let others =
        also.iter()
            .map(String::as_str)
            .chain(["champion", "classic", "heuristic", "random"]);
    let mut offers: Vec<Opponent> = Vec::new();
    for player in [Ok(player)].into_iter().chain(others.map(find_player)) {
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

        // Two names for one built-in player are listed once, but every genome file is listed.
        let is_file = matches!(source, Source::Saved(_));
        let is_listed = offers
            .iter()
            .any(|offer| offer.name == name || (offer.source == source && !is_file));
        if !is_listed {
            offers.push(Opponent { name, source });
        }
    }
    Ok(offers)
}
