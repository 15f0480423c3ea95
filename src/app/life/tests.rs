use super::*;
use proptest::{prelude::*, test_runner::RngSeed};

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

fn evolve(pattern: &str, size: &str, edges: Edges, limit: u64) -> World {
    let board = Board::centred(
        size.parse().unwrap(),
        edges,
        &Pattern::read(pattern).unwrap(),
    )
    .unwrap();
    let mut world = World::new(board);
    while world.step(limit) {}
    world
}

fn report(world: &World) -> (u64, u64, Option<u64>) {
    (world.generation(), world.population(), world.period())
}

#[test]
fn a_block_is_still_and_a_blinker_has_period_two() {
    assert_eq!(
        report(&evolve("OO\nOO", "4x4", Edges::Bounded, 99)),
        (1, 4, Some(1))
    );
    assert_eq!(
        report(&evolve("OOO", "5x5", Edges::Bounded, 99)),
        (2, 3, Some(2))
    );
    assert_eq!(
        report(&evolve("O", "5x5", Edges::Bounded, 99)),
        (2, 0, Some(1))
    );
}

#[test]
fn a_glider_moves_one_diagonal_step_in_four_generations() {
    let moved = evolve("..\n..\n...O\n....O\n..OOO", "9x9", Edges::Bounded, 0);
    assert_eq!(
        evolve(GLIDER, "9x9", Edges::Bounded, 4).board(),
        moved.board()
    );
}

#[test]
fn a_glider_circles_a_torus_and_becomes_a_block_in_a_corner() {
    assert_eq!(
        report(&evolve(GLIDER, "70x70", Edges::Wrapping, 999)),
        (280, 5, Some(280))
    );
    let crashed = evolve(GLIDER, "9x9", Edges::Bounded, 999);
    assert_eq!((crashed.population(), crashed.period()), (4, Some(1)));
}

#[test]
fn the_r_pentomino_settles_at_1103_while_its_gliders_fly_on() {
    let world = evolve("b2o$2o$bo!", "640x640", Edges::Bounded, 1150);
    assert_eq!(
        (report(&world), world.steady_since()),
        ((1150, 116, None), 1103)
    );
}

#[test]
fn the_formats_agree() {
    let cells = |text: &str| Pattern::read(text).unwrap().cells().collect::<Vec<_>>();
    assert_eq!(cells(GLIDER), cells("!Name: Glider\n\n.O\n..O\nOOO\n\n"));
    assert_eq!(
        cells("x=11,y=3\no2$1\n0bo! ignored"),
        cells("*\n\n..........*")
    );
}

#[test]
fn bad_patterns_and_sizes_are_explained() {
    for (text, expected) in [
        ("! nothing", "no pattern"),
        ("..\n.Q", "line 2: `Q` is not a cell"),
        ("x = 3, y = 1, rule = B36/S23\n3o!", "line 1: the rule"),
        ("x = 3\n3o!", "not a header"),
        ("x = 3, y = 1\n3o", "no closing"),
        ("99999999999999999999999o!", "too large"),
        ("99999999999999999999999$o!", "too large"),
    ] {
        assert!(
            Pattern::read(text)
                .unwrap_err()
                .to_string()
                .contains(expected),
            "{text}"
        );
    }
    assert!(
        ["0x5", "5", "-1x5", "16385x16384"]
            .iter()
            .all(|size| size.parse::<Size>().is_err())
    );
    assert!(
        Board::centred(
            Size::new(2, 9).unwrap(),
            Edges::Bounded,
            &Pattern::read(GLIDER).unwrap()
        )
        .is_err()
    );
}

#[test]
fn a_random_board_follows_its_density_and_seed() {
    let board =
        |density, seed| Board::random(Size::new(100, 100).unwrap(), Edges::Bounded, density, seed);
    assert_eq!(
        [0.0, 1.0].map(|density| board(density, 1).population()),
        [0, 10_000]
    );
    assert!((2800..3200).contains(&board(0.3, 1).population()));
    assert_eq!(board(0.3, 1), board(0.3, 1));
    assert_ne!(board(0.3, 1), board(0.3, 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn words_step_as_single_cells_do(
        width in prop_oneof![1..5usize, 62..67usize, 127..131usize], height in 1..6usize, wraps: bool, seed: u64,
    ) {
        let edges = if wraps { Edges::Wrapping } else { Edges::Bounded };
        let board = Board::random(Size::new(width, height).unwrap(), edges, 0.45, seed);
        let mut next = board.clone();
        board.step_into(&mut next);
        let near = |at: usize, offset: usize, side: usize| {
            if wraps { (at + side + offset - 1) % side } else { (at + offset).wrapping_sub(1) }
        };
        let mut population = 0;
        for (x, y) in (0..width * height).map(|cell| (cell % width, cell / width)) {
            let is_live = |n: &usize| *n != 4 && board.is_alive(near(x, n % 3, width), near(y, n / 3, height));
            let neighbours = (0..9).filter(is_live).count();
            prop_assert_eq!(next.is_alive(x, y), neighbours == 3 || neighbours == 2 && board.is_alive(x, y));
            population += u64::from(next.is_alive(x, y));
        }
        prop_assert_eq!(next.population(), population);
    }

    #[test]
    fn no_text_panics(text in "(x ?= ?[0-9]{0,3}, y=[0-9]{0,22}\n)?[bo$!0-9.O#é \n]{0,30}") {
        if let Ok(pattern) = Pattern::read(&text) {
            let _ = (pattern.roomy_size(), Board::centred(Size::DEFAULT, Edges::Bounded, &pattern));
        }
    }
}
