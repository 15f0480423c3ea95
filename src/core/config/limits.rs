//! The range of every number, and the keys that must agree.

use super::{Board, Config, Format, GameKind, Network, StrategyKind};
use crate::{
    Error, ErrorKind, Result,
    core::search::MAX_BEAM,
    games::gomoku::rules::{MAX_SIZE, MIN_SIZE},
};
use std::{fmt::Display, ops::RangeInclusive};

/// TOML's integers are signed.
pub(crate) const MAX_SEED: u64 = i64::MAX as u64;
pub(crate) const MAX_GENERATIONS: u32 = 1_000_000;
const MAX_POPULATION: usize = 4096;
const MAX_GAMES: usize = 1_000_000;

fn refuse(key: &str, problem: impl Into<String>, fix: impl Into<String>) -> Result<()> {
    Err(Error::new(ErrorKind::Config, problem).at(key).fix(fix))
}

fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    refuse(
        key,
        format!("{value} is out of range"),
        format!("write a number from {} to {}", range.start(), range.end()),
    )
}

impl Network {
    pub(crate) fn check_limits(&self) -> Result<()> {
        within("network.hidden", self.hidden, 1..=256)?;
        within("network.tuple_length", self.tuple_length, 1..=6)?;
        within("network.phases", self.phases, 1..=16)
    }
}

impl Config {
    pub(crate) fn check_limits(&self) -> Result<()> {
        let Self {
            population,
            tournament,
            selection,
            mutation,
            ..
        } = self;
        within("seed", self.seed, 0..=MAX_SEED)?;
        within("generations", self.generations, 1..=MAX_GENERATIONS)?;
        within("board.size", self.board.size, MIN_SIZE..=MAX_SIZE)?;
        self.network.check_limits()?;
        within("population.size", population.size, 2..=MAX_POPULATION)?;
        within(
            "population.initial_sigma",
            population.initial_sigma,
            0.0..=100.0,
        )?;
        within("search.depth", self.search.depth, 1..=12)?;
        within("search.beam", self.search.beam, 0..=MAX_BEAM)?;
        within("tournament.sample", tournament.sample, 2..=MAX_POPULATION)?;
        within("tournament.rounds", tournament.rounds, 1..=10_000)?;
        within("tournament.opening_plies", tournament.opening_plies, 0..=40)?;
        within("tournament.epsilon", tournament.epsilon, 0.0..=1.0)?;
        within("tournament.hall_of_fame", tournament.hall_of_fame, 0..=64)?;
        within("tournament.opponents", tournament.opponents.len(), 0..=64)?;
        within(
            "strategy.learning_rate",
            self.strategy.learning_rate,
            0.0..=100.0,
        )?;
        within("selection.parents", selection.parents, 1..=MAX_POPULATION)?;
        within(
            "selection.tournament_size",
            selection.tournament_size,
            1..=MAX_POPULATION,
        )?;
        within("selection.elites", selection.elites, 0..=MAX_POPULATION)?;
        within("mutation.rate", mutation.rate, 0.0..=1.0)?;
        within("mutation.sigma", mutation.sigma, 0.0..=100.0)?;
        within("mutation.final_sigma", mutation.final_sigma, 0.0..=100.0)?;
        within(
            "mutation.decay_generations",
            mutation.decay_generations,
            0..=MAX_GENERATIONS,
        )?;
        within("mutation.weight_decay", mutation.weight_decay, 0.0..=1.0)?;
        within("challenge.games", self.challenge.games, 2..=MAX_GAMES)?;
        within("measure.games", self.measure.games, 0..=MAX_GAMES)?;
        within("measure.every", self.measure.every, 1..=MAX_GENERATIONS)?;
        within("stop.plateau", self.stop.plateau, 0..=MAX_GENERATIONS)?;
        within("stop.target_score", self.stop.target_score, 0.0..=1.0)?;
        self.check_agreement()
    }

    fn check_agreement(&self) -> Result<()> {
        let Self {
            population,
            tournament,
            ..
        } = self;
        if self.game != GameKind::Gomoku && self.board != Board::default() {
            let key = if self.board.size == Board::default().size {
                "board.rule"
            } else {
                "board.size"
            };
            return refuse(
                key,
                format!("{} has no choice of board", self.game),
                "remove the key",
            );
        }
        if self.strategy.kind == StrategyKind::Antithetic && population.size % 2 == 1 {
            return refuse(
                "population.size",
                "the antithetic strategy samples in pairs",
                "write an even number",
            );
        }
        if self.strategy.kind != StrategyKind::Genetic && self.mutation.sigma == 0.0 {
            return refuse(
                "mutation.sigma",
                "this strategy cannot sample with a step size of 0",
                "write a number above 0",
            );
        }
        if tournament.format == Format::Sampled && tournament.sample % 2 == 1 {
            return refuse(
                "tournament.sample",
                "each genome meets as many on either side of it",
                "write an even number",
            );
        }
        if tournament.format == Format::None
            && tournament.opponents.is_empty()
            && tournament.hall_of_fame == 0
        {
            let fix =
                "set tournament.opponents or tournament.hall_of_fame, or choose another format";
            return refuse("tournament.format", "nobody would play", fix);
        }
        if self.stop.target_score > 0.0 && self.measure.games == 0 {
            return refuse(
                "stop.target_score",
                "no score is measured",
                "set measure.games above 0",
            );
        }
        Ok(())
    }
}
