//! Outside engines as players. The mocks are shell scripts.

use crate::scratch::{assert_contains_all, succeed};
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
                    START*|RESTART*) echo OK;;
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
        "classic",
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

#[test]
fn a_fault_forfeits_with_its_reason_and_leaves_nothing_behind() {
    let faults = [
        (
            "echo hello; sleep 60",
            "no answer within 2.1s (its last line was `hello`)",
        ),
        ("exit 3", "died (exit status: 3)"),
        ("exec >&-; sleep 60", "closed its output"),
        ("yes MESSAGE hello", "flooded"),
        ("yes ''", "flooded"),
        ("cat /dev/zero", "flooded"),
        ("echo 99,-1", "illegal move 99,-1"),
        ("echo 0,0", "a15 is taken"),
        ("echo ERROR no", "answered `ERROR no`"),
        ("exec <&-; echo 0,0; sleep 60", "stopped reading"),
    ];
    std::thread::scope(|scope| {
        for (action, reason) in faults {
            scope.spawn(move || {
                let mock = Mock::moving(action);
                let (result, notes) = finish(&mut pit(&mock.player()));
                assert_eq!(result["losses"], 2, "{action}: {notes}");
                assert_eq!(result["forfeits"], 2, "{action}: {notes}");
                assert!(notes.contains(reason), "{action}: {notes}");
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
    std::os::unix::fs::symlink("/bin/sh", mock.path("it's an engine")).unwrap();
    let (result, notes) = finish(pit("engine:it's an engine").current_dir(mock.0.path()));
    assert_eq!(result["games"], 2, "{notes}");
    assert!(notes.contains("forfeited"), "{notes}");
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
