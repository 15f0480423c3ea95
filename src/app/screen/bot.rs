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
        search::{Settings, parse_duration},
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

    /// Stops the bot if the mouse is taken.
    fn check_mouse(&mut self) -> Result<()> {
        if self.is_mouse_taken()? {
            return Err(stop("you took the mouse"));
        }
        Ok(())
    }

    /// Clicks a point of the captured picture.
    fn click(&mut self, point: (usize, usize)) -> Result<()>;

    fn wait(&mut self, time: Duration) {
        std::thread::sleep(time);
    }
}

// The flags of `evoku screen` that say how to treat the desktop.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct BotOptions {
    /// Print its moves and click nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Let the opponent use the mouse in their turn
    #[arg(long)]
    pub share_mouse: bool,
    /// Click only the start and the end of a capture, as KCheckers wants
    #[arg(long)]
    pub ends_only: bool,
    /// How long the board must be still before it is read
    #[arg(long, value_name = "T", default_value = "250ms", value_parser = parse_duration)]
    pub settle: Duration,
    /// How long the board may be unreadable
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    pub patience: Duration,
}

/// Plays one side of a game by watching a desktop and clicking on it.
pub(crate) struct Bot<'a> {
    desktop: &'a mut dyn Desktop,
    options: BotOptions,
    reader: BoardReader,
    /// Its position is the last that was read from the board.
    engine: Engine<Draughts>,
    /// The side that it plays. At first this is the one at the bottom.
    pub side: Side,
    /// The moves that have been made on the board, as text.
    pub moves: Vec<String>,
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
                        side: reader.bottom,
                        reader,
                        engine,
                        moves: Vec::new(),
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

    /// Plays to the end, and reports each move in a line. A failure says how to go on.
    pub(crate) fn play(
        &mut self,
        settings: &Settings,
        report: &dyn Fn(String) -> Result<()>,
    ) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.position().outcome() {
                return Ok(outcome);
            }
            let turn = self.turn(settings, report);
            for mv in turn.map_err(|error| self.with_resume_hint(error))? {
                let position = self.position();
                let mover = position.side_names()[position.side_to_move().index()];
                let text = position.write_move(mv);
                report(format!("{mover} {text}"))?;
                self.moves.push(text);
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
    fn turn(
        &mut self,
        settings: &Settings,
        report: &dyn Fn(String) -> Result<()>,
    ) -> Result<Vec<Move>> {
        if self.position().side_to_move() != self.side {
            // In a dry run the user may reply before the opponent's move has been seen.
            let plies = if self.options.dry_run { 2 } else { 1 };
            return self.await_moves(plies, None);
        }

        let mv = self.engine.go(settings, |_| {})?;
        if self.options.dry_run {
            report(format!("Play {}", self.position().write_move(mv)))?;
            return self.await_moves(2, None);
        }

        while self.options.share_mouse && self.desktop.is_mouse_taken()? {
            self.desktop.wait(self.options.settle);
        }
        let is_clicked = self.click_through(mv)?;
        // The reply may be on the board before our own move has been seen.
        self.await_moves(2, is_clicked.then_some(mv))
    }

    /// Clicks a move, unless the board has changed while it was being chosen. Says whether it did.
    fn click_through(&mut self, mv: Move) -> Result<bool> {
        let mut path = self.position().path(mv);
        if self.options.ends_only {
            path.drain(1..path.len() - 1);
        }
        for (step, cell) in path.into_iter().enumerate() {
            let snapshot = self.snapshot()?;
            let no_moves = self.reader.moves_since(&snapshot, self.position(), 0);
            if step == 0 && no_moves.is_none() {
                return Ok(false);
            }
            // Nothing is clicked once the board has moved or is covered.
            self.reader.readings(&snapshot)?;
            self.desktop.check_mouse()?;
            self.desktop.click(self.reader.centre(cell))?;
            self.desktop.wait(self.options.settle / 2);
        }
        Ok(true)
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(self.reader.snapshot(&self.desktop.capture()?))
    }

    /// Waits until a still board shows legal moves, of which the first must be `clicked`.
    fn await_moves(&mut self, plies: usize, clicked: Option<Move>) -> Result<Vec<Move>> {
        let options = self.options;
        let is_our_turn = self.position().side_to_move() == self.side && !options.dry_run;

        // How long the picture has been still, how long it has shown the same moves, and how long
        // it has been unreadable or has lacked our move.
        let mut still_for = Duration::ZERO;
        let mut same_moves_for = Duration::ZERO;
        let mut stuck_for = Duration::ZERO;
        let mut previous_snapshot = self.snapshot()?;
        let mut previous_line = None;
        loop {
            self.desktop.wait(POLL_INTERVAL);
            if !options.dry_run && !options.share_mouse {
                self.desktop.check_mouse()?;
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
                    if let Some(mv) = clicked.filter(|&mv| mv != moves[0]) {
                        let [ours, made] = [mv, moves[0]].map(|mv| self.position().write_move(mv));
                        let problem = format!("{ours} was clicked, but the program played {made}");
                        return Err(stop(problem));
                    }
                    let mut reached = self.position().clone();
                    play_line(&mut reached, moves);
                    self.reader.learn_kings(&snapshot, &reached);
                    return Ok(moves.to_vec());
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
}
