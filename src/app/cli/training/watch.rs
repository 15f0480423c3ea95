//! `--watch`: the page that shows a run as it goes.

use crate::{
    Result,
    app::{
        cli::output,
        web::{RunStatus, Watching},
    },
    core::train::{Plan, Run},
};
use std::sync::Arc;

/// Serves the page from a thread of its own.
pub(super) fn serve(port: Option<u16>) -> Result<Arc<Watching>> {
    let site = Watching::serve(port)?;
    output::note(format_args!("Watch at {}", site.url()));
    Ok(Arc::new(site))
}

/// Points the page at `run`, with the metrics that it has so far.
pub(super) fn begin(site: &Watching, run: &Run) -> Result<()> {
    site.begin(status(run)?, &run.history()?.rows);
    Ok(())
}

/// Shows the run as it has ended. Its closing score comes with no generation, and so only this way.
pub(super) fn conclude(site: &Watching, run: &Run) -> Result<()> {
    site.update(status(run)?, &run.history()?.rows);
    Ok(())
}

fn status(run: &Run) -> Result<RunStatus> {
    let state = run.state();
    Ok(RunStatus {
        name: run.folder().path().display().to_string(),
        start: run.start().clone(),
        generations: Plan::last_generation(state, &state.next_config()?),
        config: state.whole_config().clone(),
        trained_against: state.trained_against.clone(),
    })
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
