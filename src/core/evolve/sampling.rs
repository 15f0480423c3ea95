//! What the strategies that draw each generation afresh have in common, and the simplest of
//! them: random search.

use super::{
    operators::Operators,
    population::{Genes, ranking, to_genes},
    strategy::{Origin, State, Strategy, Update},
};
use crate::{
    Result,
    core::{
        config::{LearningKind, Parameters, read, refuse},
        parallel,
        random::{Stream, Streams},
    },
};
use ndarray::Array1;

/// Samples have no parents, and so cannot take part in learning.
fn refuse_learning(parameters: &Parameters) -> Result<()> {
    if read!(parameters, learning.kind) == LearningKind::None {
        return Ok(());
    }
    let problem = "this strategy samples afresh, so nothing learned would be inherited";
    let fix = "write \"genetic\", or set learning.kind to \"none\"";
    refuse("strategy.kind", problem, fix)
}

/// Checks the config of a strategy that samples around a centre, in mirrored pairs or not.
pub(super) fn check(parameters: &Parameters, is_mirrored: bool) -> Result<()> {
    refuse_learning(parameters)?;
    if is_mirrored && read!(parameters, population.size) % 2 == 1 {
        let problem = "this strategy samples in pairs";
        return refuse("population.size", problem, "write an even number");
    }
    if read!(parameters, mutation.sigma) == 0.0 {
        let problem = "this strategy cannot sample with a step size of 0";
        return refuse("mutation.sigma", problem, "write a number above 0");
    }
    Ok(())
}

/// A population of pairs, `centre + offset` and `centre - offset`, with an offset drawn for each.
pub(super) fn mirrored_pairs(
    centre: &Array1<f64>,
    size: usize,
    streams: Streams,
    draw_offset: &(dyn Fn(&mut Stream) -> Array1<f64> + Sync),
) -> Vec<Genes> {
    let pair = |index: usize| {
        let offset = draw_offset(&mut streams.get(index as u64));
        [to_genes(&(centre + &offset)), to_genes(&(centre - &offset))]
    };
    parallel::map(0..size / 2, pair).into_flattened()
}

/// A control, which shows what inheritance adds.
///
/// Every generation is drawn afresh, as the first was, and its best guess is its fittest genome.
/// It has no memory. Only the trainer's challenge keeps the best genome so far.
struct RandomSearch {
    /// The standard deviation of the genes.
    sigma: f64,
}

pub(super) fn build_random_search(
    parameters: &Parameters,
    _: &Operators,
) -> Result<Box<dyn Strategy>> {
    refuse_learning(parameters)?;
    let sigma = read!(parameters, population.initial_sigma);
    Ok(Box::new(RandomSearch { sigma }))
}

impl Strategy for RandomSearch {
    fn start(&self, origin: &Origin, streams: Streams) -> State {
        let genome = |index: usize| match origin.saved.get(index) {
            Some(genes) => genes.clone(),
            None => origin.random_genes(&mut streams.get(index as u64)),
        };
        State::new(parallel::map(0..origin.population_size, genome), Vec::new())
    }

    fn tell(&self, state: &State, fitness: &[f64], _generation: u32, streams: Streams) -> Update {
        let fittest = state.population[ranking(fitness)[0]].clone();
        let origin = Origin::random(fitness.len(), state.gene_count(), self.sigma);
        Update::new(self.start(&origin, streams), fittest)
    }
}
