//! `evoku train`: starts a run, or one for each of several seeds.

mod notices;

use super::{
    output,
    training::{self, Ranks, TrainingOptions, memory},
};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder, MAX_SEED},
        registry::Registry,
        store::{RunFolder, RunWriter},
        train::{Plan, Run, Trainer, adopt_from_ancestor},
    },
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

const MAX_SEEDS: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku train\n  \
                  evoku train quick --seeds 1..5\n  \
                  evoku train my.toml --set population.size=64 --out runs/big")]
pub(super) struct Args {
    /// A TOML file, or the name of an embedded config such as quick, dense or othello
    #[arg(default_value = "default")]
    config: PathBuf,
    /// The run folder [default: a new one under checkpoints/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Generations to run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<String>,
    /// The seed of every random draw
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Repeat the run for each seed, as in 1..5 or 1,4,9, in folders inside the run folder
    #[arg(long, value_name = "SEEDS", conflicts_with = "seed", value_parser = parse_seeds)]
    seeds: Option<Seeds>,
    /// Start from this genome, or from this run's population, with its game and network; may be repeated
    #[arg(long, value_name = "PLAYER")]
    from: Vec<String>,
    /// Override a config key; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the resolved config, the number of games and the peak memory, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: TrainingOptions,
}

#[derive(Clone)]
struct Seeds(Vec<u64>);

/// Reads seeds and inclusive ranges of seeds, separated by commas.
fn parse_seeds(text: &str) -> Result<Seeds> {
    let bad = || {
        Error::argument("these are not seeds")
            .fix(format!("write up to {MAX_SEEDS}, as in 1..5 or 1,4,9"))
    };
    let seed = |text: &str| {
        text.trim_start_matches('=')
            .trim()
            .parse()
            .ok()
            .filter(|&seed: &u64| seed <= MAX_SEED)
            .ok_or_else(bad)
    };
    let mut seeds = Vec::new();
    for part in text.split(',') {
        let (first, last) = part.split_once("..").unwrap_or((part, part));
        let range = seed(first)?..=seed(last)?;
        if range.is_empty() {
            return Err(bad());
        }
        seeds.extend(range.take(MAX_SEEDS + 1));
    }
    seeds.sort_unstable();
    seeds.dedup();
    if seeds.len() > MAX_SEEDS {
        Err(bad())
    } else {
        Ok(Seeds(seeds))
    }
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    training::launch(registry, &args.options, |ranks| {
        start_runs(registry, &args, ranks)
    })
}

fn start_runs(registry: &Registry, args: &Args, ranks: &Ranks) -> Result<()> {
    let builder = config_builder(registry, args)?;
    let config = registry.resolve(&builder)?;
    let seeds = match &args.seeds {
        Some(Seeds(seeds)) => seeds.clone(),
        None => vec![config.seed],
    };

    let mut trainers = Vec::new();
    for &seed in &seeds {
        let config = Config {
            seed,
            ..config.clone()
        };
        let trainer =
            Trainer::with_registry(registry, &config).map_err(|error| builder.locate(error))?;
        trainers.push(trainer);
    }
    notices::print(registry, &builder, &config)?;
    let estimate = trainers[0].estimate_memory(registry)?;
    let peak_memory = estimate.peak + estimate.held * (seeds.len() as u64 - 1);
    if args.dry_run {
        return dry_run(&config, seeds.len(), peak_memory, args.options.json);
    }
    memory::check_fit(peak_memory)?;
    let page = training::start_page(&args.options)?;
    let out = match &args.out {
        Some(out) => out.clone(),
        None => new_folder(&args.config)?,
    };
    let folders: Vec<RunFolder> = match args.seeds {
        Some(_) => seeds
            .iter()
            .map(|&seed| RunFolder::for_seed(&out, seed))
            .collect(),
        None => vec![RunFolder::at(&out)],
    };
    if args.seeds.is_some() && RunFolder::at(&out).holds_run() {
        RunWriter::check_vacant(&RunFolder::at(&out))?;
    }
    for folder in &folders {
        RunWriter::check_vacant(folder)?;
    }

    // Every seed's folder is made first, so that `resume` knows of them all.
    let mut runs = Vec::new();
    for (folder, trainer) in folders.into_iter().zip(trainers) {
        runs.push(Run::create(registry, folder, trainer)?);
    }
    training::train(registry, &args.options, &out, runs, ranks, page.as_deref())
}

/// The config file with the flags applied over it.
fn config_builder(registry: &Registry, args: &Args) -> Result<ConfigBuilder> {
    let mut builder = registry.open_config(&args.config)?;
    for assignment in &args.set {
        builder.set(assignment, "--set")?;
    }
    for (key, value) in [("generations", &args.generations), ("seed", &args.seed)] {
        if let Some(value) = value {
            builder.set(&format!("{key}={value}"), &format!("--{key}"))?;
        }
    }
    if !args.from.is_empty() {
        let players = toml::Value::from(args.from.clone());
        builder.set(&format!("population.start_from={players}"), "--from")?;
    }
    adopt_from_ancestor(registry, &mut builder)?;
    Ok(builder)
}

fn dry_run(config: &Config, runs: usize, peak_memory: u64, json: bool) -> Result<()> {
    // The run itself may be meant for a larger machine.
    if let Err(misfit) = memory::check_fit(peak_memory) {
        output::warn(misfit);
    }
    let plan = Plan::of(config);
    let games = plan.games * runs as u128;
    let per_generation = plan.tournament_games_per_generation;
    if json {
        let games = u64::try_from(games).unwrap_or(u64::MAX);
        return output::result(serde_json::json!({
            "config": config,
            "games": games,
            "tournament_games": per_generation,
            "peak_memory_bytes": peak_memory,
        }));
    }
    output::result(format_args!(
        "{config}\n# Up to {games} games in all; {per_generation} in each generation's tournament.\n\
         # About {} of memory at the peak.",
        memory::in_words(peak_memory)
    ))
}

/// Makes `checkpoints/NAME-1`, or the next number that is free.
fn new_folder(config: &Path) -> Result<PathBuf> {
    let parent = Path::new("checkpoints");
    let name = config.file_stem().unwrap_or_default().to_string_lossy();
    fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, &cause))?;
    let mut number = 0u64;
    loop {
        number += 1;
        let path = parent.join(format!("{name}-{number}"));
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(Error::writing(&path, &cause)),
        }
    }
}
