//! A player in a match, and how it has kept to the rules and the clock.

use crate::{
    Error, Result,
    app::cli::{options::SearchOptions, output},
    core::{
        engine::{EngineOptions, MoveTimes, engine_clock},
        error::printable,
        players::PlayerSpec,
        position::{Lineup, Position},
        search::Limit,
        spec::Source,
        state::Genome,
    },
};
use serde_json::{Value, json};
use std::time::Duration;

pub(in crate::app::cli) struct MatchPlayer {
    pub label: String,
    /// Its search settings in words.
    pub search: String,
    /// The opponents that helped to select its genome.
    trained_against: Vec<String>,
    /// Who it is, in words that stay when its file is renamed and differ when its genes do.
    pub(super) identity: String,
    /// What else a genome's moves depend on, in words.
    pub(super) genome_settings: Option<String>,
    pub(super) has_plain_search: bool,
    /// Its time for a move. With one, its moves depend on the machine.
    pub(super) clock: Option<Duration>,
    pub(super) is_engine: bool,
    pub(super) makes_random_moves: bool,
    pub forfeits: u64,
    pub times: MoveTimes,
}

impl MatchPlayer {
    /// Settles how a player searches, and enters it in the line-up of the game of `start`.
    pub(super) fn enter(
        player: &PlayerSpec,
        options: &SearchOptions,
        start: &Position,
        lineup: &mut dyn Lineup,
    ) -> Result<Self> {
        let settings = options.settings(player.limit, &start.info().play_defaults);
        let is_engine = is_engine(player);
        let is_random = player.source == Source::Random;
        if is_engine && !matches!(player.limit, None | Some(Limit::Time(_))) {
            return Err(Error::argument("an engine can be given only a clock")
                .fix("write a time, as in @100ms")
                .in_file(&player.label));
        }
        let clock = clock_of(player, settings.limit);
        let search = match clock {
            _ if is_random => "no search".to_owned(),
            Some(clock) => format!("{clock:?} a move"),
            None => settings.to_string(),
        };

        let index = lineup
            .add(&player.source, settings)
            .map_err(|error| error.in_file(&player.name))?;
        lineup.time_moves(index, clock);

        let genome = player.source.genome(start.info())?;
        let who = match &genome {
            Some(genome) => format!(
                "{} genome {}",
                genome.network.kind,
                checksum(genome.genes())
            ),
            None if is_engine => player.name.clone(),
            None => player.name.to_lowercase(),
        };
        let mut identity = format!("{who}, {search}");
        let searches = !is_engine && !is_random;
        let has_depth = matches!(settings.limit, Limit::Depth(_));
        if searches && !has_depth {
            identity += &format!(", beam {}", settings.beam);
        }

        let slips = matches!(settings.limit, Limit::Level(level) if level.slip_chance() > 0.0);
        Ok(Self {
            label: player.label.clone(),
            search,
            genome_settings: genome.as_ref().map(settings_of),
            has_plain_search: searches && has_depth,
            trained_against: genome.map_or(Vec::new(), |genome| genome.trained_against),
            identity,
            clock,
            is_engine,
            makes_random_moves: is_random || slips,
            forfeits: 0,
            times: MoveTimes::default(),
        })
    }

    /// The fields that `pit` and `rank` give every player.
    pub(in crate::app::cli) fn to_json(&self, shows_times: bool) -> Value {
        json!({
            "name": self.label,
            "search": self.search,
            "trained_against": self.trained_against,
            "forfeits": self.forfeits,
            "overruns": self.times.overruns,
            "seconds_per_move": self.times.mean_seconds().filter(|_| shows_times),
        })
    }

    /// Whether its moves may depend on a genome's tuned search settings.
    pub(super) fn may_be_tuned(&self) -> bool {
        self.genome_settings.is_some() && !self.has_plain_search
    }

    /// Its mean time a move, as in `classic 97.3 ms`.
    pub(super) fn mean_time(&self) -> String {
        let label = &self.label;
        match self.times.mean_seconds().map(|seconds| 1000.0 * seconds) {
            None => format!("{label} no move"),
            Some(millis) if millis < 1.0 => format!("{label} {millis:.3} ms"),
            Some(millis) => format!("{label} {millis:.1} ms"),
        }
    }

    /// What a reader must know before trusting a result of this player's.
    pub(super) fn caveats(&self) -> Vec<String> {
        let label = &self.label;
        let mut caveats = Vec::new();
        match self.forfeits {
            0 => {}
            1 => caveats.push(format!("{label} forfeited 1 game, which counts as a loss.")),
            games => caveats.push(format!(
                "{label} forfeited {games} games, which count as losses."
            )),
        }
        if self.times.overruns > 0 {
            caveats.push(format!(
                "{label} overran its clock in {} of its {} moves.",
                self.times.overruns, self.times.moves
            ));
        }
        if !self.trained_against.is_empty() {
            caveats.push(format!(
                "{label} was trained against {}; \
                 a score against those is no evidence of strength.",
                printable(&self.trained_against.join(", "))
            ));
        }
        caveats
    }
}

fn is_engine(player: &PlayerSpec) -> bool {
    matches!(player.source, Source::Engine(_))
}

/// A player's time for a move under this limit, if it is on a clock.
fn clock_of(player: &PlayerSpec, limit: Limit) -> Option<Duration> {
    match limit {
        _ if is_engine(player) => Some(engine_clock(limit)),
        Limit::Time(time) if player.source != Source::Random => Some(time),
        _ => None,
    }
}

/// Gives each player without a limit the clock of the others, if any has one. A depth against a
/// clock would measure the limits, and not the players. `flag` is the limit that the flags give.
pub(super) fn share_clock(players: &mut [PlayerSpec], flag: Option<Limit>) {
    let own_clock = |player: &PlayerSpec| clock_of(player, player.limit?);
    let clocks: Vec<Duration> = players.iter().filter_map(own_clock).collect();
    let longest = match clocks.iter().max() {
        Some(&longest) => longest,
        None if players.iter().any(is_engine) => EngineOptions::DEFAULT_MOVE_TIME,
        None => return,
    };
    for player in players {
        // An engine can use no limit but a clock.
        let follows_flag =
            flag.is_some_and(|flag| matches!(flag, Limit::Time(_)) || !is_engine(player));
        if player.limit.is_some() || follows_flag || player.source == Source::Random {
            continue;
        }
        player.limit = Some(Limit::Time(longest));
        if clocks.iter().any(|&clock| clock != longest) {
            let label = &player.label;
            output::note(format_args!(
                "The clocks differ, and {label} gets the longest, {longest:?}."
            ));
        }
    }
}

fn checksum(genes: &[f32]) -> String {
    let bytes: Vec<u8> = genes.iter().flat_map(|gene| gene.to_le_bytes()).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

/// All that a genome's file says of its moves, besides its network's kind and genes.
fn settings_of(genome: &Genome) -> String {
    let tuning = match genome.search_genes.as_slice() {
        [] => "untuned".to_owned(),
        genes => format!("tuned {}", checksum(genes)),
    };
    // The full search prunes by margins only where scores are chances of winning.
    let scores = if genome.gives_chance() {
        "chances"
    } else {
        "plain scores"
    };
    let network = &genome.network;
    format!(
        "{tuning}, {scores}, hidden {}, tempo {}, tuple_length {}, phases {}",
        network.hidden, network.tempo, network.tuple_length, network.phases
    )
}
