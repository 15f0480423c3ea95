//! Checks that an adapter's float arithmetic is the CPU's.
//!
//! `arithmetic.wgsl` leaves one thing to the adapter: that a sum or product is rounded to the nearest
//! float, and a tie to the even one. WGSL does not promise that.

use super::context::{Bindings, GpuContext, failure};
use crate::{
    Result,
    core::{
        eval::kernel::{round, weighted_sigmoid},
        random::Streams,
    },
};

/// WGSL for sums, products and sigmoids that have the CPU's bits.
pub(crate) const EXACT_ARITHMETIC: &str = include_str!("arithmetic.wgsl");

const CASES_PER_WORKGROUP: usize = 64;
const WORKGROUPS: usize = 256;

/// Fails unless the adapter gives the CPU's bits for thousands of cases, among which are ties.
pub(crate) fn check_arithmetic(context: &GpuContext) -> Result<()> {
    check_source(context, EXACT_ARITHMETIC)
}

fn check_source(context: &GpuContext, arithmetic: &str) -> Result<()> {
    let mut stream = Streams([0; 3]).get(0);
    let mut draw = |limit: f64| (limit * (2.0 * stream.uniform() - 1.0).powi(3)) as f32;
    let cases: Vec<[f32; 2]> = (0..WORKGROUPS * CASES_PER_WORKGROUP)
        .map(|_| [draw(4e6), draw(70.0)])
        .collect();
    let expected = cases.iter().flat_map(|&[a, b]| {
        let floats = [a * b + a, a + b - a, weighted_sigmoid(a, b)];
        let floats = floats.into_iter().map(f32::to_bits);
        floats.chain([round(a * 0.5) as u32])
    });

    let source = [arithmetic, include_str!("arithmetic_check.wgsl")].concat();
    let bindings = Bindings {
        read: 1,
        written: 1,
    };
    let kernel = context.kernel(&source, "check", &[], bindings)?;
    let inputs = context.upload(&[&[0], bytemuck::cast_slice(&cases)].concat());
    let results = context.buffer(4 * cases.len());
    context.dispatch(&kernel, &[&inputs, &results], WORKGROUPS);

    if context.read(&results)?.into_iter().eq(expected) {
        return Ok(());
    }
    let name = context.name();
    Err(failure(format!(
        "{name} does not round as the CPU does, and would play other games"
    )))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::device::find_adapter;

    /// Checks the arithmetic with one part of its source replaced.
    fn check_with(part: &str, replacement: &str) -> Result<()> {
        assert!(EXACT_ARITHMETIC.contains(part));
        let context = GpuContext::open(&find_adapter()?)?;
        check_source(&context, &EXACT_ARITHMETIC.replace(part, replacement))
    }

    #[test]
    fn the_gpu_corrects_a_division_that_is_far_less_exact_than_wgsl_allows() {
        for inverse in ["1.000001 / f32(", "0.999999 / f32("] {
            check_with("1.0 / f32(", inverse).unwrap();
        }
    }

    #[test]
    fn a_gpu_that_rounds_otherwise_is_refused() {
        let truncated = "bitcast<f32>(bitcast<u32>(left * right) & ~1u)";
        let error = check_with("sealed(left * right)", truncated).unwrap_err();
        assert!(error.to_string().contains("does not round as the CPU does"));
    }
}
