use super::{board::crowning_row, *};
use crate::core::game::{
    Notation, moves_of, play_moves,
    properties::{check_position, config},
};
use proptest::prelude::*;

/// The man on c3 can take one piece or two.
const FORK: &str = "W:Wc3,g1:Bb4,d4,f6";
/// The man on c1 can go round either way.
const RING: &str = "W:Wc1:Bb2,b4,d4,d2";

fn position(fen: &str) -> Draughts {
    Draughts::default().read_position(fen).unwrap()
}

fn after(fen: &str, moves: &str) -> Draughts {
    let mut position = position(fen);
    play_moves(&mut position, moves).unwrap();
    position
}

#[test]
fn each_rule_gives_its_moves() {
    for (fen, moves) in [
        // A capture is compulsory, but need not be the longest.
        (FORK, "c3:a5 c3:e5:g7"),
        // Men step forwards, and capture both ways.
        ("B:Wa1:Bd4", "d4-c3 d4-e3"),
        ("W:Wd4:Bc3", "d4:b2"),
        // Kings fly, and must land where the capture goes on.
        ("W:WKa1:Be5,f6", "a1-b2 a1-c3 a1-d4"),
        ("W:WKa1:Be5", "a1:f6 a1:g7 a1:h8"),
        ("W:WKa1:Bc3,f4", "a1:e5:g3 a1:e5:h2"),
        // A man that is crowned in a capture goes on as a king.
        ("W:Wb6:Bc7,f6", "b6:d8:g5 b6:d8:h4"),
        // Captured pieces are not jumped twice. From e1 the king could take d2, were c3 lifted.
        ("W:WKd4:Bb2,g7", "d4:a1 d4:h8"),
        ("W:WKa1:Bc3,f4,f2,d2", "a1:d4:g1 a1:e5:g3:e1"),
        // Routes with the same effect are one move.
        (RING, "c1:a3:c5:e3:c1"),
        ("W:WKa1:Bb2,g7", "a1:c3:h8"),
    ] {
        let position = position(fen);
        check_position(&position);
        let written = moves_of(&position)
            .into_iter()
            .map(|mv| position.write_move(mv));
        let mut listed: Vec<String> = written.collect();
        listed.sort();
        assert_eq!(listed.join(" "), moves, "{fen}");
    }
    assert!(!position("W:Wc3,g1:Bb4").is_quiet() && Draughts::default().is_quiet());
}

#[test]
fn a_move_crowns_and_lifts_pieces_along_its_path() {
    assert_eq!(after("W:Wb6:Bc7,f6", "b6:h4").write_position(), "B:WKh4:B");
    assert_eq!(after("W:Wc7:Bf6", "c7-d8").write_position(), "B:WKd8:Bf6");
    assert_eq!(after(RING, "c1xe3xc5xa3xc1").write_position(), "B:Wc1:B");
    let ring = position(RING);
    assert_eq!(ring.path(moves_of(&ring)[0]), [58, 40, 26, 44, 58]);
}

#[test]
fn a_side_that_cannot_move_has_lost() {
    for (fen, winner) in [("W:Wa1:Bb2,c3", Side::Second), ("B:Wa1:B", Side::First)] {
        assert_eq!(position(fen).outcome(), Some(Outcome::Win(winner)));
    }
}

#[test]
fn fen_is_read_leniently_unless_impossible() {
    assert_eq!(
        position(" b:B h8, B6:wkC3,a1:H0:F1.").write_position(),
        "B:Wa1,Kc3:Bb6,h8"
    );
    for (fen, problem) in [
        ("W:Wa2:Bh8", "light square"),
        ("W:Wa1:BKa1", "a1 is listed twice"),
        ("W:Wb8:Bh8", "crowned"),
        (
            "W:Wa1,c1,e1,g1,b2,d2,f2,h2,a3,c3,e3,g3,b4:Bh8",
            "thirteenth",
        ),
        ("W:Wa1:B", "has no pieces"),
        ("W:Wa1", "not listed"),
        ("W:Wa1c1:Bh8", "not one piece"),
        ("Wa1:Bh8", "side to move"),
    ] {
        let error = Draughts::default().read_position(fen).unwrap_err();
        assert!(error.to_string().contains(problem), "{fen}");
    }
}

#[test]
fn the_third_occurrence_draws() {
    let fen = "W:WKe1,a3:BKb8,h6";
    let round = "e1-h4 b8-a7 h4-e1 a7-b8 ";
    assert_eq!(
        after(fen, &format!("{round} e1-h4 b8-a7 h4-e1")).outcome(),
        None
    );
    assert_eq!(after(fen, &round.repeat(2)).outcome(), Some(Outcome::Draw));
}

type Test = fn(&Draughts) -> bool;

/// Plays to a draw with no capture, crowning or repetition, through positions that are `allowed`.
/// Kings move, except that a man does every `man_every` plies.
fn find_draw(at: &Draughts, line: &mut Vec<Bitboards>, man_every: usize, allowed: Test) -> bool {
    line.push(at.board);
    if at.outcome() == Some(Outcome::Draw) {
        return true;
    }

    let wants_man = line.len().is_multiple_of(man_every);
    for mv in moves_of(at) {
        let mut next = at.clone();
        next.play_unchecked(mv);
        let moves_man = at.board.kings >> mv.from & 1 == 0;
        let fits = moves_man == wants_man && !mv.crowns && next.is_quiet() && allowed(&next);
        if fits && !line.contains(&next.board) && find_draw(&next, line, man_every, allowed) {
            return true;
        }
    }
    line.pop();
    false
}

#[test]
fn slow_endings_are_drawn_at_their_limits() {
    let on_diagonal: Test = |at| at.kings(Side::Second) & LONG_DIAGONAL != 0;
    let off_diagonal: Test = |at| at.kings(Side::Second) & LONG_DIAGONAL == 0;
    let anywhere: Test = |_| true;
    let never = usize::MAX;
    for (fen, man_every, allowed, plies) in [
        ("W:WKe1,a1,a3,c1:BKb8,h8,h6,f8", never, anywhere, 30),
        ("W:WKe1,a3:BKb8", never, anywhere, 10),
        ("W:WKe1,Kc1,a3:BKh8", never, on_diagonal, 10),
        ("W:WKe1,Kc1,Ka3:BKb8", never, off_diagonal, 30),
        ("W:WKe1,Kc1,Ka3,h2:BKb8", 25, anywhere, 30),
        ("W:WKe1,a3:BKb8,h6", 25, anywhere, 60),
        ("W:WKe1,a3,c1:BKb8,h6,f8", 25, anywhere, 120),
    ] {
        let mut line = Vec::new();
        assert!(find_draw(&position(fen), &mut line, man_every, allowed));
        assert_eq!(line.len() - 1, plies, "{fen}");
    }
}

/// After how many of these moves the game is drawn, if it is: as published, and by the first edition.
fn drawn_after(fen: &str, moves: &str) -> [Option<usize>; 2] {
    [Counting::Published, Counting::FirstEdition].map(|counting| {
        let mut position = position(fen).counted_by(counting);
        let draws = |mv| {
            play_moves(&mut position, mv).unwrap();
            position.outcome() == Some(Outcome::Draw)
        };
        Some(moves.split_whitespace().position(draws)? + 1)
    })
}

#[test]
fn five_moves_against_a_lone_king_run_on_through_a_crowning_or_a_capture() {
    let crowning = "c1-d2 h8-g7 a7-b8 g7-f8 d2-c1 f8-g7 b8-a7 g7-h8 a7-g1 h8-f6";
    assert_eq!(drawn_after("W:WKc1,a7:BKh8", crowning), [Some(10), None]);
    let capture = "c1-d2 h8-g7 a3-b4 g7-f8 d2-c1 f8:a3 c1-h6 a3-b4 h6-g5 b4-a5";
    assert_eq!(drawn_after("W:WKc1,a3:BKh8", capture), [Some(10), None]);
}

#[test]
fn five_moves_on_the_long_diagonal_are_counted_in_all() {
    let fen = "W:WKc1,Ke1,a7:BKh8";
    let crowning = "c1-a3 h8-g7 a7-b8 g7-a1 b8-h2 a1-h8 h2-g1 h8-g7 e1-a5 g7-a1";
    assert_eq!(drawn_after(fen, crowning), [Some(10), None]);
    // The two plies off the diagonal do not count, and do not undo those before them.
    let leaving = "c1-a3 h8-g7 e1-a5 g7-h6 a5-e1 h6-g7 e1-h4 g7-a1 a3-f8 a1-b2 h4-e1 b2-a1";
    assert_eq!(drawn_after(fen, leaving), [Some(12), None]);
    // Once the king has arrived, its opponent has five moves.
    let arriving = "h6-g7 e1-a5 g7-h8 a5-d8 h8-a1 a3-f8 a1-b2 d8-a5 b2-a1 a5-e1 a1-b2";
    let fen = "B:WKa3,Ke1,a7:BKh6";
    assert_eq!(drawn_after(fen, arriving), [Some(10), Some(11)]);
}

#[test]
fn the_key_tells_apart_all_that_brings_a_draw_nearer() {
    let fen = "W:WKe1,a3:BKb8,h6";
    let key = |moves| after(fen, moves).key();
    let round = "e1-h4 b8-a7 h4-e1 a7-b8";
    assert_ne!(key(round), key(""));
    assert_eq!(
        key("e1-h4 b8-a7 h4-d8 a7-g1"),
        key("e1-a5 b8-h2 a5-d8 h2-g1")
    );
    // The same counts, but only in the first has a position stood twice.
    assert_ne!(
        key(&format!("{round} e1-a5 b8-h2")),
        key("e1-h4 b8-a7 h4-d8 a7-g1 d8-a5 g1-h2")
    );
    // Men's moves count for nothing until both sides have a king.
    let opening = after("W:Wa1,g1:Bh8", "a1-b2 h8-g7");
    assert_eq!(opening.key(), position(&opening.write_position()).key());
}

#[test]
fn an_illegal_move_gets_the_rule_that_it_breaks() {
    let message = |fen, text| position(fen).read_move(text).unwrap_err().to_string();
    let king = "W:WKa1,h2:Bc3,g5,c7,a7";
    let crowned = "W:Wb6:Bc7,f6,g3";
    for (fen, text, reason) in [
        (king, "a1:d4", "capture goes on, which is on e5 or f6"),
        (king, "a1:h8", "a king must land"),
        (king, "a1-b2", "this is not one"),
        (king, "a1:e5", "must go on"),
        (king, "a1:g1", "none from a1 ends on g1"),
        (king, "a1:f6:d8", "cannot jump from f6 to d8"),
        (king, "a1:f6:h4:g3", "ends on h4"),
        (crowned, "b6:d8:g5", "goes on, which is on h4"),
        (crowned, "b6:d8:h4:f2:g1", "ends on f2"),
        ("W:Wc3:Bd4,h8", "c3-h8", "none from c3 ends on h8"),
        ("W:Wa1:Bb2,h8", "a1:d4", "lands just behind"),
        (FORK, "c3:e5", "must go on"),
        (FORK, "b4-a3", "White has no piece on b4"),
        (FORK, "c3", "has no end"),
        ("W:Wc3:Bh8", "c3-b2", "cannot move there"),
    ] {
        assert!(message(fen, text).contains(reason), "{fen} {text}");
    }
    let choices = "compulsory, and this is not one\n  fix: play one of c3:a5, c3:e5:g7";
    assert!(message(FORK, "g1-h2").ends_with(choices));
    assert!(message("W:We1:Bd2,d4,f2,f4,f6", "e1:g7").ends_with("e1:c3:e5:g7 or e1:g3:e5:g7"));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn crowded_boards_of_kings_are_sound(a: u64, b: u64, kings: u64) {
        let first_twelve = |board: u64| -> u64 {
            squares(board & DARK).take(12).map(|square| 1 << square).sum()
        };
        // Black stands off the edges, where it can be captured, and always has a piece on a1.
        let off_the_edges = 0x007e_7e7e_7e7e_7e00;
        let black = first_twelve(first_twelve(a & off_the_edges) | 1);
        let white = first_twelve(b & (b >> 9) & !black);
        let kings = white | (black & (kings | crowning_row(Side::Second)));
        let start = Draughts::new(Bitboards { pieces: [white, black], kings, side: Side::First });
        check_position(&start);
        prop_assert_eq!(position(&start.write_position()), start);
    }
}
