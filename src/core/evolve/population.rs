//! Arithmetic on whole populations. Sums run genome by genome, so their order is fixed.

use super::Genes;
use crate::core::eval::GENE_LIMIT;
use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;

/// A value as a gene: finite and within the limit.
pub(super) fn gene(value: f64) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        (value as f32).clamp(-GENE_LIMIT, GENE_LIMIT)
    }
}

pub(super) fn widen(genes: &[f32]) -> Array1<f64> {
    ArrayView1::from(genes).mapv(f64::from)
}

pub(super) fn narrow(values: &Array1<f64>) -> Genes {
    values.iter().map(|&value| gene(value)).collect()
}

/// The genomes' indices, fittest first and earliest among equals.
pub(crate) fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

pub(crate) fn mean<'a>(mut genomes: impl ExactSizeIterator<Item = &'a Genes>) -> Genes {
    let count = genomes.len() as f64;
    let Some(mut sum) = genomes.next().map(|genes| widen(genes)) else {
        return Genes::new();
    };
    genomes.for_each(|genes| {
        sum.zip_mut_with(&ArrayView1::from(genes), |sum, &gene| {
            *sum += f64::from(gene)
        })
    });
    narrow(&(sum / count))
}

/// The root mean square of the genes' standard deviations across the population.
pub(crate) fn diversity(genomes: &[Genes]) -> f64 {
    let centre = widen(&mean(genomes.iter()));
    let square = |genes: &Genes| {
        (widen(genes) - &centre)
            .iter()
            .map(|gap| gap * gap)
            .sum::<f64>()
    };
    let squares: f64 = genomes
        .par_iter()
        .map(square)
        .collect::<Vec<_>>()
        .iter()
        .sum();
    (squares / (genomes.len() * centre.len()).max(1) as f64).sqrt()
}
