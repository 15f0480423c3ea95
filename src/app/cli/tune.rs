//! `evoku tune`: starts a run that evolves an engine's parameters, or a player's search settings.

use super::{
    options::{EngineFlags, GameOptions, in_millis},
    output::{self, Answer},
    train::{self, NewRuns},
    training::{self, RunSettings},
};
use crate::{
    Error, Result,
    core::{
        config::{ConfigBuilder, EngineParameter, read_parameters},
        engine::EngineOptions,
        registry::Registry,
        search::{Limit, parse_duration},
        spec::{PlayerName, Source},
        state::Genome,
    },
};
use std::{
    path::{Path, PathBuf},
    time::Duration,
};
use toml::Value;

const SEARCH_CONFIG: &str = include_str!("../../../configs/tune.toml");
const ENGINE_CONFIG: &str = include_str!("../../../configs/tune-engine.toml");
const CONFIG_NAME: &str = "the config of `evoku tune`";

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku tune engine:./pbrain-mine --parameters mine.toml --out tuned\n  \
                  evoku tune 'engine:./pbrain-mine --margin {margin}' --parameters mine.toml --move-time 20ms\n  \
                  evoku tune RUN --out tuned --nodes 5000 --games 20000\n  \
                  evoku pit tuned RUN --nodes 5000 --openings balanced --sprt")]
pub(super) struct Args {
    /// engine:COMMAND, or for evoku's own search a genome file, a run or champion
    player: String,
    /// An engine's parameters: a TOML table for each, with start, min, max and optionally step
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// An engine's time for a move [default: 100ms]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    move_time: Option<Duration>,
    /// The positions that evoku's own search visits for each move [default: 2000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Tune on this file's openings; the closing test still plays random ones
    #[arg(long, value_name = "FILE")]
    openings: Option<String>,
    #[command(flatten)]
    engines: EngineFlags,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    settings: RunSettings,
    #[command(flatten)]
    runs: NewRuns,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let mut registry = registry.clone();
    if let Some(engines) = &mut registry.engines {
        args.engines.apply(engines);
    }
    let registry = &registry;
    training::launch(registry, &args.runs.options.common, |ranks| {
        let builder = config_builder(registry, &args)?;
        train::start_runs(registry, builder, Path::new("tune"), &args.runs, ranks)
    })
}

fn config_builder(registry: &Registry, args: &Args) -> Result<ConfigBuilder> {
    let PlayerName { name, limit } = PlayerName::parse(&args.player)?;
    let (mut builder, genome) = match registry.built_in_player(name) {
        Some(Source::Engine(command)) => (for_engine(args, &command, limit)?, None),
        _ => for_search(registry, args)?,
    };

    let start = args.game.start(registry, genome.as_ref())?;
    let setup = start.setup();
    builder.adopt("game", setup.game.as_str().into());
    builder.adopt("board.size", i64::from(setup.board.size).into());
    builder.adopt("board.rule", setup.board.rule.as_str().into());
    if let Some(nodes) = args.nodes {
        builder.set(&format!("search.nodes={nodes}"), "--nodes")?;
    }
    if let Some(file) = args.openings.as_deref().map(Value::from) {
        builder.set(&format!("tournament.openings={file}"), "--openings")?;
    }
    args.settings.apply(&mut builder)?;
    Ok(builder)
}

/// The config for a player, which is measured against its present settings, and any saved genome.
fn for_search(registry: &Registry, args: &Args) -> Result<(ConfigBuilder, Option<Genome>)> {
    if args.parameters.is_some() || args.move_time.is_some() {
        return Err(
            Error::argument("--parameters and --move-time are for an outside engine")
                .in_file(&args.player)
                .fix("name one as engine:COMMAND, or leave them out to tune evoku's own search"),
        );
    }
    let source = registry.find_player(&args.player)?;
    let mut builder = ConfigBuilder::embedded(SEARCH_CONFIG, CONFIG_NAME)?;
    let player = Value::from(args.player.as_str());
    builder.set(&format!("tuning.player={player}"), "PLAYER")?;
    builder.adopt("measure.opponent", player);
    args.engines.warn_of_each();
    Ok((builder, source.saved().cloned()))
}

/// The config for an engine. It holds the parameters and the limits, so the run needs no other file.
fn for_engine(args: &Args, command: &str, limit: Option<Limit>) -> Result<ConfigBuilder> {
    let Some(path) = &args.parameters else {
        return Err(
            Error::argument("nothing says what to tune in this engine").fix(
                "add --parameters FILE, with a TOML table of start, min and max for each parameter",
            ),
        );
    };
    let parameters = read_parameters(path)?;
    warn_of_unknown_names(command, &parameters);
    let clock = match limit {
        None => args.move_time.unwrap_or(EngineOptions::DEFAULT_MOVE_TIME),
        Some(Limit::Time(time)) => {
            if args.move_time.is_some() {
                output::warn("--move-time has no effect, as the engine has a clock of its own");
            }
            time
        }
        Some(_) => {
            return Err(Error::argument("an engine can be given only a clock")
                .in_file(&args.player)
                .fix("write a time, as in @100ms"));
        }
    };

    let limits = args.engines.as_words();
    let player = Value::from(format!("engine:{limits}{command}@{}", in_millis(clock)));
    let list = Value::try_from(parameters).map_err(|cause| Error::argument(cause.to_string()))?;
    let mut builder = ConfigBuilder::embedded(ENGINE_CONFIG, CONFIG_NAME)?;
    builder.set(&format!("tuning.player={player}"), "PLAYER")?;
    builder.set(&format!("tuning.parameters={list}"), "--parameters")?;
    Ok(builder)
}

/// A `{name}` that is no parameter's may be a slip, or may be meant for a script as it stands.
fn warn_of_unknown_names(command: &str, parameters: &[EngineParameter]) {
    let after_braces = command.split('{').skip(1);
    for (name, _) in after_braces.filter_map(|text| text.split_once('}')) {
        let is_known = parameters.iter().any(|parameter| parameter.name == name);
        if EngineParameter::is_name(name) && !is_known {
            output::warn(format_args!(
                "no parameter is called `{name}`, so {{{name}}} stays in the command as it is"
            ));
        }
    }
}
