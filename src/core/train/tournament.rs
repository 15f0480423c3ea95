//! One generation's tournament, from the population to each genome's fitness.

use super::runner::{Pairing, Seat};
use crate::{
    Result,
    core::{
        arena::{PairResult, schedule},
        config::{self, Format},
        random::Streams,
        store::Checkpoint,
    },
};
use rand::seq::SliceRandom;
use std::collections::HashSet;

/// Pairings are played this many at a time, so memory does not grow with their number.
const BATCH: usize = 1 << 14;
/// Openings from this number on are those that every genome plays against the same guest.
const SHARED_OPENINGS: u64 = 1 << 62;

pub(super) type PlayBatch<'a> = dyn FnMut(&[Seat<'_>], &[Pairing]) -> Result<Vec<PairResult>> + 'a;

/// The population, then its guests: the hall of fame and the fixed opponents.
pub(super) fn seats(now: &Checkpoint) -> Vec<Seat<'_>> {
    let genomes = now
        .state
        .ask()
        .iter()
        .chain(now.hall_of_fame.iter().map(|champion| &champion.genes));
    genomes
        .map(|genes| Seat::Genes(genes))
        .chain((0..now.opponents.len()).map(Seat::Opponent))
        .collect()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Standings {
    half_points: Vec<u64>,
    games_played: Vec<u64>,
    /// In a knock-out, the rounds that each genome survived.
    survived: Vec<u32>,
    pub games: u64,
    /// Counted within each batch.
    pub distinct_games: u64,
    pub moves: u64,
}

impl Standings {
    /// Each genome's share of the points that it played for.
    pub(super) fn shares(&self) -> impl Iterator<Item = f64> {
        self.half_points
            .iter()
            .zip(&self.games_played)
            .map(|(&points, &games)| points as f64 / (2 * games.max(1)) as f64)
    }

    pub(super) fn fitness(&self) -> Vec<f64> {
        self.shares()
            .zip(&self.survived)
            .map(|(share, &rounds)| share + 2.0 * f64::from(rounds))
            .collect()
    }
}

pub(super) struct Tournament<'a> {
    rules: &'a config::Tournament,
    seats: &'a [Seat<'a>],
    play: &'a mut PlayBatch<'a>,
    standings: Standings,
    next_opening: u64,
}

impl<'a> Tournament<'a> {
    pub(super) fn hold(
        rules: &'a config::Tournament,
        seats: &'a [Seat<'a>],
        size: usize,
        streams: Streams,
        play: &'a mut PlayBatch<'a>,
    ) -> Result<Standings> {
        let zeros = vec![0; size];
        let standings = Standings {
            half_points: zeros.clone(),
            games_played: zeros,
            survived: vec![0; size],
            ..Default::default()
        };
        let mut tournament = Self {
            rules,
            seats,
            play,
            standings,
            next_opening: 0,
        };
        let mut order: Vec<usize> = (0..size).collect();
        order.shuffle(&mut streams.get(0));
        match rules.format {
            Format::Sampled if rules.sample + 1 < size => {
                tournament.meet(schedule::ring(&order, rules.sample), |_, _| {})?
            }
            Format::RoundRobin | Format::Sampled => {
                tournament.meet(schedule::round_robin(size), |_, _| {})?
            }
            Format::KnockOut => tournament.knock_out(order)?,
            Format::None => {}
        }
        let rounds = rules.rounds;
        let visit = move |genome, guest| {
            (0..rounds).map(move |round| Pairing {
                seats: [genome, guest],
                opening: SHARED_OPENINGS + ((guest - size) * rounds + round) as u64,
            })
        };
        let visits = (0..size)
            .flat_map(|genome| (size..seats.len()).flat_map(move |guest| visit(genome, guest)));
        tournament.play_all(visits, |_, _| {})?;
        Ok(tournament.standings)
    }

    /// Plays each meeting's rounds on fresh openings.
    fn meet(
        &mut self,
        meetings: impl Iterator<Item = [usize; 2]>,
        note: impl FnMut(&Pairing, &PairResult),
    ) -> Result<()> {
        let (rounds, mut opening) = (self.rules.rounds, self.next_opening);
        let numbered = meetings
            .flat_map(|seats| std::iter::repeat_n(seats, rounds))
            .map(|seats| {
                opening += 1;
                Pairing { seats, opening }
            });
        self.play_all(numbered, note)?;
        self.next_opening = opening;
        Ok(())
    }

    fn play_all(
        &mut self,
        mut pairings: impl Iterator<Item = Pairing>,
        mut note: impl FnMut(&Pairing, &PairResult),
    ) -> Result<()> {
        loop {
            let batch: Vec<Pairing> = pairings.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            let results = (self.play)(self.seats, &batch)?;
            let standings = &mut self.standings;
            for (pairing, result) in batch.iter().zip(&results) {
                for (seat, points) in pairing
                    .seats
                    .into_iter()
                    .zip([result.total(), 4 - result.total()])
                {
                    if seat < standings.half_points.len() {
                        standings.half_points[seat] += u64::from(points);
                        standings.games_played[seat] += 2;
                    }
                }
                standings.games += 2;
                standings.moves += u64::from(result.moves[0] + result.moves[1]);
                note(pairing, result);
            }
            standings.distinct_games += results
                .iter()
                .flat_map(|result| result.fingerprints)
                .collect::<HashSet<_>>()
                .len() as u64;
        }
    }

    /// A level meeting goes to whoever won sooner and lost later. The odd one out has a bye.
    fn knock_out(&mut self, mut alive: Vec<usize>) -> Result<()> {
        while alive.len() > 1 {
            let (meetings, bye) = alive.as_chunks::<2>();
            let mut leads = vec![(0i64, 0i64); self.standings.survived.len()];
            self.meet(meetings.iter().copied(), |pairing, result| {
                let (points, haste) = &mut leads[pairing.seats[0]];
                for (half_points, moves) in result.half_points.into_iter().zip(result.moves) {
                    *points += i64::from(half_points) - 1;
                    *haste -= (i64::from(half_points) - 1) * i64::from(moves);
                }
            })?;
            let winners = meetings
                .iter()
                .map(|&[a, b]| if leads[a] >= (0, 0) { a } else { b });
            alive = bye.iter().copied().chain(winners).collect();
            alive
                .iter()
                .for_each(|&genome| self.standings.survived[genome] += 1);
        }
        Ok(())
    }
}
