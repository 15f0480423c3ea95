//! Solves a position exactly, from the rules alone, by principal-variation search.

use super::{
    budget::Budget,
    move_stack::MoveStack,
    score,
    settings::Limit,
    state::MAX_PLY,
    table::{Entry, Table, tag_of, tagged},
    threats::Prover,
};
use crate::core::{
    eval::Score,
    game::{Game, Tactics},
};

/// Beyond every margin.
const UNBOUNDED: i32 = 10_000;
/// This near the end, searching a move is cheaper than ordering or remembering it.
const ORDERED_FROM: usize = 6;

// The limits of the threat search that runs first.
const THREATENING_MOVES: u8 = 12;
const PROOF_NODES: u64 = 1 << 21;

const TABLE_ENTRIES: u64 = 1 << 20;
const TABLE_BYTES: usize = 16 << 20;

/// The result of best play: the margin for the side to move, and a line that reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Solution<M> {
    pub margin: i32,
    pub line: Vec<M>,
    pub nodes: u64,
}

/// The solution, unless it takes more time or nodes than `limit`.
pub(crate) fn solve<G: Game>(position: &G, limit: Limit) -> Option<Solution<G::Move>> {
    let mut solver = Solver {
        position: position.clone(),
        stack: MoveStack::new(),
        table: Table::default(),
        budget: Budget::new(limit, None),
        nodes: 0,
        horizon: MAX_PLY,
        met_horizon: false,
    };

    // Threat search finds a long forced win far sooner than a search of every move does.
    let budget = solver.budget.until(PROOF_NODES);
    let proof = Prover::new().prove(
        &mut solver.position,
        THREATENING_MOVES,
        budget,
        &mut solver.nodes,
    );
    if let Some(proof) = proof {
        return Some(Solution {
            margin: 1,
            line: vec![proof.mv],
            nodes: solver.nodes,
        });
    }

    let margin = solver.exact_margin()?;
    let line = solver.best_line(margin);
    Some(Solution {
        margin,
        line,
        nodes: solver.nodes,
    })
}

impl<M> Solution<M> {
    /// The margin as a search would score it.
    pub(crate) fn score(&self) -> Score {
        self.margin.signum() * score::win(self.margin.abs(), self.line.len())
    }
}

struct Solver<G: Game> {
    position: G,
    stack: MoveStack<G::Move>,
    table: Table,
    budget: Budget,
    nodes: u64,
    /// Positions this many plies away count as drawn.
    horizon: usize,
    /// Whether any line was stopped before the game ended.
    met_horizon: bool,
}

impl<G: Game> Solver<G> {
    /// The margin of best play, unless the budget ends first.
    fn exact_margin(&mut self) -> Option<i32> {
        // A game with no end in sight is searched to ever further horizons. It gets no table,
        // because its draws may depend on the path taken.
        let is_finite = self.position.remaining_plies().is_some();
        if is_finite {
            self.table.prepare(TABLE_ENTRIES, TABLE_BYTES);
        }
        let first_horizon = if is_finite { MAX_PLY } else { 1 };

        for horizon in first_horizon..=MAX_PLY {
            self.horizon = horizon;
            self.met_horizon = false;
            let (margin, _) = self.search(-UNBOUNDED, UNBOUNDED, 0);
            if self.budget.is_spent() {
                return None;
            }
            // The horizon yields only draws, so a win or a loss is real. In a game with margins a
            // wider one may lie beyond it.
            if margin.abs() == 1 || !self.met_horizon {
                return Some(margin);
            }
        }
        None
    }

    /// Plays out a line that reaches `margin`. With the result known, the narrowest window around
    /// it finds each move.
    fn best_line(&mut self, mut margin: i32) -> Vec<G::Move> {
        self.budget = Budget::UNLIMITED;
        let mut line = Vec::new();
        while let (_, Some(mv)) = self.search(margin - 1, margin + 1, 0) {
            self.position.play_unchecked(mv);
            line.push(mv);
            margin = -margin;
            self.horizon -= 1;
        }
        line
    }

    /// The margin for the side to move, or a bound on it outside the window, and the best move.
    fn search(&mut self, mut alpha: i32, beta: i32, ply: usize) -> (i32, Option<G::Move>) {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            let sign = outcome.sign(self.position.side_to_move());
            return (sign * self.position.margin(), None);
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

        // Every entry was searched to the end of the game, so depth does not matter. The root takes
        // no cut-off, because it must return a move.
        if let Some(entry) = stored
            && ply > 0
            && entry.allows_cutoff(alpha, beta)
        {
            return (entry.score, None);
        }

        let first = self.stack.moves.len();
        let window = (alpha, beta);
        match self.position.tactics() {
            Tactics::Win(mv, _) => return (1, Some(mv)),
            Tactics::Forced(mv) => self.stack.moves.push(mv),
            Tactics::Open => self.position.legal_moves(&mut self.stack.moves),
        }
        if is_ordered {
            let moves = &self.stack.moves[first..];
            let hash_move = stored.and_then(|entry| tagged::<G>(moves, entry.tag));
            self.rank_by_replies(first, hash_move);
        }

        let mut best_margin = -UNBOUNDED;
        let mut best_move = None;
        for index in first..self.stack.moves.len() {
            let mv = self.stack.next_move(first, index, is_ordered);
            let undo = self.position.play_unchecked(mv);

            // Principal-variation search assumes that the first move is the best, and asks of the
            // others only whether they beat alpha, which a null window answers cheaply. One that
            // does is searched again, so the result stays exact.
            let is_null_window = index > first && beta - alpha > 1;
            let test_beta = if is_null_window { alpha + 1 } else { beta };
            let mut margin = -self.search(-test_beta, -alpha, ply + 1).0;
            if is_null_window && alpha < margin && margin < beta {
                margin = -self.search(-beta, -margin, ply + 1).0;
            }
            self.position.undo(mv, undo);

            if margin > best_margin {
                best_margin = margin;
                best_move = Some(mv);
                alpha = alpha.max(margin);
                if margin >= beta {
                    break;
                }
            }
        }

        if is_ordered && let Some(mv) = best_move {
            let tag = tag_of::<G>(&self.stack.moves[first..], mv);
            let entry = Entry::new(best_margin, window, 0, tag);
            self.table.put(self.position.key(), entry);
        }
        self.stack.moves.truncate(first);
        (best_margin, best_move)
    }

    /// Ranks the hash move highest, and the rest fastest first: the fewer replies a move leaves,
    /// the smaller its tree.
    fn rank_by_replies(&mut self, first: usize, hash_move: Option<G::Move>) {
        let (moves, ranks) = self.stack.ranked(first);
        for (&mv, rank) in moves.iter().zip(ranks) {
            let undo = self.position.play_unchecked(mv);
            *rank = if Some(mv) == hash_move {
                1
            } else {
                -(self.position.move_count() as i32)
            };
            self.position.undo(mv, undo);
        }
    }
}
