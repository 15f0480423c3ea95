//! `evoku brain`: a Gomocup engine on the standard streams.

use crate::{
    Result,
    core::{
        registry::Registry,
        search::{Limit, MAX_DEPTH},
    },
    games::gomoku::{protocol::Brain, spec},
};
use std::io;

#[derive(clap::Args)]
#[command(
    after_help = "A manager such as Piskvork or c-gomoku-cli starts this. \
                  To try it, type START 15, then BEGIN.\n\n\
                  Example:\n  evoku brain RUN@100ms"
)]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION, champion or classic; add @100ms to think no
    /// longer
    #[arg(default_value = "champion")]
    player: String,
    /// Use the plain search to this depth, whatever the clock
    #[arg(long, value_name = "D")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
}

/// Plays gomoku through the Gomocup protocol.
#[derive(clap::Parser)]
#[command(name = "pbrain-evoku", version)]
pub(super) struct Standalone {
    #[command(flatten)]
    pub args: Args,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let player = registry.player(&args.player)?;
    let limit = player.limit.or(args.depth.map(Limit::Depth));
    let brain =
        Brain::new(spec(), player.source, limit).map_err(|error| error.in_file(player.name))?;
    brain.serve_live(io::stdin(), &mut io::stdout(), end_now)
}

/// Exits in the middle of a search. With the lock held, no move can be printed on the way out.
fn end_now() {
    let _lock = io::stdout().lock();
    std::process::exit(0);
}
