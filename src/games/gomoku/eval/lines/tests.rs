use super::{
    LineNetwork,
    genes::{POOL_SCALE, cell_bias},
    gradient::RANK_LOSS_WEIGHT,
    pattern::{PAIR_SLOTS, PATTERNS, STONE_PATTERNS},
    vector::exp_of_negative,
};
use crate::{
    core::{
        eval::{
            Evaluator, Example, GradientSums, Model, NetworkLayout, SCORE_LIMIT, Score,
            cross_entropy, gradient::check_against_finite_differences,
        },
        game::{Game, Side, properties::moves_of},
        random::mix,
    },
    games::gomoku::{
        eval::tests::random_genes,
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

/// The score, and the rank of every legal move.
fn opinion(evaluator: &mut impl Evaluator<Gomoku>, position: &Gomoku) -> (Score, Vec<Score>) {
    let moves = moves_of(position);
    let mut ranks = vec![0; moves.len()];
    evaluator.rank(&mut position.clone(), &moves, &mut ranks);
    (evaluator.score(position), ranks)
}

fn fresh_opinion(blank: &impl Evaluator<Gomoku>, position: &Gomoku) -> (Score, Vec<Score>) {
    let mut evaluator = blank.clone();
    evaluator.reset(position, Side::First);
    opinion(&mut evaluator, position)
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

/// Walks forwards and back at random, and compares with a fresh evaluator now and then.
fn check_incremental(blank: &impl Evaluator<Gomoku>, mut position: Gomoku, mut seed: u64) {
    let mut evaluator = blank.clone();
    evaluator.reset(&position, Side::First);
    let mut played = Vec::new();
    for _ in 0..100 {
        seed = mix(seed);
        let moves = moves_of(&position);
        let Some(&cell) = moves.get((seed >> 8) as usize % moves.len().max(1)) else {
            break;
        };
        match seed % 16 {
            0..8 => played.push((cell, evaluator.make(&mut position, cell))),
            8..12 => {
                if let Some((cell, undo)) = played.pop() {
                    evaluator.unmake(&mut position, cell, undo);
                }
            }
            12 => {
                evaluator.advance(&mut position, cell);
                played.clear();
            }
            13 => {
                let mut after = position.clone();
                after.play_unchecked(cell);
                let score = evaluator.score_after(&mut position, cell);
                assert_eq!(score, -fresh_opinion(blank, &after).0);
                assert!(score.abs() <= SCORE_LIMIT);
            }
            14 => assert_eq!(
                evaluator.score_leaf(&position),
                fresh_opinion(blank, &position).0
            ),
            _ => assert_eq!(
                opinion(&mut evaluator, &position),
                fresh_opinion(blank, &position)
            ),
        }
    }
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
            let (score, ranks) = fresh_opinion(&evaluator, position);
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
    let evaluator = network.compile(&genes);
    let position = random_position(11, Rule::Freestyle, 20, 5);
    let (score, mut ranks) = fresh_opinion(&evaluator, &position);
    ranks.sort_unstable();

    for symmetry in 0..8 {
        let flip = |value: usize, bit: usize| {
            if symmetry & bit == 0 {
                value
            } else {
                10 - value
            }
        };
        let mut stones = Vec::new();
        for (cell, side) in position.stones() {
            let mut place = [flip(cell.column(), 1), flip(cell.row(), 2)];
            place.rotate_left(symmetry / 4);
            stones.push((Cell::at(place[0], place[1]), side));
        }
        let empty = Gomoku::new(11, Rule::Freestyle).unwrap();
        let image = empty.with_stones(&stones, position.side_to_move()).unwrap();
        let (image_score, mut image_ranks) = fresh_opinion(&evaluator, &image);
        image_ranks.sort_unstable();
        assert_eq!(image_score, score);
        assert_eq!(image_ranks, ranks);
    }
}

#[test]
fn the_loss_is_that_of_the_definition() {
    for channels in WIDTHS {
        let (network, genes) = network(channels, 5);
        let gradient = network.gradient().unwrap();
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

                let mut features = Vec::new();
                gradient.encode(position, best, &mut features);
                let examples = [Example::new(&features, 0.3)];
                let loss =
                    gradient.accumulate(&genes, &examples, &mut GradientSums::new(genes.len()));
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
        let gradient = network.gradient().unwrap();
        let mut encoded = Vec::new();
        for position in &positions()[..3] {
            let mut features = Vec::new();
            gradient.encode(position, candidates(position)[0], &mut features);
            encoded.push(features);
        }
        let examples: Vec<_> = encoded.iter().map(|f| Example::new(f, 0.7)).collect();
        check_against_finite_differences(&*gradient, &genes, &examples);
    }
}

#[test]
fn the_vectorised_exponential_is_accurate() {
    for step in 0..300 {
        let x = step as f32 * -0.1;
        assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
    }
}
