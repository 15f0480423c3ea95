//! The same config and seed give the same bytes, however the run is carried out.

use crate::learning::{FREE_WINDOW, LINES};
use crate::scratch::{Scratch, TINY, in_repository, names_in, succeed};
use evoku::config::Config;
use std::{collections::BTreeSet, fs};

/// Expects the same files from a run with other threads, with less SIMD, and with a stop midway.
fn check_sameness(settings: &str) {
    let scratch = Scratch::new();
    let train = |out: &str, flags: &str| format!("train {TINY} {settings} --out {out} {flags}");
    scratch.run(&train("plain", "--generations 6 --threads 2"));
    let mut scalar = scratch.command(&train("scalar", "--generations 6 --threads 1"));
    let printed = succeed(scalar.env("EVOKU_SIMD", "off"));
    assert!(printed.stderr.contains("SIMD off"));
    scratch.assert_same_run("plain", "scalar");
    let mut narrow = scratch.command(&train("narrow", "--generations 6 --threads 1"));
    succeed(narrow.env("EVOKU_SIMD", "avx2"));
    scratch.assert_same_run("plain", "narrow");
    scratch.run(&train("resumed", "--generations 2"));
    scratch.run("resume resumed/checkpoint.bin --generations 6 --threads 3");
    scratch.assert_same_run("plain", "resumed");
    scratch.run(&train("other", "--generations 6 --seed 0"));
    assert_ne!(
        scratch.text("plain/metrics.csv"),
        scratch.text("other/metrics.csv")
    );
}

#[test]
fn for_every_strategy() {
    for kind in ["genetic", "antithetic", "cma", "separable-cma"] {
        check_sameness(&format!("--set strategy.kind={kind}"));
    }
    check_sameness(
        "--set mutation.kind=self-adaptive --set selection.kind=tournament \
         --set crossover.kind=two-point",
    );
}

#[test]
fn for_every_network() {
    check_sameness("--set network.kind=stones --set tournament.openings=random");
    check_sameness("--set network.kind=board --set crossover.kind=per-neuron");
    check_sameness(
        "--set network.kind=patterns --set network.hidden=2 --set board.rule=renju \
         --set board.size=11",
    );
}

#[test]
fn with_learning() {
    check_sameness(LINES);
    check_sameness(FREE_WINDOW);
    check_sameness(&format!(
        "{LINES} --set population.size=1 --set tournament.rounds=4"
    ));
    check_sameness(&format!(
        "{LINES} --set learning.start=3 --set tournament.opponents=classic --set population.size=3"
    ));
}

#[test]
fn for_every_tournament() {
    check_sameness(
        "--set tournament.format=knock-out --set challenge.candidate=winner \
         --set tournament.epsilon=0.1",
    );
    check_sameness(
        "--set tournament.format=sampled --set tournament.sample=2 --set tournament.hall_of_fame=2",
    );
    check_sameness(
        "--set tournament.format=none --set tournament.opponents=classic@300nodes \
         --set search.threats=true",
    );
}

/// The fixture was written by the first release. It must open whole and go on as it would have.
#[test]
fn a_version_1_run_resumes_to_the_same_genome() {
    let scratch = Scratch::new();
    for file in [
        "checkpoint.bin",
        "config.toml",
        "metrics.csv",
        "best.genome",
        "resumed-to-6.genome",
    ] {
        scratch.write(
            &format!("old/{file}"),
            fs::read(in_repository("tests/fixtures/v1").join(file)).unwrap(),
        );
    }
    scratch.run("train old/config.toml --out again");
    assert_eq!(
        scratch.genes("again/best.genome"),
        scratch.genes("old/best.genome")
    );
    scratch.run("resume old --generations 6");
    assert_eq!(
        scratch.genes("old/best.genome"),
        scratch.genes("old/resumed-to-6.genome")
    );
}

/// A config's keys, as in `population.size`.
fn keys_of(text: &str) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for (name, value) in text.parse::<toml::Table>().unwrap() {
        match value.as_table() {
            Some(table) => keys.extend(table.keys().map(|key| format!("{name}.{key}"))),
            None => _ = keys.insert(name),
        }
    }
    keys
}

/// A config that lacks a key of version 1 follows its game's defaults, which may be retuned. One
/// that has them all takes the later keys from the schema, whose defaults never change.
#[test]
fn every_shipped_genome_has_a_config_that_sets_every_key() {
    let scratch = Scratch::new();
    let version_1 = fs::read_to_string(in_repository("tests/fixtures/v1/config.toml")).unwrap();
    let genomes: Vec<_> = names_in(&in_repository("checkpoints"))
        .into_iter()
        .filter(|name| name.ends_with(".genome"))
        .collect();
    assert!(!genomes.is_empty());
    for genome in genomes {
        let path = in_repository("checkpoints").join(&genome);
        let text = fs::read_to_string(path.with_extension("toml")).unwrap();
        assert!(keys_of(&text).is_superset(&keys_of(&version_1)), "{genome}");

        scratch.write("shipped.genome", fs::read(path).unwrap());
        let config = Config::parse(&text).unwrap();
        let resolved: toml::Table = config.to_string().parse().unwrap();
        assert_eq!(
            scratch.json("inspect shipped.genome")["seed"].as_i64(),
            resolved["seed"].as_integer()
        );
    }
}
