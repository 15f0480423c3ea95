//! Every engine that is running, so that none outlives this process.

use crate::core::parallel::lock;
use std::{
    cell::Cell,
    io,
    process::{Child, Command, ExitStatus},
    sync::Mutex,
};

static CHILDREN: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// A program that is killed when this is dropped: on Unix, with all that it has started.
///
/// It forgets its process id once the process is dead, as another may then get the same.
pub(super) struct RunningChild(Cell<Option<u32>>);

impl RunningChild {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Self> {
        // In a process group of its own, the child can be killed with all that it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);

        // The lock comes first, so that `kill_engines` cannot miss a child.
        let mut children = lock(&CHILDREN);
        let child = command.spawn()?;
        let id = child.id();
        children.push(child);
        Ok(Self(Some(id).into()))
    }

    pub(super) fn has_exited(&self) -> bool {
        let is_this = |child: &&mut Child| Some(child.id()) == self.0.get();
        lock(&CHILDREN)
            .iter_mut()
            .find(is_this)
            .is_none_or(has_exited)
    }

    /// Kills it, and returns its status if it had ended by itself.
    pub(super) fn kill(&self) -> Option<ExitStatus> {
        let id = self.0.take()?;
        // The lock is held until the child is dead, so that this process cannot exit before that.
        let mut children = lock(&CHILDREN);
        let index = children.iter().position(|child| child.id() == id)?;
        kill(children.swap_remove(index))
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
    for child in children.drain(..) {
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

fn kill(mut child: Child) -> Option<ExitStatus> {
    let had_exited = has_exited(&mut child);
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        // Until the child is reaped, its number cannot pass to another group.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    }
    // It may have left the group.
    child.kill().ok()?;
    child.wait().ok().filter(|_| had_exited)
}
