//! `evoku inspect`: describes a genome or a checkpoint.

use super::{options::GameOptions, output};
use crate::{
    Error, Result,
    core::{
        config::name_of,
        error::printable,
        registry::{Source, with_game},
        store::{Checkpoint, FORMAT_VERSION, FileKind, Genome, RunFolder, kind_of},
    },
};
use serde_json::{Value, json};
use std::path::Path;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku inspect RUN/best.genome\n  \
                  evoku inspect RUN/checkpoint.bin --json")]
pub(super) struct Args {
    /// A genome, a checkpoint, a run folder, RUN:GENERATION or champion
    file: String,
    #[command(flatten)]
    game: GameOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<()> {
    let path = Path::new(&args.file);
    let checkpoint_path = if path.is_dir() {
        RunFolder::find(path)?.checkpoint_path()
    } else {
        path.to_owned()
    };
    let facts = if path.exists() && kind_of(&checkpoint_path)? == FileKind::Checkpoint {
        checkpoint_facts(&Checkpoint::load(&checkpoint_path)?)
            .map_err(|error| error.in_file(&checkpoint_path))?
    } else {
        let genome = find_genome(&args.file, &args.game)?;
        facts(FileKind::Genome, &genome, genome.generation)?
    };
    if args.json {
        return output::result(Value::Object(
            facts
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value))
                .collect(),
        ));
    }
    let lines: Vec<String> = facts
        .iter()
        .map(|(name, value)| format!("{:<17}{}", name.replace('_', " "), in_words(value)))
        .collect();
    output::result(lines.join("\n"))
}

/// The genome of a player that has one.
pub(super) fn find_genome(name: &str, game: &GameOptions) -> Result<Genome> {
    let source = Source::find(name)?;
    with_game!(game.setup(source.saved())?, start => source.genome(&start))?.ok_or_else(|| {
        Error::argument("this player has no genome")
            .in_file(name)
            .fix("name a genome file, a run or champion")
    })
}

/// Named values, in the order in which they are printed.
type Facts = Vec<(&'static str, Value)>;

fn facts(kind: FileKind, genome: &Genome, generation: u32) -> Result<Facts> {
    let mut facts = vec![
        ("kind", json!(kind.name())),
        ("format_version", json!(FORMAT_VERSION)),
        ("game", json!(genome.setup.game)),
    ];
    if genome.setup.game == crate::core::config::GameKind::Gomoku {
        facts.extend([
            ("size", json!(genome.setup.board.size)),
            ("rule", json!(genome.setup.board.rule)),
        ]);
    }
    facts.extend([
        ("network", json!(name_of(&genome.network.kind))),
        ("layers", json!(genome.layout()?.layers())),
        ("genes", json!(genome.genes.len())),
        ("seed", json!(genome.seed)),
        ("generation", json!(generation)),
        ("trained_against", json!(genome.trained_against)),
    ]);
    Ok(facts)
}

fn checkpoint_facts(checkpoint: &Checkpoint) -> Result<Facts> {
    let mut facts = facts(
        FileKind::Checkpoint,
        &checkpoint.best(),
        checkpoint.generation,
    )?;
    facts.extend([
        ("generations", json!(checkpoint.config.generations)),
        ("best_generation", json!(checkpoint.incumbent.generation)),
        ("strategy", json!(checkpoint.config.strategy.kind)),
        ("population", json!(checkpoint.config.population.size)),
        ("finished", json!(checkpoint.is_finished())),
    ]);
    Ok(facts)
}

/// A value as the text output shows it. A list of numbers holds layer sizes, as in `8-4-1`.
fn in_words(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items
            .iter()
            .map(in_words)
            .collect::<Vec<_>>()
            .join(if items[0].is_number() { "-" } else { ", " }),
        other => other.to_string(),
    }
}
