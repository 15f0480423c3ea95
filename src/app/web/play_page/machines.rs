//! What happens in the page's game while nobody asks for it: machines' turns, passes, pondering and
//! the loss on time.

use super::{LONGEST_POLL, PlayPage};
use crate::{
    app::play::{LONGEST_PONDER, LiveGame},
    core::engine::Stopper,
};
use std::time::{Duration, Instant};

/// A machine's move takes at least this long, so that a person can follow the game.
const MIN_MOVE_TIME: Duration = Duration::from_millis(250);
/// A pass leaves the board as it was, so it takes longer to notice.
const PASS_TIME: Duration = Duration::from_secs(1);

impl PlayPage {
    /// Keeps the game going, for as long as the process lives.
    pub(crate) fn run_machines(&self) -> ! {
        loop {
            let mut games = self.games.read();
            games.search = Stopper::default();
            let (game, revision) = (games.shown.game.clone(), games.revision);
            let (stopper, moves_by_itself) = (games.search.clone(), games.moves_by_itself());
            drop(games);

            if moves_by_itself {
                self.take_automatic_turn(&game, revision, stopper);
            } else {
                self.wait_for_person(&game, revision);
            }
        }
    }

    /// Works out the turn in a copy of the game, and takes it unless the game has changed since.
    fn take_automatic_turn(&self, game: &LiveGame, revision: u64, stopper: Stopper) {
        let least_time = game.forced_pass().map_or(MIN_MOVE_TIME, |_| PASS_TIME);
        let began = Instant::now();
        let turn = game.automatic_turn(stopper, &mut |_, _| {});
        let delay = least_time.saturating_sub(began.elapsed());
        drop(self.games.wait(delay, |games| games.revision != revision));

        self.games.change(|games| {
            if games.revision == revision {
                // An error pauses the game, and the page shows it.
                let taken = turn.map(|turn| games.for_turn().take_turn(&turn));
                games.error = taken.err().map(|error| error.to_string());
                games.shown.is_paused |= games.error.is_some();
                games.begin_revision();
            }
        });
    }

    /// Waits until the game changes or the person's time is up.
    fn wait_for_person(&self, game: &LiveGame, revision: u64) {
        let wait = |longest| drop(self.games.wait(longest, |games| games.revision != revision));
        if let Some(time) = game.time_to_flag() {
            game.ponder(true);
            wait(time.min(LONGEST_PONDER));
        }
        game.ponder(false);
        wait(game.time_to_flag().unwrap_or(LONGEST_POLL));

        self.games.change(|games| {
            if games.shown.game.check_flag() {
                games.begin_revision();
            }
        });
    }
}
