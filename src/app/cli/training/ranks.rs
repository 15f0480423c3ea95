//! Training under `mpirun`: rank 0 runs the command, and the others play its games.

use crate::{
    Error, Result,
    app::cli::output::Answer,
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
pub(in crate::app::cli) fn count() -> usize {
    count_in(|name| env::var(name).ok())
}

fn count_in(variable: impl Fn(&str) -> Option<String>) -> usize {
    let number = |name| variable(name)?.trim().parse().ok();
    let is_set = |name| variable(name).is_some();

    // The tasks of `srun --mpi=none` are independent, whatever they inherit from an outer job step.
    // But the `mpirun` of Open MPI and that of MPICH start their own ranks from such a step.
    let is_from_mpirun = is_set("OMPI_COMM_WORLD_SIZE") || is_set("MPI_LOCALNRANKS");
    if !is_from_mpirun && variable("SLURM_MPI_TYPE").is_some_and(|kind| kind == "none") {
        return 1;
    }
    let under_slurm = || number("SLURM_STEP_NUM_TASKS").filter(|_| is_set("PMIX_RANK"));
    number("OMPI_COMM_WORLD_SIZE")
        .or_else(|| number("PMI_SIZE"))
        .or_else(under_slurm)
        .unwrap_or(1)
}

/// Runs `command` on rank 0, or in the only process. Other ranks play games until it ends.
#[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
pub(super) fn run_on_first(
    registry: &Registry,
    command: impl FnOnce(&Ranks) -> Result<Answer>,
) -> Result<Answer> {
    match count() {
        ..=1 => command(&Ranks::default()),
        #[cfg(feature = "mpi")]
        ranks => run_under_mpi(ranks, registry, command),
        #[cfg(not(feature = "mpi"))]
        ranks => {
            let problem = format!("this build has no MPI, and cannot run as {ranks} ranks");
            Err(Error::argument(problem)
                .fix("build with `cargo install --path . --features mpi`, or start one process"))
        }
    }
}

#[cfg(feature = "mpi")]
fn run_under_mpi(
    ranks: usize,
    registry: &Registry,
    command: impl FnOnce(&Ranks) -> Result<Answer>,
) -> Result<Answer> {
    use crate::app::{
        cli::interrupt,
        cluster::{Leader, Link, MpiLink, start_mpi, work},
    };

    let _universe = start_mpi()?;
    let seen = MpiLink.ranks();
    if seen != ranks {
        let problem = format!("{ranks} ranks were started, but MPI sees {seen}");
        return Err(Error::argument(problem)
            .fix("start them with the mpirun of the MPI that evoku was built with"));
    }
    if MpiLink.rank() == 0 {
        let leader = Some(Leader::new(Box::new(MpiLink)));
        return command(&Ranks { leader });
    }
    // Rank 0 sends a run only once the user has allowed its engines.
    registry.commands.allow_all();
    work(&MpiLink, registry, interrupt::watch());
    Ok(().into())
}

impl Ranks {
    /// Makes the run share its games among the ranks, if there are any.
    pub(in crate::app::cli) fn distribute(&self, run: Run) -> Run {
        #[cfg(feature = "mpi")]
        if let Some(leader) = &self.leader {
            let mut run = run;
            run.trainer = leader.spread(run.trainer);
            return run;
        }
        run
    }

    /// What has passed between the ranks.
    pub(in crate::app::cli) fn traffic(&self) -> serde_json::Value {
        #[cfg(feature = "mpi")]
        if let Some(leader) = &self.leader {
            return serde_json::json!(leader.traffic());
        }
        serde_json::Value::Null
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_mpi_launch_has_ranks() {
        for (variables, ranks) in [
            ("SLURM_STEP_NUM_TASKS=4", 1),
            ("SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0", 4),
            ("SLURM_STEP_NUM_TASKS=4 PMIX_RANK=0 SLURM_MPI_TYPE=none", 1),
            ("PMI_SIZE=4 SLURM_MPI_TYPE=pmi2", 4),
            ("PMI_SIZE=4 SLURM_MPI_TYPE=none", 1),
            ("PMI_SIZE=4 MPI_LOCALNRANKS=2 SLURM_MPI_TYPE=none", 4),
            ("OMPI_COMM_WORLD_SIZE=4 SLURM_MPI_TYPE=none", 4),
        ] {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                let (_, value) = pairs.find(|&(found, _)| found == name)?;
                Some(value.to_owned())
            };
            assert_eq!(super::count_in(variable), ranks, "{variables}");
        }
    }
}
