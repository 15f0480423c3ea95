use super::*;
use crate::{
    app::life::{Edges, LifeBoard, Size, World},
    core::game::properties::seeded,
};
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
    assert!(board(dot).unwrap().is_alive(3, 2));
    assert!(
        board(&format!("#CXRLE Pos=-3,1 Gen=7\n{dot}"))
            .unwrap()
            .is_alive(0, 3)
    );
    assert!(board(&format!("#CXRLE Pos=3,0\n{dot}")).is_err());
    assert!(
        board("#Life 1.06\n#R 23/3:P6,4\n-3 1")
            .unwrap()
            .is_alive(0, 3)
    );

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

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_text_panics(text in prop_oneof![RLE_LIKE, LIF_LIKE]) {
        if let Ok(pattern) = read_pattern(&text) {
            let _ = pattern.to_board(Some(Size::DEFAULT), None);
            let _ = pattern.to_board(None, None);
        }
    }
}
