//! An `Evaluator` scores positions, and a `Model` makes one from each vector of genes.

use super::Gradient;
use crate::core::{
    game::{Game, Side},
    inlined,
};

/// A position's worth in an evaluator's own units. Integers make sums exact in any order.
pub type Score = i32;

/// The search clamps an evaluator's scores to ± this, which is below the score of every win.
pub const SCORE_LIMIT: Score = 1 << 29;

/// Scores positions. Only [`Evaluator::score`] is required; the rest lets an evaluator keep state
/// and update it move by move. A clone shares the weights and has state of its own.
///
/// ```
/// use evoku::eval::{Evaluator, Score};
/// use evoku::game::{Game, othello::Othello};
///
/// /// Likes to have many moves.
/// #[derive(Clone)]
/// struct Mobility;
///
/// impl Evaluator<Othello> for Mobility {
///     fn score(&mut self, position: &Othello) -> Score {
///         position.move_count() as Score
///     }
/// }
/// assert_eq!(Mobility.score(&Othello::default()), 4);
/// ```
pub trait Evaluator<G: Game>: Clone + Send + Sync + 'static {
    /// Whether [`Evaluator::rank`] gives exactly [`Evaluator::score_after`].
    const RANK_IS_SCORE: bool = true;

    /// The worth of the current position to the side to move.
    fn score(&mut self, position: &G) -> Score;

    /// The same as [`Evaluator::score`], for a position in which the search will probably go no
    /// further. An evaluator may then skip the work that only deeper positions need.
    #[doc(hidden)]
    #[inline]
    fn score_leaf(&mut self, position: &G) -> Score {
        self.score(position)
    }

    /// Starts afresh at `position`, for searches on behalf of `root`. Call it before scoring.
    fn reset(&mut self, _position: &G, _root: Side) {}

    /// Plays a legal move, and updates any state that the evaluator keeps.
    #[inline]
    fn make(&mut self, position: &mut G, mv: G::Move) -> G::Undo {
        position.play_unchecked(mv)
    }

    /// Plays a legal move of the game itself. Neither it nor any before it will be taken back.
    #[inline]
    fn advance(&mut self, position: &mut G, mv: G::Move) {
        self.make(position, mv);
    }

    /// Takes back the last move made.
    #[inline]
    fn unmake(&mut self, position: &mut G, mv: G::Move, undo: G::Undo) {
        position.undo(mv, undo);
    }

    /// The worth, to the side that plays it, of the position after a legal move.
    #[inline]
    fn score_after(&mut self, position: &mut G, mv: G::Move) -> Score {
        let undo = self.make(position, mv);
        let score = self.score(position).saturating_neg();
        self.unmake(position, mv, undo);
        score
    }

    /// Gives each move a rank; the search tries the highest first.
    #[inline]
    fn rank(&mut self, position: &mut G, moves: &[G::Move], ranks: &mut [Score]) {
        for (&mv, rank) in inlined::zip(moves, ranks) {
            *rank = self.score_after(position, mv);
        }
    }

    /// Like [`Evaluator::rank`], but only the highest rank must be exact. The others may be
    /// estimates, as long as they stay below it.
    #[inline]
    fn rank_highest(&mut self, position: &mut G, moves: &[G::Move], ranks: &mut [Score]) {
        self.rank(position, moves, ranks);
    }

    /// For a training game: adds `bonus` to the output for each piece by which the lead of the side
    /// to move has grown since `root`. Only large tuple networks do.
    #[doc(hidden)]
    fn set_piece_bonus(&mut self, _root: &G, _bonus: f32) {}

    /// The score that stands for an output of 1.
    fn unit(&self) -> f64 {
        1.0
    }
}

/// Turns genes into evaluators.
///
/// ```
/// use evoku::eval::{Model, SigmoidNetwork};
/// use evoku::game::othello::Othello;
///
/// // A unit has a weight for each of the 64 squares, a bias and an output weight.
/// let model = SigmoidNetwork::<Othello>::new(3);
/// assert_eq!(model.genes_per_neuron(), 66);
/// assert_eq!(model.gene_count(), 3 * 66 + 1);
/// ```
pub trait Model<G: Game>: Send + Sync + 'static {
    /// What the genes become.
    type Evaluator: Evaluator<G>;

    /// How many genes a genome has.
    fn gene_count(&self) -> usize;

    /// Builds an evaluator. Missing genes count as zero and surplus ones are ignored.
    fn compile(&self, genes: &[f32]) -> Self::Evaluator;

    /// About how much memory an evaluator holds that others do not share. It decides how many are
    /// kept at once, and goes into the estimate of a run's memory. State it if an evaluator has
    /// tables that are much larger than its genes.
    fn evaluator_bytes(&self) -> usize {
        self.gene_count().saturating_mul(size_of::<f32>())
    }

    /// How many consecutive genes belong to one neuron, for per-neuron crossover.
    fn genes_per_neuron(&self) -> usize {
        1
    }

    /// How many of its first genes are weights that the whole network shares. The others must
    /// change nothing while they are zero, which they stay until `learning.start`: evolution can
    /// then tune the few before learning frees the rest.
    fn shared_genes(&self) -> usize {
        self.gene_count()
    }

    /// Its gradient, if it has one. Only then can its genomes learn.
    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        None
    }
}

/// Genes are clamped to ± this, so that no sum of them overflows.
pub(crate) const GENE_LIMIT: f32 = 1000.0;

/// Returns exactly `count` genes within the limit. A gene that is missing or NaN becomes zero.
pub(crate) fn sanitize_genes(genes: &[f32], count: usize) -> Vec<f32> {
    let mut sanitized = vec![0.0; count];
    for (slot, &gene) in sanitized.iter_mut().zip(genes) {
        *slot = if gene.is_nan() {
            0.0
        } else {
            gene.clamp(-GENE_LIMIT, GENE_LIMIT)
        };
    }
    sanitized
}

/// Hands out genes in order, and zeros after the last.
pub(crate) struct GeneReader<'a>(pub std::slice::Iter<'a, f32>);

impl GeneReader<'_> {
    pub(crate) fn next(&mut self) -> f32 {
        self.0.next().copied().unwrap_or(0.0)
    }

    pub(crate) fn take<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.next())
    }
}
