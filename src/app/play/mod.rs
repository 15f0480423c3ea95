//! One game among people and players, move by move, for the terminal and the page, with what an
//! evaluator says of it: a hint, a heat map, and who is ahead.

#[cfg(test)]
mod tests;

use crate::{
    Error, ErrorKind, Result,
    core::{
        engine::{Engine, engine_clock},
        error::excerpt,
        game::{
            Game, Look, MoveIndex, Notation, Outcome, Side, moves_of, notation::square_of_cell,
            urgency::Urgency,
        },
        parallel::lock,
        players::PlayerSpec,
        position::Position,
        record::Record,
        search::{Evaluation, Level, Limit, Query, Settings},
        spec::Source,
    },
};
use std::sync::{Arc, Mutex};

/// The budget for saying who is ahead. It is spent after every move, and must not hold up the game.
pub(crate) const STANDING_NODES: u64 = 5_000;
/// The seats of a game with no machine.
pub(crate) const PEOPLE: [Seat; 2] = [Seat::Person, Seat::Person];

/// Every level, the weakest first.
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    (1..=Level::HIGHEST.number()).filter_map(Level::new)
}

/// Whether a choice of level changes how it plays.
pub(crate) fn takes_level(player: &PlayerSpec) -> bool {
    player.limit.is_none() && !matches!(player.source, Source::Random | Source::Engine(_))
}

/// Who plays a side.
#[derive(Clone)]
pub(crate) enum Seat {
    Person,
    /// A player, and the level at which it plays unless it has a limit of its own.
    Machine(PlayerSpec, Level),
}

impl Seat {
    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Self::Person)
    }

    /// The player in it, and the limit of that player's search.
    pub(crate) fn machine(&self) -> Option<(&PlayerSpec, Limit)> {
        match self {
            Self::Person => None,
            Self::Machine(player, level) => {
                Some((player, player.limit.unwrap_or(Limit::Level(*level))))
            }
        }
    }

    /// The name for a record or a page.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Person => "Human".to_owned(),
            Self::Machine(player, level) if takes_level(player) => {
                format!("{}, {level}", player.name)
            }
            Self::Machine(player, _) => player.name.clone(),
        }
    }

    /// What bounds its strength, in words, where its label does not say.
    pub(crate) fn strength(&self) -> Option<String> {
        let (player, limit) = self.machine()?;
        match (&player.source, limit) {
            (Source::Random, _) => Some("every move at random".to_owned()),
            (Source::Engine(_), _) => Some(format!("{:?} a move", engine_clock(limit))),
            (_, Limit::Level(level)) => Some(level.description()),
            _ => None,
        }
    }
}

/// A player that has an evaluator, with a new engine at the game's present position.
pub(crate) struct Adviser {
    pub name: String,
    pub source: Source,
    pub engine: Engine<Position>,
}

/// What a position is worth to the first side.
#[derive(serde::Serialize)]
pub(crate) struct Standing {
    /// In the units of [`Evaluation::number`].
    score: f64,
    win_chance: Option<f64>,
}

impl Standing {
    /// An evaluation that was made for `side`.
    pub(crate) fn new(evaluation: Evaluation, side: Side) -> Self {
        let mut score = evaluation.number();
        let mut win_chance = evaluation.win_chance;
        if side == Side::Second {
            score = -score;
            win_chance = win_chance.map(|chance| 1.0 - chance);
        }
        Self { score, win_chance }
    }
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
    pub seats: [Seat; 2],
    pub seed: u64,
    /// Each machine's engine, which keeps its table from move to move. Clones share them.
    engines: Arc<Mutex<[Option<Engine<Position>>; 2]>>,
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
            engines: Arc::default(),
        };
        // A player that cannot play this game is refused now, and not at its first move.
        game.start_engines()?;
        Ok(game)
    }

    /// Gives each machine an engine, unless it has one.
    fn start_engines(&self) -> Result<()> {
        let mut engines = lock(&self.engines);
        for (engine, seat) in engines.iter_mut().zip(&self.seats) {
            if let (None, Some((player, _))) = (&engine, seat.machine()) {
                let started = player.engine(&self.record.start)?;
                *engine = Some(started.with_seed(self.seed));
            }
        }
        Ok(())
    }

    /// Frees the engines' tables and processes. If the game goes on, it makes new engines.
    pub(crate) fn drop_engines(&mut self) {
        self.engines = Arc::default();
    }

    /// The game's usual search, within this limit.
    pub(crate) fn settings(&self, limit: Limit) -> Settings {
        self.position.info().play_defaults.settings(Some(limit))
    }

    /// The same moves with other players. A side that stays a person's keeps its name.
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

    /// Every move so far: the side that made it, and the diagram's cells that it visited. A pass
    /// visits none.
    fn history(&self) -> Vec<(Side, Vec<usize>)> {
        let mut position = self.record.start.clone();
        let mut history = Vec::new();
        for &mv in &self.record.moves {
            history.push((position.side_to_move(), position.path(mv)));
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
            if name.is_empty() {
                label
            } else if has_moved && !seat.is_person() && !name.ends_with(&label) {
                format!("{name}, then {label}")
            } else {
                name.clone()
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

    /// How the game has ended on the board, in words.
    pub(crate) fn result(&self) -> Option<String> {
        let outcome = self.position.outcome()?;
        let mut result = describe_outcome(outcome, self.position.side_names());
        if let Outcome::Win(side) = outcome
            && self.position.diagram().look == Look::Discs
        {
            let counts = self.piece_counts()?;
            let (won, lost) = (counts[side.index()], counts[(!side).index()]);
            result += &format!(" by {won} discs to {lost}");
        }
        Some(result)
    }

    /// The result that the record gives to a game that did not end on the board, in words.
    pub(crate) fn recorded_result(&self) -> Option<String> {
        if self.position.outcome().is_some() {
            return None;
        }
        let result = describe_outcome(self.record.result?, self.position.side_names());
        Some(match &self.record.forfeit {
            Some(reason) => format!("{result} by forfeit: {reason}"),
            None => result,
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

    pub(crate) fn is_machines_turn(&self) -> bool {
        let seat = &self.seats[self.position.side_to_move().index()];
        self.position.outcome().is_none() && !seat.is_person()
    }

    /// The pass, when there is nothing else to play.
    pub(crate) fn forced_pass(&self) -> Option<MoveIndex> {
        let first = moves_of(&self.position).first().copied();
        first.filter(|&mv| self.position.path(mv).is_empty())
    }

    /// The move that needs no choice of a person's: a forced pass, or else a machine's move.
    pub(crate) fn automatic_move(&self) -> Result<MoveIndex> {
        if let Some(pass) = self.forced_pass() {
            return Ok(pass);
        }
        self.start_engines()?;
        let side = self.position.side_to_move().index();
        let mut engines = lock(&self.engines);
        let (Some(engine), Some((_, limit))) = (&mut engines[side], self.seats[side].machine())
        else {
            return Err(Error::new(ErrorKind::Player, "it is no machine's turn"));
        };
        engine.set_position(&self.record.start, &self.record.moves)?;
        engine.go(&self.settings(limit), |_| {})
    }

    /// Reads one move as people write it, or says why it cannot be played.
    pub(crate) fn read_move(&self, text: &str) -> Result<MoveIndex> {
        if self.position.outcome().is_some() {
            return Err(Error::notation("the game is over").fix("undo a move, or start a new game"));
        }
        let text = text.trim().to_lowercase();
        let (mv, rest) = self.position.read_move(&text)?;
        if !rest.is_empty() {
            let error = Error::notation(format!("`{}` is not one move", excerpt(&text)));
            return Err(error.fix("give one move at a time"));
        }
        Ok(mv)
    }

    /// Plays a legal move.
    pub(crate) fn play(&mut self, mv: MoveIndex) {
        self.position.play_unchecked(mv);
        self.record.moves.push(mv);
        self.forget_recorded_result();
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
        self.history().iter().rposition(|(side, path)| {
            let is_persons_choice = self.seats[side.index()].is_person() && !path.is_empty();
            is_persons_choice || !has_person
        })
    }

    /// Takes back all but the first `ply` moves.
    pub(crate) fn go_back_to(&mut self, ply: usize) {
        while self.record.moves.len() > ply
            && let Some(mv) = self.record.moves.pop()
        {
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

    /// The players in the seats come before the game's own.
    fn advisers(&self) -> impl Iterator<Item = Adviser> {
        let game = self.position.info();
        let seated = self.seats.iter().filter_map(Seat::machine);
        let seated = seated.map(|(player, _)| (player.name.as_str(), player.source.clone()));
        let hand_written = game.hand_written.iter().map(String::as_str);
        let names = game.champions.names().chain(hand_written);
        let players = seated.chain(names.zip(Source::built_in(game)));
        players.filter_map(|(name, source)| {
            Some(Adviser {
                engine: self.position.analysis_engine(&source).ok()?,
                name: name.to_owned(),
                source,
            })
        })
    }

    /// What the first adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<MoveIndex> {
        let settings = self.settings(Limit::Level(Level::HIGHEST));
        self.advisers().next()?.engine.go(&settings, |_| {}).ok()
    }

    /// The moves with the first adviser's ranks before any search: those that win at once, those
    /// that block, and then the rest. Each group is in the order of rank.
    pub(crate) fn heat(&self) -> Vec<(MoveIndex, f64, Option<Urgency>)> {
        let rank = |mut adviser: Adviser| adviser.engine.ranked_moves().ok();
        let urgent = self.position.urgent_moves();
        let mut heat = Vec::new();
        for (mv, value) in self.advisers().next().and_then(rank).unwrap_or_default() {
            let found = urgent.iter().find(|(other, _)| *other == mv);
            heat.push((mv, value, found.map(|&(_, urgency)| urgency)));
        }
        heat.sort_by_key(|&(_, _, urgency)| (urgency.is_none(), urgency));
        heat
    }

    /// The player that says who is ahead, and reviews the game: the first adviser whose scores are
    /// chances of winning, or else the first of all.
    pub(crate) fn judge(&self) -> Result<Adviser> {
        let mut first = None;
        for mut adviser in self.advisers() {
            if adviser.engine.scale()?.gives_chance {
                return Ok(adviser);
            }
            first.get_or_insert(adviser);
        }
        first.ok_or_else(|| Error::argument("no player of this game has an evaluator"))
    }

    /// Who is ahead, by the engine that [`Self::judge`] gives.
    pub(crate) fn standing(&self, engine: &mut Engine<Position>) -> Option<Standing> {
        let scale = engine.scale().ok()?;
        if let Some(outcome) = self.position().outcome() {
            let lead = outcome.sign(Side::First);
            return Some(Standing {
                score: f64::from(lead) * Evaluation::WON,
                win_chance: scale.exact_chance(lead),
            });
        }

        let settings = self.settings(Limit::Nodes(STANDING_NODES));
        let found = engine.score_moves(&settings, &Query::best(1)).ok()?;
        let evaluation = scale.evaluate(found.lines.first()?.score);
        Some(Standing::new(evaluation, self.position().side_to_move()))
    }
}
