//! What must hold of every evaluator of gomoku, and the tests of those that have none of their own.

use super::{
    BoardNetwork, PatternNetwork, StoneNetwork, classic,
    classic::SHAPES,
    free_window::{FreeWindowNetwork, image},
    stones::{StoneMatrices, WINDOW_INPUTS, WINDOW_SIZE},
};
use crate::{
    core::{
        eval::{
            Evaluator, GENE_LIMIT, Model, NetworkLayout, SCORE_LIMIT, Score, SigmoidWeights,
            properties::{from_scratch, output_of},
            sigmoid::ESTIMATE_ERROR,
        },
        game::{Game, Side, moves_of, properties::config},
        random::{Purpose, Streams, mix},
        store::Genome,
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

fn random_evaluator<M: Model<Gomoku>>(model: M, seed: u64) -> M::Evaluator {
    model.compile(&random_genes(&model, seed))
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

pub(crate) fn candidates(position: &Gomoku) -> Vec<Cell> {
    let mut moves = Vec::new();
    position.candidates(&mut moves);
    moves
}

/// A copy that has seen nothing but this position.
fn fresh<E: Evaluator<Gomoku>>(blank: &E, position: &Gomoku, root: Side) -> E {
    let mut evaluator = blank.clone();
    evaluator.reset(position, root);
    evaluator
}

/// The score, and the rank of every legal move.
fn opinion(evaluator: &mut impl Evaluator<Gomoku>, position: &Gomoku) -> (Score, Vec<Score>) {
    let moves = moves_of(position);
    let mut ranks = vec![0; moves.len()];
    evaluator.rank(&mut position.clone(), &moves, &mut ranks);
    (evaluator.score(position), ranks)
}

pub(super) fn fresh_opinion(
    blank: &impl Evaluator<Gomoku>,
    position: &Gomoku,
    root: Side,
) -> (Score, Vec<Score>) {
    opinion(&mut fresh(blank, position, root), position)
}

/// Walks forwards and back at random, asking a random question at each step.
pub(super) fn check_incremental(
    blank: &impl Evaluator<Gomoku>,
    mut position: Gomoku,
    mut seed: u64,
) {
    let root = Side::BOTH[seed as usize % 2];
    let expected = |position: &Gomoku| fresh(blank, position, root).score(position);
    let mut evaluator = fresh(blank, &position, root);
    let mut played = Vec::new();
    for _ in 0..100 {
        seed = mix(seed);
        let moves = moves_of(&position);
        let Some(&cell) = moves.get((seed >> 8) as usize % moves.len().max(1)) else {
            break;
        };
        match seed % 16 {
            0..6 => played.push((cell, evaluator.make(&mut position, cell))),
            6..10 => {
                if let Some((cell, undo)) = played.pop() {
                    evaluator.unmake(&mut position, cell, undo);
                }
            }
            10 => {
                evaluator.advance(&mut position, cell);
                played.clear();
            }
            11 => assert_eq!(evaluator.score_leaf(&position), expected(&position)),
            12 => assert_eq!(evaluator.score(&position), expected(&position)),
            13 | 14 => {
                let mut after = position.clone();
                after.play_unchecked(cell);
                let score = evaluator.score_after(&mut position, cell);
                assert_eq!(score, -expected(&after));
                assert!(score.abs() <= SCORE_LIMIT);
            }
            _ => {
                let (score, ranks) = opinion(&mut evaluator, &position);
                check_ranks(fresh(blank, &position, root), &mut position, &ranks);
                assert_eq!((score, ranks), fresh_opinion(blank, &position, root));
            }
        }
    }
}

/// Compares the ranks of the legal moves with their estimates, and with the scores after them.
fn check_ranks<E: Evaluator<Gomoku>>(mut evaluator: E, position: &mut Gomoku, ranks: &[Score]) {
    let moves = moves_of(position);
    let mut estimates = vec![0; moves.len()];
    evaluator.rank_highest(position, &moves, &mut estimates);
    let highest = |ranks: &[Score]| (0..ranks.len()).map(|index| (-ranks[index], index)).min();
    assert_eq!(highest(ranks), highest(&estimates));

    for (index, &rank) in ranks.iter().enumerate() {
        assert!((rank - estimates[index]).abs() <= ESTIMATE_ERROR);
        if E::RANK_IS_SCORE {
            assert_eq!(rank, evaluator.score_after(position, moves[index]));
        }
    }
}

/// A position under one of the eight symmetries, as [`image`] numbers them.
pub(super) fn image_of(position: &Gomoku, symmetry: u8) -> Gomoku {
    let size = position.size();
    // Half steps from the centre are whole numbers on a board of any size.
    let from_centre = |at: usize| 2 * at as isize + 1 - size as isize;
    let from_edge = |steps: isize| (steps + size as isize) as usize / 2;
    let mut stones = Vec::new();
    for (cell, side) in position.stones() {
        let steps = (from_centre(cell.column()), from_centre(cell.row()));
        let (right, up) = image(steps, symmetry);
        stones.push((Cell::at(from_edge(right), from_edge(up)), side));
    }
    let empty = Gomoku::new(size as u8, position.rule()).unwrap();
    empty.with_stones(&stones, position.side_to_move()).unwrap()
}

/// Checks that every image of a position has its score and its ranks.
pub(super) fn check_symmetries(evaluator: &impl Evaluator<Gomoku>, position: &Gomoku) {
    let opinion_of = |symmetry| {
        let (score, mut ranks) =
            fresh_opinion(evaluator, &image_of(position, symmetry), Side::First);
        ranks.sort_unstable();
        (score, ranks)
    };
    let original = opinion_of(0);
    for symmetry in 1..8 {
        assert_eq!(opinion_of(symmetry), original);
    }
}

/// A sigmoid network's output by its definition, for the inputs that are not zero.
fn forward(network: &SigmoidWeights, inputs: &[(usize, f32)]) -> f64 {
    let mut output = f64::from(network.output_bias);
    for unit in &network.units {
        let term = |&(input, value): &(usize, f32)| f64::from(unit.weights[input] * value);
        let sum = f64::from(unit.bias) + inputs.iter().map(term).sum::<f64>();
        output += f64::from(unit.output) / (1.0 + (-sum).exp());
    }
    output
}

/// The output of a network that is seen from each stone, with a forward pass for each.
pub(super) fn stones_by_definition(matrices: &StoneMatrices, position: &Gomoku) -> f64 {
    let grid = Grid::of(position);
    let [mut output, per_mover, per_waiting] = matrices.score_biases.map(f64::from);
    for (centre, owner) in position.stones() {
        let role = usize::from(owner == position.side_to_move());
        let feed = matrices.feeds[role];
        let input = |index: usize| {
            let at =
                |centre: usize, offset: usize| (centre + offset) as i32 - WINDOW_SIZE as i32 / 2;
            let column = at(centre.column(), index % WINDOW_SIZE);
            let value = match grid.get((column, at(centre.row(), index / WINDOW_SIZE))) {
                _ if index == WINDOW_INPUTS / 2 => feed.centre,
                Some(stone) if stone? == owner => feed.own,
                Some(_) => feed.opposing,
                None => feed.wall,
            };
            Some((index, value))
        };
        let inputs: Vec<_> = (0..WINDOW_INPUTS).filter_map(input).collect();
        let worth = f64::from(feed.factor) * forward(&matrices.network, &inputs);
        output += [per_waiting - worth, per_mover + worth][role];
    }
    output
}

/// `classic` straight from its description: every window of every line, as text.
fn classic_by_text(position: &Gomoku, root: Side) -> i32 {
    let grid = Grid::of(position);
    let size = position.size() as i32;
    let total = |side: Side| {
        let mut total = 0;
        for (x, y) in (-1..=size).flat_map(|x| (-1..=size).map(move |y| (x, y))) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
                let symbol = |step: i32| match grid.get((x + dx * step, y + dy * step)) {
                    Some(None) => '.',
                    Some(Some(owner)) if owner == side => 'x',
                    _ => '#',
                };
                let window: String = (0..6).map(symbol).collect();
                for (value, forms) in SHAPES {
                    total += value * i32::from(forms.iter().any(|form| window.starts_with(form)));
                }
            }
        }
        total
    };
    let weighted = |side| total(side) * if side == root { 3 } else { 10 };
    weighted(position.side_to_move()) - weighted(!position.side_to_move())
}

/// A short run of genes that are zero, tiny, at the limit or not finite.
fn extreme_genes() -> impl Strategy<Value = Vec<f32>> {
    let values = vec![0.0, GENE_LIMIT, -GENE_LIMIT, f32::NAN, f32::INFINITY, 1e-30];
    prop::collection::vec(prop::sample::select(values), 1..9)
}

/// The move that leaves the opponent the lowest output.
fn favourite(position: &Gomoku, output: &dyn Fn(&Gomoku) -> f64) -> Option<Cell> {
    candidates(position).into_iter().min_by_key(|&cell| {
        let mut after = position.clone();
        after.play_unchecked(cell);
        (output(&after) * 1e6) as i64
    })
}

#[test]
fn all_ten_units_are_live_where_stones_has_eight() {
    let window = StoneNetwork::window(10, true);
    let genes = random_genes(&window, 1);
    assert_eq!(genes.len(), 24);
    assert_eq!(window.live_units(&genes), Some(10));
    assert_eq!(window.live_units(&[]), Some(0));
    assert_eq!(StoneNetwork::stones(10, true).live_units(&genes), Some(8));
}

#[test]
fn silencing_any_unit_of_the_shipped_network_changes_some_moves() {
    let window = StoneNetwork::window(10, true);
    let file = include_bytes!("../../../../checkpoints/gomoku-window.genome");
    let genes = Genome::from_bytes(file).unwrap().genes;
    assert_eq!(window.live_units(&genes), Some(10));

    let fast = window.compile(&genes);
    let whole = window.matrices(&genes);
    for unit in 0..window.hidden {
        let mut silenced = whole.clone();
        silenced.network.units[unit].output = 0.0;
        let changes_a_move = (0..300).any(|seed| {
            let position = random_position(15, Rule::Freestyle, 10, seed);
            let best = favourite(&position, &|after| output_of(&fast, after));
            let plainly =
                |matrices| favourite(&position, &|after| stones_by_definition(matrices, after));
            // A tie that rounding alone could decide proves nothing.
            plainly(&silenced) != best && plainly(&whole) == best
        });
        assert!(changes_a_move, "unit {unit} changes no move");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..config() })]

    #[test]
    fn incremental_equals_from_scratch(size in 5..=20u8, hidden in 8..14usize, seed: u64) {
        let start = |size| random_position(size, Rule::Freestyle, 6, seed);
        check_incremental(&classic(), start(size), seed);
        for model in [StoneNetwork::stones(10, true), StoneNetwork::window(hidden, true)] {
            check_incremental(&random_evaluator(model, seed), start(size), seed);
        }
        check_incremental(&random_evaluator(PatternNetwork { hidden: 2 }, seed), start(size), seed);
        check_incremental(&random_evaluator(BoardNetwork { hidden: 10 }, seed), start(15), seed);
    }

    #[test]
    fn the_stone_tables_equal_the_forward_pass(
        size in 5..=20u8,
        hidden in 8..26usize,
        tempo: bool,
        plies in 1..60usize,
        seed: u64,
    ) {
        let position = random_position(size, Rule::Freestyle, plies, seed);
        // Each stone has four entries, and each is rounded for every group or pair in it.
        for (model, roundings) in [
            (StoneNetwork::stones(hidden, tempo), 4 * plies * hidden / 8),
            (StoneNetwork::window(hidden, tempo), plies * (hidden + 4)),
        ] {
            let genes = random_genes(&model, seed);
            let fast = model.compile(&genes);
            let plain = stones_by_definition(&model.matrices(&genes), &position) * fast.unit();
            let error = from_scratch(&fast, &position) - plain as i32;
            prop_assert!(error.abs() <= 1 + roundings as i32);
        }
    }

    #[test]
    fn the_board_sums_equal_the_forward_pass(hidden in 1..20usize, plies in 0..60usize, seed: u64) {
        let model = BoardNetwork { hidden };
        let position = random_position(15, Rule::Freestyle, plies, seed);
        let genes = random_genes(&model, seed);
        let root = Side::BOTH[seed as usize % 2];
        let sign = |side| if side == root { 1.0 } else { -1.0 };
        let input = |(cell, side): (Cell, Side)| (cell.row() * 15 + cell.column(), sign(side));
        let output = forward(&model.weights(&genes), &Vec::from_iter(position.stones().map(input)));
        let mut fast = fresh(&model.compile(&genes), &position, root);
        let plain = output * fast.unit() * f64::from(sign(position.side_to_move()));
        // Scores reach 2²¹, so this is one part in 100,000.
        prop_assert!((fast.score(&position) - plain as Score).abs() <= 20);
    }

    #[test]
    fn classic_equals_its_description(size in 5..=20u8, plies in 1..80usize, seed: u64) {
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let root = Side::BOTH[seed as usize % 2];
        let score = fresh(&classic(), &position, root).score(&position);
        prop_assert_eq!(score, classic_by_text(&position, root));
    }

    #[test]
    fn shared_weights_score_every_symmetry_alike(plies in 1..40usize, seed: u64) {
        let position = random_position(15, Rule::Freestyle, plies, seed);
        check_symmetries(&random_evaluator(StoneNetwork::stones(10, true), seed), &position);
        check_symmetries(&random_evaluator(StoneNetwork::window(10, true), seed), &position);
        check_symmetries(&random_evaluator(PatternNetwork { hidden: 2 }, seed), &position);
    }

    #[test]
    fn extreme_genes_do_not_overflow(pattern in extreme_genes(), seed: u64) {
        let genes: Vec<f32> = pattern.into_iter().cycle().take(4000).collect();
        let large = random_position(20, Rule::Freestyle, 300, seed);
        let usual = random_position(15, Rule::Freestyle, 200, seed);
        let scores = [
            from_scratch(&StoneNetwork::stones(16, true).compile(&genes), &large),
            from_scratch(&PatternNetwork { hidden: 3 }.compile(&genes), &large),
            from_scratch(&BoardNetwork { hidden: 10 }.compile(&genes), &usual),
        ];
        prop_assert!(scores.iter().all(|score| score.abs() < 2 * SCORE_LIMIT));

        let window = StoneNetwork::window(15, true);
        let free = FreeWindowNetwork::new(StoneNetwork::window(16, true)).unwrap();
        prop_assert!(from_scratch(&window.compile(&genes), &large).abs() < SCORE_LIMIT);
        prop_assert!(from_scratch(&free.compile(&genes), &large).abs() < SCORE_LIMIT);
    }
}
