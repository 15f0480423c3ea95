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
