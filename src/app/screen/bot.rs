//! One game on another program's board: wait for a still picture, read it, think, click.

use super::{
    eyes::{Eyes, Glance},
    image::Image,
};
use crate::{
    Error, ErrorKind, Result,
    core::game::{Game, Notation, Outcome, Side, play_line},
    games::draughts::rules::{Draughts, Move},
};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(50);
/// A board whose picture never rests is believed after this many times the usual wait.
const RESTLESS_FACTOR: u32 = 6;

/// The user's desktop, or the part of it that holds the board.
pub(crate) trait Desktop {
    fn capture(&mut self) -> Result<Image>;

    /// Whether anyone else has moved the pointer since the last call, or holds a button.
    fn is_mouse_taken(&mut self) -> Result<bool>;

    /// Clicks a point of the captured picture.
    fn click(&mut self, point: (usize, usize)) -> Result<()>;

    fn wait(&mut self, time: Duration);
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Manners {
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

pub(crate) enum Seen {
    /// A move has been made on the board.
    Move(Side, String),
    /// What a dry run would play.
    Advice(String),
}

pub(crate) struct Bot<'a> {
    desktop: &'a mut dyn Desktop,
    manners: Manners,
    eyes: Eyes,
    position: Draughts,
}

fn stop(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Player, problem)
}

impl<'a> Bot<'a> {
    /// Waits for the board to show `position`, or one move more.
    pub(crate) fn sit_down(
        desktop: &'a mut dyn Desktop,
        position: Draughts,
        manners: Manners,
    ) -> Result<Self> {
        let (mut waited, pause) = (Duration::ZERO, manners.settle.max(10 * TICK));
        loop {
            let found = Eyes::open(&desktop.capture()?, &position);
            desktop.wait(if found.is_ok() { manners.settle } else { pause });
            waited += pause;
            // Looks learned while the pieces were still appearing would not hold.
            let later = desktop.capture()?;
            let held = found.and_then(|eyes| {
                let is_held = eyes
                    .moves_since(&eyes.glance(&later), &position, 1)
                    .is_some();
                is_held
                    .then_some(eyes)
                    .ok_or_else(|| stop("the board keeps changing"))
            });
            match held {
                Ok(eyes) => {
                    desktop.is_mouse_taken()?;
                    return Ok(Self {
                        desktop,
                        manners,
                        eyes,
                        position,
                    });
                }
                Err(error) if waited >= manners.patience => return Err(error),
                Err(_) => {}
            }
        }
    }

    pub(crate) fn side(&self) -> Side {
        self.manners.side.unwrap_or(self.eyes.bottom)
    }

    /// Plays to the end. A failure says how to go on from where it happened.
    pub(crate) fn play(
        &mut self,
        search: &mut dyn FnMut(&Draughts) -> Result<Move>,
        tell: &mut dyn FnMut(Seen) -> Result<()>,
    ) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.position.outcome() {
                return Ok(outcome);
            }
            let turn = self.turn(search, tell);
            let fix = || {
                format!(
                    "to go on from the last position that was read, add --position {}",
                    self.position.write_position()
                )
            };
            for mv in turn.map_err(|error| {
                if error.kind() == ErrorKind::Player {
                    error.fix(fix())
                } else {
                    error
                }
            })? {
                tell(Seen::Move(
                    self.position.side_to_move(),
                    self.position.write_move(mv),
                ))?;
                self.position.play_unchecked(mv);
            }
        }
    }

    /// The next move or two on the board, whoever makes them.
    fn turn(
        &mut self,
        search: &mut dyn FnMut(&Draughts) -> Result<Move>,
        tell: &mut dyn FnMut(Seen) -> Result<()>,
    ) -> Result<Vec<Move>> {
        if self.position.side_to_move() != self.side() {
            return self.await_moves(if self.manners.is_dry_run { 2 } else { 1 }, None);
        }
        let mv = search(&self.position)?;
        if self.manners.is_dry_run {
            tell(Seen::Advice(self.position.write_move(mv)))?;
            return self.await_moves(2, None);
        }
        if self.manners.shares_mouse {
            self.await_free_mouse()?;
        }
        let is_clicked = self.click_through(mv)?;
        // The reply may be on the board before our own move has been seen.
        self.await_moves(2, is_clicked.then_some(mv))
    }

    /// Clicks a move, unless the board has changed while it was being chosen. Says whether it did.
    fn click_through(&mut self, mv: Move) -> Result<bool> {
        let mut path = self.position.path(mv);
        if self.manners.skips_landings {
            path.drain(1..path.len() - 1);
        }
        for (step, cell) in path.into_iter().enumerate() {
            let glance = self.glance()?;
            if step == 0 && self.eyes.moves_since(&glance, &self.position, 0).is_none() {
                return Ok(false);
            }
            if !self.eyes.sees_board(&glance) {
                return Err(self.eyes.objection(&glance, &self.position));
            }
            self.check_mouse()?;
            self.desktop.click(self.eyes.centre(cell))?;
            self.desktop.wait(self.manners.settle / 2);
        }
        Ok(true)
    }

    fn await_free_mouse(&mut self) -> Result<()> {
        while self.desktop.is_mouse_taken()? {
            self.desktop.wait(self.manners.settle);
        }
        Ok(())
    }

    fn check_mouse(&mut self) -> Result<()> {
        if self.desktop.is_mouse_taken()? {
            Err(stop("you took the mouse"))
        } else {
            Ok(())
        }
    }

    fn glance(&mut self) -> Result<Glance> {
        Ok(self.eyes.glance(&self.desktop.capture()?))
    }

    /// Waits until a still board shows legal moves, of which the first must be `clicked`.
    fn await_moves(&mut self, plies: usize, clicked: Option<Move>) -> Result<Vec<Move>> {
        let Manners {
            settle,
            patience,
            is_dry_run,
            shares_mouse,
            ..
        } = self.manners;
        let is_our_turn = self.position.side_to_move() == self.side() && !is_dry_run;
        let [mut still, mut same, mut stuck] = [Duration::ZERO; 3];
        let (mut before, mut last_line) = (self.glance()?, None);
        loop {
            self.desktop.wait(TICK);
            if !is_dry_run && !shares_mouse {
                self.check_mouse()?;
            }
            let glance = self.glance()?;
            let line = self.eyes.moves_since(&glance, &self.position, plies);
            still = if glance.is_like(&before) {
                still + TICK
            } else {
                Duration::ZERO
            };
            same = if line == last_line {
                same + TICK
            } else {
                Duration::ZERO
            };
            let has_settled = still >= settle || same >= settle * RESTLESS_FACTOR;
            match line.as_deref() {
                Some([]) if !is_our_turn => stuck = Duration::ZERO,
                // Whatever kept us from clicking has gone.
                Some([]) if clicked.is_none() => return Ok(Vec::new()),
                Some(moves @ [_, ..]) if has_settled => {
                    return self.believe(&glance, moves, clicked);
                }
                Some([_, ..]) => {}
                Some([]) if stuck >= patience => {
                    return Err(stop("the program has not taken the move that was clicked"));
                }
                None if stuck >= patience => {
                    return Err(self.eyes.objection(&glance, &self.position));
                }
                _ => stuck += TICK,
            }
            (before, last_line) = (glance, line);
        }
    }

    fn believe(
        &mut self,
        glance: &Glance,
        moves: &[Move],
        clicked: Option<Move>,
    ) -> Result<Vec<Move>> {
        if let Some(mv) = clicked.filter(|&mv| mv != moves[0]) {
            let [clicked, made] = [mv, moves[0]].map(|mv| self.position.write_move(mv));
            return Err(stop(format!(
                "{clicked} was clicked, but the program played {made}"
            )));
        }
        let mut reached = self.position.clone();
        play_line(&mut reached, moves);
        self.eyes.learn_kings(glance, &reached);
        Ok(moves.to_vec())
    }
}
