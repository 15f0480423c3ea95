//! Training under `mpirun`: rank 0 runs the command, and the others play its games.

use crate::{
    Result,
    core::{registry::Registry, train::Run},
};
use std::env;

/// The job's other ranks, if it has any.
#[derive(Default)]
pub(in crate::app::cli) struct Ranks {
    #[cfg(feature = "mpi")]
    leader: Option<crate::app::cluster::Leader>,
}

/// How many copies of this command a launcher has started as one MPI job.
pub(super) fn count() -> usize {
    let read = |name| env::var(name).ok()?.trim().parse().ok();
    // Plain `srun` starts independent tasks; with PMIx they are ranks.
    let under_slurm = || env::var_os("PMIX_RANK").and_then(|_| read("SLURM_STEP_NUM_TASKS"));
    read("OMPI_COMM_WORLD_SIZE")
        .or_else(|| read("PMI_SIZE"))
        .or_else(under_slurm)
        .unwrap_or(1)
}

/// Runs `command` on rank 0, or in the only process. Other ranks play games until it ends.
pub(super) fn run_on_first(
    registry: &Registry,
    command: impl FnOnce(&Ranks) -> Result<()>,
) -> Result<()> {
    if count() > 1 {
        run_under_mpi(registry, command)
    } else {
        command(&Ranks::default())
    }
}

#[cfg(not(feature = "mpi"))]
fn run_under_mpi(_registry: &Registry, _command: impl FnOnce(&Ranks) -> Result<()>) -> Result<()> {
    Err(crate::Error::argument(format!(
        "this build has no MPI, and cannot run as {} ranks",
        count()
    ))
    .fix("build with `cargo install --path . --features mpi`, or start one process"))
}

#[cfg(feature = "mpi")]
fn run_under_mpi(registry: &Registry, command: impl FnOnce(&Ranks) -> Result<()>) -> Result<()> {
    use crate::app::cli::interrupt;
    use crate::app::cluster::{Leader, World, work};

    let world = World::start()?;
    let link = world.link();
    if link.ranks() != count() {
        return Err(crate::Error::argument(format!(
            "{} ranks were started, but MPI sees {}",
            count(),
            link.ranks()
        ))
        .fix("start them with the mpirun of the MPI that evoku was built with"));
    }
    if link.rank() == 0 {
        return command(&Ranks {
            leader: Some(Leader::new(link)),
        });
    }
    work(&*link, registry, interrupt::watch());
    Ok(())
}

impl Ranks {
    /// Makes the run share its games among the ranks, if there are any.
    pub(super) fn distribute(&self, run: Run) -> Run {
        #[cfg(feature = "mpi")]
        if let Some(leader) = &self.leader {
            return run.with_trainer(|trainer| leader.spread(trainer));
        }
        run
    }

    /// What has passed between the ranks.
    pub(super) fn traffic(&self) -> serde_json::Value {
        #[cfg(feature = "mpi")]
        if let Some(leader) = &self.leader {
            return serde_json::json!(leader.traffic());
        }
        serde_json::Value::Null
    }
}
