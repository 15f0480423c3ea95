//! `evoku inspect`: describes a genome, a checkpoint, or a folder of runs.

mod history;

use super::{options::GameOptions, output, tuned_values::values_to_json};
use crate::{
    Error, Result,
    core::{
        error::printable,
        experiment::{Collection, Kind, Member},
        learn::SettingGenes,
        registry::Registry,
        state::TrainingState,
        store::{FORMAT_VERSION, FileKind, Genome, RunFolder, checkpoint, read_header},
        train::{command_of, players_after},
    },
};
use serde_json::{Value, json};
use std::{collections::BTreeSet, path::Path};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku inspect RUN/best.genome\n  \
                  evoku inspect RUN/checkpoint.bin --json\n  \
                  evoku inspect RUN --history")]
pub(super) struct Args {
    /// A genome, a checkpoint, a run folder, a folder of seeds, a sweep, RUN:GENERATION or champion
    file: String,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    history: history::Options,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    let path = Path::new(&args.file);
    if args.history.history {
        return history::run(registry, path, &args.history, args.json);
    }
    let facts = if path.is_dir() || RunFolder::is_checkpoint_of_run(path) {
        folder_facts(registry, &Collection::find(path)?)?
    } else {
        file_facts(registry, &args)?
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
        .map(|(name, value)| {
            let words = match value.as_object().filter(|_| *name == "parameters") {
                // An engine's names and numbers are shown as they are.
                Some(values) => values
                    .iter()
                    .map(|(name, value)| format!("\n  {name} = {value}"))
                    .collect::<Vec<_>>()
                    .concat(),
                None => in_words(value),
            };
            format!("{:<17}{words}", name.replace('_', " "))
        })
        .collect();
    output::result(lines.join("\n"))
}

fn file_facts(registry: &Registry, args: &Args) -> Result<Facts> {
    let path = Path::new(&args.file);
    let header = path.exists().then(|| read_header(path)).transpose()?;
    let kind = header.map_or(FileKind::Genome, |header| header.kind);
    let mut facts = header_facts(kind, header.map_or(FORMAT_VERSION, |header| header.version));
    match kind {
        FileKind::Checkpoint => {
            let state = checkpoint::load(path)?;
            facts.extend(checkpoint_facts(registry, &state).map_err(|error| error.in_file(path))?);
            facts.push(commands_fact(registry, players_of(registry, &state, None)?));
        }
        FileKind::Genome => {
            let genome = match registry.find_tuned_engine(&args.file) {
                Some(genome) => genome,
                None => find_genome(registry, &args.file, &args.game)?,
            };
            facts.extend(genome_facts(registry, &genome, genome.generation)?);
        }
    }
    Ok(facts)
}

/// A run as `resume` would find it, or what a folder of runs holds.
fn folder_facts(registry: &Registry, collection: &Collection) -> Result<Facts> {
    let mut facts = Facts::new();
    let mut players = Vec::new();
    let mut finished = 0;
    for folder in collection.saved() {
        let loaded = folder.load()?;
        loaded.warning().into_iter().for_each(output::warn);
        players.extend(players_of(registry, &loaded.state, Some(folder))?);
        finished += usize::from(loaded.state.is_finished());
        if matches!(collection.kind, Kind::Run) {
            let own_facts = checkpoint_facts(registry, &loaded.state);
            facts = header_facts(FileKind::Checkpoint, read_header(&loaded.path)?.version);
            facts.extend(own_facts.map_err(|error| error.in_file(&loaded.path))?);
        }
    }
    for member in &collection.members {
        if let Member::Unbegun(_, config) = member {
            players.extend(players_after(config, 0)?);
        }
    }

    if facts.is_empty() {
        let is_sweep = matches!(collection.kind, Kind::Sweep(_));
        facts = vec![
            ("kind", json!(if is_sweep { "sweep" } else { "seeds" })),
            ("runs", json!(collection.members.len())),
            ("finished_runs", json!(finished)),
        ];
    }
    facts.push(commands_fact(registry, players));
    Ok(facts)
}

fn header_facts(kind: FileKind, version: u32) -> Facts {
    vec![
        ("kind", json!(kind.name())),
        ("format_version", json!(version)),
    ]
}

/// Every player that a run may yet meet, whether its checkpoint or its `config.toml` names it.
fn players_of(
    registry: &Registry,
    state: &TrainingState,
    folder: Option<&RunFolder>,
) -> Result<Vec<String>> {
    let stored = state.opponents.iter().chain([&state.measure_opponent]);
    let mut players: Vec<String> = stored.map(|player| player.name.clone()).collect();
    players.extend(players_after(state.whole_config(), state.generation)?);
    // A config that cannot be read starts nothing, since `resume` refuses it.
    if let Some(Ok(config)) = folder.map(|folder| registry.load_config(folder.config_path())) {
        players.extend(players_after(&config, state.generation)?);
    }
    Ok(players)
}

/// The commands that these players start.
fn commands_fact(registry: &Registry, players: Vec<String>) -> (&'static str, Value) {
    let commands = players.iter().filter_map(|name| command_of(registry, name));
    ("commands", json!(commands.collect::<BTreeSet<_>>()))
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
    let mut facts = vec![("game", json!(genome.setup.game))];
    if start.info().has_board_choice {
        facts.extend([
            ("size", json!(genome.setup.board.size)),
            ("rule", json!(genome.setup.board.rule)),
        ]);
    }
    if let Some(engine) = &genome.engine {
        facts.extend([
            ("engine", json!(engine.player_with(&genome.genes))),
            ("parameters", values_to_json(genome)),
        ]);
    } else {
        let layout = start.network_of(genome)?.layout;
        facts.extend([
            ("network", json!(genome.network.kind)),
            ("layers", json!(layout.layers())),
            ("live_units", json!(layout.live_units(&genome.genes))),
        ]);
    }
    facts.extend([
        ("genes", json!(genome.genes.len())),
        ("method", json!(genome.method.name())),
        ("seed", json!(genome.seed)),
        ("generation", json!(generation)),
        ("trained_against", json!(genome.trained_against)),
    ]);
    if !genome.search_genes.is_empty() {
        facts.push(("evolved_search", json!(genome.tuning())));
    }
    Ok(facts)
}

fn checkpoint_facts(registry: &Registry, state: &TrainingState) -> Result<Facts> {
    let mut facts = genome_facts(registry, &state.best(), state.generation)?;
    facts.extend([
        ("generations", json!(state.config.generations)),
        (
            "total_games",
            json!((state.total_games > 0).then_some(state.total_games)),
        ),
        ("best_generation", json!(state.incumbent.generation)),
        ("strategy", json!(state.config.strategy.kind)),
        ("population", json!(state.config.population.size)),
        ("finished", json!(state.is_finished())),
    ]);
    let changes = state.whole_config().describe_changes().into_iter();
    let dated = |(generation, change)| format!("{change} after generation {generation}");
    facts.push(("changes", changes.map(dated).collect()));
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
        Value::Null => "not applicable".to_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => items
            .iter()
            .map(in_words)
            .collect::<Vec<_>>()
            .join(if items[0].is_number() { "-" } else { ", " }),
        Value::Object(settings) => {
            let line = |(name, value): (&String, &Value)| {
                let number = value.as_f64().unwrap_or_default();
                format!("\n  {:<27} {number:.3}", name.replace('_', " "))
            };
            settings.iter().map(line).collect()
        }
        other => other.to_string(),
    }
}
