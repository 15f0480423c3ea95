//! `evoku openings`: balanced or level openings, for `--openings FILE` and for other managers.

use super::{
    interrupt,
    options::{GameOptions, Threads},
    output,
    progress::Progress,
};
use crate::{
    Error, Result,
    core::{arena::Fairness, game::MoveIndex, position::Position, registry::Registry},
};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku openings --count 100 --rule renju > openings.txt")]
pub(super) struct Args {
    /// How many to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=100_000))]
    count: u64,
    /// Print openings that are level for strong players, in place of balanced ones
    #[arg(long)]
    level: bool,
    /// The seed; `pit --openings balanced` or `level` plays the same openings for the same seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How to write the moves [default: offset for gomoku, otherwise letters]
    #[arg(long, ignore_case = true)]
    notation: Option<Style>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    threads: Threads,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Style {
    /// From the centre, as in 0,0, 1,-1
    Offset,
    /// The game's own notation, as in h8i9
    Letters,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let start = &args.game.start(registry, None)?;
    if args.notation == Some(Style::Offset) && !start.has_offset_notation() {
        return Err(
            Error::argument(format!("{} has no offset notation", start.title()))
                .fix("leave out --notation"),
        );
    }
    args.threads.start()?;

    let as_offsets = args.notation != Some(Style::Letters);
    let fairness = if args.level {
        Fairness::Level
    } else {
        Fairness::Balanced
    };
    for moves in find(start, fairness, args.count, args.seed)? {
        output::result(start.write_opening(&moves, as_offsets))?;
    }
    Ok(())
}

/// Finds fair openings, showing progress.
pub(super) fn find(
    start: &Position,
    fairness: Fairness,
    count: u64,
    seed: u64,
) -> Result<Vec<Vec<MoveIndex>>> {
    let mut progress = Progress::new("opening", 0, count);
    let openings = start.fair_openings(fairness, count as usize, seed, &mut |found| {
        progress.update(found as u64, || "judging candidates".to_owned());
        interrupt::check()
    })?;
    if (openings.len() as u64) < count {
        progress.warn(format_args!(
            "only {} different {} openings were found",
            openings.len(),
            fairness.name()
        ));
    }
    Ok(openings)
}
