//! What can be proven at the root without the evaluator: by the game's own solver or tables, or else
//! by threat search.
//!
//! Proofs get a share of the search's nodes. A long search would then be silent at first, and an
//! infinite one would never begin, so it runs in *stages*. Each stage plans for eight times the
//! nodes of the one before, and tries the proofs again.

use super::{
    budget::Budget,
    deepening::RootMove,
    score::{self, Variation},
    settings::time_for,
    state::BareSearcher,
    threats::THREATENING_MOVES,
};
use crate::core::{
    eval::Score,
    game::{Effort, Game, Solution},
};
use std::sync::atomic::Ordering::Relaxed;

/// The first stage plans for at most this many nodes, or about a second.
const FIRST_STAGE_NODES: u64 = 1 << 21;
const STAGE_GROWTH: u64 = 8;
/// Whatever the tuning, one run of threat search uses no larger a share of a stage.
const MAX_PROOF_SHARE: f32 = 0.25;
/// Nor does it use more nodes, as its table is small.
const MAX_PROOF_NODES: u64 = 1 << 20;
/// The share of the nodes and of the time for solving a game that fills its board, or for building
/// tables. Either makes the rest of the search needless, if it succeeds.
const ENDGAME_SHARE: f32 = 0.6;

impl<G: Game> BareSearcher<G> {
    /// Plans the first stage. Training's searches have only one.
    pub(super) fn plan_first_stage(&mut self) {
        self.stage_nodes = self.settings.expected_nodes();
        while self.stage_nodes > FIRST_STAGE_NODES && !self.settings.is_training {
            self.stage_nodes /= STAGE_GROWTH;
        }
    }

    /// Makes the table as large as the search can fill, and says whether it is a new one. That of an
    /// infinite search grows with the stages, as writing all of it would hold up the first lines.
    pub(super) fn fit_table(&mut self) -> bool {
        let settings = &self.settings;
        let nodes = if settings.is_infinite() {
            self.stage_nodes
        } else {
            settings.expected_nodes()
        };
        let entries = nodes.saturating_mul(settings.threads_on_a_time());
        let is_due = || self.budget.is_due();
        self.table.resize(entries, settings.memory, &is_due)
    }

    /// Lets the table grow with a new stage. If it does, this thread leaves its helpers, which have
    /// the old table, and keeps their count of nodes.
    pub(super) fn outgrows_table(&mut self) -> bool {
        let has_grown = self.settings.is_infinite() && self.fit_table();
        if has_grown {
            self.nodes = self.all_nodes();
            self.budget.member = None;
        }
        has_grown
    }

    /// Has the game get its tables ready for the first stage.
    pub(super) fn prepare_knowledge(&mut self) {
        self.probed_pieces = 0;
        if !self.settings.is_training {
            self.prepare_probes();
        }
    }

    /// On a time, the game gets a share of this stage's for its tables, and goes on in the next.
    fn prepare_probes(&mut self) {
        let mut budget = self.budget.with_share_of_time(ENDGAME_SHARE);
        if self.settings.limit.is_timed() {
            // A long search may have a short first stage, but should get no less than a short search.
            let nodes = self.stage_nodes.max(FIRST_STAGE_NODES);
            budget.end_within(Some(time_for(nodes as f32 * ENDGAME_SHARE)));
        }
        let mut pieces = 0;
        let nodes = self.settings.expected_nodes();
        self.with_effort(nodes, &budget, true, &mut |position, effort| {
            pieces = position.prepare_probes(effort);
        });
        self.probed_pieces = pieces;
        if let Some(team) = self.team() {
            team.probed_pieces.store(pieces, Relaxed);
        }
    }

    /// Whether the game's solver or tables could settle the game, and not only find a win.
    fn is_endgame(&self) -> bool {
        self.margins_count() || self.probed_pieces > 0
    }

    /// Whether a later stage is to come.
    pub(super) fn has_later_stage(&self) -> bool {
        self.stage_nodes < self.settings.expected_nodes() / 2
    }

    /// Moves on to the next stage if it is due, and says so. Every move is then checked anew.
    pub(super) fn advance_stage(&mut self, moves: &mut [RootMove<G::Move>]) -> bool {
        let is_due = self.has_later_stage() && self.nodes >= self.stage_nodes / 2;
        if is_due {
            self.stage_nodes = self.stage_nodes.saturating_mul(STAGE_GROWTH);
            moves.iter_mut().for_each(|root| root.is_checked = false);
            self.prepare_probes();
        }
        is_due
    }

    /// The nodes for looking for a win against one move. One's own win gets twice as many.
    fn proof_nodes(&self) -> u64 {
        let share = self.tuning.proof_share.min(MAX_PROOF_SHARE);
        (self.stage_nodes as f32 * share) as u64
    }

    /// The nodes for solving the root.
    pub(super) fn solving_nodes(&self) -> u64 {
        if self.margins_count() {
            let threads = self.settings.threads_on_a_time();
            (self.stage_nodes as f32 * ENDGAME_SHARE * threads as f32) as u64
        } else {
            2 * self.proof_nodes()
        }
    }

    /// A line whose result is proven, even one that begins with a forced move.
    pub(super) fn root_solution(&mut self) -> Option<Variation<G::Move>> {
        let nodes_before = self.nodes;
        let solved = self.solved_line(self.solving_nodes());
        // Threat search would find no more than a solver that has looked.
        if solved.is_some() || self.nodes > nodes_before {
            return solved;
        }

        let proof = self.prove(THREATENING_MOVES, 2 * self.threat_nodes())?;
        // Finding the rest of the line takes as long as the proof, so only analysis does.
        let moves = if self.is_proving {
            self.play_out(proof.mv, Self::move_of_proof)
        } else {
            self.play_out(proof.mv, |_, _| None)
        };
        Some(Variation::new(proof.score(), moves))
    }

    /// The score of a move at the root, if it can be proven to lose.
    pub(super) fn root_loss_after(&mut self, mv: G::Move) -> Option<Score> {
        let nodes_before = self.nodes;
        // In an endgame the root has had its chance of a solution, and the tree has its probes.
        let solved = if self.is_endgame() {
            None
        } else {
            self.solved_move(mv, self.proof_nodes())
        };
        let loss = match solved {
            Some(line) => Some(line.score).filter(|&score| score::is_loss(score)),
            None if self.nodes > nodes_before => None,
            None => self.loss_after(mv, THREATENING_MOVES, self.threat_nodes()),
        }?;
        self.announce_loss(mv, loss);
        Some(loss)
    }

    /// The line of a move, if the game itself can tell its result within so many nodes.
    pub(super) fn solved_move(&mut self, mv: G::Move, nodes: u64) -> Option<Variation<G::Move>> {
        if self.settings.is_training {
            return None;
        }
        let mut line = self.after_move(mv, |searcher| {
            let known = |score| Variation {
                score,
                is_exact: true,
                moves: Vec::new(),
            };
            match searcher.position.outcome() {
                Some(outcome) => Some(known(score::finished(&searcher.position, outcome, 0))),
                None => searcher
                    .solved_line(nodes)
                    .or_else(|| searcher.probe(0).map(known)),
            }
        })?;
        line.score = score::before_move(line.score);
        line.moves.insert(0, mv);
        Some(line)
    }

    /// The score of an unfinished position this far from the root, if the game's tables have it.
    #[inline(always)]
    pub(super) fn probe(&self, ply: usize) -> Option<Score> {
        if self.probed_pieces == 0 {
            return None;
        }
        let result = self.position.probe(self.probed_pieces)?;
        Some(score::exact(result, ply))
    }

    /// What the game's own solver finds within so many nodes.
    fn solved_line(&mut self, nodes: u64) -> Option<Variation<G::Move>> {
        if self.settings.is_training {
            return None;
        }
        let mut solution = None;
        let nodes = nodes.min(self.budget.max_nodes().saturating_sub(self.nodes));
        // A search must be able to follow a failure.
        let is_endgame = self.is_endgame();
        let share = if is_endgame { ENDGAME_SHARE } else { 1.0 };
        let budget = self.budget.with_share_of_time(share);
        self.with_effort(nodes, &budget, is_endgame, &mut |position, effort| {
            solution = position.solution(effort);
        });
        let Solution {
            result,
            is_best,
            line,
        } = solution.filter(|solution| !solution.line.is_empty())?;
        Some(Variation {
            score: score::exact(result, 0),
            is_exact: is_best,
            moves: line,
        })
    }

    /// Lends the game so many nodes, and the time of `budget`. Unless it `takes_threads`, it runs
    /// beside the helpers.
    fn with_effort(
        &mut self,
        nodes: u64,
        budget: &Budget,
        takes_threads: bool,
        work: &mut dyn FnMut(&G, &Effort),
    ) {
        let is_due = || budget.is_due();
        let mut effort = Effort::new(nodes, &is_due);
        let memory = self.settings.memory;
        effort.memory = memory.saturating_sub(self.table.bytes()).max(memory / 4);
        effort.tables_memory = self.settings.tables_memory;
        effort.is_timed = self.settings.limit.is_timed();
        effort.pieces = self.probed_pieces;
        if takes_threads {
            effort.threads = self.settings.threads;
        }

        let paused = self.team().filter(|_| takes_threads);
        paused.inspect(|team| team.is_paused.store(true, Relaxed));
        work(&self.position, &effort);
        paused.inspect(|team| team.is_paused.store(false, Relaxed));
        self.nodes += effort.spent();
    }

    fn threat_nodes(&self) -> u64 {
        self.proof_nodes().min(MAX_PROOF_NODES)
    }

    /// The move at this ply of a proven win, if the budget lets threat search find it. The defender
    /// takes the reply that lasts longest.
    fn move_of_proof(&mut self, ply: usize) -> Option<G::Move> {
        let nodes = self.threat_nodes();
        if ply.is_multiple_of(2) {
            return Some(self.prove(THREATENING_MOVES, 2 * nodes)?.mv);
        }
        let mut defences = Vec::new();
        self.position.defences(&mut defences);
        let with_loss = |mv| Some((mv, self.loss_after(mv, THREATENING_MOVES, nodes)?));
        let losses = defences.into_iter().filter_map(with_loss);
        losses.max_by_key(|&(_, loss)| loss).map(|(mv, _)| mv)
    }
}
