//! One generation's tournament, from the population to each genome's fitness.

use crate::{
    Result,
    core::{
        arena::{Conditions, Openings, PairResult, Pairing, Participant, schedule},
        config::{self, Config, Format, OpeningSource},
        evolve::population::split_evenly,
        random::Streams,
        state::{Champion, TrainingState},
    },
};
use rand::seq::SliceRandom;
use std::collections::HashSet;

/// Pairings are played this many at a time, so memory does not grow with their number.
pub(super) const BATCH_SIZE: usize = 1 << 14;
/// Openings from this number on are those that every genome plays against the same opponent.
const FIRST_SHARED_OPENING: u64 = 1 << 62;

/// A game of this many moves carries half of the speed bonus.
const HALF_BONUS_MOVES: f64 = 20.0;

pub(super) type PlayBatch<'a> = dyn FnMut(&[Pairing]) -> Result<Vec<PairResult>> + 'a;

/// The population, then its opponents: the hall of fame and the fixed ones. Last comes the best
/// genome, which does not play but may judge the openings.
pub(super) fn participants(state: &TrainingState) -> Vec<Participant<'_>> {
    let past_champions = state.hall_of_fame.iter().map(|champion| &champion.genes);
    let genomes = state.strategy.population.iter().chain(past_champions);
    let opponents = (0..state.opponents.len()).map(Participant::Fixed);
    genomes
        .map(|genes| Participant::Genes(genes))
        .chain(opponents)
        .chain([Participant::Genes(&state.incumbent.genes)])
        .collect()
}

/// Keeps the hall of fame to its size, and spanning the whole run. Every genome meets these past
/// champions, so the population cannot forget how to beat its ancestors and go round in circles
/// (Rosin and Belew 1997).
///
/// While the hall is too full, the member whose neighbours are closest in time leaves, so the
/// oldest and the newest stay.
pub(super) fn trim_hall_of_fame(hall: &mut Vec<Champion>, capacity: usize) {
    while hall.len() > capacity {
        let won_in = |index: usize| hall[index].generation;
        let gap_without = |&index: &usize| won_in(index + 1).abs_diff(won_in(index - 1));
        let least_missed = (1..hall.len() - 1).min_by_key(gap_without);
        hall.remove(least_missed.unwrap_or(0));
    }
}

/// The measure's games begin at random, as those of `evoku pit` do, whatever the run trains on.
pub(crate) fn measure_conditions(config: &Config) -> Conditions {
    Conditions {
        epsilon: config.tournament.epsilon,
        ..Conditions::random_openings(config.tournament.opening_plies)
    }
}

/// The games that select. `best` is the best genome's place among their participants.
pub(super) fn selection_conditions(state: &TrainingState, best: usize) -> Conditions {
    let config = &state.config;
    let plies = config.tournament.opening_plies;
    let openings = match config.tournament.opening_source() {
        OpeningSource::Random => Openings::Random { plies },
        OpeningSource::SelfBalanced => Openings::SelfBalanced { plies, judge: best },
        OpeningSource::File(_) => Openings::Sampled(state.openings.clone()),
    };
    Conditions {
        openings,
        ..measure_conditions(config)
    }
}

/// The next tournament's games. When they are to be learned from, they explore more and are kept.
pub(super) fn conditions(state: &TrainingState, participants: &[Participant<'_>]) -> Conditions {
    let conditions = selection_conditions(state, participants.len() - 1);
    let learning = &state.config.learning;
    if !learning.is_on_in(state.generation + 1) {
        return conditions;
    }
    Conditions {
        epsilon: conditions.epsilon.max(learning.epsilon),
        rank_noise: learning.rank_noise as f32,
        piece_noise: learning.piece_noise as f32,
        sampled_plies: learning.sampled_plies,
        cut_after: learning.cut_after,
        keeps_games: true,
        ..conditions
    }
}

/// The games of one tournament with a full hall of fame, counted without making its pairings.
pub(super) fn tournament_games(config: &Config) -> u64 {
    let size = config.population.size;
    let rules = &config.tournament;
    let round_robin = |size: usize| size * (size - 1) / 2;
    let meetings_among = |size: usize| match rules.format {
        Format::None => 0,
        _ if size == 1 => 1,
        Format::RoundRobin => round_robin(size),
        Format::Groups => split_evenly(0..size, size.div_ceil(rules.group_size))
            .map(|group| round_robin(group.len()))
            .sum(),
        Format::Sampled => size * (size - 1).min(rules.sample) / 2,
        Format::Mirrored => size / 2,
        Format::KnockOut => size - 1,
    };
    let islands = split_evenly(0..size, config.islands.count);
    let meetings: usize = islands.map(|island| meetings_among(island.len())).sum();
    let opponents = rules.hall_of_fame + rules.opponents.len();
    2 * rules.rounds as u64 * (meetings + size * opponents) as u64
}

/// How each genome has done, and totals over all the games.
#[derive(Clone, Debug, Default)]
pub(super) struct Standings {
    genomes: Vec<GenomeResults>,
    /// The config's `tournament.speed_bonus`.
    speed_bonus: f64,
    pub games: u64,
    /// Counted within each batch.
    pub distinct_games: u64,
    pub moves: u64,
}

#[derive(Clone, Debug, Default)]
struct GenomeResults {
    half_points: u64,
    games: u64,
    /// The points that it gained by winning soon, less those that it lost by losing soon.
    bonus: f64,
    /// In a knock-out, the rounds that it survived.
    rounds_survived: u32,
    /// How far it is ahead in its present knock-out meeting: in points, and then in the moves of
    /// its lost games less those of its won games.
    lead: [i64; 2],
}

impl GenomeResults {
    /// Its share of the points that it played for.
    fn share(&self) -> f64 {
        self.half_points as f64 / (2 * self.games.max(1)) as f64
    }
}

impl Standings {
    /// A round survived counts for more than any share of the points, and any bonus.
    pub(super) fn fitness(&self) -> Vec<f64> {
        let round_worth = 2.0 + 2.0 * self.speed_bonus;
        let fitness = |genome: &GenomeResults| {
            let bonus = genome.bonus / genome.games.max(1) as f64;
            genome.share() + bonus + round_worth * f64::from(genome.rounds_survived)
        };
        self.genomes.iter().map(fitness).collect()
    }

    pub(super) fn top_share(&self) -> f64 {
        let shares = self.genomes.iter().map(GenomeResults::share);
        shares.fold(0.0, f64::max)
    }

    fn add(&mut self, pairing: &Pairing, result: &PairResult) {
        let mut bonus = 0.0;
        for (half_points, moves) in result.half_points.into_iter().zip(result.moves) {
            let sign = i64::from(half_points) - 1;
            let [points, speed] = &mut self.genomes[pairing.players[0]].lead;
            *points += sign;
            *speed -= sign * i64::from(moves);
            let most = sign as f64 * self.speed_bonus;
            bonus += most * HALF_BONUS_MOVES / (HALF_BONUS_MOVES + f64::from(moves));
        }
        let gains = [(result.total(), bonus), (4 - result.total(), -bonus)];
        for (player, (half_points, bonus)) in pairing.players.into_iter().zip(gains) {
            // Opponents have no standing.
            if let Some(genome) = self.genomes.get_mut(player) {
                genome.half_points += u64::from(half_points);
                genome.bonus += bonus;
                genome.games += 2;
            }
        }
        self.games += 2;
        self.moves += result.total_moves();
    }
}

/// Who meets whom on an island, in a format that settles this beforehand. `order` has its members,
/// which are neighbours in the population, in a random order.
fn meetings<'a>(
    order: &'a [usize],
    rules: &config::Tournament,
) -> Box<dyn Iterator<Item = [usize; 2]> + 'a> {
    let first = order.iter().copied().min().unwrap_or_default();
    let size = order.len();
    match rules.format {
        Format::None => Box::new(std::iter::empty()),
        // A lone learner plays itself.
        _ if size == 1 => Box::new(std::iter::once([first, first])),
        Format::Sampled if rules.sample + 1 < size => Box::new(schedule::ring(order, rules.sample)),
        Format::Groups => {
            let groups = split_evenly(0..size, size.div_ceil(rules.group_size));
            Box::new(groups.flat_map(|places| {
                let group = &order[places];
                schedule::round_robin(group.len()).map(|pair| pair.map(|place| group[place]))
            }))
        }
        Format::Mirrored => Box::new((first..first + size).step_by(2).map(|a| [a, a + 1])),
        _ => Box::new(schedule::round_robin(size).map(move |[a, b]| [first + a, first + b])),
    }
}

/// Makes a tournament's pairings, has them played, and keeps the standings.
pub(super) struct Scheduler<'a> {
    rules: &'a config::Tournament,
    play: &'a mut PlayBatch<'a>,
    standings: Standings,
    last_opening: u64,
}

impl<'a> Scheduler<'a> {
    /// Plays the tournament among [`participants`], by handing batches of pairings to `play`.
    pub(super) fn play(
        state: &'a TrainingState,
        streams: Streams,
        play: &'a mut PlayBatch<'a>,
    ) -> Result<Standings> {
        let rules = &state.config.tournament;
        let size = state.strategy.population.len();
        let standings = Standings {
            genomes: vec![GenomeResults::default(); size],
            speed_bonus: rules.speed_bonus,
            ..Standings::default()
        };
        let mut tournament = Self {
            rules,
            play,
            standings,
            last_opening: 0,
        };

        let mut stream = streams.get(0);
        let islands = split_evenly(0..size, state.config.islands.count);
        let mut islands: Vec<Vec<usize>> = islands.map(Vec::from_iter).collect();
        for island in &mut islands {
            island.shuffle(&mut stream);
        }
        if rules.format == Format::KnockOut && size > 1 {
            for island in islands {
                tournament.knock_out(island)?;
            }
        } else {
            let meetings = islands.iter().flat_map(|island| meetings(island, rules));
            tournament.meet(meetings)?;
        }
        tournament.meet_opponents(state.hall_of_fame.len() + state.opponents.len())?;
        Ok(tournament.standings)
    }

    /// Plays each meeting's rounds on fresh openings.
    fn meet(&mut self, meetings: impl Iterator<Item = [usize; 2]>) -> Result<()> {
        let rounds = self.rules.rounds;
        let mut opening = self.last_opening;
        let repeated = meetings.flat_map(|players| std::iter::repeat_n(players, rounds));
        let pairings = repeated.map(|players| {
            opening += 1;
            Pairing { players, opening }
        });
        self.play_all(pairings)?;
        self.last_opening = opening;
        Ok(())
    }

    /// All genomes play the same openings against an opponent, so that luck does not separate them.
    fn meet_opponents(&mut self, opponents: usize) -> Result<()> {
        let size = self.standings.genomes.len();
        let rounds = self.rules.rounds;
        let pairings = (0..size).flat_map(|genome| {
            (0..opponents * rounds).map(move |meeting| Pairing {
                players: [genome, size + meeting / rounds],
                opening: FIRST_SHARED_OPENING + meeting as u64,
            })
        });
        self.play_all(pairings)
    }

    /// A level meeting goes to whoever won sooner and lost later. The odd one out has a bye.
    fn knock_out(&mut self, mut remaining: Vec<usize>) -> Result<()> {
        while remaining.len() > 1 {
            let (meetings, bye) = remaining.as_chunks::<2>();
            for &genome in &remaining {
                self.standings.genomes[genome].lead = [0, 0];
            }
            self.meet(meetings.iter().copied())?;

            let is_ahead = |genome: usize| self.standings.genomes[genome].lead >= [0, 0];
            let winners = meetings
                .iter()
                .map(|&[a, b]| if is_ahead(a) { a } else { b });
            remaining = bye.iter().copied().chain(winners).collect();
            for &genome in &remaining {
                self.standings.genomes[genome].rounds_survived += 1;
            }
        }
        Ok(())
    }

    fn play_all(&mut self, mut pairings: impl Iterator<Item = Pairing>) -> Result<()> {
        loop {
            let batch: Vec<Pairing> = pairings.by_ref().take(BATCH_SIZE).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let results = (self.play)(&batch)?;
            let mut fingerprints = HashSet::with_capacity(2 * results.len());
            for (pairing, result) in batch.iter().zip(&results) {
                self.standings.add(pairing, result);
                fingerprints.extend(result.fingerprints);
            }
            self.standings.distinct_games += fingerprints.len() as u64;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_hall_spans_the_run() {
        let mut hall = Vec::new();
        for generation in 1..=1000 {
            let genes = Vec::new();
            hall.push(Champion { generation, genes });
            trim_hall_of_fame(&mut hall, 8);
        }
        assert_eq!(hall.len(), 8);
        assert_eq!(hall[0].generation, 1);
        assert_eq!(hall[7].generation, 1000);
        assert!(
            hall.windows(2)
                .all(|pair| pair[1].generation - pair[0].generation <= 300)
        );
    }

    #[test]
    fn the_speed_bonus_settles_a_level_pair_for_the_quicker_winner() {
        let fitness = |speed_bonus| {
            let mut standings = Standings {
                genomes: vec![GenomeResults::default(); 2],
                speed_bonus,
                ..Standings::default()
            };
            let pairing = Pairing {
                players: [0, 1],
                opening: 0,
            };
            let result = PairResult {
                half_points: [2, 0],
                moves: [20, 60],
                fingerprints: [1, 2],
                ..PairResult::default()
            };
            standings.add(&pairing, &result);
            standings.fitness()
        };
        assert_eq!(fitness(0.0), [0.5, 0.5]);
        assert_eq!(fitness(1.0), [0.625, 0.375]);
    }
}
