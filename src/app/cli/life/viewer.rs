//! Shows the board on a terminal, and takes the keys that step, run, scroll and quit.

use super::summary;
use super::terminal::{FullScreen, interrupt};
use crate::app::life::{Board, World};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor::MoveTo, queue, style::Print};
use std::io::{self, Write};
use std::ops::Range;
use std::time::{Duration, Instant};

/// The time between generations while running.
const FRAME_TIME: Duration = Duration::from_millis(50);
/// How many cells an arrow key moves the view.
const SCROLL_STEP: usize = 8;
/// The lines below the board: the summary and the keys.
const STATUS_LINES: u16 = 2;
/// The columns and lines to assume when the terminal does not know its size.
const DEFAULT_TERMINAL_SIZE: (u16, u16) = (80, 24);

/// The cell in the middle of the view.
struct Centre {
    column: usize,
    row: usize,
}

/// Returns when the user quits. The last board stays in view until then.
pub(super) fn show(world: &mut World, limit: u64) -> io::Result<()> {
    let _screen = FullScreen::enter()?;
    let size = world.board().size();
    let mut centre = Centre {
        column: size.width() / 2,
        row: size.height() / 2,
    };
    // When the next generation is due, or `None` while paused.
    let mut due: Option<Instant> = None;

    loop {
        draw(
            world,
            &mut centre,
            key_help(world.has_stopped(limit), due.is_some()),
        )?;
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
            KeyCode::Left => centre.column = centre.column.saturating_sub(SCROLL_STEP),
            KeyCode::Right => centre.column += SCROLL_STEP,
            KeyCode::Up => centre.row = centre.row.saturating_sub(SCROLL_STEP),
            KeyCode::Down => centre.row += SCROLL_STEP,
            _ => {}
        }
    }
}

fn key_help(has_stopped: bool, is_running: bool) -> &'static str {
    if has_stopped {
        "stopped   arrows: scroll   q: quit"
    } else if is_running {
        "space: step   r: pause   arrows: scroll   q: quit"
    } else {
        "space: step   r: run   arrows: scroll   q: quit"
    }
}

/// Writes a whole frame at once, which keeps it from flickering.
fn draw(world: &World, centre: &mut Centre, key_help: &str) -> io::Result<()> {
    let (screen_columns, screen_lines) = match terminal::size() {
        Ok((0, _) | (_, 0)) | Err(_) => DEFAULT_TERMINAL_SIZE,
        Ok(size) => size,
    };
    let board = world.board();
    let room_for_rows = 2 * usize::from(screen_lines.saturating_sub(STATUS_LINES));
    let columns = visible_range(
        &mut centre.column,
        screen_columns.into(),
        board.size().width(),
    );
    let rows = visible_range(&mut centre.row, room_for_rows, board.size().height());

    let mut lines: Vec<String> = Vec::new();
    for row in rows.step_by(2) {
        let glyphs = columns.clone().map(|column| glyph(board, column, row));
        lines.push(glyphs.collect());
    }
    lines.push(summary(world));
    lines.push(key_help.to_owned());

    let mut frame = Vec::new();
    for (number, text) in (0..screen_lines).zip(lines) {
        queue!(
            frame,
            MoveTo(0, number),
            Clear(ClearType::CurrentLine),
            Print(text)
        )?;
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
fn glyph(board: &Board, column: usize, row: usize) -> char {
    match (board.is_alive(column, row), board.is_alive(column, row + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    }
}
