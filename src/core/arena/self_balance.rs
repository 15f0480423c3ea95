//! Training openings that the run's own best genome thinks level.
//!
//! In some games most random openings are won for one side. Such games tell selection nothing, and
//! teach nothing about defence. So a few openings are drawn, and the one whose search value is
//! nearest to zero is played. No other player has a say.

use super::{
    balance::scattered_from,
    player::{Competitor, Contestant},
};
use crate::{
    Result,
    core::{game::Game, random::Stream},
};

const CANDIDATES: usize = 4;
/// One opening in this many begins anywhere, so that the edges are learned too. The others begin as
/// the game's random openings do.
const ANYWHERE_ONE_IN: usize = 2;
/// An opening has from half of the usual length to this many plies more than it.
const EXTRA_PLIES: usize = 3;

/// The most level of a few openings of about this length. A length of 0 asks for no opening.
pub(super) fn level_opening<G: Game>(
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
