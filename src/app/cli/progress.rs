//! Progress on stderr: a bar on a terminal, and otherwise a line every few seconds.

use super::{host::Host, interrupt, output};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    fmt::Display,
    ops::ControlFlow,
    time::{Duration, Instant},
};

const LINE_INTERVAL: Duration = Duration::from_secs(5);

/// Shows how many units of work are done. Dropping it clears the bar.
pub(super) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Instant,
}

impl Progress {
    pub(super) fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let template =
            format!("{unit} {{pos}}/{{len}} {{bar:20.green/dim}} {{eta}} left  {{wide_msg}}");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total)
            .with_style(style.progress_chars("━╸─"))
            .with_position(done);
        if Host::current().is_some() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        bar.reset_eta();
        Self {
            bar,
            unit,
            last_line: Instant::now(),
        }
    }

    /// A callback for work that reports how many units are done, and of how many. A bar starts at
    /// the first report of each total, and the work is told to stop once a signal has arrived.
    pub(super) fn follow(
        unit: &'static str,
        message: &str,
    ) -> impl FnMut(u64, u64) -> ControlFlow<()> + use<> {
        let message = message.to_owned();
        let mut shown: Option<Self> = None;
        move |done, total| {
            shown.take_if(|progress| progress.bar.length() != Some(total));
            let progress = shown.get_or_insert_with(|| Self::new(unit, 0, total));
            progress.update(done, || message.clone());
            interrupt::control_flow()
        }
    }

    /// Moves the bar past work that took no time, and so says nothing of the time left.
    pub(super) fn skip_to(&self, done: u64) {
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    /// Moves the bar. `message` is called only when it will be shown.
    pub(super) fn update(&mut self, done: u64, message: impl FnOnce() -> String) {
        self.bar.set_position(done);
        if !self.bar.is_hidden() {
            self.bar.set_message(message());
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let total = self.bar.length().unwrap_or(done);
            let left = self.bar.eta().as_secs();
            output::note(format_args!(
                "{} {done}/{total}, {left}s left, {}",
                self.unit,
                message()
            ));
        }
    }

    pub(super) fn warn(&self, text: impl Display) {
        self.bar.suspend(|| output::warn(text));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
