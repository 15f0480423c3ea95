//! A run folder is data: it starts no command unasked, and nothing outside it is written or copied.

use crate::scratch::{Scratch, TINY, assert_contains, assert_contains_all, names_in, succeed};
use rustix::process::{Pid, Signal, kill_process};
use std::{fs, os::unix::fs::symlink, process::Command};

/// An engine that leaves the file `started`, and then is evoku's own.
const ENGINE: &str = "engine:sh engine.sh@5ms";

fn with_engine() -> Scratch {
    let scratch = Scratch::new();
    let brain = env!("CARGO_BIN_EXE_pbrain-evoku");
    scratch.write(
        "engine.sh",
        format!("touch started; exec '{brain}' classic --depth 1"),
    );
    scratch.write("stranger.toml", format!("measure.opponent = '{ENGINE}'"));
    scratch
}

/// Whether the engine has started since this was last asked.
fn has_started(scratch: &Scratch) -> bool {
    fs::remove_file(scratch.path("started")).is_ok()
}

/// The settings of the shortest runs.
fn brief() -> String {
    format!("{TINY} --set board.size=7 --set measure.games=2 --set generations=1 --threads 1")
}

#[test]
fn a_command_in_a_config_starts_only_when_allowed() {
    let scratch = with_engine();
    let train = format!("train stranger.toml {} --out run", brief());
    scratch.fails(
        2,
        &train,
        &["stranger.toml", "sh engine.sh", "--allow-engines"],
    );
    scratch.run(&format!("{train} --dry-run"));
    scratch.run(&format!("{train} --dry-run --allow-engines"));
    // Typing one command allows no other.
    let other = "--set 'tournament.opponents=[\"engine:sh engine.sh 2\"]'";
    scratch.refuses(&format!("{train} {other}"), "--allow-engines");
    assert!(!has_started(&scratch));
    assert!(!scratch.path("run").exists());

    let summary = scratch.run(&format!("{train} --allow-engines"));
    assert!(has_started(&scratch));
    assert_contains(&summary, "evoku resume run --allow-engines");
}

#[test]
fn a_command_in_a_run_starts_only_when_allowed() {
    let scratch = with_engine();
    let typed = format!("--set 'measure.opponent={ENGINE}'");
    scratch.run(&format!("train {} {typed} --out run", brief()));
    assert!(has_started(&scratch));

    let config = scratch.text("run/config.toml");
    for options in ["--generations 2", "--generations 2 --out branch"] {
        scratch.refuses(&format!("resume run {options}"), "--allow-engines");
    }
    assert_eq!(scratch.text("run/config.toml"), config);
    assert!(!scratch.run("resume run").contains("--allow-engines"));
    scratch.run("report run --games 0");
    scratch.run("inspect run");
    scratch.run("export run all.csv --population");
    scratch.run(&format!("train {} --from run --out child", brief()));
    scratch.run("resume run --set measure.opponent=random --generations 2 --out safe");
    assert!(!has_started(&scratch));

    scratch.run("resume run --generations 2 --allow-engines");
    assert!(has_started(&scratch));
    scratch.run(&format!("resume run --generations 3 {typed}"));
    assert!(has_started(&scratch));
}

#[test]
fn a_command_that_waits_in_a_folder_starts_only_when_allowed() {
    let scratch = with_engine();
    scratch.run(&format!("train {} --seeds 1..2 --out all", brief()));
    scratch.run(&format!(
        "resume all/seed-1 --set 'tournament.opponents=[\"{ENGINE}\"]'"
    ));
    scratch.refuses("resume all --generations 2", "--allow-engines");
    scratch.refuses("export all/seed-1 all.csv --population", "--allow-engines");

    let list = scratch.text("all/seeds.toml");
    scratch.write(
        "all/seeds.toml",
        list.replace("\"classic\"", &format!("'{ENGINE}'")),
    );
    fs::remove_dir_all(scratch.path("all/seed-2")).unwrap();
    scratch.refuses("resume all", "--allow-engines");
    assert!(!has_started(&scratch));
}

#[test]
fn a_command_in_a_sweep_starts_only_when_allowed() {
    let scratch = with_engine();
    let sweep = format!("sweep stranger.toml {} --seeds 1 --out study", brief());
    let by_depth = format!("{sweep} --vary search.depth=1,2");
    scratch.run(&format!("{by_depth} --dry-run"));
    scratch.refuses(&by_depth, "--allow-engines");
    assert!(!has_started(&scratch));
    assert!(!scratch.path("study").exists());

    scratch.run(&format!("{by_depth} --set 'measure.opponent={ENGINE}'"));
    assert!(has_started(&scratch));
    let plan = scratch.text("study/sweep.toml");
    scratch.refuses("resume study --generations 2", "--allow-engines");
    assert_eq!(scratch.text("study/sweep.toml"), plan);
    scratch.run("resume study");
    scratch.run("report study --games 0");
    assert!(!has_started(&scratch));
}

#[test]
fn nothing_in_a_sweep_leads_out_of_it() {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "sweep {} --seeds 1 --case a --case 'b: search.depth=1' --out study",
        brief()
    ));
    for name in ["a", "b/seed-1", "b/report.html", "scores.csv", "sweep.toml"] {
        let path = scratch.path("study").join(name);
        fs::rename(&path, scratch.path("aside")).unwrap();
        symlink(scratch.path("aside"), &path).unwrap();
        for command in ["resume study", "report study --games 0"] {
            scratch.fails(2, command, &[&format!("study/{name}: "), "symbolic link"]);
        }
        fs::remove_file(&path).unwrap();
        fs::rename(scratch.path("aside"), &path).unwrap();
    }

    let plan = scratch.text("study/sweep.toml");
    scratch.write(
        "study/sweep.toml",
        plan.replace("folder = \"a\"", "folder = \"../a\""),
    );
    scratch.refuses("resume study", "not a plain name");
}

#[test]
fn links_and_pipes_in_a_run_are_refused_by_name() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --lineage --out run", brief()));
    scratch.write("outside", "mine");
    let mut names = names_in(&scratch.path("run"));
    names.push("champions/000001.genome".to_owned());

    for name in names {
        let path = scratch.path("run").join(&name);
        let assert_refused = || {
            for command in [
                "resume run --generations 2",
                "resume run --out branch",
                "report run",
                "pit run classic",
            ] {
                scratch.refuses(command, &name);
            }
            fs::remove_file(&path).unwrap();
        };
        fs::rename(&path, scratch.path("aside")).unwrap();
        for target in ["outside", "aside", "missing"] {
            symlink(scratch.path(target), &path).unwrap();
            assert_refused();
        }
        succeed(Command::new("mkfifo").arg(&path));
        assert_refused();
        fs::rename(scratch.path("aside"), &path).unwrap();
    }
    assert_eq!(scratch.text("outside"), "mine");
    assert_eq!(names_in(&scratch.path("")), ["outside", "run"]);

    // The user may name a link to the folder, and keep links of their own in it.
    symlink(scratch.path("run"), scratch.path("latest")).unwrap();
    symlink(scratch.path("outside"), scratch.path("run/notes")).unwrap();
    scratch.run("resume latest --generations 2");
}

#[test]
fn links_in_a_folder_of_seeds_are_refused_by_name() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --seeds 1..2 --out all", brief()));
    for name in ["seed-2", "seeds.toml", "report.html", "seed-2/metrics.csv"] {
        let path = scratch.path("all").join(name);
        fs::rename(&path, scratch.path("aside")).unwrap();
        symlink(scratch.path("aside"), &path).unwrap();
        scratch.refuses("resume all --generations 2", name);
        scratch.refuses("report all", name);
        scratch.refuses(&format!("train {} --seeds 3 --out all", brief()), name);
        fs::remove_file(&path).unwrap();
        fs::rename(scratch.path("aside"), &path).unwrap();
    }
}

#[test]
fn a_pipe_that_a_config_names_is_refused() {
    let scratch = Scratch::new();
    succeed(Command::new("mkfifo").arg(scratch.path("pipe")));
    for key in ["measure.opponent", "tournament.openings"] {
        scratch.refuses(
            &format!("train {} --set {key}=./pipe", brief()),
            "this is a pipe",
        );
    }
}

#[test]
fn a_hard_link_keeps_what_it_held() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --lineage --out run", brief()));
    let mut names = names_in(&scratch.path("run"));
    names.retain(|name| name != "champions");
    for name in &names {
        fs::hard_link(scratch.path("run").join(name), scratch.path(name)).unwrap();
    }
    let contents = || Vec::from_iter(names.iter().map(|name| scratch.read(name)));
    let before = contents();
    scratch.run("resume run --generations 2");
    assert!(contents() == before);
    assert_eq!(scratch.rows(), 3);
}

#[test]
fn the_previous_checkpoint_is_used_when_it_is_named() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --out run", brief()));
    scratch.run("resume run --generations 2");
    let changed = "run/checkpoint.previous.bin --set mutation.sigma=0.5";
    scratch.run(&format!("train {} --out expected", brief()));
    scratch.run("resume expected --generations 2 --set mutation.sigma=0.5");

    scratch.run(&format!("resume {changed} --out branch"));
    scratch.assert_same_run("branch", "expected");
    let resumed = succeed(&mut scratch.command(&format!("resume {changed}")));
    assert_contains(&resumed.stderr, "after generation 1");
    scratch.assert_same_run("run", "expected");

    fs::remove_file(scratch.path("run/checkpoint.previous.bin")).unwrap();
    scratch.refuses(
        "resume run/checkpoint.previous.bin",
        "checkpoint.previous.bin",
    );
}

#[test]
fn two_quick_signals_let_a_save_finish() {
    let scratch = Scratch::new();
    let large = "--set network.kind=board --set network.hidden=64 --set search.depth=1";
    let mut child = scratch.spawn(&format!(
        "train {TINY} {large} --threads 1 --out run --generations 100000"
    ));
    let is_saving = || {
        let names = names_in(&scratch.path("run"));
        names
            .iter()
            .any(|name| name.starts_with(".evoku-unfinished"))
    };
    scratch.wait_for_more_rows(&mut child);
    while !is_saving() {
        assert_eq!(child.try_wait().unwrap(), None);
    }
    // Two of one kind could arrive as one.
    for signal in [Signal::INT, Signal::TERM] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!is_saving());
    assert_eq!(
        scratch.json("inspect run")["generation"],
        scratch.rows() - 1
    );
}

#[test]
fn another_runs_tables_are_named_and_kept() {
    let scratch = Scratch::new();
    for (run, options) in [
        ("run", "--generations 2"),
        ("shorter", "--seed 2"),
        ("equal", "--seed 3 --generations 2"),
        ("longer", "--seed 4 --generations 3"),
    ] {
        scratch.run(&format!(
            "train {} --lineage --out {run} {options}",
            brief()
        ));
    }
    let assert_refused = |other: &str, name: &str, command: &str| {
        let (path, foreign) = (
            format!("run/{name}"),
            scratch.read(&format!("{other}/{name}")),
        );
        let own = scratch.read(&path);
        scratch.write(&path, &foreign);
        scratch.fails(2, command, &[name, "another run's"]);
        assert_eq!(scratch.read(&path), foreign);
        scratch.write(&path, own);
    };
    for other in ["shorter", "equal", "longer"] {
        assert_refused(other, "metrics.csv", "resume run");
        assert_refused(other, "metrics.csv", "report run");
        assert_refused(other, "lineage.csv", "resume run --out branch");
    }

    // Earlier releases wrote no checksums.
    let checksums = scratch.read("run/.checksums");
    fs::remove_file(scratch.path("run/.checksums")).unwrap();
    scratch.run("resume run");
    for other in ["equal", "longer"] {
        assert_refused(other, "metrics.csv", "resume run");
        assert_refused(other, "lineage.csv", "resume run");
    }

    // A spreadsheet writes the same values otherwise.
    scratch.write("run/.checksums", checksums);
    for path in ["run/metrics.csv", "run/lineage.csv"] {
        let text = scratch
            .text(path)
            .replace("000,", "00,")
            .replace('\n', "\r\n");
        scratch.write(path, format!("\u{feff}{text}"));
    }
    scratch.run("resume run --generations 3");
}

#[test]
fn a_command_that_fails_before_its_first_generation_leaves_no_folder() {
    let scratch = Scratch::new();
    scratch.write("mute.sh", "read line; echo OK; read line");
    let failing = "--set 'measure.opponent=engine:sh mute.sh'";
    scratch.run(&format!("train {} --seeds 1..2 --out all", brief()));
    scratch.write("mine/notes.txt", "mine");
    for command in [
        "resume all/seed-1 --generations 2 --out new/branch".to_owned(),
        "resume all --generations 2 --out new".to_owned(),
        "resume all --generations 2 --out mine".to_owned(),
        format!("train {} --seeds 1..2 --out new", brief()),
    ] {
        scratch.assert(&format!("{command} {failing}")).failure();
        assert_eq!(names_in(&scratch.path("")), ["all", "mine", "mute.sh"]);
        assert_eq!(names_in(&scratch.path("mine")), ["notes.txt"]);
    }
    scratch.run("resume all/seed-1 --generations 2 --out new/branch");
}

#[test]
fn nothing_but_numbers_is_taken_from_an_old_report() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --generations 8 --out run", brief()));
    scratch.run("report run --games 2");
    let table = r#"<div class="cross">"#;
    let script = "<script>foreign()</script>";
    for command in ["resume run", "resume run --generations 9"] {
        let page = scratch.text("run/report.html");
        scratch.write(
            "run/report.html",
            page.replace(table, &format!("{table}{script}")),
        );
        scratch.run(command);
        let page = scratch.text("run/report.html");
        assert!(!page.contains(script), "{command}");
        assert_contains_all(&page, &[table, "Played at generation 8."]);
    }
}

#[test]
fn a_hint_with_a_path_can_be_pasted() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {} --seeds 1 --out 'my runs'", brief()));
    scratch.refuses(
        "train --out 'my runs/seed-1'",
        "`evoku resume 'my runs/seed-1'`",
    );
    scratch.refuses("pit 'my runs' classic", "'my runs/seed-1'");
}
