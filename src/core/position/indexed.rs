//! A game's own player as a player of [`Position`], which speaks of moves by their indices.

use super::Position;
use crate::{
    Error, Result,
    core::{
        engine::{Client, MoveTimes, Player},
        eval::Score,
        game::{Game, MoveIndex, Side},
        random::Stream,
        search::{
            Decision, DynEvaluator, DynSearcher, Helpers, Limit, Noise, OnDepth, Query, Scale,
            Settings, Step, Stopper, Variation, Variations,
        },
    },
};
use std::sync::Arc;

/// The same player for the positions of the game that begins at `start`. In a position of another
/// game it finds no move.
pub(super) fn indexed_player<G: Game>(player: Player<G>, start: G) -> Player<Position> {
    match player {
        Player::Random => Player::Random,
        Player::Search(evaluator) => Player::Search(DynEvaluator::from_fn(move |at, root, _| {
            let position = Position::clone(at);
            let inner = evaluator.searcher(position.typed().unwrap_or(&start), root);
            Box::new(IndexedSearcher { inner, position })
        })),
        Player::Outside(program, command) => {
            let connect = move |command: &str| -> Result<Box<dyn Client<Position>>> {
                Ok(Box::new(IndexedClient(program(command)?)))
            };
            Player::Outside(Arc::new(connect), command)
        }
    }
}

struct IndexedSearcher<G: Game> {
    inner: Box<dyn DynSearcher<G>>,
    position: Position,
}

struct IndexedClient<G: Game>(Box<dyn Client<G>>);

/// The same line in another form of moves.
pub(super) fn rewritten<M, N>(line: &Variation<M>, moves: Vec<N>) -> Variation<N> {
    Variation {
        score: line.score,
        is_exact: line.is_exact,
        moves,
    }
}

/// The same lines from `position`, with indices for moves.
fn indexed<G: Game>(position: &G, found: &Variations<G::Move>) -> Variations<MoveIndex> {
    let indexed_line =
        |line: &Variation<G::Move>| rewritten(line, MoveIndex::of_line(position, &line.moves));
    Variations {
        lines: found.lines.iter().map(indexed_line).collect(),
        depth: found.depth,
        nodes: found.nodes,
    }
}

impl<G: Game> DynSearcher<Position> for IndexedSearcher<G> {
    fn reset(&mut self, position: &Position, root: Side, is_new_game: bool) {
        self.position.clone_from(position);
        if let Some(typed) = position.typed() {
            self.inner.reset(typed, root, is_new_game);
        }
    }

    fn position(&self) -> &Position {
        &self.position
    }

    fn follow(&mut self, index: MoveIndex) {
        self.position.play_unchecked(index);
        if let Some(mv) = index.move_in(self.inner.position()) {
            self.inner.follow(mv);
        }
    }

    fn heed(&mut self, stopper: Option<Stopper>) {
        self.inner.heed(stopper);
    }

    fn go(
        &mut self,
        settings: &Settings,
        noise: Option<(Noise, &mut Stream)>,
        on_depth: Option<&mut OnDepth<'_, MoveIndex>>,
    ) -> Option<Decision<MoveIndex>> {
        let position = self.position.typed::<G>()?;
        // The search builds no lines for a caller that does not want them.
        let mut on_typed =
            on_depth.map(|on_depth| move |found: &_| on_depth(&indexed(position, found)));
        let on_typed = on_typed
            .as_mut()
            .map(|on_typed| on_typed as &mut OnDepth<'_, _>);
        let found = self.inner.go(settings, noise, on_typed)?;
        Some(Decision {
            best: MoveIndex::of(position, found.best)?,
            score: found.score,
            nodes: found.nodes,
        })
    }

    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        on_depth: &mut OnDepth<'_, MoveIndex>,
    ) -> Option<Variations<MoveIndex>> {
        let position = self.position.typed::<G>()?;
        let typed_line = |line: &Variation<MoveIndex>| {
            let moves = MoveIndex::play(&mut position.clone(), &line.moves);
            rewritten(line, moves)
        };
        let typed_move = |index: MoveIndex| index.move_in(position);
        let query = Query {
            count: query.count,
            played: query.played.and_then(typed_move),
            known: query.known.iter().map(typed_line).collect(),
        };
        let on_typed = &mut |found: &_| on_depth(&indexed(position, found));
        let found = self.inner.variations(settings, query, on_typed)?;
        Some(indexed(position, &found))
    }

    fn ponder(&mut self, settings: &Settings) -> Option<Helpers> {
        self.position.typed::<G>()?;
        self.inner.ponder(settings)
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step),
    ) -> Option<Variations<MoveIndex>> {
        let position = self.position.typed::<G>()?;
        Some(indexed(position, &self.inner.trace(depth, beam, note)?))
    }

    fn ranked_moves(&mut self) -> Vec<(MoveIndex, Score)> {
        let Some(position) = self.position.typed::<G>() else {
            return Vec::new();
        };
        let ranked = self.inner.ranked_moves().into_iter();
        ranked
            .filter_map(|(mv, rank)| Some((MoveIndex::of(position, mv)?, rank)))
            .collect()
    }

    fn static_score(&mut self) -> Score {
        self.inner.static_score()
    }

    fn scale(&self) -> Scale {
        self.inner.scale()
    }
}

impl<G: Game> Client<Position> for IndexedClient<G> {
    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn go(
        &mut self,
        at: &Position,
        moves: &[MoveIndex],
        limit: Limit,
        stopper: Option<&Stopper>,
    ) -> Result<MoveIndex> {
        let (position, moves) = typed_game::<G>(at, moves)?;
        let mv = self.0.go(&position, &moves, limit, stopper)?;
        MoveIndex::of(&position, mv).ok_or_else(other_game)
    }

    fn swap2(
        &mut self,
        at: &Position,
        moves: &[MoveIndex],
        limit: Limit,
    ) -> Result<Vec<MoveIndex>> {
        let (position, moves) = typed_game::<G>(at, moves)?;
        let stones = self.0.swap2(&position, &moves, limit)?;
        Ok(MoveIndex::of_line(&position, &stones))
    }

    fn times(&self) -> MoveTimes {
        self.0.times()
    }
}

/// A position and the moves that have led to it, in the game's own types.
fn typed_game<G: Game>(at: &Position, moves: &[MoveIndex]) -> Result<(G, Vec<G::Move>)> {
    let mut start = at.clone();
    moves.iter().rev().for_each(|&mv| start.undo(mv, ()));
    let mut position = start.typed::<G>().ok_or_else(other_game)?.clone();
    let moves = MoveIndex::play(&mut position, moves);
    Ok((position, moves))
}

fn other_game() -> Error {
    Error::argument("this engine plays another game")
}
