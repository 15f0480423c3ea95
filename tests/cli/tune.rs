//! `evoku tune`, which evolves a player's search settings.

use crate::scratch::{Scratch, assert_contains, in_repository};

/// A tuning run of a few games a generation.
const SMALL: &str = "--nodes 60 --set population.size=4 --set tournament.rounds=2 \
    --set measure.games=2";

/// A learned network, whose games at 60 nodes depend on its search settings.
fn untuned_player() -> Vec<u8> {
    std::fs::read(in_repository("checkpoints/othello-large-tuples.genome")).unwrap()
}

#[test]
fn a_tuning_run_resumes_to_the_same_bytes_and_leaves_the_network_alone() {
    let scratch = Scratch::new();
    scratch.write("player.genome", untuned_player());
    let tune = format!("tune player.genome {SMALL}");
    scratch.run(&format!("{tune} --out whole --generations 6 --threads 2"));
    scratch.run(&format!("{tune} --out resumed --generations 2 --threads 1"));

    // The run has its own copy of the player.
    let network = scratch.genes("player.genome");
    let before = scratch.json("inspect player.genome");
    std::fs::remove_file(scratch.path("player.genome")).unwrap();
    scratch.run("resume resumed --generations 6");
    scratch.assert_same_run("whole", "resumed");

    assert!(scratch.genes("whole/best.genome") == network);
    let after = scratch.json("inspect whole/best.genome");
    assert_eq!(after["method"], before["method"]);
    assert!(before["evolved_search"].is_null());
    assert_ne!(after["evolved_search"]["late_moves"].as_f64().unwrap(), 3.0);
    let report = scratch.text("whole/report.html");
    assert_contains(&report, "search settings");
    assert_contains(&report, "<th>late_moves</th><td>3</td>");

    for file in ["tuned.json", "tuned.safetensors"] {
        scratch.run(&format!("export whole {file}"));
        scratch.run(&format!("import {file} back.genome --force"));
        assert!(scratch.read("back.genome") == scratch.read("whole/best.genome"));
    }
}

#[test]
fn tuning_keeps_a_players_tolls_and_blending() {
    let scratch = Scratch::new();
    scratch.run("export champion-1 player.json");
    let mut export: serde_json::Value = serde_json::from_str(&scratch.text("player.json")).unwrap();
    let mut tuned_with = |run: &str, fixed: &[f64]| {
        export["search_genes"] = [&[0.0; 23], fixed].concat().into();
        scratch.write("player.json", export.to_string());
        scratch.run("import player.json player.genome --force");
        scratch.run(&format!(
            "tune player.genome --nodes 200 --games 32 --set measure.games=0 --out {run}"
        ));
        scratch.json(&format!("inspect {run}/best.genome"))["evolved_search"].take()
    };
    let without = tuned_with("without", &[]);
    let with = tuned_with("with", &[0.5, 0.0, 2.0, 0.0, 0.0, 0.25]);
    assert!(without["toll_by_moves"].is_null());
    assert_eq!(with["toll_by_moves"], 2.0);
    assert!(without["estimate_share"].is_null());
    assert_eq!(with["estimate_share"], 0.25);
    // The tolls changed the games by which the other settings were tuned.
    assert_ne!(with["late_moves"], without["late_moves"]);
}

#[test]
fn the_gomoku_champion_is_the_shipped_network_with_evolved_settings() {
    let scratch = Scratch::new();
    let shipped = in_repository("checkpoints/gomoku-regions-tuned.genome");
    scratch.write("shipped.genome", std::fs::read(shipped).unwrap());
    scratch.run("export champion champion.json");
    scratch.run("import champion.json champion.genome");
    assert!(scratch.genes("champion.genome") == scratch.genes("shipped.genome"));
    assert!(scratch.json("inspect champion")["evolved_search"].is_object());
}

#[test]
fn search_settings_change_the_full_search_and_not_the_plain_one() {
    let scratch = Scratch::new();
    let mut export: serde_json::Value = {
        scratch.run("export champion champion.json");
        serde_json::from_str(&scratch.text("champion.json")).unwrap()
    };
    export["search_genes"] = serde_json::json!([3.0, 3.0, 3.0, 3.0]);
    scratch.write("cautious.json", export.to_string());
    scratch.run("import cautious.json cautious.genome");

    let analyse = |player: &str, limit: &str| {
        let result = scratch.json(&format!("analyze {player} --moves h8h7g6g7 {limit}"));
        (result["score"].clone(), result["pv"].clone())
    };
    for (limit, is_same) in [("--depth 3", true), ("--nodes 5000", false)] {
        let results = ["champion", "cautious.genome"].map(|player| analyse(player, limit));
        assert_eq!(results[0] == results[1], is_same, "{limit}");
    }

    export["search_genes"] = vec![0.0; 100].into();
    scratch.write("later.json", export.to_string());
    scratch.fails(2, "import later.json later.genome", &["search_genes"]);
}

#[test]
fn every_game_and_an_evolved_genome_can_be_tuned() {
    let scratch = Scratch::new();
    for game in ["gomoku", "othello", "draughts", "tictactoe"] {
        let tune = format!("tune champion-1 --game {game} {SMALL} --games 8 --out {game}");
        let printed = scratch.assert(&tune).success().get_output().stderr.clone();
        assert!(!String::from_utf8_lossy(&printed).contains("no effect"));
        assert_eq!(scratch.json(&format!("inspect {game}"))["total_games"], 8);
        scratch.run(&format!("pit {game} champion-1 --nodes 50 --games 2"));
    }
}

#[test]
fn what_cannot_be_tuned_is_refused_at_the_start() {
    let scratch = Scratch::new();
    for (command, words) in [
        ("tune classic", "no genome"),
        ("tune champion --set search.nodes=0", "search.nodes"),
        (
            "tune champion --set population.start_from=champion",
            "tuning.player",
        ),
        ("train quick --set search.nodes=100", "plain search"),
    ] {
        scratch.refuses(&format!("{command} --out run"), words);
        assert!(!scratch.path("run").exists());
    }
}
