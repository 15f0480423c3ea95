//! The null-window search, as one thread runs it.
//!
//! It answers one kind of question: is the margin above a target, or below? Margins are even and
//! targets are odd, so there is no third answer. The first move that is above the target settles a
//! position, which makes this far cheaper than asking what the margin is.
//!
//! Threads all search the same tree, and share what they find through the table. A thread puts off
//! a move that another is searching, and by the time that it comes back to it, the answer is
//! usually in the table. The method is known as ABDADA.

use super::{
    board::{ALL_DISCS, Board, PASS},
    last_moves, order,
    table::{Entry, Key, Table},
};
use crate::core::{
    game::{Effort, squares},
    simd,
};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// The solver's nodes that take as long as one of the full search's, in which effort is counted.
pub(super) const NODES_PER_EFFORT: u64 = 12;
/// The most nodes that go by between looks at the effort that is left.
const NODES_PER_CHECK: u64 = 4096;

/// From this many empty squares on, a position goes into the table that threads share.
const SHARED_FROM: u32 = 9;
/// From this many on, its moves are looked up in the table and ranked by looking ahead.
const CAREFUL_FROM: u32 = 11;
/// From this many on, threads share its moves out.
const SPLIT_FROM: u32 = 13;
/// Looking further ahead would delay a stop by milliseconds.
const DEEPEST_LOOK_AHEAD: u32 = 5;

/// The most bytes for a thread's own table, so that it stays in the processor's cache.
const OWN_TABLE_BYTES: usize = 256 << 10;
const BUSY_SLOTS: usize = 1024;

/// A rank beyond all that `order` gives.
const TOP_RANK: i32 = 1 << 24;
const PUT_OFF: i32 = -TOP_RANK;

/// What all threads of one solution share.
pub(super) struct Shared<'a> {
    effort: &'a Effort<'a>,
    table: Table,
    table_bytes: usize,
    /// The keys of the positions that threads are searching now.
    busy: [AtomicU64; BUSY_SLOTS],
    /// Whether a thread has the answer, or the effort is spent.
    pub is_over: AtomicBool,
}

impl<'a> Shared<'a> {
    pub(super) fn new(effort: &'a Effort<'a>, table_bytes: usize) -> Self {
        Self {
            effort,
            table: Table::new(table_bytes),
            table_bytes,
            busy: [const { AtomicU64::new(0) }; BUSY_SLOTS],
            is_over: AtomicBool::new(false),
        }
    }

    fn busy_slot(&self, key: Key) -> &AtomicU64 {
        &self.busy[key.place % BUSY_SLOTS]
    }
}

/// An answer to the search's question.
#[derive(Clone, Copy)]
pub(super) struct Bound {
    /// Above the target, the margin is at least this. Below it, the margin is at most this.
    pub margin: i32,
    /// Above the target, the move that gets there.
    pub square: u8,
}

/// A move that waits to be searched.
#[derive(Clone, Copy)]
struct Child {
    board: Board,
    moves: u64,
    rank: i32,
    square: u8,
}

pub(super) struct Search<'a> {
    shared: &'a Shared<'a>,
    /// For the positions near the end, which are many and cheap.
    own_table: Table,
    /// The moves of every position on the present line.
    children: Vec<Child>,
    /// The nodes that the effort has not been charged for.
    nodes: u64,
    nodes_per_check: u64,
}

impl<'a> Search<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            own_table: Table::new(shared.table_bytes.min(OWN_TABLE_BYTES)),
            children: Vec::new(),
            nodes: 0,
            nodes_per_check: NODES_PER_CHECK.min(shared.effort.nodes),
        }
    }

    /// Whether the margin is above the odd number `target`, unless the search is over first.
    pub(super) fn test(&mut self, board: Board, target: i32) -> Option<Bound> {
        self.children.clear();
        self.search(board, board.moves(), target)
    }

    /// Charges the effort for the nodes so far.
    pub(super) fn charge(&mut self) {
        let nodes = std::mem::take(&mut self.nodes);
        if self.shared.effort.spend(nodes.div_ceil(NODES_PER_EFFORT)) {
            self.shared.is_over.store(true, Relaxed);
        }
    }

    /// Gives nothing once the search is over, so that `?` leaves it and no half answer is stored.
    #[inline(always)]
    fn check_effort(&mut self) -> Option<()> {
        if self.nodes < self.nodes_per_check {
            return Some(());
        }
        self.charge();
        (!self.shared.is_over.load(Relaxed)).then_some(())
    }

    fn search(&mut self, board: Board, moves: u64, target: i32) -> Option<Bound> {
        self.check_effort()?;
        simd::dispatch!(self.search_with_table(board, moves, target))
    }

    #[inline(always)]
    fn search_with_table(&mut self, board: Board, moves: u64, target: i32) -> Option<Bound> {
        let without_move = |margin| Bound {
            margin,
            square: PASS,
        };
        if moves == 0 {
            let next = board.after_pass();
            return Some(without_move(match next.moves() {
                0 => board.final_margin(),
                replies => -self.search(next, replies, -target)?.margin,
            }));
        }
        if let Some(margin) = board.bound_below(target) {
            return Some(without_move(margin));
        }

        let key = Key::of(board);
        let mut entry = self.table(board).get(key);
        if let Some(bound) = answer(entry, target) {
            return Some(bound);
        }

        let first = self.children.len();
        self.list_children(board, moves, entry.square);
        let is_careful = board.empties() >= CAREFUL_FROM;
        let known = if is_careful {
            self.known_child(first, target)
        } else {
            None
        };
        let best = match known {
            Some(bound) => bound,
            None => {
                if is_careful && entry.square == PASS {
                    self.rank_by_looking_ahead(first, board.empties())?;
                }
                self.search_children(board, first, target)?
            }
        };
        self.children.truncate(first);

        entry.empties = board.empties() as u8;
        if best.margin > target {
            entry.lower = best.margin as i8;
            entry.square = best.square;
        } else {
            entry.upper = best.margin as i8;
        }
        self.table(board).put(key, entry);
        Some(best)
    }

    #[inline(always)]
    fn table(&self, board: Board) -> &Table {
        if board.empties() >= SHARED_FROM {
            &self.shared.table
        } else {
            &self.own_table
        }
    }

    /// Lists the moves with their ranks. `best_before` was best against another target.
    #[inline(always)]
    fn list_children(&mut self, board: Board, moves: u64, best_before: u8) {
        let odd_quadrants = board.odd_quadrants();
        for square in squares(moves) {
            let next = board.after(square);
            let replies = next.moves();
            let rank = order::rank(1 << square, next, replies, odd_quadrants);
            self.children.push(Child {
                board: next,
                moves: replies,
                rank: if square == best_before {
                    TOP_RANK
                } else {
                    rank
                },
                square,
            });
        }
    }

    /// A move that the table already knows to be above the target: an enhanced transposition
    /// cut-off.
    #[inline(always)]
    fn known_child(&self, first: usize, target: i32) -> Option<Bound> {
        for child in &self.children[first..] {
            let entry = self.table(child.board).get(Key::of(child.board));
            let margin = -i32::from(entry.upper);
            if margin > target {
                let square = child.square;
                return Some(Bound { margin, square });
            }
        }
        None
    }

    /// Far from the end, a move in the wrong place costs more than a short search of every move.
    fn rank_by_looking_ahead(&mut self, first: usize, empties: u32) -> Option<()> {
        let depth = DEEPEST_LOOK_AHEAD.min((empties - CAREFUL_FROM) / 2);
        for index in first..self.children.len() {
            self.check_effort()?;
            let child = &mut self.children[index];
            child.rank += order::look_ahead(child.board, depth, &mut self.nodes);
        }
        Some(())
    }

    /// Searches the moves from `first` on, by falling rank, until one is above the target.
    #[inline(always)]
    fn search_children(&mut self, board: Board, first: usize, target: i32) -> Option<Bound> {
        let empties = board.empties();
        let is_split = empties >= SPLIT_FROM && self.shared.effort.threads > 1;
        let mut best = Bound {
            margin: -ALL_DISCS - 2,
            square: PASS,
        };
        let mut is_first = true;
        while self.children.len() > first && best.margin < target {
            let child = self.take_best_child(first);
            self.nodes += 1;
            let margin = if empties == last_moves::EMPTIES + 1 {
                -last_moves::solve(child.board, child.moves, -target, &mut self.nodes)
            } else if !is_split {
                -self.search(child.board, child.moves, -target)?.margin
            } else if let Some(bound) = answer(self.shared.table.get(Key::of(board)), target) {
                // Another thread has settled this position meanwhile.
                return Some(bound);
            } else if !is_first && child.rank != PUT_OFF && self.is_busy(child.board) {
                // The first move is never put off, as it is likely to make the others needless.
                let rank = PUT_OFF;
                self.children.push(Child { rank, ..child });
                continue;
            } else {
                -self.search_as_busy(child, -target)?.margin
            };
            is_first = false;
            if margin > best.margin {
                let square = child.square;
                best = Bound { margin, square };
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn take_best_child(&mut self, first: usize) -> Child {
        let mut best = first;
        let mut best_rank = i32::MIN;
        for (index, child) in self.children[first..].iter().enumerate() {
            if child.rank > best_rank {
                best = first + index;
                best_rank = child.rank;
            }
        }
        self.children.swap_remove(best)
    }

    fn is_busy(&self, board: Board) -> bool {
        let key = Key::of(board);
        self.shared.busy_slot(key).load(Relaxed) == key.check
    }

    /// Searches a move while telling the other threads so.
    fn search_as_busy(&mut self, child: Child, target: i32) -> Option<Bound> {
        let key = Key::of(child.board);
        self.shared.busy_slot(key).store(key.check, Relaxed);
        let bound = self.search(child.board, child.moves, target);
        self.shared.busy_slot(key).store(0, Relaxed);
        bound
    }
}

/// The table's answer, if both of its bounds are on one side of the target.
#[inline(always)]
fn answer(entry: Entry, target: i32) -> Option<Bound> {
    let (lower, upper) = (i32::from(entry.lower), i32::from(entry.upper));
    let margin = if lower > target { lower } else { upper };
    let square = entry.square;
    (lower > target || upper < target).then_some(Bound { margin, square })
}
