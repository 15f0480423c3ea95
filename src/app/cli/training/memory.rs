//! Whether a run fits in the memory that this process may use.

use crate::{Error, ErrorKind, Result};
use sysinfo::System;

/// Refuses a run that would be killed part-way.
pub(in crate::app::cli) fn check_fit(needed: u64) -> Result<()> {
    let Some((limit, setter)) = lowest_limit().filter(|&(limit, _)| needed > limit) else {
        return Ok(());
    };
    let problem = format!(
        "this run needs about {} of memory, and {setter} {}",
        in_words(needed),
        in_words(limit)
    );
    Err(Error::new(ErrorKind::Config, problem)
        .fix("lower population.size or learning.buffer, or choose a smaller network"))
}

pub(in crate::app::cli) fn in_words(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(1 << 20))
}

/// The limit in bytes, and what sets it. Memory that other programs hold now is not taken off,
/// since they may let it go.
fn lowest_limit() -> Option<(u64, &'static str)> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = system.total_memory() + system.total_swap();
    let limits = [
        (Some(machine), "this machine has"),
        (container_limit(&system), "its container may use"),
        (process_limit(), "`ulimit` allows"),
    ];
    // A system that cannot be asked reports no memory at all.
    let known =
        |(limit, setter): (Option<u64>, _)| Some((limit.filter(|&bytes| bytes > 0)?, setter));
    limits.into_iter().filter_map(known).min()
}

fn container_limit(system: &System) -> Option<u64> {
    // The next call panics if the machine's memory is unknown.
    if system.total_memory() == 0 {
        return None;
    }
    let limits = system.cgroup_limits()?;
    // Without a limit of its own, a container is said to have the machine's memory.
    Some(limits.total_memory).filter(|&bytes| bytes < system.total_memory())
}

#[cfg(target_os = "linux")]
fn process_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    limits.into_iter().flatten().min()
}

/// Other systems do not hold a process to these limits.
#[cfg(not(target_os = "linux"))]
fn process_limit() -> Option<u64> {
    None
}
