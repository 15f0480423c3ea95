//! `evoku import`: makes a genome from JSON or safetensors.

use super::{
    export::{write_new, wrote_genome},
    output::Answer,
};
use crate::{
    Result,
    app::exchange::{ExportFormat, Imported},
    core::{config::named, registry::Registry, text::read_bytes},
};
use std::path::PathBuf;

/// The largest file that is imported, in bytes.
const SIZE_LIMIT: u64 = 256 << 20;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku import weights.safetensors mine.genome")]
pub(super) struct Args {
    /// A .json or .safetensors file, laid out as `evoku export` writes them
    file: PathBuf,
    /// The genome file to write
    out: PathBuf,
    /// json or safetensors [default: by the file's extension]
    #[arg(long, value_parser = named::<ExportFormat>)]
    format: Option<ExportFormat>,
    /// Replace the genome file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let format = ExportFormat::choose(args.format, &args.file)?;
    let imported = format.import(registry, &read_bytes(&args.file, SIZE_LIMIT)?);
    let Imported { genome, is_altered } = imported.map_err(|error| error.in_file(&args.file))?;
    write_new(&args.out, &genome.to_bytes(), args.force)?;
    let json = serde_json::json!({
        "file": args.out.to_string_lossy(),
        "game": genome.setup.game,
        "network": genome.network.kind,
        "genes": genome.genes.len(),
        "altered": is_altered,
    });
    let origin = if is_altered {
        "It is not an unchanged export, so it is marked as imported weights and not as evolved."
    } else {
        "It is the genome that was exported, unchanged."
    };
    let start = registry.start(&genome.setup)?;
    let text = format!("{}\n{origin}", wrote_genome(&args.out, &genome, &start));
    Ok(Answer::new(args.json, json, text))
}
