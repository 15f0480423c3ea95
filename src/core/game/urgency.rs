//! The moves that decide a game at once, found by the rules alone.

use super::{Game, Outcome};

/// Why a move comes before any that an evaluator may prefer. The more urgent is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// It wins at once.
    Wins,
    /// It stops a win at once that another move would allow.
    Blocks,
}

/// The candidate moves that win at once, and those that block.
///
/// A block is a move that leaves the fewest winning replies, when other moves leave more. So both
/// ends of an open four are blocks, although neither saves the game.
pub(crate) fn urgent_moves<G: Game>(position: &G) -> Vec<(G::Move, Urgency)> {
    let mut urgent = Vec::new();
    let mut others = Vec::new();
    for (mv, after) in successors(position) {
        if has_just_won(&after) {
            urgent.push((mv, Urgency::Wins));
        } else {
            let winning_replies = successors(&after).filter(|(_, next)| has_just_won(next));
            others.push((mv, winning_replies.count()));
        }
    }

    let fewest = others.iter().map(|&(_, replies)| replies).min();
    let most = others.iter().map(|&(_, replies)| replies).max();
    others.retain(|&(_, replies)| Some(replies) == fewest && fewest != most);
    urgent.extend(others.iter().map(|&(mv, _)| (mv, Urgency::Blocks)));
    urgent
}

/// Each candidate move, and the position after it.
fn successors<G: Game>(position: &G) -> impl Iterator<Item = (G::Move, G)> {
    let mut moves = Vec::new();
    if position.outcome().is_none() {
        position.candidates(&mut moves);
    }
    moves.into_iter().map(|mv| {
        let mut after = position.clone();
        after.play_unchecked(mv);
        (mv, after)
    })
}

fn has_just_won<G: Game>(position: &G) -> bool {
    position.outcome() == Some(Outcome::Win(!position.side_to_move()))
}
