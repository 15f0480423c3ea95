//! From a player's name to what it stands for.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Config,
        engine::Engine,
        error::{excerpt, printable, shell_path},
        position::{Position, tuned_command},
        registry::Registry,
        search::{Limit, Settings},
        spec::{GameInfo, PlayerName, Source},
        state::{Genome, Opponent},
        store::{FileKind, RunFolder, checkpoint, read_header},
    },
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// A longer name is no path, and is cut short in messages.
const LONGEST_NAME: usize = 500;
/// A message names at most this many of the runs in a folder.
const NAMED_RUNS: usize = 8;

/// A player as the user named it, looked up: who it is, and under which limit it plays.
#[derive(Clone, Debug)]
pub(crate) struct PlayerSpec {
    /// As typed, with any `@` suffix.
    pub label: String,
    /// Without the `@` suffix.
    pub name: String,
    pub source: Source,
    /// The search limit that the `@` suffix gives.
    pub limit: Option<Limit>,
}

impl PlayerSpec {
    /// How it searches: as `usual`, unless its name has a limit.
    pub(crate) fn settings(&self, usual: Settings) -> Settings {
        let limit = self.limit.unwrap_or(usual.limit);
        Settings { limit, ..usual }
    }

    /// Its engine for games from `start`. An outside program is started.
    pub(crate) fn engine(&self, start: &Position) -> Result<Engine<Position>> {
        let engine = start.engine(&self.source);
        engine.map_err(|error| error.in_file(&self.name))
    }
}

impl Registry {
    /// The player that this text names.
    pub(crate) fn player(&self, text: &str) -> Result<PlayerSpec> {
        self.player_from(text, |name| self.find_player(name))
    }

    /// The player that the user named, or else the strongest that comes with the default game.
    pub(crate) fn player_or_strongest(&self, text: Option<&str>) -> Result<PlayerSpec> {
        self.player(text.unwrap_or(self.game(None)?.strongest_player()))
    }

    /// Like [`Self::player`], and a run that tuned an outside engine stands for that engine with its
    /// values. Any genome that the name has is returned too.
    pub(crate) fn match_player(&self, text: &str) -> Result<(PlayerSpec, Option<Genome>)> {
        let name = PlayerName::parse(text)?.name;
        let tuned = self.find_tuned_engine(name);
        let Some((Some(engine), genes)) = tuned.as_ref().map(|it| (&it.engine, &it.genes)) else {
            let player = self.player(text)?;
            let genome = player.source.saved().cloned();
            return Ok((player, genome));
        };

        let in_file = |error: Error| error.in_file(name);
        let (command, _) = tuned_command(engine, genes).map_err(in_file)?;
        self.commands.check(&command).map_err(in_file)?;
        let mut player = self.player_from(text, |_| Ok(Source::Engine(command.clone())))?;
        player.name = format!("engine:{command}");
        Ok((player, tuned))
    }

    /// A run's fixed player, with the genome that the run has kept for it.
    pub(crate) fn opponent(&self, opponent: &Opponent) -> Result<PlayerSpec> {
        self.player_from(&opponent.name, |name| match &opponent.genome {
            Some(genome) => Ok(Source::Saved(genome.clone().into())),
            None => self.find_player(name),
        })
    }

    fn player_from(&self, text: &str, find: impl Fn(&str) -> Result<Source>) -> Result<PlayerSpec> {
        let PlayerName { name, limit } = PlayerName::parse(text)?;
        Ok(PlayerSpec {
            label: printable(text),
            name: name.to_owned(),
            source: find(name)?,
            limit,
        })
    }

    /// Looks a player up. The built-in names come first; a file called `classic` is `./classic`.
    pub(crate) fn find_player(&self, name: &str) -> Result<Source> {
        if let Some(source) = self.built_in_player(name) {
            return Ok(source);
        }
        let genome = load_genome(name)?;
        self.network_of(&genome)
            .map_err(|error| error.in_file(name))?;
        Ok(Source::Saved(genome.into()))
    }

    /// The genome of this name, if it holds the parameters of an outside engine.
    pub(crate) fn find_tuned_engine(&self, name: &str) -> Option<Genome> {
        if self.built_in_player(name).is_some() {
            return None;
        }
        let genome = load_genome(name).ok()?;
        genome.engine.is_some().then_some(genome)
    }

    /// The player of this name, if it is not a file's or a run's.
    pub(crate) fn built_in_player(&self, name: &str) -> Option<Source> {
        if let Some((prefix, command)) = name.split_once(':')
            && prefix.eq_ignore_ascii_case("engine")
        {
            return Some(Source::Engine(command.to_owned()));
        }
        let name = name.to_lowercase();
        let is_champion = |game: &GameInfo| game.champions.names().any(|known| known == name);
        if name == "random" {
            Some(Source::Random)
        } else if name == "champion" || self.games().any(is_champion) {
            Some(Source::Champion(name))
        } else if name == "classic" || self.games().any(|game| game.hand_written.contains(&name)) {
            Some(Source::HandWritten(name))
        } else {
            None
        }
    }

    /// Looks a run's fixed player up once, and keeps its genome.
    pub(crate) fn find_opponent(
        &self,
        config: &Config,
        text: &str,
        start: &Position,
    ) -> Result<Opponent> {
        Ok(Opponent {
            name: text.to_owned(),
            genome: self.genome_in(config, PlayerName::parse(text)?.name, start)?,
        })
    }

    /// The genome, if there is one, of a player that a config names for games from `start`.
    pub(crate) fn genome_in(
        &self,
        config: &Config,
        name: &str,
        start: &Position,
    ) -> Result<Option<Genome>> {
        let mut source = self.find_player(name)?;
        // A stored config goes on meaning the champion that there was when it was written.
        let earlier = Source::Champion(format!("champion-{}", config.champion_edition));
        if source == Source::champion() && earlier.plays(start.info()) {
            source = earlier;
        }
        start.genome(&source)
    }
}

/// Loads a genome file, a run's best genome, or with `RUN:40` its best at that generation.
fn load_genome(name: &str) -> Result<Genome> {
    let path = Path::new(name);
    if path.is_dir() {
        RunFolder::at(path).check_files()?;
        let best_path = RunFolder::at(path).best_path();
        if best_path.exists() {
            return Genome::load(best_path);
        }
        let run = RunFolder::find(path).map_err(|error| runs_inside(path).unwrap_or(error))?;
        return Ok(run.load()?.state.best());
    }
    if path.exists() {
        return match read_header(path)?.kind {
            FileKind::Checkpoint => Ok(checkpoint::load(path)?.best()),
            FileKind::Genome => Genome::load(path),
        };
    }
    if let Some((run, generation)) = name.rsplit_once(':')
        && let Ok(generation) = generation.parse()
    {
        return RunFolder::find(Path::new(run))?.best_at(generation);
    }
    let shown = if name.len() > LONGEST_NAME {
        excerpt(name)
    } else {
        name.to_owned()
    };
    Err(
        Error::new(ErrorKind::Unreadable, "there is no such player or file")
            .in_file(shown)
            .fix("name a genome file, a run folder, champion, classic, random or engine:COMMAND"),
    )
}

/// The error for a folder that is no run but holds some, as one of several seeds does.
fn runs_inside(folder: &Path) -> Option<Error> {
    let entries = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    };
    let grandchildren = entries(folder).flat_map(|child| entries(&child));
    let mut runs: Vec<PathBuf> = entries(folder).chain(grandchildren).collect();
    runs.retain(|path| RunFolder::at(path).holds_run());
    // Shorter names go first, which puts seed-2 before seed-10.
    runs.sort_by_key(|path| (path.as_os_str().len(), path.clone()));

    let named = runs.iter().take(NAMED_RUNS);
    let mut names: Vec<String> = named.map(|path| shell_path(path)).collect();
    if runs.len() > NAMED_RUNS {
        names.push(format!("or {} more", runs.len() - NAMED_RUNS));
    }
    let error = Error::argument("this is a folder of runs, and a player is one run")
        .in_file(folder)
        .fix(format!("name one of them: {}", names.join(", ")));
    (!runs.is_empty()).then_some(error)
}
