//! Genes from NumPy arrays, and from anything that NumPy makes an array of.

use crate::core::evolve::Genes;
use numpy::{
    PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};

/// The rows of an array of the shape `[n, gene_count]`.
pub(super) fn genomes(value: &Bound<'_, PyAny>, gene_count: usize) -> PyResult<Vec<Genes>> {
    let genes = floats(value, 2, gene_count)?;
    Ok(genes.chunks(gene_count).map(<[f32]>::to_vec).collect())
}

/// An array of the shape `[gene_count]`.
pub(super) fn genome(value: &Bound<'_, PyAny>, gene_count: usize) -> PyResult<Genes> {
    floats(value, 1, gene_count)
}

/// A copy of the values, row by row. Python may change the array once the GIL is released.
fn floats(value: &Bound<'_, PyAny>, dimensions: usize, gene_count: usize) -> PyResult<Vec<f32>> {
    let numpy = value.py().import("numpy")?;
    let array = numpy.call_method1("asarray", (value,))?;
    let array = array.cast::<PyUntypedArray>()?;
    if array.dtype().kind() != b'f' {
        let found = array.dtype();
        let problem = format!("genes must be floats, such as float32, not {found}");
        return Err(PyTypeError::new_err(problem));
    }

    let shape = array.shape();
    if shape.len() != dimensions || shape.last() != Some(&gene_count) {
        let rows = if dimensions == 2 { "n, " } else { "" };
        let problem = format!("genes must have the shape [{rows}{gene_count}], not {shape:?}");
        return Err(PyValueError::new_err(problem));
    }

    let narrowed = array.call_method1("astype", ("float32",))?;
    let narrowed = narrowed.cast::<PyArrayDyn<f32>>()?.try_readonly()?;
    Ok(narrowed.as_array().iter().copied().collect())
}
