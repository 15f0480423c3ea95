//! What `analyze` calls forced, exact or better.

use crate::scratch::{Scratch, assert_contains_all};
use serde_json::{Value, json};

#[test]
fn a_win_that_only_the_beam_makes_is_a_score() {
    let scratch = Scratch::new();
    let position = "classic --moves 'h9 g8 i7 g10 h6 g5 i6'";
    let found = scratch.json(&format!("analyze {position} --depth 6"));
    assert!(found["score"].as_f64() < Some(1e9), "{}", found["verdict"]);
    let truth = scratch.json(&format!("analyze {position} --nodes 2000000"));
    assert_eq!(truth["score"], -1e9);
}

#[test]
fn a_margin_is_exact_or_says_that_it_is_a_bound() {
    let scratch = Scratch::new();
    scratch.run("pit champion-2 classic --game othello --games 2 --record o.pgn");
    let position = "champion-2 --record o.pgn --ply 46 --lines 3";
    let mut kinds = Vec::new();
    for search in [
        "--nodes 30000",
        "--nodes 100000",
        "--depth 14",
        "--nodes 1000000",
    ] {
        let found = scratch.json(&format!("analyze {position} {search}"));
        for line in found["lines"].as_array().unwrap() {
            let Some(margin) = line["margin"].as_i64() else {
                continue;
            };
            let mv = line["move"].as_str().unwrap();
            let solved = scratch.json(&format!(
                "analyze --record o.pgn --ply 46 --moves {mv} --solve"
            ));
            let truth = -solved["score"].as_i64().unwrap();
            let is_exact = line["exact"] == true;
            assert!(
                margin == truth || (!is_exact && truth / margin >= 1),
                "{line}: {truth}"
            );
            assert_eq!(
                line["verdict"].as_str().unwrap().contains("at least"),
                !is_exact
            );
            kinds.push(is_exact);
        }
    }
    assert!(kinds.contains(&true) && kinds.contains(&false), "{kinds:?}");
}

#[test]
fn the_solver_finds_what_the_search_finds() {
    // White has no win to find, and its loss is too long for a search by the rules alone.
    let command = "analyze --solve --moves g5i5f6h9e5c5e7h4g7 --nodes 20000";
    let solution = Scratch::new().json(command);
    assert_eq!(
        (&solution["score"], &solution["exact"]),
        (&json!(-1), &json!(true))
    );
}

#[test]
fn analysis_uses_the_full_search_unless_told_otherwise() {
    let found = Scratch::new().json("analyze classic --moves h8i9");
    assert!(
        found["nodes"].as_u64() >= Some(1_000_000),
        "{}",
        found["nodes"]
    );
    assert!(found["depth"].as_u64() > Some(6), "{}", found["depth"]);
}

#[test]
fn the_analysis_names_the_rule_that_it_assumed() {
    let scratch = Scratch::new();
    scratch.write("game.sgf", "(;GM[4]SZ[15];B[hh])");
    let command = "analyze classic --depth 1 --record game.sgf";
    assert_contains_all(&scratch.run(command), &["freestyle, assumed"]);
    assert_eq!(scratch.json(command)["rule"], "freestyle");
    assert!(
        !scratch
            .run(&format!("{command} --rule renju"))
            .contains("assumed")
    );
}

fn review(arguments: &str) -> Vec<Value> {
    let found = Scratch::new().json(&format!("analyze {arguments} --review"));
    found["review"].as_array().unwrap().clone()
}

#[test]
fn where_every_move_loses_the_review_blames_an_earlier_one() {
    let rows = review("champion-2 --moves 'h8 i6 f8 g6 h10 j10' --nodes 20000");
    let last = &rows[5];
    assert_eq!(
        (&last["mark"], &last["best"]),
        (&json!(null), &json!("j10"))
    );
    assert_contains_all(last["explanation"].as_str().unwrap(), &["as good as lost"]);
    assert!([1, 3].iter().any(|&index| rows[index]["mark"] == "blunder"));
}

#[test]
fn a_move_that_loses_much_sooner_than_it_had_to_is_marked() {
    let moves = "h8 g9 f7 f8 e7 d7 h7 f9 g7 i7 h9 f11 d6 h10 f6 e5 h6 g12 h5";
    let row = &review(&format!("--moves '{moves}' --nodes 3000"))[17];
    assert_eq!(
        (&row["mark"], &row["best"]),
        (&json!("mistake"), &json!("h5"))
    );
    assert_contains_all(
        row["explanation"].as_str().unwrap(),
        &["loss in 2 plies", "longer"],
    );
}

#[test]
fn the_moves_that_were_dealt_are_not_judged() {
    let scratch = Scratch::new();
    scratch.run("pit champion classic --games 2 --record games.sgf");
    let command = "analyze --record games.sgf --review --nodes 300";
    assert_eq!(scratch.json(command)["review"][0]["ply"], 5);
    assert_contains_all(&scratch.run(command), &["The first 4 moves were dealt"]);
    scratch.refuses(&format!("{command} --ply 3"), "no move to review");
}
