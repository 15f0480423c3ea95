//! Shares a batch between a GPU and the CPU.
//!
//! Openings are drawn on the CPU, and the GPU judges those that must be level. It then plays the
//! games, and hands back their moves. The CPU replays them, which gives the results and proves every
//! move legal.

use super::{Device, DeviceChoice, Goal, Gpu, GpuPlayer, Job, Played, Task};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{
            Batch, Conditions, Openings, PairResult, Participant, PlayPairing, level_candidates,
            most_level, replay_pair,
        },
        config::Network,
        game::Game,
        search::{Limit, Settings, score::is_decided},
        state::Genome,
    },
};
use rayon::prelude::*;
use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

/// A runner's players as a GPU needs to know them.
pub(crate) struct Offload<G: Game> {
    /// `None` if the game has no shaders.
    gpu: Option<Arc<dyn Gpu<G>>>,
    start: G,
    pub choice: DeviceChoice,
    /// What genes stand for, if that is a network, and how their players search.
    pub network: Option<(Network, Settings)>,
    /// Each fixed player that is a genome.
    pub fixed_players: Vec<Option<(Genome, Settings)>>,
    pace: Mutex<Pace>,
}

/// The pairings of a batch that a GPU can play.
struct GpuShare<'a, G: Game> {
    gpu: &'a dyn Gpu<G>,
    start: &'a G,
    batch: &'a Batch<'a>,
    players: Vec<Option<GpuPlayer<'a>>>,
    /// Their places in the batch, in rising order.
    indices: Vec<usize>,
}

/// For each pairing of a share, what came of it, unless it is still to be played.
type PairResults = Vec<Option<Result<PairResult>>>;

fn refusal(problem: impl Into<String>) -> Error {
    Error::argument(problem).fix("use --device cpu")
}

impl<G: Game> Offload<G> {
    /// It leaves every game to the CPU until it is given another choice.
    pub(crate) fn new(gpu: Option<Arc<dyn Gpu<G>>>, start: G) -> Self {
        Self {
            gpu,
            start,
            choice: DeviceChoice::default(),
            network: None,
            fixed_players: Vec::new(),
            pace: Mutex::default(),
        }
    }

    /// If a GPU was asked for, says why these players cannot meet on one, if they cannot.
    pub(crate) fn check(&self, players: &[Participant<'_>], conditions: &Conditions) -> Result<()> {
        if self.choice.wanted() != Device::Gpu {
            return Ok(());
        }
        let open = || {
            let gpu = self.gpu_for(conditions)?;
            for &player in players {
                self.player(gpu, player)?;
            }
            gpu.open().map(drop)
        };
        open().map_err(|error| error.at("--device gpu"))
    }

    /// Plays the pairings that suit the GPU now, if it is to have them. `on_cpu` plays the others
    /// when they are asked for.
    pub(crate) fn prepare<'a>(
        &'a self,
        batch: &'a Batch<'a>,
        on_cpu: PlayPairing<'a>,
    ) -> PlayPairing<'a> {
        let Some(share) = self.share_of(batch) else {
            return on_cpu;
        };
        let results = match self.choice.wanted() {
            Device::Auto => self.play_on_faster(&share, &on_cpu),
            _ => self.play_on_gpu(&share),
        };
        Box::new(move |index| {
            let results = results.as_ref().map_err(Error::clone)?;
            let place = share.indices.binary_search(&index).ok();
            let played = place.and_then(|place| results[place].clone());
            played.unwrap_or_else(|| on_cpu(index))
        })
    }

    fn play_on_gpu(&self, share: &GpuShare<'_, G>) -> Result<PairResults> {
        let adapter = share.gpu.open()?;
        let results = share.play()?;
        if results.iter().any(Option::is_some) {
            self.choice.note_use_of(adapter);
        }
        Ok(results)
    }

    /// Nobody asked for a GPU here, so one that fails is given up, and the CPU plays on.
    fn play_on_faster(
        &self,
        share: &GpuShare<'_, G>,
        on_cpu: &PlayPairing<'_>,
    ) -> Result<PairResults> {
        let pairs = share.indices.len();
        let prefers_gpu = self.pace().prefers_gpu(pairs);
        if prefers_gpu && share.gpu.is_real() {
            let began = Instant::now();
            match self.play_on_gpu(share) {
                Err(error) if error.kind() == ErrorKind::Device => self.pace().note_failure(),
                results => {
                    self.pace().note_gpu(pairs, began.elapsed());
                    return results;
                }
            }
        }

        let began = Instant::now();
        let indices = share.indices.par_iter().with_max_len(Batch::LARGEST_TASK);
        let results = indices.map(|&index| Some(on_cpu(index))).collect();
        self.pace().note_cpu(pairs, began.elapsed());
        Ok(results)
    }

    fn pace(&self) -> MutexGuard<'_, Pace> {
        self.pace.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn share_of<'a>(&'a self, batch: &'a Batch<'a>) -> Option<GpuShare<'a, G>> {
        if self.choice.wanted() == Device::Cpu {
            return None;
        }
        let gpu = self.gpu_for(batch.conditions).ok()?;
        let player = |&participant| self.player(gpu, participant).ok();
        let players: Vec<_> = batch.participants.iter().map(player).collect();

        let can_play = |&player: &usize| players.get(player).is_some_and(Option::is_some);
        let suits_gpu = |&index: &usize| batch.pairings[index].players.iter().all(can_play);
        let indices: Vec<usize> = (0..batch.pairings.len()).filter(suits_gpu).collect();
        (!indices.is_empty()).then_some(GpuShare {
            gpu,
            start: &self.start,
            batch,
            players,
            indices,
        })
    }

    /// The GPU, if it can play games under these conditions.
    fn gpu_for(&self, conditions: &Conditions) -> Result<&dyn Gpu<G>> {
        if !cfg!(feature = "gpu") {
            return Err(Error::argument("this build has no GPU support")
                .fix("build with `cargo install --path . --features gpu`, or use --device cpu"));
        }
        let Some(gpu) = &self.gpu else {
            return Err(refusal("this game cannot be played on a GPU"));
        };
        if conditions.keeps_games {
            return Err(refusal("a GPU keeps no games to record or learn from"));
        }
        if conditions.is_noisy() {
            return Err(refusal("a GPU plays no random moves, so epsilon must be 0"));
        }
        Ok(&**gpu)
    }

    fn player<'a>(
        &'a self,
        gpu: &dyn Gpu<G>,
        participant: Participant<'a>,
    ) -> Result<GpuPlayer<'a>> {
        let (network, genes, settings) = match participant {
            Participant::Genes(genes) => match &self.network {
                Some((network, settings)) => (network, genes, settings),
                None => return Err(refusal("a GPU cannot tune a search")),
            },
            Participant::Fixed(index) => match self.fixed_players.get(index) {
                Some(Some((genome, settings))) => (&genome.network, genome.genes(), settings),
                _ => {
                    let problem = format!(
                        "player {} is no genome, and a GPU plays only those",
                        index + 1
                    );
                    return Err(refusal(problem));
                }
            },
        };
        gpu.check(&self.start, network)?;
        match settings.limit {
            Limit::Depth(depth) if !settings.threats => Ok(GpuPlayer {
                network,
                genes,
                depth,
                beam: settings.beam,
            }),
            _ => Err(refusal(format!(
                "a GPU has only the plain search without threats, and cannot play `{settings}`"
            ))),
        }
    }
}

impl<G: Game> GpuShare<'_, G> {
    fn play(&self) -> Result<PairResults> {
        let openings = self.openings()?;
        let mut tasks = Vec::new();
        for (&index, opening) in self.indices.iter().zip(&openings) {
            let [a, b] = self.batch.pairings[index].players;
            if let Some(opening) = opening {
                tasks.extend([[a, b], [b, a]].map(|players| Task { players, opening }));
            }
        }

        let mut played = self.run(&tasks, Goal::Finish)?.into_iter();
        let mut next_pair = || played.next()?.zip(played.next()?);
        let pairs: Vec<_> = openings
            .iter()
            .map(|opening| Some((opening.as_ref()?, next_pair()?)))
            .collect();

        let replay = |(opening, (first, second)): (&Vec<_>, (Played<G>, Played<G>))| {
            let result = replay_pair(self.start, opening, [&first.moves, &second.moves]);
            result.ok_or_else(|| {
                Error::new(ErrorKind::Device, "the GPU played a game against the rules")
                    .fix("update its driver, or use --device cpu")
            })
        };
        let replay = |pair: Option<_>| pair.map(replay).transpose();
        let results: Result<Vec<_>> = pairs.into_par_iter().map(replay).collect();
        Ok(results?.into_iter().map(|result| result.map(Ok)).collect())
    }

    /// The opening of each pairing, unless the pairing must be left to the CPU.
    fn openings(&self) -> Result<Vec<Option<Vec<G::Move>>>> {
        let Batch {
            pairings,
            conditions,
            streams,
            ..
        } = self.batch;
        let numbers = self.indices.par_iter();
        let numbers = numbers.map(|&index| pairings[index].opening);

        let Openings::SelfBalanced { plies, judge } = conditions.openings else {
            let openings = &conditions.openings;
            let draw =
                |number| openings.playable_line(self.start, number, &mut streams.get(number));
            return Ok(numbers.map(draw).collect());
        };

        let draw = |number| level_candidates(self.start, plies, &mut streams.get(number));
        let candidates: Vec<Vec<Vec<G::Move>>> = numbers.map(draw).collect();
        let players = [judge; 2];
        let lines = candidates.iter().flatten();
        let tasks: Vec<_> = lines.map(|opening| Task { players, opening }).collect();
        let mut judged = self.run(&tasks, Goal::Judge)?.into_iter();

        let lead = |played: Option<Played<G>>| match played?.score {
            score if is_decided(score) => Some(f32::INFINITY),
            score => Some((score as f32).abs()),
        };
        let choose = |lines: Vec<Vec<G::Move>>| {
            let leads: Vec<_> = judged.by_ref().take(lines.len()).map(lead).collect();
            let leads: Vec<f32> = leads.into_iter().collect::<Option<_>>()?;
            Some(most_level(lines, &leads))
        };
        Ok(candidates.into_iter().map(choose).collect())
    }

    fn run(&self, tasks: &[Task<'_, G>], goal: Goal) -> Result<Vec<Option<Played<G>>>> {
        self.gpu.play(&Job {
            start: self.start,
            players: &self.players,
            tasks,
            goal,
            interrupt: self.batch.interrupt,
        })
    }
}

/// Opening a GPU takes a while, so a command with less work than this never tries one.
const CPU_TIME_BEFORE_TRIAL: Duration = Duration::from_secs(1);
/// A GPU that was slower is tried again once the CPU has played this many times as long as it did.
const CPU_TIME_PER_TRIAL: u32 = 20;

/// Which device is the faster, going by the batches so far.
///
/// The CPU takes about as long for a pair of games in any batch. A GPU needs a large batch to be
/// busy, so it is timed apart for each size of batch, to the power of two.
#[derive(Default)]
struct Pace {
    cpu_time: Duration,
    cpu_seconds_per_pair: f64,
    /// The GPU's latest batch of each size, by the logarithm of its pairs.
    trials: HashMap<u32, GpuTrial>,
    /// Whether the GPU has played a batch, and so has compiled its shaders.
    is_warm: bool,
    has_failed: bool,
}

struct GpuTrial {
    seconds_per_pair: f64,
    /// The CPU's time at which this is out of date.
    expiry: Duration,
}

impl Pace {
    /// Whether a batch of so many pairs, at least one, should go to the GPU.
    fn prefers_gpu(&self, pairs: usize) -> bool {
        let is_promising = |trial: &GpuTrial| {
            trial.seconds_per_pair < self.cpu_seconds_per_pair || self.cpu_time >= trial.expiry
        };
        !self.has_failed
            && self.cpu_time >= CPU_TIME_BEFORE_TRIAL
            && self.trials.get(&pairs.ilog2()).is_none_or(is_promising)
    }

    fn note_cpu(&mut self, pairs: usize, time: Duration) {
        self.cpu_time += time;
        self.cpu_seconds_per_pair = time.as_secs_f64() / pairs as f64;
    }

    fn note_gpu(&mut self, pairs: usize, time: Duration) {
        if std::mem::replace(&mut self.is_warm, true) {
            let trial = GpuTrial {
                seconds_per_pair: time.as_secs_f64() / pairs as f64,
                expiry: self.cpu_time + time * CPU_TIME_PER_TRIAL,
            };
            self.trials.insert(pairs.ilog2(), trial);
        }
    }

    fn note_failure(&mut self) {
        self.has_failed = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_gpu_gets_the_sizes_of_batch_at_which_it_is_faster() {
        let mut pace = Pace::default();
        assert!(!pace.prefers_gpu(1000));
        pace.note_cpu(1000, SECOND);

        // Compiling its shaders does not count against it.
        pace.note_gpu(1000, 5 * SECOND);
        assert!(pace.prefers_gpu(1000));
        pace.note_gpu(1000, SECOND / 10);
        pace.note_gpu(10, SECOND / 10);
        assert!(pace.prefers_gpu(1000) && !pace.prefers_gpu(10));

        pace.note_cpu(2000, 2 * SECOND);
        assert!(pace.prefers_gpu(10));
        pace.note_failure();
        assert!(!pace.prefers_gpu(1000));
    }
}
