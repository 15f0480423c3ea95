//! `pit --record`, `pit --openings` and `evoku openings`.

use crate::scratch::Scratch;
use std::fs;

/// Plays a match of four games with these options.
fn pit(scratch: &Scratch, options: &str) {
    scratch.run(&format!("pit classic random --games 4 {options}"));
}

/// Expects the match to be refused as bad input, with this in the message.
fn pit_refuses(scratch: &Scratch, options: &str, expected: &str) {
    scratch.fails(
        2,
        &format!("pit classic random --games 4 {options}"),
        &[expected],
    );
}

#[test]
fn the_extension_chooses_the_format() {
    let scratch = Scratch::new();
    for name in ["g.sgf", "g.psq", "g.txt"] {
        pit(&scratch, &format!("--record {name}"));
    }

    let sgf = scratch.text("g.sgf");
    let text = scratch.text("g.txt");
    assert_eq!(sgf.matches("PB[classic]PW[random]RE[B+]").count(), 2);
    assert_eq!(sgf.matches("PB[random]PW[classic]RE[W+]").count(), 2);
    assert_eq!(text.lines().count(), 4);
    for (number, line) in (1..).zip(text.lines()) {
        let moves = line.strip_suffix(" # dealt: 4").unwrap();
        let psq = scratch.text(&format!("g-{number}.psq"));
        assert_eq!(psq.matches(",0\n").count(), moves.split(' ').count());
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
        pit_refuses(&scratch, &format!("--record {name}"), "fix:");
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
    pit(&scratch, "--openings book.txt --record games.txt");
    let games = scratch.text("games.txt");
    let starts: Vec<_> = games.lines().map(|line| &line[..5]).collect();
    assert_eq!(starts, ["h8 i9", "h8 i9", "a1 b2", "a1 b2"]);
}

#[test]
fn a_bad_opening_names_its_line() {
    let scratch = Scratch::new();
    for line in ["h8h8", "0,0, 9,9", "0,0, 1", "hello", "a1b1a2b2a3b3a4b4a5"] {
        scratch.write("book.txt", format!("h8\n\n{line}\n"));
        pit_refuses(&scratch, "--openings book.txt", "book.txt: line 3");
    }
    scratch.write("book.txt", "# nothing\n");
    pit_refuses(&scratch, "--openings book.txt", "no opening");
    pit_refuses(&scratch, "--openings balance", "balanced");
}

#[test]
fn balanced_openings_depend_on_the_seed_alone() {
    let scratch = Scratch::new();
    let offsets = scratch.run("openings --count 2 --seed 5 --threads 1");
    let more_offsets = scratch.run("openings --count 3 --seed 5 --threads 2");
    assert!(more_offsets.starts_with(&offsets));

    let letters = scratch.run("openings --count 2 --seed 5 --notation letters");
    scratch.write("offsets", offsets);
    scratch.write("letters", letters);

    let first_moves = |openings: &str| -> Vec<String> {
        pit(
            &scratch,
            &format!("--seed 5 --openings {openings} --record {openings}.txt"),
        );
        let games = scratch.text(&format!("{openings}.txt"));
        games
            .lines()
            .map(|line| line.split(' ').take(3).collect())
            .collect()
    };
    let balanced = first_moves("balanced");
    assert_eq!(first_moves("offsets"), balanced);
    assert_eq!(first_moves("letters"), balanced);
}
