//! `evoku screen`: Russian draughts on a board that another program shows.

#[cfg(feature = "screen")]
mod run;

use super::options::parse_level;
use crate::core::search::{Level, parse_duration};
use std::{path::PathBuf, time::Duration};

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
    region: Option<String>,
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
    /// Print its moves and click nothing
    #[arg(long)]
    dry_run: bool,
    /// Let the opponent use the mouse in their turn
    #[arg(long)]
    share_mouse: bool,
    /// Click only the start and the end of a capture, as KCheckers wants
    #[arg(long)]
    ends_only: bool,
    /// How long the board must be still before it is read
    #[arg(long, value_name = "T", default_value = "250ms", value_parser = parse_duration)]
    settle: Duration,
    /// How long the board may be unreadable
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    patience: Duration,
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
