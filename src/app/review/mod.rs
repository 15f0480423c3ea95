//! Judges every move of a game that somebody chose.
//!
//! The game is reviewed from its end. A forced result found in one position is then known in the
//! one before, so the blame goes to the move that lost the game, even if its refutation lies beyond
//! the search's depth.
//!
//! A first search scores the played move beside the best one. If the played move seems to deserve a
//! mark, both are *checked*: each is made, and the position after it gets a search ten times as
//! long. A rival that fails its check is set aside, and the next best is tried.

mod finding;
#[cfg(test)]
mod tests;

pub(crate) use finding::{Mark, ReviewedMove};

use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Game, MoveIndex},
        position::Position,
        record::Record,
        search::{Limit, Query, Scale, Settings, Variation, Verdict, score},
        spec::Source,
    },
};
use finding::{Finding, is_as_good_as_lost, is_way_out};
use std::ops::ControlFlow;

/// The full search's usual budget for each move of a review.
pub(crate) const REVIEW_NODES: u64 = 200_000;
/// How many rivals are checked before a position is given up.
const MOST_RIVALS: usize = 5;
/// A loss within this many plies is quick. Whether another move lasts longer can then be proven, by
/// a search of every move to that depth.
const QUICK_LOSS: i32 = 6;
/// The solver needs no evaluator, so it visits about this many nodes for each of the search's.
const SOLVER_SPEED: u64 = 10;

type MoveLine = Variation<MoveIndex>;

/// Reviews a game's moves, all but those that were dealt, with a player's evaluator, and returns
/// them in the order of play. `on_move` sees each as it is first judged, the last move first. If it
/// breaks, the earlier moves are left out.
pub(crate) fn review(
    game: &Record<Position>,
    source: &Source,
    settings: &Settings,
    on_move: &mut dyn FnMut(&ReviewedMove) -> ControlFlow<()>,
) -> Result<Vec<ReviewedMove>> {
    let mut position = game.position_after(game.moves.len());
    // The result of the position that has been reached, if it is proven. A game that was resigned
    // may end in such a position.
    let mut proven = best_line(source, &position, settings)?.filter(MoveLine::is_proven);
    // The side for which no defence was found, there or since.
    let mut hopeless_side = None;

    let mut reviewed: Vec<ReviewedMove> = Vec::new();
    for (index, &played) in game.moves.iter().enumerate().skip(game.dealt).rev() {
        position.undo(played, ());
        let side = position.side_to_move();
        let mut comparison = MoveComparison::new(source, settings, &position, played, proven)?;

        // A move that leaves the opponent no defence needs no better one.
        let mut found = None;
        if hopeless_side != Some(!side) {
            found = comparison.judge(hopeless_side == Some(side))?;
            let has_no_defence = matches!(found, Some((Finding::NoTriedMoveHolds, _)));
            hopeless_side = has_no_defence.then_some(side);
        }
        proven = comparison.proven_value();

        let (finding, best) = found.unzip();
        let best = best.as_ref().unwrap_or(&comparison.played);
        let judged = ReviewedMove {
            ply: index + 1,
            side,
            played,
            played_evaluation: comparison.scale.evaluate_line(&comparison.played),
            best_line: best.moves.clone(),
            best_evaluation: comparison.scale.evaluate_line(best),
            finding,
        };

        // After a move that wins by force every reply loses, whatever its own search thought.
        if judged.played_evaluation.forced_result() > 0
            && let Some(reply) = reviewed.last_mut()
        {
            reply.excuse();
        }
        let flow = on_move(&judged);
        reviewed.push(judged);
        if flow.is_break() {
            break;
        }
    }
    reviewed.reverse();
    Ok(reviewed)
}

/// One move of a game, and those of its rivals that have been scored so far. Each search is a fresh
/// one, with an empty table.
struct MoveComparison<'a> {
    source: &'a Source,
    settings: &'a Settings,
    scale: Scale,
    position: &'a Position,
    played: MoveLine,
    /// The rivals that have been checked.
    checked: Vec<MoveLine>,
    /// The best of the moves that were left when the last search began.
    best_other: Option<MoveLine>,
}

impl<'a> MoveComparison<'a> {
    /// Scores the played move and the best other one. They are scored in one search, because an
    /// evaluator need not agree with itself across the two turns.
    fn new(
        source: &'a Source,
        settings: &'a Settings,
        position: &'a Position,
        played: MoveIndex,
        proven_reply: Option<MoveLine>,
    ) -> Result<Self> {
        let query = Query {
            played: Some(played),
            known: Vec::from_iter(proven_reply.map(|reply| preceded_by(played, &reply))),
            ..Query::best(1)
        };
        let mut engine = position.analysis_engine(source)?;
        let mut lines = engine.score_moves(settings, &query)?.lines;
        let place = lines.iter().position(|line| line.moves[0] == played);
        let place = place.ok_or_else(|| Error::new(ErrorKind::Player, "a move got no score"))?;
        Ok(Self {
            source,
            settings,
            scale: engine.scale()?,
            position,
            played: lines.remove(place),
            checked: Vec::new(),
            best_other: lines.into_iter().next(),
        })
    }

    fn rivals(&self) -> impl Iterator<Item = &MoveLine> {
        self.checked.iter().chain(&self.best_other)
    }

    fn all(&self) -> impl Iterator<Item = &MoveLine> {
        self.rivals().chain([&self.played])
    }

    fn has_margins(&self) -> bool {
        self.position.remaining_plies().is_some()
    }

    /// The position's own result, if it is proven.
    fn proven_value(&self) -> Option<MoveLine> {
        let mut best = self.all().max_by_key(|line| line.score)?.clone();
        best.is_exact = self.all().all(|line| line.is_exact);
        best.is_proven().then_some(best)
    }

    /// What there is to say of the played move, with the move that should have been played.
    /// `is_hopeless` says that it led to a position in which its side found no defence.
    fn judge(&mut self, is_hopeless: bool) -> Result<Option<(Finding, MoveLine)>> {
        let (scale, has_margins) = (self.scale, self.has_margins());
        let finding = |played: &MoveLine, rival: &MoveLine| {
            let [mine, other] = [played, rival].map(|line| scale.evaluate_line(line));
            if is_hopeless && !played.is_proven() && is_way_out(mine, other) {
                return Some(Finding::LeavesNoDefence);
            }
            Finding::between(mine, other, has_margins)
        };
        let promising_rival = |this: &Self| {
            let rival = this.best_other.clone();
            rival.filter(|rival| finding(&this.played, rival).is_some())
        };

        if is_hopeless && self.best_other.is_none() {
            self.find_next_rival()?;
        }
        if promising_rival(self).is_some() {
            self.played = self.check(&self.played)?;
        }
        while self.checked.len() < MOST_RIVALS
            && let Some(rival) = promising_rival(self)
        {
            let rival = self.check(&rival)?;
            self.checked.push(rival.clone());
            if let Some(finding) = finding(&self.played, &rival) {
                return Ok(Some((finding, rival)));
            }
            self.find_next_rival()?;
        }
        if is_hopeless || score::is_loss(self.played.score) {
            return self.judge_lost_position();
        }
        Ok(None)
    }

    /// Finds the best move that has been neither played nor checked.
    fn find_next_rival(&mut self) -> Result<()> {
        let query = Query {
            known: [std::slice::from_ref(&self.played), &self.checked].concat(),
            ..Query::best(1)
        };
        let mut engine = self.position.analysis_engine(self.source)?;
        let lines = engine.score_moves(self.settings, &query)?.lines;
        self.best_other = lines.into_iter().find(|line| !query.is_known(line));
        Ok(())
    }

    /// What to say of a losing move that has no better rival: that it loses much sooner than it had
    /// to, or that the others lose too.
    fn judge_lost_position(&self) -> Result<Option<(Finding, MoveLine)>> {
        let is_lost = |line: &MoveLine| is_as_good_as_lost(self.scale.evaluate_line(line));
        let lost = self.rivals().filter(|line| is_lost(line));
        if let Some(longest) = lost.max_by_key(|line| line.score)
            && self.holds_out_longer(longest)?
        {
            return Ok(Some((Finding::LosesSooner, longest.clone())));
        }

        let is_given_up = self.checked.len() == MOST_RIVALS && self.checked.iter().all(is_lost);
        let finding = if self.all().all(|line| score::is_loss(line.score)) {
            Finding::EveryMoveLoses
        } else if is_given_up || self.all().all(is_lost) {
            Finding::NoTriedMoveHolds
        } else {
            return Ok(None);
        };
        Ok(Some((finding, self.played.clone())))
    }

    /// Whether the played move loses quickly, and `rival` lasts at least twice as long.
    fn holds_out_longer(&self, rival: &MoveLine) -> Result<bool> {
        let Some(soon) = plies_to_lose(&self.played).filter(|&plies| plies <= QUICK_LOSS) else {
            return Ok(false);
        };
        if score::is_loss(rival.score) && plies_to_lose(rival) < Some(2 * soon) {
            return Ok(false);
        }
        // The plies in which a search of the position after a move finds that it loses, if any.
        let lasts = |line: &MoveLine, settings: &Settings| -> Result<i32> {
            let reply = best_line(self.source, &self.after(line), settings)?;
            let plies = reply.and_then(|reply| plies_to_lose(&preceded_by(line.moves[0], &reply)));
            Ok(plies.unwrap_or(i32::MAX))
        };

        // A proof says how long a loss takes at most, so the longer search must agree on the order.
        // Only a search of every move shows that the rival has no loss as quick.
        let longer = &self.settings.ten_times_as_long();
        let every_move = &Settings::depth((soon - 1) as u8);
        Ok(
            lasts(rival, longer)? > lasts(&self.played, longer)?
                && lasts(rival, every_move)? > soon,
        )
    }

    /// A move's line after a longer search of the position that it leads to.
    fn check(&self, line: &MoveLine) -> Result<MoveLine> {
        if line.is_exact || (line.is_proven() && !self.has_margins()) {
            return Ok(line.clone());
        }
        let next = self.after(line);
        let settings = self.settings.ten_times_as_long();
        let reply = match solution(&next, &settings) {
            Some(solution) => Some(solution),
            None => best_line(self.source, &next, &settings)?,
        };
        // Only a chance of winning means the same for both sides.
        let can_estimate = self.scale.gives_chance && !line.is_proven();
        let reply = reply.filter(|reply| reply.is_proven() || can_estimate);
        Ok(reply.map_or(line.clone(), |reply| preceded_by(line.moves[0], &reply)))
    }

    /// The position after a line's first move.
    fn after(&self, line: &MoveLine) -> Position {
        let mut next = self.position.clone();
        next.play_unchecked(line.moves[0]);
        next
    }
}

/// The best line of a position. A finished game has none.
fn best_line(source: &Source, position: &Position, limits: &Settings) -> Result<Option<MoveLine>> {
    if position.outcome().is_some() {
        return Ok(None);
    }
    let mut engine = position.analysis_engine(source)?;
    let found = engine.score_moves(limits, &Query::best(1))?;
    Ok(found.lines.into_iter().next())
}

/// The solver's line, in a game with margins whose end is near enough.
fn solution(position: &Position, settings: &Settings) -> Option<MoveLine> {
    let nodes = settings.limit.expected_nodes().saturating_mul(SOLVER_SPEED);
    // A tree at least doubles with each ply.
    if position.remaining_plies()? > nodes.max(1).ilog2() as usize {
        return None;
    }
    position.solve(Limit::Nodes(nodes)).map(|(line, _)| line)
}

/// The line of a move, from the best line of the position after it.
fn preceded_by(mv: MoveIndex, reply: &MoveLine) -> MoveLine {
    MoveLine {
        score: score::before_move(reply.score),
        is_exact: reply.is_exact,
        moves: [&[mv], reply.moves.as_slice()].concat(),
    }
}

/// How long a loss takes at most, unless it is a loss by a margin, where time does not matter.
fn plies_to_lose(line: &MoveLine) -> Option<i32> {
    match Verdict::new(line.score, 1.0) {
        Verdict::Decided {
            margin: -1, plies, ..
        } => Some(plies),
        _ => None,
    }
}
