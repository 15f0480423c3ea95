//! `evoku life`: Conway's Game of Life, shown on a terminal or run unattended.

use super::{interrupt::EXIT_CODE, options::parse_probability, output::Answer};
use crate::{
    Error, ErrorKind, Result,
    app::life::{Edges, LifeBoard, Size, World, load_pattern},
};
use crossterm::{
    cursor::{self, MoveTo},
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, queue,
    terminal::{self, Clear, ClearType},
};
use std::{
    io::{self, IsTerminal, Write},
    ops::Range,
    path::PathBuf,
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
/// The most generations of a run that nobody watches, unless `--generations` says otherwise.
const UNATTENDED_GENERATIONS: usize = 100_000;
/// The most words that such a run computes over all its generations. It takes a few seconds.
const UNATTENDED_WORDS: usize = 1 << 29;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  evoku life --size 80x40 --wrap\n  \
                        evoku life --pattern glider.rle --generations 100 --json")]
pub(super) struct Args {
    /// Start from this RLE, plaintext, Life 1.05 or Life 1.06 pattern
    #[arg(long, value_name = "FILE", conflicts_with_all = ["density", "seed"])]
    pattern: Option<PathBuf>,
    /// Start at random, each cell alive with this chance
    #[arg(
        long,
        value_name = "P",
        default_value_t = 0.3,
        value_parser = parse_probability,
        allow_negative_numbers = true
    )]
    density: f64,
    /// The seed of the random start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The board's width and height, up to the area of 16384x16384 [default: 80x44, or room for
    /// the pattern, or its file's grid]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Join opposite edges; otherwise every cell beyond them is dead, unless the pattern's file
    /// joins them
    #[arg(long)]
    wrap: bool,
    /// Stop at this generation at the latest [default: never on a terminal, otherwise at most
    /// 100000]
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Run without the display and print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Answer> {
    let edges = args.wrap.then_some(Edges::WRAPPING);
    let mut world = World::new(if let Some(path) = &args.pattern {
        let board = load_pattern(path)?.to_board(args.size, edges);
        board.map_err(|error| error.in_file(path))?
    } else {
        let size = args.size.unwrap_or(Size::DEFAULT);
        let edges = edges.unwrap_or(Edges::BOUNDED);
        LifeBoard::random(size, edges, args.density, args.seed)
    });
    if !args.json && io::stdin().is_terminal() && io::stdout().is_terminal() {
        let shown = show(&mut world, args.generations.unwrap_or(u64::MAX));
        restore_terminal();
        shown.map_err(|cause| {
            let problem = format!("cannot use the terminal: {cause}");
            Error::new(ErrorKind::System, problem).fix("run with --json")
        })?;
    } else {
        // With nobody to press a key, a board that never repeats must still stop within seconds.
        let most = (UNATTENDED_WORDS / world.board.step_cost()).clamp(1, UNATTENDED_GENERATIONS);
        while world.step(args.generations.unwrap_or(most as u64)) {}
    }

    let json = serde_json::json!({
        "generation": world.generation,
        "population": world.population,
        "period": world.period,
        "steady_since": world.steady_since,
    });
    Ok(Answer::new(args.json, json, summary(&world)))
}

fn summary(world: &World) -> String {
    let (generation, steady_since) = (world.generation, world.steady_since);
    let population = world.population;
    let verdict = match world.period {
        Some(_) if population == 0 => "died out".to_owned(),
        Some(1) => "still".to_owned(),
        Some(period) => format!("repeats every {period} generations"),
        None if steady_since < generation => {
            format!("no repeat yet, population steady since {steady_since}")
        }
        None => "no repeat yet".to_owned(),
    };
    format!("generation {generation}, population {population}: {verdict}")
}

/// Shows the board full screen, and takes the keys that step, run and scroll until the user quits.
/// The caller restores the terminal.
fn show(world: &mut World, limit: u64) -> io::Result<()> {
    // The other commands' handler would exit with the terminal still raw. Setting this one fails
    // only if the program has a handler already, which then decides what a signal does.
    let _ = ctrlc::set_handler(|| interrupt());
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), terminal::EnterAlternateScreen)?;
    execute!(io::stdout(), terminal::DisableLineWrap, cursor::Hide)?;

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

/// Exits at once: after a hang-up, the thread that waits for a key may never wake.
fn interrupt() -> ! {
    // Holding the lock keeps another frame from being drawn after the screen is restored.
    let _stdout = io::stdout().lock();
    restore_terminal();
    std::process::exit(EXIT_CODE.into())
}

/// Failures are ignored, as they mean that the terminal has gone.
fn restore_terminal() {
    let _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap);
    let _ = execute!(io::stdout(), terminal::LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
}
