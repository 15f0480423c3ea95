//! Every engine that is running, so that none outlives this process.

use std::{
    collections::BTreeMap,
    io,
    process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

struct Children {
    /// The id of the newest child. Unlike a process id, it is never used twice.
    last_id: u64,
    by_id: BTreeMap<u64, Child>,
    /// Set once this process is about to exit, after which no child may start.
    is_exiting: bool,
}

static CHILDREN: Mutex<Children> = Mutex::new(Children {
    last_id: 0,
    by_id: BTreeMap::new(),
    is_exiting: false,
});

fn lock_children() -> MutexGuard<'static, Children> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A program that is killed when this is dropped: on Unix, with all that it has started.
pub(super) struct RunningChild {
    id: u64,
}

/// A child's standard streams.
pub(super) struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
    pub errors: ChildStderr,
}

impl RunningChild {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // In a process group of its own, the child can be killed with all that it starts.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        // The lock is held throughout, so that `kill_engines` cannot miss a child.
        let mut children = lock_children();
        if children.is_exiting {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let mut child = command.spawn()?;
        let pipes = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .zip(child.stderr.take());
        children.last_id += 1;
        let id = children.last_id;
        children.by_id.insert(id, child);

        let ((input, output), errors) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((
            Self { id },
            Pipes {
                input,
                output,
                errors,
            },
        ))
    }

    pub(super) fn has_exited(&self) -> bool {
        lock_children()
            .by_id
            .get_mut(&self.id)
            .is_none_or(has_exited)
    }

    /// Kills it, and returns its status if it had ended by itself.
    pub(super) fn kill(&self) -> Option<ExitStatus> {
        // The lock is held until the child is dead, so that this process cannot exit before that.
        let mut children = lock_children();
        let child = children.by_id.remove(&self.id)?;
        kill(child)
    }
}

impl Drop for RunningChild {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Kills every engine and lets no more start, for an exit that runs no destructors.
pub(crate) fn kill_engines() {
    let mut children = lock_children();
    children.is_exiting = true;
    while let Some((_, child)) = children.by_id.pop_first() {
        kill(child);
    }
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
