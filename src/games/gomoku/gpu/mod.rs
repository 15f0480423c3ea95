//! Gomoku on a GPU: the rules, the plain search and four networks, as WGSL shaders.
//!
//! A workgroup of 64 lanes plays one game. The shaders here hold what every network shares: `rules`
//! and `renju` are the board, `moves` finds tactics and candidates, and `search` plays. Each network
//! adds a shader of its own, which lies beside its evaluator.
//!
//! On the CPU's side, `buffers` lays the players and games out, and [`Kernels`] runs the shaders
//! until every game is over.
//!
//! A dispatch takes each of its games a few nodes further. It is kept short, so that no driver's
//! watchdog takes it for a hang, and so that an interrupt is soon heard.

mod buffers;
#[cfg(test)]
mod tests;

use super::rules::Gomoku;
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Network,
        device::{
            Bindings, EXACT_ARITHMETIC, Gpu, GpuContext, Job, Played, check_arithmetic,
            find_adapter,
        },
        error::excerpt,
        game::{Game, Side},
    },
    games::gomoku::{eval::gpu::Shader, rules::Rule},
};
use buffers::{Layout, Part};
use std::{
    ops::RangeInclusive,
    sync::{Mutex, OnceLock, PoisonError, atomic::Ordering},
    time::{Duration, Instant},
};
use wgpu::{Buffer, ComputePipeline};

const NETWORKS: [&str; 4] = ["window", "free-window", "stones", "lines"];

/// It touches no driver until it is asked for one.
#[derive(Default)]
pub(super) struct GomokuGpu {
    adapter: OnceLock<Result<wgpu::Adapter>>,
    context: OnceLock<Result<GpuContext>>,
    /// Jobs take turns.
    kernels: Mutex<Kernels>,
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
        let mut kernels = self.kernels.lock().unwrap_or_else(PoisonError::into_inner);
        let layout = Layout::of(job);
        let mut played = Vec::with_capacity(job.tasks.len());
        while played.len() < job.tasks.len() {
            let part = layout.first_part(&job.tasks[played.len()..], words);
            played.extend(kernels.play(context, &part)?);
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

/// The kernels that have been compiled so far.
#[derive(Default)]
struct Kernels(Vec<Kernel>);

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
    part: &'a Part<'a>,
    header: Buffer,
    weights: Buffer,
    tables: Buffer,
    records: Buffer,
    frames: Buffer,
}

impl Kernels {
    /// What came of each of the part's tasks.
    fn play(
        &mut self,
        context: &GpuContext,
        part: &Part<'_>,
    ) -> Result<Vec<Option<Played<Gomoku>>>> {
        let layout = part.layout;
        let loaded = LoadedPart {
            context,
            part,
            header: context.upload(&layout.header()),
            weights: context.upload(&part.weights),
            tables: context.buffer(part.table_words),
            records: context.upload(&part.records),
            frames: context.buffer(part.tasks.len() * layout.frame_words_per_game()),
        };
        let mut is_finished = vec![false; part.tasks.len()];
        if self.build_tables(&loaded)? {
            self.play_games(&loaded, &mut is_finished)?;
        }

        let records = context.read(&loaded.records)?;
        let read = |game: usize| is_finished[game].then(|| part.read_game(&records, game))?;
        Ok((0..part.tasks.len()).map(read).collect())
    }

    /// Says whether every table was built.
    fn build_tables(&mut self, loaded: &LoadedPart<'_>) -> Result<bool> {
        for (&shader, players) in loaded.part.shaders.iter().zip(&loaded.part.players) {
            if shader.table_words > 0 {
                let kernel = self.get(loaded.context, (shader, BUILD_TABLES, false))?;
                let reports = kernel.run(loaded, players)?;
                if reports.iter().any(|&report| report != FINISHED) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// A game that a workgroup gives up is left unfinished.
    fn play_games(&mut self, loaded: &LoadedPart<'_>, is_finished: &mut [bool]) -> Result<()> {
        let part = loaded.part;
        let is_renju = part.layout.job.start.rule() == Rule::Renju;
        let mut queues = part.games.clone();
        while queues.iter().any(|games| !games.is_empty()) {
            for (number, &shader) in part.shaders.iter().enumerate() {
                let games = std::mem::take(&mut queues[number]);
                let kernel = self.get(loaded.context, (shader, PLAY, is_renju))?;
                for (&game, report) in games.iter().zip(kernel.run(loaded, &games)?) {
                    is_finished[game as usize] = report == FINISHED;
                    if let Some(queue) = queues.get_mut(report.wrapping_sub(WAITING) as usize) {
                        queue.push(game);
                    }
                }
            }
        }
        Ok(())
    }

    fn get(
        &mut self,
        context: &GpuContext,
        identity: (Shader, &'static str, bool),
    ) -> Result<&mut Kernel> {
        if let Some(index) = self.0.iter().position(|one| one.identity == identity) {
            return Ok(&mut self.0[index]);
        }
        let (shader, entry_point, is_renju) = identity;
        let source = [&SHARED_SOURCES, shader.sources].concat().concat();
        let constants = [shader.constants, &[("IS_RENJU", u8::from(is_renju).into())]].concat();
        let index = self.0.len();
        self.0.push(Kernel {
            identity,
            pipeline: context.kernel(&source, entry_point, &constants, BINDINGS)?,
            lookups: context.upload(&(shader.lookups)()),
            workgroups: FIRST_WORKGROUPS,
        });
        Ok(&mut self.0[index])
    }
}

impl Kernel {
    /// Gives each item of work to a workgroup once, and returns their reports.
    fn run(&mut self, loaded: &LoadedPart<'_>, items: &[u32]) -> Result<Vec<u32>> {
        let context = loaded.context;
        let mut reports = Vec::with_capacity(items.len());
        while reports.len() < items.len() {
            if loaded.part.layout.job.interrupt.load(Ordering::Relaxed) {
                return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            let began = Instant::now();
            let count = self.workgroups.min(items.len() - reports.len());
            let now = items[reports.len()..][..count].iter();
            let slots = context.upload(&Vec::from_iter(now.flat_map(|&item| [item, 0])));
            let buffers = [
                &loaded.header,
                &loaded.weights,
                &self.lookups,
                &loaded.tables,
                &loaded.records,
                &loaded.frames,
                &slots,
            ];
            context.dispatch(&self.pipeline, &buffers, count);
            reports.extend(context.read(&slots)?.into_iter().skip(1).step_by(2));

            let time = began.elapsed();
            if time > *DISPATCH_TIME.end() {
                self.workgroups = self.workgroups.div_ceil(2);
            } else if time < *DISPATCH_TIME.start() && count == self.workgroups {
                self.workgroups = MOST_WORKGROUPS.min(2 * count);
            }
        }
        Ok(reports)
    }
}
