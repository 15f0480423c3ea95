//! Where games start.

use crate::core::{
    game::{Game, MoveIndex, moves_of, play_line},
    random::Stream,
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
    ///
    /// In some games most random openings are won for one side. Such games tell selection nothing,
    /// and teach nothing about defence. So a few openings are drawn, and the one whose search value
    /// is nearest to zero is played. The judge is the run's own best genome.
    SelfBalanced { plies: usize, judge: usize },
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

    /// The lines among which a judge chooses the opening with this number. Where there is no judge,
    /// there is one line.
    pub(crate) fn candidates<G: Game>(
        &self,
        start: &G,
        number: u64,
        stream: &mut Stream,
    ) -> Vec<Vec<G::Move>> {
        let line = match self {
            Self::Random { plies } => return vec![random_line(start, *plies, stream)],
            Self::SelfBalanced { plies, .. } => return level_candidates(start, *plies, stream),
            Self::Listed(lines) => lines.get((number % lines.len().max(1) as u64) as usize),
            Self::Sampled(lines) => lines.choose(stream),
        };
        vec![MoveIndex::play(
            &mut start.clone(),
            line.map_or(&[], Vec::as_slice),
        )]
    }
}

/// The position that a legal line reaches.
pub(crate) fn after<G: Game>(start: &G, line: &[G::Move]) -> G {
    let mut position = start.clone();
    play_line(&mut position, line);
    position
}

fn random_line<G: Game>(start: &G, plies: usize, stream: &mut Stream) -> Vec<G::Move> {
    let mut position = start.clone();
    let mut moves = Vec::new();
    let mut choices = Vec::new();
    while moves.len() < plies {
        choices.clear();
        position.opening_moves(&mut choices);
        let Some(&mv) = choices.choose(stream) else {
            break;
        };
        position.play_unchecked(mv);
        // An opening that ends the game would leave the players nothing to play.
        if position.outcome().is_some() {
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

/// A few openings of about this length, none of which ends the game. A length of 0 asks for none.
fn level_candidates<G: Game>(start: &G, plies: usize, stream: &mut Stream) -> Vec<Vec<G::Move>> {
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

/// Any legal move and then random candidates. Where candidates lie near the earlier moves, that
/// makes a cluster anywhere on the board. `None` if the game ends.
pub(crate) fn scattered_opening<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
) -> Option<(Vec<G::Move>, G)> {
    scattered_from(start, &moves_of(start), plies, stream)
}

/// The same, beginning with one of `first_moves`.
fn scattered_from<G: Game>(
    start: &G,
    first_moves: &[G::Move],
    plies: usize,
    stream: &mut Stream,
) -> Option<(Vec<G::Move>, G)> {
    let mut position = start.clone();
    let mut moves = Vec::new();
    let mut choices = first_moves.to_vec();
    for ply in 0..plies {
        if ply > 0 {
            choices.clear();
            position.candidates(&mut choices);
        }
        let &mv = choices.choose(stream)?;
        position.play_unchecked(mv);
        moves.push(mv);
    }
    position.outcome().is_none().then_some((moves, position))
}
