//! `pit --record`, `pit --openings` and `evoku openings`.

use crate::scratch::Scratch;
use std::fs;

/// Checks the exit code, and returns stdout after a success or else stderr.
fn run(scratch: &Scratch, arguments: &str, code: i32) -> String {
    let assert = scratch.assert(arguments).code(code);
    String::from_utf8_lossy(if code == 0 {
        &assert.get_output().stdout
    } else {
        &assert.get_output().stderr
    })
    .into_owned()
}

fn pit(scratch: &Scratch, arguments: &str, code: i32) -> String {
    run(
        scratch,
        &format!("pit classic random --games 4 {arguments}"),
        code,
    )
}

#[test]
fn the_extension_chooses_the_format() {
    let scratch = Scratch::new();
    ["g.sgf", "g.psq", "g.txt"]
        .iter()
        .for_each(|name| _ = pit(&scratch, &format!("--record {name}"), 0));
    let (sgf, text) = (scratch.text("g.sgf"), scratch.text("g.txt"));
    assert_eq!(sgf.matches("PB[classic]PW[random]RE[B+]").count(), 2);
    assert_eq!(sgf.matches("PB[random]PW[classic]RE[W+]").count(), 2);
    assert_eq!(text.lines().count(), 4);
    for (number, line) in (1..).zip(text.lines()) {
        assert_eq!(
            scratch.text(&format!("g-{number}.psq")).lines().count(),
            line.split(' ').count() + 4
        );
    }
}

#[test]
fn a_bad_record_path_is_refused_and_nothing_is_lost() {
    let scratch = Scratch::new();
    scratch.write("old.sgf", "precious");
    scratch.write("old-3.psq", "precious");
    for name in [
        "old.sgf",
        "old.psq",
        "games.doc",
        "games",
        "games.pdn",
        "missing/games.sgf",
    ] {
        assert!(pit(&scratch, &format!("--record {name}"), 2).contains("fix:"));
    }
    assert_eq!(scratch.text("old.sgf"), "precious");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn each_opening_of_a_file_is_played_twice() {
    let scratch = Scratch::new();
    scratch.write(
        "book.txt",
        "\u{feff}# two\r\n\r\n0,0, 1,-1 # offsets\r\nA1B2c3\r\n",
    );
    pit(&scratch, "--openings book.txt --record games.txt", 0);
    let games = scratch.text("games.txt");
    let starts: Vec<_> = games.lines().map(|line| &line[..5]).collect();
    assert_eq!(starts, ["h8 i9", "h8 i9", "a1 b2", "a1 b2"]);
}

#[test]
fn a_bad_opening_names_its_line() {
    let scratch = Scratch::new();
    for line in ["h8h8", "0,0, 9,9", "0,0, 1", "hello", "a1b1a2b2a3b3a4b4a5"] {
        scratch.write("book.txt", format!("h8\n\n{line}\n"));
        assert!(
            pit(&scratch, "--openings book.txt", 2).contains("book.txt: line 3"),
            "{line}"
        );
    }
    scratch.write("book.txt", "# nothing\n");
    assert!(pit(&scratch, "--openings book.txt", 2).contains("no opening"));
    assert!(pit(&scratch, "--openings balance", 2).contains("balanced"));
}

#[test]
fn balanced_openings_depend_on_the_seed_alone() {
    let scratch = Scratch::new();
    let offsets = run(&scratch, "openings --count 2 --seed 5 --threads 1", 0);
    assert!(run(&scratch, "openings --count 3 --seed 5 --threads 2", 0).starts_with(&offsets));
    scratch.write("offsets", &offsets);
    scratch.write(
        "letters",
        run(
            &scratch,
            "openings --count 2 --seed 5 --notation letters",
            0,
        ),
    );
    let games = ["balanced", "offsets", "letters"].map(|openings| {
        pit(
            &scratch,
            &format!("--seed 5 --openings {openings} --record {openings}.txt"),
            0,
        );
        let games = scratch.text(&format!("{openings}.txt"));
        games
            .lines()
            .map(|line| line.split(' ').take(3).collect())
            .collect::<Vec<String>>()
    });
    assert!(games[0] == games[1] && games[1] == games[2]);
}
