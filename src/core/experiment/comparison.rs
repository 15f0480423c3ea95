//! Groups of runs, compared.

use super::{
    collection::Collection,
    curve::{self, CurvePoint},
    grouping::{Grouping, RunGroup},
    matches::{HeadToHead, Measure, OnProgress, unequal_terms},
    replicate::Replicate,
    roster::{Failure, Roster},
    statistics::{Estimate, Measurement, Test, mean},
};
use crate::{
    Error, Result,
    core::{arena::schedule, error::printable, registry::Registry},
};
use std::{ops::ControlFlow, path::PathBuf};

const MOST_GROUPS: usize = 200;
/// With fewer seeds, only very large differences can show.
const ENOUGH_SEEDS: usize = 5;
/// Budgets that differ by more than this factor make a comparison unfair.
const BUDGET_TOLERANCE: f64 = 1.1;

/// The best so many groups meet head to head.
const MOST_PLAYERS: usize = 8;
/// Unless told otherwise, they play one game for every so many of training, within these limits.
const TRAINING_GAMES_PER_GAME: u64 = 40;
const LEAST_MEETING_GAMES: u64 = 40;
const MOST_MEETING_GAMES: u64 = 1000;

pub(crate) struct Comparison {
    /// The keys in which the groups differ.
    pub keys: Vec<String>,
    /// In the order in which they were given. There is at least one.
    pub groups: Vec<Group>,
    /// One for every two groups.
    pub differences: Vec<Difference>,
    pub measure: Measure,
    /// The keys that make the runs' own measurements, and so their curves, mean different things.
    pub unequal_terms: Vec<String>,
    pub head_to_head: Option<HeadToHead>,
    /// The runs of sweeps that diverged, which are in no group.
    pub failures: Vec<Failure>,
    /// What the reader must know in order not to be misled.
    pub cautions: Vec<String>,
}

/// Runs that differ only in their seeds.
pub(crate) struct Group {
    pub name: String,
    /// Its value of each of the comparison's keys.
    pub values: Vec<String>,
    pub folder: PathBuf,
    pub runs: Vec<Replicate>,
    /// Each run's final score.
    finals: Vec<Measurement>,
    pub estimate: Estimate,
    pub curve: Vec<CurvePoint>,
}

/// How far the mean score of group `a` is above that of group `b`.
#[derive(Clone, Copy)]
pub(crate) struct Difference {
    pub a: usize,
    pub b: usize,
    pub value: f64,
    /// There is none if either group has a single run.
    pub test: Option<Test>,
}

impl Difference {
    pub(crate) fn is_significant(&self) -> bool {
        self.test.is_some_and(|test| test.is_significant())
    }

    /// The same difference, turned so that it is not negative.
    pub(crate) fn higher_first(&self) -> Self {
        if self.value >= 0.0 {
            return *self;
        }
        let turned = |test: Test| Test {
            low: -test.high,
            high: -test.low,
            ..test
        };
        Self {
            a: self.b,
            b: self.a,
            value: -self.value,
            test: self.test.map(turned),
        }
    }

    /// The corrected p-value, as tables show it.
    pub(crate) fn p_in_words(&self) -> String {
        match self.test.map(|test| test.p) {
            Some(..0.001) => "<0.001".to_owned(),
            Some(p) => format!("{p:.3}"),
            None => "-".to_owned(),
        }
    }
}

impl Group {
    fn new(group: RunGroup, finals: Vec<Measurement>) -> Self {
        Self {
            name: group.name,
            values: group.values,
            folder: group.folder,
            curve: curve::of_runs(&group.runs),
            runs: group.runs,
            estimate: Estimate::of_scores(&finals),
            finals,
        }
    }

    /// Each run's final score.
    pub(crate) fn scores(&self) -> Vec<f64> {
        self.finals.iter().map(|one| one.score).collect()
    }

    /// The tournament games of one of its runs, on average.
    pub(crate) fn mean_games(&self) -> f64 {
        mean(self.runs.iter().map(|run| run.tournament_games as f64))
    }

    /// Which run has the highest final score; the first, among equals.
    fn best_run(&self) -> usize {
        let scores = self.scores();
        (0..scores.len())
            .min_by(|&a, &b| scores[b].total_cmp(&scores[a]))
            .unwrap_or(0)
    }
}

impl Comparison {
    /// Compares the runs. `games` is for each meeting of two groups' best genomes.
    pub(crate) fn of(
        registry: &Registry,
        collections: &[Collection],
        games: Option<u64>,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Self> {
        let roster = Roster::of(registry, collections)?;
        Self::of_roster(registry, roster, games, on_progress)
    }

    /// Compares the finished runs, if there are any and no game has to be played for that.
    pub(crate) fn without_play(registry: &Registry, roster: Roster<'_>) -> Result<Option<Self>> {
        let runs: Vec<&Replicate> = roster.runs().collect();
        let have_finished = runs.iter().any(|run| run.is_finished);
        if !have_finished || Measure::for_runs(registry, &runs).is_fresh {
            return Ok(None);
        }
        let on_progress = &mut |_, _| ControlFlow::Continue(());
        Self::of_roster(registry, roster, Some(0), on_progress).map(Some)
    }

    fn of_roster(
        registry: &Registry,
        roster: Roster<'_>,
        games: Option<u64>,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Self> {
        roster.check_any_run()?;
        let Grouping { keys, groups } = Grouping::of(roster.sources);
        check_groups(&groups)?;

        let runs: Vec<&Replicate> = groups.iter().flat_map(|group| &group.runs).collect();
        let unequal_terms = unequal_terms(&runs);
        let measure = Measure::for_runs(registry, &runs);
        let mut scores = measure.scores(registry, &runs, on_progress)?.into_iter();
        let with_scores = |group: RunGroup| {
            let own_scores = scores.by_ref().take(group.runs.len()).collect();
            Group::new(group, own_scores)
        };
        let groups: Vec<Group> = groups.into_iter().map(with_scores).collect();

        let mut comparison = Self {
            keys,
            differences: differences(&groups),
            groups,
            measure,
            unequal_terms,
            head_to_head: None,
            failures: roster.failures,
            cautions: Vec::new(),
        };
        comparison.cautions = comparison.find_cautions(roster.cautions);
        comparison.head_to_head = comparison.play_head_to_head(games, on_progress)?;
        Ok(comparison)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Replicate> {
        self.groups.iter().flat_map(|group| &group.runs)
    }

    /// The groups' indices, from the highest mean score to the lowest.
    pub(crate) fn ranking(&self) -> Vec<usize> {
        let mean = |index: usize| self.groups[index].estimate.mean;
        let mut order: Vec<usize> = (0..self.groups.len()).collect();
        order.sort_by(|&a, &b| mean(b).total_cmp(&mean(a)));
        order
    }

    /// The differences, with the clearest first.
    pub(crate) fn clearest_differences(&self) -> Vec<&Difference> {
        let p = |one: &Difference| one.test.map_or(f64::INFINITY, |test| test.p_uncorrected);
        let mut differences: Vec<&Difference> = self.differences.iter().collect();
        differences.sort_by(|a, b| p(a).total_cmp(&p(b)));
        differences
    }

    /// The answer in a sentence.
    pub(crate) fn verdict(&self) -> String {
        let pairs = self.differences.len();
        let clearest = self.clearest_differences();
        let significant = clearest.iter().filter(|one| one.is_significant()).count();
        match clearest.first() {
            None => "There is one group, so there is nothing to compare it with.".to_owned(),
            Some(first) if first.test.is_none() => {
                "There are too few seeds to tell a difference from chance.".to_owned()
            }
            Some(first) if first.is_significant() => {
                let Difference { a, b, value, .. } = first.higher_first();
                let [a, b] = [a, b].map(|index| &self.groups[index].name);
                format!(
                    "Pairs that differ beyond noise: {significant} of {pairs}. \
                     Most clearly, {a} scores {value:.3} above {b}."
                )
            }
            Some(_) => "No two groups differ beyond noise. The intervals show how large a \
                        difference there could still be."
                .to_owned(),
        }
    }

    fn play_head_to_head(
        &self,
        games: Option<u64>,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Option<HeadToHead>> {
        let best_of = |group: usize| (group, self.groups[group].best_run());
        let leaders = self.ranking().into_iter().take(MOST_PLAYERS);
        let players: Vec<(usize, usize)> = leaders.map(best_of).collect();
        let run_of = |&(group, run): &(usize, usize)| &self.groups[group].runs[run];
        let runs: Vec<&Replicate> = players.iter().map(run_of).collect();
        let share_board = runs.iter().all(|run| run.best.setup == runs[0].best.setup);
        if runs.len() < 2 || games == Some(0) || !share_board {
            return Ok(None);
        }

        let meetings = (runs.len() * (runs.len() - 1) / 2) as u64;
        let trained = self.runs().map(|run| run.tournament_games);
        let affordable = trained.fold(0, u64::saturating_add) / TRAINING_GAMES_PER_GAME / meetings;
        let games = games.unwrap_or(affordable.clamp(LEAST_MEETING_GAMES, MOST_MEETING_GAMES));
        let table = self
            .measure
            .round_robin(&runs, games.next_multiple_of(2), on_progress)?;
        Ok(Some(HeadToHead { players, table }))
    }

    /// Adds to the cautions about single runs.
    fn find_cautions(&self, mut cautions: Vec<String>) -> Vec<String> {
        let fewest = self.groups.iter().map(|group| group.runs.len()).min();
        if let Some(fewest @ ..ENOUGH_SEEDS) = fewest {
            let consequence = match fewest {
                1 => "a group of one run has no interval and no test",
                _ => "only a very large difference can show",
            };
            cautions.push(format!(
                "Too few seeds ({fewest}): {consequence}. Train {ENOUGH_SEEDS} or more, with --seeds."
            ));
        }
        if !self.failures.is_empty() {
            cautions.push(format!(
                "Runs that diverged: {}. They have no score, so the other seeds of their \
                 combinations flatter those settings.",
                self.failures.len()
            ));
        }
        if self.runs().any(|run| !run.is_finished) {
            cautions.push("Some groups have no finished run, and count as they stand.".to_owned());
        }

        let budgets = || self.groups.iter().map(Group::mean_games);
        let least = budgets().fold(f64::INFINITY, f64::min);
        let most = budgets().fold(0.0, f64::max);
        if most > BUDGET_TOLERANCE * least {
            cautions.push(format!(
                "The budgets are unequal: a run played from {least:.0} to {most:.0} tournament games."
            ));
        }

        let terms = &self.unequal_terms;
        if !terms.is_empty() {
            cautions.push(format!(
                "The groups differ in {}, so their curves do not compare. The final scores were \
                 measured afresh, all with one search, one set of openings and one opponent.",
                terms.join(", ")
            ));
        }
        if terms.iter().any(|key| key.starts_with("board.")) {
            cautions.push(
                "Each group played on its own board, so a difference may be the opponent's."
                    .to_owned(),
            );
        }
        let opponent = &self.measure.config.measure.opponent;
        let has_met = |run: &Replicate| {
            run.was_trained_against(opponent) || run.has_met(&self.measure.opponent)
        };
        if self.runs().any(has_met) {
            cautions.push(format!(
                "Some runs were trained against {}; their scores are no evidence of strength.",
                printable(opponent)
            ));
        }
        cautions
    }
}

fn check_groups(groups: &[RunGroup]) -> Result<()> {
    if groups.len() > MOST_GROUPS {
        let problem = format!("there are {} groups", groups.len());
        return Err(Error::argument(problem).fix(format!("compare at most {MOST_GROUPS}")));
    }
    let game = &groups[0].runs[0].config.game;
    match groups
        .iter()
        .find(|group| group.runs[0].config.game != *game)
    {
        Some(other) => Err(Error::argument(format!(
            "this is not a run of {game}, as the first is"
        ))
        .in_file(&other.folder)
        .fix("compare runs of one game")),
        None => Ok(()),
    }
}

fn differences(groups: &[Group]) -> Vec<Difference> {
    let pair_count = groups.len() * (groups.len() - 1) / 2;
    let difference = |[a, b]: [usize; 2]| Difference {
        a,
        b,
        value: groups[a].estimate.mean - groups[b].estimate.mean,
        test: Test::welch(&groups[a].finals, &groups[b].finals, pair_count),
    };
    schedule::round_robin(groups.len())
        .map(difference)
        .collect()
}
