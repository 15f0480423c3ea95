//! Run folders of format version 2 open whole. Between them they have every section of that version.
//!
//! Each folder in `tests/fixtures/v2` stopped after generation 4 of the `config.toml` in it.

use crate::support::{Fingerprint, copy_folder, evoku};
use evoku::store::Genome;
use std::path::{Path, PathBuf};

fn fixture(name: &str) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v2");
    fixtures.join(name)
}

fn resumed_to_8(name: &str) -> Fingerprint {
    let scratch = tempfile::tempdir().unwrap();
    let run = scratch.path().join("run");
    copy_folder(&fixture(name), &run);
    evoku(scratch.path(), &["resume", "run", "--generations", "8"]);
    Fingerprint::of_run(&run)
}

/// It began from a saved genome, logs its lineage, has a file of openings and has changed a setting.
#[test]
fn a_learning_run_resumes_to_the_same_genes() {
    let expected = Fingerprint {
        genes: 0x7860774f,
        diversity: 0.001983,
    };
    assert_eq!(resumed_to_8("learning"), expected);
}

/// The full search may change between releases, so only the network's genes are fixed.
#[test]
fn a_tuning_run_resumes_and_its_genome_keeps_its_settings() {
    assert_eq!(resumed_to_8("tuning").genes, 0xb1524c3a);

    let genome = fixture("tuning/best.genome");
    assert_eq!(Genome::load(&genome).unwrap().generation(), 1);
    let printed = evoku(&fixture("tuning"), &["inspect", "best.genome", "--json"]);
    let facts: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(facts["evolved_search"]["late_moves"], 2.6331663131713867);
}
