//! Wins by continuous threats, by depth-first proof-number search.
//!
//! A position's *proof number* estimates the work that a proof of the win still needs. The attacker
//! needs one move that wins, so its number is the least of its moves'. Every defence must lose, so
//! the defender's is their sum. The search follows the attacker's cheapest move and the defence that
//! is most likely to hold. It stays below a position until the number there passes a threshold, at
//! which another line has become cheaper.
//!
//! The numbers only choose the order of the work, so no constant here can change a verdict.

use super::{
    Cell, Side, Solver,
    table::{NO_WIN, Node, WON},
};
use crate::core::inlined;

/// A weight of one.
pub(super) const UNIT: u64 = 16;
/// A move that has won after the same attack, or after the same defence, weighs at most this.
const KILLER_WEIGHTS: [u16; 2] = [27, 18];
/// Each further open defence, up to a limit, is expected to cost a quarter of the one being tried.
const WEIGHT_PER_DEFENCE: u64 = UNIT / 4;
const MOST_WEIGHED_DEFENCES: u64 = 9;
/// A defence is searched until its number has grown so many times, and then all are compared again.
const DEFENCE_GROWTH: u32 = 4;
/// Once a position has taken so many steps, the attacker tries every empty cell there.
const STEPS_BEFORE_EVERY_CELL: u64 = 20_000;
/// The greatest number of a position that is not solved.
const MOST_PROOF: u64 = NO_WIN as u64 - 1;

/// A move, and what is known of the position after it.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub cell: Cell,
    /// What an attack's proof number is multiplied by. A defence has 0 if it can wait.
    pub weight: u16,
    pub proof: u32,
    /// The steps spent on it.
    pub work: u32,
}

/// The latest move of the attacker, and of the defender, that was not the only one.
pub(super) type Choices = [Option<Cell>; 2];

/// A node's proof number, and where to go on.
struct Selection {
    proof: u32,
    edge: usize,
    threshold: u32,
}

impl Selection {
    fn solved(proof: u32) -> Self {
        Self {
            proof,
            edge: 0,
            threshold: 0,
        }
    }
}

impl Solver<'_> {
    /// What the table holds of the position with `side` to move, unless its line is too long.
    pub(super) fn known(&self, side: Side) -> Option<Node> {
        let node = self.table.get(self.key(side))?;
        (self.position.stones + node.plies <= self.horizon).then_some(node)
    }

    fn key(&self, side: Side) -> u64 {
        self.position.key ^ (side.index() as u64) << 63
    }

    /// Searches until the position is solved or the work must stop.
    pub(super) fn prove(&mut self, side: Side) -> Node {
        loop {
            let node = self.search(side, NO_WIN, [None; 2]);
            if matches!(node.proof, WON | NO_WIN) || self.is_stopped() {
                return node;
            }
            // The list of moves is full. The table keeps the numbers, so the search soon gets back.
            self.table.drop_edges();
            self.edges.clear();
        }
    }

    /// Like [`Self::prove`], but it also ends when the proof number reaches `threshold`.
    fn search(&mut self, side: Side, threshold: u32, choices: Choices) -> Node {
        let first_step = self.steps;
        let is_attacking = side == self.attacker;
        let (earlier_work, mut node) = match self.known(side) {
            Some(node) if node.proof == WON || node.proof >= threshold => return node,
            Some(node) if !node.edges.is_empty() => (node.work, node),
            known => {
                let work = known.map_or(0, |node| node.work);
                (work, self.expand(side, choices, self.breadth.is_wide))
            }
        };
        let work = |steps: u64| u64::from(earlier_work) + steps - first_step + 1;

        while !node.edges.is_empty() {
            let next = match is_attacking {
                true => self.cheapest_attack(&node, threshold, choices),
                false => self.likeliest_defence(&node, threshold),
            };
            node.proof = next.proof;
            let is_full = self.edges.len() >= self.most_edges;
            if node.proof == WON || node.proof >= threshold || is_full || self.is_stopped() {
                break;
            }

            if node.is_partial && work(self.steps) > STEPS_BEFORE_EVERY_CELL {
                node = self.expand(side, choices, true);
            } else {
                self.follow(side, &mut node, &next, choices);
            }
        }
        node.key = self.key(side);
        node.work = u32::try_from(work(self.steps)).unwrap_or(u32::MAX);
        self.table.put(node.clone());
        node
    }

    /// Searches below the selected move, and takes note of the result.
    fn follow(&mut self, side: Side, node: &mut Node, next: &Selection, choices: Choices) {
        let cell = self.edges[next.edge].cell;
        let is_choice = node.edges.len() > 1;
        let mut later_choices = choices;
        if is_choice {
            later_choices[usize::from(side != self.attacker)] = Some(cell);
        }

        let undo = self.put(cell, side);
        let child = self.search(!side, next.threshold, later_choices);
        self.position.take_back(cell, side, undo);
        self.edges[next.edge].proof = child.proof;
        self.edges[next.edge].work = child.work;
        if child.proof != WON {
            return;
        }

        if child.plies + 1 >= node.plies || node.best.is_none() {
            node.plies = node.plies.max(child.plies + 1);
            node.best = Some(cell);
        }
        if side == self.attacker && is_choice {
            for (killers, choice) in self.killers.iter_mut().zip(choices) {
                if let Some(choice) = choice {
                    killers[choice.slot()] = Some(cell);
                }
            }
        }
    }

    fn cheapest_attack(&self, node: &Node, threshold: u32, choices: Choices) -> Selection {
        let killers = inlined::map([0, 1], |which| self.killers[which][choices[which]?.slot()]);
        let (mut least, mut second) = (u64::MAX, u64::MAX);
        let mut best = None;
        for index in node.edge_indices() {
            let edge = self.edges[index];
            let mut weight = edge.weight;
            for (killer, killer_weight) in killers.into_iter().zip(KILLER_WEIGHTS) {
                if killer == Some(edge.cell) {
                    weight = weight.min(killer_weight);
                }
            }
            let cost = match edge.proof {
                WON => return Selection::solved(WON),
                NO_WIN => continue,
                proof => weighed(proof, weight.into()),
            };
            second = second.min(cost.max(least));
            if cost < least {
                least = cost;
                best = Some((index, weight));
            }
        }
        let Some((edge, weight)) = best else {
            return Selection::solved(NO_WIN);
        };

        // Going on to twice the next move's cost spares most of the switching between the two.
        let limit = second.saturating_mul(2).min(threshold.into());
        Selection {
            proof: least.min(MOST_PROOF) as u32,
            edge,
            threshold: unweighed(limit, weight.into()).max(self.edges[edge].proof + 1),
        }
    }

    fn likeliest_defence(&self, node: &Node, threshold: u32) -> Selection {
        let (mut sum, mut most, mut open) = (0, 0, 0);
        let mut untried = None;
        let mut best: Option<(usize, f32)> = None;
        for index in node.edge_indices() {
            let edge = self.edges[index];
            match edge.proof {
                NO_WIN => return Selection::solved(NO_WIN),
                WON => continue,
                _ => open += 1,
            }
            sum += u64::from(edge.proof);
            most = most.max(edge.proof);

            // A defence is likely to hold if little work has already made its number large.
            let promise = match edge.work {
                0 => 0.0,
                work => edge.proof as f32 / work as f32,
            };
            if best.is_none_or(|(_, highest)| promise > highest) {
                best = Some((index, promise));
            }
            if edge.work == 0 && edge.weight > 0 {
                untried = untried.or(Some(index));
            }
        }
        let Some((edge, _)) = best else {
            return Selection::solved(WON);
        };

        // A plain sum would count the defences that are hardly searched as easy, and lead too deep.
        let weight = UNIT + (open - 1).min(MOST_WEIGHED_DEFENCES) * WEIGHT_PER_DEFENCE;
        let others = sum - u64::from(most);
        let proof = (others + weighed(most, weight)).min(MOST_PROOF) as u32;
        let mut threshold = unweighed(u64::from(threshold).saturating_sub(others), weight);
        if open > 1 {
            if let Some(edge) = untried {
                // One look at each defence disposes of those that lose to other fours.
                return Selection {
                    proof,
                    edge,
                    threshold: 1,
                };
            }
            threshold = threshold.min(self.edges[edge].proof.saturating_mul(DEFENCE_GROWTH));
        }
        Selection {
            proof,
            edge,
            threshold: threshold.max(self.edges[edge].proof + 1),
        }
    }
}

fn weighed(proof: u32, weight: u64) -> u64 {
    (u64::from(proof) * weight).div_ceil(UNIT)
}

/// The least proof number that reaches `limit` once it is weighed.
fn unweighed(limit: u64, weight: u64) -> u32 {
    (limit.saturating_sub(1) * UNIT / weight + 1).min(NO_WIN.into()) as u32
}
