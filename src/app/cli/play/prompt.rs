//! Waits for the user's line, while the clock runs in the prompt and the opponent ponders.

use crate::{
    Result,
    app::{
        cli::input,
        play::{Choice, LONGEST_PONDER, LiveGame},
    },
    core::game::{Notation, Side, moves_of},
};
use crossterm::cursor::{RestorePosition, SavePosition};
use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(200);

/// The next line of the user, who plays `side`, or `None` at the end of input.
pub(super) fn read_line(game: &LiveGame, side: Side) -> Result<Option<String>> {
    let clocks = clocks(game, side).map_or(String::new(), |clocks| clocks + "  ");
    let is_answered = AtomicBool::new(false);
    game.ponder(true);
    thread::scope(|scope| {
        let watch = || watch(game, side, clocks.len(), &is_answered);
        // Without this thread, a loss on time is still found when the line arrives.
        let watcher = thread::Builder::new().spawn_scoped(scope, watch);
        let line = input::line(&format!("{clocks}{}", question(game, side)));
        is_answered.store(true, Ordering::Relaxed);
        if let Ok(watcher) = watcher {
            watcher.thread().unpark();
        }
        line
    })
}

/// Keeps the clocks in the prompt's first `width` columns up to date, until the user has answered.
fn watch(game: &LiveGame, side: Side, width: usize, is_answered: &AtomicBool) {
    let began = Instant::now();
    let mut shown = clocks(game, side);
    loop {
        thread::park_timeout(TICK);
        if is_answered.load(Ordering::Relaxed) {
            return;
        }

        let is_flagged = game.time_to_flag() == Some(Duration::ZERO);
        if is_flagged || began.elapsed() > LONGEST_PONDER {
            game.ponder(false);
        }
        let now = clocks(game, side);
        if let Some(text) = now.as_ref().filter(|_| now != shown) {
            redraw(format_args!(
                "{SavePosition}\r{text:width$}{RestorePosition}"
            ));
        }
        if is_flagged {
            return redraw("\nYour time is up. Press Enter. ");
        }
        shown = now;
    }
}

/// What the prompt asks for.
fn question(game: &LiveGame, side: Side) -> String {
    let position = game.position();
    let colour = position.side_names()[side.index()];
    let choices: Vec<&str> = game.open_choices().into_iter().map(Choice::word).collect();
    let legal = moves_of(position);
    let asked = if game.opening_task().is_some() {
        "Stone"
    } else {
        colour
    };
    match legal
        .get(legal.len() / 2)
        .filter(|_| game.outcome().is_none())
    {
        None => "> ".to_owned(),
        Some(_) if !choices.is_empty() => format!("{}> ", choices.join(" or ")),
        Some(&example) if game.record().moves.len() < 2 => {
            format!("{asked}, as in {}> ", position.write_move(example))
        }
        Some(_) => format!("{asked}> "),
    }
}

/// Both clocks, if the game has any. Seconds are rounded up, so 0:00 is a loss.
pub(super) fn clocks(game: &LiveGame, side: Side) -> Option<String> {
    let left = game.time_left()?;
    let [own, other] = [side, !side].map(|side| {
        let seconds = left[side.index()].as_secs_f64().ceil() as u64;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    });
    Some(format!("[you {own}, opponent {other}]"))
}

/// Whether somebody is at a terminal that can write over a line.
pub(super) fn can_redraw() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stderr().is_terminal() && !is_dumb
}

/// Writes to such a terminal, with no end of line.
pub(super) fn redraw(text: impl Display) {
    if can_redraw() {
        // One write, so that the echo of a key cannot land in the middle.
        let _ = io::stderr().write_all(text.to_string().as_bytes());
    }
}
