//! `evoku export`: writes a genome's weights, or a run's population or games, for other programs.

mod games;

use super::{
    inspect::find_genome,
    interrupt,
    options::{GameOptions, Threads},
    output,
};
use crate::{
    Error, Result,
    app::exchange::{Format, Population, Sample},
    core::{
        config::named,
        experiment::check_not_own_file,
        game::notation::{play_moves, write_moves},
        registry::{Position, Registry, Source},
        store::{Genome, RunFolder, atomic},
        train::Resumption,
    },
};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku export champion champion.safetensors\n  \
                  evoku export RUN weights.json --moves h8i9h9\n  \
                  evoku export RUN population.csv --population\n  \
                  evoku export RUN games.csv --games --generations 100..120")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION or champion
    player: String,
    /// The file to write, ending with .json, .safetensors or .csv
    file: PathBuf,
    /// json or safetensors [default: by the file's extension]
    #[arg(long, value_parser = named::<Format>)]
    format: Option<Format>,
    /// Include the evaluator's score after these moves, to check your own code against; may be
    /// repeated
    #[arg(long, value_name = "TEXT")]
    moves: Vec<String>,
    /// Write a run's whole population with its fitness; the file may also be .csv
    #[arg(long, conflicts_with_all = ["moves", "game", "rule", "size"])]
    population: bool,
    /// Start the `engine:` opponents that the run names, without asking
    #[arg(long, requires = "population")]
    allow_engines: bool,
    /// Write who met whom in a run's tournaments, and the result, as CSV; this plays them again
    #[arg(long, conflicts_with_all = ["population", "format", "moves", "game", "rule", "size"])]
    games: bool,
    /// The generations whose games are written, such as 40, 1..20 or 290.. [default: all]
    #[arg(long, value_name = "RANGE", requires = "games", value_parser = games::parse_range)]
    generations: Option<games::Generations>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    game: GameOptions,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    fn format(&self) -> Result<Format> {
        self.format.map_or_else(|| Format::of(&self.file), Ok)
    }
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    args.threads.start()?;
    if args.games {
        return games::export(&args, registry);
    }
    if args.population {
        return export_population(&args, registry);
    }
    let genome = find_genome(registry, &args.player, &args.game)?;
    let format = args.format()?;
    let start = registry.start(&genome.setup)?;
    let title = start.title();
    if args.game.start(registry, Some(&genome))?.setup() != start.setup() {
        return Err(
            Error::argument(format!("this genome is for {title}, and an export says so"))
                .in_file(&args.player)
                .fix("leave out --game, --rule and --size"),
        );
    }
    let samples = args
        .moves
        .iter()
        .map(|moves| sample(&genome, &start, moves))
        .collect::<Result<Vec<_>>>()?;
    write_new(
        &args.file,
        &format.export(registry, &genome, samples.clone())?,
        args.force,
    )?;
    let tensors = start.network_of(&genome)?.layout.tensors(&genome.genes);
    if args.json {
        let shapes: Map<String, Value> = tensors
            .iter()
            .map(|(name, tensor)| ((*name).to_owned(), json!(tensor.shape())))
            .collect();
        return output::result(json!({
            "file": args.file.to_string_lossy(),
            "format": format,
            "genes": genome.genes.len(),
            "tensors": shapes,
            "samples": samples,
        }));
    }

    let file = output::shell_path(&args.file);
    let kind = &genome.network.kind;
    let mut lines = vec![format!(
        "Wrote {file}: a {kind} network for {title}, {} genes",
        genome.genes.len()
    )];
    for (name, tensor) in &tensors {
        lines.push(format!("  {name} {:?}", tensor.shape()));
    }
    for sample in &samples {
        let moves = sample.moves.join(" ");
        lines.push(format!("Score {:+.4} after [{moves}]", sample.score));
    }
    output::result(lines.join("\n"))
}

/// A checkpoint holds the population that has yet to play, so its tournament is played here.
fn export_population(args: &Args, registry: &Registry) -> Result<()> {
    if args.allow_engines {
        registry.commands.allow_all();
    }
    let extension = args.file.extension().unwrap_or_default();
    let is_csv = args.format.is_none() && extension.eq_ignore_ascii_case("csv");
    let format = (!is_csv).then(|| args.format()).transpose()?;
    check_new(&args.file, args.force)?;

    let folder = RunFolder::find(Path::new(&args.player))?;
    let (mut trainer, warning) = Resumption::as_saved(registry, &folder)?;
    warning.into_iter().for_each(output::warn);
    let fitness = trainer.population_fitness(interrupt::watch())?;
    let population = Population {
        state: trainer.state(),
        fitness: &fitness,
    };
    let bytes = match format {
        Some(format) => population.export(format)?,
        None => population.to_csv(),
    };
    write_new(&args.file, &bytes, args.force)?;

    let genomes = fitness.len();
    let genes = trainer.state().strategy.gene_count();
    let generation = trainer.generation().saturating_add(1);
    if args.json {
        return output::result(json!({
            "file": args.file.to_string_lossy(),
            "format": format.map_or(json!("csv"), |format| json!(format)),
            "population": genomes,
            "genes": genes,
            "generation": generation,
        }));
    }
    output::result(format_args!(
        "Wrote {}: {genomes} genomes of {genes} genes, with their fitness in generation {generation}",
        output::shell_path(&args.file)
    ))
}

/// The genome's score after `moves`, against which other code can check its own.
fn sample(genome: &Genome, start: &Position, moves: &str) -> Result<Sample> {
    let mut position = start.clone();
    let moves = play_moves(&mut position, moves).map_err(|error| error.at("--moves"))?;
    let mut searcher = position.searcher(&Source::Saved(genome.clone().into()))?;
    Ok(Sample {
        moves: write_moves(start, &moves),
        score: f64::from(searcher.static_score()) / searcher.unit(),
    })
}

/// Writes a file that must not exist yet, unless forced.
pub(super) fn write_new(path: &Path, bytes: &[u8], force: bool) -> Result<()> {
    check_new(path, force)?;
    atomic::write(path, bytes)
}

fn check_new(path: &Path, force: bool) -> Result<()> {
    check_not_own_file(path)?;
    if path.is_dir() {
        return Err(Error::argument("this is a folder")
            .in_file(path)
            .fix("name a file"));
    }
    if !force && path.symlink_metadata().is_ok() {
        return Err(Error::argument("this file exists")
            .in_file(path)
            .fix("choose another name, or add --force"));
    }
    Ok(())
}
