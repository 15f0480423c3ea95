//! Where games start.

use super::{
    balance::scattered_from,
    player::{Competitor, Contestant},
};
use crate::{
    Error, Result,
    core::{
        game::{Game, MoveIndex, MoveIndexer},
        random::Stream,
    },
};
use bincode::{Decode, Encode};
use rand::seq::IndexedRandom;
use std::sync::Arc;

/// Legal lines of moves, which are cheap to hand around.
pub(crate) type OpeningLines = Arc<Vec<Vec<MoveIndex>>>;

/// The moves that are made for the players before a game begins.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) enum Openings {
    /// This many random moves; 0 starts from the initial position.
    Random { plies: usize },
    /// Legal lines, taken in turn.
    Listed(Vec<Vec<MoveIndex>>),
    /// Legal lines, drawn at random.
    Sampled(OpeningLines),
    /// About this many random moves, after which the participant `judge` thinks the game level.
    SelfBalanced { plies: usize, judge: usize },
}

/// A line of moves, and the position that it reaches.
pub(super) struct Opening<G: Game> {
    pub moves: Vec<G::Move>,
    pub position: G,
}

impl Openings {
    /// How many there are, if they are taken in turn.
    pub(crate) fn count(&self) -> Option<u64> {
        match self {
            Self::Random { plies: 0 } => Some(1),
            Self::Listed(lines) => Some(lines.len() as u64),
            _ => None,
        }
    }

    /// The opening with this number. `participant` finds a player of the batch by its index.
    pub(super) fn draw<G: Game>(
        &self,
        start: &G,
        number: u64,
        participant: impl FnOnce(usize) -> Result<Contestant<G>>,
        stream: &mut Stream,
    ) -> Result<Opening<G>> {
        let mut position = start.clone();
        let mut play_line = |line: Option<&Vec<MoveIndex>>| {
            MoveIndexer::new().play(&mut position, line.map_or(&[], Vec::as_slice))
        };
        let moves = match self {
            Self::Random { plies } => play_random_moves(&mut position, *plies, stream),
            Self::Listed(lines) => {
                play_line(lines.get((number % lines.len().max(1) as u64) as usize))
            }
            Self::Sampled(lines) => play_line(lines.choose(stream)),
            Self::SelfBalanced { plies, judge } => {
                let moves = level_opening(start, *plies, &participant(*judge)?, stream)?;
                for &mv in &moves {
                    position.play_unchecked(mv);
                }
                moves
            }
        };
        Ok(Opening { moves, position })
    }

    /// The moves of the opening with this number, unless it needs a judge or ends the game.
    pub(crate) fn playable_line<G: Game>(
        &self,
        start: &G,
        number: u64,
        stream: &mut Stream,
    ) -> Option<Vec<G::Move>> {
        let no_judge = |_| Err(Error::argument("there is no judge"));
        let opening = self.draw(start, number, no_judge, stream).ok()?;
        opening
            .position
            .outcome()
            .is_none()
            .then_some(opening.moves)
    }
}

fn play_random_moves<G: Game>(position: &mut G, plies: usize, stream: &mut Stream) -> Vec<G::Move> {
    let mut moves = Vec::new();
    let mut choices = Vec::new();
    while moves.len() < plies {
        choices.clear();
        position.opening_moves(&mut choices);
        let Some(&mv) = choices.choose(stream) else {
            break;
        };
        let undo = position.play_unchecked(mv);
        // An opening that ends the game would leave the players nothing to play.
        if position.outcome().is_some() {
            position.undo(mv, undo);
            break;
        }
        moves.push(mv);
    }
    moves
}

const CANDIDATES: usize = 4;
/// One opening in this many begins anywhere, so that the edges are learned too. The others begin as
/// the game's random openings do.
const ANYWHERE_ONE_IN: usize = 2;
/// An opening has from half of the usual length to this many plies more than it.
const EXTRA_PLIES: usize = 3;

/// The most level of a few openings of about this length. A length of 0 asks for no opening.
///
/// In some games most random openings are won for one side. Such games tell selection nothing, and
/// teach nothing about defence. So a few openings are drawn, and the one whose search value is
/// nearest to zero is played. The judge is the run's own best genome, and no other player has a say.
fn level_opening<G: Game>(
    start: &G,
    plies: usize,
    judge: &Contestant<G>,
    stream: &mut Stream,
) -> Result<Vec<G::Move>> {
    let candidates = level_candidates(start, plies, stream);
    let mut judge = Competitor::new(judge, start)?;
    let mut leads = Vec::new();
    for moves in &candidates {
        let mut position = start.clone();
        for &mv in moves {
            position.play_unchecked(mv);
        }
        judge.begin(&position, moves, position.side_to_move());
        let score = judge.choose(stream, None)?.score;
        leads.push(judge.value(score).map_or(f32::INFINITY, f32::abs));
    }
    Ok(most_level(candidates, &leads))
}

/// The few openings among which the judge chooses. None of them ends the game.
pub(crate) fn level_candidates<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
) -> Vec<Vec<G::Move>> {
    if plies == 0 {
        return Vec::new();
    }
    let mut first_moves = Vec::new();
    if stream.below(ANYWHERE_ONE_IN) == 0 {
        start.legal_moves(&mut first_moves);
    } else {
        start.opening_moves(&mut first_moves);
    }

    let shortest = plies / 2;
    let draw = |_| {
        let length = shortest + stream.below(plies + EXTRA_PLIES - shortest + 1);
        let (moves, _) = scattered_from(start, &first_moves, length, stream)?;
        Some(moves)
    };
    (0..CANDIDATES).filter_map(draw).collect()
}

/// The first candidate with the least lead, which is the size of its search value.
pub(crate) fn most_level<M>(candidates: Vec<Vec<M>>, leads: &[f32]) -> Vec<M> {
    let judged = candidates.into_iter().zip(leads);
    let best = judged.min_by(|(_, one), (_, other)| one.total_cmp(other));
    best.map(|(moves, _)| moves).unwrap_or_default()
}
