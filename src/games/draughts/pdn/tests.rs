use super::*;
use crate::core::game::properties::{config, jumble, random_line};
use proptest::prelude::*;

fn problem(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn a_game_from_a_set_position_is_written_with_its_fen() {
    let game = &read("[FEN \"B:Wc3:Bh8\"] h8-g7 c3-d4").unwrap()[0];
    let expected = "[White \"a \\\"b\\\"\"]\n[Black \"c\\\\\"]\n[Result \"*\"]\n\
                    [GameType \"25\"]\n[FEN \"B:Wc3:Bh8\"]\n\n1... h8-g7 2. c3-d4 *\n\n";
    assert_eq!(
        write(&game.start, &game.moves, ["a \"b\"", "c\\"], None),
        expected
    );
}

#[test]
fn only_the_main_line_is_read() {
    let annotated = "% export\n[Event \"x ] {\"] [GameType \"25,W,8,8,A0,0\"]\n\
                     { ( } 1.C3-D4! $1 (1. a3-b4 { ) } (1. g3-h4)) \
                     1... f6-e5?! ; aside\n2. d4xf6 g7:e5(?) *";
    assert_eq!(
        read(annotated).unwrap(),
        read("c3-d4 f6-e5 d4:f6 g7:e5").unwrap()
    );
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
            "1. 22-18",
            "game 1, White's move 1: `22-18` is not a square",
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
    "[", "]", "FEN", "\"", "\\", "{", "}", "(", ")", "$", ";", "1.", "c3-d4", "2-0",
];

proptest! {
    #![proptest_config(config())]

    #[test]
    fn written_games_read_back(seed: u64, white in "\\PC{0,12}", black in "[\"\\\\\\]a ]{0,6}") {
        let (moves, end) = random_line::<Draughts>(seed);
        let text = write(&Draughts::default(), &moves, [&white, &black], end.outcome());
        prop_assert!(text.lines().all(|line| line.len() <= LINE_WIDTH));
        let game = Record {
            start: Draughts::default(),
            moves,
            names: [white, black],
            result: end.outcome(),
        };
        prop_assert_eq!(read(&text.repeat(2)).unwrap(), [game.clone(), game]);
    }

    #[test]
    fn no_text_panics(text in jumble(FRAGMENTS)) {
        let _ = read(&text);
    }
}
