//! `analyze`: moves, scores, lines, exact results and traces.

use crate::scratch::Scratch;
use serde_json::json;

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
        assert_eq!(
            (&win["move"], &win["pv"], &win["score"]),
            (&json!("l8"), &json!(["l8"]), &json!(1e9))
        );
        assert_eq!(
            scratch.json(&format!("analyze classic {search} --moves h8g8i8a1j8a3k8"))["move"],
            "l8"
        );
    }
}

#[test]
fn the_line_is_legal_and_as_long_as_the_depth() {
    let scratch = Scratch::new();
    let found = scratch.json("analyze classic --moves h8i9 --depth 4");
    let line: Vec<&str> = found["pv"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mv| mv.as_str().unwrap())
        .collect();
    assert_eq!(
        (line.len(), line[0], &found["depth"]),
        (4, found["move"].as_str().unwrap(), &json!(4))
    );
    assert_eq!(
        scratch.json(&format!("analyze classic --moves h8i9{}", line.concat()))["static_score"],
        found["score"]
    );
}

#[test]
fn solve_gives_exact_results_or_says_that_it_could_not() {
    let scratch = Scratch::new();
    let solve = |arguments: &str| scratch.json(&format!("analyze --solve {arguments}"));
    let endgame = solve(
        "--game othello --position '--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X'",
    );
    assert_eq!(
        (&endgame["move"], &endgame["score"]),
        (&json!("g8"), &json!(18))
    );
    assert_eq!(
        ["", "b2b1", "b2b1a1"]
            .map(|moves| solve(&format!("--game tictactoe --moves '{moves}'"))["score"].clone()),
        [0, 1, -1]
    );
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
    assert_eq!(
        (&found["move"], &found["verdict"]),
        (&json!(null), &json!("the game is over: Black won"))
    );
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
