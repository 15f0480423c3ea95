//! What must hold of a tuple network on every board.

use super::{TupleBoard, TupleNetwork, phase::UNIT, weights::power_of_three};
use crate::core::{
    eval::{
        Evaluator, Example, GENE_LIMIT, GradientSums, Model, NetworkLayout, SCORE_LIMIT, Score,
        Tensors, gradient::check_against_finite_differences,
    },
    game::{
        Game, Side,
        properties::{moves_of, random_line},
    },
    random::mix,
};

/// Genes between -1 and 1, the same on every call.
pub(crate) fn random_genes(count: usize) -> Vec<f32> {
    (0..count as u64)
        .map(|index| (mix(index) % 2001) as f32 / 1000.0 - 1.0)
        .collect()
}

/// The score of a position, with nothing carried over from earlier moves.
pub(crate) fn from_scratch<G: Game>(evaluator: &impl Evaluator<G>, position: &G) -> Score {
    let mut evaluator = evaluator.clone();
    evaluator.reset(position, position.side_to_move());
    evaluator.score(position)
}

/// Small multiples of 1/64. They and their means over 2 or 4 phases lose nothing in an evaluator's
/// rounding.
pub(crate) fn exact_genes(count: usize) -> Vec<f32> {
    let genes = random_genes(count).into_iter();
    genes.map(|gene| (gene * 2.0).round() / 64.0).collect()
}

/// [`check_gradient_at`] some [`exact_genes`].
pub(crate) fn check_gradient<G: Game + Default>(model: &impl Model<G>) {
    check_gradient_at(model, &exact_genes(model.gene_count()));
}

/// Checks along a random game that the gradient's loss is that of the evaluator's score, and that
/// its derivatives match finite differences.
pub(crate) fn check_gradient_at<G: Game + Default>(model: &impl Model<G>, genes: &[f32]) {
    let evaluator = model.compile(genes);
    let gradient = model.gradient().unwrap();

    let mut encoded = Vec::new();
    let mut position = G::default();
    for mv in random_line::<G>(7).0 {
        let mut features = Vec::new();
        gradient.encode(&position, mv, &mut features);

        // The losses for a certain loss and a certain win differ by exactly the output.
        let loss = |target| {
            let sums = &mut GradientSums::new(genes.len());
            gradient.accumulate(genes, &[Example::new(&features, target)], sums)
        };
        let output = loss(0.0) - loss(1.0);
        let score = f64::from(from_scratch(&evaluator, &position)) / evaluator.unit();
        let played = if position.is_quiet() { score } else { 0.0 };
        assert!(
            (f64::from(output) - played).abs() < 0.01,
            "{output} is not {played}"
        );

        encoded.push(features);
        position.play_unchecked(mv);
    }

    let examples: Vec<Example<'_>> = encoded
        .iter()
        .step_by(encoded.len().div_ceil(8))
        .map(|features| Example::new(features, 0.8))
        .collect();
    check_against_finite_differences(&*gradient, genes, &examples);
}

/// The score that `docs/games.md` derives from the exported tensors.
fn by_definition<T: TupleBoard>(tensors: &Tensors, position: &T::Game) -> f64 {
    let squares = &tensors[0].1;
    let weights = &tensors[1].1;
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
                .map(|(place, &square)| digit(square) * power_of_three(place))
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

/// Follows a game with every tuple length, with random and extreme genes. It tries each move on the
/// way, to check that taking a move back leaves no trace.
pub(crate) fn check_tuple_board<T: TupleBoard<Game: Default>>() {
    for (length, phases) in [(1, 1), (2, 3), (3, 2), (4, 16), (5, 1), (6, 2)] {
        let network = TupleNetwork::<T>::new(length, phases, length % 2 == 1);
        let count = network.gene_count();
        for genes in [
            random_genes(count),
            vec![GENE_LIMIT; count],
            vec![f32::NEG_INFINITY; count],
            Vec::new(),
        ] {
            let mut evaluator = network.compile(&genes);
            let tensors = network.tensors(&genes);
            let mut position = T::Game::default();
            evaluator.reset(&position, Side::First);
            for mv in random_line::<T::Game>(length as u64).0 {
                for tried in moves_of(&position) {
                    evaluator.score_after(&mut position, tried);
                }
                evaluator.make(&mut position, mv);

                let score = evaluator.score(&position);
                assert_eq!(score, from_scratch(&evaluator, &position));
                assert!((f64::from(score) - by_definition::<T>(&tensors, &position)).abs() < 1.01);
                assert!(score.abs() < SCORE_LIMIT);
            }
        }
    }
}
