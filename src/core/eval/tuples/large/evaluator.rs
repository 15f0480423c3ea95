//! A large tuple network in the form that plays.

use super::{LargeTupleBoard, UNIT, View, hidden::HiddenWeights, layout::Layout};
use crate::core::{
    eval::{
        Evaluator, Score,
        kernel::{clamp_magnitude, round},
        model::sanitize_genes,
    },
    game::{Game, Side},
    simd,
};
use std::{marker::PhantomData, sync::Arc};

/// The largest weight. Weights take 16 bits, so that more of them stay in the cache.
const WEIGHT_LIMIT: f32 = 31.0;

/// Scores positions with one genome's weights. Clones share them.
#[derive(Clone, Debug)]
pub(crate) struct LargeTupleEvaluator<B> {
    layout: Arc<Layout>,
    /// All tables end to end, scaled by [`UNIT`].
    pub(super) weights: Arc<[i16]>,
    pub(super) hidden: Arc<HiddenWeights>,
    bonus: Option<PieceBonus>,
    board: PhantomData<B>,
}

/// A training game's liking for pieces. It counts from the root of the search, so a search's value
/// holds the bonus for what its own line gains, and no more.
#[derive(Clone, Copy, Debug)]
struct PieceBonus {
    per_piece: Score,
    root_side: Side,
    root_lead: Score,
}

impl<B> LargeTupleEvaluator<B> {
    pub(super) fn new(layout: Arc<Layout>, genes: &[f32]) -> Self {
        let genes = sanitize_genes(genes, layout.gene_count());
        let (tables, hidden) = genes.split_at(layout.table_genes);
        let rounded: Vec<i16> = tables
            .iter()
            .map(|&gene| round(clamp_magnitude(gene, WEIGHT_LIMIT) * UNIT) as i16)
            .collect();

        let mut weights = Vec::with_capacity(layout.weight_count);
        let mut rest = rounded.as_slice();
        for (table, phases) in &layout.tables {
            for _ in 0..*phases {
                weights.extend(table.genes.iter().map(|&gene| rest[usize::from(gene)]));
                rest = &rest[table.gene_count..];
            }
        }
        Self {
            hidden: Arc::new(HiddenWeights::new(&layout.hidden, hidden)),
            layout,
            weights: weights.into(),
            bonus: None,
            board: PhantomData,
        }
    }

    /// The score of these pieces at this stage.
    #[inline(always)]
    pub(super) fn sum(&self, view: View, stage: usize) -> Score {
        simd::dispatch(
            #[inline(always)]
            || {
                let entries = self.layout.entries(view);
                let starts = &self.layout.starts[stage].weights;
                let weights = &*self.weights;
                let mut sum = self.hidden.score(view, stage);
                for (&start, &entry) in starts.iter().zip(&entries.0) {
                    sum += Score::from(weights[start as usize + usize::from(entry)]);
                }
                sum
            },
        )
    }
}

impl<B: LargeTupleBoard> Evaluator<B::Game> for LargeTupleEvaluator<B> {
    #[inline]
    fn score(&mut self, position: &B::Game) -> Score {
        let view = B::view(position);
        let score = self.sum(view, B::stage(position));
        let Some(bonus) = self.bonus else {
            return score;
        };
        let lead_at_root = if position.side_to_move() == bonus.root_side {
            bonus.root_lead
        } else {
            -bonus.root_lead
        };
        score + bonus.per_piece * (view.lead() - lead_at_root)
    }

    fn set_piece_bonus(&mut self, root: &B::Game, bonus: f32) {
        self.bonus = (bonus != 0.0).then(|| PieceBonus {
            per_piece: round(clamp_magnitude(bonus, WEIGHT_LIMIT) * UNIT),
            root_side: root.side_to_move(),
            root_lead: B::view(root).lead(),
        });
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
