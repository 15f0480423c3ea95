//! Training openings that the run's own best genome thinks level.
//!
//! In some games most random openings are won for one side. Such games tell selection nothing, and
//! teach nothing about defence. So a few openings are drawn, and the one whose search value is
//! nearest to zero is played. No other player has a say.

use super::{balance::scattered_from, player::Contestant};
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
    if plies == 0 {
        return Ok(Vec::new());
    }
    let mut first_moves = Vec::new();
    if stream.below(ANYWHERE_ONE_IN) == 0 {
        start.legal_moves(&mut first_moves);
    } else {
        start.opening_moves(&mut first_moves);
    }

    let mut judge = judge.player()?;
    let mut best: Option<(f32, Vec<G::Move>)> = None;
    let shortest = plies / 2;
    for _ in 0..CANDIDATES {
        let length = shortest + stream.below(plies + EXTRA_PLIES - shortest + 1);
        let Some((moves, position)) = scattered_from(start, &first_moves, length, stream) else {
            continue;
        };
        judge.begin(&position, &moves, position.side_to_move());
        judge.choose(&position, stream, false)?;
        let lead = judge.last_value().map_or(f32::INFINITY, f32::abs);
        if best.as_ref().is_none_or(|&(least, _)| lead < least) {
            best = Some((lead, moves));
        }
    }
    Ok(best.map(|(_, moves)| moves).unwrap_or_default())
}
