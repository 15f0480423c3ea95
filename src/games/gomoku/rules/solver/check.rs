//! The independent check of the solver's verdicts. It knows the rules from [`Grid`] alone, and shares
//! no shapes, zones or lists of moves with the solver.
//!
//! A win is played out against every legal reply, with the solver only suggesting the attacker's
//! moves. The lack of a win is confirmed by trying every legal move of both sides.

use super::{
    super::{Cell, Gomoku, naive::Grid},
    Breadth, Goal, Solver, Win,
};
use crate::core::game::{Game, Outcome, Side};
use std::collections::HashMap;

/// A position for the check to judge, and the same one for the solver to suggest moves in.
struct Board {
    grid: Grid,
    position: Gomoku,
}

impl Board {
    fn of(position: &Gomoku) -> Self {
        Self {
            grid: Grid::of(position),
            position: position.clone(),
        }
    }

    fn after(&self, cell: Cell, side: Side) -> Self {
        Self {
            grid: self.grid.after(cell, side),
            position: self.position.with_stones(&[(cell, side)], !side).unwrap(),
        }
    }
}

/// Panics unless the win holds against every defence, within its plies and by its kind of threat.
pub(super) fn check_win(position: &Gomoku, win: &Win, solver: &mut Solver<'_>) {
    let attacker = position.side_to_move();
    let mut end = position.clone();
    for &cell in &win.line {
        assert!(Grid::of(&end).is_legal(cell, end.side_to_move()), "{win:?}");
        end.play(cell).unwrap();
    }
    assert_eq!(end.outcome(), Some(Outcome::Win(attacker)), "{win:?}");
    assert!(win.line.len() <= win.plies.into(), "{win:?}");

    let mut check = WinCheck {
        solver,
        attacker,
        checked: HashMap::new(),
    };
    let board = Board::of(position);
    if board.grid.five_makers(attacker).contains(&win.line[0]) {
        return;
    }
    match win.goal {
        Goal::Fours => {
            let fives = board.grid.five_makers(!attacker);
            assert!(fours_win(board.grid, attacker, fives, &win.line, win.plies));
        }
        Goal::Threats => check.attack_with(&board, win.line[0], win.plies),
    }
}

struct WinCheck<'a, 'b> {
    solver: &'a mut Solver<'b>,
    attacker: Side,
    /// The plies within which each position is known to be won.
    checked: HashMap<u64, u16>,
}

impl WinCheck<'_, '_> {
    /// The solver's line for the attacker, as if it were to move.
    fn suggestion(&mut self, board: &Board, goal: Goal, plies: u16) -> Vec<Cell> {
        let position = board.position.with_stones(&[], self.attacker).unwrap();
        self.solver.horizon = position.stones + plies;
        self.solver.position = position;
        let mut breadths = Breadth::ALL.into_iter();
        let win = breadths.find_map(|breadth| self.solver.attempt(goal, breadth));
        let stones = || Vec::from_iter(board.position.stones());
        let win = win.unwrap_or_else(|| panic!("no {goal:?} in {plies} plies: {:?}", stones()));
        win.line
    }

    fn attack(&mut self, board: &Board, plies: u16) {
        assert!(plies > 0);
        let key = board.position.key();
        let is_checked = self.checked.get(&key).is_some_and(|&known| known <= plies);
        if !is_checked && board.grid.five_makers(self.attacker).is_empty() {
            let line = self.suggestion(board, Goal::Threats, plies);
            let fives = board.grid.five_makers(!self.attacker);
            if !fours_win(board.grid.clone(), self.attacker, fives, &line, plies) {
                self.attack_with(board, line[0], plies);
            }
            self.checked.insert(key, plies);
        }
    }

    fn attack_with(&mut self, board: &Board, cell: Cell, plies: u16) {
        let (attacker, defender) = (self.attacker, !self.attacker);
        assert!(plies >= 3 && board.grid.is_legal(cell, attacker));
        let board = board.after(cell, attacker);
        assert!(board.grid.five_makers(defender).is_empty() && board.grid.has_move(defender));

        // The move must be a threat. The same fours then beat most replies.
        let plies = plies - 2;
        let threat = self.suggestion(&board, Goal::Fours, plies);
        assert!(fours_win(
            board.grid.clone(),
            self.attacker,
            Vec::new(),
            &threat,
            plies
        ));
        for reply in board.grid.legal(defender) {
            let grid = board.grid.after(reply, defender);
            let fives = grid.five_makers_with(reply, defender);
            if !fours_win(grid, attacker, fives, &threat, plies) {
                self.attack(&board.after(reply, defender), plies);
            }
        }
    }
}

/// Whether the attacker's moves of `line` win as fours. `fives` would complete the defender's.
pub(super) fn fours_win(
    mut grid: Grid,
    attacker: Side,
    mut fives: Vec<Cell>,
    line: &[Cell],
    plies: u16,
) -> bool {
    let defender = !attacker;
    for (&cell, ply) in line.iter().zip(1..=plies).step_by(2) {
        if !grid.is_legal(cell, attacker) {
            return false;
        }
        if grid.completes_five(cell, attacker) {
            return true;
        }
        grid = grid.after(cell, attacker);
        if fives.iter().any(|&five| five != cell) || !grid.has_move(defender) {
            return false;
        }
        match grid.five_makers_with(cell, attacker)[..] {
            [] => return false,
            [block] if grid.is_legal(block, defender) => {
                grid = grid.after(block, defender);
                fives = grid.five_makers_with(block, defender);
            }
            _ => return ply + 2 <= plies,
        }
    }
    false
}

/// Whether the side to move has such a win, straight from the definition. It gives up after so many
/// positions.
pub(super) fn has_win(position: &Gomoku, goal: Goal, positions: usize) -> Option<bool> {
    let mut search = EveryMove {
        attacker: position.side_to_move(),
        known: HashMap::new(),
        positions,
    };
    search.wins(&Board::of(position), goal)
}

struct EveryMove {
    attacker: Side,
    known: HashMap<(u64, bool), bool>,
    positions: usize,
}

impl EveryMove {
    fn wins(&mut self, board: &Board, goal: Goal) -> Option<bool> {
        if !board.grid.five_makers(self.attacker).is_empty() {
            return Some(true);
        }
        let key = (board.position.key(), goal == Goal::Fours);
        if let Some(&wins) = self.known.get(&key) {
            return Some(wins);
        }
        self.positions = self.positions.checked_sub(1)?;

        let mut wins = goal == Goal::Threats && self.wins(board, Goal::Fours)?;
        for cell in board.grid.legal(self.attacker) {
            wins = wins || self.wins_with(board, cell, goal)?;
        }
        self.known.insert(key, wins);
        Some(wins)
    }

    fn wins_with(&mut self, board: &Board, cell: Cell, goal: Goal) -> Option<bool> {
        let (attacker, defender) = (self.attacker, !self.attacker);
        let grid = board.grid.after(cell, attacker);
        let fives = grid.five_makers_with(cell, attacker);
        if goal == Goal::Fours && fives.is_empty() {
            return Some(false);
        }
        let board = board.after(cell, attacker);
        if !grid.five_makers(defender).is_empty() || !self.wins(&board, Goal::Fours)? {
            return Some(false);
        }

        // Any reply but a block of a four leaves the five to be made.
        let mut replies = grid.legal(defender);
        let can_move = !replies.is_empty();
        replies.retain(|reply| fives.is_empty() || fives.contains(reply));
        for reply in replies {
            if !self.wins(&board.after(reply, defender), goal)? {
                return Some(false);
            }
        }
        Some(can_move)
    }
}
