//! Gomoku on a GPU: the rules, the plain search and four networks, as WGSL shaders.
//!
//! A workgroup of 64 lanes plays one game. The shaders here hold what every network shares: `rules`
//! and `renju` are the board, `moves` finds tactics and candidates, and `search` plays. Each network
//! adds a shader of its own, which lies beside its evaluator.
//!
//! On the CPU's side, `buffers` lays the players and games out, and [`LoadedPart`] runs the shaders
//! until every game is over.
//!
//! A dispatch takes each of its games a few nodes further. It is kept short, so that no driver's
//! watchdog takes it for a hang, and so that an interrupt is soon heard.

mod buffers;
#[cfg(test)]
mod tests;

use super::rules::Gomoku;
use crate::{
    Error, Result,
    core::{
        config::Network,
        device::{
            Bindings, EXACT_ARITHMETIC, Gpu, GpuContext, Job, Played, check_arithmetic,
            find_adapter,
        },
        error::excerpt,
        game::{Game, Side},
        parallel::lock,
    },
    games::gomoku::{eval::gpu::Shader, rules::Rule},
};
use buffers::JobPart;
use std::{
    ops::RangeInclusive,
    sync::{Mutex, OnceLock, atomic::Ordering},
    time::{Duration, Instant},
};
use wgpu::{Buffer, ComputePipeline};

const NETWORKS: [&str; 4] = ["window", "free-window", "stones", "lines"];

/// It touches no driver until it is asked for one.
#[derive(Default)]
pub(super) struct GomokuGpu {
    adapter: OnceLock<Result<wgpu::Adapter>>,
    context: OnceLock<Result<GpuContext>>,
    /// Those that have been compiled so far. Jobs take turns with them.
    kernels: Mutex<Vec<Kernel>>,
}

impl GomokuGpu {
    fn adapter(&self) -> Result<&wgpu::Adapter> {
        let adapter = self.adapter.get_or_init(find_adapter);
        adapter.as_ref().map_err(Error::clone)
    }

    fn context(&self) -> Result<&GpuContext> {
        let open = || {
            let context = GpuContext::open(self.adapter()?)?;
            check_arithmetic(&context)?;
            Ok(context)
        };
        let context = self.context.get_or_init(open);
        context.as_ref().map_err(Error::clone)
    }

    /// Plays a job in parts, each of which fits in buffers of so many words.
    fn play_within(
        &self,
        job: &Job<'_, Gomoku>,
        words: usize,
    ) -> Result<Vec<Option<Played<Gomoku>>>> {
        let context = self.context()?;
        let mut kernels = lock(&self.kernels);
        let mut played = Vec::with_capacity(job.tasks.len());
        while played.len() < job.tasks.len() {
            let part = JobPart::new(job, played.len(), words);
            let mut loaded = LoadedPart {
                context,
                part: &part,
                kernels: &mut kernels,
                header: context.upload(&part.header()),
                weights: context.upload(&part.weights),
                tables: context.buffer(part.table_words),
                records: context.upload(&part.records),
                frames: context.buffer(part.tasks.len() * part.frame_words_per_game()),
            };
            let is_finished = loaded.play()?;
            let records = context.read(&loaded.records)?;
            let read = |game: usize| is_finished[game].then(|| part.read_game(&records, game))?;
            played.extend((0..part.tasks.len()).map(read));
        }
        Ok(played)
    }
}

impl Gpu<Gomoku> for GomokuGpu {
    fn check(&self, start: &Gomoku, network: &Network) -> Result<()> {
        let problem = if !NETWORKS.contains(&network.kind.as_str()) {
            let kind = excerpt(&network.kind);
            format!("a GPU has no {kind} network, only {}", NETWORKS.join(", "))
        } else if start.stones().next().is_some() || start.side_to_move() != Side::First {
            "a GPU's games begin on the empty board".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::argument(problem).fix("use --device cpu"))
    }

    fn is_real(&self) -> bool {
        let is_real =
            |adapter: &wgpu::Adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu;
        self.adapter().is_ok_and(is_real)
    }

    fn open(&self) -> Result<&str> {
        self.context().map(GpuContext::name)
    }

    fn play(&self, job: &Job<'_, Gomoku>) -> Result<Vec<Option<Played<Gomoku>>>> {
        self.play_within(job, self.context()?.buffer_words())
    }
}

const SHARED_SOURCES: [&str; 6] = [
    EXACT_ARITHMETIC,
    include_str!("buffers.wgsl"),
    include_str!("rules.wgsl"),
    include_str!("renju.wgsl"),
    include_str!("moves.wgsl"),
    include_str!("search.wgsl"),
];
const BINDINGS: Bindings = Bindings {
    read: 3,
    written: 4,
};
const PLAY: &str = "play";
const BUILD_TABLES: &str = "build_tables";

// What a workgroup reports. A game that waits adds the number of the shader that it needs.
const WAITING: u32 = 1 << 31;
const FINISHED: u32 = u32::MAX - 1;

/// A kernel's number of workgroups is doubled or halved until a dispatch takes about this long.
const DISPATCH_TIME: RangeInclusive<Duration> =
    Duration::from_millis(20)..=Duration::from_millis(200);
const FIRST_WORKGROUPS: usize = 64;
const MOST_WORKGROUPS: usize = 1 << 15;

struct Kernel {
    /// The network's shader, the entry point, and whether it knows renju's fouls.
    identity: (Shader, &'static str, bool),
    pipeline: ComputePipeline,
    lookups: Buffer,
    workgroups: usize,
}

/// A part on the GPU.
struct LoadedPart<'a> {
    context: &'a GpuContext,
    part: &'a JobPart<'a>,
    kernels: &'a mut Vec<Kernel>,
    header: Buffer,
    weights: Buffer,
    tables: Buffer,
    records: Buffer,
    frames: Buffer,
}

impl LoadedPart<'_> {
    /// Says of each game whether it was finished. Where a workgroup gives up, it is not.
    fn play(&mut self) -> Result<Vec<bool>> {
        let work = &self.part.work;
        let mut is_finished = vec![false; self.part.tasks.len()];
        for work in work.iter().filter(|work| work.shader.table_words > 0) {
            let reports = self.run((work.shader, BUILD_TABLES, false), &work.players)?;
            if reports.iter().any(|&report| report != FINISHED) {
                return Ok(is_finished);
            }
        }

        let is_renju = self.part.job.start.rule() == Rule::Renju;
        let mut queues: Vec<_> = work.iter().map(|work| work.games.clone()).collect();
        while queues.iter().any(|games| !games.is_empty()) {
            for (number, work) in work.iter().enumerate() {
                let games = std::mem::take(&mut queues[number]);
                let reports = self.run((work.shader, PLAY, is_renju), &games)?;
                for (game, report) in games.into_iter().zip(reports) {
                    is_finished[game as usize] = report == FINISHED;
                    if let Some(queue) = queues.get_mut(report.wrapping_sub(WAITING) as usize) {
                        queue.push(game);
                    }
                }
            }
        }
        Ok(is_finished)
    }

    /// Gives each item of work to a workgroup of this kernel once, and returns their reports.
    fn run(&mut self, identity: (Shader, &'static str, bool), items: &[u32]) -> Result<Vec<u32>> {
        let context = self.context;
        let known = self.kernels.iter().position(|one| one.identity == identity);
        let index = known.unwrap_or(self.kernels.len());
        if known.is_none() {
            let (shader, entry_point, is_renju) = identity;
            let source = [&SHARED_SOURCES, shader.sources].concat().concat();
            let constants = [shader.constants, &[("IS_RENJU", u8::from(is_renju).into())]].concat();
            self.kernels.push(Kernel {
                identity,
                pipeline: context.kernel(&source, entry_point, &constants, BINDINGS)?,
                lookups: context.upload(&(shader.lookups)()),
                workgroups: FIRST_WORKGROUPS,
            });
        }
        let kernel = &mut self.kernels[index];

        let mut reports = Vec::with_capacity(items.len());
        while reports.len() < items.len() {
            if self.part.job.interrupt.load(Ordering::Relaxed) {
                return Err(Error::interrupted());
            }
            let began = Instant::now();
            let count = kernel.workgroups.min(items.len() - reports.len());
            let now = items[reports.len()..][..count].iter();
            let slots = context.upload(&Vec::from_iter(now.flat_map(|&item| [item, 0])));
            let buffers = [
                &self.header,
                &self.weights,
                &kernel.lookups,
                &self.tables,
                &self.records,
                &self.frames,
                &slots,
            ];
            context.dispatch(&kernel.pipeline, &buffers, count);
            reports.extend(context.read(&slots)?.into_iter().skip(1).step_by(2));

            let time = began.elapsed();
            if time > *DISPATCH_TIME.end() {
                kernel.workgroups = kernel.workgroups.div_ceil(2);
            } else if time < *DISPATCH_TIME.start() && count == kernel.workgroups {
                kernel.workgroups = MOST_WORKGROUPS.min(2 * count);
            }
        }
        Ok(reports)
    }
}
