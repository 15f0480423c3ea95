//! Trains the runs of a sweep, one after another.

use super::display::SweepDisplay;
use crate::{
    ErrorKind, Result,
    app::{
        cli::{
            interrupt,
            training::{Ranks, Reporter},
        },
        report::ComparisonFiles,
    },
    core::{
        config::Config,
        error::printable,
        experiment::{Collection, Member, is_shorter},
        registry::Registry,
        store::{RunFolder, Sweep},
        train::{Amendment, Ending, Run, Trainer, Work},
    },
};
use std::{
    path::Path,
    time::{Duration, Instant},
};

/// The sweep's page waits until training has taken this many times as long as the last page did.
const TRAINING_PER_PAGE: u32 = 100;
const SHORTEST_WAIT: Duration = Duration::from_secs(1);

/// What the runs of one command share.
pub(super) struct Session<'a> {
    registry: &'a Registry,
    ranks: &'a Ranks,
    path: &'a Path,
    sweep: Sweep,
    deadline: Option<Instant>,
    display: SweepDisplay,
    reporter: Reporter,
    /// When the sweep's page may next be rewritten.
    page_due: Instant,
    work: Work,
}

impl<'a> Session<'a> {
    pub(super) fn new(
        registry: &'a Registry,
        ranks: &'a Ranks,
        path: &'a Path,
        sweep: Sweep,
        deadline: Option<Instant>,
    ) -> Self {
        Self {
            registry,
            ranks,
            path,
            deadline,
            display: SweepDisplay::new(path, &sweep),
            sweep,
            reporter: Reporter::new(registry),
            page_due: Instant::now(),
            work: Work::default(),
        }
    }

    pub(super) fn work(&self) -> &Work {
        &self.work
    }

    /// The sweep's runs as they stand now.
    pub(super) fn into_collection(self) -> Collection {
        Collection::of_sweep(self.path, self.sweep)
    }

    pub(super) fn train_all(&mut self) -> Result<Ending> {
        let members = Collection::of_sweep(self.path, self.sweep.clone()).members;
        let runs = members.into_iter().zip(self.sweep.runs(self.path));
        // The runs take the variants in turn.
        let variants = (0..self.sweep.variants.len()).cycle();
        for ((member, (_, config)), variant) in runs.zip(variants) {
            if interrupt::is_requested() {
                return Ok(Ending::Interrupted);
            }
            let Some(run) = self.open(member, &config)? else {
                continue;
            };
            let ending = self.train_one(self.ranks.distribute(run), variant, &config)?;
            if ending != Ending::Finished {
                return Ok(ending);
            }
        }
        Ok(Ending::Finished)
    }

    fn open(&self, member: Member, config: &Config) -> Result<Option<Run>> {
        match member {
            Member::Lost(_) => Ok(None),
            Member::Unbegun(folder, _) => {
                let trainer = Trainer::with_registry(self.registry, config)?;
                Run::create(self.registry, folder, trainer).map(Some)
            }
            Member::Saved(folder) => self.open_saved(folder, config).map(Some),
        }
    }

    /// Opens a run with the sweep's length, unless it was made longer by itself.
    fn open_saved(&self, folder: RunFolder, planned: &Config) -> Result<Run> {
        let (run, warnings) = Run::open(self.registry, folder.clone(), &Amendment::default())?;
        for warning in warnings {
            self.display.warn(warning);
        }
        let own = run.state().whole_config();
        let wanted = own.clone().with_length_of(planned);
        if wanted == *own || is_shorter(&wanted, own) {
            return Ok(run);
        }
        drop(run);
        Ok(Run::open(self.registry, folder, &Amendment::to_length_of(planned))?.0)
    }

    /// A run that diverges counts as finished, so that the others get their turn.
    fn train_one(&mut self, mut run: Run, variant: usize, planned: &Config) -> Result<Ending> {
        self.display.begin(&run, planned)?;
        if !run.has_work() {
            let warning = self.reporter.complete(&run);
            warning.into_iter().for_each(|text| self.display.warn(text));
            return Ok(Ending::Finished);
        }

        let ending = match run.train(self.deadline, interrupt::watch(), &mut self.display) {
            Err(error) if error.kind() == ErrorKind::Diverged => None,
            ending => Some(ending?),
        };
        self.work.include(run.work());
        let last_good = ending.is_none().then_some(run.state().generation);
        self.note_divergence(variant, planned.seed, last_good)?;

        let warning = self
            .reporter
            .end(&run, ending.unwrap_or(Ending::Interrupted));
        warning.into_iter().for_each(|text| self.display.warn(text));
        self.refresh_page();
        Ok(ending.unwrap_or(Ending::Finished))
    }

    fn note_divergence(&mut self, variant: usize, seed: u64, last_good: Option<u32>) -> Result<()> {
        let variant = &mut self.sweep.variants[variant];
        if last_good.is_some() {
            let name = printable(&variant.name);
            self.display
                .warn(format!("{name}, seed {seed}: learning has diverged"));
        }
        let known = variant.divergences.clone();
        variant.note_divergence(seed, last_good);
        if variant.divergences == known {
            return Ok(());
        }
        self.sweep.save(self.path)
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
