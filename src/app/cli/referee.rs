//! What `pit` and `rank` share: it enters the players, has their games played and saved, and keeps
//! count of their forfeits and their time.

mod clock;
mod options;
mod player;

pub(super) use options::MatchOptions;
pub(super) use player::MatchPlayer;

use super::{interrupt, output, players::ResolvedPlayer, progress::Progress};
use crate::{
    ErrorKind, Result,
    app::match_state::{StateFile, Terms, saved_terms},
    core::{
        arena::{Conditions, Contest, Origin, PairResult, Participant, Repeats},
        registry::{EngineOptions, Lineup, Position, Registry},
    },
};
use std::ops::ControlFlow;

/// The reasons for this many of a player's forfeits are shown. The rest are only counted.
const SHOWN_FORFEITS: u64 = 10;
/// What engines were told in a match whose terms are of the first revision.
const FIRST_REVISION_MEMORY: u64 = 32 << 20;

/// Turns results into a command's outcome.
pub(super) trait Scorer {
    /// Takes the next result, and says whether more are wanted.
    fn add(&mut self, pair: PairResult) -> ControlFlow<()>;

    /// A few words for the progress bar.
    fn status(&self) -> String;
}

pub(super) struct Referee<'a> {
    options: &'a MatchOptions,
    pub start: Position,
    pub players: Vec<MatchPlayer>,
    lineup: Box<dyn Lineup>,
    /// How engines are run, if any plays.
    engines: Option<EngineOptions>,
    /// Whether `--state` holds terms of the first revision. Such a match goes on as it began: with
    /// the first edition of the rules, less memory for engines, and no clock shared.
    has_first_terms: bool,
}

impl<'a> Referee<'a> {
    /// Looks the players up, and starts the engines among them.
    pub(super) fn new(
        registry: &Registry,
        options: &'a MatchOptions,
        names: &[String],
    ) -> Result<Self> {
        let saved = options.state.as_deref().and_then(saved_terms);
        let has_first_terms = saved.is_some_and(|terms| terms.is_first_revision());
        let mut registry = registry.clone();
        if let Some(engines) = &mut registry.engines {
            if has_first_terms {
                engines.memory = FIRST_REVISION_MEMORY;
            }
            options.set_engine_options(engines);
        }
        if options.allow_engines {
            registry.commands.allow_all();
        }
        let find = |name: &String| ResolvedPlayer::find_for_match(&registry, name);
        let (mut named, genomes): (Vec<_>, Vec<_>) =
            names.iter().map(find).collect::<Result<_>>()?;
        if !has_first_terms {
            clock::share(&mut named, options.search.limit());
        }
        options.threads.start()?;

        // The flags and the first genome say which game it is.
        let genome = genomes.iter().flatten().next();
        let mut start = options.game.start(&registry, genome)?;
        if has_first_terms {
            start = registry.start_by_edition(start.setup(), 1)?;
        }
        let mut lineup = start.lineup();
        lineup.set_device(&registry.device);
        let enter = |player| MatchPlayer::enter(player, &options.search, &start, &mut *lineup);
        let players = named.iter().map(enter).collect::<Result<Vec<_>>>()?;

        let has_engine = players.iter().any(|player| player.is_engine);
        if !has_engine {
            options.warn_of_engine_flags();
        }
        let has_threats = options
            .search
            .settings(None, &start.info().play_defaults)
            .threats;
        if has_threats && !players.iter().any(|player| player.has_plain_search) {
            output::warn("--threats has no effect, as nobody uses the plain search; add --depth");
        }
        Ok(Self {
            options,
            start,
            players,
            lineup,
            engines: registry.engines.filter(|_| has_engine),
            has_first_terms,
        })
    }

    /// If the device must be a GPU, says why the match cannot be played on one, if it cannot.
    pub(super) fn check_device(&self, keeps_games: bool) -> Result<()> {
        let players: Vec<_> = (0..self.players.len()).map(Participant::Fixed).collect();
        let conditions = Conditions {
            epsilon: self.options.epsilon,
            keeps_games,
            ..Conditions::random_openings(0)
        };
        self.lineup.check_device(&players, &conditions)
    }

    /// A contest of `games` games a meeting, rounded up to whole pairs.
    pub(super) fn contest(&self, games: u64) -> Result<Contest> {
        if games % 2 == 1 {
            output::note(format_args!(
                "Each opening is played with both colours, so there will be {} games.",
                games + 1
            ));
        }
        let pairs = games.div_ceil(2);
        let mut conditions = Conditions::random_openings(0);
        conditions.openings = self.options.openings(&self.start, pairs)?;
        conditions.epsilon = self.options.epsilon;
        if !self.has_random_moves() {
            self.options.warn_of_idle_seed(&conditions.openings, pairs);
        }
        Ok(Contest {
            seed: self.options.seed(),
            ..Contest::new(conditions, games)
        })
    }

    fn has_random_moves(&self) -> bool {
        self.options.epsilon > 0.0 || self.players.iter().any(|player| player.makes_random_moves)
    }

    /// Whether any player is on a clock. Only then do times go with the result, which is otherwise
    /// the same to the byte on every machine.
    pub(super) fn has_clock(&self) -> bool {
        self.players.iter().any(|player| player.clock.is_some())
    }

    /// Whether an opening always gives the same games.
    pub(super) fn is_repeatable(&self) -> bool {
        !self.has_random_moves() && !self.has_clock()
    }

    /// Hands `scorer` the results that `--state` holds, and then plays the rest, until the scorer
    /// has enough or the user interrupts.
    pub(super) fn play(
        &mut self,
        contest: &Contest,
        meetings: &[[usize; 2]],
        scorer: &mut dyn Scorer,
    ) -> Result<()> {
        let interrupt = interrupt::watch();
        let terms = self.terms(contest, meetings);
        let lineup = &*self.lineup;
        let mut results = Results {
            repeats: Repeats::new(self.is_repeatable()),
            origin: &|place| contest.origin(lineup, meetings, place),
            players: &mut self.players,
            meetings,
            scorer,
            count: 0,
            planned: contest.pairs as usize * meetings.len(),
        };

        let mut state = None;
        if let Some(path) = &self.options.state {
            state = StateFile::open(path, &terms, &mut |pair| results.add(pair, &output::warn))?;
            if results.count > 0 {
                let games = output::count(results.games());
                let path = output::shell_path(path);
                output::note(format_args!("{games} games are taken from {path}."));
            }
            if state.is_none() {
                return Ok(());
            }
            let may_be_tuned =
                |player: &MatchPlayer| player.genome_settings.is_some() && !player.has_plain_search;
            if self.has_first_terms && results.players.iter().any(may_be_tuned) {
                output::note(
                    "An earlier evoku began this match, and did not note its genomes' tuned \
                     search settings. They must be as they were then.",
                );
            }
        }

        let mut progress = Progress::new("game", results.games(), 2 * results.planned as u64);
        let mut saved = Ok(());
        let played = results.count;
        let mut take = |_, pair: PairResult| {
            if let Some(state) = &mut state {
                saved = state.add(&pair);
            }
            if saved.is_err() {
                return ControlFlow::Break(());
            }
            results.add(pair, &|warning| progress.warn(warning))?;
            progress.update(results.games(), || results.scorer.status());
            ControlFlow::Continue(())
        };
        let ending = contest.play_in_order(lineup, meetings, played, interrupt, &mut take);
        match ending {
            // What was played before an interruption is still a result.
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => saved,
        }
    }

    fn terms(&self, contest: &Contest, meetings: &[[usize; 2]]) -> Terms {
        let conditions = &contest.conditions;
        let mut terms = if self.has_first_terms {
            Terms::default()
        } else {
            Terms::latest()
        };
        terms.add("game", self.start.title());
        for (player, number) in self.players.iter().zip(1..) {
            terms.add(format!("player {number}"), &player.identity);
            if !self.has_first_terms
                && let Some(settings) = &player.genome_settings
            {
                terms.add(
                    format!("set of search settings for player {number}"),
                    settings,
                );
            }
        }
        terms.add("number of meetings", meetings.len());
        terms.add("seed", contest.seed);
        terms.add(
            "set of openings",
            self.options.identify(&conditions.openings),
        );
        terms.add("epsilon", conditions.epsilon);
        terms.add("use of --record", conditions.keeps_games);
        if let Some(engines) = &self.engines {
            terms.add("time margin", format!("{:?}", engines.time_margin));
            if !self.has_first_terms || engines.memory != FIRST_REVISION_MEMORY {
                terms.add("memory for engines", format!("{} bytes", engines.memory));
            }
        }
        // The full search may change its moves between releases.
        terms.add("release", env!("CARGO_PKG_VERSION"));
        terms
    }

    /// The game and the conditions in words, for the head of a result.
    pub(super) fn describe(&self) -> String {
        format!("{}; {}", self.start.title(), self.options.describe())
    }

    /// Prints a result in words, followed by each player's time and caveats.
    pub(super) fn print(&self, result: &str) -> Result<()> {
        let time_of = |player: &MatchPlayer| format!("{} {}", player.label, player.mean_time());
        let times: Vec<String> = self.players.iter().map(time_of).collect();
        let times = format!("Mean time a move: {}.", times.join(", "));

        let mut lines = vec![result.to_owned()];
        if self.has_clock() {
            lines.push(times.clone());
        }
        lines.extend(self.players.iter().flat_map(MatchPlayer::caveats));
        output::result(lines.join("\n"))?;
        // A GPU plays many games at once, and times no move.
        let is_timed = self.players.iter().any(|player| player.times.moves > 0);
        if is_timed && !self.has_clock() {
            output::note(times);
        }
        Ok(())
    }
}

/// Where each result goes, whether it was played now or saved earlier.
struct Results<'a> {
    players: &'a mut [MatchPlayer],
    meetings: &'a [[usize; 2]],
    scorer: &'a mut dyn Scorer,
    repeats: Repeats,
    /// Where a pair begins, by its place in the order of play.
    origin: &'a dyn Fn(usize) -> Option<Origin>,
    /// The pairs so far.
    count: usize,
    planned: usize,
}

impl Results<'_> {
    fn games(&self) -> u64 {
        2 * self.count as u64
    }

    fn add(&mut self, mut pair: PairResult, warn: &dyn Fn(String)) -> ControlFlow<()> {
        let meeting = self.meetings[self.count % self.meetings.len()];
        for (player, times) in meeting.into_iter().zip(pair.times) {
            self.players[player].times.add(times);
        }
        for (game, reason) in pair.forfeits.iter().enumerate() {
            let Some(reason) = reason else { continue };
            let number = 2 * self.count + game + 1;
            let loser = &mut self.players[meeting[usize::from(pair.half_points[game] > 0)]];
            loser.forfeits += 1;
            if loser.forfeits <= SHOWN_FORFEITS {
                warn(format!("game {number} was forfeited: {reason}"));
            }
            if loser.forfeits == SHOWN_FORFEITS {
                warn(format!(
                    "further forfeits by {} are only counted",
                    loser.label
                ));
            }
        }

        self.repeats
            .mark(meeting, (self.origin)(self.count), &mut pair);
        self.count += 1;
        self.scorer.add(pair)?;
        if self.count < self.planned {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
