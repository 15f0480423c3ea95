//! Analysis with the plain search: the move that it plays, and the others of its beam.

use super::{
    score,
    state::{Node, Searcher},
    variations::{Query, Variation, Variations, has_line_for, sort_best_first},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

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
        let moves = self.moves_by_rank();
        let width = match self.settings.beam {
            0 => moves.candidates,
            beam => beam.min(moves.candidates),
        };
        for (place, &mv) in moves.all.iter().enumerate() {
            // The position is lost only if every legal move loses.
            let mut searched = lines.iter().filter(|line| !query.is_known(line));
            let is_wanted =
                (needs_beam && place < width) || searched.all(|line| score::is_loss(line.score));
            if is_wanted && !has_line_for(&lines, mv) {
                lines.push(self.plain_line(mv, depth));
            }
        }

        sort_best_first(&mut lines);
        let is_exact = lines.len() == moves.all.len() && lines.iter().all(|line| line.is_exact);
        query.trim(&mut lines);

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
        if self.settings.threats
            && let Some((score, mv)) = self.guarded_win()
        {
            return Some((mv, Some(score)));
        }
        self.is_proving = false;
        let (_, chosen) = if self.settings.threats {
            self.guarded_defence(depth)
        } else {
            self.plain_root(depth)
        };
        self.is_proving = true;
        self.root_moves.clear();
        Some((chosen?, None))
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
            searcher.plain(child, &mut ()).0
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
