//! What a run takes in from outside: its ancestors, its fixed players and its file of openings.
//!
//! Genomes and openings are copied in. An outside engine starts when it is to play, and only if the
//! user allows its command, so setting a trainer up starts none.

use super::{
    algorithm::{Algorithm, genes_of_run},
    tournament::measure_conditions,
};
use crate::{
    Error, Result,
    core::{
        arena::{GameRunner, OpeningLines, Participant},
        config::{
            Config, ConfigBuilder, Learning, LearningKind, OpeningSource, THE_START, same_name,
        },
        device::Device,
        position::{Position, read_openings, tuned_command},
        registry::Registry,
        search::{Limit, Tuning},
        spec::{PlayerName, Source},
        state::{Genome, Method, Opponent, TrainingState},
        store::{RunFolder, plain},
    },
};
use std::{iter, path::Path};

const OPPONENTS: &str = "tournament.opponents";
const TUNED: &str = "tuning.player";
const MEASURED: &str = "measure.opponent";

/// The beginnings of the keys that make up a way of learning.
const LEARNING_KEYS: [&str; 11] = [
    "search.nodes",
    "search.whole_iterations",
    "search.afresh",
    "learning.",
    "strategy.",
    "selection.",
    "crossover.",
    "mutation.",
    "population.size",
    "tournament.rounds",
    "challenge.every",
];
/// The strategy whose children inherit what their parents learned.
const INHERITING_STRATEGY: &str = "genetic";

/// Gives a config the game, board, network and way of learning of the first genome that it starts
/// from, wherever it states none of its own. A run goes on learning from a genome that has learned,
/// because the mutations that suit evolution alone would wipe out what such a genome knows.
pub(crate) fn adopt_from_ancestor(registry: &Registry, builder: &mut ConfigBuilder) -> Result<()> {
    let name = builder.first_ancestor().map(str::to_owned);
    // A name that leads nowhere is reported when the run is set up.
    let Some((Ok(source), name)) = name.map(|name| (registry.find_player(&name), name)) else {
        return Ok(());
    };
    if let Some(genome) = source.saved() {
        builder.adopt("game", genome.setup.game.as_str().into());
    }
    let Ok(game) = registry.game(builder.game()) else {
        return Ok(());
    };
    let genome = source.usual_genome(game)?;
    let Some(genome) = genome.filter(|genome| genome.setup.game == game.name) else {
        return Ok(());
    };

    let keys_read = registry.network_of(&genome)?.keys;
    let theirs = Config {
        board: genome.setup.board.clone(),
        network: genome.network.clone(),
        ..Config::default()
    };
    for (key, value) in theirs.settings() {
        if key.starts_with("board.") || key == "network.kind" || keys_read.was_read(&key) {
            builder.adopt(&key, value);
        }
    }

    if goes_on_learning(builder, &genome) {
        adopt_learning(registry, builder, &genome, run_named(registry, &name)?)?;
    }
    Ok(())
}

/// Whether this ancestor has learned, and the settings choose no other way to go on. A resolved
/// config has chosen everything, and must give the genes that it gave.
fn goes_on_learning(builder: &ConfigBuilder, ancestor: &Genome) -> bool {
    let text = |key| builder.value(key).and_then(|value| value.as_str());
    !ancestor.method.is_evolution()
        && !builder.is_resolved()
        && text("tuning.player").is_none_or(str::is_empty)
        && text("learning.kind").is_none_or(|kind| !same_name(kind, "none"))
        && text("strategy.kind").is_none_or(|kind| same_name(kind, INHERITING_STRATEGY))
}

/// Fills the keys that are left open with the ancestor's way of learning. `run` is the state of its
/// run, if that is what was named.
fn adopt_learning(
    registry: &Registry,
    builder: &mut ConfigBuilder,
    ancestor: &Genome,
    run: Option<TrainingState>,
) -> Result<()> {
    let run = run.filter(|run| run.config.learning.is_on_in(run.generation));
    let (age, config) = match run {
        Some(run) => (run.generation - run.config.learning.start, Some(run.config)),
        // A genome's file does not say how far its schedule got, so take the gentlest rate.
        None => (u32::MAX, usual_way(registry, ancestor)?),
    };
    let Some(mut config) = config else {
        return Ok(());
    };
    skip_ahead(&mut config.learning, age);
    // To wait for learning would clear the genes that only learning sets.
    config.learning.start = 0;

    // With no generations left to fall in, a last rate of the user's own would never be reached.
    if config.learning.decay_generations == 0 && builder.value("learning.final_rate").is_some() {
        config.learning.decay_generations = Learning::default().decay_generations;
    }

    for (key, value) in config.settings() {
        if LEARNING_KEYS.iter().any(|start| key.starts_with(start)) {
            builder.adopt(&key, value);
        }
    }
    Ok(())
}

/// The first of the game's embedded configs in which this genome's kind of network learns, or one
/// that it grows from, or else the game's defaults with learning turned on. A network with no
/// gradient has none.
fn usual_way(registry: &Registry, genome: &Genome) -> Result<Option<Config>> {
    let network = registry.network_of(genome)?;
    if network.gradient.is_none() {
        return Ok(None);
    }
    let game = registry.game(Some(&genome.setup.game))?;
    for text in game.configs.values() {
        let mut builder = ConfigBuilder::from_text(text, None)?;
        builder.adopt("game", game.name.as_str().into());
        let config = registry.resolve(&builder)?;
        let kind = &config.network.kind;
        let is_akin =
            *kind == genome.network.kind || network.layout.genes_from(kind, &[]).is_some();
        if config.learning.kind != LearningKind::None && is_akin {
            return Ok(Some(config));
        }
    }
    let mut config = registry.usual_config(Some(&game.name))?;
    config.learning.kind = LearningKind::Td;
    INHERITING_STRATEGY.clone_into(&mut config.strategy.kind);
    Ok(Some(config))
}

/// Leaves of the rate's schedule what remains after so many generations of learning.
fn skip_ahead(learning: &mut Learning, age: u32) {
    let length = learning.decay_generations;
    if age < length {
        let progress = f64::from(age) / f64::from(length);
        learning.rate += progress * (learning.final_rate - learning.rate);
    } else if length > 0 {
        learning.rate = learning.final_rate;
    }
    learning.decay_generations = length.saturating_sub(age);
}

/// The state before the first generation, as yet without fixed players or openings.
pub(super) fn first_state(
    registry: &Registry,
    config: &Config,
    start: &Position,
) -> Result<TrainingState> {
    let network = genes_of_run(start, config)?;
    let ancestors = load_ancestors(registry, config, start);
    let ancestors = ancestors.map_err(|error| error.under("population.start_from"))?;
    let tuned_player = load_tuned_player(registry, config, start);
    let tuned_player = tuned_player.map_err(|error| error.under("tuning.player"))?;

    let saved = match &tuned_player {
        Some(engine) if engine.engine.is_some() => vec![engine.genes.clone()],
        Some(player) => {
            // A setting that was never tuned starts at zero.
            let mut genes = player.search_genes.clone();
            genes.resize(Tuning::GENES, 0.0);
            vec![genes]
        }
        None => Vec::from_iter(ancestors.iter().map(|genome| genome.genes.clone())),
    };
    let first = saved.first().cloned();
    let population = Algorithm::new(registry, config, network)?.first_population(config, saved)?;
    let mut state = TrainingState::new(config, population, first);
    for genome in ancestors.iter().chain(&tuned_player) {
        state.trained_against.extend(genome.trained_against.clone());
    }
    let methods = ancestors.iter().map(|genome| genome.method);
    state.ancestors_method = methods.reduce(Method::and);
    if let Some(first) = ancestors.into_iter().next() {
        state.search_genes = first.search_genes;
    }
    state.tuned_player = tuned_player;
    Ok(state)
}

/// Every genome that `population.start_from` names. A run gives its best genome and then its
/// population.
fn load_ancestors(registry: &Registry, config: &Config, start: &Position) -> Result<Vec<Genome>> {
    let mut families = Vec::new();
    for name in &config.population.start_from {
        let mut genomes: Vec<Genome> = match run_named(registry, name)? {
            Some(run) => {
                let all = iter::once(&run.incumbent.genes).chain(&run.strategy.population);
                all.map(|genes| run.genome_with(genes.clone())).collect()
            }
            None => Vec::from_iter(registry.genome_in(config, name, start)?),
        };
        if genomes.is_empty() {
            return Err(Error::argument(format!("`{name}` has no genes"))
                .fix("name a genome file, a run folder or champion"));
        }
        fit_to_network(&mut genomes, config, start).map_err(|error| error.in_file(name))?;
        families.push(genomes.into_iter());
    }
    // A population takes the first ones, so each name gives its first before any gives its second.
    let mut ancestors = Vec::new();
    while config.population.interleave && families.iter().any(|family| family.len() > 0) {
        ancestors.extend(families.iter_mut().filter_map(Iterator::next));
    }
    ancestors.extend(families.into_iter().flatten());
    Ok(ancestors)
}

/// The state of the run that has this name, if it is a run's.
fn run_named(registry: &Registry, name: &str) -> Result<Option<TrainingState>> {
    match RunFolder::find(Path::new(name)) {
        Ok(folder) if registry.built_in_player(name).is_none() => Ok(Some(folder.load()?.state)),
        _ => Ok(None),
    }
}

/// Gives genomes of one network the genes for the config's, which is the same or can grow from it.
fn fit_to_network(genomes: &mut [Genome], config: &Config, start: &Position) -> Result<()> {
    let theirs = start.network_of(&genomes[0])?;
    let ours = start.network(&config.network)?;
    let is_same = genomes[0].network.kind == config.network.kind
        && theirs.gene_count == ours.gene_count
        && theirs.layout.layers() == ours.layout.layers();
    if is_same {
        return Ok(());
    }
    for genome in genomes {
        let Some(genes) = ours.layout.genes_from(&genome.network.kind, &genome.genes) else {
            let keys = toml::to_string(&genome.network).unwrap_or_default();
            let fix = format!("set [network] to {}", keys.trim().replace('\n', ", "));
            return Err(Error::argument("its network differs from the config's").fix(fix));
        };
        genome.genes = genes;
    }
    Ok(())
}

/// The genome that `tuning.player` stands for, if this is a tuning run. Its search settings, or an
/// outside engine's parameters, are then the genes.
fn load_tuned_player(
    registry: &Registry,
    config: &Config,
    start: &Position,
) -> Result<Option<Genome>> {
    if !config.tuning.is_on() {
        return Ok(None);
    }
    if config.tuning.is_of_engine() {
        tuned_command(&config.tuning, &[])?;
        let starting_values = vec![0.0; config.tuning.parameters.len()];
        let engine = Genome::new(config, Method::Evolution, starting_values);
        return Ok(Some(engine));
    }
    let name = &config.tuning.player;
    let Some(genome) = registry.genome_in(config, name, start)? else {
        let problem = "this player has no genome to keep its settings in";
        let fix = "name a genome file, a run, champion or engine:COMMAND";
        return Err(Error::argument(problem).in_file(name).fix(fix));
    };
    let network = start.network_of(&genome);
    network.map_err(|error| error.in_file(name))?;
    Ok(Some(genome))
}

/// Gives the state the players that its config names. Those that it has already are kept.
pub(super) fn find_players(
    registry: &Registry,
    start: &Position,
    state: &mut TrainingState,
) -> Result<()> {
    let config = &state.config;
    let find = |key: &str, name: &String| -> Result<Opponent> {
        let mut known = state.fixed_players();
        match known.find(|player| player.name == *name && !name.is_empty()) {
            Some(player) => Ok(player.clone()),
            None if name == THE_START && config.tuning.is_of_engine() => Ok(Opponent {
                name: name.clone(),
                genome: None,
            }),
            None => registry
                .find_opponent(config, name, start)
                .map_err(|error| error.under(key)),
        }
    };
    let names = &config.tournament.opponents;
    let opponents = names.iter().map(|name| find(OPPONENTS, name));
    let opponents = opponents.collect::<Result<_>>()?;
    state.measure_opponent = find(MEASURED, &config.measure.opponent)?;
    state.opponents = opponents;

    state.trained_against.extend(names.iter().cloned());
    state.trained_against.sort();
    state.trained_against.dedup();
    Ok(())
}

/// The lines of the config's file of openings, if it names one.
pub(super) fn load_openings(config: &Config, start: &Position) -> Result<OpeningLines> {
    let OpeningSource::File(path) = config.tournament.opening_source() else {
        return Ok(OpeningLines::default());
    };
    let key = "tournament.openings";
    let fix = "write \"random\", \"self-balanced\" or the path of a file of openings";
    plain::check_target(Path::new(path)).map_err(|error| error.under(key))?;
    let lines = read_openings(Path::new(path), start, fix).map_err(|error| error.under(key))?;
    Ok(lines.into())
}

/// What plays a state's games. Its fixed players are the opponents, and then the measured one.
pub(super) fn runner(
    registry: &Registry,
    start: &Position,
    state: &TrainingState,
) -> Result<Box<dyn GameRunner>> {
    let config = &state.config;
    let settings = config.search.settings();
    let tunes_engine = config.tuning.is_of_engine();
    if tunes_engine && registry.device.wanted() == Device::Gpu {
        return Err(Error::argument("an outside engine cannot play on a GPU")
            .at("--device gpu")
            .fix("use --device cpu"));
    }
    let mut lineup = start.lineup();
    lineup.set_device(&registry.device);
    lineup.start_engines_late(&registry.commands);
    match &state.tuned_player {
        _ if tunes_engine => lineup.set_tuned_engine(&config.tuning)?,
        Some(player) => lineup.set_tuned_player(player, settings)?,
        None => {
            // Only a run that learns has the full search, and learning fits a chance of winning.
            let tuning = Tuning::from_genes(&state.present_search_genes(), true);
            let tuning = Some(tuning).filter(|_| config.search.nodes > 0);
            lineup.set_network(&config.network, settings, tuning.unwrap_or_default())?;
        }
    }

    let keys = iter::repeat_n(OPPONENTS, state.opponents.len()).chain([MEASURED]);
    for (key, opponent) in keys.zip(state.fixed_players()) {
        let added = if tunes_engine && opponent.name == THE_START {
            lineup.add_tuned_engine()
        } else {
            let player = registry.opponent(opponent);
            player.and_then(|player| lineup.add(&player.source, player.settings(settings)))
        };
        added.map_err(|error| error.under(key))?;
    }

    // A GPU that was asked for must be able to play the genomes' games, in every generation.
    let mut conditions = measure_conditions(config);
    conditions.keeps_games = config.learning.kind != LearningKind::None;
    lineup.check_device(&[Participant::Genes(&[])], &conditions)?;
    Ok(lineup)
}

impl Registry {
    /// Allows the commands that the user has typed among the flags that made this config.
    pub(crate) fn allow_typed_engines(&self, builder: &ConfigBuilder, config: &Config) {
        for (key, name) in players_of(config) {
            if let Some(command) = command_of(self, &name).filter(|_| builder.has_flag_for(key)) {
                self.commands.allow(command);
            }
        }
    }

    /// Fails unless the user allows every engine that a run meets in `generation` or later.
    pub(crate) fn check_engines_allowed(&self, config: &Config, generation: u32) -> Result<()> {
        for name in players_after(config, generation)? {
            if let Some(command) = command_of(self, &name) {
                let allowed = self.commands.check(&command);
                allowed.map_err(|error| error.under(key_of(config, &name)))?;
            }
        }
        Ok(())
    }

    /// Like [`Self::check_engines_allowed`], and starts each once, so that one which cannot start
    /// shows before any file is written.
    pub(crate) fn try_engines(&self, config: &Config, generation: u32) -> Result<()> {
        self.check_engines_allowed(config, generation)?;
        for name in players_after(config, generation)? {
            if command_of(self, &name).is_some() {
                let engine = self.player(&name)?;
                let settings = engine.settings(config.search.settings());
                let mut lineup = self.start(&config.setup())?.lineup();
                let started = lineup.add(&engine.source, settings);
                started.map_err(|error| error.under(key_of(config, &name)))?;
            }
        }
        Ok(())
    }
}

/// The players of one stage of a run, each after its key. An engine that the run tunes is among
/// them, with its starting values.
fn players_of(config: &Config) -> Vec<(&'static str, String)> {
    let mut players = Vec::new();
    if config.tuning.is_of_engine() {
        players.push((TUNED, config.tuning.player_with(&[])));
    }
    let opponents = config.tournament.opponents.iter();
    players.extend(opponents.map(|name| (OPPONENTS, name.clone())));
    players.push((MEASURED, config.measure.opponent.clone()));
    players
}

/// The key that names this player.
fn key_of(config: &Config, player: &str) -> &'static str {
    let mut players = players_of(config).into_iter();
    let found = players.find(|(_, name)| name == player);
    found.map_or("stages", |(key, _)| key)
}

/// The names of the players that a run with this config meets after `generation`.
pub(crate) fn players_after(config: &Config, generation: u32) -> Result<Vec<String>> {
    let stages = config.stages()?;
    let has_ended = |next: &Config| {
        let last_change = next.changes.last();
        last_change.is_some_and(|change| change.generation < generation)
    };
    let ended = stages[1..].iter().filter(|next| has_ended(next)).count();
    let players = stages[ended..].iter().flat_map(players_of);
    let mut names: Vec<String> = players.map(|(_, name)| name).collect();
    names.sort();
    names.dedup();
    Ok(names)
}

/// The command that a player of this name starts, if it is an outside engine.
pub(crate) fn command_of(registry: &Registry, player: &str) -> Option<String> {
    let name = PlayerName::parse(player).map_or(player, |parsed| parsed.name);
    match registry.built_in_player(name)? {
        Source::Engine(command) => Some(command),
        _ => None,
    }
}

/// Whether a player's moves depend on the position and the seed alone.
pub(crate) fn is_reproducible(registry: &Registry, player: &str) -> bool {
    let limit = PlayerName::parse(player).ok().and_then(|name| name.limit);
    !limit.is_some_and(Limit::is_timed) && command_of(registry, player).is_none()
}
