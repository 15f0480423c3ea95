//! What the strategies that draw each generation afresh have in common.

use super::population::{Genes, to_genes};
use crate::{
    Result,
    core::{
        config::{LearningKind, Parameters, key_error, read},
        parallel,
        random::{Stream, Streams},
    },
};
use ndarray::Array1;

/// Samples have no parents, and so cannot take part in learning.
pub(super) fn refuse_learning(parameters: &Parameters) -> Result<()> {
    if read!(parameters, learning.kind) == LearningKind::None {
        return Ok(());
    }
    let problem = "this strategy samples afresh, so nothing learned would be inherited";
    let fix = "write \"genetic\", or set learning.kind to \"none\"";
    Err(key_error("strategy.kind", problem, fix))
}

/// Checks the config of a strategy that samples around a centre, in mirrored pairs or not.
pub(super) fn check(parameters: &Parameters, is_mirrored: bool) -> Result<()> {
    refuse_learning(parameters)?;
    if is_mirrored && read!(parameters, population.size) % 2 == 1 {
        let problem = "this strategy samples in pairs";
        return Err(key_error(
            "population.size",
            problem,
            "write an even number",
        ));
    }
    if read!(parameters, mutation.sigma) == 0.0 {
        let problem = "this strategy cannot sample with a step size of 0";
        return Err(key_error(
            "mutation.sigma",
            problem,
            "write a number above 0",
        ));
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
