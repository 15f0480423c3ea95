//! `evoku compare`: says which groups of runs differ, on a page and in the terminal.

use super::{
    interrupt,
    options::Threads,
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    Result,
    app::report::{self, ComparisonFiles, Listing},
    core::{
        experiment::{Collection, Comparison, Difference, FailedRun, Kind, Roster, RunGroup},
        registry::Registry,
    },
};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The terminal shows the clearest so many; `differences.csv` has them all.
const SHOWN_DIFFERENCES: usize = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku compare runs/small runs/large --out size.html\n  \
                  evoku compare study --games 2000")]
pub(super) struct Args {
    /// Runs, folders of seeds or sweeps. Runs that differ only in their seeds form a group
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,
    /// The page, beside which its CSV and SVG files are written [default: comparison.html, or a
    /// lone sweep's report.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Games between every two groups' best genomes; 0 plays none [default: from 40 to 1000, by
    /// the length of the runs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=100_000))]
    games: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    let found = args.runs.iter().map(|path| Collection::find(path));
    let collections: Vec<Collection> = found.collect::<Result<_>>()?;
    let files = files_for(&collections, args.out.as_deref());
    args.threads.start()?;
    interrupt::watch();

    let (json, text) = write(registry, &collections, &files, args.games)?;
    Ok(Answer::summary(args.json, json, text))
}

fn files_for(collections: &[Collection], out: Option<&Path>) -> ComparisonFiles {
    if let [only] = collections
        && matches!(only.kind, Kind::Sweep(_))
    {
        let own = ComparisonFiles::of_sweep(&only.path);
        if out.is_none_or(|page| page == own.page) {
            return own;
        }
    }
    ComparisonFiles::at(out.unwrap_or(Path::new("comparison.html")))
}

/// Compares the runs, writes the files, and returns the result as JSON and as text. `games` is for
/// each meeting of two best genomes.
pub(super) fn write(
    registry: &Registry,
    collections: &[Collection],
    files: &ComparisonFiles,
    games: Option<u64>,
) -> Result<(Value, String)> {
    files.check_replaceable()?;
    let roster = Roster::of(registry, collections)?;
    let on_progress = &mut Progress::follow("game", "comparing");
    let comparison = Comparison::of(registry, roster, games, on_progress)?;
    files.write(&comparison)?;
    Ok((to_json(&comparison, files), to_text(&comparison, files)))
}

fn to_json(comparison: &Comparison, files: &ComparisonFiles) -> Value {
    let (roster, terms) = (&comparison.roster, &comparison.terms);
    let leaders = comparison.leaders();
    let tallies = comparison
        .head_to_head
        .iter()
        .flat_map(|table| table.tallies());
    let meetings = tallies.map(|([a, b], tally)| {
        let fields = json!({"a": leaders[a].name, "b": leaders[b].name, "games": tally.games()});
        output::with_tally(fields, tally)
    });
    json!({
        "groups": roster.groups.iter().map(group_json).collect::<Value>(),
        "differences": comparison.differences().iter().map(difference_json).collect::<Value>(),
        "failures": roster.failures.iter().map(failure_json).collect::<Value>(),
        "head_to_head": meetings.collect::<Value>(),
        "measure": {
            "opponent": terms.measure.opponent,
            "games": terms.measure.games,
            "play": terms.describe_play(),
        },
        "cautions": roster.cautions,
        "report": files.page.to_string_lossy(),
        "files": files.attachments.each_ref().map(|path| path.to_string_lossy()),
    })
}

fn group_json(group: &RunGroup) -> Value {
    let runs = || group.runs.iter();
    let estimate = group.estimate();
    json!({
        "name": group.name,
        "settings": group.settings,
        "runs": runs().map(|run| run.folder.path().to_string_lossy()).collect::<Value>(),
        "seeds": runs().map(|run| run.config.seed).collect::<Value>(),
        "scores": group.scores(),
        "total_games": group.mean_games(),
        "score": estimate.mean,
        "score_low": estimate.interval.map(|(low, _)| low),
        "score_high": estimate.interval.map(|(_, high)| high),
    })
}

fn failure_json(failure: &FailedRun) -> Value {
    json!({
        "group": failure.group,
        "seed": failure.run.config.seed,
        "run": failure.run.folder.path().to_string_lossy(),
        "generations": failure.run.generation,
        "failure": failure.reason,
    })
}

fn difference_json(difference: &Difference) -> Value {
    let test = difference.test;
    json!({
        "a": difference.a,
        "b": difference.b,
        "difference": difference.value,
        "low": test.map(|test| test.low),
        "high": test.map(|test| test.high),
        "p": test.map(|test| test.p),
        "p_uncorrected": test.map(|test| test.p_uncorrected),
    })
}

fn to_text(comparison: &Comparison, files: &ComparisonFiles) -> String {
    let mut text = String::new();
    for table in [
        scores(comparison),
        report::failures(&comparison.roster),
        report::differences(comparison, SHOWN_DIFFERENCES),
    ] {
        if !table.is_empty() {
            text += &format!("{}\n\n", table.to_text());
        }
    }
    text += &comparison.verdict();
    for caution in &comparison.roster.cautions {
        text += &format!("\n{caution}");
    }
    format!("{text}\nReport: {}", output::shell_path(&files.page))
}

fn scores(comparison: &Comparison) -> Listing {
    let (measure, play) = (&comparison.terms.measure, comparison.terms.describe_play());
    let (opponent, games) = (&measure.opponent, measure.games);
    let title = format!("Final scores against {opponent}: {games} games a run at {play}");
    let headings = ["group", "seeds", "games a run", "score", "95% over seeds"];
    let mut table = Listing::new(&title, 1, &headings);
    for group in comparison.ranking() {
        let estimate = group.estimate();
        let games = output::count(group.mean_games().round() as u64);
        let score = format!("{:.3}", estimate.mean);
        let interval = match estimate.interval {
            Some((low, high)) => format!("{low:.3} to {high:.3}"),
            None => "-".to_owned(),
        };
        table.add(&[&group.name, &group.runs.len(), &games, &score, &interval]);
    }
    table
}
