//! What training works on, as plain data. The trainer changes it, and `store` turns it into files.

use crate::{
    Result,
    core::{
        arena::{OpeningLines, Share},
        config::{self, Config, MAX_GENERATIONS, Network, Number, Setup},
        evolve::{Genes, State},
        learn::LearningState,
        search::Tuning,
    },
};
use bincode::{Decode, Encode};
use serde::{Deserialize, Serialize};

/// A network's genes, with the names of the game and the network that they are for. A run
/// that tunes an outside engine keeps its parameters in one, in place of a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Genome {
    pub(crate) setup: Setup,
    pub(crate) network: Network,
    pub(crate) seed: u64,
    pub(crate) generation: u32,
    /// The fixed opponents that took part in selecting it, its ancestors' included.
    pub(crate) trained_against: Vec<String>,
    pub(crate) method: Method,
    pub(crate) genes: Vec<f32>,
    /// The genes of its search settings, or none if they were never tuned.
    pub(crate) search_genes: Vec<f32>,
    /// The outside engine whose parameters the genes are, if they are not a network's.
    pub(crate) engine: Option<config::Tuning>,
}

impl Genome {
    /// A genome with no past, for a run with this config.
    pub(crate) fn new(config: &Config, method: Method, genes: Genes) -> Self {
        Self {
            setup: config.setup(),
            network: method.resulting_network(&config.network),
            seed: config.seed,
            generation: 0,
            trained_against: Vec::new(),
            method,
            genes,
            search_genes: Vec::new(),
            engine: config.tuning.is_of_engine().then(|| config.tuning.clone()),
        }
    }

    /// The genes, in the order that `docs/networks.md` gives.
    ///
    /// ```
    /// # use evoku::{config::Config, train::Trainer};
    /// let config = Config::load("tictactoe")?.with("network.hidden=2")?;
    /// let genome = Trainer::new(&config)?.best_genome().unwrap();
    /// // Each hidden unit has nine weights, a bias and an output weight. The output has a bias too.
    /// assert_eq!(genome.genes().len(), 2 * 11 + 1);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// The generation in which it became its run's best.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether its network's output is the log-odds of winning.
    pub(crate) fn gives_chance(&self) -> bool {
        self.network.gives_chance
    }

    /// The settings of its full search.
    pub(crate) fn tuning(&self) -> Tuning {
        Tuning::from_genes(&self.search_genes, self.gives_chance())
    }

    /// What tuning changes, by name: its engine's parameters, or else the settings of its search.
    pub(crate) fn tuned_values(&self) -> Vec<(String, Number)> {
        if let Some(engine) = &self.engine {
            return engine.values(&self.genes);
        }
        let settings = toml::Table::try_from(self.tuning()).unwrap_or_default();
        let rounded = |(name, value): (String, toml::Value)| {
            Some((name, Number::Real((value.as_float()? * 1e4).round() / 1e4)))
        };
        settings.into_iter().filter_map(rounded).collect()
    }
}

/// Whether selection, gradient steps or both shaped a genome, its ancestors included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    #[default]
    Evolution,
    Learning,
    #[serde(rename = "evolution+learning")]
    Both,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Evolution, Self::Learning, Self::Both];

    /// What a run with this config has done to its genomes by the end of a generation.
    pub(crate) fn of_run(config: &Config, generation: u32) -> Self {
        let has_selection = config.population.size > 1 && config.selection.kind != "random";
        if !config.learning.has_learned_by(generation.max(1)) {
            Self::Evolution
        } else if has_selection {
            Self::Both
        } else {
            Self::Learning
        }
    }

    /// The method of a genome that both have shaped.
    pub(crate) fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }

    /// Its name in files and in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Evolution => "evolution",
            Self::Learning => "learning",
            Self::Both => "evolution+learning",
        }
    }

    /// What it means, for a reader.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Evolution => "evolved, with no gradient",
            Self::Learning => "learned by gradient, with no selection",
            Self::Both => "evolved, and learned by gradient",
        }
    }

    /// The network that it makes of one with these keys. Files hold the method and the keys alone,
    /// so this also completes a network that is read.
    pub(crate) fn resulting_network(self, keys: &Network) -> Network {
        Network {
            gives_chance: !self.is_evolution(),
            ..keys.clone()
        }
    }

    pub(crate) fn is_evolution(&self) -> bool {
        *self == Self::Evolution
    }
}

/// A run's best genome at some time.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Champion {
    /// The generation in which it became the best.
    pub generation: u32,
    pub genes: Genes,
}

/// A fixed player. A genome is copied in, so that the run does not depend on its file.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Opponent {
    pub name: String,
    pub genome: Option<Genome>,
}

/// Why a run ended before its last generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EarlyStop {
    Plateau,
    Target,
}

/// A run between two generations.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TrainingState {
    /// The config under which the last generation was played.
    pub config: Config,
    /// The config of the whole run, if it has changes that are still to come.
    pub planned: Option<Config>,
    /// The generations completed.
    pub generation: u32,
    /// The games of their tournaments; 0 in a checkpoint of format version 1.
    pub total_games: u64,
    /// The population that plays next, and the strategy's memory.
    pub strategy: State,
    /// For each of those genomes its parents, if the run logs its lineage.
    pub parents: Vec<Vec<usize>>,
    pub learning: LearningState,
    /// The best genome so far.
    pub incumbent: Champion,
    /// The incumbent at the last test for a plateau.
    pub plateau_baseline: Champion,
    pub hall_of_fame: Vec<Champion>,
    pub opponents: Vec<Opponent>,
    /// Whom the score is measured against.
    pub measure_opponent: Opponent,
    pub trained_against: Vec<String>,
    /// The method of the genomes from which the run began, unless they were random.
    pub ancestors_method: Option<Method>,
    /// The search settings of the first of those genomes, which the run's genomes keep.
    pub search_genes: Vec<f32>,
    /// In a tuning run, the player whose search settings or parameters are the genes.
    pub tuned_player: Option<Genome>,
    /// The lines of a file of openings, copied in so that the run does not depend on the file.
    pub openings: OpeningLines,
    pub early_stop: Option<EarlyStop>,
    /// The incumbent's score, if the run ended at a generation in which no measure was due.
    pub closing_score: Option<Share>,
}

impl TrainingState {
    /// The state before the first generation, with no fixed players. Without an ancestor's genes, a
    /// random genome holds the incumbent's place until the first candidate takes it.
    pub(crate) fn new(config: &Config, strategy: State, ancestor: Option<Genes>) -> Self {
        let incumbent = Champion {
            generation: 0,
            genes: ancestor.unwrap_or_else(|| strategy.population[0].clone()),
        };
        Self {
            config: config.clone(),
            strategy,
            hall_of_fame: vec![incumbent.clone(); config.tournament.hall_of_fame.min(1)],
            plateau_baseline: incumbent.clone(),
            incumbent,
            ..Self::default()
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        let is_long_enough = match self.config.stop.games {
            0 => self.generation >= self.config.generations,
            budget => self.total_games >= budget || self.generation >= MAX_GENERATIONS,
        };
        is_long_enough || self.has_stopped()
    }

    /// Whether the run ended early. A change of settings lets it go on.
    pub(crate) fn has_stopped(&self) -> bool {
        self.early_stop.is_some() && !self.has_change_due()
    }

    /// Whether the next generation has other settings than the last.
    pub(crate) fn has_change_due(&self) -> bool {
        let mut changes = self.planned.iter().flat_map(|config| &config.changes);
        changes.any(|change| change.generation == self.generation)
    }

    /// The config with all its changes, past and to come, as the run's files hold it.
    pub(crate) fn whole_config(&self) -> &Config {
        self.planned.as_ref().unwrap_or(&self.config)
    }

    pub(crate) fn set_whole_config(&mut self, whole: Config) -> Result<()> {
        self.config = whole.as_of(self.generation)?;
        self.planned = (whole != self.config).then_some(whole);
        Ok(())
    }

    /// The config under which the next generation is played.
    pub(crate) fn next_config(&self) -> Result<Config> {
        self.whole_config().as_of(self.generation.saturating_add(1))
    }

    /// The tournament's opponents, and then the measured one.
    pub(crate) fn fixed_players(&self) -> impl Iterator<Item = &Opponent> {
        self.opponents.iter().chain([&self.measure_opponent])
    }

    /// The genes of the search's settings: those that the config states, or else the inherited ones.
    pub(crate) fn present_search_genes(&self) -> Vec<f32> {
        match &self.config.search.genes[..] {
            [] => self.search_genes.clone(),
            stated => stated.iter().map(|&gene| gene as f32).collect(),
        }
    }

    /// The incumbent, in a form that can be saved.
    pub(crate) fn best(&self) -> Genome {
        self.genome_with(self.incumbent.genes.clone())
    }

    /// The incumbent with other genes of this run.
    pub(crate) fn genome_with(&self, genes: Genes) -> Genome {
        let own = Method::of_run(&self.config, self.incumbent.generation);
        let method = match self.ancestors_method {
            Some(inherited) if self.incumbent.generation == 0 => inherited,
            Some(inherited) => inherited.and(own),
            None => own,
        };
        let mut genome = Genome {
            generation: self.incumbent.generation,
            trained_against: self.trained_against.clone(),
            search_genes: self.present_search_genes(),
            ..Genome::new(&self.config, method, genes)
        };
        // A run that tunes a search has its settings for genes, and leaves the network as it is.
        if let Some(player) = &self.tuned_player
            && player.engine.is_none()
        {
            genome.search_genes = std::mem::replace(&mut genome.genes, player.genes.clone());
            let fixed = Tuning::fixed_genes(&player.search_genes);
            genome.search_genes.extend(fixed);
            genome.network = player.network.clone();
            genome.method = player.method;
        }
        genome
    }
}

/// What one generation did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The generation, from 1.
    pub generation: u32,
    /// The games of its tournament.
    pub games: u64,
    /// How many of them differed.
    pub distinct_games: u64,
    /// Their mean number of moves after the opening.
    pub mean_game_length: f64,
    /// The root mean square of the genes' standard deviations across the population.
    pub diversity: f64,
    /// The fittest genome's share of the points.
    pub top_fitness: f64,
    /// The candidate's score against the incumbent, if there was one.
    pub challenge_score: Option<f64>,
    /// The generation from which the best genome dates.
    pub best_generation: u32,
    /// The best genome's score against the measured opponent, if it was measured.
    pub score: Option<f64>,
    /// The low end of that score's 95% interval.
    pub score_low: Option<f64>,
    /// The high end of that score's 95% interval.
    pub score_high: Option<f64>,
    /// The tournament games of this and all earlier generations.
    #[serde(default)]
    pub total_games: u64,
}

impl Metrics {
    /// The score against the measured opponent, if there is one. Rows come from a text file that
    /// anything may have edited, so one that is out of range counts as none.
    pub(crate) fn measured_score(&self) -> Option<Share> {
        let valid = |score: Option<f64>| score.filter(|score| (0.0..=1.0).contains(score));
        Some(Share {
            score: valid(self.score)?,
            low: valid(self.score_low)?,
            high: valid(self.score_high)?,
        })
    }
}

/// One genome of one generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Descent {
    pub fitness: f64,
    /// Its parents' places in the generation before, if its strategy has parents.
    pub parents: Vec<usize>,
}
