//! The two clocks of a game, and the loss on time.
//!
//! A person is charged for the time that the clock has run. A machine is charged for its search
//! alone, so that showing its move slowly costs it nothing.

use super::{LiveGame, Seat};
use crate::core::{
    game::{Outcome, Side},
    record::Termination,
    search::Clock,
};
use std::time::{Duration, Instant};

/// How far a game has come: its ply, and how many of Swap2's choices have been made.
type Progress = (usize, usize);

#[derive(Clone)]
pub(super) struct Clocks {
    /// The first side's and the second's, as they stood when this turn began.
    now: [Clock; 2],
    /// How they stood when each earlier turn began.
    earlier: Vec<(Progress, [Clock; 2])>,
    /// How long the clock had run in this turn when it was last stopped.
    used: Duration,
    running_since: Option<Instant>,
    /// Until a person has moved, there may be nobody at the board, so no person's clock runs.
    has_person_moved: bool,
}

impl Clocks {
    /// Both start at `usual`, except that a player may bring a clock of its own.
    pub(super) fn new(usual: Clock, seats: &[Seat; 2]) -> Self {
        let own = |seat: &Seat| seat.player()?.limit?.clock();
        Self {
            now: seats.each_ref().map(|seat| own(seat).unwrap_or(usual)),
            earlier: Vec::new(),
            used: Duration::ZERO,
            running_since: None,
            has_person_moved: false,
        }
    }

    /// How long the clock has run in this turn.
    fn elapsed(&self) -> Duration {
        self.used
            + self
                .running_since
                .map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// A person ends a turn. Returns how long it took, unless the clock never ran.
    pub(super) fn press(&mut self) -> Option<Duration> {
        self.has_person_moved = true;
        Some(self.elapsed()).filter(|time| !time.is_zero())
    }

    fn begin_turn(&mut self) {
        self.used = Duration::ZERO;
        self.running_since = None;
    }

    /// Each clock follows its player to the other side.
    pub(super) fn swap_sides(&mut self) {
        self.now.reverse();
        for (_, clocks) in &mut self.earlier {
            clocks.reverse();
        }
    }
}

impl LiveGame {
    /// A side's clock as it stood when this turn began.
    pub(super) fn clock_of(&self, side: Side) -> Option<Clock> {
        Some(self.clocks.as_ref()?.now[side.index()])
    }

    fn progress(&self) -> Progress {
        let choices = self.choices.as_ref().map_or(0, Vec::len);
        (self.record.moves.len(), choices)
    }

    /// Gives back the time of every turn that has been taken back.
    pub(super) fn set_clocks_back(&mut self) {
        let progress = self.progress();
        if let Some(clocks) = &mut self.clocks {
            while let Some((_, then)) = clocks.earlier.pop_if(|(turn, _)| *turn >= progress) {
                clocks.now = then;
            }
            clocks.begin_turn();
        }
    }

    /// Starts or stops the clock of the side to act. Every turn and every undo stops it.
    pub(crate) fn run_clock(&mut self, is_wanted: bool) {
        let has_choice = self.outcome().is_none() && self.forced_pass().is_none();
        let is_machines_turn = self.is_machines_turn();
        if let Some(clocks) = &mut self.clocks {
            let runs = is_wanted && has_choice && (is_machines_turn || clocks.has_person_moved);
            clocks.used = clocks.elapsed();
            clocks.running_since = runs.then(Instant::now);
        }
    }

    /// The side whose clock is running.
    pub(crate) fn running_clock(&self) -> Option<Side> {
        self.clocks
            .as_ref()?
            .running_since
            .map(|_| self.side_to_act())
    }

    /// What the first side's clock and the second's show at this moment.
    pub(crate) fn time_left(&self) -> Option<[Duration; 2]> {
        let clocks = self.clocks.as_ref()?;
        let mut left = clocks.now.map(|clock| clock.remaining);
        let acting = &mut left[self.side_to_act().index()];
        *acting = acting.saturating_sub(clocks.elapsed());
        Some(left)
    }

    /// How soon the person whose clock is running will lose on time.
    pub(crate) fn time_to_flag(&self) -> Option<Duration> {
        let side = self.running_clock().filter(|_| !self.is_machines_turn())?;
        Some(self.time_left()?[side.index()])
    }

    /// Ends the game if a person's time is up, and says whether it did.
    pub(crate) fn check_flag(&mut self) -> bool {
        self.time_to_flag() == Some(Duration::ZERO)
            && !self.charge_clock(Some(Duration::MAX), false)
    }

    /// Takes a turn's time off the clock of the side to act, and says whether that much was left.
    /// If not, the side has lost.
    pub(super) fn charge_clock(&mut self, time: Option<Duration>, adds_increment: bool) -> bool {
        let (side, progress) = (self.side_to_act(), self.progress());
        let Some(clocks) = &mut self.clocks else {
            return true;
        };
        clocks.earlier.push((progress, clocks.now));
        clocks.begin_turn();
        let clock = &mut clocks.now[side.index()];
        let is_in_time = time.is_none_or(|time| clock.charge(time));
        if time.is_some() && !adds_increment {
            clock.remaining = clock.remaining.saturating_sub(clock.increment);
        }
        if !is_in_time {
            self.record.result = Some(Outcome::Win(!side));
            self.record.forfeit = Some(Termination::Time.reason().to_owned());
            self.is_lost_on_time = true;
        }
        is_in_time
    }
}
