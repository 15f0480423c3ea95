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
    let site = Arc::new(Watching::new(server.port()));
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

/// Leaves the summary on every open page.
pub(super) fn end(site: &Watching, summary: &str) {
    // With these flags, the command that goes on brings the open pages back to life.
    let with_page = |line: &str| {
        if line.trim_start().starts_with("evoku resume ") {
            format!("{line} --watch --port {}", site.port())
        } else {
            line.to_owned()
        }
    };
    let lines: Vec<String> = summary.lines().map(with_page).collect();
    site.end(lines.join("\n"));
}
