//! The root of the full search: proofs, then iterative deepening until the budget is spent.
//!
//! Each iteration searches one ply deeper than the last, whose best moves it tries first. So there
//! is always an answer to give, and the earlier iterations repay their cost in cut-offs.

use super::{
    clock::Pace,
    exploration::{Noise, gumbel},
    full::{FullNode, Reply},
    score::{self, INFINITY, OnDepth, Variation},
    settings::{FIRST_ITERATION, Limit},
    state::{BareSearcher, Searcher},
    table::tagged,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    random::Stream,
};

/// Shallower iterations change their mind too often for their choices to be worth checking.
const CHECKED_FROM: u8 = 4;

/// A move at the root, and what earlier iterations learned about it.
#[derive(Clone)]
pub(super) struct RootMove<M> {
    pub mv: M,
    /// Whether this stage has looked for a proof of the opponent's win after it.
    pub is_checked: bool,
    /// Whether this iteration has yet to come to it.
    is_waiting: bool,
    /// Its score once it is known to lose. It is then not searched again.
    pub loss: Option<Score>,
    /// Whether it is searched only while every move before it loses.
    pub is_last_resort: bool,
    /// What blending holds against it for its rank.
    penalty: Score,
    reply: Reply,
}

impl<M> RootMove<M> {
    pub(super) fn new(mv: M) -> Self {
        Self {
            mv,
            is_checked: false,
            is_waiting: false,
            loss: None,
            is_last_resort: false,
            penalty: 0,
            reply: Reply::default(),
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Runs the full search, unless the game is over. `on_depth` sees each iteration's best line.
    pub(super) fn deepen(
        &mut self,
        noise: Option<(Noise, &mut Stream)>,
        on_depth: &mut Option<&mut OnDepth<'_, G::Move>>,
    ) -> Option<(Score, G::Move)> {
        // Two plies cost next to nothing, and give an answer however soon the budget ends.
        // One is enough where the first iteration will be finished.
        let is_whole = self.settings.ends_with_iteration;
        let (mut best_score, mut best) = self.plain_root(FIRST_ITERATION - u8::from(is_whole))?;
        let mut moves = self.root_order(best);
        let is_open = self.position.tactics() == Tactics::Open;
        // An only move is searched for its score, unless time is better saved.
        if !is_open || moves.len() == 1 && self.settings.limit.is_timed() {
            let line = self.bare().stored_line(best_score, moves[0].mv);
            return Some(self.bare().report(line, FIRST_ITERATION, on_depth));
        }

        if let Some((noise, stream)) = noise {
            disturb_order(&mut moves, noise.rank_scale, stream);
        }
        self.bare().prepare_knowledge();
        let mut _helpers = self.call_helpers(&moves, 1, None);
        let mut pace = None;
        let mut depth_reached = FIRST_ITERATION;
        for depth in FIRST_ITERATION..=self.settings.last_iteration() {
            if depth == FIRST_ITERATION || self.bare().advance_stage(&mut moves) {
                // A proven result is certain, so nothing is left to search for.
                if let Some(line) = self.bare().root_solution() {
                    let depth = line.proven_depth().max(depth_reached);
                    return Some(self.bare().report(line, depth, on_depth));
                }
                if depth > FIRST_ITERATION && self.bare().outgrows_table() {
                    _helpers = self.call_helpers(&moves, 1, None);
                }
                // It is set only now, so that a solver that fails cannot take the search's time.
                pace = pace.or_else(|| pace_of(self.settings.limit));
            }

            let (last_score, last_best) = (best_score, best);
            self.is_cut_short = false;
            if let Some(score) = self.search_root(&mut moves, depth) {
                if score::is_loss(score) && self.budget.is_spent() {
                    // The budget ran out just as the best move proved lost. Any move that is not
                    // known to lose is better.
                    let not_lost = moves.iter().find(|root| root.loss.is_none());
                    best = not_lost.unwrap_or(&moves[0]).mv;
                } else {
                    best = moves[0].mv;
                    best_score = score;
                    depth_reached = depth;
                }
            }
            if on_depth.is_some() {
                let line = self.bare().stored_line(best_score, best);
                self.bare().report(line, depth_reached, on_depth);
            }

            // Where margins count, a deeper search may still find a wider win.
            let is_settled = score::is_decided(best_score) && !self.margins_count();
            let saw_every_ending = !self.is_cut_short || self.bare().is_past_the_end(depth);
            if self.budget.is_spent() || saw_every_ending || is_settled || moves.len() == 1 {
                break;
            }
            if is_whole && self.nodes >= self.settings.expected_nodes() {
                break;
            }
            if let Some(pace) = &mut pace {
                pace.note(best != last_best, self.rank_gap(last_score, best_score));
                let others_lose = moves[1..].iter().all(|root| root.loss.is_some());
                if others_lose || pace.has_thought_enough() {
                    break;
                }
            }
        }
        Some((best_score, best))
    }

    /// The root's moves by falling rank, with `best` first if it is among them.
    pub(super) fn root_order(&mut self, best: G::Move) -> Vec<RootMove<G::Move>> {
        if self.position.tactics() != Tactics::Open {
            return vec![RootMove::new(best)];
        }
        // Against a threat only the defences are tried, as the rules say that the others lose.
        let is_defence = self.position.defences(&mut self.stack.moves);
        if !is_defence {
            self.position.candidates(&mut self.stack.moves);
        }
        let ranked = self.take_ranked(0);
        let mut moves = Vec::new();
        for &(mv, rank) in &ranked {
            let mut root = RootMove::new(mv);
            root.reply.rank_gap = self.rank_gap(ranked[0].1, rank);
            root.reply.is_defence = is_defence;
            root.penalty = self.rank_penalty(root.reply.rank_gap);
            moves.insert(if mv == best { 0 } else { moves.len() }, root);
        }
        // A threat with no defence leaves no replies, but a move must still be played.
        if moves.is_empty() {
            moves.push(RootMove::new(best));
        }
        moves
    }

    /// Runs one iteration. Brings the best move to the front and returns its score, if any move was
    /// searched to the end. An unfinished iteration still counts, because it began with the best
    /// move of the one before.
    pub(super) fn search_root(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        depth: u8,
    ) -> Option<Score> {
        let mut best = -INFINITY;
        let mut best_penalty = 0;
        moves.iter_mut().for_each(|root| root.is_waiting = true);
        while let Some(index) = self.bare().next_root_move(moves, depth) {
            let root = &mut moves[index];
            if root.is_last_resort && !score::is_loss(best) {
                self.is_cut_short = true;
                continue;
            }
            root.reply.order = index;
            let to_beat = if score::is_decided(best) {
                best
            } else {
                score::clamp_estimate(best - best_penalty + root.penalty)
            };
            let mut score = match root.loss {
                Some(loss) => loss,
                None => self.score_of(root.mv, FullNode::root(depth, to_beat), root.reply),
            };
            if self.budget.is_spent() {
                break;
            }

            // Before a move becomes the best, the leader looks once for a forced win against it,
            // which may lie far beyond this depth.
            if score > to_beat
                && depth >= CHECKED_FROM
                && !root.is_checked
                && !score::is_decided(score)
                && !self.bare().is_helper()
            {
                root.is_checked = true;
                score = self.bare().root_loss_after(root.mv).unwrap_or(score);
            }

            // A loss by a margin is only a bound, and may yet be the best there is.
            let is_lost = score::is_loss(score) && !self.margins_count();
            root.loss = is_lost.then_some(score);

            if score > to_beat {
                best = score;
                best_penalty = root.penalty;
                // The search has now said more for it than its rank did.
                root.reply.rank_gap = 0.0;
                root.is_last_resort = false;
                moves[..=index].rotate_right(1);
            }
        }
        (best > -INFINITY).then_some(best)
    }
}

/// Adds noise of this scale to the ranks of the full search's root moves, and sorts them by the sums.
/// Two games from one opening then soon part, although every move is a searched one.
fn disturb_order<M>(moves: &mut [RootMove<M>], scale: f32, stream: &mut Stream) {
    if scale <= 0.0 {
        return;
    }
    let mut least_gap = f32::INFINITY;
    for index in 0..moves.len() {
        let gap = moves[index].reply.rank_gap - scale * gumbel(stream);
        moves[index].reply.rank_gap = gap;
        least_gap = least_gap.min(gap);
        // The moves before this one are sorted already.
        let place = moves[..index].partition_point(|root| root.reply.rank_gap <= gap);
        moves[place..=index].rotate_right(1);
    }
    for root in moves {
        root.reply.rank_gap -= least_gap;
    }
}

/// Only a game clock leaves the search to choose its time.
fn pace_of(limit: Limit) -> Option<Pace> {
    let is_clock = matches!(limit, Limit::Clock(_));
    limit.usual_time().filter(|_| is_clock).map(Pace::new)
}

impl<G: Game> BareSearcher<G> {
    /// Whether this depth reaches the end of a game that fills its board, even with a pass before
    /// every move. A player's table hides that, as its entries do not say whether they reached it.
    fn is_past_the_end(&self, depth: u8) -> bool {
        let remaining = self.position.remaining_plies();
        !self.settings.is_training && remaining.is_some_and(|plies| usize::from(depth) >= 2 * plies)
    }

    /// Takes the first waiting move, but puts off those that other threads are searching.
    fn next_root_move(&mut self, moves: &mut [RootMove<G::Move>], depth: u8) -> Option<usize> {
        let mut index = moves.iter().position(|root| root.is_waiting)?;
        if index > 0 && self.shares_moves(depth.into()) {
            let is_free = |root: &RootMove<_>| {
                root.is_waiting && !root.is_last_resort && !self.is_claimed(root.mv)
            };
            index = moves.iter().position(is_free).unwrap_or(index);
        }

        let root = &mut moves[index];
        root.is_waiting = false;
        if root.loss.is_none() && self.is_helper() {
            root.loss = self.announced_loss(root.mv);
        }
        Some(index)
    }

    /// The principal variation: `first`, then the table's best moves for as long as it has any.
    pub(super) fn stored_line(&mut self, score: Score, first: G::Move) -> Variation<G::Move> {
        Variation::new(
            score,
            self.play_out(first, |searcher, _| searcher.stored_move()),
        )
    }

    /// The table's move is taken from the legal moves, so a collision of keys cannot make it illegal.
    pub(super) fn stored_move(&mut self) -> Option<G::Move> {
        // A tag counts on the order in which the search lists the moves.
        let tag = self.table.get(self.position.key())?.tag;
        if !self.position.defences(&mut self.stack.moves) {
            self.position.candidates(&mut self.stack.moves);
            self.list_other_moves(0);
        }
        let mv = tagged::<G>(&self.stack.moves, tag);
        self.stack.moves.clear();
        mv
    }
}
