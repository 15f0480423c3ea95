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
    deepening::{FIRST_ITERATION, LAST_ITERATION, RootMove, THREATENING_MOVES},
    score,
    state::{MAX_PLY, Searcher},
    threats::Proof,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};
use std::{cmp::Reverse, ops::ControlFlow};

/// Which moves an analysis is to score.
#[derive(Clone, Debug)]
pub(crate) struct Query<M> {
    /// How many of the best, apart from those that are `known`.
    pub count: usize,
    /// One more, however poor it is.
    pub played: Option<M>,
    /// Lines whose scores are settled. They are not searched, and are part of the result.
    pub known: Vec<Variation<M>>,
}

/// A move, and the best play after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variation<M> {
    /// For the side to move at the root.
    pub score: Score,
    /// Whether the score is the result of best play, margin and all. Otherwise it is an estimate, or
    /// a forced result whose margin may be wider.
    pub is_exact: bool,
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

impl<M> Variation<M> {
    /// Whether the score is a forced or exact result, rather than an estimate.
    pub(crate) fn is_proven(&self) -> bool {
        self.is_exact || score::is_decided(self.score)
    }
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

    /// Drops the lines that were not asked for, from a list with the best first.
    pub(super) fn trim(&self, lines: &mut Vec<Variation<M>>) {
        let mut place = 0;
        lines.retain(|line| {
            place += usize::from(!self.is_known(line));
            place <= self.count || self.is_known(line) || Some(line.moves[0]) == self.played
        });
    }
}

pub(super) fn sort_best_first<M>(lines: &mut [Variation<M>]) {
    lines.sort_by_key(|line| Reverse(line.score));
}

pub(super) fn has_line_for<M: Eq>(lines: &[Variation<M>], mv: M) -> bool {
    lines.iter().any(|line| line.moves[0] == mv)
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Iterative deepening until the budget is spent or every line's result is certain.
    pub(super) fn full_variations(
        &mut self,
        query: &Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        let proof_nodes = self.prepare_to_deepen();
        let first = self.plain_root(FIRST_ITERATION).1?;
        let mut found = Variations {
            lines: query.known.clone(),
            depth: FIRST_ITERATION,
            nodes: 0,
        };
        if let Some(proof) = self.root_win(proof_nodes)
            && !has_line_for(&found.lines, proof.mv)
        {
            found.depth = proof.plies.max(FIRST_ITERATION);
            found.lines.push(Variation {
                score: score::win(1, proof.plies.into()),
                is_exact: false,
                moves: self.winning_line(proof.mv, proof_nodes),
            });
        }

        // These lines need no search, and a win just proven is among the best.
        let certain = found.lines.clone();
        let wins = certain.len() - query.known.len();
        let mut moves = self.analysis_order(first, &certain);
        let count = query.count.saturating_sub(wins).min(moves.len());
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

    /// Every legal move but those that are `certain`. Those that a player would try come first, and
    /// the others are a last resort: they count if the query asks for so many, or if all else loses.
    fn analysis_order(
        &mut self,
        first: G::Move,
        certain: &[Variation<G::Move>],
    ) -> Vec<RootMove<G::Move>> {
        let mut moves = match self.position.tactics() {
            Tactics::Open => self.root_order(first),
            _ => vec![RootMove::new(first)],
        };
        for mv in self.moves_by_rank().all {
            if moves.iter().all(|root| root.mv != mv) {
                let mut root = RootMove::new(mv);
                root.is_last_resort = true;
                moves.push(root);
            }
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
        for line in &mut lines {
            line.is_exact = self.is_exact();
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
        Some(Variation {
            score,
            is_exact: false,
            moves,
        })
    }

    /// Keeps the losses that an unfinished iteration proved. If they leave no line standing, another
    /// move takes the lead: one that is not known to lose, with the old best score as its estimate,
    /// or else the one that lasts longest.
    fn demote_lost_lines(&self, lines: &mut Vec<Variation<G::Move>>, moves: &[RootMove<G::Move>]) {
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
            lines.push(Variation {
                score: score_of(root),
                is_exact: false,
                moves: self.stored_line(root.mv),
            });
        }
        sort_best_first(lines);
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
