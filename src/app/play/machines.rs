//! Who sits at the board, and how a machine takes its turn and thinks on a person's time.

use super::{Choice, LiveGame, Turn};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::MoveTimer,
        engine::{Engine, Evaluation, Stopper, Variations, engine_clock},
        game::{MoveIndex, Side},
        parallel::lock,
        players::PlayerSpec,
        position::Position,
        random::{Purpose, Streams},
        search::{Clock, Level, Limit},
        spec::Source,
    },
};
use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// The seats of a game with no machine.
pub(crate) const PEOPLE: [Seat; 2] = [Seat::Person, Seat::Person];
/// A person who takes longer over a move may have left, and pondering keeps every core busy.
pub(crate) const LONGEST_PONDER: Duration = Duration::from_secs(120);
/// A search that does not go by the clock is stopped once it has used this share of what is left.
const LARGEST_SHARE_OF_CLOCK: f64 = 0.25;

/// A machine's engine, which keeps its table from move to move. Clones of a game share it.
pub(super) type SharedEngine = Arc<Mutex<Option<Engine<Position>>>>;

/// Sees each depth of a machine's search, with what its best line is worth to the machine.
type OnThinking<'a> = dyn FnMut(&Variations<MoveIndex>, Evaluation) + 'a;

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
    /// A player, and the level at which it plays unless it has a limit of its own. With no level
    /// it thinks as long as the game's clock allows.
    Machine(PlayerSpec, Option<Level>),
}

impl Seat {
    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Self::Person)
    }

    pub(crate) fn player(&self) -> Option<&PlayerSpec> {
        match self {
            Self::Person => None,
            Self::Machine(player, _) => Some(player),
        }
    }

    /// The limit of its player's search, when this is what its clock shows.
    pub(crate) fn limit(&self, clock: Option<Clock>) -> Option<Limit> {
        let Self::Machine(player, level) = self else {
            return None;
        };
        let level = level.filter(|_| takes_level(player)).map(Limit::Level);
        let own = player.limit.filter(|&limit| limit.clock().is_none());
        let limit = own.or(level).or(clock.map(Limit::Clock));
        Some(limit.unwrap_or(Limit::Level(Level::HIGHEST)))
    }

    /// The name for a record or a page.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Person => "Human".to_owned(),
            Self::Machine(player, Some(level)) if takes_level(player) => {
                format!("{}, {level}", player.name)
            }
            Self::Machine(player, _) => player.name.clone(),
        }
    }

    /// What bounds its strength in a game on this clock, in words, where its label does not say.
    pub(crate) fn strength(&self, clock: Option<Clock>) -> Option<String> {
        match (&self.player()?.source, self.limit(clock)?) {
            (Source::Random, _) => Some("every move at random".to_owned()),
            (_, Limit::Clock(_)) => Some("as long as its clock allows".to_owned()),
            (Source::Engine(_), limit) => Some(format!("{:?} a move", engine_clock(limit))),
            (_, Limit::Level(level)) => Some(level.description()),
            _ => None,
        }
    }
}

impl LiveGame {
    /// Gives each machine an engine, unless it has one.
    pub(super) fn start_engines(&self) -> Result<()> {
        for (engine, seat) in self.engines.iter().zip(&self.seats) {
            let mut engine = lock(engine);
            if let (None, Some(player)) = (&*engine, seat.player()) {
                *engine = Some(player.engine(&self.record.start)?.with_seed(self.seed));
            }
        }
        Ok(())
    }

    /// Frees the engines' tables and processes. If the game goes on, it makes new engines.
    pub(crate) fn drop_engines(&mut self) {
        self.engines = Default::default();
    }

    /// The turn that needs no choice of a person's: a forced pass, or else a machine's. It is not
    /// taken yet, so `stopper` can end a search whose answer is no longer wanted.
    pub(crate) fn automatic_turn(
        &self,
        stopper: Stopper,
        on_thinking: &mut OnThinking<'_>,
    ) -> Result<Turn> {
        if let Some(pass) = self.forced_pass() {
            return Ok(Turn {
                moves: vec![pass],
                ..Turn::default()
            });
        }
        self.require_unfinished()?;
        self.start_engines()?;
        let side = self.side_to_act();
        let clock = self.clock_of(side);
        let mut engine = lock(&self.engines[side.index()]);
        let (Some(engine), Some(limit)) = (&mut *engine, self.seats[side.index()].limit(clock))
        else {
            return Err(Error::new(ErrorKind::Player, "it is no machine's turn"));
        };

        if let (Some(clock), None) = (clock, limit.clock()) {
            stopper.stop_at(Instant::now() + clock.remaining.mul_f64(LARGEST_SHARE_OF_CLOCK));
        }
        engine.set_position(&self.record.start, &self.record.moves)?;
        let timer = MoveTimer::start(engine.times());
        let moves = self.ask_engine(engine, limit, stopper, on_thinking);
        let time = timer.elapsed(engine.times());

        // An outside program that never answers has lost on time, which is no error.
        let is_late = clock.is_some_and(|clock| time > clock.remaining);
        let moves = if is_late { Vec::new() } else { moves? };
        let choice = self.chooser().and(Choice::placing(moves.len()));
        Ok(Turn {
            choice,
            moves,
            time: Some(time),
        })
    }

    /// The engine's move, or under Swap2 the stones that it places.
    fn ask_engine(
        &self,
        engine: &mut Engine<Position>,
        limit: Limit,
        stopper: Stopper,
        on_thinking: &mut OnThinking<'_>,
    ) -> Result<Vec<MoveIndex>> {
        let settings = self.settings(limit);
        let scale = engine.scale().ok();
        engine.stopper = Some(stopper);

        let ply = self.record.moves.len();
        if self.chooser().is_some() || (self.choices.is_some() && ply == 0) {
            let streams = Streams::new(self.seed, ply as u32, Purpose::Play);
            return engine.swap2(&settings, &mut streams.get(0));
        }
        let mv = engine.go(&settings, |found| {
            if let Some(scale) = scale {
                on_thinking(found, scale.evaluate_line(&found.lines[0]));
            }
        })?;
        Ok(vec![mv])
    }

    /// Has a machine that plays on time think while a person does, or else stops that thinking.
    pub(crate) fn ponder(&self, is_wanted: bool) {
        let is_open = self.outcome().is_none() && self.opening_task().is_none();
        let is_wanted = is_wanted && is_open && !self.is_machines_turn();
        for side in Side::BOTH {
            let limit = self.seats[side.index()].limit(self.clock_of(side));
            let mut engine = lock(&self.engines[side.index()]);
            let (Some(engine), Some(limit)) = (&mut *engine, limit) else {
                continue;
            };
            engine.stop_pondering();
            let (start, moves) = (&self.record.start, &self.record.moves);
            if is_wanted && limit.is_timed() && engine.set_position(start, moves).is_ok() {
                engine.ponder(&self.settings(limit));
            }
        }
    }
}
