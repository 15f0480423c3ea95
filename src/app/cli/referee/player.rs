//! A player in a match, and how it has kept to the rules and the clock.

use super::{
    flags::{MatchOptions, checksum},
    resources::Resources,
};
use crate::{
    Error, Result,
    app::cli::output,
    core::{
        arena::Swap2Game,
        engine::{EngineOptions, MoveTimes, engine_clock},
        error::printable,
        players::PlayerSpec,
        position::{Lineup, Position},
        search::{Limit, Settings},
        spec::Source,
        state::Genome,
    },
};
use serde_json::{Value, json};
use std::mem::take;

pub(in crate::app::cli) struct MatchPlayer {
    pub spec: PlayerSpec,
    settings: Settings,
    pub genome: Option<Genome>,
    /// Those of its suffixes that have an effect.
    pub(super) resources: Resources,
    pub forfeits: u64,
    pub time_losses: u64,
    pub times: MoveTimes,
    pub(super) swap2: Option<Swap2Choices>,
}

/// How often a player has made each of Swap2's choices.
#[derive(Default)]
pub(super) struct Swap2Choices {
    /// By the side that it took.
    sides: [u64; 2],
    placed_two: u64,
}

impl Swap2Choices {
    pub(super) fn note(&mut self, game: &Swap2Game, is_opener: bool) {
        match (game.stones, is_opener) {
            (3, false) => self.sides[(!game.opener).index()] += 1,
            (5, true) => self.sides[game.opener.index()] += 1,
            (_, false) if game.has_added_stones => self.placed_two += 1,
            _ => {}
        }
    }
}

impl MatchPlayer {
    /// Settles how a player searches, and enters it in the line-up of the game of `start`.
    pub(super) fn enter(
        spec: PlayerSpec,
        mut resources: Resources,
        options: &MatchOptions,
        start: &Position,
        lineup: &mut dyn Lineup,
    ) -> Result<Self> {
        if is_engine(&spec) && spec.limit.is_some_and(|limit| !limit.is_timed()) {
            return Err(Error::argument("an engine can be given only a clock")
                .fix("write a time, as in @100ms, or a game clock, as in @10s+0.1s")
                .in_file(&spec.label));
        }
        let limit = spec.limit.or(options.limit());
        let mut settings = options.search.settings(limit, &start.info().play_defaults);
        drop_unused(&mut resources, &spec, settings.limit);
        if let Some(threads) = resources.threads {
            settings = settings.with_threads(threads);
        }
        if let Some(bytes) = resources.table_bytes {
            settings = settings.with_memory(bytes.try_into().unwrap_or(usize::MAX));
        }
        let added = lineup.add(&spec.source, settings);
        added.map_err(|error| error.in_file(&spec.name))?;
        Ok(Self {
            genome: start.genome(&spec.source)?,
            spec,
            settings,
            resources,
            forfeits: 0,
            time_losses: 0,
            times: MoveTimes::default(),
            swap2: None,
        })
    }

    /// Its time for a move or its game clock. With either, its moves depend on the machine.
    pub(super) fn clock(&self) -> Option<Limit> {
        clock_of(&self.spec, self.settings.limit)
    }

    /// The limit of its search, if it is evoku that searches.
    fn search_limit(&self) -> Option<Limit> {
        let searches = !matches!(self.spec.source, Source::Engine(_) | Source::Random);
        searches.then_some(self.settings.limit)
    }

    pub(super) fn has_plain_search(&self) -> bool {
        matches!(self.search_limit(), Some(Limit::Depth(_)))
    }

    pub(super) fn makes_random_moves(&self) -> bool {
        let slips = matches!(self.settings.limit, Limit::Level(level) if level.slip_chance() > 0.0);
        slips || self.spec.source == Source::Random
    }

    /// Its search settings in words.
    pub(in crate::app::cli) fn search(&self) -> String {
        let limit = match self.clock() {
            Some(clock) => Settings::new(clock).to_string(),
            None if self.spec.source == Source::Random => "no search".to_owned(),
            None => self.settings.to_string(),
        };
        limit + &self.resources.describe()
    }

    /// Who it is, in words that stay when its file is renamed and differ when its genes do.
    pub(super) fn identity(&self) -> String {
        let who = match &self.genome {
            Some(genome) => {
                let genes = genome.genes().iter().map(|gene| gene.to_bits());
                format!("{} genome {}", genome.network.kind, checksum(genes))
            }
            None if is_engine(&self.spec) => self.spec.name.clone(),
            None => self.spec.name.to_lowercase(),
        };
        match self.search_limit() {
            None | Some(Limit::Depth(_)) => format!("{who}, {}", self.search()),
            Some(_) => format!("{who}, {}, beam {}", self.search(), self.settings.beam),
        }
    }

    /// All that its genome's file says of its moves, besides the network's kind and genes.
    pub(super) fn genome_settings(&self) -> Option<String> {
        let genome = self.genome.as_ref()?;
        let tuning = match genome.search_genes.as_slice() {
            [] => "untuned".to_owned(),
            genes => format!(
                "tuned {}",
                checksum(genes.iter().map(|gene| gene.to_bits()))
            ),
        };
        // The full search prunes by margins only where scores are chances of winning.
        let scores = if genome.gives_chance() {
            "chances"
        } else {
            "plain scores"
        };
        let network = &genome.network;
        Some(format!(
            "{tuning}, {scores}, hidden {}, tempo {}, tuple_length {}, phases {}",
            network.hidden, network.tempo, network.tuple_length, network.phases
        ))
    }

    /// The opponents that helped to select its genome.
    fn trained_against(&self) -> &[String] {
        self.genome.as_ref().map_or(&[], |it| &it.trained_against)
    }

    /// The fields that `pit` and `rank` give every player.
    pub(in crate::app::cli) fn to_json(&self, shows_times: bool) -> Value {
        let swap2 = self.swap2.as_ref().map(|choices| {
            let [black, white] = choices.sides;
            json!({"took_black": black, "took_white": white, "placed_two": choices.placed_two})
        });
        json!({
            "name": self.spec.label,
            "search": self.search(),
            "trained_against": self.trained_against(),
            "forfeits": self.forfeits,
            "time_losses": self.time_losses,
            "threads": self.resources.threads.unwrap_or(1),
            "swap2": swap2,
            "overruns": self.times.overruns,
            "seconds_per_move": self.times.mean_seconds().filter(|_| shows_times),
        })
    }

    /// Its mean time a move, as in `classic 97.3 ms`.
    pub(super) fn mean_time(&self) -> String {
        let label = &self.spec.label;
        match self.times.mean_seconds().map(|seconds| 1000.0 * seconds) {
            None => format!("{label} no move"),
            Some(millis) if millis < 1.0 => format!("{label} {millis:.3} ms"),
            Some(millis) => format!("{label} {millis:.1} ms"),
        }
    }

    /// Its choices under Swap2 in words, with these names for the sides.
    pub(super) fn swap2_line(&self, [first, second]: [&str; 2]) -> Option<String> {
        let Swap2Choices { sides, placed_two } = self.swap2.as_ref()?;
        Some(format!(
            "Swap2 choices of {}: {first} {}, {second} {}, two more stones {placed_two}.",
            self.spec.label, sides[0], sides[1]
        ))
    }

    /// What a reader must know before trusting a result of this player's.
    pub(super) fn caveats(&self) -> Vec<String> {
        let label = &self.spec.label;
        let mut caveats = Vec::new();
        match self.forfeits {
            0 => {}
            1 => caveats.push(format!("{label} forfeited 1 game, which counts as a loss.")),
            games => caveats.push(format!(
                "{label} forfeited {games} games, which count as losses."
            )),
        }
        match self.time_losses {
            0 => {}
            1 => caveats.push(format!("{label} lost 1 game on time.")),
            games => caveats.push(format!("{label} lost {games} games on time.")),
        }
        if self.times.overruns > 0 {
            caveats.push(format!(
                "{label} overran its clock in {} of its {} moves.",
                self.times.overruns, self.times.moves
            ));
        }
        if !self.trained_against().is_empty() {
            caveats.push(format!(
                "{label} was trained against {}; \
                 a score against those is no evidence of strength.",
                printable(&self.trained_against().join(", "))
            ));
        }
        caveats
    }
}

pub(super) fn is_engine(player: &PlayerSpec) -> bool {
    matches!(player.source, Source::Engine(_))
}

/// Takes away the threads and the table that a player cannot use, with a warning. An engine keeps
/// its threads, as the cores that are left free for it.
fn drop_unused(resources: &mut Resources, player: &PlayerSpec, limit: Limit) {
    let warn = |reason| output::warn(format_args!("{}: {reason}", player.label));
    if is_engine(player) {
        if resources.table_bytes.take().is_some() {
            warn("a table's size has no effect on an engine; use --memory");
        }
    } else if (player.source == Source::Random || matches!(limit, Limit::Depth(_)))
        && take(resources) != Resources::default()
    {
        warn("threads and a table have no effect without the full search, which a clock gives");
    }
}

/// A player's time for a move or its game clock under this limit, if it has either.
fn clock_of(player: &PlayerSpec, limit: Limit) -> Option<Limit> {
    match limit {
        _ if player.source == Source::Random => None,
        Limit::Clock(_) => Some(limit),
        _ if is_engine(player) => Some(Limit::Time(engine_clock(limit))),
        _ => limit.is_timed().then_some(limit),
    }
}

/// Gives each player without a limit the clock of the others, if any has one. A depth against a
/// clock would measure the limits, and not the players. `flag` is the limit that the flags give.
pub(super) fn share_clock(players: &mut [PlayerSpec], flag: Option<Limit>) {
    let own_clock = |player: &PlayerSpec| clock_of(player, player.limit?);
    let clocks: Vec<Limit> = players.iter().filter_map(own_clock).collect();
    let longest = match clocks.iter().max_by_key(|clock| clock.usual_time()) {
        Some(&longest) => longest,
        None if players.iter().any(is_engine) => Limit::Time(EngineOptions::DEFAULT_MOVE_TIME),
        None => return,
    };
    for player in players {
        // An engine can use no limit but a clock.
        let follows_flag = flag.is_some_and(|flag| flag.is_timed() || !is_engine(player));
        if player.limit.is_some() || follows_flag || player.source == Source::Random {
            continue;
        }
        player.limit = Some(longest);
        if clocks.iter().any(|&clock| clock != longest) {
            let label = &player.label;
            output::note(format_args!(
                "The clocks differ, and {label} gets the longest, {}.",
                Settings::new(longest)
            ));
        }
    }
}
