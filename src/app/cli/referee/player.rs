//! A player in a match, and how it has kept to the rules and the clock.

use crate::{
    Error, Result,
    app::cli::{options::SearchOptions, output},
    core::{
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
use std::time::Duration;

pub(in crate::app::cli) struct MatchPlayer {
    pub spec: PlayerSpec,
    settings: Settings,
    pub genome: Option<Genome>,
    pub forfeits: u64,
    pub times: MoveTimes,
}

impl MatchPlayer {
    /// Settles how a player searches, and enters it in the line-up of the game of `start`.
    pub(super) fn enter(
        spec: PlayerSpec,
        options: &SearchOptions,
        start: &Position,
        lineup: &mut dyn Lineup,
    ) -> Result<Self> {
        if is_engine(&spec) && !matches!(spec.limit, None | Some(Limit::Time(_))) {
            return Err(Error::argument("an engine can be given only a clock")
                .fix("write a time, as in @100ms")
                .in_file(&spec.label));
        }
        let settings = options.settings(spec.limit, &start.info().play_defaults);
        let added = lineup.add(&spec.source, settings);
        added.map_err(|error| error.in_file(&spec.name))?;
        Ok(Self {
            genome: spec.source.genome(start.info())?,
            spec,
            settings,
            forfeits: 0,
            times: MoveTimes::default(),
        })
    }

    /// Its time for a move. With one, its moves depend on the machine.
    pub(super) fn clock(&self) -> Option<Duration> {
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
        match self.clock() {
            Some(clock) => format!("{clock:?} a move"),
            None if self.spec.source == Source::Random => "no search".to_owned(),
            None => self.settings.to_string(),
        }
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
        json!({
            "name": self.spec.label,
            "search": self.search(),
            "trained_against": self.trained_against(),
            "forfeits": self.forfeits,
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

/// Stands for these numbers in the terms of a match.
pub(super) fn checksum(words: impl Iterator<Item = u32>) -> String {
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}
