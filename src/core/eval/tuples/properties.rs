//! What must hold of a tuple network on every tuple_board.

use super::{TupleBoard, TupleNetwork, evaluator::UNIT, weights::power};
use crate::core::{
    eval::{Evaluator, GENE_LIMIT, Model, NetworkLayout, SCORE_LIMIT, Score},
    game::{
        Game, Side,
        properties::{moves_of, random_line},
    },
    random::mix,
};

pub(crate) fn random_genes(count: usize) -> Vec<f32> {
    (0..count as u64)
        .map(|index| (mix(index) % 2001) as f32 / 1000.0 - 1.0)
        .collect()
}

pub(crate) fn from_scratch<G: Game>(evaluator: &impl Evaluator<G>, position: &G) -> Score {
    let mut evaluator = evaluator.clone();
    evaluator.reset(position, position.side_to_move());
    evaluator.score(position)
}

/// The score that `docs/games.md` derives from the exported tensors.
fn by_definition<T: TupleBoard>(tensors: &crate::core::eval::Tensors, position: &T::Game) -> f64 {
    let (squares, weights) = (&tensors[0].1, &tensors[1].1);
    let holds =
        |side, square: f32| square >= 0.0 && T::pieces(position, side) >> square as u32 & 1 == 1;
    let digit = |square| {
        usize::from(holds(Side::First, square)) + 2 * usize::from(holds(Side::Second, square))
    };
    let sum = |phase: usize| -> f64 {
        let tuples = squares.outer_iter().enumerate().map(|(tuple, squares)| {
            let contents = squares
                .iter()
                .enumerate()
                .map(|(place, &square)| digit(square) * power(place))
                .sum();
            f64::from(weights[[phase, (!position.side_to_move()).index(), tuple, contents]])
        });
        let features = T::features(position);
        let term = |feature: usize| {
            f64::from(tensors[2].1[[phase, feature]]) * f64::from(features[feature])
        };
        tuples.chain((0..T::FEATURES).map(term)).sum()
    };
    let progress = (T::stage(position) * (weights.shape()[0] - 1)) as f64 / T::STAGES as f64;
    let blend = sum(progress as usize) * (1.0 - progress.fract())
        + sum(progress.ceil() as usize) * progress.fract();
    -blend * f64::from(UNIT)
}

/// Follows a game with every tuple length, trying each move on the way, with random and extreme genes.
pub(crate) fn check_terrain<T: TupleBoard<Game: Default>>() {
    for (length, phases) in [(1, 1), (2, 3), (3, 2), (4, 16), (5, 1), (6, 2)] {
        let network = TupleNetwork::<T>::new(length, phases, length % 2 == 1);
        let count = network.gene_count();
        for genes in [
            random_genes(count),
            vec![GENE_LIMIT; count],
            vec![f32::NEG_INFINITY; count],
            Vec::new(),
        ] {
            let (mut evaluator, tensors) = (network.compile(&genes), network.tensors(&genes));
            let mut position = T::Game::default();
            evaluator.reset(&position, Side::First);
            for mv in random_line::<T::Game>(length as u64).0 {
                moves_of(&position)
                    .into_iter()
                    .for_each(|tried| _ = evaluator.score_after(&mut position, tried));
                evaluator.make(&mut position, mv);
                let score = evaluator.score(&position);
                assert_eq!(score, from_scratch(&evaluator, &position));
                assert!((f64::from(score) - by_definition::<T>(&tensors, &position)).abs() < 1.01);
                assert!(score.abs() < SCORE_LIMIT);
            }
        }
    }
}
