use super::{Adam, RateFactors, ReplayBuffer, ReplayGame, SettingGenes};
use crate::core::{
    arena::PlayedGame,
    eval::GradientSums,
    game::{MoveIndex, Outcome, Side},
};
use std::sync::Arc;

fn game(chances: &[Option<f32>], result: f32) -> ReplayGame {
    ReplayGame::new(vec![MoveIndex(0); chances.len()], chances.to_vec(), result)
}

fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn a_target_blends_later_values_and_the_result() {
    // The side that made the last move has won.
    let game = game(&[Some(0.5), Some(0.2), Some(0.9)], 0.0);
    assert_near(game.target(2, 0.5, &[]), 0.95);
    assert_near(game.target(1, 0.5, &[]), 0.125);
    assert_near(game.target(0, 0.5, &[]), 0.6875);
    assert_near(game.target(0, 0.0, &[]), 0.5);
    assert_near(game.target(0, 1.0, &[]), 1.0);
    assert_near(game.target(1, 1.0, &[]), 0.0);
}

#[test]
fn a_random_move_cuts_the_chain_of_targets() {
    let game = game(&[Some(0.5), Some(0.2), None, Some(0.9)], 0.0);
    assert_near(game.target(1, 1.0, &[]), 0.2);
    assert_near(game.target(0, 0.5, &[]), 0.65);
}

#[test]
fn a_skipped_position_hands_on_the_next_return() {
    let won = game(&[Some(0.5), Some(0.123), Some(0.9)], 0.0);
    assert_near(won.target(0, 0.5, &[false, true, false]), 0.725);
    // With nothing after it to hand on, the position before it keeps its own chance.
    let cut = game(&[Some(0.4), Some(0.123), None], 0.0);
    assert_near(cut.target(0, 0.5, &[false, true, false]), 0.4);
}

#[test]
fn only_the_genomes_values_are_learned() {
    let played = PlayedGame {
        moves: vec![MoveIndex(0); 4],
        first_mover: Side::First,
        opening_plies: 1,
        values: vec![Some(0.0), Some(3.0), Some(f32::INFINITY)],
        outcome: Outcome::Win(Side::Second),
    };
    let replay = ReplayGame::of(played, |side| side == Side::Second);
    assert_eq!(replay, game(&[None, Some(0.5), None, Some(1.0)], 0.0));
}

#[test]
fn the_buffer_drops_its_oldest_games() {
    let games = [5, 4, 3].map(|length| Arc::new(game(&vec![None; length], 0.5)));
    let mut buffer = ReplayBuffer::default();
    buffer.extend(games.iter().cloned(), 8);
    assert_eq!(buffer.games, games[1..]);
    buffer.extend(std::iter::empty(), 1);
    assert_eq!(buffer.games, games[2..]);
}

/// The expected values follow from the formulas of the paper, worked in double precision.
#[test]
fn adam_steps_as_published_whether_dense_or_sparse() {
    for is_dense in [true, false] {
        // The second gene has no gradient, and the third learns at half the rate.
        let factors = RateFactors::new(3, |gene| if gene == 2 { 0.5 } else { 1.0 });
        let mut adam = Adam::new(3);
        let mut genes = [1.0, 7.0, 1.0];
        let mut sums = GradientSums::new(3);
        for (sum, expected) in [(4.0, 0.9), (-2.0, 0.873_366_3)] {
            for gene in [0, 2] {
                if is_dense {
                    sums.all()[gene] += sum;
                } else {
                    sums.add(gene, sum);
                }
            }
            adam.step(&mut genes, &mut sums, 2, 0.1, &factors);
            assert_near(genes[0], expected);
            assert_eq!(genes[1], 7.0);
            assert_near(genes[2], (1.0 + expected) / 2.0);
            assert_eq!(sums.values(), [0.0; 3]);
        }
    }
}

#[test]
fn a_child_inherits_the_mean_of_its_parents_optimisers() {
    let adam = |steps, mean, mean_square| Adam {
        steps,
        means: vec![mean],
        mean_squares: vec![mean_square],
    };
    let child = Adam::inherit(&[&adam(3, 1.0, 2.0), &adam(5, -2.0, 4.0)]);
    assert_eq!(child, Some(adam(5, -0.5, 3.0)));
}

#[test]
fn lambda_stays_a_share_whatever_its_gene() {
    assert_eq!(SettingGenes::default().lambda(0.6), 0.6);
    let raised = SettingGenes {
        rate: 0.0,
        lambda: 4.0,
    };
    assert!((0.98..1.0).contains(&raised.lambda(0.6)));
    assert_eq!(raised.lambda(0.0), 0.0);
    assert_eq!(raised.lambda(1.0), 1.0);
}
