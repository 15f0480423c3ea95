//! `evoku life`: Conway's Game of Life.

mod viewer;

use super::{options::parse_probability, output};
use crate::{
    Error, ErrorKind, Result,
    app::life::{Edges, LifeBoard, Size, World, load_pattern},
};
use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

/// The most generations of a run that nobody watches, unless `--generations` says otherwise.
const UNATTENDED_GENERATIONS: usize = 100_000;
/// The most words that such a run computes over all its generations. It takes a few seconds.
const UNATTENDED_WORDS: usize = 1 << 29;

const EXAMPLES: &str = "\
Examples:
  evoku life --size 80x40 --wrap
  evoku life --pattern glider.rle --generations 100 --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    size: Option<String>,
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

pub(super) fn run(args: Args) -> Result<()> {
    let mut world = World::new(first_board(&args)?);
    if !args.json && io::stdin().is_terminal() && io::stdout().is_terminal() {
        viewer::show(&mut world, args.generations.unwrap_or(u64::MAX)).map_err(|cause| {
            let problem = format!("cannot use the terminal: {cause}");
            Error::new(ErrorKind::System, problem).fix("run with --json")
        })?;
    } else {
        let limit = args
            .generations
            .unwrap_or_else(|| unattended_limit(&world.board));
        while world.step(limit) {}
    }

    if args.json {
        output::result(json(&world))
    } else {
        output::result(summary(&world))
    }
}

fn first_board(args: &Args) -> Result<LifeBoard> {
    let size = match &args.size {
        Some(text) => Some(text.parse::<Size>().map_err(|error| error.at("--size"))?),
        None => None,
    };
    let edges = args.wrap.then_some(Edges::WRAPPING);

    if let Some(path) = &args.pattern {
        let pattern = load_pattern(path)?;
        return pattern
            .to_board(size, edges)
            .map_err(|error| error.in_file(path));
    }
    let size = size.unwrap_or(Size::DEFAULT);
    let edges = edges.unwrap_or(Edges::BOUNDED);
    Ok(LifeBoard::random(size, edges, args.density, args.seed))
}

/// With nobody to press a key, a board that never repeats must still stop within seconds.
fn unattended_limit(board: &LifeBoard) -> u64 {
    (UNATTENDED_WORDS / board.step_cost()).clamp(1, UNATTENDED_GENERATIONS) as u64
}

fn json(world: &World) -> String {
    let report = serde_json::json!({
        "generation": world.generation,
        "population": world.population,
        "period": world.period,
        "steady_since": world.steady_since,
    });
    report.to_string()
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
