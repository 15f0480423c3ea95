use super::{BoardNetwork, PatternNetwork, PlainEvaluator, StoneNetwork, classic, classic::SHAPES};
use crate::{
    core::{
        eval::{Evaluator, GENE_LIMIT, Model, NetworkLayout, SCORE_LIMIT, layer::ESTIMATE_ERROR},
        game::{
            Game, Side,
            properties::{config, moves_of},
        },
        random::{Purpose, Streams, mix},
    },
    games::gomoku::rules::{
        Cell, Gomoku, Rule,
        naive::{Grid, random_position},
    },
};
use proptest::prelude::*;

pub(crate) fn random_genes(model: &impl Model<Gomoku>, seed: u64) -> Vec<f32> {
    random_values(model.gene_count(), seed)
}

pub(super) fn random_values(count: usize, seed: u64) -> Vec<f32> {
    let mut stream = Streams::new(seed, 0, Purpose::Start).get(0);
    (0..count).map(|_| stream.normal() as f32 * 0.7).collect()
}

/// Checks that a stage's added genes change nothing at zero and something otherwise, and that the
/// last stage moves all the network's genes but so many.
pub(super) fn check_sharing(model: impl Model<Gomoku> + NetworkLayout, fixed_genes: usize) {
    let sharing = model.sharing().unwrap();
    let mut genotype = random_values(sharing.added_genes[0], 0);
    let mut moved = 0;
    for (&added, seed) in sharing.added_genes[1..].iter().zip(1..) {
        let before = (sharing.expand)(&genotype);
        assert_eq!(before.len(), model.gene_count());
        let padded = [genotype.clone(), vec![0.0; added]].concat();
        assert_eq!((sharing.expand)(&padded), before);

        genotype.extend(random_values(added, seed));
        let after = (sharing.expand)(&genotype);
        moved = before.iter().zip(after).filter(|(a, b)| *a != b).count();
        assert!(moved >= added);
    }
    assert_eq!(moved, model.gene_count() - fixed_genes);
}

pub(super) fn from_scratch(
    evaluator: &impl Evaluator<Gomoku>,
    position: &Gomoku,
    root: Side,
) -> i32 {
    let mut fresh = evaluator.clone();
    fresh.reset(position, root);
    fresh.score(position)
}

/// Walks forwards and back at random, asking a random question at each step.
pub(super) fn check_incremental<E: Evaluator<Gomoku>>(blank: &E, size: u8, mut seed: u64) {
    let mut position = random_position(size, Rule::Freestyle, 6, seed);
    let root = Side::BOTH[seed as usize % 2];
    let mut evaluator = blank.clone();
    let mut played = Vec::new();
    evaluator.reset(&position, root);
    for _ in 0..60 {
        seed = mix(seed);
        let moves = moves_of(&position);
        let Some(&cell) = moves.get((seed >> 8) as usize % moves.len().max(1)) else {
            break;
        };
        let mut after = position.clone();
        after.play_unchecked(cell);
        match seed % 8 {
            0..3 => played.push((cell, evaluator.make(&mut position, cell))),
            3 | 4 => {
                if let Some((cell, undo)) = played.pop() {
                    evaluator.unmake(&mut position, cell, undo);
                }
            }
            5 => {
                let expected = from_scratch(blank, &position, root);
                assert_eq!(evaluator.score_leaf(&position), expected);
                if seed & 8 == 0 {
                    assert_eq!(evaluator.score(&position), expected);
                }
            }
            6 => assert_eq!(
                evaluator.score_after(&mut position, cell),
                -from_scratch(blank, &after, root)
            ),
            _ => {
                let mut ranks = vec![0; moves.len()];
                let mut expected = ranks.clone();
                evaluator.rank(&mut position, &moves, &mut ranks);
                let mut fresh = blank.clone();
                fresh.reset(&position, root);
                fresh.rank(&mut position, &moves, &mut expected);
                assert_eq!(ranks, expected);
                let highest =
                    |ranks: &[i32]| (0..ranks.len()).map(|index| (-ranks[index], index)).min();
                fresh.rank_highest(&mut position, &moves, &mut expected);
                assert_eq!(highest(&ranks), highest(&expected));
                assert!(
                    ranks
                        .iter()
                        .zip(&expected)
                        .all(|(rank, estimate)| (rank - estimate).abs() <= ESTIMATE_ERROR)
                );
                if E::RANK_IS_SCORE {
                    assert_eq!(
                        ranks,
                        moves
                            .iter()
                            .map(|&cell| fresh.score_after(&mut position, cell))
                            .collect::<Vec<_>>()
                    );
                }
            }
        }
    }
}

/// `classic` straight from its description: every window of every line, as text.
fn classic_by_text(position: &Gomoku, root: Side) -> i32 {
    let grid = Grid::of(position);
    let size = position.size() as i32;
    let total = |side: Side| {
        let mut total = 0;
        for (x, y, (dx, dy)) in (-1..=size).flat_map(|x| {
            (-1..=size).flat_map(move |y| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|way| (x, y, way)))
        }) {
            let symbol = |step: i32| match grid.get((x + dx * step, y + dy * step)) {
                Some(None) => '.',
                Some(Some(owner)) if owner == side => 'x',
                _ => '#',
            };
            let window: String = (0..6).map(symbol).collect();
            total += SHAPES
                .iter()
                .filter(|(_, shapes)| shapes.iter().any(|shape| window.starts_with(shape)))
                .map(|(value, _)| value)
                .sum::<i32>();
        }
        total
    };
    let worth = 3 * total(root) - 10 * total(!root);
    if position.side_to_move() == root {
        worth
    } else {
        -worth
    }
}

/// A short run of genes that are zero, tiny, at the limit or not finite.
pub(super) fn extreme_genes() -> impl Strategy<Value = Vec<f32>> {
    let values = vec![0.0, GENE_LIMIT, -GENE_LIMIT, f32::NAN, f32::INFINITY, 1e-30];
    prop::collection::vec(prop::sample::select(values), 1..9)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..config() })]

    #[test]
    fn incremental_equals_from_scratch(size in 5..=20u8, seed: u64) {
        let stones = StoneNetwork {
            hidden: 10,
            tempo: true,
        };
        let board = BoardNetwork { hidden: 10 };
        let patterns = PatternNetwork { hidden: 2 };
        check_incremental(&classic(), size, seed);
        check_incremental(&stones.compile(&random_genes(&stones, seed)), size, seed);
        check_incremental(
            &patterns.compile(&random_genes(&patterns, seed)),
            size,
            seed,
        );
        check_incremental(&board.compile(&random_genes(&board, seed)), 15, seed);
    }

    #[test]
    fn the_stone_table_equals_the_forward_pass(
        size in 5..=20u8,
        hidden in 8..26usize,
        tempo: bool,
        plies in 1..60usize,
        seed: u64,
    ) {
        let model = StoneNetwork { hidden, tempo };
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let genes = random_genes(&model, seed);
        let plain = from_scratch(
            &PlainEvaluator::from_stones(model.matrices(&genes), &model.compile(&genes)),
            &position,
            Side::First,
        );
        // Each stone has four entries, and each entry is rounded once for each group.
        let allowed = 1 + 4 * plies as i32 * hidden as i32 / 8;
        let fast = from_scratch(&model.compile(&genes), &position, Side::First);
        prop_assert!((fast - plain).abs() <= allowed);
    }

    #[test]
    fn the_board_sums_equal_the_forward_pass(hidden in 1..20usize, plies in 0..60usize, seed: u64) {
        let model = BoardNetwork { hidden };
        let position = random_position(15, Rule::Freestyle, plies, seed);
        let genes = random_genes(&model, seed);
        let root = Side::BOTH[seed as usize % 2];
        let plain = from_scratch(&PlainEvaluator::from_board(model, &genes), &position, root);
        // Scores reach 2²¹, so this is one part in 100,000.
        prop_assert!((from_scratch(&model.compile(&genes), &position, root) - plain).abs() <= 20);
    }

    #[test]
    fn classic_equals_its_description(size in 5..=20u8, plies in 1..80usize, seed: u64) {
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let root = Side::BOTH[seed as usize % 2];
        prop_assert_eq!(
            from_scratch(&classic(), &position, root),
            classic_by_text(&position, root)
        );
    }

    #[test]
    fn shared_weights_score_every_symmetry_alike(plies in 1..40usize, seed: u64) {
        let position = random_position(15, Rule::Freestyle, plies, seed);
        let turned: Vec<_> = position
            .stones()
            .map(|(cell, side)| (Cell::at(14 - cell.row(), cell.column()), side))
            .collect();
        let turned = Gomoku::default()
            .with_stones(&turned, position.side_to_move())
            .unwrap();
        let stones = StoneNetwork {
            hidden: 10,
            tempo: true,
        };
        let patterns = PatternNetwork { hidden: 2 };
        let stones = stones.compile(&random_genes(&stones, seed));
        let patterns = patterns.compile(&random_genes(&patterns, seed));
        prop_assert_eq!(
            from_scratch(&stones, &position, Side::First),
            from_scratch(&stones, &turned, Side::First)
        );
        prop_assert_eq!(
            from_scratch(&patterns, &position, Side::First),
            from_scratch(&patterns, &turned, Side::First)
        );
    }

    #[test]
    fn extreme_genes_do_not_overflow(pattern in extreme_genes(), seed: u64) {
        let genes: Vec<f32> = pattern.into_iter().cycle().take(3000).collect();
        let large = random_position(20, Rule::Freestyle, 300, seed);
        let usual = random_position(15, Rule::Freestyle, 200, seed);
        let scores = [
            from_scratch(
                &StoneNetwork {
                    hidden: 16,
                    tempo: true,
                }
                .compile(&genes),
                &large,
                Side::First,
            ),
            from_scratch(
                &PatternNetwork { hidden: 3 }.compile(&genes),
                &large,
                Side::First,
            ),
            from_scratch(
                &BoardNetwork { hidden: 10 }.compile(&genes),
                &usual,
                Side::First,
            ),
        ];
        prop_assert!(scores.iter().all(|score| score.abs() < 2 * SCORE_LIMIT));
    }
}
