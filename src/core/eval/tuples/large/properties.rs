//! What must hold of a large tuple network on every board.

use super::{LargeTupleNetwork, TupleBoard, UNIT, random_game};
use crate::core::{
    eval::{
        Evaluator, GENE_LIMIT, Model, NetworkLayout, Tensors,
        properties::{check_gradient_at, exact_genes, random_genes},
    },
    game::properties::moves_of,
};

/// The output that `docs/networks.md` derives from the exported tensors.
fn by_definition(tensors: &Tensors, stage: usize, piece_on: impl Fn(u8) -> i32) -> f32 {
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
        let input = |square: u8| {
            inputs[[
                (piece_on(square) + highest_piece) as usize,
                square.into(),
                unit,
            ]]
        };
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
    for genes in [
        random_genes(count),
        vec![GENE_LIMIT; count],
        vec![f32::NAN; count + 1],
        Vec::new(),
    ] {
        let mut evaluator = network.compile(&genes);
        let tensors = network.tensors(&genes);
        for position in &positions {
            let piece_on = |square| piece_on(position, square);
            let output = by_definition(&tensors, G::stage(position), piece_on);
            let score = evaluator.score(position) as f32;
            // Each block of units rounds its output.
            assert!(
                (score - output * UNIT).abs() < 2.0 + 1e-5 * score.abs(),
                "{score} is not {output} × {UNIT}"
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
        assert_eq!(-evaluator.score(&after) as f32, 0.5 * UNIT * gain as f32);
    }
}
