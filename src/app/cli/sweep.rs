//! `evoku sweep`: trains every combination of some settings with several seeds, and compares them.

mod display;

use super::{
    compare, interrupt, output,
    training::{self, CommonOptions, ConfigOptions, Ranks, Reporter, Seeds, memory, parse_seeds},
};
use crate::{
    Error, Result,
    app::report::{self, ComparisonFiles},
    core::{
        config::Config,
        error::printable,
        experiment::{CheckedSweep, Collection, Design, Factor, Member},
        registry::Registry,
        store::{RunFolder, RunWriter, Sweep},
        train::{Amendment, Ending, Plan, Run, Trainer, Work},
    },
};
use display::SweepDisplay;
use serde_json::{Value, json};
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

pub(super) fn run(args: Args, registry: &Registry) -> Result<()> {
    training::launch(registry, &args.options, |ranks| {
        let CheckedSweep {
            sweep,
            warnings,
            peak_memory,
        } = design(registry, &args)?.check(registry)?;
        warnings.into_iter().for_each(output::warn);
        if args.dry_run {
            return dry_run(&sweep, args.options.json);
        }
        memory::check_fit(peak_memory)?;
        check_folder(&args.out, &sweep)?;
        sweep.save(&args.out)?;
        train(registry, &args.options, &args.out, sweep, ranks)
    })
}

fn design(registry: &Registry, args: &Args) -> Result<Design> {
    let mut factors = Vec::new();
    if !args.case.is_empty() {
        factors.push(Factor::of_cases(&args.case)?);
    }
    for text in &args.vary {
        factors.push(Factor::of_key(text)?);
    }
    Ok(Design {
        base: args.config.builder(registry)?,
        factors,
        seeds: args.seeds.0.clone(),
    })
}

fn dry_run(sweep: &Sweep, as_json: bool) -> Result<()> {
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
    if as_json {
        return output::result(json!({"seeds": sweep.seeds, "variants": variants}));
    }
    output::result(lines.join("\n"))
}

/// Fails unless the folder holds a part of this sweep, or nothing that the sweep would replace.
fn check_folder(out: &Path, sweep: &Sweep) -> Result<()> {
    let earlier = Sweep::load(out)?;
    if earlier
        .as_ref()
        .is_some_and(|earlier| !sweep.includes(earlier))
    {
        let path = output::shell_path(out);
        return Err(Error::argument("this folder holds another sweep")
            .in_file(out)
            .fix(format!(
                "continue it with `evoku resume {path}`, or choose another folder with --out"
            )));
    }

    let known_runs = earlier
        .as_ref()
        .map(|earlier| earlier.runs(out))
        .unwrap_or_default();
    for (folder, _) in sweep.runs(out) {
        if !known_runs.iter().any(|(known, _)| *known == folder) {
            RunWriter::check_vacant(&folder)?;
        }
    }
    if earlier.is_none() {
        RunWriter::check_vacant(&RunFolder::at(out))?;
        let attachments = ComparisonFiles::of_sweep(out).attachments();
        if let Some(file) = attachments.iter().find(|file| file.exists()) {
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
) -> Result<()> {
    let started = Instant::now();
    let mut session = Session {
        registry,
        ranks,
        deadline: options.time.map(|time| started + time),
        display: SweepDisplay::new(path, &sweep),
        reporter: Reporter::new(registry),
        work: Work::default(),
    };
    let ending = session.train_all(path, &sweep)?;
    let work = session.work;
    drop(session.display);

    let collection = Collection::of_sweep(path, sweep);
    let lost = collection.lost();
    let mut fields = json!({"groups": null, "differences": null, "report": null});
    let text = if ending == Ending::Finished {
        let files = ComparisonFiles::of_sweep(path);
        report::update_spreads_in(registry, &collection)?;
        let outcome = compare::write(registry, &[collection], &files, None)?;
        fields = outcome.json;
        outcome.text
    } else {
        let reason = if ending == Ending::OutOfTime {
            "Out of time"
        } else {
            "Interrupted"
        };
        format!(
            "{reason}, and saved.\n\nNext:\n  evoku resume {}",
            output::shell_path(path)
        )
    };

    if options.json {
        let own_fields = [
            ("run", path.to_string_lossy().into()),
            (
                "finished",
                (ending == Ending::Finished && lost.is_empty()).into(),
            ),
            ("games", work.games.into()),
            ("moves", work.moves.into()),
            ("seconds", started.elapsed().as_secs_f64().into()),
            ("ranks", training::rank_count().into()),
            ("traffic", ranks.traffic()),
        ];
        for (name, value) in own_fields {
            let value: Value = value;
            fields[name] = value;
        }
        output::note(text);
        output::result(fields)?;
    } else {
        output::result(text)?;
    }
    if ending == Ending::Interrupted {
        return Err(interrupt::error());
    }
    training::check_none_lost(&lost)
}

/// What the runs of one command share.
struct Session<'a> {
    registry: &'a Registry,
    ranks: &'a Ranks,
    deadline: Option<Instant>,
    display: SweepDisplay,
    reporter: Reporter,
    work: Work,
}

impl Session<'_> {
    fn train_all(&mut self, path: &Path, sweep: &Sweep) -> Result<Ending> {
        let collection = Collection::of_sweep(path, sweep.clone());
        for (member, (_, config)) in collection.members.into_iter().zip(sweep.runs(path)) {
            if interrupt::is_requested() {
                return Ok(Ending::Interrupted);
            }
            let Some(run) = self.open(member, &config)? else {
                continue;
            };
            let ending = self.train_one(self.ranks.distribute(run), &config)?;
            if ending != Ending::Finished {
                return Ok(ending);
            }
        }
        Ok(Ending::Finished)
    }

    /// Opens or begins a run. The sweep has the last word on its length.
    fn open(&self, member: Member, config: &Config) -> Result<Option<Run>> {
        match member {
            Member::Lost(_) => Ok(None),
            Member::Unbegun(folder, _) => {
                let trainer = Trainer::with_registry(self.registry, config)?;
                Run::create(self.registry, folder, trainer).map(Some)
            }
            Member::Saved(folder) => {
                let (run, warnings) =
                    Run::open(self.registry, folder, &Amendment::to_length_of(config))?;
                warnings
                    .iter()
                    .for_each(|warning| self.display.warn(warning));
                Ok(Some(run))
            }
        }
    }

    fn train_one(&mut self, mut run: Run, config: &Config) -> Result<Ending> {
        self.display.begin(&run, config)?;
        let mut ending = Ending::Finished;
        let warning = if run.has_work() {
            ending = run.train(self.deadline, interrupt::watch(), &mut self.display)?;
            self.work.include(run.work());
            self.reporter.end(&run, ending)
        } else {
            self.reporter.complete(&run)
        };
        warning
            .iter()
            .for_each(|warning| self.display.warn(warning));
        Ok(ending)
    }
}
