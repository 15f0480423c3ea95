//! Analysis: several of the root's moves, each with its own score and line ("multi-PV").
//!
//! A player needs only its move, so it stops when there is no choice, and learns no more of the
//! other moves than that they are worse. Analysis wants the scores. Each iteration therefore
//! searches the root once for every line, leaving out the moves that already have one.

use super::{
    budget::Budget,
    deepening::{FIRST_ITERATION, LAST_ITERATION, RootMove, THREATENING_MOVES},
    score,
    settings::Limit,
    state::{MAX_PLY, Node, Searcher},
    threats::Proof,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};
use std::{cmp::Reverse, ops::ControlFlow};

/// Which moves an analysis is to score.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query<M> {
    /// How many of the best.
    pub count: usize,
    /// One more, however poor it is.
    pub played: Option<M>,
    /// The score of `played`, if it is known already.
    pub played_score: Option<Score>,
}

/// A move, and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variation<M> {
    /// For the side to move at the root.
    pub score: Score,
    /// There is at least one.
    pub moves: Vec<M>,
}

/// What an analysis found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variations<M> {
    /// The best first. There is at least one.
    pub lines: Vec<Variation<M>>,
    pub depth: u8,
    pub nodes: u64,
}

/// Sees the variations after each iteration, and may end the analysis.
pub(crate) type OnDepth<'a, M> = dyn FnMut(&Variations<M>) -> ControlFlow<()> + 'a;

impl<M: Copy + Eq> Query<M> {
    /// Asks for the best `count` moves.
    pub(crate) fn best(count: usize) -> Self {
        Self {
            count: count.max(1),
            played: None,
            played_score: None,
        }
    }

    fn known_variation(&self) -> Option<Variation<M>> {
        Some(Variation {
            score: self.played_score?,
            moves: vec![self.played?],
        })
    }

    /// Drops the lines that were not asked for, from a list with the best first.
    fn trim(&self, lines: &mut Vec<Variation<M>>) {
        let mut place = 0;
        lines.retain(|line| {
            place += 1;
            place <= self.count || Some(line.moves[0]) == self.played
        });
    }
}

fn sort_best_first<M>(lines: &mut [Variation<M>]) {
    lines.sort_by_key(|line| Reverse(line.score));
}

fn has_line_for<M: Eq>(lines: &[Variation<M>], mv: M) -> bool {
    lines.iter().any(|line| line.moves[0] == mv)
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Scores the moves that `query` asks for, unless the game is over.
    pub(super) fn find_variations(
        &mut self,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        match self.settings.limit {
            Limit::Depth(depth) => self.plain_variations(query, depth),
            _ => self.full_variations(query, on_depth),
        }
    }

    /// The plain search's own move, then the others in its beam, each searched with a full window.
    fn plain_variations(
        &mut self,
        query: Query<G::Move>,
        depth: u8,
    ) -> Option<Variations<G::Move>> {
        let (mut score, best) = if self.settings.threats {
            self.guarded(depth)
        } else {
            self.plain_root(depth)
        };
        let best = best?;
        if query.played.is_some() && !score::is_decided(score) {
            // Two moves that are compared must be scored alike.
            score = self.plain_score_of(best, depth);
        }

        let mut lines = Vec::from_iter(query.known_variation());
        if !has_line_for(&lines, best) {
            let moves = vec![best];
            lines.insert(0, Variation { score, moves });
        }
        let needs_others = query.count > 1 || query.played_score.is_some();
        let others = if needs_others { self.beam() } else { vec![] };
        for mv in others.into_iter().chain(query.played) {
            if !has_line_for(&lines, mv) {
                let score = self.plain_score_of(mv, depth);
                let moves = vec![mv];
                lines.push(Variation { score, moves });
            }
        }
        // The played move may lie outside the beam and be better than all in it. Otherwise the
        // search's own move stays first.
        let first_unsorted = usize::from(query.played.is_none());
        sort_best_first(&mut lines[first_unsorted..]);
        query.trim(&mut lines);

        // Finding the lines again is no part of the search, so its nodes are not counted.
        let nodes = self.nodes;
        for line in &mut lines {
            let first = line.moves[0];
            line.moves.clear();
            self.extend_line(first, depth, &mut line.moves);
        }
        Some(Variations {
            lines,
            depth,
            nodes,
        })
    }

    /// The moves that the plain search tries at the root.
    fn beam(&mut self) -> Vec<G::Move> {
        self.position.candidates(&mut self.stack.moves);
        let mut ranked = self.take_ranked();
        if self.settings.beam > 0 {
            ranked.truncate(self.settings.beam);
        }
        ranked.into_iter().map(|(mv, _)| mv).collect()
    }

    fn plain_score_of(&mut self, mv: G::Move, depth: u8) -> Score {
        let child = Node::root(depth).child(1);
        let score = -self.after(mv, |searcher| {
            // At its last ply the plain search would not ask the rules whether the move loses.
            if searcher.position.outcome().is_none()
                && let Tactics::Win(_, plies) = searcher.position.tactics()
            {
                return score::win(1, 1 + usize::from(plies));
            }
            searcher.plain(child, &mut ()).0
        });
        if self.settings.threats && !score::is_decided(score) {
            self.guarded_loss_after(mv).unwrap_or(score)
        } else {
            score
        }
    }

    /// Iterative deepening until the budget is spent or every line's result is certain.
    fn full_variations(
        &mut self,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        let proof_nodes = self.prepare_to_deepen();
        let first = self.plain_root(FIRST_ITERATION).1?;
        let mut found = Variations {
            lines: Vec::from_iter(query.known_variation()),
            depth: FIRST_ITERATION,
            nodes: 0,
        };
        if let Some(proof) = self.root_win(proof_nodes)
            && !has_line_for(&found.lines, proof.mv)
        {
            found.depth = proof.plies.max(FIRST_ITERATION);
            found.lines.push(Variation {
                score: score::win(1, proof.plies.into()),
                moves: self.winning_line(proof.mv, proof_nodes),
            });
        }

        // These lines need no search, and the wins among them are among the best.
        let certain = found.lines.clone();
        let wins = certain.iter().filter(|line| score::is_win(line.score));
        let mut moves = self.analysis_order(first, &query, &certain);
        let count = query.count.saturating_sub(wins.count()).min(moves.len());
        let played = query.played.filter(|&mv| !has_line_for(&certain, mv));
        sort_best_first(&mut found.lines);

        let has_work = count > 0 || played.is_some();
        for depth in (FIRST_ITERATION..=LAST_ITERATION).take_while(|_| has_work) {
            // The first iteration costs next to nothing, and gives every line a score however
            // small the budget is.
            let budget = self.budget;
            if depth == FIRST_ITERATION {
                self.budget = Budget::UNLIMITED;
            }
            self.is_cut_short = false;
            let searched = self.search_lines(&mut moves, count, played, depth, proof_nodes);
            if depth == FIRST_ITERATION {
                self.budget = budget;
            }

            // Scores from different depths do not compare, so an unfinished iteration is dropped.
            let Some(searched) = searched else {
                self.demote_lost_lines(&mut found.lines, &moves);
                break;
            };
            found.lines = [certain.as_slice(), &searched].concat();
            sort_best_first(&mut found.lines);
            query.trim(&mut found.lines);
            found.depth = depth;
            found.nodes = self.nodes;

            let is_decided = searched.iter().all(|line| score::is_decided(line.score));
            let is_settled = !self.is_cut_short || (is_decided && !self.margins_count());
            if on_depth(&found).is_break() || is_settled || self.budget.is_spent() {
                break;
            }
        }
        query.trim(&mut found.lines);
        found.nodes = self.nodes;
        Some(found)
    }

    /// A win that the rules or threat search can prove, even one that begins with a forced move.
    fn root_win(&mut self, proof_nodes: u64) -> Option<Proof<G::Move>> {
        match self.position.tactics() {
            Tactics::Win(mv, plies) => Some(Proof { mv, plies }),
            _ => self.prove(THREATENING_MOVES, 2 * proof_nodes),
        }
    }

    /// The moves that a player would try, less those that are `certain`. If they are too few for
    /// the query, the other candidates follow, and then the other legal moves.
    fn analysis_order(
        &mut self,
        first: G::Move,
        query: &Query<G::Move>,
        certain: &[Variation<G::Move>],
    ) -> Vec<RootMove<G::Move>> {
        let mut moves = match self.position.tactics() {
            Tactics::Open => self.root_order(first),
            _ => vec![RootMove::new(first)],
        };
        let add = |moves: &mut Vec<RootMove<G::Move>>, mv| {
            if moves.iter().all(|root| root.mv != mv) {
                moves.push(RootMove::new(mv));
            }
        };
        for list in [G::candidates, G::legal_moves] {
            if moves.len() < query.count + certain.len() {
                list(&self.position, &mut self.stack.moves);
                for (mv, _) in self.take_ranked() {
                    add(&mut moves, mv);
                }
            }
        }
        if let Some(mv) = query.played {
            add(&mut moves, mv);
        }
        moves.retain(|root| !has_line_for(certain, root.mv));
        moves
    }

    /// One iteration: the best `count` moves and `played`, unless the budget ends first.
    fn search_lines(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        count: usize,
        played: Option<G::Move>,
        depth: u8,
        proof_nodes: u64,
    ) -> Option<Vec<Variation<G::Move>>> {
        let mut lines = Vec::new();
        for place in 0..count {
            lines.push(self.best_line_of(&mut moves[place..], depth, proof_nodes)?);
        }
        if let Some(place) = (count..moves.len()).find(|&place| Some(moves[place].mv) == played) {
            lines.push(self.best_line_of(&mut moves[place..=place], depth, proof_nodes)?);
        }
        Some(lines)
    }

    /// Brings the best of these moves to their front, and returns its line.
    fn best_line_of(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        depth: u8,
        proof_nodes: u64,
    ) -> Option<Variation<G::Move>> {
        let score = self.search_root(moves, depth, proof_nodes)?;
        // A loss is the best that there is only once every move has been tried.
        if score::is_loss(score) && self.budget.is_spent() {
            return None;
        }
        let moves = self.stored_line(moves[0].mv);
        Some(Variation { score, moves })
    }

    /// Keeps the losses that an unfinished iteration proved. If no line survives them, a move that
    /// is not known to lose takes the lead, with the old best score as its estimate.
    fn demote_lost_lines(&self, lines: &mut Vec<Variation<G::Move>>, moves: &[RootMove<G::Move>]) {
        let Some(old_score) = lines.first().map(|line| line.score) else {
            return;
        };
        for line in lines.iter_mut() {
            let root = moves.iter().find(|root| root.mv == line.moves[0]);
            line.score = root.and_then(|root| root.loss).unwrap_or(line.score);
        }
        sort_best_first(lines);

        let is_open = |root: &&RootMove<_>| root.loss.is_none() && !has_line_for(lines, root.mv);
        if score::is_loss(lines[0].score)
            && !score::is_loss(old_score)
            && let Some(root) = moves.iter().find(is_open)
        {
            let line = Variation {
                score: old_score,
                moves: self.stored_line(root.mv),
            };
            lines.insert(0, line);
        }
    }

    /// Plays out a proven win from its `first` move, for as long as the budget lets threat search
    /// find each next one. The defender always takes the reply that lasts longest.
    fn winning_line(&mut self, first: G::Move, proof_nodes: u64) -> Vec<G::Move> {
        let root = self.position.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(mv) = next
            && line.len() < MAX_PLY
        {
            line.push(mv);
            // Threat search needs no evaluator, so that can stay at the root.
            self.position.play_unchecked(mv);
            if self.position.outcome().is_some() {
                break;
            }
            next = match self.position.tactics() {
                Tactics::Win(mv, _) | Tactics::Forced(mv) => Some(mv),
                Tactics::Open if line.len() % 2 == 1 => self.longest_defence(proof_nodes),
                Tactics::Open => self.root_win(proof_nodes).map(|proof| proof.mv),
            };
        }
        self.position = root;
        line
    }

    fn longest_defence(&mut self, proof_nodes: u64) -> Option<G::Move> {
        let mut defences = Vec::new();
        self.position.defences(&mut defences);
        let losses = defences.into_iter().filter_map(|mv| {
            let loss = self.loss_after(mv, THREATENING_MOVES, proof_nodes)?;
            Some((mv, loss))
        });
        losses.max_by_key(|&(_, loss)| loss).map(|(mv, _)| mv)
    }
}
