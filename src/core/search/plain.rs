//! The plain search that training uses: fixed-depth negamax with alpha-beta pruning and a beam.
//!
//! In negamax every score is for the side to move, so a move's score is minus that of the position
//! after it. Scores are fail-soft: one outside the window is a bound on the true score.
//!
//! Shipped genomes are reproduced with this search, so its moves must never change.

use super::{
    score::{self, INFINITY},
    state::{BareSearcher, MAX_PLY, Node, Searcher},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, MoveIndex, Tactics},
};

/// A search this shallow ends at once, so it never asks whether it has been stopped.
pub(crate) const UNSTOPPED_DEPTH: u8 = 2;

// Configs name the plain search with threats, so its limits may never change.
const THREATENING_MOVES: u8 = 6;
const NODES_PER_PROOF: u64 = 1000;
const MAX_RETRIES: usize = 12;

/// One step of a search, for people learning minimax. Scores and windows are for the side to move
/// at the node concerned.
#[derive(Clone, Copy)]
pub(crate) enum Step {
    /// The search plays a move, and enters the node after it with this window and depth to go.
    Enter {
        mv: MoveIndex,
        depth: u8,
        alpha: Score,
        beta: Score,
    },
    /// It takes the move back with this score for the side that played it.
    Leave { score: Score },
    /// The rules alone show that this move wins.
    KnownWin { mv: MoveIndex },
    /// The last score reached beta, so this many moves go unsearched.
    CutOff { skipped: usize },
}

/// Receives the steps, if they are wanted. The search then takes no shortcut that would hide one.
pub(super) type Tracer<'a> = Option<&'a mut dyn FnMut(Step)>;

/// Tells a tracer of a step that names a move of `position`.
#[cold]
fn note_move<G: Game>(
    tracer: &mut dyn FnMut(Step),
    position: &G,
    mv: G::Move,
    step: &dyn Fn(MoveIndex) -> Step,
) {
    if let Some(index) = MoveIndex::of(position, mv) {
        tracer(step(index));
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Searches the current position to `depth` with a full window and no trace.
    #[inline]
    pub(super) fn plain_root(&mut self, depth: u8) -> Option<(Score, G::Move)> {
        let (score, best) = self.plain(Node::root(depth), &mut None);
        Some((score, best?))
    }

    /// The node's score and, unless it is a leaf, its best move: the first tried among equals.
    pub(super) fn plain(
        &mut self,
        node: Node,
        tracer: &mut Tracer<'_>,
    ) -> (Score, Option<G::Move>) {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            return (score::finished(&self.position, outcome, node.ply), None);
        }

        // Quiescence: a score taken in the middle of an exchange would mislead, so the search goes
        // on past its depth until the position is quiet.
        if node.depth == 0 && (self.position.is_quiet() || node.ply >= MAX_PLY) {
            self.is_cut_short = true;
            let estimate = self.evaluator.score(&self.position);
            return (score::clamp_estimate(estimate), None);
        }

        // The caller of a stopped search discards its result.
        if node.depth > UNSTOPPED_DEPTH && self.budget.check(self.nodes) {
            return (0, None);
        }

        // The rules vouch for a win or an only move, so no other move needs searching.
        match self.position.tactics() {
            Tactics::Win(mv, plies) => {
                if let Some(tracer) = tracer {
                    note_move(tracer, &self.position, mv, &|mv| Step::KnownWin { mv });
                }
                return (score::win(1, node.ply + usize::from(plies)), Some(mv));
            }
            Tactics::Forced(mv) => return (self.plain_child(mv, node, tracer), Some(mv)),
            Tactics::Open => {}
        }

        self.is_cut_short |= Self::can_score_without_playing(node, tracer);
        let first = self.stack.moves.len();
        let ranks_are_leaf_scores =
            Self::can_score_without_playing(node, tracer) && E::RANK_IS_SCORE;
        let best = if ranks_are_leaf_scores {
            self.best_by_rank(node, first)
        } else {
            self.best_in_beam(node, first, tracer)
        };
        self.stack.moves.truncate(first);
        best
    }

    /// Whether the node's children can be scored without being visited. That is safe at the last
    /// ply of a game which promises that they are all quiet and not won. A trace shows every node,
    /// so it takes no shortcut.
    #[inline(always)]
    fn can_score_without_playing(node: Node, tracer: &Tracer<'_>) -> bool {
        node.depth == 1 && G::TACTICS_FORESEE_THE_END && tracer.is_none()
    }

    /// Searches the last ply for an evaluator whose rank for a move is the score after it. The
    /// best-ranked move is then the best move, so none needs playing.
    #[inline(always)]
    fn best_by_rank(&mut self, node: Node, first: usize) -> (Score, Option<G::Move>) {
        // Killer move: the best reply to the previous sibling mostly refutes this one too, which
        // saves ranking every move. It is safe because the best move scores at least as much as
        // any candidate, so it would reach beta as well.
        if let Some(mv) = self.killer
            && node.beta < INFINITY
            && self.position.is_candidate(mv)
        {
            self.nodes += 1;
            let score = score::clamp_estimate(self.evaluator.score_after(&mut self.position, mv));
            if score >= node.beta {
                return (score, Some(mv));
            }
        }

        self.list_candidates(node);
        let (moves, ranks) = self.stack.ranked(first);
        self.evaluator
            .rank_highest(&mut self.position, moves, ranks);
        self.nodes += (self.stack.moves.len() - first) as u64;

        let Some((mv, rank)) = self.stack.take_only_best(first) else {
            return (0, None);
        };
        self.killer = Some(mv);
        (score::clamp_estimate(rank), Some(mv))
    }

    /// Searches the best-ranked candidates in order of rank. The beam assumes that the best move is
    /// among them, so unlike alpha-beta it can change the result.
    #[inline(always)]
    fn best_in_beam(
        &mut self,
        mut node: Node,
        first: usize,
        tracer: &mut Tracer<'_>,
    ) -> (Score, Option<G::Move>) {
        self.list_candidates(node);
        let count = self.stack.moves.len() - first;
        let width = self.settings.width(count);

        // Good moves first make for early cut-offs. But at the last ply, ranking moves that will
        // all be searched costs as much as searching them.
        let is_ranked = width < count || (node.depth > 1 && count > 1);
        if is_ranked {
            self.rank(first);
        }

        let mut best_score = 0;
        let mut best_move = None;
        for tried in 0..width {
            let mv = self.stack.next_move(first, first + tried, is_ranked);
            let score = if Self::can_score_without_playing(node, tracer) {
                self.nodes += 1;
                score::clamp_estimate(self.evaluator.score_after(&mut self.position, mv))
            } else {
                self.plain_child(mv, node, tracer)
            };
            if tried == 0 || score > best_score {
                best_score = score;
                best_move = Some(mv);
                node.alpha = node.alpha.max(score);
            }

            // Beta cut-off: the opponent already has a better line than this one and will avoid it,
            // so the remaining moves cannot change the result.
            if score >= node.beta {
                if let Some(tracer) = tracer {
                    let skipped = width - tried - 1;
                    tracer(Step::CutOff { skipped });
                }
                return (best_score, best_move);
            }
        }
        if self.is_proving {
            return self.best_beyond_beam(node, first, width, (best_score, best_move), tracer);
        }
        (best_score, best_move)
    }

    /// Goes on past the `tried` moves of the beam for as long as all lose: through the other
    /// candidates, and then the other legal moves.
    #[cold]
    fn best_beyond_beam(
        &mut self,
        mut node: Node,
        first: usize,
        tried: usize,
        mut best: (Score, Option<G::Move>),
        tracer: &mut Tracer<'_>,
    ) -> (Score, Option<G::Move>) {
        if !score::is_loss(best.0) {
            self.is_cut_short = self.is_cut_short || tried < self.position.move_count();
            return best;
        }

        for mv in self.bare().untried_moves(first, tried) {
            if !score::is_loss(best.0) || best.0 >= node.beta {
                self.is_cut_short = true;
                break;
            }
            let score = self.plain_child(mv, node, tracer);
            if score > best.0 {
                best = (score, Some(mv));
                node.alpha = node.alpha.max(score);
            }
        }
        best
    }

    /// The score of a move for the side that plays it.
    #[inline(always)]
    fn plain_child(&mut self, mv: G::Move, node: Node, tracer: &mut Tracer<'_>) -> Score {
        let child = node.child(1);
        if let Some(tracer) = tracer {
            note_move(tracer, &self.position, mv, &move |mv| Step::Enter {
                mv,
                depth: child.depth,
                alpha: child.alpha,
                beta: child.beta,
            });
        }
        let score = self.after(mv, |searcher| -searcher.plain(child, tracer).0);
        if let Some(tracer) = tracer {
            tracer(Step::Leave { score });
        }
        score
    }

    /// Pushes the node's moves on the move stack.
    fn list_candidates(&mut self, node: Node) {
        if node.ply == 0 && !self.root_moves.is_empty() {
            self.stack.moves.extend_from_slice(&self.root_moves);
        } else {
            self.position.candidates(&mut self.stack.moves);
        }
    }

    /// Appends `mv` and the best play after it to `line`. The plain search stores no moves, so each
    /// one is found by searching again with one ply less.
    pub(super) fn extend_line(&mut self, mv: G::Move, depth: u8, line: &mut Vec<G::Move>) {
        line.push(mv);
        let node = Node {
            ply: line.len(),
            ..Node::root(depth.saturating_sub(1))
        };
        self.after(mv, |searcher| {
            if let (_, Some(next)) = searcher.plain(node, &mut None) {
                searcher.extend_line(next, node.depth, line);
            }
        });
    }
}

impl<G: Game> BareSearcher<G> {
    /// The moves of a node beyond the `tried` ones: its candidates by rank, and then the others.
    fn untried_moves(&mut self, first: usize, tried: usize) -> Vec<G::Move> {
        let listed = self.stack.moves.len();
        let mut moves = Vec::new();
        if first + tried < listed {
            moves.extend(self.stack.take_all(first).iter().map(|&(mv, _)| mv));
        }
        self.list_other_moves(first);
        moves.extend_from_slice(&self.stack.moves[listed..]);
        moves
    }
}

/// The plain search with threat search around it: play a forced win, and do not allow one.
impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The score and first move of a win by threats, if the settings ask for one.
    pub(super) fn guarded_win(&mut self) -> Option<(Score, G::Move)> {
        if !self.is_guarded() {
            return None;
        }
        let proof = self.bare().prove(THREATENING_MOVES, NODES_PER_PROOF)?;
        Some((proof.score(), proof.mv))
    }

    /// Takes the plain search's move. With threat search, it searches again without that move
    /// whenever the opponent has a proven win after it. If every move tried loses, it plays the one
    /// that lasts longest.
    pub(super) fn guarded_defence(&mut self, depth: u8) -> Option<(Score, G::Move)> {
        if !self.is_guarded() {
            return self.plain_root(depth);
        }

        let mut longest_loss = None;
        for _ in 0..=MAX_RETRIES {
            let Some((score, mv)) = self.plain_root(depth) else {
                break;
            };
            let Some(loss) = self.guarded_loss_after(mv) else {
                return Some((score, mv));
            };
            if longest_loss.is_none_or(|(longest, _)| loss > longest) {
                longest_loss = Some((loss, mv));
            }

            if self.root_moves.is_empty() {
                self.position.candidates(&mut self.root_moves);
            }
            self.root_moves.retain(|other| *other != mv);
            if self.root_moves.is_empty() {
                break;
            }
        }
        longest_loss
    }

    /// The score of a root move that this search would give up as lost.
    pub(super) fn guarded_loss_after(&mut self, mv: G::Move) -> Option<Score> {
        self.bare()
            .loss_after(mv, THREATENING_MOVES, NODES_PER_PROOF)
    }

    /// Threat search is not needed where the rules alone decide the move.
    fn is_guarded(&self) -> bool {
        self.settings.threats && self.tactics_if_unfinished() == Some(Tactics::Open)
    }
}
