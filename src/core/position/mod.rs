//! A position of any registered game. It hides the game's types, so that the trainer and the front
//! ends are written once for all games.

/// Writes methods that take no argument, and that ask a field the same question.
macro_rules! forward {
    ($field:ident: $(fn $name:ident() -> $answer:ty;)*) => {
        $(fn $name(&self) -> $answer {
            self.$field.$name()
        })*
    };
}

mod indexed;
mod lineup;
mod openings;
mod typed;

pub(crate) use lineup::{Lineup, tuned_command};
pub(crate) use openings::read_openings;
pub(crate) use typed::TypedPosition;

use crate::{
    Result,
    core::{
        arena::Fairness,
        config::{Network, Setup},
        engine::{Engine, EngineOptions, Player, no_evaluator},
        game::{Diagram, Game, MoveIndex, Notation, Outcome, Side, urgency::Urgency},
        record::{FoundGame, Record, WantedGame, move_list},
        search::{Limit, Variation},
        spec::{GameInfo, NetworkInfo, Source},
        state::Genome,
    },
};
use std::{any::Any, ops::Deref};

/// A position whose game is chosen at run time.
///
/// It is a [`Game`] itself, with indices for moves, so notation and drawing work on it as on any
/// other. That costs a dynamic call and a list of legal moves at each step, which suits a front
/// end. Whatever must be fast, such as a search or a match, it hands to code that is compiled for
/// its game: see [`AnyPosition`], to which it dereferences. So it passes on all that its game
/// says, except the hints to a search, whose defaults claim nothing.
pub(crate) struct Position {
    rules: Box<dyn AnyPosition>,
    setup: Setup,
    engines: Option<EngineOptions>,
}

/// A position with its game's registration, behind indices for moves. [`Game`] and [`Notation`]
/// explain the methods that they share with it.
pub(crate) trait AnyPosition: Send + Sync {
    /// The position in its game's own type.
    fn as_any(&self) -> &dyn Any;

    fn info(&self) -> &GameInfo;

    /// The network of this description, if it can play on this board.
    fn network(&self, network: &Network) -> Result<NetworkInfo>;

    /// The network that a genome's genes are for, if it can play on this board.
    fn network_of(&self, genome: &Genome) -> Result<NetworkInfo>;

    /// The genome with which a player plays on this board, if it has one.
    fn genome(&self, source: &Source) -> Result<Option<Genome>>;

    /// A player for games from here. An outside program is started.
    fn player(&self, source: &Source, engines: Option<&EngineOptions>) -> Result<Player<Position>>;

    /// Best play by the rules alone and the nodes that it took, unless that is more than `limit`.
    fn solve(&self, limit: Limit) -> Option<(Variation<MoveIndex>, u64)>;

    /// The moves that win at once or block such a win.
    fn urgent_moves(&self) -> Vec<(MoveIndex, Urgency)>;

    /// The number of lines of so many plies.
    fn perft(&self, depth: u32) -> u64;

    /// From one to `count` openings that favour neither side. `watch` hears how many there are so
    /// far, and may stop the work with an error.
    fn fair_openings(
        &self,
        fairness: Fairness,
        count: usize,
        seed: u64,
        watch: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Vec<Vec<MoveIndex>>>;

    /// The openings from here that a text lists.
    fn read_openings(&self, text: &str) -> Result<Vec<Vec<MoveIndex>>>;

    /// Whether openings can be written as offsets from the centre.
    fn has_offset_notation(&self) -> bool;

    /// An opening from here as other programs read it: if possible as offsets, when asked.
    fn write_opening(&self, moves: &[MoveIndex], as_offsets: bool) -> String;

    fn boxed_clone(&self) -> Box<dyn AnyPosition>;
    fn side_to_move(&self) -> Side;
    fn outcome(&self) -> Option<Outcome>;
    fn move_count(&self) -> usize;
    fn candidate_indices(&self) -> Vec<MoveIndex>;
    fn opening_indices(&self) -> Vec<MoveIndex>;
    fn push(&mut self, index: MoveIndex);
    fn pop(&mut self);
    fn key(&self) -> u64;
    fn symmetric_key(&self) -> u64;
    fn variant(&self) -> u64;
    fn is_quiet(&self) -> bool;
    fn margin(&self) -> i32;
    fn remaining_plies(&self) -> Option<usize>;

    fn write_move(&self, index: MoveIndex) -> String;
    fn read_move<'a>(&self, text: &'a str) -> Result<(MoveIndex, &'a str)>;
    fn diagram(&self) -> Diagram;
    fn paths(&self, index: MoveIndex) -> Vec<Vec<usize>>;
    fn side_names(&self) -> [&'static str; 2];
    fn read_position(&self, text: &str) -> Result<Box<dyn AnyPosition>>;
    fn winning_line(&self) -> Vec<usize>;
    fn forbidden_cells(&self) -> Vec<usize>;
    fn end_reason(&self) -> Option<String>;
    fn implied_move(&self, upcoming: &str) -> Option<MoveIndex>;

    /// A line of a text file in the game's own notation, from any form that it knows.
    fn translate_line(&self, line: &str) -> Result<String>;

    /// An empty line-up that plays from here.
    fn lineup(&self, engines: Option<EngineOptions>) -> Box<dyn Lineup>;

    /// Finds a game in a file of one of the game's own formats, if it has that one.
    fn find_record(
        &self,
        extension: &str,
        wanted: WantedGame<'_>,
    ) -> Option<Result<FoundGame<Position>>>;

    /// A game from here in one of the game's own formats, if it has that one.
    fn write_record(&self, extension: &str, record: &Record<Position>) -> Option<String>;
}

impl Position {
    pub(crate) fn new(
        rules: Box<dyn AnyPosition>,
        setup: Setup,
        engines: Option<EngineOptions>,
    ) -> Self {
        Self {
            rules,
            setup,
            engines,
        }
    }

    /// Another position of the same game and board.
    pub(crate) fn with_rules(&self, rules: Box<dyn AnyPosition>) -> Self {
        Self::new(rules, self.setup.clone(), self.engines.clone())
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The position in its game's own type, if that is `G`.
    pub(crate) fn typed<G: Game>(&self) -> Option<&G> {
        self.rules.as_any().downcast_ref()
    }

    /// A player's engine for games from here. An outside program is started.
    pub(crate) fn engine(&self, source: &Source) -> Result<Engine<Self>> {
        let player = self.player(source, self.engines.as_ref())?;
        player.engine(self)
    }

    /// The engine of a player that has an evaluator. Any other player is refused.
    pub(crate) fn analysis_engine(&self, source: &Source) -> Result<Engine<Self>> {
        match source {
            Source::Random | Source::Engine(_) => Err(no_evaluator()),
            _ => self.engine(source),
        }
    }

    /// The game and its board, in words.
    pub(crate) fn title(&self) -> String {
        let Setup { game, board } = &self.setup;
        if self.info().has_board_choice {
            format!("{game} ({0}×{0}, {1})", board.size, board.rule)
        } else {
            game.clone()
        }
    }

    /// An empty line-up that plays from here.
    pub(crate) fn lineup(&self) -> Box<dyn Lineup> {
        self.rules.lineup(self.engines.clone())
    }

    /// Plays a line of a text file of games or openings.
    pub(crate) fn play_listed_line(&mut self, line: &str) -> Result<Vec<MoveIndex>> {
        move_list::play(self, line, &|position, line| position.translate_line(line))
    }
}

impl Deref for Position {
    type Target = dyn AnyPosition;

    fn deref(&self) -> &Self::Target {
        &*self.rules
    }
}

impl Clone for Position {
    fn clone(&self) -> Self {
        self.with_rules(self.rules.boxed_clone())
    }
}

impl Game for Position {
    type Move = MoveIndex;
    /// The position keeps what the game needs to take a move back.
    type Undo = ();

    forward! {
        rules:
        fn side_to_move() -> Side;
        fn outcome() -> Option<Outcome>;
        fn key() -> u64;
        fn symmetric_key() -> u64;
        fn variant() -> u64;
        fn is_quiet() -> bool;
        fn margin() -> i32;
        fn remaining_plies() -> Option<usize>;
    }

    fn legal_moves(&self, moves: &mut Vec<MoveIndex>) {
        moves.extend((0..self.rules.move_count() as u32).map(MoveIndex));
    }

    fn candidates(&self, moves: &mut Vec<MoveIndex>) {
        moves.extend(self.rules.candidate_indices());
    }

    fn opening_moves(&self, moves: &mut Vec<MoveIndex>) {
        moves.extend(self.rules.opening_indices());
    }

    fn play_unchecked(&mut self, index: MoveIndex) {
        self.rules.push(index);
    }

    fn undo(&mut self, _index: MoveIndex, (): ()) {
        self.rules.pop();
    }
}

impl Notation for Position {
    forward! {
        rules:
        fn diagram() -> Diagram;
        fn side_names() -> [&'static str; 2];
        fn winning_line() -> Vec<usize>;
        fn forbidden_cells() -> Vec<usize>;
        fn end_reason() -> Option<String>;
    }

    fn write_move(&self, index: MoveIndex) -> String {
        self.rules.write_move(index)
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(MoveIndex, &'a str)> {
        self.rules.read_move(text)
    }

    fn path(&self, index: MoveIndex) -> Vec<usize> {
        self.paths(index).into_iter().next().unwrap_or_default()
    }

    fn paths(&self, index: MoveIndex) -> Vec<Vec<usize>> {
        self.rules.paths(index)
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        Ok(self.with_rules(self.rules.read_position(text)?))
    }

    fn implied_move(&self, upcoming: &str) -> Option<MoveIndex> {
        self.rules.implied_move(upcoming)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Registry, catalog,
        core::search::{Level, Settings},
        game::gomoku::Gomoku,
    };

    #[test]
    fn a_level_that_slips_plays_as_it_does_in_the_games_own_types() {
        let level = Settings::new(Limit::Level(Level::new(1).unwrap()));
        let start = Registry::built_in().usual_start(None).unwrap();
        let classic = Source::HandWritten("classic".to_owned());
        let mut hidden = start.engine(&classic).unwrap();
        let mut typed = catalog::engine("classic", start.typed::<Gomoku>().unwrap()).unwrap();
        while typed.position().outcome().is_none() {
            let mv = typed.go(&level, |_| {}).unwrap();
            typed.play(mv).unwrap();
            let index = hidden.go(&level, |_| {}).unwrap();
            hidden.play(index).unwrap();
            assert_eq!(hidden.position().key(), typed.position().key());
        }
    }
}
