//! Takes over the terminal, and gives it back on every way out.

use crossterm::{cursor, execute, terminal};
use std::io;

const INTERRUPTED: i32 = 130;

/// Raw keys and the alternate screen, until dropped.
pub(super) struct FullScreen(());

impl FullScreen {
    pub(super) fn enter() -> io::Result<Self> {
        // This fails only if the program has a handler already, which then decides what a signal does.
        let _ = ctrlc::set_handler(|| interrupt());
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(
            io::stdout(),
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide
        )?;
        Ok(screen)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        restore();
    }
}

/// Exits at once: after a hang-up, the thread that waits for a key may never wake.
pub(super) fn interrupt() -> ! {
    let _no_more_frames = io::stdout().lock();
    restore();
    std::process::exit(INTERRUPTED)
}

/// Failures are ignored, as they mean that the terminal has gone.
fn restore() {
    let _ = execute!(
        io::stdout(),
        cursor::Show,
        terminal::EnableLineWrap,
        terminal::LeaveAlternateScreen
    );
    let _ = terminal::disable_raw_mode();
}
