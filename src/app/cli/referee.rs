//! What `pit` and `rank` share: it enters the players, has their games played and saved, and keeps
//! count of their forfeits and their time.

mod player;

use super::{
    interrupt, openings,
    options::{EngineFlags, GameOptions, SearchOptions, Threads, parse_probability},
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    ErrorKind, Result,
    app::match_state::{MatchTerms, StateFile, find_term, saved_terms},
    core::{
        arena::{Conditions, Contest, CrossTable, Openings, PairResult, Participant},
        engine::EngineOptions,
        error::printable,
        position::{Lineup, Position, read_openings},
        random::{Purpose, Streams},
        registry::Registry,
    },
};
use player::{MatchPlayer, checksum, is_engine, share_clock};
use rand::seq::SliceRandom;
use serde_json::Value;
use std::{fmt::Display, ops::ControlFlow, path::PathBuf};

/// Longer matches reuse their balanced openings, which take a while to find.
const MAX_BALANCED_OPENINGS: u64 = 2000;
const DEFAULT_SEED: u64 = 1;
/// The reasons for this many of a player's forfeits are shown. The rest are only counted.
const SHOWN_FORFEITS: u64 = 10;
/// The term that says how a state's others are to be read. The first revision had no such term.
const REVISION: &str = "revision of the terms";
/// What engines were told in a match whose terms are of the first revision.
const FIRST_REVISION_MEMORY: u64 = 32 << 20;

#[derive(clap::Args)]
pub(super) struct MatchOptions {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    search: SearchOptions,
    /// random, balanced, none, or a file of openings; each is played with both colours
    #[arg(long, value_name = "FILE", default_value = "random")]
    openings: String,
    /// The moves of a random opening [default: the game's usual number]
    #[arg(long, value_name = "N", conflicts_with = "openings")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=40))]
    opening_plies: Option<u8>,
    /// Play a file's openings in an order drawn from the seed
    #[arg(long)]
    shuffle: bool,
    /// The chance that either side plays a random move
    #[arg(long, value_name = "P", default_value = "0")]
    #[arg(value_parser = parse_probability, allow_negative_numbers = true)]
    epsilon: f64,
    /// The seed of the openings and random moves [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Save each result in this file, and go on from the results that it holds
    #[arg(long, value_name = "FILE")]
    pub state: Option<PathBuf>,
    #[command(flatten)]
    engines: EngineFlags,
    /// Start the engine of a run that tuned one, without asking
    #[arg(long)]
    allow_engines: bool,
    #[command(flatten)]
    threads: Threads,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl MatchOptions {
    fn seed(&self) -> u64 {
        self.seed.unwrap_or(DEFAULT_SEED)
    }

    fn has_opening_file(&self) -> bool {
        !["none", "random", "balanced"].contains(&self.openings.to_lowercase().as_str())
    }

    /// The openings for so many pairs of games.
    fn openings(&self, start: &Position, pairs: u64) -> Result<Openings> {
        if self.shuffle && !self.has_opening_file() {
            output::warn("--shuffle has no effect without a file of --openings");
        }
        Ok(match self.openings.to_lowercase().as_str() {
            "none" => Openings::Random { plies: 0 },
            "random" => {
                let usual = start.info().play_defaults.opening_plies;
                let plies = self.opening_plies.map_or(usual, usize::from);
                Openings::Random { plies }
            }
            "balanced" => {
                let count = pairs.min(MAX_BALANCED_OPENINGS);
                Openings::Listed(openings::find(start, count, self.seed())?)
            }
            _ => {
                let fix = "give --openings random, balanced, none or a file of openings";
                let mut lines = read_openings(self.openings.as_ref(), start, fix)?;
                if self.shuffle {
                    // The games draw from the streams of generation 0.
                    lines.shuffle(&mut Streams::new(self.seed(), 1, Purpose::Match).get(0));
                }
                Openings::Listed(lines)
            }
        })
    }

    /// Warns if `--seed` cannot change which openings are played: for a match with no random move,
    /// a second seed would then look like a second opinion.
    fn warn_of_idle_seed(&self, openings: &Openings, pairs: u64) {
        let reason = match openings {
            _ if self.seed.is_none() => return,
            Openings::Random { plies: 0 } => {
                "there is one opening; add --epsilon to vary the games"
            }
            _ if !self.has_opening_file() => return,
            _ if openings.count() <= Some(pairs) => "every seed plays all the file's openings",
            _ if self.shuffle => return,
            _ => "every seed plays the file's first openings; add --shuffle to draw others",
        };
        output::warn(format_args!("--seed has no effect on the games: {reason}"));
    }

    /// The openings in words that differ whenever the openings do.
    fn identify(&self, openings: &Openings) -> String {
        match openings {
            Openings::Listed(lines) if self.has_opening_file() => {
                let moves = lines.iter().map(|line| line.iter().map(|mv| mv.0));
                let words = moves.flat_map(|line| line.chain([u32::MAX]));
                format!("{} with checksum {}", lines.len(), checksum(words))
            }
            Openings::Random { plies } => format!("{plies} random moves"),
            // The seed and the release settle balanced ones, and more of them begin with the same.
            _ => self.openings.to_lowercase(),
        }
    }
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
            share_clock(&mut named, options.search.limit());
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
        let players = named.into_iter().map(enter).collect::<Result<Vec<_>>>()?;

        let has_engine = players.iter().any(|player| is_engine(&player.spec));
        if !has_engine {
            options.engines.warn_of_each();
            if options.allow_engines {
                output::warn("--allow-engines has no effect, as no engine plays");
            }
        }
        let flags = options.search.settings(None, &start.info().play_defaults);
        if flags.threats && !players.iter().any(MatchPlayer::has_plain_search) {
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
        conditions.times_moves = true;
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
        self.options.epsilon > 0.0 || self.players.iter().any(MatchPlayer::makes_random_moves)
    }

    /// Whether any player is on a clock. Only then do times go with the result, which is otherwise
    /// the same to the byte on every machine.
    pub(super) fn has_clock(&self) -> bool {
        self.players.iter().any(|player| player.clock().is_some())
    }

    /// Whether an opening always gives the same games.
    pub(super) fn is_repeatable(&self) -> bool {
        !self.has_random_moves() && !self.has_clock()
    }

    /// Plays the contest for as long as `watch` says to go on, or until the user interrupts. It
    /// fails if that comes before every meeting has a result.
    pub(super) fn play(
        &mut self,
        contest: &Contest,
        meetings: &[[usize; 2]],
        watch: &mut dyn FnMut(PairResult) -> bool,
    ) -> Result<CrossTable> {
        let interrupt = interrupt::watch();
        let terms = self.terms(contest, meetings);
        // Only the full search uses a genome's tuned settings.
        let may_be_tuned = |it: &MatchPlayer| it.genome.is_some() && !it.has_plain_search();
        let has_unnoted_tuning = self.has_first_terms && self.players.iter().any(may_be_tuned);
        let lineup = &*self.lineup;
        let planned = 2 * contest.pairs * meetings.len() as u64;
        let mut table = CrossTable::new(meetings, self.is_repeatable());
        let mut take = |table: &mut CrossTable, mut pair: PairResult, warn: &dyn Fn(String)| {
            note_conduct(&mut self.players, table, &pair, warn);
            contest.enter(lineup, table, &mut pair);
            watch(pair) && table.games() < planned
        };

        // The results that `--state` holds come first.
        let mut state = None;
        let mut goes_on = true;
        if let Some(path) = &self.options.state {
            let state = state.insert(StateFile::open(path, &terms)?);
            while goes_on && let Some(pair) = state.next_pair()? {
                goes_on = take(&mut table, pair, &output::warn);
            }
            if table.games() > 0 {
                let games = output::count(table.games());
                let path = output::shell_path(path);
                output::note(format_args!("{games} games are taken from {path}."));
            }
        }
        if !goes_on {
            return checked(table);
        }
        if has_unnoted_tuning {
            output::note(
                "An earlier evoku began this match, and did not note its genomes' tuned search \
                 settings. They must be as they were then.",
            );
        }

        let mut progress = Progress::new("game", table.games(), planned);
        let mut saved = Ok(());
        let played = table.pairs();
        let ending = contest.play_in_order(lineup, meetings, played, interrupt, &mut |pair| {
            saved = state.as_mut().map_or(Ok(()), |state| state.add(&pair));
            if saved.is_err() || !take(&mut table, pair, &|warning| progress.warn(warning)) {
                return ControlFlow::Break(());
            }
            progress.update(table.games(), || match meetings {
                [_] => format!("score {}", output::score(table.first_tally())),
                _ => format!("{} games in each meeting", table.games_per_meeting()),
            });
            ControlFlow::Continue(())
        });
        drop(progress);
        match ending {
            // What was played before an interruption is still a result.
            Err(error) if error.kind() != ErrorKind::Interrupted => Err(error),
            _ => saved.and_then(|()| checked(table)),
        }
    }

    fn terms(&self, contest: &Contest, meetings: &[[usize; 2]]) -> MatchTerms {
        let conditions = &contest.conditions;
        let openings = self.options.identify(&conditions.openings);
        let mut terms = Vec::new();
        let mut add =
            |name: &str, value: &dyn Display| terms.push((name.into(), value.to_string()));
        if !self.has_first_terms {
            add(REVISION, &2);
        }
        add("game", &self.start.title());
        for (player, number) in self.players.iter().zip(1..) {
            let name = format!("player {number}");
            add(&name, &player.identity());
            if !self.has_first_terms
                && let Some(settings) = &player.genome_settings()
            {
                add(&format!("set of search settings for {name}"), settings);
            }
        }
        add("number of meetings", &meetings.len());
        add("seed", &contest.seed);
        add("set of openings", &openings);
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
        let options = self.options;
        let openings = printable(&options.openings);
        let mut text = format!("{}; openings: {openings}", self.start.title());
        if let Some(plies) = options.opening_plies {
            text += &format!(", {plies} moves long");
        }
        if options.shuffle && options.has_opening_file() {
            text += ", shuffled";
        }
        text += &format!(", seed {}", options.seed());
        if options.epsilon > 0.0 {
            text += &format!(", epsilon {}", options.epsilon);
        }
        text
    }

    /// The result as `--json` chooses. In words, each player's time and caveats follow it.
    pub(super) fn answer(&self, json: Value, mut lines: Vec<String>) -> Answer {
        if self.options.json {
            return Answer::json(json);
        }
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

/// Fails if no opening has been played in every meeting, and warns if most games were repeats.
fn checked(table: CrossTable) -> Result<CrossTable> {
    let games = table.games_per_meeting();
    if games == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    let distinct = table.tallies().map(|(_, tally)| tally.distinct_games());
    if let Some(fewest) = distinct.min().filter(|fewest| fewest * 2 < games) {
        output::warn(format_args!(
            "only {fewest} of the {games} games between two players differ, \
             and an interval counts only those"
        ));
    }
    Ok(table)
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
            let label = &loser.spec.label;
            warn(format!("further forfeits by {label} are only counted"));
        }
    }
}
