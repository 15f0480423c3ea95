//! A game in progress.

use super::{
    seat::Seat,
    view::{Step, View},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        error::excerpt,
        game::{Game, MoveIndex, Notation, Side, play_line},
        record::Record,
        registry::{Lineup, Position, PositionSearcher, RecordFile, Source},
        search::{Level, Limit},
    },
};
use std::sync::Arc;

/// A game among people and players. A clone can search while this one stays free.
#[derive(Clone)]
pub(crate) struct GameSession {
    start: Position,
    began_as_usual: bool,
    moves: Vec<MoveIndex>,
    position: Position,
    seats: [Seat; 2],
    lineup: Arc<dyn Lineup>,
    /// Each side's number in the line-up, unless a person plays it.
    machines: [Option<usize>; 2],
    /// The player whose evaluator gives hints, if the game has one.
    adviser: Option<Source>,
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
        let mut start = usual_start.clone();
        let mut moves = Vec::new();
        if let Some(file) = record {
            Record { start, moves, .. } = file.replay(usual_start)?;
        }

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
        play_line(&mut position, &moves);
        Ok(Self {
            began_as_usual: start.diagram() == usual_start.diagram()
                && start.side_to_move() == Side::First,
            adviser: choose_adviser(&seats, &start),
            lineup: lineup.into(),
            start,
            moves,
            position,
            seats,
            machines,
            seed,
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
        }
    }

    pub(crate) fn seats(&self) -> &[Seat; 2] {
        &self.seats
    }

    /// The position from which the game began.
    pub(crate) fn start(&self) -> &Position {
        &self.start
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
        self.moves.push(mv);
        Ok(())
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
        for mv in self.moves.drain(plies..).rev() {
            self.position.undo(mv, ());
        }
        true
    }

    /// The move of the machine whose turn it is.
    pub(crate) fn choose(&self) -> Result<Step> {
        let machine = self.machines[self.position.side_to_move().index()];
        let Some(machine) = machine.filter(|_| self.position.outcome().is_none()) else {
            return Err(Error::new(ErrorKind::Player, "it is no machine's turn"));
        };
        let mv = self.lineup.choose(machine, &self.moves, self.seed)?;
        Ok(Step::new(&self.position, mv))
    }

    /// What the adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<Step> {
        let settings = self
            .start
            .info()
            .play_defaults
            .settings(Some(Limit::Level(Level::HIGHEST)));
        let analysis = self.advisers_search()?.search(&settings)?;
        Some(Step::new(&self.position, analysis.best))
    }

    /// The adviser's ranks for the moves before any search, the best first.
    pub(crate) fn heat(&self) -> Vec<(Step, f64)> {
        let Some(mut searcher) = self.advisers_search() else {
            return Vec::new();
        };
        let unit = searcher.unit();
        let ranked = searcher.ranked_moves().into_iter();
        ranked
            .map(|(mv, rank)| (Step::new(&self.position, mv), f64::from(rank) / unit))
            .collect()
    }

    /// The game so far, in the format of this extension.
    pub(crate) fn record(&self, extension: &str) -> String {
        let record = Record {
            start: self.start.clone(),
            moves: self.moves.clone(),
            names: self.seats.each_ref().map(Seat::label),
            result: self.position.outcome(),
            forfeit: None,
        };
        record.write_file(extension)
    }

    fn advisers_search(&self) -> Option<Box<dyn PositionSearcher>> {
        self.position.searcher(self.adviser.as_ref()?).ok()
    }

    /// Every move so far, with the side that made it.
    fn history(&self) -> Vec<(Side, Step)> {
        let mut position = self.start.clone();
        let mut history = Vec::new();
        for &mv in &self.moves {
            history.push((position.side_to_move(), Step::new(&position, mv)));
            position.play_unchecked(mv);
        }
        history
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
