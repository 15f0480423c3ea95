//! `evoku life`: Conway's Game of Life.

mod terminal;
mod viewer;

use super::output;
use crate::app::life::{Board, Edges, Pattern, Size, World};
use crate::{Error, ErrorKind, Result};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  evoku life --size 80x40 --wrap\n  evoku life --pattern glider.rle --generations 100 --json"
)]
pub(super) struct Args {
    /// Start from this RLE or plaintext pattern, centred
    #[arg(long, value_name = "FILE", conflicts_with_all = ["density", "seed"])]
    pattern: Option<PathBuf>,
    /// Start at random, each cell alive with this chance
    #[arg(
        long,
        value_name = "P",
        default_value_t = 0.3,
        allow_negative_numbers = true
    )]
    density: f64,
    /// The seed of the random start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The board's width and height, up to the area of 16384x16384 [default: 80x44, or room for the pattern]
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Join opposite edges; otherwise every cell beyond them is dead
    #[arg(long)]
    wrap: bool,
    /// Stop at this generation at the latest [default: never on a terminal, otherwise at most 100000]
    #[arg(long, value_name = "N")]
    generations: Option<u64>,
    /// Run without the display and print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let mut world = World::new(first_board(&args)?);
    if !args.json && io::stdin().is_terminal() && io::stdout().is_terminal() {
        viewer::show(&mut world, args.generations.unwrap_or(u64::MAX)).map_err(|cause| {
            Error::new(
                ErrorKind::System,
                format!("cannot use the terminal: {cause}"),
            )
            .fix("run with --json")
        })?;
    } else {
        let limit = args
            .generations
            .unwrap_or_else(|| unattended_limit(world.board().size()));
        while world.step(limit) {}
    }
    output::result(if args.json {
        json(&world)
    } else {
        summary(&world)
    })
}

fn first_board(args: &Args) -> Result<Board> {
    let size = args
        .size
        .as_deref()
        .map(str::parse::<Size>)
        .transpose()
        .map_err(|error| error.at("--size"))?;
    let edges = if args.wrap {
        Edges::Wrapping
    } else {
        Edges::Bounded
    };
    if let Some(path) = &args.pattern {
        let pattern = Pattern::load(path)?;
        let size = size.map_or_else(|| pattern.roomy_size(), Ok);
        return size
            .and_then(|size| Board::centred(size, edges, &pattern))
            .map_err(|error| error.in_file(path));
    }
    if !(0.0..=1.0).contains(&args.density) {
        let problem = format!("{} is not a chance", args.density);
        return Err(Error::argument(problem)
            .at("--density")
            .fix("give a number from 0 to 1, such as 0.3"));
    }
    Ok(Board::random(
        size.unwrap_or(Size::DEFAULT),
        edges,
        args.density,
        args.seed,
    ))
}

/// With nobody to press a key, a board that never repeats must still stop within seconds.
fn unattended_limit(size: Size) -> u64 {
    const WORD_STEPS: usize = 1 << 29;
    (WORD_STEPS / size.words()).min(100_000) as u64
}

fn json(world: &World) -> String {
    let report = serde_json::json!({
        "generation": world.generation(),
        "population": world.population(),
        "period": world.period(),
        "steady_since": world.steady_since(),
    });
    report.to_string()
}

fn summary(world: &World) -> String {
    let verdict = match world.period() {
        Some(_) if world.population() == 0 => "died out".to_owned(),
        Some(1) => "still".to_owned(),
        Some(period) => format!("repeats every {period} generations"),
        None if world.steady_since() < world.generation() => {
            format!(
                "no repeat yet, population steady since {}",
                world.steady_since()
            )
        }
        None => "no repeat yet".to_owned(),
    };
    format!(
        "generation {}, population {}: {verdict}",
        world.generation(),
        world.population()
    )
}
