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
        game::{Game, Side, properties::moves_of},
    },
    games::gomoku::{
        eval::tests::{check_incremental, check_symmetries, fresh_opinion, random_genes},
        rules::{Cell, Gomoku, Rule, naive::random_position},
    },
};

const WIDTHS: [usize; 4] = [16, 32, 48, 64];
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

/// A network with genes of about the size that learning gives them.
fn network(channels: usize, seed: u64) -> (LineNetwork, Vec<f32>) {
    let network = LineNetwork::new(channels).unwrap();
    let mut genes = random_genes(&network, seed);
    for gene in &mut genes {
        *gene *= 0.4;
    }
    (network, genes)
}

/// The network as its description states it, cell by cell and in floats.
struct Definition<'a> {
    network: LineNetwork,
    genes: &'a [f32],
    position: &'a Gomoku,
}

impl Definition<'_> {
    fn ray(&self, from: Cell, step: (i32, i32), side: Side) -> usize {
        let board = 0..self.position.size() as i32;
        let mut stones = 0;
        for distance in 0..4 {
            let column = from.column() as i32 + step.0 * (distance + 1);
            let row = from.row() as i32 + step.1 * (distance + 1);
            if !board.contains(&column) || !board.contains(&row) {
                return stones | 1 << distance;
            }
            match self.position.stone(Cell::at(column as usize, row as usize)) {
                Some(owner) if owner == side => stones |= 1 << distance,
                Some(_) => return stones | 1 << distance,
                None => {}
            }
        }
        stones | 16
    }

    fn activations(&self, cell: Cell) -> Vec<f32> {
        let biases = &self.genes[self.network.layout().cell_biases];
        let mut sums: Vec<f32> = biases.iter().copied().map(cell_bias).collect();
        let mover = self.position.side_to_move();
        for (role, side) in [mover, !mover].into_iter().enumerate() {
            for (right, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let one = self.ray(cell, (right, up), side);
                let other = self.ray(cell, (-right, -up), side);
                if let Ok(pattern) = PATTERNS
                    .rays
                    .binary_search(&[one.max(other), one.min(other)])
                {
                    let vector = &self.genes[(2 * pattern + role) * self.network.channels..];
                    for (sum, weight) in sums.iter_mut().zip(vector) {
                        *sum += weight;
                    }
                }
            }
        }
        sums.into_iter().map(|sum| sum.max(0.0)).collect()
    }

    fn rank(&self, cell: Cell) -> f32 {
        let weights = &self.genes[self.network.layout().rank_weights];
        let activations = self.activations(cell);
        activations.iter().zip(weights).map(|(a, b)| a * b).sum()
    }

    fn value(&self) -> f32 {
        let mut pooled = vec![0.0; self.network.channels];
        for cell in self.position.cells() {
            if self.position.stone(cell).is_none() {
                for (sum, activation) in pooled.iter_mut().zip(self.activations(cell)) {
                    *sum += activation * POOL_SCALE;
                }
            }
        }

        let layout = self.network.layout();
        let mut value = self.genes[layout.output_bias];
        for (input, weight) in pooled.iter().zip(&self.genes[layout.linear_weights]) {
            value += input * weight;
        }
        for unit in 0..self.network.units {
            let mut sum = self.genes[layout.hidden_biases.start + unit];
            for (channel, input) in pooled.iter().enumerate() {
                let gene = layout.hidden_weights.start + channel * self.network.units + unit;
                sum += input * self.genes[gene];
            }
            value += sum.max(0.0) * self.genes[layout.output_weights.start + unit];
        }
        value
    }
}

fn candidates(position: &Gomoku) -> Vec<Cell> {
    let mut moves = Vec::new();
    position.candidates(&mut moves);
    moves
}

/// Unfinished positions of several sizes and rules, the empty board among them.
fn positions() -> Vec<Gomoku> {
    let mut positions = vec![Gomoku::default()];
    for (index, size) in [5, 9, 15, 15, 20].into_iter().enumerate() {
        let stones = 5 + 3 * index;
        positions.push(random_position(
            size,
            RULES[index % 3],
            stones,
            index as u64,
        ));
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
            let definition = Definition {
                network,
                genes: &genes,
                position,
            };
            let (score, ranks) = fresh_opinion(&evaluator, position, Side::First);
            let error = score as f32 / unit - definition.value();
            assert!(error.abs() < 0.02, "the value is off by {error}");
            for (cell, rank) in moves_of(position).into_iter().zip(ranks) {
                let error = rank as f32 / unit - definition.rank(cell);
                assert!(error.abs() < 0.01, "a rank is off by {error}");
            }
        }
    }
}

#[test]
fn the_eight_symmetries_score_alike() {
    let (network, genes) = network(32, 4);
    check_symmetries(
        &network.compile(&genes),
        &random_position(11, Rule::Freestyle, 20, 5),
    );
}

#[test]
fn the_loss_is_that_of_the_definition() {
    for channels in WIDTHS {
        let (network, genes) = network(channels, 5);
        for position in &positions() {
            let definition = Definition {
                network,
                genes: &genes,
                position,
            };
            // The last legal move is often far from every stone, and so no candidate.
            let mut moves = candidates(position);
            for best in [moves[moves.len() / 2], *moves_of(position).last().unwrap()] {
                if !moves.contains(&best) {
                    moves.push(best);
                }
                let total: f32 = moves.iter().map(|&cell| definition.rank(cell).exp()).sum();
                let rank_loss = total.ln() - definition.rank(best);
                let (value_loss, _) = cross_entropy(definition.value(), 0.3);

                let loss = loss_of(
                    &network,
                    &genes,
                    &features_of(&network, position, best),
                    0.3,
                );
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
