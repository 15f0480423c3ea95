//! From a player's name to someone who can play.

use super::{BuiltIn, GameNetwork, PlayerName, with_game};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Contestant,
        error::excerpt,
        game::Game,
        record::cast,
        search::{DynEvaluator, Settings},
        store::{Checkpoint, FileKind, Genome, Opponent, RunFolder, kind_of},
    },
    games::gomoku::rules::Gomoku,
};
use std::path::Path;

/// What a player's name stands for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Saved(Box<Genome>),
    Champion,
    HandWritten(String),
    Random,
    Engine(String),
}

/// Starts outside engines. The command line supplies it, since this room knows no protocol.
pub(crate) trait Engines: Sync {
    fn contestant(
        &self,
        command: &str,
        start: &Gomoku,
        settings: Settings,
    ) -> Result<Contestant<Gomoku>>;
}

pub(crate) struct NoEngines;

impl Engines for NoEngines {
    fn contestant(
        &self,
        _command: &str,
        _start: &Gomoku,
        _settings: Settings,
    ) -> Result<Contestant<Gomoku>> {
        Err(Error::argument("an outside engine cannot play here")
            .fix("name a genome, a run, champion or classic"))
    }
}

impl Source {
    /// The built-in names come first; a file called `classic` is `./classic`.
    pub(crate) fn find(name: &str) -> Result<Self> {
        Self::named(name).map_or_else(
            || load_genome(name).map(|genome| Self::Saved(genome.into())),
            Ok,
        )
    }

    fn named(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "champion" => Some(Self::Champion),
            "random" => Some(Self::Random),
            known @ ("classic" | "heuristic") => Some(Self::HandWritten(known.to_owned())),
            _ => {
                let (prefix, command) = name.split_once(':')?;
                prefix
                    .eq_ignore_ascii_case("engine")
                    .then(|| Self::Engine(command.to_owned()))
            }
        }
    }

    pub(crate) fn plays_any_game(&self) -> bool {
        matches!(self, Self::Champion | Self::Random)
            || matches!(self, Self::HandWritten(name) if name == "classic")
    }

    pub(crate) fn saved(&self) -> Option<&Genome> {
        if let Self::Saved(genome) = self {
            Some(genome)
        } else {
            None
        }
    }

    /// The genome with which it plays this game, if it has one.
    pub(crate) fn genome<G: BuiltIn>(&self, _start: &G) -> Result<Option<Genome>> {
        match self {
            Self::Champion => Genome::from_bytes(G::CHAMPION).map(Some),
            other => Ok(other.saved().cloned()),
        }
    }

    /// Its evaluator, for players that have one.
    pub(crate) fn evaluator<G: BuiltIn>(&self, start: &G) -> Result<DynEvaluator<G>> {
        match (self, self.genome(start)?) {
            (_, Some(genome)) => Ok(GameNetwork::of(&genome, start)?
                .model
                .evaluator(&genome.genes)),
            (Self::HandWritten(name), _) => G::hand_written(name).ok_or_else(|| {
                Error::argument(format!("{} has no `{name}` player", G::KIND))
                    .fix("use classic, or name the game with --game")
            }),
            _ => Err(Error::argument("this player has no evaluator")
                .fix("name a genome, a run, champion or classic")),
        }
    }

    pub(crate) fn contestant<G: BuiltIn>(
        &self,
        start: &G,
        settings: Settings,
        engines: &dyn Engines,
    ) -> Result<Contestant<G>> {
        match self {
            Self::Random => Ok(Contestant::random()),
            Self::Engine(command) => {
                let not_gomoku = || {
                    Error::argument("outside engines play gomoku only").fix("choose another player")
                };
                let start = cast(start).ok_or_else(not_gomoku)?;
                cast(&engines.contestant(command, start, settings)?)
                    .cloned()
                    .ok_or_else(not_gomoku)
            }
            _ => Ok(Contestant::searching(self.evaluator(start)?, settings)),
        }
    }
}

impl Opponent {
    /// Looks a player up once, and keeps its genome.
    pub(crate) fn find<G: BuiltIn>(text: &str, start: &G) -> Result<Self> {
        Ok(Self {
            name: text.to_owned(),
            genome: Source::find(PlayerName::parse(text)?.name)?.genome(start)?,
        })
    }

    pub(crate) fn contestant<G: BuiltIn>(
        &self,
        start: &G,
        settings: Settings,
        engines: &dyn Engines,
    ) -> Result<Contestant<G>> {
        let PlayerName { name, limit } = PlayerName::parse(&self.name)?;
        let source = self.genome.clone().map_or_else(
            || Source::find(name),
            |genome| Ok(Source::Saved(genome.into())),
        )?;
        source.contestant(
            start,
            Settings {
                limit: limit.unwrap_or(settings.limit),
                ..settings
            },
            engines,
        )
    }
}

/// Loads a genome file, a run's best genome, or with `RUN:40` its best at that generation.
fn load_genome(name: &str) -> Result<Genome> {
    let path = Path::new(name);
    let genome = match name
        .rsplit_once(':')
        .and_then(|(run, generation)| Some((run, generation.parse().ok()?)))
    {
        Some((run, generation)) if !path.exists() => {
            RunFolder::find(Path::new(run))?.best_at(generation)?
        }
        _ if path.is_dir() => match RunFolder::at(path).best_path() {
            best if best.exists() => Genome::load(best)?,
            _ => RunFolder::find(path)?.load()?.checkpoint.best(),
        },
        _ if !path.exists() => {
            return Err(Error::new(ErrorKind::Unreadable, "there is no such player or file")
                .in_file(if name.len() > 500 { excerpt(name) } else { name.to_owned() })
                .fix("name a genome file, a run folder, champion, classic, random or engine:COMMAND"));
        }
        _ if kind_of(path)? == FileKind::Checkpoint => Checkpoint::load(path)?.best(),
        _ => Genome::load(path)?,
    };
    genome.layout().map_err(|error| error.in_file(path))?;
    Ok(genome)
}

/// The player of a built-in game with this name: a genome file, a run folder, `RUN:40`, `champion`,
/// `classic` or `random`.
pub fn contestant<G: Game>(name: &str, start: &G, settings: Settings) -> Result<Contestant<G>> {
    fn attempt<B: BuiltIn, G: Game>(
        _: &B,
        name: &str,
        start: &G,
        settings: Settings,
    ) -> Result<Option<Contestant<G>>> {
        let Some(start) = cast::<B>(start) else {
            return Ok(None);
        };
        Opponent::find(name, start)?
            .contestant(start, settings, &NoEngines)
            .map(|contestant| cast(&contestant).cloned())
    }
    for game in crate::core::config::GameKind::ALL {
        let setup = crate::core::config::Setup {
            game,
            ..Default::default()
        };
        if let Some(contestant) = with_game!(setup, kind => attempt(&kind, name, start, settings))?
        {
            return Ok(contestant);
        }
    }
    Err(
        Error::argument("only the built-in games have named players")
            .fix("use `Contestant::new` with your evaluator"),
    )
}
