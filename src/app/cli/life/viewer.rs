//! Shows the board on a terminal, and takes the keys that step, run, scroll and quit.

use super::summary;
use super::terminal::{FullScreen, interrupt};
use crate::app::life::{Board, World};
use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor::MoveTo, queue, style::Print};
use std::io::{self, Write};
use std::time::{Duration, Instant};

const FRAME: Duration = Duration::from_millis(50);
const SCROLL: isize = 8;
/// The summary and the keys.
const STATUS_LINES: u16 = 2;

/// Returns when the user quits. The last board stays in view until then.
pub(super) fn show(world: &mut World, limit: u64) -> io::Result<()> {
    let _screen = FullScreen::enter()?;
    let size = world.board().size();
    let mut centre = (size.width() / 2, size.height() / 2);
    // While running, when the next generation is due.
    let mut due: Option<Instant> = None;
    loop {
        let has_stopped = world.period().is_some() || world.generation() >= limit;
        let keys = match due {
            _ if has_stopped => "stopped   arrows: scroll   q: quit",
            Some(_) => "space: step   r: pause   arrows: scroll   q: quit",
            None => "space: step   r: run   arrows: scroll   q: quit",
        };
        draw(world, &mut centre, keys)?;
        if let Some(time) = due
            && !event::poll(time.saturating_duration_since(Instant::now()))?
        {
            due = world.step(limit).then(|| Instant::now() + FRAME);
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
            KeyCode::Char('r' | 'R') => due = due.is_none().then(Instant::now),
            KeyCode::Left => centre.0 = centre.0.saturating_add_signed(-SCROLL),
            KeyCode::Right => centre.0 = centre.0.saturating_add_signed(SCROLL),
            KeyCode::Up => centre.1 = centre.1.saturating_add_signed(-SCROLL),
            KeyCode::Down => centre.1 = centre.1.saturating_add_signed(SCROLL),
            _ => {}
        }
    }
}

/// Writes a whole frame at once, which keeps it from flickering.
fn draw(world: &World, centre: &mut (usize, usize), keys: &str) -> io::Result<()> {
    // A terminal that does not know its size reports zero.
    let (columns, lines) = terminal::size()
        .ok()
        .filter(|&(columns, lines)| columns > 0 && lines > 0)
        .unwrap_or((80, 24));
    let size = world.board().size();
    let across = window(&mut centre.0, columns.into(), size.width());
    let down = window(
        &mut centre.1,
        2 * usize::from(lines.saturating_sub(STATUS_LINES)),
        size.height(),
    );
    let picture = down.step_by(2).map(|row| {
        across
            .clone()
            .map(|column| glyph(world.board(), column, row))
            .collect()
    });
    let mut frame = Vec::new();
    for (line, text) in (0..lines).zip(picture.chain([summary(world), keys.to_owned()])) {
        queue!(
            frame,
            MoveTo(0, line),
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
fn window(centre: &mut usize, room: usize, side: usize) -> std::ops::Range<usize> {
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
