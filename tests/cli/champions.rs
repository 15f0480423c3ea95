//! Which genome `champion` stands for, and the openings that it finds level.

use crate::scratch::{Scratch, assert_contains, in_repository};
use evoku::store::Genome;

fn shipped(name: &str) -> Vec<f32> {
    let path = in_repository(&format!("checkpoints/{name}.genome"));
    Genome::load(path).unwrap().genes().to_vec()
}

fn genes_of(player: &str) -> Vec<f32> {
    let scratch = Scratch::new();
    scratch.run(&format!("export {player} player.safetensors"));
    scratch.run("import player.safetensors player.genome");
    scratch.genes("player.genome")
}

#[test]
fn champion_2_is_for_good_the_champion_of_format_version_2() {
    for (game, name) in [
        ("gomoku", "gomoku-lines-tuned"),
        ("othello", "othello-large-tuples"),
        ("draughts", "draughts-large-tuples"),
        ("tictactoe", "tictactoe-board"),
    ] {
        assert!(
            genes_of(&format!("champion-2 --game {game}")) == shipped(name),
            "{game}"
        );
    }
}

#[test]
fn in_a_config_that_was_stored_before_it_champion_means_champion_2() {
    let scratch = Scratch::new();
    let flags = "--generations 1 --set population.size=4 --set measure.games=0";
    let genes_against = |opponent: &str, run: &str, is_earlier: bool| {
        let config = scratch.run(&format!(
            "train quick {flags} --set tournament.opponents={opponent} --set tournament.rounds=4 \
             --set tournament.speed_bonus=5 --set tournament.format=none --dry-run"
        ));
        let edition = "champion_edition = 3\n";
        assert_contains(&config, edition);
        scratch.write(
            "stored.toml",
            config.replace(edition, if is_earlier { "" } else { edition }),
        );
        scratch.run(&format!("train stored.toml --out {run}"));
        scratch.text(&format!("{run}/metrics.csv"))
    };
    let second = genes_against("champion-2", "second", false);
    assert_eq!(genes_against("champion", "earlier", true), second);
    assert_ne!(genes_against("champion", "today", false), second);
}

#[test]
fn a_level_opening_is_even_in_a_long_search() {
    let scratch = Scratch::new();
    let openings = scratch.run("openings --level --count 2 --notation letters --threads 2");
    assert_eq!(openings.lines().count(), 2);
    for opening in openings.lines() {
        let analysis = scratch.json(&format!("analyze --nodes 50000 --moves '{opening}'"));
        let chance = analysis["win_chance"].as_f64().unwrap();
        assert!((0.35..0.65).contains(&chance), "{opening}: {chance}");
    }

    // A match plays the same ones, whatever its threads.
    scratch.write("level.txt", openings);
    let pit = "pit classic champion-1 --games 4 --threads 1 --record";
    scratch.run(&format!("{pit} listed.txt --openings level.txt"));
    scratch.run(&format!("{pit} found.txt --openings Level"));
    assert_eq!(scratch.text("listed.txt"), scratch.text("found.txt"));
}

#[test]
fn level_openings_need_a_champion_that_gives_a_chance() {
    let scratch = Scratch::new();
    scratch.fails(
        2,
        "openings --level --game tictactoe",
        &["chance of winning", "balanced"],
    );
    scratch.fails(
        2,
        "pit classic random --openings level --opening-rule swap2",
        &["Swap2"],
    );
}
