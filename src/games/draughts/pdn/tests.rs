use super::*;
use crate::core::game::{
    properties::{config, jumble, random_line},
    write_moves,
};
use proptest::prelude::*;

/// Every game, of which there is at least one.
fn read(text: &str) -> Result<Vec<Record<Draughts>>> {
    let count = tagged::games(text, is_result).count().max(1);
    (1..=count)
        .map(|number| FORMAT.read(text, number))
        .collect()
}

fn problem(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn every_notation_gives_the_same_game() {
    let clean = read("c3-d4 f6-e5 d4:f6 g7:e5").unwrap();
    for text in [
        // Only the main line is read.
        "% export\n[Event \"x ] {\"] [GameType \"25,W,8,8,A0,0\"]\n\
         { ( } 1.C3-D4! $1 (1. a3-b4 { ) } (1. g3-h4)) \
         1... f6-e5?! ; aside\n2. d4xf6 g7:e5(?) *",
        "1. 22-18 11-15 2. 18x11 08x15",
        "1. 22 - 18 11- 15 2. 18 x11 8x15",
        "1. cd4 fe5 2. d:f6 ge5",
        "[FEN \"W:W21-32:B1-11,12.\"] 1.22-18 11-15 2.18:11 8:15",
        "[GameType \"25,W,8,8,N1,0\"] [FEN \"W:W1-12:B21-32\"] 11-15 22-18 15x22 25x18",
        "[GameType \"25,W,8,8,N0,0\"] 10-14 23-19 14x23 28x19",
        "[GameType \"25,W,8,8,N3,0\"] 23-19 10-14 19x10 5x14",
        "% a comment\r1. c3-d4 f6-e5\r2. d4:f6 g7:e5",
        "1. a3-b4 /FEN \"W:W21-32:B1-12\"/ c3-d4 f6-e5 d4:f6 g7:e5",
    ] {
        assert_eq!(read(text).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn a_fault_spoils_only_its_own_game() {
    for bad in [
        "c3-c4 *",
        "c3-d4 ) *",
        "[White \"torn",
        "c3-d4 ( a3",
        "c3-d4 { a",
    ] {
        let text = format!("[White \"a\"]\n{bad}\n[White \"b\"] e3-f4 *");
        assert!(FORMAT.read(&text, 1).is_err(), "{bad}");
        let second = FORMAT.read(&text, 2).unwrap();
        assert_eq!(write_moves(&second.start, &second.moves), ["e3-f4"]);
    }
}

#[test]
fn the_draw_rules_return_after_the_last_draw_that_went_unclaimed() {
    let cycle = "c1-d2 f8-e7 d2-c1 e7-f8 ";
    let text = format!("[FEN \"W:WKc1,a3:BKf8,h6\"] {}", cycle.repeat(3));
    let game = read(&text).unwrap().remove(0);
    let mut start = game.start;
    for mv in game.moves {
        start.play(mv).unwrap();
    }
    assert_eq!(start.outcome(), Some(Outcome::Draw));
}

#[test]
fn a_game_from_a_set_position_is_written_with_its_fen() {
    let mut game = read("[FEN \"B:Wc3:Bh8\"] h8-g7 c3-d4").unwrap().remove(0);
    game.names = ["a \"b\"".into(), "c\\".into()];
    let expected = "[White \"a \\\"b\\\"\"]\n[Black \"c\\\\\"]\n[Result \"*\"]\n\
                    [GameType \"25\"]\n[FEN \"B:Wc3:Bh8\"]\n\n1... h8-g7 2. c3-d4 *\n\n";
    assert_eq!(write(&game), expected);
}

#[test]
fn a_capture_is_written_in_full_only_if_it_is_ambiguous() {
    for (fen, played, expected) in [
        ("W:Wc3:Bd4,f6,a7", "c3:e5:g7", "c3:g7"),
        ("W:Wc1:Bb2,b4,d2,d4", "c1:a3:c5:e3:c1", "c1:c1"),
        // Another capture ends on h4 too. The king may pause on e5 or f6, and f6 is written.
        (
            "W:WKh8:Bb4,b6,d4,g5,g7",
            "h8:e5:c3:a5:d8:h4",
            "h8:f6:c3:a5:d8:h4",
        ),
    ] {
        let game = read(&format!("[FEN \"{fen}\"] {played}")).unwrap();
        let text = write(&game[0]);
        assert!(text.ends_with(&format!("\n1. {expected} *\n\n")), "{text}");
        assert_eq!(read(&text).unwrap(), game);
    }
}

#[test]
fn games_end_at_a_result_or_the_next_tags() {
    let text = "c3-d4 2-0 c3-d4 0-1 [Result \"1-1\"] c3-d4 \
                [White \"a\"] [White \"b\"] 1/2-1/2 [Result \"0-2\"] *";
    let results: Vec<_> = read(text).unwrap().iter().map(|game| game.result).collect();
    let white = Some(Outcome::Win(Side::First));
    let black = Some(Outcome::Win(Side::Second));
    let draw = Some(Outcome::Draw);
    assert_eq!(results, [white, black, draw, None, draw, black]);
}

#[test]
fn errors_name_the_game_and_the_move() {
    for (text, start) in [
        (
            "c3-d4 * 1. c3-d4 f6-e5 2. a3-b4",
            "game 2, White's move 2: `a3-b4` is illegal: a capture is compulsory",
        ),
        (
            "1. c3-d4 { f6-e5",
            "game 1, Black's move 1: a comment is never closed",
        ),
        (
            "1. c3-d4 ( f6-e5 [White \"a\"] )",
            "game 1, Black's move 1: a variation is never closed",
        ),
        (
            "1. 33-28",
            "game 1, White's move 1: there is no square `33`",
        ),
        (
            "[GameType \"20\"]",
            "game 1, tag gametype: game type `20` is not Russian draughts",
        ),
        ("[White a]", "game 1: `[White a]` is not a tag"),
        (
            "[Result \"2-0\"] 0-2",
            "game 1: the result after the moves differs",
        ),
        (
            "[FEN \"W:Wc3:Bd4\"] c3:e5 a1-b2",
            "game 1, Black's move 1: the game is over",
        ),
        (" { nothing } ", "there is no game"),
    ] {
        assert!(problem(text).starts_with(start), "{}", problem(text));
    }
    assert!(problem(&"(".repeat(1 << 20)).contains("never closed"));
}

/// Pieces of PDN from which to build malformed text.
const FRAGMENTS: &[&str] = &[
    "[", "]", "FEN", "\"", "\\", "{", "}", "(", ")", "$", ";", "1.", "c3-d4", "2-0", "/", "22-",
    "cd4",
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn written_games_read_back(seed: u64, white in "\\PC{0,12}", black in "[\"\\\\\\]a ]{0,6}") {
        let (moves, end) = random_line::<Draughts>(seed);
        let game = Record {
            dealt: moves.len().min(seed as usize % 5),
            names: [white, black],
            result: end.outcome(),
            ..Record::new(Draughts::default(), moves)
        };
        let text = write(&game);
        prop_assert!(text.lines().all(|line| line.len() <= tagged::LINE_WIDTH));
        prop_assert_eq!(read(&text.repeat(2)).unwrap(), [game.clone(), game]);
    }

    #[test]
    fn no_text_panics(text in jumble(FRAGMENTS)) {
        let _ = read(&text);
    }
}
