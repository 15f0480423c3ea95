//! The facts about a registered game that need none of its types.

use crate::{
    Error, Result,
    core::{
        config::{CHAMPION_EDITION, Choices},
        engine::OpeningRule,
        error::{excerpt, shell_word},
        search::{Limit, Settings},
        state::Genome,
    },
};
use std::ops::RangeInclusive;

#[derive(Clone, Default)]
pub(crate) struct GameInfo {
    pub name: String,
    /// The name that a menu shows.
    pub label: String,
    /// Whether `[board]`, `--size` and `--rule` mean anything.
    pub has_board_choice: bool,
    pub play_defaults: PlayDefaults,
    /// Embedded configs as TOML. The first holds the game's defaults.
    pub configs: Choices<&'static str>,
    /// The bytes of the shipped genomes.
    pub champions: Choices<&'static [u8]>,
    pub network_kinds: Vec<String>,
    pub hand_written: Vec<String>,
    /// The game's own record formats.
    pub record_formats: Vec<RecordFormatInfo>,
    pub plays_engines: bool,
    pub has_swap2: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordFormatInfo {
    pub extension: &'static str,
    pub is_usual: bool,
    pub is_written: bool,
    pub holds_many_games: bool,
    pub holds_setup: bool,
}

/// How a game is played unless the user says otherwise.
#[derive(Clone, Debug)]
pub(crate) struct PlayDefaults {
    pub depth: u8,
    pub beam: usize,
    pub opening_plies: usize,
    /// Mean game lengths outside this range show that a population has lost attack or defence.
    pub healthy_length: RangeInclusive<f64>,
    /// A smaller share of distinct games shows that a population has collapsed.
    pub healthy_distinct_share: f64,
}

impl Default for PlayDefaults {
    fn default() -> Self {
        Self {
            depth: 2,
            beam: 0,
            opening_plies: 4,
            healthy_length: 0.0..=f64::INFINITY,
            healthy_distinct_share: 0.0,
        }
    }
}

impl PlayDefaults {
    /// The usual search, or the usual beam with this limit.
    pub(crate) fn settings(&self, limit: Option<Limit>) -> Settings {
        Settings::new(limit.unwrap_or(Limit::Depth(self.depth))).with_beam(self.beam)
    }
}

impl GameInfo {
    /// The game's own record format of this extension, if it has one.
    pub(crate) fn record_format(&self, extension: &str) -> Option<&RecordFormatInfo> {
        let mut formats = self.record_formats.iter();
        formats.find(|format| format.extension == extension)
    }

    /// The game's own format in which it is usually saved, if there is one.
    pub(crate) fn usual_record_extension(&self) -> Option<&'static str> {
        let usual = self.record_formats.iter().find(|format| format.is_usual)?;
        Some(usual.extension)
    }

    /// The hand-written evaluator against which a game is measured, or else `random`.
    pub(crate) fn baseline_player(&self) -> &str {
        self.hand_written.first().map_or("random", String::as_str)
    }

    /// The strongest player that comes with the game.
    pub(crate) fn strongest_player(&self) -> &str {
        self.champions
            .names()
            .next()
            .unwrap_or(self.baseline_player())
    }

    /// Fails unless the game can be opened by this rule.
    pub(crate) fn check_opening_rule(&self, rule: OpeningRule) -> Result<()> {
        if rule == OpeningRule::Swap2 && !self.has_swap2 {
            let error = Error::argument(format!("{} has no Swap2 opening", self.name));
            return Err(error.at("--opening-rule").fix("leave the flag out"));
        }
        Ok(())
    }

    /// Fails unless the genome is a network for this game.
    pub(super) fn check_plays(&self, genome: &Genome) -> Result<()> {
        if let Some(engine) = &genome.engine {
            let player = shell_word(&engine.player_with(&genome.genes));
            let problem = "this holds an outside engine's parameters, and no network";
            let fix =
                format!("use it with `inspect`, `pit` or `rank`, or name the engine as {player}");
            return Err(Error::argument(problem).fix(fix));
        }
        if genome.setup.game != self.name {
            let game = excerpt(&genome.setup.game);
            let error = Error::argument(format!("this genome plays {game}, not {}", self.name));
            return Err(error.fix("choose players of one game, or leave out --game"));
        }
        Ok(())
    }

    /// The keys that follow from the registration, as TOML. The game's first config lies over them.
    pub(crate) fn implied_config(&self) -> String {
        let game = self.name.as_str();
        let kind = self.network_kinds.first().map_or("", String::as_str);
        let opponent = self.baseline_player();
        let depth = self.play_defaults.depth;
        let beam = self.play_defaults.beam as u32;
        let opening_plies = self.play_defaults.opening_plies as u32;
        let table = toml::toml! {
            game = game
            champion_edition = CHAMPION_EDITION
            network.kind = kind
            population.interleave = true
            search.depth = depth
            search.beam = beam
            tournament.opening_plies = opening_plies
            measure.opponent = opponent
            log.kept_generations = 1000
            log.snapshot_megabytes = 64
        };
        table.to_string()
    }
}
