use super::*;
use crate::{
    Result,
    core::{
        game::{
            Game, Outcome, Side,
            properties::{config, jumble, random_line},
            write_moves,
        },
        record::Record,
    },
    games::othello::rules::Othello,
};
use proptest::prelude::*;

/// Black has a1 and a3, and White b1 and b3. White must pass between Black's two moves.
const TWO_ROWS: &str =
    "BO[8 *O------ -------- *O------ -------- -------- -------- -------- -------- *]";

fn read_ggf(text: &str) -> Result<Record<Othello>> {
    ggf::FORMAT.read(text, 1)
}

fn moves_of(record: &Record<Othello>) -> String {
    write_moves(&record.start, &record.moves).join(" ")
}

/// A WTHOR file of one game.
fn wthor_file(black_discs: u8, codes: &[u8]) -> Vec<u8> {
    let mut bytes = vec![20, 24, 1, 1, 1, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    bytes.extend([0, 0, 0, 0, 0, 0, black_discs, 0]);
    bytes.extend(codes);
    bytes.resize(16 + 68, 0);
    bytes
}

#[test]
fn ggf_gives_names_moves_and_result() {
    let text = "2 (;GM[Othello]B[c4];)(;gm[othello]PB[a b]\r\nPW[é] TY[s8r4]RE[-64.00:r]\
                B[F5//0.01]W[d6/-1.50/2] ;)";
    let game = ggf::FORMAT.read(text, 2).unwrap();
    assert_eq!(moves_of(&game), "f5 d6");
    assert_eq!(game.names, ["a b", "é"]);
    assert_eq!(game.result, Some(Outcome::Win(Side::Second)));
    assert_eq!(read_ggf("(;RE[?]B[f5];)").unwrap().result, None);
}

#[test]
fn a_pass_in_ggf_may_be_written_or_left_out() {
    for moves in [
        "B[c1]W[PA]B[c3]",
        "B[c1]B[c3]",
        "B[c1]W[pass//1]B[c3]W[pass]",
    ] {
        let game = read_ggf(&format!("(;{TWO_ROWS}{moves};)")).unwrap();
        assert_eq!(moves_of(&game), "c1 pass c3");
        assert_eq!(game.result, Some(Outcome::Win(Side::First)));
    }
}

#[test]
fn a_bad_ggf_game_is_named_and_spares_the_next() {
    for (bad, expected) in [
        ("GM[Amazons];)", "`Amazons` is not Othello"),
        ("TY[8a];)", "anti-Othello"),
        ("BO[10 ---- *];)", "BO: the board's size is `10`"),
        ("B[f5]B[d6];)", "move 2: the move is out of turn"),
        ("B[f5]W[a1];)", "move 2: a1 turns no disc"),
        ("B[f5d6];)", "not one move"),
        ("B[f5//1 W[d6];)", "is not a property"),
        ("B[f5]", "the game has no end"),
    ] {
        let text = format!("(;{bad}\n(;B[c4];)");
        let problem = read_ggf(&text).unwrap_err().to_string();
        assert!(problem.starts_with("game 1"), "{problem}");
        assert!(problem.contains(expected), "{problem}");
        assert!(ggf::FORMAT.read(&text, 2).is_ok());
    }
}

#[test]
fn pgn_keeps_a_set_position_and_the_dealt_moves() {
    let mut game = read_ggf(&format!("(;{TWO_ROWS}B[c1]B[c3];)")).unwrap();
    game.dealt = 2;
    let text = pgn::FORMAT.write.unwrap()(&game);
    assert_eq!(pgn::FORMAT.read(text, 1), Ok(game));
}

#[test]
fn a_bad_wthor_file_is_named() {
    let good = wthor_file(40, &[56, 64]);
    let mut large_board = good.clone();
    large_board[12] = 10;
    for (bytes, expected) in [
        (&good[..10], "too short"),
        (&good[..80], "cut short"),
        (&large_board[..], "10×10"),
        (&b"f5 d6 c3 d3 c4 f4 f6"[..], "not a WTHOR file"),
        (&wthor_file(40, &[56, 0, 64])[..], "game 1: 0 stands for no"),
        (&wthor_file(40, &[56, 11])[..], "game 1, move 2: a1 turns"),
    ] {
        let problem = wthor::FORMAT.read(bytes, 1).unwrap_err().to_string();
        assert!(problem.contains(expected), "{problem}");
    }
}

/// Pieces of GGF from which to build malformed text.
const FRAGMENTS: &[&str] = &[
    "(;", ";)", "[", "]", "B[f5]", "W[", "pa", "/", "BO[8 ", "RE[", TWO_ROWS, "B[c1]",
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn wthor_gives_a_whole_game_with_its_passes(seed: u64) {
        let (moves, end) = random_line::<Othello>(seed);
        let squares = moves.iter().filter_map(|mv| mv.square());
        let codes: Vec<u8> = squares.map(|at| (at / 8 * 10 + at % 8 + 11) as u8).collect();
        let black_margin = end.margin() * end.outcome().unwrap().sign(Side::First);
        let file = wthor_file((32 + black_margin / 2) as u8, &codes);
        let game = wthor::FORMAT.read(file, 1).unwrap();
        prop_assert_eq!((game.moves, game.result), (moves, end.outcome()));
    }

    #[test]
    fn no_ggf_text_panics(text in jumble(FRAGMENTS)) {
        let _ = read_ggf(&text);
    }
}
