//! The genetic algorithm: the elites survive, and the rest are crossed and mutated children.
//!
//! The population may be split into islands, which breed apart and so can explore different ideas.
//! They lie in a ring, and at a migration copies of each island's fittest genomes move to the next.
//! Selection may also wait for several generations, and judge them together.
//!
//! Its memory is each genome's mutation step size. While selection waits, the sum of each genome's
//! fitness so far follows.

use super::{
    operators::{Crossover, Mutation, Operators, Selection},
    population::{self, Genes, split_evenly},
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{IslandKeys, Parameters, read},
        parallel,
        random::{Stream, Streams},
    },
};
use rand::seq::SliceRandom;
use std::ops::Range;

struct Genetic {
    /// How many of each island's fittest go on unchanged.
    elites: usize,
    /// How many of the fittest make up the mean of an [`Update`].
    mean_of: usize,
    selection: Box<dyn Selection>,
    /// The generations from one selection to the next.
    selects_every: u32,
    crossover: Box<dyn Crossover>,
    /// The chance that a child has two parents.
    crossover_probability: f64,
    /// The share of each gene that a child loses. Without it, genes that selection barely feels
    /// drift outwards until their units saturate.
    weight_decay: f32,
    mutation: Box<dyn Mutation>,
    islands: IslandKeys,
}

/// A genome of the next generation: its genes, its step size and its parents.
type Child = (Genes, f64, Vec<usize>);

pub(super) fn build(parameters: &Parameters, operators: &Operators) -> Result<Box<dyn Strategy>> {
    let crossover = operators.crossover(parameters)?;
    let crossover_probability = if crossover.uses_other_parent() {
        read!(parameters, crossover.probability)
    } else {
        1.0
    };
    Ok(Box::new(Genetic {
        elites: read!(parameters, selection.elites),
        mean_of: read!(parameters, selection.parents),
        selection: operators.selection(parameters)?,
        selects_every: read!(parameters, selection.every),
        crossover,
        crossover_probability,
        weight_decay: read!(parameters, mutation.weight_decay) as f32,
        mutation: operators.mutation(parameters)?,
        islands: parameters.noting("islands.count").islands.clone(),
    }))
}

/// Whether something that happens once in so many generations follows this one, counted from 0.
fn is_due(generation: u32, every: u32) -> bool {
    (u64::from(generation) + 1).is_multiple_of(every.into())
}

impl Genetic {
    /// One island's genomes, the fittest first.
    fn rank(&self, island: Range<usize>, fitness: &[f64], stream: &mut Stream) -> Vec<usize> {
        let mut genomes: Vec<usize> = island.clone().collect();
        if self.selection.uses_fitness() {
            let order = population::ranking(&fitness[island]);
            genomes = order.into_iter().map(|place| genomes[place]).collect();
        } else {
            genomes.shuffle(stream);
        }
        genomes
    }

    /// Selects one parent or two, crosses them and mutates the child.
    fn breed(
        &self,
        state: &State,
        select: impl Fn(&mut Stream) -> usize,
        generation: u32,
        stream: &mut Stream,
    ) -> Child {
        let is_crossed =
            self.crossover_probability >= 1.0 || stream.uniform() < self.crossover_probability;
        let first = select(stream);
        let mut parents = vec![first];
        if is_crossed && self.crossover.uses_other_parent() {
            parents.push(select(stream));
        }
        let second = parents[parents.len() - 1];

        let mut genes = state.population[first].clone();
        if is_crossed {
            self.crossover
                .cross(&mut genes, &state.population[second], stream);
        }
        for gene in &mut genes {
            *gene *= 1.0 - self.weight_decay;
        }

        let inherited_sigma = (state.memory[first] + state.memory[second]) / 2.0;
        let sigma = self
            .mutation
            .mutate(&mut genes, inherited_sigma, generation, stream);
        (genes, sigma, parents)
    }

    /// Each island in turn: its elites, then its children, and last any migrants.
    fn next_generation(
        &self,
        state: &State,
        rankings: &[Vec<usize>],
        fitness: &[f64],
        generation: u32,
        streams: Streams,
    ) -> Vec<Child> {
        let is_migration = self.islands.count > 1 && is_due(generation, self.islands.every);
        let copy_of = |old: usize| (state.population[old].clone(), state.memory[old], vec![old]);
        let mut children = Vec::with_capacity(state.population.len());
        for (island, ranking) in rankings.iter().enumerate() {
            // The counts are meant for the usual population, and must leave a small one room to select.
            let size = ranking.len();
            let elites = self.elites.min(size / 2);
            let migrants = self.islands.migrants.min(size / 2);
            let natives = if is_migration { size - migrants } else { size };
            let source = (island + self.islands.count - 1) % self.islands.count;
            let neighbour = &rankings[source % rankings.len()];

            let ranked_fitness: Vec<f64> = ranking.iter().map(|&genome| fitness[genome]).collect();
            let select = |stream: &mut Stream| {
                let rank = self.selection.select_by_fitness(&ranked_fitness, stream);
                ranking[rank.min(size - 1)]
            };
            let first_index = children.len();
            let child = |place: usize| {
                if place < elites {
                    copy_of(ranking[place])
                } else if place < natives {
                    let mut stream = streams.get((first_index + place) as u64);
                    self.breed(state, select, generation, &mut stream)
                } else {
                    copy_of(neighbour[place - natives])
                }
            };
            children.extend(parallel::map(0..size, child));
        }
        children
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
        let size = origin.population_size;
        State::new(parallel::map(0..size, genome), vec![sigma; size])
    }

    fn tell(&self, state: &State, fitness: &[f64], generation: u32, streams: Streams) -> Update {
        let size = fitness.len();
        let mut totals = fitness.to_vec();
        for (total, earlier) in totals.iter_mut().zip(&state.memory[size..]) {
            *total += earlier;
        }

        // The low indices belong to the children.
        let mut stream = streams.get(u64::MAX);
        let rank = |island| self.rank(island, &totals, &mut stream);
        let islands = split_evenly(0..size, self.islands.count);
        let rankings: Vec<Vec<usize>> = islands.map(rank).collect();

        // The mean of genomes from different islands would be like none of them.
        let judged = &rankings[stream.below(rankings.len())];
        let fittest = &judged[..self.mean_of.min(judged.len() / 2).max(1)];
        let mean = population::mean(fittest.iter().map(|&index| &state.population[index]));

        let mut update = Update::new(State::default(), mean);
        if !is_due(generation, self.selects_every) {
            update.state.population.clone_from(&state.population);
            update.state.memory = [&state.memory[..size], &totals].concat();
            update.parents = (0..size).map(|index| vec![index]).collect();
            return update;
        }
        let children = self.next_generation(state, &rankings, &totals, generation, streams);
        (update.state.population, update.state.memory, update.parents) =
            children.into_iter().collect();
        update
    }

    fn accepts(&self, state: &State) -> bool {
        let size = state.population.len();
        [size, 2 * size].contains(&state.memory.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::{evolve::tests, random::Purpose};

    /// The genetic algorithm with these settings, and with no mutation.
    fn strategy(settings: &str) -> Box<dyn Strategy> {
        tests::strategy(&format!(
            "mutation = {{ rate = 0, weight_decay = 0 }}\n{settings}"
        ))
    }

    /// Genomes whose one gene is their index.
    fn numbered(size: usize) -> State {
        let population = (0..size).map(|index| vec![index as f32]).collect();
        State::new(population, vec![0.0; size])
    }

    fn tell(strategy: &dyn Strategy, state: &State, fitness: &[f64], generation: u32) -> Update {
        let streams = Streams::new(1, generation + 1, Purpose::Breeding);
        strategy.tell(state, fitness, generation, streams)
    }

    #[test]
    fn islands_breed_apart_until_their_fittest_migrate() {
        let strategy = strategy("islands = { count = 3, migrants = 2, every = 4 }");
        let fitness: Vec<f64> = (0..18).map(f64::from).collect();
        let from_elsewhere = |generation| {
            let update = tell(&*strategy, &numbered(18), &fitness, generation);
            let mut moves = Vec::new();
            for (child, parents) in update.parents.iter().enumerate() {
                if parents.iter().any(|parent| parent / 6 != child / 6) {
                    moves.push((update.state.population[child][0], child));
                }
            }
            moves
        };
        assert_eq!(from_elsewhere(2), []);
        let migrants = [
            (17.0, 4),
            (16.0, 5),
            (5.0, 10),
            (4.0, 11),
            (11.0, 16),
            (10.0, 17),
        ];
        assert_eq!(from_elsewhere(3), migrants);
    }

    #[test]
    fn the_crossover_probability_is_the_share_of_children_with_two_parents() {
        let strategy = strategy("crossover.probability = 0.3\nselection.elites = 0");
        let update = tell(&*strategy, &numbered(2000), &[0.5; 2000], 0);
        let children = update.parents.iter().zip(&update.state.population);
        let (crossed, copied): (Vec<_>, Vec<_>) = children.partition(|(of, _)| of.len() == 2);
        assert!((540..660).contains(&crossed.len()), "{}", crossed.len());
        assert!(copied.iter().all(|(of, genes)| genes[0] == of[0] as f32));
    }

    #[test]
    fn selection_that_waits_judges_all_the_generations_together() {
        let strategy = strategy("selection = { every = 3, parents = 1, elites = 0 }");
        let mut state = numbered(4);
        // Genome 2 wins no generation, but has the most points.
        let results = [
            [9.0, 0.0, 8.0, 0.0],
            [0.0, 9.0, 8.0, 0.0],
            [0.0, 0.0, 8.0, 9.0],
        ];
        for (generation, fitness) in (0..).zip(results) {
            assert_eq!(state.population, numbered(4).population);
            state = tell(&*strategy, &state, &fitness, generation).state;
            assert!(strategy.accepts(&state));
        }
        assert_eq!(state.population, [[2.0]; 4]);
        assert_eq!(state.memory.len(), 4);
    }
}
