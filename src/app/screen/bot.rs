//! One game on another program's board: wait for a still picture, read it, think, click.

use super::{
    image::Image,
    reader::{BoardReader, Snapshot, is_still},
    stop,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        engine::Engine,
        error::shell_word,
        game::{Game, Notation, Outcome, Side, play_line},
        search::Settings,
    },
    games::draughts::rules::{Draughts, Move},
};
use std::time::Duration;

/// The time between two pictures.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The shortest time between two attempts to find the board, which is slow work.
const MIN_RETRY_PAUSE: Duration = Duration::from_millis(500);
/// If the picture never comes to rest, moves are accepted once they have shown for this many times
/// the settling time.
const ANIMATED_SETTLE_FACTOR: u32 = 6;

/// The user's desktop, or the part of it that holds the board.
pub(crate) trait Desktop {
    fn capture(&mut self) -> Result<Image>;

    /// Whether anyone else has moved the pointer since the last call, or holds a button.
    fn is_mouse_taken(&mut self) -> Result<bool>;

    /// Clicks a point of the captured picture.
    fn click(&mut self, point: (usize, usize)) -> Result<()>;

    fn wait(&mut self, time: Duration);
}

#[derive(Clone, Copy)]
pub(crate) struct BotOptions {
    /// The limits of the search for each move.
    pub settings: Settings,
    /// The side to play, if not the one at the bottom.
    pub side: Option<Side>,
    /// How long a picture must be still.
    pub settle: Duration,
    /// How long the board may be unreadable.
    pub patience: Duration,
    /// Suggests moves and clicks nothing.
    pub is_dry_run: bool,
    /// Lets others use the mouse in the opponent's turn.
    pub shares_mouse: bool,
    /// Clicks only a capture's start and end.
    pub skips_landings: bool,
}

/// What the bot reports while it plays.
pub(crate) enum BotEvent {
    /// A move has been made on the board.
    Move(Side, String),
    /// What a dry run would play.
    Advice(String),
}

/// Plays one side of a game by watching a desktop and clicking on it.
pub(crate) struct Bot<'a> {
    desktop: &'a mut dyn Desktop,
    options: BotOptions,
    reader: BoardReader,
    /// Its position is the last that was read from the board.
    engine: Engine<Draughts>,
}

impl<'a> Bot<'a> {
    /// Waits for the board to show the engine's position, or one move more.
    pub(crate) fn attach(
        desktop: &'a mut dyn Desktop,
        engine: Engine<Draughts>,
        options: BotOptions,
    ) -> Result<Self> {
        let retry_pause = options.settle.max(MIN_RETRY_PAUSE);
        let mut waited = Duration::ZERO;
        loop {
            let found = BoardReader::open(&desktop.capture()?, engine.position());
            desktop.wait(found.as_ref().map_or(retry_pause, |_| options.settle));
            waited += retry_pause;

            // Templates learned while the pieces were still appearing fail on a later picture.
            let later = desktop.capture()?;
            let confirmed = found.and_then(|reader| {
                match reader.moves_since(&reader.snapshot(&later), engine.position(), 1) {
                    Some(_) => Ok(reader),
                    None => Err(stop("the board keeps changing")),
                }
            });
            match confirmed {
                Ok(reader) => {
                    // This notes where the pointer is, so that only later movement counts.
                    desktop.is_mouse_taken()?;
                    return Ok(Self {
                        desktop,
                        options,
                        reader,
                        engine,
                    });
                }
                Err(error) if waited >= options.patience => return Err(error),
                Err(_) => {}
            }
        }
    }

    fn position(&self) -> &Draughts {
        self.engine.position()
    }

    pub(crate) fn side(&self) -> Side {
        self.options.side.unwrap_or(self.reader.bottom)
    }

    /// Plays to the end. A failure says how to go on from where it happened.
    pub(crate) fn play(
        &mut self,
        report: &mut dyn FnMut(BotEvent) -> Result<()>,
    ) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.position().outcome() {
                return Ok(outcome);
            }

            let moves = self
                .turn(report)
                .map_err(|error| self.with_resume_hint(error))?;
            for mv in moves {
                let side = self.position().side_to_move();
                report(BotEvent::Move(side, self.position().write_move(mv)))?;
                self.engine.play(mv)?;
            }
        }
    }

    fn with_resume_hint(&self, error: Error) -> Error {
        if error.kind() != ErrorKind::Player {
            return error;
        }
        let position = shell_word(&self.position().write_position());
        error.fix(format!(
            "to go on from the last position that was read, add --position {position}"
        ))
    }

    /// The next move or two on the board, whoever makes them.
    fn turn(&mut self, report: &mut dyn FnMut(BotEvent) -> Result<()>) -> Result<Vec<Move>> {
        if self.position().side_to_move() != self.side() {
            // In a dry run the user may reply before the opponent's move has been seen.
            let plies = if self.options.is_dry_run { 2 } else { 1 };
            return self.await_moves(plies, None);
        }

        let mv = self.engine.go(&self.options.settings, |_| {})?;
        if self.options.is_dry_run {
            report(BotEvent::Advice(self.position().write_move(mv)))?;
            return self.await_moves(2, None);
        }

        while self.options.shares_mouse && self.desktop.is_mouse_taken()? {
            self.desktop.wait(self.options.settle);
        }
        let is_clicked = self.click_through(mv)?;
        // The reply may be on the board before our own move has been seen.
        self.await_moves(2, is_clicked.then_some(mv))
    }

    /// Clicks a move, unless the board has changed while it was being chosen. Says whether it did.
    fn click_through(&mut self, mv: Move) -> Result<bool> {
        let mut path = self.position().path(mv);
        if self.options.skips_landings {
            path.drain(1..path.len() - 1);
        }
        for (step, cell) in path.into_iter().enumerate() {
            let snapshot = self.snapshot()?;
            let is_unchanged = self
                .reader
                .moves_since(&snapshot, self.position(), 0)
                .is_some();
            if step == 0 && !is_unchanged {
                return Ok(false);
            }
            if !self.reader.sees_board(&snapshot) {
                return Err(self.reader.mismatch_error(&snapshot, self.position()));
            }
            self.check_mouse()?;
            self.desktop.click(self.reader.centre(cell))?;
            self.desktop.wait(self.options.settle / 2);
        }
        Ok(true)
    }

    fn check_mouse(&mut self) -> Result<()> {
        if self.desktop.is_mouse_taken()? {
            return Err(stop("you took the mouse"));
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(self.reader.snapshot(&self.desktop.capture()?))
    }

    /// Waits until a still board shows legal moves, of which the first must be `clicked`.
    fn await_moves(&mut self, plies: usize, clicked: Option<Move>) -> Result<Vec<Move>> {
        let options = self.options;
        let is_our_turn = self.position().side_to_move() == self.side() && !options.is_dry_run;

        // How long the picture has been still, how long it has shown the same moves, and how long
        // it has been unreadable or has lacked our move.
        let mut still_for = Duration::ZERO;
        let mut same_moves_for = Duration::ZERO;
        let mut stuck_for = Duration::ZERO;
        let mut previous_snapshot = self.snapshot()?;
        let mut previous_line = None;
        loop {
            self.desktop.wait(POLL_INTERVAL);
            if !options.is_dry_run && !options.shares_mouse {
                self.check_mouse()?;
            }

            let snapshot = self.snapshot()?;
            let line = self.reader.moves_since(&snapshot, self.position(), plies);
            if is_still(&previous_snapshot, &snapshot) {
                still_for += POLL_INTERVAL;
            } else {
                still_for = Duration::ZERO;
            }
            if line == previous_line {
                same_moves_for += POLL_INTERVAL;
            } else {
                same_moves_for = Duration::ZERO;
            }
            let has_settled = still_for >= options.settle
                || same_moves_for >= options.settle * ANIMATED_SETTLE_FACTOR;

            match line.as_deref() {
                // The opponent may think for as long as it likes.
                Some([]) if !is_our_turn => stuck_for = Duration::ZERO,
                // Whatever kept us from clicking has gone.
                Some([]) if clicked.is_none() => return Ok(Vec::new()),
                Some(moves @ [_, ..]) if has_settled => {
                    return self.accept_moves(&snapshot, moves, clicked);
                }
                Some([_, ..]) => {}
                Some([]) if stuck_for >= options.patience => {
                    return Err(stop("the program has not taken the move that was clicked"));
                }
                None if stuck_for >= options.patience => {
                    return Err(self.reader.mismatch_error(&snapshot, self.position()));
                }
                _ => stuck_for += POLL_INTERVAL,
            }
            previous_snapshot = snapshot;
            previous_line = line;
        }
    }

    /// Checks that `moves` begin with the one that was clicked, and learns any new king.
    fn accept_moves(
        &mut self,
        snapshot: &Snapshot,
        moves: &[Move],
        clicked: Option<Move>,
    ) -> Result<Vec<Move>> {
        if let Some(mv) = clicked.filter(|&mv| mv != moves[0]) {
            let clicked = self.position().write_move(mv);
            let made = self.position().write_move(moves[0]);
            return Err(stop(format!(
                "{clicked} was clicked, but the program played {made}"
            )));
        }

        let mut reached = self.position().clone();
        play_line(&mut reached, moves);
        self.reader.learn_kings(snapshot, &reached);
        Ok(moves.to_vec())
    }
}
