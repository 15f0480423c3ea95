//! Arithmetic on whole populations. Sums run genome by genome, so their order is fixed.

use crate::core::{eval::GENE_LIMIT, parallel};
use ndarray::{Array1, ArrayView1};
use std::ops::Range;

/// One genome's genes.
pub type Genes = Vec<f32>;

/// A value as a gene: finite and within the limit.
#[inline]
pub(crate) fn to_gene(value: f64) -> f32 {
    if value.is_nan() {
        return 0.0;
    }
    (value as f32).clamp(-GENE_LIMIT, GENE_LIMIT)
}

/// Whether every value is a number within ± `limit`.
pub(crate) fn is_within(values: &[f32], limit: f32) -> bool {
    // No early exit, so that the loop vectorises.
    let fits = values.iter().map(|value| value.abs() <= limit);
    fits.fold(true, |all, one| all & one)
}

/// Genes in double precision, in which the strategies calculate.
pub(super) fn to_doubles(genes: &[f32]) -> Array1<f64> {
    ArrayView1::from(genes).mapv(f64::from)
}

pub(super) fn to_genes(values: &Array1<f64>) -> Genes {
    values.iter().map(|&value| to_gene(value)).collect()
}

/// The genomes' indices, fittest first and earliest among equals.
pub(crate) fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

/// The mean of each gene.
pub(crate) fn mean<'a>(mut genomes: impl ExactSizeIterator<Item = &'a Genes>) -> Genes {
    let count = genomes.len() as f64;
    let Some(first) = genomes.next() else {
        return Genes::new();
    };
    let mut sums = to_doubles(first);
    for genes in genomes {
        for (sum, &gene) in sums.iter_mut().zip(genes) {
            *sum += f64::from(gene);
        }
    }
    to_genes(&(sums / count))
}

/// The root mean square of the genes' standard deviations across the population.
pub(crate) fn diversity(genomes: &[Genes]) -> f64 {
    let centre = mean(genomes.iter());
    let squared_distance = |genes: &Genes| -> f64 {
        let pairs = genes.iter().zip(&centre);
        let gaps = pairs.map(|(&gene, &mean)| f64::from(gene) - f64::from(mean));
        gaps.map(|gap| gap * gap).sum()
    };
    let distances = parallel::map(genomes, squared_distance);
    let gene_count = (genomes.len() * centre.len()).max(1);
    (distances.iter().sum::<f64>() / gene_count as f64).sqrt()
}

/// Cuts a range into at most so many parts, whose lengths differ by at most one. None is empty.
pub(crate) fn split_evenly(
    whole: Range<usize>,
    parts: usize,
) -> impl Iterator<Item = Range<usize>> {
    let parts = parts.min(whole.len());
    let boundary = move |part: usize| whole.start + part * (whole.end - whole.start) / parts;
    (0..parts).map(move |part| boundary(part)..boundary(part + 1))
}
