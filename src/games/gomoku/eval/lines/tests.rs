use super::{
    LineNetwork, POOL_SCALE, cell_bias,
    gradient::RANK_LOSS_WEIGHT,
    pattern::{PAIR_SLOTS, PATTERNS, STONE_PATTERNS},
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
            naive::{Grid, RULES, random_position},
        },
    },
};

const WIDTHS: [usize; 4] = [16, 32, 48, 64];

/// A network with genes of about the size that learning gives them.
fn network(channels: usize, seed: u64) -> (LineNetwork, Vec<f32>) {
    let network = LineNetwork::new(channels).unwrap();
    let mut genes = random_genes(&network, seed);
    for gene in &mut genes {
        *gene *= 0.4;
    }
    (network, genes)
}

/// The ray that a side sees from a cell, step by step.
fn ray(grid: &Grid, from: Cell, (right, up): (i32, i32), side: Side) -> usize {
    let mut stones = 0;
    for distance in 0..4 {
        let column = from.column() as i32 + right * (distance + 1);
        match grid.get((column, from.row() as i32 + up * (distance + 1))) {
            Some(None) => {}
            Some(Some(owner)) if owner == side => stones |= 1 << distance,
            _ => return stones | 1 << distance,
        }
    }
    stones | 16
}

/// Each empty cell with its sums: the biases, and the pattern vectors with which `genes` begin.
pub(super) fn cell_sums(genes: &[f32], biases: &[f32], position: &Gomoku) -> Vec<(Cell, Vec<f32>)> {
    let grid = Grid::of(position);
    let mover = position.side_to_move();
    let mut cells = Vec::new();
    for cell in position
        .cells()
        .filter(|&cell| position.stone(cell).is_none())
    {
        let mut sums = biases.to_vec();
        for (role, side) in [mover, !mover].into_iter().enumerate() {
            for (right, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let [one, other] =
                    [(right, up), (-right, -up)].map(|step| ray(&grid, cell, step, side));
                let rays = [one.max(other), one.min(other)];
                if let Ok(pattern) = PATTERNS.rays.binary_search(&rays) {
                    let vector = &genes[(2 * pattern + role) * biases.len()..];
                    for (sum, weight) in sums.iter_mut().zip(vector) {
                        *sum += weight;
                    }
                }
            }
        }
        cells.push((cell, sums));
    }
    cells
}

/// The value and each empty cell's rank by its slot, as the network's description states them.
fn by_definition(network: LineNetwork, genes: &[f32], position: &Gomoku) -> (f32, Vec<f32>) {
    let layout = network.layout();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();

    let mut ranks = vec![0.0; Cell::SLOTS];
    let mut pooled = vec![0.0; network.channels];
    let biases = Vec::from_iter(genes[layout.cell_biases].iter().copied().map(cell_bias));
    for (cell, sums) in cell_sums(genes, &biases, position) {
        for (channel, sum) in sums.into_iter().enumerate() {
            pooled[channel] += sum.max(0.0) * POOL_SCALE;
            ranks[cell.slot()] += sum.max(0.0) * genes[layout.rank_weights.start + channel];
        }
    }

    let mut value = genes[layout.output_bias] + dot(&pooled, &genes[layout.linear_weights]);
    for unit in 0..network.units {
        let weights = genes[layout.hidden_weights.start + unit..].iter();
        let weights: Vec<f32> = weights.step_by(network.units).copied().collect();
        let sum = genes[layout.hidden_biases.start + unit] + dot(&pooled, &weights);
        value += sum.max(0.0) * genes[layout.output_weights.start + unit];
    }
    (value, ranks)
}

/// Unfinished positions of several sizes and rules, the empty board among them.
pub(super) fn positions() -> Vec<Gomoku> {
    let mut positions = vec![Gomoku::default()];
    for (index, size) in [5, 9, 15, 15, 20].into_iter().enumerate() {
        let rule = RULES[index % 3];
        positions.push(random_position(size, rule, 5 + 3 * index, index as u64));
    }
    positions.retain(|position| position.outcome().is_none());
    assert!(positions.len() > 4);
    positions
}

#[test]
fn every_pattern_is_found_and_occurs() {
    assert_eq!(PATTERNS.rays.len(), STONE_PATTERNS);
    assert_eq!(STONE_PATTERNS, 31 * 32 / 2 - 5 * 6 / 2);
    assert!(PATTERNS.pairs.len() <= PAIR_SLOTS);
    for role in 0..2 {
        let mut patterns: Vec<u16> = PATTERNS.pairs.iter().map(|pair| pair[role]).collect();
        patterns.sort_unstable();
        patterns.dedup();
        assert_eq!(patterns.len(), STONE_PATTERNS + 1);
    }
}

#[test]
fn a_unit_without_an_output_weight_is_not_live() {
    let (network, mut genes) = network(16, 1);
    assert_eq!(network.live_units(&genes), Some(32));
    genes[network.layout().output_weights.start] = 0.0;
    assert_eq!(network.live_units(&genes), Some(31));
    genes[network.layout().pattern_vectors].fill(0.0);
    assert_eq!(network.live_units(&genes), Some(0));
}

#[test]
fn other_widths_are_refused() {
    let message = LineNetwork::new(10).unwrap_err().to_string();
    assert!(message.contains("network.hidden"), "{message}");
}

#[test]
fn incremental_updates_equal_a_fresh_start() {
    let evaluators = WIDTHS.map(|channels| {
        let (network, genes) = network(channels, 1);
        network.compile(&genes)
    });
    for size in 5..=20 {
        for (index, rule) in RULES.into_iter().enumerate() {
            let seed = usize::from(size) * 3 + index;
            let position = random_position(size, rule, 4, seed as u64);
            check_incremental(&evaluators[seed % WIDTHS.len()], position, seed as u64);
        }
    }
}

#[test]
fn extreme_genes_overflow_nothing() {
    let (network, random) = network(64, 2);
    let signs = random.iter().map(|gene| f32::MAX.copysign(*gene)).collect();
    let mut genomes = vec![Vec::new(), signs];
    for gene in [f32::INFINITY, f32::MIN, f32::NAN, f32::MIN_POSITIVE] {
        genomes.push(vec![gene; random.len()]);
    }
    for genes in genomes {
        let position = random_position(9, Rule::Freestyle, 16, 3);
        check_incremental(&network.compile(&genes), position, 4);
    }
}

#[test]
fn integers_stay_close_to_the_definition() {
    for channels in WIDTHS {
        let (network, genes) = network(channels, 3);
        let evaluator = network.compile(&genes);
        let unit = evaluator.unit() as f32;
        for position in &positions() {
            let (value, true_ranks) = by_definition(network, &genes, position);
            let (score, ranks) = fresh_opinion(&evaluator, position, Side::First);
            let error = score as f32 / unit - value;
            assert!(error.abs() < 0.02, "the value is off by {error}");
            for (cell, rank) in moves_of(position).into_iter().zip(ranks) {
                let error = rank as f32 / unit - true_ranks[cell.slot()];
                assert!(error.abs() < 0.01, "a rank is off by {error}");
            }
        }
    }
}

#[test]
fn the_eight_symmetries_score_alike() {
    let (network, genes) = network(32, 4);
    let position = random_position(11, Rule::Freestyle, 20, 5);
    check_symmetries(&network.compile(&genes), &position);
}

#[test]
fn the_loss_is_that_of_the_definition() {
    for channels in WIDTHS {
        let (network, genes) = network(channels, 5);
        for position in &positions() {
            let (value, true_ranks) = by_definition(network, &genes, position);
            // The last legal move is often far from every stone, and so no candidate.
            let mut moves = candidates(position);
            for best in [moves[moves.len() / 2], *moves_of(position).last().unwrap()] {
                if !moves.contains(&best) {
                    moves.push(best);
                }
                let power = |cell: &Cell| true_ranks[cell.slot()].exp();
                let total: f32 = moves.iter().map(power).sum();
                let rank_loss = total.ln() - true_ranks[best.slot()];
                let (value_loss, _) = cross_entropy(value, 0.3);

                let features = features_of(&network, position, best);
                let loss = loss_of(&network, &genes, &features, 0.3);
                let error = loss - (value_loss + RANK_LOSS_WEIGHT * rank_loss);
                assert!(error.abs() < 1e-3, "the loss is off by {error}");
            }
        }
    }
}

#[test]
fn the_gradient_agrees_with_finite_differences() {
    for channels in [16, 48] {
        let (network, genes) = network(channels, 6);
        let encode = |position| features_of(&network, position, candidates(position)[0]);
        let positions = positions();
        let encoded: Vec<_> = positions[..3].iter().map(encode).collect();
        let examples: Vec<_> = encoded.iter().map(|f| Example::new(f, 0.7)).collect();
        check_against_finite_differences(&network, &genes, 0..genes.len(), &examples);
    }
}
