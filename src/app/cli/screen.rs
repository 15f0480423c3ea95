//! `evoku screen`: Russian draughts on a board that another program shows.

#[cfg(feature = "screen")]
mod run;

use super::options::parse_level;
use crate::{
    app::screen::{BotOptions, PixelArea},
    core::search::Level,
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("where")
        .required(true)
        .multiple(true)
        .args(["window", "region", "image"]),
    after_help = "Examples:\n  \
                  evoku screen --window kcheckers\n  \
                  evoku screen --region 800x800+100+50 --dry-run\n  \
                  evoku screen --image board.png\n\nMove the mouse to stop it."
)]
pub(super) struct Args {
    /// A draughts genome file, a run folder, champion or classic
    #[arg(default_value = "champion")]
    player: String,
    /// The window: part of its title, or its id
    #[arg(long, value_name = "TITLE", conflicts_with = "image")]
    window: Option<String>,
    /// Look only at this part of the screen, window or image
    #[arg(long, value_name = "WxH+X+Y")]
    region: Option<PixelArea>,
    /// Read a PNG screenshot instead, and print the move; repeat it for pictures of one game
    #[arg(long, value_name = "FILE")]
    image: Vec<PathBuf>,
    /// The side to play: white, black, first or second [default: the one at the bottom]
    #[arg(long)]
    side: Option<String>,
    /// What the board shows at first, as PDN FEN [default: the opening position]
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
    #[arg(long, value_name = "1..5", default_value = "4", value_parser = parse_level)]
    #[arg(help = super::play::describe_levels("How well it plays"))]
    level: Level,
    /// The seed of its random choices
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    bot: BotOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[cfg(feature = "screen")]
pub(super) use run::run;

#[cfg(not(feature = "screen"))]
pub(super) fn run(_args: Args, _registry: &crate::core::registry::Registry) -> crate::Result<()> {
    Err(crate::Error::argument("this build cannot see the screen")
        .fix("build with `cargo install --path . --features screen`"))
}
