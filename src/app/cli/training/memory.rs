//! Whether a run or a table fits in the memory that this process may use.

use crate::{Error, ErrorKind, Result};
#[cfg(target_os = "linux")]
use rustix::process::{Resource, getrlimit};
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

/// The bytes of a table of so many megabytes, unless this process may not use that much.
pub(in crate::app::cli) fn table_bytes(megabytes: u32) -> Result<usize> {
    let bytes = u64::from(megabytes) << 20;
    if let Some((limit, setter)) = lowest_limit().filter(|&(limit, _)| bytes > limit) {
        let problem = format!("this is more than {setter}, which is {}", in_words(limit));
        return Err(Error::argument(problem).fix("ask for a smaller table"));
    }
    Ok(usize::try_from(bytes).unwrap_or(usize::MAX))
}

pub(in crate::app::cli) fn in_words(bytes: u64) -> String {
    format!("{} MiB", bytes.div_ceil(1 << 20))
}

/// The limit in bytes, and what sets it. Memory that other programs hold now is not taken off,
/// since they may let it go.
pub(in crate::app::cli) fn lowest_limit() -> Option<(u64, &'static str)> {
    let mut system = System::new();
    system.refresh_memory();
    let machine = system.total_memory() + system.total_swap();
    let mut limits = vec![(machine, "this machine has")];
    // The question about a container panics if the machine's memory is unknown. Without a limit of
    // its own, a container is said to have the machine's memory.
    if system.total_memory() > 0
        && let Some(container) = system.cgroup_limits()
        && container.total_memory < system.total_memory()
    {
        limits.push((container.total_memory, "its container may use"));
    }
    // Other systems do not hold a process to these limits.
    #[cfg(target_os = "linux")]
    for resource in [Resource::As, Resource::Data] {
        let bytes = getrlimit(resource).current;
        limits.extend(bytes.map(|bytes| (bytes, "`ulimit` allows")));
    }
    // A system that cannot be asked reports no memory at all.
    limits.into_iter().filter(|&(bytes, _)| bytes > 0).min()
}
