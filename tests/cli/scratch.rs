//! Runs the real binary in a scratch folder.

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

/// Settings that make a generation take milliseconds.
pub const TINY: &str =
    "--set population.size=6 --set challenge.games=4 --set measure.games=4 --set measure.every=1";

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// `evoku` with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evoku"));
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(self.0.path());
        command
    }

    pub fn assert(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// Trains a tiny run of three generations, with `options` over its settings.
    pub fn train(&self, out: &str, options: &str) -> String {
        self.run(&format!(
            "train {TINY} --set generations=3 --threads 1 --out {out} {options}"
        ))
    }

    /// Expects bad input, with this in the message and a fix.
    pub fn refuses(&self, arguments: &str, expected: &str) {
        self.fails(2, arguments, &[expected, "fix: "]);
    }

    /// Expects success, and returns stdout.
    pub fn run(&self, arguments: &str) -> String {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        assert!(
            status.success(),
            "evoku {arguments}: {}",
            String::from_utf8_lossy(&stderr)
        );
        String::from_utf8(stdout).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Expects this exit code, nothing on stdout, and each of `words` on stderr.
    pub fn fails(&self, code: i32, arguments: &str, words: &[&str]) {
        let Output {
            status,
            stdout,
            stderr,
        } = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert_eq!(
            (status.code(), stdout.len()),
            (Some(code), 0),
            "evoku {arguments}: {message}"
        );
        assert!(
            words.iter().all(|word| message.contains(word)),
            "evoku {arguments}: {message}"
        );
    }

    /// Expects two runs to have left the same files, byte for byte.
    pub fn assert_same_run(&self, a: &str, b: &str) {
        let champions = |run: &str| names_in(&self.path(run).join("champions"));
        assert_eq!(champions(a), champions(b));
        let files = [
            "best.genome",
            "metrics.csv",
            "checkpoint.bin",
            "config.toml",
        ]
        .map(str::to_owned);
        for file in files
            .into_iter()
            .chain(champions(a).iter().map(|name| format!("champions/{name}")))
        {
            assert!(
                self.read(&format!("{a}/{file}")) == self.read(&format!("{b}/{file}")),
                "{file} differs in {a} and {b}"
            );
        }
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
