//! Learning from the full search, by one genome on many threads.

use crate::scratch::{Scratch, succeed};

const LONE_LEARNER: &str = "--set population.size=1 --set learning.kind=td \
    --set tournament.hall_of_fame=0 --set tournament.rounds=3 --set challenge.games=0 \
    --set measure.games=0 --set learning.batch=16 --set learning.shards=3 \
    --set learning.skip_forced=true --set search.nodes=100 --set learning.reuse=1";

/// The first has a gradient for every gene, and the second only for the entries that a batch reads.
/// The third learns as the draughts `champion` did.
const NETWORKS: [&str; 3] = [
    "quick --set network.kind=regions --set board.size=9",
    "draughts-strong --set network.phases=1",
    "draughts-champion --set learning.whiten=true --set learning.weight_decay=0.1 \
        --set learning.sampled_plies=20 --set learning.cut_after=30",
];

#[test]
fn threads_and_stops_do_not_change_the_genes() {
    for network in NETWORKS {
        let scratch = Scratch::new();
        let train = format!("train {network} {LONE_LEARNER}");
        scratch.run(&format!("{train} --generations 3 --threads 1 --out whole"));
        scratch.run(&format!("{train} --generations 2 --threads 3 --out parts"));
        let earlier = scratch.genes("parts/best.genome");
        scratch.run("resume parts --generations 3 --threads 2 --set challenge.games=0");
        assert_eq!(
            scratch.read("whole/checkpoint.bin"),
            scratch.read("parts/checkpoint.bin")
        );
        assert_ne!(earlier, scratch.genes("parts/best.genome"));
    }
}

#[test]
fn each_setting_has_an_effect() {
    let scratch = Scratch::new();
    let genes_with = |run: &str, flags: &str| {
        let network = NETWORKS[0];
        scratch.run(&format!(
            "train {network} {LONE_LEARNER} --generations 1 --out {run} {flags}"
        ));
        scratch.genes(&format!("{run}/best.genome"))
    };
    let usual = genes_with("usual", "");
    for setting in [
        "search.nodes=200",
        "search.genes=[2,2,0,0,0,-2,-2]",
        "search.whole_iterations=true",
        "search.afresh=true",
        "learning.cut_after=10",
        "learning.sampled_plies=10",
        "learning.weight_decay=0.1",
        "learning.skip_forced=false",
        "learning.rank_noise=0",
    ] {
        let (key, _) = setting.split_once('=').unwrap();
        assert_ne!(
            genes_with(key, &format!("--set {setting}")),
            usual,
            "{setting}"
        );
    }

    // Shards change only the order in which a gradient is summed.
    let unsharded = genes_with("unsharded", "--set learning.shards=1");
    let is_close = |(one, other): &(&f32, &f32)| (*one - *other).abs() < 1e-3;
    let close = usual.iter().zip(&unsharded).filter(is_close).count();
    assert!(close > usual.len() * 999 / 1000, "{close}");
}

#[test]
fn whitening_changes_the_genes_or_else_draws_a_warning() {
    let scratch = Scratch::new();
    let train = |network: &str, run: &str, whiten: bool| {
        let flags = format!("--generations 1 --out {run} --set learning.whiten={whiten}");
        let command = format!("train {network} {LONE_LEARNER} {flags}");
        let notes = succeed(&mut scratch.command(&command)).stderr;
        let is_warned = notes.contains("has no layer to whiten");
        (scratch.genes(&format!("{run}/best.genome")), is_warned)
    };
    for (network, has_layer) in [("draughts-champion", true), ("draughts-strong", false)] {
        let (plain, _) = train(network, &format!("{network}-plain"), false);
        let (whitened, is_warned) = train(network, &format!("{network}-whitened"), true);
        assert_eq!(whitened != plain, has_layer, "{network}");
        assert_eq!(is_warned, !has_layer, "{network}");
    }
}

#[test]
fn sampled_moves_make_games_differ() {
    let distinct_games = |sampled_plies: usize| {
        let scratch = Scratch::new();
        scratch.run(&format!(
            "train draughts-champion {LONE_LEARNER} --generations 1 --out run \
             --set tournament.opening_plies=0 --set learning.epsilon=0 --set learning.rank_noise=0 \
             --set learning.sampled_plies={sampled_plies}"
        ));
        let metrics = scratch.text("run/metrics.csv");
        let row = metrics.lines().nth(1).unwrap();
        row.split(',').nth(2).unwrap().parse::<usize>().unwrap()
    };
    assert_eq!(distinct_games(0), 1);
    assert_eq!(distinct_games(40), 6);
}

#[test]
fn a_genome_keeps_the_stated_search_genes() {
    let scratch = Scratch::new();
    let network = NETWORKS[0];
    scratch.run(&format!(
        "train {network} {LONE_LEARNER} --generations 1 --out run --set search.genes=[0.5,-1]"
    ));
    scratch.run("export run run.json");
    let export: serde_json::Value = serde_json::from_str(&scratch.text("run.json")).unwrap();
    assert_eq!(export["search_genes"], serde_json::json!([0.5, -1.0]));
    let facts = scratch.run("inspect run/best.genome");
    assert!(facts.contains("search settings") && !facts.contains("evolved"));
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let scratch = Scratch::new();
    let too_many = format!("search.genes=[{}]", "0,".repeat(99));
    for (setting, words) in [
        ("search.nodes=100", ["search.nodes", "learning.kind"]),
        (&too_many, ["search.genes", "shorten"]),
        ("search.genes=[nan]", ["search.genes", "out of range"]),
        ("search.genes=wide", ["search.genes", "a list of numbers"]),
        (
            "learning.skip_forced=true",
            ["learning.skip_forced", "search.nodes"],
        ),
    ] {
        scratch.fails(2, &format!("train quick --set {setting}"), &words);
    }
}

#[test]
fn large_planes_grows_from_planes_and_goes_on_learning_alone() {
    let scratch = Scratch::new();
    let short = "--generations 1 --set tournament.rounds=1";
    scratch.run(&format!("train draughts-champion {short} --out small"));
    let grow = "--from small --set network.kind=large-planes --set learning.rate=0";
    scratch.run(&format!(
        "train {grow} --set learning.final_rate=0 {short} --out large"
    ));
    let small = scratch.genes("small/best.genome");
    assert!(scratch.genes("large/best.genome") == small.repeat(8));

    let from_file = "train --from large/best.genome";
    scratch.run(&format!("{from_file} {short} --out further"));
    assert!(scratch.text("further/config.toml").contains("\nsize = 1\n"));
    let shrink = format!("{from_file} --set network.kind=planes");
    scratch.fails(2, &shrink, &["network differs"]);
}
