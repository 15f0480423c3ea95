//! What must hold of both families of tuple networks on every board.

use super::{
    TupleBoard, TupleNetwork,
    evaluator::UNIT,
    figures::random_game,
    large::{self, LargeTupleNetwork},
};
use crate::core::{
    eval::{
        Evaluator, GENE_LIMIT, Model, NetworkLayout, SCORE_LIMIT, Tensors,
        properties::{check_gradient_at, exact_genes, from_scratch, random_genes},
    },
    game::{Side, moves_of, properties::random_line},
};

/// Random and extreme genes, and too many or too few.
fn genomes(count: usize) -> [Vec<f32>; 5] {
    [
        random_genes(count),
        vec![GENE_LIMIT; count],
        vec![f32::NEG_INFINITY; count],
        vec![f32::NAN; count + 1],
        Vec::new(),
    ]
}

/// The score that `docs/networks.md` derives from the exported tensors.
fn by_definition<G: TupleBoard>(tensors: &Tensors, position: &G) -> f64 {
    let squares = &tensors[0].1;
    let weights = &tensors[1].1;
    let feature_count = tensors.get(2).map_or(0, |(_, weights)| weights.shape()[1]);
    let holds =
        |side, square: f32| square >= 0.0 && position.pieces(side) >> square as u32 & 1 == 1;
    let digit = |square| {
        usize::from(holds(Side::First, square)) + 2 * usize::from(holds(Side::Second, square))
    };

    let sum = |phase: usize| -> f64 {
        let tuples = squares.outer_iter().enumerate().map(|(tuple, squares)| {
            let from_highest = (0..squares.len())
                .rev()
                .map(|place| digit(squares[[place]]));
            let contents = from_highest.fold(0, |contents, digit| 3 * contents + digit);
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
        for genes in genomes(network.gene_count()) {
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

/// The output of a large network that `docs/networks.md` derives from the exported tensors.
fn large_by_definition(tensors: &Tensors, stage: usize, piece_on: impl Fn(u8) -> i32) -> f32 {
    let [squares, states, starts, weights] = [0, 1, 2, 3].map(|index| &tensors[index].1);
    let mut output = 0.0;
    for (tuple, squares) in squares.outer_iter().enumerate() {
        let states = states[[tuple]] as i32;
        let mut entry = 0;
        for (place, &square) in squares.iter().filter(|&&square| square >= 0.0).enumerate() {
            let piece = piece_on(square as u8);
            let seen = if piece.abs() > states / 2 { 0 } else { piece };
            entry += (seen + states / 2) * states.pow(place as u32);
        }
        output += weights[[starts[[stage, tuple]] as usize + entry as usize]];
    }

    let [inputs, biases, outputs] = [4, 5, 6].map(|index| &tensors[index].1);
    let highest_piece = inputs.shape()[0] as i32 / 2;
    for (unit, bias) in biases.iter().enumerate() {
        let digit = |square| (piece_on(square) + highest_piece) as usize;
        let input = |square: u8| inputs[[digit(square), square.into(), unit]];
        let sum = bias + (0..64).map(input).sum::<f32>();
        output += sum.max(0.0) * outputs[[stage, unit]];
    }
    output
}

/// Checks the scores against the tensors, and the gradient against both the scores and finite
/// differences. `piece_on` reads a square as the side to move sees it.
pub(crate) fn check_large_tuple_board<G: TupleBoard>(piece_on: fn(&G, u8) -> i32) {
    let network = LargeTupleNetwork::<G>::new(2, 32);
    let count = network.gene_count();
    let positions: Vec<G> = (0..2).flat_map(random_game).collect();
    for genes in genomes(count) {
        let mut evaluator = network.compile(&genes);
        let tensors = network.tensors(&genes);
        for position in &positions {
            let piece_on = |square| piece_on(position, square);
            let output = large_by_definition(&tensors, G::stage(position), piece_on);
            let score = evaluator.score(position) as f32;
            // Each block of units rounds its output.
            assert!(
                (score - output * large::UNIT).abs() < 2.0 + 1e-5 * score.abs(),
                "{score} is not {output}"
            );
        }
    }
    check_piece_bonus(&network, &positions, piece_on);

    // The hidden layer needs larger genes to count for as much as the tables.
    let mut genes = exact_genes(count);
    for gene in &mut genes[network.layout.table_genes..] {
        *gene *= 15.0;
    }
    check_gradient_at(&network, &genes);
}

/// With no weights, a move is worth the bonus for each piece by which it adds to the mover's lead.
fn check_piece_bonus<G: TupleBoard>(
    network: &LargeTupleNetwork<G>,
    positions: &[G],
    piece_on: fn(&G, u8) -> i32,
) {
    let lead = |position: &G| -> i32 {
        (0..64)
            .map(|square| piece_on(position, square).signum())
            .sum()
    };
    let mut evaluator = network.compile(&[]);
    for root in positions {
        evaluator.set_piece_bonus(root, 0.5);
        assert_eq!(evaluator.score(root), 0);
        let mv = moves_of(root)[0];
        let mut after = root.clone();
        after.play_unchecked(mv);
        let gain = -lead(&after) - lead(root);
        assert_eq!(-evaluator.score(&after), gain * large::UNIT as i32 / 2);
    }
}
