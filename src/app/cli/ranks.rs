//! Training under `mpirun`: rank 0 runs the command, and the others play its games.

use super::training::TrainingOptions;
use crate::{Result, core::train::Run};
use std::env;

/// The job's other ranks, if it has any.
#[derive(Default)]
pub(super) struct Ranks {
    #[cfg(feature = "mpi")]
    leader: Option<crate::app::cluster::Leader>,
}

/// How many copies of this command a launcher has started as one MPI job.
pub(super) fn launched() -> usize {
    let count = |name| env::var(name).ok()?.trim().parse().ok();
    // Plain `srun` starts independent tasks; with PMIx they are ranks.
    let under_slurm = || env::var_os("PMIX_RANK").and_then(|_| count("SLURM_STEP_NUM_TASKS"));
    count("OMPI_COMM_WORLD_SIZE")
        .or_else(|| count("PMI_SIZE"))
        .or_else(under_slurm)
        .unwrap_or(1)
}

/// Runs `lead` on rank 0, or in the only process.
pub(super) fn join(
    options: &TrainingOptions,
    lead: impl FnOnce(&Ranks) -> Result<()>,
) -> Result<()> {
    options.prepare()?;
    if launched() > 1 {
        join_several(lead)
    } else {
        lead(&Ranks::default())
    }
}

#[cfg(not(feature = "mpi"))]
fn join_several(_lead: impl FnOnce(&Ranks) -> Result<()>) -> Result<()> {
    Err(crate::Error::argument(format!(
        "this build has no MPI, and cannot run as {} ranks",
        launched()
    ))
    .fix("build with `cargo install --path . --features mpi`, or start one process"))
}

#[cfg(feature = "mpi")]
fn join_several(lead: impl FnOnce(&Ranks) -> Result<()>) -> Result<()> {
    use crate::app::cluster::{Leader, World, work};
    let world = World::start()?;
    let link = world.link();
    if link.ranks() != launched() {
        return Err(crate::Error::argument(format!(
            "{} ranks were started, but MPI sees {}",
            launched(),
            link.ranks()
        ))
        .fix("start them with the mpirun of the MPI that evoku was built with"));
    }
    if link.rank() == 0 {
        return lead(&Ranks {
            leader: Some(Leader::new(link)),
        });
    }
    work(&*link, &super::players::ENGINES, super::interrupt::watch());
    Ok(())
}

impl Ranks {
    pub(super) fn spread(&self, run: Run) -> Run {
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
