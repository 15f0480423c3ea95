//! What keeps a match fair: repeated openings, equal clocks, and the terms of `--state`.

use crate::scratch::{Scratch, assert_contains, in_repository, names_in, succeed};
use serde_json::Value;
use std::fs;

/// A folder with the states that the release of format 2 stored, and what their commands name.
fn with_stored_matches() -> Scratch {
    let scratch = Scratch::new();
    let folder = in_repository("tests/fixtures/v2/matches");
    for name in names_in(&folder) {
        scratch.write(&name, fs::read(folder.join(&name)).unwrap());
    }
    scratch
}

/// Each player's search, in the order of their names.
fn searches(result: &Value) -> Vec<&str> {
    let mut players: Vec<&Value> = result["players"].as_array().unwrap().iter().collect();
    players.sort_by_key(|player| player["name"].as_str());
    players
        .iter()
        .map(|player| player["search"].as_str().unwrap())
        .collect()
}

#[test]
fn mirror_images_and_transpositions_of_an_opening_are_repeats() {
    let scratch = Scratch::new();
    for (game, images, other) in [
        (
            "--size 9",
            "c3d3e5 c3c4e5 g3f3e5 c7c6e5 g7f7e5 e5d3c3",
            "c3d4e5",
        ),
        ("--game othello", "f5d6 e6f4 c4e3 d3c5", "f5f6"),
        ("--game tictactoe", "a1b1 a1a2 c3c2 c1b1", "a1b2"),
        (
            "--game draughts",
            "a3-b4,h6-g5,g3-h4 g3-h4,h6-g5,a3-b4",
            "c3-d4",
        ),
    ] {
        let lines: Vec<&str> = images.split(' ').collect();
        scratch.write("images", lines.join("\n"));
        scratch.write("two", format!("{}\n{other}", lines[0]));
        let terms = format!("classic@1 classic@2 {game} --games {}", 2 * lines.len());
        let distinct = |result: &Value| result["distinct_games"].as_u64().unwrap();

        let duel = scratch.json(&format!("pit {terms} --openings images"));
        assert!(distinct(&duel) <= 2, "{game}: {duel}");
        // One pair is too little for any verdict.
        assert!(duel["score_low"].as_f64() < Some(0.25), "{game}: {duel}");
        assert!(duel["score_high"].as_f64() > Some(0.75), "{game}: {duel}");

        let ranking = scratch.json(&format!("rank {terms} --openings images"));
        assert_eq!(ranking["meetings"][0]["score_low"], duel["score_low"]);
        let two = scratch.json(&format!("pit {terms} --openings two"));
        assert!(distinct(&two) > distinct(&duel), "{game}: {two}");
    }
}

#[test]
fn mirror_images_decide_no_sprt() {
    let scratch = Scratch::new();
    scratch.write("images", "f5\ne6\nc4\nd3\n");
    let test = "pit classic@3 classic@1 --game othello --openings images --sprt=0,20";
    let llr = |games: u32| {
        let result = scratch.json(&format!("{test} --games {games}"));
        result["sprt"]["llr"].as_f64().unwrap()
    };
    // With one pair's worth of evidence, the ratio is largest after a clean sweep, at 0.08.
    assert!(llr(8).abs() < 0.1, "{}", llr(8));
}

#[test]
fn games_with_random_moves_are_new_wherever_they_begin() {
    let scratch = Scratch::new();
    scratch.write("images", "f5\ne6\nc4\nd3\n");
    for players in ["classic@1 random", "classic@1 classic@1 --epsilon 0.5"] {
        let terms = "--game othello --openings images --games 8";
        let result = scratch.json(&format!("pit {players} {terms}"));
        assert_eq!(result["distinct_games"], 8, "{players}");
    }
}

#[test]
fn a_player_without_a_limit_gets_the_clock_of_the_others() {
    let scratch = Scratch::new();
    for (command, expected) in [
        ("pit classic classic@2ms", &["2ms a move"; 2][..]),
        ("pit classic@1 classic@2ms", &["depth 1", "2ms a move"]),
        (
            "pit classic classic@2ms --depth 1",
            &["depth 1", "2ms a move"],
        ),
        ("pit classic random@2ms", &["depth 9", "no search"]),
        (
            "rank classic classic@1ms classic@2ms",
            &["2ms a move", "1ms a move", "2ms a move"],
        ),
    ] {
        let result = scratch.json(&format!("{command} --game tictactoe --games 2"));
        assert_eq!(searches(&result), expected, "{command}");
    }
    let idle = "pit classic classic@2ms --threats --game tictactoe --games 2";
    let notes = succeed(&mut scratch.command(idle)).stderr;
    assert_contains(&notes, "--threats has no effect");
}

#[cfg(unix)]
#[test]
fn an_engine_and_its_opponent_share_a_clock() {
    let scratch = with_stored_matches();
    for (players, clock) in [
        ("classic 'engine:sh engine.sh'", "100ms a move"),
        ("classic 'engine:sh engine.sh@3ms'", "3ms a move"),
        ("classic@3ms 'engine:sh engine.sh'", "3ms a move"),
    ] {
        let result = scratch.json(&format!("pit {players} --games 2"));
        assert_eq!(searches(&result), [clock; 2], "{players}");
    }
}

#[cfg(unix)]
#[test]
fn an_engine_is_told_its_memory() {
    let scratch = with_stored_matches();
    let pit = "pit classic@1 'engine:sh engine.sh' --games 2";
    for (flag, bytes) in [
        ("--state state", 350u64 << 20),
        ("--memory 64mb", 64 << 20),
        ("--memory 1.5GB", 3 << 29),
        ("--memory 0", 0),
    ] {
        scratch.write("heard", "");
        scratch.run(&format!("{pit} {flag}"));
        let told = format!("INFO max_memory {bytes}\r");
        assert_contains(&scratch.text("heard"), &told);
    }
    scratch.refuses(&format!("{pit} --state state --memory 1GB"), "memory");
    for size in ["350", "-1MB", "lots", "1e30GB"] {
        scratch.fails(2, &format!("{pit} --memory={size}"), &["350MB"]);
    }
}

#[test]
fn a_state_is_refused_once_a_genomes_search_settings_have_changed() {
    let scratch = Scratch::new();
    let put = |name: &str| {
        let path = in_repository("tests/fixtures/v2/tuning").join(name);
        scratch.write("a.genome", fs::read(path).unwrap());
        scratch.genes("a.genome")
    };
    let command = "pit a.genome@20nodes random --size 7 --games 2 --state state";
    let network = put("champions/000000.genome");
    scratch.run(command);
    let state = scratch.text("state");

    assert_eq!(put("best.genome"), network);
    scratch.refuses(command, "search settings for player 1");
    assert_eq!(scratch.text("state"), state);
    put("champions/000000.genome");
    scratch.run(command);
}

#[test]
fn matches_that_the_last_release_stored_go_on() {
    let scratch = with_stored_matches();
    let go_on = |terms: &str, state: &str, games: usize| -> Value {
        let stored = scratch.text(state);
        let result = scratch.json(&format!("pit {terms} --games {games} --state {state}"));
        let longer = scratch.text(state);
        assert!(longer.starts_with(&stored) && longer.len() > stored.len());
        assert_eq!(longer.lines().count(), 2 + games / 2);
        result
    };

    let terms = "champion-1@1 classic@1 --size 9 --openings openings.txt";
    let unbroken = scratch.json(&format!("pit {terms} --games 8"));
    assert_eq!(go_on(terms, "depth.state", 8), unbroken);
    // The first three openings are mirror images.
    assert_eq!(unbroken["distinct_games"], 4);
    go_on(
        "champion-1@50nodes random --game draughts",
        "nodes.state",
        4,
    );

    // They keep the limits and the memory with which they began.
    let clocked = go_on("classic classic@2ms --game tictactoe", "clock.state", 4);
    assert_eq!(searches(&clocked), ["depth 9", "2ms a move"]);
    if cfg!(unix) {
        let terms = "classic 'engine:sh engine.sh'";
        go_on(terms, "engine.state", 4);
        assert_contains(&scratch.text("heard"), "max_memory 33554432\r");
        let changed = format!("pit {terms} --state engine.state --memory 350MB");
        scratch.refuses(&changed, "memory");
    }
}

#[test]
fn a_record_given_as_openings_is_called_a_record() {
    let scratch = Scratch::new();
    for (game, name) in [
        ("gomoku", "game.sgf"),
        ("gomoku", "game.PSQ"),
        ("othello", "game.pgn"),
        ("draughts", "game.pdn"),
    ] {
        let pit = format!("pit random random --game {game} --games 2");
        let record = match name {
            "game.PSQ" => "Piskvorky 15x15, 11:11, 0\n8,8,0\n".into(),
            _ => {
                scratch.run(&format!("{pit} --record {name}"));
                scratch.text(name)
            }
        };
        scratch.write(name, record);
        scratch.refuses(&format!("{pit} --openings {name}"), "is a record");
    }
    scratch.write("renamed.txt", scratch.read("game.sgf"));
    for name in ["renamed.txt", "game.pdn"] {
        let command = format!("pit random random --openings {name}");
        scratch.refuses(&command, "is a record");
    }
}

#[test]
fn a_very_large_file_of_openings_is_refused() {
    let scratch = Scratch::new();
    let pit = "pit random random --game tictactoe --games 2 --openings";
    // Were the lines played first, the error would be about the first of them.
    scratch.write("huge", "zz\n".repeat(6 << 20));
    scratch.refuses(&format!("{pit} huge"), "too large");
    scratch.write("many", "-\n".repeat(2_000_001));
    scratch.refuses(&format!("{pit} many"), "2000000 moves");
    scratch.write("long", "a1 b2 # a comment\n".repeat(5000) + "a1 a1");
    scratch.refuses(&format!("{pit} long"), "line 5001, move 2");
}
