//! The root of the full search: threat search, then iterative deepening until the budget is spent.
//!
//! Each iteration searches one ply deeper than the last, whose best moves it tries first. So there
//! is always an answer to give, and the earlier iterations repay their cost in cut-offs.

use super::{
    full::{FullNode, Reply},
    score::{self, INFINITY, OnDepth, Variation, Variations},
    state::{Analysis, MAX_PLY, Searcher, list_other_moves},
    table::{Table, tagged},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

pub(super) const FIRST_ITERATION: u8 = 2;
pub(super) const LAST_ITERATION: u8 = 80;
/// The most moves in a proof that threaten without forcing.
pub(super) const THREATENING_MOVES: u8 = 12;
/// Shallower iterations change their mind too often for their choices to be worth checking.
const CHECKED_FROM: u8 = 4;
/// Whatever the tuning, one proof uses no larger a share of the expected nodes, and no more nodes.
const MAX_PROOF_SHARE: f32 = 0.25;
const MAX_PROOF_NODES: u64 = 1 << 20;

/// A move at the root, and what earlier iterations learned about it.
#[derive(Clone, Copy)]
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
            reply: Reply::FIRST,
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Runs the full search, unless the game is over. `on_depth` sees each iteration's best line.
    pub(super) fn deepen(
        &mut self,
        mut on_depth: Option<&mut OnDepth<'_, G::Move>>,
    ) -> Option<Analysis<G::Move>> {
        let proof_nodes = self.prepare_to_deepen();

        // Two plies cost next to nothing, and give an answer however soon the budget ends.
        let found = self.plain_root(FIRST_ITERATION);
        let mut best = self.analysis(found, FIRST_ITERATION)?;
        if self.position.tactics() != Tactics::Open {
            return Some(best);
        }

        // A proven win is certain, so nothing is left to search for.
        if let Some(proof) = self.prove(THREATENING_MOVES, 2 * proof_nodes) {
            let score = score::win(1, proof.plies.into());
            return self.analysis((score, Some(proof.mv)), proof.plies);
        }

        let mut moves = self.root_order(best.best);
        for depth in FIRST_ITERATION..=LAST_ITERATION {
            self.is_cut_short = false;
            if let Some(score) = self.search_root(&mut moves, depth, proof_nodes) {
                if score::is_loss(score) && self.budget.is_spent() {
                    // The budget ran out just as the best move proved lost. Any move that is not
                    // known to lose is better.
                    let not_lost = moves.iter().find(|other| other.loss.is_none());
                    best.best = not_lost.unwrap_or(&moves[0]).mv;
                } else {
                    best.best = moves[0].mv;
                    best.score = score;
                    best.depth = depth;
                }
            }
            if let Some(on_depth) = &mut on_depth {
                on_depth(&Variations {
                    lines: vec![Variation::new(best.score, self.stored_line(best.best))],
                    depth: best.depth,
                    nodes: self.nodes,
                });
            }

            // Where margins count, a deeper search may still find a wider win.
            let is_settled = score::is_decided(best.score) && !self.margins_count();
            let saw_every_ending = !self.is_cut_short;
            if self.budget.is_spent() || saw_every_ending || is_settled || moves.len() == 1 {
                break;
            }
        }

        Some(Analysis {
            nodes: self.nodes,
            ..best
        })
    }

    /// Sizes the table for the budget, and returns the nodes that one proof may use.
    pub(super) fn prepare_to_deepen(&mut self) -> u64 {
        let expected_nodes = self.settings.limit.expected_nodes();
        self.table.prepare(expected_nodes, self.settings.memory);
        self.history.prepare(MAX_PLY);
        let share = self.tuning.proof_share.min(MAX_PROOF_SHARE);
        ((expected_nodes as f32 * share) as u64).min(MAX_PROOF_NODES)
    }

    /// Whether a game can be won by more or by less, as games that fill their board can.
    pub(super) fn margins_count(&self) -> bool {
        self.position.remaining_plies().is_some()
    }

    /// The root's moves by falling rank, with `best` first if it is among them.
    pub(super) fn root_order(&mut self, best: G::Move) -> Vec<RootMove<G::Move>> {
        // Against a threat only the defences are tried, as the rules say that the others lose.
        let is_defence = self.position.defences(&mut self.stack.moves);
        if !is_defence {
            self.position.candidates(&mut self.stack.moves);
        }
        let ranked = self.take_ranked();
        // A threat with no defence leaves no replies, but a move must still be played.
        let Some(&(_, top_rank)) = ranked.first() else {
            return vec![RootMove::new(best)];
        };

        let root_move = |(mv, rank)| RootMove {
            reply: Reply {
                rank_gap: self.rank_gap(top_rank, rank),
                is_defence,
                ..Reply::FIRST
            },
            ..RootMove::new(mv)
        };
        let mut moves: Vec<_> = ranked.into_iter().map(root_move).collect();
        if let Some(place) = moves.iter().position(|root| root.mv == best) {
            moves[..=place].rotate_right(1);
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
        proof_nodes: u64,
    ) -> Option<Score> {
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let root = &mut moves[index];
            if root.is_last_resort && !score::is_loss(best) {
                self.is_cut_short = true;
                continue;
            }
            let mut score = self.root_score(root, index, depth, best);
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
                if let Some(loss) = self.loss_after(root.mv, THREATENING_MOVES, proof_nodes) {
                    score = loss;
                }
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

    /// The score of the move tried after `order` others, or a bound if it does not beat `best`.
    fn root_score(
        &mut self,
        root: &RootMove<G::Move>,
        order: usize,
        depth: u8,
        best: Score,
    ) -> Score {
        if let Some(loss) = root.loss {
            return loss;
        }
        let reply = Reply {
            order,
            ..root.reply
        };
        self.score_of(root.mv, FullNode::root(depth, best), reply)
    }

    /// The principal variation: `first`, then the table's best moves for as long as it has any.
    pub(super) fn stored_line(&self, first: G::Move) -> Vec<G::Move> {
        let mut position = self.position.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(mv) = next
            && line.len() < MAX_PLY
        {
            line.push(mv);
            position.play_unchecked(mv);
            next = stored_move(&self.table, &position);
        }
        line
    }
}

/// The move that the rules or the table give for a position. It is taken from the legal moves,
/// so a collision of keys cannot make it illegal.
fn stored_move<G: Game>(table: &Table, position: &G) -> Option<G::Move> {
    if position.outcome().is_some() {
        return None;
    }
    if let Tactics::Win(mv, _) | Tactics::Forced(mv) = position.tactics() {
        return Some(mv);
    }

    // A tag counts on the order in which the search lists the moves.
    let tag = table.get(position.key())?.tag;
    let mut moves = Vec::new();
    if !position.defences(&mut moves) {
        position.candidates(&mut moves);
        list_other_moves(position, &mut moves, 0);
    }
    tagged::<G>(&moves, tag)
}
