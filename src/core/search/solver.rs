//! Solves a position exactly, from the rules alone, by principal-variation search.

use super::{
    budget::Budget,
    score::{self, Variation},
    settings::Limit,
    state::{BareSearcher, MAX_PLY, Searcher},
    table::{Entry, tag_of, tagged},
    threats::THREATENING_MOVES,
    tuning::Tuning,
};
use crate::core::game::{Game, Tactics};

/// Beyond every margin.
const UNBOUNDED: i32 = 10_000;
/// This near the end, searching a move is cheaper than ordering or remembering it.
const ORDERED_FROM: usize = 6;

/// The limit of the threat search that runs first.
const PROOF_NODES: u64 = 1 << 21;

/// The table doubles with each ply that remains, up to this many.
const TABLE_BITS: usize = 20;
const TABLE_BYTES: usize = 16 << 20;

/// An exact line of best play and the nodes that it took, unless that is more than `limit` allows.
pub(crate) fn solve<G: Game>(position: &G, limit: Limit) -> Option<(Variation<G::Move>, u64)> {
    let mut solver = Searcher::new(position, (), Tuning::default());
    solver.budget = Budget::new(limit, None);
    // Threat search finds a long forced win far sooner than a search of every move does.
    let (margin, moves) = match solver.bare().prove(THREATENING_MOVES, PROOF_NODES) {
        Some(proof) => (1, vec![proof.mv]),
        None => solver.bare().best_play()?,
    };
    let line = Variation {
        score: margin.signum() * score::win(margin.abs(), moves.len()),
        is_exact: true,
        moves,
    };
    Some((line, solver.nodes))
}

impl<G: Game> BareSearcher<G> {
    /// The margin and a line of best play, unless the budget ends first.
    fn best_play(&mut self) -> Option<(i32, Vec<G::Move>)> {
        // A game with no end in sight is searched to ever further horizons. It gets no table,
        // because its draws may depend on the path taken.
        let is_finite = self.margins_count();
        if is_finite {
            let plies = self.position.remaining_plies().unwrap_or_default();
            let entries = 1 << plies.min(TABLE_BITS);
            self.table.resize(entries, TABLE_BYTES, &|| false);
        }
        let first_horizon = if is_finite { MAX_PLY } else { 1 };

        for horizon in first_horizon..=MAX_PLY {
            self.is_cut_short = false;
            let (margin, _) = self.best_margin(-UNBOUNDED, UNBOUNDED, 0, horizon);
            if self.budget.is_spent() {
                return None;
            }
            // The horizon yields only draws, so a win or a loss is real. In a game with margins a
            // wider one may lie beyond it.
            if margin.abs() == 1 || !self.is_cut_short {
                return Some((margin, self.best_line(margin, horizon)));
            }
        }
        None
    }

    /// Plays out a line that reaches `margin`. With the result known, the narrowest window around
    /// it finds each move.
    fn best_line(&mut self, mut margin: i32, horizon: usize) -> Vec<G::Move> {
        self.budget = Budget::UNLIMITED;
        let mut line = Vec::new();
        while let (_, Some(mv)) = self.best_margin(margin - 1, margin + 1, 0, horizon - line.len())
        {
            self.position.play_unchecked(mv);
            line.push(mv);
            margin = -margin;
        }
        line
    }

    /// The margin for the side to move, or a bound on it outside the window, and the best move.
    /// Positions `horizon` plies from the root count as drawn.
    fn best_margin(
        &mut self,
        mut alpha: i32,
        beta: i32,
        ply: usize,
        horizon: usize,
    ) -> (i32, Option<G::Move>) {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            let sign = outcome.sign(self.position.side_to_move());
            return (sign * self.position.margin(), None);
        }
        if ply >= horizon || self.budget.check(self.nodes) {
            self.is_cut_short = true;
            return (0, None);
        }

        let remaining = self.position.remaining_plies();
        let is_ordered = remaining.is_none_or(|plies| plies >= ORDERED_FROM);
        let key = is_ordered.then(|| self.position.key());
        let stored = key.and_then(|key| self.table.get(key));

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
            let mut margin = -self.best_margin(-test_beta, -alpha, ply + 1, horizon).0;
            if is_null_window && alpha < margin && margin < beta {
                margin = -self.best_margin(-beta, -margin, ply + 1, horizon).0;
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

        if let (Some(key), Some(mv)) = (key, best_move) {
            let tag = tag_of::<G>(&self.stack.moves[first..], mv);
            self.table.put(key, Entry::new(best_margin, window, 0, tag));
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
