//! Openings that favour neither side.

use crate::{
    Result,
    core::{
        game::{Game, Outcome, Side, Tactics},
        random::{Purpose, Stream, Streams},
        search::{DynEvaluator, DynSearcher, Settings, score::Verdict},
    },
};
use rand::{RngExt, seq::IndexedRandom};
use rayon::prelude::*;
use std::{collections::HashSet, ops::RangeInclusive};

const PLAYOUTS: i32 = 40;
/// The most by which one side's wins may exceed the other's: in the end, and on the way there.
const FINAL_LEAD: i32 = 4;
const PASSING_LEAD: i32 = 7;
/// Playouts differ because each of their first moves is any of the best few.
const NOISY_PLIES: usize = 6;
const NOISY_CHOICES: usize = 3;
const LONGEST_PLAYOUT: usize = 200;
const FORCED_WIN_DEPTH: u8 = 4;
/// The search gives up after this many candidates in a row, as a small game runs out of openings.
const PATIENCE: u64 = 2000;

/// Tells how level a position is by playing it out against itself.
pub(crate) struct Judge<G: Game> {
    pub evaluator: DynEvaluator<G>,
    pub settings: Settings,
}

impl<G: Game> Judge<G> {
    /// Up to `count` different level openings, of which a smaller count gives the first ones.
    /// `watch` hears how many there are so far, and may stop the work with an error.
    pub(crate) fn openings(
        &self,
        start: &G,
        plies: RangeInclusive<usize>,
        count: usize,
        seed: u64,
        watch: &mut dyn FnMut(usize) -> Result<()>,
    ) -> Result<Vec<Vec<G::Move>>> {
        let (streams, batch) = (
            Streams::new(seed, 0, Purpose::Balance),
            16 * rayon::current_num_threads() as u64,
        );
        let (mut openings, mut seen, mut next, mut last_kept) = (Vec::new(), HashSet::new(), 0, 0);
        loop {
            let judge = |number| {
                let mut stream = streams.get(number);
                let (moves, position) =
                    scattered_opening(start, stream.random_range(plies.clone()), &mut stream)?;
                (!seen.contains(&position.key()) && self.is_level(&position, &mut stream))
                    .then(|| (moves, position.key()))
            };
            let verdicts: Vec<_> = (next..next + batch).into_par_iter().map(judge).collect();
            for (number, verdict) in (next..).zip(verdicts) {
                if openings.len() == count || number - last_kept > PATIENCE {
                    return Ok(openings);
                }
                if let Some((moves, _)) = verdict.filter(|&(_, key)| seen.insert(key)) {
                    openings.push(moves);
                    last_kept = number;
                }
            }
            next += batch;
            watch(openings.len())?;
        }
    }

    fn is_level(&self, position: &G, stream: &mut Stream) -> bool {
        let mut lead = 0;
        let stays_close = self
            .playouts(position, stream)
            .take(PLAYOUTS as usize)
            .all(|result| {
                lead += result;
                lead.abs() <= PASSING_LEAD
            });
        stays_close && lead.abs() <= FINAL_LEAD && !self.has_forced_win(position)
    }

    fn has_forced_win(&self, position: &G) -> bool {
        let settings = Settings::depth(FORCED_WIN_DEPTH)
            .with_beam(self.settings.beam)
            .with_threats(true);
        let analysis = self
            .evaluator
            .searcher(position, position.side_to_move())
            .search(&settings, None);
        analysis
            .is_none_or(|found| matches!(Verdict::new(found.score, 1.0), Verdict::Decided { .. }))
    }

    /// The results of endless noisy games from `position`: 1, 0 or -1 for the first side.
    pub(crate) fn playouts(&self, position: &G, stream: &mut Stream) -> impl Iterator<Item = i32> {
        let mut searchers = Side::BOTH.map(|side| self.evaluator.searcher(position, side));
        std::iter::repeat_with(move || {
            self.play_out(position.clone(), &mut searchers, stream)
                .sign(Side::First)
        })
    }

    fn play_out(
        &self,
        mut position: G,
        searchers: &mut [Box<dyn DynSearcher<G>>; 2],
        stream: &mut Stream,
    ) -> Outcome {
        Side::BOTH
            .into_iter()
            .for_each(|side| searchers[side.index()].reset(&position, side));
        for ply in 0..LONGEST_PLAYOUT {
            if position.outcome().is_some() {
                break;
            }
            let searcher = &mut searchers[position.side_to_move().index()];
            let is_free =
                || position.tactics() == Tactics::Open && !position.defences(&mut Vec::new());
            let choice = if ply < NOISY_PLIES && is_free() {
                let mut ranked = searcher.ranked_moves();
                ranked.truncate(NOISY_CHOICES);
                ranked.choose(stream).map(|&(mv, _)| mv)
            } else {
                searcher
                    .search(&self.settings, None)
                    .map(|analysis| analysis.best)
            };
            let Some(mv) = choice else { break };
            position.play_unchecked(mv);
            searchers
                .iter_mut()
                .for_each(|searcher| searcher.follow(mv));
        }
        position.outcome().unwrap_or(Outcome::Draw)
    }
}

/// Any legal move and then random candidates, which in gomoku makes a cluster anywhere on the
/// board. `None` if the game ends.
pub(crate) fn scattered_opening<G: Game>(
    start: &G,
    plies: usize,
    stream: &mut Stream,
) -> Option<(Vec<G::Move>, G)> {
    let (mut position, mut moves, mut choices) = (start.clone(), Vec::new(), Vec::new());
    for ply in 0..plies {
        choices.clear();
        if ply == 0 {
            position.legal_moves(&mut choices)
        } else {
            position.candidates(&mut choices)
        }
        let &mv = choices.choose(stream)?;
        position.play_unchecked(mv);
        moves.push(mv);
    }
    position.outcome().is_none().then_some((moves, position))
}
