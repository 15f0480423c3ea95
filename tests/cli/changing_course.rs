//! Budgets in games, `resume --set` and `--out`, the controls, and the data that a run gives out.

use crate::learning::LINES;
use crate::scratch::{RUN_FILES, Scratch, TINY, assert_contains, assert_contains_all, succeed};
use serde_json::json;

/// One column of a CSV file, as numbers. An empty cell is `None`.
pub fn column(scratch: &Scratch, file: &str, name: &str) -> Vec<Option<f64>> {
    let mut reader = csv::Reader::from_path(scratch.path(file)).unwrap();
    let index = reader.headers().unwrap().iter().position(|own| own == name);
    let cell = |row: csv::Result<csv::StringRecord>| row.unwrap()[index.unwrap()].parse().ok();
    reader.records().map(cell).collect()
}

#[test]
fn a_budget_of_games_overrides_the_generations_and_can_be_extended() {
    let scratch = Scratch::new();
    // Six genomes play 30 games a generation.
    let settings = format!("{TINY} --set tournament.hall_of_fame=0 --set generations=1");
    let result = scratch.json(&format!("train {settings} --games 61 --out run"));
    assert_eq!([&result["generation"], &result["total_games"]], [3, 90]);
    assert_eq!(
        column(&scratch, "run/metrics.csv", "total_games"),
        [30.0, 60.0, 90.0].map(Some)
    );
    assert_contains(&scratch.text("run/report.html"), ">tournament games</text>");

    assert_eq!(scratch.json("resume run --games 120")["generation"], 4);
    scratch.run("train run/config.toml --out again");
    scratch.assert_same_run("run", "again");
    assert_eq!(scratch.json("resume run --generations 5")["generation"], 5);
}

/// Makes each change in turn, and expects the folder's config to train to the same files.
fn check_changes(settings: &str, changes: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.train("run", &format!("{settings} --generations 1 --lineage"));
    for (change, total) in changes.iter().zip(2..) {
        let flags = change.replace(' ', " --set ");
        let result = scratch.json(&format!("resume run --set {flags} --generations {total}"));
        assert_eq!(result["generation"], total, "{change}");
    }
    scratch.run("train run/config.toml --out again");
    scratch.assert_same_run("run", "again");
    assert_eq!(
        scratch.text("run/lineage.csv"),
        scratch.text("again/lineage.csv")
    );
    scratch
}

#[test]
fn a_run_with_changes_is_reproduced_from_its_config() {
    let scratch = check_changes(
        "",
        &[
            "mutation.sigma=0.25 crossover.kind=none",
            "population.size=4 tournament.hall_of_fame=0 seed=9",
            "strategy.kind=cma tournament.opponents=random search.depth=1",
            "population.size=8 measure.opponent=random tournament.hall_of_fame=1",
            "strategy.kind=genetic tournament.opponents=[] tournament.format=knock-out",
        ],
    );
    let facts = scratch.json("inspect run");
    assert_eq!(facts["population"], 8);
    assert_eq!(facts["trained_against"], json!(["random"]));
    assert_contains(
        &facts["changes"].to_string(),
        "population.size 6 to 4 after generation 2",
    );
    assert_contains_all(
        &scratch.text("run/report.html"),
        &[
            "strategy.kind cma to genetic</th><td>5",
            r#"<line class="change""#,
        ],
    );
}

#[test]
fn a_run_that_stops_learning_is_still_known_to_have_learned() {
    let scratch = check_changes(LINES, &["population.size=3", "learning.kind=none"]);
    assert_eq!(scratch.json("inspect run")["method"], "evolution+learning");
    scratch.refuses(
        "resume run --set learning.kind=td --set learning.start=9 --generations 20",
        "learning.start",
    );
}

#[test]
fn a_branch_goes_its_own_way_and_leaves_the_run_as_it_is() {
    let scratch = Scratch::new();
    scratch.train("run", "");
    let files = || RUN_FILES.map(|name| scratch.read(&format!("run/{name}")));
    let before = files();
    scratch.run("resume run --generations 5 --out same");
    scratch.run("resume run --generations 5 --set mutation.rate=0.1 --out other");
    scratch.refuses("resume run --out other", "already holds a run");
    for refused in ["network.hidden=16", "board.size=9", "population.sise=4"] {
        let (key, _) = refused.split_once('=').unwrap();
        scratch.refuses(&format!("resume run --set {refused} --out never"), key);
    }
    scratch.refuses(
        "resume run --set measure.opponent=nobody --generations 5",
        "nobody",
    );
    assert!(!scratch.path("never").exists());
    assert_eq!(files(), before);

    scratch.run("resume run --generations 5");
    scratch.assert_same_run("run", "same");
    let diversity = |run| column(&scratch, &format!("{run}/metrics.csv"), "diversity");
    assert_eq!(diversity("other")[..4], diversity("run")[..4]);
    assert_ne!(diversity("other")[4], diversity("run")[4]);
}

#[test]
fn seeds_branch_together() {
    let scratch = Scratch::new();
    scratch.train("all", "--seeds 1..2 --generations 1");
    scratch.refuses(
        "resume all --set seed=2 --generations 2",
        "told apart by their seeds",
    );
    let result = scratch.json("resume all --set mutation.rate=0.5 --generations 2 --out new");
    assert_eq!(result["runs"].as_array().unwrap().len(), 2);
    assert_eq!(scratch.json("inspect new/seed-2")["generation"], 2);
    assert_eq!(scratch.json("inspect all/seed-2")["generation"], 1);
}

#[test]
fn a_stopped_run_stays_as_it_is_until_its_reason_is_lifted() {
    let scratch = Scratch::new();
    let target = "--set measure.opponent=random --set measure.games=20 --set stop.target_score=0.6";
    scratch.train("run", target);
    let config = format!("# my note\n{}", scratch.text("run/config.toml"));
    scratch.write("run/config.toml", &config);

    assert_contains_all(
        &scratch.run("resume run --generations 4"),
        &[
            "nothing was changed",
            "evoku resume run --set stop.target_score=0",
        ],
    );
    assert_eq!(scratch.text("run/config.toml"), config);

    let result = scratch.json("resume run --generations 4 --set stop.target_score=0");
    assert_eq!(result["generation"], 4);
    scratch.run("resume run --generations 5 --set mutation.rate=0.5");
    assert!(scratch.text("run/config.toml").starts_with("# my note\n"));
    scratch.run("train run/config.toml --out again");
    assert_eq!(
        scratch.read("again/checkpoint.bin"),
        scratch.read("run/checkpoint.bin")
    );
}

#[test]
fn the_controls_leave_out_what_they_name() {
    let scratch = Scratch::new();
    let parents = |run: &str, control: &str| {
        scratch.train(run, &format!("--lineage --generations 2 --set {control}"));
        let count = |name| {
            column(&scratch, &format!("{run}/lineage.csv"), name)
                .iter()
                .flatten()
                .count()
        };
        [count("first_parent"), count("second_parent")]
    };
    // Of the second generation's six genomes, two are elites.
    assert_eq!(parents("crossed", "crossover.kind=average"), [6, 4]);
    assert_eq!(parents("copied", "crossover.kind=none"), [6, 0]);
    assert_eq!(parents("drawn", "strategy.kind=random-search"), [0, 0]);
    for diversity in column(&scratch, "drawn/metrics.csv", "diversity") {
        assert!((0.35..0.6).contains(&diversity.unwrap()));
    }
}

#[test]
fn an_exported_population_has_the_fitness_that_the_run_gives_it() {
    let scratch = Scratch::new();
    scratch.train("run", "--lineage");
    for file in ["last.csv", "last.json", "last.safetensors"] {
        let result = scratch.json(&format!("export run {file} --population"));
        assert_eq!([&result["population"], &result["generation"]], [6, 4]);
    }
    scratch.refuses("export run last.csv --population", "--force");
    scratch.refuses("export champion other.csv --population", "no run here");

    // A kill can leave rows behind that no checkpoint covers.
    let torn = scratch.text("run/lineage.csv") + "4,0,0.5000,1,2\n4,1,0.";
    scratch.write("run/lineage.csv", torn);
    scratch.run("resume run --generations 4");
    let logged = column(&scratch, "run/lineage.csv", "fitness");
    let exported = column(&scratch, "last.csv", "fitness");
    assert_eq!(logged.len(), 24);
    for (logged, exported) in logged[18..].iter().zip(&exported) {
        assert!((logged.unwrap() - exported.unwrap()).abs() < 1e-4);
    }

    let as_json: serde_json::Value = serde_json::from_slice(&scratch.read("last.json")).unwrap();
    assert_eq!(as_json["fitness"], json!(exported));
    let first_gene = column(&scratch, "last.csv", "gene_0")[5].unwrap() as f32;
    assert_eq!(as_json["genes"][5][0], f64::from(first_gene));
    let bytes = scratch.read("last.safetensors");
    let tensors = safetensors::SafeTensors::deserialize(&bytes).unwrap();
    let gene_count = as_json["genes"][0].as_array().unwrap().len();
    assert_eq!(tensors.tensor("genes").unwrap().shape(), [6, gene_count]);
}

#[test]
fn the_last_genome_is_measured_without_changing_a_longer_run() {
    let scratch = Scratch::new();
    let sparse = "--set measure.every=5 --set measure.games=20 --set measure.opponent=random@1";
    let summary = scratch.train("run", sparse);
    scratch.train("measured", &format!("{sparse} --set measure.every=3"));
    let score = column(&scratch, "measured/metrics.csv", "score")[2].unwrap();
    let born = &scratch.json("inspect run")["best_generation"];
    assert_contains_all(
        &summary,
        &[
            &format!("from generation {born} "),
            &format!("  {score:.3} "),
            "at generation 3:",
        ],
    );
    assert_contains(&scratch.text("run/report.html"), ", at generation 3</dd>");

    scratch.run("resume run --generations 6");
    scratch.train("unbroken", &format!("{sparse} --generations 6"));
    scratch.assert_same_run("run", "unbroken");
}

#[test]
fn the_printed_match_repeats_the_runs_measure() {
    let scratch = Scratch::new();
    let settings = "--set measure.opponent=heuristic --set tournament.opening_plies=6";
    let summary = scratch.train("run", &format!("othello {settings} --generations 1"));
    let command = summary
        .lines()
        .find(|line| line.contains("evoku pit"))
        .unwrap();
    assert_contains_all(command, &[" heuristic ", "--opening-plies 6"]);

    let arguments = command.trim().replace("evoku ", "").replace("2000", "2");
    let result = succeed(&mut scratch.command(&arguments)).stdout;
    assert_contains_all(&result, &["(depth 1)", "epsilon 0.1"]);
    assert_contains(&summary, "depth 1, epsilon 0.1");
    assert_contains(&scratch.text("run/report.html"), "depth 1, epsilon 0.1");
}
