//! `evoku play --web`.

use super::{Args, Terms, find_player};
use crate::{
    Error, Result,
    app::{
        cli::{
            output,
            players::{ENGINES, Named},
        },
        play::GameSession,
        web::{Offer, Playing, Server, Table},
    },
    core::{registry::Source, search::Limit},
};
use std::{sync::Arc, thread};

pub(super) fn serve(
    args: &Args,
    player: Named,
    terms: &Terms,
    session: Box<dyn GameSession>,
) -> Result<()> {
    let others =
        args.also
            .iter()
            .map(String::as_str)
            .chain(["champion", "classic", "heuristic", "random"]);
    let mut offers: Vec<Offer> = Vec::new();
    for player in [Ok(player)].into_iter().chain(others.map(find_player)) {
        let Named {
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
        if offers.iter().all(|offer| {
            offer.name != name && (offer.source != source || matches!(source, Source::Saved(_)))
        }) {
            offers.push(Offer { name, source });
        }
    }
    let server = Server::bind(args.port)?;
    let site = Arc::new(Playing(Table::new(
        offers,
        terms.setup,
        session,
        terms.seed,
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
