use super::naive::{Grid, RULES, random_position};
use super::*;
use crate::core::game::{
    Game, Tactics, moves_of, play_moves,
    properties::{config, jumble},
};
use proptest::{prelude::*, sample::select};

fn cell(name: &str) -> Cell {
    play_moves(&mut Gomoku::default(), name).unwrap()[0]
}

/// These stones with Black to move.
fn position(rule: Rule, black: &str, white: &str) -> Gomoku {
    let mut stones = Vec::new();
    for (side, names) in [(Side::First, black), (Side::Second, white)] {
        stones.extend(names.split_whitespace().map(|name| (cell(name), side)));
    }
    let empty = Gomoku::new(15, rule).unwrap();
    empty.with_stones(&stones, Side::First).unwrap()
}

#[test]
fn an_overline_wins_in_freestyle_only_and_is_a_foul_in_renju() {
    let outcome = |rule| {
        let mut position = position(rule, "e8 f8 g8 i8 j8", "");
        position.play(cell("h8")).map(|_| position.outcome())
    };
    let black_wins = Some(Outcome::Win(Side::First));
    assert_eq!(outcome(Rule::Freestyle), Ok(black_wins));
    assert_eq!(outcome(Rule::Standard), Ok(None));
    let refusal = outcome(Rule::Renju).unwrap_err();
    assert!(refusal.to_string().contains("an overline"));
}

#[test]
fn renju_fouls_are_named_and_false_threes_are_allowed() {
    for (black, white, foul) in [
        ("f8 g8 h9 h10", "", Some("a double three")),
        ("e8 f8 g8 h9 h10 h11", "d8 h12", Some("a double four")),
        ("e8 g8 i8 k8", "", Some("a double four")),
        // A four with a three, and a five with anything, are allowed.
        ("e8 f8 g8 h9 h10", "", None),
        ("d8 e8 f8 g8 h9 h10 i9 j10", "", None),
        // The row has no room for a straight four.
        ("f8 g8 h9 h10", "d8 j8", None),
        // The row's only straight four, at i8, would be an overline.
        ("f8 g8 h9 h10 i5 i6 i7 i9 i10", "d8", None),
    ] {
        match position(Rule::Renju, black, white).check(cell("h8")) {
            Ok(()) => assert_eq!(foul, None, "{black}"),
            Err(error) => assert!(error.to_string().contains(foul.unwrap()), "{black}"),
        }
    }
}

#[test]
fn a_full_board_is_a_draw() {
    let mut position = Gomoku::default();
    let is_black = |cell: &Cell| (cell.column() / 2 + cell.row()).is_multiple_of(2);
    let (black, white): (Vec<_>, Vec<_>) = position.cells().partition(is_black);
    for ply in 0..225 {
        assert_eq!(position.outcome(), None);
        position.play([&black, &white][ply % 2][ply / 2]).unwrap();
    }
    assert_eq!(position.outcome(), Some(Outcome::Draw));
}

#[test]
fn moves_read_in_any_case_and_spacing() {
    let read = |text| play_moves(&mut Gomoku::default(), text);
    let cells = [Cell::at(7, 7), Cell::at(8, 8), Cell::at(7, 9)];
    for text in ["h8i9h10", "1. H8 I9 2. h10", "h8, i9,\nh10"] {
        assert_eq!(read(text).unwrap(), cells);
    }
    let refusal = |text| read(text).unwrap_err().to_string();
    assert!(refusal("h8h8").starts_with("move 2: h8 is taken"));
    assert!(refusal("p1").starts_with("move 1: `p1` is off the board"));
}

fn check_tactics(position: &Gomoku, grid: &Grid, legal: &[Cell]) {
    let side = position.side_to_move();
    let wins = grid.five_makers(side);
    let blocks = grid.five_makers(!side);
    match position.tactics() {
        Tactics::Win(cell, 1) => assert!(wins.contains(&cell)),
        _ if !wins.is_empty() => panic!("a five was missed"),
        Tactics::Forced(cell) => {
            assert!(legal.contains(&cell) && (!blocks.is_empty() || legal.len() == 1))
        }
        _ if !blocks.is_empty() => panic!("a block was missed"),
        Tactics::Win(cell, _) => {
            assert!(legal.contains(&cell) && grid.leaves_two_fives(cell, side))
        }
        Tactics::Open => assert!(!legal.iter().any(|&cell| grid.leaves_two_fives(cell, side))),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn whole_games_agree_with_the_naive_rules(
        size in 5..=9u8,
        rule in select(&RULES[..]),
        mut seed: u64,
    ) {
        let mut position = Gomoku::new(size, rule).unwrap();
        while position.outcome().is_none() {
            let before = position.clone();
            let side = position.side_to_move();
            let grid = Grid::of(&position);
            let legal = moves_of(&position);
            prop_assert_eq!(&legal, &grid.legal(side));
            check_tactics(&position, &grid, &legal);
            seed = mix(seed);
            let cell = legal[seed as usize % legal.len()];
            let undo = position.play_unchecked(cell);
            let has_won = position.outcome() == Some(Outcome::Win(side));
            prop_assert_eq!(has_won, grid.five_makers(side).contains(&cell));
            let mut undone = position.clone();
            undone.undo(cell, undo);
            prop_assert_eq!(undone, before);
        }
    }

    #[test]
    fn crowded_renju_boards_agree_with_the_naive_rules(size in 13..=20u8, seed: u64) {
        let empty = Gomoku::new(size, Rule::Renju).unwrap();
        let stone = |cell: Cell| match mix(seed ^ cell.slot() as u64) % 20 {
            0..5 => Some((cell, Side::First)),
            5 => Some((cell, Side::Second)),
            _ => None,
        };
        let stones: Vec<_> = empty.cells().filter_map(stone).collect();
        let position = empty.with_stones(&stones, Side::First).unwrap();
        let playable: Vec<_> = position.playable().collect();
        prop_assert_eq!(playable, Grid::of(&position).legal(Side::First));
    }

    #[test]
    fn candidates_are_the_cells_near_a_stone(size in 5..=20u8, plies in 1..20usize, seed: u64) {
        let position = random_position(size, Rule::Freestyle, plies, seed);
        let is_near = |cell: &Cell| {
            position.stones().any(|(stone, _)| {
                stone.row().abs_diff(cell.row()) <= 2 && stone.column().abs_diff(cell.column()) <= 2
            })
        };
        let near: Vec<_> = moves_of(&position).into_iter().filter(is_near).collect();
        let tested: Vec<_> = position.cells().filter(|&cell| position.is_candidate(cell)).collect();

        let mut candidates = Vec::new();
        position.candidates(&mut candidates);
        prop_assert_eq!(&candidates, &near);
        prop_assert_eq!(candidates, tested);
    }

    #[test]
    fn no_text_panics(text in jumble(&["h8", "a0", "t20", "h999", "o15", "1.", ",", "é", "H"])) {
        let mut position = Gomoku::default();
        if let Ok(moves) = play_moves(&mut position, &text) {
            prop_assert_eq!(moves.len(), position.stones().count());
        }
    }
}
