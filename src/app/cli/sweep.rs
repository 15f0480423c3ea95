//! `evoku sweep`: trains every combination of some settings with several seeds, and compares them.

mod display;
mod session;

use super::{
    compare, interrupt,
    output::{self, Answer},
    training::{self, CommonOptions, ConfigOptions, Ranks, Seeds, memory, parse_seeds},
};
use crate::{
    Error, ErrorKind, Result,
    app::report::{self, ComparisonFiles},
    core::{
        error::printable,
        experiment::{Collection, Design},
        registry::Registry,
        store::{RunFolder, RunWriter, Sweep},
        train::{Amendment, Ending, Plan},
    },
};
use serde_json::{Value, json};
use session::Session;
use std::{
    path::{Path, PathBuf},
    time::Instant,
};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                  evoku sweep quick --vary crossover.kind=average,none --games 20000 --out study\n  \
                  evoku sweep --case default --case 'calm: mutation.sigma=0.1 mutation.rate=0.5' \
                  --out study")]
pub(super) struct Args {
    #[command(flatten)]
    config: ConfigOptions,
    /// Try each of these values of a config key; may be repeated, for every combination
    #[arg(long, value_name = "KEY=V1,V2", required_unless_present = "case")]
    vary: Vec<String>,
    /// Try these settings together, under a name; repeat it for each alternative
    #[arg(long, value_name = "NAME: KEY=VALUE...")]
    case: Vec<String>,
    /// The seeds of each combination, as in 1..5 or 1,4,9
    #[arg(long, value_name = "SEEDS", default_value = "1..5", value_parser = parse_seeds)]
    seeds: Seeds,
    /// The folder of the sweep. If it holds a part of this one already, the rest is added
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Check every combination, list them with their games, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    options: CommonOptions,
}

pub(super) fn run(args: Args, registry: &Registry) -> Result<Answer> {
    training::launch(registry, &args.options, |ranks| {
        let earlier = Sweep::load(&args.out)?;
        let base = args.config.builder(registry)?;
        let design = Design::new(base, &args.case, &args.vary, earlier.as_ref())?;
        let checked = design.check(registry, &args.seeds.0)?;
        let checked = checked.ok_or_else(|| another_sweep(&args.out))?;
        checked.warnings.iter().for_each(output::warn);
        checked.notes.iter().for_each(output::note);
        let sweep = checked.sweep;
        if args.dry_run {
            return dry_run(&sweep, args.options.json);
        }
        memory::check_fit(checked.peak_memory)?;
        check_folder(&args.out, &sweep, earlier.as_ref())?;
        let collection = Collection::of_sweep(&args.out, sweep.clone());
        training::try_engines(registry, &collection, &Amendment::default())?;
        sweep.save(&args.out)?;
        train(registry, &args.options, &args.out, sweep, ranks)
    })
}

fn dry_run(sweep: &Sweep, as_json: bool) -> Result<Answer> {
    let seeds = sweep.seeds.len() as u128;
    let mut lines = Vec::new();
    let mut variants = Vec::new();
    for variant in &sweep.variants {
        let plan = Plan::of(&variant.config);
        let games = u64::try_from(plan.games * seeds).unwrap_or(u64::MAX);
        lines.push(format!(
            "{}: {seeds} runs of {} generations, about {} games in all",
            printable(&variant.name),
            plan.generations,
            output::count(games)
        ));
        variants.push(json!({"name": variant.name, "config": variant.config, "games": games}));
    }
    let json = json!({"seeds": sweep.seeds, "variants": variants});
    Ok(Answer::new(as_json, json, lines.join("\n")))
}

fn another_sweep(out: &Path) -> Error {
    let path = output::shell_path(out);
    Error::argument("this folder holds another sweep, with a combination that this one lacks")
        .in_file(out)
        .fix(format!(
            "give its settings and values too, continue it with `evoku resume {path}`, or choose \
             another folder with --out"
        ))
}

/// Fails if the sweep would replace anything that is not its own.
fn check_folder(out: &Path, sweep: &Sweep, earlier: Option<&Sweep>) -> Result<()> {
    let known_runs = earlier.map(|earlier| earlier.runs(out)).unwrap_or_default();
    for (folder, _) in sweep.runs(out) {
        if !known_runs.iter().any(|(known, _)| *known == folder) {
            RunWriter::check_vacant(&folder)?;
        }
    }
    if earlier.is_none() {
        RunWriter::check_vacant(&RunFolder::at(out))?;
        if let Some(file) = ComparisonFiles::of_sweep(out).present_attachments().next() {
            return Err(Error::argument("a sweep would overwrite this file")
                .in_file(file)
                .fix("move it away, or choose another folder with --out"));
        }
    }
    Ok(())
}

/// Trains whatever is left of a sweep, and compares its runs once all are finished.
pub(super) fn train(
    registry: &Registry,
    options: &CommonOptions,
    path: &Path,
    sweep: Sweep,
    ranks: &Ranks,
) -> Result<Answer> {
    let started = Instant::now();
    ComparisonFiles::of_sweep(path).check_replaceable()?;
    let deadline = options.time.map(|time| started + time);
    let mut session = Session::new(registry, ranks, path, sweep, deadline);
    let ending = session.train_all();
    let work = session.work().clone();
    let collection = session.into_collection();
    let lost = collection.lost();

    let outcome = match ending {
        Ok(Ending::Finished) => compare_all(registry, &collection).map(Some),
        _ => ending.clone().map(|_| None),
    };
    if !matches!(outcome, Ok(Some(_)))
        && let Err(error) = ComparisonFiles::update_unfinished(registry, &collection)
    {
        output::warn(format_args!("the report is not up to date: {error}"));
    }
    let (ending, outcome) = match outcome {
        Err(error) if error.kind() == ErrorKind::Interrupted => (Ending::Interrupted, None),
        outcome => (ending?, outcome?),
    };
    let (mut fields, text) = outcome.unwrap_or_else(|| unfinished(registry, path, ending));
    fields["run"] = path.to_string_lossy().into();
    fields["finished"] = (ending == Ending::Finished && lost.is_empty()).into();
    fields["games"] = work.games.into();
    fields["moves"] = work.moves.into();
    fields["seconds"] = started.elapsed().as_secs_f64().into();
    fields["ranks"] = training::rank_count().into();
    fields["traffic"] = ranks.traffic();
    let ending = match ending {
        Ending::Interrupted => Err(interrupt::error()),
        _ => training::check_none_lost(&lost),
    };
    Ok(Answer::summary(options.json, fields, text).then(ending))
}

fn compare_all(registry: &Registry, collection: &Collection) -> Result<(Value, String)> {
    report::update_spreads_in(registry, collection)?;
    let files = ComparisonFiles::of_sweep(&collection.path);
    compare::write(registry, std::slice::from_ref(collection), &files, None)
}

/// What is printed in place of a comparison.
fn unfinished(registry: &Registry, path: &Path, ending: Ending) -> (Value, String) {
    let reason = match ending {
        Ending::OutOfTime => "Out of time",
        _ => "Interrupted",
    };
    let page = RunFolder::at(path).report_path();
    let text = format!(
        "{reason}, and saved.\nReport: {}\n\nNext:\n  {}",
        output::shell_path(&page),
        training::resume_command(registry, path)
    );
    let fields = json!({"groups": null, "differences": null, "report": page.to_string_lossy()});
    (fields, text)
}
