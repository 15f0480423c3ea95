//! A game in progress, behind a trait that hides which game it is.

use super::{Seat, Step, View};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Contestant,
        config::Setup,
        error::excerpt,
        game::{Side, play_line},
        record::{Format, Record},
        registry::{BuiltIn, Engines, RecordFile, Source, with_game},
        search::{DynEvaluator, Level, Limit},
    },
};

pub(crate) trait GameSession: Send + Sync {
    fn view(&self) -> View;

    fn seats(&self) -> &[Seat; 2];

    /// A copy to think about while this one stays free.
    fn copy(&self) -> Box<dyn GameSession>;

    /// Plays one move as people write it, or says why not.
    fn play(&mut self, text: &str) -> Result<()>;

    /// Goes back to a person's last choice, or with no person by one move. Says whether it could.
    fn take_back(&mut self) -> bool;

    /// The move of the machine whose turn it is.
    fn choose(&self) -> Result<Step>;

    /// What the adviser would play at the highest level.
    fn hint(&self) -> Option<Step>;

    /// The adviser's ranks for the moves before any search, the best first.
    fn heat(&self) -> Vec<(Step, f64)>;

    fn record(&self, format: Format) -> String;

    /// Whether it began from the game's first position.
    fn began_as_usual(&self) -> bool;
}

/// Starts a game, or goes on from a record. The adviser is the first seat that has an evaluator, or
/// else the champion.
pub(crate) fn open(
    setup: Setup,
    seats: [Seat; 2],
    record: Option<&RecordFile>,
    seed: u64,
    engines: &dyn Engines,
) -> Result<Box<dyn GameSession>> {
    with_game!(setup, start => Session::open(start, seats, record, seed, engines))
}

#[derive(Clone)]
struct Session<G: BuiltIn> {
    start: G,
    began_as_usual: bool,
    moves: Vec<G::Move>,
    position: G,
    seats: [Seat; 2],
    machines: [Option<Contestant<G>>; 2],
    adviser: DynEvaluator<G>,
    seed: u64,
}

impl<G: BuiltIn> Session<G> {
    fn open(
        start: G,
        seats: [Seat; 2],
        record: Option<&RecordFile>,
        seed: u64,
        engines: &dyn Engines,
    ) -> Result<Box<dyn GameSession>> {
        let (mut machines, mut adviser) = ([None, None], None);
        for (seat, machine) in seats.iter().zip(&mut machines) {
            if let Seat::Machine {
                name,
                source,
                limit,
            } = seat
            {
                let contestant =
                    source.contestant(&start, G::PLAY_DEFAULTS.settings(Some(*limit)), engines);
                *machine = Some(contestant.map_err(|error| error.in_file(name))?);
                adviser = adviser.or_else(|| source.evaluator(&start).ok());
            }
        }
        let adviser = adviser.map_or_else(|| Source::Champion.evaluator(&start), Ok)?;
        let usual = start.diagram();
        let (start, moves) = match record {
            Some(file) => file
                .replay(&start)
                .map(|record| (record.start, record.moves))?,
            None => (start, Vec::new()),
        };
        let began_as_usual = start.diagram() == usual && start.side_to_move() == Side::First;
        let mut session = Self {
            position: start.clone(),
            start,
            began_as_usual,
            moves,
            seats,
            machines,
            adviser,
            seed,
        };
        session.go_back_to(session.moves.len());
        Ok(Box::new(session))
    }

    fn go_back_to(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.position = self.start.clone();
        play_line(&mut self.position, &self.moves);
    }

    /// Every move so far, with the side that made it.
    fn history(&self) -> impl Iterator<Item = (Side, Step)> {
        let mut position = self.start.clone();
        self.moves.iter().map(move |&mv| {
            let played = (position.side_to_move(), Step::new(&position, mv));
            position.play_unchecked(mv);
            played
        })
    }
}

impl<G: BuiltIn> GameSession for Session<G> {
    fn view(&self) -> View {
        let (position, mut legal) = (&self.position, Vec::new());
        position.legal_moves(&mut legal);
        View {
            diagram: position.diagram(),
            side_names: G::SIDE_NAMES,
            side_to_move: position.side_to_move(),
            outcome: position.outcome(),
            history: self.history().map(|(_, step)| step).collect(),
            legal: legal
                .into_iter()
                .map(|mv| Step::new(position, mv))
                .collect(),
            winning_line: position.winning_line(),
        }
    }

    fn seats(&self) -> &[Seat; 2] {
        &self.seats
    }

    fn copy(&self) -> Box<dyn GameSession> {
        Box::new(self.clone())
    }

    fn play(&mut self, text: &str) -> Result<()> {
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

    fn take_back(&mut self) -> bool {
        let has_person = self.seats.iter().any(Seat::is_person);
        let is_choice = |(side, step): &(Side, Step)| {
            !has_person || self.seats[side.index()].is_person() && !step.is_pass()
        };
        let last = self
            .history()
            .enumerate()
            .filter(|(_, played)| is_choice(played))
            .last();
        last.map(|(plies, _)| self.go_back_to(plies)).is_some()
    }

    fn choose(&self) -> Result<Step> {
        let (position, side) = (&self.position, self.position.side_to_move());
        let machine = self.machines[side.index()]
            .as_ref()
            .filter(|_| position.outcome().is_none());
        let machine =
            machine.ok_or_else(|| Error::new(ErrorKind::Player, "it is no machine's turn"))?;
        Ok(Step::new(
            position,
            machine.choose_once(position, &self.moves, self.seed)?,
        ))
    }

    fn hint(&self) -> Option<Step> {
        let settings = G::PLAY_DEFAULTS.settings(Some(Limit::Level(Level::HIGHEST)));
        let analysis = self
            .adviser
            .searcher(&self.position, self.position.side_to_move())
            .search(&settings, None)?;
        Some(Step::new(&self.position, analysis.best))
    }

    fn heat(&self) -> Vec<(Step, f64)> {
        let mut searcher = self
            .adviser
            .searcher(&self.position, self.position.side_to_move());
        let ranked = searcher.ranked_moves().into_iter();
        ranked
            .map(|(mv, rank)| {
                (
                    Step::new(&self.position, mv),
                    f64::from(rank) / searcher.unit(),
                )
            })
            .collect()
    }

    fn record(&self, format: Format) -> String {
        format.write(&Record {
            start: self.start.clone(),
            moves: self.moves.clone(),
            names: self.seats.each_ref().map(Seat::label),
            result: self.position.outcome(),
            forfeit: None,
        })
    }

    fn began_as_usual(&self) -> bool {
        self.began_as_usual
    }
}
