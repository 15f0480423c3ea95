//! Compares one move of a game with its rivals.
//!
//! A first search scores the played move beside the best one. If the played move seems to deserve a
//! mark, both are *checked*: each is made, and the position after it gets a search ten times as
//! long. A rival that fails its check is set aside, and the next best is tried.

use super::finding::{Finding, ReviewedMove, is_as_good_as_lost, is_way_out};
use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::Score,
        game::{Game, MoveIndex, Side},
        position::Position,
        search::{
            Limit, Query, Scale, Settings, Variation,
            score::{self, Verdict},
        },
        spec::Source,
    },
};

/// How many rivals are checked before a position is given up.
const MOST_RIVALS: usize = 5;
/// A loss within this many plies is quick. Whether another move lasts longer can then be proven, by
/// a search of every move to that depth.
const QUICK_LOSS: i32 = 6;
/// The solver needs no evaluator, so it visits about this many nodes for each of the search's.
const SOLVER_SPEED: u64 = 10;

type Line = Variation<MoveIndex>;

/// What the later moves of the game have shown about the position that they began in.
pub(super) struct Hindsight {
    /// Its forced or exact result, as the best line.
    pub proven: Option<Line>,
    /// The side for which no defence was found, there or since.
    pub hopeless_side: Option<Side>,
}

pub(super) struct Comparer<'a> {
    source: &'a Source,
    settings: Settings,
    scale: Scale,
    has_margins: bool,
}

/// The moves of a position that have been scored so far.
struct Scored {
    played: Line,
    /// The rivals that have been checked.
    checked: Vec<Line>,
    /// The best of the moves that were left when the last search began.
    best_other: Option<Line>,
}

impl Scored {
    fn rivals(&self) -> impl Iterator<Item = &Line> {
        self.checked.iter().chain(&self.best_other)
    }

    fn all(&self) -> impl Iterator<Item = &Line> {
        self.rivals().chain([&self.played])
    }

    /// The position's own result, if it is proven.
    fn proven_value(&self) -> Option<Line> {
        let best = self.all().max_by_key(|line| line.score)?;
        let value = Line {
            is_exact: self.all().all(|line| line.is_exact),
            ..best.clone()
        };
        value.is_proven().then_some(value)
    }
}

impl<'a> Comparer<'a> {
    pub(super) fn new(
        position: &Position,
        source: &'a Source,
        settings: &Settings,
    ) -> Result<Self> {
        Ok(Self {
            source,
            settings: *settings,
            scale: position.analysis_engine(source)?.scale()?,
            has_margins: position.remaining_plies().is_some(),
        })
    }

    /// Judges the move `played` in `position`, and takes `hindsight` back by that move.
    pub(super) fn judge(
        &self,
        position: &Position,
        ply: usize,
        played: MoveIndex,
        hindsight: &mut Hindsight,
    ) -> Result<ReviewedMove> {
        let side = position.side_to_move();
        let mut scored = self.first_look(position, played, hindsight.proven.as_ref())?;

        // A move that leaves the opponent no defence needs no better one.
        let mut found = None;
        if hindsight.hopeless_side != Some(!side) {
            let is_hopeless = hindsight.hopeless_side == Some(side);
            found = self.find_better(position, &mut scored, is_hopeless)?;
            let is_lost = is_hopeless || score::is_loss(scored.played.score);
            if found.is_none() && is_lost {
                found = self.judge_lost_position(position, &scored)?;
            }
            let has_no_defence = matches!(found, Some((Finding::NoTriedMoveHolds, _)));
            hindsight.hopeless_side = has_no_defence.then_some(side);
        }
        hindsight.proven = scored.proven_value();

        let (finding, best) = found.unzip();
        let best = best.as_ref().unwrap_or(&scored.played);
        Ok(ReviewedMove {
            ply,
            side,
            played,
            played_evaluation: self.scale.evaluate_line(&scored.played),
            best_line: best.moves.clone(),
            best_evaluation: self.scale.evaluate_line(best),
            finding,
        })
    }

    /// Scores the played move and the best other one. They are scored in one search, because an
    /// evaluator need not agree with itself across the two turns.
    fn first_look(
        &self,
        position: &Position,
        played: MoveIndex,
        later: Option<&Line>,
    ) -> Result<Scored> {
        let query = Query {
            played: Some(played),
            known: Vec::from_iter(later.map(|line| preceded_by(played, line))),
            ..Query::best(1)
        };
        let mut lines = self.lines(position, &self.settings, &query)?;
        let place = lines.iter().position(|line| line.moves[0] == played);
        let place = place.ok_or_else(|| Error::new(ErrorKind::Player, "a move got no score"))?;
        Ok(Scored {
            played: lines.remove(place),
            checked: Vec::new(),
            best_other: lines.into_iter().next(),
        })
    }

    /// A rival that is still clearly better than the played move once both are checked.
    fn find_better(
        &self,
        position: &Position,
        scored: &mut Scored,
        is_hopeless: bool,
    ) -> Result<Option<(Finding, Line)>> {
        let finding = |played: &Line, rival: &Line| {
            let [mine, other] = [played, rival].map(|line| self.scale.evaluate_line(line));
            if is_hopeless && !played.is_proven() && is_way_out(mine, other) {
                return Some(Finding::LeavesNoDefence);
            }
            Finding::between(mine, other, self.has_margins)
        };
        let is_promising = |scored: &Scored| {
            let rival = scored.best_other.as_ref();
            rival.is_some_and(|rival| finding(&scored.played, rival).is_some())
        };
        if is_hopeless && scored.best_other.is_none() {
            scored.best_other = self.next_rival(position, scored)?;
        }
        if !is_promising(scored) {
            return Ok(None);
        }

        scored.played = self.check(position, &scored.played)?;
        while is_promising(scored)
            && scored.checked.len() < MOST_RIVALS
            && let Some(rival) = &scored.best_other
        {
            let rival = self.check(position, rival)?;
            scored.checked.push(rival.clone());
            if let Some(finding) = finding(&scored.played, &rival) {
                return Ok(Some((finding, rival)));
            }
            scored.best_other = self.next_rival(position, scored)?;
        }
        Ok(None)
    }

    /// The best move that has been neither played nor checked.
    fn next_rival(&self, position: &Position, scored: &Scored) -> Result<Option<Line>> {
        let query = Query {
            known: [std::slice::from_ref(&scored.played), &scored.checked].concat(),
            ..Query::best(1)
        };
        let lines = self.lines(position, &self.settings, &query)?;
        Ok(lines.into_iter().find(|line| !query.is_known(line)))
    }

    /// What to say of a losing move that has no better rival: that it loses much sooner than it had
    /// to, or that the others lose too.
    fn judge_lost_position(
        &self,
        position: &Position,
        scored: &Scored,
    ) -> Result<Option<(Finding, Line)>> {
        let is_lost = |line: &Line| is_as_good_as_lost(self.scale.evaluate_line(line));
        let lost = scored.rivals().filter(|line| is_lost(line));
        if let Some(longest) = lost.max_by_key(|line| line.score)
            && self.holds_out_longer(position, longest, &scored.played)?
        {
            return Ok(Some((Finding::LosesSooner, longest.clone())));
        }

        let is_given_up = scored.checked.len() == MOST_RIVALS && scored.checked.iter().all(is_lost);
        let finding = if scored.all().all(|line| score::is_loss(line.score)) {
            Finding::EveryMoveLoses
        } else if is_given_up || scored.all().all(is_lost) {
            Finding::NoTriedMoveHolds
        } else {
            return Ok(None);
        };
        Ok(Some((finding, scored.played.clone())))
    }

    /// Whether `played` loses quickly, and `rival` lasts at least twice as long.
    fn holds_out_longer(&self, position: &Position, rival: &Line, played: &Line) -> Result<bool> {
        let Some(soon) = plies_to_lose(played.score).filter(|&plies| plies <= QUICK_LOSS) else {
            return Ok(false);
        };
        if score::is_loss(rival.score) && plies_to_lose(rival.score) < Some(2 * soon) {
            return Ok(false);
        }
        // The plies in which a search of the position after a move finds that it loses, if any.
        let lasts = |line: &Line, settings: &Settings| -> Result<i32> {
            let reply = self.proven_value(&after(position, line), settings)?;
            let plies = reply.and_then(|reply| plies_to_lose(score::before_move(reply.score)));
            Ok(plies.unwrap_or(i32::MAX))
        };

        // A proof says how long a loss takes at most, so the longer search must agree on the order.
        // Only a search of every move shows that the rival has no loss as quick.
        let longer = self.settings.ten_times_as_long();
        let every_move = Settings::depth((soon - 1) as u8);
        Ok(lasts(rival, &longer)? > lasts(played, &longer)? && lasts(rival, &every_move)? > soon)
    }

    /// A move's line after a longer search of the position that it leads to.
    fn check(&self, position: &Position, line: &Line) -> Result<Line> {
        if line.is_exact || (line.is_proven() && !self.has_margins) {
            return Ok(line.clone());
        }
        let next = after(position, line);
        let settings = self.settings.ten_times_as_long();
        let reply = match self.solution(&next, &settings)? {
            Some(solution) => Some(solution),
            None => self.best_line(&next, &settings)?,
        };
        // Only a chance of winning means the same for both sides.
        let is_comparable =
            |reply: &Line| reply.is_proven() || (self.scale.gives_chance && !line.is_proven());
        let checked = reply
            .filter(is_comparable)
            .map(|reply| preceded_by(line.moves[0], &reply));
        Ok(checked.unwrap_or_else(|| line.clone()))
    }

    /// The solver's line, in a game with margins whose end is near enough.
    fn solution(&self, position: &Position, settings: &Settings) -> Result<Option<Line>> {
        let nodes = settings.limit.expected_nodes().saturating_mul(SOLVER_SPEED);
        // A tree at least doubles with each ply.
        let reach = nodes.max(1).ilog2() as usize;
        if position.remaining_plies().is_none_or(|plies| plies > reach) {
            return Ok(None);
        }
        let solution = position.solve(Limit::Nodes(nodes));
        Ok(solution.map(|solution| Line {
            score: solution.score(),
            is_exact: true,
            moves: solution.line,
        }))
    }

    /// A position's best line, if this search proves its result.
    pub(super) fn proven_value(
        &self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Option<Line>> {
        Ok(self.best_line(position, settings)?.filter(Line::is_proven))
    }

    fn best_line(&self, position: &Position, settings: &Settings) -> Result<Option<Line>> {
        Ok(self
            .lines(position, settings, &Query::best(1))?
            .into_iter()
            .next())
    }

    /// The lines of a fresh search, the best first. A finished game has none.
    fn lines(
        &self,
        position: &Position,
        settings: &Settings,
        query: &Query<MoveIndex>,
    ) -> Result<Vec<Line>> {
        if position.outcome().is_some() {
            return Ok(Vec::new());
        }
        let mut engine = position.analysis_engine(self.source)?;
        Ok(engine.score_moves(settings, query)?.lines)
    }
}

/// The position after a line's first move.
fn after(position: &Position, line: &Line) -> Position {
    let mut next = position.clone();
    next.play_unchecked(line.moves[0]);
    next
}

/// The line of a move, from the best line of the position after it.
fn preceded_by(mv: MoveIndex, reply: &Line) -> Line {
    Line {
        score: score::before_move(reply.score),
        is_exact: reply.is_exact,
        moves: [&[mv], reply.moves.as_slice()].concat(),
    }
}

/// How long a loss takes at most, unless it is a loss by a margin, where time does not matter.
fn plies_to_lose(score: Score) -> Option<i32> {
    match Verdict::new(score, 1.0) {
        Verdict::Decided {
            margin: -1, plies, ..
        } => Some(plies),
        _ => None,
    }
}
