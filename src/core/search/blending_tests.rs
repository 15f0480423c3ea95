//! Checks blending against a minimax that has no windows and no table.

use super::{
    DynEvaluator, DynSearcher, Query, Settings, Tuning,
    tests::{Scrambled, after, before_the_end},
};
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, moves_of},
    },
    games::othello::rules::Othello,
};

const DEPTH: u8 = 5;
const ESTIMATE_SHARE: f64 = 0.25;
const RANK_SHARE: f64 = 0.125;
/// The search rounds each blend and each penalty to a whole score.
const ROUNDING: f64 = 2.0;

/// Scrambled scores that all lie within a tenth of a unit, so that no margin prunes anything.
#[derive(Clone)]
struct NearlyLevel;

impl Evaluator<Othello> for NearlyLevel {
    fn score(&mut self, position: &Othello) -> Score {
        Scrambled.score(position)
    }

    fn unit(&self) -> f64 {
        1000.0
    }
}

/// A searcher that blends, and that neither prunes nor reduces.
fn searcher(position: &Othello) -> Box<dyn DynSearcher<Othello>> {
    let mut genes = [0.0; Tuning::MOST_GENES];
    // The margin of futility pruning and the widest gap in rank grow, and the reductions vanish.
    for (index, gene) in [(0, 4.0), (7, 4.0), (9, -99.0), (10, -99.0), (12, -99.0)] {
        genes[index] = gene;
    }
    genes[Tuning::MOST_GENES - 2] = ESTIMATE_SHARE as f32;
    genes[Tuning::MOST_GENES - 1] = RANK_SHARE as f32;
    let evaluator = DynEvaluator::new(NearlyLevel).with_tuning(Tuning::from_genes(&genes, true));
    evaluator.searcher(position, position.side_to_move())
}

fn settings() -> Settings {
    Settings::nodes(1_000_000).with_depth_cap(DEPTH)
}

fn estimate(position: &Othello) -> f64 {
    NearlyLevel.score(position).into()
}

/// The value of a position so many plies from the root, for its side to move.
fn minimax(position: &Othello, ply: u8, share: f64) -> f64 {
    if ply == DEPTH {
        return estimate(position);
    }
    let moves = moves_of(position).into_iter();
    let values = moves.map(|mv| -minimax(&after(position, mv), ply + 1, share));
    let best = values.fold(f64::MIN, f64::max);
    if ply > 0 && ply.is_multiple_of(2) {
        (1.0 - share) * best + share * estimate(position)
    } else {
        best
    }
}

fn early_positions() -> impl Iterator<Item = Othello> {
    (0..20).map(|seed| before_the_end(seed, 52))
}

#[test]
fn a_player_chooses_by_blended_scores_and_ranks() {
    let mut chosen_by_rank = 0;
    for position in early_positions() {
        let value = |mv| -minimax(&after(&position, mv), 1, ESTIMATE_SHARE);
        let rank = |mv| -estimate(&after(&position, mv));
        let merit = |mv| value(mv) + RANK_SHARE * rank(mv);

        let found = searcher(&position).go(&settings(), None, None).unwrap();
        assert!((f64::from(found.score) - value(found.best)).abs() <= ROUNDING);
        for other in moves_of(&position) {
            assert!(merit(found.best) + ROUNDING >= merit(other));
            chosen_by_rank += usize::from(value(other) > value(found.best) + ROUNDING);
        }
    }
    assert!(chosen_by_rank > 0, "the ranks never mattered");
}

#[test]
fn a_proving_search_blends_nothing() {
    for position in early_positions() {
        let found = searcher(&position).variations(&settings(), Query::best(1), &mut |_| {});
        let score = found.unwrap().lines[0].score;
        assert_eq!(f64::from(score), minimax(&position, 0, 0.0));
    }
}
