//! Every key of the config, with its type, default and limits.
//!
//! A stored config lacks the keys that were added after it was written, and takes their defaults.
//! So a default here must never change, and a new key's must keep the old behaviour. A game's own
//! config lies over these defaults, and may improve.

use super::{engine::Tuning, names::same_name, table::tables};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the config's format.
pub(crate) const CONFIG_FORMAT: u32 = 2;
/// The edition of today's champions.
pub(crate) const CHAMPION_EDITION: u32 = 3;
/// TOML's integers are signed.
pub(crate) const MAX_SEED: u64 = i64::MAX as u64;
pub(crate) const MAX_GENERATIONS: u32 = 1_000_000;
pub(crate) const MAX_POPULATION: usize = 4096;
pub(crate) const MAX_BUDGET: u64 = 1_000_000_000_000;
/// The `measure.opponent` that stands for a tuned engine with its starting values.
pub(crate) const THE_START: &str = "the start";
/// The most moves that a search may be limited to at each node.
pub(crate) const MAX_BEAM: usize = 400;
const MAX_GAMES: usize = 1_000_000;

tables! {
    /// Every setting of a training run. It displays as TOML with every key resolved. Read one with
    /// [`Config::parse`] or [`Config::load`], or for a game of your own with
    /// [`Registry::parse_config`](crate::Registry::parse_config).
    ///
    /// ```
    /// # use evoku::config::Config;
    /// let config = Config::load("quick")?;
    /// assert_eq!(Config::parse(&config.to_string())?, config);
    ///
    /// let error = config.with("population.sise=8").unwrap_err();
    /// assert!(error.to_string().contains("did you mean `population.size`?"));
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub struct Config as "" {
        [board]: Board;
        [network]: Network;
        [population]: PopulationKeys;
        [islands]: IslandKeys;
        [sharing]: SharingKeys;
        [search]: SearchKeys;
        [tournament]: Tournament;
        [strategy]: StrategyKeys;
        [selection]: SelectionKeys;
        [crossover]: CrossoverKeys;
        [mutation]: MutationKeys;
        [learning]: Learning;
        [tuning]: Tuning;
        [challenge]: ChallengeKeys;
        [measure]: MeasureKeys;
        [stop]: StopKeys;
        [log]: LogKeys;
        format: u32 = CONFIG_FORMAT, within 1..=CONFIG_FORMAT;
        /// The registry fills in its first game.
        game: String = String::new();
        /// Rises when a game's rules are corrected, so that a stored run keeps those that it had.
        rules_edition: u32 = 1, within 1..=u32::MAX;
        /// Rises when the shipped champions change, so that `champion` keeps its meaning in a stored
        /// config. With 2 it means `champion-2`.
        champion_edition: u32 = 2, within 2..=CHAMPION_EDITION;
        seed: u64 = 1, within 0..=MAX_SEED;
        generations: u32 = 300, within 1..=MAX_GENERATIONS;
    } + {
        /// Numbers under any names, for a user's own strategies and operators.
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        custom: BTreeMap<String, f64>;
        /// The fields above hold the latest stage. This leads back to the earlier ones.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        changes: Vec<Change>;
    }

    /// The size and rule of the board, in a game that has a choice of them.
    pub struct Board as "board." {
        size: u8 = 15;
        rule: String = "freestyle".into();
    }

    /// The network that the genes stand for. Each kind reads only some of the keys.
    pub(crate) struct Network as "network." {
        /// The registry fills in the game's first kind.
        kind: String = String::new();
        hidden: usize = 10, within 1..=256;
        /// Whether the side to move and the waiting side are told apart.
        tempo: bool = true;
        tuple_length: usize = 2, within 1..=6;
        /// Sets of tables, for the stages of a game.
        phases: usize = 1, within 1..=16;
    } + {
        /// Whether its output is the log-odds of winning. A genome's network has this once gradient
        /// steps have fitted its output to results.
        #[serde(skip)]
        gives_chance: bool;
    }

    pub(crate) struct PopulationKeys as "population." {
        /// Only a learning run may have a single genome.
        size: usize = 32, within 1..=MAX_POPULATION;
        /// The standard deviation of the first random genes.
        initial_sigma: f64 = 0.5, within 0.0..=100.0;
        /// Genome files or run folders to start from instead.
        start_from: Vec<String> = Vec::new();
        /// Whether they give their genomes in turns, so that none crowds the others out.
        interleave: bool = false;
    }

    /// Parts of the population that play and breed apart.
    pub(crate) struct IslandKeys as "islands." {
        count: usize = 1, within 1..=MAX_POPULATION / 2;
        /// How many of each island's fittest are copied to the next island at a migration.
        migrants: usize = 1, within 0..=MAX_POPULATION;
        /// The generations from one migration to the next.
        every: u32 = 10, within 1..=MAX_GENERATIONS;
    }

    /// A run that begins with genes which many weights share, and frees more in stages.
    pub(crate) struct SharingKeys as "sharing." {
        /// The generation after which each later stage begins. With none, all genes are free.
        free_after: Vec<u32> = Vec::new();
        /// What the genes that each later stage adds are multiplied by.
        scales: Vec<f64> = Vec::new();
    }

    /// The search with which every training game is played.
    pub(crate) struct SearchKeys as "search." {
        depth: u8 = 2, within 1..=12;
        /// Moves tried at each node; 0 is all.
        beam: usize = 8, within 0..=MAX_BEAM;
        threats: bool = false;
        /// In a run that learns or tunes, the nodes of the full search, which takes the plain one's
        /// place.
        nodes: u64 = 0, within 0..=1_000_000_000;
        /// Whether that search finishes the iteration in which it reaches them.
        whole_iterations: bool = false;
        /// Whether it forgets what the searches for earlier moves have found.
        afresh: bool = false;
        /// The genes of the full search's settings, in place of those that the run inherits.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        genes: Vec<f64> = Vec::new();
    }

    pub(crate) struct Tournament as "tournament." {
        format: Format = Format::RoundRobin;
        /// How many others each genome meets in a sampled tournament.
        sample: usize = 16, within 2..=MAX_POPULATION;
        /// The most genomes in one round-robin of a tournament in groups.
        group_size: usize = 16, within 3..=MAX_POPULATION;
        /// Openings for each meeting, each played with both colours.
        rounds: usize = 1, within 1..=10_000;
        /// `random`, `self-balanced` or a file.
        openings: String = "random".into();
        opening_plies: usize = 4, within 0..=40;
        /// The chance that a move is random.
        epsilon: f64 = 0.0, within 0.0..=1.0;
        /// The most extra points that the winner of a game takes from the loser, for winning soon.
        speed_bonus: f64 = 0.0, within 0.0..=100.0;
        /// Past champions that every genome also meets.
        hall_of_fame: usize = 4, within 0..=64;
        /// Fixed players that every genome also meets.
        opponents: Vec<String> = Vec::new();
    }

    pub(crate) struct StrategyKeys as "strategy." {
        kind: String = "genetic".into();
        learning_rate: f64 = 2.0, within 0.0..=100.0;
        /// The share of the learning rate that is left when the step size has finished falling.
        final_factor: f64 = 1.0, within 0.0..=1.0;
        optimiser: Optimiser = Optimiser::Plain;
        /// The share of the last step in the next one.
        momentum: f64 = 0.0, within 0.0..=0.999;
        /// How fast each gene's own step size adapts.
        step_rate: f64 = 0.0, within 0.0..=10.0;
    }

    pub(crate) struct SelectionKeys as "selection." {
        kind: String = "truncation".into();
        parents: usize = 8, within 1..=MAX_POPULATION;
        tournament_size: usize = 3, within 1..=MAX_POPULATION;
        elites: usize = 2, within 0..=MAX_POPULATION;
        /// The generations from one selection to the next, all of whose games count.
        every: u32 = 1, within 1..=MAX_GENERATIONS;
    }

    pub(crate) struct CrossoverKeys as "crossover." {
        kind: String = "average".into();
        /// The chance that a child has two parents.
        probability: f64 = 1.0, within 0.0..=1.0;
    }

    pub(crate) struct MutationKeys as "mutation." {
        kind: String = "gaussian".into();
        /// The chance that a gene changes.
        rate: f64 = 1.0, within 0.0..=1.0;
        sigma: f64 = 0.4, within 0.0..=100.0;
        final_sigma: f64 = 0.1, within 0.0..=100.0;
        decay_generations: u32 = 300, within 0..=MAX_GENERATIONS;
        /// The share of each gene that a child loses.
        weight_decay: f64 = 0.005, within 0.0..=1.0;
    }

    /// Gradient steps on the tournament's positions, which children inherit.
    pub(crate) struct Learning as "learning." {
        kind: LearningKind = LearningKind::None;
        /// The generations of evolution alone that come first.
        start: u32 = 0, within 0..=MAX_GENERATIONS;
        /// The positions that the replay buffer keeps.
        buffer: usize = 100_000, within 1..=4_000_000;
        /// How often a position is learned on average, by all the genomes together.
        reuse: f64 = 2.0, within 0.0..=1000.0;
        /// The positions in one step of one genome.
        batch: usize = 32, within 1..=65_536;
        /// The parts into which a batch is cut, so that several threads can work on it.
        shards: usize = 1, within 1..=256;
        /// Whether positions that leave the side to move no real choice are left out.
        skip_forced: bool = false;
        rate: f64 = 0.01, within 0.0..=1000.0;
        final_rate: f64 = 0.0005, within 0.0..=1000.0;
        decay_generations: u32 = 300, within 0..=MAX_GENERATIONS;
        /// The share of each gene that a step takes away, as a multiple of the rate.
        weight_decay: f64 = 0.0, within 0.0..=100.0;
        /// Whether the first layer's gradient is corrected for inputs that are set together.
        whiten: bool = false;
        /// How much of a target comes from later in the game.
        lambda: f64 = 0.6, within 0.0..=1.0;
        /// The share of the old running mean in the new one.
        averaging: f64 = 0.9, within 0.0..=0.9999;
        /// The mutation of each genome's own rate and λ.
        sigma: f64 = 0.05, within 0.0..=4.0;
        /// What is left of the mutation's step size and weight decay.
        mutation_scale: f64 = 0.005, within 0.0..=1.0;
        /// The chance that a move of the tournament is random.
        epsilon: f64 = 0.05, within 0.0..=1.0;
        /// The scale of the noise on a learned ranking of the moves.
        rank_noise: f64 = 1.0, within 0.0..=100.0;
        /// The deviation of the bonus for pieces that each player draws for a game.
        piece_noise: f64 = 0.0, within 0.0..=100.0;
        /// The most plies after the opening that are drawn from the ranking, with no search.
        sampled_plies: usize = 0, within 0..=10_000;
        /// The plies after which a game may be cut short, as may a decided one; 0 plays all to the end.
        cut_after: usize = 0, within 0..=10_000;
    }

    /// The match that a candidate must win to become the run's best genome.
    pub(crate) struct ChallengeKeys as "challenge." {
        candidate: Candidate = Candidate::Mean;
        /// With 0, the candidate takes the place unchallenged.
        games: usize = 200, within 0..=MAX_GAMES;
        /// After so many generations, a challenge is played only once in so many.
        every: u32 = 1, within 1..=MAX_GENERATIONS;
    }

    /// The score that is shown and logged, and never used in selection.
    pub(crate) struct MeasureKeys as "measure." {
        opponent: String = "classic".into();
        games: usize = 200, within 0..=MAX_GAMES;
        every: u32 = 5, within 1..=MAX_GENERATIONS;
    }

    /// Reasons to stop early; 0 turns one off.
    pub(crate) struct StopKeys as "stop." {
        /// Stop when this many generations bring no clear gain.
        plateau: u32 = 0, within 0..=MAX_GENERATIONS;
        target_score: f64 = 0.0, within 0.0..=1.0;
        /// Train until the tournaments have had this many games, whatever `generations` says.
        games: u64 = 0, within 0..=MAX_BUDGET;
    }

    /// What a run keeps of its past.
    pub(crate) struct LogKeys as "log." {
        /// Each genome's fitness and parents.
        lineage: bool = false;
        /// The most generations whose champion and lineage are kept; 0 keeps all.
        kept_generations: u32 = 0, within 0..=MAX_GENERATIONS;
        /// The room for earlier checkpoints, from which the past is played again; 0 keeps none.
        snapshot_megabytes: u64 = 0, within 0..=1_000_000;
    }
}

/// A key that took a new value in the course of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Change {
    /// The last generation with the old value.
    pub generation: u32,
    pub key: String,
    /// The old value. A `[custom]` key may have had none.
    pub before: Option<toml::Value>,
}

/// Who plays whom in a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Format {
    RoundRobin,
    /// A round-robin within each of several groups, which are drawn afresh every generation.
    Groups,
    Sampled,
    /// The first genome against the second, the third against the fourth, and so on.
    Mirrored,
    KnockOut,
    None,
}

/// How the antithetic strategy turns its estimate into a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Optimiser {
    Plain,
    Adam,
}

/// Where the openings of a run's games come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OpeningSource<'a> {
    Random,
    SelfBalanced,
    File(&'a str),
}

/// How genomes learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum LearningKind {
    None,
    /// Temporal-difference learning from the search's values.
    Td,
}

/// Which genome challenges the best one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Candidate {
    /// The strategy's best guess.
    Mean,
    /// The fittest genome of the tournament.
    Winner,
}

/// Which game is played, and on what board.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setup {
    pub game: String,
    pub board: Board,
}

impl Config {
    pub(crate) fn setup(&self) -> Setup {
        Setup {
            game: self.game.clone(),
            board: self.board.clone(),
        }
    }

    /// Whether the first genes are random, and not those of a saved genome.
    pub(crate) fn starts_at_random(&self) -> bool {
        self.population.start_from.is_empty() && !self.tuning.is_on()
    }

    /// Whether scores that were measured with different values of this key mean different things.
    pub(crate) fn affects_measure(key: &str) -> bool {
        const STARTS: [&str; 7] = [
            "game",
            "rules_edition",
            "board.",
            "search.",
            "measure.opponent",
            "tournament.opening_plies",
            "tournament.epsilon",
        ];
        STARTS.iter().any(|start| key.starts_with(start))
    }
}

impl Board {
    /// `board.size`.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// `board.rule`, in lower case.
    pub fn rule(&self) -> &str {
        &self.rule
    }
}

impl Tournament {
    /// Whether genomes also meet players from outside the population.
    pub(crate) fn has_outsiders(&self) -> bool {
        self.hall_of_fame > 0 || !self.opponents.is_empty()
    }

    pub(crate) fn opening_source(&self) -> OpeningSource<'_> {
        match self.openings.as_str() {
            name if same_name(name, "random") => OpeningSource::Random,
            name if same_name(name, "self-balanced") => OpeningSource::SelfBalanced,
            path => OpeningSource::File(path),
        }
    }
}

impl Learning {
    /// Whether this generation, counted from 1, is learned from.
    pub(crate) fn is_on_in(&self, generation: u32) -> bool {
        self.kind != LearningKind::None && generation > self.start
    }

    /// Whether gradient steps have changed any gene by the end of this generation.
    pub(crate) fn has_learned_by(&self, generation: u32) -> bool {
        // A rate that rises from 0 is above it from the second generation of learning on.
        let has_risen = self.decay_generations > 0
            && self.final_rate > 0.0
            && self.is_on_in(generation.saturating_sub(1));
        self.is_on_in(generation) && self.reuse > 0.0 && (self.rate > 0.0 || has_risen)
    }

    /// Whether this generation comes before the first that is learned from.
    pub(crate) fn is_awaited_in(&self, generation: u32) -> bool {
        self.kind != LearningKind::None && generation <= self.start
    }
}

impl SharingKeys {
    pub(crate) fn is_on(&self) -> bool {
        !self.free_after.is_empty()
    }
}

impl ChallengeKeys {
    /// Whether this generation has a challenge. All the first ones do, so that a short run ends with
    /// a genome of its own.
    pub(crate) fn is_due_in(&self, generation: u32) -> bool {
        generation <= self.every || generation.is_multiple_of(self.every)
    }
}

impl MeasureKeys {
    /// Whether this generation's best genome is measured, however long the run is.
    pub(crate) fn is_due_in(&self, generation: u32) -> bool {
        // The start is known to score a half against itself.
        let needs_baseline = generation == 1 && self.opponent != THE_START;
        self.games > 0 && (needs_baseline || generation.is_multiple_of(self.every))
    }
}
