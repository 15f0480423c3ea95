//! Outside engines as players. The mocks are shell scripts.

use crate::scratch::{Scratch, TINY, assert_contains, assert_contains_all, succeed};
use rustix::process::{Pid, Signal, kill_process};
use std::{
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};
use tempfile::TempDir;

const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-evoku");

/// A mock's usual move: every other cell of the top row, where nobody else plays.
const MOVE: &str = "n=$((n+2)); echo $n,0";

/// An engine with a child of its own. It notes both process numbers, and every line that it reads.
struct Mock(TempDir);

impl Mock {
    /// `cases` are branches of a shell `case` on each line, and come before the usual answers.
    fn new(cases: &str) -> Self {
        let mock = Self(tempfile::tempdir().unwrap());
        let script = format!(
            r#"cd "$(dirname "$0")"
            sleep 60 </dev/null >/dev/null &
            echo $$ $! >>pids
            while read -r line; do
                echo "$line" >>heard
                case $line in
                    {cases}
                    START*|RESTART*) n=0; echo OK;;
                    END*) exit;;
                esac
            done
            "#
        );
        fs::write(mock.path("my mock.sh"), script).unwrap();
        mock
    }

    /// An engine that runs the shell command `action` when it is asked for a move.
    fn moving(action: &str) -> Self {
        Self::new(&format!("BEGIN*|TURN*|DONE*) {action};;"))
    }

    /// An engine that makes the first move of each game, and then runs `action`.
    fn failing(action: &str) -> Self {
        Self::new(&format!("BEGIN*|DONE*) echo 0,0;;\nTURN*) {action};;"))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn player(&self) -> String {
        format!("engine:sh '{}'", self.path("my mock.sh").display())
    }

    fn assert_all_gone(&self) {
        let pids = self
            .read("pids")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(",");
        assert!(!pids.is_empty());
        // An orphan stays a zombie where nothing reaps it.
        wait_until(|| {
            let states = Command::new("ps")
                .args(["-o", "stat=", "-p", &pids])
                .output()
                .unwrap()
                .stdout;
            String::from_utf8_lossy(&states)
                .split_whitespace()
                .all(|state| state.starts_with('Z'))
        });
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(20), "waited in vain");
        sleep(Duration::from_millis(10));
    }
}

fn pit(player: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evoku"));
    command.args([
        "pit",
        player,
        "classic@2",
        "--games",
        "2",
        "--threads",
        "1",
        "--json",
    ]);
    command
}

/// Expects success, and returns the match's result and the notes on stderr.
fn finish(command: &mut Command) -> (serde_json::Value, String) {
    let printed = succeed(command);
    (
        serde_json::from_str(&printed.stdout).unwrap(),
        printed.stderr,
    )
}

/// Expects this exit code and no result, and returns the message.
fn fail(code: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(code), "{command:?}: {message}");
    assert!(output.stdout.is_empty(), "{command:?}: {message}");
    message
}

#[test]
fn a_fault_forfeits_with_its_reason_and_leaves_nothing_behind() {
    let refuse = "mkdir moved 2>/dev/null && echo 0,0 || echo ERROR no";
    let faults = [
        (
            Mock::failing("echo hello; sleep 60"),
            "no answer within 2.1s (its last line was `hello`)",
        ),
        (
            Mock::failing("echo oops >&2; exit 3"),
            "died (exit status: 3); its stderr ends `oops`",
        ),
        (Mock::failing("exec >&-; sleep 60"), "closed its output"),
        (Mock::moving("yes MESSAGE hello"), "flooded"),
        (Mock::moving("yes ''"), "flooded"),
        (Mock::moving("cat /dev/zero"), "flooded"),
        (Mock::moving("echo 99,-1"), "illegal move 99,-1"),
        (Mock::moving("echo 0,0"), "a15 is taken"),
        (Mock::moving(refuse), "answered `ERROR no`"),
        (
            Mock::moving("exec <&-; echo 0,0; sleep 60"),
            "stopped reading",
        ),
    ];
    std::thread::scope(|scope| {
        for (mock, reason) in faults {
            scope.spawn(move || {
                let mut command = pit(&mock.player());
                if reason == "flooded" {
                    // On a busy machine, reading a flood can take longer than the usual margin.
                    command.args(["--time-margin", "1m"]);
                }
                let (result, notes) = finish(&mut command);
                assert_eq!(result["losses"], 2, "{reason}: {notes}");
                assert_eq!(result["forfeits"], 2, "{reason}: {notes}");
                assert!(notes.contains(reason), "{reason}: {notes}");
                mock.assert_all_gone();
            });
        }
    });
}

#[test]
fn a_process_serves_many_games_if_it_can_restart() {
    // The mock suggests the next cell of the top row, and plays it when told to.
    let play = "BEGIN*|TURN*|DONE*) n=$((n+1)); printf 'DEBUG 1,1\\rSUGGEST %d,0\\r' $n;;\n\
                PLAY*) echo $n,0;;";
    for (restart, processes) in [("n=0; echo ok", 1), ("echo UNKNOWN", 2)] {
        let mock = Mock::new(&format!("{play}\nRESTART*) {restart};;"));
        let (result, notes) = finish(pit(&(mock.player() + "@70ms")).args(["--rule", "standard"]));
        assert_eq!(result["forfeits"], 0, "{notes}");
        assert_eq!(result["players"][0]["search"], "70ms a move", "{notes}");
        assert_eq!(mock.read("pids").lines().count(), processes);

        let heard = mock.read("heard");
        assert_contains_all(
            &heard,
            &["timeout_turn 70", "rule 1", "BOARD", "TURN", "END"],
        );
        mock.assert_all_gone();
    }
}

#[test]
fn a_signal_ends_the_engines() {
    for signals in [
        &[Signal::INT][..],
        &[Signal::TERM],
        &[Signal::INT, Signal::TERM],
    ] {
        let mock = Mock::moving("sleep 60");
        let mut child = pit(&(mock.player() + "@1m"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| mock.read("heard").contains("DONE"));
        for &signal in signals {
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(130));
        mock.assert_all_gone();
    }
}

#[test]
fn an_engine_that_cannot_play_is_a_bad_argument() {
    let refusing = Mock::new("START*) echo ERROR only 20;;");
    for player in [
        "engine:",
        "engine:./no-such-engine",
        "engine:'open",
        "engine:sh@4",
        &refusing.player(),
    ] {
        let output = pit(player).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{player}");
        assert!(output.stdout.is_empty(), "{player}");
    }
    refusing.assert_all_gone();
}

#[test]
fn a_path_may_hold_spaces_without_quotes() {
    let mock = Mock::new("");
    std::os::unix::fs::symlink(BRAIN, mock.path("it's an engine")).unwrap();
    let (result, notes) = finish(pit("engine:it's an engine@1ms").current_dir(mock.0.path()));
    assert_eq!(result["forfeits"], 0, "{notes}");
}

#[test]
fn our_own_brain_plays_every_rule_with_random_moves_mixed_in() {
    for (rule, size) in [("freestyle", "20"), ("standard", "9"), ("renju", "15")] {
        let mut command = pit(&format!("engine:'{BRAIN}' classic --depth 2"));
        let (result, notes) =
            finish(command.args(["--rule", rule, "--size", size, "--epsilon", "0.2"]));
        assert_eq!(result["forfeits"], 0, "{notes}");
        assert_eq!(result["players"][0]["search"], "100ms a move", "{notes}");
    }
}

#[test]
fn an_engine_that_never_plays_is_an_error_that_quotes_it() {
    let die = "echo no weights >&2; exit 1";
    for mock in [Mock::new(&format!("START*) {die};;")), Mock::moving(die)] {
        let message = fail(2, pit(&mock.player()).arg("--sprt"));
        assert_contains_all(&message, &["died", "no weights", "dir="]);

        let scratch = Scratch::new();
        let mut train = scratch.command(&format!("train {TINY} --set stop.target_score=0.1"));
        train.args(["--set", &format!("measure.opponent={}", mock.player())]);
        assert_contains(&fail(2, &mut train), "no weights");
        mock.assert_all_gone();
    }

    let cheat = Mock::moving("echo 99,99");
    let mut long_match = Scratch::new().command("pit classic@2 --games 100");
    long_match.current_dir(cheat.0.path()).arg(cheat.player());
    assert_contains(&fail(2, &mut long_match), "never made a move");
}

#[test]
fn forfeits_decide_no_sprt_and_reach_no_target() {
    let scratch = Scratch::new();
    let mock = Mock::failing("exit 3");
    let (result, _) = finish(
        scratch
            .command("pit classic@2 --sprt --json")
            .arg(mock.player()),
    );
    assert_eq!(result["forfeits"], 20);
    assert_eq!(result["players"][1]["forfeits"], 20);
    assert_eq!(result["sprt"]["accepted"], serde_json::Value::Null);
    assert_eq!(result["sprt"]["gave_up"], "forfeits");

    let text = succeed(
        scratch
            .command("pit classic@2 --games 2")
            .arg(mock.player()),
    )
    .stdout;
    assert_contains(&text, "forfeited 2 games");

    let mut train = scratch.command(&format!("train {TINY} --set stop.target_score=0.1"));
    train.args(["--set", &format!("measure.opponent={}", mock.player())]);
    assert_contains(&fail(1, &mut train), "every pair of games had a forfeit");
}

#[test]
fn overruns_are_counted_and_forfeit_past_the_margin() {
    let mock = Mock::moving(&format!("sleep 0.1; {MOVE}"));
    let player = mock.player() + "@10ms";
    let (result, notes) = finish(&mut pit(&player));
    assert_eq!(result["forfeits"], 0, "{notes}");
    let heard = mock.read("heard");
    let requests = heard.matches("TURN").count() + heard.matches("DONE").count();
    assert_eq!(result["overruns"], requests);
    assert!(result["players"][0]["seconds_per_move"].as_f64() >= Some(0.05));

    let (result, notes) = finish(pit(&player).args(["--time-margin", "10ms"]));
    assert_eq!(result["forfeits"], 2, "{notes}");
    assert_contains(&notes, "no answer within 20ms");
}

#[test]
fn chatter_around_a_move_forfeits_nothing() {
    for cases in [
        format!("DONE*|TURN*) {MOVE} eval=3;;"),
        format!("INFO*) echo ERROR unknown command;;\nDONE*|TURN*) {MOVE};;"),
    ] {
        let (result, notes) = finish(&mut pit(&Mock::new(&cases).player()));
        assert_eq!(result["forfeits"], 0, "{cases}: {notes}");
    }
}

#[test]
fn a_request_that_the_engine_dropped_is_made_again() {
    // Its first process refuses a TURN. The next begins further along the row.
    let mock = Mock::new(&format!(
        "TURN*) if mkdir dropped; then echo ERROR what; else {MOVE}; fi;;\n\
         DONE*) [ -d dropped ] && n=2; {MOVE};;"
    ));
    let (result, notes) = finish(&mut pit(&mock.player()));
    assert_eq!(result["forfeits"], 0, "{notes}");
    assert_eq!(mock.read("pids").lines().count(), 2);
}

#[test]
fn the_referees_own_failure_is_an_error() {
    let mock = Mock::moving(&format!("sleep 0.05; {MOVE}"));
    let mut command = Command::new("sh");
    command.args([
        "-c",
        r#"ulimit -n 20; exec "$@""#,
        "sh",
        env!("CARGO_BIN_EXE_evoku"),
    ]);
    command.args([
        "pit",
        &mock.player(),
        &mock.player(),
        "--threads",
        "8",
        "--games",
        "32",
    ]);
    assert_contains_all(&fail(1, &mut command), &["open files", "--threads"]);
}

#[test]
fn time_for_which_the_referee_was_stopped_does_not_count() {
    // The mock's first move comes only when the referee has been stopped for longer than it may
    // take.
    let mock = Mock::moving(&format!("until [ -e go ]; do sleep 0.02; done; {MOVE}"));
    let mut command = pit(&(mock.player() + "@1500ms"));
    command.args(["--time-margin", "0"]).stdout(Stdio::piped());
    let child = command.spawn().unwrap();
    wait_until(|| mock.read("heard").contains("DONE"));
    kill_process(Pid::from_child(&child), Signal::STOP).unwrap();
    sleep(Duration::from_secs(2));
    kill_process(Pid::from_child(&child), Signal::CONT).unwrap();
    sleep(Duration::from_millis(100));
    fs::write(mock.path("go"), "").unwrap();

    let output = child.wait_with_output().unwrap();
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["forfeits"], 0);
    assert_eq!(result["overruns"], 0);
}

#[test]
fn a_slow_start_names_the_flag_that_allows_it() {
    let mock = Mock::new(&format!(
        "START*) sleep 0.3; echo OK;;\nDONE*|TURN*) {MOVE};;"
    ));
    let message = fail(2, pit(&mock.player()).args(["--start-time", "50ms"]));
    assert_contains_all(&message, &["no answer within 50ms", "--start-time"]);

    let player = mock.player().replace("engine:", "engine:start-time=20s ");
    let (result, notes) = finish(pit(&player).args(["--start-time", "50ms"]));
    assert_eq!(result["forfeits"], 0, "{notes}");
}

#[test]
fn an_engine_can_be_given_its_own_folder_and_a_log() {
    let scratch = Scratch::new();
    let script = format!(
        "read start; if [ ! -e weights ]; then echo ERROR no weights; exit; fi\n\
         echo loaded >&2; (echo $start; cat) | '{BRAIN}' classic --depth 1"
    );
    scratch.write("its own/run.sh", script);
    scratch.write("its own/weights", "");
    std::os::unix::fs::symlink("/bin/sh", scratch.path("its own/sh")).unwrap();
    let pit = |player: &str| {
        let mut command = scratch.command("pit classic@2 --games 2 --json --engine-log logs");
        command.arg(player);
        command
    };

    let message = fail(2, &mut pit("engine:sh 'its own/run.sh'"));
    assert!(
        message.contains("dir=") && !message.contains("--size"),
        "{message}"
    );

    let (result, notes) = finish(&mut pit("engine:dir='its own' ./sh run.sh"));
    assert_eq!(result["forfeits"], 0, "{notes}");
    assert_contains(&scratch.text("logs/sh-1.log"), "< ERROR no weights");
    let log = scratch.text("logs/sh-2.log");
    assert_contains_all(&log, &["> START 15", "< OK", "! loaded", "> END"]);
}

#[test]
fn an_engine_may_save_after_end_and_one_that_stays_is_reported() {
    let saver = Mock::new(&format!(
        "END*) sleep 0.6; echo >saved; exit;;\nDONE*|TURN*) {MOVE};;"
    ));
    let (_, notes) = finish(&mut pit(&saver.player()));
    assert!(
        saver.path("saved").exists() && !notes.contains("killed"),
        "{notes}"
    );

    let stayer = Mock::new(&format!("END*) sleep 60;;\nDONE*|TURN*) {MOVE};;"));
    let (_, notes) = finish(&mut pit(&stayer.player()));
    assert_contains(&notes, "5s after END, and was killed");
    stayer.assert_all_gone();
}
