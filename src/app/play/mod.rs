//! One game among people and players, move by move, for the terminal and the page.
//!
//! This file holds the moves and the record. `machines` has the players' engines, `clocks` and
//! `swap2` the terms that a game may be played under, and `advice` what an evaluator says of it.

mod advice;
mod clocks;
mod machines;
mod swap2;
#[cfg(test)]
mod tests;

pub(crate) use advice::{STANDING_NODES, Standing};
pub(crate) use machines::{LONGEST_PONDER, PEOPLE, Seat, levels, takes_level};
pub(crate) use swap2::Choice;

use crate::{
    Error, Result,
    core::{
        engine::OpeningRule,
        error::excerpt,
        game::{
            Game, Look, MoveIndex, Notation, Outcome, Side, moves_of, notation::square_of_cell,
        },
        position::Position,
        record::{Record, Termination},
        search::{Clock, Limit, Settings},
    },
};
use clocks::Clocks;
use machines::SharedEngine;
use std::time::Duration;

/// Follows the name of a machine for which a person has moved.
const HELPED: &str = ", helped by a person";

/// How a game is played, apart from who plays it.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    /// What each side's clock starts with.
    pub clock: Option<Clock>,
    pub opening_rule: OpeningRule,
    /// The threads of a search that is limited by time.
    pub threads: usize,
    /// The most bytes for the table of such a search.
    pub memory: usize,
    /// Whether that also limits a game's endgame tables.
    pub is_memory_limited: bool,
}

impl Default for Terms {
    fn default() -> Self {
        Self {
            clock: None,
            opening_rule: OpeningRule::Free,
            threads: 1,
            memory: 256 << 20,
            is_memory_limited: false,
        }
    }
}

/// All that one side does at once. Outside Swap2's opening, that is one move.
#[derive(Default)]
pub(crate) struct Turn {
    /// It comes before the moves.
    pub choice: Option<Choice>,
    pub moves: Vec<MoveIndex>,
    /// How long it took, unless the clock is not charged for it.
    time: Option<Duration>,
}

/// A game among people and players. A clone can search while this one stays free.
#[derive(Clone)]
pub(crate) struct LiveGame {
    /// Where a new game of its kind begins. A record may begin elsewhere.
    pub usual_start: Position,
    /// The start and the moves so far. Its names and result are set only if they came from a file,
    /// and its result only while that still holds.
    record: Record<Position>,
    /// How many of the moves are those of the players that the record names.
    recorded_plies: usize,
    position: Position,
    /// The first side's and the second's. A choice under Swap2 may exchange them.
    pub seats: [Seat; 2],
    pub seed: u64,
    engines: [SharedEngine; 2],
    /// For each side's machine, the first ply at which a person moved in its place.
    first_helped: [Option<usize>; 2],
    terms: Terms,
    clocks: Option<Clocks>,
    is_lost_on_time: bool,
    /// The choices that have been made, if the game opens by Swap2.
    choices: Option<Vec<Choice>>,
}

/// A result in words, such as `Black wins`.
pub(crate) fn describe_outcome(outcome: Outcome, side_names: [&str; 2]) -> String {
    match outcome {
        Outcome::Win(side) => format!("{} wins", side_names[side.index()]),
        Outcome::Draw => "Draw".to_owned(),
    }
}

impl LiveGame {
    /// Starts a game, or goes on from a record with its own names and result.
    pub(crate) fn new(
        usual_start: &Position,
        record: Option<Record<Position>>,
        seats: [Seat; 2],
        seed: u64,
    ) -> Result<Self> {
        let record = record.unwrap_or_else(|| Record::new(usual_start.clone(), Vec::new()));
        let game = Self {
            usual_start: usual_start.clone(),
            recorded_plies: record.moves.len(),
            position: record.position_after(record.moves.len()),
            record,
            seats,
            seed,
            engines: Default::default(),
            first_helped: [None; 2],
            terms: Terms::default(),
            clocks: None,
            is_lost_on_time: false,
            choices: None,
        };
        // A player that cannot play this game is refused now, and not at its first move.
        game.start_engines()?;
        Ok(game)
    }

    /// A game that has just been made, under these terms. Swap2 holds only from an empty board.
    pub(crate) fn with_terms(mut self, terms: Terms) -> Result<Self> {
        self.position
            .info()
            .check_opening_rule(terms.opening_rule)?;
        let is_at_start = self.record.moves.is_empty() && self.began_as_usual();
        self.choices = (terms.opening_rule == OpeningRule::Swap2 && is_at_start).then(Vec::new);
        self.clocks = terms.clock.map(|clock| Clocks::new(clock, &self.seats));
        self.terms = terms;
        Ok(self)
    }

    pub(crate) fn terms(&self) -> Terms {
        self.terms
    }

    /// The game's usual search, within this limit. Only a search on time grows with the machine,
    /// so that any other gives the same moves everywhere.
    pub(crate) fn settings(&self, limit: Limit) -> Settings {
        let usual = self.position.info().play_defaults.settings(Some(limit));
        if !limit.is_timed() {
            return usual;
        }
        let settings = usual.with_threads(self.terms.threads);
        let memory = self.terms.memory;
        if self.terms.is_memory_limited {
            settings.with_memory(memory)
        } else {
            Settings { memory, ..settings }
        }
    }

    /// A copy that goes on from an earlier position, with each player on its present side.
    pub(crate) fn branch_at(&self, ply: usize) -> Self {
        let mut branch = self.clone();
        branch.choices = None;
        branch.drop_engines();
        branch.go_back_to(ply);
        branch
    }

    /// The same moves with other players, under no terms. A side that stays a person's keeps its name.
    pub(crate) fn with_seats(mut self, seats: [Seat; 2]) -> Result<Self> {
        for (side, name) in self.record.names.iter_mut().enumerate() {
            if !(self.seats[side].is_person() && seats[side].is_person()) {
                name.clear();
            }
        }
        self.forget_recorded_result();
        Self::new(&self.usual_start, Some(self.record), seats, self.seed)
    }

    /// The start and the moves so far.
    pub(crate) fn record(&self) -> &Record<Position> {
        &self.record
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// Whether it began from the game's first position.
    pub(crate) fn began_as_usual(&self) -> bool {
        let start = &self.record.start;
        start.diagram() == self.usual_start.diagram() && start.side_to_move() == Side::First
    }

    /// Every move so far: the side whose player made it, and the diagram's cells that it visited.
    /// A pass visits none.
    fn history(&self) -> Vec<(Side, Vec<usize>)> {
        let mut position = self.record.start.clone();
        let mut history = Vec::new();
        for (ply, &mv) in self.record.moves.iter().enumerate() {
            let mover = self.placer_of(ply).unwrap_or(position.side_to_move());
            history.push((mover, position.path(mv)));
            position.play_unchecked(mv);
        }
        history
    }

    /// The cells of the last move that was not a pass.
    pub(crate) fn last_path(&self) -> Vec<usize> {
        let mut paths = self.history().into_iter().map(|(_, path)| path);
        paths.rfind(|path| !path.is_empty()).unwrap_or_default()
    }

    /// Each side's name: the one in its record, or else its seat's. A machine that has moved for a
    /// recorded player is named after that player.
    pub(crate) fn labels(&self) -> [String; 2] {
        let later_moves = self.history().split_off(self.recorded_plies);
        Side::BOTH.map(|side| {
            let name = &self.record.names[side.index()];
            let seat = &self.seats[side.index()];
            let label = seat.label();
            let has_moved = later_moves.iter().any(|(mover, _)| *mover == side);
            let name = if name.is_empty() {
                label
            } else if has_moved && !seat.is_person() && !name.ends_with(&label) {
                format!("{name}, then {label}")
            } else {
                name.clone()
            };
            match self.first_helped[side.index()] {
                Some(_) => name + HELPED,
                None => name,
            }
        })
    }

    /// Each side's pieces, in the games where their number matters.
    pub(crate) fn piece_counts(&self) -> Option<[usize; 2]> {
        let diagram = self.position.diagram();
        let mut counts = [0, 0];
        for piece in diagram.cells.iter().flatten() {
            counts[piece.side.index()] += 1;
        }
        matches!(diagram.look, Look::Discs | Look::Men).then_some(counts)
    }

    /// How the game has ended, on the board or on the clock.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let on_time = self.record.result.filter(|_| self.is_lost_on_time);
        self.position.outcome().or(on_time)
    }

    /// Why it has ended, where the board does not show it.
    pub(crate) fn end_reason(&self) -> Option<String> {
        match self.outcome()? {
            Outcome::Win(winner) if self.is_lost_on_time => {
                let loser = self.position.side_names()[(!winner).index()];
                Some(format!("{loser} ran out of time"))
            }
            _ => self.position.end_reason(),
        }
    }

    /// The outcome in words.
    pub(crate) fn result(&self) -> Option<String> {
        let outcome = self.outcome()?;
        let mut result = describe_outcome(outcome, self.position.side_names());
        if let Outcome::Win(side) = outcome
            && self.position.diagram().look == Look::Discs
            && !self.is_lost_on_time
        {
            let counts = self.piece_counts()?;
            let (won, lost) = (counts[side.index()], counts[(!side).index()]);
            result += &format!(" by {won} discs to {lost}");
        }
        Some(result)
    }

    /// The result that the record gives to a game that did not end on the board, in words.
    pub(crate) fn recorded_result(&self) -> Option<String> {
        if self.outcome().is_some() {
            return None;
        }
        let result = describe_outcome(self.record.result?, self.position.side_names());
        Some(match (self.record.termination(), &self.record.forfeit) {
            (Some(Termination::Time), _) => format!("{result} on time"),
            (Some(Termination::Resignation), _) => format!("{result} by resignation"),
            (None, Some(reason)) => format!("{result} by forfeit: {reason}"),
            (None, None) => result,
        })
    }

    /// The game so far, in the format of this extension.
    pub(crate) fn write_file(&self, extension: &str) -> String {
        let record = Record {
            names: self.labels(),
            result: self.position.outcome().or(self.record.result),
            ..self.record.clone()
        };
        record.write_file(extension)
    }

    /// The side whose player must act. In Swap2's opening that need not be the side to move.
    pub(crate) fn side_to_act(&self) -> Side {
        let placer = self.placer_of(self.record.moves.len());
        self.chooser()
            .or(placer)
            .unwrap_or(self.position.side_to_move())
    }

    pub(crate) fn is_machines_turn(&self) -> bool {
        self.outcome().is_none() && !self.seats[self.side_to_act().index()].is_person()
    }

    /// The pass, when there is nothing else to play.
    pub(crate) fn forced_pass(&self) -> Option<MoveIndex> {
        let first = moves_of(&self.position).first().copied();
        first.filter(|&mv| self.position.path(mv).is_empty() && self.outcome().is_none())
    }

    fn require_unfinished(&self) -> Result<()> {
        if self.outcome().is_some() {
            return Err(Error::notation("the game is over").fix("undo a move, or start a new game"));
        }
        Ok(())
    }

    /// Reads one move as people write it, or says why it cannot be played.
    pub(crate) fn read_move(&self, text: &str) -> Result<MoveIndex> {
        self.require_unfinished()?;
        if self.chooser().is_some() {
            return Err(self.ask_for_choice("a choice comes before the next stone"));
        }
        let text = text.trim().to_lowercase();
        let (mv, rest) = self.position.read_move(&text)?;
        if !rest.is_empty() {
            let error = Error::notation(format!("`{}` is not one move", excerpt(&text)));
            return Err(error.fix("give one move at a time"));
        }
        Ok(mv)
    }

    /// Plays a person's legal move.
    pub(crate) fn play(&mut self, mv: MoveIndex) {
        self.take_persons_turn(None, vec![mv]);
    }

    fn take_persons_turn(&mut self, choice: Option<Choice>, moves: Vec<MoveIndex>) {
        if self.is_machines_turn() {
            let side = self.side_to_act();
            self.first_helped[side.index()].get_or_insert(self.record.moves.len());
        }
        let time = self.clocks.as_mut().and_then(Clocks::press);
        self.take_turn(&Turn {
            choice,
            moves,
            time,
        });
    }

    /// Carries out a legal turn, unless it took more time than was left.
    pub(crate) fn take_turn(&mut self, turn: &Turn) {
        self.forget_recorded_result();
        if !self.charge_clock(turn.time, !self.leaves_stones_to_place(turn)) {
            return;
        }
        if let Some(choice) = turn.choice {
            self.push_choice(choice);
        }
        for &mv in &turn.moves {
            self.position.play_unchecked(mv);
            self.record.moves.push(mv);
        }
    }

    /// Why no legal move begins by visiting these cells, or `None` if one does.
    pub(crate) fn why_illegal(&self, cells: &[usize]) -> Option<Error> {
        let position = &self.position;
        let legal = moves_of(&self.position);
        let mut paths = legal.iter().flat_map(|&mv| position.paths(mv));
        if paths.any(|path| path.starts_with(cells)) {
            return None;
        }

        // The rules give their reasons for text, so this needs a game whose moves are written as
        // the squares that they visit.
        let diagram = position.diagram();
        let square = |&cell: &usize| square_of_cell(&diagram, cell);
        let begins_with_its_square = |&mv: &MoveIndex| {
            let first = position.path(mv).first().and_then(square);
            first.is_some_and(|first| position.write_move(mv).starts_with(&first))
        };
        let squares: Option<Vec<_>> = cells.iter().map(square).collect();
        let Some(squares) = squares.filter(|_| legal.iter().all(begins_with_its_square)) else {
            return Some(Error::notation("no legal move goes there"));
        };
        Some(match self.read_move(&squares.join("-")) {
            Err(reason) => reason,
            // Text may give a capture by its two ends alone.
            Ok(_) => Error::notation("this capture lands elsewhere first")
                .fix("choose each landing square in turn"),
        })
    }

    /// The ply to which an undo goes back: a person's last choice, or with no person the last move.
    pub(crate) fn undo_ply(&self) -> Option<usize> {
        let has_person = self.seats.iter().any(Seat::is_person);
        let last_move = self.history().iter().rposition(|(side, path)| {
            let is_persons_choice = self.seats[side.index()].is_person() && !path.is_empty();
            is_persons_choice || !has_person
        });
        last_move.max(self.ply_of_persons_choice())
    }

    /// The ply before the last move that was not a pass, whoever made it.
    pub(crate) fn ply_before_last_move(&self) -> Option<usize> {
        self.history()
            .iter()
            .rposition(|(_, path)| !path.is_empty())
    }

    /// Takes back all but the first `ply` moves, and sets the clocks back to that moment.
    pub(crate) fn go_back_to(&mut self, ply: usize) {
        while self.record.moves.len() > ply
            && let Some(mv) = self.record.moves.pop()
        {
            self.position.undo(mv, ());
        }
        self.take_back_choices(ply);
        self.set_clocks_back();
        for helped in &mut self.first_helped {
            helped.take_if(|helped| *helped >= ply);
        }
        self.recorded_plies = self.recorded_plies.min(ply);
        self.record.dealt = self.record.dealt.min(ply);
        self.forget_recorded_result();
    }

    fn forget_recorded_result(&mut self) {
        self.record.result = None;
        self.record.forfeit = None;
        self.is_lost_on_time = false;
    }
}
