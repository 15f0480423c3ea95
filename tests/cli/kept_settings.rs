//! What a run keeps of its ancestors and its stored config, and what it says of its settings.

use crate::scratch::{Scratch, TINY, assert_contains, in_repository, succeed};
use serde_json::Value;

const LEARNER: &str = "tictactoe --set strategy.kind=genetic --set learning.kind=td";

fn resolved(scratch: &Scratch, options: &str) -> Value {
    scratch.json(&format!("train --dry-run {options}"))["config"].take()
}

fn notes(scratch: &Scratch, arguments: &str) -> String {
    succeed(&mut scratch.command(arguments)).stderr
}

#[test]
fn new_draughts_runs_have_todays_rules_and_stored_ones_their_own() {
    let scratch = Scratch::new();
    assert_eq!(resolved(&scratch, "draughts")["rules_edition"], 2);
    let stored = std::fs::read(in_repository("checkpoints/draughts-tuples-step-1.toml")).unwrap();
    scratch.write("stored.toml", stored);
    assert_eq!(resolved(&scratch, "stored.toml")["rules_edition"], 1);

    // Random moves reach the endings in which the editions differ.
    let game_lengths = |edition: u32| {
        let options = "draughts --set search.depth=1 --set tournament.epsilon=1 \
                       --set tournament.rounds=20 --generations 1";
        let out = format!("edition-{edition}");
        scratch.train(&out, &format!("{options} --set rules_edition={edition}"));
        scratch.text(&format!("{out}/metrics.csv"))
    };
    assert_ne!(game_lengths(1), game_lengths(2));
}

#[test]
fn analysis_counts_an_ending_by_the_published_rules() {
    let moves = "c1-d2 h8-g7 a7-b8 g7-f8 d2-c1 f8-g7 b8-a7 g7-h8 a7-g1 h8-f6 c1-d2";
    let command = format!("analyze --game draughts --position W:WKc1,a7:BKh8 --moves '{moves}'");
    Scratch::new().refuses(&command, "move 11: `c1-d2` follows the end");
}

#[test]
fn going_on_from_a_tuned_genome_keeps_its_search_settings() {
    let scratch = Scratch::new();
    scratch.run("export champion tuned.json --game tictactoe");
    let mut export: Value = serde_json::from_str(&scratch.text("tuned.json")).unwrap();
    export["search_genes"] = vec![0.5, -0.25].into();
    scratch.write("tuned.json", export.to_string());
    scratch.run("import tuned.json tuned.genome");
    let settings = |player| scratch.json(&format!("inspect {player}"))["evolved_search"].take();
    assert!(settings("tuned.genome").is_object());

    scratch.train("run", "--from tuned.genome");
    assert_eq!(settings("run"), settings("tuned.genome"));
    scratch.run("resume run --generations 4");
    assert_eq!(settings("run/checkpoint.bin"), settings("tuned.genome"));
}

#[test]
fn going_on_from_a_genome_that_learned_keeps_learning() {
    let scratch = Scratch::new();
    for champion in ["champion", "champion-2"] {
        let config = resolved(&scratch, &format!("--from {champion}"));
        assert_eq!(config["learning"]["kind"], "td");
        assert_eq!(config["learning"]["rate"], 0.001);
        let notes = notes(&scratch, &format!("train --dry-run --from {champion}"));
        assert!(!notes.contains("warning"), "{notes}");
    }
    assert_eq!(
        resolved(&scratch, "--from champion-2")["mutation"]["rate"],
        0.05
    );

    let schedule = "--set learning.rate=0.5 --set learning.final_rate=0.25 \
                    --set learning.start=1 --set learning.decay_generations=4";
    scratch.train("parent", &format!("{LEARNER} {schedule}"));
    let learning = &resolved(&scratch, "--from parent")["learning"];
    assert_eq!(learning["start"], 0);
    assert_eq!(learning["rate"], 0.375);
    assert_eq!(learning["decay_generations"], 2);
    let from_file = resolved(&scratch, "--from parent/best.genome");
    assert_eq!(from_file["learning"]["kind"], "td");

    // A stored config, and a way of the user's own, stay as they are.
    let stored = std::fs::read(in_repository("checkpoints/tictactoe-board.toml")).unwrap();
    let stored = String::from_utf8(stored).unwrap();
    scratch.write("stored.toml", stored.replace("antithetic", "genetic"));
    for options in ["stored.toml", "--set strategy.kind=cma"] {
        let config = resolved(&scratch, &format!("{options} --from parent"));
        assert_eq!(config["learning"]["kind"], "none");
    }
}

#[test]
fn a_run_from_a_genome_announces_the_settings_of_its_first_stage() {
    let scratch = Scratch::new();
    for (kind, key, announced) in [
        ("td", "learning.rate", "from the rate 0.2500"),
        ("none", "mutation.sigma", "mutation.sigma = 0.25;"),
    ] {
        let stages = format!("{key} = 0.25\n[[stages]]\nfrom_generation = 2\n{key} = 0.5\n");
        scratch.write("stages.toml", stages);
        let flags = format!("--dry-run --from champion-2 --set learning.kind={kind}");
        let notes = notes(&scratch, &format!("train stages.toml {flags}"));
        assert!(notes.contains(announced), "{notes}");
    }
}

#[test]
fn an_exported_population_plays_under_a_change_that_is_due() {
    let scratch = Scratch::new();
    scratch.train("run", "tictactoe --set strategy.kind=genetic --lineage");
    scratch.run("resume run --set population.size=4 --set tournament.rounds=3");
    scratch.run("export run population.csv --population");
    scratch.run("resume run --generations 4");

    let fitness = |file: &str| -> Vec<f64> {
        let text = scratch.text(file);
        let mut header = text.lines().next().unwrap().split(',');
        let column = header.position(|name| name == "fitness").unwrap();
        let number = |row: &str| row.split(',').nth(column).unwrap().parse().unwrap();
        text.lines().skip(1).map(number).collect()
    };
    let (exported, played) = (fitness("population.csv"), fitness("run/lineage.csv"));
    assert_eq!(exported.len(), 4);
    for (exported, played) in exported.iter().zip(&played[played.len() - 4..]) {
        assert!((exported - played).abs() < 1e-3, "{exported} and {played}");
    }
}

#[test]
fn a_run_that_takes_no_gradient_step_is_labelled_as_evolved() {
    let scratch = Scratch::new();
    for (run, options, method) in [
        ("no-rate", "--set learning.rate=0", "evolution"),
        ("no-reuse", "--set learning.reuse=0", "evolution"),
        ("learned", "", "evolution+learning"),
    ] {
        scratch.train(run, &format!("{LEARNER} {options}"));
        assert_eq!(scratch.json(&format!("inspect {run}"))["method"], method);
    }
    let final_rate = |options| resolved(&scratch, options)["learning"]["final_rate"].take();
    assert_eq!(final_rate("strong --set learning.rate=0"), 0.0);
    let rising = "strong --set learning.rate=0 --set learning.final_rate=0.5";
    assert_eq!(final_rate(rising), 0.5);
}

#[test]
fn a_config_that_tune_wrote_draws_no_warning_unless_it_is_edited() {
    let scratch = Scratch::new();
    let tune = "tune champion --game tictactoe --set measure.games=0 --dry-run";
    let printed = succeed(&mut scratch.command(tune));
    assert!(!printed.stderr.contains("warning"), "{}", printed.stderr);
    scratch.write("tuned.toml", &printed.stdout);
    let said = notes(&scratch, "train tuned.toml --dry-run");
    assert!(!said.contains("warning"), "{said}");

    let edited = printed.stdout.replace("elites = 2", "elites = 7");
    scratch.write("edited.toml", edited);
    assert_contains(&notes(&scratch, "train edited.toml --dry-run"), "no effect");
}

#[test]
fn a_default_that_a_small_population_caps_is_stated() {
    let said = notes(&Scratch::new(), &format!("train --dry-run {TINY}"));
    assert_contains(&said, "selection.parents = 12 acts as 3");
    assert!(!said.contains("warning"), "{said}");
}
