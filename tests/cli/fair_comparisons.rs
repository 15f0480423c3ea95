//! Sweeps and comparisons pool and compare only like things, and account for every run.

use crate::changing_course::column;
use crate::scratch::{Scratch, assert_contains, assert_contains_all, succeed};
use crate::sweep::group_names;
use serde_json::{Value, json};
use std::fs;

/// A generation of this config is 12 games of tic-tac-toe.
const BASE: &str = "game = 'tictactoe'\ngenerations = 2\nnetwork.hidden = 2\npopulation.size = 4\n\
                    strategy.kind = 'genetic'\ntournament.format = 'round-robin'\n\
                    mutation = { sigma = 0.4, final_sigma = 0.1, decay_generations = 60 }\n\
                    challenge.games = 2\nmeasure = { games = 4, every = 1 }";
const SWEEP: &str = "sweep base.toml --threads 1 --out study";
const RATES: &str = "--vary mutation.rate=0.5,1";

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("base.toml", BASE);
    scratch
}

fn train(scratch: &Scratch, out: &str, flags: &str) {
    scratch.run(&format!("train base.toml --threads 1 --out {out} {flags}"));
}

fn compare(scratch: &Scratch, runs: &str) -> Value {
    scratch.json(&format!("compare {runs} --games 0"))
}

/// What each variant of a dry run has at this JSON pointer into its config.
fn planned(scratch: &Scratch, flags: &str, pointer: &str) -> Value {
    let plan = scratch.json(&format!("{SWEEP} {flags} --dry-run"));
    let variants = plan["variants"].as_array().unwrap().iter();
    variants
        .map(|variant| variant["config"].pointer(pointer).unwrap().clone())
        .collect()
}

#[test]
fn a_few_games_show_no_difference_however_the_seeds_tie() {
    let scratch = scratch();
    let flags = "--set measure.games=2 --generations 1";
    let mut by_score: Vec<(Value, Vec<String>)> = Vec::new();
    train(&scratch, "all", &format!("{flags} --seeds 1..12"));
    let all = &compare(&scratch, "all")["groups"][0];
    for (seed, score) in (1..).zip(all["scores"].as_array().unwrap()) {
        match by_score.iter_mut().find(|(known, _)| known == score) {
            Some((_, seeds)) => seeds.push(seed.to_string()),
            None => by_score.push((score.clone(), vec![seed.to_string()])),
        }
    }
    by_score.retain(|(_, seeds)| seeds.len() > 1);
    for (out, (_, seeds)) in ["a", "b"].into_iter().zip(&by_score) {
        let seeds = seeds[..2].join(",");
        train(&scratch, out, &format!("{flags} --seeds {seeds}"));
    }

    let result = compare(&scratch, "a b");
    let difference = &result["differences"][0];
    assert_ne!(difference["difference"], 0.0);
    assert!(difference["p"].as_f64() > Some(0.05), "{difference}");
    assert!(difference["low"].as_f64() >= Some(-1.0), "{difference}");
    assert!(difference["high"].as_f64() <= Some(1.0), "{difference}");
    let group = &result["groups"][0];
    assert!(group["score_low"].as_f64() < group["score_high"].as_f64());
}

#[test]
fn at_equal_games_every_run_gets_equally_far_through_its_schedules() {
    let scratch = scratch();
    let decay = |flags: &str| planned(&scratch, flags, "/mutation/decay_generations");
    // Generations of 30, 12 and 72 games.
    let sizes = "--vary population.size=6,4,9";
    assert_eq!(decay(&format!("{sizes} --games 720")), json!([24, 60, 10]));
    assert_eq!(decay(sizes), json!([60, 150, 25]));
    assert_eq!(
        decay(&format!("{sizes} --generations 5")),
        json!([60, 60, 60])
    );
    let own = "--case a --case 'b: population.size=9 mutation.decay_generations=7' --games 720";
    assert_eq!(decay(own), json!([60, 7]));

    let learning = format!(
        "{sizes} --games 720 --set learning.kind=td --set learning.start=30 \
         --set learning.decay_generations=30"
    );
    for pointer in ["/learning/start", "/learning/decay_generations"] {
        assert_eq!(planned(&scratch, &learning, pointer), json!([12, 30, 5]));
    }
}

#[test]
fn a_stored_sweep_with_unscaled_schedules_goes_on_as_it_was() {
    let scratch = scratch();
    let command = format!("{SWEEP} --vary population.size=4,6 --games 60 --seeds 1");
    scratch.run(&format!("{command} --time 0.001s"));
    let stored = scratch.text("study/sweep.toml");
    let unscaled = stored.replace("decay_generations = 24", "decay_generations = 60");
    assert_ne!(stored, unscaled);
    fs::remove_dir_all(scratch.path("study")).unwrap();
    scratch.write("study/sweep.toml", &unscaled);

    scratch.run(&command);
    assert_eq!(scratch.text("study/sweep.toml"), unscaled);
    train(&scratch, "alone", "--set population.size=6 --games 60");
    scratch.assert_same_run("study/population.size=6/seed-1", "alone");
}

#[test]
fn an_opponent_is_known_by_its_contents() {
    let scratch = scratch();
    train(&scratch, "rivals", "--seeds 7..8");
    let put = |seed: u8, name: &str| {
        scratch.write(
            name,
            scratch.read(&format!("rivals/seed-{seed}/best.genome")),
        );
    };
    put(7, "rival.genome");
    put(7, "alias.genome");
    train(&scratch, "a", "--set measure.opponent=rival.genome");
    train(
        &scratch,
        "alias",
        "--set measure.opponent=alias.genome --seed 2",
    );
    train(&scratch, "c", "--set tournament.opponents=rival.genome");
    put(8, "rival.genome");
    train(
        &scratch,
        "b",
        "--set measure.opponent=rival.genome --seed 2",
    );
    train(
        &scratch,
        "d",
        "--set tournament.opponents=rival.genome --seed 2",
    );

    let namesakes = compare(&scratch, "a b");
    assert_eq!(namesakes["measure"]["games"], 400);
    assert_contains(&namesakes["cautions"].to_string(), "in measure.opponent");
    assert_eq!(compare(&scratch, "a alias")["measure"]["games"], 4);
    // Seeds that trained against different genes are not pooled.
    assert_eq!(group_names(&compare(&scratch, "c d alias")).len(), 3);
}

#[test]
fn a_lengthened_seed_stays_long_and_leaves_its_group() {
    let scratch = scratch();
    scratch.run(&format!("{SWEEP} {RATES} --games 24 --seeds 1..3"));
    let seed = "study/mutation.rate=1/seed-2";
    scratch.run(&format!("resume {seed} --games 48"));
    let files = || ["study/sweep.toml".to_owned(), format!("{seed}/config.toml")];
    let before = files().map(|file| scratch.text(&file));

    for command in ["compare study", "resume study"] {
        let result = scratch.json(command);
        let groups = &result["groups"];
        assert_eq!(groups[1]["seeds"], json!([1, 3]));
        assert_eq!(groups[1]["total_games"], 24.0);
        assert_eq!(groups[2]["name"], "mutation.rate=1 (stop.games=48)");
    }
    for games in [12, 23] {
        scratch.refuses(&format!("resume study --games {games}"), "shorten");
    }
    assert_eq!(files().map(|file| scratch.text(&file)), before);

    let caught_up = scratch.json("resume study --games 48");
    assert_eq!(caught_up["groups"][1]["seeds"], json!([1, 2, 3]));
}

#[test]
fn a_value_that_diverges_is_a_row_of_the_result() {
    let scratch = scratch();
    let flags = "--set network.hidden=20 --set learning.kind=td --set tournament.rounds=20 \
                 --vary learning.rate=1000,0.01 --seeds 1..2";
    let result = scratch.json(&format!("{SWEEP} {flags}"));
    assert_eq!(group_names(&result), ["learning.rate=0.01"]);
    assert_eq!(result["groups"][0]["seeds"], json!([1, 2]));
    assert_eq!(result["failures"][1]["group"], "learning.rate=1000");
    assert_eq!(result["failures"][1]["seed"], 2);

    let row = ["learning.rate=1000", "learning diverged in generation"];
    assert_contains_all(&scratch.run("compare study"), &row);
    assert_contains_all(&scratch.text("study/report.html"), &row);
    assert_contains_all(&scratch.text("study/scores.csv"), &row);
    assert_eq!(scratch.json("resume study")["failures"], result["failures"]);
}

#[test]
fn one_more_value_is_added_wherever_it_stands_in_the_list() {
    let scratch = scratch();
    let sweep = |sizes: &str| format!("{SWEEP} --seeds 1 --vary population.size={sizes}");
    scratch.run(&sweep("4"));
    let first = scratch.genes("study/population.size=4/seed-1/best.genome");
    scratch.run(&sweep("4,3"));
    scratch.run(&sweep("2,4,3"));
    let games = || column(&scratch, "study/scores.csv", "total_games");
    assert_eq!(games(), [Some(24.0); 3]);
    let now = scratch.genes("study/population.size=4/seed-1/best.genome");
    assert_eq!(now, first);

    scratch.run("resume study --games 60");
    scratch.run(&format!("{} --games 24", sweep("2,4,3,6")));
    assert_eq!(games(), [Some(60.0); 4]);
    let decays = planned(
        &scratch,
        "--vary population.size=2,4,3,6",
        "/mutation/decay_generations",
    );
    assert_eq!(decays, json!([360, 60, 120, 24]));

    scratch.refuses(&sweep("2,4"), "another sweep");
    let changed = format!("{} --set mutation.decay_generations=9", sweep("2,4,3,6"));
    scratch.refuses(&changed, "another sweep");
}

#[test]
fn combinations_that_train_alike_are_refused() {
    let scratch = scratch();
    for flags in [
        "--vary generations=3,4 --games 100",
        "--vary selection.parents=50,60",
        "--vary crossover.kind=average,none --set strategy.kind=cma",
        "--vary learning.rate=0.1,0.2 --case 'on: learning.kind=td' --case off",
        "--vary mutation.decay_generations=5,9 --set mutation.final_sigma=0.4",
        "--vary tournament.opponents=classic,Classic",
        "--vary measure.every=1,2",
    ] {
        scratch.refuses(&format!("{SWEEP} {flags}"), "train alike");
    }
    assert!(!scratch.path("study").exists());
}

#[test]
fn a_case_may_have_any_name() {
    let scratch = scratch();
    let names = ["report.html", "Sweep.toml", "nul", "7,7,0", "7, 7, 0"];
    let case = |(rate, name)| format!("--case '{name}: mutation.rate=0.{rate}'");
    let cases: Vec<String> = (1..).zip(names).map(case).collect();
    let result = scratch.json(&format!("{SWEEP} {} --seeds 1", cases.join(" ")));
    assert_eq!(group_names(&result), names);
    assert!(scratch.path("study/2-nul").is_dir());
    assert_contains(&scratch.text("study/scores.csv"), "\n\"7,7,0\",0.4,1,");
    assert_eq!(group_names(&scratch.json("resume study")), names);
}

#[test]
fn runs_keep_their_names_and_curves_state_their_own_terms() {
    let scratch = scratch();
    train(&scratch, "x/run", "");
    train(&scratch, "y/run", "--set measure.opponent=random");
    assert_eq!(
        group_names(&compare(&scratch, "x/run y/run")),
        [
            "x/run (measure.opponent=classic)",
            "y/run (measure.opponent=random)"
        ]
    );
    let curves = scratch.text("comparison-curves.svg");
    assert_contains(&curves, "do not compare");
    assert!(!curves.contains("against classic") && !curves.contains("400 games"));
    assert_contains(&scratch.text("comparison-scores.svg"), "400 games");

    // Measurements against the earlier opponent are no part of a curve against this one.
    scratch.run("resume x/run --set measure.opponent=random --generations 3");
    compare(&scratch, "x/run y/run");
    assert_contains_all(
        &scratch.text("comparison-curves.svg"),
        &["against random", "plays 4 games"],
    );
    let generations = column(&scratch, "comparison-curves.csv", "generation");
    assert_eq!(generations, [3.0, 1.0, 2.0].map(Some));
}

#[test]
fn no_output_replaces_a_file_of_a_run() {
    let scratch = scratch();
    train(&scratch, "a", "");
    train(&scratch, "b", "--seeds 2..3");
    scratch.run(&format!("{SWEEP} {RATES} --seeds 1"));
    let report = scratch.read("a/report.html");
    for out in [
        "a/report.html",
        "b/../a/Report.html",
        "a/lineage.csv",
        "a/champions/000009.genome",
        "b/report.html",
        "study/report.html",
    ] {
        scratch.refuses(&format!("compare a b --out {out}"), "own file");
    }
    scratch.run("export a a.json");
    for command in [
        "export a a/metrics.csv --population --force",
        "import a.json b/seed-2/best.genome --force",
        "report a --svg study/curves.svg",
    ] {
        scratch.refuses(command, "own file");
    }
    scratch.write("copy.html", &report);
    scratch.refuses("compare a b --out copy.html", "not a comparison");
    assert_eq!(scratch.read("a/report.html"), report);

    for _ in 0..2 {
        compare(&scratch, "a b --out a/against-b.html");
    }
    compare(&scratch, "study --out study/report.html");
}

#[test]
fn every_run_that_cannot_be_read_is_named() {
    let scratch = scratch();
    train(&scratch, "all", "--seeds 1..5");
    scratch.write("all/seed-1/best.genome", "junk");
    scratch.write("all/seed-2/checkpoint.bin", "junk");
    for file in ["checkpoint.bin", "checkpoint.previous.bin"] {
        scratch.write(&format!("all/seed-3/{file}"), "junk");
        fs::remove_file(scratch.path(&format!("all/seed-4/{file}"))).unwrap();
    }
    let copy = scratch.read("all/seed-5/checkpoint.bin");
    scratch.write("all/seed-6/checkpoint.bin", copy);

    let printed = succeed(&mut scratch.command("compare all")).stdout;
    let named = [
        "seed-1/best.genome",
        "seed-2/checkpoint.bin",
        "Left out seed-3",
        "Left out seed-4",
        "Left out seed-6: it is a copy of seed-5",
    ];
    assert_contains_all(&printed, &named);
    assert_contains_all(&scratch.text("comparison.html"), &named);
}

/// Expects every link of the sweep's page to lead to a file, and returns the page.
fn page_without_dead_links(scratch: &Scratch) -> String {
    let page = scratch.text("study/report.html");
    for rest in page.split("href=\"./").skip(1) {
        let target = rest.split('"').next().unwrap();
        assert!(scratch.path("study").join(target).is_file(), "{target}");
    }
    page
}

#[cfg(unix)]
#[test]
fn an_interrupted_sweep_has_a_page_of_what_has_finished() {
    let scratch = scratch();
    let interrupt_in = |cases: &str, run: &str| {
        let mut child = scratch.spawn(&format!("{SWEEP} {cases} --seeds 1"));
        while !scratch
            .path(&format!("study/{run}/checkpoint.bin"))
            .exists()
        {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let id = child.id().to_string();
        succeed(std::process::Command::new("kill").args(["-INT", &id]));
        assert_eq!(child.wait().unwrap().code(), Some(130));
        page_without_dead_links(&scratch)
    };
    let endless = "--case 'endless: generations=1000000'";
    let page = interrupt_in(&format!("{endless} --case a"), "endless/seed-1");
    assert_contains_all(&page, &["0 of 2 runs finished", "./endless/report.html"]);

    let cases =
        format!("--case a --case 'b: mutation.rate=0.5' --case 'c: generations=999999' {endless}");
    let page = interrupt_in(&cases, "c/seed-1");
    assert_contains_all(
        &page,
        &["2 groups · 2 runs", "./b/report.html", "Left out c/seed-1"],
    );
}

#[test]
fn a_branch_with_a_new_seed_is_no_second_seed_of_its_run() {
    let scratch = scratch();
    train(&scratch, "a", "--generations 4");
    train(&scratch, "other", "--generations 4 --set mutation.rate=0.5");
    scratch.run("resume a --from-generation 3 --set seed=2 --out b");
    assert_eq!(group_names(&compare(&scratch, "a b other")).len(), 3);
}

#[test]
fn a_sweep_goes_on_when_scaling_puts_two_stages_on_one_generation() {
    let scratch = Scratch::new();
    let stages = "[[stages]]\nfrom_generation = 3\ntournament.epsilon = 0.1\n\
                  [[stages]]\nfrom_generation = 4\ncrossover.probability = 0.5";
    scratch.write("base.toml", format!("{BASE}\n{stages}"));
    let sweep = format!("{SWEEP} --vary population.size=4,12 --games 400");
    scratch.run(&format!("{sweep} --seeds 1"));
    scratch.run(&format!("{sweep} --seeds 1..2"));
}
