//! Matches on game clocks, with a player's own threads, and by Swap2.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, succeed};
use serde_json::{Value, json};

/// No move is made within a nanosecond, however fast the machine.
const NO_TIME: &str = "0.000001ms+0s";

/// A Gomocup engine that runs `on_move` when it is asked for a move, and answers `SWAP2BOARD` with
/// these replies to 0, 3 and 5 stones.
#[cfg(unix)]
fn engine(scratch: &Scratch, name: &str, on_move: &str, replies: [&str; 3]) -> String {
    let [propose, respond, choose] = replies;
    let script = format!(
        r#"while read -r line; do
            case $line in
                START*|RESTART*) n=0; echo OK;;
                SWAP2BOARD*) stones=0;;
                BOARD*) stones=-100;;
                [0-9]*) stones=$((stones+1));;
                DONE*|BEGIN*|TURN*) case $stones in
                    0) echo {propose};; 3) echo {respond};; 5) echo {choose};; *) {on_move};;
                esac; stones=-100;;
                END*) exit;;
            esac
        done"#
    );
    scratch.write(name, script);
    format!("'engine:sh {name}'")
}

fn both(result: &Value, field: &str) -> Value {
    json!([result["players"][0][field], result["players"][1][field]])
}

#[test]
fn a_fall_of_the_flag_is_a_loss_on_time_in_the_result_the_state_and_the_records() {
    let scratch = Scratch::new();
    for (game, record, mark) in [
        ("gomoku", "a.sgf", "RE[W+T]"),
        ("othello", "a.pgn", "[Termination \"time forfeit\"]"),
        ("tictactoe", "a.txt", "# X lost on time"),
    ] {
        let pit = format!("pit classic@{NO_TIME} random --game {game} --state {game}");
        let printed = succeed(&mut scratch.command(&format!("{pit} --games 2 --record 0{record}")));
        assert_contains(&printed.stdout, "lost 2 games on time.");
        assert_contains(&printed.stderr, "game 2 was lost on time by classic@");

        let result = scratch.json(&format!("{pit} --games 4 --record {record}"));
        assert_eq!(both(&result, "time_losses"), json!([4, 0]));
        assert_eq!([&result["losses"], &result["forfeits"]], [4, 0]);
        assert_contains(&scratch.text(record), mark);
        scratch.run(&format!(
            "analyze --game {game} --record {record} --depth 1"
        ));
    }
    let sprt = scratch.json(&format!("pit classic@{NO_TIME} random --sprt"));
    assert_eq!(sprt["sprt"]["accepted"], "low");
}

#[test]
fn a_margin_forgives_a_late_move_and_is_a_term_of_the_match() {
    let scratch = Scratch::new();
    let pit = format!("pit classic random --clock {NO_TIME} --game tictactoe --games 2 --state s");
    let printed = succeed(&mut scratch.command(&format!("{pit} --time-margin 1h")));
    assert!(!printed.stderr.contains("warning"), "{}", printed.stderr);
    assert!(!printed.stdout.contains("on time"), "{}", printed.stdout);
    scratch.refuses(&pit, "margin");
}

#[test]
fn a_game_clock_is_shared_and_its_games_make_whole_pairs() {
    let scratch = Scratch::new();
    // Perfect players draw, and a search of so small a game ends long before its time.
    let terms = "--game tictactoe --openings none --games 6 --threads 2";
    let result = scratch.json(&format!("pit classic@1h+1s classic {terms}"));
    assert_eq!(both(&result, "search"), json!(vec!["3600s+1s a game"; 2]));
    assert_eq!([&result["draws"], &result["moves"]], [6, 6 * 9]);

    let idle = format!("pit classic@1 random --clock 1h {terms}");
    let notes = succeed(&mut scratch.command(&idle)).stderr;
    assert_contains(&notes, "--clock has no effect");
    scratch.fails(2, "pit classic classic --clock 10+1", &["10s+0.1s"]);
    scratch.fails(2, "pit classic classic --clock 1s --depth 2", &["--depth"]);
}

#[cfg(unix)]
#[test]
fn an_engines_moves_add_up_on_its_clock() {
    let scratch = Scratch::new();
    // Each move is in time by itself, but no game is won in two.
    let slow = "sleep 0.2; n=$((n+2)); echo $n,0";
    let slow = engine(&scratch, "slow", slow, ["SWAP"; 3]);
    let result = scratch.json(&format!("pit {slow} random --clock 0.5s --games 2"));
    assert_eq!(both(&result, "time_losses"), json!([2, 0]));
    assert_eq!(result["forfeits"], 0);
}

#[test]
fn a_player_gets_its_own_threads_and_table_if_they_fit_and_have_an_effect() {
    let scratch = Scratch::new();
    let terms = "--game tictactoe --games 2 --threads 2";
    let result = scratch.json(&format!(
        "pit classic@2threads@4MB classic --nodes 99 {terms}"
    ));
    assert_eq!(both(&result, "threads"), json!([2, 1]));
    let searches = [
        "99 nodes a move, 2 threads, table of 4 MiB",
        "99 nodes a move",
    ];
    assert_eq!(both(&result, "search"), json!(searches));

    let idle = succeed(&mut scratch.command(&format!("pit classic@3threads random {terms}")));
    assert_contains_all(&idle.stderr, &["classic@3threads: ", "no effect"]);
    scratch.refuses(
        &format!("pit classic@3threads@1s random {terms}"),
        "--threads",
    );
    scratch.refuses(
        "pit classic@1s@1024GB classic@1024GB --threads 64",
        "smaller tables",
    );
}

#[test]
fn a_swap2_match_is_the_same_on_any_threads_and_after_a_stop() {
    let scratch = Scratch::new();
    let pit = "pit classic@1 classic@2 --size 9 --opening-rule swap2";
    let whole = scratch.json(&format!("{pit} --games 8 --threads 2 --record whole.sgf"));
    assert_eq!(whole["distinct_games"], 8);
    scratch.run(&format!("{pit} --games 4 --state state --record half.sgf"));
    let resumed = format!("{pit} --games 8 --threads 1 --state state --record resumed.sgf");
    assert_eq!(scratch.json(&resumed), whole);
    assert_eq!(scratch.text("resumed.sgf"), scratch.text("whole.sgf"));

    // The score is that of the players whom the records name, whatever their colours.
    let text = scratch.text("whole.sgf");
    let is_won = |game: &&str| {
        let has = |colour| {
            game.contains(&format!("P{colour}[classic@1]"))
                && game.contains(&format!("RE[{colour}+"))
        };
        has("B") || has("W")
    };
    assert_eq!(whole["wins"], text.split("(;").filter(is_won).count());
}

#[cfg(unix)]
#[test]
fn each_of_the_choices_of_swap2_gives_the_right_colours() {
    let scratch = Scratch::new();
    // A makes five in the top row, and B never does, so A wins with either colour.
    let wins = "n=$((n+1)); echo $n,0";
    let loses = "n=$((n+2)); echo $n,14";
    let proposal = "7,7 7,8 9,9";
    for (number, (respond, choose, colours, choices)) in [
        ("SWAP", "SWAP", "WB", [1, 0, 0]),
        ("3,3", "SWAP", "BW", [0, 1, 0]),
        ("3,3 11,5", "SWAP", "BW", [1, 0, 1]),
        ("3,3 11,5", "5,11", "WB", [0, 1, 1]),
    ]
    .into_iter()
    .enumerate()
    {
        let a = engine(&scratch, "a", wins, [proposal, respond, choose]);
        let b = engine(&scratch, "b", loses, [proposal, respond, choose]);
        let terms = format!("--opening-rule swap2 --games 2 --record {number}.sgf");
        let result = scratch.json(&format!("pit {a} {b} {terms} --move-time 1m"));
        assert_eq!([&result["wins"], &result["forfeits"]], [2, 0], "{number}");
        let [black, white, two] = choices;
        let choices = json!({"took_black": black, "took_white": white, "placed_two": two});
        assert_eq!(both(&result, "swap2"), json!([choices, choices]));

        let text = scratch.text(&format!("{number}.sgf"));
        let games: Vec<&str> = text.split("(;").skip(1).collect();
        assert_eq!(games.len(), 2);
        for (game, colour) in games.into_iter().zip(colours.chars()) {
            assert_contains(game, &format!("P{colour}[engine:sh a]"));
            assert_contains(game, &format!("RE[{colour}+]"));
        }
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_refuses_bare_cells_in_swap2_is_told_their_owners() {
    let scratch = Scratch::new();
    let replies = ["7,7 7,8 9,9", "SWAP", "SWAP"];
    let a = engine(&scratch, "a", "n=$((n+1)); echo $n,0", replies);
    let b = engine(&scratch, "b", "n=$((n+2)); echo $n,14", replies);
    let counts = "[0-9]*) stones=$((stones+1));;";
    let strict = "*,*,[12]*) stones=$((stones+1));; [0-9]*) echo ERROR no colour;;";
    scratch.write("b", scratch.text("b").replace(counts, strict));

    let terms = "--opening-rule swap2 --games 2 --move-time 1m";
    let result = scratch.json(&format!("pit {a} {b} {terms}"));
    assert_eq!([&result["wins"], &result["forfeits"]], [2, 0]);
    assert_eq!(result["players"][1]["swap2"]["took_black"], 1);
}

#[test]
fn swap2_is_refused_where_it_cannot_be_played() {
    let scratch = Scratch::new();
    scratch.write("book", "h8h9j9\nh8h9\n");
    let pit = "pit classic@1 classic@1 --games 2 --opening-rule swap2";
    for (flags, words) in [
        ("--game othello", "othello has no Swap2"),
        ("--opening-plies 4", "3 or 5"),
        ("--openings balanced", "the players balance"),
        ("--openings book", "book: opening 2"),
    ] {
        scratch.refuses(&format!("{pit} {flags}"), words);
    }
    scratch.run(&format!("{pit} --openings random --state state"));
    let free = "pit classic@1 classic@1 --opening-plies 3 --state state";
    scratch.refuses(free, "opening rule");
}

#[test]
fn the_warning_of_repeats_counts_pairs() {
    let scratch = Scratch::new();
    let rank = "rank classic@1 classic@2 --game tictactoe --openings none --games 6";
    let notes = succeed(&mut scratch.command(rank)).stderr;
    assert_contains(&notes, "only 1 of the 3 pairs");
}
