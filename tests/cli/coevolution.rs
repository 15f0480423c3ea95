//! Who met whom, past champions against each other, branches, and what a long run keeps.

use crate::changing_course::column;
use crate::scratch::{Scratch, TINY, assert_contains, in_repository, names_in, succeed};
use serde::Deserialize;
use std::{collections::BTreeMap, fs, path::Path};

/// A game whose generations take a millisecond, with a new champion in many of them.
const GAME: &str = "tictactoe --set strategy.kind=genetic --set mutation.sigma=1";

#[derive(Debug, Deserialize)]
struct Game {
    generation: u32,
    first_kind: String,
    first: String,
    second_kind: String,
    second: String,
    opening: String,
    result: f64,
    length: u32,
}

fn games_in(scratch: &Scratch, file: &str) -> Vec<Game> {
    let mut reader = csv::Reader::from_path(scratch.path(file)).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

/// Every file below a folder, by its path from there.
fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for name in names_in(folder) {
        let path = folder.join(&name);
        if path.is_dir() {
            let inner = files_in(&path).into_iter();
            files.extend(inner.map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(path).unwrap());
        }
    }
    files
}

/// The report names its folder, and the previous checkpoint is from whenever the run last saved.
#[track_caller]
fn assert_same_files(scratch: &Scratch, a: &str, b: &str) {
    let [a, b] = [a, b].map(|run| {
        let mut files = files_in(&scratch.path(run));
        files.retain(|name, _| name != "report.html" && name != "checkpoint.previous.bin");
        files
    });
    assert_eq!(Vec::from_iter(a.keys()), Vec::from_iter(b.keys()));
    for (name, bytes) in a {
        assert!(bytes == b[&name], "{name} differs");
    }
}

fn warnings(scratch: &Scratch, command: &str) -> String {
    succeed(&mut scratch.command(command)).stderr
}

#[test]
fn the_exported_games_add_up_to_each_genomes_fitness() {
    let scratch = Scratch::new();
    let guests = "--set tournament.hall_of_fame=2 --set tournament.opponents=classic";
    scratch.train(
        "run",
        &format!("{GAME} {guests} --lineage --generations 10"),
    );
    let before = files_in(&scratch.path("run"));
    let summary = scratch.json("export run all.csv --games");
    assert!(files_in(&scratch.path("run")) == before);

    let games = games_in(&scratch, "all.csv");
    assert_eq!(summary["games"], games.len());
    assert_eq!(scratch.json("inspect run")["total_games"], games.len());
    let mut points: BTreeMap<(u32, usize), Vec<f64>> = BTreeMap::new();
    let champions = names_in(&scratch.path("run/champions"));
    for game in &games {
        assert_eq!(game.opening.split(' ').count(), 2);
        for (kind, player, result) in [
            (&game.first_kind, &game.first, game.result),
            (&game.second_kind, &game.second, 1.0 - game.result),
        ] {
            match kind.as_str() {
                "genome" => {
                    let genome = (game.generation, player.parse().unwrap());
                    points.entry(genome).or_default().push(result);
                }
                "champion" => assert!(champions.contains(&format!("{player:0>6}.genome"))),
                _ => assert_eq!([kind, player], ["opponent", "classic"]),
            }
        }
    }
    let fitness = column(&scratch, "run/lineage.csv", "fitness");
    assert_eq!(points.len(), fitness.len());
    for (points, fitness) in points.values().zip(fitness) {
        let share = points.iter().sum::<f64>() / points.len() as f64;
        assert!((share - fitness.unwrap()).abs() < 1e-4);
    }
    let last = games.iter().filter(|game| game.generation == 10);
    let length = f64::from(last.clone().map(|game| game.length).sum::<u32>()) / last.count() as f64;
    let logged = column(&scratch, "run/metrics.csv", "mean_game_length")[9].unwrap();
    assert!((length - logged).abs() < 0.006);

    // These come from the snapshot of generation 8.
    scratch.run("export run end.csv --games --generations 10..");
    let end = scratch.text("end.csv");
    let (_, rows) = end.split_once('\n').unwrap();
    assert!(rows.starts_with("10,") && scratch.text("all.csv").ends_with(rows));
}

#[test]
fn bad_requests_for_the_past_are_refused_and_leave_nothing() {
    let scratch = Scratch::new();
    scratch.train("run", GAME);
    scratch.write("mine.csv", "mine");
    for (command, expected) in [
        ("export run a.json --games", ".csv"),
        ("export run mine.csv --games", "this file exists"),
        ("export run run/metrics.csv --games --force", "own file"),
        ("export run a.csv --games --generations 2..9", "up to 3"),
        ("export run a.csv --games --generations 4..", "up to 3"),
        ("export run a.csv --games --generations 3..2", "not a range"),
        ("export champion a.csv --games", "no run here"),
        ("inspect champion --history", "no run here"),
        ("resume run --from-generation 4 --out new", "up to 3"),
        ("resume run --from-generation 1 --out run", "holds a run"),
        (
            "resume run --from-generation 2 --generations 1 --out new",
            "already at generation 2",
        ),
    ] {
        scratch.refuses(command, expected);
    }
    scratch.fails(2, "resume run --from-generation 1", &["--out"]);
    assert_eq!(names_in(&scratch.path("")), ["mine.csv", "run"]);
}

#[test]
fn a_branch_from_any_generation_gives_the_bytes_of_the_original() {
    let scratch = Scratch::new();
    scratch.train("run", &format!("{GAME} --lineage"));
    scratch.run("resume run --set population.size=4 --generations 12");
    let before = files_in(&scratch.path("run"));
    for generation in [0, 2, 3, 4, 8, 9, 12] {
        let branch = format!("from-{generation}");
        scratch.run(&format!(
            "resume run --from-generation {generation} --out {branch}"
        ));
        assert_same_files(&scratch, &branch, "run");
    }
    assert!(files_in(&scratch.path("run")) == before);
}

#[test]
fn a_branch_with_new_settings_has_none_of_the_originals_future() {
    let scratch = Scratch::new();
    for run in ["run", "expected"] {
        scratch.train(run, &format!("{GAME} --lineage"));
        scratch.run(&format!("resume {run} --set seed=5 --generations 5"));
    }
    scratch.run("resume run --generations 7");
    scratch.run("resume run --set population.size=4 --generations 10");

    let change = "--set mutation.rate=0.5 --generations 6";
    scratch.run(&format!("resume expected {change}"));
    let branch = format!("resume run --from-generation 5 {change} --out new");
    assert_contains(
        &warnings(&scratch, &branch),
        "leaves out the change of population.size 6 to 4 after generation 7",
    );
    assert_same_files(&scratch, "new", "expected");
}

#[test]
fn each_of_a_folders_seeds_is_branched() {
    let scratch = Scratch::new();
    scratch.train("all", &format!("{GAME} --seeds 1..2"));
    scratch.run("resume all --from-generation 1 --out new");
    assert_same_files(&scratch, "new/seed-2", "all/seed-2");
    let command = "resume all --from-generation 1 --set seed=7 --out other";
    scratch.refuses(command, "told apart by their seeds");
}

#[test]
fn the_past_does_not_depend_on_files_that_have_since_changed() {
    let scratch = Scratch::new();
    scratch.train("base", GAME);
    let put_files = |line: &str| {
        scratch.write("one.genome", scratch.read("base/best.genome"));
        scratch.write("book.txt", line);
    };
    put_files("a1 b2\nb1 c3\n");
    let files = "--set tournament.opponents=one.genome --set tournament.openings=book.txt";
    scratch.train("of-run", &format!("{GAME} --from base"));
    let no_snapshots = format!("{GAME} --set log.snapshot_megabytes=0");
    scratch.train("bare", &format!("{no_snapshots} {files} --from one.genome"));
    scratch.train("bare-of-run", &format!("{no_snapshots} --from base"));
    scratch.train("changed", GAME);
    scratch.run(&format!("resume changed {files} --generations 5"));
    scratch.train("changed-back", &format!("{GAME} --generations 1"));
    scratch.run(&format!("resume changed-back {files} --generations 3"));
    let no_files = "--set tournament.opponents=[] --set tournament.openings=random";
    scratch.run(&format!("resume changed-back {no_files} --generations 5"));

    scratch.run("resume base --set mutation.sigma=3 --generations 20");
    put_files("c1 c2\n");
    for (run, generation) in [
        ("of-run", 0),
        ("bare", 0),
        ("changed", 4),
        ("changed-back", 3),
    ] {
        scratch.run(&format!("export {run} {run}.csv --games"));
        scratch.run(&format!(
            "resume {run} --from-generation {generation} --out {run}-branch"
        ));
        assert_same_files(&scratch, &format!("{run}-branch"), run);
    }

    // Nothing holds the population that this one began from.
    let command = "resume bare-of-run --from-generation 0 --out lost";
    scratch.fails(2, command, &["generation 1: played again", "such as base,"]);
    assert!(!scratch.path("lost").exists());
    // This branch has yet to read the files.
    let command = "resume changed --from-generation 1 --out early";
    assert_contains(&warnings(&scratch, command), "book.txt has changed");
}

#[test]
fn runs_of_earlier_releases_are_branched_to_the_same_genes() {
    let scratch = Scratch::new();
    for (number, fixture) in [
        "v1/runs/tictactoe-self-adaptive",
        "v1/runs/gomoku-genetic-opponents",
        "v1/runs/draughts-antithetic",
    ]
    .into_iter()
    .enumerate()
    {
        let run = format!("old-{number}");
        for (name, bytes) in files_in(&in_repository("tests/fixtures").join(fixture)) {
            scratch.write(&format!("{run}/{name}"), bytes);
        }
        scratch.run(&format!("resume {run} --from-generation 3 --out {run}-new"));
        let [old, new] = [run.clone(), format!("{run}-new")].map(|run| {
            let diversity = column(&scratch, &format!("{run}/metrics.csv"), "diversity");
            (scratch.genes(&format!("{run}/best.genome")), diversity)
        });
        assert!(old == new, "{fixture}");
    }
}

#[test]
fn a_damaged_snapshot_is_passed_over_and_a_missing_record_is_a_warning() {
    let scratch = Scratch::new();
    scratch.train("run", &format!("{GAME} --generations 10"));
    scratch.write("run/snapshots/000008.bin", "damaged");
    scratch.run("resume run --from-generation 9 --out new");
    scratch.assert_same_run("new", "run");

    fs::remove_file(scratch.path("run/metrics.csv")).unwrap();
    fs::remove_file(scratch.path("run/.checksums")).unwrap();
    let notes = warnings(&scratch, "export run a.csv --games --generations 1..2");
    assert_contains(&notes, "lacks 2 of the generations");
}

#[test]
fn games_against_a_clock_are_not_played_again() {
    let scratch = Scratch::new();
    let tiny = format!("{GAME} --set population.size=2 --generations 10");
    scratch.train(
        "run",
        &format!("{tiny} --set tournament.opponents=classic@1ms"),
    );
    scratch.refuses("export run a.csv --games", "classic@1ms is a clocked");
    scratch.refuses("resume run --from-generation 9 --out new", "saved: 8, 10");
    scratch.run("resume run --from-generation 8 --out new");

    // The measured opponent has no part in the tournaments.
    scratch.train(
        "measured",
        &format!("{tiny} --set measure.opponent=classic@1ms"),
    );
    assert_eq!(scratch.json("export measured a.csv --games")["games"], 20);
}

#[test]
fn a_long_run_keeps_a_bounded_and_even_sample_however_it_was_stopped() {
    let scratch = Scratch::new();
    let settings = format!("{GAME} --lineage --set log.kept_generations=5");
    scratch.train("run", &format!("{settings} --generations 80"));
    scratch.train("stopped", &settings);
    for total in [16, 21, 41, 80] {
        scratch.run(&format!("resume stopped --generations {total}"));
    }
    assert_same_files(&scratch, "stopped", "run");
    scratch.run("resume run --from-generation 21 --out branch");
    assert_same_files(&scratch, "branch", "run");

    let mut logged = column(&scratch, "run/lineage.csv", "generation");
    logged.dedup();
    assert_eq!(logged, [1.0, 16.0, 32.0, 48.0, 64.0, 80.0].map(Some));
    let snapshots = [16, 32, 48, 64, 80].map(|generation| format!("{generation:06}.bin"));
    assert_eq!(names_in(&scratch.path("run/snapshots")), snapshots);

    let reigning = column(&scratch, "run/metrics.csv", "best_generation");
    let file_of = |generation: usize| format!("{:06}.genome", reigning[generation - 1].unwrap());
    let mut kept = vec!["000000.genome".to_owned()];
    kept.extend([1, 16, 32, 48, 64, 80].map(file_of));
    kept.dedup();
    assert_eq!(names_in(&scratch.path("run/champions")), kept);

    // What was dropped can be had again.
    let dropped = (1..80).find(|&one| !kept.contains(&file_of(one))).unwrap();
    let fix = format!("--from-generation {dropped} --generations {dropped} --out NEW");
    scratch.refuses(&format!("inspect run:{dropped}"), &fix);
    scratch.run(&format!("resume run {fix}"));
    let whole = format!("{GAME} --set log.kept_generations=0 --generations 80");
    scratch.train("whole", &whole);
    assert_eq!(
        scratch.genes("NEW/best.genome"),
        scratch.genes(&format!("whole/champions/{}", file_of(dropped)))
    );
}

#[test]
fn snapshots_stay_within_their_megabytes() {
    let scratch = Scratch::new();
    let large = "--set network.hidden=256 --set population.size=32 --set tournament.sample=2";
    let limit = "--set log.snapshot_megabytes=1 --set measure.games=0";
    scratch.train("run", &format!("{GAME} {large} {limit} --generations 32"));
    let snapshots = files_in(&scratch.path("run/snapshots"));
    assert_eq!(
        Vec::from_iter(snapshots.keys()),
        ["000016.bin", "000032.bin"]
    );
    assert!(snapshots.values().map(Vec::len).sum::<usize>() <= 1_000_000);
}

#[test]
fn the_history_holds_the_scores_that_pit_gives() {
    let scratch = Scratch::new();
    scratch.train("run", &format!("{GAME} --set challenge.games=0"));
    let history = scratch.json("inspect run --history --champions 3 --games 20");
    let generations = history["generations"].as_array().unwrap();
    assert_eq!(generations.len(), 3);
    let (first, last) = (&generations[0], &generations[2]);
    let pit = format!("pit run:{last} run:{first} --games 20 --depth 1");
    assert_eq!(history["scores"][2][0], scratch.json(&pit)["score"]);
    assert_eq!(history["scores"][1][1], 0.5);
    let verdict = scratch.run("inspect run --history --games 2");
    assert_contains(&verdict, "too few different games");

    scratch.train("young", &format!("{GAME} --generations 1"));
    let history = scratch.json("inspect young --history");
    assert_eq!(history["scores"], serde_json::json!([[0.5]]));
    assert_eq!([&history["cycles"], &history["forgetting"]], [0.0, 0.0]);
}

#[test]
fn a_learning_run_is_played_again_from_its_start_and_from_a_snapshot() {
    let scratch = Scratch::new();
    let learning = "--set learning.kind=td --set learning.start=2 --set learning.buffer=200";
    scratch.train("run", &format!("{GAME} {learning} --generations 10"));
    for generation in [4, 9] {
        scratch.run(&format!(
            "resume run --from-generation {generation} --out {generation}"
        ));
        assert_same_files(&scratch, &generation.to_string(), "run");
    }
    let games = &scratch.json("export run a.csv --games")["games"];
    assert_eq!(games, &scratch.json("inspect run")["total_games"]);
}

#[test]
fn a_sweep_that_kept_everything_can_be_extended_and_still_does() {
    let scratch = Scratch::new();
    let sweep = format!("sweep {GAME} {TINY} --generations 1 --vary mutation.rate=0.5,1 --out all");
    let unbounded = "--set log.kept_generations=0 --set log.snapshot_megabytes=0";
    scratch.run(&format!("{sweep} {unbounded} --seeds 1"));
    scratch.run(&format!("{sweep} --seeds 1..2"));
    let plan = scratch.text("all/sweep.toml");
    assert_eq!(plan.matches("kept_generations = 0").count(), 2);
}
