//! `evoku train`: starts a run, or one for each of several seeds.

use super::{
    output::{self, Answer},
    training::{self, ConfigOptions, Ranks, Runs, Seeds, TrainingOptions, memory, parse_seeds},
};
use crate::{
    Error, Result,
    core::{
        config::{Config, ConfigBuilder},
        error::printable,
        registry::Registry,
        store::{RunFolder, RunWriter, SeedList},
        train::{Plan, Run, Trainer, adopt_from_ancestor, advise},
    },
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku train\n  \
                  evoku train quick --seeds 1..5\n  \
                  evoku train my.toml --set population.size=64 --out runs/big")]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigOptions,
    /// Start from this genome, or from this run's population, with its game and network; may be repeated
    #[arg(long, value_name = "PLAYER")]
    from: Vec<String>,
    #[command(flatten)]
    runs: NewRuns,
}

/// Which runs to make of a config, where, and how to train them.
#[derive(clap::Args)]
pub(super) struct NewRuns {
    /// The run folder [default: a new one under checkpoints/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The seed of every random draw
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<String>,
    /// Repeat the run for each seed, as in 1..5 or 1,4,9, in folders inside the run folder
    #[arg(long, value_name = "SEEDS", conflicts_with = "seed", value_parser = parse_seeds)]
    seeds: Option<Seeds>,
    /// Print the resolved config, the number of games and the peak memory, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pub options: TrainingOptions,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    training::launch(registry, &args.runs.options.common, |ranks| {
        let mut builder = args.config.builder(registry)?;
        if !args.from.is_empty() {
            let players = toml::Value::from(args.from.clone());
            builder.set(&format!("population.start_from={players}"), "--from")?;
        }
        start_runs(registry, builder, &args.config.config, &args.runs, ranks)
    })
}

/// Makes the runs and trains them. Without `--out`, their folder is named after `config_name`.
pub(super) fn start_runs(
    registry: &Registry,
    mut builder: ConfigBuilder,
    config_name: &Path,
    args: &NewRuns,
    ranks: &Ranks,
) -> Result<Answer> {
    adopt_from_ancestor(registry, &mut builder)?;
    if let Some(seed) = &args.seed {
        builder.set(&format!("seed={seed}"), "--seed")?;
    }
    let config = registry.resolve(&builder)?;
    let trainer =
        Trainer::with_registry(registry, &config).map_err(|error| builder.locate(error))?;
    print_notices(registry, &builder, &config)?;
    let peak_memory = trainer.estimate_memory(registry)?;
    if args.dry_run {
        return Ok(dry_run(&config, args, peak_memory));
    }
    memory::check_fit(peak_memory)?;
    registry.allow_typed_engines(&builder, &config);
    registry
        .try_engines(&config, 1)
        .map_err(|error| builder.locate(error))?;
    let page = training::start_page(&args.options)?;
    let out = match &args.out {
        Some(out) => out.clone(),
        None => new_folder(config_name)?,
    };

    let mut runs = Runs::in_new_folder(&out);
    if args.out.is_none() {
        // It exists only because its name had to be reserved.
        runs.new_paths.insert(0, out.clone());
    }
    if let Some(Seeds(seeds)) = args.seeds.clone() {
        drop(trainer);
        create_seeds(registry, &out, SeedList { seeds, config }, &mut runs)?;
    } else {
        runs.add(Run::create(registry, RunFolder::at(&out), trainer)?);
    }
    training::train(registry, &args.options, runs, ranks, page.as_ref())
}

/// Lists the seeds in their folder, and makes a run for each.
fn create_seeds(registry: &Registry, out: &Path, list: SeedList, runs: &mut Runs) -> Result<()> {
    let parent = RunFolder::at(out);
    if parent.holds_run() || out.is_file() {
        RunWriter::check_vacant(&parent)?;
    }
    for (folder, _) in list.runs(out) {
        RunWriter::check_vacant(&folder)?;
    }

    list.save(out)?;
    for (folder, config) in list.runs(out) {
        let trainer = Trainer::with_registry(registry, &config)?;
        let folder = runs.expect_new(folder);
        runs.add(Run::create(registry, folder, trainer)?);
    }
    Ok(())
}

/// Warns of settings that mislead, and says what a run takes from its ancestors.
fn print_notices(registry: &Registry, builder: &ConfigBuilder, config: &Config) -> Result<()> {
    let (warnings, adjusted) = advise(registry, builder, config)?;
    warnings.into_iter().for_each(output::warn);
    adjusted.into_iter().for_each(output::note);
    let kept = config.log.kept_generations;
    if config.log.lineage && (1..Plan::of(config).generations).contains(&kept) {
        output::note(format_args!(
            "lineage.csv will keep at most {kept} generations, spread over the run. \
             `--set log.kept_generations=0` keeps all."
        ));
    }
    let edition = registry.usual_config(Some(&config.game))?.rules_edition;
    if config.rules_edition < edition {
        output::note(format_args!(
            "This config keeps edition {} of the rules, with which it gives the genes that it \
             always gave. `--set rules_edition={edition}` trains by today's.",
            config.rules_edition
        ));
    }
    if let [first, others @ ..] = &config.population.start_from[..] {
        let others = match others.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let config = config.as_of(1)?;
        let steps = if config.learning.is_on_in(1) {
            format!("It learns from the rate {:.4}.", config.learning.rate)
        } else {
            format!(
                "The step size starts afresh at mutation.sigma = {}; `evoku resume` would keep a \
                 run's own.",
                config.mutation.sigma
            )
        };
        output::note(format_args!(
            "Starting from {}{others}: {}, with the {} network. {steps}",
            printable(first),
            registry.start(&config.setup())?.title(),
            config.network.kind,
        ));
    }
    Ok(())
}

fn dry_run(config: &Config, args: &NewRuns, peak_memory: u64) -> Answer {
    // The run itself may be meant for a larger machine.
    if let Err(misfit) = memory::check_fit(peak_memory) {
        output::warn(misfit);
    }
    let plan = Plan::of(config);
    let runs = args.seeds.as_ref().map_or(1, |seeds| seeds.0.len());
    let games = plan.games * runs as u128;
    let per_generation = plan.tournament_games_per_generation;
    let json = serde_json::json!({
        "config": config,
        "games": u64::try_from(games).unwrap_or(u64::MAX),
        "tournament_games": per_generation,
        "peak_memory_bytes": peak_memory,
    });
    let text = format!(
        "{config}\n# Up to {games} games in all; {per_generation} in each generation's tournament.\n\
         # About {} of memory at the peak.",
        memory::in_words(peak_memory)
    );
    Answer::new(args.options.common.json, json, text)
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
