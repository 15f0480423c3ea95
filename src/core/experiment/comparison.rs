//! Groups of runs, compared: final scores on equal terms, the differences between them, and the
//! best genomes head to head.

use super::{
    group::RunGroup,
    replicate::{MEASURED_OPPONENT, Replicate},
    roster::Roster,
    statistics::{Measurement, WelchTest, mean_score, sorted_by},
};
use crate::{
    Result,
    core::{
        arena::{Contest, CrossTable, schedule},
        config::Config,
        error::printable,
        registry::Registry,
        state::{EarlyStop, Opponent},
        train::{OnProgress, command_of, measure_conditions, play_all},
    },
};
use std::{collections::BTreeSet, slice};

/// With fewer seeds, only very large differences can show.
const ENOUGH_SEEDS: usize = 5;
/// Budgets that differ by more than this factor make a comparison unfair.
const BUDGET_TOLERANCE: f64 = 1.1;
/// A run that is measured afresh plays at least this many games.
const LEAST_MEASURE_GAMES: usize = 400;

/// The best so many groups meet head to head.
const MOST_PLAYERS: usize = 8;
/// Unless told otherwise, they play one game for every so many of training, within these limits.
const TRAINING_GAMES_PER_GAME: u64 = 40;
const LEAST_MEETING_GAMES: u64 = 40;
const MOST_MEETING_GAMES: u64 = 1000;

pub(crate) struct Comparison {
    /// It has at least one group.
    pub roster: Roster,
    /// How every final score was found. Its search, openings and random moves are those of every
    /// match, and its `measure.games` is even.
    pub terms: Config,
    /// The keys that make the runs' own measurements, and so their curves, mean different things.
    pub unequal_terms: Vec<String>,
    /// A round-robin among the best genomes of the [`Self::leaders`].
    pub head_to_head: Option<CrossTable>,
}

/// How far the mean score of group `a` is above that of group `b`.
#[derive(Clone)]
pub(crate) struct Difference {
    pub a: String,
    pub b: String,
    pub value: f64,
    /// There is none if either group has a single run.
    pub test: Option<WelchTest>,
}

impl Comparison {
    /// Compares the runs. `games` is for each meeting of two groups' best genomes.
    pub(crate) fn of(
        registry: &Registry,
        mut roster: Roster,
        games: Option<u64>,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Self> {
        roster.check_comparable()?;

        let (terms, opponent) = find_final_scores(registry, &mut roster, on_progress)?;
        let mut comparison = Self {
            terms,
            unequal_terms: unequal_terms(&roster),
            head_to_head: None,
            roster,
        };
        comparison.add_cautions(&opponent);
        comparison.head_to_head = comparison.play_head_to_head(games, on_progress)?;
        Ok(comparison)
    }

    /// Whether the runs' own last measurements compare, so that no game has to be played for their
    /// final scores.
    pub(crate) fn needs_no_play(roster: &Roster) -> bool {
        let games = |run: &Replicate| run.config.measure.games.next_multiple_of(2);
        let most_games = roster.runs().map(games).max();
        let is_usable = |run: &Replicate| {
            // A score that ended its run was picked for being high.
            let is_picked = run.early_stop == Some(EarlyStop::Target);
            run.score_of_best().is_some() && !is_picked && Some(games(run)) == most_games
        };
        roster.runs().all(is_usable) && unequal_terms(roster).is_empty()
    }

    /// The groups, from the highest mean score to the lowest.
    pub(crate) fn ranking(&self) -> Vec<&RunGroup> {
        let groups = Vec::from_iter(&self.roster.groups);
        sorted_by(&groups, |group| -mean_score(&group.finals))
    }

    /// The groups that meet head to head, the best first.
    pub(crate) fn leaders(&self) -> Vec<&RunGroup> {
        self.ranking().into_iter().take(MOST_PLAYERS).collect()
    }

    /// One for every two groups, in the order in which those were given.
    pub(crate) fn differences(&self) -> Vec<Difference> {
        differences(&Vec::from_iter(&self.roster.groups))
    }

    /// The differences with the higher group first, from the clearest down.
    pub(crate) fn clearest_differences(&self) -> Vec<Difference> {
        let p = |one: &Difference| one.test.map_or(f64::INFINITY, |test| test.p_uncorrected);
        sorted_by(&differences(&self.ranking()), p)
    }

    /// The answer in a sentence.
    pub(crate) fn verdict(&self) -> String {
        let clearest = self.clearest_differences();
        let tests = clearest.iter().filter_map(|one| one.test);
        let significant = tests.filter(WelchTest::is_significant).count();
        let pairs = clearest.len();
        match clearest.first() {
            None => "There is one group, so there is nothing to compare it with.".to_owned(),
            Some(first) if first.test.is_none() => {
                "There are too few seeds to tell a difference from chance.".to_owned()
            }
            Some(Difference { a, b, value, .. }) if significant > 0 => format!(
                "Pairs that differ beyond noise: {significant} of {pairs}. \
                 Most clearly, {a} scores {value:.3} above {b}."
            ),
            Some(_) => "No two groups differ beyond noise. The intervals show how large a \
                        difference there could still be."
                .to_owned(),
        }
    }

    fn play_head_to_head(
        &self,
        games: Option<u64>,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<Option<CrossTable>> {
        let runs: Vec<&Replicate> = self.leaders().into_iter().map(RunGroup::best_run).collect();
        let share_board = runs.iter().all(|run| run.best.setup == runs[0].best.setup);
        if runs.len() < 2 || games == Some(0) || !share_board {
            return Ok(None);
        }

        let meetings = (runs.len() * (runs.len() - 1) / 2) as u64;
        let trained = self.roster.runs().map(|run| run.tournament_games);
        let affordable = trained.fold(0, u64::saturating_add) / TRAINING_GAMES_PER_GAME / meetings;
        let games = games.unwrap_or(affordable.clamp(LEAST_MEETING_GAMES, MOST_MEETING_GAMES));

        let genomes = Vec::from_iter(runs.iter().map(|run| run.best.clone()));
        let lineup = runs[0].lineup(&genomes, &self.terms)?;
        let contest = Contest::new(measure_conditions(&self.terms), games);
        play_all(&contest, &*lineup, runs.len(), games, on_progress).map(Some)
    }

    /// Adds to the roster's cautions about single runs.
    fn add_cautions(&mut self, measured: &Opponent) {
        let roster = &self.roster;
        let mut cautions = Vec::new();
        let fewest = roster.groups.iter().map(|group| group.runs.len()).min();
        if let Some(fewest @ ..ENOUGH_SEEDS) = fewest {
            cautions.push(format!(
                "Too few seeds ({fewest}): only a very large difference can show, and a group of one \
                 run has no interval. Train {ENOUGH_SEEDS} or more, with --seeds."
            ));
        }
        if !roster.failures.is_empty() {
            cautions.push(format!(
                "Runs that diverged: {}. They have no score, so the other seeds of their \
                 combinations flatter those settings.",
                roster.failures.len()
            ));
        }
        if roster.runs().any(|run| !run.is_finished) {
            cautions.push("Some groups have no finished run, and count as they stand.".to_owned());
        }

        let budgets = || roster.groups.iter().map(RunGroup::mean_games);
        let least = budgets().fold(f64::INFINITY, f64::min);
        let most = budgets().fold(0.0, f64::max);
        if most > BUDGET_TOLERANCE * least {
            cautions.push(format!(
                "The budgets are unequal: a run played from {least:.0} to {most:.0} tournament games."
            ));
        }

        let terms = self.unequal_terms.join(", ");
        if !terms.is_empty() {
            cautions.push(format!(
                "The groups differ in {terms}, so their curves do not compare. The final scores \
                 were measured afresh, all with one search, one set of openings and one opponent."
            ));
        }
        if terms.contains("board.") {
            let caution =
                "Each group played on its own board, so a difference may be the opponent's.";
            cautions.push(caution.to_owned());
        }
        let opponent = &self.terms.measure.opponent;
        let has_met = |run: &Replicate| run.was_trained_against(opponent) || run.has_met(measured);
        if roster.runs().any(has_met) {
            cautions.push(format!(
                "Some runs were trained against {}; their scores are no evidence of strength.",
                printable(opponent)
            ));
        }
        self.roster.cautions.extend(cautions);
    }
}

/// The keys that make the runs' own scores mean different things.
fn unequal_terms(roster: &Roster) -> Vec<String> {
    let mut keys = BTreeSet::new();
    for run in roster.runs() {
        let first = &roster.groups[0].runs[0];
        // An opponent is known by its contents, whatever its name.
        let differing = run.config.differing_keys(&first.config).into_iter();
        keys.extend(
            differing.filter(|key| Config::affects_measure(key) && key != MEASURED_OPPONENT),
        );
        if run.differs_in(MEASURED_OPPONENT, first) {
            keys.insert(MEASURED_OPPONENT.to_owned());
        }
    }
    Vec::from_iter(keys)
}

/// Takes the runs' own scores if they compare, and otherwise measures every run afresh, on its own
/// board but on the first one's terms. Returns the terms and the opponent.
fn find_final_scores(
    registry: &Registry,
    roster: &mut Roster,
    on_progress: &mut OnProgress<'_>,
) -> Result<(Config, Opponent)> {
    let is_fresh = !Comparison::needs_no_play(roster);
    let first = &roster.groups[0].runs[0];
    let (mut terms, mut opponent) = (first.config.clone(), first.measure_opponent.clone());
    if is_fresh {
        let counts = roster.runs().map(|run| run.config.measure.games);
        terms.measure.games = counts.fold(LEAST_MEASURE_GAMES, usize::max);
        // Looking at runs must not start a command that one of them names.
        if command_of(registry, &opponent.name).is_some() {
            opponent.name = first.start.info().baseline_player().to_owned();
            terms.measure.opponent = opponent.name.clone();
        }
    }
    terms.measure.games = terms.measure.games.next_multiple_of(2);

    let games = terms.measure.games as u64;
    let planned = games * roster.runs().count() as u64;
    let mut contest = Contest::new(measure_conditions(&terms), games);
    let mut played = 0;
    for group in &mut roster.groups {
        for run in &group.runs {
            let mut share = run.score_of_best();
            if is_fresh {
                let mut lineup = run.lineup(slice::from_ref(&run.best), &terms)?;
                let player = registry.opponent(&opponent)?;
                lineup.add(&player.source, player.settings(terms.search.settings()))?;
                contest.seed = run.config.seed;
                let on_progress = &mut |done, _| on_progress(played + done, planned);
                share = play_all(&contest, &*lineup, 2, games, on_progress)?.share(0, 1);
                played += games;
            }
            group.finals.extend(share.map(Measurement::of));
        }
    }
    Ok((terms, opponent))
}

fn differences(groups: &[&RunGroup]) -> Vec<Difference> {
    let pair_count = groups.len() * (groups.len() - 1) / 2;
    let difference = |pair: [usize; 2]| {
        let [a, b] = pair.map(|index| groups[index]);
        Difference {
            a: a.name.clone(),
            b: b.name.clone(),
            value: mean_score(&a.finals) - mean_score(&b.finals),
            test: WelchTest::of(&a.finals, &b.finals, pair_count),
        }
    };
    schedule::round_robin(groups.len())
        .map(difference)
        .collect()
}
