//! Othello, draughts and tic-tac-toe on the one trainer and player.

use crate::scratch::{Scratch, TINY, in_repository, succeed};

const GAMES: [&str; 3] = ["othello", "draughts", "tictactoe"];
/// The opponent and conditions of the Othello League, in which a tenth of the moves are random.
const LEAGUE: &str =
    "heuristic --game othello --depth 1 --epsilon 0.1 --openings none --games 2000";

fn score(arguments: &str) -> f64 {
    Scratch::new().json(&format!("pit {arguments}"))["score"]
        .as_f64()
        .unwrap()
}

#[test]
fn every_network_trains_resumes_to_the_same_bytes_and_pits() {
    let networks = [
        ("othello", "patterns"),
        ("othello", "tuples"),
        ("othello", "board"),
        ("draughts", "tuples"),
        ("draughts", "board"),
        ("tictactoe", "board"),
    ];
    for (game, kind) in networks {
        let scratch = Scratch::new();
        let train = format!("train {game} {TINY} --set network.kind={kind}");
        scratch.run(&format!("{train} --out whole --generations 4 --threads 2"));
        let mut scalar = scratch.command(&format!(
            "{train} --out resumed --generations 2 --threads 1"
        ));
        succeed(scalar.env("EVOKU_SIMD", "off"));
        scratch.run("resume resumed --generations 4");
        scratch.assert_same_run("whole", "resumed");
        assert_eq!(scratch.json("inspect whole/best.genome")["game"], game);
        assert_eq!(
            scratch.json("pit whole classic --depth 2 --games 4")["games"],
            4
        );
        scratch.run("export whole weights.json");
        scratch.run("import weights.json back.genome");
        assert_eq!(
            scratch.read("back.genome"),
            scratch.read("whole/best.genome")
        );
    }
}

#[test]
fn large_networks_learn_to_the_same_bytes_and_are_exported_and_drawn() {
    let runs = [
        ("othello-strong", "large-tuples", "a piece in the ending"),
        ("draughts-strong", "large-tuples", "a king in the ending"),
        ("draughts-champion", "planes", "a king in the ending"),
        ("othello-strong", "tuples", "<svg"),
    ];
    for (config, kind, figure) in runs {
        let scratch = Scratch::new();
        let train = format!(
            "train {config} {TINY} --set network.kind={kind} --set network.phases=1 \
             --set tournament.rounds=1"
        );
        scratch.run(&format!("{train} --out whole --generations 2 --threads 2"));
        let mut scalar = scratch.command(&format!(
            "{train} --out resumed --generations 1 --threads 1"
        ));
        succeed(scalar.env("EVOKU_SIMD", "off"));
        scratch.run("resume resumed --generations 2");
        scratch.assert_same_run("whole", "resumed");
        assert!(scratch.text("whole/report.html").contains(figure));

        scratch.run("export whole weights.safetensors");
        scratch.run("import weights.safetensors back.genome");
        assert!(scratch.read("back.genome") == scratch.read("whole/best.genome"));
    }
}

#[test]
fn every_game_counts_its_lines() {
    for (game, nodes) in GAMES.into_iter().zip([1396, 7482, 15120]) {
        assert_eq!(
            Scratch::new().json(&format!("perft --game {game} --depth 5"))["nodes"],
            nodes
        );
    }
}

#[test]
fn a_network_or_player_of_another_game_is_refused() {
    let scratch = Scratch::new();
    scratch.fails(
        2,
        "train tictactoe --set network.kind=tuples",
        &["network.kind", "write board"],
    );
    scratch.fails(
        2,
        "train othello --set network.kind=stones",
        &["network.kind", "tuples"],
    );
    scratch.fails(
        2,
        "pit heuristic classic --game draughts",
        &["no `heuristic` player"],
    );
}

#[test]
fn the_champions_met_no_fixed_opponent() {
    for game in GAMES {
        let champion = Scratch::new().json(&format!("inspect champion --game {game}"));
        assert_eq!(champion["trained_against"], serde_json::json!([]));
    }
}

#[test]
fn the_shipped_genomes_keep_their_strength() {
    assert!(score("champion-2 champion-1 --games 400") > 0.66);
    assert!(score("champion champion-2 --nodes 300 --openings balanced --games 60") > 0.5);
    assert!(score("champion champion-2 --game draughts --depth 2 --games 200") > 0.55);

    let league = in_repository("checkpoints/othello-league.genome");
    let league = shell_words::quote(league.to_str().unwrap());
    assert!(score(&format!("{league} {LEAGUE}")) > 0.96);
    assert!(score(&format!("champion-1 {LEAGUE}")) > 0.8);
    assert!(score(&format!("champion-2 {LEAGUE}")) > 0.84);
    for game in ["othello", "draughts"] {
        assert!(
            score(&format!("champion-1 classic --game {game} --games 200")) > 0.55,
            "{game}"
        );
        let rivals = format!("champion-2 champion-1 --game {game} --depth 2 --games 200");
        assert!(score(&rivals) > 0.6, "{game}");
    }
}
