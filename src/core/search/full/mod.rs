//! The tree of the full search: a selective principal variation search.
//!
//! Only the first move of a node gets the node's window. The others get a *null window*, which asks
//! no more than whether they beat it, and most of them are searched less deeply or not at all.
//!
//! Any of this can overlook a good move, but none of it can invent a forced result. A pruned node
//! returns an estimate, and no move is pruned while all those before it lose. A player takes a node
//! for lost when all its candidates lose, and analysis only when all its legal moves do.

mod blending;
mod selectivity;
mod tolls;

use super::{
    history::Tried,
    score::{self, INFINITY},
    state::{MAX_PLY, Searcher},
    table::{Entry, tag_of, tagged},
    threats::PLIES_AFTER_IGNORED_THREAT,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

/// The table counts depth in these parts of a ply, so that the deepest search fits in a byte.
const TABLE_STEPS_PER_PLY: f32 = 3.0;

/// Like the plain search's node, but a move may cost a part of a ply.
#[derive(Clone, Copy)]
pub(super) struct FullNode {
    pub depth: f32,
    pub ply: usize,
    pub alpha: Score,
    pub beta: Score,
    /// Whether it is a *cut node*: one where a move is expected to reach beta.
    pub is_cut_node: bool,
}

impl FullNode {
    /// The root, where the moves so far have secured `alpha`.
    pub(super) fn root(depth: u8, alpha: Score) -> Self {
        Self {
            depth: depth.into(),
            ply: 0,
            alpha,
            beta: INFINITY,
            is_cut_node: false,
        }
    }

    /// The node after a move that uses up `plies` of depth.
    #[inline(always)]
    fn child(self, plies: f32) -> Self {
        Self {
            depth: (self.depth - plies).max(0.0),
            ply: self.ply + 1,
            alpha: -self.beta,
            beta: -self.alpha,
            is_cut_node: !self.is_cut_node && !self.is_principal(),
        }
    }

    /// This node, asking only whether the score is above alpha.
    #[inline(always)]
    fn with_null_window(self) -> Self {
        Self {
            beta: self.alpha + 1,
            ..self
        }
    }

    /// Whether it may lie on the principal variation, and so needs an exact score.
    #[inline(always)]
    fn is_principal(self) -> bool {
        self.alpha + 1 < self.beta
    }

    #[inline(always)]
    fn table_depth(self) -> u8 {
        (self.depth * TABLE_STEPS_PER_PLY) as u8
    }
}

/// What decides how deeply a move is searched.
#[derive(Clone, Copy, Default)]
pub(super) struct Reply {
    /// How many moves were tried before it.
    pub order: usize,
    /// How far its rank is below the highest, in log-odds.
    pub rank_gap: f32,
    /// Whether it answers a threat.
    pub is_defence: bool,
    /// Its node's [toll](tolls).
    pub toll: f32,
}

/// The moves of a node, which lie on the move stack from `first` on, and the best of them so far.
struct Replies<M> {
    first: usize,
    /// Whether they are the defences against a threat.
    is_threatened: bool,
    toll: f32,
    tried: Tried,
    /// How many have had their turn, whether they were tried or put off.
    turns: usize,
    score: Score,
    best: Option<M>,
}

impl<M> Replies<M> {
    /// Gives the next move its turn, and says how it stands among them.
    #[inline(always)]
    fn next_reply(&mut self, rank_gap: f32) -> Reply {
        self.turns += 1;
        Reply {
            order: self.turns - 1,
            rank_gap,
            is_defence: self.is_threatened,
            toll: self.toll,
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The node's score, which means nothing if the budget is spent on return.
    fn full(&mut self, node: FullNode) -> Score {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            return score::finished(&self.position, outcome, node.ply);
        }
        if self.budget.check(self.nodes) || node.ply >= MAX_PLY {
            return self.estimate();
        }
        if let Some(score) = self.bare().probe(node.ply) {
            return score;
        }

        match self.position.tactics() {
            Tactics::Win(_, plies) => return score::win(1, node.ply + usize::from(plies)),
            // Forced-move extension: an only move does not widen the tree, so it costs no depth.
            Tactics::Forced(mv) => {
                self.line[node.ply + 1] = G::move_slot(mv) as u16;
                return self.after(mv, |searcher| -searcher.full(node.child(0.0)));
            }
            Tactics::Open => {}
        }
        if self.is_leaf(node) {
            return self.leaf(node);
        }
        self.blended(node)
    }

    /// The score of a node that is no leaf, from the table or else from its moves.
    fn interior(&mut self, mut node: FullNode) -> Score {
        let key = self.position.key();
        let stored = self.table.get(key).map(|entry| Entry {
            score: score::from_table(entry.score, node.ply),
            ..entry
        });
        if let Some(score) = stored.and_then(|entry| self.transposition_cutoff(node, entry)) {
            return score;
        }

        if stored.is_none() {
            node.depth = self.depth_of_new_node(node);
        }

        // The flag is cleared to learn whether this node's own search reaches every ending.
        let was_cut_short = std::mem::take(&mut self.is_cut_short);
        let first = self.stack.moves.len();
        let found = self.search_replies(node, first, stored);
        self.stack.moves.truncate(first);
        let depth = if self.is_proving && self.is_exact() {
            Entry::TO_THE_END
        } else {
            node.table_depth()
        };
        self.is_cut_short |= was_cut_short;

        // An interrupted search has no score worth storing.
        if let (score, Some(tag)) = found
            && !self.budget.is_spent()
        {
            let mut entry = Entry::new(score, (node.alpha, node.beta), depth, tag);
            entry.score = score::to_table(score, node.ply);
            self.table.put(key, entry);
        }
        found.0
    }

    /// Past its depth the search goes on to a quiet position. Without a chance of winning it also
    /// goes on to the root side's turn: an evaluator that was evolved at one depth has never had to
    /// agree with itself across the two turns.
    fn is_leaf(&self, node: FullNode) -> bool {
        let is_comparable = self.tuning.gives_chance || node.ply.is_multiple_of(2);
        node.depth <= 0.0 && is_comparable && self.position.is_quiet()
    }

    /// The estimate, unless that falls short of beta and forcing moves win.
    fn leaf(&mut self, node: FullNode) -> Score {
        let estimate = self.estimate();
        if estimate >= node.beta {
            return estimate;
        }
        self.bare().win_by_forcing(node.ply).unwrap_or(estimate)
    }

    /// The evaluator's score, for a line that stops before the game does.
    fn estimate(&mut self) -> Score {
        self.is_cut_short = true;
        score::clamp_estimate(self.evaluator.score_leaf(&self.position))
    }

    /// A search at least as deep, or a proof of any depth, has already answered for this window. It
    /// assumes that equal keys are equal positions, however they were reached.
    fn transposition_cutoff(&mut self, node: FullNode, entry: Entry) -> Option<Score> {
        let is_enough =
            entry.depth >= node.table_depth() || entry.is_proof() && !self.margins_count();
        let is_cutoff = is_enough && entry.allows_cutoff(node.alpha, node.beta);
        self.is_cut_short |= is_cutoff && entry.depth != Entry::TO_THE_END;
        is_cutoff.then_some(entry.score)
    }

    /// The node's score and, unless it is settled before any move is tried, its best move's tag.
    fn search_replies(
        &mut self,
        node: FullNode,
        first: usize,
        stored: Option<Entry>,
    ) -> (Score, Option<usize>) {
        let is_threatened = self.position.defences(&mut self.stack.moves);
        let estimate = self.estimate_for_pruning(node, stored);
        if let Some(score) = self.score_without_moves(node, is_threatened, stored, estimate) {
            return (score, None);
        }
        // Against a threat only the defences are tried, as the rules say that the others lose.
        if !is_threatened {
            self.position.candidates(&mut self.stack.moves);
        }

        // A threatened side can always ignore the threat and lose, even if it has no defence.
        let loss = -score::win(1, node.ply + usize::from(PLIES_AFTER_IGNORED_THREAT));
        let mut replies = Replies {
            first,
            is_threatened,
            toll: self.toll(node, self.stack.moves.len() - first, estimate),
            tried: Tried::NONE,
            turns: 0,
            score: if is_threatened { loss } else { -INFINITY },
            best: None,
        };

        // The hash move was best in an earlier search of this position. It often gives a cut-off,
        // and the others then need no ranking.
        let hash_move = stored.and_then(|entry| tagged::<G>(&self.stack.moves[first..], entry.tag));
        if let Some(mv) = hash_move
            && replies.score < node.beta
        {
            self.try_move(mv, node, replies.next_reply(0.0), &mut replies);
        }
        self.try_by_rank(node, hash_move, &mut replies);
        if self.is_proving && !is_threatened && replies.score < node.beta {
            self.try_other_moves(node, &mut replies);
        }

        if replies.score >= node.beta {
            self.remember_cutoff(node, &replies);
        }
        let moves = &self.stack.moves[first..];
        let tag = replies.best.map_or(0, |mv| tag_of::<G>(moves, mv));
        (replies.score, Some(tag))
    }

    /// Tries the legal moves that are not candidates, for as long as every move so far loses.
    fn try_other_moves(&mut self, node: FullNode, replies: &mut Replies<G::Move>) {
        let listed = self.stack.moves.len();
        if self.is_cut_short && !score::is_loss(replies.score) {
            return;
        }
        self.bare().list_other_moves(replies.first);
        for index in listed..self.stack.moves.len() {
            let best = replies.score;
            if !score::is_loss(best) || best >= node.beta || self.budget.is_spent() {
                self.is_cut_short = true;
                break;
            }
            let reply = replies.next_reply(0.0);
            self.try_move(self.stack.moves[index], node, reply, replies);
        }
    }

    /// Tries the moves other than the hash move, until one gives a cut-off or the rest are pruned.
    fn try_by_rank(
        &mut self,
        node: FullNode,
        hash_move: Option<G::Move>,
        replies: &mut Replies<G::Move>,
    ) {
        let mut top_rank = None;
        let mut put_off = Vec::new();
        while replies.score < node.beta && !self.budget.is_spent() {
            if top_rank.is_none() {
                self.order_moves(node, replies.first);
            }
            let Some((mv, rank)) = self.stack.take_best(replies.first) else {
                break;
            };
            let top_rank = *top_rank.get_or_insert(rank);
            if Some(mv) == hash_move {
                continue;
            }

            let reply = replies.next_reply(self.rank_gap(top_rank, rank));
            if !score::is_loss(replies.score) && self.is_too_late(node, reply) {
                self.is_cut_short = true;
                break;
            }
            if self.is_shared(node, reply) && self.bare().is_claimed(mv) {
                put_off.push((mv, reply));
                continue;
            }
            self.try_move(mv, node, reply, replies);
            if !put_off.is_empty() {
                self.try_put_off(&mut put_off, false, node, replies);
            }
        }
        if !put_off.is_empty() {
            self.try_put_off(&mut put_off, true, node, replies);
        }
    }

    /// Whether one thread is enough for this move. All join in a node's first, as the others need
    /// its score.
    #[inline(always)]
    fn is_shared(&mut self, node: FullNode, reply: Reply) -> bool {
        self.bare().shares_moves(node.depth) && reply.order > 0
    }

    /// Tries the moves that other threads have finished, one of which may give a cut-off. With
    /// nothing else left to do, it also joins in those that they have not.
    #[cold]
    fn try_put_off(
        &mut self,
        put_off: &mut Vec<(G::Move, Reply)>,
        is_all_left: bool,
        node: FullNode,
        replies: &mut Replies<G::Move>,
    ) {
        while let Some(&(mv, reply)) = put_off.first()
            && replies.score < node.beta
            && !self.budget.is_spent()
            && (is_all_left || !self.bare().is_claimed(mv))
        {
            put_off.remove(0);
            self.try_move(mv, node, reply, replies);
        }
    }

    fn remember_cutoff(&mut self, node: FullNode, replies: &Replies<G::Move>) {
        let slot = replies.best.map_or(0, G::move_slot);
        let step = self.tuning.history_step * node.depth;
        let context = self.context(node);
        self.history.reward(context, slot, &replies.tried, step);
        // A defence answers one threat, which the other nodes of its ply do not face.
        if !replies.is_threatened {
            self.history.set_killer(node.ply, slot);
        }
    }

    fn try_move(
        &mut self,
        mv: G::Move,
        node: FullNode,
        reply: Reply,
        replies: &mut Replies<G::Move>,
    ) {
        let alpha = node.alpha.max(replies.score);
        let score = self.score_of(mv, FullNode { alpha, ..node }, reply);
        if score > replies.score || replies.best.is_none() {
            replies.score = replies.score.max(score);
            replies.best = Some(mv);
        }
        replies.tried.add(G::move_slot(mv));
    }

    /// The score of a move for the side that plays it, or a bound beyond the node's window.
    ///
    /// A later move is expected to be worse than the first. Only if a reduced search with a null
    /// window says otherwise is it searched at full depth, and only if that agrees does it get the
    /// whole window. So a reduction can overlook a good move, but cannot promote a bad one.
    pub(super) fn score_of(&mut self, mv: G::Move, node: FullNode, reply: Reply) -> Score {
        let is_exact = self.reaches_the_end(node);
        let is_claimed = self.is_shared(node, reply);
        self.line[node.ply + 1] = G::move_slot(mv) as u16;
        self.after(mv, |searcher| {
            let is_forcing = matches!(searcher.tactics_if_unfinished(), Some(Tactics::Forced(_)));
            let mut plies = searcher.plies_used(reply, is_forcing);
            if is_exact {
                plies = plies.min(1.0);
            }

            if reply.order > 0 {
                let null = node.with_null_window();
                let full_depth = null.child(plies);
                let reduced = null.child(plies + searcher.reduction(node, reply, is_forcing));
                let is_reduced = reduced.depth < full_depth.depth && !is_exact;

                if is_claimed {
                    searcher.bare().set_claim(true);
                }
                let mut score = -searcher.full(if is_reduced { reduced } else { full_depth });
                if is_reduced && score > node.alpha {
                    score = -searcher.full(full_depth);
                }
                // A move that needs the whole window is worth every thread's help.
                if is_claimed {
                    searcher.bare().set_claim(false);
                }
                if score <= node.alpha || score >= node.beta {
                    return score;
                }
            }
            -searcher.full(node.child(plies))
        })
    }
}
