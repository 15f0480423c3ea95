//! `evoku inspect`: describes a genome or a checkpoint.

use super::{options::GameOptions, output};
use crate::{
    Error, Result,
    core::{
        error::printable,
        learn::SettingGenes,
        registry::Registry,
        state::TrainingState,
        store::{FORMAT_VERSION, FileKind, Genome, RunFolder, checkpoint, read_header},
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

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let path = Path::new(&args.file);
    let file = if path.is_dir() {
        RunFolder::find(path)?.checkpoint_path()
    } else {
        path.to_owned()
    };
    let header = if path.exists() {
        Some(read_header(&file)?)
    } else {
        None
    };
    let kind = header.map_or(FileKind::Genome, |header| header.kind);

    let mut facts = vec![
        ("kind", json!(kind.name())),
        (
            "format_version",
            json!(header.map_or(FORMAT_VERSION, |header| header.version)),
        ),
    ];
    facts.extend(match kind {
        FileKind::Checkpoint => checkpoint_facts(registry, &checkpoint::load(&file)?)
            .map_err(|error| error.in_file(&file))?,
        FileKind::Genome => {
            let genome = find_genome(registry, &args.file, &args.game)?;
            genome_facts(registry, &genome, genome.generation)?
        }
    });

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
pub(super) fn find_genome(registry: &Registry, name: &str, game: &GameOptions) -> Result<Genome> {
    let source = registry.find_player(name)?;
    let start = game.start(registry, source.saved())?;
    source.genome(start.info())?.ok_or_else(|| {
        Error::argument("this player has no genome")
            .in_file(name)
            .fix("name a genome file, a run or champion")
    })
}

/// Named values, in the order in which they are printed.
type Facts = Vec<(&'static str, Value)>;

fn genome_facts(registry: &Registry, genome: &Genome, generation: u32) -> Result<Facts> {
    let start = registry.start(&genome.setup)?;
    let layout = start.network_of(genome)?.layout;
    let mut facts = vec![("game", json!(genome.setup.game))];
    if start.info().has_board_choice {
        facts.extend([
            ("size", json!(genome.setup.board.size)),
            ("rule", json!(genome.setup.board.rule)),
        ]);
    }
    facts.extend([
        ("network", json!(genome.network.kind)),
        ("layers", json!(layout.layers())),
        ("genes", json!(genome.genes.len())),
        ("method", json!(genome.method.name())),
        ("seed", json!(genome.seed)),
        ("generation", json!(generation)),
        ("trained_against", json!(genome.trained_against)),
    ]);
    Ok(facts)
}

fn checkpoint_facts(registry: &Registry, state: &TrainingState) -> Result<Facts> {
    let mut facts = genome_facts(registry, &state.best(), state.generation)?;
    facts.extend([
        ("generations", json!(state.config.generations)),
        ("best_generation", json!(state.incumbent.generation)),
        ("strategy", json!(state.config.strategy.kind)),
        ("population", json!(state.config.population.size)),
        ("finished", json!(state.is_finished())),
    ]);
    facts.extend(learning_facts(state));
    Ok(facts)
}

/// The buffer's size, and where evolution has taken the population's learning settings.
fn learning_facts(state: &TrainingState) -> Facts {
    let genomes = &state.learning.genomes;
    if genomes.is_empty() {
        return Facts::new();
    }
    let settings = SettingGenes::mean(genomes.iter().map(|genome| genome.settings));
    let rounded = |value: f64| json!((value * 1000.0).round() / 1000.0);
    vec![
        ("buffer", json!(state.learning.buffer.positions())),
        ("rate_factor", rounded(settings.rate_factor())),
        (
            "lambda",
            rounded(settings.lambda(state.config.learning.lambda)),
        ),
    ]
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
