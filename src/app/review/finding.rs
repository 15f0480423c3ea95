//! What a review says of one move: its mark, and the reason in words.

use crate::core::{
    game::{MoveIndex, Side},
    search::Evaluation,
};

/// A move that gives away this much of the chance of winning is a mistake, or a blunder.
const MISTAKE_LOSS: f64 = 0.1;
const BLUNDER_LOSS: f64 = 0.25;
/// A smaller chance of winning is as good as lost. Such a move is no way out of a forced loss.
const LEAST_CHANCE: f64 = 0.05;

/// How bad a bad move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    Mistake,
    Blunder,
}

/// What is wrong with a move, or why nothing better was to be had.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    /// It loses by force, and another move is not known to.
    AllowsLoss,
    /// It leads to a position in which no move that was tried holds.
    LeavesNoDefence,
    /// The game is lost, but another move lasts at least twice as long.
    LosesSooner,
    /// Another move wins by force, and this one is not known to.
    MissesWin,
    GivesAwayChance,
    /// Every legal move is proven to lose. An earlier move is to blame.
    EveryMoveLoses,
    /// The best moves all lose, or are as good as lost. An earlier move is to blame.
    NoTriedMoveHolds,
}

/// One move of a game, beside a better one if there is any. Both are evaluated for `side`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReviewedMove {
    /// Its number in the game, from 1.
    pub ply: usize,
    pub side: Side,
    pub played: MoveIndex,
    pub played_evaluation: Evaluation,
    /// The better move and the play after it. It begins with `played` unless the move is marked.
    pub best_line: Vec<MoveIndex>,
    pub best_evaluation: Evaluation,
    pub(super) finding: Option<Finding>,
}

impl Mark {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

impl Finding {
    /// How `played` falls short of `rival`, if it does by enough to be marked.
    ///
    /// Where a game is won by a margin, it is proven only when its end comes in sight. So a proof
    /// for one move and none for the other says nothing by itself, and their estimates decide.
    pub(super) fn between(
        played: Evaluation,
        rival: Evaluation,
        has_margins: bool,
    ) -> Option<Self> {
        if is_as_good_as_lost(rival) {
            return None;
        }
        let is_clear = chance_lost(played, rival).is_some_and(|lost| lost >= MISTAKE_LOSS);
        let is_known = |evaluation: Evaluation, expected_sign: f64| {
            let is_leaning =
                evaluation.win_chance.is_none() && evaluation.number() * expected_sign > 0.0;
            !has_margins || evaluation.is_proven() || is_clear || is_leaning
        };
        match (played.forced_result(), rival.forced_result()) {
            (-1, 0 | 1) if is_known(rival, 1.0) => Some(Self::AllowsLoss),
            (0, 1) if is_known(played, -1.0) => Some(Self::MissesWin),
            (0, 0) if is_clear => Some(Self::GivesAwayChance),
            _ => None,
        }
    }
}

pub(super) fn is_as_good_as_lost(evaluation: Evaluation) -> bool {
    let is_slim = |chance| chance < LEAST_CHANCE;
    evaluation.forced_result() < 0 || evaluation.win_chance.is_some_and(is_slim)
}

/// Whether `rival` does better than `played`, which led to a position with no defence.
pub(super) fn is_way_out(played: Evaluation, rival: Evaluation) -> bool {
    let is_clear = |lost| lost >= LEAST_CHANCE;
    !is_as_good_as_lost(rival) && chance_lost(played, rival).is_none_or(is_clear)
}

fn chance_lost(played: Evaluation, rival: Evaluation) -> Option<f64> {
    Some(rival.win_chance? - played.win_chance?)
}

impl ReviewedMove {
    /// What the move gave away: in chance of winning if the evaluator gives one, and otherwise in
    /// the units of [`Evaluation::number`]. It is never negative.
    pub(crate) fn loss(&self) -> f64 {
        let (played, best) = (self.played_evaluation, self.best_evaluation);
        let lost = chance_lost(played, best).unwrap_or(best.number() - played.number());
        lost.max(0.0)
    }

    pub(crate) fn mark(&self) -> Option<Mark> {
        let is_small = self.best_evaluation.win_chance.is_some() && self.loss() < BLUNDER_LOSS;
        match self.finding? {
            Finding::EveryMoveLoses | Finding::NoTriedMoveHolds => None,
            Finding::LosesSooner => Some(Mark::Mistake),
            Finding::MissesWin | Finding::GivesAwayChance if is_small => Some(Mark::Mistake),
            _ => Some(Mark::Blunder),
        }
    }

    /// Why the move is marked, or why a losing move is not, in words.
    pub(crate) fn explanation(&self) -> Option<String> {
        let played = self.played_evaluation.verdict;
        let best = self.best_evaluation.verdict;
        Some(match self.finding? {
            Finding::AllowsLoss => format!("allows a forced {played}"),
            Finding::LeavesNoDefence => {
                "leads to a position in which no move that was tried holds".to_owned()
            }
            Finding::LosesSooner => {
                format!("allows a {played}, where another move holds out longer")
            }
            Finding::MissesWin => format!("misses a forced {best}"),
            Finding::GivesAwayChance => {
                let lost = 100.0 * self.loss();
                format!("gives away {lost:.0}% of the chance of winning")
            }
            Finding::EveryMoveLoses => "every move loses here".to_owned(),
            Finding::NoTriedMoveHolds => {
                "the game is as good as lost: no move that was tried holds".to_owned()
            }
        })
    }

    /// Withdraws the better move, now that the position is known to be lost whatever is played.
    pub(super) fn excuse(&mut self) {
        if self.finding != Some(Finding::LosesSooner) {
            self.finding = Some(Finding::EveryMoveLoses);
            self.best_line = vec![self.played];
            self.best_evaluation = self.played_evaluation;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{eval::Score, search::Scale};

    /// Beyond every estimate: a forced win.
    const WIN: Score = (1 << 30) + 1000;

    fn judged(gives_chance: bool, has_margins: bool, best: Score, played: Score) -> ReviewedMove {
        let scale = Scale {
            unit: 100.0,
            gives_chance,
        };
        let [played_evaluation, best_evaluation] =
            [played, best].map(|score| scale.evaluate(score));
        ReviewedMove {
            ply: 1,
            side: Side::First,
            played: MoveIndex(0),
            played_evaluation,
            best_line: vec![MoveIndex(1)],
            best_evaluation,
            finding: Finding::between(played_evaluation, best_evaluation, has_margins),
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
            (-200, -WIN, blunder, blunder),
            (-500, -WIN, None, blunder),
            (WIN, 500, mistake, blunder),
            (WIN, WIN - 4, None, None),
        ] {
            let mark = |gives_chance| judged(gives_chance, false, best, played).mark();
            assert_eq!([true, false].map(mark), [with_chance, without], "{played}");
        }
        assert_eq!(judged(true, false, WIN, 0).loss(), 0.5);
        assert_eq!(judged(false, false, 50, -100).loss(), 1.5);
    }

    #[test]
    fn a_margin_that_comes_in_sight_for_only_one_move_marks_nothing() {
        for gives_chance in [true, false] {
            let mark = |best, played| judged(gives_chance, true, best, played).mark();
            assert_eq!(mark(-250, -WIN), None);
            assert_eq!(mark(WIN, 500), None);
            assert_eq!(mark(100, -WIN), Some(Mark::Blunder));
        }
    }

    #[test]
    fn no_reply_to_a_forced_win_is_a_blunder() {
        let mut reply = judged(true, false, 0, -WIN);
        assert_eq!(
            reply.explanation().unwrap(),
            "allows a forced loss in 24 plies"
        );
        reply.excuse();
        assert_eq!((reply.mark(), reply.loss()), (None, 0.0));
        assert_eq!(reply.explanation().unwrap(), "every move loses here");
    }
}
