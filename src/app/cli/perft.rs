//! `evoku perft`: counts the leaves of a game's tree, to check a move generator.

use super::{
    options::{GameOptions, PositionOptions},
    output::Answer,
};
use crate::{Result, core::registry::Registry};
use std::time::Instant;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku perft --game othello --depth 9")]
pub(super) struct Args {
    #[command(flatten)]
    game: GameOptions,
    /// Plies to count to
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    #[command(flatten)]
    position: PositionOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let mut position = args.game.start(registry, None)?;
    args.position.set_up(&mut position)?;
    args.position.play(&mut position)?;
    let started = Instant::now();
    let nodes = position.perft(args.depth);
    let seconds = started.elapsed().as_secs_f64();

    let json = serde_json::json!({"nodes": nodes, "seconds": seconds});
    let text = format!("{nodes} leaves at depth {} in {seconds:.2}s", args.depth);
    Ok(Answer::new(args.json, json, text))
}
