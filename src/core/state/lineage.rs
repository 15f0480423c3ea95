//! How each genome of a generation did, and where it came from.

/// One genome of one generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Descent {
    pub fitness: f64,
    /// Its parents' places in the generation before, if its strategy has parents.
    pub parents: Vec<usize>,
}
