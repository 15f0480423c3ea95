//! Shows the board on a terminal, and takes the keys that step, run, scroll and quit.

use super::summary;
use crate::app::{
    cli::interrupt::EXIT_CODE,
    life::{LifeBoard, World},
};
use crossterm::cursor::{self, MoveTo};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{execute, queue};
use std::{
    io::{self, Write},
    ops::Range,
    time::{Duration, Instant},
};

/// The time between generations while running.
const FRAME_TIME: Duration = Duration::from_millis(50);
/// How many cells an arrow key moves the view.
const SCROLL_STEP: usize = 8;
/// The lines below the board: the summary and the keys.
const STATUS_LINES: u16 = 2;
/// The columns and lines to assume when the terminal does not know its size.
const DEFAULT_TERMINAL_SIZE: (u16, u16) = (80, 24);

/// Returns when the user quits. The last board stays in view until then.
pub(super) fn show(world: &mut World, limit: u64) -> io::Result<()> {
    let _screen = FullScreen::enter()?;
    let size = world.board.size;
    // The column and row in the middle of the view.
    let (mut x, mut y) = (size.width / 2, size.height / 2);
    // When the next generation is due, or `None` while paused.
    let mut due: Option<Instant> = None;

    loop {
        let keys = match due {
            _ if world.has_stopped(limit) => "stopped   arrows: scroll   q: quit",
            Some(_) => "space: step   r: pause   arrows: scroll   q: quit",
            None => "space: step   r: run   arrows: scroll   q: quit",
        };
        draw(world, &mut x, &mut y, keys)?;
        if let Some(time) = due
            && !event::poll(time.saturating_duration_since(Instant::now()))?
        {
            let has_advanced = world.step(limit);
            due = has_advanced.then(|| Instant::now() + FRAME_TIME);
            continue;
        }

        let Event::Key(key) = event::read()? else {
            continue;
        };
        match key.code {
            _ if key.kind == KeyEventKind::Release => {}
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => interrupt(),
            KeyCode::Char('q' | 'Q') | KeyCode::Esc => return Ok(()),
            KeyCode::Char(' ' | 's' | 'S') | KeyCode::Enter => {
                due = None;
                world.step(limit);
            }
            KeyCode::Char('r' | 'R') if due.is_some() => due = None,
            KeyCode::Char('r' | 'R') => due = Some(Instant::now()),
            KeyCode::Left => x = x.saturating_sub(SCROLL_STEP),
            KeyCode::Right => x += SCROLL_STEP,
            KeyCode::Up => y = y.saturating_sub(SCROLL_STEP),
            KeyCode::Down => y += SCROLL_STEP,
            _ => {}
        }
    }
}

/// Writes a whole frame at once, which keeps it from flickering.
fn draw(world: &World, x: &mut usize, y: &mut usize, keys: &str) -> io::Result<()> {
    let (screen_columns, screen_lines) = match terminal::size() {
        Ok((0, _) | (_, 0)) | Err(_) => DEFAULT_TERMINAL_SIZE,
        Ok(size) => size,
    };
    let board = &world.board;
    let room_for_rows = 2 * usize::from(screen_lines.saturating_sub(STATUS_LINES));
    let columns = visible_range(x, screen_columns.into(), board.size.width);
    let rows = visible_range(y, room_for_rows, board.size.height);

    let mut lines: Vec<String> = Vec::new();
    for row in rows.step_by(2) {
        let glyphs = columns.clone().map(|column| glyph(board, column, row));
        lines.push(glyphs.collect());
    }
    lines.push(summary(world));
    lines.push(keys.to_owned());

    let mut frame = Vec::new();
    for (number, text) in (0..screen_lines).zip(lines) {
        queue!(frame, MoveTo(0, number), Clear(ClearType::CurrentLine))?;
        frame.extend(text.bytes());
    }
    queue!(frame, Clear(ClearType::FromCursorDown))?;

    let mut out = io::stdout().lock();
    out.write_all(&frame)?;
    out.flush()
}

/// The cells in view along one side of the board. Pulls `centre` back so that they stay on it.
fn visible_range(centre: &mut usize, room: usize, side: usize) -> Range<usize> {
    let length = room.min(side);
    let start = centre.saturating_sub(length / 2).min(side - length);
    *centre = start + length / 2;
    start..start + length
}

/// A character is about twice as high as wide, so it shows a cell and the one below.
fn glyph(board: &LifeBoard, column: usize, row: usize) -> char {
    match (board.is_alive(column, row), board.is_alive(column, row + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    }
}

/// Raw keys and the alternate screen, until dropped: the terminal is given back on every way out.
struct FullScreen(());

impl FullScreen {
    fn enter() -> io::Result<Self> {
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
fn interrupt() -> ! {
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
