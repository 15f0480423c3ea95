//! Builds the strategy that a config names.

use crate::core::{
    config::{Config, CrossoverKind, MutationKind, SelectionKind, StrategyKind},
    evolve::{
        Antithetic, Cma, Covariance, Genetic, Schedule, Strategy, crossover, mutation, selection,
    },
};

pub(super) fn build(config: &Config, genes_per_neuron: usize) -> Box<dyn Strategy> {
    let mutation = &config.mutation;
    let sigma = Schedule {
        first: mutation.sigma,
        last: mutation.final_sigma,
        generations: mutation.decay_generations,
    };
    match config.strategy.kind {
        StrategyKind::Genetic => Box::new(genetic(config, sigma, genes_per_neuron)),
        StrategyKind::Antithetic => Box::new(Antithetic {
            sigma,
            learning_rate: config.strategy.learning_rate,
        }),
        StrategyKind::Cma => Box::new(Cma {
            covariance: Covariance::Full,
            first_sigma: sigma.first,
        }),
        StrategyKind::SeparableCma => Box::new(Cma {
            covariance: Covariance::Diagonal,
            first_sigma: sigma.first,
        }),
    }
}

fn genetic(config: &Config, sigma: Schedule, genes_per_neuron: usize) -> Genetic {
    let (parents, rate) = (config.selection.parents, config.mutation.rate);
    // The counts are meant for the default population, and must leave a small one room to select.
    let half = config.population.size / 2;
    Genetic {
        elites: config.selection.elites.min(half),
        best: parents.min(half),
        selection: match config.selection.kind {
            SelectionKind::Truncation => Box::new(selection::Truncation {
                parents: parents.min(half),
            }),
            SelectionKind::Tournament => Box::new(selection::Tournament {
                size: config.selection.tournament_size,
            }),
        },
        crossover: match config.crossover.kind {
            CrossoverKind::Average => Box::new(crossover::Average),
            CrossoverKind::Uniform => Box::new(crossover::Blocks { length: 1 }),
            CrossoverKind::PerNeuron => Box::new(crossover::Blocks {
                length: genes_per_neuron,
            }),
            CrossoverKind::TwoPoint => Box::new(crossover::TwoPoint),
        },
        weight_decay: config.mutation.weight_decay as f32,
        mutation: match config.mutation.kind {
            MutationKind::Gaussian => Box::new(mutation::Gaussian { rate, sigma }),
            MutationKind::SelfAdaptive => Box::new(mutation::SelfAdaptive {
                rate,
                first_sigma: sigma.first,
                least_sigma: sigma.last,
            }),
        },
    }
}
