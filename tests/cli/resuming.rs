//! `resume` after the user, or an accident, has changed a run's files.

use crate::scratch::{Scratch, assert_contains, succeed};
use serde_json::json;
use std::fs;

#[test]
fn the_users_work_in_the_metrics_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    let original = scratch.text("run/metrics.csv");
    let (header, rows) = original.split_once('\n').unwrap();
    let reversed: Vec<&str> = rows.lines().rev().collect();
    for (edited, reason) in [
        (
            format!("{header}\n{}\n", reversed.join("\n")),
            "not in order",
        ),
        (original.replace('\n', ",note\n"), "column `note`"),
        (format!("{original}mean,42\n"), "line 5"),
    ] {
        scratch.write("run/metrics.csv", &edited);
        scratch.refuses("resume run --generations 4", reason);
        scratch.run("report run --games 0");
        assert_eq!(scratch.text("run/metrics.csv"), edited);
    }

    fs::remove_file(scratch.path("run/metrics.csv")).unwrap();
    let resumed = succeed(&mut scratch.command("resume run --generations 4"));
    assert_contains(&resumed.stderr, "metrics.csv lacks 3 of the run's 3 rows");
    scratch.train("unbroken", "--generations 4");
    let last_row = |run| scratch.text(run).lines().last().map(str::to_owned);
    assert_eq!(
        last_row("run/metrics.csv"),
        last_row("unbroken/metrics.csv")
    );
}

#[test]
fn comments_in_the_config_stay() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    let commented = scratch
        .text("run/config.toml")
        .replace("\nseed = 1", "\n# why\nseed = 1 # lucky");
    scratch.write("run/config.toml", &commented);
    scratch.run("resume run --generations 4");
    let expected = commented.replace("\ngenerations = 3", "\ngenerations = 4");
    assert_eq!(scratch.text("run/config.toml"), expected);
}

#[test]
fn seeds_that_were_never_begun_are_trained_and_lost_ones_are_named() {
    let scratch = Scratch::new();
    scratch.train("all", "--seeds 1..3 --generations 1");
    let genes = scratch.genes("all/seed-3/best.genome");
    fs::remove_dir_all(scratch.path("all/seed-3")).unwrap();
    for name in ["checkpoint.bin", "checkpoint.previous.bin"] {
        fs::remove_file(scratch.path("all/seed-2").join(name)).unwrap();
    }

    let resumed = scratch.assert("resume all --json").code(2);
    let output = resumed.get_output();
    assert_contains(
        &String::from_utf8_lossy(&output.stderr),
        "no checkpoint to go on from in",
    );
    let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(result["finished"], false);
    assert!(result["missing"][0].as_str().unwrap().ends_with("seed-2"));
    assert_eq!(scratch.genes("all/seed-3/best.genome"), genes);
    assert!(scratch.path("all/seed-2/best.genome").exists());
}

#[test]
fn a_damaged_version_field_is_no_later_release() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    let mut bytes = scratch.read("run/checkpoint.bin");
    bytes[8] = 77;
    scratch.write("run/checkpoint.bin", &bytes);
    for command in ["inspect run", "inspect run/checkpoint.bin", "resume run"] {
        let printed = succeed(&mut scratch.command(command));
        assert_contains(&printed.stderr, "using the previous checkpoint");
    }

    scratch.write("run/checkpoint.bin", with_checksum(bytes));
    scratch.refuses("resume run", "upgrade evoku");
}

fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 4);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

#[test]
fn a_command_that_only_the_checkpoint_names_is_shown_and_never_started() {
    let scratch = Scratch::new();
    // The two names are equally long, so one can take the other's place in the file.
    let (honest, hidden) = ("classic@10000nodes", "engine:touch stain");
    scratch.train(
        "run",
        &format!("--set measure.opponent={honest} --set measure.games=0"),
    );
    let original = scratch.read("run/checkpoint.bin");
    let replace_last = |bytes: &mut Vec<u8>| {
        let mut windows = bytes.windows(honest.len());
        let place = windows
            .rposition(|window| window == honest.as_bytes())
            .unwrap();
        bytes[place..][..hidden.len()].copy_from_slice(hidden.as_bytes());
    };

    // First the stored opponent alone, and then the checkpoint's copy of the config too.
    let mut bytes = original;
    for _ in 0..2 {
        replace_last(&mut bytes);
        scratch.write("run/checkpoint.bin", with_checksum(bytes.clone()));
        assert_eq!(
            scratch.json("inspect run")["commands"],
            json!(["touch stain"])
        );
        scratch.refuses("resume run --set measure.games=2 --generations 4", hidden);
        scratch.refuses("export run all.csv --population", hidden);
    }
    fs::remove_file(scratch.path("run/config.toml")).unwrap();
    scratch.refuses(
        "resume run --set measure.games=2 --generations 4",
        "touch stain",
    );
    assert!(!scratch.path("stain").exists());
}

#[test]
fn a_report_that_a_kill_left_stale_is_rebuilt() {
    let scratch = Scratch::new();
    scratch.train("run", "--generations 2");
    let stale = scratch.text("run/report.html");
    scratch.run("resume run --generations 3");
    let current = scratch.text("run/report.html");

    scratch.write("run/report.html", stale);
    assert_contains(&scratch.run("resume run"), "brought up to date");
    assert_eq!(scratch.text("run/report.html"), current);
    assert_contains(&scratch.run("resume run"), "nothing was changed");
}

#[test]
fn a_report_keeps_its_cross_table_through_a_resume() {
    let scratch = Scratch::new();
    scratch.train("run", "--generations 8");
    scratch.run("report run --games 2");
    scratch.run("resume run --generations 9");
    let page = scratch.text("run/report.html");
    assert_contains(&page, "of 9, finished");
    assert_contains(&page, "Played at generation 8.");
    assert_contains(&page, r#"<div class="cross">"#);
}

#[test]
fn resuming_one_seed_keeps_its_folders_report_current() {
    let scratch = Scratch::new();
    scratch.train("all", "--seeds 1..2 --generations 1");
    scratch.run("resume all/seed-2 --generations 2");
    assert_contains(&scratch.text("all/report.html"), "<td>2 of 2</td>");
}
