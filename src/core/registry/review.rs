//! Judges every move of a game.
//!
//! A move is compared with the best one in a single search of the position before it, because an
//! evaluator need not agree with itself across the two turns. The game is reviewed from its end:
//! a forced result found in one position is then known in the one before, so the blame goes to the
//! move that lost the game, even if its refutation lies beyond the search's depth.

use super::{evaluation::Evaluation, position::Position, source::Source};
use crate::{
    Result,
    core::{
        game::{Game, MoveIndex, Side, play_line},
        search::{Query, Settings, score},
    },
};
use std::ops::ControlFlow;

/// The full search's usual budget for each move of a review.
pub(crate) const REVIEW_NODES: u64 = 200_000;

/// A move that gives away this much of the chance of winning is a mistake, or a blunder.
const MISTAKE_LOSS: f64 = 0.1;
const BLUNDER_LOSS: f64 = 0.25;

/// How bad a bad move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Mistake,
    Blunder,
}

/// One move of a game, beside the best in its position. Both are evaluated for `side`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReviewedMove {
    /// Its number in the game, from 1.
    pub ply: usize,
    pub side: Side,
    pub played: MoveIndex,
    pub played_evaluation: Evaluation,
    /// The best move and the play after it. It begins with `played` unless another is better.
    pub best_line: Vec<MoveIndex>,
    pub best_evaluation: Evaluation,
}

impl Mark {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

impl ReviewedMove {
    /// What the move gave away: in chance of winning if the evaluator gives one, and otherwise in
    /// the units of [`Evaluation::number`]. It is never negative.
    pub(crate) fn loss(&self) -> f64 {
        let worth = |evaluation: Evaluation| evaluation.win_chance.unwrap_or(evaluation.number());
        worth(self.best_evaluation) - worth(self.played_evaluation)
    }

    /// What is wrong with a marked move, in words.
    pub(crate) fn explanation(&self) -> Option<String> {
        self.mark()?;
        let played = self.played_evaluation;
        Some(if played.forced_result() < 0 {
            format!("allows a forced {}", played.verdict)
        } else if self.best_evaluation.forced_result() > 0 {
            format!("gives up a forced {}", self.best_evaluation.verdict)
        } else {
            let lost = 100.0 * self.loss();
            format!("gives away {lost:.0}% of the chance of winning")
        })
    }

    /// Without a chance of winning no loss can be called large, so only forced results are marked.
    pub(crate) fn mark(&self) -> Option<Mark> {
        let result = self.played_evaluation.forced_result();
        let changes_result = result < self.best_evaluation.forced_result();
        let has_chance = self.best_evaluation.win_chance.is_some();
        let loses_at_least = |limit| has_chance && self.loss() >= limit;

        if loses_at_least(BLUNDER_LOSS) || (changes_result && (result < 0 || !has_chance)) {
            Some(Mark::Blunder)
        } else if loses_at_least(MISTAKE_LOSS) || changes_result {
            Some(Mark::Mistake)
        } else {
            None
        }
    }
}

/// Reviews the legal `moves` from `start` with a player's evaluator, and returns them in the order
/// of play. `on_move` sees each as it is first judged, the last move first. If it breaks, the
/// earlier moves are left out.
pub(crate) fn review(
    start: &Position,
    moves: &[MoveIndex],
    source: &Source,
    settings: &Settings,
    on_move: &mut dyn FnMut(&ReviewedMove) -> ControlFlow<()>,
) -> Result<Vec<ReviewedMove>> {
    let mut position = start.clone();
    play_line(&mut position, moves);
    // A game that was resigned may end in a position with a forced result.
    let end = position.searcher(source)?.search(settings);
    let mut later_score = end.map(|analysis| analysis.score);

    let mut reviewed = Vec::new();
    for (index, &played) in moves.iter().enumerate().rev() {
        position.undo(played, ());
        let query = Query {
            played: Some(played),
            played_score: later_score.and_then(score::decided_before_move),
            ..Query::best(1)
        };
        let mut searcher = position.searcher(source)?;
        let found = searcher.variations(settings, query, &mut |_| ControlFlow::Continue(()));
        let lines = found.map_or(Vec::new(), |found| found.lines);
        let Some(played_line) = lines.iter().find(|line| line.moves[0] == played) else {
            continue;
        };
        let best = if lines[0].score > played_line.score {
            &lines[0]
        } else {
            played_line
        };
        later_score = Some(best.score);

        let judged = ReviewedMove {
            ply: index + 1,
            side: position.side_to_move(),
            played,
            played_evaluation: searcher.scale().evaluate(played_line.score),
            best_line: best.moves.clone(),
            best_evaluation: searcher.scale().evaluate(best.score),
        };
        if let Some(reply) = reviewed.last_mut() {
            excuse_if_already_lost(&judged, reply);
        }
        let flow = on_move(&judged);
        reviewed.push(judged);
        if flow.is_break() {
            break;
        }
    }
    reviewed.reverse();
    Ok(reviewed)
}

/// After a move that wins by force, every reply loses, whatever the reply's own search thought.
fn excuse_if_already_lost(before: &ReviewedMove, reply: &mut ReviewedMove) {
    if before.played_evaluation.forced_result() > 0 && reply.best_evaluation.forced_result() >= 0 {
        reply.best_line = vec![reply.played];
        reply.best_evaluation = reply.played_evaluation;
    }
}

#[cfg(test)]
mod tests {
    use super::{super::evaluation::Scale, *};
    use crate::core::eval::Score;

    /// Beyond every estimate: a forced win.
    const WIN: Score = (1 << 30) + 1000;

    fn judged(gives_chance: bool, best: Score, played: Score) -> ReviewedMove {
        let scale = Scale {
            unit: 100.0,
            gives_chance,
        };
        ReviewedMove {
            ply: 1,
            side: Side::First,
            played: MoveIndex(0),
            played_evaluation: scale.evaluate(played),
            best_line: vec![MoveIndex(1)],
            best_evaluation: scale.evaluate(best),
        }
    }

    #[test]
    fn a_mark_follows_the_chance_given_away_or_the_forced_result() {
        let blunder = Some(Mark::Blunder);
        let mistake = Some(Mark::Mistake);
        for (best, played, with_chance, without) in [
            (0, -20, None, None),
            (0, -60, mistake, None),
            (0, -120, blunder, None),
            (900, 500, None, None),
            (-500, -WIN, blunder, blunder),
            (WIN, 500, mistake, blunder),
            (WIN, WIN - 4, None, None),
        ] {
            assert_eq!(judged(true, best, played).mark(), with_chance, "{played}");
            assert_eq!(judged(false, best, played).mark(), without, "{played}");
        }
        assert_eq!(judged(true, WIN, 0).loss(), 0.5);
        assert_eq!(judged(false, 50, -100).loss(), 1.5);
    }

    #[test]
    fn no_reply_to_a_forced_win_is_a_blunder() {
        let mut reply = judged(true, 0, -WIN);
        excuse_if_already_lost(&judged(true, WIN, 0), &mut reply);
        assert_eq!(reply.mark(), Some(Mark::Blunder));
        excuse_if_already_lost(&judged(true, WIN, WIN), &mut reply);
        assert_eq!((reply.mark(), reply.loss()), (None, 0.0));
    }
}
