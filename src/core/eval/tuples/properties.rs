//! What must hold of a tuple network on every board.

use super::{TupleBoard, TupleNetwork, evaluator::UNIT, layout::power_of_three};
use crate::core::{
    eval::{
        Evaluator, GENE_LIMIT, Model, NetworkLayout, SCORE_LIMIT, Tensors,
        properties::{from_scratch, random_genes},
    },
    game::{
        Side,
        properties::{moves_of, random_line},
    },
};

/// The score that `docs/networks.md` derives from the exported tensors.
fn by_definition<G: TupleBoard>(tensors: &Tensors, position: &G) -> f64 {
    let squares = &tensors[0].1;
    let weights = &tensors[1].1;
    let feature_count = tensors.get(2).map_or(0, |(_, weights)| weights.shape()[1]);
    let holds =
        |side, square: f32| square >= 0.0 && G::pieces(position, side) >> square as u32 & 1 == 1;
    let digit = |square| {
        usize::from(holds(Side::First, square)) + 2 * usize::from(holds(Side::Second, square))
    };

    let sum = |phase: usize| -> f64 {
        let tuples = squares.outer_iter().enumerate().map(|(tuple, squares)| {
            let contents = squares
                .iter()
                .enumerate()
                .map(|(place, &square)| digit(square) * power_of_three(place))
                .sum();
            f64::from(weights[[phase, (!position.side_to_move()).index(), tuple, contents]])
        });
        let features = G::features(position);
        let term = |feature: usize| {
            f64::from(tensors[2].1[[phase, feature]]) * f64::from(features[feature])
        };
        tuples.chain((0..feature_count).map(term)).sum()
    };

    let progress = (G::stage(position) * (weights.shape()[0] - 1)) as f64 / G::STAGES as f64;
    let blend = sum(progress as usize) * (1.0 - progress.fract())
        + sum(progress.ceil() as usize) * progress.fract();
    -blend * f64::from(UNIT)
}

/// Follows a game with every tuple length, with random and extreme genes. It tries each move on the
/// way, to check that taking a move back leaves no trace.
pub(crate) fn check_tuple_board<G: TupleBoard>(has_features: bool) {
    for (length, phases) in [(1, 1), (2, 3), (3, 2), (4, 16), (5, 1), (6, 2)] {
        let mut network = TupleNetwork::<G>::new(length, phases, length % 2 == 1);
        if !has_features {
            network = network.without_features();
        }
        let count = network.gene_count();
        for genes in [
            random_genes(count),
            vec![GENE_LIMIT; count],
            vec![f32::NEG_INFINITY; count],
            Vec::new(),
        ] {
            let mut evaluator = network.compile(&genes);
            let tensors = network.tensors(&genes);
            let mut position = G::default();
            evaluator.reset(&position, Side::First);
            for mv in random_line::<G>(length as u64).0 {
                for tried in moves_of(&position) {
                    evaluator.score_after(&mut position, tried);
                }
                evaluator.make(&mut position, mv);

                let score = evaluator.score(&position);
                assert_eq!(score, from_scratch(&evaluator, &position));
                assert!((f64::from(score) - by_definition::<G>(&tensors, &position)).abs() < 1.01);
                assert!(score.abs() < SCORE_LIMIT);
            }
        }
    }
}
