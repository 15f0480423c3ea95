//! How long the next move may take.

use std::time::Duration;

/// For a manager that names no limit for a turn.
const USUAL_TURN: Duration = Duration::from_secs(1);
/// A move gets this fraction of the game's remaining time.
const MOVES_TO_GO: u32 = 16;
/// Kept back for the pipes and the scheduler: a fixed part, and a share of the turn up to a limit.
const FIXED_MARGIN: Duration = Duration::from_millis(4);
const MARGIN_SHARE: u32 = 40;
const LARGEST_MARGIN: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Clock {
    turn: Option<Duration>,
    /// Zero is no limit.
    game: Option<Duration>,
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
        self.left = (!time.is_zero() || self.game != Some(Duration::ZERO)).then_some(time);
    }

    pub(super) fn begin_game(&mut self) {
        self.left = self.game.filter(|time| !time.is_zero());
    }

    /// Keeps count for a manager that sends no `time_left`.
    pub(super) fn spend(&mut self, time: Duration) {
        self.left = self
            .left
            .map(|left| left.saturating_sub(time + FIXED_MARGIN));
    }

    /// The time to think, which is never more than the player's `own`.
    pub(super) fn budget(&self, own: Option<Duration>) -> Duration {
        let less_margin = |time: Duration| {
            time.saturating_sub(LARGEST_MARGIN.min(FIXED_MARGIN + time / MARGIN_SHARE))
        };
        let turn = [self.turn.map(less_margin), own]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or(USUAL_TURN);
        self.left
            .map_or(turn, |left| turn.min(less_margin(left / MOVES_TO_GO)))
    }
}
