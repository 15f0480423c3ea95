//! A search's scores as people read them: a verdict, and a chance of winning.

use crate::core::{
    eval::Score,
    search::{Variation, score::Verdict},
};

/// What an evaluator's scores mean.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The score that stands for an output of 1.
    pub unit: f64,
    /// Whether the output is the log-odds of winning. Learning makes it so. Selection sees only
    /// which move an evaluator prefers, so an evolved one has no such scale.
    pub gives_chance: bool,
}

/// What a position or a move is worth to one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Evaluation {
    pub verdict: Verdict,
    /// From 0 to 1, a draw counting half, if the evaluator gives one.
    pub win_chance: Option<f64>,
}

impl Scale {
    pub(crate) fn evaluate(self, score: Score) -> Evaluation {
        let verdict = Verdict::new(score, self.unit);
        let win_chance = match verdict {
            Verdict::Estimate(log_odds) => self
                .gives_chance
                .then(|| 1.0 / (1.0 + libm::exp(-log_odds))),
            _ => self.exact_chance(score),
        };
        Evaluation {
            verdict,
            win_chance,
        }
    }

    /// Like [`Self::evaluate`], for a line, which knows whether its score is exact.
    pub(crate) fn evaluate_line<M>(self, line: &Variation<M>) -> Evaluation {
        if !line.is_exact {
            return self.evaluate(line.score);
        }
        Evaluation {
            verdict: Verdict::exact(line.score),
            win_chance: self.exact_chance(line.score),
        }
    }

    /// The chance of winning where the result is exact: a win above 0, a draw at 0.
    pub(crate) fn exact_chance(self, margin: i32) -> Option<f64> {
        self.gives_chance
            .then_some(f64::from(margin.signum() + 1) / 2.0)
    }
}

impl Evaluation {
    /// The number for a forced win, beyond every evaluator's output.
    pub(crate) const WON: f64 = 1e9;

    /// The evaluator's output, or ±[`Self::WON`] for a forced result.
    pub(crate) fn number(self) -> f64 {
        match self.verdict {
            Verdict::Estimate(value) => value,
            _ => Self::WON * f64::from(self.forced_result()),
        }
    }

    pub(crate) fn is_proven(self) -> bool {
        !matches!(self.verdict, Verdict::Estimate(_))
    }

    /// The margin and whether it is exact, if there is one to tell.
    pub(crate) fn margin(self) -> Option<(i32, bool)> {
        match self.verdict {
            Verdict::Draw => Some((0, true)),
            Verdict::Decided {
                margin, is_exact, ..
            } if is_exact || margin.abs() > 1 => Some((margin, is_exact)),
            _ => None,
        }
    }

    /// 1 for a forced win, -1 for a forced loss, and otherwise 0.
    pub(crate) fn forced_result(self) -> i32 {
        match self.verdict {
            Verdict::Estimate(_) | Verdict::Draw => 0,
            Verdict::Decided { margin, .. } => margin.signum(),
            Verdict::Unbounded { is_above: true } => 1,
            Verdict::Unbounded { is_above: false } => -1,
        }
    }
}
