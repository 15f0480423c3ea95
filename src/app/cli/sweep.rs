//! `evoku sweep`: trains every combination of some settings with several seeds, and compares them.

use super::{
    compare, interrupt,
    output::{self, Answer},
    progress::Progress,
    training::{self, CommonOptions, ConfigOptions, Ranks, Reporter, Seeds, memory, parse_seeds},
};
use crate::{
    Error, ErrorKind, Result,
    app::report::{self, ComparisonFiles},
    core::{
        config::Config,
        error::printable,
        experiment::{Collection, Member, design_sweep, is_shorter},
        registry::Registry,
        store::{RunFolder, RunWriter, Sweep},
        train::{Amendment, Ending, Plan, Run, Trainer, Work},
    },
};
use serde_json::{Value, json};
use std::{
    collections::HashSet,
    ops::Range,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// The sweep's page waits until training has taken this many times as long as the last page did.
const TRAINING_PER_PAGE: u32 = 100;
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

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
        let mut seeds = args.seeds.0.clone();
        seeds.extend(earlier.iter().flat_map(|sweep| &sweep.seeds));
        seeds.sort_unstable();
        seeds.dedup();
        let known = earlier.as_ref().map_or(&[][..], |sweep| &sweep.variants);
        let base = args.config.builder(registry)?;
        let factors = [&args.case[..], &args.vary];
        let checked = design_sweep(registry, &base, factors, seeds.len(), known)?;
        let checked = checked.ok_or_else(|| another_sweep(&args.out))?;
        checked.warnings.iter().for_each(output::warn);
        checked.notes.iter().for_each(output::note);
        let variants = checked.variants;
        let sweep = Sweep { seeds, variants };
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
    let (variants, seeds) = (sweep.variants.len(), sweep.seeds.len());
    let plans = sweep.variants.iter().map(|one| Plan::of(&one.config));
    let budgets = plans.map(|plan| plan.tournament_games().saturating_mul(seeds as u64));
    let total = budgets.fold(0, u64::saturating_add);
    output::note(format_args!(
        "Sweeping {}: {variants} combinations × {seeds} seeds, {} tournament games in all",
        output::shell_path(path),
        output::count(total),
    ));
    let mut trainer = SweepTrainer {
        registry,
        path,
        deadline: options.time.map(|time| started + time),
        progress: Progress::new("game", 0, total),
        sweep,
        warned: HashSet::new(),
        reporter: Reporter::new(registry, path),
        page_due: started,
        work: Work::default(),
    };
    let ending = trainer.train_all(ranks);
    drop(trainer.progress);
    let collection = Collection::of_sweep(path, trainer.sweep);
    let lost = collection.lost();

    let (ending, (mut fields, text)) = conclude(registry, &collection, ending)?;
    fields["run"] = path.to_string_lossy().into();
    fields["finished"] = (ending == Ending::Finished && lost.is_empty()).into();
    fields["games"] = trainer.work.games.into();
    fields["moves"] = trainer.work.moves.into();
    fields["seconds"] = started.elapsed().as_secs_f64().into();
    fields["ranks"] = training::rank_count().into();
    fields["traffic"] = ranks.traffic();
    let ending = match ending {
        Ending::Interrupted => Err(interrupt::error()),
        _ => training::check_none_lost(&lost),
    };
    Ok(Answer::summary(options.json, fields, text).then(ending))
}

/// Compares a finished sweep's runs. In any other case its page comes to show what there is so far.
/// Returns how the command ended, and its result as JSON and as text.
fn conclude(
    registry: &Registry,
    collection: &Collection,
    mut ending: Result<Ending>,
) -> Result<(Ending, (Value, String))> {
    let files = ComparisonFiles::of_sweep(&collection.path);
    if ending == Ok(Ending::Finished) {
        let compared = report::update_spreads_in(registry, collection).and_then(|()| {
            compare::write(registry, std::slice::from_ref(collection), &files, None)
        });
        ending = match compared {
            Ok(result) => return Ok((Ending::Finished, result)),
            Err(error) => Err(error),
        };
    }
    if let Err(error) = ComparisonFiles::update_unfinished(registry, collection) {
        output::warn(format_args!("the report is not up to date: {error}"));
    }

    let (ending, reason) = match ending {
        Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
        Ok(Ending::OutOfTime) => (Ending::OutOfTime, "Out of time"),
        _ => (Ending::Interrupted, "Interrupted"),
    };
    let text = format!(
        "{reason}, and saved.\nReport: {}\n\nNext:\n  {}",
        output::shell_path(&files.page),
        training::resume_command(registry, &collection.path)
    );
    let page = files.page.to_string_lossy();
    let fields = json!({"groups": null, "differences": null, "report": page});
    Ok((ending, (fields, text)))
}

/// Trains the runs of a sweep, one after another.
struct SweepTrainer<'a> {
    registry: &'a Registry,
    path: &'a Path,
    sweep: Sweep,
    deadline: Option<Instant>,
    /// One bar for all the runs. It counts tournament games, which runs of any shape have in common.
    progress: Progress,
    /// The kinds of warning that have been given, since many runs would repeat them.
    warned: HashSet<String>,
    reporter: Reporter,
    /// When the sweep's page may next be rewritten.
    page_due: Instant,
    work: Work,
}

impl SweepTrainer<'_> {
    fn train_all(&mut self, ranks: &Ranks) -> Result<Ending> {
        let members = Collection::of_sweep(self.path, self.sweep.clone()).members;
        let runs = members.into_iter().zip(self.sweep.runs(self.path));
        let mut games_before = 0;
        for (index, (member, (_, planned))) in runs.enumerate() {
            interrupt::check()?;
            let run = match member {
                Member::Lost(_) => continue,
                Member::Saved(folder) => self.open(folder, &planned)?,
                Member::Unbegun(folder, _) => {
                    let trainer = Trainer::with_registry(self.registry, &planned)?;
                    Run::create(self.registry, folder, trainer)?
                }
            };
            let games = Plan::of(&planned).tournament_games();
            let stretch = games_before..games.saturating_add(games_before);
            games_before = stretch.end;
            let ending = self.train_one(ranks.distribute(run), index, stretch)?;
            if ending != Ending::Finished {
                return Ok(ending);
            }
        }
        Ok(Ending::Finished)
    }

    /// Opens a run with the sweep's length, unless it was made longer by itself.
    fn open(&self, folder: RunFolder, planned: &Config) -> Result<Run> {
        let (run, warnings) = Run::open(self.registry, folder.clone(), &Amendment::default())?;
        for warning in warnings {
            self.progress.warn(warning);
        }
        let own = run.state().whole_config();
        let wanted = own.clone().with_length_of(planned);
        if wanted == *own || is_shorter(&wanted, own) {
            return Ok(run);
        }
        drop(run);
        Ok(Run::open(self.registry, folder, &Amendment::to_length_of(planned))?.0)
    }

    /// Trains the run with this index, whose games fill a `stretch` of the bar. A run that diverges
    /// counts as finished, so that the others get their turn.
    fn train_one(&mut self, mut run: Run, index: usize, stretch: Range<u64>) -> Result<Ending> {
        let position = |games: u64| games.saturating_add(stretch.start).min(stretch.end);
        if self.work.games == 0 {
            // What an earlier command played took none of this one's time.
            self.progress.skip_to(position(run.state().total_games));
        }
        for warning in training::reproducibility_warnings(&run)? {
            self.warn_once(warning.clone(), warning);
        }
        if !run.trainer.has_work() {
            if let Some(warning) = self.reporter.complete(&run) {
                self.progress.warn(warning);
            }
            return Ok(Ending::Finished);
        }

        // The runs take the variants in turn, for one seed after another.
        let (variants, seeds) = (self.sweep.variants.len(), self.sweep.seeds.len());
        let (variant, seed) = (index % variants, self.sweep.seeds[index / variants]);
        let name = printable(&self.sweep.variants[variant].folder);
        let status = format!("run {} of {}, {name}", index + 1, variants * seeds);
        let trained = run.train_until(self.deadline, interrupt::watch(), &mut |run, metrics| {
            self.progress
                .update(position(metrics.total_games), || status.clone());
            if let Some(reason) = &run.trainer.work.last_forfeit {
                let text = format!("{name}: a game was forfeited: {reason}");
                self.warn_once(format!("{name} forfeit"), text);
            }
            for symptom in run.symptoms(metrics) {
                let text = format!("{name}, generation {}: {symptom}", metrics.generation);
                self.warn_once(format!("{name} {symptom}"), text);
            }
        });
        self.work.include(&run.trainer.work);
        let ending = match trained {
            Err(error) if error.kind() == ErrorKind::Diverged => {
                let text = format!("{name}, seed {seed}: learning has diverged");
                self.progress.warn(text);
                None
            }
            ending => Some(ending?),
        };
        let variant = &mut self.sweep.variants[variant];
        let known = variant.divergences.clone();
        variant.note_divergence(seed, ending.is_none().then_some(run.state().generation));
        if variant.divergences != known {
            self.sweep.save(self.path)?;
        }

        let reported = ending.unwrap_or(Ending::Interrupted);
        if let Some(warning) = self.reporter.end(&run, reported) {
            self.progress.warn(warning);
        }
        self.refresh_page();
        Ok(ending.unwrap_or(Ending::Finished))
    }

    fn warn_once(&mut self, kind: String, text: String) {
        if self.warned.insert(kind) {
            self.progress.warn(text);
        }
    }

    /// Keeps the sweep's page current for a reader who looks in, or comes after a kill.
    fn refresh_page(&mut self) {
        let started = Instant::now();
        if started < self.page_due {
            return;
        }
        let collection = Collection::of_sweep(self.path, self.sweep.clone());
        // The page is written again when the command ends, which reports a failure.
        let _ = ComparisonFiles::update_unfinished(self.registry, &collection);
        self.page_due = Instant::now() + (started.elapsed() * TRAINING_PER_PAGE).max(SHORTEST_WAIT);
    }
}
