//! Runs the real binary in a scratch folder.

use assert_cmd::assert::{Assert, OutputAssertExt};
use evoku::store::Genome;
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread::sleep,
    time::Duration,
};

/// Settings that make a generation take milliseconds.
pub const TINY: &str =
    "--set population.size=6 --set challenge.games=4 --set measure.games=4 --set measure.every=1";

/// The files of a run that must not depend on how it was carried out.
pub const RUN_FILES: [&str; 4] = [
    "best.genome",
    "metrics.csv",
    "checkpoint.bin",
    "config.toml",
];

/// A temporary folder in which commands run. File names are relative to it.
pub struct Scratch {
    folder: tempfile::TempDir,
    program: fn() -> Command,
}

/// The `evoku` binary.
pub fn evoku() -> Command {
    Command::new(env!("CARGO_BIN_EXE_evoku"))
}

impl Scratch {
    pub fn new() -> Self {
        Self::for_program(evoku)
    }

    /// A folder for another program that has evoku's command line.
    pub fn for_program(program: fn() -> Command) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            program,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// A genome's genes, which do not depend on the format of its file.
    pub fn genes(&self, name: &str) -> Vec<f32> {
        Genome::load(self.path(name)).unwrap().genes().to_vec()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The program with these arguments, split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = (self.program)();
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(self.folder.path());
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
        succeed(&mut self.command(arguments)).stdout
    }

    /// Expects success with `--json`, and returns the object.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// Expects this exit code, nothing on stdout, and each of `words` on stderr.
    pub fn fails(&self, code: i32, arguments: &str, words: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);

        assert_eq!(
            output.status.code(),
            Some(code),
            "evoku {arguments}: {message}"
        );
        assert!(output.stdout.is_empty(), "evoku {arguments}: {message}");
        assert_contains_all(&message, words);
    }

    /// Starts the program, and does not wait for it.
    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    }

    /// The lines of `run/metrics.csv`, counting its header.
    pub fn rows(&self) -> usize {
        fs::read_to_string(self.path("run/metrics.csv")).map_or(0, |text| text.lines().count())
    }

    /// Waits until `child`, which trains in `run`, has written another generation.
    pub fn wait_for_more_rows(&self, child: &mut Child) {
        let before = self.rows().max(1);
        while self.rows() <= before {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(2));
        }
    }

    /// Expects two runs to have left the same files, byte for byte.
    pub fn assert_same_run(&self, a: &str, b: &str) {
        let champions = |run: &str| names_in(&self.path(run).join("champions"));
        assert_eq!(champions(a), champions(b));

        let mut files = RUN_FILES.map(str::to_owned).to_vec();
        for name in champions(a) {
            files.push(format!("champions/{name}"));
        }
        for file in files {
            assert!(
                self.read(&format!("{a}/{file}")) == self.read(&format!("{b}/{file}")),
                "{file} differs in {a} and {b}"
            );
        }
    }
}

/// What a command printed.
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Printed {
    fn from(output: Output) -> Self {
        Self {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

/// Runs a command, and expects success.
#[track_caller]
pub fn succeed(command: &mut Command) -> Printed {
    let output = command.output().unwrap();
    let status = output.status;
    let printed = Printed::from(output);
    assert!(status.success(), "{command:?}: {}", printed.stderr);
    printed
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn assert_contains_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert_contains(text, part);
    }
}

/// The names of a folder's entries, sorted.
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
