use super::{formats::read_pattern, grid::BoundedGrid, *};
use crate::core::game::properties::seeded;
use proptest::prelude::*;

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

fn evolve(pattern: &str, size: &str, edges: Edges, limit: u64) -> World {
    let pattern = read_pattern(pattern).unwrap();
    let board = pattern.to_board(size.parse().ok(), Some(edges)).unwrap();
    let mut world = World::new(board);
    while world.step(limit) {}
    world
}

#[track_caller]
fn assert_stops(world: &World, generation: u64, population: u64, period: Option<u64>) {
    assert_eq!(world.generation, generation);
    assert_eq!(world.population, population);
    assert_eq!(world.period, period);
}

#[test]
fn a_block_is_still_and_a_blinker_has_period_two() {
    assert_stops(&evolve("OO\nOO", "4x4", Edges::BOUNDED, 99), 1, 4, Some(1));
    assert_stops(&evolve("OOO", "5x5", Edges::BOUNDED, 99), 2, 3, Some(2));
    assert_stops(&evolve("O", "5x5", Edges::BOUNDED, 99), 2, 0, Some(1));
}

#[test]
fn a_glider_moves_one_diagonal_step_in_four_generations() {
    let moved = evolve("..\n..\n...O\n....O\n..OOO", "9x9", Edges::BOUNDED, 0);
    assert_eq!(evolve(GLIDER, "9x9", Edges::BOUNDED, 4).board, moved.board);
}

#[test]
fn a_glider_circles_a_torus_and_becomes_a_block_in_a_corner() {
    let circled = evolve(GLIDER, "70x70", Edges::WRAPPING, 999);
    assert_stops(&circled, 280, 5, Some(280));

    let crashed = evolve(GLIDER, "9x9", Edges::BOUNDED, 999);
    assert_eq!(crashed.population, 4);
    assert_eq!(crashed.period, Some(1));
}

#[test]
fn the_r_pentomino_settles_at_1103_while_its_gliders_fly_on() {
    let world = evolve("b2o$2o$bo!", "640x640", Edges::BOUNDED, 1150);
    assert_stops(&world, 1150, 116, None);
    assert_eq!(world.steady_since, 1103);
}

#[test]
fn bad_sizes_are_refused() {
    for size in ["0x5", "5", "-1x5", "16385x16384"] {
        assert!(size.parse::<Size>().is_err(), "{size}");
    }

    let narrow = Size::new(2, 9).unwrap();
    let glider = read_pattern(GLIDER).unwrap();
    assert!(glider.to_board(Some(narrow), None).is_err());
}

#[test]
fn a_random_board_follows_its_density_and_seed() {
    let board = |density, seed| {
        LifeBoard::random(Size::new(100, 100).unwrap(), Edges::BOUNDED, density, seed)
    };
    assert_eq!(board(0.0, 1).population(), 0);
    assert_eq!(board(1.0, 1).population(), 10_000);
    assert!((2800..3200).contains(&board(0.3, 1).population()));
    assert_eq!(board(0.3, 1), board(0.3, 1));
    assert_ne!(board(0.3, 1), board(0.3, 2));
}

/// The cells that are seen around a grid whose own cells are lettered row by row: those above it,
/// to its left, to its right and below it. A dot is a cell that is always dead.
fn surroundings(grid: &str) -> String {
    let grid = BoundedGrid::read(grid).unwrap();
    let size = Size::new(grid.width.unwrap_or(4), grid.height.unwrap_or(3)).unwrap();
    let width = size.width as i64;
    let height = size.height as i64;
    let letter = |x, y| match grid.edges.cell_at(size, x, y) {
        Some((column, row)) => char::from(b'A' + (row * size.width + column) as u8),
        None => '.',
    };
    let row = |y| (-1..=width).map(|x| letter(x, y)).collect::<String>();
    let column = |x| (0..height).map(|y| letter(x, y)).collect::<String>();
    [row(-1), column(-1), column(width), row(height)].join(" ")
}

#[test]
fn edges_are_joined_as_golly_documents_them() {
    for (grid, expected) in [
        ("P4,3", "...... ... ... ......"),
        ("t4,3", "LIJKLI DHL AEI DABCDA"),
        ("T0,3", ".IJKL. ... ... .ABCD."),
        ("T4,0", "...... DHL AEI ......"),
        ("T4+1,3", "KLIJKL DHL AEI ABCDAB"),
        ("T4,3+1", "HIJKLA LDH EIA LABCDE"),
        ("K4*,3", "ILKJIL DHL AEI ADCBAD"),
        ("K4,3*", "DIJKLA LHD IEA LABCDI"),
        ("K4*+1,3", "JILKJI DHL AEI BADCBA"),
        ("K3,4*+1", "FJKLD CLIF AJGD CABCA"),
        ("C4,3", "ALKJID LHD IEA IDCBAL"),
        ("S3", "AADGC ABC GHI GCFII"),
    ] {
        assert_eq!(surroundings(grid), expected, "{grid}");
    }
}

#[test]
fn impossible_grids_are_refused() {
    for grid in [
        "", "T", "Q4", "T4*,3", "T4+1,3+1", "T0,3+1", "K4,3", "K3*+1,4", "C0,3", "S4,3",
    ] {
        assert!(BoundedGrid::read(grid).is_err(), "{grid}");
    }
}

#[test]
fn a_glider_needs_two_laps_of_a_klein_bottle() {
    // The first lap mirrors it, and the second mirrors it back.
    let klein_bottle = BoundedGrid::read("K20*,20").unwrap().edges;
    assert_stops(
        &evolve(GLIDER, "20x20", klein_bottle, 999),
        160,
        5,
        Some(160),
    );
}

#[test]
fn a_small_memory_still_finds_the_exact_period() {
    for (lead_in, period) in [(0, 1), (3, 2), (1000, 1), (5, 777), (4321, 1234)] {
        let state = |generation: u64| {
            if generation < lead_in {
                generation
            } else {
                lead_in + (generation - lead_in) % period
            }
        };
        let mut finder = CycleFinder::new(16);
        let found = (0..2 * (lead_in + period))
            .find_map(|generation| finder.observe(generation, [state(generation), 0]));
        assert_eq!(found, Some(period));
        assert!(finder.generations.len() <= 16);
    }
}

/// Counts a cell's live neighbours one at a time.
fn live_neighbours(board: &LifeBoard, column: usize, row: usize, wraps: bool) -> usize {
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
            let column = shifted(column, across, board.size.width);
            let row = shifted(row, down, board.size.height);
            if (across != 0 || down != 0) && board.is_alive(column, row) {
                count += 1;
            }
        }
    }
    count
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn words_step_as_single_cells_do(
        width in prop_oneof![1..5usize, 62..67usize, 127..131usize],
        height in 1..6usize,
        wraps: bool,
        seed: u64,
    ) {
        let edges = if wraps { Edges::WRAPPING } else { Edges::BOUNDED };
        let board = LifeBoard::random(Size::new(width, height).unwrap(), edges, 0.45, seed);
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
    fn a_torus_shifted_by_its_width_steps_as_a_plain_one(
        width in 1..70usize,
        height in 1..6usize,
        seed: u64,
    ) {
        let size = Size::new(width, height).unwrap();
        let shifted = BoundedGrid::read(&format!("T{width}+{width},{height}")).unwrap().edges;
        let [special, plain] = [shifted, Edges::WRAPPING].map(|edges| {
            let board = LifeBoard::random(size, edges, 0.45, seed);
            let mut next = board.clone();
            board.step_into(&mut next);
            next.fingerprint()
        });
        prop_assert_eq!(special, plain);
    }
}
