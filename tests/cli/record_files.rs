//! Records that other programs wrote, as `analyze --record` reads them.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, in_repository, succeed};
use std::fs;

const ANALYZE: &str = "analyze classic --depth 1";

/// A folder with every file of `tests/fixtures/records`.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    for entry in fs::read_dir(in_repository("tests/fixtures/records")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), scratch.path("").join(entry.file_name())).unwrap();
    }
    scratch
}

/// Expects a record to lead to the same analysis as these flags.
fn assert_reads_as(scratch: &Scratch, record: &str, flags: &str) {
    assert_eq!(
        scratch.json(&format!("{ANALYZE} --record {record}")),
        scratch.json(&format!("{ANALYZE} {flags}")),
        "{record}"
    );
}

#[test]
fn each_file_gives_its_position() {
    let scratch = folder();
    let before_foul = "--rule renju --moves f8a1g8o1h9a15h10o15";
    let c3_d4 = "--game draughts --moves c3-d4";
    let e3_f4 = "--game draughts --moves e3-f4";
    for (record, flags) in [
        ("renju.psq", before_foul),
        ("foul.psq --ply 8", before_foul),
        ("shift-jis.sgf", "--moves h8i7"),
        ("big5.sgf", "--moves h8i7"),
        ("gm1.sgf", "--rule renju --moves h8"),
        ("gm1-bare.sgf --game gomoku", "--moves h8"),
        ("gm5.sgf --rule renju", "--rule renju --moves h8"),
        ("bad-game.sgf --record-game 2", "--moves h8"),
        ("torn.sgf", "--moves h8"),
        ("bad-game.pdn", c3_d4),
        ("bad-game.pdn --record-game 3", e3_f4),
        ("torn.pdn", c3_d4),
        ("numeric.pdn", "--game draughts --moves 'c3-d4 f6-e5'"),
        ("short.pdn", "--game draughts --moves 'c3-d4 f6-g5'"),
        ("quotes.pdn", c3_d4),
        ("ctrl-z.pdn", c3_d4),
        ("joined-boms.pdn --record-game 2", e3_f4),
        (
            "past-draw.pdn",
            "--game draughts --position B:WKb2,a3:BKf8,h6",
        ),
        ("othello-tags.pgn", "--game othello --moves d3c3b3e3"),
        ("othello-tags.txt", "--game othello --moves d3c3b3e3"),
    ] {
        assert_reads_as(&scratch, record, flags);
    }
}

#[test]
fn a_foul_ends_a_game_of_renju() {
    let scratch = folder();
    for record in ["foul.psq", "foul.sgf", "foul.sgf --ply 9"] {
        let analysis = scratch.json(&format!("{ANALYZE} --record {record}"));
        assert!(analysis["move"].is_null());
        let verdict = analysis["verdict"].as_str().unwrap();
        assert_contains_all(verdict, &["White won", "foul", "h8 makes a double three"]);
    }
}

#[test]
fn a_bad_game_is_named() {
    let scratch = folder();
    scratch.write("go.sgf", "(;GM[1]SZ[19]KM[6.5]RU[Japanese];B[pd])");
    for (record, expected) in [
        ("bad-game.sgf", "bad-game.sgf: game 1, line 1"),
        ("torn.sgf --record-game 2", "torn.sgf: game 2, line 2"),
        ("bad-game.pdn --record-game 2", "game 2, White's move 1"),
        ("torn.pdn --record-game 2", "torn.pdn: game 2"),
        ("ctrl-z.pdn --record-game 2", "there is no game 2"),
        ("gm1-bare.sgf", "--game gomoku"),
        ("go.sgf --game gomoku", "one of Go"),
    ] {
        scratch.refuses(&format!("{ANALYZE} --record {record}"), expected);
    }
}

#[test]
fn a_bare_list_says_which_game_was_assumed() {
    let scratch = folder();
    let notes = |flags| {
        let arguments = format!("{ANALYZE} --record othello.txt {flags}");
        succeed(&mut scratch.command(&arguments)).stderr
    };
    assert_contains(&notes(""), "gomoku (15×15, freestyle) is assumed");
    assert_eq!(notes("--game othello"), "");
}

#[test]
fn a_saved_game_names_its_game() {
    let scratch = Scratch::new();
    for (name, game) in [
        ("a.txt", "--game othello"),
        ("b.pgn", "--game othello"),
        ("c.txt", "--rule renju --size 9"),
    ] {
        scratch.run(&format!(
            "pit random random --games 2 {game} --record {name}"
        ));
        let first_moves = format!("{name} --record-game 2 --ply 0");
        assert_reads_as(&scratch, &first_moves, game);
    }
    assert_reads_as(&scratch, "b.pgn --ply 30", "--record a.txt --ply 30");
    let other_game = format!("{ANALYZE} --record a.txt --game gomoku");
    scratch.refuses(&other_game, "a record of othello");
}

#[test]
fn an_othello_position_may_have_stars_for_black() {
    let scratch = Scratch::new();
    let position = format!("{0}O*------*O{0} *", "-".repeat(27));
    assert_eq!(
        scratch.json(&format!("{ANALYZE} --game othello --position '{position}'")),
        scratch.json(&format!("{ANALYZE} --game othello"))
    );
}
