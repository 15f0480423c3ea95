//! A scratch folder in which to run the binary.

use assert_cmd::{Command, assert::Assert};
use serde_json::Value;
use std::{fs, path::PathBuf};

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn run(&self, line: &str) -> Assert {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evoku"));
        command.current_dir(self.path("")).args(shell_words::split(line).unwrap()).assert()
    }

    /// The standard output of a command that must succeed.
    pub fn output(&self, line: &str) -> String {
        String::from_utf8_lossy(&self.run(line).success().get_output().stdout).into_owned()
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"))).unwrap()
    }

    /// Asserts that a command exits 2 with this in its message, and a fix.
    pub fn refuses(&self, line: &str, expected: &str) {
        let message = String::from_utf8_lossy(&self.run(line).code(2).get_output().stderr).into_owned();
        assert!(message.contains(expected) && message.contains("fix: "), "{line}: {message}");
    }

    /// Trains a tiny run, with `options` over its settings.
    pub fn train(&self, out: &str, options: &str) -> String {
        let config = "generations = 3\npopulation.size = 6\nchallenge.games = 4\nmeasure.games = 4";
        fs::write(self.path("tiny.toml"), config).unwrap();
        self.output(&format!("train tiny.toml --threads 1 --out {out} {options}"))
    }
}
