//! The genetic algorithm: elites survive, and the rest are crossed and mutated children.
//!
//! Its memory is each genome's mutation step size.

use super::{
    Genes, Origin, State, Strategy, crossover::Crossover, mutation::Mutate, population,
    selection::Select,
};
use crate::core::random::Streams;
use rayon::prelude::*;

pub(crate) struct Genetic {
    pub elites: usize,
    /// How many of the fittest make up the mean that [`Strategy::tell`] returns.
    pub best: usize,
    pub selection: Box<dyn Select>,
    pub crossover: Box<dyn Crossover>,
    /// The share of each gene that a child loses. Without it, genes that selection barely feels drift
    /// outwards until their units saturate.
    pub weight_decay: f32,
    pub mutation: Box<dyn Mutate>,
}

impl Strategy for Genetic {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let sigma = self.mutation.first_sigma();
        let genome = |index: usize| {
            let mut stream = streams.get(index as u64);
            if origin.saved.is_empty() {
                return origin.random_genes(&mut stream);
            }
            let mut genes = origin.saved[index % origin.saved.len()].clone();
            if index >= origin.saved.len() {
                self.mutation.mutate(&mut genes, sigma, 0, &mut stream);
            }
            genes
        };
        State {
            population: (0..origin.population_size)
                .into_par_iter()
                .map(genome)
                .collect(),
            memory: vec![sigma; origin.population_size],
        }
    }

    fn tell(
        &self,
        state: &State,
        fitness: &[f64],
        generation: u32,
        streams: Streams,
    ) -> (State, Genes) {
        let ranking = population::ranking(fitness);
        let ranked = |rank: usize| {
            (
                &state.population[ranking[rank]],
                state.memory[ranking[rank]],
            )
        };
        let breed = |index: usize| {
            if index < self.elites {
                return (ranked(index).0.clone(), ranked(index).1);
            }
            let mut stream = streams.get(index as u64);
            let [first, second] =
                [(); 2].map(|()| ranked(self.selection.select(ranking.len(), &mut stream)));
            let mut child = first.0.clone();
            self.crossover.cross(&mut child, second.0, &mut stream);
            child
                .iter_mut()
                .for_each(|gene| *gene *= 1.0 - self.weight_decay);
            let sigma = self.mutation.mutate(
                &mut child,
                (first.1 + second.1) / 2.0,
                generation,
                &mut stream,
            );
            (child, sigma)
        };
        let (population, memory) = (0..ranking.len()).into_par_iter().map(breed).unzip();
        let best = (0..self.best.min(ranking.len())).map(|rank| ranked(rank).0);
        (State { population, memory }, population::mean(best))
    }
}
