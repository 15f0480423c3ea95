//! `examples/own_strategy.rs` and `examples/ask_and_tell.rs`: a user's own algorithm.

use crate::{
    Test, assert_survives_kills, example,
    scratch::{Scratch, succeed},
};
use std::collections::BTreeSet;

pub const TESTS: &[Test] = &[
    ("own_algorithm::strategy_resumes", strategy_resumes),
    ("own_algorithm::operator_resumes", operator_resumes),
    ("own_algorithm::is_used", is_used),
    (
        "own_algorithm::is_named_if_unregistered",
        is_named_if_unregistered,
    ),
    (
        "own_algorithm::ask_and_tell_improves",
        ask_and_tell_improves,
    ),
];

const OPERATOR: &str = "--set crossover.kind=blend";
const STRATEGY: &str = "--set strategy.kind=cross-entropy";

fn own_strategy() -> Scratch {
    Scratch::for_program(|| example("own_strategy"))
}

/// Each generation depends on the saved means and variances, and on the `[custom]` key.
fn strategy_resumes() {
    let settings = format!("{STRATEGY} --set custom.smoothing=0.6");
    assert_survives_kills(&own_strategy(), &settings);
}

fn operator_resumes() {
    assert_survives_kills(&own_strategy(), OPERATOR);
}

fn is_used() {
    let scratch = own_strategy();
    let smoother = format!("{STRATEGY} --set custom.smoothing=0.1");
    let variants = ["", OPERATOR, STRATEGY, &smoother];

    let mut histories = BTreeSet::new();
    for (index, settings) in variants.iter().enumerate() {
        scratch.train(&format!("run-{index}"), settings);
        histories.insert(scratch.text(&format!("run-{index}/metrics.csv")));
    }
    assert_eq!(histories.len(), variants.len());
}

/// Only training needs the strategy: the run's genomes play in any program that has their game.
fn is_named_if_unregistered() {
    let own = own_strategy();
    own.train("run", STRATEGY);
    let built_in = Scratch::new();
    let run = own.path("run");
    let run = shell_words::quote(run.to_str().unwrap());

    built_in.refuses(&format!("resume {run} --generations 4"), "`cross-entropy`");
    let result = built_in.json(&format!("pit {run} classic --games 2"));
    assert_eq!(result["games"], 2);
}

fn ask_and_tell_improves() {
    let printed = succeed(&mut example("ask_and_tell")).stdout;
    let score = |label: &str| -> f64 {
        let found = printed.lines().find_map(|line| line.strip_prefix(label));
        found.unwrap().parse().unwrap()
    };
    assert!(score("after: ") > score("before: ") + 0.05, "{printed}");
}
