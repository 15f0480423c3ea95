use super::TicTacToe;
use crate::core::game::{
    Game, Notation, Outcome, Side, notation::play_moves, properties::moves_of,
};
use std::collections::HashSet;

/// Calls `each` on every node of the game tree.
fn visit(position: &TicTacToe, each: &mut impl FnMut(&TicTacToe)) {
    each(position);
    for mv in moves_of(position) {
        let mut next = position.clone();
        next.play_unchecked(mv);
        visit(&next, each);
    }
}

#[test]
fn games_and_positions_are_as_many_as_published() {
    let mut keys = HashSet::new();
    // Wins for X, wins for O, and draws.
    let mut results = [0; 3];
    visit(&TicTacToe::default(), &mut |position| {
        keys.insert(position.key());
        match position.outcome() {
            Some(Outcome::Win(side)) => results[side.index()] += 1,
            Some(Outcome::Draw) => results[2] += 1,
            None => {}
        }
    });
    assert_eq!(keys.len(), 5478);
    assert_eq!(results, [131_184, 77_904, 46_080]);
}

#[test]
fn exactly_the_reachable_positions_can_be_read() {
    let board = |number: usize| {
        (0..9)
            .map(|cell| ['-', 'X', 'O'][number / 3usize.pow(cell) % 3])
            .collect::<String>()
    };
    let texts = (0..3usize.pow(9))
        .flat_map(|number| ["X", "O"].map(|side| format!("{} {side}", board(number))));
    let readable = texts.filter(|text| TicTacToe::default().read_position(text).is_ok());
    assert_eq!(readable.count(), 5478);
}

#[test]
fn row_one_is_at_the_top() {
    let mut position = TicTacToe::default();
    play_moves(&mut position, "c1 a3").unwrap();
    assert_eq!(position, position.read_position("--X---O-- X").unwrap());
    assert_eq!(position.marks(Side::First), 0b100);

    let message = position.read_move("c1").unwrap_err().to_string();
    assert!(message.starts_with("c1 is taken"));
}
