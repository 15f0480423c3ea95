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
    let mut position = position.clone();
    let wins = winning_moves(&mut position);

    let mut others = Vec::new();
    for mv in candidates(&position) {
        if !wins.contains(&mv) {
            let undo = position.play_unchecked(mv);
            others.push((mv, winning_moves(&mut position).len()));
            position.undo(mv, undo);
        }
    }

    let mut urgent: Vec<_> = wins.into_iter().map(|mv| (mv, Urgency::Wins)).collect();
    let fewest = others.iter().map(|&(_, replies)| replies).min();
    let most = others.iter().map(|&(_, replies)| replies).max();
    for (mv, replies) in others {
        if Some(replies) == fewest && fewest != most {
            urgent.push((mv, Urgency::Blocks));
        }
    }
    urgent
}

fn candidates<G: Game>(position: &G) -> Vec<G::Move> {
    let mut moves = Vec::new();
    if position.outcome().is_none() {
        position.candidates(&mut moves);
    }
    moves
}

fn winning_moves<G: Game>(position: &mut G) -> Vec<G::Move> {
    let win = Some(Outcome::Win(position.side_to_move()));
    let mut moves = candidates(position);
    moves.retain(|&mv| {
        let undo = position.play_unchecked(mv);
        let has_won = position.outcome() == win;
        position.undo(mv, undo);
        has_won
    });
    moves
}
