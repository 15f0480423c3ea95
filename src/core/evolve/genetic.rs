//! The genetic algorithm: the elites survive, and the rest are crossed and mutated children.
//!
//! Its memory is each genome's mutation step size.

use super::{
    crossover::Crossover,
    mutation::Mutation,
    operators::Operators,
    population::{self, Genes},
    selection::Selection,
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        parameters::Parameters,
        random::{Stream, Streams},
    },
};
use rand::seq::SliceRandom;
use rayon::prelude::*;

pub(super) struct Genetic {
    /// How many of the fittest go on unchanged.
    pub elites: usize,
    /// How many of the fittest make up the mean of an [`Update`].
    pub mean_of: usize,
    pub selection: Box<dyn Selection>,
    pub crossover: Box<dyn Crossover>,
    /// The share of each gene that a child loses. Without it, genes that selection barely feels
    /// drift outwards until their units saturate.
    pub weight_decay: f32,
    pub mutation: Box<dyn Mutation>,
}

/// A genome of the next generation.
struct Child {
    genes: Genes,
    sigma: f64,
    parents: Vec<usize>,
}

pub(super) fn build(parameters: &Parameters, operators: &Operators) -> Result<Box<dyn Strategy>> {
    Ok(Box::new(Genetic {
        elites: parameters.count("selection.elites")?,
        mean_of: parameters.count("selection.parents")?,
        selection: operators.selection(parameters)?,
        crossover: operators.crossover(parameters)?,
        weight_decay: parameters.number("mutation.weight_decay")? as f32,
        mutation: operators.mutation(parameters)?,
    }))
}

impl Genetic {
    /// Selects two parents, crosses them and mutates the child.
    fn breed(
        &self,
        state: &State,
        ranking: &[usize],
        generation: u32,
        stream: &mut Stream,
    ) -> Child {
        let mut select = || {
            let rank = self.selection.select(ranking.len(), stream);
            ranking[rank.min(ranking.len() - 1)]
        };
        let first = select();
        let mut parents = vec![first];
        if self.crossover.uses_other_parent() {
            parents.push(select());
        }
        let second = parents[parents.len() - 1];

        let mut genes = state.population[first].clone();
        self.crossover
            .cross(&mut genes, &state.population[second], stream);
        for gene in &mut genes {
            *gene *= 1.0 - self.weight_decay;
        }

        let inherited_sigma = (state.memory[first] + state.memory[second]) / 2.0;
        let sigma = self
            .mutation
            .mutate(&mut genes, inherited_sigma, generation, stream);
        Child {
            genes,
            sigma,
            parents,
        }
    }
}

impl Strategy for Genetic {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let sigma = self.mutation.first_sigma();
        let genome = |index: usize| {
            let mut stream = streams.get(index as u64);
            if origin.saved.is_empty() {
                return origin.random_genes(&mut stream);
            }
            // Each saved genome appears once as it is, and mutated copies fill the population.
            let mut genes = origin.saved[index % origin.saved.len()].clone();
            if index >= origin.saved.len() {
                self.mutation.mutate(&mut genes, sigma, 0, &mut stream);
            }
            genes
        };
        let population = (0..origin.population_size)
            .into_par_iter()
            .map(genome)
            .collect();
        State::new(population, vec![sigma; origin.population_size])
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let mut ranking = population::ranking(fitness);
        if !self.selection.uses_fitness() {
            ranking.sort_unstable();
            // The low indices belong to the children.
            ranking.shuffle(&mut streams.get(u64::MAX));
        }
        // The counts are meant for the usual population, and must leave a small one room to select.
        let half = ranking.len() / 2;
        let elites = self.elites.min(half);

        let child = |index: usize| {
            if index >= elites {
                return self.breed(state, &ranking, generation, &mut streams.get(index as u64));
            }
            let elite = ranking[index];
            Child {
                genes: state.population[elite].clone(),
                sigma: state.memory[elite],
                parents: vec![elite],
            }
        };
        let children: Vec<Child> = (0..ranking.len()).into_par_iter().map(child).collect();

        let fittest = &ranking[..self.mean_of.min(half).max(1)];
        let mean = population::mean(fittest.iter().map(|&index| &state.population[index]));
        let mut update = Update::new(State::new(Vec::new(), Vec::new()), mean);
        for child in children {
            update.state.population.push(child.genes);
            update.state.memory.push(child.sigma);
            update.parents.push(child.parents);
        }
        update
    }

    fn accepts(&self, state: &State) -> bool {
        state.memory.len() == state.population.len()
    }
}
