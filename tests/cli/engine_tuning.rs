//! Tuning the parameters of an outside engine. `tests/fixtures/engines/racer.sh` is the engine.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, in_repository, succeed};
use rustix::process::{Pid, test_kill_process};
use serde_json::{Value, json};
use std::fs;

const PARAMETERS: &str = "\
[Depth]\nstart = 3\nmin = 1\nmax = 12\n
[margin]\nstart = 10\nmin = -80\nmax = 40\nstep = 10\n
[weight]\nstart = 5.5\nmin = 0\nmax = 9\n";

/// Games spend most of their time waiting, so more threads than cores make them quicker.
const SMALL: &str = "--set population.size=12 --set measure.games=12 --threads 6";
const TINY: &str = "--set population.size=4 --set measure.games=2 --generations 2 --threads 1";

fn scratch_with(parameters: &str) -> Scratch {
    let scratch = Scratch::new();
    let engine = fs::read(in_repository("tests/fixtures/engines/racer.sh")).unwrap();
    scratch.write("racer.sh", engine);
    scratch.write("racer.toml", parameters);
    scratch
}

fn tune(arguments: &str) -> String {
    format!("tune 'engine:sh racer.sh {arguments}' --parameters racer.toml")
}

/// How many processes of the engine have started. None of them may be left.
fn count_ended_processes(scratch: &Scratch) -> usize {
    let pids = scratch.text("pids");
    for pid in pids.lines() {
        let pid = Pid::from_raw(pid.parse().unwrap()).unwrap();
        assert!(test_kill_process(pid).is_err(), "{pid:?} still runs");
    }
    pids.lines().count()
}

/// The engine cannot tell any of these values from its best ones.
fn assert_best(values: &Value) {
    assert_eq!(values["Depth"], json!(7), "{values}");
    let margin = values["margin"].as_i64().unwrap();
    assert!((-39..=-21).contains(&margin), "{values}");
    let weight = values["weight"].as_f64().unwrap();
    assert!((2.0..3.0).contains(&weight), "{values}");
}

#[test]
fn the_best_values_are_found_by_info_with_few_processes() {
    let scratch = scratch_with(PARAMETERS);
    let length = "--generations 30 --set mutation.decay_generations=30";
    let result = scratch.json(&format!("{} {SMALL} {length} --out run", tune("")));
    assert_best(&result["parameters"]);
    assert!(result["score_low"].as_f64().unwrap() > 0.5, "{result}");
    // Two for each thread, and one that showed that the engine starts.
    assert!(count_ended_processes(&scratch) <= 13);

    for name in ["run", "run/best.genome", "run/checkpoint.bin"] {
        let facts = scratch.json(&format!("inspect {name}"));
        assert_eq!(facts["parameters"], result["parameters"]);
    }
    let start = json!({"Depth": 3, "margin": 10, "weight": 5.5});
    assert_eq!(scratch.json("inspect run:0")["parameters"], start);
    assert_contains(&scratch.run("inspect run"), "\n  Depth = 7\n");
    assert_contains_all(
        &scratch.text("run/report.html"),
        &[
            "<th>Depth</th><td>3</td><td>7</td>",
            "aria-label=\"margin\"",
            "Score against the start",
        ],
    );

    let pit = scratch.json("pit run run:0 --games 4 --allow-engines");
    assert_eq!(pit["score"], 1.0);
}

#[test]
fn spsa_finds_the_best_values_with_one_in_the_command() {
    let scratch = scratch_with(PARAMETERS);
    let spsa = "--generations 30 --set strategy.kind=spsa --set strategy.learning_rate=1.5";
    let command = format!("{} {SMALL} {spsa} --out run", tune("{weight}"));
    let printed = succeed(&mut scratch.command(&command));
    assert!(!printed.stderr.contains("no effect"), "{}", printed.stderr);
    assert_best(&scratch.json("inspect run")["parameters"]);
    count_ended_processes(&scratch);

    let test = "against the start at generation 30: 12 games, 100ms a move";
    assert_contains_all(&printed.stdout, &["(95%: ", test]);
    let (_, values) = printed.stdout.split_once("Tuned values of run:").unwrap();
    let values: toml::Table = values.parse().unwrap();
    assert_best(&json!(values));
}

#[test]
fn a_killed_run_resumes_without_its_file_of_parameters() {
    let scratch = scratch_with(PARAMETERS);
    let command = format!("{} {SMALL} --generations 6", tune("{weight}"));
    scratch.run(&format!("{command} --out whole"));

    let mut child = scratch.spawn(&format!("{command} --out run"));
    scratch.wait_for_more_rows(&mut child);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.json("inspect run")["finished"], false);

    fs::remove_file(scratch.path("racer.toml")).unwrap();
    scratch.run("resume run --allow-engines --threads 6");
    scratch.assert_same_run("whole", "run");
}

#[test]
fn a_stored_command_runs_only_when_it_is_allowed() {
    let scratch = scratch_with(PARAMETERS);
    scratch.run(&format!("{} {TINY} --out run", tune("")));
    fs::remove_file(scratch.path("pids")).unwrap();

    for command in [
        "resume run --generations 3",
        "train run/config.toml --out again",
        "pit run classic",
        "rank run/best.genome run:0 classic",
        "export run population.csv --population",
    ] {
        scratch.refuses(command, "--allow-engines");
    }
    for command in [
        "analyze run",
        "export run run.json",
        "tune run",
        "train quick --from run",
    ] {
        scratch.refuses(command, "an outside engine's parameters");
    }
    scratch.run("report run");
    let commands = json!(["info:Depth=3 info:margin=10 info:weight=5.5 sh racer.sh "]);
    assert_eq!(scratch.json("inspect run")["commands"], commands);
    assert!(!scratch.path("pids").exists());
}

#[test]
fn the_engine_hears_its_limits_and_values_and_a_resumed_run_keeps_them() {
    let scratch = scratch_with(&format!("\u{feff}{}", PARAMETERS.replace('\n', "\r\n")));
    let engine = "'engine:sh -c \"tee -a heard | sh racer.sh {weight}\"'";
    let limits = "--move-time 35ms --memory 64MB --time-margin 9s --start-time 9s --size 15";
    scratch.run(&format!(
        "tune {engine} --parameters racer.toml {limits} {TINY} --out run --engine-log logs"
    ));
    assert_contains(&scratch.text("logs/sh-2.log"), "> INFO Depth 3\n");
    fs::remove_file(scratch.path("heard")).unwrap();
    scratch.run("resume run --generations 3 --allow-engines");

    let heard = scratch.text("heard").replace('\r', "");
    let told = ["INFO timeout_turn 35\n", "INFO max_memory 67108864\n"];
    assert_contains_all(&heard, &told);
    assert!(!heard.contains("weight"));
    let depths = heard
        .lines()
        .filter_map(|line| line.strip_prefix("INFO Depth "));
    let depths: Vec<u8> = depths.map(|depth| depth.parse().unwrap()).collect();
    assert!(depths.iter().any(|&depth| depth != 3));
    assert!(depths.iter().all(|depth| (1..=12).contains(depth)));
}

#[test]
fn a_value_that_breaks_the_engine_loses_its_games_and_the_run_goes_on() {
    for (arguments, words) in [
        ("2 start {fault}", "asked to START 15"),
        ("2 crash", "forfeit"),
        ("2 illegal", "illegal move"),
        ("2 hang", "timed out"),
    ] {
        let parameters = "Depth = { start = 7, min = 7, max = 8 }\n\
                          margin = { start = -30, min = -31, max = -29 }\n\
                          fault = { start = 5, min = 0, max = 10 }";
        let scratch = scratch_with(parameters);
        let small = "--set population.size=12 --set measure.games=2 --threads 6 --generations 1";
        let command = format!("{} {small} --time-margin 1s --out run", tune(arguments));
        let printed = succeed(&mut scratch.command(&command));
        assert_contains_all(&printed.stderr, &["had a forfeit", words]);
        count_ended_processes(&scratch);
        assert_eq!(scratch.json("inspect run")["finished"], true);

        let genes = scratch.genes("run/best.genome");
        assert!(genes[2] < 0.0, "{arguments}: {genes:?}");
    }
}

#[test]
fn an_engine_that_never_works_is_an_error_and_leaves_no_run() {
    let scratch = scratch_with(PARAMETERS);
    for (command, words) in [
        (tune("2 start 9"), "asked to START 15"),
        (tune("2 crash 9"), "never made a move"),
        (tune("2 illegal 9"), "with its starting values"),
        (tune("2 hang 9") + " --time-margin 0", "timed out"),
        (
            "tune engine:./none --parameters racer.toml".to_owned(),
            "cannot start",
        ),
    ] {
        scratch.refuses(&format!("{command} --out run"), words);
        assert!(!scratch.path("run").exists(), "{command}");
    }
    count_ended_processes(&scratch);
}

#[test]
fn a_misspelt_name_and_an_idle_setting_draw_warnings() {
    let scratch = scratch_with(PARAMETERS);
    let warnings = |command: String| succeed(&mut scratch.command(&command)).stderr;
    assert_eq!(warnings(tune("{weight}") + " --dry-run"), "");
    assert_contains_all(
        &warnings(tune("{Weight}") + " --dry-run --set search.beam=3"),
        &["no parameter is called `Weight`", "only the outside engine"],
    );
    let plan = scratch.json(&(tune("") + " --dry-run"));
    assert_eq!(plan["games"], 3600);
}

#[test]
fn bad_parameters_and_flags_are_refused_before_the_engine_starts() {
    let scratch = scratch_with(PARAMETERS);
    for (command, words) in [
        ("tune 'engine:sh racer.sh'".to_owned(), "--parameters"),
        (
            "tune champion --parameters racer.toml".to_owned(),
            "engine:",
        ),
        (
            "tune engine:sh --parameters none.toml".to_owned(),
            "none.toml",
        ),
        (tune("@4"), "only a clock"),
        (tune("") + " --nodes 50", "only a clock"),
        (tune("") + " --game draughts", "cannot play draughts"),
        (tune("") + " --device gpu", "GPU"),
        (tune("") + " --openings self-balanced", "thinks level"),
    ] {
        scratch.refuses(&format!("{command} --out run"), words);
    }

    let range = "start = 1, min = 0, max = 2";
    let many: Vec<String> = (0..1001).map(|n| format!("p{n} = {{ {range} }}")).collect();
    for (text, words) in [
        ("# none".to_owned(), "racer.toml: there is no parameter"),
        ("\n[a".to_owned(), "racer.toml: line 2"),
        ("a = 1".to_owned(), "line 1, [a]: this is not a table"),
        (
            "\n[a]\nstart = 1\nmin = 0".to_owned(),
            "line 2, [a]: `max` is missing",
        ),
        (
            format!("a = {{ {range}, stop = 1 }}"),
            "`stop` is not known",
        ),
        (format!("a = {{ {range}, MIN = 1 }}"), "set twice"),
        (format!("a = {{ {range}, step = '1; rm' }}"), "not a number"),
        (
            format!("a = {{ {range}, step = 0 }}"),
            "does not fit the range",
        ),
        (
            format!("a = {{ {range}, step = 3 }}"),
            "does not fit the range",
        ),
        (format!("a = {{ {range}, step = nan }}"), "out of range"),
        (
            "a = { start = 3, min = 0, max = 2 }".to_owned(),
            "not between",
        ),
        (
            "a = { start = 1, min = 1, max = 1 }".to_owned(),
            "not below",
        ),
        (format!("'a b' = {{ {range} }}"), "this name"),
        (format!("\"a 1\\nEND\" = {{ {range} }}"), "this name"),
        (
            format!("Rule = {{ {range} }}"),
            "evoku sends this INFO itself",
        ),
        (many.join("\n"), "at most 1000"),
    ] {
        scratch.write("racer.toml", text);
        scratch.refuses(&format!("{} --out run", tune("")), words);
    }
    assert!(!scratch.path("run").exists() && !scratch.path("pids").exists());
}
