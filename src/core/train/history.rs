//! What a run has done so far, for summaries, reports and comparisons, and how its past champions
//! do against each other.
//!
//! A champion only has to beat the one before it. So coevolution can forget how to beat an older
//! one, and can come back to where it has been, as in rock, paper, scissors.

use crate::{
    Error, Result,
    core::{
        arena::{Conditions, Contest, CrossTable, Share, Tally, schedule},
        config::Config,
        position::{Lineup, Position},
        registry::Registry,
        spec::{PlayerName, Source},
        state::{EarlyStop, Genome, Metrics, Opponent, TrainingState},
        store::RunFolder,
    },
};
use std::ops::ControlFlow;

/// How many champions meet, and for how many games each time, unless the user says otherwise.
pub(crate) const USUAL_CHAMPIONS: usize = 8;
pub(crate) const USUAL_GAMES: u64 = 200;

/// Is called with the number of games played and the number planned. If it breaks, play ends with
/// the error of an interrupt.
pub(crate) type OnProgress<'a> = dyn FnMut(u64, u64) -> ControlFlow<()> + 'a;

/// A run as of its latest checkpoint.
#[derive(Clone)]
pub(crate) struct RunHistory {
    pub folder: RunFolder,
    /// As of its last generation, with the changes made until then.
    pub config: Config,
    /// The first position of its game.
    pub start: Position,
    /// How many generations are complete.
    pub generation: u32,
    pub tournament_games: u64,
    pub best: Genome,
    pub measure_opponent: Opponent,
    /// The metrics of each generation up to `generation`. The last has the closing score, if there
    /// is one, which `metrics.csv` lacks.
    pub rows: Vec<Metrics>,
    pub early_stop: Option<EarlyStop>,
    pub is_finished: bool,
}

impl RunHistory {
    /// This needs no lock, since whatever a running trainer adds after the checkpoint is left out.
    pub(crate) fn read(registry: &Registry, folder: &RunFolder) -> Result<Self> {
        let state = folder.load()?.state;
        let history = Self::of(registry, folder, &state)?;
        folder.check_rows(&history.rows, &state)?;
        Ok(history)
    }

    /// The history of a run whose saved state is at hand.
    pub(crate) fn of(
        registry: &Registry,
        folder: &RunFolder,
        state: &TrainingState,
    ) -> Result<Self> {
        let mut rows = folder.metrics(state.generation)?;
        if let (Some(share), Some(row)) = (state.closing_score, rows.last_mut())
            && row.generation == state.generation
        {
            row.score = Some(share.score);
            row.score_low = Some(share.low);
            row.score_high = Some(share.high);
        }
        let counted_games = rows.last().map_or(0, |row| row.total_games);

        let start = registry.start(&state.config.setup());
        Ok(Self {
            folder: folder.clone(),
            config: state.config.clone(),
            start: start.map_err(|error| error.in_file(folder.path()))?,
            generation: state.generation,
            tournament_games: state.total_games.max(counted_games),
            best: state.best(),
            measure_opponent: state.measure_opponent.clone(),
            rows,
            early_stop: state.early_stop.filter(|_| state.has_stopped()),
            is_finished: state.is_finished(),
        })
    }

    /// Its measurements on its present terms. Any before a change of those meant something else.
    pub(crate) fn measurements(&self) -> impl DoubleEndedIterator<Item = (&Metrics, Share)> {
        let changes = self.config.changes.iter();
        let of_measure = changes.filter(|change| Config::affects_measure(&change.key));
        let last_change = of_measure.map(|change| change.generation).max();
        let rows = self.rows.iter();
        rows.filter(move |row| Some(row.generation) > last_change)
            .filter_map(|row| Some((row, row.measured_score()?)))
    }

    /// The latest of its measurements, and its generation.
    pub(crate) fn last_score(&self) -> Option<(u32, Share)> {
        let (row, share) = self.measurements().next_back()?;
        Some((row.generation, share))
    }

    /// The latest measurement, if it was of the genome that is now the best.
    pub(crate) fn score_of_best(&self) -> Option<Share> {
        let (generation, share) = self.last_score()?;
        (generation >= self.best.generation).then_some(share)
    }

    /// Whether this opponent, at any depth, took part in selection.
    pub(crate) fn was_trained_against(&self, opponent: &str) -> bool {
        let mut opponents = self.best.trained_against.iter();
        opponents.any(|known| without_limit(known) == without_limit(opponent))
    }

    /// Plays `games` games between every two of up to `count` champions.
    pub(crate) fn play_champions(
        &self,
        count: usize,
        games: u64,
        on_progress: &mut OnProgress<'_>,
    ) -> Result<ChampionTable> {
        let genomes = self.champions(count);
        let count = genomes.len();
        let games = games.next_multiple_of(2);
        // A champion is level with itself.
        let mut shares = vec![Share::of(&Tally::default()); count * count];

        if count > 1 {
            let lineup = self.lineup(&genomes, &self.config)?;
            let table = play_all(&self.contest(games), &*lineup, count, games, on_progress)?;
            for ([a, b], tally) in table.tallies() {
                let (low, high) = tally.interval_among(count * (count - 1) / 2);
                let score = tally.score();
                let share = Share { score, low, high };
                shares[a * count + b] = share;
                shares[b * count + a] = share.reversed();
            }
        }
        Ok(ChampionTable {
            generations: genomes.iter().map(|genome| genome.generation).collect(),
            games,
            shares,
        })
    }

    /// The generations whose new champion is kept, ending with that of the present one.
    pub(crate) fn champion_generations(&self) -> Vec<u32> {
        // Generation 0 of a run from random genes is only a placeholder.
        let first = u32::from(self.config.starts_at_random());
        let present = self.best.generation;

        let mut generations = self.folder.champions().generations();
        generations.retain(|saved| (first..present).contains(saved));
        generations.push(present);
        generations
    }

    /// Up to `count` champions, evenly spread in time and ending with the present one.
    pub(crate) fn champions(&self, count: usize) -> Vec<Genome> {
        let mut generations = spread(self.champion_generations(), count);
        generations.retain(|&generation| generation != self.best.generation);
        // The run does not depend on these files, so users may have deleted or replaced some.
        let saved = generations.iter().flat_map(|&at| self.folder.champion(at));
        let fits = |one: &Genome| {
            let can_play = one.engine.is_some() || self.start.network_of(one).is_ok();
            one.setup == self.best.setup && one.engine == self.best.engine && can_play
        };
        saved.filter(fits).chain([self.best.clone()]).collect()
    }

    /// The genomes as fixed players, on the run's board and with the search of `terms`.
    pub(crate) fn lineup(&self, genomes: &[Genome], terms: &Config) -> Result<Box<dyn Lineup>> {
        let mut lineup = self.start.lineup();
        for genome in genomes {
            let source = Source::Saved(genome.clone().into());
            lineup.add(&source, terms.search.settings())?;
        }
        Ok(lineup)
    }

    /// Meetings of so many games, on the openings that `evoku pit` plays.
    pub(crate) fn contest(&self, games: u64) -> Contest {
        let plies = self.start.info().play_defaults.opening_plies;
        Contest::new(Conditions::random_openings(plies), games)
    }
}

/// Plays a round robin of `games` games a meeting, and fails if that is cut short.
pub(crate) fn play_all(
    contest: &Contest,
    lineup: &dyn Lineup,
    players: usize,
    games: u64,
    on_progress: &mut OnProgress<'_>,
) -> Result<CrossTable> {
    let planned = games.next_multiple_of(2) * (players * (players - 1) / 2) as u64;
    let meetings = Vec::from_iter(schedule::round_robin(players));
    let watch = &mut |_: &_, table: &CrossTable| on_progress(table.games(), planned);
    let table = contest.play(lineup, &meetings, watch)?;
    if table.games() < planned {
        return Err(Error::interrupted());
    }
    Ok(table)
}

/// A player's name in lower case, without its search limit.
fn without_limit(player: &str) -> String {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    name.to_lowercase()
}

/// Picks up to `count` of the sorted `generations`. It sets evenly spaced targets from the last to
/// the first, and gives each target the nearest generation that is still free.
fn spread(mut generations: Vec<u32>, count: usize) -> Vec<u32> {
    let (Some(&first), Some(&last)) = (generations.first(), generations.last()) else {
        return generations;
    };
    let span = f64::from(last - first);
    let steps = (count - 1).max(1) as f64;

    let mut chosen = Vec::new();
    for step in (0..count).rev() {
        let target = f64::from(first) + span * step as f64 / steps;
        let distance = |&index: &usize| (f64::from(generations[index]) - target).abs();
        let nearest = (0..generations.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(index) = nearest {
            chosen.push(generations.remove(index));
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The results of a round robin among champions.
pub(crate) struct ChampionTable {
    /// The generation in which each became the best, in rising order.
    pub generations: Vec<u32>,
    /// The games between every two.
    pub games: u64,
    /// The row's share against the column, row by row. The intervals are widened for the number of
    /// matches, so that luck puts a false win in at most one table in twenty.
    pub shares: Vec<Share>,
}

impl ChampionTable {
    pub(crate) fn share(&self, player: usize, opponent: usize) -> Share {
        self.shares[player * self.generations.len() + opponent]
    }

    /// Whether `player` is the stronger of the two, beyond luck.
    pub(crate) fn beats(&self, player: usize, opponent: usize) -> bool {
        self.share(player, opponent).is_clear_win()
    }

    /// Each win of an earlier champion over a later one.
    pub(crate) fn upsets(&self) -> Vec<[usize; 2]> {
        let count = self.generations.len();
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| [a, b]));
        pairs.filter(|&[a, b]| self.beats(a, b)).collect()
    }

    /// Each three of whom the first beats the second, the second the third, and the third the
    /// first. The earliest of the three comes first.
    fn circles(&self) -> Vec<[usize; 3]> {
        let mut circles = Vec::new();
        for [a, b] in self.upsets() {
            let closes = |&c: &usize| self.beats(b, c) && self.beats(c, a);
            let later = a + 1..self.generations.len();
            circles.extend(later.filter(closes).map(|c| [a, b, c]));
        }
        circles
    }

    /// The measures of cycling and of forgetting, each with its name, its value and what it counts.
    pub(crate) fn measures(&self) -> [(&'static str, f64, String); 2] {
        let last = self.generations.len() - 1;
        let circles = self.circles().len();
        let triples = (last + 1) * last * last.saturating_sub(1) / 6;
        let forgotten = (0..last).filter(|&one| self.beats(one, last)).count();
        let cycling = format!("{circles} of {triples} triples beat each other in a circle");
        let forgetting = format!("{forgotten} of {last} earlier champions beat the last");
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        [
            ("Cycles", share(circles, triples), cycling),
            ("Forgetting", share(forgotten, last), forgetting),
        ]
    }

    /// What the table shows, in a sentence or two.
    pub(crate) fn verdict(&self) -> String {
        let upsets = self.upsets();
        let count = self.generations.len();
        let Some([earlier, later]) = upsets.last().map(|upset| self.named(*upset)) else {
            // With few games, or many that repeat, an interval spans half of the possible scores.
            let is_wide = |share: &Share| share.high - share.low >= 0.5;
            if count > 1 && self.shares.iter().all(is_wide) {
                return "There are too few different games to tell who beats whom.".to_owned();
            }
            return "No earlier champion beats a later one.".to_owned();
        };
        let mut text = format!(
            "In {} of {} matches the earlier champion beats the later, as {earlier} beats {later}.",
            upsets.len(),
            count * (count - 1) / 2
        );
        if let Some([a, b, c]) = self.circles().first().map(|circle| self.named(*circle)) {
            text += &format!(" A cycle: {a} beats {b}, which beats {c}, which beats {a}.");
        }
        text
    }

    fn named<const N: usize>(&self, champions: [usize; N]) -> [u32; N] {
        champions.map(|champion| self.generations[champion])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn champions_are_spread_in_time_with_both_ends() {
        assert_eq!(spread(vec![1, 2, 3, 4, 5, 48, 70, 100], 3), [1, 48, 100]);
        assert_eq!(spread(vec![1, 2, 100], 8), [1, 2, 100]);
        assert_eq!(spread(vec![0], 2), [0]);
    }

    /// A table in which each winner has scored 0.7, give or take `error`.
    fn table(error: f64, wins: impl Fn(usize, usize) -> bool) -> ChampionTable {
        let share = |cell: usize| {
            let (a, b) = (cell / 4, cell % 4);
            let score = 0.5 + 0.2 * (f64::from(wins(a, b)) - f64::from(wins(b, a)));
            let (low, high) = (score - error, score + error);
            Share { score, low, high }
        };
        ChampionTable {
            generations: vec![1, 5, 9, 12],
            games: 200,
            shares: (0..16).map(share).collect(),
        }
    }

    fn values(table: &ChampionTable) -> [f64; 2] {
        table.measures().map(|(_, value, _)| value)
    }

    #[test]
    fn a_circle_counts_once_whichever_way_it_turns() {
        let forwards = table(0.1, |a, b| [[1, 0], [3, 1], [0, 3]].contains(&[a, b]));
        assert_eq!(values(&forwards), [0.25, 1.0 / 3.0]);
        let verdict = forwards.verdict();
        assert!(verdict.ends_with("1 beats 12, which beats 5, which beats 1."));

        let backwards = table(0.1, |a, b| [[0, 1], [1, 2], [2, 0]].contains(&[a, b]));
        assert_eq!(values(&backwards), [0.25, 0.0]);
    }

    #[test]
    fn neither_a_steady_decline_nor_luck_is_a_cycle() {
        let decline = table(0.1, |a, b| a < b);
        assert_eq!(values(&decline), [0.0, 1.0]);

        let luck = table(0.3, |a, b| [[1, 0], [3, 1], [0, 3]].contains(&[a, b]));
        assert_eq!(values(&luck), [0.0, 0.0]);
        assert!(luck.verdict().contains("too few different games"));
    }
}
