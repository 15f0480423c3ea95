//! Progress on stderr: a bar on a terminal, and otherwise a line every few seconds.

use super::{host::Host, interrupt, output};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::{
    collections::VecDeque,
    fmt::Display,
    ops::ControlFlow,
    time::{Duration, Instant},
};

const LINE_INTERVAL: Duration = Duration::from_secs(5);
const MARK_INTERVAL: Duration = Duration::from_secs(1);
const MOST_MARKS: usize = 60;

/// How much was done at some recent times, from which the time left is estimated.
///
/// The marks cover a minute, or 60 reports if those take longer. The bar's own estimate covers a few
/// seconds, so in a slow match it would swing with the length of each game.
struct Pace(VecDeque<(Instant, u64)>);

impl Pace {
    fn starting(now: Instant, done: u64) -> Self {
        Self(VecDeque::from([(now, done)]))
    }

    /// Notes that so much is done, and returns the time left if there is a speed to go by.
    fn time_left(&mut self, now: Instant, done: u64, total: u64) -> Option<Duration> {
        let (&(began, done_before), &(latest, _)) = (self.0.front()?, self.0.back()?);
        if now - latest >= MARK_INTERVAL {
            self.0.push_back((now, done));
        }
        if self.0.len() > MOST_MARKS {
            self.0.pop_front();
        }
        let unit_seconds = (now - began).as_secs_f64() / done.saturating_sub(done_before) as f64;
        Duration::try_from_secs_f64(unit_seconds * total.saturating_sub(done) as f64).ok()
    }
}

/// Shows how many units of work are done. Dropping it clears the bar.
pub(super) struct Progress {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Instant,
    pace: Pace,
}

impl Progress {
    pub(super) fn new(unit: &'static str, done: u64, total: u64) -> Self {
        let template = format!("{unit} {{pos}}/{{len}} {{bar:20.green/dim}} {{wide_msg}}");
        let style = ProgressStyle::with_template(&template)
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total)
            .with_style(style.progress_chars("━╸─"))
            .with_position(done);
        if Host::current().is_some() {
            bar.set_draw_target(ProgressDrawTarget::hidden());
        }
        Self {
            bar,
            unit,
            last_line: Instant::now(),
            pace: Pace::starting(Instant::now(), done),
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
    pub(super) fn skip_to(&mut self, done: u64) {
        self.bar.set_position(done);
        self.pace = Pace::starting(Instant::now(), done);
    }

    /// Moves the bar. `message` is called only when it will be shown.
    pub(super) fn update(&mut self, done: u64, message: impl FnOnce() -> String) {
        self.bar.set_position(done);
        let total = self.bar.length().unwrap_or(done);
        let left = self.pace.time_left(Instant::now(), done, total);
        if !self.bar.is_hidden() {
            let left = left.map(|left| format!("{:#} left  ", HumanDuration(left)));
            self.bar.set_message(left.unwrap_or_default() + &message());
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let left = left.map(|left| format!("{}s left, ", left.as_secs()));
            output::note(format_args!(
                "{} {done}/{total}, {}{}",
                self.unit,
                left.unwrap_or_default(),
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left of 1,000 units, after each of some units that take so many seconds.
    fn estimates(seconds: impl Iterator<Item = u64>) -> Vec<u64> {
        let mut now = Instant::now();
        let mut pace = Pace::starting(now, 0);
        let estimate = |(seconds, done)| {
            now += Duration::from_secs(seconds);
            pace.time_left(now, done, 1000).unwrap().as_secs()
        };
        seconds.zip(1..).map(estimate).collect()
    }

    #[test]
    fn the_time_left_goes_by_the_mean_of_long_and_short_games() {
        let left = estimates([10, 190].into_iter().cycle().take(21));
        assert_eq!(left[19], 980 * 100);
        assert!(left[20].abs_diff(left[19]) < left[19] / 20);
    }

    #[test]
    fn the_time_left_forgets_an_earlier_speed() {
        let left = estimates([1; 100].into_iter().chain([10; 100]));
        assert_eq!([left[99], left[199]], [900, 8000]);
    }

    #[test]
    fn there_is_no_time_left_until_something_is_done() {
        let began = Instant::now();
        let mut pace = Pace::starting(began, 5);
        assert_eq!(pace.time_left(began, 5, 10), None);
        assert_eq!(pace.time_left(began + LINE_INTERVAL, 5, 10), None);
    }
}
