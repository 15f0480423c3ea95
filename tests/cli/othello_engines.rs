//! GTP engines as players of Othello. They are evoku's own `brain`, behind a shell script that can
//! answer some commands in its place.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, succeed};
use serde_json::Value;

/// Writes an engine in which `cases`, branches of a shell `case`, come before the brain's answers.
/// `$n` counts the moves that it has been asked for, and the file `heard` gets every command.
fn write_engine(scratch: &Scratch, cases: &str) {
    let evoku = env!("CARGO_BIN_EXE_evoku");
    let script = format!(
        r#"exec 3>&1
        n=0
        while read -r line; do
            echo "$line" >>heard
            case $line in genmove*) n=$((n+1));; esac
            case $n:$line in
                {cases}
                *) echo "$line";;
            esac
        done | '{evoku}' brain classic@1 --game othello 2>/dev/null
        "#
    );
    scratch.write("engine.sh", script);
}

/// The result of a match of the engine's, and the notes on stderr.
fn pit(scratch: &Scratch, flags: &str) -> (Value, String) {
    let players = "'engine:sh engine.sh' classic@1 --game othello";
    let printed =
        succeed(&mut scratch.command(&format!("pit {players} --threads 1 --json {flags}")));
    (
        serde_json::from_str(&printed.stdout).unwrap(),
        printed.stderr,
    )
}

#[test]
fn a_match_over_gtp_has_the_games_of_one_within_evoku() {
    let scratch = Scratch::new();
    // Like GRhino it refuses a pass, and like some others it prints between its replies.
    write_engine(
        &scratch,
        "*' pass'*) printf '? syntax error\\n\\n' >&3;;\n\
         *genmove*) echo '=== thinking ===' >&3; echo \"$line\";;",
    );
    let (result, notes) = pit(&scratch, "--games 12 --time-margin 1m");
    assert_eq!(result["forfeits"], 0, "{notes}");
    assert_contains(&notes, "GTP counts whole seconds");
    // The same player on both sides of each opening wins as often as it loses.
    assert_eq!(result["wins"], result["losses"], "{notes}");

    let heard = scratch.text("heard");
    assert_eq!(heard.matches("boardsize 8").count(), 1);
    assert_eq!(heard.matches("clear_board").count(), 12);
    assert_contains_all(&heard, &["time_settings 0 1 1", " pass", "quit"]);
}

#[test]
fn a_game_clock_and_values_reach_a_gtp_engine() {
    let scratch = Scratch::new();
    write_engine(&scratch, "*:level*) printf '=\\n\\n' >&3;;");
    let players = "'engine:info:level=3 sh engine.sh@5m+1s' classic@1 --game othello";
    let result = scratch.json(&format!("pit {players} --games 2 --threads 1"));
    assert_eq!(result["forfeits"], 0);
    assert_contains_all(
        &scratch.text("heard"),
        &[
            "level 3",
            "time_settings 300 0 0",
            "time_left black 300 0",
            "time_left white 300 0",
        ],
    );
    scratch.refuses(
        "pit 'engine:info:undo=1 sh engine.sh' classic --game othello",
        "GTP's own commands",
    );
}

#[test]
fn a_fault_over_gtp_forfeits_and_a_resignation_only_loses() {
    let reply = |text| format!("printf '{text}\\n\\n' >&3");
    let endings = [
        (reply("= resign"), 0, ""),
        (reply("= d4"), 2, "illegal move `d4` (d4 is taken)"),
        (reply("= pass"), 2, "may not pass"),
        (reply("? tired"), 2, "answered `? tired` to `genmove"),
        ("exit".to_owned(), 2, "died"),
        (":".to_owned(), 2, "timed out"),
    ];
    std::thread::scope(|scope| {
        for (action, forfeits, reason) in endings {
            scope.spawn(move || {
                let scratch = Scratch::new();
                write_engine(&scratch, &format!("[2-9]:genmove*) {action};;"));
                // On a busy machine, an engine that is not meant to be late can be.
                let margin = if reason == "timed out" { "0" } else { "1m" };
                let (result, notes) = pit(&scratch, &format!("--games 2 --time-margin {margin}"));
                assert_eq!(result["losses"], 2, "{action}: {notes}");
                assert_eq!(result["forfeits"], forfeits, "{action}: {notes}");
                assert_contains(&notes, reason);
            });
        }
    });
}

#[test]
fn an_engine_for_another_game_is_refused_before_the_match() {
    let scratch = Scratch::new();
    write_engine(
        &scratch,
        "*boardsize*) printf '? unacceptable size\\n\\n' >&3;;",
    );
    let pit = "pit 'engine:sh engine.sh' classic --game othello";
    scratch.refuses(pit, "unacceptable size");
}
