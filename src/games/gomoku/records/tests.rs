use super::*;
use crate::{
    Result,
    core::{
        game::{
            Game, Outcome, Side,
            notation::{play_moves, write_moves},
            properties::seeded,
        },
        record::move_list,
    },
    games::gomoku::rules::{Gomoku, Rule},
};
use proptest::prelude::*;

fn sample() -> Record<Gomoku> {
    let start = Gomoku::new(20, Rule::Renju).unwrap();
    let moves = play_moves(&mut start.clone(), "a20 t1 b20 t2 c20 t3 d20 t4 e20").unwrap();
    let names = [r"a]b\c (é)".to_owned(), "classic@2".to_owned()];
    Record {
        start,
        moves,
        names,
        result: Some(Outcome::Win(Side::First)),
        forfeit: None,
    }
}

fn replay(transcript: Transcript) -> Result<Record<Gomoku>> {
    let empty = Gomoku::new(transcript.size, transcript.rule.unwrap_or_default())?;
    transcript.replay(&empty)
}

fn read_sgf(text: &str) -> Result<Vec<Record<Gomoku>>> {
    sgf::main_lines(text)?
        .iter()
        .map(|game| replay(sgf::read(game)?))
        .collect()
}

fn moves_of(record: &Record<Gomoku>) -> String {
    write_moves(&record.start, &record.moves).concat()
}

#[test]
fn what_is_written_reads_back() {
    let sgf = sgf::write(&sample());
    let psq = psq::write(&sample());
    assert!(sgf.contains(";B[aa];W[tt]"));
    assert!(psq.starts_with("Piskvorky 20x20, 11:11, 0\n1,1,0\n20,20,0\n"));
    assert_eq!(read_sgf(&sgf.repeat(2)), Ok(vec![sample(), sample()]));
    assert_eq!(
        psq::read(&psq).unwrap().replay(&sample().start),
        Ok(sample())
    );
}

#[test]
fn sgf_follows_the_first_variation() {
    let games =
        read_sgf("hello (;GM[4]RU[4]RE[W+R];B[hh]C[a \\] (;] (;W[ii](;B[aa])(;B[bb]))(;W[jj]))")
            .unwrap();
    assert_eq!(moves_of(&games[0]), "h8i7a15");
    assert_eq!(games[0].start.rule(), Rule::Renju);
    assert_eq!(games[0].result, Some(Outcome::Win(Side::Second)));
    assert!(read_sgf(&format!("{}{}", "(;".repeat(100_000), ")".repeat(100_000))).is_ok());
}

#[test]
fn sgf_sets_up_stones() {
    let game = read_sgf("(;AddBlack[aa:ba][cc]AW[dd]SZ[9];W[ee])")
        .unwrap()
        .remove(0);
    assert_eq!(game.start.stones().count(), 4);
    assert_eq!(game.start.side_to_move(), Side::Second);
    assert_eq!(moves_of(&game), "e5");
}

#[test]
fn errors_name_the_place() {
    let sgf = |text| read_sgf(text).unwrap_err().to_string();
    assert!(sgf("(;B[aa]\n;W[aa])").starts_with("line 2, move 2: a15 is taken"));
    assert!(sgf("(;B[aa];B[bb])").contains("move 2 is out of turn"));
    assert!(sgf("(;B[aa])\n(;C[open\n\n").starts_with("game 2, line 2: a value has no end"));
    for bad in [
        "",
        "(;GM[1])",
        "(;SZ[26])",
        "(;SZ[9:8])",
        "(;RU[8])",
        "(;B[])",
        "(;B[aa];AB[bb])",
        "(;B[aa]",
    ] {
        assert!(read_sgf(bad).is_err(), "{bad}");
    }

    let psq = |moves| {
        psq::read(&format!("Piskvorky 15x15, 11:11, 0\n{moves}"))
            .unwrap_err()
            .to_string()
    };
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
        let _ = read_sgf(&text);
        let _ = psq::read(&text).and_then(replay);
        for (_, line) in move_list::lines(&text) {
            let _ = offsets::translate(&game.start, line)
                .and_then(|line| move_list::play(&mut sample().start, &line));
        }
    }
}
