//! `--watch`: the page that shows a run as it goes.

use crate::{
    Result,
    app::{
        cli::output,
        web::{RunStatus, Server, Watching},
    },
    core::train::{Plan, Run},
};
use std::{sync::Arc, thread};

/// Serves the page from a thread of its own.
pub(super) fn serve(port: Option<u16>) -> Result<Arc<Watching>> {
    let server = Server::bind(port)?;
    let site = Arc::new(Watching::default());
    output::note(format_args!("Watch at {}", server.url()));
    let served = site.clone();
    thread::spawn(move || server.serve(served));
    Ok(site)
}

/// Points the page at `run`, with the metrics that it has so far.
pub(super) fn begin(site: &Watching, run: &Run) -> Result<()> {
    let state = run.state();
    let config = &state.next_config()?;
    let opponent = &config.measure.opponent;
    let games = config.measure.games.next_multiple_of(2);
    let caveat = if state.trained_against.contains(opponent) {
        ", which it is trained against"
    } else {
        ""
    };
    let measure = match games {
        0 => "It is not measured: measure.games is 0.".to_owned(),
        _ => format!(
            "The best genome against {opponent}{caveat}: {games} games at {}.",
            config.describe_play()
        ),
    };
    let name = run.folder().path().display().to_string();
    let status = RunStatus {
        name,
        start: Some(run.start().clone()),
        generations: Plan::last_generation(state, config),
        measure,
    };
    site.begin(status, &run.folder().metrics(state.generation)?);
    Ok(())
}
