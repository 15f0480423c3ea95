//! What `pit` and `rank` share: it enters the players, has their games played and saved, and keeps
//! count of their forfeits and their time.

mod options;
mod player;

pub(super) use options::MatchOptions;
pub(super) use player::MatchPlayer;

use super::{
    interrupt,
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    ErrorKind, Result,
    app::match_state::{MatchTerms, StateFile, find_term, saved_terms},
    core::{
        arena::{Conditions, Contest, CrossTable, PairResult, Participant},
        engine::EngineOptions,
        position::{Lineup, Position},
        registry::Registry,
    },
};
use std::{fmt::Display, ops::ControlFlow};

/// The reasons for this many of a player's forfeits are shown. The rest are only counted.
const SHOWN_FORFEITS: u64 = 10;
/// The term that says how a state's others are to be read. The first revision had no such term.
const REVISION: &str = "revision of the terms";
/// What engines were told in a match whose terms are of the first revision.
const FIRST_REVISION_MEMORY: u64 = 32 << 20;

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
        let has_first_terms = saved.is_some_and(|terms| find_term(&terms, REVISION).is_none());
        let mut registry = registry.clone();
        if let Some(engines) = &mut registry.engines {
            if has_first_terms {
                engines.memory = FIRST_REVISION_MEMORY;
            }
            options.engines.apply(engines);
        }
        if options.allow_engines {
            registry.commands.allow_all();
        }
        let find = |name: &String| registry.match_player(name);
        let (mut named, genomes): (Vec<_>, Vec<_>) =
            names.iter().map(find).collect::<Result<_>>()?;
        if !has_first_terms {
            player::share_clock(&mut named, options.search.limit());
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
            options.engines.warn_of_each();
            if options.allow_engines {
                output::warn("--allow-engines has no effect, as no engine plays");
            }
        }
        let flags = options.search.settings(None, &start.info().play_defaults);
        if flags.threats && !players.iter().any(|player| player.has_plain_search) {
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

    /// A contest of `games` games a meeting, rounded up to whole pairs.
    pub(super) fn contest(&self, games: u64, keeps_games: bool) -> Result<Contest> {
        let mut contest = Contest::new(Conditions::random_openings(0), games);
        contest.seed = self.options.seed();
        let conditions = &mut contest.conditions;
        conditions.epsilon = self.options.epsilon;
        conditions.keeps_games = keeps_games;
        let players: Vec<_> = (0..self.players.len()).map(Participant::Fixed).collect();
        self.lineup.check_device(&players, conditions)?;

        if games % 2 == 1 {
            output::note(format_args!(
                "Each opening is played with both colours, so there will be {} games.",
                games + 1
            ));
        }
        conditions.openings = self.options.openings(&self.start, contest.pairs)?;
        if !self.has_random_moves() {
            self.options
                .warn_of_idle_seed(&conditions.openings, contest.pairs);
        }
        Ok(contest)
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

    /// Takes the results that `--state` holds and then plays the rest, until `watch` breaks or the
    /// user interrupts. `status` gives a few words for the progress bar.
    pub(super) fn play(
        &mut self,
        contest: &Contest,
        meetings: &[[usize; 2]],
        status: fn(&CrossTable) -> String,
        watch: &mut dyn FnMut(PairResult) -> ControlFlow<()>,
    ) -> Result<CrossTable> {
        let interrupt = interrupt::watch();
        let terms = self.terms(contest, meetings);
        let has_unnoted_tuning =
            self.has_first_terms && self.players.iter().any(MatchPlayer::may_be_tuned);
        let lineup = &*self.lineup;
        let planned = 2 * contest.pairs * meetings.len() as u64;
        let mut table = CrossTable::new(meetings, self.is_repeatable());
        let mut take = |table: &mut CrossTable, mut pair: PairResult, warn: &dyn Fn(String)| {
            note_conduct(&mut self.players, table, &pair, warn);
            contest.enter(lineup, table, &mut pair);
            if watch(pair).is_break() || table.games() == planned {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };

        let mut state = None;
        if let Some(path) = &self.options.state {
            state = StateFile::open(path, &terms, &mut |pair| {
                take(&mut table, pair, &output::warn)
            })?;
            if table.games() > 0 {
                let games = output::count(table.games());
                let path = output::shell_path(path);
                output::note(format_args!("{games} games are taken from {path}."));
            }
            if state.is_none() {
                return Ok(table);
            }
            if has_unnoted_tuning {
                output::note(
                    "An earlier evoku began this match, and did not note its genomes' tuned \
                     search settings. They must be as they were then.",
                );
            }
        }

        let mut progress = Progress::new("game", table.games(), planned);
        let mut saved = Ok(());
        let played = table.pairs();
        let ending = contest.play_in_order(lineup, meetings, played, interrupt, &mut |_, pair| {
            saved = state.as_mut().map_or(Ok(()), |state| state.add(&pair));
            if saved.is_err() {
                return ControlFlow::Break(());
            }
            take(&mut table, pair, &|warning| progress.warn(warning))?;
            progress.update(table.games(), || status(&table));
            ControlFlow::Continue(())
        });
        match ending {
            // What was played before an interruption is still a result.
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => saved.map(|()| table),
        }
    }

    fn terms(&self, contest: &Contest, meetings: &[[usize; 2]]) -> MatchTerms {
        let conditions = &contest.conditions;
        let mut terms = Vec::new();
        let mut add =
            |name: &str, value: &dyn Display| terms.push((name.into(), value.to_string()));
        if !self.has_first_terms {
            add(REVISION, &2);
        }
        add("game", &self.start.title());
        for (player, number) in self.players.iter().zip(1..) {
            let name = format!("player {number}");
            add(&name, &player.identity);
            if !self.has_first_terms
                && let Some(settings) = &player.genome_settings
            {
                add(&format!("set of search settings for {name}"), settings);
            }
        }
        add("number of meetings", &meetings.len());
        add("seed", &contest.seed);
        add(
            "set of openings",
            &self.options.identify(&conditions.openings),
        );
        add("epsilon", &conditions.epsilon);
        add("use of --record", &conditions.keeps_games);
        if let Some(engines) = &self.engines {
            add("time margin", &format!("{:?}", engines.time_margin));
            if !self.has_first_terms || engines.memory != FIRST_REVISION_MEMORY {
                add("memory for engines", &format!("{} bytes", engines.memory));
            }
        }
        // The full search may change its moves between releases.
        add("release", &env!("CARGO_PKG_VERSION"));
        terms
    }

    /// The game and the conditions in words, for the head of a result.
    pub(super) fn describe(&self) -> String {
        format!("{}; {}", self.start.title(), self.options.describe())
    }

    /// A result in words, followed by each player's time and caveats.
    pub(super) fn answer(&self, mut lines: Vec<String>) -> Answer {
        let times: Vec<String> = self.players.iter().map(MatchPlayer::mean_time).collect();
        let times = format!("Mean time a move: {}.", times.join(", "));
        // A GPU plays many games at once, and times no move.
        let is_timed = self.players.iter().any(|player| player.times.moves > 0);
        if self.has_clock() {
            lines.push(times);
        } else if is_timed {
            output::note(times);
        }
        lines.extend(self.players.iter().flat_map(MatchPlayer::caveats));
        Answer::text(lines.join("\n"))
    }
}

/// Counts the players' times and forfeits in the pair that comes next in the table.
fn note_conduct(
    players: &mut [MatchPlayer],
    table: &CrossTable,
    pair: &PairResult,
    warn: &dyn Fn(String),
) {
    let meeting = table.next_pairing().players;
    for (player, times) in meeting.into_iter().zip(pair.times) {
        players[player].times.add(times);
    }
    for (game, reason) in pair.forfeits.iter().enumerate() {
        let Some(reason) = reason else { continue };
        let number = table.games() + game as u64 + 1;
        let loser = &mut players[meeting[usize::from(pair.half_points[game] > 0)]];
        loser.forfeits += 1;
        if loser.forfeits <= SHOWN_FORFEITS {
            warn(format!("game {number} was forfeited: {reason}"));
        }
        if loser.forfeits == SHOWN_FORFEITS {
            let label = &loser.label;
            warn(format!("further forfeits by {label} are only counted"));
        }
    }
}
