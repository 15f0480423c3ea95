//! `pit --record`, `pit --openings` and `evoku openings`.

use assert_cmd::cargo::cargo_bin_cmd;
use std::fs;
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Runs evoku, checks its exit code, and returns stdout after a success or else stderr.
    fn run(&self, arguments: &str, code: i32) -> String {
        let assert = cargo_bin_cmd!("evoku").current_dir(&self.0).args(arguments.split(' ')).assert().code(code);
        let output = assert.get_output();
        String::from_utf8_lossy(if code == 0 { &output.stdout } else { &output.stderr }).into_owned()
    }

    fn pit(&self, arguments: &str, code: i32) -> String {
        self.run(&format!("pit classic random --games 4 {arguments}"), code)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = Folder::new();
    ["g.sgf", "g.psq", "g.txt"].iter().for_each(|name| _ = folder.pit(&format!("--record {name}"), 0));
    let (sgf, text) = (folder.read("g.sgf"), folder.read("g.txt"));
    assert_eq!(sgf.matches("PB[classic]PW[random]RE[B+]").count(), 2);
    assert_eq!(sgf.matches("PB[random]PW[classic]RE[W+]").count(), 2);
    assert_eq!(text.lines().count(), 4);
    for (number, line) in (1..).zip(text.lines()) {
        assert_eq!(folder.read(&format!("g-{number}.psq")).lines().count(), line.split(' ').count() + 4);
    }
}

#[test]
fn a_bad_record_path_is_refused_and_nothing_is_lost() {
    let folder = Folder::new();
    folder.write("old.sgf", "precious");
    folder.write("old-3.psq", "precious");
    for name in ["old.sgf", "old.psq", "games.doc", "games", "games.pdn", "missing/games.sgf"] {
        assert!(folder.pit(&format!("--record {name}"), 2).contains("fix:"));
    }
    assert_eq!(folder.read("old.sgf"), "precious");
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 2);
}

#[test]
fn each_opening_of_a_file_is_played_twice() {
    let folder = Folder::new();
    folder.write("book.txt", "\u{feff}# two\r\n\r\n0,0, 1,-1 # offsets\r\nA1B2c3\r\n");
    folder.pit("--openings book.txt --record games.txt", 0);
    let games = folder.read("games.txt");
    let starts: Vec<_> = games.lines().map(|line| &line[..5]).collect();
    assert_eq!(starts, ["h8 i9", "h8 i9", "a1 b2", "a1 b2"]);
}

#[test]
fn a_bad_opening_names_its_line() {
    let folder = Folder::new();
    for line in ["h8h8", "0,0, 9,9", "0,0, 1", "hello", "a1b1a2b2a3b3a4b4a5"] {
        folder.write("book.txt", &format!("h8\n\n{line}\n"));
        assert!(folder.pit("--openings book.txt", 2).contains("book.txt: line 3"), "{line}");
    }
    folder.write("book.txt", "# nothing\n");
    assert!(folder.pit("--openings book.txt", 2).contains("no opening"));
    assert!(folder.pit("--openings balance", 2).contains("balanced"));
}

#[test]
fn balanced_openings_depend_on_the_seed_alone() {
    let folder = Folder::new();
    let offsets = folder.run("openings --count 2 --seed 5 --threads 1", 0);
    assert!(folder.run("openings --count 3 --seed 5 --threads 2", 0).starts_with(&offsets));
    folder.write("offsets", &offsets);
    folder.write("letters", &folder.run("openings --count 2 --seed 5 --notation letters", 0));
    let games = ["balanced", "offsets", "letters"].map(|openings| {
        folder.pit(&format!("--seed 5 --openings {openings} --record {openings}.txt"), 0);
        let games = folder.read(&format!("{openings}.txt"));
        games.lines().map(|line| line.split(' ').take(3).collect()).collect::<Vec<String>>()
    });
    assert!(games[0] == games[1] && games[1] == games[2]);
}
