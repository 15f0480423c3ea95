//! The genomes in `checkpoints` come from the configs beside them.

use crate::scratch::{Scratch, in_repository};
use evoku::store::Genome;
use std::fs;

/// The genomes that the sample runs start from.
const ANCESTORS: [&str; 3] = [
    "gomoku-regions-tuned",
    "draughts-planes-step-1",
    "draughts-planes",
];

/// Configs that train by the full search, a setting that makes a sample of each quick, and the hash
/// of the sample's genome. If that changes, the config no longer reproduces the shipped genome.
const SAMPLES: [(&str, &str, u32); 6] = [
    ("gomoku-regions", "learning.batch=64", 0x2b0c_5c24),
    ("gomoku-renju", "learning.batch=64", 0xa2f1_1cb3),
    (
        "gomoku-regions-long-search",
        "population.size=4",
        0x265e_bdb4,
    ),
    ("othello-full-search", "learning.batch=64", 0x3665_26ea),
    ("draughts-planes", "learning.batch=64", 0x013a_3f9e),
    ("draughts-large-planes", "learning.batch=64", 0xaff6_6f06),
];
const SHORT: &str = "--generations 1 --set tournament.rounds=2 --set search.nodes=200 \
    --set challenge.games=0 --set measure.games=0 --set learning.whiten=false";

fn shipped(file: &str) -> Vec<u8> {
    fs::read(in_repository(file)).unwrap()
}

/// A genome file holds its own CRC, so a second CRC might not tell two files apart.
fn hash(bytes: &[u8]) -> u32 {
    let add = |hash: u32, &byte: &u8| hash.wrapping_mul(31).wrapping_add(byte.into());
    bytes.iter().fold(0, add)
}

/// A whole run is too long for every test run, but a change to its games shows in the first few.
#[test]
fn samples_of_the_champions_runs_give_the_genomes_that_they_gave() {
    let scratch = Scratch::new();
    for name in ANCESTORS {
        let file = format!("checkpoints/{name}.genome");
        scratch.write(&file, shipped(&file));
    }
    let found = SAMPLES.map(|(name, setting, _)| {
        let config = String::from_utf8(shipped(&format!("checkpoints/{name}.toml"))).unwrap();
        scratch.write("sample.toml", config.split("[[stages]]").next().unwrap());
        scratch.run(&format!(
            "train sample.toml {SHORT} --set {setting} --out {name}"
        ));
        (name, hash(&scratch.read(&format!("{name}/best.genome"))))
    });
    assert_eq!(found, SAMPLES.map(|(name, _, hash)| (name, hash)));
}

#[test]
#[ignore = "trains for sixteen hours of CPU; use --release"]
fn the_shipped_genomes_come_from_their_configs() {
    let scratch = Scratch::new();
    let train = |run: &str| {
        scratch.write(&format!("{run}.toml"), shipped(&format!("{run}.toml")));
        scratch.run(&format!("train {run}.toml --out {run}"));
        scratch.read(&format!("{run}/best.genome"))
    };
    train("checkpoints/draughts-tuples-step-1");
    train("checkpoints/gomoku-lines");
    train("checkpoints/gomoku-regions");
    train("checkpoints/othello-full-search");

    // A genome comes after any that its run starts from.
    let names = [
        "gomoku-stones",
        "gomoku-window",
        "gomoku-patterns",
        "gomoku-lines-tuned",
        "gomoku-regions-tuned",
        "gomoku-regions-long-search",
        "gomoku-standard",
        "gomoku-renju",
        "draughts-planes-step-1",
        "draughts-planes",
        "draughts-large-planes",
        "othello-full-search-tuned",
        "draughts-tuples",
        "draughts-large-tuples",
        "othello-patterns-step-1",
        "othello-patterns-step-2",
        "othello-patterns",
        "othello-league",
        "othello-large-tuples",
        "tictactoe-board",
    ];
    for name in names {
        let genome = train(&format!("checkpoints/{name}"));
        // A file of an earlier format version is compared as it would be written today.
        let expected = Genome::from_bytes(&shipped(&format!("checkpoints/{name}.genome"))).unwrap();
        assert!(genome == expected.to_bytes(), "{name}");

        scratch.write(&format!("checkpoints/{name}.genome"), genome);
    }
}
