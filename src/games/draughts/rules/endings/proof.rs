//! From a table's entry to the result of the real game, whose counts have run and whose positions may
//! have stood before.
//!
//! The draw rules only ever turn a win into a draw. So a table's draw stands, and so does a win that
//! comes before every limit. Any other win is in doubt, and is searched: both sides' moves are tried,
//! within ever more plies, until the entries settle every line.

use super::{
    entry::{DRAWN, Entry, before_move, is_win},
    index::{Material, THREE_KINGS_FIRST_LAYER},
    tables,
};
use crate::{
    core::random::mix,
    games::draughts::rules::{
        board::{Bitboards, Move},
        draw::Clocks,
    },
};

/// The slots of the search's hash table. Most searches are so short that they need only the fewest.
const FEWEST_SLOTS: usize = 1 << 7;
const MOST_SLOTS: usize = 1 << 15;
/// The clock is read once in this many positions.
const NODES_PER_CHECK: usize = 1024;

/// What the tables say of a position in a game, in the plies of an [`Entry`].
#[derive(Clone, Copy)]
pub(super) enum Lookup {
    /// The result, unless a position that has stood twice is in the winner's way.
    Certain(u8),
    /// The result, unless a limit comes first. The win may then be slower, or there may be none.
    Doubtful(u8),
}

impl Lookup {
    /// Looks up a position that no limit has drawn, unless its table is not finished.
    pub(super) fn of(board: &Bitboards, clocks: Clocks) -> Option<Self> {
        if board.own() == 0 {
            return Some(Self::Certain(0));
        }
        let read = |diagonal| {
            let (material, index) = Material::locate(board, diagonal);
            Some((material, tables::entries(material)?[index]))
        };
        let stands = |entry: Entry| {
            entry.plies == DRAWN
                || !entry.is_too_slow() && clocks.allow(board, entry.plies, entry.same_material)
        };

        let (diagonal, may_be_less) = clocks.diagonal_count();
        let (material, mut entry) = read(diagonal)?;
        if material.is_three_kings() && !stands(entry) {
            // Their second table has the win that needs the fewest plies of the count.
            entry = read(diagonal.max(THREE_KINGS_FIRST_LAYER))?.1;
            if !stands(entry) && !may_be_less {
                entry = Entry::DRAWN;
            }
        }
        if entry.plies == DRAWN && may_be_less {
            return Some(match read(diagonal - 1)?.1.plies {
                DRAWN => Self::Certain(DRAWN),
                plies => Self::Doubtful(plies),
            });
        }
        Some(if stands(entry) {
            Self::Certain(entry.plies)
        } else {
            Self::Doubtful(entry.plies)
        })
    }

    pub(super) fn plies(self) -> u8 {
        let (Self::Certain(plies) | Self::Doubtful(plies)) = self;
        plies
    }
}

/// What the search has found for a position: plies within which it is decided, or else the fewest
/// that are still worth trying.
#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    plies: u8,
    is_proven: bool,
}

/// The search. Its methods give `None` if it runs out of nodes or time, or meets an unfinished table.
pub(super) struct Proof<'a> {
    /// The positions that draw if they come again.
    repeated: Vec<Bitboards>,
    /// The positions visited so far.
    pub nodes: usize,
    most_nodes: usize,
    is_due: &'a dyn Fn() -> bool,
    slots: Vec<Slot>,
}

impl<'a> Proof<'a> {
    pub(super) fn new(
        repeated: Vec<Bitboards>,
        most_nodes: usize,
        is_due: &'a dyn Fn() -> bool,
    ) -> Self {
        Self {
            repeated,
            nodes: 0,
            most_nodes,
            is_due,
            slots: Vec::new(),
        }
    }

    /// The result of an unfinished position.
    pub(super) fn plies(&mut self, board: &Bitboards, clocks: Clocks) -> Option<u8> {
        match Lookup::of(board, clocks)?.plies() {
            DRAWN => Some(DRAWN),
            plies => Some(self.best_move(board, clocks, plies)?.0),
        }
    }

    /// The result of an unfinished position that its table decides in so many plies, and the move that
    /// gives it. A winner that cannot win in time gets any move.
    pub(super) fn best_move(
        &mut self,
        board: &Bitboards,
        clocks: Clocks,
        mut most: u8,
    ) -> Option<(u8, Move)> {
        loop {
            let (plies, mv) = self.try_moves(board, clocks, most)?;
            if plies <= most || plies == DRAWN {
                return Some((plies, mv));
            }
            most = plies;
        }
    }

    /// Whether the side to move wins, for an odd number, or else loses within the `most` plies. It
    /// gives those that it needs if so, and otherwise more: the next number to try, or [`DRAWN`].
    fn try_moves(&mut self, board: &Bitboards, clocks: Clocks, most: u8) -> Option<(u8, Move)> {
        let mut moves = Vec::new();
        board.moves(board.capturers(), &mut moves);
        let mut best = (if is_win(most) { DRAWN } else { 0 }, *moves.first()?);

        // The moves that the tables settle cost least, and often make the others needless.
        for is_searching in [false, true] {
            let mut doubtful = Vec::new();
            for mv in moves {
                let mut after = *board;
                after.play(mv);
                let clocks = clocks.advanced(board, mv, &after);
                let reached = if is_searching {
                    Some(self.search(&after, clocks, most - 1)?)
                } else {
                    self.settled(&after, clocks, most - 1)?
                };
                match reached.map(before_move) {
                    None => doubtful.push(mv),
                    Some(plies) if is_win(most) == (plies < best.0) => best = (plies, mv),
                    Some(_) => {}
                }
                if is_searching && is_win(most) == (best.0 <= most) {
                    break;
                }
            }
            if is_win(most) == (best.0 <= most) {
                break;
            }
            moves = doubtful;
        }
        Some(best)
    }

    /// What [`Self::try_moves`] would find, if the rules and the tables say so.
    fn settled(&mut self, board: &Bitboards, clocks: Clocks, most: u8) -> Option<Option<u8>> {
        self.nodes += 1;
        let is_due = self.nodes.is_multiple_of(NODES_PER_CHECK) && (self.is_due)();
        if is_due || self.nodes > self.most_nodes {
            return None;
        }
        if clocks.reached_limit(board).is_some() || self.repeated.contains(board) {
            let is_lost = board.capturers() == 0 && !board.can_step();
            return Some(Some(if is_lost && !is_win(most) { 0 } else { DRAWN }));
        }
        let may_repeat = !self.repeated.is_empty() && !clocks.has_no_history();
        Some(match Lookup::of(board, clocks)? {
            lookup if is_win(lookup.plies()) != is_win(most) => Some(DRAWN),
            lookup if lookup.plies() > most || lookup.plies() == 0 => Some(lookup.plies()),
            Lookup::Certain(plies) if !may_repeat => Some(plies),
            _ => None,
        })
    }

    /// Like [`Self::try_moves`], with a hash table.
    fn search(&mut self, board: &Bitboards, clocks: Clocks, most: u8) -> Option<u8> {
        let [white, black] = board.pieces;
        let pieces = mix(mix(white | black.swap_bytes()) ^ board.kings);
        let key = mix(pieces ^ (clocks.key(board) << 1 | board.side.index() as u64));
        // A larger table loses track of the old slots, which only costs time.
        let slots = self
            .nodes
            .next_power_of_two()
            .clamp(FEWEST_SLOTS, MOST_SLOTS);
        self.slots.resize(slots, Slot::default());
        let index = key as usize % slots;
        let slot = self.slots[index];
        if slot.key == key && slot.is_proven == (slot.plies <= most) {
            return Some(slot.plies);
        }

        let (plies, _) = self.try_moves(board, clocks, most)?;
        self.slots[index] = Slot {
            key,
            plies,
            is_proven: plies <= most,
        };
        Some(plies)
    }
}
