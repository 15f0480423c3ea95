//! A built-in network laid out as named arrays, for people and other programs to read.

use ndarray::{ArrayD, arr1};

pub(crate) type Tensors = Vec<(&'static str, ArrayD<f32>)>;

pub(crate) trait NetworkLayout: Send + Sync {
    /// The width of each layer, from the inputs to the output.
    fn layers(&self) -> Vec<usize>;

    /// The weights that the genes stand for. `docs/networks.md` says how they give a score.
    fn tensors(&self, genes: &[f32]) -> Tensors;
}

pub(crate) fn vector(values: &[f32]) -> ArrayD<f32> {
    arr1(values).into_dyn()
}
