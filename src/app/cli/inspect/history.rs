//! `evoku inspect --history`: a run's past champions against each other.

use crate::{
    Error, Result,
    app::cli::{interrupt, options::Threads, output, progress::Progress},
    core::{
        registry::Registry,
        store::RunFolder,
        train::{ChampionTable, History, USUAL_CHAMPIONS, USUAL_GAMES},
    },
};
use clap::builder::RangedU64ValueParser;
use serde_json::{Value, json};
use std::path::Path;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Play a run's past champions against each other, and measure cycling and forgetting
    #[arg(long, conflicts_with_all = ["game", "rule", "size"])]
    pub history: bool,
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
}

pub(super) fn run(registry: &Registry, run: &Path, options: &Options, json: bool) -> Result<()> {
    let history = History::read(registry, &RunFolder::find(run)?)?;
    if history.config.tuning.is_of_engine() {
        let problem = "this run tunes an outside engine, and `inspect` starts none";
        return Err(Error::argument(problem)
            .in_file(run)
            .fix("its report.html shows how the parameters moved"));
    }
    options.threads.start()?;
    interrupt::watch();
    let mut progress = None;
    let table = history.play_champions(options.champions, options.games, &mut |done, total| {
        progress
            .get_or_insert_with(|| Progress::new("game", 0, total))
            .update(done, || history.name());
        interrupt::control_flow()
    })?;
    drop(progress);
    let table = table.ok_or_else(interrupt::error)?;

    let search = history.config.search.settings().to_string();
    if json {
        output::result(to_json(&table, &search))
    } else if let [only] = table.generations[..] {
        output::result(format_args!(
            "The run has one champion, from generation {only}, so there is nothing to compare."
        ))
    } else {
        output::result(to_text(&table, &search))
    }
}

fn to_json(table: &ChampionTable, search: &str) -> Value {
    let count = table.generations.len();
    let square = |cell: &dyn Fn(usize, usize) -> Value| -> Vec<Vec<Value>> {
        let row = |player| (0..count).map(|opponent| cell(player, opponent)).collect();
        (0..count).map(row).collect()
    };
    json!({
        "generations": table.generations,
        "scores": square(&|a, b| table.share(a, b).score.into()),
        "beats": square(&|a, b| table.beats(a, b).into()),
        "cycles": table.cycles(),
        "forgetting": table.forgetting(),
        "games_per_meeting": table.games,
        "search": search,
        "verdict": table.verdict(),
    })
}

fn to_text(table: &ChampionTable, search: &str) -> String {
    let generations = &table.generations;
    let mut lines = vec![format!(
        "The row's score against the column, over {} games at {search}:\n",
        table.games
    )];
    let headings = generations.iter().map(|own| format!("{own:>7} "));
    lines.push(format!("generation{}", headings.collect::<String>()));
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
        lines.push(format!("{generation:>10}{cells}"));
    }

    let (circles, triples) = (table.circles().len(), table.triples());
    let (forgotten, earlier) = (table.forgotten().len(), generations.len() - 1);
    lines.extend([
        "\n* The row beats the column. Luck puts a star in at most one whole table in twenty.\n"
            .to_owned(),
        format!(
            "cycles      {:.3}  {circles} of {triples} triples beat each other in a circle",
            table.cycles()
        ),
        format!(
            "forgetting  {:.3}  {forgotten} of {earlier} earlier champions beat the last",
            table.forgetting()
        ),
        table.verdict(),
    ]);
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.trim_end_matches(' '))
        .collect();
    lines.join("\n")
}
