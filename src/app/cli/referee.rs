//! What `pit` and `rank` share: it enters the players, has their games played and saved, and keeps
//! count of their forfeits and their time.

mod flags;
mod player;
mod resources;

pub(super) use flags::MatchOptions;

use super::{
    interrupt,
    output::{self, Answer},
    progress::Progress,
};
use crate::{
    ErrorKind, Result,
    app::match_state::{MatchTerms, StateFile, find_term, saved_terms},
    core::{
        arena::{Conditions, Contest, CrossTable, Job, PairResult, Participant},
        device::Device,
        engine::{EngineOptions, OpeningRule},
        error::printable,
        game::Notation,
        position::{Lineup, Position},
        record::Termination,
        registry::Registry,
        search::Limit,
    },
};
use player::{MatchPlayer, is_engine, share_clock};
use resources::Resources;
use serde_json::Value;
use std::{fmt::Display, ops::ControlFlow};

/// This many of a player's forfeits are shown, and as many losses on time. The rest are only counted.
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
    threads_per_game: usize,
    device: Device,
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
        let (mut named, mut genomes, mut resources) = (Vec::new(), Vec::new(), Vec::new());
        for text in names {
            let (name, its_resources) = Resources::split(text)?;
            let (mut player, genome) = registry.match_player(&name)?;
            player.label = printable(text);
            named.push(player);
            genomes.push(genome);
            resources.push(its_resources);
        }
        if !has_first_terms {
            share_clock(&mut named, options.limit());
        }
        options.threads.start()?;

        // The flags and the first genome say which game it is.
        let genome = genomes.iter().flatten().next();
        let mut start = options.game.start(&registry, genome)?;
        if has_first_terms {
            start = registry.start_by_edition(start.setup(), 1)?;
        }
        start.info().check_opening_rule(options.opening_rule)?;
        let mut lineup = start.lineup();
        lineup.set_device(&registry.device);
        let mut players = Vec::new();
        for (player, resources) in named.into_iter().zip(resources) {
            players.push(MatchPlayer::enter(
                player,
                resources,
                options,
                &start,
                &mut *lineup,
            )?);
        }
        let resources = Vec::from_iter(players.iter().map(|player| player.resources));
        let has_clock = players.iter().any(|player| player.clock().is_some());
        resources::check_fit(&resources, has_clock)?;

        let has_engine = players.iter().any(|player| is_engine(&player.spec));
        if !has_engine {
            options
                .engines
                .warn_of_each_unless(has_game_clock(&players));
            if options.allow_engines {
                output::warn("--allow-engines has no effect, as no engine plays");
            }
        }
        let follows_flag = |it: &MatchPlayer| it.spec.limit.is_none() && it.clock().is_some();
        if options.clock.is_some() && !players.iter().any(follows_flag) {
            output::warn("--clock has no effect, as each player has its own limit or is random");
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
            threads_per_game: resources::threads_per_game(&resources),
            device: registry.device.wanted(),
            engines: registry.engines.filter(|_| has_engine),
            has_first_terms,
        })
    }

    /// A contest of `games` games a meeting, rounded up to whole pairs.
    pub(super) fn contest(&self, games: u64, keeps_games: bool) -> Result<Contest> {
        let mut contest = Contest::new(Conditions::random_openings(0), games);
        contest.seed = self.options.seed();
        contest.threads_per_game = self.threads_per_game;
        contest.job = self.job();
        let conditions = &mut contest.conditions;
        conditions.opening_rule = self.options.opening_rule;
        conditions.time_margin = self.options.engines.time_margin.unwrap_or_default();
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

    /// The smallest jobs that give the same result, unless a GPU may take the games.
    fn job(&self) -> Job {
        let suits_gpu = |it: &&MatchPlayer| it.genome.is_some() && it.has_plain_search();
        if self.device != Device::Cpu && self.players.iter().filter(suits_gpu).count() >= 2 {
            Job::Batch
        } else if self.has_clock() {
            Job::Game
        } else {
            Job::Pair
        }
    }

    /// Whether any move is drawn at random, as the stones that Swap2's opener proposes are.
    fn has_random_moves(&self) -> bool {
        self.options.epsilon > 0.0
            || self.options.has_swap2()
            || self.players.iter().any(MatchPlayer::makes_random_moves)
    }

    /// Whether any player is on a clock. Only then do times go with the result, which is otherwise
    /// the same to the byte on every machine.
    pub(super) fn has_clock(&self) -> bool {
        self.players.iter().any(|player| player.clock().is_some())
    }

    /// Whether an opening always gives the same games.
    pub(super) fn is_repeatable(&self) -> bool {
        !self.has_random_moves() && !self.has_clock() && self.threads_per_game == 1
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
        if conditions.opening_rule == OpeningRule::Swap2 {
            add("opening rule", &"swap2");
        }
        if has_game_clock(&self.players) {
            add(
                "margin of the game clock",
                &format!("{:?}", conditions.time_margin),
            );
        }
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
        let sides = self.start.side_names();
        lines.extend(
            self.players
                .iter()
                .filter_map(|player| player.swap2_line(sides)),
        );
        lines.extend(self.players.iter().flat_map(MatchPlayer::caveats));
        Answer::text(lines.join("\n"))
    }
}

fn has_game_clock(players: &[MatchPlayer]) -> bool {
    players
        .iter()
        .any(|player| player.clock().and_then(Limit::clock).is_some())
}

/// Fails if no opening has been played in every meeting, and warns if most pairs were repeats.
fn checked(table: CrossTable) -> Result<CrossTable> {
    let pairs = table.games_per_meeting() / 2;
    if pairs == 0 {
        output::note("Interrupted before every two players had met.");
        return Err(interrupt::error());
    }
    let distinct = table
        .tallies()
        .map(|(_, tally)| tally.independent_pairs() as u64);
    if let Some(fewest) = distinct.min().filter(|fewest| fewest * 2 < pairs) {
        output::warn(format_args!(
            "only {fewest} of the {pairs} pairs of games between two players differ, \
             and an interval counts only those"
        ));
    }
    Ok(table)
}

/// Counts the players' times, choices and forfeits in the pair that comes next in the table.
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
    for (game, swap2) in pair.swap2.iter().enumerate() {
        if let Some(swap2) = swap2 {
            let [opener, other] = [meeting[game], meeting[1 - game]];
            players[opener]
                .swap2
                .get_or_insert_default()
                .note(swap2, true);
            players[other]
                .swap2
                .get_or_insert_default()
                .note(swap2, false);
        }
    }
    for (game, reason) in pair.forfeits.iter().enumerate() {
        let Some(reason) = reason else { continue };
        let number = table.games() + game as u64 + 1;
        let loser = &mut players[meeting[usize::from(pair.half_points[game] > 0)]];
        let label = &loser.spec.label;
        let (count, kind, warning) = match Termination::of(&reason.to_string()) {
            Some(Termination::Resignation) => continue,
            Some(Termination::Time) => {
                let warning = format!("game {number} was lost on time by {label}");
                (&mut loser.time_losses, "losses on time", warning)
            }
            None => {
                let warning = format!("game {number} was forfeited: {reason}");
                (&mut loser.forfeits, "forfeits", warning)
            }
        };
        *count += 1;
        if *count <= SHOWN_FORFEITS {
            warn(warning);
        }
        if *count == SHOWN_FORFEITS {
            warn(format!("further {kind} by {label} are only counted"));
        }
    }
}
