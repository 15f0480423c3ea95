//! How long the next move may take.

use std::time::Duration;

/// The time for a move when neither the manager nor the player sets one.
const DEFAULT_TURN_TIME: Duration = Duration::from_secs(1);
/// The game's remaining time is shared out as if this many moves were still to play.
const MOVES_TO_GO: u32 = 16;
/// The safety margin for the pipes and the scheduler is
/// `min(FIXED_MARGIN + time / MARGIN_DIVISOR, MAX_MARGIN)`.
const FIXED_MARGIN: Duration = Duration::from_millis(4);
const MARGIN_DIVISOR: u32 = 40;
const MAX_MARGIN: Duration = Duration::from_millis(200);

/// The manager's time limits. Each is `None` until it is known.
#[derive(Default)]
pub(super) struct Clock {
    /// The limit for one move.
    turn: Option<Duration>,
    /// The limit for a whole game. Zero means no limit.
    game: Option<Duration>,
    /// What remains of the game's time, if that is limited.
    left: Option<Duration>,
}

impl Clock {
    pub(super) fn set_turn(&mut self, time: Duration) {
        self.turn = Some(time);
    }

    pub(super) fn set_game(&mut self, time: Duration) {
        self.game = Some(time);
        self.begin_game();
    }

    pub(super) fn set_left(&mut self, time: Duration) {
        // Some managers send zero throughout a game that has no limit.
        let is_unlimited = time.is_zero() && self.game == Some(Duration::ZERO);
        self.left = if is_unlimited { None } else { Some(time) };
    }

    pub(super) fn begin_game(&mut self) {
        self.left = self.game.filter(|time| !time.is_zero());
    }

    /// Keeps count for a manager that sends no `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        if let Some(left) = &mut self.left {
            *left = left.saturating_sub(time + FIXED_MARGIN);
        }
    }

    /// The time to think about the next move, which is never more than `player_limit`.
    pub(super) fn budget(&self, player_limit: Option<Duration>) -> Duration {
        let manager_limit = self.turn.map(without_margin);
        let turn = match (manager_limit, player_limit) {
            (Some(manager), Some(player)) => manager.min(player),
            (Some(limit), None) | (None, Some(limit)) => limit,
            (None, None) => DEFAULT_TURN_TIME,
        };

        match self.left {
            Some(left) => turn.min(without_margin(left / MOVES_TO_GO)),
            None => turn,
        }
    }
}

pub(super) fn without_margin(time: Duration) -> Duration {
    let margin = MAX_MARGIN.min(FIXED_MARGIN + time / MARGIN_DIVISOR);
    time.saturating_sub(margin)
}
