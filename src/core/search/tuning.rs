//! The margins and reductions of the full search. They have no gradient, so they are evolved.
//!
//! Each setting has a gene, which multiplies its starting value by `exp(gene)`. So genes of zero
//! give the starting values, which were chosen by hand, and no setting can change its sign.

use serde::Serialize;

/// No gene counts for more than this, which keeps every margin finite.
const LARGEST_GENE: f32 = 4.0;
/// Blending leaves the search at least half the say.
const LARGEST_SHARE: f32 = 0.5;

/// Margins and gaps are in log-odds of winning, and depths and reductions in plies. A `growth` is
/// what its setting gains with each ply of depth. The functions that read them say what they do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Tuning {
    /// Whether scores are log-odds of winning. If not, nothing that needs a margin or a gap is used.
    #[serde(skip)]
    pub(super) gives_chance: bool,
    pub(super) futility_margin: f32,
    pub(super) futility_growth: f32,
    /// What a threat adds to the margin of futility pruning.
    pub(super) threatened_futility_margin: f32,
    pub(super) forcing_reduction: f32,
    /// The part of every reduction that is let off.
    pub(super) reduction_allowance: f32,
    pub(super) late_moves: f32,
    pub(super) late_moves_growth: f32,
    pub(super) rank_gap: f32,
    pub(super) rank_gap_growth: f32,
    pub(super) reduction_by_order: f32,
    pub(super) reduction_by_rank: f32,
    /// What is left of a reduction on the principal variation.
    pub(super) principal_share: f32,
    pub(super) cut_node_reduction: f32,
    pub(super) defence_plies: f32,
    pub(super) forcing_plies: f32,
    pub(super) history_weight: f32,
    pub(super) history_step: f32,
    pub(super) continuation_weight: f32,
    pub(super) killer_bonus: f32,
    /// The most forcing moves in a row that the search by forcing moves plays.
    pub(super) forcing_moves: f32,
    /// The share of a move's nodes that one run of threat search may use.
    pub(super) proof_share: f32,
    pub(super) countermove_bonus: f32,
    pub(super) threat_plies: f32,
    #[serde(flatten)]
    pub(super) tolls: Option<Tolls>,
    #[serde(flatten)]
    pub(super) blending: Option<Blending>,
}

/// The settings of `full::tolls`, in plies. They are not evolved, and each is its own gene, so that
/// a missing gene turns it off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Tolls {
    pub exchange_rebate: f32,
    pub toll_of_new_node: f32,
    pub toll_by_moves: f32,
    pub toll_above_beta: f32,
    pub toll_below_beta: f32,
}

impl Tolls {
    const GENES: usize = 5;

    fn from_genes(genes: &[f32]) -> Option<Self> {
        let gene = |index| own_gene(genes, index, LARGEST_GENE);
        (!genes.is_empty()).then(|| Self {
            exchange_rebate: gene(0),
            toll_of_new_node: gene(1),
            toll_by_moves: gene(2),
            toll_above_beta: gene(3),
            toll_below_beta: gene(4),
        })
    }
}

/// The settings of `full::blending`. Like the tolls, they are not evolved, and each is its own gene.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Blending {
    pub estimate_share: f32,
    pub rank_share: f32,
}

impl Blending {
    const GENES: usize = 2;

    fn from_genes(genes: &[f32]) -> Option<Self> {
        let gene = |index| own_gene(genes, index, LARGEST_SHARE);
        (!genes.is_empty()).then(|| Self {
            estimate_share: gene(0),
            rank_share: gene(1),
        })
    }
}

/// A setting that is its own gene, held from 0 to `most`.
fn own_gene(genes: &[f32], index: usize, most: f32) -> f32 {
    genes.get(index).map_or(0.0, |gene| gene.clamp(0.0, most))
}

impl Tuning {
    /// The genes that a tuning run evolves.
    pub(crate) const GENES: usize = 23;
    /// Those of the tolls come after them, and then those of blending.
    pub(crate) const MOST_GENES: usize = Self::GENES + Tolls::GENES + Blending::GENES;

    /// Those of a genome's search genes that a tuning run leaves as they are.
    pub(crate) fn fixed_genes(genes: &[f32]) -> &[f32] {
        genes.get(Self::GENES..).unwrap_or_default()
    }

    /// These settings, with those of `other` that a tuning run leaves as they are.
    pub(super) fn with_fixed_of(self, other: Self) -> Self {
        Self {
            tolls: other.tolls,
            blending: other.blending,
            ..self
        }
    }

    /// Missing genes count as zero. Stored genomes depend on this order and these starting values,
    /// so a new setting goes at the end.
    pub(crate) fn from_genes(genes: &[f32], gives_chance: bool) -> Self {
        let fixed = Self::fixed_genes(genes);
        let tolls = Tolls::from_genes(fixed);
        let blending = Blending::from_genes(fixed.get(Tolls::GENES..).unwrap_or_default());
        let mut genes = genes.iter();
        let mut from = |start: f32| match genes.next() {
            Some(gene) => start * libm::expf(gene.min(LARGEST_GENE)),
            None => start,
        };
        Self {
            gives_chance,
            futility_margin: from(0.2),
            futility_growth: from(0.3),
            threatened_futility_margin: from(1.0),
            forcing_reduction: from(0.5),
            reduction_allowance: from(0.5),
            late_moves: from(3.0),
            late_moves_growth: from(2.0),
            rank_gap: from(2.0),
            rank_gap_growth: from(0.6),
            reduction_by_order: from(0.25),
            reduction_by_rank: from(0.4),
            principal_share: from(0.7),
            cut_node_reduction: from(0.5),
            defence_plies: from(0.6),
            forcing_plies: from(1.0),
            history_weight: from(0.5),
            history_step: from(0.03),
            continuation_weight: from(1.0),
            killer_bonus: from(0.5),
            forcing_moves: from(6.0),
            proof_share: from(0.03),
            countermove_bonus: from(0.5),
            threat_plies: from(0.8),
            tolls,
            blending,
        }
    }
}

impl Default for Tuning {
    /// The starting values, for an evaluator that gives no chance of winning.
    fn default() -> Self {
        Self::from_genes(&[], false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gene_has_a_setting_and_no_other_does() {
        for index in 0..=Tuning::MOST_GENES {
            let mut genes = [0.0; Tuning::MOST_GENES + 1];
            let before = Tuning::from_genes(&genes, false);
            genes[index] = 0.5;
            let has_effect = Tuning::from_genes(&genes, false) != before;
            assert_eq!(has_effect, index < Tuning::MOST_GENES);
        }
    }
}
