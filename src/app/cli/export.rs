//! `evoku export`: writes a genome's weights as JSON or safetensors.

use super::{inspect::find_genome, options::GameOptions, output};
use crate::{
    Error, Result,
    app::exchange::{Format, Sample},
    core::{
        config::named,
        game::notation::{play_moves, write_moves},
        registry::{Position, Registry, Source},
        store::{Genome, atomic},
    },
};
use serde_json::{Map, Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku export champion champion.safetensors\n  \
                  evoku export RUN weights.json --moves h8i9h9")]
pub(super) struct Args {
    /// A genome file, a run folder, RUN:GENERATION or champion
    player: String,
    /// The file to write, ending with .json or .safetensors
    file: PathBuf,
    /// json or safetensors [default: by the file's extension]
    #[arg(long, value_parser = named::<Format>)]
    format: Option<Format>,
    /// Include the evaluator's score after these moves, to check your own code against; may be
    /// repeated
    #[arg(long, value_name = "TEXT")]
    moves: Vec<String>,
    #[command(flatten)]
    game: GameOptions,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let genome = find_genome(registry, &args.player, &args.game)?;
    let format = match args.format {
        Some(format) => format,
        None => Format::of(&args.file)?,
    };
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
    atomic::write(path, bytes)
}
