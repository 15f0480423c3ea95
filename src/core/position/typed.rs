//! Joins a game's own types to the traits behind [`Position`].

use super::{
    AnyPosition, Lineup, Position,
    indexed::{indexed_player, rewritten},
    lineup::TypedLineup,
    openings::read_lines,
};
use crate::{
    Error, Result,
    core::{
        arena::{Fairness, IsLevel, OpeningJudge, find_openings, is_level_in_search},
        config::Network,
        engine::{EngineOptions, Player},
        game::{
            Diagram, MoveIndex, Notation, Outcome, Side,
            perft::perft,
            urgency::{Urgency, urgent_moves},
        },
        record::{FoundGame, Record, RecordFormat, WantedGame, move_list},
        search::{Limit, Variation, solve},
        spec::{GameInfo, GameSpec, NetworkInfo, Source},
        state::Genome,
    },
};
use std::{any::Any, sync::Arc};

/// The depth at which the judge of balanced openings plays them out.
const JUDGE_DEPTH: u8 = 2;

#[derive(Clone)]
pub(crate) struct TypedPosition<G: Notation> {
    spec: Arc<GameSpec<G>>,
    position: G,
    /// The positions before each move. `Game::Undo` need not be `Send`, so it cannot be kept.
    earlier: Vec<G>,
}

impl<G: Notation> TypedPosition<G> {
    pub(crate) fn boxed(spec: &Arc<GameSpec<G>>, position: G) -> Box<dyn AnyPosition> {
        Box::new(Self {
            spec: spec.clone(),
            position,
            earlier: Vec::new(),
        })
    }

    /// The indices of the moves that one of the game's methods lists.
    fn listed(&self, list: fn(&G, &mut Vec<G::Move>)) -> Vec<MoveIndex> {
        let mut moves = Vec::new();
        list(&self.position, &mut moves);
        let indices = moves
            .into_iter()
            .filter_map(|mv| MoveIndex::of(&self.position, mv));
        indices.collect()
    }

    fn test_of_balance(&self) -> Result<Box<IsLevel<'static, G>>> {
        let Some(name) = self.info().hand_written.first() else {
            let problem = "this game has no hand-written evaluator to judge openings";
            return Err(Error::argument(problem).fix("use random openings"));
        };
        let source = Source::HandWritten(name.clone());
        let judge = OpeningJudge {
            evaluator: self.spec.evaluator(&source, &self.position)?,
            settings: self
                .info()
                .play_defaults
                .settings(Some(Limit::Depth(JUDGE_DEPTH))),
        };
        Ok(Box::new(move |position, stream| {
            judge.is_level(position, stream)
        }))
    }

    fn test_by_champion(&self) -> Result<Box<IsLevel<'static, G>>> {
        let source = Source::champion();
        let genome = self.genome(&source).ok().flatten();
        if !genome.is_some_and(|genome| genome.gives_chance()) {
            let problem = "level openings need a champion that has learned a chance of winning";
            return Err(Error::argument(problem).fix("use balanced or random openings"));
        }
        let evaluator = self.spec.evaluator(&source, &self.position)?;
        Ok(Box::new(move |position, stream| {
            is_level_in_search(&evaluator, position, stream)
        }))
    }

    fn record_format(&self, extension: &str) -> Option<&RecordFormat<G>> {
        let mut formats = self.spec.record_formats.iter();
        formats.find(|format| format.extension == extension)
    }

    /// A line from here in the game's own moves.
    fn typed_line(&self, line: &[MoveIndex]) -> Vec<G::Move> {
        MoveIndex::play(&mut self.position.clone(), line)
    }

    fn indexed_line(&self, line: &[G::Move]) -> Vec<MoveIndex> {
        MoveIndex::of_line(&self.position, line)
    }

    fn indexed_lines(&self, lines: &[Vec<G::Move>]) -> Vec<Vec<MoveIndex>> {
        lines.iter().map(|line| self.indexed_line(line)).collect()
    }
}

impl<G: Notation> AnyPosition for TypedPosition<G> {
    forward! {
        position:
        fn side_to_move() -> Side;
        fn outcome() -> Option<Outcome>;
        fn move_count() -> usize;
        fn key() -> u64;
        fn symmetric_key() -> u64;
        fn variant() -> u64;
        fn is_quiet() -> bool;
        fn margin() -> i32;
        fn remaining_plies() -> Option<usize>;
        fn diagram() -> Diagram;
        fn side_names() -> [&'static str; 2];
        fn winning_line() -> Vec<usize>;
        fn forbidden_cells() -> Vec<usize>;
        fn end_reason() -> Option<String>;
    }

    fn as_any(&self) -> &dyn Any {
        &self.position
    }

    fn info(&self) -> &GameInfo {
        &self.spec.info
    }

    fn network(&self, network: &Network) -> Result<NetworkInfo> {
        let network = self.spec.build_network(network, &self.position)?;
        Ok(network.info(&self.position))
    }

    fn network_of(&self, genome: &Genome) -> Result<NetworkInfo> {
        let network = self.spec.network_of(genome, &self.position)?;
        Ok(network.info(&self.position))
    }

    fn genome(&self, source: &Source) -> Result<Option<Genome>> {
        self.spec.genome(source, &self.position)
    }

    fn player(&self, source: &Source, engines: Option<&EngineOptions>) -> Result<Player<Position>> {
        let player = self.spec.player(source, &self.position, engines)?;
        Ok(indexed_player(player, self.position.clone()))
    }

    fn solve(&self, limit: Limit) -> Option<(Variation<MoveIndex>, u64)> {
        let (line, nodes) = solve(&self.position, limit)?;
        Some((rewritten(&line, self.indexed_line(&line.moves)), nodes))
    }

    fn urgent_moves(&self) -> Vec<(MoveIndex, Urgency)> {
        let urgent = urgent_moves(&self.position).into_iter();
        urgent
            .filter_map(|(mv, urgency)| Some((MoveIndex::of(&self.position, mv)?, urgency)))
            .collect()
    }

    fn perft(&self, depth: u32) -> u64 {
        perft(&mut self.position.clone(), depth)
    }

    fn fair_openings(
        &self,
        fairness: Fairness,
        count: usize,
        seed: u64,
        watch: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Vec<Vec<MoveIndex>>> {
        let is_level = match fairness {
            Fairness::Balanced => self.test_of_balance()?,
            Fairness::Level => self.test_by_champion()?,
        };
        let usual = self.info().play_defaults.opening_plies;
        let plies = usual.saturating_sub(1).max(1)..=usual + 2;
        let openings = find_openings(&*is_level, &self.position, plies, count, seed, watch)?;
        if openings.is_empty() {
            let problem = format!("no {} opening was found for this game", fairness.name());
            return Err(Error::argument(problem).fix("use random openings"));
        }
        Ok(self.indexed_lines(&openings))
    }

    fn read_openings(&self, text: &str) -> Result<Vec<Vec<MoveIndex>>> {
        let translate = |_: &G, line: &str| self.translate_line(line);
        let lines = read_lines(&self.position, text, &translate)?;
        Ok(self.indexed_lines(&lines))
    }

    fn has_offset_notation(&self) -> bool {
        self.spec.opening_notation.is_some()
    }

    fn write_opening(&self, moves: &[MoveIndex], as_offsets: bool) -> String {
        let moves = self.typed_line(moves);
        match &self.spec.opening_notation {
            Some(notation) => (notation.write)(&self.position, &moves, as_offsets),
            None => move_list::write(&self.position, &moves),
        }
    }

    fn boxed_clone(&self) -> Box<dyn AnyPosition> {
        Box::new(self.clone())
    }

    fn candidate_indices(&self) -> Vec<MoveIndex> {
        self.listed(G::candidates)
    }

    fn opening_indices(&self) -> Vec<MoveIndex> {
        self.listed(G::opening_moves)
    }

    fn push(&mut self, index: MoveIndex) {
        self.earlier.push(self.position.clone());
        if let Some(mv) = index.move_in(&self.position) {
            self.position.play_unchecked(mv);
        }
    }

    fn pop(&mut self) {
        if let Some(position) = self.earlier.pop() {
            self.position = position;
        }
    }

    fn write_move(&self, index: MoveIndex) -> String {
        let mv = index.move_in(&self.position);
        mv.map(|mv| self.position.write_move(mv))
            .unwrap_or_default()
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(MoveIndex, &'a str)> {
        let (mv, rest) = self.position.read_move(text)?;
        // A user's notation might accept an illegal move, or read nothing and so never end.
        match MoveIndex::of(&self.position, mv) {
            Some(index) if rest.len() < text.len() => Ok((index, rest)),
            _ => Err(Error::notation(format!("{mv:?} is not a legal move")).fix("choose another")),
        }
    }

    fn paths(&self, index: MoveIndex) -> Vec<Vec<usize>> {
        let mv = index.move_in(&self.position);
        mv.map(|mv| self.position.paths(mv)).unwrap_or_default()
    }

    fn read_position(&self, text: &str) -> Result<Box<dyn AnyPosition>> {
        Ok(Self::boxed(&self.spec, self.position.read_position(text)?))
    }

    fn implied_move(&self, upcoming: &str) -> Option<MoveIndex> {
        MoveIndex::of(&self.position, self.position.implied_move(upcoming)?)
    }

    fn translate_line(&self, line: &str) -> Result<String> {
        match &self.spec.opening_notation {
            Some(notation) => (notation.translate)(&self.position, line),
            None => Ok(line.to_owned()),
        }
    }

    fn lineup(&self, engines: Option<EngineOptions>) -> Box<dyn Lineup> {
        TypedLineup::boxed(&self.spec, &self.position, engines)
    }

    fn find_record(
        &self,
        extension: &str,
        wanted: WantedGame<'_>,
    ) -> Option<Result<FoundGame<Position>>> {
        let found = (self.record_format(extension)?.find)(wanted);
        Some(found.map(|found| hide_game_type(self.spec.clone(), found)))
    }

    fn write_record(&self, extension: &str, record: &Record<Position>) -> Option<String> {
        let write = self.record_format(extension)?.write?;
        let moves = self.typed_line(&record.moves);
        Some(write(&record.with_line(self.position.clone(), moves)))
    }
}

fn hide_game_type<G: Notation>(spec: Arc<GameSpec<G>>, found: FoundGame<G>) -> FoundGame<Position> {
    let replay = move |start: &Position| {
        let record = (found.replay)(&spec.start(&start.setup().board)?)?;
        let moves = MoveIndex::of_line(&record.start, &record.moves);
        let first_position = start.with_rules(TypedPosition::boxed(&spec, record.start.clone()));
        Ok(record.with_line(first_position, moves))
    };
    FoundGame {
        size: found.size,
        rule: found.rule,
        doubt: found.doubt,
        note: found.note,
        replay: Box::new(replay),
    }
}
