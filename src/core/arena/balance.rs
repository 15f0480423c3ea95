//! Openings that favour neither side, for matches.
//!
//! Candidates are drawn at random. One is *balanced* if an evaluator, playing it out against itself
//! many times with some variety, wins about as often with either side. That holds for players of its
//! own strength. One is *level* if the champion's deep search finds no advantage for either side.

use super::opening::scattered_opening;
use crate::{
    Result,
    core::{
        engine::Engine,
        game::{Game, Outcome, Side, Tactics},
        parallel,
        random::{Purpose, Stream, Streams},
        search::{DynEvaluator, Settings, score},
    },
};
use rand::{RngExt, seq::IndexedRandom};
use std::{collections::HashSet, ops::RangeInclusive};

/// The nodes of each search of a level opening, and the largest lead that it may find, in log-odds.
/// The short searches spare the long one most candidates.
const LEVEL_TESTS: [(u64, f64); 3] = [(2_000, 0.5), (20_000, 0.35), (200_000, 0.25)];

const PLAYOUTS: usize = 40;
/// The most by which one side's wins may exceed the other's in the end.
const FINAL_LEAD: i32 = 4;
/// A larger lead on the way rejects the candidate at once.
const PASSING_LEAD: i32 = 7;
/// Playouts differ because each of their first moves is any of the best few.
const NOISY_PLIES: usize = 6;
const NOISY_CHOICES: usize = 3;
const LONGEST_PLAYOUT: usize = 200;
const FORCED_WIN_DEPTH: u8 = 4;
/// The search gives up after this many candidates in a row, as a small game runs out of openings.
const PATIENCE: u64 = 2000;
const CANDIDATES_PER_THREAD: u64 = 16;

/// The test that an opening must pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fairness {
    Balanced,
    Level,
}

impl Fairness {
    pub(crate) const ALL: [Self; 2] = [Self::Balanced, Self::Level];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Level => "level",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

/// Tests a candidate, and may draw from its stream.
pub(crate) type IsLevel<'a, G> = dyn Fn(&G, &mut Stream) -> bool + Sync + 'a;

/// Up to `count` different openings that pass the test, of which a smaller count gives the first ones.
/// `watch` hears how many there are so far, and may stop the work with an error.
pub(crate) fn find_openings<G: Game>(
    is_level: &IsLevel<'_, G>,
    start: &G,
    plies: RangeInclusive<usize>,
    count: usize,
    seed: u64,
    watch: &mut dyn FnMut(usize) -> Result<()>,
) -> Result<Vec<Vec<G::Move>>> {
    let streams = Streams::new(seed, 0, Purpose::Balance);
    let batch_size = CANDIDATES_PER_THREAD * rayon::current_num_threads() as u64;
    let mut openings = Vec::new();
    let mut seen_keys = HashSet::new();
    let mut first = 0;
    let mut last_kept = 0;
    loop {
        let try_candidate = |number| {
            let mut stream = streams.get(number);
            let length = stream.random_range(plies.clone());
            let (moves, position) = scattered_opening(start, length, &mut stream)?;
            let key = position.key();
            let is_kept = !seen_keys.contains(&key) && is_level(&position, &mut stream);
            is_kept.then_some((moves, key))
        };
        let candidates = parallel::map(first..first + batch_size, try_candidate);

        // Taken in order, so that the result does not depend on the size of the batch.
        for (number, candidate) in (first..).zip(candidates) {
            if openings.len() == count || number - last_kept > PATIENCE {
                return Ok(openings);
            }
            if let Some((moves, key)) = candidate
                && seen_keys.insert(key)
            {
                openings.push(moves);
                last_kept = number;
            }
        }
        first += batch_size;
        watch(openings.len())?;
    }
}

/// Whether deeper and deeper searches all give both sides about the same chance. The evaluator's
/// output must be the log-odds of winning.
pub(crate) fn is_level_in_search<G: Game>(
    evaluator: &DynEvaluator<G>,
    position: &G,
    stream: &mut Stream,
) -> bool {
    let mut engine = Engine::searching(evaluator.clone(), position);
    let Ok(scale) = engine.scale() else {
        return false;
    };
    LEVEL_TESTS.into_iter().all(|(nodes, largest_lead)| {
        // Training's search never changes, so only a new champion changes the openings.
        let settings = Settings::nodes(nodes).for_training();
        let score = engine
            .choose(&settings, stream, None, None)
            .ok()
            .and_then(|choice| choice.score);
        score.is_some_and(|score| f64::from(score).abs() <= largest_lead * scale.unit)
    })
}

/// Tells how level a position is by playing it out against itself.
pub(crate) struct OpeningJudge<G: Game> {
    pub evaluator: DynEvaluator<G>,
    pub settings: Settings,
}

impl<G: Game> OpeningJudge<G> {
    pub(crate) fn is_level(&self, position: &G, stream: &mut Stream) -> bool {
        let mut lead = 0;
        for result in self.playouts(position, stream).take(PLAYOUTS) {
            lead += result;
            if lead.abs() > PASSING_LEAD {
                return false;
            }
        }
        lead.abs() <= FINAL_LEAD && !self.has_forced_win(position, stream)
    }

    fn has_forced_win(&self, position: &G, stream: &mut Stream) -> bool {
        let settings = Settings::depth(FORCED_WIN_DEPTH)
            .with_beam(self.settings.beam)
            .with_threats(true);
        let choice = self.engine(position).choose(&settings, stream, None, None);
        let score = choice.ok().and_then(|choice| choice.score);
        score.is_none_or(score::is_decided)
    }

    fn engine(&self, position: &G) -> Engine<G> {
        Engine::searching(self.evaluator.clone(), position)
    }

    /// The results of endless noisy games from `position`: 1, 0 or -1 for the first side.
    fn playouts(&self, position: &G, stream: &mut Stream) -> impl Iterator<Item = i32> {
        let mut engines = Side::BOTH.map(|_| self.engine(position));
        std::iter::repeat_with(move || {
            for side in Side::BOTH {
                engines[side.index()].begin(position, &[], side);
            }
            self.play_out(&mut engines, stream).sign(Side::First)
        })
    }

    fn play_out(&self, engines: &mut [Engine<G>; 2], stream: &mut Stream) -> Outcome {
        for ply in 0..LONGEST_PLAYOUT {
            let position = engines[0].position();
            if position.outcome().is_some() {
                break;
            }
            let is_noisy = ply < NOISY_PLIES && has_free_choice(position);
            let engine = &mut engines[position.side_to_move().index()];
            let choice = if is_noisy {
                let mut ranked = engine.ranked_moves().unwrap_or_default();
                ranked.truncate(NOISY_CHOICES);
                ranked.choose(stream).map(|&(mv, _)| mv)
            } else {
                let choice = engine.choose(&self.settings, stream, None, None);
                choice.ok().map(|choice| choice.mv)
            };
            let Some(mv) = choice else {
                break;
            };
            engines.iter_mut().for_each(|engine| engine.follow(mv));
        }
        engines[0].position().outcome().unwrap_or(Outcome::Draw)
    }
}

/// Whether the side to move has neither a win at hand nor a threat to answer.
fn has_free_choice<G: Game>(position: &G) -> bool {
    position.tactics() == Tactics::Open && !position.defences(&mut Vec::new())
}
