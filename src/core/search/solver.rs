//! Solves a position exactly, from the rules alone, by principal-variation search.

use super::{
    Limit,
    budget::Budget,
    fixed::MAX_PLY,
    move_stack::MoveStack,
    table::{Entry, Table},
    threats::Prover,
};
use crate::core::game::{Game, Tactics};
use std::time::Duration;

/// Beyond every margin.
const UNBOUNDED: i32 = 10_000;
/// This near the end, searching a move is cheaper than ordering or remembering it.
const ORDERED_FROM: usize = 6;

/// The result of best play: the margin for the side to move, and a line that reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution<M> {
    pub margin: i32,
    pub line: Vec<M>,
    pub nodes: u64,
}

/// The solution, unless it takes longer than `patience`.
pub(crate) fn solve<G: Game>(position: &G, patience: Duration) -> Option<Solution<G::Move>> {
    let mut solver = Solver {
        position: position.clone(),
        stack: MoveStack::new(),
        table: Table::default(),
        budget: Budget::new(Limit::Time(patience)),
        nodes: 0,
        horizon: MAX_PLY,
        met_horizon: false,
    };
    if let Some(proof) = Prover::new().prove(
        &mut solver.position,
        12,
        solver.budget.until(1 << 21),
        &mut solver.nodes,
    ) {
        return Some(Solution {
            margin: 1,
            line: vec![proof.mv],
            nodes: solver.nodes,
        });
    }
    // A game with no end in sight is searched to ever further horizons, and without the table, since
    // its draws may depend on the path taken.
    let is_finite = position.remaining_plies().is_some();
    if is_finite {
        solver.table.prepare(1 << 20, 16 << 20);
    }
    let margin = (if is_finite { MAX_PLY } else { 1 }..=MAX_PLY).find_map(|horizon| {
        (solver.horizon, solver.met_horizon) = (horizon, false);
        let (margin, _) = solver.search(-UNBOUNDED, UNBOUNDED, 0);
        (margin != 0 || !solver.met_horizon || solver.budget.is_spent()).then_some(margin)
    })?;
    if solver.budget.is_spent() {
        return None;
    }
    solver.budget = Budget::UNLIMITED;
    let (mut line, mut expected) = (Vec::new(), margin);
    while let (_, Some(mv)) = solver.search(expected - 1, expected + 1, 0) {
        solver.position.play_unchecked(mv);
        line.push(mv);
        (expected, solver.horizon) = (-expected, solver.horizon - 1);
    }
    Some(Solution {
        margin,
        line,
        nodes: solver.nodes,
    })
}

struct Solver<G: Game> {
    position: G,
    stack: MoveStack<G::Move>,
    table: Table,
    budget: Budget,
    nodes: u64,
    /// Positions this many plies away count as drawn.
    horizon: usize,
    met_horizon: bool,
}

impl<G: Game> Solver<G> {
    fn search(&mut self, mut alpha: i32, beta: i32, ply: usize) -> (i32, Option<G::Move>) {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            return (
                outcome.sign(self.position.side_to_move()) * self.position.margin(),
                None,
            );
        }
        if ply >= self.horizon || self.budget.check(self.nodes) {
            self.met_horizon = true;
            return (0, None);
        }
        let is_ordered = self
            .position
            .remaining_plies()
            .is_none_or(|plies| plies >= ORDERED_FROM);
        let stored = if is_ordered {
            self.table.get(self.position.key())
        } else {
            None
        };
        if let Some(entry) = stored.filter(|entry| ply > 0 && entry.settles(alpha, beta)) {
            return (entry.score, None);
        }
        let (first, window) = (self.stack.moves.len(), (alpha, beta));
        match self.position.tactics() {
            Tactics::Win(mv, _) => return (1, Some(mv)),
            Tactics::Forced(mv) => self.stack.moves.push(mv),
            Tactics::Open => self.position.legal_moves(&mut self.stack.moves),
        }
        if is_ordered {
            self.rank_by_replies(first, stored);
        }
        let mut best = (-UNBOUNDED, None);
        for index in first..self.stack.moves.len() {
            let next = if is_ordered {
                self.stack.take_best(first).map(|(mv, _)| mv)
            } else {
                None
            };
            let mv = next.unwrap_or(self.stack.moves[index]);
            let undo = self.position.play_unchecked(mv);
            let is_tested = index > first && beta - alpha > 1;
            let mut margin = -self
                .search(if is_tested { -alpha - 1 } else { -beta }, -alpha, ply + 1)
                .0;
            if is_tested && alpha < margin && margin < beta {
                margin = -self.search(-beta, -margin, ply + 1).0;
            }
            self.position.undo(mv, undo);
            if margin > best.0 {
                best = (margin, Some(mv));
                alpha = alpha.max(margin);
                if margin >= beta {
                    break;
                }
            }
        }
        self.stack.moves.truncate(first);
        if let (true, Some(mv)) = (is_ordered, best.1) {
            self.table.put(
                self.position.key(),
                Entry::new(best.0, window, 0, G::move_slot(mv)),
            );
        }
        best
    }

    /// Fastest first: the fewer replies a move leaves, the smaller its tree.
    fn rank_by_replies(&mut self, first: usize, stored: Option<Entry>) {
        let (moves, ranks) = self.stack.ranked(first);
        for (&mv, rank) in moves.iter().zip(ranks) {
            let undo = self.position.play_unchecked(mv);
            let is_stored = stored.is_some_and(|entry| G::move_slot(mv) == usize::from(entry.slot));
            *rank = if is_stored {
                1
            } else {
                -(self.position.move_count() as i32)
            };
            self.position.undo(mv, undo);
        }
    }
}
