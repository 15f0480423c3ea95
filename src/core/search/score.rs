//! What a search finds: scores, the lines that have them, and what they mean to people.
//!
//! Decided positions have what chess engines call mate scores.
//! A win scores `WIN + margin * PLIES - ply`, and a loss the negative of that. So every win lies
//! beyond every evaluator's score, a wider win beats a narrower one, and then a sooner a later.

use crate::core::{
    eval::{SCORE_LIMIT, Score},
    game::{Exact, Game, Outcome},
};

const WIN: Score = 1 << 30;
/// More than any line is long.
const PLIES: Score = 1024;
/// The widest margin that [`Game::margin`] may give.
const MAX_MARGIN: i32 = 1000;
/// Beyond every score.
pub(crate) const INFINITY: Score = WIN + PLIES * PLIES;

/// A win by `margin` that comes `ply` plies from the root.
#[inline(always)]
pub(super) fn win(margin: i32, ply: usize) -> Score {
    WIN + margin.clamp(1, MAX_MARGIN) * PLIES - (ply as Score).min(PLIES - 1)
}

/// The score of a finished game for the side to move.
#[inline(always)]
pub(super) fn finished<G: Game>(position: &G, outcome: Outcome, ply: usize) -> Score {
    outcome.sign(position.side_to_move()) * win(position.margin(), ply)
}

/// The score of a proven result, in a position `ply` plies from the root.
#[inline(always)]
pub(super) fn exact(result: Exact, ply: usize) -> Score {
    result.margin.signum() * win(result.margin.abs(), ply + result.plies)
}

/// Keeps an evaluator's score from being mistaken for a win or a loss.
#[inline(always)]
pub(super) fn clamp_estimate(score: Score) -> Score {
    score.clamp(-SCORE_LIMIT, SCORE_LIMIT)
}

#[inline(always)]
pub(crate) fn is_decided(score: Score) -> bool {
    score.abs() > WIN
}

#[inline(always)]
pub(crate) fn is_loss(score: Score) -> bool {
    score < -WIN
}

pub(crate) fn is_win(score: Score) -> bool {
    score > WIN
}

/// The margin of a forced win, the negative for a loss, and 0 for any other score.
pub(crate) fn margin(score: Score) -> i32 {
    if is_decided(score) {
        score.signum() * ((score.abs() - WIN + PLIES - 1) / PLIES)
    } else {
        0
    }
}

/// The plies within which a forced result comes, and 0 for any other score.
pub(super) fn plies(score: Score) -> i32 {
    if is_decided(score) {
        WIN + margin(score).abs() * PLIES - score.abs()
    } else {
        0
    }
}

/// The score of the move that leads to a position with this score.
pub(crate) fn before_move(score: Score) -> Score {
    -from_table(score, 1)
}

/// Counts a decided score's plies from its own position instead of from the root, so that the
/// table's entry holds at whatever ply the position is met again.
#[inline(always)]
pub(super) fn to_table(score: Score, ply: usize) -> Score {
    if is_decided(score) {
        score + score.signum() * ply as Score
    } else {
        score
    }
}

/// The inverse of [`to_table`].
#[inline(always)]
pub(super) fn from_table(score: Score, ply: usize) -> Score {
    if is_decided(score) {
        score - score.signum() * ply as Score
    } else {
        score
    }
}

/// A score as people read it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// The evaluator's output.
    Estimate(f64),
    /// Best play draws.
    Draw,
    /// A win, or with a negative margin a loss, within this many plies. Unless the margin is exact,
    /// the true one may be wider.
    Decided {
        /// By how much: 1 in a game that is only won or lost.
        margin: i32,
        /// The moves of both sides until the end.
        plies: i32,
        /// Whether no play wins by more.
        is_exact: bool,
    },
}

impl Verdict {
    /// Decodes a score. `unit` is the score that stands for an evaluator output of 1.
    pub(crate) fn new(score: Score, unit: f64) -> Self {
        if is_decided(score) {
            Self::Decided {
                margin: margin(score),
                plies: plies(score),
                is_exact: false,
            }
        } else {
            Self::Estimate(f64::from(score) / unit)
        }
    }

    /// Decodes the score of a line, which knows whether it is exact.
    pub(super) fn of_line<M>(line: &Variation<M>, unit: f64) -> Self {
        let mut verdict = Self::new(line.score, unit);
        match &mut verdict {
            Self::Decided { is_exact, .. } => *is_exact = line.is_exact,
            _ if line.is_exact => return Self::Draw,
            _ => {}
        }
        verdict
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Estimate(value) => write!(f, "{value:+.4}"),
            Self::Draw => f.write_str("draw"),
            Self::Decided {
                margin,
                plies,
                is_exact,
            } => {
                let result = if margin > 0 { "win" } else { "loss" };
                match margin.abs() {
                    1 if plies == 1 => write!(f, "{result} in 1 ply"),
                    1 => write!(f, "{result} in {plies} plies"),
                    margin if is_exact => write!(f, "{result} by {margin}"),
                    margin => write!(f, "{result} by at least {margin}"),
                }
            }
        }
    }
}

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
pub struct Evaluation {
    /// An estimate, or a forced result.
    pub verdict: Verdict,
    /// From 0 to 1, a draw counting half, if the evaluator gives one.
    pub win_chance: Option<f64>,
}

impl Scale {
    pub(crate) fn evaluate(self, score: Score) -> Evaluation {
        self.evaluate_line(&Variation::<()>::new(score, Vec::new()))
    }

    /// Like [`Self::evaluate`], for a line, which knows whether its score is exact.
    pub(crate) fn evaluate_line<M>(self, line: &Variation<M>) -> Evaluation {
        let verdict = Verdict::of_line(line, self.unit);
        let win_chance = match verdict {
            Verdict::Estimate(log_odds) => self
                .gives_chance
                .then(|| 1.0 / (1.0 + libm::exp(-log_odds))),
            _ => self.exact_chance(line.score),
        };
        Evaluation {
            verdict,
            win_chance,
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
        }
    }
}

/// A move, and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation<M> {
    /// For the side to move at the root. [`Engine::evaluate`](crate::engine::Engine::evaluate) says
    /// what it means.
    pub score: Score,
    /// Whether the score is the result of best play, margin and all. Otherwise it is an estimate, or
    /// a forced result whose margin may be wider.
    pub is_exact: bool,
    /// There is at least one.
    pub moves: Vec<M>,
}

/// What a search has found so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variations<M> {
    /// The best first. There is at least one.
    pub lines: Vec<Variation<M>>,
    /// How many plies ahead it has looked.
    pub depth: u8,
    /// How many positions it has visited, on all its threads.
    pub nodes: u64,
}

/// Sees the variations after each iteration.
pub(crate) type OnDepth<'a, M> = dyn FnMut(&Variations<M>) + 'a;

impl<M> Variation<M> {
    /// A line whose score is not known to be exact.
    pub(crate) fn new(score: Score, moves: Vec<M>) -> Self {
        Self {
            score,
            is_exact: false,
            moves,
        }
    }

    /// How many plies ahead the proof of a solved line has looked.
    pub(super) fn proven_depth(&self) -> u8 {
        let plies = self.moves.len().max(plies(self.score) as usize);
        u8::try_from(plies).unwrap_or(u8::MAX)
    }

    /// Whether the score is a forced or exact result, rather than an estimate.
    pub(crate) fn is_proven(&self) -> bool {
        self.is_exact || is_decided(self.score)
    }
}
