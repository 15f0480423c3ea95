//! What must hold in every game, checked along seeded random lines.

use super::{Game, Notation, moves_of, play_moves, write_moves};
use crate::core::random::mix;
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use std::fmt::Debug;

/// Seeded settings, so that a property test tries the same cases on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The settings for tests that play a game in each case.
pub(crate) fn config() -> ProptestConfig {
    seeded(128)
}

/// Text from a format's own pieces, which gets further into a reader than noise does.
pub(crate) fn jumble(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = prop_oneof![8 => select(pieces).prop_map(String::from), 2 => "[ \n]", 1 => "\\PC"];
    prop::collection::vec(piece, 0..16).prop_map(|pieces| pieces.concat())
}

/// A whole game of random moves, and its last position.
pub(crate) fn random_line<G: Game + Default>(mut seed: u64) -> (Vec<G::Move>, G) {
    let mut line = Vec::new();
    let mut position = G::default();
    while position.outcome().is_none() {
        let moves = moves_of(&position);
        seed = mix(seed);
        let mv = moves[seed as usize % moves.len()];
        line.push(mv);
        position.play_unchecked(mv);
    }
    (line, position)
}

/// Tries every move of a position.
pub(crate) fn check_position<G: Notation + PartialEq + Debug>(position: &G) {
    let moves = moves_of(position);
    assert_eq!(position.move_count(), moves.len());
    assert_eq!(position.outcome().is_some(), moves.is_empty());

    let mut scratch = position.clone();
    for (index, &mv) in moves.iter().enumerate() {
        assert!(!moves[..index].contains(&mv) && G::move_slot(mv) < 1024);
        assert_eq!(position.read_move(&position.write_move(mv)), Ok((mv, "")));
        let undo = scratch.play_unchecked(mv);
        assert_eq!(scratch.side_to_move(), !position.side_to_move());
        assert_ne!(scratch.key(), position.key());
        assert!(
            position
                .path(mv)
                .last()
                .is_none_or(|&cell| scratch.diagram().cells[cell].is_some())
        );
        scratch.undo(mv, undo);
        assert_eq!(&scratch, position);
    }
}

/// Plays a random game, takes it back, and reads it back from text.
fn check_game<G: Notation + Default + PartialEq + Debug>(seed: u64) {
    let (line, end) = random_line::<G>(seed);
    let mut position = G::default();
    let mut taken = Vec::new();
    for &mv in &line {
        check_position(&position);
        taken.push((position.clone(), mv, position.play_unchecked(mv)));
    }
    check_position(&end);

    for (before, mv, undo) in taken.into_iter().rev() {
        position.undo(mv, undo);
        assert_eq!(position, before);
    }

    for separator in ["", " ", ", "] {
        let text = write_moves(&position, &line).join(separator).to_uppercase();
        assert_eq!(play_moves(&mut G::default(), &text).as_ref(), Ok(&line));
    }
}

/// No text may cause a panic, or give a position that breaks the rules.
fn read_anything<G: Notation + Default + PartialEq + Debug>(text: &str) {
    let _ = play_moves(&mut G::default(), text);
    let _ = G::default().read_move(text);
    if let Ok(position) = G::default().read_position(text) {
        check_position(&position);
    }
}

mod tests {
    use super::*;
    use crate::games::{
        draughts::rules::Draughts, othello::rules::Othello, tictactoe::rules::TicTacToe,
    };

    const PIECES: &[&str] = &[
        "c3", "d4", "f5", "a0", "h999", "-", ":", "x", "×", "pass", "W:W", ":B", "K", ",", "1.",
    ];

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn moves_undo_and_read_back(seed: u64) {
            check_game::<Othello>(seed);
            check_game::<Draughts>(seed);
            check_game::<TicTacToe>(seed);
        }

        #[test]
        fn no_text_panics(
            noise in jumble(PIECES),
            small in "[XO-]{9} [XO]",
            large in "[XO-]{64} [XO]",
        ) {
            for text in [noise, small, large] {
                read_anything::<Othello>(&text);
                read_anything::<Draughts>(&text);
                read_anything::<TicTacToe>(&text);
            }
        }
    }
}
