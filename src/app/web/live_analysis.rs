//! The search of the position that the page shows, which deepens for as long as a page watches it.
//!
//! There is one search at a time, on a thread of its own, and a new one stops the one before. A
//! page asks for news again and again. Each time that puts off the search's deadline, so the search
//! ends by itself soon after the page is closed or hidden.

use super::{
    http::{HttpResult, refuse},
    json,
    server::Shared,
};
use crate::{
    Result,
    app::play::LiveGame,
    core::{
        engine::{Engine, Stopper, Variations},
        game::MoveIndex,
        parallel::lock,
        position::Position,
        search::Settings,
    },
};
use serde_json::{Value, json};
use std::{
    sync::{Arc, Mutex},
    thread,
    time::{Duration, Instant},
};

const MOST_LINES: usize = 8;
/// How long a search goes on after a page last asked for it.
pub(super) const TIME_UNWATCHED: Duration = Duration::from_secs(2);
/// How long a request waits for news. It is answered well before the search would end.
const LONGEST_POLL: Duration = Duration::from_millis(500);

pub(super) struct LiveAnalysis {
    latest: Shared<Search>,
    /// The engine of the last search, whose table serves the next, with its player and its game.
    engine: Mutex<Option<(String, Engine<Position>)>>,
}

#[derive(Default)]
struct Search {
    /// Counts the searches from 1.
    id: u64,
    /// The game's revision, the ply, and how many lines are wanted.
    subject: (u64, usize, usize),
    stopper: Stopper,
    status: Status,
    /// Counts the changes to `status` and `found`.
    updates: u64,
    /// The fields that the page receives of the deepest search so far.
    found: Value,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Searching,
    /// Searching on could change nothing.
    Done,
    #[default]
    Stopped,
}

impl Search {
    /// What the page receives. The search goes on for a while, since somebody wants it.
    fn report(&self) -> Value {
        if !self.stopper.is_due() {
            self.stopper.stop_at(Instant::now() + TIME_UNWATCHED);
        }
        let progress = json!({"id": self.id, "updates": self.updates, "status": self.status});
        json::merge(progress, self.found.clone())
    }
}

impl LiveAnalysis {
    pub(super) fn new() -> Arc<Self> {
        Arc::new(Self {
            latest: Shared::new(Search::default()),
            engine: Mutex::default(),
        })
    }

    /// Searches for the best `lines` moves at the end of `game`, unless that is being done already.
    pub(super) fn start(
        self: &Arc<Self>,
        game: LiveGame,
        revision: u64,
        lines: usize,
    ) -> HttpResult<Value> {
        if !(1..=MOST_LINES).contains(&lines) {
            return refuse(422, format!("an analysis has 1 to {MOST_LINES} lines"));
        }
        if game.outcome().is_some() {
            return refuse(409, "the game is over");
        }

        let subject = (revision, game.record().moves.len(), lines);
        self.latest.change(|search| {
            let is_of_use = match search.status {
                Status::Searching => !search.stopper.is_due(),
                status => status == Status::Done,
            };
            if search.subject == subject && is_of_use {
                return Ok(search.report());
            }

            search.stopper.stop();
            let (id, stopper) = (search.id + 1, Stopper::default());
            let (analysis, its_stopper) = (Arc::clone(self), stopper.clone());
            let run = move || analysis.run(id, &game, lines, &its_stopper);
            if let Err(cause) = thread::Builder::new().spawn(run) {
                return refuse(429, format!("cannot start a thread: {cause}"));
            }
            *search = Search {
                id,
                subject,
                stopper,
                status: Status::Searching,
                ..Search::default()
            };
            Ok(search.report())
        })
    }

    /// How search `id` stands. It first waits a moment for more than so many updates.
    pub(super) fn poll(&self, id: u64, updates: u64) -> HttpResult<Value> {
        let is_news = |search: &Search| search.id != id || search.updates != updates;
        let search = self.latest.wait(LONGEST_POLL, is_news);
        if search.id != id {
            return refuse(409, "another position is being analysed");
        }
        Ok(search.report())
    }

    /// Ends the search, and frees its table.
    pub(super) fn stop(&self) {
        self.latest.read().stopper.stop();
        *lock(&self.engine) = None;
    }

    /// The work of a search's thread.
    fn run(&self, id: u64, game: &LiveGame, lines: usize, stopper: &Stopper) {
        let searched = self.search(id, game, lines, stopper);
        self.publish(id, &mut |search| {
            search.status = if stopper.is_due() {
                Status::Stopped
            } else {
                Status::Done
            };
            if let Err(error) = &searched {
                search.found = json!({"trouble": error.to_string()});
            }
        });
    }

    fn search(&self, id: u64, game: &LiveGame, lines: usize, stopper: &Stopper) -> Result<()> {
        // This waits for the search before, which has been stopped.
        let mut kept = lock(&self.engine);
        if stopper.is_due() {
            return Ok(());
        }
        let (position, judge) = (game.position(), game.judge()?);
        let owner = format!("{} at {}", judge.name, position.title());
        kept.take_if(|(kept_for, _)| *kept_for != owner);
        let (_, engine) = kept.get_or_insert((owner, judge.engine));

        engine.set_position(&game.record().start, &game.record().moves)?;
        let scale = engine.scale()?;
        let settings = game.settings(Settings::infinite().limit);
        let began = Instant::now();
        let show = |found: &Variations<MoveIndex>| {
            let lines = found
                .lines
                .iter()
                .map(|line| json::line(position, line, scale));
            let mut fields = json!({
                "judge": judge.name,
                "threads": settings.threads,
                "depth": found.depth,
                "nodes": found.nodes,
                "seconds": began.elapsed().as_secs_f64(),
                "lines": Value::from_iter(lines),
            });
            self.publish(id, &mut |search| search.found = fields.take());
        };
        engine.stopper = Some(stopper.clone());
        show(&engine.analyze(&settings, lines, show)?);
        Ok(())
    }

    /// Changes what search `id` reports, unless another has taken its place.
    fn publish(&self, id: u64, change: &mut dyn FnMut(&mut Search)) {
        self.latest.change(|search| {
            if search.id == id {
                change(search);
                search.updates += 1;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{app::play::PEOPLE, core::registry::Registry};

    #[test]
    fn the_table_is_kept_until_analysis_is_switched_off() {
        let start = Registry::built_in().usual_start(Some("tictactoe")).unwrap();
        let game = LiveGame::new(&start, None, PEOPLE, 1).unwrap();
        let analysis = LiveAnalysis::new();
        analysis.search(1, &game, 1, &Stopper::default()).unwrap();
        assert!(lock(&analysis.engine).is_some());
        analysis.stop();
        assert!(lock(&analysis.engine).is_none());
    }
}
