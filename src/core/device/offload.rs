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
            Batch, Conditions, GameRunner, LocalRunner, Openings, PairResult, Participant,
            PlayPairing, after, most_level, replay_pair,
        },
        engine::OpeningRule,
        game::Game,
        parallel::{self, lock},
        search::{Limit, score::is_decided},
    },
};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// A runner on the CPU, with the GPU that may take games from it.
pub(crate) struct Offload<G: Game> {
    pub cpu: LocalRunner<G>,
    /// `None` if the game has no shaders.
    gpu: Option<Arc<dyn Gpu<G>>>,
    pub choice: DeviceChoice,
    pace: Mutex<Pace>,
}

/// The pairings of a batch that a GPU can play.
struct GpuShare<'a, G: Game> {
    gpu: &'a dyn Gpu<G>,
    start: &'a G,
    batch: &'a Batch<'a>,
    players: Vec<Option<GpuPlayer<'a>>>,
    /// Their places in the batch.
    indices: Vec<usize>,
}

/// What came of pairings, by their places in the batch. Those that are missing are still to be played.
type PairResults = HashMap<usize, Result<PairResult>>;

fn refusal(problem: impl Into<String>) -> Error {
    Error::argument(problem).fix("use --device cpu")
}

impl<G: Game> Offload<G> {
    /// It leaves every game to the CPU until it is given another choice.
    pub(crate) fn new(gpu: Option<Arc<dyn Gpu<G>>>, start: G) -> Self {
        Self {
            cpu: LocalRunner::new(start, Vec::new()),
            gpu,
            choice: DeviceChoice::default(),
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

    /// Plays the pairings that suit the GPU now, if it is to have them. The CPU plays the others
    /// when they are asked for.
    pub(crate) fn prepare<'a>(&'a self, batch: &'a Batch<'a>) -> PlayPairing<'a> {
        let on_cpu = self.cpu.prepare(batch);
        // With this constant here, a build without the feature compiles none of what follows.
        if !cfg!(feature = "gpu") || self.choice.wanted() == Device::Cpu {
            return on_cpu;
        }
        let Some(share) = self.share_of(batch) else {
            return on_cpu;
        };
        let results = match self.choice.wanted() {
            Device::Auto => self.play_on_faster(&share, &on_cpu),
            _ => self.play_on_gpu(&share),
        };
        Box::new(move |index| {
            let played = results.as_ref().map_err(Error::clone)?.get(&index);
            played.cloned().unwrap_or_else(|| on_cpu(index))
        })
    }

    fn play_on_gpu(&self, share: &GpuShare<'_, G>) -> Result<PairResults> {
        let adapter = share.gpu.open()?;
        let results = share.play()?;
        if !results.is_empty() {
            lock(&self.choice.0).adapter = Some(adapter.to_owned());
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
        let prefers_gpu = lock(&self.pace).prefers_gpu(pairs);
        if prefers_gpu && share.gpu.is_real() {
            let began = Instant::now();
            match self.play_on_gpu(share) {
                Err(error) if error.kind() == ErrorKind::Device => {
                    lock(&self.pace).has_failed = true
                }
                results => {
                    lock(&self.pace).note_gpu(pairs, began.elapsed());
                    return results;
                }
            }
        }

        let began = Instant::now();
        let results = parallel::map(&share.indices, |&index| (index, on_cpu(index)));
        lock(&self.pace).note_cpu(pairs, began.elapsed());
        Ok(results.into_iter().collect())
    }

    fn share_of<'a>(&'a self, batch: &'a Batch<'a>) -> Option<GpuShare<'a, G>> {
        let gpu = self.gpu_for(batch.conditions).ok()?;
        let player = |&participant| self.player(gpu, participant).ok();
        let players: Vec<_> = batch.participants.iter().map(player).collect();

        let can_play = |&player: &usize| players.get(player).is_some_and(Option::is_some);
        let suits_gpu = |&index: &usize| batch.pairings[index].players.iter().all(can_play);
        let indices: Vec<usize> = (0..batch.pairings.len()).filter(suits_gpu).collect();
        (!indices.is_empty()).then_some(GpuShare {
            gpu,
            start: &self.cpu.start,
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
        if conditions.opening_rule != OpeningRule::Free {
            return Err(refusal("a GPU plays no opening rule"));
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
            Participant::Genes(genes) => {
                let network = self.cpu.genomes.as_ref().and_then(|it| it.network.as_ref());
                let (network, settings) =
                    network.ok_or_else(|| refusal("a GPU cannot tune a search"))?;
                (network, genes, settings)
            }
            Participant::Fixed(index) => {
                let player = self.cpu.fixed_players.get(index);
                let found = player.and_then(|it| Some((it.genome.as_deref()?, &it.settings)));
                let Some(((network, genes), settings)) = found else {
                    let number = index + 1;
                    let problem =
                        format!("player {number} is no genome, and a GPU plays only those");
                    return Err(refusal(problem));
                };
                (network, genes.as_slice(), settings)
            }
        };
        gpu.check(&self.cpu.start, network)?;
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
        for (index, opening) in &openings {
            let [a, b] = self.batch.pairings[*index].players;
            tasks.extend([[a, b], [b, a]].map(|players| Task { players, opening }));
        }
        let played = self.run(&tasks, Goal::Finish)?;

        let illegal = || {
            Error::new(ErrorKind::Device, "the GPU played a game against the rules")
                .fix("update its driver, or use --device cpu")
        };
        let moves_of = |task: usize| Some(played.get(task)?.as_ref()?.moves.as_slice());
        let results = parallel::map(openings.iter().enumerate(), |(place, (index, opening))| {
            let games = [moves_of(2 * place)?, moves_of(2 * place + 1)?];
            let result = replay_pair(self.start, opening, games).ok_or_else(illegal);
            Some(result.map(|result| (*index, Ok(result))))
        });
        results.into_iter().flatten().collect()
    }

    /// Each pairing's place in the batch and its opening, unless it must be left to the CPU.
    fn openings(&self) -> Result<Vec<(usize, Vec<G::Move>)>> {
        let openings = &self.batch.conditions.openings;
        let candidates = parallel::map(&self.indices, |&index| {
            let number = self.batch.pairings[index].opening;
            let stream = &mut self.batch.streams.get(number);
            let mut lines = openings.candidates(self.start, number, stream);
            lines.retain(|line| after(self.start, line).outcome().is_none());
            (index, lines)
        });
        let Openings::SelfBalanced { judge, .. } = *openings else {
            let only = |(index, mut lines): (_, Vec<_>)| Some((index, lines.pop()?));
            return Ok(candidates.into_iter().filter_map(only).collect());
        };

        let players = [judge; 2];
        let lines = candidates.iter().flat_map(|(_, lines)| lines);
        let tasks: Vec<_> = lines.map(|opening| Task { players, opening }).collect();
        let mut judged = self.run(&tasks, Goal::Judge)?.into_iter();

        let lead = |played: Option<Played<G>>| match played?.score {
            score if is_decided(score) => Some(f32::INFINITY),
            score => Some((score as f32).abs()),
        };
        let choose = |(index, lines): (_, Vec<_>)| {
            let leads: Vec<_> = judged.by_ref().take(lines.len()).map(lead).collect();
            let leads: Vec<f32> = leads.into_iter().collect::<Option<_>>()?;
            Some((index, most_level(lines, &leads)))
        };
        Ok(candidates.into_iter().filter_map(choose).collect())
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
        pace.has_failed = true;
        assert!(!pace.prefers_gpu(1000));
    }
}
