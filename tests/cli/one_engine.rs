//! The library, `analyze`, `brain` and `pit` choose the same move under the same limits.

use crate::scratch::{Scratch, in_repository};
use evoku::{
    catalog,
    game::{
        Game, Notation,
        gomoku::{Cell, Gomoku, Rule},
    },
    search::Settings,
};

const OPENINGS: [&str; 5] = [
    "h8 i9 h9",
    "h8 h9 j8 f6",
    "d4 e6 f4 g7 c7",
    "h8 i8 i9 g7 j10 k11 g9",
    "m3 l5 k2 n6 j6 m7",
];

/// The position after an opening, and its moves.
fn after(opening: &str) -> (Gomoku, Vec<Cell>) {
    let mut position = Gomoku::default();
    let mut moves = Vec::new();
    for text in opening.split(' ') {
        let (cell, _) = position.read_move(text).unwrap();
        position.play(cell).unwrap();
        moves.push(cell);
    }
    (position, moves)
}

fn point(cell: Cell) -> String {
    format!("{},{}", cell.column(), 14 - cell.row())
}

fn brain_reply(scratch: &Scratch, player: &str, rule_code: u8, moves: &[Cell]) -> String {
    let mut input = format!("START 15\nINFO rule {rule_code}\nBOARD\n");
    for (ply, &cell) in moves.iter().enumerate() {
        let owner = 1 + (moves.len() - ply) % 2;
        input += &format!("{},{owner}\n", point(cell));
    }
    let mut brain = assert_cmd::Command::from_std(scratch.command(&format!("brain {player}")));
    let output = brain.write_stdin(input + "DONE\nEND\n").output().unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    replies.lines().last().unwrap().to_owned()
}

/// The first move after the opening in a match of the player against itself.
fn pit_move(scratch: &Scratch, player: &str, rule: &str, opening: &str) -> String {
    scratch.write("opening.txt", opening);
    let _ = std::fs::remove_file(scratch.path("games.txt"));
    scratch.run(&format!(
        "pit {player} {player} --rule {rule} --games 2 --openings opening.txt --record games.txt"
    ));
    let games = scratch.text("games.txt");
    let (_, rest) = games.split_once(opening).unwrap();
    let mut words = rest.split_whitespace();
    let is_move = |word: &&str| word.starts_with(char::is_alphabetic);
    words.find(is_move).unwrap().to_owned()
}

#[test]
fn every_front_end_plays_the_librarys_move() {
    let scratch = Scratch::new();
    for (name, suffix, limits) in [
        ("champion", "700nodes", Settings::nodes(700)),
        ("classic", "1500nodes", Settings::nodes(1500)),
        ("champion", "3", Settings::depth(3).with_beam(8)),
    ] {
        let player = format!("{name}@{suffix}");
        for opening in OPENINGS {
            let case = format!("{player} after {opening}");
            let (position, moves) = after(opening);
            let mut engine = catalog::engine(name, &Gomoku::default()).unwrap();
            engine.set_position(&Gomoku::default(), &moves).unwrap();
            let best = engine.go(&limits, |_| {}).unwrap();
            let text = position.write_move(best);

            let joined = opening.replace(' ', "");
            let analysis = scratch.json(&format!("analyze {player} --moves {joined}"));
            assert_eq!(analysis["move"], text, "analyze: {case}");
            let reply = brain_reply(&scratch, &player, 0, &moves);
            assert_eq!(reply, point(best), "brain: {case}");
            let played = pit_move(&scratch, &player, "freestyle", opening);
            assert_eq!(played, text, "pit: {case}");
        }
    }
}

#[test]
fn under_renju_every_front_end_takes_the_renju_champion() {
    check_champion_of(Rule::Renju, "renju", 4);
}

#[test]
fn under_exactly_five_every_front_end_takes_the_standard_champion() {
    check_champion_of(Rule::Standard, "standard", 1);
}

/// Checks that `champion` plays with the genome that is named for a rule. `rule_code` is the rule's
/// number in the Gomocup protocol.
fn check_champion_of(rule: Rule, rule_name: &str, rule_code: u8) {
    let scratch = Scratch::new();
    for (name, file) in [("own", rule_name), ("usual", "regions-tuned")] {
        let genome = std::fs::read(in_repository(&format!("checkpoints/gomoku-{file}.genome")));
        scratch.write(name, genome.unwrap());
    }
    let start = Gomoku::new(15, rule).unwrap();
    let player = "champion@300nodes";

    let mut differences = 0;
    for opening in OPENINGS {
        let choice_of = |name: &str| {
            let joined = opening.replace(' ', "");
            let command = format!("analyze {name}@300nodes --rule {rule_name} --moves {joined}");
            scratch.json(&command)["move"].clone()
        };
        let expected = choice_of("own");
        differences += usize::from(choice_of("usual") != expected);

        let (position, moves) = after(opening);
        let mut engine = catalog::engine("champion", &start).unwrap();
        engine.set_position(&start, &moves).unwrap();
        let best = engine.go(&Settings::nodes(300), |_| {}).unwrap();
        assert_eq!(position.write_move(best), expected, "library: {opening}");
        assert_eq!(choice_of("champion"), expected, "analyze: {opening}");
        let reply = brain_reply(&scratch, player, rule_code, &moves);
        assert_eq!(reply, point(best), "brain: {opening}");
        let played = pit_move(&scratch, player, rule_name, opening);
        assert_eq!(played, expected, "pit: {opening}");
    }
    assert!(differences > 0, "no opening tells the two genomes apart");
}

#[test]
fn an_engine_takes_the_rule_of_the_position_that_it_is_given() {
    let mut engine = catalog::engine("classic", &Gomoku::default()).unwrap();
    engine.go(&Settings::nodes(100), |_| {}).unwrap();
    let renju = Gomoku::new(15, Rule::Renju).unwrap();
    engine.set_position(&renju, &[]).unwrap();
    assert_eq!(engine.position().rule(), Rule::Renju);
}

#[test]
fn an_outside_engine_sees_the_stones_that_a_record_sets_up() {
    let scratch = Scratch::new();
    // Black has h8 to k8, and only l8 makes five of them.
    scratch.write(
        "four.sgf",
        "(;GM[4]SZ[15]AB[hh][ih][jh][kh]AW[gh][aa][ca][ea])",
    );
    let engine = format!("engine:'{}' classic", env!("CARGO_BIN_EXE_pbrain-evoku"));
    let mut play = scratch.command("play --load four.sgf --side white");
    let output = play.arg(engine).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("Black wins"), "{text}");
}
