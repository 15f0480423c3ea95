use super::{Classic, Heuristic};
use crate::{
    core::{
        arena::{Conditions, Contest, Contestant, LocalRunner},
        eval::{
            Evaluator, SigmoidNetwork,
            properties::{
                check_gradient, check_images, from_scratch, positions, with_random_genes,
            },
            tuples::{
                TupleBoard, TupleNetwork,
                large::LargeTupleNetwork,
                properties::{check_large_tuple_board, check_tuple_board},
            },
        },
        game::{Game, Notation, Side},
        search::Settings,
    },
    games::othello::rules::{
        Othello,
        regions::{anchored_discs, stable_discs},
    },
};
use std::ops::ControlFlow;

fn set_up(black: u64, white: u64, side: Side) -> Othello {
    let cell =
        |square: u32| ['-', 'X', 'O'][((black >> square & 1) + 2 * (white >> square & 1)) as usize];
    let cells: String = (0..64).map(cell).collect();
    let text = format!("{cells} {}", ['X', 'O'][side.index()]);
    Othello::default().read_position(&text).unwrap()
}

fn without_features(length: usize, phases: usize, tempo: bool) -> TupleNetwork<Othello> {
    TupleNetwork::new(length, phases, tempo).without_features()
}

/// The position with the colours exchanged.
fn recoloured(position: &Othello) -> Othello {
    let [black, white] = position.both_sides();
    set_up(white, black, !position.side_to_move())
}

fn check_symmetry(evaluator: impl Evaluator<Othello>) {
    check_images(evaluator, 1, |position| {
        let [black, white] = position.both_sides().map(Othello::symmetries);
        let turned = |(black, white)| set_up(black, white, position.side_to_move());
        let images = black.zip(white).map(turned);
        images
            .flat_map(|image| [recoloured(&image), image])
            .collect()
    });
}

#[test]
fn tuples_match_their_definition_move_by_move() {
    check_tuple_board::<Othello>(false);
    check_tuple_board::<Othello>(true);
}

#[test]
fn the_gradient_of_tuples_is_that_of_their_scores() {
    check_gradient(&without_features(6, 1, true));
    check_gradient(&TupleNetwork::<Othello>::new(2, 4, false));
}

#[test]
fn large_tuples_match_their_definition_and_their_gradient() {
    check_large_tuple_board::<Othello>(|position, square| {
        let holds = |side| (position.discs(side) >> square & 1) as i32;
        holds(position.side_to_move()) - holds(!position.side_to_move())
    });
}

#[test]
fn scores_ignore_rotation_reflection_and_colour() {
    check_symmetry(Classic);
    check_symmetry(Heuristic);
    check_symmetry(with_random_genes(LargeTupleNetwork::<Othello>::new(2, 16)));
    for length in 1..=6 {
        check_symmetry(with_random_genes(without_features(length, 3, true)));
        let with_features = TupleNetwork::<Othello>::new(length, 2, false);
        check_symmetry(with_random_genes(with_features));
    }
}

#[test]
fn without_tempo_one_sides_gain_is_the_others_loss() {
    let evaluator = with_random_genes(without_features(3, 3, false));
    for position in positions::<Othello>(2) {
        let [black, white] = position.both_sides();
        let passed = set_up(black, white, !position.side_to_move());
        let score = from_scratch(&evaluator, &position);
        assert_eq!(from_scratch(&evaluator, &passed), -score);
    }
}

#[test]
fn the_board_network_plays_both_colours_alike() {
    let evaluator = with_random_genes(SigmoidNetwork::<Othello>::new(4));
    check_images(evaluator, 3, |position| vec![recoloured(position)]);
}

#[test]
fn stable_discs_are_never_turned() {
    for seed in 0..200 {
        let mut stable = [0, 0];
        for position in positions::<Othello>(seed) {
            let discs = Side::BOTH.map(|side| position.discs(side));
            assert_eq!([stable[0] & !discs[0], stable[1] & !discs[1]], [0, 0]);
            stable = discs.map(|own| stable_discs(own, !(discs[0] | discs[1])));
            assert!((0..2).all(|side| anchored_discs(discs[side]) & !stable[side] == 0));
        }
    }
    assert_eq!(
        [0x0107, 0x08].map(|own| stable_discs(own, !0x010f)),
        [0x0107, 0]
    );
    assert_eq!(anchored_discs(0x0100_0377), 0x0107);
}

#[test]
fn the_heuristic_gives_the_leagues_reference_scores() {
    let conditions = Conditions {
        epsilon: 0.1,
        ..Conditions::random_openings(0)
    };
    let league = Contest::new(conditions, 4000);
    let runner = LocalRunner::new(
        Othello::default(),
        vec![
            Contestant::random(),
            Contestant::new(Heuristic, Settings::depth(1)),
        ],
    );
    for (player, expected) in [(0, 0.198), (1, 0.5)] {
        let table = league.play(&runner, &[[player, 1]], &mut |_, _| {
            ControlFlow::Continue(())
        });
        let score = table.unwrap().first_tally().score();
        assert!(
            (score - expected).abs() < 0.025,
            "{score} is not near {expected}"
        );
    }
}
