use super::{
    formats::{Pattern, read_pattern},
    grid::BoundedGrid,
    *,
};
use crate::{Result, core::game::properties::seeded};
use proptest::prelude::*;
use std::path::PathBuf;

const BLINKER: [(usize, usize); 3] = [(0, 0), (1, 0), (2, 0)];
const GLIDER: [(usize, usize); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const GLIDER_FILES: [&str; 5] = [
    "#N Glider\n#R -1 -1\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "#r 23/3\nx = 3, y = 3\nbo$2bo$3o\n",
    "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "!Name: Glider\n!\n.O\n..O\nOOO\n",
];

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
    assert_eq!(
        evolve(GLIDER_FILES[0], "9x9", Edges::BOUNDED, 4).board,
        moved.board
    );
}

#[test]
fn a_glider_circles_a_torus_and_becomes_a_block_in_a_corner() {
    let circled = evolve(GLIDER_FILES[0], "70x70", Edges::WRAPPING, 999);
    assert_stops(&circled, 280, 5, Some(280));

    let crashed = evolve(GLIDER_FILES[0], "9x9", Edges::BOUNDED, 999);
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
    let glider = read_pattern(GLIDER_FILES[0]).unwrap();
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
    let world = evolve(GLIDER_FILES[0], "20x20", klein_bottle, 999);
    assert_stops(&world, 160, 5, Some(160));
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

fn fixture(name: &str) -> Result<Pattern> {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/life");
    load_pattern(&folder.join(name))
}

fn cells(pattern: Result<Pattern>) -> Vec<(usize, usize)> {
    pattern.unwrap().cells().collect()
}

fn board(text: &str) -> Result<LifeBoard> {
    read_pattern(text)?.to_board(None, None)
}

#[test]
fn the_formats_agree() {
    for text in GLIDER_FILES {
        assert_eq!(cells(read_pattern(text)), GLIDER, "{text}");
    }
    assert_eq!(
        cells(read_pattern("x=11,y=3\no2$1\n0bo! ignored")),
        cells(read_pattern("*\n\n..........*"))
    );
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("glider");
    for clean in GLIDER_FILES {
        let mut variants = vec![
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\t\n"),
            format!("{clean}\x1a"),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', " \n"),
            clean.to_uppercase(),
            clean.to_lowercase(),
        ];
        // In plaintext, a blank line between rows is a dead row.
        if !clean.starts_with('!') {
            variants.push(clean.replace('\n', "\n\n"));
        }
        for variant in variants {
            std::fs::write(&path, &variant).unwrap();
            assert_eq!(load_pattern(&path), read_pattern(clean), "{variant:?}");
        }
    }
}

#[test]
fn blocks_stand_at_their_offsets() {
    let first = [(0, 0), (1, 0), (0, 1), (1, 1)];
    let second = first.map(|(column, row)| (column + 10, row));
    assert_eq!(cells(fixture("two-blocks.lif")), [first, second].concat());
    assert_eq!(
        cells(read_pattern("#P 2 0\n*\n#P -3 -4\n*")),
        [(5, 4), (0, 0)]
    );
    assert_eq!(cells(read_pattern("#Life 1.05\n#P\n***")), BLINKER);
}

#[test]
fn another_rule_is_refused_by_name() {
    let message = fixture("other-rule.lif").unwrap_err().to_string();
    assert!(
        message.contains("line 2: the rule `23/36` is not Conway's"),
        "{message}"
    );

    for rule in ["B36/S23", "3/23", "23/3/3", "B3/S23H", "HighLifeHistory"] {
        for text in [
            format!("x = 3, y = 1, rule = {rule}:T9,9\n3o!"),
            format!("#r {rule}\nx = 3, y = 1\n3o!"),
            format!("#R {rule}\n***"),
            format!("#Life 1.06\n#R {rule}\n0 0"),
        ] {
            let message = read_pattern(&text).unwrap_err().to_string();
            assert!(message.contains(&format!("the rule `{rule}`")), "{message}");
        }
    }
}

#[test]
fn other_letters_are_alive_and_the_end_of_the_file_closes_a_pattern() {
    for name in ["letters.rle", "letter-first.rle", "no-end.rle"] {
        assert_eq!(cells(fixture(name)), BLINKER, "{name}");
    }
}

#[test]
fn headers_may_be_loose_wrong_or_missing() {
    for text in [
        "x = 3, y = 1, rule = S32/B3,\n3o!",
        "  x=0,y=0 rule=Life\n3o!",
        "x = 999999, y = 999999\n3o!",
        "! A blinker\nx = 3, y = 1\n3o!",
        "2o\no",
    ] {
        assert_eq!(cells(read_pattern(text)), BLINKER, "{text}");
        assert_eq!(board(text).unwrap().size, Size::DEFAULT, "{text}");
    }
}

#[test]
fn the_odd_states_of_a_marked_rule_are_alive() {
    let history = read_pattern("x = 6, y = 1, rule = LifeHistory\nABCD.E!");
    assert_eq!(cells(history), [(0, 0), (2, 0), (5, 0)]);
    let labelled = read_pattern("x = 4, y = 1, rule = B3/S23Super\n2pAXM!");
    assert_eq!(cells(labelled), [(0, 0), (1, 0), (3, 0)]);
}

#[test]
fn a_glider_circles_the_torus_that_its_file_names() {
    let board = fixture("torus.rle").unwrap().to_board(None, None).unwrap();
    assert_eq!(board.size, Size::new(20, 20).unwrap());

    let mut world = World::new(board);
    while world.step(999) {}
    assert_eq!(world.population, 5);
    assert_eq!(world.period, Some(80));
}

#[test]
fn the_flags_replace_the_size_and_the_edges_of_a_grid() {
    let size = Size::new(30, 12).ok();
    let wrapping = Some(Edges::WRAPPING);
    let plain = read_pattern(GLIDER_FILES[0]).unwrap();
    let torus = fixture("torus.rle").unwrap();
    assert_eq!(torus.to_board(size, None), plain.to_board(size, wrapping));

    let plane = read_pattern("x = 3, y = 3, rule = B3/S23:P20\nbo$2bo$3o!").unwrap();
    assert_eq!(plane.to_board(None, wrapping), torus.to_board(None, None));

    let sphere = read_pattern("x = 1, y = 1, rule = B3/S23:S9\no!").unwrap();
    assert!(sphere.to_board(size, None).is_err());
}

#[test]
fn a_grid_is_measured_from_its_middle() {
    let dot = "x = 1, y = 1, rule = B3/S23:P6,4\no!";
    for (text, column, row) in [
        (dot, 3, 2),
        (&format!("#CXRLE Pos=-3,1 Gen=7\n{dot}"), 0, 3),
        ("#Life 1.06\n#R 23/3:P6,4\n-3 1", 0, 3),
    ] {
        assert!(board(text).unwrap().is_alive(column, row), "{text}");
    }
    assert!(board(&format!("#CXRLE Pos=3,0\n{dot}")).is_err());

    let tube = board("x = 1, y = 1, rule = B3/S23:T0,7\no!").unwrap();
    assert_eq!(tube.size, Size::new(Size::DEFAULT.width, 7).unwrap());
}

#[test]
fn bad_patterns_are_explained() {
    for (text, expected) in [
        ("! nothing", "no pattern"),
        ("..\n.Q", "line 2: `Q` is not a cell"),
        ("x = 3, y = 1, rule = B36/S23\n3o!", "line 1: the rule"),
        ("x = 3\n3o!", "not a header"),
        ("x = 3, y = 2\n3o$2", "ends in the middle of a run"),
        ("Hello!", "line 1: `H` is not a run"),
        (
            "x = 1, y = 1, rule = LifeHistory\nF!",
            "line 2: `F` is a boundary",
        ),
        (
            "x = 3, y = 1, rule = B3/S23:T2,2\n3o!",
            "does not fit on 2x2",
        ),
        ("x = 3, y = 1, rule = B3/S23:T99999\n3o!", "too large"),
        ("#Life 1.05\n#P 1\n*", "line 2: `#P 1` is not a position"),
        ("#Life 1.06\n1 2 3", "line 2: `1 2 3` is neither"),
        ("#Life 1.06\n-2000000000 0\n2000000000 0", "too large"),
        ("[M2] (golly 2.0)\n$$*$", "macrocell"),
        ("99999999999999999999999o!", "too large"),
        ("99999999999999999999999$o!", "too large"),
    ] {
        let message = board(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

const RLE_LIKE: &str = "(#CXRLE Pos=-?[0-9]{1,11},-?[0-9]\n)?\
                        (x ?= ?[0-9]{0,3}, y=[0-9]{0,22}\
                        (, rule=Life(Super)?(:[PTKCSé][0-9]\\*?([+-][0-9]{1,11})?(,[0-9])?)?)?\n)?\
                        [bo$!0-9.O#éyXF \n]{0,30}";
const LIF_LIKE: &str = "#Life 1.05\n((#P )?-?[0-9]{1,11} -?[0-9]{1,2}\n|[*.#é ]{0,4}\n){0,5}";

/// Counts a cell's live neighbours one at a time.
fn live_neighbours(board: &LifeBoard, edges: Edges, column: usize, row: usize) -> usize {
    let steps = (-1..=1).flat_map(|down| (-1..=1).map(move |across| (across, down)));
    steps
        .filter(|&step| step != (0, 0))
        .filter_map(|(x, y)| edges.cell_at(board.size, column as i64 + x, row as i64 + y))
        .filter(|&(column, row)| board.is_alive(column, row))
        .count()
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
                let neighbours = live_neighbours(&board, edges, column, row);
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

    #[test]
    fn no_text_panics(text in prop_oneof![RLE_LIKE, LIF_LIKE]) {
        if let Ok(pattern) = read_pattern(&text) {
            let _ = pattern.to_board(Some(Size::DEFAULT), None);
            let _ = pattern.to_board(None, None);
        }
    }
}
