//! Every engine that is running, so that none outlives this process.

use std::{
    collections::BTreeMap,
    io,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

/// By a number that is never used twice. `None` once this process is about to exit.
type Children = Option<BTreeMap<u64, Child>>;

static CHILDREN: Mutex<(u64, Children)> = Mutex::new((0, Some(BTreeMap::new())));

fn children() -> MutexGuard<'static, (u64, Children)> {
    CHILDREN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A program that is killed when this is dropped: on Unix, with all that it has started.
pub(super) struct Running(u64);

impl Running {
    pub(super) fn spawn(mut command: Command) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // The lock is held throughout, so that `kill_engines` cannot miss a child.
        let (count, Some(children)) = &mut *children() else {
            return Err(io::ErrorKind::Interrupted.into());
        };
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        *count += 1;
        children.insert(*count, child);
        pipes
            .map(|(input, output)| (Self(*count), input, output))
            .ok_or(io::ErrorKind::BrokenPipe.into())
    }

    /// Kills it, and returns its status if it had ended by itself.
    pub(super) fn kill(&self) -> Option<ExitStatus> {
        children().1.as_mut()?.remove(&self.0).and_then(kill)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Kills every engine and lets no more start, for an exit that runs no destructors.
pub(crate) fn kill_engines() {
    let mut guard = children();
    guard
        .1
        .take()
        .into_iter()
        .flatten()
        .for_each(|(_, child)| _ = kill(child));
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
