//! Every engine that is running, so that none outlives this process.

use super::lock;
use std::{
    collections::BTreeMap,
    io,
    process::{Child, Command, ExitStatus},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

/// The running children by number. Unlike a process id, a number is never used twice.
static CHILDREN: Mutex<BTreeMap<u64, Child>> = Mutex::new(BTreeMap::new());
static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

/// A program that is killed when this is dropped: on Unix, with all that it has started.
pub(super) struct RunningChild(u64);

impl RunningChild {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        // In a process group of its own, the child can be killed with all that it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);

        let number = NEXT_NUMBER.fetch_add(1, Ordering::Relaxed);
        // The lock comes first, so that `kill_engines` cannot miss a child.
        let mut children = lock(&CHILDREN);
        children.insert(number, command.spawn()?);
        Ok(Self(number))
    }

    pub(super) fn has_exited(&self) -> bool {
        lock(&CHILDREN).get_mut(&self.0).is_none_or(has_exited)
    }

    /// Kills it, and returns its status if it had ended by itself.
    pub(super) fn kill(&self) -> Option<ExitStatus> {
        // The lock is held until the child is dead, so that this process cannot exit before that.
        let mut children = lock(&CHILDREN);
        kill(children.remove(&self.0)?)
    }
}

impl Drop for RunningChild {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Kills every engine, just before an exit that runs no destructors.
pub(crate) fn kill_engines() {
    let mut children = lock(&CHILDREN);
    while let Some((_, child)) = children.pop_first() {
        kill(child);
    }
    // The lock is never released, so that no more can start.
    std::mem::forget(children);
}

#[cfg(unix)]
fn has_exited(child: &mut Child) -> bool {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    // The child is not reaped, because `kill` still needs its number to end its group.
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(
        waitid(WaitId::Pid(Pid::from_child(child)), options),
        Ok(None)
    )
}

#[cfg(not(unix))]
fn has_exited(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

#[cfg(unix)]
fn kill(mut child: Child) -> Option<ExitStatus> {
    use rustix::process::{Pid, Signal, kill_process_group};
    use std::os::unix::process::ExitStatusExt;
    // Until the child is reaped, its number cannot pass to another group.
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    // It may have left the group.
    child.kill().ok()?;
    child
        .wait()
        .ok()
        .filter(|status| status.signal() != Some(Signal::KILL.as_raw()))
}

#[cfg(not(unix))]
fn kill(mut child: Child) -> Option<ExitStatus> {
    let status = child.try_wait().ok().flatten();
    let _ = child.kill().and_then(|()| child.wait());
    status
}
