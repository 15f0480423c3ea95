use super::*;
use crate::core::game::{moves_of, play_moves, properties::config};
use proptest::prelude::*;

/// A position with these first cells, and the rest empty.
fn position(first_cells: &str, side: char) -> Othello {
    Othello::default()
        .read_position(&format!("{first_cells:-<64} {side}"))
        .unwrap()
}

#[test]
fn black_opens_on_the_usual_squares() {
    let mut start = Othello::default();
    let names: Vec<String> = moves_of(&start)
        .into_iter()
        .map(|mv| start.write_move(mv))
        .collect();
    assert_eq!(names, ["d3", "c4", "f5", "e6"]);

    play_moves(&mut start, "f5").unwrap();
    assert_eq!(start.discs(Side::Second), 1 << 27);
}

#[test]
fn a_forced_pass_may_be_written_or_left_out() {
    let stuck = position("XO", 'O');
    assert_eq!(stuck.outcome(), None);
    assert_eq!(moves_of(&stuck), [Move::PASS]);

    for text in ["c1", "pass c1", "PAc1"] {
        assert_eq!(
            play_moves(&mut stuck.clone(), text).unwrap(),
            [Move::PASS, Move(2)]
        );
    }
}

#[test]
fn illegal_moves_are_explained() {
    for (text, problem) in [
        ("pass", "may not pass"),
        ("d4", "d4 is taken"),
        ("a1", "turns no disc"),
    ] {
        let message = Othello::default().read_move(text).unwrap_err().to_string();
        assert!(
            message.contains(problem) && message.ends_with("d3, c4, f5, e6"),
            "{message}"
        );
    }
    assert!(Othello::default().play(Move::PASS).is_err());
}

#[test]
fn empty_squares_go_to_the_winner() {
    let result = |position: Othello| (position.outcome(), position.margin());
    let mut wipeout = Othello::default();
    play_moves(&mut wipeout, "e6f4e3f6g5d6e7f5c5").unwrap();
    assert_eq!(result(wipeout), (Some(Outcome::Win(Side::First)), 64));
    assert_eq!(
        result(position("OOO--X", 'X')),
        (Some(Outcome::Win(Side::Second)), 62)
    );
    assert_eq!(result(position("O--X", 'X')), (Some(Outcome::Draw), 0));
}

#[test]
fn a_published_endgame_has_its_exact_score() {
    fn solve(position: &mut Othello, mut alpha: i32, beta: i32) -> i32 {
        if let Some(outcome) = position.outcome() {
            return outcome.sign(position.side_to_move()) * position.margin();
        }
        for mv in moves_of(position) {
            if alpha < beta {
                let undo = position.play_unchecked(mv);
                alpha = alpha.max(-solve(position, -beta, -alpha));
                position.undo(mv, undo);
            }
        }
        alpha
    }
    // Number 1 of the French Othello Federation's set.
    let mut endgame = position(
        "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO--",
        'X',
    );
    assert_eq!(solve(&mut endgame, 17, 19), 18);
}

/// The flipped discs, found the slow and obvious way.
fn flips_by_walking(own: u64, other: u64, square: i32) -> u64 {
    let mut flipped = 0;
    for across in -1..=1 {
        for along in -1..=1 {
            let mut column = square % 8 + across;
            let mut row = square / 8 + along;
            let mut run = 0;
            while (0..8).contains(&column) && (0..8).contains(&row) {
                let bit = 1 << (row * 8 + column);
                if own & bit != 0 {
                    flipped |= run;
                }
                if other & bit == 0 {
                    break;
                }
                run |= bit;
                column += across;
                row += along;
            }
        }
    }
    flipped
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2048, ..config() })]

    #[test]
    fn bitboards_agree_with_walking_the_board(a: u64, b: u64, c: u64) {
        // Three squares in four are the opponent's, so that the longest runs occur.
        let other = a | b;
        let own = c & !other;
        let mut playable = 0;
        for square in (0..64).filter(|square| (own | other) >> square & 1 == 0) {
            let flipped = flips_by_walking(own, other, square.into());
            prop_assert_eq!(flips(own, other, square), flipped);
            playable |= u64::from(flipped != 0) << square;
        }
        prop_assert_eq!(mobility(own, other), playable);
    }
}
