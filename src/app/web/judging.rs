//! Who is ahead after each move, and the review of a whole game, as the page receives them.

use super::{
    host::GameHost,
    http::{Answer, Response},
};
use crate::{
    app::play::{GameSession, Judge, STANDING_NODES, Standing, Step},
    core::{
        game::play_line,
        record::Record,
        registry::{Mark, Position, REVIEW_NODES, ReviewedMove},
    },
};
use serde_json::{Value, json};
use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

#[derive(Default)]
pub(super) struct Judging {
    /// Each is held during a search, so that requests cannot pile up work.
    standing_lock: Mutex<()>,
    review_lock: Mutex<()>,
    /// How many moves the latest review has judged so far.
    reviewed: AtomicUsize,
}

impl Judging {
    /// Who is ahead after so many moves of the game at this revision.
    pub(super) fn standing(&self, host: &GameHost, ply: usize, revision: u64) -> Answer<Value> {
        let _guard = self.standing_lock.lock();
        let session = host.session_at(ply, Some(revision))?;
        let judge = judge_of(&session)?;
        let standing = judge.standing(session.position());
        Ok(json!({
            "judge": judge.name,
            "nodes": STANDING_NODES,
            "standing": standing.map(standing_json),
        }))
    }

    /// Judges every move, unless the game changes first. The review stays with the game.
    pub(super) fn review(&self, host: &GameHost) -> Answer<Value> {
        let _guard = self
            .review_lock
            .try_lock()
            .map_err(|_| Response::refusal(429, "another review is being worked out"))?;
        let game = host.snapshot();
        let judge = judge_of(&game.session)?;
        let line = game.session.line();

        self.reviewed.store(0, Ordering::Relaxed);
        let reviewed = judge.review(line, &mut |_| {
            self.reviewed.fetch_add(1, Ordering::Relaxed);
            if host.revision() == game.revision {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        let reviewed = reviewed.map_err(|error| Response::refusal(422, error))?;

        let review = json!({
            "judge": judge.name,
            "nodes": REVIEW_NODES,
            "review": Value::from_iter(reviewed.iter().map(|judged| reviewed_json(line, judged))),
        });
        host.change(|hosted| {
            hosted.require_revision(Some(game.revision))?;
            hosted.review = Some(review.clone());
            Ok(())
        })?;
        Ok(review)
    }

    pub(super) fn progress(&self) -> Value {
        json!({"reviewed": self.reviewed.load(Ordering::Relaxed)})
    }
}

fn judge_of(session: &GameSession) -> Answer<&Judge> {
    let judge = session.judge();
    judge.ok_or_else(|| Response::refusal(422, "no player of this game has an evaluator"))
}

fn standing_json(standing: Standing) -> Value {
    json!({"score": standing.score, "win_chance": standing.win_chance})
}

fn reviewed_json(game: &Record<Position>, judged: &ReviewedMove) -> Value {
    let mut position = game.start.clone();
    play_line(&mut position, &game.moves[..judged.ply - 1]);
    let best = judged.best_line.first();
    let has_better = best.is_some_and(|&mv| mv != judged.played);
    let best = best.map(|&mv| Step::new(&position, mv));
    json!({
        "ply": judged.ply,
        "side": judged.side.index(),
        "best": best.as_ref().map(super::view::step),
        "has_better": has_better,
        "loss": judged.loss(),
        "explanation": judged.explanation(),
        "mark": judged.mark().map(Mark::name),
        "standing": standing_json(Standing::new(judged.played_evaluation, judged.side)),
    })
}
