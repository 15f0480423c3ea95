//! The root of the full search: threat search, then iterative deepening until the budget is spent.
//!
//! Each iteration searches one ply deeper than the last, whose best moves it tries first. So there
//! is always an answer to give, and the earlier iterations repay their cost in cut-offs.

use super::{
    full::{FullNode, Reply},
    score::{self, INFINITY, OnDepth, Variation, Variations},
    state::{BareSearcher, Searcher},
    table::tagged,
    threats::{Proof, THREATENING_MOVES},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

pub(super) const FIRST_ITERATION: u8 = 2;
pub(super) const LAST_ITERATION: u8 = 80;
/// Shallower iterations change their mind too often for their choices to be worth checking.
const CHECKED_FROM: u8 = 4;

/// A move at the root, and what earlier iterations learned about it.
pub(super) struct RootMove<M> {
    pub mv: M,
    /// Whether threat search has looked for the opponent's win after it.
    is_checked: bool,
    /// Its score once it is known to lose. It is then not searched again.
    pub loss: Option<Score>,
    /// Whether it is searched only while every move before it loses.
    pub is_last_resort: bool,
    reply: Reply,
}

impl<M> RootMove<M> {
    pub(super) fn new(mv: M) -> Self {
        Self {
            mv,
            is_checked: false,
            loss: None,
            is_last_resort: false,
            reply: Reply::default(),
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Runs the full search, unless the game is over. `on_depth` sees each iteration's best line.
    pub(super) fn deepen(
        &mut self,
        mut on_depth: Option<&mut OnDepth<'_, G::Move>>,
    ) -> Option<(Score, G::Move)> {
        // Two plies cost next to nothing, and give an answer however soon the budget ends.
        let (mut best_score, mut best) = self.plain_root(FIRST_ITERATION)?;
        if self.position.tactics() != Tactics::Open {
            return Some((best_score, best));
        }

        // A proven win is certain, so nothing is left to search for.
        if let Some(proof) = self.bare().root_win() {
            return Some((proof.score(), proof.mv));
        }

        let mut moves = self.root_order(best);
        let mut depth_reached = FIRST_ITERATION;
        for depth in FIRST_ITERATION..=LAST_ITERATION {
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
            if let Some(on_depth) = &mut on_depth {
                on_depth(&Variations {
                    lines: vec![self.bare().stored_line(best_score, best)],
                    depth: depth_reached,
                    nodes: self.nodes,
                });
            }

            // Where margins count, a deeper search may still find a wider win.
            let is_settled = score::is_decided(best_score) && !self.margins_count();
            let saw_every_ending = !self.is_cut_short;
            if self.budget.is_spent() || saw_every_ending || is_settled || moves.len() == 1 {
                break;
            }
        }
        Some((best_score, best))
    }

    /// The root's moves by falling rank, with `best` first if it is among them.
    pub(super) fn root_order(&mut self, best: G::Move) -> Vec<RootMove<G::Move>> {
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
        for index in 0..moves.len() {
            let root = &mut moves[index];
            if root.is_last_resort && !score::is_loss(best) {
                self.is_cut_short = true;
                continue;
            }
            root.reply.order = index;
            let mut score = match root.loss {
                Some(loss) => loss,
                None => self.score_of(root.mv, FullNode::root(depth, best), root.reply),
            };
            if self.budget.is_spent() {
                break;
            }

            // Before a move becomes the best, threat search looks once for a forced win against it,
            // which may lie far beyond this depth.
            if score > best
                && depth >= CHECKED_FROM
                && !root.is_checked
                && !score::is_decided(score)
            {
                root.is_checked = true;
                score = self.bare().root_loss_after(root.mv).unwrap_or(score);
            }

            // A loss by a margin is only a bound, and may yet be the best there is.
            let is_lost = score::is_loss(score) && !self.margins_count();
            root.loss = is_lost.then_some(score);

            if score > best {
                best = score;
                // The search has now said more for it than its rank did.
                root.reply.rank_gap = 0.0;
                root.is_last_resort = false;
                moves[..=index].rotate_right(1);
            }
        }
        (best > -INFINITY).then_some(best)
    }
}

impl<G: Game> BareSearcher<G> {
    /// A win that the rules or threat search can prove, even one that begins with a forced move.
    pub(super) fn root_win(&mut self) -> Option<Proof<G::Move>> {
        self.prove(THREATENING_MOVES, 2 * self.proof_nodes)
    }

    /// The score of a move, if threat search can prove that it loses.
    pub(super) fn root_loss_after(&mut self, mv: G::Move) -> Option<Score> {
        self.loss_after(mv, THREATENING_MOVES, self.proof_nodes)
    }

    /// The principal variation: `first`, then the table's best moves for as long as it has any.
    pub(super) fn stored_line(&mut self, score: Score, first: G::Move) -> Variation<G::Move> {
        Variation::new(
            score,
            self.play_out(first, |searcher, _| searcher.stored_move()),
        )
    }

    /// The table's move is taken from the legal moves, so a collision of keys cannot make it illegal.
    fn stored_move(&mut self) -> Option<G::Move> {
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
