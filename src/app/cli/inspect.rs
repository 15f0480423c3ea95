//! `evoku inspect`: describes a genome, a checkpoint, or a folder of runs.

use super::{
    interrupt,
    options::{GameOptions, Threads},
    output::{self, Answer},
    progress::Progress,
    training::values_to_json,
};
use crate::{
    Error, Result,
    core::{
        error::printable,
        experiment::{Collection, Kind, Member, dated_changes},
        learn::SettingGenes,
        registry::Registry,
        state::TrainingState,
        store::{FORMAT_VERSION, FileKind, Genome, RunFolder, checkpoint, read_header},
        train::{
            ChampionTable, RunHistory, USUAL_CHAMPIONS, USUAL_GAMES, command_of, players_after,
        },
    },
};
use clap::builder::RangedU64ValueParser;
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
    /// Play a run's past champions against each other, and measure cycling and forgetting
    #[arg(long, conflicts_with_all = ["game", "rule", "size"])]
    history: bool,
    /// The most champions that meet, spread over the run
    #[arg(long, value_name = "N", requires = "history", default_value_t = USUAL_CHAMPIONS)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(2..=64))]
    champions: usize,
    /// Games between every two of them
    #[arg(long, value_name = "N", requires = "history", default_value_t = USUAL_GAMES)]
    #[arg(value_parser = clap::value_parser!(u64).range(2..=100_000))]
    games: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// Named values, in the order in which they are printed.
type Facts = Vec<(&'static str, Value)>;

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let path = Path::new(&args.file);
    if args.history {
        return play_history(registry, &args);
    }
    let facts = if path.is_dir() || RunFolder::is_checkpoint_of_run(path) {
        folder_facts(registry, &Collection::find(path)?)?
    } else {
        file_facts(registry, &args)?
    };

    let line = |(name, value): &(&str, Value)| {
        // A config may state the search's settings, so a genome's need not have been evolved.
        let label = match *name {
            "evolved_search" => "search settings".to_owned(),
            name => name.replace('_', " "),
        };
        format!("{label:<17}{}", in_words(name, value))
    };
    let text = facts.iter().map(line).collect::<Vec<_>>().join("\n");
    Ok(Answer::new(args.json, Value::from_iter(facts), text))
}

fn file_facts(registry: &Registry, args: &Args) -> Result<Facts> {
    let path = Path::new(&args.file);
    let header = path.exists().then(|| read_header(path)).transpose()?;
    if header.is_some_and(|header| header.kind == FileKind::Checkpoint) {
        let state = checkpoint::load(path)?;
        let mut facts = checkpoint_facts(registry, path, &state)?;
        facts.push(commands_fact(registry, players_of(&state)?));
        return Ok(facts);
    }
    let genome = match registry.find_tuned_engine(&args.file) {
        Some(genome) => genome,
        None => find_genome(registry, &args.file, &args.game)?,
    };
    let version = header.map_or(FORMAT_VERSION, |header| header.version);
    genome_facts(registry, FileKind::Genome, version, &genome)
}

/// A run as `resume` would find it, or what a folder of runs holds.
fn folder_facts(registry: &Registry, collection: &Collection) -> Result<Facts> {
    let mut facts = Facts::new();
    let mut players = Vec::new();
    let mut finished = 0;
    for folder in collection.saved() {
        let loaded = folder.load()?;
        loaded.warning.iter().for_each(output::warn);
        let state = &loaded.state;
        players.extend(players_of(state)?);
        // A config that cannot be read starts nothing, since `resume` refuses it.
        if let Ok(config) = registry.load_config(folder.config_path()) {
            players.extend(players_after(&config, state.generation)?);
        }
        finished += usize::from(state.is_finished());
        if matches!(collection.kind, Kind::Run) {
            facts = checkpoint_facts(registry, &loaded.path, state)?;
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

/// Every player that a checkpoint's run may yet meet.
fn players_of(state: &TrainingState) -> Result<Vec<String>> {
    let mut players = players_after(state.whole_config(), state.generation)?;
    players.extend(state.fixed_players().map(|player| player.name.clone()));
    Ok(players)
}

/// The commands that these players start.
fn commands_fact(registry: &Registry, players: Vec<String>) -> (&'static str, Value) {
    let commands = players.iter().filter_map(|name| command_of(registry, name));
    ("commands", json!(commands.collect::<BTreeSet<_>>()))
}

/// The genome of a player that has one.
pub(super) fn find_genome(registry: &Registry, name: &str, game: &GameOptions) -> Result<Genome> {
    let source = registry.player(name)?.source;
    let start = game.start(registry, source.saved())?;
    start.genome(&source)?.ok_or_else(|| {
        Error::argument("this player has no genome")
            .in_file(name)
            .fix("name a genome file, a run or champion")
    })
}

fn genome_facts(
    registry: &Registry,
    kind: FileKind,
    version: u32,
    genome: &Genome,
) -> Result<Facts> {
    let start = registry.start(&genome.setup)?;
    let mut facts = vec![
        ("kind", json!(kind.name())),
        ("format_version", json!(version)),
        ("game", json!(genome.setup.game)),
    ];
    if start.info().has_board_choice {
        facts.push(("size", json!(genome.setup.board.size)));
        facts.push(("rule", json!(genome.setup.board.rule)));
    }
    if let Some(engine) = &genome.engine {
        facts.push(("engine", json!(engine.player_with(&genome.genes))));
        facts.push(("parameters", values_to_json(genome)));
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
        ("generation", json!(genome.generation)),
        ("trained_against", json!(genome.trained_against)),
    ]);
    if !genome.search_genes.is_empty() {
        facts.push(("evolved_search", json!(genome.tuning())));
    }
    Ok(facts)
}

fn checkpoint_facts(registry: &Registry, path: &Path, state: &TrainingState) -> Result<Facts> {
    let total_games = (state.total_games > 0).then_some(state.total_games);
    let mut best = state.best();
    best.generation = state.generation;
    let version = read_header(path)?.version;
    let facts = genome_facts(registry, FileKind::Checkpoint, version, &best);
    let mut facts = facts.map_err(|error| error.in_file(path))?;
    facts.extend([
        ("generations", json!(state.config.generations)),
        ("total_games", json!(total_games)),
        ("best_generation", json!(state.incumbent.generation)),
        ("strategy", json!(state.config.strategy.kind)),
        ("population", json!(state.config.population.size)),
        ("finished", json!(state.is_finished())),
        ("changes", json!(dated_changes(state.whole_config()))),
    ]);

    // The buffer's size, and where evolution has taken the population's learning settings.
    let genomes = &state.learning.genomes;
    if !genomes.is_empty() {
        let settings = SettingGenes::mean(genomes.iter().map(|genome| genome.settings));
        let lambda = settings.lambda(state.config.learning.lambda);
        let rounded = |value: f64| json!((value * 1000.0).round() / 1000.0);
        facts.extend([
            ("buffer", json!(state.learning.buffer.positions())),
            ("rate_factor", rounded(settings.rate_factor())),
            ("lambda", rounded(lambda)),
        ]);
    }
    Ok(facts)
}

/// A fact's value as the text output shows it. A list of numbers holds layer sizes, as in `8-4-1`.
fn in_words(fact: &str, value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Null => "not applicable".to_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::Array(items) => {
            let words: Vec<String> = items.iter().map(|item| in_words(fact, item)).collect();
            words.join(if items[0].is_number() { "-" } else { ", " })
        }
        Value::Object(settings) => {
            let line = |(name, value): (&String, &Value)| {
                // An engine's names and numbers are shown as they are.
                if fact == "parameters" {
                    return format!("\n  {name} = {value}");
                }
                let number = value.as_f64().unwrap_or_default();
                format!("\n  {:<27} {number:.3}", name.replace('_', " "))
            };
            settings.iter().map(line).collect()
        }
        other => other.to_string(),
    }
}

/// `--history`: a run's past champions against each other.
fn play_history(registry: &Registry, args: &Args) -> Result<Answer> {
    let run = Path::new(&args.file);
    let history = RunHistory::read(registry, &RunFolder::find(run)?)?;
    if history.config.tuning.is_of_engine() {
        let problem = "this run tunes an outside engine, and `inspect` starts none";
        return Err(Error::argument(problem)
            .in_file(run)
            .fix("its report.html shows how the parameters moved"));
    }
    args.threads.start()?;
    interrupt::watch();
    let on_progress = &mut Progress::follow("game", &history.name());
    let table = history.play_champions(args.champions, args.games, on_progress)?;

    let search = history.config.search.settings().to_string();
    let count = table.generations.len();
    let square = |cell: &dyn Fn(usize, usize) -> Value| -> Vec<Vec<Value>> {
        let row = |player| (0..count).map(|opponent| cell(player, opponent)).collect();
        (0..count).map(row).collect()
    };
    let [cycles, forgetting] = table.measures().map(|(_, value, _)| value);
    let json = json!({
        "generations": table.generations,
        "scores": square(&|a, b| table.share(a, b).score.into()),
        "beats": square(&|a, b| table.beats(a, b).into()),
        "cycles": cycles,
        "forgetting": forgetting,
        "games_per_meeting": table.games,
        "search": search,
        "verdict": table.verdict(),
    });
    Ok(Answer::new(args.json, json, history_text(&table, &search)))
}

fn history_text(table: &ChampionTable, search: &str) -> String {
    let generations = &table.generations;
    if let [only] = generations[..] {
        return format!(
            "The run has one champion, from generation {only}, so there is nothing to compare."
        );
    }
    let games = table.games;
    let mut text =
        format!("The row's score against the column, over {games} games at {search}:\n\n");
    let headings: Vec<String> = generations.iter().map(|own| format!("{own:>7}")).collect();
    text += &format!("generation{}\n", headings.join(" "));
    for (player, generation) in generations.iter().enumerate() {
        let cell = |opponent| {
            let score = table.share(player, opponent).score;
            match table.beats(player, opponent) {
                _ if player == opponent => format!("{:>7} ", "-"),
                true => format!("{score:>7.2}*"),
                false => format!("{score:>7.2} "),
            }
        };
        let cells: String = (0..generations.len()).map(cell).collect();
        text += &format!("{generation:>10}{}\n", cells.trim_end());
    }

    text +=
        "\n* The row beats the column. Luck puts a star in at most one whole table in twenty.\n\n";
    for (name, value, remark) in table.measures() {
        text += &format!("{:<12}{value:.3}  {remark}\n", name.to_lowercase());
    }
    text + &table.verdict()
}
