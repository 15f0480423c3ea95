//! `evoku compare`: says which groups of runs differ, on a page and in the terminal.

use super::{
    interrupt,
    options::Threads,
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    Result,
    app::report::ComparisonFiles,
    core::{
        error::printable,
        experiment::{Collection, Comparison, Difference, FailedRun, Kind, Roster, RunGroup},
        registry::Registry,
    },
};
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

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
    let groups = roster
        .groups
        .iter()
        .map(|group| group_json(&roster.keys, group));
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
        "groups": groups.collect::<Value>(),
        "differences": comparison.differences.iter().map(difference_json).collect::<Value>(),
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

fn group_json(keys: &[String], group: &RunGroup) -> Value {
    let runs = || group.runs.iter();
    let estimate = group.estimate();
    json!({
        "name": group.name,
        "settings": BTreeMap::from_iter(keys.iter().zip(&group.values)),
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
        "failure": failure.in_words(),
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
    let mut parts = vec![groups_table(comparison)];
    if !comparison.roster.failures.is_empty() {
        parts.push(failures_table(&comparison.roster.failures));
    }
    if !comparison.differences.is_empty() {
        parts.push(differences_table(&comparison.clearest_differences()));
    }

    let mut lines = vec![comparison.verdict()];
    lines.extend(comparison.roster.cautions.iter().cloned());
    lines.push(format!("Report: {}", output::shell_path(&files.page)));
    parts.push(lines.join("\n"));
    parts.join("\n\n")
}

fn groups_table(comparison: &Comparison) -> String {
    let terms = &comparison.terms;
    let title = format!(
        "Final scores against {}: {} games a run at {}",
        printable(&terms.measure.opponent),
        terms.measure.games,
        terms.describe_play(),
    );
    let rows = comparison.ranking().into_iter().map(|group| {
        let estimate = group.estimate();
        let interval = estimate
            .interval
            .map(|(low, high)| format!("{low:.3} to {high:.3}"));
        [
            group.name.clone(),
            group.runs.len().to_string(),
            output::count(group.mean_games().round() as u64),
            format!("{:.3}", estimate.mean),
            interval.unwrap_or("-".to_owned()),
        ]
    });
    let headings = ["group", "seeds", "games a run", "score", "95% over seeds"];
    table(&title, headings, rows, 1)
}

fn failures_table(failures: &[FailedRun]) -> String {
    let rows = failures.iter().map(|failure| {
        let seed = failure.run.config.seed.to_string();
        [failure.group.clone(), failure.in_words(), seed]
    });
    table("Failed runs", ["group", "failure", "seed"], rows, 2)
}

fn differences_table(differences: &[Difference]) -> String {
    let rows = differences.iter().take(SHOWN_DIFFERENCES).map(|one| {
        let interval = one
            .test
            .map(|test| format!("{:+.3} to {:+.3}", test.low, test.high));
        [
            one.a.clone(),
            one.b.clone(),
            format!("{:+.3}", one.value),
            interval.unwrap_or("-".to_owned()),
            one.p_in_words(),
        ]
    });
    let title = match differences.len() {
        1 => "The difference".to_owned(),
        count @ ..=SHOWN_DIFFERENCES => {
            format!("The differences, corrected for their number, {count}")
        }
        count => format!("The clearest differences, corrected for their number, {count}"),
    };
    let headings = ["higher", "lower", "difference", "95%", "p"];
    table(&title, headings, rows, 2)
}

/// A table under a title. Its first few columns hold text and keep left; the rest keep right.
fn table<const N: usize>(
    title: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
    text_columns: usize,
) -> String {
    let rows: Vec<_> = [headings.map(str::to_owned)]
        .into_iter()
        .chain(rows)
        .collect();
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).unwrap_or(0));
    let mut text = title.to_owned();
    for row in &rows {
        text += "\n";
        for (column, (cell, width)) in row.iter().zip(widths).enumerate() {
            text += &if column < text_columns {
                format!("  {cell:<width$}")
            } else {
                format!("  {cell:>width$}")
            };
        }
    }
    text
}
