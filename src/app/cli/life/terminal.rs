//! Takes over the terminal, and gives it back on every way out.

use crate::app::cli::interrupt::EXIT_CODE;
use crossterm::{cursor, execute, terminal};
use std::io;

/// Raw keys and the alternate screen, until dropped.
pub(super) struct FullScreen(());

impl FullScreen {
    pub(super) fn enter() -> io::Result<Self> {
        // The other commands' handler would exit with the terminal still raw. Setting this one
        // fails only if the program has a handler already, which then decides what a signal does.
        let _ = ctrlc::set_handler(|| interrupt());
        terminal::enable_raw_mode()?;

        // From here on, an early return restores the terminal.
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
    // Holding the lock keeps another frame from being drawn after the screen is restored.
    let _stdout = io::stdout().lock();
    restore();
    std::process::exit(EXIT_CODE.into())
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
