//! *Blending*: a player lets its network have a say beside the search.
//!
//! In a drawish game a deep search scores most moves alike, because it assumes a defence that never
//! errs. The network learned from games with errors in them, so it knows where the chances lie. Its
//! estimates along a line and its ranks at the root settle what the search leaves nearly level.
//!
//! A forced result is never blended, and a proving search blends nothing.

use super::FullNode;
use crate::core::{
    eval::{Evaluator, SCORE_LIMIT, Score},
    game::Game,
    search::{score, state::Searcher, tuning::Blending},
};

/// A share is counted in these parts, so that a blend can be undone exactly.
const WHOLE: i64 = 1024;
/// A move counts as no further below the highest rank than this, in log-odds.
const WIDEST_GAP: f32 = 4.0;

/// A weighted mean of one node's estimate and whatever its search finds.
#[derive(Clone, Copy)]
struct Blend {
    /// The estimate times its parts, and half a whole for rounding.
    from_estimate: i64,
    parts_of_search: i64,
}

impl Blend {
    #[inline(always)]
    fn new(estimate: Score, share: f32) -> Self {
        let parts = (share * WHOLE as f32) as i64;
        Self {
            from_estimate: parts * i64::from(estimate) + WHOLE / 2,
            parts_of_search: WHOLE - parts,
        }
    }

    /// The node's score, if its search finds `searched`.
    #[inline(always)]
    fn of(self, searched: Score) -> Score {
        if score::is_decided(searched) {
            return searched;
        }
        let sum = self.parts_of_search * i64::from(searched) + self.from_estimate;
        sum.div_euclid(WHOLE) as Score
    }

    /// The least that the search must find for the node's score to reach `bound`.
    #[inline(always)]
    fn least_for(self, bound: Score) -> Score {
        if score::is_decided(bound) {
            return bound;
        }
        let missing = WHOLE * i64::from(bound) - self.from_estimate;
        let least = (missing + self.parts_of_search - 1).div_euclid(self.parts_of_search);
        // Beyond these, every estimate is enough or only a win is.
        let limit = i64::from(SCORE_LIMIT);
        least.clamp(-limit, limit + 1) as Score
    }
}

impl<G: Game, E: ?Sized> Searcher<G, E> {
    /// How this search blends, if it does.
    #[inline(always)]
    pub(in crate::core::search) fn blending(&self) -> Option<Blending> {
        let may_blend = self.tuning.gives_chance && !self.is_proving;
        self.tuning.blending.filter(|_| may_blend)
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The score of a node that is no leaf, with a share of its estimate if the root's side is to move.
    /// At the opponent's turns that share would only reward moves that look better than they are.
    #[inline(always)]
    pub(super) fn blended(&mut self, node: FullNode) -> Score {
        let share = self.blending().map_or(0.0, |it| it.estimate_share);
        if share == 0.0 || !node.ply.is_multiple_of(2) || !self.position.is_quiet() {
            return self.interior(node);
        }

        // The search gets the window that blending turns into the node's own.
        let blend = Blend::new(self.estimate(), share);
        let searched = self.interior(FullNode {
            alpha: blend.least_for(node.alpha + 1) - 1,
            beta: blend.least_for(node.beta),
            ..node
        });
        blend.of(searched)
    }

    /// What is held against a move at the root that is so far below the highest rank.
    pub(in crate::core::search) fn rank_penalty(&self, rank_gap: f32) -> Score {
        let share = self.blending().map_or(0.0, |it| it.rank_share);
        (rank_gap.min(WIDEST_GAP) * share * self.evaluator.unit() as f32) as Score
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blend_is_a_weighted_mean_but_leaves_forced_results() {
        let blend = Blend::new(400, 0.25);
        assert_eq!([-400, 0, 400].map(|it| blend.of(it)), [-200, 100, 400]);
        for forced in [score::win(1, 7), -score::win(1, 8)] {
            assert_eq!(blend.of(forced), forced);
        }
    }

    #[test]
    fn a_search_reaches_its_window_just_when_its_blend_reaches_the_nodes() {
        let far = [
            SCORE_LIMIT - 1,
            SCORE_LIMIT,
            score::win(1, 9),
            score::win(1, 3),
        ];
        let scores = Vec::from_iter((-40..40).chain(far).chain(far.map(|score| -score)));
        for share in [0.0, 0.07, 0.5] {
            for estimate in [-SCORE_LIMIT, -300, 0, 17, SCORE_LIMIT] {
                let blend = Blend::new(estimate, share);
                for bound in scores.iter().flat_map(|&score| [score, score + 1]) {
                    for &searched in &scores {
                        let is_enough = searched >= blend.least_for(bound);
                        assert_eq!(is_enough, blend.of(searched) >= bound);
                    }
                }
            }
        }
    }
}
