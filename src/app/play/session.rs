//! A game in progress.

use super::{
    judge::Judge,
    seat::Seat,
    view::{RankedStep, Step, View},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        error::excerpt,
        game::{Game, Notation, Outcome, Side, notation::square_of_cell, play_line},
        record::Record,
        registry::{Lineup, Position, PositionSearcher, RecordFile, Source},
        search::{Level, Limit},
    },
};
use std::sync::{Arc, OnceLock};

/// A game among people and players. A clone can search while this one stays free.
#[derive(Clone)]
pub(crate) struct GameSession {
    /// The start and the moves so far. Its names and result are set only if they came from a file,
    /// and its result only while that still holds.
    record: Record<Position>,
    /// How many of the moves are those of the players that the record names.
    recorded_plies: usize,
    began_as_usual: bool,
    position: Position,
    seats: [Seat; 2],
    lineup: Arc<dyn Lineup>,
    /// Each side's number in the line-up, unless a person plays it.
    machines: [Option<usize>; 2],
    /// The player whose evaluator gives hints, if the game has one.
    adviser: Option<Source>,
    /// It is chosen when first asked for, since that may load several genomes.
    judge: Arc<OnceLock<Option<Judge>>>,
    seed: u64,
}

impl GameSession {
    /// Starts a game, or goes on from a record.
    pub(crate) fn open(
        usual_start: &Position,
        seats: [Seat; 2],
        record: Option<&RecordFile>,
        seed: u64,
    ) -> Result<Self> {
        let record = match record {
            Some(file) => file.replay(usual_start)?,
            None => empty_record(usual_start),
        };
        Self::of_record(usual_start, seats, &record, seed)
    }

    /// A recorded game, with the record's own names and result.
    pub(crate) fn of_record(
        usual_start: &Position,
        seats: [Seat; 2],
        record: &Record<Position>,
        seed: u64,
    ) -> Result<Self> {
        let start = &record.start;
        let mut lineup = start.lineup();
        let mut machines = [None, None];
        for (seat, machine) in seats.iter().zip(&mut machines) {
            if let Seat::Machine {
                name,
                source,
                limit,
            } = seat
            {
                let settings = start.info().play_defaults.settings(Some(*limit));
                *machine = Some(
                    lineup
                        .add(source, settings)
                        .map_err(|error| error.in_file(name))?,
                );
            }
        }

        let mut position = start.clone();
        play_line(&mut position, &record.moves);
        Ok(Self {
            began_as_usual: start.diagram() == usual_start.diagram()
                && start.side_to_move() == Side::First,
            adviser: choose_adviser(&seats, start),
            judge: Arc::default(),
            lineup: lineup.into(),
            record: record.clone(),
            recorded_plies: record.moves.len(),
            position,
            seats,
            machines,
            seed,
        })
    }

    /// The same moves with other players. A side that stays a person's keeps its name.
    pub(crate) fn with_seats(&self, seats: [Seat; 2]) -> Result<Self> {
        let mut line = Record {
            result: None,
            forfeit: None,
            ..self.record.clone()
        };
        for (side, name) in line.names.iter_mut().enumerate() {
            if !(self.seats[side].is_person() && seats[side].is_person()) {
                name.clear();
            }
        }
        Ok(Self {
            began_as_usual: self.began_as_usual,
            ..Self::of_record(self.start(), seats, &line, self.seed)?
        })
    }

    /// The game as it stood after so many moves, if it has that many.
    pub(crate) fn at_ply(&self, ply: usize) -> Option<Self> {
        (ply <= self.record.moves.len()).then(|| {
            let mut earlier = self.clone();
            earlier.go_back_to(ply);
            earlier
        })
    }

    pub(crate) fn view(&self) -> View {
        let position = &self.position;
        let mut legal = Vec::new();
        position.legal_moves(&mut legal);
        View {
            diagram: position.diagram(),
            side_names: position.side_names(),
            side_to_move: position.side_to_move(),
            outcome: position.outcome(),
            history: self.history().into_iter().map(|(_, step)| step).collect(),
            legal: legal
                .into_iter()
                .map(|mv| Step::new(position, mv))
                .collect(),
            winning_line: position.winning_line(),
            forbidden_cells: position.forbidden_cells(),
            end_reason: position.end_reason(),
        }
    }

    pub(crate) fn seats(&self) -> &[Seat; 2] {
        &self.seats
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
            if name.is_empty() {
                label
            } else if has_moved && !seat.is_person() && !name.ends_with(&label) {
                format!("{name}, then {label}")
            } else {
                name.clone()
            }
        })
    }

    /// The result that the record gives to a game that did not end on the board, in words.
    pub(crate) fn recorded_result(&self) -> Option<String> {
        if self.position.outcome().is_some() {
            return None;
        }
        let result = match self.record.result? {
            Outcome::Win(side) => format!("{} wins", self.position.side_names()[side.index()]),
            Outcome::Draw => "Draw".to_owned(),
        };
        Some(match &self.record.forfeit {
            Some(reason) => format!("{result} by forfeit: {reason}"),
            None => result,
        })
    }

    /// The player that says who is ahead, if the game has one with an evaluator.
    pub(crate) fn judge(&self) -> Option<&Judge> {
        let choose = || Judge::choose(&self.seats, self.start());
        self.judge.get_or_init(choose).as_ref()
    }

    /// The start and the moves so far.
    pub(crate) fn line(&self) -> &Record<Position> {
        &self.record
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// The position from which the game began.
    pub(crate) fn start(&self) -> &Position {
        &self.record.start
    }

    /// Whether it began from the game's first position.
    pub(crate) fn began_as_usual(&self) -> bool {
        self.began_as_usual
    }

    /// Plays one move as people write it, or says why not.
    pub(crate) fn play(&mut self, text: &str) -> Result<()> {
        if self.position.outcome().is_some() {
            return Err(Error::notation("the game is over").fix("undo a move, or start a new game"));
        }
        let text = text.trim().to_lowercase();
        let (mv, rest) = self.position.read_move(&text)?;
        if !rest.is_empty() {
            return Err(
                Error::notation(format!("`{}` is not one move", excerpt(&text)))
                    .fix("give one move at a time"),
            );
        }
        self.position.play_unchecked(mv);
        self.record.moves.push(mv);
        self.forget_recorded_result();
        Ok(())
    }

    /// Why no legal move begins by visiting these cells, or `None` if one does.
    pub(crate) fn why_illegal(&self, cells: &[usize]) -> Option<Error> {
        let View { diagram, legal, .. } = self.view();
        let mut paths = legal.iter().flat_map(Step::paths);
        if paths.any(|path| path.starts_with(cells)) {
            return None;
        }

        // The rules give their reasons for text, so this needs a game whose moves are written as
        // the squares that they visit.
        let begins_with_its_square = |step: &Step| {
            let square = step
                .path
                .first()
                .and_then(|&cell| square_of_cell(&diagram, cell));
            square.is_some_and(|square| step.text.starts_with(&square))
        };
        let squares: Option<Vec<_>> = cells
            .iter()
            .map(|&cell| square_of_cell(&diagram, cell))
            .collect();
        let Some(squares) = squares.filter(|_| legal.iter().all(begins_with_its_square)) else {
            return Some(Error::notation("no legal move goes there"));
        };
        Some(match self.clone().play(&squares.join("-")) {
            Err(reason) => reason,
            // Text may give a capture by its two ends alone.
            Ok(()) => Error::notation("this capture lands elsewhere first")
                .fix("choose each landing square in turn"),
        })
    }

    /// Goes back to a person's last choice, or with no person by one move. Says whether it could.
    pub(crate) fn take_back(&mut self) -> bool {
        let has_person = self.seats.iter().any(Seat::is_person);
        let is_choice = |(side, step): &(Side, Step)| {
            let is_persons = self.seats[side.index()].is_person() && !step.is_pass();
            is_persons || !has_person
        };
        let Some(plies) = self.history().iter().rposition(is_choice) else {
            return false;
        };
        self.go_back_to(plies);
        true
    }

    fn go_back_to(&mut self, ply: usize) {
        for mv in self.record.moves.drain(ply..).rev() {
            self.position.undo(mv, ());
        }
        self.recorded_plies = self.recorded_plies.min(ply);
        self.record.dealt = self.record.dealt.min(ply);
        self.forget_recorded_result();
    }

    fn forget_recorded_result(&mut self) {
        self.record.result = None;
        self.record.forfeit = None;
    }

    /// The move of the machine whose turn it is.
    pub(crate) fn choose(&self) -> Result<Step> {
        let machine = self.machines[self.position.side_to_move().index()];
        let Some(machine) = machine.filter(|_| self.position.outcome().is_none()) else {
            return Err(Error::new(ErrorKind::Player, "it is no machine's turn"));
        };
        let mv = self.lineup.choose(machine, &self.record.moves, self.seed)?;
        Ok(Step::new(&self.position, mv))
    }

    /// What the adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<Step> {
        let settings = self
            .start()
            .info()
            .play_defaults
            .settings(Some(Limit::Level(Level::HIGHEST)));
        let analysis = self.advisers_search()?.search(&settings)?;
        Some(Step::new(&self.position, analysis.best))
    }

    /// The moves before any search: those that win at once, those that block, and then the rest.
    /// Each group is in the adviser's order.
    pub(crate) fn heat(&self) -> Vec<RankedStep> {
        let Some(mut searcher) = self.advisers_search() else {
            return Vec::new();
        };
        let urgent = self.position.urgent_moves();
        let mut heat = Vec::new();
        for (mv, rank) in searcher.ranked_moves() {
            let found = urgent.iter().find(|(other, _)| *other == mv);
            heat.push(RankedStep {
                step: Step::new(&self.position, mv),
                value: f64::from(rank) / searcher.unit(),
                urgency: found.map(|&(_, urgency)| urgency),
            });
        }
        heat.sort_by_key(|ranked| (ranked.urgency.is_none(), ranked.urgency));
        heat
    }

    /// The game so far, in the format of this extension.
    pub(crate) fn record(&self, extension: &str) -> String {
        let record = Record {
            names: self.labels(),
            result: self.position.outcome().or(self.record.result),
            ..self.record.clone()
        };
        record.write_file(extension)
    }

    fn advisers_search(&self) -> Option<Box<dyn PositionSearcher>> {
        self.position.searcher(self.adviser.as_ref()?).ok()
    }

    /// Every move so far, with the side that made it.
    fn history(&self) -> Vec<(Side, Step)> {
        let mut position = self.start().clone();
        let mut history = Vec::new();
        for &mv in &self.record.moves {
            history.push((position.side_to_move(), Step::new(&position, mv)));
            position.play_unchecked(mv);
        }
        history
    }
}

/// A record with no moves, no names and no result.
fn empty_record(start: &Position) -> Record<Position> {
    Record {
        start: start.clone(),
        moves: Vec::new(),
        dealt: 0,
        names: Default::default(),
        result: None,
        forfeit: None,
    }
}

/// The first seat that has an evaluator, or else the game's own strongest player.
fn choose_adviser(seats: &[Seat; 2], start: &Position) -> Option<Source> {
    let seated = seats.iter().filter_map(|seat| match seat {
        Seat::Machine { source, .. } => Some(source.clone()),
        Seat::Person => None,
    });
    let mut sources = seated.chain(Source::built_in(start.info()));
    sources.find(|source| start.searcher(source).is_ok())
}
