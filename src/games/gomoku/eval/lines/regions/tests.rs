use super::{
    super::tests::{cell_sums, positions},
    CEILING, CELL_BIASES, CELL_POOL_SCALE, CHANNELS, GENES, HEAD, RANK_WEIGHTS, REGION_BIASES,
    REGION_CHANNELS, REGION_POOL_SCALE, REGION_SCALE, RegionNetwork,
    blocks::Blocks,
    gradient::RANK_LOSS_WEIGHT,
    head::{CONTEXT_BIASES, FIRST_BIASES, SECOND_BIASES, UNITS},
    playable,
};
use crate::{
    core::{
        eval::{
            Evaluator, Example, Model, NetworkLayout, cross_entropy,
            properties::{check_against_finite_differences, features_of, loss_of},
        },
        game::{Game, Side, moves_of},
    },
    games::gomoku::{
        eval::tests::{
            candidates, check_incremental, check_symmetries, fresh_opinion, random_genes,
        },
        rules::{
            Cell, Gomoku, Rule,
            naive::{RULES, random_position},
        },
    },
};

/// Genes of about the size that learning gives them.
fn genes(seed: u64) -> Vec<f32> {
    let mut genes = random_genes(&RegionNetwork, seed);
    for (index, gene) in genes.iter_mut().enumerate() {
        *gene *= if index < HEAD { 0.4 } else { 0.1 };
    }
    playable(&genes)
}

/// The value and each empty cell's rank by its slot, from the exported tensors, as the network's
/// description states them.
fn by_definition(genes: &[f32], position: &Gomoku) -> (f32, Vec<f32>) {
    let tensors = RegionNetwork.tensors(genes);
    let tensor = |name: &str| {
        let (_, values) = tensors.iter().find(|(known, _)| *known == name).unwrap();
        values.as_slice().unwrap()
    };
    let biases = |name: &str| {
        let sets: Vec<&[f32]> = tensor(name).chunks(tensor(name).len() / 3).collect();
        let offsets = sets[1 + position.side_to_move().index()];
        let share = f32::from(position.rule() == Rule::Renju);
        Vec::from_iter(
            sets[0]
                .iter()
                .zip(offsets)
                .map(|(bias, offset)| bias + share * offset),
        )
    };
    let affine = |inputs: &[f32], weights: &str, biases: &[f32]| {
        let mut sums = biases.to_vec();
        for (index, weight) in tensor(weights).iter().enumerate() {
            sums[index % biases.len()] += inputs[index / biases.len()] * weight;
        }
        sums
    };
    let relu = |sums: Vec<f32>| Vec::from_iter(sums.into_iter().map(|sum| sum.max(0.0)));

    let cells = cell_sums(genes, &biases("cell_biases"), position);
    let activation = |sum: f32| sum.clamp(0.0, CEILING).powi(2) / 2.0;
    let mut inputs = vec![0.0; CHANNELS + REGION_CHANNELS];
    for (_, sums) in &cells {
        for (input, &sum) in inputs.iter_mut().zip(sums) {
            *input += CELL_POOL_SCALE * activation(sum);
        }
    }
    let layout = Blocks::of(position.size());
    layout.for_each_region(|blocks| {
        let inside = cells
            .iter()
            .filter(|(cell, _)| blocks.contains(&layout.of_cell(*cell)));
        for (channel, bias) in tensor("region_biases").iter().enumerate() {
            let net = |sums: &[f32]| {
                activation(sums[channel]) - activation(sums[REGION_CHANNELS + channel])
            };
            let total: f32 = inside.clone().map(|(_, sums)| net(sums)).sum();
            inputs[CHANNELS + channel] +=
                REGION_POOL_SCALE * (REGION_SCALE * total + bias).max(0.0);
        }
    });

    let first = relu(affine(&inputs, "first_weights", &biases("first_biases")));
    let second = relu(affine(&first, "second_weights", tensor("second_biases")));
    let context = affine(&first, "context_weights", tensor("context_biases"));
    let value = affine(
        &[inputs, first, second].concat(),
        "output_weights",
        tensor("output_bias"),
    );
    let mut ranks = vec![0.0; Cell::SLOTS];
    for (cell, sums) in cells {
        let inputs = relu(
            sums.iter()
                .zip(&context)
                .map(|(sum, more)| sum + more)
                .collect(),
        );
        ranks[cell.slot()] = affine(&inputs, "rank_weights", &[0.0])[0];
    }
    (value[0], ranks)
}

#[test]
fn no_block_has_more_than_nine_cells() {
    for size in 5..=20 {
        let layout = Blocks::of(size.into());
        let mut counts = vec![0; layout.count()];
        for cell in Gomoku::new(size, Rule::Freestyle).unwrap().cells() {
            counts[layout.of_cell(cell)] += 1;
        }
        assert!(counts.iter().all(|count| (1..=9).contains(count)), "{size}");
    }
}

#[test]
fn incremental_updates_equal_a_fresh_start() {
    let evaluator = RegionNetwork.compile(&genes(1));
    for size in 5..=20 {
        let position = random_position(size, RULES[usize::from(size) % 3], 4, size.into());
        check_incremental(&evaluator, position, size.into());
    }
}

#[test]
fn extreme_genes_overflow_nothing() {
    let signs = genes(2)
        .iter()
        .map(|gene| f32::MAX.copysign(*gene))
        .collect();
    // One half of the channels is full and the other empty, which gives a block its largest sum.
    let is_first_half = |index| index % CHANNELS < REGION_CHANNELS;
    let halves = (0..GENES).map(|index| if is_first_half(index) { 1e9 } else { -1e9 });
    let mut genomes = vec![Vec::new(), signs, halves.collect()];
    for gene in [f32::INFINITY, f32::MIN, f32::NAN, f32::MIN_POSITIVE] {
        genomes.push(vec![gene; GENES]);
    }
    for genes in genomes {
        let position = random_position(15, Rule::Renju, 16, 3);
        check_incremental(&RegionNetwork.compile(&genes), position, 4);
    }
}

#[test]
fn integers_stay_close_to_the_definition() {
    let genes = genes(3);
    let evaluator = RegionNetwork.compile(&genes);
    let unit = evaluator.unit() as f32;
    for position in &positions() {
        let (value, true_ranks) = by_definition(&genes, position);
        let (score, ranks) = fresh_opinion(&evaluator, position, Side::First);
        let error = score as f32 / unit - value;
        assert!(error.abs() < 0.02, "the value is off by {error}");
        for (cell, rank) in moves_of(position).into_iter().zip(ranks) {
            let error = rank as f32 / unit - true_ranks[cell.slot()];
            assert!(error.abs() < 0.02, "a rank is off by {error}");
        }
    }
}

#[test]
fn the_eight_symmetries_score_alike() {
    let evaluator = RegionNetwork.compile(&genes(4));
    for size in [8, 11, 15, 16, 19, 20] {
        check_symmetries(&evaluator, &random_position(size, Rule::Freestyle, 20, 5));
    }
}

#[test]
fn the_loss_is_that_of_the_definition() {
    let genes = genes(5);
    for position in &positions() {
        let (value, true_ranks) = by_definition(&genes, position);
        // The last legal move is often far from every stone, and so no candidate.
        let mut moves = candidates(position);
        for best in [moves[moves.len() / 2], *moves_of(position).last().unwrap()] {
            if !moves.contains(&best) {
                moves.push(best);
            }
            let total: f32 = moves.iter().map(|cell| true_ranks[cell.slot()].exp()).sum();
            let rank_loss = RANK_LOSS_WEIGHT * (total.ln() - true_ranks[best.slot()]);
            let features = features_of(&RegionNetwork, position, best);

            // A lost position teaches the ranking nothing.
            for (target, rank_loss) in [(0.3, rank_loss), (0.0, 0.0)] {
                let loss = loss_of(&RegionNetwork, &genes, &features, target);
                let error = loss - (cross_entropy(value, target).0 + rank_loss);
                assert!(error.abs() < 1e-3, "the loss is off by {error}");
            }
        }
    }
}

#[test]
fn the_features_of_another_network_teach_nothing() {
    for features in [
        &[][..],
        &[15],
        &[99, 0, 0],
        &[15, 7, 0],
        &[15, 0, 0, 0],
        &[5, 0, 0x1212],
    ] {
        assert_eq!(loss_of(&RegionNetwork, &genes(6), features, 0.5), 0.0);
    }
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    let mut genes = genes(7);
    // A step across the kink of a ReLU spoils a difference. These biases keep half of each layer's
    // units well above it, and the others well below.
    for (start, count, size) in [
        (REGION_BIASES, REGION_CHANNELS, 3.0),
        (HEAD + FIRST_BIASES, UNITS, 3.0),
        (HEAD + SECOND_BIASES, UNITS, 3.0),
        (HEAD + CONTEXT_BIASES, CHANNELS, 4.0),
    ] {
        for (unit, bias) in genes[start..][..count].iter_mut().enumerate() {
            *bias = if unit % 2 == 0 { size } else { -size };
        }
    }
    let positions = [
        (9, Rule::Freestyle, 8),
        (9, Rule::Renju, 6),
        (9, Rule::Renju, 7),
    ]
    .map(|(size, rule, stones)| random_position(size, rule, stones, 8));
    let encode = |position| features_of(&RegionNetwork, position, candidates(position)[0]);
    let encoded: Vec<_> = positions.iter().map(encode).collect();
    let examples: Vec<_> = encoded.iter().map(|f| Example::new(f, 0.7)).collect();
    let starts = [0, CELL_BIASES, REGION_BIASES, RANK_WEIGHTS, HEAD, GENES];
    for range in starts.windows(2) {
        check_against_finite_differences(&RegionNetwork, &genes, range[0]..range[1], &examples);
    }
}
