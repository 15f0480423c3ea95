//! Gomoku on a GPU: the rules, the plain search and four networks, as WGSL shaders.
//!
//! A workgroup of 64 lanes plays one game. The shaders here hold what every network shares: `rules`
//! and `renju` are the board, `moves` finds tactics and candidates, and `search` plays. Each network
//! adds a shader of its own, which lies beside its evaluator.
//!
//! On the CPU's side, `buffers` lays the players and games out, and `kernels` runs the shaders until
//! every game is over.

mod buffers;
mod kernels;
#[cfg(test)]
mod tests;

use super::{eval::gpu::GpuWeights, rules::Gomoku};
use crate::{
    Error, Result,
    core::{
        config::Network,
        device::{Context, Gpu, GpuPlayer, Job, Played, check_arithmetic, find_adapter},
        error::excerpt,
        game::{Game, Side},
    },
};
use buffers::Layout;
use kernels::Kernels;
use std::sync::{Mutex, OnceLock, PoisonError};

const NETWORKS: [&str; 4] = ["window", "free-window", "stones", "lines"];

/// It touches no driver until it is asked for one.
#[derive(Default)]
pub(super) struct GomokuGpu {
    adapter: OnceLock<Result<wgpu::Adapter>>,
    context: OnceLock<Result<Context>>,
    /// Jobs take turns.
    kernels: Mutex<Kernels>,
}

impl GomokuGpu {
    fn adapter(&self) -> Result<&wgpu::Adapter> {
        let adapter = self.adapter.get_or_init(find_adapter);
        adapter.as_ref().map_err(Error::clone)
    }

    fn context(&self) -> Result<&Context> {
        let open = || {
            let context = Context::open(self.adapter()?)?;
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
            let part = layout.first_part(&job.tasks[played.len()..], words, weights_of);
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
        self.context().map(Context::name)
    }

    fn play(&self, job: &Job<'_, Gomoku>) -> Result<Vec<Option<Played<Gomoku>>>> {
        self.play_within(job, self.context()?.buffer_words())
    }
}

/// A genome's weights, unless it must be left to the CPU.
fn weights_of(player: &GpuPlayer<'_>, start: &Gomoku) -> Option<GpuWeights> {
    let Network { hidden, tempo, .. } = *player.network;
    let genes = player.genes;
    match player.network.kind.as_str() {
        "window" => Some(GpuWeights::of_window(hidden, tempo, genes)),
        "free-window" => Some(GpuWeights::of_free_window(hidden, tempo, genes, start)),
        "stones" => Some(GpuWeights::of_stones(hidden, tempo, genes)),
        "lines" => GpuWeights::of_lines(hidden, genes),
        _ => None,
    }
}
