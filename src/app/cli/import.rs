//! `evoku import`: makes a genome from JSON or safetensors.

use super::{
    export::write_new,
    output::{self, Answer},
};
use crate::{
    Result,
    app::exchange::{Format, Imported},
    core::{config::named, registry::Registry},
};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoku import weights.safetensors mine.genome")]
pub(super) struct Args {
    /// A .json or .safetensors file, laid out as `evoku export` writes them
    file: PathBuf,
    /// The genome file to write
    out: PathBuf,
    /// json or safetensors [default: by the file's extension]
    #[arg(long, value_parser = named::<Format>)]
    format: Option<Format>,
    /// Replace the genome file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let format = match args.format {
        Some(format) => format,
        None => Format::of(&args.file)?,
    };
    let Imported { genome, is_altered } = format.load(registry, &args.file)?;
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
    let out = output::shell_path(&args.out);
    let kind = &genome.network.kind;
    let text = format!(
        "Wrote {out}: a {kind} network for {}, {} genes\n{origin}",
        registry.start(&genome.setup)?.title(),
        genome.genes.len()
    );
    Ok(Answer::new(args.json, json, text))
}
