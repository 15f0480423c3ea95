//! What records say of a game, and the formats that other programs read and write.

use crate::scratch::{Scratch, assert_contains, assert_contains_all, succeed};

const ANALYZE: &str = "analyze classic --depth 1";

fn warnings(scratch: &Scratch, arguments: &str) -> String {
    succeed(&mut scratch.command(arguments)).stderr
}

/// Loads a record in `play` and saves it again, and returns the new file's text.
fn convert(scratch: &Scratch, from: &str, to: &str) -> String {
    let command = scratch.command(&format!("play classic@1 --load {from}"));
    let mut command = assert_cmd::Command::from_std(command);
    command
        .write_stdin(format!("save {to}\nquit\n"))
        .assert()
        .success();
    scratch.text(to)
}

#[test]
fn every_format_says_which_moves_were_dealt() {
    let scratch = Scratch::new();
    scratch.write("gomoku", "h8 i9 j8");
    scratch.write("othello", "f5 d6 c3");
    scratch.write("draughts", "c3-d4 b6-a5 d2-c3");
    for (game, written, read) in [
        ("gomoku", "a.sgf", "a.sgf"),
        ("gomoku", "b.psq", "b-1.psq"),
        ("gomoku", "c.txt", "c.txt"),
        ("othello", "d.pgn", "d.pgn"),
        ("draughts", "e.pdn", "e.pdn"),
    ] {
        scratch.run(&format!(
            "pit classic@1 random --games 2 --game {game} --openings {game} --record {written}"
        ));
        let line = convert(&scratch, read, &format!("{written}.txt"));
        assert!(line.ends_with(" # dealt: 3\n"), "{read}: {line}");
    }
}

#[test]
fn a_rule_that_is_assumed_is_named() {
    let scratch = Scratch::new();
    scratch.write("bare.sgf", "(;GM[4]SZ[15];B[hh];W[ii])");
    scratch.write(
        "bare.psq",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\na\nb\n0\n",
    );
    scratch.write("bare.txt", "# game: gomoku\nh8 i7");
    for file in ["bare.sgf", "bare.psq", "bare.txt"] {
        for command in [&format!("{ANALYZE} --record"), "play classic --load"] {
            assert_contains_all(
                &warnings(&scratch, &format!("{command} {file}")),
                &[file, "no rule, so freestyle is assumed", "--rule"],
            );
        }
        let stated = format!("{ANALYZE} --record {file} --rule renju");
        assert_eq!(warnings(&scratch, &stated), "");
    }
}

#[test]
fn our_psq_is_a_game_between_people_and_names_its_rule() {
    let scratch = Scratch::new();
    scratch.run("pit classic@1 random --games 2 --record g.psq");
    assert_contains_all(
        &scratch.text("g-1.psq"),
        &["15x15, 0:0, 0\n", ",0\nhomo-1 classic@1\nhomo-2 random\n"],
    );
    assert_eq!(
        warnings(&scratch, &format!("{ANALYZE} --record g-1.psq")),
        ""
    );
}

#[test]
fn our_pdn_ends_each_game_with_an_asterisk() {
    let scratch = Scratch::new();
    scratch.run("pit classic@2 random --game draughts --games 2 --record g.pdn");
    let text = scratch.text("g.pdn");
    assert_eq!(text.matches("*\n\n").count(), 2);
    assert_contains_all(&text, &["[Result \"1-0\"]", "[Result \"0-1\"]"]);
}

#[test]
fn a_line_of_an_obf_file_is_a_position() {
    let scratch = Scratch::new();
    let line = format!("{0}OX------XO{0} X; D3:+0; C4:+0; F5:+0;", "-".repeat(27));
    assert_eq!(
        scratch.json(&format!("{ANALYZE} --game othello --position '{line}'")),
        scratch.json(&format!("{ANALYZE} --game othello"))
    );
}

/// A WTHOR file of one game, `f5 d6`, between players 2 and 1.
fn wthor_games() -> Vec<u8> {
    let mut bytes = vec![20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    bytes.extend([0, 0, 2, 0, 1, 0, 40, 40, 56, 64]);
    bytes.resize(16 + 68, 0);
    bytes
}

#[test]
fn ggf_and_wthor_are_read_but_not_written() {
    let scratch = Scratch::new();
    scratch.write("g.ggf", "(;GM[Othello]TY[8]B[F5//1.5]W[D6];)");
    scratch.write("g.wtb", wthor_games());
    for file in ["g.ggf", "g.wtb"] {
        assert_eq!(
            scratch.json(&format!("{ANALYZE} --record {file}")),
            scratch.json(&format!("{ANALYZE} --game othello --moves f5d6"))
        );
        let pit = format!("pit random random --game othello --record new-{file}");
        scratch.refuses(&pit, "end the name in .pgn or .txt");
    }
}

#[test]
fn wthors_names_come_from_the_list_beside_it() {
    let scratch = Scratch::new();
    scratch.write("base/g.wtb", wthor_games());
    let analyze = format!("{ANALYZE} --record base/g.wtb");
    assert_eq!(warnings(&scratch, &analyze), "");

    let mut list = vec![0; 16];
    for name in [&b"???"[..], b"Blanc Zo\xe9", b"Noir Max"] {
        scratch.write("base/wthor.jou", &list);
        list.extend(name);
        list.resize(list.len() + 20 - name.len(), 0);
    }
    assert_contains(&warnings(&scratch, &analyze), "there is no player 2");

    scratch.write("base/wthor.jou", &list);
    assert_contains_all(
        &convert(&scratch, "base/g.wtb", "g.pgn"),
        &["[Black \"Noir Max\"]", "[White \"Blanc Zoé\"]"],
    );
}

#[test]
fn a_list_of_draughts_moves_goes_on_past_a_draw() {
    let scratch = Scratch::new();
    // This game was played under the first edition of the rules, which drew its ending later.
    let game = include_str!("../fixtures/records/past-draw.txt");
    scratch.write("game.txt", game);
    scratch.write("game.pdn", game.lines().last().unwrap());
    assert_eq!(
        scratch.json(&format!("{ANALYZE} --record game.txt")),
        scratch.json(&format!("{ANALYZE} --record game.pdn"))
    );
    scratch.write("bad.txt", format!("{} a1-a2", game.trim_end()));
    scratch.refuses(&format!("{ANALYZE} --record bad.txt"), "line 2");
}
