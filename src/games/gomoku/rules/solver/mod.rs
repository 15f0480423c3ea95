//! Proves a win by continuous fours or threats, or proves that there is none.
//!
//! The side to move is the *attacker*. A *four* is a move that leaves a cell which completes five. A
//! *threat* is a move after which the attacker would win by fours if the defender passed. A win is
//! *continuous* if every move of the attacker before the five is of that kind, even one that blocks.
//!
//! The defender's moves are never cut short, so a win that is found is certain. The attacker's are at
//! first, which finds most wins far sooner. Only a last search of every move may say that there is
//! none.

#[cfg(test)]
mod check;
mod fours;
mod moves;
mod table;
#[cfg(test)]
mod tests;
mod threats;

use super::{Cell, Gomoku, LineSet, Undo, board::CellSet, renju};
use crate::core::game::{Effort, Exact, Game, Side, Solution, Tactics, play_line};
use fours::Four;
use std::fmt;
use table::{Table, WON};
use threats::Edge;

/// A *step* is a stone placed or a cell judged. So many take as long as a node of the full search.
const STEPS_PER_NODE: u64 = 3;
const NODES_PER_POLL: u64 = 64;
/// More stones than any board holds.
const NO_HORIZON: u16 = 1000;
const LEAST_MEMORY: usize = 1 << 20;
/// The most steps for fours alone, before the search by threats begins.
const STEPS_FOR_FOURS: u64 = 100_000;
/// The search for a shorter win gets as many steps as the first win took, and so many more.
const STEPS_FOR_SHORTENING: u64 = 100_000;
/// The steps in which a proven line is written out, even after the budget has ended.
const STEPS_FOR_LINE: u64 = 20_000;
/// With fewer nodes than this, the full search keeps to its own threat search.
const LEAST_NODES_IN_SEARCH: u64 = 10_000;

/// A kind of win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Victory by continuous fours (VCF): every attacking move leaves a cell that completes five.
    Fours,
    /// Victory by continuous threats (VCT): after every attacking move, fours would win if the
    /// defender passed.
    Threats,
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fours => "continuous fours",
            Self::Threats => "continuous threats",
        })
    }
}

/// What [`Gomoku::seek_win`] has proven.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The side to move wins against every legal defence.
    Win(Win),
    /// There is no win of that kind, however long.
    NoWin,
    /// The effort ended first.
    Unknown,
}

/// A proven win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Win {
    /// [`Goal::Fours`] if it was found by fours alone.
    pub goal: Goal,
    /// No defence lasts longer than this, the five included. A shorter win may exist.
    pub plies: u16,
    /// The moves of both sides against a long defence. They end with the five, unless the table was
    /// too small to hold the proof.
    pub line: Vec<Cell>,
}

/// How many of the attacker's moves a search tries.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Breadth {
    /// How many fours in a line may leave no new three to build on.
    idle_fours: u8,
    /// One search by fours gives up after so many steps.
    most_steps: u64,
    /// Whether every empty cell is tried as a threat from the start.
    is_wide: bool,
}

impl Breadth {
    const QUICK: Self = Self {
        idle_fours: 1,
        most_steps: 55,
        is_wide: false,
    };
    const WIDE: Self = Self {
        idle_fours: 2,
        most_steps: 500,
        is_wide: true,
    };
    const COMPLETE: Self = Self {
        idle_fours: u8::MAX,
        most_steps: u64::MAX,
        is_wide: true,
    };
    const ALL: [Self; 3] = [Self::QUICK, Self::WIDE, Self::COMPLETE];

    fn is_complete(self) -> bool {
        self.idle_fours == u8::MAX
    }
}

impl Gomoku {
    /// Looks for a win of this kind for the side to move, on one thread. Under a limit of nodes the
    /// answer is the same on every machine. A finished game has no win to find.
    ///
    /// ```
    /// use evoku::game::{Effort, Notation, gomoku::{Finding, Goal, Gomoku}};
    ///
    /// // Black can make two open threes at once, but has no four yet.
    /// let position = Gomoku::default().read_position("B:Bf8,g8,h9,h10:Wa1,o1,a15,o15")?;
    /// let never_stop = || false;
    /// let seek = |goal| position.seek_win(goal, &Effort::new(100_000, &never_stop));
    /// assert_eq!(seek(Goal::Fours), Finding::NoWin);
    /// assert!(matches!(seek(Goal::Threats), Finding::Win(win) if win.plies == 5));
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn seek_win(&self, goal: Goal, effort: &Effort) -> Finding {
        if self.outcome.is_some() {
            return Finding::NoWin;
        }
        Solver::new(self, effort).solve(goal, &Breadth::ALL)
    }

    /// A win for the full search. That has no use for a proof that there is none, and so is spared
    /// the work.
    pub(super) fn win_by_threats(&self, effort: &Effort) -> Option<Solution<Cell>> {
        if effort.nodes < LEAST_NODES_IN_SEARCH {
            return None;
        }
        let breadths = [Breadth::QUICK, Breadth::WIDE];
        let Finding::Win(win) = Solver::new(self, effort).solve(Goal::Threats, &breadths) else {
            return None;
        };
        Some(Solution {
            result: Exact {
                margin: 1,
                plies: win.plies.into(),
            },
            is_best: false,
            line: win.line,
        })
    }
}

struct Solver<'a> {
    /// Stones are put and taken back with no regard to whose turn it is, so a side can pass.
    position: Gomoku,
    attacker: Side,
    breadth: Breadth,
    /// The most stones that the board may hold once the five is made.
    horizon: u16,

    table: Table,
    /// The moves of the nodes in the table.
    edges: Vec<Edge>,
    most_edges: usize,
    /// By the slot of an attack, and of a defence, the move that last won after it.
    killers: [Vec<Option<Cell>>; 2],

    /// The keys of positions in which fours have failed.
    failures: Vec<u64>,
    /// The fours of each position on the way from the root of a search by fours.
    fours: Vec<Four>,
    /// The line of the latest win by fours.
    line: Vec<Cell>,

    effort: &'a Effort<'a>,
    steps: u64,
    /// How many of the steps the effort has been told of.
    reported_steps: u64,
    is_spent: bool,
    /// The step at which the present task gives up.
    last_step: u64,
    /// Before this step, nothing stops the work.
    first_stoppable_step: u64,
}

impl<'a> Solver<'a> {
    fn new(position: &Gomoku, effort: &'a Effort<'a>) -> Self {
        let memory = effort.memory.max(LEAST_MEMORY);
        let failures = (effort.nodes / 8).min(memory as u64 / 64).min(1 << 20) as usize;
        Self {
            position: position.clone(),
            attacker: position.side_to_move,
            breadth: Breadth::QUICK,
            horizon: NO_HORIZON,
            table: Table::new(memory / 2),
            edges: Vec::new(),
            // A list may have twice the room that it uses, and its indices must fit 32 bits.
            most_edges: (memory / 6 / size_of::<Edge>()).min(1 << 31),
            killers: [(); 2].map(|()| vec![None; Cell::SLOTS]),
            failures: vec![0; 1 << failures.max(fours::QUICK_FAILURES).ilog2()],
            fours: Vec::new(),
            line: Vec::new(),
            effort,
            steps: 0,
            reported_steps: 0,
            is_spent: false,
            last_step: u64::MAX,
            first_stoppable_step: 0,
        }
    }

    /// Searches at each breadth in turn. The lack of a win is certain if the last is complete.
    fn solve(&mut self, goal: Goal, breadths: &[Breadth]) -> Finding {
        // A long win by fours is beyond the narrow searches, and is the plainer answer.
        let most_steps = STEPS_FOR_FOURS.min(self.effort.nodes);
        let fours = Breadth {
            most_steps,
            ..Breadth::COMPLETE
        };
        let mut attempts = vec![(Goal::Fours, Breadth::WIDE), (Goal::Fours, fours)];
        attempts.extend(breadths.iter().map(|&breadth| (goal, breadth)));

        let mut win = None;
        for (goal, breadth) in attempts {
            win = self.attempt(goal, breadth);
            // An attempt begins by sweeping the table, which a stop should not have to wait for.
            if win.is_some() || self.is_stopped() {
                break;
            }
        }
        let finding = match win {
            Some(win) => Finding::Win(self.shortened(win)),
            None if self.is_stopped() => Finding::Unknown,
            None => Finding::NoWin,
        };
        let unreported = self.steps - self.reported_steps;
        self.effort.spend(unreported / STEPS_PER_NODE + 1);
        finding
    }

    /// A win at this breadth, within the horizon.
    fn attempt(&mut self, goal: Goal, breadth: Breadth) -> Option<Win> {
        self.breadth = breadth;
        let plies = match goal {
            Goal::Fours => self.win_by_fours(self.attacker, breadth, self.horizon)?,
            Goal::Threats => {
                let is_known = self.known(self.attacker).is_some_and(|it| it.proof == WON);
                if !is_known {
                    self.table.keep_wins();
                    self.edges.clear();
                }
                let root = self.prove(self.attacker);
                (root.proof == WON).then_some(root.plies)?
            }
        };
        let line = match goal {
            Goal::Fours => self.line.clone(),
            Goal::Threats => self.proven_line(),
        };
        let line = self.played_out(line);
        (!line.is_empty()).then_some(Win { goal, plies, line })
    }

    /// The shortest win that a little more work finds. The first is often full of needless moves.
    fn shortened(&mut self, mut win: Win) -> Win {
        self.last_step = 2 * self.steps + STEPS_FOR_SHORTENING;
        let breadth = match win.goal {
            Goal::Fours => Breadth::COMPLETE,
            Goal::Threats => self.breadth,
        };
        while win.plies > 3 {
            self.horizon = self.position.stones + win.plies - 2;
            match self.attempt(win.goal, breadth) {
                Some(shorter) => win = shorter,
                None => break,
            }
        }
        win
    }

    /// Follows the table's proof. A part that the table has lost is searched again.
    fn proven_line(&mut self) -> Vec<Cell> {
        let (start, horizon) = (self.position.clone(), self.horizon);
        self.first_stoppable_step = self.steps + STEPS_FOR_LINE;
        let mut line = Vec::new();
        let mut side = self.attacker;
        loop {
            let node = self.prove(side);
            if node.proof != WON {
                break;
            }
            self.horizon = self.position.stones + node.plies;
            if node.best.is_none() && side == self.attacker {
                let wins = |breadth| self.win_by_fours(side, breadth, self.horizon).is_some();
                if Breadth::ALL.into_iter().any(wins) {
                    line.append(&mut self.line);
                }
                break;
            }
            // Where renju forbids every defence, Black must still move.
            let Some(cell) = node.best.or_else(|| self.any_move(side)) else {
                break;
            };
            self.put(cell, side);
            line.push(cell);
            side = !side;
        }
        self.first_stoppable_step = 0;
        (self.position, self.horizon) = (start, horizon);
        line
    }

    /// The line with the moves that the rules then force, which lead to the five.
    fn played_out(&self, mut line: Vec<Cell>) -> Vec<Cell> {
        let mut end = self.position.clone();
        play_line(&mut end, &line);
        while end.outcome.is_none()
            && !line.is_empty()
            && let Tactics::Win(cell, _) | Tactics::Forced(cell) = end.tactics()
        {
            end.play_unchecked(cell);
            line.push(cell);
        }
        line
    }

    /// Whether to give up. From then on a failure proves nothing, though a win still does.
    #[inline(always)]
    fn is_stopped(&mut self) -> bool {
        let nodes = (self.steps - self.reported_steps) / STEPS_PER_NODE;
        if nodes >= NODES_PER_POLL {
            self.is_spent |= self.effort.spend(nodes);
            self.reported_steps += nodes * STEPS_PER_NODE;
        }
        (self.is_spent || self.steps >= self.last_step) && self.steps >= self.first_stoppable_step
    }

    #[inline]
    fn put(&mut self, cell: Cell, side: Side) -> Undo {
        let undo = Undo(self.position.threat_lines);
        self.position.put(cell, side);
        self.steps += 1;
        undo
    }

    /// A legal move of `side`. Without one the game is drawn.
    fn any_move(&self, side: Side) -> Option<Cell> {
        let mut vacant = self.position.vacant();
        vacant.find(|&cell| self.position.allows(cell, side))
    }
}
