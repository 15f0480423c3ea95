//! `sweep` and `compare`, and the tutorial that uses them.

use crate::changing_course::column;
use crate::scratch::{
    Scratch, TINY, assert_contains, assert_contains_all, in_repository, names_in,
};
use serde_json::{Value, json};
use std::{fs, thread::sleep, time::Duration};

const STUDY: &str = "--vary crossover.kind=average,none --vary population.size=4,6 --games 60 \
                     --set tournament.hall_of_fame=0 --set board.size=9 --threads 1";
const FIGURES: [&str; 6] = [
    "report.html",
    "scores.csv",
    "differences.csv",
    "curves.csv",
    "scores.svg",
    "curves.svg",
];

pub fn group_names(result: &Value) -> Vec<&str> {
    let groups = result["groups"].as_array().unwrap().iter();
    groups
        .map(|group| group["name"].as_str().unwrap())
        .collect()
}

#[test]
fn a_sweep_trains_every_combination_at_an_equal_budget_and_compares_them() {
    let scratch = Scratch::new();
    let result = scratch.json(&format!("sweep {TINY} {STUDY} --seeds 1..2 --out study"));
    assert_eq!(
        group_names(&result)[3],
        "crossover.kind=none, population.size=6"
    );
    assert_eq!(result["differences"].as_array().unwrap().len(), 6);
    assert_eq!(result["head_to_head"].as_array().unwrap().len(), 6);
    assert_contains(&result["cautions"].to_string(), "Too few seeds (2)");
    assert_eq!(
        column(&scratch, "study/scores.csv", "total_games"),
        [Some(60.0); 8]
    );
    assert_eq!(
        column(&scratch, "study/curves.csv", "score").len(),
        4 * (5 + 2)
    );

    let alone = "--set crossover.kind=none --set tournament.hall_of_fame=0 --set board.size=9";
    let trained = scratch.json(&format!(
        "train {TINY} {alone} --games 60 --seed 2 --out alone"
    ));
    let group = &result["groups"][3];
    scratch.assert_same_run(group["runs"][1].as_str().unwrap(), "alone");
    assert_eq!(group["scores"][1], trained["score"]);

    let page = scratch.text("study/report.html");
    assert_contains_all(
        &page,
        &[
            "Strength by games played",
            "Head to head",
            "crossover.kind = none",
        ],
    );
    for unwanted in ["http:", "src=", "NaN", "mutation.sigma"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
    assert_eq!(scratch.json("compare study")["groups"], result["groups"]);
    assert_eq!(scratch.text("study/report.html"), page);
}

#[test]
fn a_sweep_that_is_killed_extended_and_given_more_seeds_ends_like_an_unbroken_one() {
    let scratch = Scratch::new();
    let short = STUDY.replace("--games 60", "--games 30");
    let mut child = scratch.spawn(&format!("sweep {TINY} {short} --seeds 1 --out broken"));
    let second_run = scratch.path("broken/crossover.kind=average,population.size=6/seed-1");
    while !second_run.exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!(scratch.json("resume broken --games 60")["finished"], true);
    for out in ["broken", "unbroken"] {
        scratch.run(&format!("sweep {TINY} {STUDY} --seeds 1..2 --out {out}"));
    }
    for name in names_in(&scratch.path("unbroken")) {
        if FIGURES.contains(&name.as_str()) {
            let file = |folder: &str| scratch.text(&format!("{folder}/{name}"));
            assert_eq!(file("broken"), file("unbroken"), "{name}");
        } else if name != "sweep.toml" {
            scratch.assert_same_run(
                &format!("broken/{name}/seed-1"),
                &format!("unbroken/{name}/seed-1"),
            );
        }
    }
}

#[test]
fn every_combination_is_checked_before_anything_is_written() {
    let scratch = Scratch::new();
    for (flags, expected) in [
        (
            "--vary crossover.kind=average,avrage",
            "`avrage` is not known",
        ),
        (
            "--vary strategy.kind=genetic,antithetic --vary population.size=4,5",
            "samples in pairs",
        ),
        ("--vary measure.opponent=classic,nobody", "nobody"),
        ("--vary crossover.kind", "lacks a value"),
        ("--vary mutation.rate=1,1.0", "repeats"),
        ("--vary seed=1,2", "--seeds"),
        (
            "--vary mutation.rate=0,1 --case 'a: mutation.rate=0.5'",
            "varied twice",
        ),
        ("--case mutation.rate=0.5", "has no name"),
    ] {
        scratch.refuses(&format!("sweep quick {flags} --out study"), expected);
    }
    scratch.run("sweep quick --vary mutation.rate=0,1 --out study --dry-run");
    assert!(names_in(&scratch.path("")).is_empty());

    scratch.write("study/scores.csv", "mine");
    scratch.refuses(
        "sweep quick --vary mutation.rate=0,1 --out study",
        "would overwrite",
    );
}

#[test]
fn without_a_budget_every_combination_gets_the_games_of_the_first() {
    let scratch = Scratch::new();
    scratch.write("base.toml", "generations = 10\ntournament.hall_of_fame = 0");
    let plan = scratch.json("sweep base.toml --vary population.size=4,8 --out study --dry-run");
    assert_eq!(plan["variants"][1]["config"]["stop"]["games"], 120);
}

#[test]
fn names_stay_text_and_unequal_terms_are_made_equal() {
    let scratch = Scratch::new();
    let cases = "--case '@<i>/..' --case 'shallow: search.depth=1' --set board.size=7";
    let result = scratch.json(&format!(
        "sweep {TINY} {cases} --generations 1 --seeds 1 --out study"
    ));
    assert_eq!(group_names(&result), ["@<i>/..", "shallow"]);
    assert_eq!(result["measure"]["games"], 400);
    assert_contains(&result["cautions"].to_string(), "differ in search.depth");
    assert_eq!(result["differences"][0]["p"], json!(null));
    for file in ["report.html", "scores.svg", "curves.svg"] {
        assert!(
            !scratch.text(&format!("study/{file}")).contains("<i>"),
            "{file}"
        );
    }
    assert_contains(&scratch.text("study/scores.csv"), "\n'@<i>/..,");
    assert_eq!(names_in(&scratch.path("")), ["study"]);
}

#[test]
fn runs_and_folders_of_seeds_are_grouped_by_their_settings() {
    let scratch = Scratch::new();
    scratch.train("a", "--generations 1 --seeds 1..2");
    scratch.train("b", "--generations 1 --seeds 3..4");
    scratch.train("c", "--generations 1 --set mutation.rate=0.5");
    let compare = |runs: &str| scratch.json(&format!("compare {runs} --games 2 --out page.html"));

    assert_eq!(group_names(&compare("a b")), ["a", "b"]);
    assert_eq!(
        group_names(&compare("a/seed-1 a/seed-2")),
        ["seed-1", "seed-2"]
    );
    let pooled = compare("a/seed-1 c b/seed-3");
    assert_eq!(
        group_names(&pooled),
        [
            "seed-1, seed-3 (mutation.rate=1.0)",
            "c (mutation.rate=0.5)"
        ]
    );
    assert_eq!(pooled["groups"][0]["seeds"], json!([1, 3]));
    assert_eq!(pooled["groups"][1]["score_low"], json!(null));
    assert_contains(&scratch.run("compare a c --games 0"), "too few seeds");
    assert!(scratch.path("comparison-curves.svg").exists());

    scratch.write("notes.html", "mine");
    scratch.refuses(
        "compare a b --out notes.html",
        "evoku did not write this file",
    );
    scratch.refuses("compare a nowhere", "no run here");
    scratch.train("other", "othello --generations 1");
    scratch.refuses("compare a other", "runs of one game");
}

/// Runs the tutorial's commands, each after `adapt`, and returns the page and all they printed.
fn follow_tutorial(scratch: &Scratch, adapt: fn(&str) -> String) -> (String, String) {
    let page = fs::read_to_string(in_repository("docs/experiments.md")).unwrap();
    let (page, _) = page.split_once("\n## Sweeps").unwrap();
    let commands: Vec<&str> = page
        .lines()
        .filter_map(|line| line.strip_prefix("evoku "))
        .collect();
    assert!(commands.len() >= 5);
    let printed = commands
        .iter()
        .map(|command| scratch.run(&adapt(command)))
        .collect();
    (page.to_owned(), printed)
}

#[test]
fn the_tutorials_commands_work_with_a_thousandth_of_the_games() {
    let scratch = Scratch::new();
    // A file comes before the embedded config of its name.
    let small = "board.size = 7\npopulation.size = 4\ntournament.hall_of_fame = 0\n\
                 challenge.games = 2\nmeasure.games = 2";
    scratch.write("quick", small);
    let (_, printed) = follow_tutorial(&scratch, |command| command.replace("000", ""));
    assert_contains(&printed, "crossover.kind=none");
    assert_contains(&scratch.text("study/curves.svg"), "<polyline");
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn the_tutorial_shows_what_its_commands_give() {
    let scratch = Scratch::new();
    let (page, printed) = follow_tutorial(&scratch, str::to_owned);
    for block in page.split("```text\n").skip(1) {
        assert_contains(&printed, block.split("```").next().unwrap());
    }
    let figure = fs::read_to_string(in_repository("docs/tutorial-curves.svg")).unwrap();
    assert_eq!(scratch.text("study/curves.svg"), figure);
}
