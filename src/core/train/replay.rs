//! Plays a run's generations again, and checks each against the run's metrics.
//!
//! A run is a function of its config and of what it copied in from files. So its games need not be
//! stored: any of them can be had again, from the nearest snapshot or from the start.

use super::{generation::OnMeeting, inputs, trainer::Trainer};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        position::Position,
        registry::Registry,
        state::TrainingState,
        store::{METRICS, RunFolder, checkpoint, tournament_checksum},
    },
};
use std::{ops::RangeInclusive, sync::atomic::AtomicBool};

/// A saved run, which is only read.
pub(crate) struct RunReplay<'a> {
    pub registry: &'a Registry,
    pub folder: &'a RunFolder,
    /// What its checkpoint holds.
    pub latest: &'a TrainingState,
    pub interrupt: &'a AtomicBool,
    /// Is called with the generations that have been played again, and the number planned.
    pub on_progress: &'a mut dyn FnMut(u32, u32),
}

impl RunReplay<'_> {
    /// The run's state after an earlier generation, and a warning if that could not be checked.
    pub(super) fn state_after(
        &mut self,
        generation: u32,
    ) -> Result<(TrainingState, Option<String>)> {
        self.folder.check_reached(generation, self.latest)?;
        let saved = self.saved_by(generation);
        let is_rebuilt = saved.is_none();
        let state = saved.map_or_else(|| self.first_state(), Ok)?;
        if generation > 0 || !is_rebuilt || self.latest.config.starts_at_random() {
            return self.play(state, generation, None);
        }
        // The genomes have been read again from files. Only their games show that they are the same.
        let (_, warning) = self.play(state.clone(), 1, None)?;
        Ok((state, warning))
    }

    /// Hands over the tournament games of these generations, in the order of play. Returns a warning
    /// if they could not be checked.
    pub(crate) fn meetings(
        &mut self,
        generations: RangeInclusive<u32>,
        on_meeting: &mut OnMeeting<'_>,
    ) -> Result<Option<String>> {
        let (first, last) = generations.into_inner();
        self.folder.check_reached(last, self.latest)?;
        let saved = self.saved_by(first.saturating_sub(1));
        let state = saved.map_or_else(|| self.first_state(), Ok)?;
        let (_, warning) = self.play(state, last, Some((first, on_meeting)))?;
        Ok(warning)
    }

    /// Plays on from `state` to the end of generation `last`. A `watcher` is a generation, and what
    /// is shown the meetings from there on.
    fn play(
        &mut self,
        mut state: TrainingState,
        last: u32,
        mut watcher: Option<(u32, &mut OnMeeting<'_>)>,
    ) -> Result<(TrainingState, Option<String>)> {
        let start = state.generation;
        self.check_reproducible(start, last)?;
        let rows = self.folder.metrics(self.latest.generation)?;
        let checksums = self.folder.check_rows(&rows, self.latest)?;
        state.set_whole_config(self.latest.config.clone())?;
        let mut trainer = Trainer::from_state(self.registry, state)?;

        let mut unchecked = 0;
        for generation in start + 1..=last {
            (self.on_progress)(generation - 1 - start, last - start);
            if trainer.state.has_change_due() {
                let next = trainer.state.next_config()?;
                if self.restore_copies(&mut trainer.state, &next) {
                    // A change reads the openings only if their name is new.
                    trainer.state.config.tournament.openings = next.tournament.openings;
                }
                trainer = Trainer::in_next_stage(self.registry, &trainer.state)?;
            }
            let watcher = watcher.as_mut().filter(|(first, _)| generation >= *first);
            let on_meeting = watcher.map(|(_, on_meeting)| &mut **on_meeting);
            let (metrics, _) = trainer.play_generation(self.interrupt, false, on_meeting)?;
            match checksums.get(&generation) {
                Some(&known) if known == tournament_checksum(&metrics) => {}
                Some(_) => return Err(self.mismatch(generation)),
                None => unchecked += 1,
            }
        }

        let warning = (unchecked > 0).then(|| {
            format!(
                "{} lacks {unchecked} of the generations that were played again, so nothing shows \
                 that they came out the same",
                self.folder.file(METRICS).display()
            )
        });
        Ok((trainer.state, warning))
    }

    /// The error for a generation that came out differently this time.
    fn mismatch(&self, generation: u32) -> Error {
        let problem = "played again, it does not give the row that metrics.csv has";
        let ancestors = match &self.latest.config.population.start_from[..] {
            [] => String::new(),
            names => format!(", such as {},", names.join(" and ")),
        };
        let fix = format!(
            "put the files that its config names{ancestors} back as they were, and go to the \
             folder from which it was trained; a run that used the full search also needs the \
             release that trained it"
        );
        Error::new(ErrorKind::WrongFile, problem)
            .in_file(self.folder.path())
            .at(format!("generation {generation}"))
            .fix(fix)
    }

    /// Fails unless the tournaments after `start`, up to `last`, depend on the seed alone. The
    /// measured opponent does not matter, since it is not played again.
    fn check_reproducible(&self, start: u32, last: u32) -> Result<()> {
        let config = &self.latest.config;
        let after_changes = config.changes.iter().map(|change| change.generation);
        let befores = [start].into_iter().chain(after_changes);
        for before in befores.filter(|before| (start..last).contains(before)) {
            let stage = config.as_of(before + 1)?;
            let tuned_player = Some(&stage.tuning.player).filter(|_| stage.tuning.is_on());
            let mut players = stage.tournament.opponents.iter().chain(tuned_player);
            let Some(name) = players.find(|name| !inputs::is_reproducible(self.registry, name))
            else {
                continue;
            };
            let problem = format!(
                "its games cannot be played again, since {name} is a clocked or outside player"
            );
            let mut saved = self.folder.snapshots().generations();
            saved.retain(|&generation| generation < self.latest.generation);
            saved.push(self.latest.generation);
            let saved: Vec<String> = saved.iter().map(u32::to_string).collect();
            let fix = format!(
                "those games are gone, but a branch can begin at a generation that was saved: {}",
                saved.join(", ")
            );
            return Err(Error::argument(problem)
                .in_file(self.folder.path())
                .at(format!("generation {}", before + 1))
                .fix(fix));
        }
        Ok(())
    }

    /// The last snapshot up to this generation.
    fn saved_by(&self, generation: u32) -> Option<TrainingState> {
        let saved = self.folder.snapshots().generations().into_iter().rev();
        saved
            .filter(|&saved| saved <= generation)
            .find_map(|saved| self.snapshot(saved))
    }

    /// One that is damaged, or is another run's, is passed over, since the run can do without it.
    fn snapshot(&self, generation: u32) -> Option<TrainingState> {
        let state = checkpoint::load(&self.folder.snapshots().path(generation)).ok()?;
        let config = self.latest.config.as_of(generation).ok()?;
        let is_own = state.generation == generation
            && generation <= self.latest.generation
            && state.config == config.with_length_of(&state.config);
        is_own.then_some(state)
    }

    /// The state before the first generation, made afresh.
    fn first_state(&self) -> Result<TrainingState> {
        let config = self.latest.config.as_of(0)?;
        let start = self.registry.start_of_run(&config)?;
        let mut state = self.first_population(config.clone(), &start)?;
        state.config.clone_from(&config);
        state.tuned_player.clone_from(&self.latest.tuned_player);

        let has_openings = self.restore_copies(&mut state, &config);
        inputs::find_players(self.registry, &start, &mut state)?;
        if !has_openings {
            state.openings = inputs::load_openings(&config, &start)?;
        }
        Ok(state)
    }

    /// A run keeps the first genome that it began from as its first champion. That stands in for a
    /// file that has since changed or gone.
    fn first_population(&self, mut config: Config, start: &Position) -> Result<TrainingState> {
        let begin = |config: &Config| inputs::first_state(self.registry, config, start);
        let from_files = begin(&config);
        let (false, Ok(ancestor)) = (config.starts_at_random(), self.folder.champion(0)) else {
            return from_files;
        };
        let is_ancestor = |state: &TrainingState| {
            let genome = state.best();
            genome.genes == ancestor.genes && genome.search_genes == ancestor.search_genes
        };
        if from_files.as_ref().is_ok_and(is_ancestor) {
            return from_files;
        }

        let path = self.folder.champions().path(0);
        let path = path.to_string_lossy().into_owned();
        if config.tuning.is_on() {
            config.tuning.player = path;
        } else {
            config.population.start_from = vec![path];
        }
        begin(&config)
    }

    /// Lends a state the run's own copies of the players and openings that `config` names, from the
    /// next state that was saved. Returns whether the openings were among them.
    fn restore_copies(&self, state: &mut TrainingState, config: &Config) -> bool {
        let later = self.folder.snapshots().generations().into_iter();
        let snapshot = later
            .filter(|&saved| saved > state.generation)
            .find_map(|saved| self.snapshot(saved));
        let saved = snapshot.as_ref().unwrap_or(self.latest);

        state.opponents.extend(saved.fixed_players().cloned());
        let has_openings = saved.config.tournament.openings == config.tournament.openings;
        if has_openings {
            state.openings = saved.openings.clone();
        }
        has_openings
    }
}
