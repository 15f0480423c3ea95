//! `analyze`: moves, scores, lines, exact results and traces.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, succeed};
use serde_json::{Value, json};

#[test]
fn every_search_completes_a_five_and_blocks_one() {
    let scratch = Scratch::new();
    for search in [
        "--depth 1",
        "--depth 4 --threats",
        "--nodes 5000",
        "--move-time 20ms",
    ] {
        let win = scratch.json(&format!(
            "analyze {search} --moves 'h8 g8 i8 a1 j8 a3 k8 a5'"
        ));
        assert_eq!(win["move"], "l8");
        assert_eq!(win["pv"], json!(["l8"]));
        assert_eq!(win["score"], 1e9);

        let block = scratch.json(&format!("analyze classic {search} --moves h8g8i8a1j8a3k8"));
        assert_eq!(block["move"], "l8");
    }
}

#[test]
fn the_line_is_legal_and_as_long_as_the_depth() {
    let scratch = Scratch::new();
    let found = scratch.json("analyze classic --moves h8i9 --depth 4");
    let line: Vec<String> = serde_json::from_value(found["pv"].clone()).unwrap();
    assert_eq!(line.len(), 4);
    assert_eq!(line[0], found["move"].as_str().unwrap());
    assert_eq!(found["depth"], 4);

    let line_end = scratch.json(&format!("analyze classic --moves h8i9{}", line.concat()));
    assert_eq!(line_end["static_score"], found["score"]);
}

#[test]
fn solve_gives_exact_results_or_says_that_it_could_not() {
    let scratch = Scratch::new();
    let solve = |arguments: &str| scratch.json(&format!("analyze --solve {arguments}"));

    let position = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X";
    let endgame = solve(&format!("--game othello --position '{position}'"));
    assert_eq!(endgame["move"], "g8");
    assert_eq!(endgame["score"], 18);

    for (moves, score) in [("", 0), ("b2b1", 1), ("b2b1a1", -1)] {
        let solution = solve(&format!("--game tictactoe --moves '{moves}'"));
        assert_eq!(solution["score"], score, "{moves}");
    }

    assert_eq!(
        solve("--game draughts --position W:Wc3:Bd4,f6")["move"],
        "c3:e5:g7"
    );
    scratch.fails(
        1,
        "analyze --solve --patience 50ms",
        &["not solved", "--patience"],
    );
}

/// Black can make two open threes at once on h8.
const TWO_THREES: &str = "--position B:Bf8,g8,h9,h10:Wa1,o1,a15,o15";

#[test]
fn solve_finds_a_kind_of_win_or_says_that_there_is_none() {
    let scratch = Scratch::new();
    let solve = |kind: &str| scratch.json(&format!("analyze --solve={kind} {TWO_THREES}"));

    let won = solve("vct");
    assert_eq!(won["verdict"], "win in 5 plies");
    assert_eq!(won["win_by"], "vct");
    assert_eq!(won["pv"].as_array().unwrap().len(), 5);
    assert_eq!(solve("exact")["score"], 1);

    let none = solve("VCF");
    assert_eq!(none["verdict"], "no win by continuous fours");
    for field in ["move", "score", "win_by"] {
        assert!(none[field].is_null(), "{field}");
    }

    let trap = "--rule renju --size 9 --position W:Bb5,c5,d5,e6,e7,e8:Wa5,e9,g3,h2,i1";
    let text = scratch.run(&format!("analyze --solve=vcf {trap}"));
    for part in [
        "move   f4 for White",
        "may not block at e5",
        "a double four",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_solver_that_runs_out_claims_nothing() {
    let scratch = Scratch::new();
    let command = "analyze --solve=vct --moves h8i9h9i8g7g9 --nodes 1";
    scratch.fails(1, command, &["neither found nor ruled out", "--nodes"]);
    for (flags, words) in [
        ("--nodes 1", ["within 1 nodes", "more --nodes"]),
        (
            "--game othello --nodes 500",
            ["within 500 nodes", "more --nodes"],
        ),
        (
            "--game draughts --nodes 500",
            ["within 500 nodes", "more --nodes"],
        ),
        ("--move-time 1ms", ["within 1ms", "more --move-time"]),
    ] {
        scratch.fails(1, &format!("analyze --solve {flags}"), &words);
    }

    for (flags, fix) in [
        ("--solve=vcf --game othello", "--solve alone"),
        ("--solve vct", "write --solve=vct"),
        ("--solve=vct --nodes 5 --patience 1s", "two limits"),
        ("--solve=vct --trace", "--trace"),
        ("--position B:Ba1:Wa1", "listed twice"),
        ("--hash 4000000000", "--hash"),
    ] {
        scratch.refuses(&format!("analyze {flags}"), fix);
    }
}

#[test]
fn solve_warns_of_the_settings_that_it_ignores() {
    let command = "analyze classic@3 --solve=vcf --threats --beam 3 --threads 2";
    let printed = succeed(&mut Scratch::new().command(command));
    for setting in ["limit", "--threats", "--beam", "--threads"] {
        assert_contains(&printed.stderr, &format!("{setting} has no effect"));
    }
}

#[test]
fn a_search_takes_a_board_a_table_size_and_threads() {
    let scratch = Scratch::new();
    let found = scratch.json(&format!("analyze {TWO_THREES} --nodes 200000 --hash 2"));
    assert_eq!(found["verdict"], "win in 5 plies");
    assert_eq!(found["threads"], 1);
    assert_eq!(
        scratch.json("analyze --nodes 2000 --threads 2")["threads"],
        2
    );
    assert_eq!(scratch.json("analyze --depth 2 --threads 2")["threads"], 1);
}

#[test]
fn a_trace_shows_boards_depths_values_and_cut_offs() {
    let trace = Scratch::new().run("analyze classic --game tictactoe --moves b2a1c3a3 --trace");
    for part in [
        "X a2  O../XX./O.X  depth 8  [-inf, +inf]",
        "backs up",
        "cut-off",
        "move   a2 for X",
    ] {
        assert!(trace.contains(part), "{trace}");
    }
}

#[test]
fn a_finished_game_has_a_result_and_no_move() {
    let found = Scratch::new().json("analyze --moves h8a1i8a2j8a3k8a4l8");
    assert_eq!(found["move"], json!(null));
    assert_eq!(found["verdict"], "the game is over: Black won");
}

#[test]
fn a_record_gives_the_board_and_any_of_its_positions() {
    let scratch = Scratch::new();
    scratch.write(
        "game.sgf",
        "(;SZ[9];B[ee];W[aa];B[fe];W[ac];B[ge];W[de];B[he];W[ai];B[ie])",
    );
    assert_eq!(
        scratch.json("analyze --record game.sgf --ply 8")["move"],
        "i5"
    );
    assert_eq!(
        scratch.json("analyze --record game.sgf")["move"],
        json!(null)
    );
    scratch.refuses("analyze --record game.sgf --ply 10", "only 9 moves");
}

fn column(rows: &Value, field: &str) -> Vec<Value> {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].clone()).collect()
}

#[test]
fn lines_are_different_moves_with_the_best_first() {
    let scratch = Scratch::new();
    for position in [
        "--moves h8i9 --depth 3",
        "--moves h8i9 --depth 2 --threats",
        "--moves h8i9 --nodes 5000",
        "--moves h8i9 --nodes 1",
        "--moves h8g8i8a1j8a3k8 --nodes 2000",
        "--moves h8g8i8a1j8a3k8a5 --nodes 2000",
        "--game othello --nodes 5000",
        "--game draughts --depth 3",
    ] {
        let found = scratch.json(&format!("analyze classic {position} --lines 3"));
        let moves = column(&found["lines"], "move");
        assert_eq!(moves.len(), 3, "{position}");
        assert!(moves[0] != moves[1] && moves[1] != moves[2] && moves[0] != moves[2]);
        for field in ["move", "score", "pv"] {
            assert_eq!(found["lines"][0][field], found[field], "{position}");
        }
        let scores = column(&found["lines"], "score");
        assert!(scores.is_sorted_by(|a, b| a.as_f64() >= b.as_f64()));
        assert_eq!(found["win_chance"], json!(null));
    }
}

#[test]
fn each_line_has_its_exact_score_where_the_end_is_in_sight() {
    let scratch = Scratch::new();
    // Against an opening in the centre, the corners draw and the edges lose.
    for search in ["--depth 9", "--nodes 200000"] {
        let command = format!("analyze classic --game tictactoe --moves b2 --lines 20 {search}");
        let scores = column(&scratch.json(&command)["lines"], "score");
        assert_eq!(scores, [0.0, 0.0, 0.0, 0.0, -1e9, -1e9, -1e9, -1e9]);
    }
}

#[test]
fn each_depth_is_shown_as_it_is_reached() {
    let command = "analyze classic --moves h8i9 --lines 2 --nodes 5000";
    let printed = succeed(&mut Scratch::new().command(command));
    assert_contains_all(&printed.stderr, &["depth  2", "depth  3", " 1. ", " 2. "]);
    assert_contains_all(&printed.stdout, &[" 1. ", " 2. "]);
}

#[test]
fn a_forced_move_does_not_end_the_analysis() {
    let moves = "g5 i5 f6 h9 f5 h4 g6 g3 j6 h6 g7 g4 f7 f4 e4 i4";
    let command = format!("analyze champion-1 --moves '{moves}' --nodes 2000000");
    let found = Scratch::new().json(&command);
    assert_eq!(found["move"], "j4");
    assert_eq!(found["score"], 1e9);

    let only_block = Scratch::new().json("analyze classic --moves h8g8i8a1j8a3k8 --nodes 3000");
    assert!(only_block["depth"].as_u64() > Some(2), "{only_block}");
}

#[test]
fn a_genome_that_has_learned_gives_a_chance_of_winning() {
    let scratch = Scratch::new();
    scratch.train(
        "run",
        "tictactoe --set strategy.kind=genetic --set learning.kind=td --set search.depth=2",
    );
    let found = scratch.json("analyze run --moves b2 --depth 1");
    let log_odds = found["score"].as_f64().unwrap();
    let chance = found["win_chance"].as_f64().unwrap();
    assert!((chance - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-9);

    let review = &scratch.json("analyze run --moves b2b1 --review")["review"];
    assert_eq!(review[1]["win_chance"], 0.0);
    assert_eq!(review[1]["loss"], 0.5);
}

#[test]
fn a_review_marks_the_moves_that_change_the_result() {
    let scratch = Scratch::new();
    // O's edge loses. X's second move gives the win away, and O's second loses again.
    let game = "analyze classic --game tictactoe --moves b2b1b3a2a3c1c3 --review";
    for search in ["", "--depth 9"] {
        let review = &scratch.json(&format!("{game} {search}"))["review"];
        assert_eq!(column(review, "ply"), [1, 2, 3, 4, 5, 6, 7]);
        for (row, ply) in review.as_array().unwrap().iter().zip(1..) {
            let is_blunder = [2, 3, 4].contains(&ply);
            assert_eq!(row["mark"] == "blunder", is_blunder, "{row}");
            assert_eq!(row["loss"].as_f64() > Some(0.0), is_blunder, "{row}");
            assert!(row["best"] != row["move"] || !is_blunder, "{row}");
        }
    }
    assert_contains_all(
        &scratch.run(game),
        &["X: a blunder at ply 3", "O: blunders at plies 2, 4"],
    );
    scratch.refuses("analyze --review", "no move to review");
}

#[test]
fn a_review_blames_a_move_whose_refutation_is_beyond_the_depth() {
    let scratch = Scratch::new();
    // White ignores an open three with the sixth move. One ply cannot see that, but the end can.
    scratch.write("game.txt", "h8 h9 i8 i9 j8 a1 g8 f8 k8");
    let review = &scratch.json("analyze classic --record game.txt --review --depth 1")["review"];
    assert_eq!(review[5]["move"], "a1");
    assert_eq!(review[5]["mark"], "blunder");
    assert_eq!(review[7]["loss"], 0.0);
}
