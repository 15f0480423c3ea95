use super::*;
use crate::core::{
    game::{play_moves, properties::seeded, write_moves},
    record::{WantedGame, move_list},
};
use proptest::prelude::*;

fn sample() -> Record<Gomoku> {
    let start = Gomoku::new(20, Rule::Renju).unwrap();
    let moves = play_moves(&mut start.clone(), "a20 t1 b20 t2 c20 t3 d20 t4 e20").unwrap();
    let names = [r"a]b\c (é)".to_owned(), "classic@2".to_owned()];
    Record {
        dealt: 3,
        names,
        result: Some(Outcome::Win(Side::First)),
        ..Record::new(start, moves)
    }
}

fn replay(found: FoundGame<Gomoku>) -> Result<Record<Gomoku>> {
    let rule = read_rule(&found.rule.unwrap_or_default())?;
    (found.replay)(&Gomoku::new(found.size.unwrap(), rule.unwrap_or_default())?)
}

fn read_sgf(bytes: impl AsRef<[u8]>, number: usize) -> Result<Record<Gomoku>> {
    replay(sgf::find(WantedGame::in_memory(bytes.as_ref(), number))?)
}

fn read_psq(text: &str) -> Result<Record<Gomoku>> {
    replay(psq::find(WantedGame::in_memory(text.as_bytes(), 1))?)
}

fn moves_of(record: &Record<Gomoku>) -> String {
    write_moves(&record.start, &record.moves).concat()
}

#[test]
fn what_is_written_reads_back() {
    let sgf = sgf::write(&sample());
    let psq = psq::write(&sample());
    assert!(sgf.contains(";B[aa]C[opening move];W[tt]"));
    assert!(psq.starts_with("Piskvorky 20x20, 0:0, 0\n1,1,0\n20,20,0\n"));
    assert_eq!(read_sgf(sgf.repeat(2), 2), Ok(sample()));
    assert_eq!(read_psq(&psq), Ok(sample()));
}

#[test]
fn any_name_in_psq_is_a_persons() {
    for name in ["", "8,8,0", "-1", "homo-2 x", "dealt: 9", "1,Renju"] {
        let names = [name.to_owned(), "é".repeat(200)];
        let text = psq::write(&Record { names, ..sample() });
        let mut lines = text.lines().skip(1 + sample().moves.len()).take(2);
        assert!(lines.all(|line| line.starts_with("homo-") && line.len() < 255));
        let again = read_psq(&text).unwrap();
        assert_eq!((again.names[0].as_str(), again.dealt), (name, 3));
    }
}

#[test]
fn only_the_first_moves_of_sgf_can_be_dealt() {
    let text = "(;C[opening move];B[aa]C[Opening move];W[bb]C[9ms];B[cc]C[opening move])";
    assert_eq!(read_sgf(text, 1).unwrap().dealt, 1);
}

#[test]
fn sgf_follows_the_first_variation() {
    let text = "hello (;GM[4]RU[4]RE[W+R];B[hh]C[a \\] (;] (;W[ii](;B[aa])(;B[bb]))(;W[jj]))";
    let game = read_sgf(text, 1).unwrap();
    assert_eq!(moves_of(&game), "h8i7a15");
    assert_eq!(game.start.rule(), Rule::Renju);
    assert_eq!(game.result, Some(Outcome::Win(Side::Second)));
    assert!(read_sgf("(;".repeat(100_000) + &")".repeat(100_000), 1).is_ok());
}

#[test]
fn sgf_sets_up_stones() {
    let game = read_sgf("(;AddBlack[aa:ba][cc]AW[dd]SZ[9];W[ee])", 1).unwrap();
    assert_eq!(game.start.stones().count(), 4);
    assert_eq!(game.start.side_to_move(), Side::Second);
    assert_eq!(moves_of(&game), "e5");
}

#[test]
fn sgf_goes_on_from_a_pass_or_a_later_set_up() {
    for (text, stones, moves) in [
        ("(;B[aa];W[bb];B[];W[tt])", 0, "a15b14"),
        ("(;B[aa];W[];B[];W[bb])", 0, "a15b14"),
        ("(;B[aa];W[];B[bb])", 1, "b14"),
        ("(;B[aa];W[bb];AE[aa]AW[cc]AB[bb];B[aa])", 2, "a15"),
    ] {
        let game = read_sgf(text, 1).unwrap();
        assert_eq!(game.start.stones().count(), stones, "{text}");
        assert_eq!(moves_of(&game), moves, "{text}");
    }
}

#[test]
fn each_sgf_game_has_its_own_encoding() {
    let bytes = b"(;PB[\x95\\]CA[Shift_JIS];B[hh])(;CA[gbk]PB[\xb0]];B[hh])(;CA[latin1]PB[\xe9])";
    for (number, name) in [(1, "表"), (2, "癩"), (3, "é")] {
        assert_eq!(read_sgf(bytes, number).unwrap().names[0], name);
    }
    let saved_again = read_sgf("\u{feff}(;CA[Shift_JIS]PB[表];B[hh])", 1);
    assert_eq!(saved_again.unwrap().names[0], "表");
    assert!(read_sgf(b"(;B[hh]C[\x95\\];W[ii])", 1).is_err());
}

#[test]
fn a_name_that_looks_like_sgf_stays_a_name() {
    let names = ["a;B[hh".to_owned(), "(;GM[4".to_owned()];
    let record = Record { names, ..sample() };
    let again = read_sgf(sgf::write(&record), 1).unwrap();
    assert_eq!(again.names, record.names);
    assert_eq!(again.moves, record.moves);
}

#[test]
fn a_torn_sgf_game_spares_the_next() {
    for torn in ["(;GM[4];B[h", "(;GM[4];B[hh]", "(;GM[4];B", "(;GM[4]?)"] {
        let text = format!("{torn}\n(;GM[4];B[aa])");
        assert!(read_sgf(&text, 1).is_err(), "{torn}");
        assert_eq!(moves_of(&read_sgf(&text, 2).unwrap()), "a15", "{torn}");
    }
}

#[test]
fn a_refereed_game_may_end_on_a_cell_that_is_taken() {
    let game = "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,8,0\na\nb\n-1\n";
    assert!(read_psq(game).is_err());
    let refereed = read_psq(&format!("{game}1,Renju"));
    assert_eq!(refereed.unwrap().result, Some(Outcome::Win(Side::First)));
}

#[test]
fn gomocups_winner_decides_who_had_black() {
    let text = psq::write(&sample()).replace("1,Renju", "2,Renju");
    let game = read_psq(&text).unwrap();
    assert_eq!(game.names[0], sample().names[1]);
}

#[test]
fn errors_name_the_place() {
    let sgf = |text| read_sgf(text, 1).unwrap_err().to_string();
    assert!(sgf("(;B[aa]\n;W[aa])").starts_with("game 1, line 2, move 2: a15 is taken"));
    assert!(sgf("(;B[aa];B[bb])").contains("move 2 is out of turn"));
    assert!(sgf("(;B[aa]\r\n\r;C[open\n\n").starts_with("game 1, line 3: a value has no end"));
    for bad in [
        "",
        "(;GM[2])",
        "(;GM[1]SZ[19]KM[6.5];B[pd])",
        "(;GM[1]RU[Japanese];B[dd])",
        "(;SZ[26])",
        "(;SZ[9:8])",
        "(;RU[8])",
        "(;B[aa]);W[bb])",
        "(;B[aa]C[open;W[bb])",
        "(;B[aa]",
    ] {
        assert!(read_sgf(bad, 1).is_err(), "{bad}");
    }

    let header = "Piskvorky 15x15, 11:11, 0\n".to_owned();
    let psq = |moves| read_psq(&(header.clone() + moves)).unwrap_err().to_string();
    assert!(psq("8,8,0\n16,1,0").starts_with("line 3: 16,1 is off"));
    assert!(psq("8,8,0\n9,x,0").starts_with("line 3: `9,x,0` is not a move"));
    assert!(psq("8,8,0\noops\n9,9,0").starts_with("line 3: `oops` is not a move"));
}

#[test]
fn openings_read_in_both_notations() {
    let registry = crate::Registry::built_in();
    let start = registry.usual_start(None).unwrap();
    let read = |line| start.clone().play_listed_line(line);
    let moves = read("0,0, 1,1, -7,-7").unwrap();
    assert_eq!(read("H8 i7a15"), Ok(moves.clone()));
    assert_eq!(start.write_opening(&moves, true), "0,0, 1,1, -7,-7");
    assert_eq!(start.write_opening(&moves, false), "h8i7a15");
    for bad in ["0,0, 1", "0,0, 0,0", "8,0", "0.5,1", "h8h8", "()"] {
        assert!(read(bad).is_err(), "{bad}");
    }
    let mut othello = registry.usual_start(Some("othello")).unwrap();
    assert!(othello.play_listed_line("0,0").is_err());
}

/// A pattern for text to splice into a record: any characters, punctuation, numbers or stones.
const DAMAGE: &str = r"(?s).{0,3}|[()\[\];:,\\-]|-?[0-9]{1,20}|A[BW]\[[a-u:]{2,5}\]";

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_damage_panics_a_reader(
        format in 0..3usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, DAMAGE), 1..5),
    ) {
        let game = sample();
        let texts = [psq::write(&game), sgf::write(&game), move_list::write(&game.start, &game.moves)];
        let mut bytes = texts[format].clone().into_bytes();
        for (index, length, text) in edits {
            let at = index.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), text.bytes());
        }
        let text = String::from_utf8_lossy(&bytes);
        let _ = read_sgf(&bytes, 1);
        let _ = read_psq(&text);
        for (_, line) in move_list::lines(&text) {
            let _ = move_list::play(&mut sample().start, line, &offsets::translate);
        }
    }
}
