//! `evoku tune`: starts a run that evolves a player's search settings.

use super::{
    options::GameOptions,
    train::{self, NewRuns},
    training::{self, RunSettings, TrainingOptions},
};
use crate::{
    Result,
    core::{config::ConfigBuilder, registry::Registry, train::adopt_from_ancestor},
};
use std::path::Path;

const CONFIG: &str = include_str!("../../../configs/tune.toml");

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku tune champion --out tuned\n  \
                  evoku tune RUN --out tuned --nodes 5000 --games 20000\n  \
                  evoku pit tuned RUN --nodes 5000 --openings balanced --sprt")]
pub(super) struct Args {
    /// A genome file, a run or champion
    player: String,
    /// The positions searched for each move of the run's games [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    settings: RunSettings,
    #[command(flatten)]
    runs: NewRuns,
    #[command(flatten)]
    options: TrainingOptions,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    training::launch(registry, &args.options.common, |ranks| {
        let builder = config_builder(registry, &args)?;
        let name = Path::new("tune");
        train::start_runs(registry, builder, name, &args.runs, &args.options, ranks)
    })
}

/// The tuning config for this player, which is measured against its present settings.
fn config_builder(registry: &Registry, args: &Args) -> Result<ConfigBuilder> {
    let source = registry.find_player(&args.player)?;
    let start = args.game.start(registry, source.saved())?;
    let setup = start.setup();

    let mut builder = ConfigBuilder::embedded(CONFIG, "the config of `evoku tune`")?;
    builder.adopt("game", setup.game.as_str().into());
    builder.adopt("board.size", i64::from(setup.board.size).into());
    builder.adopt("board.rule", setup.board.rule.as_str().into());
    let player = toml::Value::from(args.player.as_str());
    builder.set(&format!("tuning.player={player}"), "PLAYER")?;
    builder.adopt("measure.opponent", player);
    if let Some(nodes) = args.nodes {
        builder.set(&format!("search.nodes={nodes}"), "--nodes")?;
    }
    args.settings.apply(&mut builder)?;
    adopt_from_ancestor(registry, &mut builder)?;
    Ok(builder)
}
