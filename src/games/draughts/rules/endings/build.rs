//! Retrograde analysis: a table is filled backwards from the ends of games, one slice at a time.
//!
//! Captures and men's moves lead out of a slice, to positions whose results are known, and each
//! position starts from those. Then the decided positions are taken, the quickest first, and every
//! king's step into them is taken back. A step into a lost position wins, and a position is lost when
//! the last of its moves proves to lose. What is never decided is drawn.
//!
//! The quickest win may move kings alone for longer than article 7.2.5 allows. Such a slice is solved
//! again, for the fewest such plies, and what still needs too many is drawn.
//!
//! The work comes in short steps, so one search can leave it at any moment and another go on with it.

use super::{
    entry::{DRAWN, Entry, is_win},
    index::{Material, Slice},
    proof::Proof,
    tables,
};
use crate::{
    core::{
        game::{Side, squares},
        inlined,
    },
    games::draughts::rules::{
        board::{Bitboards, Direction, Move},
        draw::{Clocks, KING_PLIES, LONG_DIAGONAL_PLIES, holds_long_diagonal},
    },
};

/// The positions handled in one step, which takes about 0.2 ms.
const STEP: usize = 1000;
/// Copying so many entries takes as long as handling one position.
const COPIES_PER_POSITION: usize = 32;
/// More than any [`Node::distance`].
const DISTANCES: usize = 2 * DRAWN as usize;

/// A position of the slice in hand, with the result of its moves so far.
#[derive(Clone, Copy)]
struct Node {
    entry: Entry,
    /// The most plies that any defence makes kings alone move from here.
    kings_only: u8,
    /// How many of its kings' steps are not known to lose.
    open_steps: u8,
}

impl Node {
    /// A position without kings' steps, or a move that is not one.
    const fn new(entry: Entry) -> Self {
        Self {
            entry,
            kings_only: 0,
            open_steps: 0,
        }
    }

    #[inline(always)]
    fn is_decided(self) -> bool {
        is_win(self.entry.plies) || self.open_steps == 0 && self.entry.plies != DRAWN
    }

    /// What the winner keeps as small as it can. A win that may be too slow is its last resort.
    #[inline(always)]
    fn distance(self, saves_king_moves: bool) -> usize {
        if saves_king_moves {
            return self.kings_only.into();
        }
        usize::from(self.entry.plies) + usize::from(DRAWN) * usize::from(self.entry.is_too_slow())
    }

    /// Takes in the result of one more move. A winner picks one move, but a loser may pick any.
    #[inline(always)]
    fn add(&mut self, mv: Self, saves_king_moves: bool) {
        let cost = |node: Self| {
            let ties = [
                0,
                node.entry.same_material,
                node.entry.plies,
                node.kings_only,
            ];
            (node.distance(saves_king_moves), u32::from_be_bytes(ties))
        };
        if is_win(mv.entry.plies) {
            if !is_win(self.entry.plies) || cost(mv) < cost(*self) {
                self.entry = mv.entry;
                self.kings_only = mv.kings_only;
            }
        } else if !is_win(self.entry.plies) {
            self.entry.plies = self.entry.plies.max(mv.entry.plies);
            self.entry.same_material = self.entry.same_material.max(mv.entry.same_material);
            self.kings_only = self.kings_only.max(mv.kings_only);
        }
    }
}

/// A table that is not finished.
pub(super) struct Builder {
    material: Material,
    /// The entries of the finished slices.
    entries: Vec<Entry>,
    /// The slice in hand, and its positions so far.
    slice: Option<Slice>,
    nodes: Vec<Node>,
    /// Whether it is solved for the fewest plies of kings alone, and not for the quickest win.
    saves_king_moves: bool,
    /// For each distance, the places of the decided positions that are still to be taken.
    queues: Vec<Vec<u32>>,
    /// The queues that may hold any.
    nearest: usize,
    farthest: usize,
    moves: Vec<Move>,
    /// The positions handled in this step.
    work: usize,
}

impl Builder {
    /// The tables to which this one's moves lead must be finished.
    pub(super) fn new(material: Material) -> Self {
        Self {
            material,
            entries: Vec::with_capacity(material.size()),
            slice: None,
            nodes: Vec::with_capacity(material.slice_size()),
            saves_king_moves: false,
            queues: vec![Vec::new(); DISTANCES],
            nearest: DISTANCES,
            farthest: 0,
            moves: Vec::new(),
            work: 0,
        }
    }

    /// Does a little of the work, and gives the table if that was the last.
    pub(super) fn step(&mut self) -> Option<Vec<Entry>> {
        let (size, slice_size) = (self.material.size(), self.material.slice_size());
        self.work = 0;
        while self.work < STEP {
            let Some(slice) = self.slice.take() else {
                if self.entries.len() == size {
                    return Some(std::mem::take(&mut self.entries));
                }
                self.begin_slice(slice_size);
                continue;
            };
            while self.work < STEP && self.nodes.len() < slice_size {
                self.add_node(&slice);
            }
            while self.work < STEP && self.nearest <= self.farthest {
                self.take_decided(&slice);
            }
            let is_solved = self.nodes.len() == slice_size && self.nearest > self.farthest;
            if !(is_solved && self.store()) {
                self.slice = Some(slice);
            }
        }
        None
    }

    fn begin_slice(&mut self, slice_size: usize) {
        self.work += 4;
        // The second table of three kings against one is for when the counts leave no ply to spare.
        self.restart(self.material.is_three_kings() && self.material.is_layered);
        self.slice = Slice::new(self.material, self.entries.len() / slice_size);
        if self.slice.is_none() {
            let end = self.entries.len() + slice_size;
            self.entries.resize(end, Entry::DRAWN);
        }
    }

    /// Forgets the positions in hand. The queues must be empty.
    fn restart(&mut self, saves_king_moves: bool) {
        self.nodes.clear();
        self.saves_king_moves = saves_king_moves;
        self.nearest = DISTANCES;
        self.farthest = 0;
    }

    /// Gives the next position the results of its moves out of the slice.
    fn add_node(&mut self, slice: &Slice) {
        self.work += 1;
        let place = self.nodes.len();
        let node = match slice.board(place as u32) {
            Some((board, layer)) => self.node(slice, &board, layer),
            None => Node::new(Entry::DRAWN),
        };
        self.nodes.push(node);
        if node.is_decided() {
            self.queue(place);
        }
    }

    fn node(&mut self, slice: &Slice, board: &Bitboards, layer: u8) -> Node {
        let place = self.nodes.len();
        let diagonal = self.material.layers().start + layer;
        let has_men = board.own() | board.other() != board.kings;
        if diagonal == LONG_DIAGONAL_PLIES && holds_long_diagonal(board) {
            let can_move = board.capturers() != 0 || board.can_step();
            return Node::new(if can_move { Entry::DRAWN } else { Entry::LOST });
        }
        if layer > 0 {
            // The count makes no difference to a capture, which leads to another ending.
            let first = self.nodes[place % slice.layer_size()];
            if board.own() & !board.kings == 0 || board.capturers() != 0 {
                return first;
            }
        } else if !has_men && let Some(&image) = self.nodes.get(first_image(slice, board)) {
            return image;
        }

        let mut node = Node::new(Entry::LOST);
        match board.capturers() {
            0 => {
                board.men_steps(&mut self.moves);
                node.open_steps = (board.step_count() - self.moves.len()) as u8;
            }
            capturers => board.moves(capturers, &mut self.moves),
        }
        while let Some(mv) = self.moves.pop() {
            node.add(Node::new(self.entry_of(board, diagonal, mv)), false);
        }
        node
    }

    /// The result of a capture or a man's step, with the count of 7.2.7 at `diagonal`.
    #[inline]
    fn entry_of(&mut self, board: &Bitboards, diagonal: u8, mv: Move) -> Entry {
        let mut after = *board;
        after.play(mv);
        if after.own() == 0 {
            return Entry::LOST.before_conversion();
        }
        let is_same_ending = self.material.is_layered && mv.captured == 0;
        let on_diagonal = u8::from(holds_long_diagonal(&after));
        let diagonal = if is_same_ending { diagonal } else { 0 } + on_diagonal;
        let (material, index) = Material::locate(&after, diagonal);
        let entries = if material == self.material {
            &self.entries
        } else {
            tables::entries(material).expect("the tables are built in order")
        };

        let mut reached = entries[index];
        if mv.captured == 0 && !mv.crowns {
            return reached.before_step();
        }
        // The ply that begins an ending on the long diagonal may not count, which the layers leave out.
        if reached.plies == DRAWN && on_diagonal == 1 && !is_same_ending {
            let clocks = Clocks::default().advanced(board, mv, &after);
            let mut proof = Proof::new(Vec::new(), usize::MAX, &|| false);
            let plies = proof.plies(&after, clocks);
            reached = Entry::new(plies.expect("the tables are built in order"));
            self.work += proof.nodes;
        }
        reached.before_conversion()
    }

    #[inline]
    fn queue(&mut self, place: usize) {
        let distance = self.nodes[place].distance(self.saves_king_moves);
        self.queues[distance].push(place as u32);
        self.nearest = self.nearest.min(distance);
        self.farthest = self.farthest.max(distance);
    }

    /// Takes the nearest decided position, and tells those from which a king steps into it.
    fn take_decided(&mut self, slice: &Slice) {
        let Some(place) = self.queues[self.nearest].pop() else {
            self.nearest += 1;
            return;
        };
        self.work += 1;
        let node = self.nodes[place as usize];
        // A win that has since come nearer was taken at its new distance.
        let is_current = node.distance(self.saves_king_moves) == self.nearest;
        let Some((board, mut layer)) = slice.board(place).filter(|_| is_current) else {
            return;
        };
        let kings = board.other() & board.kings;
        if self.material.is_layered && holds_long_diagonal(&board) {
            // The step has raised the count.
            match layer.checked_sub(1) {
                Some(earlier) => layer = earlier,
                None => return,
            }
        }

        let mut step = Node::new(node.entry.before_step());
        step.kings_only = node.kings_only + u8::from(node.entry.plies != 0);
        if step.kings_only >= KING_PLIES {
            if !self.saves_king_moves {
                self.queues.iter_mut().for_each(Vec::clear);
                self.restart(true);
            }
            return;
        }

        let mover = !board.side;
        let others = slice.kings_offset(board.side, board.own() & board.kings);
        let offset = slice.offset(layer, mover) + others;
        for to in squares(kings) {
            let mut starts = 0;
            for direction in Direction::ALL {
                starts |= direction.slide(1 << to, board.empty());
            }
            while starts != 0 {
                let earlier = kings ^ (1 << to) ^ (1 << starts.trailing_zeros());
                self.add_step(offset + slice.kings_offset(mover, earlier), step);
                starts &= starts - 1;
            }
        }
    }

    /// Gives a position the result of one of its kings' steps.
    #[inline(always)]
    fn add_step(&mut self, place: usize, step: Node) {
        let node = &mut self.nodes[place];
        // The step is not legal where a capture is due.
        if node.open_steps == 0 {
            return;
        }
        let old = *node;
        node.add(step, self.saves_king_moves);
        let is_news = if is_win(old.entry.plies) {
            node.distance(self.saves_king_moves) < old.distance(self.saves_king_moves)
        } else {
            node.open_steps -= u8::from(!is_win(step.entry.plies));
            node.is_decided()
        };
        if is_news {
            self.queue(place);
        }
    }

    /// Copies some of the slice's results into the table, and says whether that was the last.
    fn store(&mut self) -> bool {
        let start = self.entries.len() % self.nodes.len();
        let end = self.nodes.len().min(start + COPIES_PER_POSITION * STEP);
        let entry = |node: &Node| {
            if node.is_decided() {
                node.entry
            } else {
                Entry::DRAWN
            }
        };
        self.entries
            .extend(self.nodes[start..end].iter().map(entry));
        self.work += (end - start) / COPIES_PER_POSITION;
        end == self.nodes.len()
    }
}

/// Kings do not mind which way up the board is, or a reflection in the long diagonal. This is the
/// first place of a position of kings alone, among those of its images.
fn first_image(slice: &Slice, board: &Bitboards) -> usize {
    let place = |[white, black]: [u64; 2]| {
        slice.kings_offset(Side::First, white) + slice.kings_offset(Side::Second, black)
    };
    let turned = |pieces: [u64; 2]| inlined::map(pieces, u64::reverse_bits);
    let reflected = inlined::map(board.pieces, |pieces| {
        squares(pieces).fold(0, |image, square| {
            image | 1 << (square % 8 * 8 + square / 8)
        })
    });
    let first = place(reflected).min(place(turned(reflected)));
    slice.offset(0, board.side) + first.min(place(turned(board.pieces)))
}
