//! Released run folders resume to the same genes, and released exports import unchanged.
//!
//! Each folder in `runs` stopped after generation 4 of the `config.toml` in it.

use crate::support::{Fingerprint, copy_folder, evoku, fixture, hash_genes};
use std::fs;

/// Resumes to generation 12 in one go, and again by way of a checkpoint in today's format.
fn assert_resumes_to(name: &str, genes: u32, diversity: f64) {
    for stops in [&["12"][..], &["7", "12"]] {
        let scratch = tempfile::tempdir().unwrap();
        let run = scratch.path().join("run");
        copy_folder(&fixture("runs").join(name), &run);

        for stop in stops {
            evoku(scratch.path(), &["resume", "run", "--generations", stop]);
        }
        let expected = Fingerprint { genes, diversity };
        assert_eq!(Fingerprint::of_run(&run), expected, "stops: {stops:?}");
    }
}

/// This run has a hall of fame, and its opponent `rival.genome` exists only in the checkpoint.
#[test]
fn a_genetic_gomoku_run_with_opponents_resumes() {
    assert_resumes_to("gomoku-genetic-opponents", 0xfbff6e69, 0.106154);
}

#[test]
fn a_cma_renju_run_resumes() {
    assert_resumes_to("gomoku-cma", 0x1fa415ac, 0.470918);
}

#[test]
fn a_separable_cma_othello_run_resumes() {
    assert_resumes_to("othello-separable-cma", 0xf2a86807, 0.666534);
}

#[test]
fn an_antithetic_draughts_run_resumes() {
    assert_resumes_to("draughts-antithetic", 0x546572f1, 0.995084);
}

#[test]
fn a_self_adaptive_tictactoe_run_resumes() {
    assert_resumes_to("tictactoe-self-adaptive", 0x07dabad3, 0.434826);
}

#[test]
fn exports_import_unchanged() {
    /// The best genome of `gomoku-genetic-opponents` after generation 12.
    const EXPORTED_GENES: u32 = 0xfbff6e69;

    for name in ["gomoku.json", "gomoku.safetensors"] {
        let scratch = tempfile::tempdir().unwrap();
        fs::copy(fixture("exports").join(name), scratch.path().join(name)).unwrap();

        let printed = evoku(scratch.path(), &["import", name, "out.genome", "--json"]);
        let summary: serde_json::Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(summary["altered"], false, "{name}");
        assert_eq!(
            hash_genes(&scratch.path().join("out.genome")),
            EXPORTED_GENES,
            "{name}"
        );
    }
}
