use super::*;
use proptest::{prelude::*, test_runner::RngSeed};

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

fn evolve(pattern: &str, size: &str, edges: Edges, limit: u64) -> World {
    let pattern = Pattern::read(pattern).unwrap();
    let board = Board::centred(size.parse().unwrap(), edges, &pattern).unwrap();
    let mut world = World::new(board);
    while world.step(limit) {}
    world
}

#[track_caller]
fn assert_stops(world: &World, generation: u64, population: u64, period: Option<u64>) {
    assert_eq!(world.generation(), generation);
    assert_eq!(world.population(), population);
    assert_eq!(world.period(), period);
}

#[test]
fn a_block_is_still_and_a_blinker_has_period_two() {
    assert_stops(&evolve("OO\nOO", "4x4", Edges::Bounded, 99), 1, 4, Some(1));
    assert_stops(&evolve("OOO", "5x5", Edges::Bounded, 99), 2, 3, Some(2));
    assert_stops(&evolve("O", "5x5", Edges::Bounded, 99), 2, 0, Some(1));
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
    let circled = evolve(GLIDER, "70x70", Edges::Wrapping, 999);
    assert_stops(&circled, 280, 5, Some(280));

    let crashed = evolve(GLIDER, "9x9", Edges::Bounded, 999);
    assert_eq!(crashed.population(), 4);
    assert_eq!(crashed.period(), Some(1));
}

#[test]
fn the_r_pentomino_settles_at_1103_while_its_gliders_fly_on() {
    let world = evolve("b2o$2o$bo!", "640x640", Edges::Bounded, 1150);
    assert_stops(&world, 1150, 116, None);
    assert_eq!(world.steady_since(), 1103);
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
        let message = Pattern::read(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
    for size in ["0x5", "5", "-1x5", "16385x16384"] {
        assert!(size.parse::<Size>().is_err(), "{size}");
    }

    let narrow = Size::new(2, 9).unwrap();
    let glider = Pattern::read(GLIDER).unwrap();
    assert!(Board::centred(narrow, Edges::Bounded, &glider).is_err());
}

#[test]
fn a_random_board_follows_its_density_and_seed() {
    let board =
        |density, seed| Board::random(Size::new(100, 100).unwrap(), Edges::Bounded, density, seed);
    assert_eq!(board(0.0, 1).population(), 0);
    assert_eq!(board(1.0, 1).population(), 10_000);
    assert!((2800..3200).contains(&board(0.3, 1).population()));
    assert_eq!(board(0.3, 1), board(0.3, 1));
    assert_ne!(board(0.3, 1), board(0.3, 2));
}

/// Counts a cell's live neighbours one at a time.
fn live_neighbours(board: &Board, column: usize, row: usize, wraps: bool) -> usize {
    // A step off a bounded board gives an index that is out of range, and so a dead cell.
    let shifted = |index: usize, step: isize, side: usize| {
        if wraps {
            (index + side).wrapping_add_signed(step) % side
        } else {
            index.wrapping_add_signed(step)
        }
    };

    let mut count = 0;
    for down in -1..=1 {
        for across in -1..=1 {
            let column = shifted(column, across, board.size().width());
            let row = shifted(row, down, board.size().height());
            if (across != 0 || down != 0) && board.is_alive(column, row) {
                count += 1;
            }
        }
    }
    count
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn words_step_as_single_cells_do(
        width in prop_oneof![1..5usize, 62..67usize, 127..131usize],
        height in 1..6usize,
        wraps: bool,
        seed: u64,
    ) {
        let edges = if wraps { Edges::Wrapping } else { Edges::Bounded };
        let board = Board::random(Size::new(width, height).unwrap(), edges, 0.45, seed);
        let mut next = board.clone();
        board.step_into(&mut next);

        let mut population = 0;
        for row in 0..height {
            for column in 0..width {
                let neighbours = live_neighbours(&board, column, row, wraps);
                let lives = neighbours == 3 || (neighbours == 2 && board.is_alive(column, row));
                prop_assert_eq!(next.is_alive(column, row), lives);
                population += u64::from(lives);
            }
        }
        prop_assert_eq!(next.population(), population);
    }

    #[test]
    fn no_text_panics(text in "(x ?= ?[0-9]{0,3}, y=[0-9]{0,22}\n)?[bo$!0-9.O#é \n]{0,30}") {
        if let Ok(pattern) = Pattern::read(&text) {
            let _ = pattern.size_with_margin();
            let _ = Board::centred(Size::DEFAULT, Edges::Bounded, &pattern);
        }
    }
}
