//! Analysis: several of the root's moves, each with its own score and line ("multi-PV").
//!
//! A player needs only its move, so it stops when there is no choice, and learns no more of the
//! other moves than that they are worse. Analysis wants the scores. Each iteration therefore
//! searches the root once for every line, leaving out the moves that already have one.
//!
//! People believe a verdict, so analysis proves its forced results. A line that wins does so against
//! every legal defence, and the best line loses only if every legal move does.

use super::{
    budget::Budget,
    deepening::RootMove,
    score::{self, OnDepth, Variation, Variations},
    settings::FIRST_ITERATION,
    state::{BareSearcher, Node, Searcher},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics, moves_of},
};
use std::cmp::Reverse;

/// Which moves an analysis is to score.
#[derive(Clone)]
pub(crate) struct Query<M> {
    /// How many of the best, apart from those that are `known`.
    pub count: usize,
    /// One more, however poor it is.
    pub played: Option<M>,
    /// Lines whose scores are settled. They are not searched, and are part of the result.
    pub known: Vec<Variation<M>>,
}

impl<M: Copy + Eq> Query<M> {
    /// Asks for the best `count` moves.
    pub(crate) fn best(count: usize) -> Self {
        Self {
            count: count.max(1),
            played: None,
            known: Vec::new(),
        }
    }

    pub(crate) fn is_known(&self, line: &Variation<M>) -> bool {
        has_line_for(&self.known, line.moves[0])
    }

    /// Whether every line that had to be searched loses.
    fn all_lose(&self, lines: &[Variation<M>]) -> bool {
        let mut searched = lines.iter().filter(|line| !self.is_known(line));
        searched.all(|line| score::is_loss(line.score))
    }

    /// Keeps the lines that were asked for, with the best first.
    fn select(&self, lines: &mut Vec<Variation<M>>) {
        lines.sort_by_key(|line| Reverse(line.score));
        let mut place = 0;
        lines.retain(|line| {
            place += usize::from(!self.is_known(line));
            place <= self.count || self.is_known(line) || Some(line.moves[0]) == self.played
        });
    }
}

fn has_line_for<M: Eq>(lines: &[Variation<M>], mv: M) -> bool {
    lines.iter().any(|line| line.moves[0] == mv)
}

/// Adds the `legal` moves that a player would not try, and drops those that are `certain`. The
/// added ones are a last resort: they count if the query asks for so many, or if all else loses.
fn complete<M: Copy + Eq>(
    moves: &mut Vec<RootMove<M>>,
    legal: &[(M, Score)],
    certain: &[Variation<M>],
) {
    for &(mv, _) in legal {
        if moves.iter().all(|root| root.mv != mv) {
            let mut root = RootMove::new(mv);
            root.is_last_resort = true;
            moves.push(root);
        }
    }
    moves.retain(|root| !has_line_for(certain, root.mv));
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Iterative deepening until the budget is spent or every line's result is certain.
    pub(super) fn full_variations(
        &mut self,
        query: &Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        let (_, first) = self.plain_root(FIRST_ITERATION)?;
        let mut certain = query.known.clone();
        let mut found = Variations {
            lines: certain.clone(),
            depth: FIRST_ITERATION,
            nodes: 0,
        };
        let mut moves = self.root_order(first);
        complete(&mut moves, &self.moves_by_rank().0, &certain);

        self.bare().prepare_knowledge();
        let mut _helpers = self.call_helpers(&moves, query.count, query.played);
        for depth in FIRST_ITERATION..=self.settings.last_iteration() {
            let is_first = depth == FIRST_ITERATION;
            if is_first || self.bare().advance_stage(&mut moves) {
                self.bare()
                    .add_certain_lines(query, &mut certain, &mut found);
                moves.retain(|root| !has_line_for(&certain, root.mv));
                if !is_first && self.bare().outgrows_table() {
                    _helpers = self.call_helpers(&moves, query.count, query.played);
                }
            }

            // The lines that have been proven are among the best.
            let proven = certain.len() - query.known.len();
            let count = query.count.saturating_sub(proven).min(moves.len());
            let played = query.played.filter(|mv| !has_line_for(&certain, *mv));
            if count == 0 && played.is_none() {
                break;
            }

            // The first iteration costs next to nothing, and gives every line a score however
            // small the budget is.
            let budget = is_first.then(|| std::mem::replace(&mut self.budget, Budget::UNLIMITED));
            self.is_cut_short = false;
            let searched = self.search_lines(&mut moves, count, played, depth);
            if let Some(budget) = budget {
                self.budget = budget;
            }

            // Scores from different depths do not compare, so an unfinished iteration is dropped.
            let Some(searched) = searched else {
                self.bare().demote_lost_lines(&mut found.lines, &moves);
                break;
            };
            found.lines = [certain.as_slice(), &searched].concat();
            query.select(&mut found.lines);
            found.depth = depth;
            found.nodes = self.bare().all_nodes();

            let all_decided = searched.iter().all(|line| score::is_decided(line.score));
            let is_settled = !self.is_cut_short || (all_decided && !self.margins_count());
            on_depth(&found);
            if is_settled || self.budget.is_spent() {
                break;
            }
        }
        query.select(&mut found.lines);
        found.nodes = self.bare().all_nodes();
        Some(found)
    }

    /// Every legal move, and how many are candidates. Those come first, and then the others, each by
    /// falling rank.
    fn moves_by_rank(&mut self) -> (Vec<(G::Move, Score)>, usize) {
        self.position.candidates(&mut self.stack.moves);
        let candidates = self.stack.moves.len();
        self.bare().list_other_moves(0);
        let others = self.take_ranked(candidates);
        ([self.take_ranked(0), others].concat(), candidates)
    }

    /// One iteration: the best `count` moves and `played`, unless the budget ends first.
    pub(super) fn search_lines(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        count: usize,
        played: Option<G::Move>,
        depth: u8,
    ) -> Option<Vec<Variation<G::Move>>> {
        let mut lines = Vec::new();
        for place in 0..moves.len() {
            // A search brings the best of its moves to their front. `played` has one to itself.
            let end = if place < count {
                moves.len()
            } else if Some(moves[place].mv) == played {
                place + 1
            } else {
                continue;
            };
            let score = self.search_root(&mut moves[place..end], depth)?;
            // A loss is the best that there is only once every move has been tried.
            if score::is_loss(score) && self.budget.is_spent() {
                return None;
            }
            lines.push(self.bare().stored_line(score, moves[place].mv));
        }
        for line in &mut lines {
            line.is_exact = self.is_exact();
        }
        Some(lines)
    }
}

impl<G: Game> BareSearcher<G> {
    /// Adds the lines that can be proven with no search, unless an earlier stage has found some.
    fn add_certain_lines(
        &mut self,
        query: &Query<G::Move>,
        certain: &mut Vec<Variation<G::Move>>,
        found: &mut Variations<G::Move>,
    ) {
        if certain.len() > query.known.len() {
            return;
        }
        let last_node = self.nodes.saturating_add(self.solving_nodes());
        let Some(best) = self.root_solution() else {
            return;
        };
        // A later stage may find the exact margin.
        if self.margins_count() && !best.is_exact && self.has_later_stage() {
            return;
        }
        // An estimate would rank above a proven draw or loss, so those count only if the other
        // lines are proven too. A later stage may prove them.
        let others = self.solved_rivals(query, &best, last_node);
        let can_wait = best.is_exact && self.has_later_stage();
        if others.is_none() && (can_wait || !score::is_win(best.score)) {
            return;
        }

        if !query.is_known(&best) {
            found.depth = found.depth.max(best.proven_depth());
            certain.push(best);
        }
        certain.extend(others.unwrap_or_default());
        found
            .lines
            .retain(|line| !has_line_for(certain, line.moves[0]));
        found.lines = [certain.as_slice(), &found.lines].concat();
    }

    /// The exact lines that the query needs besides the `best`, if the game can solve them all
    /// by the `last_node`.
    fn solved_rivals(
        &mut self,
        query: &Query<G::Move>,
        best: &Variation<G::Move>,
        last_node: u64,
    ) -> Option<Vec<Variation<G::Move>>> {
        let needs_all = query.count > 1 || query.is_known(best);
        let mut lines = Vec::new();
        for mv in moves_of(&self.position) {
            let has_line = mv == best.moves[0] || has_line_for(&query.known, mv);
            if has_line || !needs_all && Some(mv) != query.played {
                continue;
            }
            // A solver that only finds wins has nothing to say of most moves.
            if !best.is_exact {
                return None;
            }
            let line = self.solved_move(mv, last_node.saturating_sub(self.nodes));
            lines.push(line.filter(|line| line.is_exact)?);
        }
        Some(lines)
    }

    /// Keeps the losses that an unfinished iteration proved. If they leave no line standing, another
    /// move takes the lead: one that is not known to lose, with the old best score as its estimate,
    /// or else the one that lasts longest.
    fn demote_lost_lines(
        &mut self,
        lines: &mut Vec<Variation<G::Move>>,
        moves: &[RootMove<G::Move>],
    ) {
        let root_of = |line: &Variation<_>| moves.iter().find(|root| root.mv == line.moves[0]);
        let best_score = |lines: &[Variation<_>]| {
            let searched = lines.iter().filter(|line| root_of(line).is_some());
            searched.map(|line| line.score).max()
        };
        let Some(old_score) = best_score(lines) else {
            return;
        };
        for line in lines.iter_mut() {
            line.score = root_of(line)
                .and_then(|root| root.loss)
                .unwrap_or(line.score);
        }

        let score_of = |root: &RootMove<_>| root.loss.unwrap_or(old_score);
        let others = moves.iter().filter(|root| !has_line_for(lines, root.mv));
        if best_score(lines).is_some_and(score::is_loss)
            && !score::is_decided(old_score)
            && let Some(root) = others.min_by_key(|root| Reverse(score_of(root)))
        {
            lines.push(self.stored_line(score_of(root), root.mv));
        }
    }
}

/// Analysis with the plain search: the move that it plays, and the others of its beam.
impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Scores the player's own move first. Its search may have believed in a forced result that
    /// only the beam made, so every score comes from a second search, which proves what it claims.
    pub(super) fn plain_variations(
        &mut self,
        query: &Query<G::Move>,
        depth: u8,
    ) -> Option<Variations<G::Move>> {
        let (chosen, proven_win) = self.players_move(depth)?;
        let mut lines = query.known.clone();
        if !has_line_for(&lines, chosen) {
            let mut line = self.plain_line(chosen, depth);
            line.score = line.score.max(proven_win.unwrap_or(Score::MIN));
            lines.push(line);
        }
        if let Some(played) = query.played.filter(|&mv| !has_line_for(&lines, mv)) {
            lines.push(self.plain_line(played, depth));
        }

        // A margin is the position's exact margin only if no other move has a wider one.
        let needs_beam = query.count > 1 || !query.known.is_empty() || self.margins_count();
        let (moves, candidates) = self.moves_by_rank();
        let width = self.settings.width(candidates);
        for (place, &(mv, _)) in moves.iter().enumerate() {
            // The position is lost only if every legal move loses.
            let is_wanted = (needs_beam && place < width) || query.all_lose(&lines);
            if is_wanted && !has_line_for(&lines, mv) {
                lines.push(self.plain_line(mv, depth));
            }
        }

        let is_exact = lines.len() == moves.len() && lines.iter().all(|line| line.is_exact);
        query.select(&mut lines);

        // Finding the lines again is no part of the search, so its nodes are not counted.
        let nodes = self.nodes;
        for line in lines.iter_mut().filter(|line| !query.is_known(line)) {
            let first = line.moves[0];
            line.is_exact = is_exact;
            line.moves.clear();
            self.extend_line(first, depth, &mut line.moves);
        }
        Some(Variations {
            lines,
            depth,
            nodes,
        })
    }

    /// The move that a player with these settings makes, and its score if the rules or threat
    /// search prove that it wins.
    fn players_move(&mut self, depth: u8) -> Option<(G::Move, Option<Score>)> {
        if let Tactics::Win(mv, plies) = self.tactics_if_unfinished()? {
            return Some((mv, Some(score::win(1, plies.into()))));
        }
        if let Some((score, mv)) = self.guarded_win() {
            return Some((mv, Some(score)));
        }
        self.is_proving = false;
        let chosen = self.guarded_defence(depth);
        self.is_proving = true;
        self.root_moves.clear();
        Some((chosen?.1, None))
    }

    /// One move's score, from a search with a full window.
    fn plain_line(&mut self, mv: G::Move, depth: u8) -> Variation<G::Move> {
        self.is_cut_short = false;
        let child = Node::root(depth).child(1);
        let mut score = -self.after(mv, |searcher| {
            // At its last ply the plain search would not ask the rules whether the move loses.
            if let Some(Tactics::Win(_, plies)) = searcher.tactics_if_unfinished() {
                return score::win(1, 1 + usize::from(plies));
            }
            searcher.plain(child, &mut None).0
        });
        if self.settings.threats && !score::is_decided(score) {
            score = self.guarded_loss_after(mv).unwrap_or(score);
        }
        Variation {
            score,
            is_exact: self.is_exact(),
            moves: vec![mv],
        }
    }
}
