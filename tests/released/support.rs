//! Runs the binary, and sums up what a run made.

use assert_cmd::assert::OutputAssertExt;
use evoku::store::Genome;
use serde::Deserialize;
use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

/// What a run made, in terms that do not depend on the format of its files.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Fingerprint {
    /// The hash of the best genome's genes.
    pub genes: u32,
    /// The last generation's diversity, which depends on every gene in the population.
    pub diversity: f64,
}

impl Fingerprint {
    pub fn of_run(run: &Path) -> Self {
        #[derive(Deserialize)]
        struct Row {
            diversity: f64,
        }

        let mut metrics = csv::Reader::from_path(run.join("metrics.csv")).unwrap();
        let last_row: Row = metrics.deserialize().last().unwrap().unwrap();
        Self {
            genes: hash_genes(&run.join("best.genome")),
            diversity: last_row.diversity,
        }
    }
}

/// The CRC-32 of a genome's genes, each as four little-endian bytes.
pub fn hash_genes(genome: &Path) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for gene in Genome::load(genome).unwrap().genes() {
        hasher.update(&gene.to_le_bytes());
    }
    hasher.finalize()
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

/// Runs `evoku` in `folder`, expects success, and returns stdout.
pub fn evoku(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_evoku"));
    command.args(arguments).current_dir(folder);
    let finished = command.assert().success();
    String::from_utf8(finished.get_output().stdout.clone()).unwrap()
}

pub fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let source = entry.unwrap().path();
        let copy = to.join(source.file_name().unwrap());
        if source.is_dir() {
            copy_folder(&source, &copy);
        } else {
            fs::copy(&source, &copy).unwrap();
        }
    }
}
